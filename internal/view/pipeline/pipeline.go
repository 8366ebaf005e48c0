// Package pipeline is the view of one source on its way to the program: the file of each stage,
// and the command that made it.
package pipeline

import (
	"bytes"
	"path"
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/recipe"
	"glasslink/internal/shellword"
	"glasslink/internal/userfile"
	"glasslink/internal/view"
	"glasslink/internal/workspace"
)

// View is the Pipeline tab.
var View = view.View{ID: "pipeline", Title: lang.M("Pipeline", "编译过程"), OfFiles: true, Render: render}

var (
	msgNoSource = lang.M("The latest build compiles no source. Add a C file, or type a gcc command that compiles one.",
		"最近的构建没有编译任何源文件。请添加一个 C 文件，或者输入一条编译它的 gcc 命令。")
	msgLead = lang.M("gcc is a driver: it runs the preprocessor, the compiler, the assembler and the linker in turn. This builds a copy of your files, and keeps what each stage makes. The first time, it fetches the compiler.",
		"gcc 是一个驱动程序：它依次运行预处理器、编译器、汇编器和链接器。这里会在你的文件的副本上构建一遍，并保留每个阶段的产物。第一次使用时需要下载编译器。")
	msgShow    = lang.M("Show the stages", "显示各个阶段")
	msgWorking = lang.M("Building… %s", "正在构建…… %s")
	msgStale   = lang.M("The sources or the commands have changed since this was built.", "这次构建之后，源文件或命令已经改变。")
	msgAgain   = lang.M("Build again", "重新构建")
	msgFailed  = lang.M("The build stopped at an error.", "构建因错误而停止。")
	msgNoFile  = lang.M("This stage failed.", "这一阶段失败了。")
	msgCommand = lang.M("Command", "命令")
	msgNoCpp   = lang.M("Today's gcc runs no separate cpp. Without -save-temps, one run of cc1 both preprocesses and compiles, and there is no .i file.",
		"如今的 gcc 不再单独运行 cpp。不加 -save-temps 时，cc1 一次就完成预处理和编译，不会生成 .i 文件。")
)

// A kind of stage is known by the suffix of its file.
type kind struct {
	title, note lang.Message
	body        func(c *view.Context, f view.File) g.Node
}

var (
	written = kind{lang.M("Source", "源文件"), lang.M("As you wrote it.", "你写下的样子。"), sourceText}
	kinds   = map[string]kind{
		".i": {lang.M("Preprocessed", "预处理后"),
			lang.M("Headers are pasted in, macros expanded, #if decided and comments dropped. A line that begins with # says where the next came from.",
				"头文件已插入，宏已展开，#if 已判定，注释已删除。以 # 开头的行标明下一行的来处。"), preprocessed},
		".s": {lang.M("Assembly", "汇编代码"),
			lang.M("Instructions as text. Functions and variables are still names.", "文本形式的指令。函数和变量仍然只是名字。"), assembly},
		".o": {lang.M("Relocatable object", "可重定位目标文件"),
			lang.M("Machine code at addresses from 0. The marked bytes are holes, each with a relocation entry for the linker.",
				"地址从 0 开始的机器码。标出的字节是空位，每个空位都有一条留给链接器的重定位条目。"), object},
	}
)

func kindOf(stage recipe.Stage) kind {
	k, known := kinds[strings.Replace(path.Ext(stage.Path), ".ii", ".i", 1)]
	if !known || stage.Args == nil {
		return written
	}
	return k
}

func render(c *view.Context) g.Node {
	trace, line := c.Trace, c.StagesLine()
	start := view.TraceVerb.Plain()
	if trace != nil && trace.Job != nil && trace.Job.Done() { // it was stopped
		trace = nil
	}
	switch {
	case trace == nil && line == "":
		return view.Empty(c.T(msgNoSource))
	case trace == nil:
		return h.Div(h.Class("stack offer"), h.P(c.T(msgLead)), h.P(view.Words(line)), h.P(c.Button(start, true, c.T(msgShow))))
	case trace.Job != nil:
		return h.Div(h.Class("stack offer"), h.P(view.Words(trace.Line)), h.P(h.Role("status"), c.T(msgWorking, trace.Job.Activity().Program)))
	}
	var notices g.Group
	if line != "" && (line != trace.Line || !slices.EqualFunc(view.Texts(c.Files), view.Texts(trace.Files), sameFile)) {
		notices = append(notices, h.Div(h.Class("notice"), h.P(c.T(msgStale)), c.Button(start, true, c.T(msgAgain))))
	} else if trace.Failed {
		notices = append(notices, h.Div(h.Class("notice"), h.P(c.T(msgFailed)), c.Button(start, line != "", c.T(msgAgain))))
	}
	if trace.Failed {
		printed := trace.Printed.Bytes()
		notices = append(notices, h.Pre(h.Class("printed"), g.Text(display.PrintableText(string(printed[:min(len(printed), printedShown)])))))
	}
	return h.Div(h.Class("stack"), notices, stages(c, trace), h.P(h.Class("muted"), view.Words(trace.Line)), h.P(h.Class("muted"), c.T(msgNoCpp)))
}

const printedShown = 8 << 10 // bytes

func sameFile(a, b view.File) bool { return a.Name == b.Name && bytes.Equal(a.Data, b.Data) }

func fileOf(stage recipe.Stage) view.File {
	return view.File{Name: strings.TrimPrefix(stage.Path, workspace.DefaultHome+"/"), Data: stage.Data}
}

func stages(c *view.Context, trace *view.Trace) g.Node {
	if len(trace.Chains) == 0 {
		return nil
	}
	// A source may be compiled twice, so a chain is identified by its last file.
	var choices []view.Choice
	var sources []view.File
	for _, chain := range trace.Chains {
		source := fileOf(chain[0])
		choices, sources = append(choices, view.Choice{Value: chain[len(chain)-1].Path, Label: view.Name(source.Name)}), append(sources, source)
	}
	key := "source"
	if c.Tie != nil { // a line of another source overrules the reader's choice
		key += "." + c.Tie.Line.File
	}
	buttons, chosen := c.Switch(key, choices[max(userfile.Nearest(sources, c.Chosen().File), 0)].Value, choices...)
	chain := trace.Chains[slices.IndexFunc(choices, func(choice view.Choice) bool { return choice.Value == chosen })]

	c = tied(c, trace, chain)
	var texts, binaries g.Group
	for _, stage := range chain {
		k, f := kindOf(stage), fileOf(stage)
		body := h.P(h.Class("muted"), c.T(msgNoFile))
		if f.Data != nil {
			body = k.body(c, f)
		}
		drawn := card(c, k, f.Name, madeBy(c, stage), body)
		if path.Ext(f.Name) == ".o" {
			binaries = append(binaries, drawn, linked(c, trace, f))
		} else {
			texts = append(texts, drawn)
		}
	}
	return g.Group{g.If(len(choices) > 1, h.Div(buttons)), h.Div(h.Class("stages"), texts), h.Div(h.Class("stages binaries"), binaries)}
}

func card(c *view.Context, k kind, name string, command, body g.Node) g.Node {
	return h.Section(h.Class("card stage"),
		h.H2(h.Class("row"), c.Chip(name), c.T(k.title)),
		h.P(h.Class("muted about"), c.T(k.note)),
		h.Div(h.Class("contents"), h.Role("group"), h.TabIndex("0"), h.Aria("label", display.Printable(name)), body),
		h.Div(command))
}

// madeBy names a stage's program, and opens to its whole command.
func madeBy(c *view.Context, stage recipe.Stage) g.Node {
	if stage.Args == nil {
		return nil
	}
	program := path.Base(stage.Args[0])
	if slices.Contains(stage.Args, "-E") {
		program += " -E"
	}
	return commandFold(c, "command"+path.Ext(stage.Path), program, func() g.Node { return h.P(view.Words(shellword.Line(stage.Args))) })
}

func commandFold(c *view.Context, key, program string, whole func() g.Node) g.Node {
	return c.Fold(key, false, h.Span(h.Span(h.Class("muted"), c.T(msgCommand)), g.Text(" "), view.Name(program+" …")), whole)
}

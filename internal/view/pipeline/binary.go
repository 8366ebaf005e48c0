package pipeline

import (
	"bytes"
	"debug/elf"
	"path"
	"regexp"
	"slices"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/shellword"
	"glasslink/internal/view"
	"glasslink/internal/view/listing"
	"glasslink/linker/record"
)

var (
	msgNoCode  = lang.M("%s has no code here.", "%s 在这里没有代码。")
	msgCut     = lang.M("The rest of the code is not shown.", "其余代码未显示。")
	msgLeftOut = lang.M("%s is not part of any link of this build.", "这次构建的链接都没有用到 %s。")
	msgAdded   = lang.M("Your own words are in bold. gcc added the rest, among them:", "粗体是你输入的部分，其余由 gcc 添加，其中包括：")

	linkedCode = lang.M("The same code at its linked addresses, with the holes filled.", "同一段代码，已位于链接后的地址，空位也已填好。")
	program    = kind{title: lang.M("Program", "可执行文件"), note: linkedCode}
	library    = kind{title: lang.M("Shared library", "共享库"), note: linkedCode}
)

// additions are the words of gcc's link line that a student should know.
var additions = []struct {
	word    *regexp.Regexp
	purpose lang.Message
}{
	{regexp.MustCompile(`^([Sr]?crt1|crt0)\.o$`), lang.M("holds _start, the entry point, which leads to main", "含有入口点 _start，由它通向 main")},
	{regexp.MustCompile(`^crt[in]\.o$`), lang.M("the two ends of _init and _fini", "_init 和 _fini 的开头与结尾")},
	{regexp.MustCompile(`^crt(begin|end)[ST]?\.o$`), lang.M("gcc's own code for start-up and exit", "gcc 自己的启动和退出代码")},
	{regexp.MustCompile(`^-lc$`), lang.M("the C library", "C 标准库")},
	{regexp.MustCompile(`^-lgcc(_s|_eh)?$`), lang.M("helpers that compiled code may call", "编译出的代码可能调用的辅助函数")},
	{regexp.MustCompile(`^-dynamic-linker$`), lang.M("names the loader that finishes the link at each start", "指定每次启动时完成链接的动态链接器")},
	{regexp.MustCompile(`^-pie$`), lang.M("makes a program that can be loaded at any address", "生成可以加载到任意地址的程序")},
}

const codeShown = 2 << 10 // bytes

// A codeRange is a range of code in one section of a file.
type codeRange struct {
	section int
	listing.Span
}

// code disassembles some ranges of a file. The file belongs to the traced copy of the workspace, which no
// other view sees, so nothing in it can be selected.
func code(c *view.Context, f listing.File, of string, ranges []codeRange) g.Node {
	plain := *c
	plain.Static, plain.Selection = true, view.Selection{}
	var nodes g.Group
	room := uint64(codeShown)
	for _, p := range ranges {
		size := min(p.End-p.Start, room)
		if size > 0 {
			nodes = append(nodes, f.Code(&plain, f.Section(p.section), listing.Span{Start: p.Start, End: p.Start + size}))
		}
		room -= size
		if size < p.End-p.Start {
			return append(nodes, h.P(h.Class("muted"), c.T(msgCut)))
		}
	}
	if len(nodes) == 0 {
		return h.P(h.Class("muted"), c.T(msgNoCode, of))
	}
	return nodes
}

func object(c *view.Context, f view.File) g.Node {
	file := listing.Open(f.Name, f.Data)
	var ranges []codeRange
	for _, s := range file.Sections {
		if s.IsCode() {
			ranges = append(ranges, codeRange{s.Index, listing.Span{End: s.Size}})
		}
	}
	return code(c, file, f.Name, ranges)
}

// linkOf finds the last link that took an object in. It knows the object by its bytes, since it may have gone through
// an archive. The input is nil if no link did.
func linkOf(trace *view.Trace, object view.File) (link view.TracedLink, input *record.File) {
	for _, link := range slices.Backward(trace.Links) {
		if link.Record == nil {
			continue
		}
		if i := slices.IndexFunc(link.Record.Files, func(f record.File) bool { return f.Included && bytes.Equal(f.Data, object.Data) }); i >= 0 {
			return link, &link.Record.Files[i]
		}
	}
	return view.TracedLink{}, nil
}

// linked shows the link that took an object in.
func linked(c *view.Context, trace *view.Trace, object view.File) g.Node {
	link, input := linkOf(trace, object)
	if input == nil {
		return g.If(!trace.Failed, view.Empty(c.T(msgLeftOut, object.Name)))
	}
	k, body := program, h.P(h.Class("muted"), c.T(msgNoFile))
	if link.Record.Kind == record.Library {
		k = library
	} else if link.Record.Kind == record.Relocatable {
		k = kinds[".o"]
	}
	if link.Output.Data != nil {
		body = code(c, listing.Open(link.Output.Name, link.Output.Data), object.Name, placedCode(link.Record, *input))
	}
	return card(c, k, link.Output.Name, commandFold(c, "link", "ld", func() g.Node { return linkLine(c, link) }), body)
}

// placedCode finds an input's code in the output.
func placedCode(r *record.Record, input record.File) (ranges []codeRange) {
	for _, id := range input.Sections {
		if id == record.None {
			continue
		}
		if s := r.Sections[id]; s.Output != record.None && s.Flags&elf.SHF_EXECINSTR != 0 {
			start := s.Offset - r.Outputs[s.Output].Offset
			ranges = append(ranges, codeRange{int(s.Output) + 1, listing.Span{Start: start, End: start + s.Size}})
		}
	}
	return ranges
}

func linkLine(c *view.Context, link view.TracedLink) g.Node {
	if slices.Equal(link.Args, link.Typed[1:]) {
		return h.P(view.Words(shellword.Line(link.Typed)))
	}
	var added []string
	words := g.Map(link.Args, func(arg string) g.Node {
		word := h.Span(g.Text(display.Printable(shellword.Line([]string{arg}))))
		// The objects that gcc compiled on the way are the student's too.
		if slices.Contains(link.Typed, arg) || path.Ext(arg) == ".o" && !path.IsAbs(arg) {
			return g.Group{h.Span(h.Strong(word)), g.Text(" ")}
		}
		if !slices.Contains(added, path.Base(arg)) {
			added = append(added, path.Base(arg))
		}
		return g.Group{word, g.Text(" ")}
	})
	var explained g.Group
	for _, a := range additions {
		if found := slices.DeleteFunc(slices.Clone(added), func(word string) bool { return !a.word.MatchString(word) }); len(found) > 0 {
			explained = append(explained, h.Li(view.Words(shellword.Line(found)), c.T(a.purpose)))
		}
	}
	return g.Group{h.P(h.Code(h.Class("words"), g.Text("ld "), words)), g.If(explained != nil, g.Group{h.P(c.T(msgAdded)), h.Ul(explained)})}
}

package source

import (
	"encoding/json"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/origin"
	"glasslink/internal/scene"
	"glasslink/internal/textfile"
	"glasslink/internal/view"
	"glasslink/internal/view/tie"
)

var (
	msgNoSource       = lang.M("There is no text file here yet.", "这里还没有文本文件。")
	msgBegin          = lang.M("To begin one, type a name such as main.c in the box above, and press Enter.", "要新建一个，请在上面的框中输入 main.c 这样的文件名，然后按回车。")
	msgNew            = lang.M("New file: type a name, then Enter", "新建文件：输入文件名后按回车")
	msgNewShort       = lang.M("+ New file", "+ 新建文件")
	msgSaved          = lang.M("Changes are saved as you type.", "修改会随时保存。")
	msgKeys           = lang.M("Ctrl+Enter builds and runs. Esc, then Tab, leaves the editor.", "按 Ctrl+Enter 构建并运行；先按 Esc 再按 Tab 可离开编辑器。")
	msgNotUTF8        = lang.M("%s is not UTF-8 text, so it cannot be edited here. Its bytes are kept as they are.", "%s 不是 UTF-8 文本，无法在此编辑。它的字节保持原样。")
	msgConvert        = lang.M("Convert from %s", "从 %s 转换")
	msgMarks          = lang.M("Errors and warnings: %d", "错误和警告：%d")
	msgReadOnly       = lang.M("%s is too large to edit here, or holds control characters.", "%s 太大或含有控制字符，无法在此编辑。")
	msgMore           = lang.M("%d more lines are not shown.", "另有 %d 行未显示。")
	msgOldMarks       = lang.M("The compiler said this before the file was changed. Build again to check.", "这些消息来自修改文件之前的编译。请重新构建来确认。")
	msgOldScriptMarks = lang.M("This was said before the script was changed. Link again to check.", "这些消息来自修改脚本之前。请重新链接来确认。")
	msgAtLine         = lang.M("line %d: %s", "第 %d 行：%s")
)

const (
	viewID     = "source"
	linesShown = 5000
	mostTabs   = 40 // the list of files has the others
)

// View shows one text file, and edits it.
var View = view.View{ID: viewID, Title: lang.M("Source", "源代码"), OfFiles: true, Render: render, Prepare: prepare,
	Handlers: []view.Handler[*view.Acting]{view.On(pickVerb, pick)}}

func render(c *view.Context) g.Node {
	texts := view.Texts(c.Files)
	if len(texts) == 0 {
		said := []string{c.S(msgNoSource)}
		if !c.ReadOnly {
			said = append(said, c.S(msgBegin))
		}
		return g.Group{h.Div(h.Class("editor-head"), newFile(c)), view.Empty(sentences(c, said...))}
	}
	found, marks := tie.Find(c), marksByFile(c)
	open := shown(c, texts, found)
	f, from := texts[open], open-open%mostTabs
	var spots []tie.Spot
	if found.File == f.Name {
		spots = found.Spots
	}
	return g.Group{
		h.Div(h.Class("editor-head"),
			h.Div(h.Class("switch"), g.Map(texts[from:min(from+mostTabs, len(texts))], func(other view.File) g.Node {
				return tab(c, other.Name, other.Name == f.Name, marks[other.Name])
			})),
			newFile(c)),
		h.Div(h.Class("above"), c.FixedNote(f.Name)),
		body(c, f, marks[f.Name], spots),
		// The element is always there, so that the page never has to move the editor, which would lose the focus.
		h.Div(h.ID("marks"), h.Class("marks"), told(c, f, marks[f.Name])),
		strip(c, f, found),
	}
}

func tab(c *view.Context, name string, isOpen bool, marks []mark) g.Node {
	return h.Button(h.Type("button"), h.Class(c.Colour(name)), h.Aria("pressed", strconv.FormatBool(isOpen)),
		g.If(isOpen && c.Only == nil, view.Reveal(name)), // in an embedding, that would scroll the host's page
		view.OnClick(pickVerb.With(picking{File: name})), view.Name(name), tally(c, marks))
}

func newFile(c *view.Context) g.Node {
	return g.If(!c.ReadOnly, nameBox("new-file", c.S(msgNew), c.S(msgNewShort), view.CreateVerb.Plain(), view.ThenFocus(`code-editor[text=""]`)))
}

// NameBox is a text box for the name of a file.
func NameBox(c *view.Context, id, label string, a view.Action) g.Node {
	if c.ReadOnly {
		return nil
	}
	return nameBox(id, label, label, a)
}

func nameBox(id, label, placeholder string, a view.Action, more ...g.Node) g.Node {
	return h.Input(h.ID(id), h.Type("text"), h.Placeholder(placeholder), h.Aria("label", label), h.Title(label),
		g.Attr("spellcheck", "false"), g.Attr("autocapitalize", "off"), view.OnEnter(a), g.Group(more))
}

func tally(c *view.Context, marks []mark) g.Node {
	class := "badge warn"
	if slices.ContainsFunc(marks, func(m mark) bool { return m.Severity == "error" }) {
		class = "badge bad"
	}
	n := count(marks)
	return g.If(n > 0, h.Span(h.Class(class), h.Title(c.S(msgMarks, n)), g.Textf("%d", n)))
}

// count gives the number of errors and warnings. One of the link's may be marked in several places.
func count(marks []mark) int {
	distinct := map[scene.Mark]bool{}
	for _, m := range marks {
		if m.spot != nil {
			m.Line = 0
		}
		distinct[m.Mark] = true
	}
	return len(distinct)
}

// told lists a file's marks in words. Those of the link select their line.
func told(c *view.Context, f view.File, marks []mark) g.Node {
	if len(marks) == 0 {
		return nil
	}
	nodes := g.Group{h.Role("group"), h.TabIndex("0"), h.Aria("label", c.S(msgMarks, count(marks)))}
	for _, m := range marks {
		said := c.T(msgAtLine, m.Line, m.Message)
		if m.spot != nil {
			said = h.Button(h.Type("button"), h.Class("to-line"), view.OnClick(pickLine(f.Name, m.Line, m.spot.Column)), said)
		}
		nodes = append(nodes, h.P(h.Class("mark mono "+m.Severity), said))
	}
	if marks[0].Hash == origin.HashOf(f.Data) {
		return nodes
	}
	note := msgOldMarks
	if isScript(c, f.Name) {
		note = msgOldScriptMarks
	}
	return append(nodes, h.P(h.Class("muted"), c.T(note)))
}

func body(c *view.Context, f view.File, marks []mark, spots []tie.Spot) g.Node {
	if !c.ReadOnly && editable(f.Data) {
		encoded, _ := json.Marshal(marks) // for site/src/editor.ts; numbers and strings cannot fail
		// With an ID of its own, each file of each desk gets its own editor and undo history.
		return g.El("code-editor", h.ID("editor-"+url.QueryEscape(c.DeskID+f.Name)), h.Name(display.Printable(f.Name)),
			g.If(isScript(c, f.Name), g.Attr("script")), cursor(c, f),
			g.Attr("text", plain(f.Data)), g.Attr("marks", string(encoded)), lit(c, f, spots),
			view.OnInput(view.EditVerb.With(view.Editing{Desk: c.DeskID, File: f.Name})),
			g.If(tie.IsCode(f.Name), h.Input(h.Type("hidden"), view.OnInput(pickVerb.With(picking{File: f.Name})))))
	}
	if before, ok := selectedText(c, f); ok {
		spots = []tie.Spot{{Line: strings.Count(before, "\n") + 1}}
	}
	var reason g.Node
	if !c.ReadOnly {
		reason, f.Data = whyReadOnly(c, f)
	}
	listing, more := listingWith(f, linesShown, func(line int) g.Node {
		i := slices.IndexFunc(spots, func(s tie.Spot) bool { return s.Line == line })
		return g.Group{g.If(i >= 0, h.Class("selected-line")), g.If(i == 0, view.Reveal(c.Stamp())),
			g.If(tie.IsCode(f.Name), view.OnClick(pickLine(f.Name, line, 0)))}
	})
	return h.Div(h.Class("unedited"), h.Role("group"), h.TabIndex("0"), h.Aria("label", display.Printable(f.Name)),
		reason, listing, g.If(more > 0, h.P(c.T(msgMore, more))))
}

// whyReadOnly says why a file cannot be edited, and gives its text as it can be listed.
func whyReadOnly(c *view.Context, f view.File) (reason g.Node, text []byte) {
	if utf8.Valid(f.Data) {
		return h.Div(h.Class("notice"), h.P(c.T(msgReadOnly, f.Name))), f.Data
	}
	text, encoding := textfile.ToUTF8(f.Data)
	if encoding == "" {
		text = f.Data
	}
	return h.Div(h.Class("notice"), h.P(c.T(msgNotUTF8, f.Name)),
		g.If(encoding != "", c.Button(view.ConvertVerb.With(view.OfFile{File: f.Name}), true, c.T(msgConvert, encoding)))), text
}

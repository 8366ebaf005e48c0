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
	"glasslink/internal/selection"
	"glasslink/internal/textfile"
	"glasslink/internal/userfile"
	"glasslink/internal/view"
)

var (
	msgNoSource       = lang.M("There is no text file here yet.", "这里还没有文本文件。")
	msgNew            = lang.M("New file: type a name, then Enter", "新建文件：输入文件名后按回车")
	msgSaved          = lang.M("Changes are saved as you type. Ctrl+Enter builds and runs. Esc, then Tab, leaves the editor.", "修改会随时保存。按 Ctrl+Enter 构建并运行；先按 Esc 再按 Tab 可离开编辑器。")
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
)

// View shows one text file, and edits it.
var View = view.View{ID: viewID, Title: lang.M("Source", "源代码"), OfFiles: true, Render: render}

func render(c *view.Context) g.Node {
	texts := view.Texts(c.Files)
	create := NameBox(c, "new-file", c.S(msgNew), view.CreateVerb.Plain())
	if len(texts) == 0 {
		return g.Group{create, view.Empty(c.T(msgNoSource))}
	}
	// An object stands for its source, so that the selection carries over from other views.
	shown := userfile.Nearest(texts, c.Selection.File)
	f, marks := texts[max(shown, 0)], marksByFile(c)
	from, to, pager := c.Window("texts", len(texts), 12, shown)
	return h.Div(h.Class("stack"),
		h.Div(h.Class("row"),
			h.Div(h.Class("switch"), g.Map(texts[from:to], func(other view.File) g.Node {
				return h.Button(h.Type("button"), h.Aria("pressed", strconv.FormatBool(other.Name == f.Name)),
					view.OnClick(view.Select(view.Selection{Kind: selection.WholeFile, File: other.Name})), view.Name(other.Name), tally(c, marks[other.Name]))
			})),
			pager, create),
		h.Div(h.Class("above"), c.FixedNote(f.Name)),
		body(c, f, marks[f.Name]))
}

// NameBox is a text box for the name of a file.
func NameBox(c *view.Context, id, label string, a view.Action) g.Node {
	if c.ReadOnly {
		return nil
	}
	return h.Input(h.ID(id), h.Type("text"), h.Placeholder(label), h.Aria("label", label),
		g.Attr("spellcheck", "false"), g.Attr("autocapitalize", "off"), view.OnEnter(a))
}

func tally(c *view.Context, marks []mark) g.Node {
	class := "badge warn"
	if slices.ContainsFunc(marks, func(m mark) bool { return m.Severity == "error" }) {
		class = "badge bad"
	}
	return g.If(len(marks) > 0, h.Span(h.Class(class), h.Title(c.S(msgMarks, len(marks))), g.Textf("%d", len(marks))))
}

func body(c *view.Context, f view.File, marks []mark) g.Node {
	told := g.Map(marks, func(m mark) g.Node {
		return h.P(h.Class("mark mono "+m.Severity), c.T(msgAtLine, m.Line, m.Message))
	})
	script := isScript(c, f.Name)
	if len(marks) > 0 && marks[0].Hash != origin.HashOf(f.Data) {
		note := msgOldMarks
		if script {
			note = msgOldScriptMarks
		}
		told = append(told, h.P(h.Class("muted"), c.T(note)))
	}
	selectedLine := 0
	if before, ok := selectedText(c, f); ok {
		selectedLine = strings.Count(before, "\n") + 1
	}
	if c.ReadOnly {
		listing, _ := listingAt(f, linesShown, selectedLine)
		return listing
	}
	if editable(f.Data) {
		encoded, _ := json.Marshal(marks) // for site/src/editor.ts; numbers and strings cannot fail
		return g.Group{
			// With an ID of its own, each file of each desk gets a new editor and a new undo history.
			g.El("code-editor", h.ID("editor-"+url.QueryEscape(c.DeskID+f.Name)), h.Name(display.Printable(f.Name)),
				g.If(script, g.Attr("script")), cursor(c, f),
				g.Attr("text", plain(f.Data)), g.Attr("marks", string(encoded)), view.OnInput(view.EditVerb.With(view.Editing{Desk: c.DeskID, File: f.Name}))),
			told, h.P(h.Class("muted"), c.T(msgSaved)),
		}
	}
	reason := h.P(c.T(msgReadOnly, f.Name))
	if !utf8.Valid(f.Data) {
		converted, encoding := textfile.ToUTF8(f.Data)
		if encoding != "" {
			f.Data = converted // for the listing alone
		}
		reason = g.Group{h.P(c.T(msgNotUTF8, f.Name)), g.If(encoding != "", c.Button(view.ConvertVerb.With(view.OfFile{File: f.Name}), true, c.T(msgConvert, encoding)))}
	}
	listing, more := listingAt(f, linesShown, selectedLine)
	return g.Group{h.Div(h.Class("notice"), reason), told, listing, g.If(more > 0, h.P(c.T(msgMore, more)))}
}

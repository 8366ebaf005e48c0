package source

import (
	"encoding/json"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strconv"
	"unicode/utf8"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/view"
	"glasslink/internal/view/lang"
)

var (
	msgNoSource = lang.M("There is no text file here yet.", "这里还没有文本文件。")
	msgNew      = lang.M("New file: type a name, then Enter", "新建文件：输入文件名后按回车")
	msgRename   = lang.M("Rename to…", "重命名为……")
	msgSaved    = lang.M("Changes are saved as you type. They reach the link when the file is compiled again.", "修改会随时保存。重新编译该文件后，修改才会影响链接。")
	msgNotUTF8  = lang.M("%s is not UTF-8 text, so it cannot be edited here. Its bytes are kept as they are.", "%s 不是 UTF-8 文本，无法在此编辑。它的字节保持原样。")
	msgConvert  = lang.M("Convert from GBK", "从 GBK 转换")
	msgReadOnly = lang.M("%s is too large to edit here, or holds control characters.", "%s 太大或含有控制字符，无法在此编辑。")
	msgMore     = lang.M("%d more lines are not shown.", "另有 %d 行未显示。")
	msgAtLine   = lang.M("line %d: %s", "第 %d 行：%s")
)

const linesShown = 5000

// View shows one text file, and edits it.
var View = view.View{ID: "source", Title: lang.M("Source", "源代码"), Render: render}

func render(c *view.Context) g.Node {
	texts := slices.DeleteFunc(slices.Clone(c.Files), func(f view.File) bool { return !IsText(f.Data) })
	create := nameBox(c, "new-file", msgNew, view.Do("create"))
	if len(texts) == 0 {
		return g.Group{create, view.Empty(c.T(msgNoSource))}
	}
	// An object stands for its source, so that the selection carries over from other views.
	shown := slices.IndexFunc(texts, func(f view.File) bool { return f.Name == c.Selection.File })
	if shown < 0 {
		shown = slices.IndexFunc(texts, func(f view.File) bool { return view.Stem(f.Name) == view.Stem(c.Selection.File) })
	}
	f := texts[max(shown, 0)]
	from, to, pager := c.Window("texts", len(texts), 12, shown)
	return h.Div(h.Class("stack"),
		h.Div(h.Class("row"),
			h.Div(h.Class("switch"), g.Map(texts[from:to], func(other view.File) g.Node {
				return h.Button(h.Type("button"), h.Aria("pressed", strconv.FormatBool(other.Name == f.Name)),
					view.OnClick(view.Select(view.Selection{Kind: view.WholeFile, File: other.Name})), view.Name(other.Name))
			})),
			pager, nameBox(c, "rename", msgRename, view.Do("rename", "file", f.Name)), create),
		body(c, f))
}

func nameBox(c *view.Context, id string, label lang.Message, a view.Action) g.Node {
	if c.ReadOnly {
		return nil
	}
	return h.Input(h.ID(id), h.Type("text"), h.Placeholder(c.S(label)), h.Aria("label", c.S(label)),
		g.Attr("spellcheck", "false"), g.Attr("autocapitalize", "off"), view.OnEnter(a))
}

func body(c *view.Context, f view.File) g.Node {
	if c.ReadOnly {
		listing, _ := Listing(f, linesShown)
		return listing
	}
	if editable(f.Data) {
		marks := marksFor(f.Name, c.Printed)
		encoded, _ := json.Marshal(marks) // numbers and strings cannot fail
		return g.Group{
			// With an ID of its own, each file gets a new editor and a new undo history.
			g.El("code-editor", h.ID("editor-"+url.QueryEscape(f.Name)), h.Name(view.Printable(f.Name)),
				g.Attr("text", plain(f.Data)), g.Attr("marks", string(encoded)), view.OnInput(view.Do("edit", "file", f.Name))),
			g.Map(marks, func(m mark) g.Node { return h.P(h.Class("mark mono "+m.Severity), c.T(msgAtLine, m.Line, m.Message)) }),
			h.P(h.Class("muted"), c.T(msgSaved)),
		}
	}
	reason := h.P(c.T(msgReadOnly, f.Name))
	if !utf8.Valid(f.Data) {
		_, isGBK := FromGBK(f.Data)
		reason = g.Group{h.P(c.T(msgNotUTF8, f.Name)), g.If(isGBK, c.Button(view.Do("convert", "file", f.Name), true, c.T(msgConvert)))}
	}
	listing, more := Listing(f, linesShown)
	return g.Group{h.Div(h.Class("notice"), reason), listing, g.If(more > 0, h.P(c.T(msgMore, more)))}
}

// A mark is what the compiler said of one line. site/src/editor.ts reads it.
type mark struct {
	Line     int    `json:"line"`
	Severity string `json:"severity"`
	Message  string `json:"message"`
}

// complaint matches gcc's "main.c:3:5: error: …" and the assembler's "a.s:3: Error: …".
var complaint = regexp.MustCompile(`(?m)^(.+?):(\d+):(?:\d+:)? (?i:(?:fatal )?error|(warning)): (.*)$`)

func marksFor(name, printed string) []mark {
	marks := []mark{}
	for _, match := range complaint.FindAllStringSubmatch(printed, 100) {
		if path.Clean(match[1]) != name {
			continue
		}
		m := mark{Severity: "error", Message: view.Printable(match[4])}
		m.Line, _ = strconv.Atoi(match[2])
		if match[3] != "" {
			m.Severity = "warning"
		}
		marks = append(marks, m)
	}
	return marks
}

package view

import (
	"path"
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/objfile"
	"glasslink/internal/recipe"
	"glasslink/internal/workspace"
)

var (
	msgRunProgram = lang.M("Run %s", "运行 %s")
	msgOldRun     = lang.M("Changed or removed since this run: %s. This is still the old run.", "这次运行之后被修改或删除的文件：%s。这里仍然是当时的运行。")
	msgSaveSVG    = lang.M("Save as SVG", "保存为 SVG")
)

// Name shows a name from a file exactly as the file has it.
func Name(name string) g.Node { return h.Code(g.Text(display.Printable(name))) }

// Empty is what a view says when it has nothing to draw.
func Empty(children ...g.Node) g.Node { return h.P(h.Class("empty"), g.Group(children)) }

// offers tells whether an action would work here.
func (c *Context) offers(a Action) bool {
	effect, _ := EffectOf(a.Verb)
	return !c.Static && c.Shows(OpenVerb.Read(a).View) && (effect != Edits || !c.ReadOnly)
}

// Button is an ordinary button. It stays focusable when it is not enabled, so that the
// keyboard keeps its place at the end of a list.
func (c *Context) Button(a Action, enabled bool, children ...g.Node) g.Node {
	if !c.offers(a) {
		return nil
	}
	return h.Button(h.Type("button"), h.Class("button"),
		g.If(enabled, OnClick(a)), g.If(!enabled, h.Aria("disabled", "true")), g.Group(children))
}

// RunButton runs the program at an absolute path.
func (c *Context) RunButton(program string) g.Node {
	line := recipe.RunLine(c.Dir, program)
	return c.Button(Run(line), true, c.T(msgRunProgram, line))
}

// OldRunNote warns that the program or a library has changed since the last run. c.Run must not be nil.
func (c *Context) OldRunNote() g.Node {
	if len(c.RunChanged) == 0 {
		return nil
	}
	program := c.Run.Start.First().Path
	exists := slices.ContainsFunc(c.Files, func(f File) bool { return path.Join(workspace.DefaultHome, f.Name) == program })
	return h.P(h.Class("notice"), c.T(msgOldRun, display.Some(c.RunChanged)), g.If(exists, c.RunButton(program)))
}

// SavePicture is a button that saves the view's Picture.
func (c *Context) SavePicture() g.Node {
	return c.Button(PictureVerb.Plain(), true, c.T(msgSaveSVG))
}

// Jump is a piece of running text that sends an action.
func (c *Context) Jump(a Action, children ...g.Node) g.Node {
	if !c.offers(a) {
		return h.Span(children...)
	}
	return h.Button(h.Type("button"), h.Class("jump"), OnClick(a), g.Group(children))
}

// Pick is a Jump that selects s, and is marked while s is selected.
func (c *Context) Pick(s Selection, children ...g.Node) g.Node {
	return c.Jump(Select(s), g.If(s == c.Selection, h.Aria("current", "true")), g.Group(children))
}

// Table is a table of data that scrolls sideways on a narrow screen. Label names it for
// screen readers. Cells take the classes "num" (right-aligned, monospaced) and "prose"
// (may wrap), and rows the class "selected".
func (c *Context) Table(label lang.Message, columns []lang.Message, rows ...g.Node) g.Node {
	head := g.Map(columns, func(m lang.Message) g.Node { return h.Th(g.Attr("scope", "col"), c.T(m)) })
	return h.Div(h.Class("scroll"), h.Role("group"), h.TabIndex("0"), h.Aria("label", c.S(label)),
		h.Table(h.Class("data"), h.THead(h.Tr(head)), h.TBody(rows...)))
}

// Filter returns a search box, and a function that tells whether any of some texts contains what was typed
// in it, ignoring case. A C++ name matches both mangled and demangled. Key names the box in State.
func (c *Context) Filter(key string, label lang.Message) (box g.Node, matches func(texts ...string) bool) {
	typed := NewKey[string](key)
	wanted := strings.ToLower(strings.TrimSpace(typed.Get(c)))
	holds := func(text string) bool { return strings.Contains(strings.ToLower(text), wanted) }
	matches = func(texts ...string) bool {
		for _, text := range texts {
			if wanted == "" || holds(text) || holds(objfile.Demangle(text)) {
				return true
			}
		}
		return false
	}
	if c.Static {
		return nil, matches
	}
	return h.Input(h.Type("search"), h.Class("filter"), h.ID("filter-"+key), h.Value(typed.Get(c)), g.Attr("spellcheck", "false"),
		h.Placeholder(c.S(label)), h.Aria("label", c.S(label)), OnInput(typed.Store())), matches
}

// Filtering tells whether anything has been typed in the Filter with a key.
func (c *Context) Filtering(key string) bool { return NewKey[string](key).Get(c) != "" }

// Fold is a heading that opens and closes. Its body is made only while it is open.
// Key names the fold in State; open is how it starts.
func (c *Context) Fold(key string, open bool, summary g.Node, body func() g.Node) g.Node {
	return c.fold(NewKey[bool](key), open, summary, body)
}

// LastingFold is a Fold that stays as it is in every view and after a link. Key names it in Lasting.
func (c *Context) LastingFold(key string, open bool, summary g.Node, body func() g.Node) g.Node {
	return c.fold(LastingKey[bool](key), open, summary, body)
}

func (c *Context) fold(key Key[bool], open bool, summary g.Node, body func() g.Node) g.Node {
	if c.Static {
		return h.Details(h.Class("fold"), g.If(open, g.Attr("open")), h.Summary(summary), body())
	}
	open = key.Or(c, open)
	return h.Div(h.Class("fold"),
		h.Button(h.Type("button"), h.Class("fold-head"), h.Aria("expanded", strconv.FormatBool(open)),
			OnClick(Set(key.To(!open))), summary),
		g.Iff(open, body))
}

// A Choice is one value of a Switch.
type Choice struct {
	Value string
	Label g.Node
}

// Switch returns a row of buttons of which one is pressed, and that button's value. Until the reader
// chooses, the value is otherwise. Key names the switch in State.
func (c *Context) Switch(key, otherwise string, choices ...Choice) (buttons g.Node, value string) {
	value = otherwise
	chosen := NewKey[string](key)
	for _, choice := range choices {
		if choice.Value == chosen.Get(c) {
			value = choice.Value
		}
	}
	return g.If(!c.Static, h.Div(h.Class("switch"), g.Map(choices, func(choice Choice) g.Node {
		return h.Button(h.Type("button"), h.Aria("pressed", strconv.FormatBool(choice.Value == value)),
			OnClick(Set(chosen.To(choice.Value))), choice.Label)
	}))), value
}

// Prose shows some sentences. It never wraps after the dash of an option such as -fcommon.
func Prose(text string) g.Node {
	var nodes g.Group
	for {
		start := strings.Index(text, " -") + 1
		if start == 0 {
			return append(nodes, g.Text(text))
		}
		rest := strings.TrimLeftFunc(text[start:], func(r rune) bool { return '!' <= r && r <= '~' })
		nodes, text = append(nodes, g.Text(text[:start]), h.Span(h.Class("unbroken"), g.Text(text[start:len(text)-len(rest)]))), rest
	}
}

// Words shows a command line. It wraps between words, and not after the dash of an option.
func Words(line string) g.Node {
	return h.Code(h.Class("words"), g.Map(strings.Fields(line), func(word string) g.Node {
		return g.Group{h.Span(g.Text(display.Printable(word))), g.Text(" ")}
	}))
}

// Unprint gives the name of the file that Printable writes as printed, or else printed itself.
func Unprint(printed string, files []File) string {
	for _, f := range files {
		if display.Printable(f.Name) == printed {
			return f.Name
		}
	}
	return printed
}

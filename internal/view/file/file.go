// Package file is the File view: one object, archive, executable or shared library, part by part.
package file

import (
	"debug/elf"
	"path"
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/objfile"
	"glasslink/internal/selection"
	"glasslink/internal/view"
	"glasslink/internal/view/listing"
	"glasslink/internal/view/sizeview"
	"glasslink/internal/view/story"
	"glasslink/linker/record"
)

// View is the File view.
var View = view.View{ID: story.FileView, Title: lang.M("File", "文件"), OfFiles: true, Render: render, Prepare: prepare,
	Handlers: []view.Handler[*view.Acting]{view.On(chooseVerb, choose), view.On(checkVerb, checkAgain)}}

var (
	msgNoFile   = lang.M("Add or build an object file, a library or a program to look inside it.", "添加或生成一个目标文件、库或程序，就可以查看它的内部。")
	msgChoose   = lang.M("File to look inside", "要查看的文件")
	msgSummary  = lang.M("%s, %d bytes", "%s，%d 字节")
	msgProblems = lang.M("This file is damaged", "这个文件已损坏")
	msgMore     = lang.M("and %d more", "另有 %d 个")

	msgIsRecord = lang.M("%s is the saved record of a link. It tells what held each part in the output and how large each was, but has none of the program's code or data.",
		"%s 是一份保存的链接记录。它记下了是什么使每个部分留在输出文件中，以及各部分有多大，但不含程序的任何代码或数据。")
	msgOpenRecord = lang.M("Open it in the Size view", "在“大小”视图中打开")
)

const (
	rowsAtOnce   = 60
	mostProblems = 6
)

var chooseVerb = view.NewVerb[view.Typed]("choose", view.Shows)

// The open tab and the section in the Code tab, each with the selection for which it was chosen.
var (
	tabKey, tabForKey   = view.NewKey[string]("tab"), view.NewKey[string]("tab.for")
	codeKey, codeForKey = view.NewKey[int]("code"), view.NewKey[string]("code.for")
)

func choose(a *view.Acting, name view.Typed) {
	a.Selection = view.Selection{Kind: selection.WholeFile, File: view.Unprint(name.Value, choices(a.Context))}
}

// prepare stores the tab that the selection led to as the reader's choice, so that it stays open for the
// next selection.
func prepare(a *view.Acting) {
	shown, found := shownFile(a.Context, choices(a.Context))
	if !found {
		return
	}
	if objfile.IsArchive(shown.Data) {
		a.Set(tabKey.To(openTab(a.Context, archivePage{}.tabs()).id))
		return
	}
	p := page{a.Context, listing.Open(shown.Name, shown.Data)}
	open := openTab(a.Context, p.tabs()).id
	a.Set(tabKey.To(open))
	if open == summaryTab {
		p.startCheck(a)
	}
	if open == "code" {
		a.Set(codeKey.To(p.chosenSection()), codeForKey.To(a.Stamp()))
	}
}

// Shown is the file that the view shows.
func Shown(c *view.Context) (view.File, bool) { return shownFile(c, choices(c)) }

// SummaryState is the view's state when it opens on the summary of a linked file.
func SummaryState() view.State { return view.State{}.With("tab", summaryTab) }

// StateAfterJump is the view's state once the reader has asked for some place. No search or turned page
// hides that place, and code is shown as code unless the reader was looking at bytes or at the list of symbols.
func StateAfterJump(before view.State) view.State {
	open := before.Values()["tab"]
	if open != "bytes" && open != "symbols" {
		open = "code"
	}
	return view.State{}.With("tab", open)
}

// shownFile is the selected file, or else the nearest to it among the choices.
func shownFile(c *view.Context, choices []view.File) (view.File, bool) {
	if shown, found := find(c, choices, c.Selection.File); found || len(choices) == 0 {
		return shown, found
	}
	return objectOf(choices, c.Selection.File), true
}

// selectedRecord gives the name of the selected file if that is a saved record, which has no parts to look at.
func selectedRecord(c *view.Context) (name string, isRecord bool) {
	return c.Selection.File, slices.ContainsFunc(c.Files, func(f view.File) bool { return f.Name == c.Selection.File && sizeview.IsRecord(f) && !isBinary(f) })
}

func render(c *view.Context) g.Node {
	if name, isRecord := selectedRecord(c); isRecord {
		return h.Div(h.Class("empty unlinked"), h.P(c.T(msgIsRecord, name)), h.Div(h.Class("row"), c.Button(story.ShowSize(name, false), true, c.T(msgOpenRecord))))
	}
	choices := choices(c)
	shown, found := shownFile(c, choices)
	if !found {
		return view.Empty(c.T(msgNoFile))
	}
	if !slices.ContainsFunc(choices, func(f view.File) bool { return f.Name == shown.Name }) {
		choices = append(choices, shown)
	}
	var names []string
	for _, f := range choices {
		names = append(names, f.Name)
	}
	short := view.ShortNames(names)
	picker := h.Select(h.ID("file-choice"), h.Class("chip "+c.Colour(shown.Name)), h.Aria("label", c.S(msgChoose)), view.OnInput(chooseVerb.Plain()),
		g.Map(choices, func(f view.File) g.Node {
			return h.Option(h.Value(display.Printable(f.Name)), g.If(f.Name == shown.Name, h.Selected()), g.Text(listing.Shorten(short[f.Name], 48)))
		}))
	if objfile.IsArchive(shown.Data) {
		return archivePage{c, readArchive(shown.Data), shown.Name}.draw(picker)
	}
	return page{c, listing.Open(shown.Name, shown.Data)}.draw(picker)
}

// isBinary also goes by the suffix, so that a file whose magic number was overwritten can be seen.
func isBinary(f view.File) bool {
	return objfile.IsELF(f.Data) || objfile.IsArchive(f.Data) || path.Ext(f.Name) == ".o"
}

// choices is the files on offer: the link's inputs, the student's first, then all their other files.
func choices(c *view.Context) []view.File {
	var own, system []view.File
	if s := story.Of(c); s != nil {
		for i, f := range s.Record.Files {
			switch file := (view.File{Name: f.Name, Data: f.Data}); {
			case f.Kind == record.MemberFile:
			case s.RankOf(record.FileID(i)) == story.Own:
				own = append(own, file)
			default:
				system = append(system, file)
			}
		}
		own = append(own, c.Link.Output)
	}
	// If the student has a file of the same name as a link's input, that file is shown, because the input
	// may be older.
	var files []view.File
	seen := map[string]bool{}
	for _, f := range slices.Concat(own, c.Files, system) {
		name := strings.TrimPrefix(f.Name, "./")
		if i := slices.IndexFunc(c.Files, func(own view.File) bool { return own.Name == name }); i >= 0 {
			f = c.Files[i]
		}
		if isBinary(f) && !seen[name] {
			files, seen[name] = append(files, f), true
		}
	}
	return files
}

// find finds a file, or a member of an archive, and gives it under the name that was asked for.
func find(c *view.Context, files []view.File, name string) (view.File, bool) {
	plain := strings.TrimPrefix(name, "./")
	for _, f := range files {
		if strings.TrimPrefix(f.Name, "./") == plain {
			return view.File{Name: name, Data: f.Data}, true
		}
	}
	for _, f := range files {
		if !strings.HasPrefix(plain, strings.TrimPrefix(f.Name, "./")+"(") || !objfile.IsArchive(f.Data) {
			continue
		}
		for _, m := range readArchive(f.Data).Members {
			if memberName(strings.TrimPrefix(f.Name, "./"), m) == plain && m.Data != nil {
				return view.File{Name: name, Data: m.Data}, true
			}
		}
	}
	// Only the link has read the members of a thin archive.
	if s := story.Of(c); s != nil {
		if id := s.FileNamed(name); id != record.None && objfile.IsELF(s.File(id).Data) {
			return view.File{Name: name, Data: s.File(id).Data}, true
		}
	}
	return view.File{}, false
}

// objectOf returns the object that a source file compiles to, or else the first file.
func objectOf(files []view.File, source string) view.File {
	object := strings.TrimSuffix(source, path.Ext(source)) + ".o"
	return files[max(0, slices.IndexFunc(files, func(f view.File) bool { return f.Name == object }))]
}

// A tab is one way to look at a file.
type tab struct {
	id    string
	label lang.Message
	// shows is the kinds of selection that can be seen in it.
	shows []selection.Kind
	draw  func() g.Node
}

// openTab is the reader's choice until something is selected that it cannot show, and then the first tab that can.
func openTab(c *view.Context, tabs []tab) tab {
	open := slices.IndexFunc(tabs, func(t tab) bool { return t.id == tabKey.Get(c) })
	canShow := func(t tab) bool {
		return slices.Contains(t.shows, c.Selection.Kind) || t.id == "relocations" && c.Tie != nil && len(c.Tie.Relocations) > 0
	}
	if open < 0 || tabForKey.Get(c) != c.Stamp() && !canShow(tabs[open]) {
		if first := slices.IndexFunc(tabs, canShow); first >= 0 {
			open = first
		}
		if c.Tie != nil && c.Tie.IsCode { // a line is its instructions before it is their bytes
			open = slices.IndexFunc(tabs, func(t tab) bool { return t.id == "code" })
		}
	}
	if _, unlinked := c.Unlinked(); open < 0 && tabs[0].id == summaryTab && !unlinked {
		open = 1 // the other views tell what a file that was linked here is
	}
	return tabs[max(open, 0)]
}

// drawTabs draws the row of tabs and the open one.
func drawTabs(c *view.Context, tabs []tab) (buttons, body g.Node) {
	open := openTab(c, tabs)
	return h.Div(h.Class("switch"), g.Map(tabs, func(t tab) g.Node {
		return h.Button(h.Type("button"), h.Aria("pressed", strconv.FormatBool(t.id == open.id)),
			view.OnClick(view.Set(tabKey.To(t.id), tabForKey.To(c.Stamp()))), c.T(t.label))
	})), open.draw()
}

func problems(c *view.Context, file string, list []objfile.Problem) g.Node {
	if len(list) == 0 {
		return nil
	}
	shown := list[:min(len(list), mostProblems)]
	return h.Div(h.Class("card damage"), h.H3(c.T(msgProblems)), h.Ul(
		g.Map(shown, func(p objfile.Problem) g.Node {
			return h.Li(c.Jump(view.Select(listing.SelectByte(file, p.Offset)), g.Text(display.Printable(p.In(c.Lang)))))
		}),
		g.If(len(list) > len(shown), h.Li(c.T(msgMore, len(list)-len(shown))))))
}

// page draws one ELF file.
type page struct {
	*view.Context
	f listing.File
}

var (
	msgHeader      = lang.M("Header", "ELF 头")
	msgSegments    = lang.M("Segments", "段")
	msgRelocations = lang.M("Relocations", "重定位条目")
	msgDynamic     = lang.M("Dynamic", "动态节")
	msgCode        = lang.M("Code", "代码")
	msgBytes       = lang.M("Bytes", "字节")
)

func (p page) tabs() []tab {
	everything := []selection.Kind{selection.Section, selection.Symbol, selection.Relocation, selection.Byte}
	tabs := []tab{
		{"sections", listing.Sections, []selection.Kind{selection.Section}, p.sections},
		{"symbols", listing.Symbols, []selection.Kind{selection.Symbol}, p.symbols},
		{"relocations", msgRelocations, []selection.Kind{selection.Relocation}, p.relocations},
		{"bytes", msgBytes, everything, p.bytes},
		{"code", msgCode, p.kindsInCode(), p.code},
		{"header", msgHeader, p.kindsIn(objfile.InHeader), p.header},
		{"segments", msgSegments, append(p.kindsIn(objfile.InSegmentTable), selection.Section), p.segments},
	}
	if p.f.SectionOfType(elf.SHT_DYNAMIC) != nil {
		tabs = append(tabs, tab{"dynamic", msgDynamic, p.kindsIn(objfile.InSection), p.dynamic})
	}
	if view.IsLinked(p.f.Data) {
		tabs = slices.Insert(tabs, 0, tab{summaryTab, msgSummaryTab, nil, p.summary})
	}
	return tabs
}

func (p page) draw(picker g.Node) g.Node {
	buttons, body := drawTabs(p.Context, p.tabs())
	kind, _ := p.kind()
	// A file that has just been dropped may open in a pane that is scrolled elsewhere.
	reveal := g.If(tabKey.Get(p.Context) == summaryTab, view.Reveal("summary "+display.Printable(p.f.Name)))
	return h.Div(h.Class("stack"), reveal,
		h.Div(h.Class("row"), reveal, picker, h.Span(h.Class("badge"), p.T(kind)),
			h.Span(h.Class("muted"), p.T(msgSummary, p.machine(), len(p.f.Data))), buttons),
		p.conversion(), problems(p.Context, p.f.Name, p.f.Problems()),
		body)
}

// conversion warns that the object is one that the linker made of some other file.
func (p page) conversion() g.Node {
	if s := story.Of(p.Context); s != nil {
		if id := s.FileNamed(p.f.Name); id != record.None && s.File(id).Conversion != "" {
			return h.P(h.Class("note"), s.HTML(s.Conversion(id)))
		}
	}
	return nil
}

// selectedPlace is what the selected byte belongs to, if a byte of this file is selected.
func (p page) selectedPlace() (objfile.Place, bool) {
	if p.Selection.Kind != selection.Byte || p.Selection.File != p.f.Name || p.Selection.Index >= len(p.f.Data) {
		return objfile.Place{}, false
	}
	return p.f.Locate(uint64(p.Selection.Index)), true
}

func (p page) kindsIn(region objfile.Region) []selection.Kind {
	if place, ok := p.selectedPlace(); ok && place.Region == region {
		return []selection.Kind{selection.Byte}
	}
	return nil
}

func (p page) kindsInCode() []selection.Kind {
	if section, _ := p.f.Within(p.Selection); section != 0 && (p.f.Section(section).IsCode() || codeKey.Get(p.Context) == section) {
		return []selection.Kind{p.Selection.Kind}
	}
	return nil
}

func (p page) machine() string {
	switch p.f.Machine {
	case elf.EM_X86_64:
		return "x86-64"
	case elf.EM_386:
		return "i386"
	}
	return p.f.Decode(objfile.Place{Field: p.f.Header.Field("e_machine")})
}

package hexedit

import (
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/disasm"
	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/objfile"
	"glasslink/internal/shellword"
	"glasslink/internal/toolchain"
	"glasslink/internal/view"
	"glasslink/internal/view/exercise"
	"glasslink/internal/view/listing"
)

var (
	msgNothing     = lang.M("There is no object here to edit. Add one with “Add files”.", "这里没有可编辑的目标文件。请通过“添加文件”加入一个。")
	msgUndo        = lang.M("Undo", "撤销")
	msgRedo        = lang.M("Redo", "重做")
	msgRelink      = lang.M("Relink and run", "重新链接并运行")
	msgGoTo        = lang.M("Go to (hex): 1c0, .data, x+2a", "跳转（十六进制）：1c0、.data、名字+2a")
	msgWrite       = lang.M("Write here: 48 89 e5 or \"text\\0\"", "在此写入：48 89 e5 或 \"text\\0\"")
	msgGoButton    = lang.M("Go", "跳转")
	msgWriteButton = lang.M("Write", "写入")
	msgHowTo       = lang.M("Click a byte and type hexadecimal digits. Backspace or Ctrl+Z undoes.", "点击一个字节后直接输入十六进制数字；退格键或 Ctrl+Z 可撤销。")
	msgChanges     = lang.M("Differences from the original", "与原文件的差异")
	msgNoChanges   = lang.M("None.", "没有差异。")
	msgOtherSize   = lang.M("The original had %d bytes, and this has %d.", "原文件有 %d 字节，而此文件有 %d 字节。")
	msgWhere       = lang.M("Where", "位置")
	msgWas         = lang.M("Was", "原为")
	msgIs          = lang.M("Is", "现为")
	msgAction      = lang.M("Action", "操作")
	msgRestore     = lang.M("Restore", "恢复")
	msgForbidden   = lang.M("may not change", "不允许修改")
	msgDamage      = lang.M("What is wrong with the file", "文件的问题")
)

const (
	changesAtOnce = 12
	bytesShown    = 12 // of one change
	problemsShown = 5
)

func render(c *view.Context) g.Node {
	e, ok := open(c)
	if !ok {
		return view.Empty(c.T(msgNothing))
	}
	task := exercise.SessionOf(c.Memory).TaskOf(c, e.f.Name)
	grid := e.f.Grid(c, listing.Span{Start: e.cursor, End: e.cursor + 1})
	grid.Original, grid.Keys = e.original, g.If(!c.ReadOnly, keys())
	return h.Div(h.Class("stack"),
		g.If(!c.ReadOnly, g.Group{view.OnKey("Undo", undoVerb.Plain()), view.OnKey("Redo", redoVerb.Plain())}),
		e.toolbar(task.Line),
		h.Div(h.Class("stack above"), task.Note, c.FixedNote(e.f.Name), e.outcome(), e.complaintNotice()),
		listing.Split(c, g.Group{
			e.f.Outline(c, e.cursor),
			h.Div(h.Class("row"), e.box(goVerb, msgGoTo, msgGoButton), g.If(!c.ReadOnly, e.box(bytesVerb, msgWrite, msgWriteButton))),
			grid.Draw(c), g.If(!c.ReadOnly, h.P(h.Class("muted"), c.T(msgHowTo))),
			e.patched(), e.damage(), e.changes(task.Sections),
		}, e.details()))
}

// complaintNotice shows what is wrong with the last input. It scrolls into sight, since the box that it is
// about may be far below.
func (e editor) complaintNotice() g.Node {
	text := e.complaint.In(e.Lang)
	return g.If(e.complaint != nil, h.Div(h.Class("notice"), h.Role("alert"), view.Reveal(text), h.P(g.Text(text))))
}

func keys() g.Node {
	all := g.Group{view.OnKey("Backspace", undoVerb.Plain())}
	for digit := range 16 {
		all = append(all, view.OnKey(strconv.FormatInt(int64(digit), 16), digitVerb.With(keystroke{digit})))
	}
	return all
}

// box is a text box whose ID is the verb that Enter, or the button beside it, sends.
func (e editor) box(verb view.Verb[view.Typed], label, button lang.Message) g.Node {
	return h.Div(h.Class("box"),
		h.Input(h.ID(verb.Name()), h.Type("text"), h.Class("mono"), h.Placeholder(e.S(label)), h.Aria("label", e.S(label)),
			g.Attr("spellcheck", "false"), g.Attr("autocapitalize", "off"), h.AutoComplete("off"), view.OnEnter(verb.Plain())),
		h.Button(h.Type("button"), h.Class("button"), h.Data("submit", verb.Name()), e.T(button)))
}

func (e editor) toolbar(line string) g.Node {
	relink, can := e.relink(line)
	return h.Div(h.Class("row"),
		h.Select(h.ID("hex-file"), h.Class("mono"), h.Aria("label", e.S(listing.InFile)), view.OnInput(fileVerb.Plain()), g.Map(editable(e.Context), func(f view.File) g.Node {
			return h.Option(h.Value(display.Printable(f.Name)), g.If(f.Name == e.f.Name, h.Selected()), g.Text(display.Printable(f.Name)))
		})),
		e.Button(undoVerb.Plain(), e.canUndo(), h.ID("hex-undo"), e.T(msgUndo)),
		e.Button(redoVerb.Plain(), e.canRedo(), h.ID("hex-redo"), e.T(msgRedo)),
		g.If(can, h.Button(h.Type("button"), h.ID("relink"), h.Class("button primary"), view.OnClick(relink), e.T(msgRelink))))
}

// relink returns the action that links the open file again. It uses the exercise's line, or the student's
// last link if that took this file, or else the usual line of a link lab.
func (e editor) relink(line string) (a view.Action, ok bool) {
	switch name := e.f.Name; {
	case line != "":
		return view.Run(line), true
	case e.isLinked():
		return view.BuildVerb.Plain(), true
	case name == "main.o" || !strings.HasSuffix(name, ".o") || toolchain.IsRuntime(name) || !slices.ContainsFunc(e.Files, func(f view.File) bool { return f.Name == "main.o" }):
		return a, false
	case e.f.Is64:
		return view.Run(shellword.Line([]string{"gcc", "-no-pie", "-o", "prog", "main.o", name}) + " && ./prog"), true
	default:
		return view.Run(shellword.Line([]string{"gcc", "-m32", "-no-pie", "-o", "prog", "main.o", name}) + " && ./prog"), true
	}
}

// patched shows the code that the relocation entry under the cursor patches. It shows a large block,
// because an entry that the student is still repairing may point anywhere.
func (e editor) patched() g.Node {
	const most = 2048
	place := e.f.Locate(e.cursor)
	table, r := e.f.Section(place.Section), e.f.Relocation(place.Section, place.Index)
	code := e.f.Section(int(table.Info))
	if place.Region != objfile.InSection || !table.IsRelocations() || r == nil || !code.IsCode() {
		return h.Div()
	}
	start := min(r.Offset, uint64(len(code.Data))) / most * most
	return h.Div(h.Class("code-pane"), e.f.Code(e.Context, code, listing.Span{Start: start, End: start + most}))
}

// instructions disassembles around the cursor, beside the bytes, so that each digit shows its effect.
func (e editor) instructions(place objfile.Place) g.Node {
	const before, after = 4, 8
	section := e.f.Section(place.Section)
	if place.Region != objfile.InSection || !section.IsCode() || e.f.MayBe16Bit(e.Context, section) {
		return nil
	}
	at := e.cursor - section.Offset
	all := e.f.Instructions(section, listing.Span{Start: at - min(at, 15*before), End: at + 15*after})
	here := max(slices.IndexFunc(all, func(in disasm.Instruction) bool { return in.End()-section.Address > at }), 0)
	var rows g.Group
	for i := max(here-before, 0); i < min(here+after, len(all)); i++ {
		start := listing.SelectByte(e.f.Name, section.Offset+all[i].Address-section.Address)
		rows = append(rows, h.Tr(g.If(i == here, h.Class("selected")), h.Td(h.Class("address"), e.Jump(view.Select(start), g.Textf("%x", all[i].Address))),
			h.Td(h.Class("instruction"), g.Text(e.f.Text(section, all[i])))))
	}
	return h.Table(h.ID("hex-code"), h.Class("code"), h.TBody(rows))
}

func (e editor) damage() g.Node {
	var list []objfile.Problem
	if !objfile.IsArchive(e.f.Data) {
		list = e.f.Problems()
	}
	return h.Div(g.If(len(list) > 0, h.Div(h.Class("card damage"), h.H3(e.T(msgDamage)), h.Ul(g.Map(list[:min(len(list), problemsShown)], func(p objfile.Problem) g.Node {
		return h.Li(e.Jump(view.Select(listing.SelectByte(e.f.Name, p.Offset)), g.Text(display.Printable(p.In(e.Lang)))))
	})))))
}

// differences lists the runs of changed bytes. A run stays within one field.
func (e editor) differences() (runs []listing.Span) {
	const most = 1000
	var end uint64
	for i := range uint64(min(len(e.original), len(e.f.Data))) {
		switch last := len(runs) - 1; {
		case e.original[i] == e.f.Data[i]:
		case last >= 0 && i < end && i-runs[last].End < 4:
			runs[last].End = i + 1
		case len(runs) < most:
			runs, end = append(runs, listing.Span{Start: i, End: i + 1}), e.f.Locate(i).End()
		}
	}
	return runs
}

func (e editor) changes(permitted []string) g.Node {
	runs, original := e.differences(), listing.Open(e.f.Name, e.original)
	_, fixed := e.Fixed[e.f.Name]
	from, to, pager := e.Window("changes", len(runs), changesAtOnce, -1)
	some := func(data []byte) g.Node {
		return h.Td(h.Class("bytes"), g.Text(display.HexBytes(data[:min(len(data), bytesShown)])), g.If(len(data) > bytesShown, g.Text(" …")))
	}
	rows := g.Map(runs[from:to], func(run listing.Span) g.Node {
		place := original.Locate(run.Start)
		forbidden := fixed || permitted != nil && (place.Region != objfile.InSection || !slices.Contains(permitted, original.Section(place.Section).Name))
		restore := restoreVerb.With(span{int(run.Start), int(run.End)})
		return h.Tr(h.Td(h.Class("num"), e.Jump(view.Select(listing.SelectByte(e.f.Name, run.Start)), g.Text(display.Hex(run.Start)))),
			h.Td(view.Name(describe(e.Context, original, place, run.Start)), g.Text(" "), g.If(forbidden, h.Span(h.Class("badge bad"), e.T(msgForbidden)))),
			some(e.original[run.Start:run.End]), some(e.f.Data[run.Start:run.End]), h.Td(g.If(!e.ReadOnly, e.Jump(restore, e.T(msgRestore)))))
	})
	resized := e.original != nil && len(e.original) != len(e.f.Data)
	return h.Section(h.ID("changes"), h.H3(e.T(msgChanges)),
		g.If(resized, h.P(e.T(msgOtherSize, len(e.original), len(e.f.Data)))),
		g.If(len(runs) == 0 && !resized, h.P(h.Class("muted"), e.T(msgNoChanges))),
		g.If(len(runs) > 0, e.Table(msgChanges, []lang.Message{listing.Offset, msgWhere, msgWas, msgIs, msgAction}, rows)), pager)
}

// describe names a byte's place: ".data banner+0x2a", or ".rela.text[3] r_info".
func describe(c *view.Context, f listing.File, place objfile.Place, offset uint64) string {
	if !f.HasELFParts() {
		return ""
	}
	name := f.PartName(c, place)
	switch {
	case place.Record.Len() > 0 && place.Index >= 0:
		return name + "[" + strconv.Itoa(place.Index) + "] " + place.Name
	case place.Record.Len() > 0:
		return name + " " + place.Name
	case place.Region == objfile.InSection:
		inside := f.NameOfOffset(place.Section, offset-f.Section(place.Section).Offset)
		if strings.HasPrefix(inside, name) {
			return inside
		}
		return name + " " + inside
	}
	return name
}

package exercise

import (
	"path"
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/display"
	"glasslink/internal/homework"
	"glasslink/internal/lang"
	"glasslink/internal/selection"
	"glasslink/internal/textfile"
	"glasslink/internal/userfile"
	"glasslink/internal/view"
	"glasslink/internal/view/listing"
	"glasslink/internal/view/source"
)

var (
	msgWorth   = lang.M("points: %v", "%v 分")
	msgCheck   = lang.M("Check", "检查")
	msgTry     = lang.M("Build and run", "构建并运行")
	msgEdit    = lang.M("Edit %s", "编辑 %s")
	msgMake    = lang.M("Add your own %s", "请添加你自己的 %s")
	msgOnly    = lang.M("(only %s)", "（仅限 %s）")
	msgShow    = lang.M("Show me", "带我去看")
	msgAnswers = lang.M("Your answers", "你的答案")
	msgSources = lang.M("Sources", "源文件")
	msgRest    = lang.M("%d more lines", "还有 %d 行")

	statuses = map[homework.Status]struct {
		class string
		label lang.Message
	}{
		homework.Right:      {"good", lang.M("✓ right", "✓ 正确")},
		homework.Wrong:      {"bad", lang.M("✗ wrong", "✗ 错误")},
		homework.Unanswered: {"", lang.M("not answered", "未作答")},
	}
)

const sourceLines = 60

func (p page) question(sheet *homework.Sheet) g.Node {
	check := checkVerb.With(checking{sheet.ID})
	text := homework.Fill(sheet.Text.In(p.Lang), p.number())
	items := p.lines
	if sheet.Columns != nil {
		items = p.table
	} else if blanks := sheet.Items[0].Blanks; len(blanks) > 0 && blanks[0].Style != homework.Plain {
		items = p.choosing
	}
	return h.Section(h.ID("question-"+sheet.ID), h.Class("card stack question"),
		h.Div(h.Class("row"), h.H3(p.say(sheet.Name())), h.Span(h.Class("badge"), p.marks(sheet))),
		g.If(text != "", h.P(h.Class("text"), view.Prose(text))),
		h.P(p.say(sheet.Task)),
		g.If(sheet.Line != "", h.P(h.Class("quote"), view.Words(homework.Fill(sheet.Line, p.number())))),
		p.sources(sheet),
		p.facts(sheet),
		items(sheet, g.If(p.exercise.Verdicts, view.OnKey("Enter", check))),
		h.Div(h.Class("row"),
			g.Map(sheet.Edits, p.editButton),
			g.If(sheet.Edits != nil, p.Button(view.Run(homework.FillLine(sheet.Line, p.now.Number)), true, p.T(msgTry))),
			g.If(p.exercise.Verdicts, p.Button(check, true, h.ID("check-"+sheet.ID), p.T(msgCheck)))))
}

func (p page) marks(sheet *homework.Sheet) g.Node {
	if _, ok := p.checked[sheet]; ok {
		return p.points(p.score(sheet), sheet.Points)
	}
	return p.T(msgWorth, sheet.Points)
}

// sources shows the question's scripts, and the source of each file that its line names.
func (p page) sources(sheet *homework.Sheet) g.Node {
	var shown g.Group
	var stems []string
	for _, word := range strings.Fields(sheet.Line + " " + sheet.Object) {
		if ext := path.Ext(word); (ext == ".o" || ext == ".c") && !slices.Contains(stems, userfile.Stem(word)) {
			stems = append(stems, userfile.Stem(word))
		}
	}
	isScript := func(f view.File) bool {
		return slices.ContainsFunc(sheet.Scripts, func(name string) bool { return path.Clean(name) == f.Name })
	}
	for _, f := range p.Files {
		if isScript(f) {
			shown = append(shown, p.listing(f))
		}
	}
	for _, stem := range stems {
		for _, f := range p.Files {
			if userfile.Stem(f.Name) == stem && textfile.IsText(f.Data) && !isScript(f) {
				shown = append(shown, p.listing(f))
			}
		}
	}
	// The sources start folded for a question that edits files or works a relocation, because its text
	// gives all that is needed.
	needed := sheet.Edits == nil && sheet.Kind != "relocation"
	return g.If(len(shown) > 0, p.Fold("sources-"+sheet.ID, needed, p.T(msgSources), func() g.Node { return h.Div(h.Class("sources"), shown) }))
}

func (p page) listing(f view.File) g.Node {
	lines, more := source.Listing(f, sourceLines)
	open := view.Show(source.View.ID, view.Selection{Kind: selection.WholeFile, File: f.Name})
	return h.Div(h.Class("source "+p.Colour(f.Name)), h.H4(p.Jump(open, view.Name(f.Name))), lines, g.If(more > 0, h.P(p.Jump(open, p.T(msgRest, more)))))
}

func (p page) facts(sheet *homework.Sheet) g.Node {
	var rows g.Group
	add := func(name, value g.Node) { rows = append(rows, h.Dt(name), h.Dd(value)) }
	for _, fact := range sheet.Facts {
		add(p.say(fact.Name), view.Name(fact.Value))
	}
	if sheet.Goal != "" {
		add(p.T(homework.MustPrint), h.Pre(g.Text(display.PrintableText(strings.TrimSpace(homework.Fill(sheet.Goal, p.number()))))))
	}
	for _, edit := range sheet.Edits {
		add(p.T(homework.MayChange), g.Group{view.Name(edit.File), g.If(edit.Sections != nil, g.Group{g.Text(" "), p.T(msgOnly, strings.Join(edit.Sections, " "))})})
	}
	return g.If(len(rows) > 0, h.Dl(h.Class("given"), rows))
}

func (p page) editButton(edit homework.Edit) g.Node {
	i := slices.IndexFunc(p.Files, func(f view.File) bool { return f.Name == edit.File })
	if i < 0 {
		return h.Span(h.Class("muted"), p.T(msgMake, edit.File))
	}
	editor, place := source.View.ID, view.Selection{Kind: selection.WholeFile, File: edit.File}
	if !textfile.IsText(p.Files[i].Data) {
		editor = "hex"
	}
	if edit.Sections != nil {
		if section := listing.Open(edit.File, p.Files[i].Data).SectionNamed(edit.Sections[0]); section != nil {
			place = listing.SelectByte(edit.File, section.Offset)
		}
	}
	return p.Button(view.Show(editor, place), true, p.T(msgEdit, edit.File))
}

func (p page) control(blank homework.Blank, label string, v homework.Verdict) g.Node {
	answer := p.now.Answers[blank.ID]
	common := g.Group{h.Aria("label", label), g.If(v.Status == homework.Wrong && (v.Blank == "" || v.Blank == blank.ID && p.exercise.Hints), h.Aria("invalid", "true"))}
	if blank.Choices == nil {
		return p.box(blank.ID, answer, h.Placeholder(blank.Example), common)
	}
	choices := append([]homework.Choice{{}}, blank.Choices...)
	if !slices.ContainsFunc(choices, func(c homework.Choice) bool { return c.Value == answer }) { // an answer typed into answers.txt may be none of the choices
		choices = append(choices, homework.Choice{Value: answer})
	}
	return h.Select(h.ID(elementID(blank.ID)), common, g.If(p.ReadOnly, h.Disabled()), view.OnInput(answerVerb.With(answering{Blank: blank.ID})),
		g.Map(choices, func(c homework.Choice) g.Node {
			return h.Option(h.Value(c.Value), g.If(c.Value == answer, h.Selected()), g.If(c.Label == nil, g.Text(c.Value)), p.say(c.Label))
		}))
}

func (p page) status(v homework.Verdict) g.Node {
	status, known := statuses[v.Status]
	return h.Span(h.Role("status"), g.If(known, h.Span(h.Class("badge "+status.class), p.T(status.label))))
}

func (p page) hint(v homework.Verdict) g.Node {
	if v.Status != homework.Wrong || !p.exercise.Hints {
		return nil
	}
	show := showVerb.With(showing{v.Show.Line, v.Show.View, v.Show.Selection})
	return h.Div(h.Class("hint"), h.Data("slip", v.Slip), h.P(p.say(v.Hint), g.Text(" "), g.If(v.Show.View != "" && p.Shows(v.Show.View), p.Jump(show, p.T(msgShow)))),
		g.If(v.Detail != "", h.Pre(g.Text(v.Detail))))
}

func (p page) lines(sheet *homework.Sheet, keys g.Node) g.Node {
	var rows g.Group
	for i, item := range sheet.Items {
		v, _ := p.verdict(sheet, i, p.now)
		rows = append(rows, h.Div(h.Class("item"), keys,
			h.Div(h.Class("row"), g.Map(item.Blanks, func(blank homework.Blank) g.Node {
				return g.Group{h.Label(h.For(elementID(blank.ID)), p.say(item.Label)), p.control(blank, item.Label.In(p.Lang), v)}
			}), p.status(v)),
			p.hint(v)))
	}
	return h.Div(h.Class("items"), rows)
}

func (p page) table(sheet *homework.Sheet, keys g.Node) g.Node {
	var rows g.Group
	for i, item := range sheet.Items {
		v, _ := p.verdict(sheet, i, p.now)
		cells := g.Group{h.Th(g.Attr("scope", "row"), h.Code(p.say(item.Label)), p.status(v))}
		for column, blank := range item.Blanks {
			cells = append(cells, h.Td(p.control(blank, item.Label.In(p.Lang)+": "+sheet.Columns[column].In(p.Lang), v)))
		}
		hint := p.hint(v)
		rows = append(rows, h.TBody(keys, h.Tr(cells), g.If(hint != nil, h.Tr(h.Td(h.ColSpan(strconv.Itoa(len(sheet.Columns)+1)), h.Class("prose"), hint)))))
	}
	head := g.Map(sheet.Columns, func(column *homework.Phrase) g.Node { return h.Th(g.Attr("scope", "col"), p.say(column)) })
	return listing.Scroll(p.Context, msgAnswers, h.Table(h.Class("data"), h.THead(h.Tr(h.Th(g.Attr("scope", "col"), p.T(listing.Name)), head)), rows))
}

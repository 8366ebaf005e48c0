package exercise

import (
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/display"
	"glasslink/internal/homework"
	"glasslink/internal/homework/marksheet"
	"glasslink/internal/homework/roster"
	"glasslink/internal/lang"
	"glasslink/internal/view"
	"glasslink/internal/view/listing"
)

var (
	msgDropClass = lang.M("Drop the class's folder on this page, or give its submission files or a zip of them to “Add files”. Add a roster as CSV to see who handed in nothing. All work is marked afresh, and nothing leaves this tab.",
		"把全班的文件夹拖到本页面上，或通过“添加文件”选择提交文件或它们的 zip。再添加 CSV 格式的学生名单，就能看到谁没有交。每份作业都会重新评分，所有内容都不会离开这个标签页。")
	msgSecret       = lang.M("The text of secret.txt, if you used “glasslink assign”", "secret.txt 的内容（如果用过“glasslink assign”）")
	msgMarked       = lang.M("Marked %d of %d", "已批改 %d 份，共 %d 份")
	msgSaveMarks    = lang.M("Download the marks as CSV", "下载 CSV 成绩单")
	msgMarks        = lang.M("Marks", "成绩")
	msgSubmission   = lang.M("Submission", "作业")
	msgMark         = lang.M("Score", "得分")
	msgNotes        = lang.M("Notes", "备注")
	msgMarkAgain    = lang.M("Mark again", "重新评分")
	msgRoster       = lang.M("Roster: %s", "学生名单：%s")
	msgOriginals    = lang.M("Originals: %s", "原始文件：%s")
	msgWork         = lang.M("Work: %s", "作业：%s")
	msgNumberColumn = lang.M("Number column", "学号列")
	msgNameColumn   = lang.M("Name column", "姓名列")
	msgColumnHint   = lang.M("heading or letter", "列标题或字母")
	msgStale        = lang.M("The secret or a column has changed.", "密钥或所选的列已更改。")
	msgForget       = lang.M("Do not use it", "不再使用")
	msgUnmarked     = lang.M("Not marked (%d)", "未评分（%d 个）")
	msgFile         = lang.M("File", "文件")
	msgReason       = lang.M("Why", "原因")
)

type (
	teaching struct{ Value bool }
	// entered is a box's text. Adding files may change that text, but the page keeps what a box holds until
	// its action changes, so the action includes the count of additions.
	entered struct {
		Value     string
		Additions int
	}
)

var (
	teachVerb           = view.NewVerb[teaching]("teach", view.Shows)
	secretVerb          = view.NewVerb[entered]("secret", view.Shows)
	saveMarksVerb       = view.NewVerb[view.None]("save-marks", view.Shows)
	markAgainVerb       = view.NewVerb[view.None]("mark-again", view.Runs)
	numberColumnVerb    = view.NewVerb[entered]("number-column", view.Shows)
	nameColumnVerb      = view.NewVerb[entered]("name-column", view.Shows)
	forgetWorkVerb      = view.NewVerb[view.None]("forget-work", view.Runs)
	forgetRosterVerb    = view.NewVerb[view.None]("forget-roster", view.Runs)
	forgetOriginalsVerb = view.NewVerb[view.None]("forget-originals", view.Runs)
)

var teacherHandlers = []view.Handler[*view.Acting]{
	on(teachVerb, func(s *Session, _ *view.Acting, pane teaching) { s.Teaching = pane.Value }),
	on(secretVerb, func(s *Session, _ *view.Acting, secret entered) { s.class.secret = strings.TrimSpace(secret.Value) }),
	on(numberColumnVerb, func(s *Session, _ *view.Acting, column entered) {
		s.class.columns.Number = strings.TrimSpace(column.Value)
	}),
	on(nameColumnVerb, func(s *Session, _ *view.Acting, column entered) {
		s.class.columns.Name = strings.TrimSpace(column.Value)
	}),
	markingAfter(markAgainVerb, func(*class) {}),
	markingAfter(forgetWorkVerb, func(c *class) { c.work = nil }),
	markingAfter(forgetRosterVerb, func(c *class) { c.roster, c.columns = nil, roster.Columns{} }),
	markingAfter(forgetOriginalsVerb, func(c *class) { c.originals = nil }),
	on(saveMarksVerb, func(s *Session, a *view.Acting, _ view.None) {
		a.Desk.Save(view.File{Name: s.exercise.ID + "-marks.csv", Data: s.class.csv})
	}),
}

// markingAfter makes a handler that changes what is known of the class, and marks it again.
func markingAfter(verb view.Verb[view.None], change func(*class)) view.Handler[*view.Acting] {
	return on(verb, func(s *Session, a *view.Acting, _ view.None) {
		change(&s.class)
		s.class.remarks = nil
		a.Desk.Start(s.markClass(a.Lang))
	})
}

const rowsAtOnce, unmarkedAtOnce = 50, 10

func (p page) teacher() g.Node {
	return g.Group{
		g.If(p.master.Personal() && !p.master.Assigned(),
			p.setting(msgSecret, p.class.secret, secretVerb, h.ID("secret"), h.Type("password"))),
		h.P(h.Class("drop"), p.T(msgDropClass)),
		h.Div(h.Class("stack"), p.given()),
		p.outcomeOfMarking(),
	}
}

// setting is a box in which Enter marks again.
func (p page) setting(label lang.Message, value string, verb view.Verb[entered], more ...g.Node) g.Node {
	return h.Label(h.Class("row"), p.T(label), h.Input(g.Group(more), h.AutoComplete("off"), h.Value(value),
		view.OnInput(verb.With(entered{Additions: p.class.additions})), view.OnKey("Enter", markAgainVerb.Plain())))
}

// given lists what has been added, each with a button that takes it away.
func (p page) given() (lines g.Group) {
	class := p.class
	line := func(label lang.Message, name string, forget view.Verb[view.None]) {
		lines = append(lines, h.P(h.Class("row"), p.T(label, display.Printable(name)), p.Button(forget.Plain(), true, p.T(msgForget))))
	}
	if class.roster != nil {
		line(msgRoster, class.roster.Name, forgetRosterVerb)
		box := g.Group{h.Type("text"), h.Placeholder(p.S(msgColumnHint))}
		lines = append(lines, h.Div(h.Class("row"),
			p.setting(msgNumberColumn, class.columns.Number, numberColumnVerb, h.ID("number-column"), box),
			p.setting(msgNameColumn, class.columns.Name, nameColumnVerb, h.ID("name-column"), box)))
	}
	if class.originals != nil {
		line(msgOriginals, class.originals.Name, forgetOriginalsVerb)
	}
	var names []string
	for _, o := range class.work {
		names = append(names, o.Name)
	}
	if names != nil {
		line(msgWork, display.Some(names), forgetWorkVerb)
	}
	for _, remark := range class.remarks {
		lines = append(lines, h.Div(h.Class("notice"), h.Role("alert"), h.P(p.say(remark))))
	}
	return lines
}

func (p page) outcomeOfMarking() g.Node {
	class := p.class
	again := p.Button(markAgainVerb.Plain(), true, h.ID("mark-again"), p.T(msgMarkAgain))
	if class.isStale() {
		return h.P(h.Class("row"), p.T(msgStale), again)
	} else if class.csv == nil && len(class.work) > 0 && !p.busy() { // it failed, or was stopped
		return h.P(again)
	}
	return g.Group{
		g.Map(class.summary, func(line *homework.Phrase) g.Node { return h.P(h.Class("muted"), p.say(line)) }),
		g.If(class.total > 0, h.Div(h.Class("row"),
			h.Progress(h.Max(strconv.Itoa(class.total)), h.Value(strconv.Itoa(len(class.rows))), h.Aria("labelledby", "marked")),
			h.Span(h.ID("marked"), p.T(msgMarked, len(class.rows), class.total)),
			p.Button(saveMarksVerb.Plain(), class.csv != nil, h.ID("save-marks"), p.T(msgSaveMarks)))),
		g.If(len(class.unmarked) > 0, p.unmarked()),
		g.If(class.total > 0, p.classMarks()),
	}
}

func printable(text string) g.Node { return g.Text(display.Printable(text)) }

// pathCell lets a path wrap anywhere, because the names that course sites give have no spaces.
func pathCell(path string) g.Node { return h.Td(h.Class("path"), printable(path)) }

func (p page) unmarked() g.Node {
	files := p.class.unmarked
	from, to, pager := p.Window("unmarked", len(files), unmarkedAtOnce, -1)
	return h.Div(h.ID("unmarked"), h.Class("stack"), h.H3(p.T(msgUnmarked, len(files))),
		p.Table(marksheet.NotMarked, []lang.Message{msgFile, msgReason}, g.Map(files[from:to], func(f homework.Unmarked) g.Node {
			return h.Tr(pathCell(f.Path), listing.ProseCell(p.say(f.Reason)))
		})), pager)
}

func (p page) classMarks() g.Node {
	rows := p.class.rows
	from, to, pager := p.Window("marks", len(rows), rowsAtOnce, -1)
	return h.Div(h.ID("marks"), h.Class("stack"), h.H3(p.T(msgMarks)),
		p.Table(msgMarks, []lang.Message{msgNumber, msgName, msgSubmission, msgMark, msgNotes}, g.Map(rows[from:to], func(r row) g.Node {
			return h.Tr(listing.NameCell(r.Number), h.Td(printable(r.Name)), pathCell(r.source),
				h.Td(h.Class("num"), g.Text(marksheet.Points(r.score))), listing.ProseCell(g.Text(r.notes)))
		})), pager)
}

package exercise

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/homework"
	"glasslink/internal/lang"
	"glasslink/internal/view"
)

var (
	msgAnswering   = lang.M("Answer", "作答")
	msgTeaching    = lang.M("Mark a class", "批改全班作业")
	msgRemove      = lang.M("Take this exercise off the list", "从列表中移除此练习")
	msgWorking     = lang.M("Working…", "正在处理……")
	msgPose        = lang.M("Show the questions", "显示题目")
	msgName        = lang.M("Name", "姓名")
	msgNumber      = lang.M("Student number", "学号")
	msgExport      = lang.M("Export to hand in", "导出作业")
	msgUnsigned    = lang.M("Fill in your name and student number first.", "请先填写姓名和学号。")
	msgCheckAll    = lang.M("Check all", "全部检查")
	msgNoVerdicts  = lang.M("Your teacher will mark this. Your answers are kept in this browser as you type.", "本练习由教师评分。你的答案会随时保存在此浏览器中。")
	msgAnother     = lang.M("Another problem", "换一道题")
	msgProblem     = lang.M("Problem %s", "第 %s 号题")
	msgGoToProblem = lang.M("Go to a problem by its number", "按题号跳转")
)

// page draws a session.
type page struct {
	*view.Context
	*Session
	now *homework.Submission
}

func (p page) say(phrase *homework.Phrase) g.Node {
	return g.Text(homework.Fill(phrase.In(p.Lang), p.number()))
}

func render(c *view.Context) g.Node {
	s := SessionOf(c.Memory)
	p := page{c, s, s.work(c)}
	pane := func(teachers bool, label lang.Message) g.Node {
		return h.Button(h.Type("button"), h.Aria("pressed", strconv.FormatBool(teachers == s.Teaching)),
			view.OnClick(teachVerb.With(teaching{teachers})), c.T(label))
	}
	body := p.student
	if s.Teaching {
		body = p.teacher
	}
	return h.Div(h.Class("stack"),
		h.Div(h.Class("row head"), h.H2(g.Text(homework.Fill(s.exercise.Title.In(c.Lang), p.number()))),
			h.Span(h.Role("status"), h.Class("muted"), g.If(s.busy(), c.T(msgWorking))),
			g.If(s.seed == "" && s.master.Student == nil && !c.ReadOnly, h.Div(h.Class("switch"), pane(false, msgAnswering), pane(true, msgTeaching)))),
		h.Div(h.Class("stack complaints"), p.complaints()),
		body(),
		g.If(s.added && !c.ReadOnly, h.P(c.Jump(RemoveVerb.Plain(), c.T(msgRemove)))))
}

func (p page) complaints() (notices g.Group) {
	notice := func(text string) {
		notices = append(notices, h.Div(h.Class("notice"), h.Role("alert"), h.P(g.Text(text))))
	}
	if p.failure != nil {
		notice(homework.Explain(p.Lang, p.failure))
	}
	for _, phrase := range slices.Concat(p.warnings, p.now.Notes) {
		notice(phrase.In(p.Lang))
	}
	if p.unsigned && (p.now.Name == "" || p.now.Number == "") {
		notice(p.S(msgUnsigned))
	}
	if note := p.AlteredNote(p.Altered()); note != nil && !p.Teaching {
		notices = append(notices, note)
	}
	return notices
}

func (p page) student() g.Node {
	if p.sheets == nil {
		return g.If(!p.busy(), h.P(p.Button(poseVerb.Plain(), true, p.T(msgPose))))
	}
	marks := h.Span(h.Class("muted"), p.T(msgNoVerdicts))
	if p.exercise.Verdicts {
		marks = g.Group{h.Strong(h.ID("score"), p.points(p.total(), p.exercise.Points())), p.Button(checkVerb.Plain(), true, p.T(msgCheckAll))}
	}
	bar := g.Group{p.identity("name", msgName, p.now.Name), p.identity("number", msgNumber, p.now.Number), h.Span(h.Class("row end"), marks,
		h.Button(h.Type("button"), h.ID("export"), h.Class("button primary"), view.OnClick(exportVerb.Plain()), p.T(msgExport)))}
	if p.seed != "" {
		bar = g.Group{h.Strong(p.T(msgProblem, p.seed)),
			g.If(!p.ReadOnly, h.Input(h.ID("seed"), h.Type("text"), h.Placeholder(p.S(msgGoToProblem)), h.Aria("label", p.S(msgGoToProblem)), view.OnEnter(PracticeVerb.Plain()))),
			h.Span(h.Class("row end"), marks, g.If(!p.ReadOnly,
				h.Button(h.Type("button"), h.ID("another"), h.Class("button primary"), view.OnClick(PracticeVerb.Plain()), p.T(msgAnother))))}
	}
	marked := p.asMarked()
	return g.Group{h.Div(h.Class("row bar"), bar), g.Map(p.sheets, func(sheet *homework.Sheet) g.Node {
		return g.Group{marked.question(sheet), p.outcome(sheet), p.fixedNote(sheet)}
	})}
}

// outcome shows what came of a question's “Build and run”, beside that button.
func (p page) outcome(sheet *homework.Sheet) g.Node {
	if sheet.Edits == nil || p.Command.Line != strings.TrimSpace(homework.FillLine(sheet.Line, p.now.Number)) {
		return nil
	}
	return p.Outcome("printed-"+sheet.ID, p.Command.Linked && p.Link != nil && len(p.Link.Changed) > 0)
}

func (p page) identity(key string, label lang.Message, text string) g.Node {
	return h.Label(h.Class("row"), p.T(label), p.box(key, text, g.If(p.exercise.Student != nil, h.ReadOnly())))
}

func (p page) box(blank, text string, more ...g.Node) g.Node {
	return h.Input(h.ID(elementID(blank)), h.Type("text"), h.Value(text), g.Attr("spellcheck", "false"), g.Attr("autocapitalize", "off"), h.AutoComplete("off"),
		g.If(p.ReadOnly, h.Disabled()), view.OnInput(answerVerb.With(answering{Blank: blank})), g.Group(more))
}

func elementID(blank string) string { return "blank-" + url.QueryEscape(blank) }

func (p page) number() string { return shownNumber(p.Lang, p.now) }

func shownNumber(l lang.Lang, work *homework.Submission) string {
	return cmp.Or(work.Number, homework.YourNumber.In(l))
}

// Package home draws the map of the course: the lessons in order, what each needs, the exercises that go with
// it and how far the student has come. It also lists the student's own work.
package home

import (
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	"maragu.dev/gomponents/components"
	h "maragu.dev/gomponents/html"

	"glasslink/examples"
	"glasslink/internal/lang"
	"glasslink/internal/view"
	"glasslink/internal/view/frame"
	"glasslink/internal/view/glossaryview"
)

var (
	msgHeading = lang.M("Linking, one real link at a time", "用真实的链接过程学习链接")
	msgPitch   = lang.M("You need to know C, and nothing else. In each lesson you predict what the linker will do, run it, and see why. Your progress stays in this browser.",
		"只要会 C 语言就可以开始。每一课都请你先预测链接器会怎么做，再动手运行，最后看清原因。学习进度只保存在这个浏览器里。")
	msgBegin     = lang.M("Begin with “%s”", "从“%s”开始")
	msgContinue  = lang.M("Go on with “%s”", "继续学习“%s”")
	msgBack      = lang.M("Back to “%s”", "返回“%s”")
	msgDone      = lang.M("%d of %d lessons done", "已完成 %d / %d 课")
	msgAsPages   = lang.M("Read or print the lessons", "阅读或打印课程")
	msgYourWork  = lang.M("Your work", "你的工作区")
	msgNew       = lang.M("New empty workspace", "新建空白工作区")
	msgHomework  = lang.M("From your teacher", "教师布置的内容")
	msgNeeds     = lang.M("Builds on", "先修")
	msgExample   = lang.M("Just the example", "只看示例")
	msgExampleOf = lang.M("Just the example of “%s”", "只看示例：%s")
	msgNeedsPack = lang.M("needs the compiler, which this page lacks", "需要编译器，而本页面没有")
)

type painter struct {
	*view.Context
	*frame.Page
	desks frame.Desks
}

// Draw draws the home.
func Draw(c *view.Context, page *frame.Page) g.Node {
	p := painter{c, page, page.Desks()}
	var own, assigned g.Group
	for _, d := range p.desks {
		switch _, number := examples.UnitOf(d.ID); {
		case strings.HasPrefix(d.ID, frame.AddedExercise) || strings.HasPrefix(d.ID, examples.AddedPrefix):
			assigned = append(assigned, d.Button(c))
		case number == 0 && !strings.HasPrefix(d.ID, frame.BuiltInExercise) && !strings.HasPrefix(d.ID, frame.Practice):
			own = append(own, d.Button(c))
		}
	}
	return h.Div(
		p.welcome(),
		g.If(assigned != nil, h.Section(h.H3(c.T(msgHomework)), h.Div(h.Class("desks"), assigned))),
		h.Section(h.H3(c.T(msgYourWork)), h.Div(h.Class("desks"), own, c.Jump(frame.EmptyVerb.Plain(), c.T(msgNew)))),
		g.Map(examples.Course(), func(part examples.Part) g.Node {
			return h.Section(h.H3(g.Text(part.Title.In(c.Lang))), h.Ol(g.Map(part.Lessons, p.lesson)))
		}))
}

// welcome offers the one obvious next thing: the lesson that is under way, or else the first that is not done.
func (p painter) welcome() g.Node {
	var all, left []frame.Desk
	for _, part := range examples.Course() {
		for _, unit := range part.Lessons {
			d := p.desks.Find(unit.ID)
			all = append(all, d)
			if !d.Progress.IsDone() && !p.lacksPackFor(d) {
				left = append(left, d)
			}
		}
	}
	done := len(slices.DeleteFunc(slices.Clone(all), func(d frame.Desk) bool { return !d.Progress.IsDone() }))
	isBegun := func(d frame.Desk) bool { return len(d.Progress.Steps) > 0 }
	var onward g.Node
	if len(left) > 0 {
		next, label := left[max(slices.IndexFunc(left, isBegun), 0)], msgBegin
		if open := p.desks.Find(p.Example.ID); isBegun(open) && slices.ContainsFunc(left, func(d frame.Desk) bool { return d.ID == open.ID }) {
			next = open
		}
		if slices.ContainsFunc(all, isBegun) {
			label = msgContinue
		}
		onward = h.Button(h.Type("button"), h.ID("go-on"), h.Class("button primary"), view.OnClick(next.ToLesson()), p.T(label, next.Title.In(p.Lang)))
	}
	return h.Header(h.H2(p.T(msgHeading)), h.P(p.T(msgPitch)),
		h.Div(h.Class("row"), onward,
			p.Button(frame.PaneVerb.With(view.Typed{Value: string(frame.ResultPane)}), true, p.T(msgBack, p.Example.Title.In(p.Lang))),
			p.Jump(view.Open(glossaryview.View.ID), p.T(glossaryview.View.Title)),
			g.If(p.HasPages, h.A(h.Href("learn/"+p.Lang.Code()+"/index.html"), h.Target("_blank"), p.T(msgAsPages))),
			h.Label(h.Class("row muted"), h.Progress(h.Value(strconv.Itoa(done)), h.Max(strconv.Itoa(len(all)))), p.T(msgDone, done, len(all)))))
}

func (p painter) lacksPackFor(d frame.Desk) bool { return d.Pack && p.Lesson.NoPack }

func (p painter) lesson(unit examples.Unit) g.Node {
	d := p.desks.Find(unit.ID)
	title := d.Title.In(p.Lang)
	_, number := examples.UnitOf(unit.ID)
	return h.Li(components.Classes{"done": d.Progress.IsDone()},
		h.Span(h.Class("number"), g.Text(strconv.Itoa(number))),
		h.Div(
			h.H4(h.Button(h.Type("button"), h.Class("jump"), h.Data("lesson", d.ID), view.OnClick(d.ToLesson()), g.Text(title)), d.Progress.Badge(p.Context),
				g.If(p.lacksPackFor(d), h.Span(h.Class("badge warn"), p.T(msgNeedsPack)))),
			h.P(view.Prose(d.Intro.In(p.Lang))),
			h.P(h.Class("row muted"),
				g.If(len(unit.Needs) > 0, p.T(msgNeeds)), g.Map(unit.Needs, p.need),
				p.Jump(frame.ExampleVerb.With(view.Typed{Value: d.ID}), h.Data("desk", d.ID), h.Aria("label", p.S(msgExampleOf, title)), p.T(msgExample)))),
		p.desks.ExercisesOf(p.Context, unit))
}

func (p painter) need(id string) g.Node {
	d := p.desks.Find(id)
	_, number := examples.UnitOf(id)
	return p.Jump(d.ToLesson(), g.Textf("%d. %s", number, d.Title.In(p.Lang)))
}

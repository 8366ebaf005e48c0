package frame

import (
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	"maragu.dev/gomponents/components"
	h "maragu.dev/gomponents/html"

	"glasslink/examples"
	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/lesson"
	"glasslink/internal/view"
	"glasslink/internal/view/course"
	"glasslink/internal/view/figure"
)

var (
	msgStartLesson  = lang.M("Start the lesson", "开始本课")
	msgEmpty        = lang.M("Empty workspace", "空白工作区")
	msgOwnWorkspace = lang.M("Work on your own files, apart from every example", "处理你自己的文件，与所有示例互不影响")
	msgOwnCode      = lang.M("for your own code", "用来写自己的代码")
	msgRemoveLesson = lang.M("Remove this lesson", "移除本课")
	msgLeave        = lang.M("Leave the lesson", "退出本课")
	msgStepOf       = lang.M("Step %d of %d", "第 %d 步，共 %d 步")
	msgStepNamed    = lang.M("Step %d: %s", "第 %d 步：%s")
	msgMoreToDo     = lang.M("Exercises that the page marks", "可自动评分的练习")
	msgToCourse     = lang.M("Back to the course", "返回课程目录")
	msgBack         = lang.M("Back", "上一步")
	msgOnward       = lang.M("Next", "下一步")
	msgNextLesson   = lang.M("Next lesson: %s", "下一课：%s")
	msgOtherFiles   = lang.M("You have changed the files, so your results may differ from the text.", "你修改过文件，所以结果可能与课文不同。")
)

// Lesson is the open example's lesson, and where the student is in it.
type Lesson struct {
	Steps    []lesson.Step
	Step     int // from 1; 0 shows the example's introduction
	Progress lesson.Progress
	NoPack   bool
	Results  map[int]figure.Source
}

func toStep(example examples.Example, step int) view.Action {
	return LessonVerb.With(Stepping{example.ID, step})
}

// startButtons draws the buttons under an example's introduction: one starts the lesson, and one opens an empty desk.
func startButtons(c *view.Context, p *Page) g.Node {
	return g.If(!p.Own, h.Div(h.Class("row ways-in"),
		g.If(len(p.Lesson.Steps) > 0, h.Button(h.Type("button"), h.ID("start-lesson"), h.Class("button primary"), view.OnClick(toStep(p.Example, 1)), c.T(msgStartLesson))),
		g.If(p.Embedding == nil, h.Span(h.Class("own"), c.Button(EmptyVerb.Plain(), true, h.Title(c.S(msgOwnWorkspace)),
			view.ThenFocus("#new-file:only-child"), c.T(msgEmpty)), c.T(msgOwnCode))),
		g.If(p.Embedding == nil && strings.HasPrefix(p.Example.ID, examples.AddedPrefix), c.Jump(RemoveLessonVerb.Plain(), c.T(msgRemoveLesson)))))
}

// lessonStep draws the open step, and the way to the others.
func lessonStep(c *view.Context, p *Page) g.Node {
	n, last := p.Lesson.Step, len(p.Lesson.Steps)
	step := &p.Lesson.Steps[n-1]
	onward := h.Button(h.Type("button"), h.ID("lesson-next"), h.Class("button primary"), view.OnClick(toStep(p.Example, n+1)), c.T(msgOnward))
	if n == last {
		onward = g.If(p.Embedding == nil, nextLesson(c, p))
	}
	return h.Article(h.Class("lesson"),
		h.Div(h.Class("row place"), view.Reveal(p.Example.ID+strconv.Itoa(n)),
			h.Span(h.Class("muted"), c.T(msgStepOf, n, last)), c.Jump(toStep(p.Example, 0), c.T(msgLeave))),
		stepMarks(c, p),
		g.If(step.Title != "", h.H2(g.Text(display.Printable(step.Title)))),
		g.If(p.Changed && !asksForChanges(p), h.P(h.Class("note"), c.T(msgOtherFiles), g.Text(" "), c.Jump(ResetVerb.Plain(), c.T(msgReset)))),
		course.Draw(c, step, course.Standing{Progress: p.Lesson.Progress, LastLine: p.Command.Line, NoPack: p.Lesson.NoPack, Results: p.Lesson.Results}),
		g.Iff(n == last && p.Embedding == nil, func() g.Node { return exercisesAfter(c, p) }),
		h.Div(h.Class("row onward"), c.Button(toStep(p.Example, n-1), n > 1, c.T(msgBack)), onward))
}

// asksForChanges says that the open step is where a lesson has the student change its files: the last or, in the
// course, also the one before the recap.
func asksForChanges(p *Page) bool {
	_, number := examples.UnitOf(p.Example.ID)
	stepsLeft := len(p.Lesson.Steps) - p.Lesson.Step
	return stepsLeft == 0 || stepsLeft == 1 && number > 0 && p.Lesson.Steps[p.Lesson.Step-1].Answer == nil
}

// stepMarks shows which steps are done, and leads to each.
func stepMarks(c *view.Context, p *Page) g.Node {
	var marks g.Group
	for i, step := range p.Lesson.Steps {
		isDone, label := i < len(p.Progress.Steps) && p.Progress.Steps[i], c.S(msgStepNamed, i+1, step.Title)
		if isDone {
			label += " (" + c.S(msgDone) + ")"
		}
		marks = append(marks, h.Button(h.Type("button"), components.Classes{"done": isDone}, g.If(i+1 == p.Lesson.Step, h.Aria("current", "step")),
			h.Aria("label", label), h.Title(label), view.OnClick(toStep(p.Example, i+1))))
	}
	return g.If(len(marks) > 1 && len(marks) <= mostMarks, h.Div(h.Class("steps-done"), marks))
}

// mostMarks is how many steps have room for a mark that can be pressed.
const mostMarks = 12

func exercisesAfter(c *view.Context, p *Page) g.Node {
	unit, _ := examples.UnitOf(p.Example.ID)
	return g.If(len(unit.Exercises)+len(unit.Practice) > 0, h.Div(h.H3(c.T(msgMoreToDo)), p.Desks().ExercisesOf(c, unit)))
}

// nextLesson leads on from a lesson's last step: to the lesson after it or, if there is none, to the course.
func nextLesson(c *view.Context, p *Page) g.Node {
	action, label, desks := PaneVerb.With(view.Typed{Value: string(CoursePane)}), c.T(msgToCourse), p.Desks()
	here := slices.IndexFunc(desks, func(d Desk) bool { return d.ID == p.Example.ID })
	for _, next := range desks[here+1:] {
		// Only a teacher's lesson is sure to be listed with its text. A shared copy of a lesson is no next one.
		isTeachers := strings.HasPrefix(next.ID, examples.AddedPrefix) && next.Lesson != (examples.Text{})
		if _, number := examples.UnitOf(next.ID); number > 0 || isTeachers {
			action, label = toStep(next.Example, 1), c.T(msgNextLesson, next.Title.In(c.Lang))
			break
		}
	}
	return h.Button(h.Type("button"), h.ID("next-lesson"), h.Class("button primary"), view.OnClick(action), label)
}

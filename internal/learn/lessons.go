package learn

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/examples"
	"glasslink/internal/lang"
	"glasslink/internal/lesson"
	"glasslink/internal/textfile"
)

var (
	msgCourseTitle = lang.M("A course in linking", "链接入门课程")
	msgCourseIntro = lang.M("These lessons follow a C program from its source files to a running process. Every output and figure in them comes from a real link. You can read or print them here, or take them in the playground, where you can change the files and see what happens.",
		"这些课程带你跟随一个 C 程序，从源文件一直走到运行中的进程。其中的每一段输出、每一幅图都来自真实的链接。你可以在这里阅读或打印，也可以到演练场里学习，在那里修改文件并观察结果。")
	msgLessonOf    = lang.M("Lesson %d of %d", "第 %d 课，共 %d 课")
	msgOpenLesson  = lang.M("Take this lesson in the playground", "在演练场中学习本课")
	msgOpenStep    = lang.M("Try this step in the playground", "在演练场中尝试这一步")
	msgNeeds       = lang.M("Read first: ", "先修课程：")
	msgSources     = lang.M("Sources: %s", "源文件：%s")
	msgPrevious    = lang.M("Previous: ", "上一课：")
	msgNext        = lang.M("Next: ", "下一课：")
	msgStepLacking = lang.M("Some outputs and figures of this step are missing. They need a toolchain pack, and the site was built without one that can run them.",
		"这一步缺少部分输出和图。它们需要工具链包，而构建本站时没有能运行它们的工具链包。")
)

// lessons lists the examples of the course, in its order.
func lessons() (course []examples.Example) {
	for _, part := range examples.Course() {
		for _, unit := range part.Lessons {
			course = append(course, exampleOf(unit.ID))
		}
	}
	return course
}

func exampleOf(id string) examples.Example {
	e, _ := examples.Find(id) // the tests of examples see that the course names only what is there
	return e
}

func (p page) lessonLink(e examples.Example) g.Node {
	return h.A(h.Href(p.to(e.ID+".html")), g.Text(e.Title.In(p.Lang)))
}

func courseIndex(l lang.Lang) page {
	p := page{Lang: l, name: "index.html", title: msgCourseTitle.In(l), summary: msgCourseIntro.In(l)}
	p.body = g.Group{h.H1(g.Text(p.title)), h.P(h.Class("lead"), g.Text(p.summary)), g.Map(examples.Course(), func(part examples.Part) g.Node {
		return g.Group{h.H2(g.Text(part.Title.In(l))), h.Ol(h.Class("contents"), g.Map(part.Lessons, func(unit examples.Unit) g.Node {
			e := exampleOf(unit.ID)
			_, number := examples.UnitOf(unit.ID)
			return h.Li(h.Value(fmt.Sprint(number)), p.lessonLink(e), h.P(g.Text(e.Intro.In(l))))
		}))}
	})}
	return p
}

// needs links to the lessons that one builds on.
func (p page) needs(e examples.Example) g.Node {
	unit, _ := examples.UnitOf(e.ID)
	var links []g.Node
	for _, id := range unit.Needs {
		links = append(links, p.lessonLink(exampleOf(id)))
	}
	return p.links(msgNeeds, links)
}

// lesson makes the pages of the lesson at an index of the course.
func (w *worker) lesson(course []examples.Example, at int) error {
	e := course[at]
	for _, l := range languages {
		p := page{Lang: l, name: e.ID + ".html", title: e.Title.In(l), summary: e.Intro.In(l)}
		steps, err := w.steps(p, e)
		if err != nil {
			return err
		}
		neighbour := func(label lang.Message, i int) g.Node {
			return g.Iff(i >= 0 && i < len(course), func() g.Node { return h.P(p.say(label), p.lessonLink(course[i])) })
		}
		p.body = g.Group{
			h.P(h.Class("kicker"), p.say(msgLessonOf, at+1, len(course))),
			h.H1(g.Text(p.title)),
			h.P(h.Class("lead"), g.Text(p.summary)),
			p.needs(e),
			openButton(fmt.Sprintf("%s#lesson=%s&step=1&lang=%s", p.playground(), e.ID, l.Code()), p.say(msgOpenLesson)),
			steps,
			h.Div(h.Class("neighbours"), neighbour(msgPrevious, at-1), neighbour(msgNext, at+1)),
		}
		w.add(p)
	}
	return nil
}

// steps takes a lesson through, and draws each step beside the sources that it is the first to name.
func (w *worker) steps(p page, e examples.Example) (nodes g.Group, err error) {
	published, err := w.rehearsal.Publish(e, p.Lang, p.playground())
	isWhole := w.hasPack && err == nil
	if w.hasPack && err != nil {
		w.lacks(p, err)
		published, err = w.packless.Publish(e, p.Lang, p.playground())
	}
	if err != nil {
		return nil, err
	}
	unshown, parsed := sourcesOf(e), lesson.Parse(e.Lesson.In(p.Lang))
	for i, step := range published {
		isLacking := !isWhole && parsed[i].NeedsPack
		if isLacking && !w.hasPack {
			w.lacks(p, fmt.Sprintf("step %d needs a toolchain pack", i+1))
		}
		named := takeNamed(unshown, step.HTML)
		names := strings.Join(slices.Sorted(maps.Keys(named)), msgComma.In(p.Lang))
		nodes = append(nodes, h.Section(h.Class("step"), h.ID(fmt.Sprint("step-", i+1)),
			h.H2(g.Textf("%d. %s", i+1, step.Title)),
			g.If(len(named) > 0, h.Details(h.Class("sources"), h.Summary(p.say(msgSources, names)), sources(named))),
			h.Div(h.Class("lesson"), g.If(isLacking, h.P(h.Class("missing"), p.say(msgStepLacking))), g.Raw(step.HTML)),
			h.P(h.Class("try"), h.A(h.Href(step.Address), p.say(msgOpenStep)))))
	}
	return nodes, nil
}

func sourcesOf(e examples.Example) map[string]string {
	texts := map[string]string{}
	for name, data := range e.Files {
		if textfile.IsText(data) {
			texts[name] = string(data)
		}
	}
	return texts
}

// takeNamed takes out of some sources those that a text names, itself or by its object, and those that they name.
func takeNamed(sources map[string]string, text string) map[string]string {
	named := map[string]string{}
	words := regexp.MustCompile(`\w[\w+-]*(\.\w+)+`)
	for waiting := words.FindAllString(text, -1); len(waiting) > 0; waiting = waiting[1:] {
		for name, source := range sources {
			extension := path.Ext(name)
			isCompiled := slices.Contains([]string{".c", ".cpp", ".cc", ".s", ".S"}, extension)
			if waiting[0] == path.Base(name) || isCompiled && waiting[0] == strings.TrimSuffix(path.Base(name), extension)+".o" {
				named[name], waiting = source, append(waiting, words.FindAllString(source, -1)...)
				delete(sources, name)
			}
		}
	}
	return named
}

package frame

import (
	"slices"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/lang"
	"glasslink/internal/view"
)

// A stage is one leg of a program's journey from source to process, with the views that show it.
type stage struct {
	id           string
	number       int // 0 for what is no part of the journey
	title, about lang.Message
	views        []string // the stage opens on the first
}

var journey = []stage{
	{"exercise", 0, lang.M("Exercise", "练习"), lang.M("The other views are yours to use while you answer.", "答题时可以随时使用其他视图。"),
		[]string{"exercise"}},
	{"compile", 1, lang.M("Compile", "编译"), lang.M("Each source becomes an object file, by itself.", "每个源文件各自变成一个目标文件。"),
		[]string{"source", "pipeline"}},
	{"objects", 2, lang.M("Objects", "目标文件"), lang.M("Code and data, with holes where addresses will go.", "其中有代码和数据，地址处还留着空位。"),
		[]string{"file", "hex"}},
	{"link", 3, lang.M("Link", "链接"), lang.M("The objects are joined, given addresses, and patched.", "合并目标文件，分配地址，再填好空位。"),
		[]string{"overview", "resolve", "script", "layout", "relocate", "provenance", "size", "compare"}},
	{"run", 4, lang.M("Load and run", "加载与运行"), lang.M("The file becomes a process.", "可执行文件变成进程。"),
		[]string{"memory", "loader", "debugger"}},
}

// viewQuestions says what each view answers.
var viewQuestions = map[string]lang.Message{
	"pipeline":   lang.M("What does each tool make of a source?", "每个工具把源文件变成了什么？"),
	"file":       lang.M("What is inside this file?", "这个文件里有什么？"),
	"hex":        lang.M("What happens if a byte is changed?", "改动一个字节会怎样？"),
	"overview":   lang.M("What went in, and what came out?", "输入了什么，又得到了什么？"),
	"resolve":    lang.M("Which definition does each name mean?", "每个名字对应哪个定义？"),
	"script":     lang.M("Which rule put each section where it is?", "每个节的位置由哪条规则决定？"),
	"layout":     lang.M("Where does each section go?", "每个节放在哪里？"),
	"relocate":   lang.M("How is each hole filled?", "每个空位是怎样填上的？"),
	"provenance": lang.M("Where did each byte of the output come from?", "输出文件的每个字节从哪里来？"),
	"size":       lang.M("Why is the output so large, and what changed?", "输出文件为什么这么大？有什么变化？"),
	"compare":    lang.M("Does the real GNU ld agree?", "真正的 GNU ld 结果相同吗？"),
	"memory":     lang.M("What is where in the process's memory?", "进程的内存里，什么在什么位置？"),
	"loader":     lang.M("How are shared libraries found and bound?", "共享库是怎样被找到和绑定的？"),
	"debugger":   lang.M("What does each instruction do?", "每条指令做了什么？"),
}

// fewTabs is how many tabs an embedding shows in one row, without their stages.
const fewTabs = 5

// tabs draws the stages, and under them the views of the open one.
func tabs(c *view.Context, p *Page) g.Node {
	if len(p.Views) <= 1 || p.Concealed {
		return g.Group{}
	}
	tab := func(v view.View) g.Node {
		question, asks := viewQuestions[v.ID]
		return h.Button(h.Type("button"), h.ID("tab-"+v.ID), g.If(v.ID == p.Open, h.Aria("current", "page")),
			g.Iff(asks, func() g.Node { return h.Title(c.S(question)) }), view.OnClick(view.Open(v.ID)), c.T(v.Title))
	}
	if len(p.Views) <= fewTabs {
		return h.Div(h.Class("stage-views"), g.Map(p.Views, tab))
	}
	var stages, rows g.Group
	for _, s := range journey {
		views := s.among(p.Views)
		if len(views) == 0 {
			continue
		}
		isOpen, opens := slices.Contains(s.views, p.Open), views[0].ID
		if isOpen {
			opens = p.Open
		}
		stages = append(stages, h.Button(h.Type("button"), h.ID("stage-"+s.id), g.If(isOpen, h.Aria("current", "step")), h.Title(c.S(s.about)), view.OnClick(view.Open(opens)),
			g.If(s.number > 0, h.Span(h.Class("number"), g.Text(strconv.Itoa(s.number)))), c.T(s.title)))
		rows = append(rows, h.Div(h.Class("stage-views"), h.Data("stage", s.id), g.If(!isOpen, h.Hidden("")), g.Map(views, tab),
			g.If(len(views) < fewTabs, h.Span(h.Class("muted"), c.T(s.about)))))
	}
	return g.Group{h.Div(h.Class("stages"), stages), rows}
}

// among gives those of some views that belong to the stage, in its order.
func (s stage) among(shown []view.View) (views []view.View) {
	for _, id := range s.views {
		if i := slices.IndexFunc(shown, func(v view.View) bool { return v.ID == id }); i >= 0 {
			views = append(views, shown[i])
		}
	}
	return views
}

package homework

import (
	"slices"
	"strings"

	"glasslink/examples"
	"glasslink/internal/lang"
	"glasslink/linker/record"
)

// predictForm asks what a program prints.
type predictForm struct {
	link, run string
	beliefs   []belief
}

// A belief is a [[question.slip]]: a link that does what a mistaken student thinks this one does.
type belief struct {
	link string
	hint examples.Text
}

const defaultRun = "./prog"

func readPredict(t *table, _ *Exercise) form {
	f := &predictForm{link: t.word("link", ""), run: t.word("run", defaultRun)}
	t.require("link")
	for _, s := range t.tables("slip") {
		f.beliefs = append(f.beliefs, belief{s.word("link", ""), s.text("hint")})
		s.finish()
		s.require("link", "hint")
	}
	return f
}

// Statuses above this are a shell's own, or stand for a signal.
const (
	lastOwnStatus = 125
	statusSignal  = 128
	statusKilled  = statusSignal + 9
)

// ending gives what a program prints, on one line, or else ERROR, CRASH or NOTHING.
func (f *predictForm) ending(g *Grader, s *Sheet, link string) (string, error) {
	built := g.build(s.exercise, link, nil)
	if r := built.record(); r != nil && r.Reached >= record.Resolved && built.link.Failed && !s.lacksInput(built) {
		return "ERROR", nil
	} else if r == nil || built.status != 0 {
		return "", s.notLinked(built)
	}
	switch t := g.run(s.exercise, f.run, built); {
	case t.status > statusSignal && t.status != statusKilled:
		return "CRASH", nil
	case t.status > lastOwnStatus:
		return "", s.mistake("run", lang.M("the program does not run to its end: %s", "程序没有运行到结束：%s"), strings.Join(strings.Fields(t.said), " "))
	case strings.TrimSpace(t.printed) == "":
		return "NOTHING", nil
	default:
		return strings.Join(strings.Fields(t.printed), " "), nil
	}
}

func predicts(answer, ending string) bool {
	if word := strings.ToLower(ending); word == "error" || word == "crash" || word == "nothing" {
		return says(answer, word)
	}
	return slices.Equal(tokens(answer), tokens(ending)) || slices.Equal(tokens(strings.Trim(Narrow(answer), `"'`)), tokens(ending))
}

func (f *predictForm) pose(g *Grader, s *Sheet) error {
	key, err := f.ending(g, s, f.link)
	if err != nil {
		return err
	}
	believed := make([]string, len(f.beliefs))
	for i, b := range f.beliefs {
		if believed[i], err = f.ending(g, s, b.link); err != nil {
			return err
		}
	}
	s.Line = f.link + " && " + f.run
	s.Task = Say(lang.M("What does this print? Write a space for each line break. Write ERROR if it does not link, CRASH if it crashes, or NOTHING.",
		"它会输出什么？换行处用空格代替。若无法链接，写 ERROR（错误）；若崩溃，写 CRASH（崩溃）；若没有输出，写 NOTHING（无输出）。"))
	s.ask(Say(lang.M("Output", "输出")), Blank{ID: s.blankID(), Key: key}, func(_ *Grader, answer string) Verdict {
		v := slip("output", lang.M("That is not what happens. Find out first which definition each name reaches, and what lies beside it in memory.", "结果并非如此。请先弄清每个名字引用的是哪个定义，以及内存中与它相邻的是什么。"))
		switch i := slices.IndexFunc(believed, func(ending string) bool { return predicts(answer, ending) }); {
		case predicts(answer, key):
			return right
		case i >= 0:
			v = Verdict{Status: Wrong, Slip: "foreseen", Hint: verbatim(f.beliefs[i].hint)}
		case says(answer, "error"):
			v = slip("not-an-error", lang.M("This links. The linker matches names, and does not check types.", "这是可以链接的。链接器只匹配名字，不检查类型。"))
		case key == "ERROR":
			v = slip("never-runs", lang.M("Before you trace the program, check that each name that it uses has exactly one definition to go to.", "在推演程序之前，先检查它用到的每个名字是否恰好有一个可用的定义。"))
		}
		return v.showing(Show{Line: s.Line, View: "resolve"})
	})
	return nil
}

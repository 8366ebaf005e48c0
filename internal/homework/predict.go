package homework

import (
	"cmp"
	"slices"
	"strings"

	"glasslink/examples"
	"glasslink/internal/lang"
	"glasslink/internal/workspace"
	"glasslink/linker/diag"
	"glasslink/linker/record"
)

// predictForm asks what a program prints.
type predictForm struct {
	link, run      string
	misconceptions []misconception
	// undetermined is how to answer for output that differs from run to run, or "" if none may.
	undetermined string
}

// A misconception is a [[question.slip]]: a link that does what a mistaken student thinks the question's link does.
type misconception struct {
	link string
	hint examples.Text
}

const defaultRun = "./prog"

func readPredict(t *table, _ *Exercise) form {
	f := &predictForm{link: t.word("link", ""), run: t.word("run", defaultRun), undetermined: t.word("undetermined", "")}
	t.require("link")
	if t.has("undetermined") {
		t.oneOf("undetermined", f.undetermined, "wildcard", "unknown")
	}
	for _, s := range t.tables("slip") {
		f.misconceptions = append(f.misconceptions, misconception{s.word("link", ""), s.text("hint")})
		s.finish()
		s.require("link", "hint")
	}
	return f
}

// An ending is what comes of building and running a program.
type ending struct {
	word   string  // such as ERROR, or "" if it prints something
	output pattern // on one line
}

func (e ending) String() string { return cmp.Or(e.word, e.output.String()) }

func (e ending) isDetermined() bool {
	return e.word != keyUnknown && !slices.Contains(e.output, wildcard)
}

func (e ending) isPredictedBy(answer string) bool {
	switch {
	case e.word != "" && says(answer, e.word):
		return true
	case !slices.Contains(e.output, wildcard):
		return e.word == "" && slices.Equal(tokens(answer), tokens(e.output.String()))
	}
	// If the answer is UNKNOWN, saying exactly which values are unknown is also right, but guessing those
	// values is wrong.
	return e.output.matches(answer) && (e.word == "" || slices.Equal(tokens(answer), tokens(e.output.String())))
}

// endingOf reads a run. It is false for one that did not end by itself.
func endingOf(t *trial) (ending, bool) {
	switch {
	case t.ending == workspace.Crashed:
		return ending{word: keyCrash}, true
	case t.wasCutShort():
		return ending{word: keyUnknown}, false
	case strings.TrimSpace(t.printed) == "":
		return ending{word: keyNothing}, true
	}
	return ending{output: patternOf(strings.Join(strings.Fields(t.printed), " "))}, true
}

// ending builds and runs once. It also gives the build.
func (f *predictForm) ending(g *Grader, s *Sheet, link string) (ending, *trial, error) {
	built := g.build(s.exercise, link, nil)
	switch r := built.record(); {
	case built.doesNotCompile():
		return ending{word: keyUncompiled}, built, nil
	case r != nil && r.Reached >= record.Resolved && built.link.Failed && !s.lacksInput(built):
		return ending{word: keyError}, built, s.setupError(built)
	case r == nil || built.status != 0:
		return ending{}, nil, s.notLinked(built)
	}
	t := g.run(s.exercise, f.run, built)
	e, ended := endingOf(t)
	if !ended {
		return e, nil, s.notRun(t)
	}
	return e, built, nil
}

func (s *Sheet) notRun(t *trial) error {
	return s.mistake("run", lang.M("the program does not run to its end: %s", "程序没有运行到结束：%s"), strings.Join(strings.Fields(t.stderr), " "))
}

// comparePerturbed runs the program under each perturbation. It returns what all the endings have in
// common, and one ending that differs from the plain run's.
func (f *predictForm) comparePerturbed(g *Grader, s *Sheet, plain ending, built *trial) (common, other ending) {
	common = plain
	for round := range perturbedRuns {
		e, _ := endingOf(g.runPerturbed(s.exercise, f.link, f.run, nil, built, round))
		switch {
		case e.String() == plain.String():
		case e.word != "" || common.word != "":
			return ending{word: keyUnknown}, e
		default:
			common.output, other = common.output.merge(e.output), e
		}
	}
	return common, other
}

// key gives the right answer, and the build.
func (f *predictForm) key(g *Grader, s *Sheet) (ending, *trial, error) {
	plain, built, err := f.ending(g, s, f.link)
	key, other := plain, plain
	switch {
	case err != nil:
		return key, nil, err
	case plain.word == keyUncompiled:
		s.reason = built.rejected
	case plain.word == keyError:
		s.reason = built.stderr
	default:
		key, other = f.comparePerturbed(g, s, plain, built)
	}
	const quoted = 200
	switch {
	case key.isDetermined() && f.undetermined == "unknown" && key.word != keyError && key.word != keyUncompiled:
		// No run can reveal a value that the compiler has already fixed, as when it folds an uninitialised
		// variable to 0.
		s.reason = Say(lang.M(`Each run here gives “%s”. The key is UNKNOWN only because the question has undetermined = "unknown".`,
			`这里每次运行的结果都是“%s”。答案为 UNKNOWN，只是因为本题写了 undetermined = "unknown"。`), shorten(key.String(), quoted)).In(g.Lang)
		key = ending{word: keyUnknown}
	case key.isDetermined() && f.undetermined != "" && key.word != keyError && key.word != keyUncompiled:
		err = s.mistake("undetermined", lang.M(`each run gives “%s”, so there is no place for a *. If C leaves the output open even so, write undetermined = "unknown"`,
			`每次运行的结果都是“%s”，所以没有可以写 * 的地方。如果 C 语言仍未规定其输出，请写 undetermined = "unknown"`), shorten(key.String(), quoted))
	case key.isDetermined() && f.undetermined != "":
		err = s.mistake("undetermined", lang.M("no program is built, so the answer is determined: %s", "没有构建出程序，所以答案是确定的：%s"), key.word)
	case key.isDetermined():
	case f.undetermined == "":
		err = s.mistake("link", lang.M(`the output is not determined: one run gives “%s”, and another “%s”. It depends on a random address, the time, a leftover register or uninitialised memory. Change the program, or add undetermined = "wildcard" for the key “%s”, or undetermined = "unknown" for the key UNKNOWN`,
			`输出是不确定的：一次运行得到“%s”，另一次得到“%s”。它取决于随机地址、时间、寄存器中的残留值或未初始化的内存。请修改程序；或加上 undetermined = "wildcard"，使答案为“%s”；或加上 undetermined = "unknown"，使答案为 UNKNOWN`),
			shorten(plain.String(), quoted), shorten(other.String(), quoted), shorten(key.String(), quoted))
	case f.undetermined == "unknown" || strings.Trim(key.output.String(), "* ") == "":
		key.word = keyUnknown
	}
	return key, built, err
}

func (f *predictForm) pose(g *Grader, s *Sheet) error {
	key, built, err := f.key(g, s)
	if err != nil {
		return err
	}
	believed := make([]ending, len(f.misconceptions))
	for i, b := range f.misconceptions {
		believed[i], _, err = f.ending(g, s, b.link)
		if err != nil {
			return err
		}
	}
	s.Line = f.link + " && " + f.run
	s.Task = Say(lang.M("What does this print? Write a space for each line break, and * for a value that cannot be determined. Write ERROR if it does not link, CRASH if it crashes, NOTHING if it prints nothing, or UNKNOWN if the outcome cannot be determined.",
		"它会输出什么？换行处用空格代替，无法确定的值用 * 代替。若无法链接，写 ERROR（错误）；若崩溃，写 CRASH（崩溃）；若没有输出，写 NOTHING（无输出）；若结果无法确定，写 UNKNOWN（无法确定）。"))
	s.offerDoesNotCompile(f.link)
	var diagnostics []diag.Diagnostic
	if built.link != nil {
		diagnostics = built.link.Diagnostics
	}
	s.ask(Say(lang.M("Output", "输出")), Blank{ID: s.blankID(), Key: key.String()}, func(_ *Grader, answer string) Verdict {
		if key.isPredictedBy(answer) {
			return right
		}
		v := key.slip(answer, diagnostics)
		if i := slices.IndexFunc(believed, func(e ending) bool { return e.isPredictedBy(answer) }); i >= 0 {
			v = Verdict{Status: Wrong, Slip: "foreseen", Hint: verbatim(f.misconceptions[i].hint)}
		}
		return v.showing(Show{Line: s.Line, View: "resolve"})
	})
	return nil
}

// slip explains a wrong prediction. Its hint mentions only the problems that the linker's diagnostics show.
func (e ending) slip(answer string, diagnostics []diag.Diagnostic) Verdict {
	has := func(codes ...diag.Code) bool {
		return slices.ContainsFunc(diagnostics, func(d diag.Diagnostic) bool { return slices.Contains(codes, d.Code) })
	}
	switch {
	case e.word == keyUncompiled:
		return slipNeverLinks
	case says(answer, keyUncompiled):
		return slipCompiles
	case e.word == keyError && has("undefined-reference", "multiple-definition"):
		return slip("never-runs", lang.M("Before you trace the program, check that each name that it uses has exactly one definition to go to.", "在推演程序之前，先检查它用到的每个名字是否恰好有一个可用的定义。"))
	case e.word == keyError:
		return slip("never-runs", lang.M("Before you trace the program, check that the linker can do all that these files and options ask.", "在推演程序之前，先检查链接器能否做到这些文件和选项所要求的一切。"))
	case says(answer, keyError) && has("size-mismatch", "kind-mismatch"):
		return slip("not-an-error", lang.M("This links. The linker matches names, and does not check types.", "这是可以链接的。链接器只匹配名字，不检查类型。"))
	case says(answer, keyError):
		return slip("not-an-error", lang.M("This links. The linker asks only that each name has a definition to go to, and that no two strong ones clash.", "这是可以链接的。链接器只要求每个名字都有可用的定义，且没有两个强定义相互冲突。"))
	case e.word == keyUnknown:
		return slip("not-determined", lang.M("Would each run, on each computer, give that? Find where each value that the program uses was set.", "在每台电脑上的每次运行都会是这个结果吗？请找出程序用到的每个值是在哪里设定的。"))
	case says(answer, keyUnknown) && !e.isDetermined():
		return slip("partly-determined", lang.M("Part of the output is the same in each run. Write that, with * for each value that is not.", "有一部分输出每次运行都相同。请写出这部分，并用 * 代替每个不确定的值。"))
	case says(answer, keyUnknown):
		return slip("determined", lang.M("These files, linked in this way, do the same in each run.", "这些文件这样链接之后，每次运行的结果都相同。"))
	case has("size-mismatch"):
		return slip("output", lang.M("That is not what happens. Find out first which definition each name reaches, and what lies beside it in memory.", "结果并非如此。请先弄清每个名字引用的是哪个定义，以及内存中与它相邻的是什么。"))
	}
	return slip("output", lang.M("That is not what happens. Find out first which definition each name reaches, and then trace the program.", "结果并非如此。请先弄清每个名字引用的是哪个定义，再推演程序。"))
}

package homework

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"glasslink/internal/lang"
	"glasslink/linker/diag"
)

// A goal is what the program must do once the student has changed some files.
type goal struct{ link, run, prints string }

func readGoal(t *table) goal {
	t.require("link", "prints")
	return goal{t.word("link", ""), t.word("run", defaultRun), t.word("prints", "")}
}

// set puts the goal on a sheet. vet looks at the student's files before anything is run.
func (goal goal) set(s *Sheet, vet func(files map[string][]byte) Verdict) {
	s.Line, s.Goal = goal.link+" && "+goal.run, goal.prints
	var names []string
	for _, edit := range s.Edits {
		names = append(names, edit.File)
	}
	s.Items = []Item{{Label: verbatim(strings.Join(names, ", ")), judge: func(g *Grader, work *Submission) Verdict {
		changed := map[string][]byte{}
		for _, name := range names {
			if reason := work.refused[name]; reason != nil {
				return Verdict{Status: Wrong, Slip: "unreadable", Hint: reason}
			}
			if data, ok := work.Files[name]; ok && !bytes.Equal(data, s.exercise.files[name]) {
				changed[name] = data
			}
		}
		if len(changed) == 0 {
			return unanswered
		}
		if work.Number == "" && strings.Contains(s.Line+s.Goal, numberMark) {
			return slip("no-number", lang.M("This question needs your student number, and none was given.", "本题需要你的学号，但你没有填写。"))
		}
		if v := vet(changed); v.Status == Wrong {
			return v
		}
		return goal.judge(g, s.exercise, changed, work.Number)
	}}}
}

func (goal goal) judge(g *Grader, x *Exercise, files map[string][]byte, number string) Verdict {
	link, run := FillLine(goal.link, number), FillLine(goal.run, number)
	built := g.build(x, link, files)
	if built.status != 0 {
		return slip("does-not-link", msgDoesNotLink).quoting(built.said).showing(Show{Line: link, View: "resolve"})
	}
	t, show := g.run(x, run, built), Show{Line: link + " && " + run, View: "debugger"}
	const quoted = 200
	got, want := strings.TrimSpace(t.printed), strings.TrimSpace(Fill(goal.prints, number))
	switch {
	case t.status == statusKilled:
		return slip("limit", lang.M("The program was stopped at a limit.", "程序因超出限制而被终止。")).quoting(t.said).showing(show)
	case t.status > lastOwnStatus && t.said != "":
		return slip("crash", lang.M("The program did not run to its end.", "程序没有运行到结束。")).quoting(t.said).showing(show)
	case got != want:
		return slip("output", lang.M("It prints “%s”, and should print “%s”.", "它输出的是“%s”，而应当输出“%s”。"), shorten(got, quoted), want).showing(show)
	}
	return right
}

// repairForm asks for sources to be edited until the program is right.
type repairForm struct {
	goal
	edit []string
}

func readRepair(t *table, x *Exercise) form {
	f := &repairForm{readGoal(t), t.words("edit")}
	t.require("edit")
	x.need(t, "edit", f.edit...)
	return f
}

func (f *repairForm) handIn() []string { return f.edit }

func (f *repairForm) pose(_ *Grader, s *Sheet) error {
	s.Task = Say(lang.M("Edit %s until the program builds, and prints what it should.", "修改 %s，使程序构建成功并给出正确的输出。"), strings.Join(f.edit, ", "))
	for _, name := range f.edit {
		s.Edits = append(s.Edits, Edit{File: name})
	}
	f.set(s, func(map[string][]byte) Verdict { return right })
	return nil
}

// Vet finds an exercise's mistakes: those that posing meets, a goal that is met before the student
// has done anything, and a line that cannot work whatever the student does.
func (g *Grader) Vet(x *Exercise) error {
	sheets, err := g.PoseAll(x.For(Student{}))
	for _, s := range sheets {
		f, ok := s.form.(interface {
			vet(*Grader, *Sheet) error
		})
		if ok && err == nil {
			err = f.vet(g, s)
			err = cmp.Or(g.failure, err)
		}
	}
	return err
}

func (goal goal) vet(g *Grader, s *Sheet) error {
	const anyNumber = "1"
	built := g.build(s.exercise, FillLine(goal.link, anyNumber), nil)
	if built.status > lastOwnStatus || s.exercise.Toolchain == "" && built.link == nil || s.lacksInput(built) {
		return s.notLinked(built)
	}
	if goal.judge(g, s.exercise, nil, anyNumber).Status == Right {
		return s.mistake("prints", lang.M("the program prints this before anything is changed", "不做任何修改，程序就已经输出这些内容了"))
	}
	return nil
}

// lacksInput tells whether a link named a file that neither the exercise nor the student supplies.
func (s *Sheet) lacksInput(t *trial) bool {
	return t.link != nil && slices.ContainsFunc(t.link.Diagnostics, func(d diag.Diagnostic) bool {
		return d.Code == "file-not-found" && !slices.ContainsFunc(s.Edits, func(e Edit) bool { return e.File == d.Facts["file"] })
	})
}

package homework

import (
	"bytes"
	"cmp"
	"strings"

	"glasslink/internal/lang"
	"glasslink/internal/workspace"
)

// A goal is what the program must do once the student has changed some files.
type goal struct {
	link, run, prints string
	// runsOnce skips the perturbed runs for a lab, because hand-patched code need not follow the calling conventions.
	runsOnce bool
}

func readGoal(t *table) goal {
	t.require("link", "prints")
	return goal{link: t.word("link", ""), run: t.word("run", defaultRun), prints: t.word("prints", "")}
}

// set puts the goal on a sheet. vet looks at the student's files before anything is run.
func (goal goal) set(s *Sheet, vet func(files map[string][]byte) Verdict) {
	if issued := s.exercise.origin.issued; issued != nil {
		goal.prints = cmp.Or(issued.Expected[s.ID], goal.prints)
	}
	s.Line, s.Goal = goal.link+" && "+goal.run, goal.prints
	if strings.Contains(s.Goal, expectedMark) {
		s.Goal = ""
	}
	var names []string
	for _, edit := range s.Edits {
		names = append(names, edit.File)
	}
	s.Items = []Item{{Label: verbatim(strings.Join(names, ", ")), judge: func(g *Grader, work *Submission) Verdict {
		changed, origin := map[string][]byte{}, s.exercise.origin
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
		if work.Number == "" && (origin.fromSecret || origin.issued != nil || strings.Contains(s.Line+s.Goal, numberMark)) {
			return slip("no-number", lang.M("This question needs your student number, and none was given.", "本题需要你的学号，但你没有填写。"))
		}
		if lack := origin.lacks(s, goal, work.Number); lack != nil {
			return Verdict{Status: Wrong, Slip: "no-original", Hint: lack}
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
		return slip("does-not-link", msgDoesNotLink).quoting(built.stderr).showing(Show{Line: link, View: "resolve"})
	}
	t, show := g.run(x, run, built), Show{Line: link + " && " + run, View: "debugger"}
	const quoted = 200
	got, want := strings.TrimSpace(t.printed), strings.TrimSpace(Fill(goal.prints, number))
	switch {
	case t.ending == workspace.Limited:
		return slip("limit", lang.M("The program was stopped at a limit.", "程序因超出限制而被终止。")).quoting(t.stderr).showing(show)
	case t.ending != workspace.Exited:
		return slip("crash", lang.M("The program did not run to its end.", "程序没有运行到结束。")).quoting(t.stderr).showing(show)
	case got != want:
		return slip("output", lang.M("It prints “%s”, and should print “%s”.", "它输出的是“%s”，而应当输出“%s”。"), shorten(got, quoted), want).showing(show)
	case goal.runsOnce:
		return right
	}
	for round := range perturbedRuns {
		again := g.runPerturbed(x, link, run, files, built, round)
		if again.ending != workspace.Exited || strings.TrimSpace(again.printed) != want {
			return slip("by-luck", lang.M("It prints “%s” only by luck: another run does not. It depends on uninitialised memory, a leftover register, a random address or the time.",
				"它输出“%s”只是碰巧：再运行一次就不是这样了。它取决于未初始化的内存、寄存器中的残留值、随机地址或时间。"), want).showing(show)
		}
	}
	return right
}

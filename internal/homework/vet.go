package homework

import (
	"cmp"
	"slices"
	"strings"

	"glasslink/internal/lang"
	"glasslink/internal/workspace"
	"glasslink/linker/diag"
)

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
	if built.ending != workspace.Exited || s.exercise.Toolchain == "" && built.link == nil || s.lacksInput(built) {
		return s.notLinked(built)
	}
	if !slices.ContainsFunc(s.Edits, Edit.mayMendLink) {
		if err := s.setupError(built); err != nil {
			return err
		}
	}
	if goal.judge(g, s.exercise, nil, anyNumber).Status == Right {
		return s.mistake("prints", lang.M("the program prints this before anything is changed", "不做任何修改，程序就已经输出这些内容了"))
	}
	return nil
}

// mayMendLink tells whether the edit reaches the symbols or relocations on which a link depends.
func (e Edit) mayMendLink() bool {
	return e.Sections == nil || slices.ContainsFunc(e.Sections, func(name string) bool {
		return strings.HasPrefix(name, ".rel") || name == ".symtab" || name == ".strtab"
	})
}

// lacksInput tells whether a link named a file that neither the exercise nor the student supplies.
func (s *Sheet) lacksInput(t *trial) bool {
	return t.link != nil && slices.ContainsFunc(t.link.Diagnostics, func(d diag.Diagnostic) bool {
		return d.Code == "file-not-found" && !slices.ContainsFunc(s.Edits, func(e Edit) bool { return e.File == d.Facts["file"] })
	})
}

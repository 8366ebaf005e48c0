package homework

import (
	"strings"

	"glasslink/internal/lang"
)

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

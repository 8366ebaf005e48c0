package homework

import (
	"maps"
	"slices"
	"strings"

	"glasslink/internal/lang"
)

// Issued is what one student was given, in a course that makes each student's files with tools of its own.
type Issued struct {
	Files    map[string][]byte // in place of the exercise's files of the same names
	Expected map[string]string // what each question's program must print, by the question's ID
	Personal []string          // the files of which each student has their own, so that the exercise's copy cannot stand in
}

// expectedMark is the value of "prints" in a question whose expected output is given for each student.
const expectedMark = "{expected}"

// origin says how a student's copy of an exercise was made.
type origin struct {
	fromSecret bool
	issued     *Issued
}

// GivenTo gives the exercise as a student got it. issued may be nil.
func (x *Exercise) GivenTo(student Student, issued *Issued) *Exercise {
	if issued == nil {
		return x.For(student)
	}
	own := *x.For(student)
	own.files, own.origin.issued = maps.Clone(own.files), issued
	maps.Copy(own.files, issued.Files)
	own.origin.fromSecret = own.origin.fromSecret && issued.Personal == nil
	if student.Number != "" {
		own.Student = &student
	}
	return &own
}

// lacks says what the teacher has yet to supply before a question can be marked, or gives nil.
func (o origin) lacks(s *Sheet, goal goal, number string) *Phrase {
	if o.issued != nil && o.issued.Personal != nil {
		needed := slices.DeleteFunc(slices.Clone(o.issued.Personal), func(name string) bool { return !strings.Contains(s.Line, name) })
		for _, edit := range s.Edits {
			if edit.Sections != nil {
				needed = slices.Insert(needed, 0, edit.File)
			}
		}
		if i := slices.IndexFunc(needed, func(name string) bool { return o.issued.Files[name] == nil }); i >= 0 {
			return Say(lang.M("The originals have no %s for student %s, so this was not marked.", "原始文件中没有学号 %[2]s 的 %[1]s，因此本题未评分。"), needed[i], number)
		}
	}
	if strings.Contains(goal.prints, expectedMark) {
		return Say(lang.M("The expected output for this student was not given, so this was not marked. The teacher gives it with --originals.",
			"没有提供该学生的预期输出，因此本题未评分。教师可用 --originals 提供。"))
	}
	return nil
}

// Runs tells whether a question is marked by what the student's program prints.
func (q *Question) Runs() bool {
	_, ok := q.form.(interface{ handIn() []string })
	return ok
}

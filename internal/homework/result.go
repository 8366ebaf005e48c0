package homework

import (
	"slices"
	"strings"

	"glasslink/internal/lang"
)

// A Result is the marks for one submission.
type Result struct {
	Source string
	Student
	Score, Points float64
	Notes         []*Phrase // what was wrong with the submission as a whole
	Marks         []Mark
	Files         []string // that were handed in
}

// An Unmarked is a file or folder that was collected, and belongs to no submission.
type Unmarked struct {
	Path   string
	Reason *Phrase
}

// Grade marks a submission. An error is no fault of the student's.
func (g *Grader) Grade(x *Exercise, work *Submission) (*Result, error) {
	if x.Student != nil {
		own := *work
		own.Student, work = *x.Student, &own
	}
	r := &Result{Source: work.Source, Student: work.Student, Points: x.Points(), Notes: slices.Clone(work.Notes)}
	if x.Personal() || work.Issued != nil {
		x = x.GivenTo(work.Student, work.Issued)
	}
	sheets, err := g.PoseAll(x)
	if err != nil {
		return nil, err
	}
	for _, s := range sheets {
		mark, err := g.Mark(s, work)
		if err != nil {
			return nil, err
		}
		r.Marks, r.Score = append(r.Marks, mark), round(r.Score+mark.Score)
	}
	if strays := work.strays(sheets); len(strays) > 0 {
		r.Notes = append(r.Notes, Say(lang.M("no question has a blank called %s", "没有哪道题有名为 %s 的空"), shorten(strings.Join(strays, ", "), 200)))
	}
	return r, nil
}

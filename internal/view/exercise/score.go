package exercise

import (
	"bytes"
	"slices"

	g "maragu.dev/gomponents"

	"glasslink/internal/homework"
	"glasslink/internal/homework/marksheet"
	"glasslink/internal/lang"
	"glasslink/internal/view"
)

var (
	msgScore     = lang.M("%s of %s points", "%s / %s 分")
	msgPartly    = lang.M("%s of %s points, and %s not checked", "%s / %s 分，另有 %s 分未检查")
	msgUnchecked = lang.M("not checked (out of %s)", "未检查（满分 %s）")
)

// A tally is the points that some work is known to earn, and those of its answers that have no verdict.
type tally struct{ earned, unchecked float64 }

// score counts only the verdicts that still hold.
func (p page) score(sheet *homework.Sheet) tally {
	earned, unchecked := 0, 0
	for i, item := range sheet.Items {
		switch v, holds := p.verdict(sheet, i, p.now); {
		case v.Status == homework.Right:
			earned++
		case !holds && (p.isAnswered(item) || p.isBegun(sheet, p.now)):
			unchecked++
		}
	}
	return tally{sheet.Worth(earned), sheet.Worth(unchecked)}
}

func (p page) total() (sum tally) {
	for _, sheet := range p.sheets {
		t := p.score(sheet)
		sum = tally{sum.earned + t.earned, sum.unchecked + t.unchecked}
	}
	return sum
}

// Score gives the points that the work in some files is known to earn, and how many there are to earn.
func (s *Session) Score(files []view.File) (earned, of float64) {
	return page{Session: s, now: homework.WorkIn(s.exercise, files)}.total().earned, s.exercise.Points()
}

// points shows a score. Answers that have not been checked are counted apart, so that they do not look wrong.
func (p page) points(t tally, of float64) g.Node {
	switch {
	case t.unchecked == 0:
		return p.T(msgScore, marksheet.Points(t.earned), marksheet.Points(of))
	case t.earned == 0:
		return p.T(msgUnchecked, marksheet.Points(of))
	}
	return p.T(msgPartly, marksheet.Points(t.earned), marksheet.Points(of), marksheet.Points(t.unchecked))
}

func (p page) isAnswered(item homework.Item) bool {
	return slices.ContainsFunc(item.Blanks, func(b homework.Blank) bool { return p.now.Answers[b.ID] != "" })
}

// isBegun tells whether one of the files that a question asks for has been changed.
func (s *Session) isBegun(sheet *homework.Sheet, work *homework.Submission) bool {
	return slices.ContainsFunc(sheet.Edits, func(e homework.Edit) bool {
		data, present := work.Files[e.File]
		return present && !bytes.Equal(data, s.exercise.Files()[e.File])
	})
}

// Package exercise is the page's view of an exercise: the student's sheet, and the teacher's marking.
package exercise

import (
	"bytes"
	"cmp"
	"slices"

	"glasslink/internal/homework"
	"glasslink/internal/lang"
	"glasslink/internal/view"
)

const id = "exercise"

// View is the Exercise tab. The engine shows it only on an exercise's desk.
var View = view.View{ID: id, Title: lang.M("Exercise", "练习"), Render: render, Act: act}

// The verbs that the engine answers, since they change which desk is open.
const (
	PracticeVerb = "practise"
	RemoveVerb   = "exercise-remove"
)

// A Session is the work on one exercise. The answers are not here but in the desk's answers.txt.
type Session struct {
	Seed     string // of a practice problem
	Added    bool   // it is not built in
	Teaching bool   // the teacher's pane is open

	master   *homework.Exercise // as the teacher wrote it, if that is what was opened
	exercise *homework.Exercise // the student's copy
	grader   homework.Grader
	sheets   []*homework.Sheet // nil until the questions are posed
	checked  map[*homework.Sheet]checked
	warnings []*homework.Phrase
	busy     bool
	failure  error
	unsigned bool // an export was refused for want of a name or number
	class    class
}

// checked is a question's marks, and the work that earned them.
type checked struct {
	homework.Mark
	work *homework.Submission
}

// NewSession prepares to work on an exercise.
func NewSession(x *homework.Exercise) *Session {
	return &Session{master: x, exercise: x.For(homework.Student{}), checked: map[*homework.Sheet]checked{}, class: class{secret: x.Secret}}
}

// Of gives the open desk's session, or nil.
func Of(c *view.Context) *Session {
	if c.Desk == nil {
		return nil
	}
	s, _ := c.Desk.Kept()[id].(*Session)
	return s
}

// Open poses the questions, and marks what was answered on earlier visits, unless that would take
// a compiler.
func (s *Session) Open(c *view.Context) view.Task {
	work := s.work(c)
	s.grader.Lang = c.Lang
	return s.start(func(g *homework.Grader) (err error) {
		if s.sheets, err = g.PoseAll(s.exercise); err != nil || s.exercise.Toolchain != "" {
			return err
		}
		return s.mark(g, s.sheets, work, false)
	})
}

func (s *Session) work(c *view.Context) *homework.Submission {
	return homework.WorkIn(s.exercise, c.Files)
}

func (s *Session) mark(g *homework.Grader, sheets []*homework.Sheet, work *homework.Submission, asked bool) error {
	if !s.exercise.Verdicts {
		return nil
	}
	for _, sheet := range sheets {
		mark, err := g.Mark(sheet, work)
		if err != nil {
			return err
		}
		if asked || slices.ContainsFunc(mark.Verdicts, func(v homework.Verdict) bool { return v.Status != homework.Unanswered }) {
			s.checked[sheet] = checked{mark, work}
		}
	}
	s.warnings = g.ToolchainWarnings(s.exercise)
	return nil
}

// verdict gives an item's verdict, if it has one that is about the work as it now stands.
func (s *Session) verdict(sheet *homework.Sheet, item int, now *homework.Submission) (homework.Verdict, bool) {
	then, ok := s.checked[sheet]
	if !ok || len(sheet.Edits) > 0 && then.work.Number != now.Number ||
		slices.ContainsFunc(sheet.Items[item].Blanks, func(b homework.Blank) bool { return then.work.Answers[b.ID] != now.Answers[b.ID] }) ||
		slices.ContainsFunc(sheet.Edits, func(e homework.Edit) bool { return !bytes.Equal(then.work.Files[e.File], now.Files[e.File]) }) {
		return homework.Verdict{}, false
	}
	return then.Verdicts[item], true
}

// Editing gives the question that asks for a file to be changed, its rule for that file, and its
// line. The sheet is nil if there is no such question.
func (s *Session) Editing(c *view.Context, file string) (sheet *homework.Sheet, rule homework.Edit, line string) {
	if s == nil {
		return nil, rule, ""
	}
	for _, sheet := range s.sheets {
		if i := slices.IndexFunc(sheet.Edits, func(e homework.Edit) bool { return e.File == file }); i >= 0 {
			return sheet, sheet.Edits[i], homework.FillLine(sheet.Line, s.work(c).Number)
		}
	}
	return nil, rule, ""
}

// Import gives the files that a submission file for this exercise holds, and any other file as it is.
func (s *Session) Import(l lang.Lang, f view.File) []view.File {
	work, ok := homework.Import(s.exercise, f)
	if !ok || s.sheets == nil {
		return []view.File{f}
	}
	files := []view.File{{Name: homework.AnswersName, Data: homework.AnswersFile(l, s.exercise, s.sheets, work)}}
	for _, name := range s.exercise.HandIn() {
		if data, ok := work.Files[name]; ok {
			files = append(files, view.File{Name: name, Data: data})
		}
	}
	return files
}

func act(c *view.Context, a view.Action) view.Task {
	s := Of(c)
	if s == nil {
		return nil
	}
	work := s.work(c)
	s.grader.Lang = c.Lang
	switch a.Verb {
	case "pose":
		return s.Open(c)
	case "answer":
		if !c.ReadOnly && s.sheets != nil {
			work.Set(a.Args.Get("blank"), a.Value())
			c.Desk.Write(homework.AnswersName, homework.AnswersFile(c.Lang, s.exercise, s.sheets, work))
		}
	case "check":
		sheets := slices.DeleteFunc(slices.Clone(s.sheets), func(sheet *homework.Sheet) bool { return sheet.ID != cmp.Or(a.Args.Get("question"), sheet.ID) })
		return s.start(func(g *homework.Grader) error { return s.mark(g, sheets, work, true) })
	case "show":
		c.Selection = a.Selection()
		c.Desk.Show(a.Args.Get("line"), a.Args.Get("in"))
	case "export":
		if s.unsigned = work.Number == "" || work.Name == "" && s.exercise.Student == nil; !s.unsigned {
			c.Desk.Save(work.Export(s.exercise))
		}
	case "teach":
		s.Teaching = a.Value() == "true"
	case "secret":
		s.class.secret = a.Value()
	case "save-marks":
		c.Desk.Save(view.File{Name: s.exercise.ID + "-marks.csv", Data: s.class.csv})
	}
	return nil
}

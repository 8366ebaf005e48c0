// Package exercise is the page's view of an exercise: the student's sheet, and the teacher's marking.
package exercise

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"glasslink/examples"
	"glasslink/internal/homework"
	"glasslink/internal/lang"
	"glasslink/internal/task"
	"glasslink/internal/toolchain"
	"glasslink/internal/view"
)

const id = "exercise"

// View is the Exercise tab. The engine shows it only on an exercise's desk.
var View = view.View{ID: id, Title: lang.M("Exercise", "练习"), OfFiles: true, Render: render, Prepare: prepare, Handlers: handlers}

var msgNoPack = lang.M("this page has none: ask your teacher for a page that has one", "本页面没有：请向教师索取带工具链包的页面")

// A Session is the work on one exercise. The answers are not here but in the desk's answers.txt.
type Session struct {
	Teaching bool // the teacher's pane is open

	seed     string             // of a practice problem
	added    bool               // the exercise is not built in
	master   *homework.Exercise // as the teacher wrote it, if that is what was opened
	exercise *homework.Exercise // the student's copy
	grader   homework.Grader
	sheets   []*homework.Sheet // nil until the questions are posed
	checked  map[*homework.Sheet]checked
	warnings []*homework.Phrase
	task     *task.Task // the latest grading
	tried    bool       // posing the questions has been attempted
	failure  error
	unsigned bool // an export was refused for want of a name or number
	class    class
}

// checked is a question's marks, and the work that earned them.
type checked struct {
	homework.Mark
	work *homework.Submission
}

// Install begins the work on an exercise. seed is a practice problem's, and added says that it is not built in.
func Install(m *view.Memory, x *homework.Exercise, seed string, added bool) {
	view.Remember(m, &Session{seed: seed, added: added, master: x, exercise: x.For(homework.Student{}),
		checked: map[*homework.Sheet]checked{}, class: class{settings: settings{secret: x.Secret}}})
}

// SessionOf gives a desk's session, or nil.
func SessionOf(m *view.Memory) *Session { return view.Recall[Session](m) }

// prepare poses the questions, once: if that fails or is stopped, the student must ask again. It also marks
// a class again when the language changes, because the marking's notes are stored as text.
func prepare(a *view.Acting) {
	switch s := SessionOf(a.Memory); {
	case s == nil || !a.Idle:
	case !s.tried:
		s.pose(a, view.None{})
	case s.Teaching && s.class.total > 0 && s.class.markedIn != a.Lang:
		a.Desk.Start(s.markClass(a.Lang))
	}
}

// grading makes a task of the grader's work.
func (s *Session) grading(l lang.Lang, do func(*homework.Grader) error) *task.Task {
	s.task = task.New(func(t *task.Task) {
		s.failure, s.grader.Lang = nil, l
		s.grader.Fetch = func(name string) ([]byte, error) {
			data, err := t.Fetch(task.Wanted{Name: name})
			if name == toolchain.ManifestName && errors.Is(err, fs.ErrNotExist) {
				return nil, homework.Say(msgNoPack)
			}
			return data, err
		}
		s.grader.Pause = func() error {
			if !t.YieldIfDue() {
				return task.ErrStopped
			}
			return nil
		}
		if err := do(&s.grader); !t.Stopped() { // having been stopped is no failure
			s.failure = err
		}
	})
	return s.task
}

func (s *Session) busy() bool { return s.task != nil && !s.task.Done() }

// pose poses the questions, and marks what was answered on earlier visits, unless that would take
// a compiler.
func (s *Session) pose(a *view.Acting, _ view.None) {
	work := s.work(a.Context)
	s.tried = true
	a.Desk.Start(s.grading(a.Lang, func(g *homework.Grader) (err error) {
		s.sheets, err = g.PoseAll(s.exercise)
		if err != nil || s.exercise.Toolchain != "" {
			return err
		}
		return s.mark(g, s.sheets, work, false)
	}))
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
	if !ok || needsNumber(sheet) && then.work.Number != now.Number ||
		slices.ContainsFunc(sheet.Items[item].Blanks, func(b homework.Blank) bool { return then.work.Answers[b.ID] != now.Answers[b.ID] }) ||
		slices.ContainsFunc(sheet.Edits, func(e homework.Edit) bool { return !bytes.Equal(then.work.Files[e.File], now.Files[e.File]) }) {
		return homework.Verdict{}, false
	}
	return then.Verdicts[item], true
}

func needsNumber(sheet *homework.Sheet) bool {
	return homework.Fill(sheet.Line+sheet.Goal, "") != sheet.Line+sheet.Goal
}

// Intro is the exercise's introduction, with the student's number in it.
func (s *Session) Intro(files []view.File) examples.Text {
	work := homework.WorkIn(s.exercise, files)
	in := func(l lang.Lang) string { return homework.Fill(s.exercise.Intro.In(l), shownNumber(l, work)) }
	return examples.Text{English: in(lang.English), Chinese: in(lang.Chinese)}
}

// Lines lists the links that the questions are about: first those of the files that the student has
// changed, the latest question first.
func (s *Session) Lines(files []view.File) (lines []string) {
	if s == nil {
		return nil
	}
	work := homework.WorkIn(s.exercise, files)
	for _, sheet := range s.sheets {
		switch line := homework.FillLine(sheet.Line, work.Number); {
		case line == "":
		case s.isBegun(sheet, work):
			lines = slices.Insert(lines, 0, line)
		default:
			lines = append(lines, line)
		}
	}
	return lines
}

// Adopt returns the files that replace the student's current work with work, and arranges for the questions
// to be checked again.
func (s *Session) Adopt(l lang.Lang, work *homework.Submission, files []view.File) (adopted []view.File) {
	s.tried = false
	for _, name := range slices.Sorted(maps.Keys(work.Files)) {
		adopted = append(adopted, view.File{Name: name, Data: work.Files[name]})
	}
	if work.Answers == nil {
		return adopted
	}
	signed := *work
	if work.Number == "" || s.exercise.Student != nil {
		signed.Student = homework.WorkIn(s.exercise, files).Student
	}
	answers := homework.AnswersFile(l, s.exercise, s.sheets, &signed)
	// Until the questions are posed, the answers are written without them. The next answer typed rewrites the file.
	if s.sheets == nil {
		for _, blank := range slices.Sorted(maps.Keys(work.Answers)) {
			answers = fmt.Appendln(answers, blank, "=", work.Answers[blank])
		}
	}
	return append(adopted, view.File{Name: homework.AnswersName, Data: answers})
}

package exercise

import (
	"cmp"
	"slices"

	"glasslink/internal/homework"
	"glasslink/internal/view"
)

type (
	answering struct{ Blank, Value string }
	checking  struct{ Question string } // "" for all
	// showing is a hint's place: a line to run, and a selection in a view.
	showing struct {
		Line, In string
		view.Selection
	}
)

// The verbs that the engine answers, since they change which desk is open.
var (
	PracticeVerb = view.NewVerb[view.Typed]("practise", view.Edits)
	RemoveVerb   = view.NewVerb[view.None]("exercise-remove", view.Edits)
)

var (
	poseVerb   = view.NewVerb[view.None]("pose", view.Runs)
	answerVerb = view.NewVerb[answering]("answer", view.Edits)
	checkVerb  = view.NewVerb[checking]("check", view.Runs)
	showVerb   = view.NewVerb[showing]("show", view.Runs)
	exportVerb = view.NewVerb[view.None]("export", view.Shows)
)

var handlers = slices.Concat(studentHandlers, teacherHandlers)

var studentHandlers = []view.Handler[*view.Acting]{
	on(poseVerb, (*Session).pose), on(answerVerb, (*Session).answer), on(checkVerb, (*Session).check), on(exportVerb, (*Session).export),
	on(showVerb, func(_ *Session, a *view.Acting, place showing) {
		a.Selection = place.Selection
		a.Desk.Show(place.Line, place.In)
	}),
}

// on makes a handler that needs a session.
func on[A any](verb view.Verb[A], do func(*Session, *view.Acting, A)) view.Handler[*view.Acting] {
	return view.On(verb, func(a *view.Acting, args A) {
		if s := SessionOf(a.Memory); s != nil {
			do(s, a, args)
		}
	})
}

func (s *Session) answer(a *view.Acting, answer answering) {
	if s.sheets != nil {
		work := s.work(a.Context)
		work.Set(answer.Blank, answer.Value)
		a.Desk.Write(homework.AnswersName, homework.AnswersFile(a.Lang, s.exercise, s.sheets, work))
	}
}

func (s *Session) check(a *view.Acting, which checking) {
	work := s.work(a.Context)
	sheets := slices.DeleteFunc(slices.Clone(s.sheets), func(sheet *homework.Sheet) bool { return sheet.ID != cmp.Or(which.Question, sheet.ID) })
	a.Desk.Start(s.grading(a.Lang, func(g *homework.Grader) error { return s.mark(g, sheets, work, true) }))
}

func (s *Session) export(a *view.Acting, _ view.None) {
	work := s.work(a.Context)
	s.unsigned = work.Number == "" || work.Name == "" && s.exercise.Student == nil
	if !s.unsigned {
		a.Desk.Save(work.Export(s.exercise))
	}
}

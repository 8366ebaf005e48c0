package engine

import (
	"slices"

	"glasslink/internal/view"
	"glasslink/internal/view/course"
	"glasslink/internal/view/exercise"
	"glasslink/internal/view/frame"
	"glasslink/internal/view/lookup"
	"glasslink/internal/view/rebuild"
)

// handlers lists the handler of each verb that does not belong to a view.
var handlers = []view.Handler[*exchange]{
	// Reports from the page's controller.
	plain(stepVerb, func(*exchange) {}),
	plain(asDrawnVerb, (*exchange).returnToDrawn),
	view.On(fetchedVerb, (*exchange).fetched),
	view.On(syncVerb, (*exchange).sync),
	view.On(visitVerb, (*exchange).visitFragment),
	view.On(returnVerb, (*exchange).returnTo),
	view.On(storeFailedVerb, func(x *exchange, f failing) { x.screen.storeFailure = f.Reason }),
	view.On(storeKeptVerb, func(x *exchange, a answer) { x.screen.notPersistent = !a.Value }),
	view.On(offlineVerb, (*exchange).noteOffline),

	// Buttons in the page's header.
	view.On(frame.LanguageVerb, func(x *exchange, tag view.Typed) { x.setLanguage(tag.Value) }),
	view.On(frame.ThemeVerb, func(x *exchange, theme view.Typed) { x.screen.Theme = theme.Value }),
	view.On(frame.LectureVerb, func(x *exchange, pane view.Typed) { x.screen.setLecture(frame.Pane(pane.Value)) }),
	view.On(frame.PaneVerb, func(x *exchange, pane view.Typed) { x.turnTo(frame.Pane(pane.Value)) }),
	plain(frame.KeepOfflineVerb, func(x *exchange) { x.screen.notices, x.reply.KeepOffline = nil, true }),
	plain(frame.ShareVerb, (*exchange).toggleShare),
	view.On(frame.CopiedVerb, (*exchange).noteCopied),
	plain(frame.ShareFileVerb, (*exchange).saveWorkspaceFile),
	plain(frame.ShareVisitVerb, (*exchange).visitShared),

	// Opening, resetting and removing desks.
	view.On(frame.ExampleVerb, func(x *exchange, id view.Typed) { x.openByID(id.Value) }),
	plain(frame.EmptyVerb, func(x *exchange) { x.openByID(x.catalogue.Empty()) }),
	plain(frame.ResetVerb, (*exchange).askToReset),
	plain(frame.ResetNowVerb, (*exchange).reset),
	plain(frame.RemoveLessonVerb, (*exchange).removeItem),
	plain(exercise.RemoveVerb, (*exchange).removeItem),
	plain(frame.ForgetVerb, (*exchange).askToForget),
	plain(frame.ForgetNowVerb, (*exchange).forgetShared),
	plain(fetchAgainVerb, (*exchange).fetchAgain),
	view.On(exercise.PracticeVerb, (*exchange).practise),

	// Moving through the lesson.
	view.On(frame.LessonVerb, func(x *exchange, to frame.Stepping) { x.openLesson(to.Value, to.Step) }),
	view.On(course.PickVerb, func(x *exchange, p course.Picking) { x.desk.Pick(p.Prediction, p.Choice) }),
	plain(course.RevealVerb, func(x *exchange) { x.desk.Reveal() }),
	view.On(course.PointVerb, (*exchange).point),
	view.On(course.FigureVerb, (*exchange).runForFigure),

	// Commands.
	view.On(view.RunVerb, (*exchange).run),
	plain(view.BuildVerb, (*exchange).build),
	plain(rebuild.ToggleVerb, (*exchange).toggleRebuilding),
	plain(rebuild.PausedVerb, (*exchange).paused),
	plain(view.TraceVerb, func(x *exchange) { x.desk.Trace() }),
	plain(frame.RevealVerb, (*exchange).reveal),
	plain(frame.StopVerb, (*exchange).stop),
	view.On(frame.KeysVerb, func(x *exchange, keys view.Typed) { x.desk.Command().Type(keys.Value) }),
	plain(frame.EndInputVerb, func(x *exchange) { x.desk.Command().Type("") }),
	view.On(frame.RecallVerb, (*exchange).recall),
	view.On(frame.CompleteVerb, (*exchange).complete),
	view.On(frame.DismissVerb, (*exchange).dismiss),

	// Files.
	view.On(frame.AddVerb, (*exchange).add),
	plain(frame.MoveApartVerb, (*exchange).moveApart),
	view.On(view.CreateVerb, (*exchange).create),
	view.On(view.EditVerb, (*exchange).edit),
	view.On(view.ConvertVerb, (*exchange).convert),
	view.On(frame.RenameVerb, (*exchange).rename),
	view.On(frame.RemoveVerb, (*exchange).remove),
	view.On(frame.RestoreVerb, (*exchange).restore),
	view.On(view.RestoreGivenVerb, (*exchange).restoreGiven),
	plain(frame.UndoVerb, (*exchange).undo),

	// The Go to box.
	view.On(lookup.Verb, (*exchange).goTo),
	view.On(lookup.ChooseVerb, (*exchange).goToChosen),
	plain(lookup.CloseVerb, func(*exchange) {}),

	// Downloads.
	view.On(view.DownloadVerb, (*exchange).downloadFile),
	view.On(frame.SaveVersionVerb, (*exchange).downloadVersion),
	plain(frame.OutputVerb, (*exchange).downloadOutput),
	plain(frame.DownloadAllVerb, (*exchange).downloadAll),
	plain(view.PictureVerb, (*exchange).downloadPicture),

	// Actions that any view may offer.
	view.On(view.OpenVerb, func(x *exchange, o view.Opening) { x.screen.showView(o.View) }),
	view.On(view.SelectVerb, (*exchange).selectPlace),
	view.On(view.SetVerb, func(x *exchange, s view.Setting) { x.changeState(s.View, s.Apply) }),
	view.On(view.TurnVerb, func(x *exchange, t view.Turning) { x.changeState(t.View, t.Apply) }),
	view.On(view.StoreVerb, func(x *exchange, s view.Storing) { x.changeState(s.View, s.Apply) }),
}

// plain makes the handler of a verb that has no arguments.
func plain(verb view.Verb[view.None], do func(*exchange)) view.Handler[*exchange] {
	return view.On(verb, func(x *exchange, _ view.None) { do(x) })
}

// act does one action. A read-only embedding refuses any that changes files.
func (x *exchange) act(a view.Action) {
	effect, _ := view.EffectOf(a.Verb)
	if effect == view.Edits && x.screen.embedding.IsReadOnly() {
		return
	}
	isPause := a.Verb == rebuild.PausedVerb.Name() // a timer sends it, perhaps after the student has moved on
	if effect != view.Shows && a.Verb != view.EditVerb.Name() && !isPause {
		x.screen.notices, x.screen.choices = nil, nil // the notices and completions were about the previous action
	}
	if a.Verb == view.OpenVerb.Name() || a.Verb == view.SelectVerb.Name() {
		x.desk.DetachPrevious()
	}
	x.closeGoTo(a)
	if effect == view.Edits && !isPause {
		x.askBeforePostponedOpening()
		if x.screen.pane() == frame.CoursePane {
			x.screen.showPane(frame.ResultPane) // files that are dropped on the course go to the desk behind it
		}
	}
	if i := slices.IndexFunc(handlers, func(h view.Handler[*exchange]) bool { return h.Verb == a.Verb }); i >= 0 {
		handlers[i].Do(x, a)
	} else {
		x.actInView(a)
	}
}

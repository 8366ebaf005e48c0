package engine

import (
	"slices"

	"glasslink/internal/view"
	"glasslink/internal/view/file"
	"glasslink/internal/view/lookup"
	"glasslink/internal/view/rebuild"
)

// This file answers the Go to box.

func (x *exchange) goTo(typed view.Typed) {
	x.answerGoTo(lookup.Find(x.context(), x.openView().ID, typed.Value))
}

func (x *exchange) goToChosen(chosen lookup.Choosing) {
	x.answerGoTo(lookup.Arrived(lookup.Place{Selection: chosen.Selection, Note: chosen.Note}))
}

func (x *exchange) answerGoTo(answer *lookup.Answer) {
	d := x.desk
	view.Remember(&d.Memory, answer)
	if answer.Found == nil {
		return
	}
	d.Selection = answer.Found.Selection
	id := lookup.ViewFor(x.context(), x.openView().ID)
	// A search box or a turned page could hide the place, so the view starts afresh.
	if id == file.View.ID {
		d.States[id] = file.StateAfterJump(d.States[id])
	} else {
		delete(d.States, id)
	}
	x.selectPlace(view.Selecting{View: id, Selection: d.Selection})
}

// closeGoTo closes the box's answer at the reader's next action. The controller's own reports leave it open.
func (x *exchange) closeGoTo(a view.Action) {
	reports := []string{stepVerb.Name(), fetchedVerb.Name(), syncVerb.Name(), storeFailedVerb.Name(), storeKeptVerb.Name(), offlineVerb.Name(),
		rebuild.PausedVerb.Name()}
	if !slices.Contains(reports, a.Verb) {
		view.Remember[lookup.Answer](&x.desk.Memory, nil)
	}
}

package engine

import (
	"cmp"
	"slices"

	"glasslink/internal/task"
	"glasslink/internal/view"
	"glasslink/internal/view/frame"
)

// This file lets views act. An exchange is their view.Desk.

// actInView gives an action to the view whose verb it is: the open one, if several have it.
func (x *exchange) actInView(a view.Action) {
	for _, v := range slices.Concat([]view.View{x.openView()}, views) {
		if i := slices.IndexFunc(v.Handlers, func(h view.Handler[*view.Acting]) bool { return h.Verb == a.Verb }); i >= 0 {
			x.actAs(v, func(acting *view.Acting) { v.Handlers[i].Do(acting, a) })
			return
		}
	}
}

// prepare lets a view make the changes that its drawing may not.
func (x *exchange) prepare(v view.View) {
	if v.Prepare != nil {
		x.actAs(v, v.Prepare)
	}
}

// actAs lets a view act, and takes over what it changes.
func (x *exchange) actAs(v view.View, do func(*view.Acting)) {
	d := x.desk
	acting := &view.Acting{Context: x.contextOf(v), Desk: x, Idle: d.Runner.Idle()}
	do(acting)
	d.States[v.ID], d.Lasting, d.Selection = acting.State, acting.Lasting, acting.Selection
}

func (x *exchange) selectPlace(s view.Selecting) {
	x.screen.View, x.desk.Selection = cmp.Or(s.View, x.screen.View), s.Selection
	x.screen.showPane(frame.ViewsPane)
}

func (x *exchange) changeState(apply func(state, lasting view.State) (view.State, view.State)) {
	d, id := x.desk, x.openView().ID
	d.States[id], d.Lasting = apply(d.States[id], d.Lasting)
}

// Write replaces a file.
func (x *exchange) Write(name string, data []byte) { x.report(name, x.desk.Edit(name, data)) }

// Show runs a line, unless it is empty, and opens a view.
func (x *exchange) Show(line, id string) {
	x.screen.View = id
	if line != "" {
		x.run(view.Line{Value: line, Show: true})
	}
}

// Start stops the task that is under way, and begins another.
func (x *exchange) Start(t *task.Task) { x.desk.Runner.Start(t) }

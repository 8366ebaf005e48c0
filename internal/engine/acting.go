package engine

import (
	"cmp"
	"slices"

	"glasslink/internal/task"
	"glasslink/internal/view"
	"glasslink/internal/workspace"
)

// This file lets views handle actions. An exchange implements view.Desk for them.

// actInView passes an action to the view that handles its verb. If several do, the open view comes first.
func (x *exchange) actInView(a view.Action) {
	for _, v := range slices.Concat([]view.View{x.openView()}, views) {
		if i := slices.IndexFunc(v.Handlers, func(h view.Handler[*view.Acting]) bool { return h.Verb == a.Verb }); i >= 0 {
			x.actAs(v, func(acting *view.Acting) { v.Handlers[i].Do(acting, a) })
			return
		}
	}
}

// prepare calls a view's Prepare hook, which makes the changes that Render is not allowed to make.
func (x *exchange) prepare(v view.View) {
	if v.Prepare != nil {
		x.actAs(v, v.Prepare)
	}
}

// actAs runs a handler of a view, and copies the state and selection that it leaves back to the desk.
func (x *exchange) actAs(v view.View, do func(*view.Acting)) {
	d := x.desk
	acting := &view.Acting{Context: x.contextOf(v), Desk: x, Idle: d.Runner.Idle()}
	given := acting.Selection
	do(acting)
	d.States[v.ID], d.Lasting = acting.State, acting.Lasting
	if acting.Selection != given { // what a view is given may only stand for a selected line
		d.Selection = acting.Selection
	}
}

func (x *exchange) selectPlace(s view.Selecting) {
	x.desk.Selection = s.Selection
	if s.View != "" {
		x.screen.showView(s.View)
	}
}

func (x *exchange) changeState(id string, apply func(state, lasting view.State) (view.State, view.State)) {
	d, id := x.desk, cmp.Or(id, x.openView().ID)
	d.States[id], d.Lasting = apply(d.States[id], d.Lasting)
}

// Write replaces a file.
func (x *exchange) Write(name string, data []byte) { x.report(name, x.desk.Edit(name, data)) }

// Show runs a line, unless it is empty, and opens a view.
func (x *exchange) Show(line, id string) {
	x.screen.showView(id)
	if line != "" {
		x.run(view.Line{Value: line, Show: true})
	}
}

// Start stops the task that is under way, and begins another.
func (x *exchange) Start(t *task.Task) { x.desk.Runner.Start(t) }

// Copy gives a copy of the workspace.
func (x *exchange) Copy() *workspace.Workspace { return x.workspace.Copy() }

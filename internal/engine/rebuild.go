package engine

import "glasslink/internal/view/rebuild"

// This file answers the switch that rebuilds as the student types.

func (x *exchange) toggleRebuilding() {
	x.screen.Manual = !x.screen.Manual
	if x.screen.Manual {
		x.desk.CancelRebuild()
	} else if !x.screen.embedding.IsReadOnly() {
		x.paused()
	}
}

func (x *exchange) paused() {
	if !x.screen.Manual && !x.screen.concealed {
		x.desk.Paused()
	}
}

func (x *exchange) rebuildStatus() rebuild.Status {
	status := rebuild.Status{On: !x.screen.Manual, Working: x.desk.IsRebuilding()}
	if status.On && !status.Working {
		status.Waits = x.desk.RebuildWaits()
	}
	return status
}

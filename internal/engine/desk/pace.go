package desk

import (
	"cmp"
	"time"

	"glasslink/internal/scene"
	"glasslink/internal/workspace"
)

// This file times builds, since only a quick one is repeated as the student types.

// A pace is how quick a desk's last compiling build was. It is stored.
type pace string

const (
	paceSubkey      = "pace"
	untimed    pace = ""
	quick      pace = "quick"
	slow       pace = "slow"
)

// A stopwatch times the build within a command. It leaves out downloads, and the program that runs afterwards.
type stopwatch struct {
	spent    time.Duration // by the command so far, as of the step that began at began
	began    time.Time
	compiles bool
	isCold   bool          // it has started a compiler for the first time in this visit
	linked   time.Duration // what it had spent at its latest link, or 0
}

// listen adds to a terminal's listeners those that the stopwatch needs.
func (s *stopwatch) listen(t workspace.Terminal) workspace.Terminal {
	onLink := t.OnLink
	t.OnStage = func(string) { s.compiles, s.linked = true, 0 }
	t.OnLink = func(made *workspace.Link) {
		s.linked = s.spent + time.Since(s.began)
		onLink(made)
	}
	return t
}

// timedStep does a slice of the work under way. If that is a command or a rebuild, it is timed.
func (d *Desk) timedStep() {
	timed, watch := d.command, d.rebuilding.watch
	if r := d.rebuilding.now; r != nil {
		timed = r.command
	}
	if watch == nil || !timed.State().UnderWay() {
		d.Runner.Step()
		return
	}
	watch.began = time.Now()
	coldStarts := d.workspace.ColdStarts()
	d.Runner.Step()
	watch.spent += time.Since(watch.began)
	watch.isCold = watch.isCold || d.workspace.ColdStarts() > coldStarts
	// The program of a command may go on for long, or wait for input, so the pace is noted at the link.
	if watch.linked > 0 || timed.State() == scene.Ended {
		d.noteTime(true)
	}
}

// noteTime stores the pace of a build that compiled. One that is unfinished can only prove to be slow. A cold
// one counts as quick, so that the first rebuild is tried and timed.
func (d *Desk) noteTime(isFinished bool) {
	watch := d.rebuilding.watch
	if watch == nil || !watch.compiles {
		return
	}
	if cmp.Or(watch.linked, watch.spent) > d.QuickBuild && !watch.isCold {
		d.store.Write(d.key(paceSubkey), slow)
	} else if isFinished {
		d.store.Write(d.key(paceSubkey), quick)
	}
}

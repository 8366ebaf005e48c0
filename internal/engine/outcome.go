package engine

import (
	"glasslink/examples"
	"glasslink/internal/diagnosis"
	"glasslink/internal/lang"
)

// Outcome is where the last command stands, for a caller that reads no panels.
type Outcome struct {
	Busy, Stopped bool
	Status        int
	Printed       string // with the link's diagnostics, in English
	LackedPack    bool   // a part of the command could not run, because there is no pack
	Notices       int
}

// Outcome says where the last command stands.
func (e *Engine) Outcome() Outcome {
	d := e.desk
	o := Outcome{
		Busy: e.task != nil, Stopped: d.command.Stopped, Status: d.command.Status, Printed: d.command.Output,
		LackedPack: d.lackedPack, Notices: len(e.notices),
	}
	if d.command.Linked {
		o.Printed = diagnosis.Text(lang.English, d.link.Args, d.link.Diagnostics) + o.Printed
	}
	return o
}

// openFresh empties the store, and opens an example's files with nothing run.
func (e *Engine) openFresh(example examples.Example) {
	e.stop()
	e.desk, e.kept, e.notices = nil, map[string][]byte{}, nil
	e.listLesson(example)
	e.openDesk(example.ID, false)
}

package engine

import (
	"glasslink/examples"
	"glasslink/internal/diagnosis"
	"glasslink/internal/display"
	"glasslink/internal/engine/catalogue"
	"glasslink/internal/engine/store"
	"glasslink/internal/engine/wire"
	"glasslink/internal/lang"
	"glasslink/internal/scene"
)

// Outcome is where the last command stands, for a caller that reads no panels.
type Outcome struct {
	Busy, Stopped bool
	Status        int
	Printed       string // with the diagnostics of the link and the runs, in English
	LackedPack    bool   // a part of the command could not run, because there is no pack
	Notices       int
}

// Outcome says where the last command stands.
func (e *Engine) Outcome() Outcome { return e.outcomeIn(lang.English) }

func (e *Engine) outcomeIn(l lang.Lang) Outcome {
	command := e.desk.Command().Shown()
	o := Outcome{
		Busy: !e.desk.Runner.Idle(), Stopped: command.State == scene.Stopped, Status: command.Status, Printed: display.Unescaped(command.Output),
		LackedPack: command.State == scene.Unable, Notices: len(e.screen.notices),
	}
	if link := e.desk.Context(l, "").Link; link != nil && command.Linked {
		o.Printed = diagnosis.Text(l, link.Args, link.Diagnostics) + o.Printed
	}
	for _, r := range command.Reports {
		o.Printed += r.Text(l, r.Dir)
	}
	return o
}

// openFresh discards what is stored for an example, and opens its original files with nothing run.
func (e *Engine) openFresh(example examples.Example) {
	e.desk.Stop()
	for _, key := range e.store.Keys(store.Key(example.ID, "")) {
		e.store.Delete(key)
	}
	e.screen.notices = nil
	(&exchange{Engine: e, reply: &wire.Reply{}}).switchDesk(catalogue.Trial(example))
}

package debugger

import (
	"slices"
	"strconv"
	"strings"

	"glasslink/internal/display"
	"glasslink/internal/machine/debug"
	"glasslink/internal/view"
)

type (
	breaking struct{ At string }
	watching struct {
		Name, At string
		Size     int
	}
)

var (
	giveLineVerb         = view.NewVerb[view.Typed]("give-line", view.Shows)
	giveEndVerb          = view.NewVerb[view.None]("give-end", view.Shows)
	addBreakpointVerb    = view.NewVerb[view.Typed]("add-breakpoint", view.Shows)
	toggleBreakpointVerb = view.NewVerb[breaking]("toggle-breakpoint", view.Shows)
	toggleWatchVerb      = view.NewVerb[watching]("toggle-watch", view.Shows)
)

// Handlers answer the Controls, and the debugger's other verbs.
var Handlers = handlers()

// on makes a handler that needs a run.
func on[A any](verb view.Verb[A], do func(*view.Acting, *debug.Session, A)) view.Handler[*view.Acting] {
	return view.On(verb, func(a *view.Acting, args A) {
		if a.Run != nil {
			do(a, a.Run.Debugger(), args)
		}
	})
}

func handlers() []view.Handler[*view.Acting] {
	all := []view.Handler[*view.Acting]{
		on(giveLineVerb, func(a *view.Acting, s *debug.Session, line view.Typed) { give(a, s, []byte(line.Value+"\n")) }),
		on(giveEndVerb, func(a *view.Acting, s *debug.Session, _ view.None) { give(a, s, nil) }),
		on(addBreakpointVerb, addBreakpoint),
		on(toggleBreakpointVerb, func(_ *view.Acting, s *debug.Session, b breaking) { s.ToggleBreakpoint(b.At) }),
		on(toggleWatchVerb, toggleWatch),
	}
	for _, m := range moves {
		all = append(all, on(m.verb, func(a *view.Acting, s *debug.Session, _ view.None) { a.Desk.Start(s.Begin(m.command)) }))
	}
	return all
}

func give(a *view.Acting, s *debug.Session, line []byte) {
	s.Type(line)
	a.Desk.Start(s.Begin(debug.Settle))
}

func addBreakpoint(_ *view.Acting, s *debug.Session, typed view.Typed) {
	if where := tidyBreakpoint(typed.Value); where != "" && !slices.Contains(s.Breakpoints, where) {
		s.ToggleBreakpoint(where)
	}
}

func toggleWatch(_ *view.Acting, s *debug.Session, w watching) {
	address, _ := strconv.ParseUint(w.At, 0, 64)
	s.ToggleWatch(debug.Variable{Name: w.Name, Addr: address, Size: uint64(max(w.Size, 1))})
}

// tidyBreakpoint accepts a place as gdb and objdump write it: *0x401000, <main+0x4>, or a bare 401000.
func tidyBreakpoint(typed string) string {
	where := strings.Trim(strings.Join(strings.Fields(typed), ""), "*<>:()")
	if address, err := strconv.ParseUint(strings.TrimPrefix(strings.ToLower(where), "0x"), 16, 64); err == nil && where[0] <= '9' {
		return display.Hex(address)
	}
	return where
}

package timeline

import (
	"path"
	"slices"

	"glasslink/internal/machine"
	"glasslink/internal/machine/image"
	"glasslink/internal/machine/memory"
	"glasslink/internal/machine/x86"
)

// MaxEvents is the number of events after which a recording stops.
const MaxEvents = 2000

// Recorder makes the timeline of a run's first process, with all its threads, up to its end or its next execve.
type Recorder struct {
	Events []Event

	m        *machine.Machine
	p        *machine.Process
	mem      *memory.Space
	index    image.Index
	objects  []*Object       // in the order of loading
	tried    []Attempt       // of the search under way
	seeker   *machine.Thread // the thread that makes it
	requests []request       // under way, the innermost of each thread last

	stops map[uint64]bool
	onHit map[uint64]func()
	slots
	over bool
}

// NewRecorder takes over a machine that has not run yet.
func NewRecorder(m *machine.Machine) *Recorder {
	p := m.First()
	r := &Recorder{m: m, p: p, mem: p.CPU.Mem, stops: map[uint64]bool{}, onHit: map[uint64]func(){}, slots: slots{pending: map[uint64]*slot{}}}
	p.CPU.Breakpoints, m.OnCall = r.stops, r.onCall
	for _, o := range r.adoptNew() {
		r.add(Event{Kind: Exec, Object: o})
	}
	r.milestone(Begin, p.Entry)
	if main, ok := r.index.Lookup(r.mem, "main"); ok {
		r.milestone(Main, main.Addr)
	}
	return r
}

// Run records until the machine has completed so many instructions in all. It says whether there
// could be more to record.
func (r *Recorder) Run(until uint64) (more bool) {
	r.over = !r.run(until)
	return !r.over
}

// Over reports whether the latest Run reached the end of the recording.
func (r *Recorder) Over() bool { return r.over }

func (r *Recorder) run(until uint64) (more bool) {
	for len(r.Events) < MaxEvents && r.p.CPU.Mem == r.mem && !r.ended() {
		switch r.m.Run(until - min(until, r.m.Retired())) {
		case machine.Running:
			return true
		case machine.Paused:
			if stop := r.m.Stop(); stop.Reason == x86.Watch {
				r.onStore(stop)
			} else if hit := r.onHit[stop.PC]; hit != nil {
				hit()
			}
		case machine.Ended:
			r.seeker = r.p.Thread
			r.endSearch(nil)
			r.add(Event{Kind: Exit, Status: r.m.Outcome().Status})
			return false
		default:
			return false
		}
	}
	return false
}

// Retired is how many instructions have been watched.
func (r *Recorder) Retired() uint64 { return r.m.Retired() }

func (r *Recorder) ended() bool { return len(r.Events) > 0 && r.Events[len(r.Events)-1].Kind == Exit }

func (r *Recorder) add(e Event) {
	e.At = r.p.CPU.Retired
	r.Events = append(r.Events, e)
}

// stopAt calls hit whenever control reaches addr. A nil hit removes the stop.
func (r *Recorder) stopAt(addr uint64, hit func()) {
	r.stops[addr], r.onHit[addr] = true, hit
	if hit == nil {
		delete(r.stops, addr)
	}
}

func (r *Recorder) milestone(kind Kind, addr uint64) {
	r.stopAt(addr, func() {
		r.stopAt(addr, nil)
		r.endSearch(nil)
		r.add(Event{Kind: kind, Object: r.objectAt(addr), Result: r.locate(addr)})
	})
}

func (r *Recorder) locate(addr uint64) image.Place { return r.index.Locate(r.mem, addr) }

func (r *Recorder) objectAt(addr uint64) *Object {
	for _, o := range r.objects {
		if o.Holds(addr) {
			return o
		}
	}
	return nil
}

func (r *Recorder) inLoader(pc uint64) bool {
	o := r.objectAt(pc)
	return o != nil && o.Role == Loader
}

// adoptNew starts watching the files that have been mapped since it was last called.
func (r *Recorder) adoptNew() (fresh []*Object) {
	for _, mapped := range r.index.Objects(r.mem) {
		if r.objectAt(mapped.Start) != nil {
			continue
		}
		o := &Object{Object: mapped}
		if mapped.Path == r.p.Path && mapped.Bias == r.p.Bias {
			o.Role = Program
		} else if r.p.Interpreter != "" && mapped.Bias == r.p.InterpreterBase {
			o.Role = Loader
		}
		r.objects, fresh = append(r.objects, o), append(fresh, o)
		if r.p.Interpreter != "" {
			r.watchSlots(o)
			r.watchRequests(o)
		}
	}
	return fresh
}

// onCall follows the loader's system calls.
func (r *Recorder) onCall(c machine.Call) {
	if c.Process != r.p || !r.inLoader(r.p.CPU.RIP) {
		return
	}
	switch c.Name {
	case "openat":
		name := r.p.Text(c.Args[1])
		if i := slices.IndexFunc(r.tried, func(a Attempt) bool { return !a.IsCache() }); i >= 0 &&
			name != cachePath && path.Base(name) != path.Base(r.tried[i].Path) {
			r.endSearch(nil)
		}
		r.tried, r.seeker = append(r.tried, Attempt{name, c.Errno == 0}), r.p.Thread
	case "close":
		if len(r.tried) == 0 {
			return
		}
		for _, o := range r.adoptNew() {
			r.endSearch(o)
		}
	case "mprotect":
		if o := r.objectAt(c.Args[0]); o != nil && memory.Perm(c.Args[2]) == memory.Read {
			r.add(Event{Kind: Protect, Object: o, Start: c.Args[0], End: c.Args[0] + c.Args[1]})
		}
	case "munmap":
		if o := r.objectAt(c.Args[0]); o != nil && o.Start == c.Args[0] {
			r.forget(o)
			r.add(Event{Kind: Unload, Object: o})
		}
	}
}

const cachePath = "/etc/ld.so.cache"

// IsCache says that the path is not a library's, but that of the system's index of libraries.
func (a Attempt) IsCache() bool { return a.Path == cachePath }

func (r *Recorder) endSearch(found *Object) {
	if r.seeker != r.p.Thread {
		return
	}
	// If the last path was opened but nothing was mapped, the library was loaded already, and no event is added.
	if len(r.tried) > 0 && (found != nil || !r.tried[len(r.tried)-1].Opened) {
		r.add(Event{Kind: Search, Object: found, Tried: r.tried})
	}
	r.tried = nil
}

func (r *Recorder) forget(o *Object) {
	for addr := range r.stops {
		if r.objectAt(addr) == o {
			r.stopAt(addr, nil)
		}
	}
	for addr, s := range r.pending {
		if s.object == o {
			delete(r.pending, addr)
		}
	}
	r.objects = slices.DeleteFunc(r.objects, func(other *Object) bool { return other == o })
	r.narrowWatch()
}

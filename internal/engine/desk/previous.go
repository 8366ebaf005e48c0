package desk

import (
	"slices"
	"sync"

	"glasslink/internal/view"
	"glasslink/linker/graph"
)

// previous is the one earlier link that the Size view can compare with.
type previous struct {
	place string
	graph func() *graph.Graph
	// isDetached says that graph no longer holds on to that link's inputs and passes.
	isDetached bool
}

// keepPrevious is called as a new link replaces the last. Of a command that makes several outputs, the last one counts.
func (d *Desk) keepPrevious(made *view.Link, sameCommand bool) {
	if d.link != nil && d.link.made != nil {
		old, kept := d.link.made, d.previous.place
		isWanted := old.Place == made.Place || old.Place == kept || !sameCommand && kept != made.Place
		if isWanted && old.Output.Data != nil && old.Record != nil && old.Unwritten == "" {
			d.previous = previous{place: old.Place, graph: old.Graph}
		}
	}
}

// previousOf gives the graph of the successful link that made an output before this one, or nil.
func (d *Desk) previousOf(l *view.Link) func() *graph.Graph {
	if d.previous.place != l.Place {
		return nil
	}
	return func() *graph.Graph {
		d.DetachPrevious()
		return d.previous.graph()
	}
}

// DetachPrevious frees all of the previous link but its graph, which it keeps in the compact, saved form until it is
// needed. That takes a moment, so it is left until the student does something other than linking.
func (d *Desk) DetachPrevious() {
	if p := &d.previous; p.graph != nil && !p.isDetached {
		saved := slices.Concat(p.graph().Encode()...)
		p.isDetached, p.graph = true, sync.OnceValue(func() *graph.Graph {
			g, _ := graph.Decode(saved) // what Encode has just written is whole
			return g
		})
	}
}

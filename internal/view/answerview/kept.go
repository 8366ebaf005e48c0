package answerview

import (
	"slices"

	g "maragu.dev/gomponents"

	"glasslink/internal/ask"
	"glasslink/internal/view/answer"
	"glasslink/internal/view/story"
)

// Kept draws the half of "why is this here?" that garbage collection decides: the chain of references from a root to
// the focus, or that there is none. It gives nil if there is nothing to tell.
func Kept(s *story.Story, focus story.Focus) g.Node {
	t, thing := answer.Teller{Link: Asked(s.Link), All: true}, ThingOf(s, focus)
	if thing.Kind == "" {
		return nil
	}
	w := t.Link.Why(thing)
	if w.Verdict == ask.NotPulled {
		return nil
	}
	w.Pulls, w.Loss = nil, nil // the caller tells of the scan, and the Size view of sizes
	blocks := t.Why(w)
	if thing.Kind == ask.Symbol || thing.Kind == ask.File && (w.Verdict.IsPresent() || w.Verdict == ask.Read) { // and has given the verdict
		blocks = blocks[1:]
	}
	if !slices.ContainsFunc(blocks, func(b answer.Block) bool { return len(b.Sentences) > 0 }) {
		return nil
	}
	return Pen{Context: s.Context, Story: s}.Blocks("kept", blocks...)
}

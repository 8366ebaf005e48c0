package layout

import (
	"slices"

	"glasslink/linker/internal/input/script"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/record"
)

// Step is a statement as it ran. Package recorder completes the record's part from the other fields.
type Step struct {
	record.Statement
	Span     script.Span
	Output   *OutputSection // the one that it opens, closes or is inside
	Anchor   *OutputSection
	Symbol   resolve.SymbolID
	Pattern  *script.Pattern
	Sections []resolve.SectionID
}

func (c *counter) trace(step Step) {
	if o := step.Output; c.p.Journal == nil || o != nil && o.isUnseen() {
		return
	}
	switch o := step.Output; {
	case o == nil || step.Skipped != "" || o.Name == script.Discard:
	case o.isWithdrawn:
		step.Skipped = record.Withdrawn
	case o.Empty && step.Kind != record.AssignSymbol && step.Kind != record.Assertion:
		step.Skipped = record.NoContent
	}
	if step.Kind == record.OpenSection {
		step.Anchor, step.Placing.Orphan, step.Placing.Discards = step.Output.anchor, step.Output.isOrphan, step.Name == script.Discard
		for step.Anchor != nil && step.Anchor.isUnseen() {
			step.Anchor, step.Placing.PastEmpty = step.Anchor.anchor, true
		}
		if s := step.Output.statement; s.Overlay != nil {
			step.Placing.Overlay, step.Placing.OverlayOf = slices.Index(s.Overlay.Sections, s)+1, len(s.Overlay.Sections)
		}
	}
	c.Steps = append(c.Steps, step)
}

// isUnseen is true of an orphan that holds only one of GNU ld's unused tables, which is not worth a step.
func (o *OutputSection) isUnseen() bool { return o.isOrphan && len(o.Sections) == 0 }

func (c *counter) traceRun(r *run, before uint64) {
	if c.p.Journal == nil {
		return
	}
	step := Step{Output: c.current, Symbol: resolve.None, Pattern: r.pattern, Sections: r.sections}
	step.Kind, step.Before, step.After = record.TakeSections, before, c.visibleDot()
	if r.pattern != nil {
		step.Span, step.Keep = r.pattern.Span, r.pattern.Keep
	}
	c.trace(step)
}

func (c *counter) traceClose(open Step) {
	o, story := open.Output, open.Placing
	story.Address, story.Size, story.LoadAddress = o.Address, o.Size, o.LoadAddress
	story.Allocated, story.Loaded = o.has(allocated), o.has(loaded)
	step := Step{Span: o.statement.Tail, Output: o, Symbol: resolve.None}
	step.Kind, step.Name, step.Value, step.Placing = record.CloseSection, o.Name, o.Size, story
	step.Before, step.After = open.After+o.Size, c.dotForSymbols
	c.trace(step)
}

// traceAbsent tells of an output section that is only words in the script. Nothing in it runs.
func (c *counter) traceAbsent(open Step) {
	if c.p.Journal == nil {
		return
	}
	o, dot := open.Output, c.dot
	open.After = open.Before
	c.trace(open)
	c.current, c.dot = o, open.Before
	for _, r := range o.runs {
		c.traceRun(r, open.Before)
	}
	c.current, c.dot = nil, dot
	c.traceClose(open)
}

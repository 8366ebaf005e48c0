package layout

import (
	"slices"

	"glasslink/linker/internal/input/script"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/internal/sections"
)

// The best start for the writable data depends on its own size. So three functions mark it out in the
// script: DATA_SEGMENT_ALIGN, DATA_SEGMENT_RELRO_END and DATA_SEGMENT_END. The script is run once to measure
// the data, and again with a better start.

type dataSegment struct {
	goal goal

	isMarked            bool // the run has met both its start and its end
	start, end          uint64
	page, commonPage    uint64
	endOfRelro, overlap uint64 // overlap is how much of the section after the mark is RELRO too
}

type goal uint8

const (
	measure goal = iota
	endRelroOnPage
	savePage
)

func (c *counter) runWithDataSegment() {
	c.dataSegment, c.relroStart, c.relroEnd = dataSegment{}, 0, 0
	goBack := c.remember()
	runAgain := func() {
		goBack() // what lies ahead must have its value from the last round, and not from the measuring
		c.runScript()
	}
	c.runScript()
	switch {
	case !c.isMarked:
	case c.hasRelro && c.endOfRelro != 0:
		measured, wantedEnd := c.start, script.RoundUp(c.endOfRelro, c.page)
		c.goal, c.start = endRelroOnPage, c.startThatEndsRelroAt(wantedEnd)
		runAgain()
		if c.endOfRelro > wantedEnd { // the script's own alignment has spoilt it
			c.start = measured
			runAgain()
		}
		c.relroStart, c.relroEnd = c.start, c.endOfRelro
	case c.couldSavePage():
		c.goal = savePage
		runAgain()
	}
}

// findRelro tells whether there is anything to make read-only. GNU ld asks whether any pattern in the RELRO part
// matches a section with bytes, even one that went elsewhere. So in the default script an .eh_frame is enough.
func (b *builder) findRelro() bool {
	var patterns []*script.Pattern
	inPart := false
	for _, step := range b.steps {
		o, isSection := step.(*OutputSection)
		if !isSection {
			script.Expressions(step, func(whole *script.Expr) {
				whole.Walk(func(e *script.Expr) {
					inPart = e.Op == "DATA_SEGMENT_ALIGN" || inPart && e.Op != "DATA_SEGMENT_RELRO_END"
				})
			})
			continue
		}
		for _, r := range o.runs {
			if inPart && r.pattern != nil {
				patterns = append(patterns, r.pattern)
			}
		}
	}
	if !b.p.Options.Relro || len(patterns) == 0 {
		return false
	}
	matches := sections.AnyOf(patterns)
	for _, o := range slices.Backward(b.Outputs) { // from the end, which is nearer the answer
		if o.has(allocated) && !o.isThreadZeros() && slices.ContainsFunc(o.Sections, func(id resolve.SectionID) bool {
			return b.Placements[id].Size > 0 && matches(b.Candidate(id))
		}) {
			return true
		}
	}
	return false
}

// remember gives a function that puts every symbol and section back as it is now.
func (c *counter) remember() (goBack func()) {
	values, sections := slices.Clone(c.values), make([][3]uint64, len(c.Outputs))
	for i, o := range c.Outputs {
		sections[i] = [3]uint64{o.Address, o.Size, o.LoadAddress}
	}
	return func() {
		copy(c.values, values)
		for i, o := range c.Outputs {
			o.Address, o.Size, o.LoadAddress = sections[i][0], sections[i][1], sections[i][2]
		}
	}
}

// startDataSegment is DATA_SEGMENT_ALIGN. The data needs a page of its own. At the same offset in that page
// as the counter has in this one, it needs no padding in the file.
func (c *counter) startDataSegment(page, commonPage uint64) uint64 {
	nextPage := script.RoundUp(c.dot, page)
	switch {
	case c.goal == endRelroOnPage:
	case c.goal == savePage && commonPage < page:
		c.start = nextPage + (c.dot+commonPage-1)&(page-commonPage)
	case c.goal == savePage, c.hasRelro:
		c.start = nextPage
	default:
		c.start = nextPage + c.dot&(page-1)
	}
	c.page, c.commonPage = max(page, 1), max(commonPage, 1)
	return c.start
}

// endRelro is DATA_SEGMENT_RELRO_END. Once the data has been moved, it pads the RELRO part to the end of its page.
func (c *counter) endRelro(overlap, end uint64) uint64 {
	c.overlap, c.endOfRelro = overlap, end+overlap
	if c.goal == endRelroOnPage {
		c.endOfRelro = script.RoundUp(c.endOfRelro, c.page)
	}
	return c.endOfRelro - overlap
}

// endDataSegment is DATA_SEGMENT_END.
func (c *counter) endDataSegment(end uint64) { c.end, c.isMarked = end, c.page != 0 }

// startThatEndsRelroAt moves the data up until the RELRO part ends where a page does. Permissions
// go by whole pages, and the data after that part must stay writable.
func (c *counter) startThatEndsRelroAt(end uint64) uint64 {
	start := end - c.overlap
	for _, o := range slices.Backward(c.Outputs) {
		if !o.Empty && o.has(allocated) && o.Address >= c.start && o.Address < c.endOfRelro-c.overlap {
			start = (start - o.memorySize()) &^ (o.strictestAlign() - 1)
		}
	}
	return max(start, c.start)
}

// couldSavePage tells whether the data would cover one page fewer if it started where a page does.
func (c *counter) couldSavePage() bool {
	onFirstPage, onLastPage := -c.start%c.commonPage, c.end%c.commonPage
	return onFirstPage != 0 && onLastPage != 0 && c.start/c.commonPage != c.end/c.commonPage && onFirstPage+onLastPage <= c.commonPage
}

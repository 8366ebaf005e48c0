package layout

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"glasslink/linker/diag"
	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/input"
	"glasslink/linker/internal/input/script"
	"glasslink/linker/internal/report"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/record"
)

// A program that Linux does not load needs a script of its own. This one is for a machine with ROM at
// 0x8000 and RAM at 0x20000:
//
//	SECTIONS {
//	  . = 0x8000;
//	  .text : { *(.text) }
//	  end_of_code = .;
//	  .data 0x20000 : AT(ALIGN(end_of_code, 4)) { *(.data) }
//	  /DISCARD/ : { *(.eh_frame) }
//	}
//
// The statements are run in order, like a program with one variable: ".", the location counter.
//
//	$ ld -T rom.ld main.o libnum.a
//	the counter moves to 0x8000
//	.text is at 0x8000, has 31 bytes, and is stored at 0x8000
//	end_of_code = 0x801f
//	.data is at 0x20000, has 4 bytes, and is stored at ALIGN(0x801f, 4) = 0x8020
//
// .text has no address of its own, so it takes the counter's, and the counter moves past it. end_of_code
// takes no room: it is only a name for the address that the counter then holds. .data says where it is to
// be, and also where it is to be stored until the program copies it there, which regions.go explains.

// counter runs the script. It is named for its one variable, the location counter.
type counter struct {
	*builder
	dot     uint64         // the next free address, which a script calls "."
	current *OutputSection // the one whose braces it is inside, or nil
	run     int            // how many times the script has been started

	// An output section that is left out can still move dot to its address, as ".stab 0 : { }" does. Symbols
	// after it take no notice of that in GNU ld, so they read this counter, which is otherwise equal to dot.
	dotForSymbols uint64

	evaluation  // expressions.go
	assignments // assignments.go
	dataSegment // datastart.go
}

// placing is what an output section needs while the script runs.
type placing struct {
	region, loadRegion *Region // as the script names them
	chosenRegion       *Region // where it went
	headers            []string
	scriptAlign        uint64 // from ALIGN after the colon
	outerAlign         uint64 // the same, or from SUBALIGN if that is stricter
	placedIn, loadedIn int    // the latest runs in which it got its address and its load address
	pushedBy           uint64 // how far above its load address its segment had to store it
	isInSegment        bool

	isWithdrawn  bool // by ONLY_IF_RO or ONLY_IF_RW
	isOnlyInFlag bool // --section-start names it and the script does not, so no section follows it in memory

	isOrphan bool
	anchor   *OutputSection // of an orphan, the section that it was put after
	expected nature         // what its name suggests, until it exists
}

// runScript goes through the script once, from top to bottom.
func (c *counter) runScript() {
	c.run++
	c.dot, c.dotForSymbols, c.current, c.problems, c.Steps = 0, 0, nil, c.problems[:0], c.Steps[:0]
	c.startAssignments()
	c.startRegions()
	for i, step := range c.steps {
		c.stepIndex = i
		if o, isSection := step.(*OutputSection); isSection {
			c.placeOutput(o)
		} else {
			c.execute(step)
		}
	}
}

// execute runs any statement but an output section or a pattern.
func (c *counter) execute(statement script.Statement) {
	step := Step{Span: statement.Where(), Output: c.current, Symbol: resolve.None}
	step.Before = c.visibleDot()
	switch s := statement.(type) {
	case *script.Assignment:
		if s.MovesCounter() {
			c.moveCounter(s, &step)
		} else {
			c.assign(s, &step)
		}
	case *script.Assert:
		step.Kind, step.Name, step.Value = record.Assertion, s.Name, c.evaluateAsSymbol(s.Expr).offset
		step.Working = c.working
	case *script.Data:
		o := c.current
		c.current = nil // what it stores is an address or a number, and never an offset
		step.Kind, step.Value = record.PutData, c.evaluate(s.Value).address()
		c.current = o
		step.Working, step.Bytes = c.working, binary.LittleEndian.AppendUint64(nil, step.Value)[:s.Size]
		c.write(s.Size, step.Bytes)
	case *script.Fill:
		step.Kind, step.Bytes = record.SetFill, s.Bytes
		c.current.fills = append(c.current.fills, fill{c.dot - c.current.Address, s.Bytes})
	}
	step.After = c.visibleDot()
	c.trace(step)
}

// moveCounter assigns to ".". Inside an output section a plain number counts from the section's start,
// and the counter can only go forwards: the bytes that it skips become part of the section.
func (c *counter) moveCounter(a *script.Assignment, step *Step) {
	// While the two counters differ, each is moved by the expression worked out from its own value.
	o, skewed := c.current, c.dot != c.dotForSymbols
	if o == nil && skewed {
		c.dotForSymbols = c.evaluateAsSymbol(a.Value).address()
		step.Working = c.working
	}
	to := c.inCurrentSection(c.evaluateNow(a.Value, ".")).address()
	if o != nil || !skewed {
		step.Working = c.working
	}
	step.Kind, step.Name, step.Value = record.MoveCounter, a.Name, to
	switch {
	case o == nil:
		c.dot, c.defaultRegion.Next, c.followsMove = to, to, true
		if !skewed {
			c.dotForSymbols = to
		}
		step.Value = c.dotForSymbols
	case to < c.dot:
		c.complain(a.Blame(report.Error("counter-backwards", "section", o.Name, "from", report.Hex(c.dot), "to", report.Hex(to))))
	case to > c.dot && !o.Empty:
		c.write(to-c.dot, nil)
		o.nature |= o.restrict(allocated) & allocated
	}
}

// write adds bytes of the script's own to the current output section.
func (c *counter) write(size uint64, data []byte) {
	o := c.current
	offset := c.dot - o.Address
	size = min(size, sizeCap-offset)
	o.Written = append(o.Written, Written{offset, size, data, len(c.Steps)})
	c.dot += size
}

// placeOutput gives an output section its address, runs the statements in it, and moves past it.
func (c *counter) placeOutput(o *OutputSection) {
	story := &record.Placing{Region: record.None, LoadRegion: record.None}
	open := Step{Span: o.statement.Span, Output: o, Symbol: resolve.None}
	open.Kind, open.Name, open.Before, open.Placing = record.OpenSection, o.Name, c.dotForSymbols, story
	if !o.exists {
		if o.statement.Address != nil && !o.takesNothing() {
			c.dot = c.evaluateNow(o.statement.Address, "section "+o.Name).address()
		}
		c.leaveOverlay(o)
		c.traceAbsent(open)
		return
	}
	r := c.chooseAddress(o, story, &open)
	outside := c.dot
	c.runBody(o, &open)
	isIgnored := o.isIgnored(c.p)
	c.dot = o.Address
	if isIgnored {
		c.dot = outside
	}
	c.chooseLoadAddress(o, r, story) // regions.go
	o.loadedIn = c.run
	if !isIgnored {
		c.dot = c.endOf(o)
		c.dotForSymbols = c.dot
		c.fillRegions(o, r, story)
		c.notePlaced(o)
	} else {
		c.leaveOverlay(o)
	}
	c.traceClose(open)
}

// isIgnored tells whether an output section moves no counter. An empty one that defines a symbol is still aligned.
func (o *OutputSection) isIgnored(p *resolve.Program) bool {
	return o.Empty && !slices.ContainsFunc(o.statement.Body, func(statement script.Statement) bool {
		a, ok := statement.(*script.Assignment)
		_, isDefined := p.Assignments[a]
		return ok && isDefined
	})
}

// chooseAddress takes the address that the script or a flag gives, or else the next free one that suits
// the section's alignment. It returns the section's region.
func (c *counter) chooseAddress(o *OutputSection, story *record.Placing, open *Step) (r *Region) {
	r, story.By = c.regionFor(o)
	if !o.isOnlyInFlag {
		o.chosenRegion = r
	}
	o.scriptAlign = c.alignment(o.statement.Align)
	story.Unaligned, story.Align = r.Next, max(o.align, o.scriptAlign, c.subAlignment(o), 1)
	switch {
	case c.p.Options.Kind == record.Relocatable:
		story.Unaligned = 0
	case o.Fixed:
		story.By, c.dot = record.ByFlag, c.p.Options.SectionStarts[o.Name]
	case o.statement.Address != nil:
		story.By, c.dot = record.ByExpression, c.evaluateNow(o.statement.Address, "section "+o.Name).address()
		open.Working = c.working
	case o.hasAddress():
		story.By, c.dot = record.ByExpression, 0
	case o.isThreadZeros() && c.previous != nil && c.previous.isThreadZeros():
		story.Unaligned = c.previous.End() // .tbss moves no counter, but another like it must still follow it
	}
	if o.hasAddress() && c.p.Options.Kind != record.Relocatable { // only the script's own ALIGN can overrule that
		story.Unaligned, story.Align = c.dot, max(o.scriptAlign, 1)
	}
	o.Address, o.placedIn = elfio.AlignUp(story.Unaligned, story.Align), c.run
	return r
}

// alignment evaluates ALIGN or SUBALIGN, which may be absent, and rounds it up to a power of two.
func (c *counter) alignment(e *script.Expr) uint64 {
	if e == nil {
		return 0
	}
	wanted := c.evaluateNow(e, "ALIGN").offset
	if wanted > input.MaxAlign {
		c.complain(e.Blame(report.OverLimit(e.Source.Name, e.Text(), wanted, input.MaxAlign)))
		return 1
	}
	return 1 << bits.Len64(max(wanted, 1)-1)
}

// strictestAlign gives the alignment that the section's contents and the script ask for. An address that the script gives need not have it.
func (o *OutputSection) strictestAlign() uint64 { return max(o.align, o.outerAlign, 1) }

// subAlignment gives the alignment that SUBALIGN forces on a section's input sections, or 0.
func (c *counter) subAlignment(o *OutputSection) uint64 {
	if len(o.Sections) == 0 {
		return 0
	}
	return c.alignment(o.statement.SubAlign)
}

// runBody runs the statements between an output section's braces, and so finds its size.
func (c *counter) runBody(o *OutputSection, open *Step) {
	subAlign := c.subAlignment(o)
	open.After = o.Address
	c.trace(*open)
	c.dot, c.current, o.Written, o.fills = o.Address, o, o.Written[:0], o.fills[:0]
	runs := o.runs
	for _, statement := range o.statement.Body {
		if _, isPattern := statement.(*script.Pattern); isPattern {
			c.placeRun(runs[0], subAlign)
			runs = runs[1:]
		} else {
			c.execute(statement)
		}
	}
	for _, orphans := range runs {
		c.placeRun(orphans, subAlign)
	}
	o.Size, o.outerAlign, c.current = c.dot-o.Address, max(o.scriptAlign, subAlign), nil
}

// runStart is all that the offsets in a run depend on.
type runStart struct {
	offset, misalignment, subAlign uint64
	isSet                          bool
}

// placeRun puts sections one after another, each at the alignment that it asks for.
func (c *counter) placeRun(r *run, subAlign uint64) {
	o, before := c.current, c.dot
	start := runStart{c.dot - o.Address, o.Address % max(r.align, subAlign, 1), subAlign, true}
	if start != r.lastStart {
		end := start.offset
		for _, id := range r.sections {
			place, align := &c.Placements[id], subAlign
			if align == 0 {
				align = 1 << c.alignments[id]
			}
			place.Offset = elfio.AlignUp(o.Address+end, align) - o.Address
			if o.Empty {
				place.Offset = end
			}
			place.Padding, end = uint32(place.Offset-end), min(place.Offset+place.Size, sizeCap)
		}
		r.lastStart, r.lastEnd = start, end
	}
	c.dot = o.Address + r.lastEnd
	c.traceRun(r, before)
}

// endOf gives the next free address after a section. After an overlay that is the end of its largest section.
func (c *counter) endOf(o *OutputSection) uint64 {
	end := o.Address + o.memorySize()
	if o.isThreadZeros() && c.previous != nil && c.previous.isThreadZeros() {
		end = c.previous.Address
	}
	return max(end, c.overlayEnd(o))
}

// overlayEnd gives the end of an overlay's largest section if this is its last, and otherwise 0.
func (c *counter) overlayEnd(o *OutputSection) (end uint64) {
	if overlay := o.statement.Overlay; overlay != nil && o.statement == overlay.Sections[len(overlay.Sections)-1] {
		for _, s := range overlay.Sections {
			if part := c.named(s.Name); part != nil && part.Size > 0 {
				end = max(end, part.End())
			}
		}
	}
	return end
}

// leaveOverlay moves the counter past an overlay whose last section is empty, and so has not done that itself.
func (c *counter) leaveOverlay(o *OutputSection) {
	if end := c.overlayEnd(o); end > 0 {
		c.dot, c.dotForSymbols, c.defaultRegion.Next = end, end, end
	}
}

// complain notes a problem of this run.
func (b *builder) complain(problem *diag.Diagnostic) {
	const most = 20
	if len(b.problems) < most || problem.Severity == diag.Error && b.problems[len(b.problems)-1].Severity != diag.Error {
		b.problems = append(b.problems, problem)
	}
}

// blame points a diagnostic at the section's line. For an orphan, that is the line of the section that it follows.
func (o *OutputSection) blame(d *diag.Diagnostic) *diag.Diagnostic {
	for o.isOrphan && o.anchor != nil {
		o = o.anchor
	}
	return o.statement.Blame(d)
}

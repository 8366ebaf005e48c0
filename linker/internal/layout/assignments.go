package layout

import (
	"cmp"
	"strings"

	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/input/script"
	"glasslink/linker/internal/report"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/record"
)

// assignments is what the script has given its symbols.
type assignments struct {
	values    []assigned         // by index in Program.LinkerSymbols
	assigning *script.Assignment // the one being evaluated, or nil

	// These decide which section a symbol between two sections is said to be in.
	stepIndex   int
	previous    *OutputSection // the latest section that takes memory
	followsMove bool           // the counter has been assigned since
	endStep     int            // the step that assigned _end, or one past the last
}

type assigned struct {
	value
	run int // the latest in which it was assigned

	isBetween   bool // it is an address from ".", outside any section
	step        int
	previous    *OutputSection
	followsMove bool
}

// inMemoryCommand is the step before the first, when the regions get their bounds.
const inMemoryCommand = -1

func (c *counter) startAssignments() {
	c.previous, c.followsMove, c.stepIndex, c.endStep = nil, false, inMemoryCommand, len(c.steps)
}

func (c *counter) notePlaced(o *OutputSection) {
	if o.has(allocated) {
		c.previous, c.followsMove = o, false
	}
}

// assign gives a symbol its value.
func (c *counter) assign(a *script.Assignment, step *Step) {
	step.Kind, step.Name = record.AssignSymbol, a.Name
	if c.current == nil {
		c.defaultRegion.Next = c.dot
	}
	if strings.TrimLeft(a.Name, "_") == "end" {
		c.endStep = min(c.endStep, c.stepIndex)
	}
	id, isWanted := c.p.Assignments[a]
	if !isWanted {
		step.Skipped = record.Unwanted
		return
	}
	c.assigning = a
	v := c.inCurrentSection(c.evaluateAsSymbol(a.Value))
	c.assigning = nil
	c.values[c.p.Globals[id].Index] = assigned{v, c.run, c.usedCounter && v.section == nil, c.stepIndex, c.previous, c.followsMove}
	step.Symbol, step.Value, step.Working = id, v.address(), c.working
}

// target names what is being assigned, for a message.
func (c *counter) target() string {
	if c.assigning == nil {
		return "."
	}
	return c.assigning.Name
}

// valueOfSymbol gives a symbol's value so far. If the script assigns it further down, it has its value from the run before.
func (c *counter) valueOfSymbol(e *script.Expr) value {
	id := c.p.Lookup(e.Name)
	d := c.p.LinkerSymbol(id)
	var v value
	switch isOwnValue := c.assigning != nil && c.assigning.Name == e.Name; {
	case d == nil && c.p.Globals[id].DefinedHere() && (c.p.Globals[id].State != resolve.Common || c.p.Options.AllocatesCommons()):
		v = c.relativeValue(c.sectionAndOffset(id))
	case d != nil && d.Assignment == nil:
		place := c.locate(d)
		v = value{offset: place.Address}
		if place.Output != nil {
			v = value{offset: place.Address - place.Output.Address, section: place.Output}
		}
	case d != nil && (c.values[c.p.Globals[id].Index].run == c.run || !isOwnValue):
		v = c.values[c.p.Globals[id].Index].value
		c.noteAhead(e, c.values[c.p.Globals[id].Index].run != c.run)
	case d != nil && d.Replaced != nil: // as in x = x + 4, where an object defines x
		v = c.relativeValue(c.placeOfEntry(d.Replaced, d.Replaced.Object.Symbol(d.ReplacedIndex)))
	default:
		c.complain(e.Blame(report.Error("unresolvable-expression", "symbol", e.Name, "target", c.target())))
	}
	if v.section == nil {
		return c.plain(v.offset)
	}
	c.noteAhead(e, v.section.placedIn != c.run)
	return v
}

// sectionAndOffset finds a symbol that an object defines. The section is None if the symbol is absolute.
func (l *Layout) sectionAndOffset(id resolve.SymbolID) (resolve.SectionID, uint64) {
	if aux := l.synthetic.Aux(id); aux.Storage != 0 {
		return aux.Storage, aux.Offset
	}
	f, index := l.p.DefiningFile(id)
	return l.placeOfEntry(f, f.Object.Symbol(index))
}

func (l *Layout) placeOfEntry(f *resolve.File, entry elfio.Symbol) (resolve.SectionID, uint64) {
	if !entry.InSection() {
		return resolve.None, entry.Value
	}
	return l.merged.Locate(l.p.SectionOf(f, entry), entry.Value)
}

func (l *Layout) relativeValue(section resolve.SectionID, offset uint64) value {
	if section == resolve.None || l.OutputOf(section) == nil {
		return value{offset: offset}
	}
	return value{offset: l.Placements[section].Offset + offset, section: l.OutputOf(section)}
}

// isDefinedSoFar serves DEFINED. A name that only the script defines counts from its assignment on.
func (c *counter) isDefinedSoFar(name string) bool {
	id := c.p.Lookup(name)
	if id == resolve.None {
		return false
	}
	if d := c.p.LinkerSymbol(id); d != nil && d.Assignment != nil {
		assignedIn := c.values[c.p.Globals[id].Index].run
		return d.Replaced != nil || assignedIn == c.run || c.stepIndex == inMemoryCommand && !d.Assignment.Provide
	}
	return c.p.Globals[id].State.IsDefined()
}

// surroundings holds, for each step, the sections that a symbol assigned there may be said to be in.
type surroundings struct {
	before []*OutputSection // the last up to that step that takes memory
	next   []int            // the next step that is a section in the output, or else the last step
	first  *OutputSection
}

func (c *counter) findSurroundings() surroundings {
	s := surroundings{before: make([]*OutputSection, len(c.steps)), next: make([]int, len(c.steps))}
	var last *OutputSection
	waiting := 0
	for i, step := range c.steps {
		o, isSection := step.(*OutputSection)
		isPresent := isSection && !o.Empty
		if isPresent && o.has(allocated) && !o.has(threadLocal) {
			last, s.first = o, cmp.Or(s.first, o)
		}
		s.before[i] = last
		for ; waiting <= i && (isPresent || i == len(c.steps)-1); waiting++ {
			s.next[waiting] = i
		}
	}
	return s
}

// location gives an assigned symbol's address and section. One between two sections is said to be in the
// one before, unless the counter has moved since, which prepares the one after. What follows _end is not the program's.
func (c *counter) location(a assigned, around surroundings) Location {
	switch {
	case !a.isBetween:
		return Location{a.address(), a.section}
	case a.previous == nil || a.followsMove && around.next[a.step] <= c.endStep:
		return Location{a.address(), around.before[around.next[a.step]]}
	}
	return Location{a.address(), cmp.Or(around.before[a.step], around.first)}
}

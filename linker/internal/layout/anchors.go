package layout

import (
	"cmp"
	"container/list"
	"debug/elf"
	"slices"

	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/input/script"
	"glasslink/linker/internal/report"
	"glasslink/linker/internal/sections"
)

// These are the fine points of where GNU ld adds a section to a script.

// mostLike finds the last output section that is like an orphan. It tries those of the orphan's type
// first, and each time asks for the same nature before it settles for a near one.
func (p *orphanage) mostLike(n nature, kind elf.SectionType) (anchor *OutputSection, isExact bool) {
	const stored = allocated | hasBytes | loaded
	var near nature
	switch {
	case n&allocated == 0:
		near = debugging
	case n&code != 0:
		near = stored | code | threadLocal
	case n&readOnly != 0:
		near = stored | readOnly
	case n&hasBytes != 0:
		near = stored | threadLocal
	default:
		near = allocated
	}
	for _, anyType := range []bool{false, true} {
		last := func(compared nature) (found *OutputSection) {
			for o := range p.outputs {
				if (o.natureSoFar()^n)&compared == 0 && (anyType || compared == debugging || !o.exists || p.sameType(o.typeSoFar(), kind)) {
					found = o
				}
			}
			return found
		}
		if exact := last(stored | readOnly | code | threadLocal); exact != nil {
			return exact, !anyType
		} else if n&(threadLocal|readOnly|code) == threadLocal {
			return p.beforeThreadLocal(n), false
		} else if found := last(near); found != nil {
			return found, false
		}
	}
	return nil, false
}

// typeToGNU gives the type that GNU ld has for an input section. Some that it makes itself have none yet.
func typeToGNU(name string, h elfio.SectionHeader) elf.SectionType {
	if slices.Contains([]string{"COMMON", ".iplt", ".igot.plt", ".got.plt", ".plt.got", ".plt.sec", ".eh_frame_hdr"}, name) {
		return elf.SHT_NULL
	}
	return h.Type
}

// typeSoFar gives the type that GNU ld has for an output section while it places orphans.
func (o *OutputSection) typeSoFar() elf.SectionType {
	if o.hasInput {
		return cmp.Or(arrayTypes[o.Name], o.firstType)
	}
	return cmp.Or(o.statement.Type, arrayTypes[o.Name], standardFor(o.Name).Type)
}

// To GNU ld the build ID has no bytes until the end. No other section is like that, so as an orphan it
// goes first of all, even before a kernel's entry point.
const buildIDNote = ".note.gnu.build-id"

func (o *OutputSection) natureSoFar() nature {
	if !o.exists {
		return o.expected
	} else if o.Name == buildIDNote {
		return o.nature &^ hasBytes
	}
	return o.nature
}

// beforeThreadLocal keeps .tdata and .tbss next to each other and in that order, after the other loaded sections.
func (p *orphanage) beforeThreadLocal(n nature) (found *OutputSection) {
	seen := false
	for o := range p.outputs {
		switch other := o.natureSoFar(); {
		case other&threadLocal != 0 && other&loaded < n&loaded, other&threadLocal == 0 && seen:
			return found
		case other&threadLocal != 0:
			found, seen = o, true
		case other&loaded != 0:
			found = o
		}
	}
	return found
}

// amongNotes keeps the notes together, with the most strictly aligned first, so that few segments cover
// them. It gives the section that an orphan must follow for that, if it is not to follow the step after.
func (p *orphanage) amongNotes(after *list.Element, n nature, h elfio.SectionHeader) (neighbour *OutputSection, ok bool) {
	if h.Type != elf.SHT_NOTE || n&loaded == 0 || p.p.Options.Flat {
		if !p.sortedNotes || !p.isFollowedByNote(after) {
			return nil, false
		}
		for o := range p.outputs {
			if o.isNote() {
				neighbour = o
			}
		}
		return neighbour, true
	}
	if same := p.latestNotes[h.Align]; same != nil && p.sortedNotes {
		return same, true
	}
	for o := range p.outputs {
		if o.isNote() && max(o.align, sections.LiteralAlign(o.statement.Align)) >= h.Align || !o.isNote() && !ok {
			neighbour = o
		} else if !o.isNote() && o.exists {
			break
		}
		ok = ok || o.isNote()
	}
	p.sortedNotes = ok
	return neighbour, ok
}

func (o *OutputSection) isNote() bool {
	return o.typeSoFar() == elf.SHT_NOTE && o.has(loaded) && (o.hasInput || o.statement.Type == elf.SHT_NULL)
}

func (p *orphanage) isFollowedByNote(step *list.Element) bool {
	next := p.script.Front()
	if step != nil {
		next = step.Next()
	}
	for ; next != nil; next = next.Next() {
		if o, ok := next.Value.(*OutputSection); ok && o.exists {
			return o.isNote()
		}
	}
	return false
}

// applyInserts moves the statements before each INSERT to their place in the default script. Their
// patterns have had first choice of the input sections, since they were read first.
func (b *builder) applyInserts() {
	type block struct {
		insert *script.Insert
		steps  []script.Statement
	}
	var blocks []block
	start := 0
	for i, step := range b.steps {
		if insert, ok := step.(*script.Insert); ok {
			blocks, start = append(blocks, block{insert, b.steps[start:i]}), i+1
		}
	}
	if len(blocks) == 0 {
		return
	}
	steps, elements := list.New(), map[string]*list.Element{}
	note := func(element *list.Element) {
		if o, ok := element.Value.(*OutputSection); ok && !o.isWithdrawn && elements[o.Name] == nil {
			elements[o.Name] = element
		}
	}
	for _, step := range b.steps[start:] {
		note(steps.PushBack(step))
	}
	for _, block := range blocks {
		at := elements[block.insert.Section]
		if at == nil {
			b.log.Add(block.insert.Blame(report.Error("insert-not-found", "section", block.insert.Section)))
		} else if !block.insert.After {
			for at = at.Prev(); at != nil && (!isOutput(at) || at.Value.(*OutputSection).isWithdrawn); {
				at = at.Prev()
			}
		}
		at = endOfSection(steps, at)
		for _, step := range block.steps {
			if at == nil {
				at = steps.PushFront(step)
			} else {
				at = steps.InsertAfter(step, at)
			}
			note(at)
		}
	}
	b.steps = nil
	for element := steps.Front(); element != nil; element = element.Next() {
		b.steps = append(b.steps, element.Value.(script.Statement))
	}
}

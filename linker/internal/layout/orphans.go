package layout

import (
	"cmp"
	"container/list"
	"debug/elf"
	"strings"

	"glasslink/linker/diag"
	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/input/script"
	"glasslink/linker/internal/options"
	"glasslink/linker/internal/report"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/internal/sections"
	"glasslink/linker/internal/synthetic"
)

// An orphan is an input section that no pattern matches. It is not dropped. It joins the output section
// of its own name, and if the script has none, the linker adds one beside the section that is most like
// it: code after .text, constants after .rodata, and so on. That keeps each segment in one piece. It also
// surprises the author of a short script, who finds .eh_frame between two sections that were to be neighbours.

// family is the orphans of one kind, which go one after another.
type family struct {
	name   string // of the output section that they follow, if the script has it
	nature nature // that section's, if nothing is in it
	anchor *OutputSection
	last   *list.Element // the step of the latest of them
}

type families struct{ code, constants, threadData, data, zeros, notes, relocations, unloaded family }

// orphanage is the script's steps while sections are being added to them.
type orphanage struct {
	*builder
	families
	script      *list.List
	elements    map[*OutputSection]*list.Element
	isWritable  map[string]bool           // by name, whether any orphan is
	latestNotes map[uint64]*OutputSection // by alignment
	searches    int
	sortedNotes bool // an orphan note has been put beside another note
}

func (b *builder) placeOrphans(ids []resolve.SectionID, unused []synthetic.Section) {
	const stored = allocated | hasBytes | loaded
	p := &orphanage{builder: b, script: list.New(), latestNotes: map[uint64]*OutputSection{}, elements: map[*OutputSection]*list.Element{}, families: families{
		code: family{name: ".text", nature: stored | readOnly | code}, constants: family{name: ".rodata", nature: stored | readOnly},
		threadData: family{name: ".tdata", nature: stored | threadLocal}, data: family{name: ".data", nature: stored},
		zeros: family{name: ".bss", nature: allocated}, notes: family{name: ".interp", nature: stored | readOnly},
		unloaded: family{name: ".comment", nature: hasBytes},
	}}
	for _, step := range b.steps {
		if element := p.script.PushBack(step); isOutput(element) {
			p.elements[step.(*OutputSection)] = element
		}
	}
	for _, f := range []*family{&p.code, &p.constants, &p.threadData, &p.data, &p.zeros, &p.notes, &p.unloaded} {
		f.anchor = b.named(f.name)
		if f.anchor != nil {
			f.anchor.expected = f.nature
		}
	}
	p.isWritable = map[string]bool{}
	for _, id := range ids {
		if c := b.Candidate(id); c.Flags&elf.SHF_WRITE != 0 {
			p.isWritable[c.Name] = true
		}
	}
	for _, id := range ids {
		c, name := b.Candidate(id), ""
		if c.File != b.synthetic.Host() && c.File.FirstSection > b.synthetic.Host().FirstSection {
			p.placeUnused(unused)
			unused = nil
		}
		if kind, isSynthetic := b.synthetic.KindOf(id); isSynthetic {
			name = b.synthetic.OrphanName(kind)
		}
		o := p.homeFor(cmp.Or(name, c.Name), c.Name, b.header(id))
		b.take(o, o.orphans(), id)
		b.reportOrphan(c, o.Name)
	}
	p.placeUnused(unused)
	b.steps = b.steps[:0]
	for element := p.script.Front(); element != nil; element = element.Next() {
		b.steps = append(b.steps, element.Value.(script.Statement))
	}
}

func isOutput(element *list.Element) bool {
	_, ok := element.Value.(*OutputSection)
	return ok
}

// placeUnused places the empty tables that GNU ld adds to the first object. They decide where some later orphans go.
func (p *orphanage) placeUnused(unused []synthetic.Section) {
	for _, s := range unused {
		if !p.p.Options.OwnScript {
			return
		}
		name, h := s.Name, elfio.SectionHeader{Type: s.Type, Flags: s.Flags, Align: s.Align, EntrySize: s.EntrySize}
		if s.Type != elf.SHT_PROGBITS {
			name = name[:strings.LastIndexByte(name, '.')] + ".dyn"
		}
		p.homeFor(name, s.Name, h).absorb(s.Name, h)
		p.reportOrphan(sections.Candidate{File: p.synthetic.Host(), Name: s.Name}, name)
	}
}

// homeFor gives the output section of a name that an orphan joins, and makes it if need be.
func (p *orphanage) homeFor(name, inputName string, h elfio.SectionHeader) *OutputSection {
	isCommon := inputName == "COMMON"
	n := natureOf(name, h)
	h.Type = typeToGNU(inputName, h)
	var vacant *OutputSection
	for _, o := range p.byName[name] {
		switch {
		case o.takesNothing():
		case isCommon, o.exists && (o.nature == 0 || (o.nature^n)&(allocated|loaded) == 0 && p.sameType(o.typeSoFar(), h.Type)):
			return o
		case !o.exists:
			vacant = o
		}
	}
	if vacant != nil {
		return vacant
	}
	o := p.newOutput(&script.Section{Name: name})
	o.isOrphan = true
	if p.isWritable[inputName] {
		n &^= readOnly
	}
	if f := p.familyOf(n, h.Type); f != nil && !isCommon {
		if name == buildIDNote && p.synthetic.Has(synthetic.BuildID) {
			n &^= hasBytes
		}
		p.insert(o, f, n, h)
	} else {
		p.elements[o] = p.script.PushBack(o)
	}
	return o
}

func (p *orphanage) sameType(a, b elf.SectionType) bool {
	return p.p.Options.Flat || a == b || min(a, b) == elf.SHT_PROGBITS && max(a, b) == elfio.SectionUnwind
}

// familyOf gives nil for debug information, which goes last.
func (p *orphanage) familyOf(n nature, kind elf.SectionType) *family {
	switch {
	case n&debugging != 0:
		return nil
	case n&allocated == 0:
		return &p.unloaded
	case kind == elf.SHT_NOTE:
		return &p.notes
	case n&threadLocal != 0:
		return &p.threadData
	case n&loaded == 0:
		return &p.zeros
	case n&readOnly == 0:
		return &p.data
	case kind == elf.SHT_REL || kind == elf.SHT_RELA:
		return &p.relocations
	case n&code == 0:
		return &p.constants
	}
	return &p.code
}

// insert adds an orphan's output section to the script. It takes the regions and segments of its anchor.
func (p *orphanage) insert(o *OutputSection, f *family, n nature, h elfio.SectionHeader) {
	if f == &p.relocations && f.anchor == nil {
		f.anchor = p.beforeRelocations()
	} else if named := p.named(f.name); f.anchor == nil && named != o {
		f.anchor = named // an earlier orphan
	}
	anchor := f.anchor
	if anchor == nil && f != &p.relocations {
		var isExact bool
		anchor, isExact = p.mostLike(n, h.Type)
		const mostSearches = 200 // each goes through the whole script
		p.searches++
		if isExact || p.searches > mostSearches {
			f.anchor = anchor
		}
	}
	if anchor != nil && n&allocated != 0 {
		o.region, o.loadRegion, o.headers = anchor.region, anchor.loadRegion, anchor.headers
	}
	o.anchor = anchor
	after := f.last
	if after == nil {
		after = endOfSection(p.script, p.elements[anchor])
	}
	if neighbour, isAmongNotes := p.amongNotes(after, n, h); isAmongNotes {
		after, o.anchor = endOfSection(p.script, p.elements[neighbour]), neighbour
	}
	if after == nil {
		f.last = p.script.PushFront(o)
	} else {
		f.last = p.script.InsertAfter(o, after)
	}
	p.elements[o] = f.last
	if f == &p.notes {
		p.latestNotes[h.Align] = o
	}
}

// outputs goes through the script's output sections so far.
func (p *orphanage) outputs(yield func(*OutputSection) bool) {
	for element := p.script.Front(); element != nil; element = element.Next() {
		if o, ok := element.Value.(*OutputSection); ok && !yield(o) {
			return
		}
	}
}

// endOfSection gives the last step that belongs to an output section, or with nil to the script's start.
// Symbols after a section mark its end, so they belong to it. An assignment to the counter prepares the next
// section, so it does not, except that the first of the script sets where everything starts.
func endOfSection(steps *list.List, section *list.Element) *list.Element {
	end, next, isStart := section, steps.Front(), section == nil
	if section != nil {
		next = section.Next()
	}
	var move *list.Element
	for ; next != nil && !isOutput(next); end, next = next, next.Next() {
		if a, ok := next.Value.(*script.Assignment); ok && a.MovesCounter() && move == nil {
			if !isStart {
				move = next
			}
			isStart = false
		}
	}
	if move == nil || next == nil {
		return end
	}
	if following := next.Value.(*OutputSection); following.hasInput && !following.has(allocated) {
		return end
	}
	return move.Prev()
}

// reportOrphan serves --orphan-handling.
func (b *builder) reportOrphan(c sections.Candidate, output string) {
	mode := b.p.Options.Orphans
	if mode != options.WarnOfOrphans && mode != options.RefuseOrphans {
		return
	}
	file := "ld"
	if c.File != nil {
		file = c.File.Name
	}
	severity, code := diag.Warning, diag.Code("orphan-placed")
	if mode == options.RefuseOrphans {
		severity, code = diag.Error, "orphan-refused"
	}
	b.log.Add(report.New(severity, code, "section", c.Name, "file", file, "output", output))
}

// beforeRelocations finds the anchor of tables of relocations: the last read-only section before any such table.
func (p *orphanage) beforeRelocations() (anchor *OutputSection) {
	rank := func(o *OutputSection) nature { return o.nature & allocated * (1 + o.nature&readOnly) }
	for o := range p.outputs {
		if strings.HasPrefix(o.Name, ".rel") {
			break
		} else if anchor == nil || rank(o) >= rank(anchor) {
			anchor = o
		}
	}
	return anchor
}

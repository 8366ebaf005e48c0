package layout

import (
	"cmp"

	"glasslink/linker/internal/input/script"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/internal/sections"
)

// createPartialOutputs makes the output sections of ld -r, which package synthetic has listed. Each
// starts at address 0, as in any object. A script can still join and order them, and define symbols.
func (b *builder) createPartialOutputs() {
	byPattern, byStatement := make([][]resolve.SectionID, len(b.p.Script.Patterns)), map[*script.Section]*OutputSection{}
	var others []script.Statement
	for _, part := range b.synthetic.Parts {
		o := b.newOutput(cmp.Or(part.Statement, &script.Section{Name: part.Name}))
		var orphans []resolve.SectionID
		for _, id := range part.Sections {
			if pattern := b.patternOf(id); part.Statement != nil && pattern != sections.Orphan {
				byPattern[pattern] = append(byPattern[pattern], id)
			} else {
				orphans = append(orphans, id)
			}
		}
		b.fill(o, byPattern, nil)
		for _, id := range orphans {
			b.take(o, o.orphans(), id)
		}
		o.listSections()
		o.exists, o.carriedFlags, o.Link, o.Info = true, part.Flags, part.Link, part.Info
		b.Outputs, byStatement[part.Statement] = append(b.Outputs, o), o
		if part.Statement == nil {
			others = append(others, o)
		}
	}
	for _, statement := range b.p.Script.Statements {
		switch s := statement.(type) {
		case *script.Insert:
		case *script.Section:
			if o := byStatement[s]; o != nil {
				b.steps = append(b.steps, o)
			} else {
				o = b.newOutput(s) // nothing is in it, but SIZEOF may ask about it
				o.Empty, b.steps = true, append(b.steps, o)
			}
		default:
			b.steps = append(b.steps, s)
		}
	}
	b.steps = append(b.steps, others...)
}

func (b *builder) patternOf(id resolve.SectionID) script.PatternID {
	if kind, isSynthetic := b.synthetic.KindOf(id); isSynthetic {
		return b.synthetic.PatternOf(kind)
	}
	return b.selection.Patterns[id]
}

package layout

import (
	"debug/elf"
	"slices"

	"glasslink/linker/internal/report"
)

// With PHDRS the script lists the program headers itself, and the linker adds none. ":name" after an output
// section puts it in a segment. A section without that goes wherever the one before it went.

func (c *counter) listScriptsSegments() {
	var inherited []string // as in GNU ld, it is not reset between one header and the next
	if i := slices.IndexFunc(c.Outputs, func(o *OutputSection) bool { return o.headers != nil && !o.isWithdrawn }); i >= 0 {
		inherited = c.Outputs[i].headers
	}
	for _, h := range c.p.Script.Headers {
		s := c.addSegment(h.Type)
		s.hasFileHeader, s.hasProgramHeaders, s.where = h.FileHeader, h.ProgramHeaders, h.Span
		if h.Flags != nil {
			s.setFlags(elf.ProgFlag(c.evaluate(h.Flags).address()))
		}
		if h.LoadAddress != nil {
			s.LoadAddress, s.hasLoadAddress = c.evaluate(h.LoadAddress).address(), true
		}
		for _, o := range c.Outputs {
			if o.isWithdrawn {
				continue
			} else if o.headers != nil {
				inherited = o.headers
			} else if o.statement.NoLoad || !o.has(allocated) || h.Type == elf.PT_INTERP {
				continue
			}
			if !o.Empty && slices.Contains(inherited, h.Name) && (o.has(allocated) || h.Type != elf.PT_LOAD) {
				s.Outputs = append(s.Outputs, o)
			}
		}
		byLoadAddress(s.Outputs)
	}
	c.checkScriptsSegments(inherited != nil)
}

func (b *builder) checkScriptsSegments(anyIsUsed bool) {
	if !anyIsUsed && len(b.inMemory()) > 0 {
		b.complain(b.Segments[0].where.Blame(report.Error("segments-unused")))
	}
	hasPlainLoad := false
	for _, s := range b.Segments {
		hasHeaders := s.hasFileHeader || s.hasProgramHeaders
		if s.Type == elf.PT_LOAD && hasHeaders && hasPlainLoad {
			b.complain(s.where.Blame(report.Error("headers-not-first")))
		}
		hasPlainLoad = hasPlainLoad || s.Type == elf.PT_LOAD && !hasHeaders
	}
}

// checkSegmentNames reports a :name that PHDRS lacks, even if there is no PHDRS.
func (b *builder) checkSegmentNames() {
	known := map[string]bool{"NONE": true}
	for _, h := range b.p.Script.Headers {
		known[h.Name] = true
	}
	for _, o := range b.all {
		for _, name := range o.statement.Headers {
			if !known[name] && o.exists {
				b.log.Add(o.statement.Tail.Blame(report.Error("unknown-segment", "section", o.Name, "segment", name)))
			}
		}
	}
}

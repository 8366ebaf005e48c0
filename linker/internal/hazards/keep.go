package hazards

import (
	"debug/elf"
	"slices"
	"strings"

	"glasslink/linker/diag"
	"glasslink/linker/internal/evidence"
	"glasslink/linker/internal/report"
	"glasslink/linker/record"
)

// --gc-sections follows relocations, and none leads to a table that hardware reads, or that code reaches
// only by the symbols at its ends. Only KEEP saves those.

// isOrdinary tells whether a section is the kind that --gc-sections is there to drop.
func isOrdinary(s *record.Section) bool {
	name := s.Name + "."
	return s.Flags&elf.SHF_TLS != 0 || s.Type == elf.SHT_NOBITS || evidence.Family(name) != "" ||
		slices.ContainsFunc([]string{".eh_frame.", ".gcc_except_table.", ".gnu.", ".note.", ".ldata.", ".lrodata.", ".tm_clone_table."}, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

func isConstructorList(s *record.Section) bool {
	return s.Type == elf.SHT_INIT_ARRAY || s.Type == elf.SHT_PREINIT_ARRAY || strings.HasPrefix(s.Name, ".ctors")
}

func isReadByHardware(s *record.Section) bool {
	return slices.ContainsFunc([]string{"vector", "reset", "signature"}, func(word string) bool { return strings.Contains(strings.ToLower(s.Name), word) })
}

// collected finds the sections that a pattern asks for by name, and that --gc-sections dropped first.
func (n *inspection) collected() {
	for i := range n.Script.Statements {
		pattern := &n.Script.Statements[i]
		if len(pattern.Unused) == 0 || !n.IsWritten(pattern.Span) || n.Statement(pattern.Open).Placing.Discards {
			continue
		}
		start, end := n.boundsAround(record.StatementID(i))
		for _, id := range pattern.Unused {
			s := &n.Sections[id]
			if s.InputSize == 0 || s.Flags&elf.SHF_ALLOC == 0 || isOrdinary(s) || n.told[s.Name] || s.File == record.None || !n.IsUserFile(s.File) {
				continue
			}
			n.told[s.Name] = true
			d := report.New(diag.Caution, "collected-without-keep", "section", n.SectionName(id), "size", s.InputSize)
			isTable := start != "" && end != "" && s.Flags&elf.SHF_EXECINSTR == 0
			if isTable {
				note(d, "bounds-keep-nothing", "start", start, "end", end)
			} else if isConstructorList(s) {
				note(d, "constructors-lost")
			}
			n.noteKeep(d, s)
			n.add(isTable || isConstructorList(s) || isReadByHardware(s) || string(n.contents(s)) == signature, pattern.Span, d)
			break
		}
	}
}

// boundsAround gives the symbols on each side of a pattern, if code uses both and only a table lies between them.
func (n *inspection) boundsAround(pattern record.StatementID) (start, end string) {
	nearest := func(step record.StatementID) string {
		const reach = 8
		for id := pattern + step; id >= 0 && int(id) < len(n.Script.Statements) && (id-pattern)*step <= reach; id += step {
			s := n.Statement(id)
			if n.isUsed(s) {
				return s.Name
			}
			isAnother := s.Kind == record.OpenSection && step > 0 || s.Kind == record.CloseSection && step < 0
			if text := n.Script.Text(s.Span); isAnother || s.Kind == record.TakeSections && slices.ContainsFunc([]string{"(.text", "(.data", "(.rodata", "(.bss"}, func(usual string) bool { return strings.Contains(text, usual) }) {
				break
			}
		}
		return ""
	}
	return nearest(-1), nearest(+1)
}

func (n *inspection) noteKeep(d *diag.Diagnostic, s *record.Section) {
	pattern := "*(" + report.InScript(s.Name) + ")"
	if span := n.Statement(s.Statement).Span; n.IsWritten(span) && !isOrdinary(s) {
		pattern = strings.Join(strings.Fields(n.Script.Text(span)), " ")
	}
	note(d, "write-keep", "pattern", pattern)
}

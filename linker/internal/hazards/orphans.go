package hazards

import (
	"cmp"
	"debug/elf"
	"slices"
	"strings"

	"glasslink/linker/diag"
	"glasslink/linker/internal/evidence"
	"glasslink/linker/internal/report"
	"glasslink/linker/record"
)

// The linker puts an orphan after the output section that is most like it. The script's symbols know nothing
// of that, so the orphan may lie outside the bounds that were meant to enclose it, or inside others.

// isBookkeeping tells whether a section is one that tools make unasked, and that a kernel does not read.
func isBookkeeping(s *record.Section) bool {
	return s.Type == elf.SHT_NOTE || strings.HasPrefix(s.Name, ".eh_frame") || s.Name == ".got.plt" || s.Name == ".comment"
}

// marks are the script's symbols that code uses to find its own memory. Each is nil if there is none.
type marks struct {
	endOf            map[string]*record.Statement // by family, such as .data
	bssStart, bssEnd *record.Statement
	end              *record.Statement // of everything
	ids              map[*record.Statement]record.StatementID
}

// isBefore tells whether a mark precedes a section both in the script and in memory. ROM may lie above the end of RAM.
func (m marks) isBefore(mark *record.Statement, s *record.Section) bool {
	return mark != nil && m.ids[mark] < s.Statement && mark.Value <= s.Address
}

// findMarks goes by a symbol's name together with its place in the script.
func (n *inspection) findMarks() marks {
	m := marks{endOf: map[string]*record.Statement{}, ids: map[*record.Statement]record.StatementID{}}
	var section string // the latest of the user's that takes memory
	var edata *record.Statement
	for i := range n.Script.Statements {
		s := &n.Script.Statements[i]
		if !n.IsWritten(s.Span) {
			continue
		}
		if s.Kind == record.OpenSection && (s.Placing.Allocated || s.Name == ".bss") {
			section, m.end = s.Name, nil
		}
		if !n.isUsed(s) || !slices.ContainsFunc(s.Working.Names, func(v record.NamedValue) bool { return v.Text == "." }) && s.Working.Text != "." {
			continue
		}
		m.ids[s] = record.StatementID(i)
		name, kind := strings.ToLower(strings.ReplaceAll(s.Name, "_", "")), strings.TrimPrefix(section, ".")
		switch name {
		case "sbss", "bssstart", "bssbegin", "startbss":
			m.bssStart = s
		case "e" + kind, kind + "end", "end" + kind:
			m.endOf[section] = s
		case "end", "kernelend", "endkernel", "kernend", "imageend":
			m.end = s
		}
		if name == "edata" {
			edata = s
		}
	}
	m.bssEnd = cmp.Or(m.endOf[".bss"], m.end)
	// Unix's way is to clear from edata to end. Where .data is copied from ROM, edata serves for that instead.
	if edata != nil && m.bssStart == nil && m.endOf[".bss"] == nil && m.end != nil && strings.TrimLeft(m.end.Name, "_") == "end" {
		m.bssStart = edata
	}
	return m
}

// orphans finds those that lie on the wrong side of a mark, and those that a pattern only just misses.
func (n *inspection) orphans() {
	m := n.findMarks()
	for i := range n.Sections {
		id, s := record.SectionID(i), &n.Sections[i]
		if !n.IsOrphan(id) || n.told[s.Name] || isBookkeeping(s) || s.Flags&elf.SHF_TLS != 0 {
			continue
		}
		name, address, end := n.SectionName(id), report.Hex(s.Address), m.endOf[evidence.Family(s.Name)]
		var d *diag.Diagnostic
		switch pattern := n.PatternForFamily(s.Name); {
		case s.Type != elf.SHT_NOBITS && m.bssStart != nil && m.bssEnd != nil && m.bssStart.Value <= s.Address && s.Address < m.bssEnd.Value:
			d = n.add(true, m.bssStart.Span, report.New(diag.Caution, "orphan-among-zeros", "section", name, "address", address, "start", m.bssStart.Name, "end", m.bssEnd.Name))
		case m.isBefore(m.end, s):
			d = n.add(true, m.end.Span, report.New(diag.Caution, "orphan-after-end", "section", name, "address", address, "end", m.end.Name, "value", report.Hex(m.end.Value)))
		case m.isBefore(end, s):
			d = report.New(diag.Caution, "orphan-outside-bounds", "section", name, "address", address, "end", end.Name, "family", evidence.Family(s.Name))
			n.add(s.Flags&elf.SHF_WRITE != 0, end.Span, d)
		case pattern != nil && !n.told[evidence.Family(s.Name)+".*"]: // one cure serves a whole family
			d = n.add(false, pattern.Span, report.New(diag.Caution, "pattern-misses", "section", name, "address", address, "family", evidence.Family(s.Name)))
			n.told[evidence.Family(s.Name)+".*"] = true
		default:
			continue
		}
		n.told[s.Name] = true
		n.noteOrphanCure(d, s.Name)
	}
}

func (n *inspection) noteOrphanCure(d *diag.Diagnostic, orphan string) {
	if pattern := n.PatternForFamily(orphan); pattern != nil {
		note(d, "widen-pattern", "line", n.Line(pattern.Span), "pattern", n.Quote(pattern.Span), "family", evidence.Family(orphan), "section", orphan)
	} else if orphan == "COMMON" {
		note(d, "orphan-is-common")
	} else {
		note(d, "orphan-has-no-line", "section", orphan, "name", report.InScript(orphan))
	}
}

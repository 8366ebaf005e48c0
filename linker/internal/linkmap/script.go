package linkmap

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"glasslink/linker/internal/report"
	"glasslink/linker/record"
)

// regions prints what MEMORY declared.
func (p *printer) regions() {
	width := len(p.address(0))
	fmt.Fprintf(p, "\nMemory Configuration\n\n%-16s %-18s %-18s Attributes\n", "Name", "Origin", "Length")
	row := func(name string, origin, length uint64, attributes string) {
		line := fmt.Sprintf("%-16s %-18s %-18s %s", name, p.address(origin), p.address(length), attributes)
		fmt.Fprintln(p, strings.TrimRight(line, " "))
	}
	if p.Script != nil {
		for _, r := range p.Script.Regions {
			row(r.Name, r.Origin, r.Length, r.Attributes)
		}
	}
	row("*default*", 0, ^uint64(0)>>(64-4*(width-len("0x"))), "")
}

// statements prints the script, with what each statement did.
func (p *printer) statements() {
	if p.Script == nil {
		return
	}
	p.symbolsIn = map[record.SectionID][]*record.Symbol{}
	for i := range p.Symbols {
		if s := &p.Symbols[i]; !s.Local && s.HasAddress {
			p.symbolsIn[s.Section] = append(p.symbolsIn[s.Section], s)
		}
	}
	for i := range p.Script.Statements {
		if s := &p.Script.Statements[i]; s.Skipped != record.Withdrawn {
			p.statement(s)
		}
	}
	for _, table := range p.Outputs {
		if table.Statement == record.None {
			p.WriteByte('\n')
			p.line(table.Name, table.Address, table.Size, "")
			p.inputSections(table.Sections)
		}
	}
	p.WriteString("\nSymbols outside any input section\n\n")
	p.symbols(record.None)
}

func (p *printer) statement(s *record.Statement) {
	text := strings.TrimRight(strings.Join(strings.Fields(p.Script.Text(s.Span)), " "), ";,")
	switch s.Kind {
	case record.OpenSection:
		p.openSection(s)
	case record.TakeSections:
		if text != "" {
			fmt.Fprintf(p, " %s\n", text)
		}
		p.inputSections(s.Took)
	case record.PutData:
		p.line("", s.Before, s.After-s.Before, " "+text)
	case record.SetFill:
		fmt.Fprintf(p, " FILL mask 0x%x\n", s.Bytes)
	case record.AssignSymbol, record.MoveCounter, record.Assertion:
		value := p.address(s.Value)
		if s.Skipped == record.Unwanted {
			value = fmt.Sprintf("%-*s", len(value), "[!provide]")
		}
		if s.Kind == record.AssignSymbol && !strings.Contains(text, s.Name) { // OVERLAY implies it
			text = "PROVIDE (" + s.Name + ")"
		}
		fmt.Fprintf(p, "%16s%s%16s%s\n", "", value, "", text)
		if s.Kind == record.MoveCounter && s.Open != record.None && s.After > s.Before {
			p.line(" *fill*", s.Before, s.After-s.Before, "")
		}
	}
}

func (p *printer) openSection(s *record.Statement) {
	p.WriteByte('\n')
	switch place := s.Placing; {
	case place.By == "": // nothing is in it
		fmt.Fprintln(p, s.Name)
	case place.LoadAddress != place.Address:
		p.line(s.Name, place.Address, place.Size, " load address "+p.address(place.LoadAddress))
	default:
		p.line(s.Name, place.Address, place.Size, "")
	}
}

func (p *printer) inputSections(ids []record.SectionID) {
	for _, id := range ids {
		s := &p.Sections[id]
		if s.Fate == record.Discarded {
			continue
		}
		if s.Padding > 0 {
			p.line(" *fill*", s.Address-s.Padding, s.Padding, "")
		}
		p.line(" "+s.Name, s.Address, s.Size, " "+p.fileName(s.File))
		p.symbols(id)
	}
}

func (p *printer) symbols(section record.SectionID) {
	slices.SortStableFunc(p.symbolsIn[section], func(a, b *record.Symbol) int { return cmp.Compare(a.Address, b.Address) })
	for _, s := range p.symbolsIn[section] {
		fmt.Fprintf(p, "%16s%s%16s%s\n", "", p.address(s.Address), "", report.Display(s.Name))
	}
}

// MemoryUsage gives the table of --print-memory-usage.
func MemoryUsage(regions []record.Region) string {
	size := func(bytes uint64) string {
		for i, unit := range []string{"GB", "MB", "KB"} {
			if shift := 30 - 10*i; bytes%(1<<shift) == 0 {
				return fmt.Sprintf("%10d %s", bytes>>shift, unit)
			}
		}
		return fmt.Sprintf(" %10d B", bytes)
	}
	table := []string{"Memory region         Used Size  Region Size  %age Used"}
	for _, r := range regions {
		row := fmt.Sprintf("%16s: %s%s", r.Name, size(r.Used), size(r.Length))
		if r.Length > 0 {
			row += fmt.Sprintf("    %6.2f%%", 100*float64(r.Used)/float64(r.Length))
		}
		table = append(table, row)
	}
	return strings.Join(table, "\n") + "\n"
}

// Package linkmap prints a link's record in the layout of GNU ld's -Map and --cref.
package linkmap

import (
	"bytes"
	"cmp"
	"debug/elf"
	"fmt"
	"slices"

	"glasslink/linker/internal/report"
	"glasslink/linker/record"
)

type printer struct {
	bytes.Buffer
	*record.Record
	symbolsIn map[record.SectionID][]*record.Symbol
}

// column prints text padded to a width. Text too long for that gets a line of its own, as in GNU ld's maps.
func (p *printer) column(text string, width int) {
	if len(text) >= width-1 {
		fmt.Fprintln(p, text)
		text = ""
	}
	fmt.Fprintf(p, "%-*s", width, text)
}

func (p *printer) address(value uint64) string {
	if p.Machine == elf.EM_386 {
		return fmt.Sprintf("%#08x", value)
	}
	return fmt.Sprintf("%#016x", value)
}

func (p *printer) fileName(id record.FileID) string {
	if id == record.None {
		return "linker stubs"
	}
	return p.Files[id].Name
}

// Map says why each file is in the link, and where each section and global symbol went.
func Map(r *record.Record, output, format string) []byte {
	p := &printer{Record: r}
	p.reasons("Archive member included", record.PullMember, record.PullForCommon, record.PullWhole)
	p.reasons("\nAs-needed library included", record.AddShared)
	p.commons()
	p.discarded()
	p.regions()
	p.WriteString("\nLinker script and memory map\n\n")
	for _, f := range r.Files {
		if f.Kind != record.MemberFile {
			fmt.Fprintln(p, "LOAD", f.Name)
		}
	}
	p.statements() // script.go
	fmt.Fprintf(p, "OUTPUT(%s %s)\n", output, format)
	return p.Bytes()
}

func (p *printer) reasons(heading string, actions ...record.Action) {
	for _, step := range p.Steps {
		if !slices.Contains(actions, step.Action) || step.Action == record.AddShared && step.Symbol == record.None {
			continue
		}
		if heading != "" {
			fmt.Fprintf(p, "%s to satisfy reference by file (symbol)\n\n", heading)
			heading = ""
		}
		p.column(p.fileName(step.File), 30)
		if step.By != record.None {
			p.WriteString(p.fileName(step.By) + " ")
		}
		if step.Symbol == record.None {
			p.WriteString("(--whole-archive)\n")
		} else {
			fmt.Fprintf(p, "(%s)\n", report.Display(p.Symbols[step.Symbol].Name))
		}
	}
}

func (p *printer) commons() {
	heading := "\nAllocating common symbols\nCommon symbol       size              file\n\n"
	for _, s := range p.Symbols {
		if s.State == record.Common && s.HasAddress {
			p.WriteString(heading)
			heading = ""
			p.column(s.Name, 20)
			fmt.Fprintf(p, "%-#18x%s\n", s.Size, p.fileName(s.Mentions[s.Winner].File))
		}
	}
}

func (p *printer) discarded() {
	heading := "\nDiscarded input sections\n\n"
	for _, s := range p.Sections {
		if s.Fate == record.Duplicate || s.Fate == record.Unused || s.Fate == record.Discarded || s.Fate == record.Consumed || s.Fate == record.Stripped {
			p.WriteString(heading)
			heading = ""
			p.line(" "+s.Name, 0, s.InputSize, " "+p.fileName(s.File))
		}
	}
}

func (p *printer) line(name string, address, size uint64, rest string) {
	p.column(name, 16)
	fmt.Fprintf(p, "%s %#10x%s\n", p.address(address), size, rest)
}

// CrossReference lists each global symbol with the file that defines it, then those that use it.
func CrossReference(r *record.Record) []byte {
	const width = 50
	p := &printer{Record: r}
	fmt.Fprintf(p, "\nCross Reference Table\n\n%-*sFile\n", width, "Symbol")
	symbols := slices.DeleteFunc(slices.Clone(r.Symbols), func(s record.Symbol) bool { return s.Local })
	slices.SortFunc(symbols, func(a, b record.Symbol) int { return cmp.Compare(a.Name, b.Name) })
	for _, s := range symbols {
		name := report.Display(s.Name)
		for _, defining := range []bool{true, false} {
			for _, m := range slices.Backward(s.Mentions) {
				if m.File != record.None && defining == (m.Rule != record.Reference) {
					fmt.Fprintf(p, "%-*s %s\n", width-1, name, p.fileName(m.File))
					name = ""
				}
			}
		}
	}
	return p.Bytes()
}

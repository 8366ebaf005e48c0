package listing

import (
	"debug/elf"
	"fmt"
	"path"
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/disasm"
	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/objfile"
	"glasslink/internal/origin"
	"glasslink/internal/selection"
	"glasslink/internal/view"
)

var msgDisassembly = lang.M("Disassembly", "反汇编")

// maxLookBehind bounds how far back decoding starts. A stripped file has no label to start from, but x86
// decoding finds the instruction boundaries again within a few instructions.
const maxLookBehind = 4096

// Bits is 64 for x86-64 code and 32 for i386.
func (f File) Bits() int {
	if f.Machine == elf.EM_386 {
		return 32
	}
	return 64
}

// instructionStart is where the instruction that covers an offset of a section begins.
func (f File) instructionStart(s *objfile.Section, offset uint64) uint64 {
	at := offset - min(offset, maxLookBehind)
	if label := f.LabelBefore(s.Index, offset); label != nil {
		at = max(at, f.OffsetInSection(label))
	}
	for {
		next := at + uint64(disasm.Length(s.Data[at:], f.Bits()))
		if next > offset {
			return at
		}
		at = next
	}
}

// Instructions decodes the instructions that cover a part of a section. It gives none of 16-bit code.
func (f File) Instructions(s *objfile.Section, part Span) []disasm.Instruction {
	if f.has16BitCode(s) {
		return nil
	}
	return f.decode(s, part)
}

// IsOperand reports whether a field lies inside one of some instructions, after its first byte. If a
// relocation's does not, the bytes are data or were decoded wrongly.
func IsOperand(s *objfile.Section, list []disasm.Instruction, field Span) bool {
	return slices.ContainsFunc(list, func(in disasm.Instruction) bool {
		return in.Address-s.Address < field.Start && field.End <= in.End()-s.Address
	})
}

func (f File) decode(s *objfile.Section, part Span) []disasm.Instruction {
	part.End = min(part.End, uint64(len(s.Data)))
	if part.Start >= part.End || !f.IsX86() {
		return nil
	}
	var list []disasm.Instruction
	for at := f.instructionStart(s, part.Start); at < part.End; {
		in := disasm.Decode(s.Data[at:], s.Address+at, f.Bits())
		// No instruction runs into a label: what comes before one may be data or padding.
		if label := f.LabelBefore(s.Index, at+uint64(len(in.Bytes))-1); label != nil && f.OffsetInSection(label) > at {
			in = disasm.Decode(s.Data[at:f.OffsetInSection(label)], s.Address+at, f.Bits())
		}
		list = append(list, in)
		at += uint64(len(in.Bytes))
	}
	return list
}

// Text is an instruction of a section, with its target named.
func (f File) Text(s *objfile.Section, in disasm.Instruction) string {
	return display.Printable(in.Text(func(target uint64) string {
		if f.Type == elf.ET_REL {
			return f.NameOfOffset(s.Index, target)
		}
		if name := f.slotName(target); name != "" {
			return objfile.Demangle(name) + "@got"
		}
		if holder := f.SectionAt(target); holder != nil {
			if name := f.stubName(holder, target-holder.Address); name != "" {
				return name
			}
		}
		return f.NameOfAddress(target)
	}))
}

// slotName is the symbol whose address the loader puts in the GOT slot at an address, or "".
func (f File) slotName(address uint64) string {
	if s := f.SectionAt(address); s != nil && strings.HasPrefix(s.Name, ".got") {
		if r := f.RelocationAt(s.Index, address-s.Address); r != nil && f.SymbolOf(r) != nil {
			return f.SymbolOf(r).Name
		}
	}
	return ""
}

// stubName names the PLT entry that begins at an offset of a section, as NAME@plt. The name is that of the
// GOT slot through which the entry jumps.
func (f File) stubName(s *objfile.Section, offset uint64) string {
	if !strings.HasPrefix(s.Name, ".plt") || offset%8 != 0 || offset >= uint64(len(s.Data)) {
		return ""
	}
	jump := disasm.Decode(s.Data[offset:], s.Address+offset, f.Bits())
	if next := jump.End() - s.Address; strings.HasPrefix(jump.Mnemonic, "endbr") && next < uint64(len(s.Data)) {
		jump = disasm.Decode(s.Data[next:], jump.End(), f.Bits())
	}
	if !strings.HasSuffix(jump.Mnemonic, "jmp") || len(jump.Bytes) < 6 {
		return ""
	}
	slot := jump.Target
	if jump.Refers == disasm.Nowhere { // i386: an address, or an offset from the GOT in %ebx
		operand := f.Order.Uint32(jump.Bytes[len(jump.Bytes)-4:])
		for _, e := range f.Dynamic() {
			if e.Tag == elf.DT_PLTGOT && strings.HasSuffix(jump.Operands, "(%ebx)") {
				operand += uint32(e.Value)
			}
		}
		slot = uint64(operand)
	}
	if name := f.slotName(slot); name != "" {
		return objfile.Demangle(name) + "@plt"
	}
	return ""
}

// Reference writes what a relocation refers to as objdump -C does: "sum-0x4".
func (f File) Reference(r *objfile.Relocation) string {
	name := objfile.Demangle(f.Referent(r))
	if r.Addend != 0 && r.HasAddend() {
		return fmt.Sprintf("%s%+#x", name, r.Addend)
	}
	return name
}

// Referent is the name of a relocation's symbol as the file has it, or "".
func (f File) Referent(r *objfile.Relocation) string {
	if s := f.SymbolOf(r); s != nil {
		return s.Name
	}
	return ""
}

// Code draws the instructions of a part of a section, with labels, source lines and the fields that
// relocations patch.
func (f File) Code(c *view.Context, s *objfile.Section, part Span) g.Node {
	if f.MayBe16Bit(c, s) {
		return f.undecoded(c, s, part)
	}
	list := f.Instructions(s, part)
	spans := make([]Span, len(list))
	for i, in := range list {
		spans[i] = Span{in.Address - s.Address, in.End() - s.Address}
	}
	return f.table(c, s, spans, func(i int) string { return f.Text(s, list[i]) })
}

// table draws a row for each span of a section, with a text beside its bytes.
func (f File) table(c *view.Context, s *objfile.Section, spans []Span, text func(row int) string) g.Node {
	var rows []g.Node
	var lastLine objfile.Line
	selectedIn, selected := f.Within(c.Selection)
	revealed, sources := false, c.Origins.Of(f.Data)
	for row, here := range spans {
		marked := selectedIn == s.Index && c.Selection.Kind != selection.Section && selected.Overlaps(here)
		lit := c.Lights(f.Name, s.Offset+here.Start, s.Offset+here.End)
		rows = append(rows, f.labelRow(c, s, here.Start))
		if line, ok := f.LineAt(s.Index, here.Start); ok && line != lastLine {
			rows, lastLine = append(rows, sourceRow(c, sources, line)), line
		}
		relocations := f.RelocationsBetween(s.Index, here.Start, here.End)
		rows = append(rows, h.Tr(
			g.If(lit || marked && c.Selection.Kind != selection.Symbol, h.Class("selected")),
			g.If((lit || marked) && !revealed, view.Reveal(view.Select(c.Chosen()).String())),
			h.Td(h.Class("address"), c.Jump(view.Select(SelectByte(f.Name, s.Offset+here.Start)), g.Textf("%x", s.Address+here.Start))),
			h.Td(Bytes(s.Data[here.Start:here.End], func(i int) bool { return f.RelocationAt(s.Index, here.Start+uint64(i)) != nil })),
			h.Td(h.Class("instruction"), g.Text(text(row)))))
		revealed = revealed || lit || marked
		for _, r := range relocations {
			rows = append(rows, h.Tr(h.Class("hole-row"), h.Td(), h.Td(h.ColSpan("2"),
				c.Pick(f.SelectRelocation(&r), BothForms(f.Referent(&r)), g.Textf("↳ %x: %s %s", r.Offset, f.RelocationName(r.Type), display.Printable(f.Reference(&r)))))))
		}
	}
	return Scroll(c, msgDisassembly, h.Table(h.Class("code"), h.TBody(rows...)))
}

func (f File) labelRow(c *view.Context, s *objfile.Section, offset uint64) g.Node {
	var label g.Node
	if symbol := f.LabelBefore(s.Index, offset); symbol != nil && f.OffsetInSection(symbol) == offset {
		label = c.Pick(f.SelectSymbol(symbol), BothForms(symbol.Name), g.Text("<"+display.Printable(objfile.Demangle(symbol.Name))+">:"))
	} else if name := f.stubName(s, offset); name != "" {
		label = g.Text("<" + display.Printable(name) + ">:")
	} else {
		return nil
	}
	return h.Tr(h.Class("label-row"), h.Td(h.ColSpan("3"), label))
}

// sourceRow names a source line, and quotes it if it can.
func sourceRow(c *view.Context, sources origin.Sources, line objfile.Line) g.Node {
	quoted, note := c.SourceLine(sources, line.File, line.Number)
	return h.Tr(h.Class("source-row"), h.Td(h.ColSpan("3"),
		h.Span(h.Class("muted"), g.Textf("%s:%d ", display.Printable(path.Base(line.File)), line.Number)), g.Text(display.Printable(quoted)), note))
}

// Quote shows the instruction that covers some bytes of a section, with those bytes marked.
func (f File) Quote(c *view.Context, s *objfile.Section, part Span) g.Node {
	if !s.IsCode() || f.MayBe16Bit(c, s) {
		return nil
	}
	list := f.Instructions(s, part)
	if part.End-part.Start > 1 && !IsOperand(s, list, part) {
		return nil
	}
	var lines g.Group
	for _, in := range list {
		marked := func(i int) bool { return part.Holds(in.Address - s.Address + uint64(i)) }
		lines = append(lines, h.P(h.Class("quote"), Bytes(in.Bytes, marked), h.Br(), g.Text(f.Text(s, in))))
	}
	return lines
}

// Bytes draws bytes in hex, and marks those of a relocation's field.
func Bytes(data []byte, inField func(i int) bool) g.Node {
	var runs g.Group
	for start, end := 0, 0; start < len(data); start = end {
		for end < len(data) && inField(end) == inField(start) {
			end++
		}
		run := g.Text(display.HexBytes(data[start:end]))
		if inField(start) {
			run = h.Mark(h.Class("hole"), run)
		}
		runs = append(runs, g.If(start > 0, g.Text(" ")), run)
	}
	return h.Span(h.Class("bytes"), runs)
}

package listing

import (
	"bytes"
	"debug/elf"
	"slices"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/lang"
	"glasslink/internal/objfile"
	"glasslink/internal/view"
	"glasslink/linker/record"
)

// The same bytes are other instructions in 16-bit mode. An ELF file does not say where .code16 was in force,
// and boot code often changes mode in the middle of a section. So a section that shows signs of it is not decoded.

var msgSixteenBit = lang.M("This section seems to have 16-bit code. An ELF file does not mark where such code starts and ends, so only the bytes are shown. objdump -d -M i8086 reads them all as 16-bit code.",
	"这个节看来含有 16 位代码。ELF 文件不记录哪些字节是 16 位代码，所以这里只显示字节。objdump -d -M i8086 会把它们全部当作 16 位代码来反汇编。")

// bootAddress is where a BIOS starts a boot sector, in 16-bit mode.
const bootAddress = 0x7c00

// has16BitCode reports whether the file itself shows signs of 16-bit code in a section.
func (f File) has16BitCode(s *objfile.Section) bool {
	found, done := f.sixteenBit[s.Index]
	if !done && s.IsCode() {
		found = s.Address == bootAddress || slices.ContainsFunc(f.RelocationsOf(s.Index), func(r objfile.Relocation) bool {
			// In 16-bit code, the prefix 66 gives an instruction a 32-bit operand.
			isPrefixed := r.Size == 4 && r.Place >= 2 && r.Place < uint64(len(s.Data)) && s.Data[r.Place-2] == 0x66
			field := Span{r.Place, r.Place + r.Size}
			return r.Size == 2 || isPrefixed && !IsOperand(s, f.decode(s, field), field)
		})
		f.sixteenBit[s.Index] = found
	}
	return found
}

// MayBe16Bit reports whether a section may have 16-bit code. An output has lost its relocations, so the link's inputs are asked.
func (f File) MayBe16Bit(c *view.Context, s *objfile.Section) bool {
	if f.has16BitCode(s) {
		return true
	}
	if !s.IsCode() || f.Type != elf.ET_EXEC || c.Link == nil || c.Link.Record == nil || !bytes.Equal(f.Data, c.Link.Output.Data) {
		return false
	}
	const mostInputs = 64 // boot code is small, and a large program is not worth the search
	r := c.Link.Record
	i := slices.IndexFunc(r.Outputs, func(o record.Output) bool { return o.Name == s.Name && o.Address == s.Address })
	return i >= 0 && len(r.Outputs[i].Sections) <= mostInputs && slices.ContainsFunc(r.Outputs[i].Sections, func(id record.SectionID) bool {
		section := &r.Sections[id]
		if section.File == record.None {
			return false
		}
		input := Open("", r.Files[section.File].Data)
		return input.has16BitCode(input.Section(section.Index))
	})
}

// undecoded draws a part of a section as rows of bytes, which break at each label.
func (f File) undecoded(c *view.Context, s *objfile.Section, part Span) g.Node {
	const perRow = 8
	var rows []Span
	for at := part.Start; at < min(part.End, uint64(len(s.Data))); at++ {
		label := f.LabelBefore(s.Index, at)
		if n := len(rows); n == 0 || at-rows[n-1].Start == perRow || label != nil && f.OffsetInSection(label) == at {
			rows = append(rows, Span{Start: at})
		}
		rows[len(rows)-1].End = at + 1
	}
	return g.Group{h.P(h.Class("note"), c.T(msgSixteenBit)), f.table(c, s, rows, func(int) string { return "" })}
}

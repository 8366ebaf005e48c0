package sections

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"

	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/resolve"
)

// .eh_frame tells an unwinder how to find each function's caller. It is a row of records, each
// starting with its length. An FDE describes one function, and points back to a CIE that holds what
// many functions have in common. A length of zero ends the list.

type frameSection struct {
	id      resolve.SectionID
	file    *resolve.File // nil for the linker's own
	align   uint64
	data    []byte
	records []frameRecord
}

type frameRecord struct {
	at, size uint32
	used     uint32 // size less the trailing padding
	cie      int32  // for an FDE, the index of its CIE; otherwise isCIE or isTerminator
	function resolve.SectionID
	relocs   []elfio.Reloc

	// What a CIE says of its FDEs.
	addressSize     uint8
	hasAugmentation bool
}

const (
	isCIE        = -1
	isTerminator = -2
)

// FrameAddressOffset is where an FDE holds its function's address.
const FrameAddressOffset = 8

func parseFrames(f *resolve.File, i int) (*frameSection, bool) {
	table := f.Object.Relocs(i)
	relocs := make([]elfio.Reloc, table.Count)
	for n := range relocs {
		relocs[n] = table.At(n)
		if int(relocs[n].Symbol) >= f.Object.NumSymbols {
			return nil, false
		}
	}
	slices.SortStableFunc(relocs, func(a, b elfio.Reloc) int { return cmp.Compare(a.Offset, b.Offset) })
	s := &frameSection{id: f.SectionID(i), file: f, align: f.Object.Section(i).Align, data: f.Object.Contents(i)}
	s.records = make([]frameRecord, 0, len(relocs)+1)
	return s, s.parse(relocs, f.Object.Class)
}

func (s *frameSection) parse(relocs []elfio.Reloc, class elfio.Class) bool {
	for at := uint64(0); at < uint64(len(s.data)); {
		if !elfio.Fits(at, 4, uint64(len(s.data))) {
			return false
		}
		size := 4 + uint64(binary.LittleEndian.Uint32(s.data[at:]))
		if size%4 != 0 || !elfio.Fits(at, size, uint64(len(s.data))) {
			return false
		}
		inside := 0
		for inside < len(relocs) && relocs[inside].Offset < at+size {
			inside++
		}
		r := frameRecord{at: uint32(at), size: uint32(size), used: 4, cie: isTerminator, function: resolve.None, relocs: relocs[:inside]}
		if size > 4 && !s.parseRecord(&r, class) {
			return false
		}
		s.records, relocs, at = append(s.records, r), relocs[inside:], at+size
	}
	return true
}

func (s *frameSection) parseRecord(r *frameRecord, class elfio.Class) bool {
	c := &cursor{data: s.data[r.at:][:r.size], at: 8}
	back := binary.LittleEndian.Uint32(c.data[4:])
	r.cie = isCIE
	if back == 0 {
		c.readCIE(r, class)
	} else {
		index, found := slices.BinarySearchFunc(s.records, r.at+4-back, func(r frameRecord, at uint32) int { return cmp.Compare(r.at, at) })
		if !found || s.records[index].cie != isCIE {
			return false
		}
		r.cie, r.addressSize = int32(index), s.records[index].addressSize
		c.skip(uint64(r.addressSize))
		length := c.take(uint64(r.addressSize))
		if s.records[index].hasAugmentation {
			c.skip(c.number())
		}
		if s.file != nil && len(r.relocs) > 0 && r.relocs[0].Offset == uint64(r.at)+FrameAddressOffset && strings.Trim(length, "\x00") != "" {
			if raw := s.file.Object.Symbol(int(r.relocs[0].Symbol)); raw.InSection() {
				r.function = s.file.SectionID(int(raw.Section))
			}
		}
	}
	ok := !c.failed
	r.used = uint32(elfio.AlignUp(c.skipInstructions(r.addressSize), 4))
	if last := len(r.relocs) - 1; last >= 0 && r.relocs[last].Offset+4 > uint64(r.at+r.used) {
		r.used = r.size
	}
	return ok
}

// cursor reads a record. After a read past the end it is failed, and gives zeros.
type cursor struct {
	data   []byte
	at     uint64
	failed bool
}

func (c *cursor) take(size uint64) string {
	c.failed = c.failed || !elfio.Fits(c.at, size, uint64(len(c.data)))
	if c.failed {
		return ""
	}
	c.at += size
	return elfio.View(c.data[c.at-size : c.at])
}

func (c *cursor) skip(size uint64) { c.take(size) }

func (c *cursor) byte() byte {
	if b := c.take(1); b != "" {
		return b[0]
	}
	return 0
}

// number reads LEB128, which is also Go's varint.
func (c *cursor) number() uint64 {
	value, size := binary.Uvarint(c.data[min(c.at, uint64(len(c.data))):])
	c.failed = c.failed || size <= 0
	c.skip(uint64(size))
	return value
}

func (c *cursor) readCIE(r *frameRecord, class elfio.Class) {
	sizeOf := func(encoding byte) uint8 { return [8]uint8{uint8(class), 0, 2, 4, 8}[encoding&7] }
	c.skip(1) // the version
	augmentation := elfio.String(c.data, uint32(c.at))
	c.skip(uint64(len(augmentation)) + 1)
	c.number() // the code alignment
	c.number() // the data alignment
	c.number() // the register that holds the return address
	r.addressSize = uint8(class)
	r.hasAugmentation = strings.HasPrefix(augmentation, "z")
	if !r.hasAugmentation {
		c.failed = c.failed || augmentation != ""
		return
	}
	extra := &cursor{data: []byte(c.take(c.number()))}
	for _, letter := range augmentation[1:] {
		switch letter {
		case 'R':
			r.addressSize = sizeOf(extra.byte())
		case 'P':
			extra.skip(uint64(sizeOf(extra.byte())))
		case 'L':
			extra.skip(1)
		}
	}
	c.failed = c.failed || extra.failed || r.addressSize == 0
}

// frameOperands gives the operands of each DW_CFA instruction that has its own opcode:
// n a number, b a block, a an address, and a digit that many bytes.
var frameOperands = [0x40]string{
	0x01: "a", 0x02: "1", 0x03: "2", 0x04: "4", 0x05: "nn", 0x06: "n", 0x07: "n", 0x08: "n", 0x09: "nn", 0x0a: "-", 0x0b: "-",
	0x0c: "nn", 0x0d: "n", 0x0e: "n", 0x0f: "b", 0x10: "nb", 0x11: "nn", 0x12: "nn", 0x13: "n", 0x14: "nn", 0x15: "nn", 0x16: "nb",
	0x2d: "-", 0x2e: "n", 0x2f: "nn",
}

// skipInstructions gives the end of the last instruction that is not padding.
func (c *cursor) skipInstructions(addressSize uint8) (end uint64) {
	const offsetClass = 2 // of the three opcodes with an operand in their low bits, the one with a second
	for end = c.at; c.at < uint64(len(c.data)) && !c.failed; {
		opcode, operands := c.byte(), "-"
		switch {
		case opcode == 0:
			continue
		case opcode>>6 == offsetClass:
			operands = "n"
		case opcode>>6 == 0:
			operands = frameOperands[opcode]
		}
		c.failed = c.failed || operands == ""
		for _, operand := range []byte(operands) {
			switch operand {
			case 'n':
				c.number()
			case 'b':
				c.skip(c.number())
			case 'a':
				c.skip(uint64(addressSize))
			case '1', '2', '4':
				c.skip(uint64(operand - '0'))
			}
		}
		end = c.at
	}
	if c.failed {
		return uint64(len(c.data))
	}
	return end
}

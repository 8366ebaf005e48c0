package ehframe

import (
	"encoding/binary"
	"strings"

	"glasslink/linker/internal/elfio"
)

// cursor reads the fields of a record. After a read past the end it has failed, and gives zeros.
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

// number reads a LEB128 number, which has the same encoding as Go's varint.
func (c *cursor) number() uint64 {
	value, size := binary.Uvarint(c.data[min(c.at, uint64(len(c.data))):])
	c.failed = c.failed || size <= 0
	c.skip(uint64(size))
	return value
}

// readCIE reads as much of a CIE as is needed to step through its FDEs. The augmentation string
// has a letter for each extra field: R for the encoding of an FDE's addresses, P for the
// personality routine that C++ exceptions call, and L for the encoding of that routine's data.
func (c *cursor) readCIE(r *Record, class elfio.Class) {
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

// frameOperands gives the operands of each DW_CFA instruction that has its own opcode: n is a
// number, b a block, a an address, a digit that many bytes, and a dash nothing.
var frameOperands = [0x40]string{
	0x01: "a", 0x02: "1", 0x03: "2", 0x04: "4", 0x05: "nn", 0x06: "n", 0x07: "n", 0x08: "n", 0x09: "nn", 0x0a: "-", 0x0b: "-",
	0x0c: "nn", 0x0d: "n", 0x0e: "n", 0x0f: "b", 0x10: "nb", 0x11: "nn", 0x12: "nn", 0x13: "n", 0x14: "nn", 0x15: "nn", 0x16: "nb",
	0x2d: "-", 0x2e: "n", 0x2f: "nn",
}

// skipInstructions gives the end of the last instruction that is not padding.
func (c *cursor) skipInstructions(addressSize uint8) (end uint64) {
	// Three opcodes hold an operand in their low six bits. Only DW_CFA_offset has a second operand.
	const offsetClass = 2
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

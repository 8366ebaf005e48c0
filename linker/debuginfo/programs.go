package debuginfo

import (
	"bytes"
	"debug/dwarf"
	"encoding/binary"
)

// linePrograms checks each compilation unit's line number program, its part of .debug_line, before
// debug/dwarf reads it. A truncated header makes the check panic, and Read recovers and returns.
type linePrograms struct {
	section []byte
	read    uint64 // the programs' total length, which exceeds the section's if damaged units share a program
}

// These are the forms (DW_FORM_string, DW_FORM_strp, DW_FORM_line_strp) in which DWARF 5 may store a folder's name.
const formString, formStrp, formLineStrp = 0x08, 0x0e, 0x1f

func (p *linePrograms) isSafeToRead(unit *dwarf.Entry, order binary.ByteOrder) bool {
	start, ok := unit.Val(dwarf.AttrStmtList).(int64)
	if !ok {
		return false
	}
	program, offsetSize := p.section[start:], 4
	length := uint64(order.Uint32(program))
	program = program[4:]
	if length == 0xffffffff {
		length, program, offsetSize = order.Uint64(program), program[8:], 8
	}
	p.read += length
	if length > uint64(len(program)) || p.read > uint64(len(p.section)) {
		return false
	}
	const firstWithCounts = 5
	return order.Uint16(program) < firstWithCounts || countsFit(program[:length:length], offsetSize)
}

// countsFit tells whether a DWARF 5 header is long enough for the numbers of folders and files that it
// claims. debug/dwarf allocates room for that many without checking.
func countsFit(header []byte, offsetSize int) bool {
	number := func() uint64 {
		value, size := binary.Uvarint(header) // size is negative past 64 bits
		header = header[size:]
		return value
	}
	header = header[9+offsetSize:]      // skip the version and the other fields of fixed size
	header = header[max(header[0], 1):] // skip the table of the opcodes' lengths
	columns, header := int(header[0]), header[1:]
	_, form, folders := number(), number(), number()
	if columns != 1 || folders > uint64(len(header)) {
		return false
	}
	for range folders {
		switch form {
		case formString:
			header = header[bytes.IndexByte(header, 0)+1:]
		case formStrp, formLineStrp:
			header = header[offsetSize:]
		default:
			return false
		}
	}
	columns, header = int(header[0]), header[1:]
	for range 2 * columns {
		number()
	}
	return number() <= uint64(len(header))
}

package debuginfo

import (
	"bytes"
	"debug/dwarf"
	"encoding/binary"
)

// linePrograms looks over each unit's part of .debug_line before debug/dwarf may read it.
// A header that is cut short panics, which ends Read.
type linePrograms struct {
	section []byte
	read    uint64 // bytes so far: more than the section has, if damaged units share one program
}

// How DWARF 5 may give a folder's name.
const formString, formStrp, formLineStrp = 0x08, 0x0e, 0x1f

func (p *linePrograms) admit(unit *dwarf.Entry, order binary.ByteOrder) bool {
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

// countsFit checks the numbers of folders and files, for which debug/dwarf makes room unseen.
func countsFit(header []byte, offsetSize int) bool {
	number := func() uint64 {
		value, size := binary.Uvarint(header) // size is negative past 64 bits
		header = header[size:]
		return value
	}
	header = header[9+offsetSize:]      // the version, and fields of fixed size
	header = header[max(header[0], 1):] // the opcodes' lengths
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

package sections

import (
	"encoding/binary"

	"glasslink/linker/internal/elfio"
)

// A property is a number and 32 bits. The range that its number lies in says how the bits of two
// objects are combined.
const (
	genericAnd = 0xb0000000
	x86And     = 0xc0000000
	x86OrIfAll = 0xc0010000

	propertyFeatures  = x86And + 2 // the one property that changes what the linker does
	propertyISANeeded = 0xc0008002 // the levels of the instruction set that the code needs
)

func rangeOf(property uint32) uint32 { return property &^ 0x7fff }

var le = binary.LittleEndian

// readProperties reads the 32-bit properties, which are all that x86 has.
func readProperties(notes []byte, align uint64, into map[uint32]uint32) {
	for len(notes) >= elfio.NoteHeaderSize {
		size := min(uint64(le.Uint32(notes[4:])), uint64(len(notes)-elfio.NoteHeaderSize))
		body := notes[elfio.NoteHeaderSize:][:size]
		for le.Uint32(notes[8:]) == elfio.NoteProperties && len(body) >= 12 {
			length := uint64(le.Uint32(body[4:]))
			if length == 4 {
				into[le.Uint32(body)] |= le.Uint32(body[8:])
			}
			body = body[min(8+elfio.AlignUp(length, align), uint64(len(body))):]
		}
		notes = notes[min(elfio.NoteHeaderSize+elfio.AlignUp(size, align), uint64(len(notes))):]
	}
}

// mergeProperties adds one object's properties to those so far. Some hold only if every object has
// them (the code is fit for branch tracking), and others if any has (it needs some instruction set).
func mergeProperties(merged, own map[uint32]uint32) map[uint32]uint32 {
	if merged == nil {
		return own
	}
	everyBit := func(kind uint32) bool { return rangeOf(kind) == genericAnd || rangeOf(kind) == x86And }
	everyFile := func(kind uint32) bool { return everyBit(kind) || rangeOf(kind) == x86OrIfAll }
	for kind := range merged {
		if _, has := own[kind]; !has && everyFile(kind) {
			delete(merged, kind)
		}
	}
	for kind, bits := range own {
		if _, has := merged[kind]; has && everyBit(kind) {
			merged[kind] &= bits
		} else if has || !everyFile(kind) {
			merged[kind] |= bits
		}
	}
	return merged
}

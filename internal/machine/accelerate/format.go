package accelerate

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"math/bits"

	"glasslink/internal/machine"
	"glasslink/internal/machine/memory"
)

// This file is all that a translation and the engine that runs it must agree on.

// Version rises with each change to this file, or to the compact layout. It is part of a translation's name,
// so an engine never finds one that was made for another.
const Version = "1"

// Folder holds a pack's translations.
const Folder = "/translated"

// Path names the translation of a program in a pack. The pack's ID is a hash of the program and its libraries.
func Path(packID, program string) string {
	return Folder + "/" + Version + "-" + packID + program + ".translation"
}

// A translation's memory holds the guest's, and then the processor's state and the index. The guest's address A
// is at offset A - NullPage, so that a null pointer is out of bounds, and traps.
const (
	NullPage    = memory.PageSize
	StateAt     = machine.CompactTop
	IndexAt     = StateAt + memory.PageSize
	MemoryPages = 512 << 20 >> 16 // of WebAssembly's size
)

// These are the offsets in the state, which the module's one export, run, loads at its start and stores at its end.
const (
	RegistersAt = 0                     // eight bytes each, up to x86.FSBase
	VectorsAt   = 8 * RegisterCount     // sixteen bytes each
	FlagsAt     = VectorsAt + 16*16     // four bytes each, 0 or 1, in the order of FlagBits
	FuelAt      = FlagsAt + 4*FlagCount // how many more instructions may run; it ends at about zero
	PCAt        = FuelAt + 4
	StateSize   = PCAt + 4

	RegisterCount, FlagCount = 17, 5
)

// MustInterpret is set in a program counter whose instruction needs the interpreter this time, even if it is an entry.
const MustInterpret = 1 << 31

// FlagBits gives the bit of RFLAGS for each flag that translated code keeps: CF, ZF, SF, OF and PF.
var FlagBits = [FlagCount]uint8{0, 6, 7, 11, 2}

// A Translation is a program's hot code, with that of its libraries, as a WebAssembly module.
type Translation struct {
	// Code lists the executable mappings that the program had in training. With any other, the translation is void.
	Code    []Mapping
	Entries []Entry // in order of address
	Module  []byte
}

// A Mapping is a part of a file, at an address.
type Mapping struct {
	Name               string
	Start, End, Offset uint64
}

// MappingOf describes a mapping without its bytes.
func MappingOf(m memory.Mapping) Mapping { return Mapping{m.Name, m.Start, m.End, m.Offset} }

// An Entry is an address at which translated code can be entered. Only the module reads Target, which is never 0.
type Entry struct{ PC, Target uint32 }

// Encode gives a translation's file: a line of JSON for the mappings, the entries as differences, and the module.
func (t *Translation) Encode() []byte {
	file, _ := json.Marshal(t.Code) // strings and numbers cannot fail
	file = binary.AppendVarint(append(file, '\n'), int64(len(t.Entries)))
	var last Entry
	for _, e := range t.Entries {
		file = binary.AppendVarint(file, int64(e.PC)-int64(last.PC))
		file = binary.AppendVarint(file, int64(e.Target)-int64(last.Target))
		last = e
	}
	return append(file, t.Module...)
}

var errDamaged = errors.New("the translation is damaged")

// Decode reads what Encode wrote.
func Decode(file []byte) (*Translation, error) {
	t := new(Translation)
	line, rest, _ := bytes.Cut(file, []byte("\n"))
	err := json.Unmarshal(line, &t.Code)
	next := func() uint32 {
		value, size := binary.Varint(rest)
		if size <= 0 {
			err = errDamaged
			return 0
		}
		rest = rest[size:]
		return uint32(value)
	}
	count := next()
	if err != nil || count > maxEntries {
		return nil, errDamaged
	}
	t.Entries = make([]Entry, count)
	var last Entry
	for i := range t.Entries {
		last = Entry{last.PC + next(), last.Target + next()}
		t.Entries[i] = last
	}
	t.Module = rest
	return t, err
}

// The index is a hash table of entries, with open addressing. A slot is the entry's PC and Target, or zeros.
const (
	SlotSize   = 8
	HashFactor = 0x9e3779b1
	maxEntries = 1<<19 - 1 // or the index would not fit
)

// IndexBits is the logarithm of the number of slots, of which at most half are filled.
func IndexBits(entries int) int { return bits.Len(uint(entries)) + 1 }

type index struct {
	slots []byte
	shift int
}

func newIndex(entries []Entry) index {
	size := IndexBits(len(entries))
	x := index{make([]byte, SlotSize<<size), 32 - size}
	for _, e := range entries {
		binary.LittleEndian.PutUint64(x.slot(e.PC), uint64(e.Target)<<32|uint64(e.PC))
	}
	return x
}

// slot gives the slot that holds pc, or else the empty one where it would go.
func (x index) slot(pc uint32) []byte {
	for at := pc * HashFactor >> x.shift * SlotSize; ; at = (at + SlotSize) & uint32(len(x.slots)-1) {
		if found := binary.LittleEndian.Uint32(x.slots[at:]); found == pc || found == 0 {
			return x.slots[at:]
		}
	}
}

func (x index) has(pc uint64) bool {
	return pc < machine.CompactTop && binary.LittleEndian.Uint32(x.slot(uint32(pc))) != 0
}

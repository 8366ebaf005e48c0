package arch

import (
	"debug/elf"
	"fmt"
	"strings"
)

// RelocType says how to apply one type of relocation. It is a row of the table in a processor's
// relocations.go. A row that the table leaves out is all zeros, which means an unknown type.
type RelocType struct {
	Formula     Formula
	Width       uint8 // of the field, in bytes
	Range       Range
	Slot        SlotKind    // the kind of GOT slot that G refers to
	Dynamic     DynamicKind // what the dynamic loader does with an entry of this type
	Linkable    bool        // an object file may hold it
	CanRelax    bool        // Arch.Relax must look at it
	ThreadLocal bool
}

// Field makes a type that an object file may hold: it stores a formula's value in width bytes.
func Field(formula Formula, width uint8, fits Range) RelocType {
	return RelocType{Formula: formula, Width: width, Range: fits, Linkable: true}
}

// LoaderOnly makes a type that the linker writes for the dynamic loader, and never reads.
func LoaderOnly(kind DynamicKind, width uint8) RelocType {
	return RelocType{Width: width}.AtLoad(kind)
}

// Unsupported makes a type that the linker refuses. Tools that show a file still need its width.
func Unsupported(width uint8) RelocType { return RelocType{Width: width} }

// AtLoad marks t as a type that the dynamic loader understands.
func (t RelocType) AtLoad(kind DynamicKind) RelocType {
	t.Dynamic, t.ThreadLocal = kind, t.ThreadLocal || kind >= DynModule
	return t
}

// Relaxable marks t as a type whose instruction Arch.Relax may replace.
func (t RelocType) Relaxable() RelocType {
	t.CanRelax = true
	return t
}

// TLS marks t as referring to a thread-local variable.
func (t RelocType) TLS() RelocType {
	t.ThreadLocal = true
	return t
}

// TLSThrough marks t as reaching a thread-local variable through a kind of GOT slot.
func (t RelocType) TLSThrough(slot SlotKind) RelocType {
	t.Slot = slot
	return t.TLS()
}

// Range says how the processor widens a field to 64 bits, and so which values fit it.
type Range uint8

const (
	Wraps    Range = iota // the field is as wide as an address, so every value fits
	Signed                // the processor copies the field's top bit
	Unsigned              // the processor fills with zeros
	Either                // the field is data, which may be read either way

	// With 32-bit addresses the sum wraps first, so 0xffff0000 is the same as -0x10000. That is how
	// 16-bit code in a ROM at the top of memory refers to itself.
	SignedOf32
	EitherOf32
)

// Fits tells whether a value survives being truncated to the field's width.
func (t *RelocType) Fits(value uint64) bool {
	bits := 8 * uint(t.Width) & 63
	switch t.Range {
	case SignedOf32:
		return (uint32(value)+1<<(bits-1))>>bits == 0
	case EitherOf32:
		return (uint32(value)+1<<bits)>>(bits+1) == 0
	case Signed: // -2^(bits-1) <= value < 2^(bits-1)
		return (value+1<<(bits-1))>>bits == 0
	case Unsigned: // 0 <= value < 2^bits
		return value>>bits == 0
	case Either: // -2^bits <= value < 2^bits, as GNU ld has it
		return (value+1<<bits)>>(bits+1) == 0
	}
	return true
}

// SlotKind says what a GOT slot holds. synthetic/tls.go explains all but the first.
type SlotKind uint8

const (
	AddressSlot         SlotKind = iota // a symbol's address
	TPOffsetSlot                        // a thread-local variable's offset from the thread pointer
	NegatedTPOffsetSlot                 // that offset with its sign reversed, on i386
	GeneralDynamicSlots                 // two words: a module's number, and an offset in its block
	DescriptorSlots                     // two words: a function that finds the variable, and its argument
	LocalDynamicSlots                   // two words: this module's number, and offset 0
	NumSlotKinds
)

// DynamicKind is what the dynamic loader stores for a relocation entry, on any processor.
type DynamicKind uint8

const (
	NotDynamic    DynamicKind = iota
	DynPointer                // a symbol's address, plus the addend
	DynPCRelative             // the distance from the place to a symbol
	DynRelative               // the address that the module was loaded at, plus the addend
	DynIRelative              // the address that an IFUNC's resolver returns
	DynCopy                   // a copy of a library's variable
	DynGlobalData             // a symbol's address, in its GOT slot
	DynJumpSlot               // a function's address, in the slot of its PLT entry

	// The rest are for thread-local variables.
	DynModule          // the number of the module that defines the variable
	DynModuleOffset    // the variable's offset in that module's block
	DynTPOffset        // the variable's offset from the thread pointer
	DynNegatedTPOffset // that offset with its sign reversed
	DynDescriptor      // a function that finds the variable, and its argument
	numDynamicKinds
)

// DynamicTypes gives, for each kind of dynamic relocation, the processor's number for it.
type DynamicTypes [numDynamicKinds]uint32

// FindDynamicTypes reads those numbers from a processor's table.
func FindDynamicTypes(table []RelocType) (numbers DynamicTypes) {
	for number, t := range table {
		if t.Dynamic != NotDynamic {
			numbers[t.Dynamic] = uint32(number)
		}
	}
	return numbers
}

// TypeName gives the psABI's name for a relocation type, or its number if it has no name.
func (a *Arch) TypeName(number uint32) string {
	if name, listed := a.RelocNames[number]; listed {
		return name
	}
	name := elf.R_X86_64(number).String()
	if a.Machine == elf.EM_386 {
		name = elf.R_386(number).String()
	}
	if strings.Contains(name, "+") { // debug/elf counts on from the last name that it knows
		return fmt.Sprintf("%#x", number)
	}
	return name
}

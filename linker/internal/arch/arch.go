// Package arch is what the linker needs to know of a processor. Its sub-packages fill it in.
package arch

import (
	"debug/elf"

	"glasslink/linker/internal/elfio"
)

// Arch describes one processor.
type Arch struct {
	Name        string // as people say it
	Format      string // as OUTPUT_FORMAT says it
	Machine     elf.Machine
	Class       elfio.Class
	Rela        bool
	ImageBase   uint64 // where an executable starts, unless it is position-independent
	Interpreter string // GNU ld's default, which gcc always overrides
	SearchDirs  []string
	Padding     []string // Padding[n-1] is an instruction of n bytes that does nothing

	Relocations []Howto // by type
	TypeName    func(relocation uint32) string
	// Rewrite changes a plan to suit the instruction around its place, and relaxes that instruction
	// where the target allows. It returns false if the instructions are not those that the
	// relocation's type promises.
	Rewrite func(p *Plan, code []byte, target Target) bool
	Dynamic DynamicTypes
	// TextRelocs tells whether the loader can patch any reference in code. On x86-64 it cannot:
	// a 32-bit field may not reach.
	TextRelocs bool

	PLT    func(branchTracking, pic bool) PLT
	Unwind Unwind
}

// DynamicTypes are the relocation types that the dynamic loader understands.
type DynamicTypes struct {
	Word, Relative, IRelative uint32
	Copy, GlobalData          uint32
	JumpSlot                  uint32
	Module, ModuleOffset      uint32
	ThreadOffset              uint32
	NegatedThreadOffset       uint32
	Descriptor                uint32
}

// PLT is a set of templates for the procedure linkage table.
type PLT struct {
	Header Stub   // the first entry of .plt, which calls the loader
	Lazy   Stub   // an entry of .plt
	Direct Stub   // an entry that only jumps: .plt.got, .plt.sec, and .plt in a static program
	Resume uint64 // the offset in Lazy that a slot points to before it is bound
}

// Stub is a few instructions with 4-byte holes in them.
type Stub struct {
	Code  string
	Holes []Hole
}

// Hole is a field of a Stub.
type Hole struct {
	Offset uint64
	Holds  Operand
	From   Base
}

// Operand is what a Hole refers to.
type Operand uint8

// The operands.
const (
	OwnSlot      Operand = iota // the GOT slot of the entry's function
	LinkMapSlot                 // GOT[1], where the loader leaves a handle to this file
	ResolverSlot                // GOT[2], where the loader leaves its own entry point
	PLTHeader
	RelocIndex  // the number of the slot's entry in .rela.plt
	RelocOffset // its offset in bytes
)

// Base is what an address in a Hole is measured from.
type Base uint8

// The bases.
const (
	FromZero Base = iota
	FromNextInstruction
	FromGOT
)

// Unwind holds the numbers by which DWARF knows two registers.
type Unwind struct{ StackPointer, ReturnAddress byte }

// Fill pads code with instructions that do nothing, so that it can be run or disassembled through.
func (a *Arch) Fill(gap []byte) {
	for len(gap) > 0 {
		gap = gap[copy(gap, a.Padding[min(len(gap), len(a.Padding))-1]):]
	}
}

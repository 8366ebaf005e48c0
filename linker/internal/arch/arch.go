// Package arch is what the linker needs to know of a processor. Its sub-packages fill it in, and
// each opens with a lesson on its processor.
//
// Read formula.go first: it holds S + A - P.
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
	Rela        bool   // relocation entries hold their addends; with REL, the bytes to be patched do
	ImageBase   uint64 // where an executable starts, unless it is position-independent
	Interpreter string // GNU ld's default dynamic loader, which gcc always overrides
	SearchDirs  []string
	Nops        []string // Nops[n-1] is an instruction of n bytes that does nothing

	RelocTypes   []RelocType       // by number
	RelocNames   map[uint32]string // where debug/elf does not have the psABI's name
	DynamicTypes DynamicTypes
	// Relax replaces the instruction around a relocation with a quicker one, if the target allows.
	// It returns false if the instructions are not those that the relocation's type promises.
	Relax func(r *Relocation, code []byte, target Target) bool
	// TextRelocs tells whether the loader can patch any reference in code. On x86-64 it cannot,
	// because a 32-bit field may not reach the address that the loader chooses.
	TextRelocs bool

	PLT    func(branchTracking, pic bool) PLT
	Unwind Unwind
}

// Unwind holds the numbers by which DWARF knows two registers.
type Unwind struct{ StackPointer, ReturnAddress byte }

// FillWithNops pads code with instructions that do nothing, so that it can be run or disassembled through.
func (a *Arch) FillWithNops(gap []byte) {
	for len(gap) > 0 {
		longest := a.Nops[min(len(gap), len(a.Nops))-1]
		gap = gap[copy(gap, longest):]
	}
}

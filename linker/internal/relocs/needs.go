package relocs

import (
	"sync/atomic"

	"glasslink/linker/internal/arch"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/internal/sections"
)

// Need is a set of things that relocations have asked for on a symbol's behalf.
// Bit n of the low bits asks for a GOT slot of kind n.
type Need uint32

// NeedsAnySlot covers a GOT slot of any kind.
const NeedsAnySlot Need = 1<<arch.NumSlotKinds - 1

const (
	NeedsPLT             Need = 1 << (arch.NumSlotKinds + iota) // a PLT entry to call
	NeedsAddress                                                // an address in the output, though a library defines it
	NeedsPointerEquality                                        // its address may be compared, so every library must see the same one
	NeedsSymbolEntry                                            // an entry in .symtab, because the output of ld -r refers to it
	addressInCode                                               // an instruction holds its address, which fixes an undefined one at 0
)

// NeedsSlot asks for a GOT slot of one kind.
func NeedsSlot(kind arch.SlotKind) Need { return 1 << kind }

// Needs is the result of the pass.
type Needs struct {
	Traits []Traits // by SymbolID
	Copies []Copy   // in the order in which they get their space

	NumDynamic       int  // how many relocations of the input sections are left for the loader
	HasTextRelocs    bool // one of those patches a read-only section
	UsesGOT          bool // something is measured from the GOT's address
	UsesLocalDynamic bool // some code asks for the start of the output's thread-local block
	UsesStaticTLS    bool // some code uses an offset from the thread pointer

	p         *resolve.Program
	selection *sections.Selection
	output    arch.Target // the bits that describe the output, and not a symbol
	bySymbol  []Need
	variables map[*resolve.File]variableNames // filled by Aliases
}

// Of gives what a symbol needs.
func (n *Needs) Of(id resolve.SymbolID) Need { return n.bySymbol[id] }

// request adds to a symbol's needs. Files are scanned in parallel, so it is atomic. It reads first,
// since processors that only read a popular symbol do not slow each other down.
func (n *Needs) request(id resolve.SymbolID, need Need) {
	bits := (*uint32)(&n.bySymbol[id])
	if Need(atomic.LoadUint32(bits))&need != need {
		atomic.OrUint32(bits, uint32(need))
	}
}

// IsUndefinedAtZero tells whether this link gives an undefined symbol the address 0.
//
// A weak reference may stay undefined, so that code can test for a function: if (&f) f(). The loader
// could still find f in some library. An executable leaves that to it only if all references go
// through the GOT or the PLT.
func (n *Needs) IsUndefinedAtZero(id resolve.SymbolID) bool {
	traits, need := n.Traits[id], n.Of(id)
	switch {
	case traits&Undefined == 0:
		return false
	case traits&Preemptible == 0:
		return true
	}
	return n.p.Options.Executable() && (need&addressInCode != 0 || need&(NeedsAnySlot|NeedsPLT) == 0)
}

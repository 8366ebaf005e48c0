package arch

// PLT is a processor's instructions for the procedure linkage table. synthetic/plt.go explains them.
type PLT struct {
	Header Stub   // the first entry of .plt, which calls the dynamic loader
	Lazy   Stub   // an entry that has the loader find its function at the first call
	Direct Stub   // an entry that only jumps through its slot
	Resume uint64 // the offset in Lazy that a slot points to until the function is found
}

// Stub is a few instructions with 4-byte fields to fill in.
type Stub struct {
	Code   string
	Fields []StubField
}

// StubField is one of those fields.
type StubField struct {
	Offset uint64
	Holds  Operand
	From   Base
}

// Operand is what a StubField refers to.
type Operand uint8

const (
	OwnSlot        Operand = iota // the GOT slot of the entry's function
	LinkMapSlot                   // GOT[1], where the loader leaves a handle to this module
	LazyBinderSlot                // GOT[2], where the loader leaves the address of its lookup function
	PLTHeader                     // the first entry of .plt
	RelocIndex                    // the number of the slot's entry in .rela.plt
	RelocOffset                   // that entry's offset in bytes
)

// Base is what an address in a StubField is measured from.
type Base uint8

const (
	FromZero Base = iota
	FromNextInstruction
	FromGOT
)

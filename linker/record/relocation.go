package record

// Relocation is one entry of an input's relocation table, and what the linker did with it.
type Relocation struct {
	Offset        uint64 // in the input section
	Type          uint32
	TypeName      string // "R_X86_64_PC32"
	Symbol        SymbolID
	Addend        int64
	AddendInBytes bool // REL: the addend was read from the place itself

	Outcome Outcome
	Place   uint64 // P, the address of the field (after any rewrite)
	Terms   []Term // their sum is Value
	Value   uint64 // before it is truncated to Width
	Width   int    // of the field in bytes; 0 when there is none

	// The bytes that it covers: the field, or the whole instructions when they were rewritten.
	Start         uint64 // offset of Before in the input section
	FileOffset    uint64 // offset of After in the output file
	Before, After []byte

	Rewrite Rewrite
	// Dynamic is the type of the entry that the loader gets for this place, or "".
	Dynamic string
}

// Outcome is how a relocation ended.
type Outcome string

const (
	Pending    Outcome = "pending"    // the link failed before addresses were known
	Applied    Outcome = "applied"    // Value was written; if Dynamic is set, the loader corrects it
	Deferred   Outcome = "deferred"   // only the loader knows the value
	Carried    Outcome = "carried"    // -r: left for the next link
	Ignored    Outcome = "ignored"    // R_*_NONE, a marker, or part of the previous one's rewrite
	Dropped    Outcome = "dropped"    // its place is not in the output
	Tombstone  Outcome = "tombstone"  // debug information for dropped code: a dead value was written
	Unresolved Outcome = "unresolved" // its symbol is undefined
	Overflowed Outcome = "overflowed" // Value does not fit
	Refused    Outcome = "refused"    // unknown, or impossible in this kind of output
)

// Term is one operand of a formula. The names are the psABI's where it has one:
//
//	S    the symbol's address          A    the addend
//	P    the place's address           L    the symbol's PLT entry
//	GOT  the address of the GOT        G    the offset of the symbol's slot from GOT
//	Z    the symbol's size             TP   the thread pointer, at the end of the TLS segment
//	TLS  the start of the TLS segment
//
// For a reference into a merged section through its section symbol, S is set so that S + A is
// where that string or constant went.
type Term struct {
	Name     string
	Subtract bool
	Value    uint64
}

// Rewrite is a relaxation: a change of instructions that the linker made, knowing more than the compiler did.
type Rewrite string

const (
	NotRewritten     Rewrite = ""
	LoadToAddress    Rewrite = "load-to-address"   // a mov from the GOT became lea
	LoadToImmediate  Rewrite = "load-to-immediate" // an operand from the GOT became a constant
	DirectCall       Rewrite = "direct-call"       // a call through the GOT became direct
	DirectJump       Rewrite = "direct-jump"
	TLSToLocalExec   Rewrite = "tls-to-local-exec"
	TLSToInitialExec Rewrite = "tls-to-initial-exec"
)

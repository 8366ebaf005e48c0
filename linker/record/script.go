package record

// StatementID is an index in Script.Statements.
type StatementID int32

// Script is the linker script as it ran: the user's, the default one, or both.
type Script struct {
	Sources []ScriptSource
	// Statements are in the order in which they ran, with those that the linker added for orphans.
	// A script with forward references is run until nothing changes, and these are of the last run.
	Statements []Statement
	Regions    []Region

	// Missed lists the sections that a TakeSections statement matches, but that an earlier one took.
	Missed func(StatementID) []SectionID
}

// ScriptSource is the text of a script, of a file that one includes, or of a --defsym.
type ScriptSource struct {
	Name    string // a path, "--defsym" or "default script"
	Text    string
	IsFile  bool
	BuiltIn bool   // the default script
	Chinese string // of the default script, the same lines with the comments in Chinese
}

// Span is a stretch of a script. Lines and columns count from 1, columns in bytes, and the end is exclusive.
type Span struct {
	Source             int // index in Script.Sources, or None for what the linker added
	Line, Column       int
	EndLine, EndColumn int
	Start, End         int // the same, as offsets in ScriptSource.Text
}

// Text gives the words of a span, or "" if it has no source.
func (s *Script) Text(span Span) string {
	if span.Source == None {
		return ""
	}
	return s.Sources[span.Source].Text[span.Start:span.End]
}

// StatementKind says what a statement does.
type StatementKind string

const (
	AssignSymbol StatementKind = "assign-symbol" // gives the symbol Name the Value
	MoveCounter  StatementKind = "move-counter"  // assigns to the location counter
	Assertion    StatementKind = "assert"        // Name is its message; a Value of 0 fails the link
	OpenSection  StatementKind = "open-section"  // starts the output section Name, at the address After
	TakeSections StatementKind = "take-sections" // a pattern; with no Source, the orphans that joined the section by name
	PutData      StatementKind = "put-data"      // BYTE, SHORT, LONG or QUAD: puts Bytes at Before
	SetFill      StatementKind = "set-fill"      // later gaps in the section are filled with Bytes
	CloseSection StatementKind = "close-section" // ends it; Value is its size
)

// Skip is why a statement had no effect.
type Skip string

const (
	Unwanted  Skip = "unwanted"  // a PROVIDE whose name nothing refers to, or a file defines
	NoContent Skip = "empty"     // an output section with no bytes, which is left out
	Withdrawn Skip = "withdrawn" // an output section whose ONLY_IF_RO or ONLY_IF_RW does not hold
)

// Choice is where an output section's address, or its load address, came from.
type Choice string

const (
	ByExpression Choice = "expression" // the script gives it: after the name, or in AT()
	ByFlag       Choice = "flag"       // -Ttext, --section-start or the like
	ByCounter    Choice = "counter"    // the next free address
	ByRegion     Choice = "region"     // the next free address of the region that >, AT> or an earlier section names
	ByAttributes Choice = "attributes" // the next free address of the first region whose attributes suit it
	AsAddress    Choice = "address"    // the load address is the address
	AsPrevious   Choice = "previous"   // the load address is as far from the address as that of the last section of its region that has no AT>
	AfterOverlay Choice = "overlay"    // the load address follows the overlay's previous section
)

// Statement is one step of a script.
type Statement struct {
	Kind StatementKind
	Span
	Open    StatementID // the OpenSection that it is inside, or closes; None outside any, and in an OpenSection
	Skipped Skip        // of a statement inside an output section, that section's reason if it has none of its own

	Before, After uint64 // the location counter, as an address
	Name          string
	Symbol        SymbolID // of an AssignSymbol that was not skipped
	Value         uint64
	Working       Working // of the statement's expression; in an OpenSection, of its address
	Bytes         []byte

	Took   []SectionID // in the order in which they were placed; in /DISCARD/, those dropped
	Unused []SectionID // those that it would have taken, but for --gc-sections
	Keep   bool

	Placing *Placing // of an OpenSection and its CloseSection
}

// Working is an expression with its numbers put in. Its Text is empty if there is no expression.
type Working struct {
	Text    string // as the script has it
	Numbers string // with a number for each name: ALIGN(0x7c21, 16) for ALIGN(16)
	Names   []NamedValue
	Value   uint64
	// Inside an output section an address is an offset from the section's start. UsesOffsets says that
	// an operator such as & or != worked on one, which Numbers then shows. IsOffset says that Value is a
	// plain number that was taken as one, so that the statement's result is the section's address plus Value.
	UsesOffsets, IsOffset bool
}

// NamedValue is what one name of an expression stood for: ".", a symbol, or a call such as SIZEOF(.text).
type NamedValue struct {
	Text    string
	Value   uint64
	Forward bool // it is settled further down the script
}

// Placing is how an output section got its addresses.
type Placing struct {
	Output   OutputID // None if it is left out
	Discards bool     // it is /DISCARD/, and nothing else here has a meaning
	// An orphan has no statement in the script. Anchor is the OpenSection of the section that the linker
	// put it after, by its name or as most like it, or None if it went first or last. Other orphans may lie between.
	Orphan bool
	Anchor StatementID
	// PastEmpty says that it was really put after one of the linker's own tables that stayed empty, and Anchor is that table's.
	PastEmpty bool
	// In an OVERLAY of OverlayOf sections it is number Overlay, from 1. Both are 0 outside one.
	Overlay, OverlayOf int

	By        Choice
	Unaligned uint64 // the address before it was rounded up to Align
	Align     uint64
	Address   uint64
	Size      uint64
	Allocated bool // it takes memory when the program runs
	Loaded    bool // and it has bytes to be put there, unlike .bss

	LoadBy      Choice
	LoadWorking Working
	LoadAddress uint64

	Region, LoadRegion         int    // indexes in Script.Regions, or None
	RegionUsed, LoadRegionUsed uint64 // of those regions, once it is closed
}

// Region is a range of addresses that MEMORY names.
type Region struct {
	Span
	Name, Attributes     string
	Origin, Length, Used uint64
}

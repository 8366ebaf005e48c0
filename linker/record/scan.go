package record

import "debug/elf"

// FileKind is what a file turned out to be. The linker goes by its bytes, not by its name.
type FileKind string

const (
	ObjectFile  FileKind = "object"
	ArchiveFile FileKind = "archive"
	MemberFile  FileKind = "member" // an object inside an archive, taken or not
	SharedFile  FileKind = "shared"
	ScriptFile  FileKind = "script"
)

// File is an input. An archive or library that is named twice is one File.
type File struct {
	Kind   FileKind
	Name   string // as messages give it: "main.o", "./libvector.a(addvec.o)"
	Path   string // as typed or found; for a member, its archive's
	Member string
	Parent FileID // a member's archive, the script that named the file, or the library that needs it
	Arg    int    // index in Args of the word that first brought it, or None
	Data   []byte // nil for a thin archive's member that was never read

	// Conversion is set for an ObjectFile that the linker made of a file of another kind. Data is then
	// that object, to which every offset in the record refers, and Original is the file itself.
	Conversion Conversion
	Original   []byte

	// Included is true for an object or member in the set E, and for a library that the output needs.
	Included bool
	Step     int         // the step that included it, or else the first that met it; None if none did
	Offers   []string    // for a member, the names that the archive's index lists for it
	Soname   string      // for a library, the name that goes into DT_NEEDED
	Sections []SectionID // of an included object, by ELF section index; None for tables such as .symtab
	Symbols  []SymbolID  // of an included object, by index in its .symtab; the null symbol is None
}

// Conversion says how a file was turned into an object.
type Conversion string

const (
	FromBinary  Conversion = "binary"       // -b binary: the file's bytes are the object's .data
	FromSymbols Conversion = "just-symbols" // --just-symbols: the object has the file's global symbols, as absolute ones
)

// Action is what a step of the scan did.
type Action string

const (
	Require       Action = "require"         // -u or -e put Symbol in U
	AddObject     Action = "add-object"      // File joined E
	SearchArchive Action = "search-archive"  // a search of File's index began; Round counts from 1
	PullMember    Action = "pull-member"     // File joined E: it defines Symbol, which By wanted
	PullForCommon Action = "pull-for-common" // the same, where By had only a COMMON for Symbol
	PullWhole     Action = "pull-whole"      // File joined E because of --whole-archive
	LeaveArchive  Action = "leave-archive"   // a round pulled nothing new: the rest of File stays out
	RepeatGroup   Action = "repeat-group"    // U grew inside a group, so its archives are searched again
	AddShared     Action = "add-shared"      // File's symbols became available; under --as-needed, for Symbol
	DropShared    Action = "drop-shared"     // --as-needed, and nothing in U is defined by File
	AddIndirect   Action = "add-indirect"    // File was read only because the library By needs it
	ReadScript    Action = "read-script"     // File is a script; the files it names follow
	LinkerDefines Action = "linker-defines"  // --defsym, scripts, and the linker's own symbols such as _end
)

// Includes tells whether the action puts its File in the link.
func (a Action) Includes() bool {
	return a == AddObject || a == PullMember || a == PullForCommon || a == PullWhole || a == AddShared
}

// Step is one move of the left-to-right scan.
type Step struct {
	Action  Action
	Arg     int // index in Args, or None
	File    FileID
	Symbol  SymbolID
	By      FileID // None when the command line asked
	Round   int
	Changes []Change // what the step did to the sets U and D
}

// Change is a symbol moving from one state to another.
type Change struct {
	Symbol   SymbolID
	From, To State
}

// State is what is known of a name, and also how one file mentions it.
// Undefined and WeakUndefined make up the set U; the states after them, the set D.
type State string

const (
	Unseen        State = ""
	WeakUndefined State = "weak-undefined" // pulls no member, and is 0 if it stays so
	Undefined     State = "undefined"
	Shared        State = "shared" // defined by a shared library
	Weak          State = "weak"   // STB_WEAK
	Common        State = "common" // SHN_COMMON: the textbook's "weak"
	Strong        State = "strong"
)

// Rule is why a mention of a name did or did not become its definition, at the time it was met.
type Rule string

// Mention.Won says whether the rule went for the mention or against it.
const (
	Reference        Rule = "reference" // not a definition
	FirstDefinition  Rule = "first-definition"
	StrongOverCommon Rule = "strong-over-common"
	StrongOverWeak   Rule = "strong-over-weak"
	CommonOverWeak   Rule = "common-over-weak"
	LargestCommon    Rule = "largest-common" // the first among equals
	FirstWeak        Rule = "first-weak"
	ObjectOverShared Rule = "object-over-shared"
	SharedOverCommon Rule = "shared-over-common" // a library's initialised variable beats a COMMON
	FirstShared      Rule = "first-shared"
	TwoStrong        Rule = "two-strong"      // an error, unless -z muldefs keeps the first
	DuplicateGroup   Rule = "duplicate-group" // a definition that was dropped, since its COMDAT group was already in the link
	Assigned         Rule = "assigned"        // by --defsym or a script, which override files
	Provided         Rule = "provided"        // by the linker itself
)

// Mention is one file's entry for a name.
type Mention struct {
	File    FileID // None for the command line and the linker
	Index   int    // in the file's symbol table
	Step    int
	State   State
	Type    elf.SymType
	Section SectionID // None unless defined in an object's section
	Value   uint64    // the offset in Section; a COMMON's alignment
	Size    uint64
	Rule    Rule
	Against int  // index in Mentions of the definition that it met, or None
	Won     bool // it became the definition then; a later one may still have beaten it
}

// Symbol is a global name with everything said of it, or one object's local symbol.
type Symbol struct {
	Name     string
	Local    bool
	State    State
	Mentions []Mention
	Winner   int // index in Mentions of the final definition, or None

	Type       elf.SymType
	Visibility elf.SymVis
	Size       uint64
	Section    SectionID // where it lives; for a COMMON or a copy, a synthetic section
	Absolute   bool
	Statement  StatementID // the script's last assignment to it, or None
	Version    string      // the library's version that it is bound to

	HasAddress bool // false before Placed, for what a library defines, and in dropped sections
	Address    uint64
	GOT        uint64 // the address of its GOT slot, or 0
	PLT        uint64 // the address that calls go to, or 0
	PLTSlot    uint64 // the slot that its PLT entry jumps through, or 0
	Copied     bool   // a library's variable, copied into the executable
	Dynamic    bool   // in .dynsym
	Preempted  bool   // the dynamic loader chooses its definition
}

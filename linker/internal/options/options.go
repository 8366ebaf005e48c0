package options

import (
	"debug/elf"

	"glasslink/linker/diag"
	"glasslink/linker/internal/input/script"
	"glasslink/linker/record"
)

// Options is a whole command line.
type Options struct {
	Args    []string // with @files expanded
	Items   []Item
	Output  string
	Kind    record.Kind
	Machine elf.Machine // the output's
	Flat    bool        // the output is a flat binary: the image of memory, with no headers

	// What a linker script is chosen by, and what it has said.
	Emulation    elf.Machine // from -m. It chooses the default script, as ScriptKind does.
	ScriptKind   record.Kind // Kind, except that a flat binary is always an Executable
	OwnScript    bool        // one from -T replaces the default script
	ScriptEntry  string      // from the last ENTRY in a script that -T gave
	Orphans      OrphanHandling
	SortSections script.Order

	// Finding files.
	SearchDirs    []string
	NoDefaultDirs bool
	Sysroot       string
	RunPath       []string
	RunPathLink   []string

	// Resolving symbols.
	Entry               string
	Required            []Required
	Wrapped             []string
	MultipleDefinitions bool
	UndefinedInObjects  Policy
	UndefinedInShared   Policy
	WarnUnresolved      bool
	MayBeUndefined      []string
	WriteAnyway         bool // --noinhibit-exec

	// What is visible to the dynamic loader.
	ExportDynamic      bool
	ExportedSymbols    []string
	ExportLists        []string // files of the same
	DynamicLists       []string
	DynamicPatterns    []script.SymbolPattern // the lists that are built in, such as --dynamic-list-cpp-new
	DynamicData        bool
	DefaultVersion     bool // --default-symver
	NoDynamicWeak      bool
	VersionScripts     []string
	NoUndefinedVersion bool
	ExcludedLibraries  []string
	Symbolic           bool
	SymbolicFunctions  bool

	// Dynamic output.
	Soname             string
	Filter             string
	Auxiliaries        []string
	Auditors           []string
	DependencyAuditors []string
	SpareTags          uint64
	LoadedOnce         bool // -z unique
	Interpreter        string
	NoInterpreter      bool
	Init, Fini         string
	GNUHash            bool
	SysVHash           bool
	OldRunPathTag      bool
	Flags              elf.DynFlag
	Flags1             elf.DynFlag1
	NoTextRelocs       bool
	QuietTextRels      bool
	NoCopyRelocs       bool

	// Layout.
	SectionStarts  map[string]uint64
	SegmentStarts  map[string]uint64 // for SEGMENT_START
	Unpaged        bool              // -n or -N: the output is read into memory, and not mapped by pages
	WritableText   bool              // -N
	MayOverlap     bool
	MaxPageSize    uint64
	CommonPageSize uint64
	SeparateCode   bool
	Relro          bool
	SortCommon     string // "", "ascending" or "descending"
	DissolveGroups bool   // ld -r makes the members of section groups ordinary sections
	DefineCommon   bool
	CollectGarbage bool
	KeepExported   bool
	NoRelax        bool

	// Notes and tables.
	BuildID         BuildID
	PackageNote     string        // JSON
	ISALevel        uint32        // the bit that -z x86-64-v2 or its like sets
	CETReport       diag.Severity // of an object that is not marked for CET, or ""
	EHFrameHeader   bool
	NoPLTFrames     bool
	Stack           Stack
	StackSize       uint64
	ForcedCET       uint32 // feature bits that -z ibt and -z shstk claim
	BranchPLT       bool
	StripAll        bool
	StripDebug      bool
	DiscardLocals   bool
	DiscardLabels   bool
	KeepLabels      bool
	RetainedSymbols map[string]bool // if not nil, all that .symtab is to list
	EmitRelocs      bool
	CompressDebug   string // "", "zlib" or "zstd"
	PackRelative    bool

	// Messages.
	Help, Version  bool
	ShowVersion    bool // -v, which goes on to link
	ShowEmulations bool
	ShowFormat     bool
	ShowSysroot    bool
	Stats          bool
	NoWarnings     bool
	DependencyFile string
	Verbose        bool
	MemoryUsage    bool
	Trace          int
	Traced         []string
	MapFile        string // "-" is standard output
	CrossReference bool
	PrintGarbage   bool
	WarnCommon     bool
	FatalWarnings  bool
	QuietStack     bool
	QuietRWX       bool
	Explain        bool
	ExplainFile    string
	Language       string
	Time           bool
}

// Item is something whose position on the command line matters: a file, a group, a script or a --defsym.
type Item struct {
	script.Command
	State
	Arg        int               // index in Args
	Conversion record.Conversion // of a file under -b binary or --just-symbols
	Members    []Item
	Script     *script.Script // of -T or --defsym
}

// OrphanHandling is what to do with an input section that no pattern of the script matches.
type OrphanHandling string

const (
	PlaceOrphans   OrphanHandling = "place"
	WarnOfOrphans  OrphanHandling = "warn"
	RefuseOrphans  OrphanHandling = "error"
	DiscardOrphans OrphanHandling = "discard"
)

// State holds the flags that apply to the files after them.
type State struct {
	Static       bool
	AsNeeded     bool
	WholeArchive bool
	CopyNeeded   bool
}

// Required is a name that the command line puts in the set U.
type Required struct {
	Name       string
	Arg        int
	MustDefine bool
}

// Policy is what to do about undefined symbols.
type Policy uint8

// Parse replaces Unset by the default for the kind of output.
const (
	Unset Policy = iota
	Report
	Ignore
)

// Stack is what the command line says about running code on the stack.
type Stack uint8

const (
	StackFromInputs Stack = iota
	StackExecutable
	StackNotExecutable
)

// BuildID is the identifier to put in the output: a hash of Size bytes, or Fixed. Size 0 is none.
type BuildID struct {
	Size  int
	Fixed []byte
}

// PIC tells whether the output can be loaded at any address.
func (o *Options) PIC() bool { return o.Kind == record.PIE || o.Kind == record.Library }

// Executable tells whether the output is a program, position-independent or not.
func (o *Options) Executable() bool { return o.Kind == record.Executable || o.Kind == record.PIE }

// HasDynamicList tells whether a library leaves only listed names to the loader, and binds the others to itself.
func (o *Options) HasDynamicList() bool {
	return len(o.DynamicLists)+len(o.DynamicPatterns) > 0 || o.DynamicData
}

// BindNow tells whether the loader is to fill every PLT slot at start-up.
func (o *Options) BindNow() bool { return o.Flags&elf.DF_BIND_NOW != 0 }

// AllocatesCommons tells whether COMMON symbols get their space. ld -r leaves that to the final link.
func (o *Options) AllocatesCommons() bool { return o.Kind != record.Relocatable || o.DefineCommon }

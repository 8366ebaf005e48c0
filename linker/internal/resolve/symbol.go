package resolve

import "debug/elf"

// Symbol is a global name. There is one for each name, however many files mention it.
type Symbol struct {
	Name string
	// File defines it. While it is undefined, File is the first file to want it.
	File FileID
	// Index is its place in File's symbol table. With no File, it is an index in Program.LinkerSymbols.
	Index      uint32
	Flags      Flags
	gnuSerial  uint32 // how many names GNU ld's table would have held before it: see gnuorder.go
	Version    uint16 // its number in .gnu.version, if the output defines it
	State      State
	Type       uint8 // an elf.SymType
	Visibility uint8 // an elf.SymVis
}

// State is how much is known of a name. With few exceptions, a later state beats an earlier one.
type State uint8

const (
	Unseen State = iota // no file in the link has mentioned it

	WeakUndefined // only weak references want it: it pulls no member from an archive, and is 0 if nothing defines it
	Undefined     // the set U

	// The set D.
	Shared // a shared library defines it
	Weak   // an object defines it with __attribute__((weak))
	Common // an object has it as a variable with no section yet, as gcc -fcommon makes of "int x;"
	Strong // an object defines it in the ordinary way, or the linker does
)

// IsDefined tells whether the state is one of the set D's.
func (s State) IsDefined() bool { return s >= Shared }

// IsUndefined tells whether nothing has defined the name yet.
func (s State) IsUndefined() bool { return s < Shared }

// Flags are what has been seen of a name, and what was decided.
type Flags uint32

const (
	InObject        Flags = 1 << iota // an object or the command line mentions it
	NeededByObject                    // one of those has a reference that is not weak
	UsedByLibrary                     // a shared library refers to it
	NeededByLibrary                   // a shared library has a reference that is not weak
	InLibrary                         // a shared library defines it, whether or not that definition won
	Required                          // the command line or a script needs it, so --gc-sections must leave it
	Assigned                          // --defsym or a script defines it
	ForcedLocal                       // it is global within the link, but the dynamic loader does not see it
	Exported                          // the output defines it, and lists it in .dynsym
	Preemptible                       // the dynamic loader chooses its definition

	oldVersionInLibrary // a library defines it under an old version
	groupSeen           // a COMDAT group with this signature is in the link
	wrapped             // --wrap redirects references to it
	traced              // -y reports each mention of it
)

// Is tells whether the symbol has any of the flags.
func (s *Symbol) Is(flags Flags) bool { return s.Flags&flags != 0 }

// DefinedHere tells whether the output itself will hold the definition.
func (s *Symbol) DefinedHere() bool { return s.State >= Weak }

// HasDefaultVisibility tells whether the name may cross between the output and a shared library in the
// ordinary way. A hidden name stays inside the output. A protected one is exported, but cannot be preempted.
func (s *Symbol) HasDefaultVisibility() bool { return elf.SymVis(s.Visibility) == elf.STV_DEFAULT }

// IsFunction tells whether the symbol is code.
func (s *Symbol) IsFunction() bool { return isFunction(elf.SymType(s.Type)) }

func isFunction(t elf.SymType) bool { return t == elf.STT_FUNC || t == elf.STT_GNU_IFUNC }

// Package timeline watches the real dynamic loader at work. It changes nothing in the run: it sees
// the loader's system calls, and stops at each store to a place that a relocation names.
package timeline

import "glasslink/internal/machine/image"

// Event is one thing that happened. What its other fields mean depends on Kind.
type Event struct {
	Kind Kind
	At   uint64 // instructions completed before it
	// Object is the file concerned. It is nil for a search that failed.
	Object *Object

	Tried    []Attempt // Search: the paths tried, in order
	Bindings []Binding // Relocate: those that name a symbol; FirstCall: the one
	Relative int       // Relocate: how many only had the load address added
	Indirect int       // Relocate: how many had their value chosen by a function

	Start, End uint64 // Protect

	Caller image.Place // FirstCall: where the call will return to
	Took   uint64      // FirstCall: instructions from the PLT to the store

	Function, Argument string      // Request
	Result             image.Place // Request; Begin and Main: the address reached
	Message            string      // Request: what dlerror gave
	Returned           bool        // Request

	Status int // Exit
}

// Kind is a kind of Event.
type Kind uint8

// The kinds are listed in the order in which a run first meets them.
const (
	Exec      Kind = iota // the kernel has mapped the program, or its loader
	Search                // the loader looked for a library, and mapped it if it found it
	Relocate              // it applied an object's relocations
	Protect               // it made what it had relocated read-only
	Begin                 // control reached the program's entry point
	Main                  // control reached main
	FirstCall             // a call through the PLT had its GOT slot filled in
	Request               // the program called dlopen, dlsym, dlclose or dlerror
	Unload                // the loader unmapped a library
	Exit                  // the run ended
)

// Object is an ELF file that was mapped.
type Object struct {
	image.Object
	Role Role
}

// Role is what an Object is to the run.
type Role uint8

const (
	Library Role = iota
	Program
	Loader
)

// Attempt is one path that the loader tried to open.
type Attempt struct {
	Path   string
	Opened bool
}

// Binding is a store by the loader to a slot that names a symbol.
type Binding struct {
	image.Relocation        // with Slot and PLT as they are in memory
	Section          string // that holds the slot
	Before, After    uint64
	// Lazy says that the slot was only pointed back into the PLT, to be bound at its first call.
	Lazy bool
	// Winner defines the symbol. It is nil if Lazy, and for a weak symbol that nothing defines.
	Winner *Object
	// Losers are the other objects that export the name.
	Losers []*Object
}

// Package accelerate runs a program from its translation to WebAssembly, which package translate has made.
//
// Each process gets a WebAssembly memory of its own, apart from the engine's, and the module imports nothing
// else. So translated code can reach only the guest's memory. It never calls the engine: at a system call, at
// code that was not translated, and when its fuel is gone, it returns, and the interpreter takes over.
package accelerate

import (
	"errors"
	"slices"

	"glasslink/internal/machine"
	"glasslink/internal/machine/vfs"
	"glasslink/internal/machine/x86"
)

// A Host is a WebAssembly runtime. Each method gives nil if it fails.
type Host interface {
	Compile(module []byte) Module
	NewMemory(pages int) Memory
}

// A Module is a compiled translation.
type Module interface {
	// Instantiate gives a function that calls the module's export, and reports false if that trapped.
	Instantiate(Memory) (run func() bool)
}

// A Memory is a WebAssembly memory, which starts as zeros.
type Memory interface {
	Read(offset uint32, buf []byte)
	Write(offset uint32, data []byte)
	Clear(offset, size uint32)
	// Free lets go of the memory, and of the instances in it.
	Free()
}

// maxMemories is enough for gcc -pipe. A further process is interpreted.
const maxMemories = 3

// An Accelerator keeps the modules and the memories from run to run, since a browser frees them only late.
type Accelerator struct {
	// Counts is what has run so far.
	Counts Counts

	host     Host
	programs map[string]*program // by the translation's path; nil for one that cannot be used
	memories []*guestMemory
}

// Counts tells how the instructions of accelerated programs were executed, and how many programs were given up.
type Counts struct{ Translated, Interpreted, Entries, Failures uint64 }

type program struct {
	code   []Mapping
	index  index
	module Module
}

// New returns an Accelerator that has loaded nothing yet.
func New(host Host) *Accelerator { return &Accelerator{host: host, programs: map[string]*program{}} }

// For gives a machine the translations of a pack. read gives a file of the pack.
func (a *Accelerator) For(packID string, read func(path string) ([]byte, error)) machine.Accelerator {
	return forPack{a, packID, read}
}

type forPack struct {
	*Accelerator
	packID string
	read   func(path string) ([]byte, error)
}

func (a forPack) Attach(path string, cache *x86.Cache) (machine.Runner, error) {
	name := Path(a.packID, path)
	if _, known := a.programs[name]; !known {
		file, err := a.read(name)
		if _, waits := errors.AsType[*vfs.NotArrived](err); waits {
			return nil, err
		} else if err != nil {
			return nil, nil
		}
		a.programs[name] = a.load(file)
	}
	if p := a.programs[name]; p != nil {
		if r := a.newRunner(p, cache); r != nil {
			return r, nil
		}
	}
	return nil, nil
}

func (a *Accelerator) load(file []byte) *program {
	t, err := Decode(file)
	if err != nil {
		return nil
	}
	module := a.host.Compile(t.Module)
	if module == nil {
		return nil
	}
	return &program{t.Code, newIndex(t.Entries), module}
}

// idleMemory gives the first memory that is not in use, so that the large compilers always get the same one.
func (a *Accelerator) idleMemory() *guestMemory {
	if i := slices.IndexFunc(a.memories, func(m *guestMemory) bool { return !m.inUse }); i >= 0 {
		return a.memories[i]
	}
	if len(a.memories) == maxMemories {
		return nil
	}
	memory := a.host.NewMemory(MemoryPages)
	if memory == nil {
		return nil
	}
	a.memories = append(a.memories, &guestMemory{raw: memory, instances: map[*program]func() bool{}})
	return a.memories[len(a.memories)-1]
}

// discard frees a memory, so that one program that has filled it does not weigh on the tab for good.
func (a *Accelerator) discard(m *guestMemory) {
	m.raw.Free()
	a.memories = slices.DeleteFunc(a.memories, func(kept *guestMemory) bool { return kept == m })
}

// guestMemory is a memory.Flat: a Memory by the guest's addresses.
type guestMemory struct {
	raw       Memory
	instances map[*program]func() bool
	inUse     bool
}

func (m *guestMemory) Read(addr uint64, buf []byte)   { m.raw.Read(uint32(addr-NullPage), buf) }
func (m *guestMemory) Write(addr uint64, data []byte) { m.raw.Write(uint32(addr-NullPage), data) }
func (m *guestMemory) Clear(addr, size uint64)        { m.raw.Clear(uint32(addr-NullPage), uint32(size)) }

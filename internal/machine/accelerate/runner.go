package accelerate

import (
	"encoding/binary"
	"slices"

	"glasslink/internal/machine"
	"glasslink/internal/machine/memory"
	"glasslink/internal/machine/x86"
)

const (
	// stint is how many instructions run before the machine gets control back: about a millisecond's worth.
	stint = 1 << 20
	// A crossing between translated code and the interpreter copies some pages, which costs about as much as
	// interpreting this many instructions.
	crossingCost = 256
	maxPatience  = 64 * crossingCost
)

// A runner takes one process back and forth between its translation and the interpreter.
type runner struct {
	*program
	*guestMemory
	call  func() bool
	cache *x86.Cache
	owner *Accelerator
	space *memory.Space

	checked memory.CodeVersion // the latest whose mappings were found to be the translation's
	// patience is how many instructions the interpreter runs before it looks for an entry. It grows while
	// the crossings come too quickly to pay.
	patience uint64
	state    [StateSize]byte
}

func (a *Accelerator) newRunner(p *program, cache *x86.Cache) *runner {
	m := a.idleMemory()
	if m == nil {
		return nil
	}
	if m.instances[p] == nil {
		m.instances[p] = p.module.Instantiate(m.raw)
	}
	if m.instances[p] == nil {
		return nil
	}
	m.inUse = true
	m.raw.Write(IndexAt, p.index.slots)
	return &runner{program: p, guestMemory: m, call: m.instances[p], cache: cache, owner: a, space: memory.NewFlat(m, machine.CompactTop)}
}

func (r *runner) NewCPU() *x86.CPU { return x86.New(x86.Mode64, r.space, r.cache) }

func (r *runner) Release() {
	r.inUse = false
	if r.space.Outgrown() {
		r.owner.discard(r.guestMemory)
	}
}

func (r *runner) Run(cpu *x86.CPU) (x86.Stop, bool) {
	if !r.matches(cpu.Mem) {
		r.owner.Counts.Failures++
		return x86.Stop{}, false
	}
	for end := cpu.Retired + stint; cpu.Retired < end; {
		// Translated string instructions run only upwards.
		if r.index.has(cpu.RIP) && cpu.Flags()&x86.DF == 0 && !r.enter(cpu, end-cpu.Retired) {
			r.owner.Counts.Failures++
			return x86.Stop{}, false
		}
		if cpu.Retired >= end {
			break
		}
		before := cpu.Retired
		stop := cpu.RunUntil(stint, r.patience, r.index.has)
		r.owner.Counts.Interpreted += cpu.Retired - before
		if stop.Reason != x86.Budget {
			return stop, true
		}
	}
	return x86.Stop{Reason: x86.Budget, PC: cpu.RIP}, true
}

// matches reports whether all the code in an address space is what was translated, at the same addresses.
func (r *runner) matches(space *memory.Space) bool {
	if space.CodeVersion() == r.checked {
		return true
	}
	r.checked = space.CodeVersion()
	return !slices.ContainsFunc(space.Mappings(), func(m memory.Mapping) bool {
		return m.Perm&memory.Exec != 0 && (m.Perm&memory.Write != 0 || !m.Pristine() || !slices.Contains(r.code, MappingOf(m)))
	})
}

// enter runs translated code for as long as it will go, and reports false if it trapped.
func (r *runner) enter(cpu *x86.CPU, fuel uint64) bool {
	cpu.Mem.GiveBack()
	r.storeState(cpu, fuel)
	if !r.call() {
		return false
	}
	spent := uint64(int64(fuel) - r.loadState(cpu))
	cpu.Retired += spent
	r.owner.Counts.Translated += spent
	r.owner.Counts.Entries++
	if spent < crossingCost {
		r.patience = min(2*r.patience+1, maxPatience)
	} else {
		r.patience /= 4
	}
	return true
}

var le = binary.LittleEndian

func (r *runner) storeState(cpu *x86.CPU, fuel uint64) {
	for i := range RegisterCount {
		le.PutUint64(r.state[RegistersAt+8*i:], cpu.Reg(x86.Reg(i)))
	}
	for i := range 16 {
		low, high := cpu.XMM(i)
		le.PutUint64(r.state[VectorsAt+16*i:], low)
		le.PutUint64(r.state[VectorsAt+16*i+8:], high)
	}
	flags := cpu.Flags()
	for i, bit := range FlagBits {
		le.PutUint32(r.state[FlagsAt+4*i:], uint32(flags>>bit&1))
	}
	le.PutUint32(r.state[FuelAt:], uint32(fuel))
	le.PutUint32(r.state[PCAt:], uint32(cpu.RIP))
	r.raw.Write(StateAt, r.state[:])
}

func (r *runner) loadState(cpu *x86.CPU) (fuel int64) {
	r.raw.Read(StateAt, r.state[:])
	for i := range RegisterCount {
		cpu.SetReg(x86.Reg(i), le.Uint64(r.state[RegistersAt+8*i:]))
	}
	for i := range 16 {
		cpu.SetXMM(i, le.Uint64(r.state[VectorsAt+16*i:]), le.Uint64(r.state[VectorsAt+16*i+8:]))
	}
	flags := cpu.Flags()
	for i, bit := range FlagBits {
		flags = flags&^(1<<bit) | uint64(le.Uint32(r.state[FlagsAt+4*i:]))<<bit
	}
	cpu.SetFlags(flags)
	cpu.RIP = uint64(le.Uint32(r.state[PCAt:]) &^ MustInterpret)
	return int64(int32(le.Uint32(r.state[FuelAt:])))
}

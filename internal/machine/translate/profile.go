package translate

import (
	"debug/elf"
	"encoding/binary"
	"fmt"
	"iter"
	"slices"

	"glasslink/internal/machine"
	"glasslink/internal/machine/accelerate"
	"glasslink/internal/machine/memory"
	"glasslink/internal/machine/x86"
	"glasslink/internal/objfile"
)

// A Profile is the code that one program has executed.
type Profile struct {
	code   []memory.Mapping
	blocks map[uint64]bool // by their starts; true for one that a return or an indirect branch has reached
}

// Training is a machine.Accelerator that interprets every program, in the layout that its translation will have,
// and keeps its Profile by its path. It spends no budget, so it is only for runs that are known to end.
type Training map[string]*trainee

type trainee struct {
	Profile
	cache *x86.Cache
}

// Attach starts or continues a program's profile.
func (t Training) Attach(path string, _ *x86.Cache) (machine.Runner, error) {
	if t[path] == nil {
		t[path] = &trainee{Profile{blocks: map[uint64]bool{}}, x86.NewCache()}
	}
	return t[path], nil
}

func (t *trainee) NewCPU() *x86.CPU {
	return x86.New(x86.Mode64, memory.New(machine.CompactTop), t.cache)
}
func (t *trainee) Release() {}

func (t *trainee) Run(cpu *x86.CPU) (x86.Stop, bool) {
	for _, m := range cpu.Mem.Mappings() {
		if m.Perm&memory.Exec != 0 && t.addCode(m) != nil {
			return x86.Stop{}, false
		}
	}
	return cpu.Profile(func(pc uint64, direct bool) { t.blocks[pc] = t.blocks[pc] || !direct }), true
}

// addCode refuses a mapping that would give an address two meanings.
func (p *Profile) addCode(m memory.Mapping) error {
	for _, known := range p.code {
		if accelerate.MappingOf(known) == accelerate.MappingOf(m) {
			return nil
		}
		if known.Start < m.End && m.Start < known.End && (known.Name != m.Name || known.Start-known.Offset != m.Start-m.Offset) {
			return fmt.Errorf("%s and %s both lie at %#x", known.Name, m.Name, max(m.Start, known.Start))
		}
	}
	p.code = append(p.code, m)
	return nil
}

// Merge adds what the same program executed in other runs.
func (p *Profile) Merge(other *Profile) error {
	for _, m := range other.code {
		if err := p.addCode(m); err != nil {
			return err
		}
	}
	for pc, indirect := range other.blocks {
		p.blocks[pc] = p.blocks[pc] || indirect
	}
	return nil
}

// unwoundFunctions gives the address of each function in the search table of a mapped file's .eh_frame_hdr.
func unwoundFunctions(m memory.Mapping) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		segments := objfile.ReadHeaders(m.File).Segments
		table := slices.IndexFunc(segments, func(s objfile.Segment) bool { return s.Type == elf.PT_GNU_EH_FRAME })
		load := slices.IndexFunc(segments, func(s objfile.Segment) bool {
			return s.Type == elf.PT_LOAD && memory.PageDown(s.Offset) == m.Offset
		})
		if table < 0 || load < 0 {
			return
		}
		// Twelve bytes of header come first. Then each row gives a function and its record, relative to the header.
		header, bias := segments[table], m.Start-memory.PageDown(segments[load].Address)
		for at := header.Offset + 12; at+8 <= min(header.Offset+header.FileSize, uint64(len(m.File))); at += 8 {
			if !yield(bias + header.Address + uint64(int32(binary.LittleEndian.Uint32(m.File[at:])))) {
				return
			}
		}
	}
}

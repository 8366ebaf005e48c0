package tables

import (
	"debug/elf"

	"glasslink/linker/internal/arch"
	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/options"
	"glasslink/linker/internal/parallel"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/internal/sections"
	"glasslink/linker/record"
)

// Traits are what a relocation needs to know of its symbol. The low bits are an arch.Target.
type Traits uint32

// The traits.
const (
	absolute = Traits(arch.Absolute)
	null     = Traits(arch.UndefinedWeak)
	fixed    = Traits(arch.Resolved)
	far      = Traits(arch.Far)
)

const (
	Preemptible Traits = 1 << (16 + iota) // the dynamic loader chooses its definition
	Imported                              // a shared library defines it
	Function
	IFunc      // its address is that of a resolver, which picks the real function at load time
	Missing    // undefined, weakly or not
	Unresolved // undefined, and that is a fault to report
	Dead       // its section is not in the output
	InCut      // it is a merged section's own symbol, so the addend picks the string
	ThreadLocal
)

// Planner turns relocation entries into plans. The scan and the writing of the output both use it,
// and so agree.
type Planner struct {
	Traits []Traits // by SymbolID

	arch   *arch.Arch
	output arch.Target
}

// NewPlanner works out every symbol's traits.
func NewPlanner(p *resolve.Program, kept *sections.Selection) *Planner {
	pl := &Planner{Traits: make([]Traits, p.NumSymbols), arch: p.Arch}
	if p.Options.PIC() {
		pl.output |= arch.InPIC
	}
	if p.Options.Executable() {
		pl.output |= arch.InExecutable
	}
	if p.Options.NoRelax {
		pl.output |= arch.NoRelaxing
	}
	parallel.Chunks(len(p.Globals), func(i int) { pl.Traits[i] = globalTraits(p, kept, resolve.SymbolID(i)) })
	parallel.For(len(p.Objects), func(n int) {
		f := p.Objects[n]
		for i := range f.Object.FirstGlobal {
			pl.Traits[f.SymbolID(i)] = definedTraits(p, kept, f, f.Object.Symbol(i))
		}
	})
	return pl
}

func globalTraits(p *resolve.Program, kept *sections.Selection, id resolve.SymbolID) (t Traits) {
	sym := &p.Globals[id]
	switch f, index := p.DefiningFile(id); {
	case sym.State < resolve.Shared:
		t = missingTraits(p, sym)
	case f == nil:
		t = fixed
		if p.LinkerSymbol(id).Value != nil && p.LinkerSymbol(id).Base == resolve.None {
			t |= absolute
		} else if sym.Name == "_DYNAMIC" {
			t |= far // the loader reads its GOT slot to learn how far it has itself been moved
		}
	case f.Library != nil:
		raw := f.Library.Symbol(index)
		isCode := raw.Type() == elf.STT_NOTYPE && raw.InSection() && f.Library.Section(int(raw.Section)).Flags&elf.SHF_EXECINSTR != 0
		t = Imported
		if sym.IsFunction() || isCode {
			t |= Function
		}
	default:
		t = definedTraits(p, kept, f, f.Object.Symbol(index))
	}
	if elf.SymType(sym.Type) == elf.STT_TLS {
		t |= ThreadLocal
	}
	if sym.Is(resolve.Preemptible) {
		t = t&^(fixed|IFunc) | Preemptible
	}
	return t
}

func missingTraits(p *resolve.Program, sym *resolve.Symbol) Traits {
	t := Missing
	reported := p.Options.UndefinedInObjects == options.Report || sym.Visibility != 0 || resolve.BareName(sym.Name) != sym.Name
	if sym.State == resolve.Undefined && sym.Is(resolve.NeededByObject) && reported && p.Options.Kind != record.Relocatable {
		t |= Unresolved
	} else if !sym.Is(resolve.Preemptible) {
		t |= null
	}
	if elf.SymType(sym.Type) == elf.STT_TLS && !sym.Is(resolve.Preemptible) {
		t |= fixed
	}
	return t
}

func definedTraits(p *resolve.Program, kept *sections.Selection, f *resolve.File, raw elfio.Symbol) Traits {
	t := fixed
	if raw.Type() == elf.STT_GNU_IFUNC {
		t = IFunc
	}
	if raw.Section == elfio.Absolute || raw.Section == elfio.Undefined {
		return t | absolute
	}
	if !raw.InSection() {
		return t
	}
	fate, flags := kept.Fates[p.SectionOf(f, raw)], f.Object.Section(int(raw.Section)).Flags
	if !fate.Live() {
		t |= Dead
	} else if fate == sections.Merged && raw.Type() == elf.STT_SECTION {
		t |= InCut
	}
	if flags&elf.SHF_TLS != 0 {
		t |= ThreadLocal
	}
	if flags&elfio.FlagLarge != 0 {
		t |= far
	}
	return t
}

// Fault is why a relocation entry cannot be applied.
type Fault uint8

// The faults.
const (
	NoFault Fault = iota
	UnknownType
	BadSymbol
	BadOffset
	BadSequence
	TakenByPrevious // not a fault of the file: the instruction was rewritten away
)

// Walk goes through one section's relocations. It holds the current one's plan.
type Walk struct {
	arch.Relocation
	Entry  elfio.Reloc // as the file has it, but with REL's addend read
	Index  int
	Symbol resolve.SymbolID
	Traits Traits
	Fault  Fault

	File    *resolve.File
	Section int
	Flags   elf.SectionFlag
	Code    []byte

	planner *Planner
	relocs  elfio.Relocs
}

// Walk starts on a section. Call Next before looking at the first relocation.
func (pl *Planner) Walk(f *resolve.File, section int) *Walk {
	w := &Walk{}
	pl.Restart(w, f, section)
	return w
}

// Restart is Walk for the loops that go through a million sections, and so allocate nothing.
func (pl *Planner) Restart(w *Walk, f *resolve.File, section int) {
	*w = Walk{
		Index: -1, File: f, Section: section, Flags: f.Object.Section(section).Flags, Code: f.Object.Contents(section),
		planner: pl, relocs: f.Object.Relocs(section),
	}
}

// Next plans the next relocation, and tells whether there was one.
func (w *Walk) Next() bool {
	w.Index++
	if w.Index >= w.relocs.Count {
		return false
	}
	taken, a := w.ConsumesNext && w.Fault == NoFault, w.planner.arch
	w.relocs.Read(w.Index, &w.Entry)
	w.Type, w.Offset, w.Addend, w.RelocType = w.Entry.Type, w.Entry.Offset, 0, arch.RelocType{}
	if int(w.Type) < len(a.RelocTypes) {
		w.RelocType = a.RelocTypes[w.Type]
	}
	if w.NewCodeSize > 0 || w.ConsumesNext {
		w.Rewrite, w.NewCodeSize, w.ConsumesNext = record.NotRewritten, 0, false
	}
	w.Symbol, w.Traits, w.Fault = resolve.None, 0, NoFault
	if int(w.Entry.Symbol) < w.File.Object.NumSymbols {
		w.Symbol = w.File.SymbolID(int(w.Entry.Symbol))
		w.Traits = w.planner.Traits[w.Symbol]
	}
	switch {
	case !w.Linkable:
		w.Fault = UnknownType
	case w.Type == 0: // R_*_NONE does nothing, whatever else the entry holds
	case w.Symbol == resolve.None:
		w.Fault = BadSymbol
	case !elfio.Fits(w.Offset, uint64(w.Width), uint64(len(w.Code))):
		w.Fault = BadOffset
	default:
		if !a.Rela {
			w.Entry.Addend = elfio.Signed(w.Code[w.Offset:], w.Width)
		}
		w.Addend = w.Entry.Addend
		if taken {
			w.Fault = TakenByPrevious
		} else if w.CanRelax && w.Flags&elf.SHF_ALLOC != 0 && !a.Relax(&w.Relocation, w.Code, w.target()) {
			w.Fault = BadSequence
		}
	}
	return true
}

func (w *Walk) target() arch.Target {
	target := w.planner.output | arch.Target(w.Traits)
	if w.Flags&elf.SHF_EXECINSTR == 0 {
		target &^= arch.InExecutable // an offset stored in data is not part of any rewritten sequence
	}
	return target
}

// Describe gives what the input file says of the current relocation.
func (w *Walk) Describe() record.Relocation {
	entry := record.Relocation{
		Offset: w.Entry.Offset, Type: w.Type, TypeName: w.planner.arch.TypeName(w.Type), Symbol: record.SymbolID(w.Symbol),
		Addend: w.Entry.Addend, AddendInBytes: !w.planner.arch.Rela, Outcome: record.Pending, Start: w.Entry.Offset,
	}
	if w.Entry.Symbol == 0 {
		entry.Symbol = record.None
	}
	if w.Linkable && w.Type != 0 && w.Fault != BadOffset && w.Fault != BadSymbol {
		entry.Width = int(w.planner.arch.RelocTypes[w.Type].Width)
		entry.Before = w.Code[entry.Offset:][:entry.Width]
	}
	return entry
}

// Reader gives a Planner that knows nothing of the symbols, for a link that failed before it could.
func Reader(p *resolve.Program) *Planner {
	return &Planner{Traits: make([]Traits, p.NumSymbols), arch: p.Arch}
}

package relocs

import (
	"debug/elf"
	"slices"

	"glasslink/linker/internal/arch"
	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/input/library"
	"glasslink/linker/internal/options"
	"glasslink/linker/internal/parallel"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/internal/sections"
	"glasslink/linker/record"
)

// Traits are the facts about a symbol that decide how a relocation treats it. They are worked out
// once for each symbol, since there are many more relocations than symbols.
type Traits uint32

// The low bits are those of arch.Target, which relaxation reads.
const (
	Absolute      = Traits(arch.Absolute)
	undefinedWeak = Traits(arch.UndefinedWeak)
	resolved      = Traits(arch.Resolved)
	far           = Traits(arch.Far)
)

const (
	Preemptible      Traits = 1 << (16 + iota) // the dynamic loader chooses its definition
	Imported                                   // a shared library defines it
	ImportedFunction                           // a shared library defines it, and it is code
	IFunc                                      // its code is a resolver, which the loader calls to pick the real function
	Undefined                                  // nothing defines it, which is allowed if the reference is weak
	UndefinedError                             // nothing defines it, and that is to be reported
	Discarded                                  // its section is not in the output
	MergedSection                              // it stands for a whole merged section, so the addend picks the fragment
	ThreadLocal
)

func (n *Needs) findTraits() {
	p := n.p
	if p.Options.PIC() {
		n.output |= arch.InPIC
	}
	if p.Options.Executable() {
		n.output |= arch.InExecutable
	}
	if p.Options.NoRelax {
		n.output |= arch.NoRelaxing
	}
	n.Traits = make([]Traits, p.NumSymbols)
	parallel.Chunks(len(p.Globals), func(i int) { n.Traits[i] = n.globalTraits(resolve.SymbolID(i)) })
	parallel.For(len(p.Objects), func(object int) {
		f := p.Objects[object]
		for i := range f.Object.FirstGlobal {
			n.Traits[f.SymbolID(i)] = n.definedTraits(f, f.Object.Symbol(i))
		}
	})
}

func (n *Needs) globalTraits(id resolve.SymbolID) (t Traits) {
	sym := &n.p.Globals[id]
	switch f, index := n.p.DefiningFile(id); {
	case sym.State.IsUndefined():
		t = n.undefinedTraits(sym)
	case f == nil:
		t = linkerSymbolTraits(sym, n.p.LinkerSymbol(id))
		if n.selection.NeverAssigns(n.p.LinkerSymbol(id)) {
			t |= Discarded
		}
	case f.Library != nil:
		t = importedTraits(sym, f.Library, f.Library.Symbol(index))
	default:
		t = n.definedTraits(f, f.Object.Symbol(index))
	}
	if sym.State == resolve.Common && n.p.Options.AllocatesCommons() && !n.selection.IsLiveCommon(n.p, id) {
		t |= Discarded
	}
	if elf.SymType(sym.Type) == elf.STT_TLS {
		t |= ThreadLocal
	}
	if sym.Is(resolve.Preemptible) {
		t = t&^(resolved|IFunc) | Preemptible
	}
	return t
}

func (n *Needs) undefinedTraits(sym *resolve.Symbol) Traits {
	t, o := Undefined, n.p.Options
	// The loader could not supply a hidden name, or one with a version that no library has.
	mustBeDefined := o.UndefinedInObjects == options.Report && !slices.Contains(o.MayBeUndefined, sym.Name) ||
		!sym.HasDefaultVisibility() || resolve.BareName(sym.Name) != sym.Name
	if sym.State == resolve.Undefined && sym.Is(resolve.NeededByObject) && mustBeDefined && o.Kind != record.Relocatable {
		t |= UndefinedError
	} else if !sym.Is(resolve.Preemptible) {
		t |= undefinedWeak
	}
	if elf.SymType(sym.Type) == elf.STT_TLS && !sym.Is(resolve.Preemptible) {
		t |= resolved
	}
	return t
}

func linkerSymbolTraits(sym *resolve.Symbol, definition *resolve.LinkerSymbol) Traits {
	switch isIFunc := elf.SymType(sym.Type) == elf.STT_GNU_IFUNC; { // an alias has the type of what it names
	case isIFunc && definition.IsConstant():
		return IFunc | Absolute
	case isIFunc:
		return IFunc
	case definition.IsConstant():
		return resolved | Absolute
	case sym.Name == "_DYNAMIC":
		// This stops relaxation: the loader reads the symbol's GOT slot to learn how far it was itself moved.
		return resolved | far
	}
	return resolved
}

func importedTraits(sym *resolve.Symbol, lib *library.File, entry elfio.Symbol) Traits {
	isLabelInCode := entry.Type() == elf.STT_NOTYPE && entry.InSection() && lib.Section(int(entry.Section)).Flags&elf.SHF_EXECINSTR != 0
	if sym.IsFunction() || isLabelInCode {
		return Imported | ImportedFunction
	}
	return Imported
}

func (n *Needs) definedTraits(f *resolve.File, entry elfio.Symbol) Traits {
	t := resolved
	if entry.Type() == elf.STT_GNU_IFUNC {
		t = IFunc
	}
	if entry.Section == elfio.Absolute || entry.Section == elfio.Undefined {
		return t | Absolute
	}
	if !entry.InSection() {
		return t
	}
	fate, flags := n.selection.Fates[n.p.SectionOf(f, entry)], f.Object.Section(int(entry.Section)).Flags
	if !fate.Live() {
		t |= Discarded
	} else if fate == sections.Merged && entry.Type() == elf.STT_SECTION {
		t |= MergedSection
	}
	if flags&elf.SHF_TLS != 0 {
		t |= ThreadLocal
	}
	if flags&elfio.FlagLarge != 0 {
		t |= far
	}
	return t
}

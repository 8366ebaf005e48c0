package tables

import (
	"debug/elf"

	"glasslink/linker/internal/arch"
	"glasslink/linker/internal/report"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/record"
)

// Use is how a relocation uses its symbol.
type Use struct {
	Formula arch.Formula
	Width   uint8
	Flags   elf.SectionFlag // of the section that it patches
}

// Use describes the current relocation.
func (w *Walk) Use() Use { return Use{w.Formula, w.Width, w.Flags} }

func (t *Tables) isPointer(u Use) bool {
	return u.Formula == arch.S|arch.A && uint64(u.Width) == t.p.Arch.Class.Word()
}

// Work is what the dynamic loader must do to a place.
type Work uint8

// The kinds of work.
const (
	NoWork    Work = iota
	AddBase        // add the address that the file was loaded at
	RunIFunc       // call the resolver and store its answer
	LookUp         // find the symbol, and apply the same relocation
	AddModule      // add the offset of this library's thread-local block
)

// MayNeedLoader is false for the commonest relocations, which are then spared a closer look: those
// whose symbol is settled here, if nothing moves or the distance to it is all that is asked.
func (t *Tables) MayNeedLoader(w *Walk) bool {
	return w.Traits&fixed == 0 || w.Formula&arch.MinusP == 0 && t.output&arch.InPIC != 0
}

// LoaderWork tells what a relocation leaves for the loader.
func (t *Tables) LoaderWork(id resolve.SymbolID, u Use) Work {
	o := t.p.Options
	if !t.p.Dynamic || u.Flags&elf.SHF_ALLOC == 0 {
		return NoWork
	}
	traits := t.Traits[id]
	switch {
	case u.Formula == arch.G|arch.GOT|arch.A && o.PIC():
		return AddBase
	case u.Formula&arch.MinusTP != 0 && o.Kind == record.Library && traits&Preemptible != 0:
		return LookUp
	case u.Formula&arch.MinusTP != 0 && o.Kind == record.Library:
		return AddModule
	case u.Formula&^arch.MinusP != arch.S|arch.A:
		return NoWork
	case traits&Preemptible != 0 && t.looksUp(id, u):
		return LookUp
	case traits&(Preemptible|Missing|absolute) != 0 || !o.PIC() || !t.isPointer(u):
		return NoWork
	case traits&IFunc != 0:
		return RunIFunc
	}
	return AddBase
}

func (t *Tables) looksUp(id resolve.SymbolID, u Use) bool {
	traits, hasAddress := t.Traits[id], t.needs[id]&needAddress != 0
	switch {
	case t.p.Options.Kind == record.Library:
		return true
	case traits&Missing != 0:
		return t.isPointer(u) && !t.IsZero(id)
	case traits&Function == 0 && t.p.Options.NoCopyRelocs:
		return true
	case t.isPointer(u):
		return !hasAddress || t.p.Options.PIC()
	}
	// A call in code that is not position-independent has no %ebx to offer an i386 PIE's PLT.
	return t.p.Options.PIC() && t.p.Arch.TextRelocs && traits&Function != 0 && u.Flags&elf.SHF_EXECINSTR != 0
}

// IsZero tells whether an undefined symbol is settled at 0 by this link. A program leaves one to the
// loader only if it is always reached through the GOT or the PLT.
func (t *Tables) IsZero(id resolve.SymbolID) bool {
	traits, needs := t.Traits[id], t.needs[id]
	if traits&Missing == 0 || traits&Preemptible == 0 {
		return traits&Missing != 0
	}
	return t.p.Options.Executable() && (needs&usedInCode != 0 || needs&(anySlot|needCall) == 0)
}

// countDynamicRelocations sizes .rela.dyn, once it is known which symbols got an address here.
func (t *Tables) countDynamicRelocations() {
	found := &t.findings
	for _, r := range found.pending {
		if t.LoaderWork(r.symbol, r.Use) != NoWork {
			found.noteDynamic(r.reference, r.Use)
		}
	}
	forGOT := 0
	for _, word := range t.GOT {
		if word.Reloc != 0 {
			forGOT++
		}
	}
	if t.p.Dynamic {
		t.reserve(DynRelocs, found.dynamic+forGOT+len(t.Copies))
	} else { // only IFUNCs have any, and the C library's start-up code applies them
		t.Made[PLTRelocs].Size += uint64(forGOT) * t.Made[PLTRelocs].EntrySize
	}

	o, first := t.p.Options, found.readOnly
	if first == nil || o.QuietTextRels && !o.NoTextRelocs {
		return
	}
	facts := []any{"symbol", t.p.Name(first.symbol), "section", first.place().Section, "file", first.file.Name, "output", outputPhrase(o.Kind)}
	if o.NoTextRelocs {
		t.log.Add(report.At(report.Error("text-relocation-refused", facts...), first.place()))
	} else {
		t.log.Add(report.At(report.Warning("text-relocation", facts...), first.place()))
	}
}

// outputPhrase is what GNU ld's messages call each kind of output.
func outputPhrase(kind record.Kind) string {
	switch kind {
	case record.Library:
		return "shared object"
	case record.PIE:
		return "PIE"
	}
	return "PDE"
}

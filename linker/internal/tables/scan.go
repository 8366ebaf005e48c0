package tables

import (
	"debug/elf"
	"sync/atomic"

	"glasslink/linker/diag"
	"glasslink/linker/internal/arch"
	"glasslink/linker/internal/parallel"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/record"
)

// need is what relocations have asked for on a symbol's behalf. Bit n is a GOT slot of kind n.
type need = uint32

const anySlot need = 1<<arch.NumSlotKinds - 1

const (
	needCall     need = 1 << (arch.NumSlotKinds + iota) // a PLT entry
	needAddress                                         // an address inside the output, though it is defined elsewhere
	needIdentity                                        // that address is compared, so every library must see the same
	usedInCode                                          // an instruction holds its address, which settles an undefined one at 0
	needListing                                         // the output of ld -r refers to it
)

// findings is what scanning one file found, besides needs.
type findings struct {
	usesGOT, usesModule, usesStaticTLS bool

	dynamic  int        // relocations that the loader will get
	pending  []pending  // those that it may get, depending on what is made for their symbols
	readOnly *reference // the first of either kind that patches a read-only section
	missing  []reference
	problems []*diag.Diagnostic
}

// reference is a relocation, remembered for a message.
type reference struct {
	file    *resolve.File
	section int
	offset  uint64
	symbol  resolve.SymbolID
}

type pending struct {
	reference
	Use
}

func (w *Walk) reference() reference { return reference{w.File, w.Section, w.Entry.Offset, w.Symbol} }

func (r reference) place() diag.Place { return r.file.Object.Place(r.section, r.offset) }

func (t *Tables) scanRelocations() {
	found := make([]findings, len(t.p.Objects))
	parallel.For(len(t.p.Objects), func(n int) {
		f, w := t.p.Objects[n], &Walk{}
		for i, fate := range t.kept.Fates[f.FirstSection:][:f.Object.NumSections] {
			if !fate.Live() || !f.Object.HasRelocs(i) {
				continue
			}
			// Debug information needs no table, so its relocations wait until they are applied.
			for t.Restart(w, f, i); w.Flags&elf.SHF_ALLOC != 0 && w.Next(); {
				t.scan(w, &found[n])
			}
		}
	})
	all := &t.findings
	for _, f := range found {
		all.usesGOT, all.usesModule = all.usesGOT || f.usesGOT, all.usesModule || f.usesModule
		all.usesStaticTLS = all.usesStaticTLS || f.usesStaticTLS
		all.dynamic, all.pending, all.missing = all.dynamic+f.dynamic, append(all.pending, f.pending...), append(all.missing, f.missing...)
		if all.readOnly == nil {
			all.readOnly = f.readOnly
		}
		t.log.Add(f.problems...)
	}
	t.reportMissing(all.missing)
}

func (t *Tables) ask(id resolve.SymbolID, what need) {
	if atomic.LoadUint32(&t.needs[id])&what != what {
		atomic.OrUint32(&t.needs[id], what)
	}
}

func (t *Tables) scan(w *Walk, found *findings) {
	if w.Fault == TakenByPrevious && w.Traits&Imported != 0 {
		t.askAsGNUDoes(w)
	}
	if w.Fault == TakenByPrevious || w.Fault == NoFault && w.Formula == 0 {
		return
	}
	if w.Fault == NoFault && w.Traits&^far == fixed && w.Formula&^(arch.S|arch.L|arch.A|arch.MinusP) == 0 && !t.MayNeedLoader(w) && w.Symbol != t.gotSymbol {
		return // a plain reference to a plain symbol, as nearly all are
	}
	if problem := t.Objection(w); problem != nil {
		const perFile = 5
		if len(found.problems) < perFile {
			found.problems = append(found.problems, problem)
		}
		return
	}
	if w.Traits&Unresolved != 0 {
		found.missing = append(found.missing, w.reference())
	}
	formula := w.Formula
	if formula&(arch.GOT|arch.MinusGOT) != 0 || w.Symbol == t.gotSymbol {
		found.usesGOT = true
	}
	switch {
	case formula&arch.G != 0 && w.Slot == arch.LocalDynamicSlots:
		found.usesModule = true
	case formula&arch.G != 0:
		t.ask(w.Symbol, 1<<w.Slot)
		found.usesStaticTLS = found.usesStaticTLS || w.Slot == arch.TPOffsetSlot || w.Slot == arch.NegatedTPOffsetSlot
	case formula&arch.L != 0:
		if w.Traits&(Preemptible|IFunc|Missing) != 0 {
			t.ask(w.Symbol, needCall)
		}
	case formula&arch.MinusTP != 0:
		found.usesStaticTLS = true
	case formula&arch.S != 0 && w.Traits&(Preemptible|IFunc) != 0:
		t.ask(w.Symbol, t.needOfAddress(w))
	}
	if use := w.Use(); w.Traits&Preemptible != 0 && formula&arch.S != 0 {
		found.pending = append(found.pending, pending{w.reference(), use})
	} else if t.LoaderWork(w.Symbol, use) != NoWork {
		found.noteDynamic(w.reference(), use)
	}
}

func (f *findings) noteDynamic(r reference, use Use) {
	f.dynamic++
	if use.Flags&elf.SHF_WRITE == 0 && f.readOnly == nil {
		first := r
		f.readOnly = &first
	}
}

// askAsGNUDoes keeps the entry for __tls_get_addr although the call is gone. It moves all of .text.
func (t *Tables) askAsGNUDoes(w *Walk) {
	if w.Formula&arch.G != 0 {
		t.ask(w.Symbol, 1<<arch.AddressSlot)
	} else {
		t.ask(w.Symbol, needCall)
	}
}

// needOfAddress handles code or data that takes an address directly, when the linker cannot know it.
func (t *Tables) needOfAddress(w *Walk) (what need) {
	inCode, isPointer := w.Flags&elf.SHF_EXECINSTR != 0, t.isPointer(w.Use())
	if w.Formula&arch.MinusP == 0 || !inCode {
		what = needIdentity
	}
	switch {
	case w.Traits&IFunc != 0 && isPointer && t.p.Options.PIC():
		return 0 // the loader calls the resolver and stores the answer
	case w.Traits&IFunc != 0:
		return what | needCall
	case t.p.Options.Kind == record.Library:
		return 0
	case w.Traits&Missing != 0 && inCode:
		return usedInCode
	case w.Traits&Missing != 0, isPointer && w.Flags&elf.SHF_WRITE != 0:
		return 0
	case w.Traits&Function != 0:
		return what | needAddress | needCall // its PLT entry stands in for it
	}
	return needAddress // a variable is copied into the program
}

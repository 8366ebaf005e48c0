package relocs

import (
	"debug/elf"

	"glasslink/linker/diag"
	"glasslink/linker/internal/arch"
	"glasslink/linker/internal/parallel"
	"glasslink/linker/internal/report"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/internal/sections"
	"glasslink/linker/record"
)

// Scan reads the relocations of every live section, and collects what they need.
func Scan(p *resolve.Program, selection *sections.Selection, log *report.Log) *Needs {
	n := &Needs{p: p, selection: selection, bySymbol: make([]Need, p.NumSymbols), variables: map[*resolve.File]variableNames{}}
	n.findTraits()
	if p.Options.Kind == record.Relocatable {
		n.scanPartial(log)
		return n
	}
	files, gotSymbol := make([]fileScan, len(p.Objects)), p.Lookup(resolve.GOTName)
	parallel.For(len(files), func(i int) {
		files[i] = fileScan{Needs: n, gotSymbol: gotSymbol}
		files[i].scanFile(p.Objects[i])
	})
	for i := range files {
		n.UsesGOT = n.UsesGOT || files[i].usesGOT
		n.UsesLocalDynamic = n.UsesLocalDynamic || files[i].usesLocalDynamic
		n.UsesStaticTLS = n.UsesStaticTLS || files[i].usesStaticTLS
		log.Add(files[i].errors...)
	}
	n.reportUndefined(files, log)
	n.chooseCopies(log)
	n.countDynamic(files, log)
	return n
}

// fileScan is the scan of one object. What it finds is held apart until all have finished, so that
// messages come in the order of the files.
type fileScan struct {
	*Needs
	gotSymbol resolve.SymbolID

	usesGOT, usesLocalDynamic, usesStaticTLS bool

	dynamic   dynamicCount
	undecided []undecided
	undefined []reference
	errors    []*diag.Diagnostic
}

func (s *fileScan) scanFile(f *resolve.File) {
	var r Reader
	for i, fate := range s.selection.FatesOf(f) {
		if !fate.Live() || !f.Object.HasRelocs(i) {
			continue
		}
		s.Reset(&r, f, i)
		if r.Flags&elf.SHF_ALLOC == 0 {
			continue // debug information is not loaded, so it needs no GOT, PLT or loader
		}
		for r.Next() {
			if r.Fault == ConsumedByPrevious {
				s.requestUnusedEntry(&r)
			} else if !s.plainlyNeedsNothing(&r) {
				s.scan(&r)
			}
		}
	}
}

// scan notes what one relocation needs. That follows from the terms of its formula.
func (s *fileScan) scan(r *Reader) {
	if problem := s.RelocError(r); problem != nil {
		const errorsPerFile = 5
		if len(s.errors) < errorsPerFile {
			s.errors = append(s.errors, problem)
		}
		return
	}
	if r.Traits&UndefinedError != 0 {
		s.undefined = append(s.undefined, r.reference())
	}
	if r.Formula&(arch.GOT|arch.MinusGOT) != 0 || r.Symbol == s.gotSymbol {
		s.usesGOT = true
	}
	switch {
	case r.Formula&arch.G != 0: // it reads a GOT slot
		s.requestSlot(r)
	case r.Formula&arch.L != 0: // it is a call, which needs no PLT entry if this link knows where it goes
		if r.Traits&(Preemptible|IFunc|Undefined) != 0 {
			s.request(r.Symbol, NeedsPLT)
		}
	case r.Formula&arch.MinusTP != 0:
		s.usesStaticTLS = true
	case r.Formula&arch.S != 0 && r.Traits&(Preemptible|IFunc) != 0: // it uses an address that only the loader knows
		s.request(r.Symbol, s.needOfDirectReference(r))
	}
	s.noteLoaderWork(r)
}

func (s *fileScan) requestSlot(r *Reader) {
	if r.Slot == arch.LocalDynamicSlots { // one pair serves the whole output
		s.usesLocalDynamic = true
		return
	}
	s.request(r.Symbol, NeedsSlot(r.Slot))
	if r.Slot == arch.TPOffsetSlot || r.Slot == arch.NegatedTPOffsetSlot {
		s.usesStaticTLS = true
	}
}

// needOfDirectReference serves code or data that uses a symbol's address without the GOT, when only
// the loader will know that address. Such a reference gets one of these:
//
//	a library's variable, used by an executable    a copy
//	a library's function, used by an executable    a PLT entry, which stands in for the function
//	a pointer in writable data                     nothing here: the loader patches the pointer
//	any reference in a shared library              the same, or the error "recompile with -fPIC"
func (n *Needs) needOfDirectReference(r *Reader) Need {
	inCode, isPointer := r.Flags&elf.SHF_EXECINSTR != 0, n.isPointer(r.Use())
	stub := NeedsPLT
	// Like GNU ld, this takes any PC-relative reference in code for a call, whose target nobody compares.
	if r.Formula&arch.MinusP == 0 || !inCode {
		stub |= NeedsPointerEquality
	}
	switch {
	case r.Traits&IFunc != 0 && isPointer && n.p.Options.PIC():
		return 0 // the loader calls the resolver and stores the answer
	case r.Traits&IFunc != 0:
		return stub
	case n.p.Options.Kind == record.Library:
		return 0 // the loader patches the place
	case r.Traits&Undefined != 0 && inCode:
		return addressInCode
	case r.Traits&Undefined != 0, isPointer && r.Flags&elf.SHF_WRITE != 0:
		return 0 // the loader can patch a pointer in writable data
	case r.Traits&ImportedFunction != 0:
		return NeedsAddress | stub // its PLT entry stands in for the function
	case isPointer && n.selection.EndsUpWritable(r.File, r.Section, r.Flags):
		return 0 // the script has put it among writable data
	}
	return NeedsAddress // the variable is copied into the executable
}

package recorder

import (
	"debug/elf"

	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/parallel"
	"glasslink/linker/internal/relocs"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/internal/synthetic"
	"glasslink/linker/record"
)

func (r *recorder) recordSymbols(count record.SymbolID) {
	p := r.Program
	r.Symbols = make([]record.Symbol, count)
	r.recordMentions()
	parallel.Chunks(len(p.Globals), func(i int) {
		if id := r.symbolIDs[i]; id != record.None {
			r.describeGlobal(resolve.SymbolID(i), &r.Symbols[id])
		}
	})
	parallel.For(len(p.Objects), func(n int) {
		f := p.Objects[n]
		mentions := make([]record.Mention, f.Object.FirstGlobal)
		for i := 1; i < f.Object.FirstGlobal; i++ {
			r.describeLocal(f, i, mentions[i:i+1:i+1], &r.Symbols[r.symbolIDs[f.SymbolID(i)]])
		}
	})
}

// numberSymbols keeps the names that an object mentions, that stay undefined, or that caused a step.
func (r *recorder) numberSymbols() (count record.SymbolID) {
	p := r.Program
	r.symbolIDs = make([]record.SymbolID, p.NumSymbols)
	for i := range p.Globals {
		sym := &p.Globals[i]
		copied := r.Synthetic != nil && r.Synthetic.Aux(resolve.SymbolID(i)).Storage != 0
		if !sym.Is(resolve.InObject) && sym.State != resolve.Undefined && !copied {
			r.symbolIDs[i] = record.None
		}
	}
	for _, step := range p.Journal.Steps {
		if step.Symbol != record.None {
			r.symbolIDs[step.Symbol] = 0
		}
	}
	for _, f := range p.Objects {
		if f.Object.FirstGlobal > 0 {
			r.symbolIDs[f.FirstLocal] = record.None
		}
	}
	for i, id := range r.symbolIDs {
		if id != record.None {
			r.symbolIDs[i] = count
			count++
		}
	}
	return count
}

func (r *recorder) describeGlobal(id resolve.SymbolID, s *record.Symbol) {
	p := r.Program
	sym := &p.Globals[id]
	*s = record.Symbol{
		Name: sym.Name, State: sym.State.Recorded(), Mentions: s.Mentions, Winner: record.None,
		Type: elf.SymType(sym.Type), Visibility: elf.SymVis(sym.Visibility), Size: p.Size(id), Section: record.None,
		Statement: record.None, Version: p.ImportedVersion(id), Preempted: sym.Is(resolve.Preemptible),
	}
	if winner := findWinner(s.Mentions); sym.State.IsDefined() {
		s.Winner, s.Section = winner, s.Mentions[winner].Section
	}
	if d := p.LinkerSymbol(id); d != nil && r.Layout != nil {
		index, _ := r.Layout.SymbolOutputIndex(id)
		s.Absolute = index == elfio.Absolute
	} else if d != nil {
		s.Absolute = d.IsConstant()
	} else {
		s.Absolute = sym.DefinedHere() && p.InputSymbol(id).Section == elfio.Absolute
	}
	r.addAddresses(id, s)
}

func (r *recorder) describeLocal(f *resolve.File, i int, mention []record.Mention, s *record.Symbol) {
	entry := f.Object.Symbol(i)
	*s = record.Symbol{
		Name: f.Object.SymbolName(i), Local: true, State: record.Strong, Mentions: mention, Statement: record.None,
		Type: entry.Type(), Visibility: entry.Visibility(), Size: entry.Size, Section: record.None, Absolute: entry.Section == elfio.Absolute,
	}
	if entry.InSection() {
		s.Section = r.sectionID(f.SectionID(int(entry.Section)))
	}
	mention[0] = record.Mention{
		File: record.FileID(f.ID), Index: i, Step: f.Step, State: record.Strong, Type: s.Type, Section: s.Section,
		Value: entry.Value, Size: entry.Size, Rule: record.FirstDefinition, Against: record.None, Won: true,
	}
	r.addAddresses(f.SymbolID(i), s)
}

func (r *recorder) addAddresses(id resolve.SymbolID, s *record.Symbol) {
	if r.Layout == nil {
		return
	}
	aux, traits := r.Synthetic.Aux(id), r.Needs.Traits[id]
	if aux.Storage != 0 {
		s.Section, s.Copied = r.sectionID(aux.Storage), s.State == record.Shared
	}
	defined := traits&(relocs.Imported|relocs.Undefined|relocs.Discarded) == 0 && s.State != record.Common && s.Type != elf.STT_FILE
	s.HasAddress = defined || aux.Storage != 0
	if s.HasAddress {
		s.Address = r.Layout.SymbolAddress(id)
	}
	if aux != (synthetic.SymbolAux{}) {
		s.GOT, s.PLT, s.PLTSlot = r.Placed.FirstSlotAddress(id), r.Placed.PLTAddress(id), r.Placed.PLTSlotAddress(id)
	}
	s.Dynamic = aux.DynSymIndex != 0
	s.Preempted = s.Preempted && s.Dynamic
}

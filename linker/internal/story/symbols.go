package story

import (
	"debug/elf"

	"glasslink/linker/internal/arch"
	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/parallel"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/internal/tables"
	"glasslink/linker/record"
)

func (t *recorder) recordSymbols(count record.SymbolID) {
	p := t.Program
	t.Symbols = make([]record.Symbol, count)
	t.recordMentions()
	parallel.Chunks(len(p.Globals), func(i int) {
		if id := t.symbolIDs[i]; id != record.None {
			t.describeGlobal(resolve.SymbolID(i), &t.Symbols[id])
		}
	})
	parallel.For(len(p.Objects), func(n int) {
		f := p.Objects[n]
		mentions := make([]record.Mention, f.Object.FirstGlobal)
		for i := 1; i < f.Object.FirstGlobal; i++ {
			t.describeLocal(f, i, mentions[i:i+1:i+1], &t.Symbols[t.symbolIDs[f.SymbolID(i)]])
		}
	})
}

// numberSymbols keeps the names that an object mentions, that stay undefined, or that caused a step.
func (t *recorder) numberSymbols() (count record.SymbolID) {
	p := t.Program
	t.symbolIDs = make([]record.SymbolID, p.NumSymbols)
	for i := range p.Globals {
		sym := &p.Globals[i]
		copied := t.Tables != nil && t.Tables.Entry(resolve.SymbolID(i)).Storage != 0
		if !sym.Is(resolve.InObject) && sym.State != resolve.Undefined && !copied {
			t.symbolIDs[i] = record.None
		}
	}
	for _, step := range p.Journal.Steps {
		if step.Symbol != record.None {
			t.symbolIDs[step.Symbol] = 0
		}
	}
	for _, f := range p.Objects {
		if f.Object.FirstGlobal > 0 {
			t.symbolIDs[f.FirstLocal] = record.None
		}
	}
	for i, id := range t.symbolIDs {
		if id != record.None {
			t.symbolIDs[i] = count
			count++
		}
	}
	return count
}

func (t *recorder) describeGlobal(id resolve.SymbolID, s *record.Symbol) {
	p := t.Program
	sym := &p.Globals[id]
	*s = record.Symbol{
		Name: sym.Name, State: sym.State.Recorded(), Mentions: s.Mentions, Winner: record.None,
		Type: elf.SymType(sym.Type), Visibility: elf.SymVis(sym.Visibility), Size: p.Size(id), Section: record.None,
		Version: p.ImportedVersion(id), Preempted: sym.Is(resolve.Preemptible),
	}
	if winner := findWinner(s.Mentions); sym.State >= resolve.Shared {
		s.Winner, s.Section = winner, s.Mentions[winner].Section
	}
	if d := p.LinkerSymbol(id); d != nil {
		s.Absolute = d.Value != nil && d.Base == resolve.None
	} else {
		s.Absolute = sym.DefinedHere() && p.InputSymbol(id).Section == elfio.Absolute
	}
	t.addAddresses(id, s)
}

func (t *recorder) describeLocal(f *resolve.File, i int, mention []record.Mention, s *record.Symbol) {
	raw := f.Object.Symbol(i)
	*s = record.Symbol{
		Name: f.Object.SymbolName(i), Local: true, State: record.Strong, Mentions: mention,
		Type: raw.Type(), Visibility: raw.Visibility(), Size: raw.Size, Section: record.None, Absolute: raw.Section == elfio.Absolute,
	}
	if raw.InSection() {
		s.Section = t.sectionID(f.SectionID(int(raw.Section)))
	}
	mention[0] = record.Mention{
		File: record.FileID(f.ID), Index: i, Step: f.Step, State: record.Strong, Type: s.Type, Section: s.Section,
		Value: raw.Value, Size: raw.Size, Rule: record.FirstDefinition, Against: record.None, Won: true,
	}
	t.addAddresses(f.SymbolID(i), s)
}

func (t *recorder) addAddresses(id resolve.SymbolID, s *record.Symbol) {
	if t.Image == nil {
		return
	}
	entry, traits := t.Tables.Entry(id), t.Tables.Traits[id]
	if entry.Storage != 0 {
		s.Section, s.Copied = t.sectionID(entry.Storage), s.State == record.Shared
	}
	defined := traits&(tables.Imported|tables.Missing|tables.Dead) == 0 && s.State != record.Common && s.Type != elf.STT_FILE
	s.HasAddress = defined || entry.Storage != 0
	if s.HasAddress {
		s.Address = t.Image.Address(id)
	}
	for kind := arch.AddressSlot; kind < arch.LocalDynamicSlots && s.GOT == 0; kind++ {
		if entry.Slots[kind] != 0 {
			s.GOT = t.Image.Slot(id, kind)
		}
	}
	s.PLT, s.PLTSlot, s.Dynamic = t.Image.PLT(id), t.Image.PLTSlot(id), entry.Dynamic != 0
	s.Preempted = s.Preempted && s.Dynamic
}

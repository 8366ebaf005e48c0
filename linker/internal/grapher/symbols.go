package grapher

import (
	"debug/elf"

	"glasslink/linker/graph"
	"glasslink/linker/internal/parallel"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/record"
)

// numberSymbols keeps every global name, and the local symbols that name something in a section.
func (g *grapher) numberSymbols() {
	p := g.Program
	g.symbolIDs = make([]graph.SymbolID, p.NumSymbols)
	for i := range p.Globals {
		g.symbolIDs[i] = graph.SymbolID(i)
	}
	count := graph.SymbolID(len(p.Globals))
	for _, f := range p.Objects {
		for i := range f.Object.FirstGlobal {
			g.symbolIDs[f.SymbolID(i)] = graph.None
			if g.isNamedLocal(f, i) {
				g.symbolIDs[f.SymbolID(i)] = count
				count++
			}
		}
	}
	g.Symbols = make([]graph.Symbol, count)
}

func (g *grapher) isNamedLocal(f *resolve.File, i int) bool {
	entry := f.Object.Symbol(i)
	if i == 0 || entry.Type() == elf.STT_SECTION || !entry.InSection() || g.sectionIDs[f.SectionID(int(entry.Section))] == graph.None {
		return false
	}
	name := f.Object.NameAt(entry)
	isLabel := len(name) > 1 && name[:2] == ".L" && entry.Size == 0 // the assembler's own
	return name != "" && !isLabel
}

func (g *grapher) addGlobals() {
	p := g.Program
	parallel.Chunks(len(p.Globals), func(i int) {
		id, sym, s := resolve.SymbolID(i), &p.Globals[i], &g.Symbols[i]
		*s = graph.Symbol{Name: sym.Name, State: sym.State.Recorded(), Type: elf.SymType(sym.Type), File: graph.None, Section: graph.None}
		f, index := p.DefiningFile(id)
		if f == nil {
			return
		}
		s.File, s.Index, s.Size = graph.FileID(f.ID), uint32(index), p.Size(id)
		if g.Reached == record.Scanning {
			return
		}
		if aux := g.Synthetic.Aux(id); aux.Storage != 0 {
			s.Section, s.Offset = g.sectionIDs[aux.Storage], aux.Offset
		} else if entry := p.InputSymbol(id); f.Object != nil && entry.InSection() {
			s.Section, s.Offset = g.sectionIDs[f.SectionID(int(entry.Section))], entry.Value
		}
	})
}

func (g *grapher) addLocals(f *resolve.File) {
	for i := range f.Object.FirstGlobal {
		if id := g.symbolIDs[f.SymbolID(i)]; id != graph.None {
			entry := f.Object.Symbol(i)
			g.Symbols[id] = graph.Symbol{
				Name: f.Object.NameAt(entry), Local: true, State: record.Strong, Type: entry.Type(), File: graph.FileID(f.ID), Index: uint32(i),
				Section: g.sectionIDs[f.SectionID(int(entry.Section))], Offset: entry.Value, Size: entry.Size,
			}
		}
	}
}

func (g *grapher) chargeSymbols() {
	g.Synthetic.ChargeSymbols(func(symbol resolve.SymbolID, bytes uint64, isLoaded bool) {
		switch id := g.symbolIDs[symbol]; {
		case id != graph.None && isLoaded:
			g.Symbols[id].LoadedTables += uint32(bytes)
		case id != graph.None:
			g.Symbols[id].Tables += uint32(bytes)
		case !isLoaded:
			f, _ := g.Program.DefiningFile(symbol)
			g.Files[f.ID].Tables += uint32(bytes)
		}
	})
}

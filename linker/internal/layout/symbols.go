package layout

import (
	"cmp"
	"debug/elf"
	"slices"
	"strconv"

	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/parallel"
	"glasslink/linker/internal/report"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/internal/synthetic"
	"glasslink/linker/record"
)

// assignSymbolAddresses gives each symbol its address: that of its section, plus its offset there.
func (b *builder) assignSymbolAddresses(c *counter) {
	p := b.p
	b.addresses = make([]uint64, p.NumSymbols)
	parallel.For(len(p.Objects), func(n int) {
		f := p.Objects[n]
		for i := 1; i < f.Object.FirstGlobal; i++ {
			b.addresses[f.SymbolID(i)] = b.addressOf(f, f.Object.Symbol(i))
		}
	})
	parallel.Chunks(len(p.Globals), func(i int) {
		id := resolve.SymbolID(i)
		if aux := b.synthetic.Aux(id); aux.Storage != 0 { // a COMMON or a copy
			b.addresses[id] = b.Address(aux.Storage) + aux.Offset
		} else if f, index := p.DefiningFile(id); f != nil && f.Object != nil {
			b.addresses[id] = b.addressOf(f, f.Object.Symbol(index))
		}
	})
	b.linkerSymbols = make([]Location, len(p.LinkerSymbols))
	around := c.findSurroundings()
	for i := range p.LinkerSymbols {
		switch d := &p.LinkerSymbols[i]; {
		case d != p.LinkerSymbol(d.Symbol): // a later assignment replaced it
			continue
		case d.Assignment != nil:
			b.linkerSymbols[i] = c.location(c.values[i], around)
		default:
			b.linkerSymbols[i] = b.locate(d)
			b.checkPlaceExists(d)
		}
		b.addresses[p.LinkerSymbols[i].Symbol] = b.linkerSymbols[i].Address
	}
	b.findEntry()
}

func (l *Layout) addressOf(f *resolve.File, entry elfio.Symbol) uint64 {
	switch {
	case entry.InSection():
		return l.AddressAt(l.p.SectionOf(f, entry), entry.Value)
	case entry.Section == elfio.Absolute:
		return entry.Value
	}
	return 0
}

// AddressAt gives the address of the byte at an offset of an input section.
func (l *Layout) AddressAt(section resolve.SectionID, offset uint64) uint64 {
	section, offset = l.merged.Locate(section, offset)
	return l.Address(section) + offset
}

// SymbolAddress gives where a symbol's definition is. For an IFUNC that is its resolver.
func (l *Layout) SymbolAddress(id resolve.SymbolID) uint64 { return l.addresses[id] }

// locate finds what a symbol such as _DYNAMIC or __start_plugins stands for. It has no Output if that is absent.
func (l *Layout) locate(d *resolve.LinkerSymbol) Location {
	start := func(kind synthetic.Kind) Location {
		return Location{l.Address(l.synthetic.ID(kind)), l.outputOfKind(kind)}
	}
	switch o := l.boundedBy(d); {
	case d.Place == resolve.GOTBase:
		return start(synthetic.GOTPLT)
	case d.Place == resolve.DynamicTable:
		return start(synthetic.Dynamic)
	case d.Place == resolve.FrameIndex:
		return start(synthetic.EHFrameHeader)
	case d.Place == resolve.FileHeader:
		return l.fileHeader()
	case d.Place == resolve.ThreadLocalBase && l.p.Options.Executable():
		return Location{l.threadPointer, l.firstThreadLocal}
	case d.Place == resolve.ThreadLocalBase:
		return Location{l.tls, l.firstThreadLocal}
	case o == nil:
		return Location{}
	case d.Place == resolve.SectionEnd:
		return Location{o.End(), o}
	default:
		return Location{o.Address, o}
	}
}

func (l *Layout) boundedBy(d *resolve.LinkerSymbol) *OutputSection {
	return cmp.Or(l.present(d.Section), l.named(d.Section))
}

func (l *Layout) fileHeader() Location {
	for _, s := range l.Segments {
		if first := slices.IndexFunc(l.Outputs, func(o *OutputSection) bool { return !o.Empty }); s.Type == elf.PT_LOAD && s.hasFileHeader && first >= 0 {
			return Location{s.Address, l.Outputs[first]}
		}
	}
	return Location{}
}

// checkPlaceExists reports a reference to __ehdr_start if the script or -N leaves the header out of memory, and one to
// __start_X if it has put X's input sections into an output section of another name.
func (b *builder) checkPlaceExists(d *resolve.LinkerSymbol) {
	sym := &b.p.Globals[d.Symbol]
	switch {
	case !b.p.Options.OwnScript && !b.p.Options.Unpaged:
	case !sym.Is(resolve.NeededByObject) || !b.selection.IsReached(d.Symbol) || b.locate(d).Output != nil:
	case d.Place == resolve.FileHeader:
		b.log.Add(report.Error("header-not-loaded", "symbol", sym.Name))
	case d.Section != "":
		b.log.Add(report.Error("bounds-without-section", "symbol", sym.Name, "section", d.Section))
	}
}

// findEntry looks for the entry symbol. Like GNU ld, it makes do with a number, or else the start of .text.
func (b *builder) findEntry() {
	o, name := b.p.Options, b.p.Entry
	b.EntrySymbol = resolve.None
	if id := b.p.Lookup(name); id != resolve.None && b.p.Globals[id].DefinedHere() {
		b.Entry, b.EntrySymbol = b.addresses[id], id
	} else if number, err := strconv.ParseUint(name, 0, 64); err == nil {
		b.Entry = number
	} else if name != "" && o.Kind != record.Relocatable {
		if text := b.present(".text"); text != nil && o.Executable() {
			b.Entry = text.Address
		}
		if !b.p.EntryIsGuess && (o.Executable() || o.Entry != "") {
			b.log.Add(report.Warning("no-entry", "symbol", name, "address", report.Hex(b.Entry)))
		}
	}
}

// SymbolOutputIndex gives the section index for a symbol's entry in the output. It returns false if
// the input's entry already has the right one, as an undefined or absolute symbol's does.
func (l *Layout) SymbolOutputIndex(id resolve.SymbolID) (uint32, bool) {
	if storage := l.synthetic.Aux(id).Storage; storage != 0 {
		return indexOf(l.OutputOf(storage)), true
	}
	if f, index := l.p.DefiningFile(id); f != nil {
		if f.Object == nil {
			return 0, false
		}
		entry := f.Object.Symbol(index)
		if !entry.InSection() {
			return 0, false
		}
		section, _ := l.merged.Locate(f.SectionID(int(entry.Section)), entry.Value)
		return indexOf(l.OutputOf(section)), true
	}
	d := l.p.LinkerSymbol(id)
	if d == nil {
		return 0, false
	}
	if o := l.linkerSymbols[l.p.Globals[id].Index].Output; o != nil || d.Assignment == nil {
		return indexOf(o), true
	}
	return elfio.Absolute, true
}

// indexOf gives an output section's index. A symbol with no section is said to be in the first.
func indexOf(o *OutputSection) uint32 {
	if o == nil {
		return 1
	}
	return o.Index
}

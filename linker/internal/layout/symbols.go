package layout

import (
	"strconv"

	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/parallel"
	"glasslink/linker/internal/report"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/record"
)

// assignSymbolAddresses gives each symbol its address: that of its section, plus its offset there.
func (b *builder) assignSymbolAddresses() {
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
	done := map[resolve.SymbolID]bool{}
	for _, d := range p.LinkerSymbols {
		b.evaluate(d.Symbol, done)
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

// evaluate gives a symbol's address, and works it out first if the linker defines the symbol.
func (b *builder) evaluate(id resolve.SymbolID, done map[resolve.SymbolID]bool) uint64 {
	d := b.p.LinkerSymbol(id)
	if d == nil || done[id] {
		return b.addresses[id]
	}
	done[id] = true
	if d.Value == nil {
		b.addresses[id] = b.locate(d).Address
		return b.addresses[id]
	}
	value, ok := d.Value.Evaluate(func(name string) uint64 { return b.evaluate(b.p.Lookup(name), done) })
	if !ok {
		b.log.Add(report.Error("division-by-zero", "symbol", b.p.Name(id)))
	}
	b.addresses[id] = value
	return value
}

// locate finds what a symbol such as _end stands for: a mark, or an edge of an output section.
func (l *Layout) locate(d *resolve.LinkerSymbol) Location {
	switch o := l.named(d.Section); {
	case d.Section == resolve.MarkTLS && d.AtEnd:
		return Location{l.threadPointer, l.marks[d.Section].Output}
	case o != nil && d.AtEnd:
		return Location{o.End(), o}
	case o != nil:
		return Location{o.Address, o}
	}
	return l.marks[d.Section]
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
		if text := b.named(".text"); text != nil && !text.Empty && o.Executable() {
			b.Entry = text.Address
		}
		b.log.Add(report.Warning("no-entry", "symbol", name, "address", report.Hex(b.Entry)))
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
	switch d := l.p.LinkerSymbol(id); {
	case d == nil:
		return 0, false
	case d.Value == nil:
		return indexOf(l.locate(d).Output), true
	case d.IsConstant():
		return elfio.Absolute, true
	default:
		if index, ok := l.SymbolOutputIndex(d.Base); ok {
			return index, true
		}
		return l.p.InputSymbol(d.Base).Section, true
	}
}

// indexOf gives an output section's index. A symbol with no section is said to be in the first.
func indexOf(o *OutputSection) uint32 {
	if o == nil {
		return 1
	}
	return o.Index
}

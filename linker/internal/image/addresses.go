package image

import (
	"glasslink/linker/internal/arch"
	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/parallel"
	"glasslink/linker/internal/report"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/internal/tables"
)

// findAddresses adds each symbol's offset in its section to the address that the section was given.
func (im *Image) findAddresses(log *report.Log) {
	p := im.p
	im.addresses = make([]uint64, p.NumSymbols)
	parallel.For(len(p.Objects), func(n int) {
		f := p.Objects[n]
		for i := 1; i < f.Object.FirstGlobal; i++ {
			im.addresses[f.SymbolID(i)] = im.addressIn(f, f.Object.Symbol(i))
		}
	})
	parallel.Chunks(len(p.Globals), func(i int) {
		id := resolve.SymbolID(i)
		if entry := im.t.Entry(id); entry.Storage != 0 {
			im.addresses[id] = im.l.Address(entry.Storage) + entry.Offset
		} else if f, index := p.DefiningFile(id); f != nil && f.Object != nil {
			im.addresses[id] = im.addressIn(f, f.Object.Symbol(index))
		}
	})
	done := map[resolve.SymbolID]bool{}
	for _, d := range p.LinkerSymbols {
		im.evaluate(d.Symbol, done, log)
	}
}

func (im *Image) addressIn(f *resolve.File, raw elfio.Symbol) uint64 {
	switch {
	case raw.Section == elfio.Absolute:
		return raw.Value
	case !raw.InSection():
		return 0
	}
	return im.addressAt(im.p.SectionOf(f, raw), raw.Value)
}

// addressAt tells where a byte of an input section went.
func (im *Image) addressAt(section resolve.SectionID, offset uint64) uint64 {
	section, offset = im.cuts.Locate(section, offset)
	return im.l.Address(section) + offset
}

// evaluate gives a symbol's address, working it out first if the linker defines it.
func (im *Image) evaluate(id resolve.SymbolID, done map[resolve.SymbolID]bool, log *report.Log) uint64 {
	d := im.p.LinkerSymbol(id)
	if d == nil || done[id] {
		return im.addresses[id]
	}
	done[id] = true
	if d.Value == nil {
		im.addresses[id] = im.l.Locate(d.Section, d.AtEnd).Address
		return im.addresses[id]
	}
	value, ok := d.Value.Evaluate(func(name string) uint64 { return im.evaluate(im.p.Lookup(name), done, log) })
	if !ok {
		log.Add(report.Error("division-by-zero", "symbol", im.p.Name(id)))
	}
	im.addresses[id] = value
	return value
}

// Address gives where a symbol's definition is. For an IFUNC that is its resolver.
func (im *Image) Address(id resolve.SymbolID) uint64 { return im.addresses[id] }

// value gives S: the address, unless a PLT entry stands in for the function.
func (im *Image) value(id resolve.SymbolID, traits tables.Traits) uint64 {
	if traits&(tables.Imported|tables.IFunc) != 0 {
		if stub := im.PLT(id); stub != 0 {
			return stub
		}
	}
	return im.addresses[id]
}

// PLT gives the address of the stub that calls to a function go to, or 0.
func (im *Image) PLT(id resolve.SymbolID) uint64 {
	switch entry, size := im.t.Entry(id), uint64(len(im.t.Stubs.Direct.Code)); {
	case entry.DirectPLT != 0:
		return im.madeAddress(tables.DirectPLT) + uint64(entry.DirectPLT-1)*size
	case entry.PLT == 0:
		return 0
	case !im.p.Dynamic:
		return im.madeAddress(tables.PLT) + uint64(entry.PLT-1)*size
	case im.t.Has(tables.SecondPLT):
		return im.madeAddress(tables.SecondPLT) + uint64(entry.PLT-1)*size
	}
	return im.lazyStub(id)
}

func (im *Image) lazyStub(id resolve.SymbolID) uint64 {
	return im.madeAddress(tables.PLT) + uint64(im.t.Entry(id).PLT)*im.t.Made[tables.PLT].EntrySize
}

// PLTSlot gives the address of the slot that a function's stub jumps through, or 0.
func (im *Image) PLTSlot(id resolve.SymbolID) uint64 {
	switch entry := im.t.Entry(id); {
	case entry.DirectPLT != 0:
		return im.Slot(id, arch.AddressSlot)
	case entry.PLT != 0:
		return im.got + uint64(tables.ReservedSlots+entry.PLT-1)*im.p.Arch.Class.Word()
	}
	return 0
}

// Slot gives the address of a symbol's GOT slot of some kind, or 0.
func (im *Image) Slot(id resolve.SymbolID, kind arch.SlotKind) uint64 {
	switch entry := im.t.Entry(id); {
	case kind == arch.LocalDynamicSlots:
		return im.madeAddress(tables.GOT) + im.t.ModuleSlot
	case entry.Slots[kind] != 0:
		return im.madeAddress(tables.GOT) + uint64(entry.Slots[kind]-1)*im.p.Arch.Class.Word()
	case kind == arch.AddressSlot && im.t.Traits[id]&tables.IFunc != 0:
		return im.PLTSlot(id)
	}
	return 0
}

// Home gives the section that a symbol lives in, or None.
func (im *Image) Home(id resolve.SymbolID) resolve.SectionID {
	if storage := im.t.Entry(id).Storage; storage != 0 {
		return storage
	}
	if f, index := im.p.DefiningFile(id); f != nil && f.Object != nil {
		if raw := f.Object.Symbol(index); raw.InSection() {
			section, _ := im.cuts.Locate(f.SectionID(int(raw.Section)), raw.Value)
			return section
		}
	}
	return resolve.None
}

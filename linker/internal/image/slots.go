package image

import (
	"glasslink/linker/internal/arch"
	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/internal/tables"
)

// writeGOT fills .got, and gives the relocations that the loader is to apply to it.
func (im *Image) writeGOT() (forLoader []elfio.Reloc) {
	w, address := im.writer(im.made(tables.GOT)), im.madeAddress(tables.GOT)
	for _, word := range im.t.GOT {
		value := im.content(word)
		w.Address(value)
		if word.Reloc != 0 {
			reloc := elfio.Reloc{Offset: address, Type: word.Reloc, Addend: int64(value)}
			if word.Symbolic {
				reloc.Symbol = im.t.Entry(word.Symbol).Dynamic
			}
			forLoader = append(forLoader, reloc)
		}
		address += im.p.Arch.Class.Word()
	}
	return forLoader
}

func (im *Image) content(word tables.Word) uint64 {
	switch word.Holds {
	case tables.Address:
		return im.value(word.Symbol, im.t.Traits[word.Symbol])
	case tables.ResolverAddress:
		return im.addresses[word.Symbol]
	case tables.FirstModule:
		return 1
	case tables.ModuleOffset:
		return im.addresses[word.Symbol] - im.l.TLS
	case tables.NegatedModuleOffset:
		return im.l.TLS - im.addresses[word.Symbol]
	case tables.ThreadOffset:
		return im.addresses[word.Symbol] - im.l.TP
	case tables.NegatedThreadOffset:
		return im.l.TP - im.addresses[word.Symbol]
	}
	return 0
}

// writePLT writes the stubs, their slots in .got.plt, and the slots' relocations.
//
// A slot starts out pointing back into its own stub, at code that asks the loader to find the
// function. The loader then overwrites the slot, so only the first call is slow.
func (im *Image) writePLT() {
	t, stubs := im.t, im.t.Stubs
	if !t.Has(tables.GOTPLT) {
		return
	}
	slots := im.writer(im.made(tables.GOTPLT))
	slots.Address(im.madeAddress(tables.Dynamic))
	slots.Address(0)
	slots.Address(0)
	if im.p.Dynamic && t.Has(tables.PLT) {
		im.writeStub(tables.PLT, 0, stubs.Header, resolve.None)
	}
	for i, id := range t.PLT {
		if !im.p.Dynamic {
			im.writeStub(tables.PLT, i, stubs.Direct, id)
		} else {
			im.writeStub(tables.PLT, 1+i, stubs.Lazy, id)
			if t.Has(tables.SecondPLT) {
				im.writeStub(tables.SecondPLT, i, stubs.Direct, id)
			}
		}
		slots.Address(im.bindSlot(id))
	}
	for i, id := range t.DirectPLT {
		im.writeStub(tables.DirectPLT, i, stubs.Direct, id)
	}
}

// bindSlot writes the relocation of a function's slot, and gives the slot's first value.
func (im *Image) bindSlot(id resolve.SymbolID) uint64 {
	entry, types := im.t.Entry(id), im.p.Arch.DynamicTypes
	if entry.PLTReloc == resolve.None {
		return 0
	}
	first := im.lazyStub(id) + im.t.Stubs.Resume
	reloc := elfio.Reloc{Offset: im.PLTSlot(id), Type: types[arch.DynJumpSlot], Symbol: entry.Dynamic}
	if im.t.Traits[id]&tables.IFunc != 0 {
		first = im.addresses[id]
		reloc.Type, reloc.Symbol, reloc.Addend = types[arch.DynIRelative], 0, int64(first)
	}
	im.writer(im.made(tables.PLTRelocs)[uint64(entry.PLTReloc)*im.t.Made[tables.PLTRelocs].EntrySize:]).Reloc(reloc)
	return first
}

func (im *Image) writeStub(kind tables.Kind, index int, stub arch.Stub, id resolve.SymbolID) {
	const holeSize = 4
	at := uint64(index) * im.t.Made[kind].EntrySize
	out := im.made(kind)[at:]
	copy(out, stub.Code)
	for _, hole := range stub.Fields {
		value := im.operand(hole.Holds, id)
		switch hole.From {
		case arch.FromNextInstruction:
			value -= im.madeAddress(kind) + at + hole.Offset + holeSize
		case arch.FromGOT:
			value -= im.got
		}
		elfio.Put(out[hole.Offset:], holeSize, value)
	}
}

func (im *Image) operand(operand arch.Operand, id resolve.SymbolID) uint64 {
	switch operand {
	case arch.OwnSlot:
		return im.PLTSlot(id)
	case arch.LinkMapSlot:
		return im.got + im.p.Arch.Class.Word()
	case arch.ResolverSlot:
		return im.got + 2*im.p.Arch.Class.Word()
	case arch.PLTHeader:
		return im.madeAddress(tables.PLT)
	case arch.RelocIndex:
		return uint64(max(im.t.Entry(id).PLTReloc, 0))
	default:
		return uint64(max(im.t.Entry(id).PLTReloc, 0)) * im.t.Made[tables.PLTRelocs].EntrySize
	}
}

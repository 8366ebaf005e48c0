package image

import (
	"cmp"
	"debug/elf"
	"slices"

	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/tables"
)

// writeLoaderRelocs writes .rela.dyn, and gives how many entries are RELATIVE. Those come first,
// since the loader has a quick loop for them, and IFUNCs last, since their resolvers run.
func (im *Image) writeLoaderRelocs(relocs []elfio.Reloc) (relative int) {
	types, table := im.p.Arch.Dynamic, im.made(tables.DynRelocs)
	for _, id := range im.t.Copies {
		relocs = append(relocs, elfio.Reloc{Offset: im.addresses[id], Type: types.Copy, Symbol: im.t.Entry(id).Dynamic})
	}
	if !im.p.Dynamic {
		table = im.made(tables.PLTRelocs)[uint64(len(im.t.PLT))*im.t.Made[tables.PLTRelocs].EntrySize:]
	}
	rank := func(r elfio.Reloc) uint64 {
		switch r.Type {
		case types.Relative:
			return 0
		case types.Copy:
			return 2<<32 | uint64(r.Symbol)
		case types.IRelative:
			return 3 << 32
		}
		return 1<<32 | uint64(r.Symbol)
	}
	slices.SortFunc(relocs, func(a, b elfio.Reloc) int {
		if x, y := rank(a), rank(b); x != y {
			return cmp.Compare(x, y)
		}
		return cmp.Compare(a.Offset, b.Offset)
	})
	w := im.writer(table)
	for _, r := range relocs {
		if w.Reloc(r); r.Type == types.Relative {
			relative++
		}
	}
	return relative
}

func (im *Image) writeDynamic(relative int) {
	if !im.p.Dynamic {
		return
	}
	w := im.writer(im.made(tables.Dynamic))
	for _, e := range im.t.DynamicEntries {
		w.Address(uint64(e.Tag))
		w.Address(im.dynamicValue(e))
	}
	if tag := elf.DT_RELCOUNT; relative > 0 {
		if im.p.Arch.Rela {
			tag = elf.DT_RELACOUNT
		}
		w.Address(uint64(tag))
		w.Address(uint64(relative))
	}
}

func (im *Image) dynamicValue(e tables.DynamicEntry) uint64 {
	switch e.Means {
	case tables.MadeAddress:
		return im.madeAddress(tables.Kind(e.Value))
	case tables.SymbolAddress:
		return im.addresses[e.Value]
	case tables.OutputAddress:
		return im.l.Named(e.Output).Address
	case tables.OutputSize:
		return im.l.Named(e.Output).Size
	}
	return e.Value
}

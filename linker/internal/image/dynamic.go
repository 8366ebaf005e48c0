package image

import (
	"cmp"
	"debug/elf"
	"slices"

	"glasslink/linker/internal/arch"
	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/tables"
)

// writeLoaderRelocs writes .rela.dyn, and gives how many entries are RELATIVE. Those come first,
// since the loader has a quick loop for them, and IFUNCs last, since their resolvers run.
func (im *Image) writeLoaderRelocs(lists [][]elfio.Reloc) (relative int) {
	types, table := im.p.Arch.DynamicTypes, im.made(tables.DynRelocs)
	if !im.p.Dynamic {
		table = im.made(tables.PLTRelocs)[uint64(len(im.t.PLT))*im.t.Made[tables.PLTRelocs].EntrySize:]
	}
	lists = slices.DeleteFunc(lists, func(list []elfio.Reloc) bool { return len(list) == 0 })
	slices.SortFunc(lists, func(a, b []elfio.Reloc) int { return cmp.Compare(a[0].Offset, b[0].Offset) })
	var symbolic, copies, ifuncs []elfio.Reloc
	w := im.writer(table)
	for _, list := range lists {
		for _, r := range list {
			switch r.Type {
			case types[arch.DynRelative]:
				w.Reloc(r)
				relative++
			case types[arch.DynIRelative]:
				ifuncs = append(ifuncs, r)
			default:
				symbolic = append(symbolic, r)
			}
		}
	}
	for _, id := range im.t.Copies {
		copies = append(copies, elfio.Reloc{Offset: im.addresses[id], Type: types[arch.DynCopy], Symbol: im.t.Entry(id).Dynamic})
	}
	// The loader remembers its last look-up, so entries for one symbol go together.
	slices.SortFunc(symbolic, func(a, b elfio.Reloc) int {
		return cmp.Or(cmp.Compare(a.Symbol, b.Symbol), cmp.Compare(a.Offset, b.Offset))
	})
	for _, r := range slices.Concat(symbolic, copies, ifuncs) {
		w.Reloc(r)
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

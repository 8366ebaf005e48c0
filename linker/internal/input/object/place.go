package object

import (
	"cmp"
	"debug/elf"
	"slices"
	"sort"
	"strings"
	"sync"

	"glasslink/linker/diag"
	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/report"
)

// functionList holds an object's functions by section and offset. It is filled when a message first needs it.
type functionList struct {
	once   sync.Once
	sorted []elfio.Symbol
}

// Place describes an offset in a section, with the function that covers it.
func (f *File) Place(section int, offset uint64) diag.Place {
	place := diag.Place{File: f.Name, Section: strings.Clone(f.SectionName(section)), Offset: offset}
	if f.Section(section).Flags&elf.SHF_EXECINSTR == 0 {
		return place
	}
	f.functions.once.Do(f.sortFunctions)
	sorted, here := f.functions.sorted, elfio.Symbol{Section: uint32(section), Value: offset}
	if after := sort.Search(len(sorted), func(i int) bool { return byPlace(sorted[i], here) > 0 }); after > 0 {
		if s := sorted[after-1]; s.Section == here.Section && (s.Size == 0 || offset-s.Value < s.Size) {
			place.Function = strings.Clone(report.Display(f.NameAt(s)))
		}
	}
	return place
}

func (f *File) sortFunctions() {
	for i := 1; i < f.NumSymbols; i++ {
		if s := f.Symbol(i); s.Type() == elf.STT_FUNC || s.Type() == elf.STT_NOTYPE && s.Bind() != elf.STB_LOCAL {
			f.functions.sorted = append(f.functions.sorted, s)
		}
	}
	slices.SortStableFunc(f.functions.sorted, byPlace)
}

func byPlace(a, b elfio.Symbol) int {
	return cmp.Or(cmp.Compare(a.Section, b.Section), cmp.Compare(a.Value, b.Value))
}

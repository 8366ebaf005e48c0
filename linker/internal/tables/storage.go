package tables

import (
	"cmp"
	"debug/elf"
	"maps"
	"slices"

	"glasslink/linker/diag"
	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/input"
	"glasslink/linker/internal/report"
	"glasslink/linker/internal/resolve"
)

// store gives a variable room at the end of one of the linker's sections.
func (t *Tables) store(id resolve.SymbolID, kind Kind, block resolve.CommonBlock) {
	section, entry := &t.Made[kind], t.edit(id)
	entry.Storage, entry.Offset = t.ID(kind), elfio.AlignUp(section.Size, block.Align)
	section.Size, section.Align = min(entry.Offset+block.Size, 2*input.MaxSize), max(section.Align, block.Align)
	section.Holds = append(section.Holds, id)
}

// CommonOrder lists the symbols that are still COMMON after the scan, in the order they get space.
func CommonOrder(p *resolve.Program) []resolve.SymbolID {
	commons := slices.DeleteFunc(slices.Collect(maps.Keys(p.Commons)), func(id resolve.SymbolID) bool { return p.Globals[id].State != resolve.Common })
	slices.Sort(commons)
	p.SortAsGNU(commons)
	if order := p.Options.SortCommon; order != "" {
		const strictest = 16 // GNU ld does not tell larger alignments apart
		slices.SortStableFunc(commons, func(a, b resolve.SymbolID) int {
			if order == "descending" {
				return cmp.Compare(min(p.Commons[b].Align, strictest), min(p.Commons[a].Align, strictest))
			}
			return cmp.Compare(min(p.Commons[a].Align, 2*strictest), min(p.Commons[b].Align, 2*strictest))
		})
	}
	return commons
}

// allocateCommons gives each COMMON its space, in a block for the file whose definition won.
func (t *Tables) allocateCommons() {
	type owner struct {
		file               resolve.FileID
		threadLocal, large bool
	}
	blocks := map[owner]Kind{}
	for _, id := range CommonOrder(t.p) {
		if t.kept.Reached != nil && !t.kept.Reached[id] && !t.ownerHasReachedCommon(id) {
			t.Traits[id] |= Dead
			continue
		}
		f, index := t.p.DefiningFile(id)
		key := owner{f.ID, t.Traits[id]&ThreadLocal != 0, f.Object.IsLargeCommon(index)}
		if blocks[key] == 0 {
			block := Made{Name: "COMMON", Type: elf.SHT_NOBITS, Flags: elf.SHF_ALLOC | elf.SHF_WRITE, Owner: t.p.Files[key.file]}
			if key.threadLocal {
				block.Name, block.Flags = ".tcommon", block.Flags|elf.SHF_TLS
			} else if key.large {
				block.Name, block.Flags = "LARGE_COMMON", block.Flags|elfio.FlagLarge
			}
			blocks[key], t.Made = Kind(len(t.Made)), append(t.Made, block)
		}
		t.store(id, blocks[key], t.p.Commons[id])
	}
}

// ownerHasReachedCommon reflects that --gc-sections keeps or drops a file's COMMONs together.
func (t *Tables) ownerHasReachedCommon(id resolve.SymbolID) bool {
	owner := t.p.Files[t.p.Globals[id].File]
	return slices.ContainsFunc(owner.Globals, func(other resolve.SymbolID) bool {
		sym := &t.p.Globals[other]
		return sym.State == resolve.Common && sym.File == owner.ID && t.kept.Reached[other]
	})
}

// allocateCopies makes room for the libraries' variables that the program's code addresses directly.
// The loader copies in the initial value, and the library then uses the copy too.
func (t *Tables) allocateCopies() {
	var wanted []resolve.SymbolID
	for id := range t.p.Globals {
		if t.needs[id]&needAddress != 0 && t.Traits[id]&Function == 0 && !t.p.Options.NoCopyRelocs {
			wanted = append(wanted, t.aliases(resolve.SymbolID(id))...) // the first of its names to be visited counts
		}
	}
	t.p.SortAsGNU(wanted)
	for _, id := range wanted {
		aliases := slices.DeleteFunc(t.aliases(id), func(alias resolve.SymbolID) bool {
			return t.p.InputSymbol(alias).Bind() == elf.STB_WEAK && !t.p.Globals[alias].Is(resolve.InObject|resolve.UsedByLibrary)
		})
		if len(aliases) == 0 || t.Entry(aliases[0]).Storage != 0 {
			continue
		}
		f, index := t.p.DefiningFile(id)
		raw, name := f.Library.Symbol(index), t.p.Name(id)
		switch {
		case raw.Visibility() == elf.STV_PROTECTED:
			t.log.Add(report.Error("copy-of-protected", "symbol", name, "library", f.Name))
		case raw.Size == 0:
			t.log.Add(report.New(diag.Caution, "copy-without-size", "symbol", name, "library", f.Name))
		}
		kind := Copies
		if f.Library.ReadOnly(raw) {
			kind = ReadOnlyCopies
		}
		t.store(aliases[0], kind, resolve.CommonBlock{Size: min(raw.Size, input.MaxSize), Align: f.Library.AlignOf(raw)})
		copied := *t.Entry(aliases[0])
		for _, alias := range aliases {
			entry := t.edit(alias)
			entry.Storage, entry.Offset = copied.Storage, copied.Offset
			t.needs[alias] |= needAddress
		}
		if raw.Size > 0 {
			t.Copies = append(t.Copies, aliases[0])
		}
	}
}

// variable is a place in a library, which may have several names.
type variable struct {
	section     uint32
	value, size uint64
}

// aliases lists a library's names for a variable, the strong ones first. They must all move, or the
// program's environ and the library's __environ would part.
func (t *Tables) aliases(id resolve.SymbolID) []resolve.SymbolID {
	f, index := t.p.DefiningFile(id)
	if t.variables[f] == nil {
		t.variables[f] = t.listVariables(f)
	}
	raw := f.Library.Symbol(index)
	if names := t.variables[f][variable{raw.Section, raw.Value, raw.Size}]; slices.Contains(names, id) {
		return slices.Clone(names)
	}
	return []resolve.SymbolID{id}
}

func (t *Tables) listVariables(f *resolve.File) map[variable][]resolve.SymbolID {
	names := map[variable][]resolve.SymbolID{}
	for i, id := range f.Globals {
		sym, index := &t.p.Globals[id], f.Library.FirstGlobal+i
		if sym.State != resolve.Shared || sym.File != f.ID || int(sym.Index) != index || t.Traits[id]&Function != 0 {
			continue
		}
		raw := f.Library.Symbol(index)
		if key := (variable{raw.Section, raw.Value, raw.Size}); raw.Bind() == elf.STB_WEAK {
			names[key] = append(names[key], id)
		} else {
			names[key] = slices.Insert(names[key], 0, id)
		}
	}
	return names
}

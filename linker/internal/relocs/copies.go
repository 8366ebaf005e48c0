package relocs

import (
	"debug/elf"
	"slices"

	"glasslink/linker/diag"
	"glasslink/linker/internal/input"
	"glasslink/linker/internal/report"
	"glasslink/linker/internal/resolve"
)

// An executable's code may address a library's variable directly, as if it were its own. That code
// cannot be patched at load time, so the linker makes the assumption true: it gives the variable
// space in the executable. A copy relocation then has the loader copy the initial value there, and
// the library, which reaches the variable through its GOT, uses the copy too.

// Copy is a library's variable that gets space in the executable.
type Copy struct {
	// Names are all the library's names for the variable. They must all move to the copy, or the
	// program's environ and the library's __environ would be two variables.
	Names       []resolve.SymbolID
	Size, Align uint64
	ReadOnly    bool
}

func (n *Needs) chooseCopies(log *report.Log) {
	var wanted []resolve.SymbolID
	for id := range resolve.SymbolID(len(n.p.Globals)) {
		if n.Of(id)&NeedsAddress != 0 && n.Traits[id]&ImportedFunction == 0 && !n.p.Options.NoCopyRelocs {
			wanted = append(wanted, n.Aliases(id)...)
		}
	}
	n.p.SortAsGNU(wanted) // a variable takes its turn with the first of its names
	copied := map[resolve.SymbolID]bool{}
	for _, id := range wanted {
		names := slices.DeleteFunc(n.Aliases(id), n.isUnusedWeakName)
		if len(names) == 0 || copied[names[0]] {
			continue
		}
		for _, name := range names {
			copied[name] = true
			n.request(name, NeedsAddress)
		}
		f, index := n.p.DefiningFile(id)
		entry := f.Library.Symbol(index)
		switch {
		case entry.Visibility() == elf.STV_PROTECTED: // the library would go on using its own
			log.Add(report.Error("copy-of-protected", "symbol", n.p.Name(id), "library", f.Name))
		case entry.Size == 0:
			log.Add(report.New(diag.Caution, "copy-without-size", "symbol", n.p.Name(id), "library", f.Name))
		}
		n.Copies = append(n.Copies, Copy{names, min(entry.Size, input.MaxSize), f.Library.AlignOf(entry), f.Library.ReadOnly(entry)})
	}
}

func (n *Needs) isUnusedWeakName(id resolve.SymbolID) bool {
	return n.p.InputSymbol(id).Bind() == elf.STB_WEAK && !n.p.Globals[id].Is(resolve.InObject|resolve.UsedByLibrary)
}

// variable is where a variable lies in its library.
type variable struct {
	section     uint32
	value, size uint64
}

type variableNames map[variable][]resolve.SymbolID

// Aliases lists a library's names for one of its variables, with the strong names first.
// It indexes the library when first asked, so it must not be called in parallel.
func (n *Needs) Aliases(id resolve.SymbolID) []resolve.SymbolID {
	f, index := n.p.DefiningFile(id)
	if n.variables[f] == nil {
		n.variables[f] = n.indexVariables(f)
	}
	entry := f.Library.Symbol(index)
	if names := n.variables[f][variable{entry.Section, entry.Value, entry.Size}]; slices.Contains(names, id) {
		return slices.Clone(names)
	}
	return []resolve.SymbolID{id}
}

func (n *Needs) indexVariables(f *resolve.File) variableNames {
	names := variableNames{}
	for i, id := range f.Globals {
		sym, index := &n.p.Globals[id], f.Library.FirstGlobal+i
		isThisDefinition := sym.State == resolve.Shared && sym.File == f.ID && int(sym.Index) == index
		if !isThisDefinition || n.Traits[id]&ImportedFunction != 0 {
			continue
		}
		entry := f.Library.Symbol(index)
		key := variable{entry.Section, entry.Value, entry.Size}
		if entry.Bind() == elf.STB_WEAK {
			names[key] = append(names[key], id)
		} else {
			names[key] = slices.Insert(names[key], 0, id)
		}
	}
	return names
}

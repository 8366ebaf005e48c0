package tables

import (
	"debug/elf"
	"path"
	"strings"

	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/parallel"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/internal/sections"
	"glasslink/linker/record"
)

// NamedSymbol is an entry of an output symbol table. In .symtab, an object's null symbol stands for
// an STT_FILE entry with the object's name, None for one with no name, and None - n for the symbol of
// section n.
type NamedSymbol struct {
	ID   resolve.SymbolID
	Name uint32 // offset in the string table
}

// planSymbolTable lists .symtab: each object's local symbols, then the globals that became local,
// then the rest. Nothing at run time reads it.
func (t *Tables) planSymbolTable() {
	if t.p.Options.StripAll && t.p.Options.Kind != record.Relocatable {
		return
	}
	// Until the end, Name holds the length of the name.
	locals := make([][]NamedSymbol, len(t.p.Objects))
	parallel.For(len(locals), func(n int) { locals[n] = t.localSymbols(t.p.Objects[n]) })
	t.Symbols = []NamedSymbol{{ID: resolve.None}}
	for i := range t.Parts {
		t.Symbols = append(t.Symbols, NamedSymbol{ID: resolve.SymbolID(resolve.None - 1 - i)})
	}
	for _, list := range locals {
		t.Symbols = append(t.Symbols, list...)
	}
	hidden, globals := []NamedSymbol{{ID: resolve.None}}, make([]NamedSymbol, 0, len(t.p.Globals))
	for i := range t.p.Globals {
		if id := resolve.SymbolID(i); !t.isListed(id) {
			continue
		} else if t.IsDemoted(id) {
			hidden = append(hidden, t.measure(id))
		} else {
			globals = append(globals, t.measure(id))
		}
	}
	if len(hidden) > 1 && len(t.Symbols) > 1 {
		t.Symbols = append(t.Symbols, hidden[0]) // so that they do not seem to be the last file's
	}
	t.Symbols = append(t.Symbols, hidden[1:]...)
	t.FirstGlobal, t.Symbols = len(t.Symbols), append(t.Symbols, globals...)

	size := uint64(1)
	for i := range t.Symbols {
		if length := t.Symbols[i].Name; length > 0 {
			t.Symbols[i].Name = uint32(size)
			size += uint64(length) + 1
		}
	}
	t.reserve(SymTab, len(t.Symbols))
	t.Made[StrTab].Size = size
}

func (t *Tables) measure(id resolve.SymbolID) NamedSymbol {
	return NamedSymbol{id, uint32(len(t.ListedName(id)))}
}

func (t *Tables) localSymbols(f *resolve.File) (list []NamedSymbol) {
	o := t.p.Options
	for i := 1; i < f.Object.FirstGlobal; i++ {
		raw, id := f.Object.Symbol(i), f.SymbolID(i)
		if raw.Type() == elf.STT_SECTION || t.Traits[id]&Dead != 0 || raw.Type() == elf.STT_FILE && o.StripDebug {
			continue
		}
		name := f.Object.NameAt(raw)
		isMerged := raw.InSection() && t.kept.Fates[f.SectionID(int(raw.Section))] == sections.Merged
		unwanted := name == "" || o.DiscardLocals || o.StripAll || strings.HasPrefix(name, ".L") && (isMerged || o.DiscardLabels)
		if unwanted && t.needs[id]&needListing == 0 || t.isInEmptyOutput(f, raw) {
			continue
		}
		if list == nil && raw.Type() != elf.STT_FILE {
			list = append(list, t.measure(f.FirstLocal))
		}
		list = append(list, NamedSymbol{id, uint32(len(name))})
	}
	return list
}

// isInEmptyOutput finds a symbol whose section will not be in the output, having no bytes.
func (t *Tables) isInEmptyOutput(f *resolve.File, raw elfio.Symbol) bool {
	if t.p.Options.Kind == record.Relocatable || !raw.InSection() || t.kept.Rules[f.SectionID(int(raw.Section))] != sections.Orphan {
		return false
	}
	return f.Object.Section(int(raw.Section)).Size == 0 && !t.filledOrphans()[f.Object.SectionName(int(raw.Section))]
}

// isListed leaves out what only libraries mention, and what the link dropped.
func (t *Tables) isListed(id resolve.SymbolID) bool {
	sym := &t.p.Globals[id]
	switch {
	case t.Entry(id).Dynamic != 0:
		return true
	case !sym.Is(resolve.InObject) || t.Traits[id]&Dead != 0:
		return false
	case t.p.Options.Kind == record.Relocatable:
		return true
	case id == t.gotSymbol:
		return t.Has(GOTPLT)
	case sym.Name == "__GNU_EH_FRAME_HDR":
		return t.HasFrameHeader()
	}
	return sym.DefinedHere() || sym.State == resolve.Undefined && (t.kept.Reached == nil || t.kept.Reached[id])
}

// HasFrameHeader tells whether the output gets .eh_frame_hdr.
func (t *Tables) HasFrameHeader() bool {
	return t.p.Options.EHFrameHeader && t.kept.HasEHFrame()
}

// IsDemoted tells whether a global symbol is local in .symtab.
func (t *Tables) IsDemoted(id resolve.SymbolID) bool {
	sym := &t.p.Globals[id]
	byLinker := t.p.LinkerSymbol(id)
	hiddenInProgram := sym.Visibility != 0 && t.p.Options.Kind != record.Library && !t.p.Options.ExportDynamic && (sym.File != resolve.None || byLinker != nil && !byLinker.Hidden)
	return sym.Is(resolve.Local) && !hiddenInProgram
}

// ListedName gives a symbol's name in .symtab.
func (t *Tables) ListedName(id resolve.SymbolID) string {
	if !t.p.IsGlobal(id) {
		f, index := t.p.DefiningFile(id)
		if index == 0 && f.Kind == record.MemberFile {
			return f.MemberName()
		} else if index == 0 {
			return path.Base(f.Path)
		}
		return f.Object.SymbolName(index)
	}
	name := t.p.Globals[id].Name
	if version := t.p.ImportedVersion(id); version != "" {
		return resolve.BareName(name) + "@" + version
	}
	return name
}

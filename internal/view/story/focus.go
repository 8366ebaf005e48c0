package story

import (
	"debug/elf"
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/lang"
	"glasslink/internal/objfile"
	"glasslink/internal/selection"
	"glasslink/internal/view"
	"glasslink/internal/view/listing"
	"glasslink/linker/record"
)

// Focus is the shared selection in the record's terms. What does not apply is None.
type Focus struct {
	File    record.FileID
	Section record.SectionID
	Output  record.OutputID
	// Symbol is the one selected, the one that a selected relocation refers to, or the one
	// that covers a selected byte.
	Symbol record.SymbolID
	// Relocation counts among those of Section: the one selected, or the one that covers a selected byte.
	Relocation int
	// Statement is the one of the script that placed or made the selection.
	Statement record.StatementID
}

// Focus finds the selection in the record, whether it was made in an input or in the output.
func (s *Story) Focus() Focus {
	focus := Focus{record.None, record.None, record.None, record.None, record.None, record.None}
	if id := s.FileNamed(s.Selection.File); id != record.None {
		focus.File = id
		s.focusInInput(&focus)
	} else if s.Selection.File == s.Link.Output.Name {
		s.focusInOutput(&focus)
	}
	if focus.Section == record.None && focus.Symbol != record.None && s.Selection.Kind == selection.Symbol {
		focus.Section = s.Symbols[focus.Symbol].Section
	}
	if focus.Section != record.None {
		focus.Output = s.Sections[focus.Section].Output
		if focus.File == record.None {
			focus.File = s.Sections[focus.Section].File
		}
	}
	focus.Statement = s.statementOf(focus)
	return focus
}

// FileNamed finds an input by the name that a selection gives it. "./a.o" and "a.o" are one name.
func (s *Story) FileNamed(name string) record.FileID {
	name = strings.TrimPrefix(name, "./")
	return record.FileID(slices.IndexFunc(s.Record.Files, func(f record.File) bool { return strings.TrimPrefix(f.Name, "./") == name }))
}

func at[ID ~int32](ids []ID, index int) ID {
	if index < 0 || index >= len(ids) {
		return record.None
	}
	return ids[index]
}

// selectionIn is the selection, with the file named as the record names it.
func (s *Story) selectionIn(f listing.File) view.Selection {
	chosen := s.Selection
	chosen.File = f.Name
	return chosen
}

func (s *Story) focusInInput(focus *Focus) {
	input := s.File(focus.File)
	if !objfile.IsELF(input.Data) {
		return
	}
	f := s.Open(focus.File)
	chosen := s.selectionIn(f)
	section, part := f.Within(chosen)
	symbol, relocation := f.SelectedSymbol(chosen), f.SelectedRelocation(chosen)
	if chosen.Kind == selection.Byte && section != 0 {
		symbol, relocation = f.SymbolAt(section, part.Start), f.RelocationAt(section, part.Start)
	}
	if chosen.Kind != selection.Symbol {
		focus.Section = at(input.Sections, section)
	}
	if relocation != nil && focus.Section != record.None && relocation.Index < s.Sections[focus.Section].Relocations {
		symbol, focus.Relocation = f.SymbolOf(relocation), relocation.Index
	}
	switch {
	case symbol == nil:
	case len(input.Symbols) > 0:
		focus.Symbol = at(input.Symbols, symbol.Index)
	case symbol.Bind != elf.STB_LOCAL:
		focus.Symbol = s.symbolLike(symbol)
	}
}

func (s *Story) focusInOutput(focus *Focus) {
	f, chosen := s.Output(), s.Selection
	symbol := f.SelectedSymbol(chosen)
	switch offset := uint64(chosen.Index); {
	case chosen.Kind == selection.Section && chosen.Section >= 1 && chosen.Section <= len(s.Outputs):
		focus.Output = record.OutputID(chosen.Section - 1)
	case chosen.Kind == selection.Symbol && len(f.Data) == 0 && chosen.Index >= 0 && chosen.Index < len(s.Symbols):
		focus.Symbol = record.SymbolID(chosen.Index) // see SelectSymbol
	case chosen.Kind == selection.Relocation:
		if r := f.SelectedRelocation(chosen); r != nil {
			symbol = f.SymbolOf(r)
		}
	case chosen.Kind == selection.Byte && s.Origin != nil && offset < s.Size:
		origin := s.Origin(offset)
		focus.Output, focus.Section, focus.Symbol = origin.Output, origin.Section, origin.Symbol
		if origin.Source == record.FromScript {
			focus.Statement = record.StatementID(origin.Index)
		} else if origin.Source == record.FromRelocation {
			focus.Relocation, focus.Symbol = origin.Index, s.RelocationsOf(origin.Section)[origin.Index].Symbol
		} else if section, part := f.Within(chosen); focus.Symbol == record.None && section != 0 {
			symbol = f.SymbolAt(section, part.Start)
		}
	}
	if symbol != nil && symbol.Name != "" {
		focus.Symbol = s.symbolLike(symbol)
	}
}

// symbolLike finds the record's symbol for an entry of the output's or a library's table.
func (s *Story) symbolLike(entry *objfile.Symbol) record.SymbolID {
	name, _, _ := strings.Cut(entry.Name, "@")
	global := record.SymbolID(record.None)
	for i := range s.Symbols {
		switch symbol := &s.Symbols[i]; {
		case symbol.Name != name:
		case !symbol.Local:
			global = record.SymbolID(i)
		case entry.Bind == elf.STB_LOCAL && symbol.Address == entry.Value:
			return record.SymbolID(i)
		}
	}
	return global
}

// SelectFile selects an input.
func (s *Story) SelectFile(id record.FileID) view.Selection {
	return view.Selection{Kind: selection.WholeFile, File: s.File(id).Name}
}

// SelectOutput selects a section of the output.
func (s *Story) SelectOutput(id record.OutputID) view.Selection {
	return view.Selection{Kind: selection.Section, File: s.Link.Output.Name, Section: int(id) + 1}
}

// SelectSection selects an input section or, for one that the linker made, the output section that holds it.
func (s *Story) SelectSection(id record.SectionID) view.Selection {
	switch section := &s.Sections[id]; {
	case section.Index != record.None:
		return view.Selection{Kind: selection.Section, File: s.File(section.File).Name, Section: section.Index}
	case section.Output != record.None:
		return s.SelectOutput(section.Output)
	}
	return view.Selection{}
}

// SelectRelocation selects one of an input section's relocations.
func (s *Story) SelectRelocation(id record.SectionID, index int) view.Selection {
	chosen := s.SelectSection(id)
	chosen.Kind, chosen.Index = selection.Relocation, index
	return chosen
}

// SelectSymbol selects a symbol's definition, or else the first file's mention of it. One that only a script
// mentions is selected in the output or, if that has no table of symbols, by its ID.
func (s *Story) SelectSymbol(id record.SymbolID) view.Selection {
	if id == record.None {
		return view.Selection{}
	}
	mention := s.Definition(id)
	if mention == nil || mention.File == record.None {
		mentions := s.Symbols[id].Mentions
		first := slices.IndexFunc(mentions, func(m record.Mention) bool { return m.File != record.None })
		if first < 0 {
			if symbol := s.Output().SymbolNamed(s.Symbols[id].Name); symbol != nil {
				return s.Output().SelectSymbol(symbol)
			} else if len(s.Output().Data) == 0 {
				return view.Selection{Kind: selection.Symbol, File: s.Link.Output.Name, Index: int(id)}
			}
			return view.Selection{}
		}
		mention = &mentions[first]
	}
	return s.SelectMention(mention)
}

// SelectMention selects one file's entry for a name.
func (s *Story) SelectMention(m *record.Mention) view.Selection {
	if m.File == record.None {
		return view.Selection{}
	}
	chosen := view.Selection{Kind: selection.Symbol, File: s.File(m.File).Name, Index: m.Index}
	if s.File(m.File).Kind == record.SharedFile { // the linker reads a library's .dynsym
		f := s.Open(m.File)
		if table := f.SectionOfType(elf.SHT_DYNSYM); table != nil && table.Index != f.SymbolTable() {
			chosen.Section = table.Index
		}
	}
	return chosen
}

// Extent is the bytes of the output that the selection became. It is empty if there are none.
func (s *Story) Extent(focus Focus) listing.Span {
	switch {
	case s.Origin == nil:
	case s.Selection.File == s.Link.Output.Name && s.Flat:
		return s.extentInImage(focus)
	case s.Selection.File == s.Link.Output.Name:
		return s.Output().Extent(s.Selection)
	case focus.Output == record.None || s.Outputs[focus.Output].FileSize == 0:
	case s.Selection.Kind == selection.Relocation && focus.Relocation != record.None:
		r := s.RelocationsOf(focus.Section)[focus.Relocation]
		return listing.Span{Start: r.FileOffset, End: r.FileOffset + uint64(len(r.After))}
	case s.Selection.Kind == selection.Symbol && s.Symbols[focus.Symbol].HasAddress:
		symbol, output := &s.Symbols[focus.Symbol], &s.Outputs[focus.Output]
		if within := symbol.Address - output.Address; within < output.Size {
			return listing.Span{Start: output.Offset + within, End: output.Offset + within + max(symbol.Size, 1)}
		}
	case s.Selection.Kind == selection.Byte:
		f := s.Open(focus.File)
		_, part := f.Within(s.selectionIn(f))
		return s.outputByte(focus.Section, part.Start)
	default:
		section := &s.Sections[focus.Section]
		return listing.Span{Start: section.Offset, End: section.Offset + section.Size}
	}
	return listing.Span{}
}

// extentInImage is Extent for what was selected in a flat binary.
func (s *Story) extentInImage(focus Focus) listing.Span {
	if offset := uint64(s.Selection.Index); s.Selection.Kind == selection.Byte && offset < s.Size {
		return listing.Span{Start: offset, End: offset + 1}
	}
	if s.Selection.Kind != selection.Section || focus.Output == record.None || s.Outputs[focus.Output].FileSize == 0 {
		return listing.Span{}
	}
	output := &s.Outputs[focus.Output]
	return listing.Span{Start: output.Offset, End: output.Offset + output.FileSize}
}

// outputByte is where one byte of an input section went. The span is empty if the linker dropped that byte
// from a merged or edited section.
func (s *Story) outputByte(id record.SectionID, inputOffset uint64) listing.Span {
	section := &s.Sections[id]
	if section.Fate == record.Copied {
		return listing.Span{Start: section.Offset + inputOffset, End: section.Offset + inputOffset + 1}
	}
	for offset := section.Offset; offset < section.Offset+section.Size; {
		origin := s.Origin(offset)
		if within := inputOffset - origin.InputOffset; origin.Section == id && within < origin.End-origin.Start {
			return listing.Span{Start: origin.Start + within, End: origin.Start + within + 1}
		}
		offset = origin.End
	}
	return listing.Span{}
}

var (
	msgInFile       = lang.M("See it in the file", "在文件中查看")
	msgInResolve    = lang.M("Why is this here?", "它为什么在这里？")
	msgInLayout     = lang.M("Where did it go?", "它被放到了哪里？")
	msgInScript     = lang.M("Which line placed it?", "是哪一行放置了它？")
	msgInRelocate   = lang.M("How was it patched?", "它是怎样被修改的？")
	msgReferences   = lang.M("Who refers to it?", "谁引用了它？")
	msgInProvenance = lang.M("Its bytes in the output", "它在输出中的字节")
	msgInSize       = lang.M("What does it cost?", "它占多少空间？")
)

// Elsewhere is buttons to the other views that have something to say of the selection.
func (s *Story) Elsewhere(here string) g.Node {
	if s == nil || s.Static {
		return nil
	}
	focus := s.Focus()
	button := func(id string, label lang.Message, useful bool) g.Node {
		return g.If(useful && id != here, s.Button(view.Open(id), true, s.T(label)))
	}
	// In the output's own file, the extent of .bss is its header, and that of a variable there is its entry in .symtab.
	hasBytes := s.Selection.Kind == selection.Byte || focus.Output == record.None || s.Outputs[focus.Output].FileSize > 0
	return h.Div(h.Class("row elsewhere"),
		button(FileView, msgInFile, focus.File != record.None || s.Origin != nil && !s.Flat),
		button(ResolveView, msgInResolve, focus.File != record.None || focus.Symbol != record.None),
		g.If(focus.Statement != record.None && here != ScriptView, s.Button(ShowStatement(focus.Statement), true, s.T(msgInScript))),
		button(LayoutView, msgInLayout, focus.Output != record.None),
		button(RelocateView, msgInRelocate, focus.Relocation != record.None),
		button(RelocateView, msgReferences, s.Selection.Kind == selection.Symbol && focus.Symbol != record.None),
		button(ProvenanceView, msgInProvenance, hasBytes && s.Extent(focus).End > 0),
		g.If(here != SizeView && s.Origin != nil && (focus.File != record.None || focus.Output != record.None), s.Button(ShowSize("", false), true, s.T(msgInSize))))
}

package lookup

import (
	"debug/elf"
	"path"
	"slices"
	"strings"

	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/objfile"
	"glasslink/internal/selection"
	"glasslink/internal/view"
	"glasslink/internal/view/listing"
	"glasslink/internal/view/story"
	"glasslink/linker/record"
)

var (
	msgDroppedSymbol = lang.M("symbol in %s, left out of the output", "%s 中的符号，未放入输出文件")
	msgSymbolIn      = lang.M("symbol in %s", "%s 中的符号")
	msgSectionOf     = lang.M("section of %s", "%s 的节")
	msgFile          = lang.M("file", "文件")
	msgNoPlus        = lang.M("%s has no address in this file, so the offset was left out.", "%s 在这个文件中没有地址，所以忽略了偏移量。")
	msgPLTEntry      = lang.M("PLT entry in %s", "%s 中的 PLT 条目")
)

// A scope is where a query is looked for: the latest link, or one file by itself.
type scope struct {
	*view.Context
	link *story.Story // nil for a file by itself
	// f is that file or the link's output, and size is its length. The output is empty if the link failed or is flat.
	f    listing.File
	size uint64
}

func linkScope(s *story.Story) scope {
	return scope{s.Context, s, s.Output(), uint64(len(s.Link.Output.Data))}
}

func fileScope(c *view.Context, f view.File) scope {
	return scope{c, nil, listing.Open(f.Name, f.Data), uint64(len(f.Data))}
}

// names lists the symbols, sections and files whose names are at all like the query's.
func (s scope) names(q query) (all []named) {
	text, version, _ := strings.Cut(q.text, "@")
	m := newMatcher(text)
	consider := func(name string, isOwn bool, place func(plus int64) Place) {
		if fit := m.fit(name); fit != unlike && name != "" {
			all = append(all, named{name, fit, isOwn, place})
		}
	}
	if s.link == nil {
		s.namesInFile(strings.TrimPrefix(version, "@"), consider)
	} else {
		s.namesInLink(q.file, version == "plt", consider)
	}
	return all
}

type considering func(name string, isOwn bool, place func(plus int64) Place)

// namesInFile passes over a symbol that is defined with another version, unless version is "".
func (s scope) namesInFile(version string, consider considering) {
	symbols := s.f.Symbols(s.f.SymbolTable())
	for i := range symbols {
		symbol := &symbols[i]
		if symbol.Type == elf.STT_SECTION || symbol.Type == elf.STT_FILE || version != "" && !slices.Contains([]string{"", version}, s.f.VersionOf(symbol)) {
			continue
		}
		consider(symbol.Name, true, func(plus int64) Place {
			name := symbol.Name
			if own := s.f.VersionOf(symbol); own != "" {
				name += "@" + own
			}
			whole := Place{Selection: s.f.SelectSymbol(symbol), Name: objfile.Demangle(name), About: s.S(msgSymbolIn, s.f.Name)}
			return s.pastInFile(whole, symbol.Section, s.f.OffsetInSection(symbol), plus)
		})
	}
	for i := range s.f.Sections {
		consider(s.f.Sections[i].Name, true, func(plus int64) Place {
			return s.pastInFile(Place{Selection: s.f.SelectSection(i), Name: objfile.Demangle(s.f.Sections[i].Name), About: s.S(msgSectionOf, s.f.Name)}, i, 0, plus)
		})
	}
}

// pastInFile gives the place that is plus bytes past one at an offset of a section.
func (s scope) pastInFile(whole Place, index int, offset uint64, plus int64) Place {
	section, at := s.f.Section(index), offset+uint64(plus)
	switch {
	case plus == 0 || index == 0:
		return s.past(whole, 0, false, plus)
	case s.f.Type != elf.ET_REL && section.IsLoaded():
		return s.past(whole, section.Address+offset, true, plus)
	case at < uint64(len(section.Data)):
		return Place{Selection: listing.SelectByte(s.f.Name, section.Offset+at), Name: whole.Name + signed(plus), About: whole.About}
	}
	whole.Note = s.S(msgOutside, whole.Name+signed(plus), section.Name, s.f.Name, len(section.Data))
	return whole
}

// past gives the place that is plus bytes past one at an address. If there is no such place, it gives the first with a note.
func (s scope) past(whole Place, address uint64, hasAddress bool, plus int64) Place {
	if plus == 0 {
		return whole
	}
	if !hasAddress {
		whole.Note = s.S(msgNoPlus, whole.Name)
		return whole
	}
	places := s.atAddress(address + uint64(plus))
	if len(places) == 0 {
		whole.Note = s.S(msgNotAddress, display.Hex(address+uint64(plus)), s.f.Name)
		return whole
	}
	places[0].Name, places[0].About = whole.Name+signed(plus), whole.About
	return places[0]
}

func signed(n int64) string {
	if n < 0 {
		return display.Hex(n)
	}
	return "+" + display.Hex(n)
}

// namesInLink considers only what is in a file, unless that is "". With inPLT, a symbol stands for its PLT entry.
func (s scope) namesInLink(file string, inPLT bool, consider considering) {
	l, inputs := s.link, s.madeOf(file)
	isIn := func(id record.FileID) bool { return file == "" || inputs[id] }
	for i := range l.Symbols {
		id, symbol := record.SymbolID(i), &l.Symbols[i]
		home := record.FileID(record.None)
		if definition := l.Definition(id); definition != nil {
			home = definition.File
		}
		if symbol.Type != elf.STT_SECTION && symbol.Type != elf.STT_FILE && len(symbol.Mentions) > 0 && isIn(home) {
			consider(symbol.Name, l.SymbolRank(id) == story.Own, func(plus int64) Place { return s.symbolPlace(id, inPLT, plus) })
		}
	}
	outputs := map[string]bool{}
	for i := range l.Outputs {
		if output := &l.Outputs[i]; file == "" {
			outputs[output.Name] = true
			consider(output.Name, true, func(plus int64) Place {
				whole := Place{Selection: l.SelectOutput(record.OutputID(i)), Name: objfile.Demangle(output.Name), About: s.S(msgSectionOf, s.f.Name)}
				return s.past(whole, output.Address, story.IsLoaded(output.Flags), plus)
			})
		}
	}
	for i := range l.Sections {
		section := &l.Sections[i]
		if section.Index == record.None || outputs[section.Name] || !isIn(section.File) {
			continue
		}
		consider(section.Name, l.RankOf(section.File) == story.Own, func(plus int64) Place {
			input := l.File(section.File)
			whole := Place{Selection: l.SelectSection(record.SectionID(i)), Name: objfile.Demangle(section.Name), About: s.S(msgSectionOf, l.ShortName(section.File))}
			return fileScope(s.Context, view.File{Name: input.Name, Data: input.Data}).pastInFile(whole, section.Index, 0, plus)
		})
	}
	for i := range l.Record.Files {
		if id, f := record.FileID(i), &l.Record.Files[i]; file == "" {
			place := func(int64) Place {
				return Place{Selection: l.SelectFile(id), Name: l.ShortName(id), About: s.S(msgFile)}
			}
			consider(f.Member, l.RankOf(id) == story.Own, place)
			consider(path.Base(f.Name), l.RankOf(id) == story.Own, place)
		}
	}
}

// madeOf gives the inputs that are the file that a query names, or were compiled from it. It goes by their names
// only where their sources are not known.
func (s scope) madeOf(file string) map[record.FileID]bool {
	if file == "" {
		return nil
	}
	inputs, texts := map[record.FileID]bool{}, textsCalled(s.Context, file)
	object := strings.TrimSuffix(path.Base(file), path.Ext(file)) + ".o"
	for i := range s.link.Record.Files {
		id, f := record.FileID(i), &s.link.Record.Files[i]
		inputs[id] = path.Base(f.Name) == path.Base(file) || path.Base(f.Name) == object || f.Member == object
		if texts == nil || s.link.RankOf(id) != story.Own {
			continue
		}
		if sources := s.Origins.Of(f.Data); sources != nil {
			inputs[id] = slices.ContainsFunc(texts, func(t view.File) bool { return sources[t.Name] != "" })
		}
	}
	return inputs
}

func (s scope) symbolPlace(id record.SymbolID, inPLT bool, plus int64) Place {
	l, symbol := s.link, &s.link.Symbols[id]
	whole := Place{Selection: l.SelectSymbol(id), Name: objfile.Demangle(symbol.Name)}
	whole.About = s.S(msgSymbolIn, s.Short(whole.Selection.File))
	if l.IsDroppedSymbol(id) {
		whole.About = s.S(msgDroppedSymbol, s.Short(whole.Selection.File))
	}
	if entries := s.atAddress(symbol.PLT + uint64(plus)); inPLT && symbol.PLT != 0 && len(entries) > 0 {
		return Place{Selection: entries[0].Selection, Name: whole.Name + "@plt", About: s.S(msgPLTEntry, s.f.Name)}
	}
	// After a failed link, or for a section that was dropped, only the input has the bytes.
	if definition := l.Definition(id); plus != 0 && (s.size == 0 || !symbol.HasAddress) && definition != nil && definition.Section != record.None {
		input := l.File(definition.File)
		return fileScope(s.Context, view.File{Name: input.Name, Data: input.Data}).pastInFile(whole, l.Sections[definition.Section].Index, definition.Value, plus)
	}
	return s.past(whole, symbol.Address, symbol.HasAddress && symbol.Type != elf.STT_TLS, plus)
}

func wholeFile(c *view.Context, name string) Place {
	return Place{Selection: view.Selection{Kind: selection.WholeFile, File: name}, Name: name, About: c.S(msgFile)}
}

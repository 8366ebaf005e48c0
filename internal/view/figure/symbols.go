package figure

import (
	"bytes"
	"debug/elf"
	"slices"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/lang"
	"glasslink/internal/objfile"
	"glasslink/internal/view/listing"
	"glasslink/internal/view/story"
	"glasslink/linker/record"
)

var (
	msgNeeds     = lang.M("Needs", "需要")
	msgLocal     = lang.M("Local", "局部")
	msgFrom      = lang.M("from", "来自")
	msgStayedOut = lang.M("not in the link", "未加入链接")
	msgAtLoad    = lang.M("left to the loader", "留给加载时")
	visibilities = map[elf.SymVis]string{elf.STV_INTERNAL: "internal", elf.STV_HIDDEN: "hidden", elf.STV_PROTECTED: "protected"}
)

// symbols draws a card for each file, with what it defines and what it needs. An archive stands for its members.
func (p *painter) symbols() (g.Node, error) {
	var files []listing.File
	for _, name := range p.keys["file"] {
		if data := p.data(name); objfile.IsArchive(data) {
			for _, member := range objfile.ReadArchive(data).Members {
				files = append(files, listing.Open(name+"("+member.Name+")", member.Data))
			}
			continue
		}
		f, err := p.open(name)
		if err != nil {
			return nil, err
		}
		files = append(files, f)
	}
	return h.Div(h.Class("cards"), some(p, files, mostNames, p.card)), nil
}

func (p *painter) card(f listing.File) g.Node {
	table := f.SymbolTable()
	if dynamic := f.SectionOfType(elf.SHT_DYNSYM); dynamic != nil {
		table = dynamic.Index // other files see only these names
	}
	var globals, locals, needs []objfile.Symbol
	for _, s := range f.Symbols(table) {
		switch {
		case s.Name == "" || s.Type == elf.STT_SECTION || s.Type == elf.STT_FILE || isAssemblersLabel(s.Name):
		case f.Type != elf.ET_REL && (isStartUpImport(s) || f.IsVersionName(&s)):
		case !s.IsDefined():
			needs = append(needs, s)
		case s.Bind == elf.STB_LOCAL:
			locals = append(locals, s)
		default:
			globals = append(globals, s)
		}
	}
	input := p.linked(f)
	defined := func(s objfile.Symbol) g.Node { return line(label(s.Name), p.marks(s), p.home(f, s)) }
	list := func(title lang.Message, symbols []objfile.Symbol, draw func(objfile.Symbol) g.Node) g.Node {
		return g.Group{p.subhead(title), some(p, symbols, mostNames, draw), g.If(len(symbols) == 0, aside(p.T(msgNothing)))}
	}
	return block(p.Colour(f.Name), g.Group{label(p.Short(f.Name)), g.If(input != nil && !input.Included, badge("", p.T(msgStayedOut)))},
		list(msgDefines, globals, defined),
		g.If(len(locals) > 0, list(msgLocal, locals, defined)),
		list(msgNeeds, needs, func(s objfile.Symbol) g.Node { return line(label(s.Name), p.marks(s), p.supplier(input, s)) }))
}

// home says where a symbol is defined. A section that is named after the symbol, as in C++, is cut to its kind.
func (p *painter) home(f listing.File, s objfile.Symbol) g.Node {
	section := f.SectionOf(&s)
	if kind := len(section) - len(s.Name); kind > 1 && section[kind-1:] == "."+s.Name {
		section = section[:kind] + "…"
	}
	return trailing(label(section))
}

// marks says how a symbol differs from an ordinary global one.
func (p *painter) marks(s objfile.Symbol) g.Node {
	return g.Group{g.If(s.Bind == elf.STB_WEAK, badge("", p.T(msgWeak))), g.If(s.Visibility != elf.STV_DEFAULT, badge("", g.Text(visibilities[s.Visibility])))}
}

// linked finds a file among the link's inputs, if the link read these very bytes.
func (p *painter) linked(f listing.File) *record.File {
	if id := p.input(f.Name); id != record.None && bytes.Equal(p.story.File(id).Data, f.Data) {
		return p.story.File(id)
	}
	return nil
}

// supplier says which file met one of an input's needs. input may be nil.
func (p *painter) supplier(input *record.File, need objfile.Symbol) g.Node {
	if input == nil || need.Index >= len(input.Symbols) || input.Symbols[need.Index] == record.None || p.story.Reached < record.Resolved {
		return nil
	}
	id := input.Symbols[need.Index]
	switch symbol, definition := &p.story.Symbols[id], p.story.Definition(id); {
	case definition != nil:
		return trailing(p.T(msgFrom), g.Text(" "), p.supplierChip(definition.File))
	case symbol.Dynamic && p.story.Reached == record.Completed:
		return trailing(p.T(msgAtLoad))
	case symbol.State == record.Undefined && p.story.Reached < record.Completed && !p.story.IsNeverNeeded(id):
		return trailing(badge("bad", p.T(story.StateWords[record.Undefined])))
	}
	return trailing(p.T(story.StateWords[record.Undefined]))
}

// supplierChip names a file, or for a member of a system library only the library.
func (p *painter) supplierChip(id record.FileID) g.Node {
	if s := p.story; s.RankOf(id) == story.System && s.File(id).Kind == record.MemberFile {
		id = s.File(id).Parent
	}
	return p.story.FileChip(id)
}

// isStartUpImport reports whether a name is one that gcc's start-up code asks for in every dynamic file.
func isStartUpImport(s objfile.Symbol) bool {
	return !s.IsDefined() && slices.Contains([]string{
		"__libc_start_main", "__cxa_finalize", "__gmon_start__", "_ITM_deregisterTMCloneTable", "_ITM_registerTMCloneTable",
	}, s.Name)
}

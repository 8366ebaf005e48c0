package figure

import (
	"cmp"
	"debug/elf"
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/lang"
	"glasslink/internal/view/listing"
	"glasslink/internal/view/story"
	"glasslink/linker/record"
)

var (
	msgLoadAddress = lang.M("load address", "加载地址")
	msgByScript    = lang.M("the script's data and gaps", "脚本的数据和空隙")
	msgSystemParts = lang.M("%d sections", "%d 个节")
	dropHeadings   = map[record.Fate]lang.Message{
		record.Unused:    lang.M("Dropped by --gc-sections", "被 --gc-sections 丢弃"),
		record.Duplicate: lang.M("Dropped as duplicate COMDAT copies", "作为重复的 COMDAT 副本被丢弃"),
		record.Discarded: lang.M("Discarded by the script", "被脚本丢弃"),
	}
)

// layout draws output sections with the input sections in each, and then the student's sections that were dropped.
func (p *painter) layout() (g.Node, error) {
	s, wanted := p.story, p.keys["section"]
	if s.Reached < record.Placed {
		return nil, p.fail(msgNoLink)
	}
	for _, name := range wanted {
		if !slices.ContainsFunc(s.Outputs, func(o record.Output) bool { return o.Name == name }) && !p.wasDropped(name) {
			return nil, p.fail(msgMissing, name)
		}
	}
	var outputs []*record.Output
	for i := range s.Outputs {
		if o := &s.Outputs[i]; slices.Contains(wanted, o.Name) || wanted == nil && story.IsLoaded(o.Flags) && o.Size > 0 {
			outputs = append(outputs, o)
		}
	}
	// Under a script of the student's own, every output section is theirs.
	isForeign := func(o *record.Output) bool {
		return wanted == nil && !s.HasOwnScript() && !slices.ContainsFunc(o.Sections, p.isOwn)
	}
	symbols := s.SymbolsBySection()
	return g.Group{
		some(p, fold(outputs, isForeign), mostBlocks, func(run []*record.Output) g.Node {
			if len(run) == 1 {
				return p.output(run[0], symbols)
			}
			return h.Div(h.Class("line output-head"), h.Span(h.Class("at"), hex(run[0].Address)),
				some(p, run, mostNames, func(o *record.Output) g.Node { return aside(label(o.Name)) }))
		}),
		p.dropped(record.Unused), p.dropped(record.Duplicate), p.dropped(record.Discarded),
		g.If(s.IsMovable(), aside(p.T(story.Relative))),
	}, nil
}

func (p *painter) isOwn(id record.SectionID) bool {
	return p.story.RankOf(p.story.Sections[id].File) == story.Own
}

// piece is one row of an output section.
func (p *painter) piece(class string, address, size uint64, name g.Node, more ...g.Node) g.Node {
	return h.Div(h.Class("piece"), h.Span(h.Class("at"), hex(address)), block(class, g.Group{name, trailing(p.size(size))}, more...))
}

func (p *painter) output(o *record.Output, symbols map[record.SectionID][]record.SymbolID) g.Node {
	s, next := p.story, o.Address
	gapUntil := func(address uint64, class string, m lang.Message) g.Node {
		start := next
		next = max(next, address)
		return g.If(address > start, p.piece("file-other "+class, start, address-start, aside(p.T(m))))
	}
	// An empty section is left out, unless its alignment made padding.
	inputs := slices.DeleteFunc(slices.Clone(o.Sections), func(id record.SectionID) bool { return s.Sections[id].Size+s.Sections[id].Padding == 0 })
	runs := fold(inputs, func(id record.SectionID) bool { return !p.isOwn(id) })
	rows := some(p, runs, mostBlocks, func(run []record.SectionID) g.Node {
		first, last := &s.Sections[run[0]], &s.Sections[run[len(run)-1]]
		before := g.Group{gapUntil(first.Address-first.Padding, "hollow", msgByScript), gapUntil(first.Address, "padding", listing.Padding)}
		next = max(next, last.Address+last.Size)
		if len(run) > 1 {
			return append(before, p.piece("file-other", first.Address, next-first.Address, p.foldedName(run)))
		}
		return append(before, p.piece(s.Hue(first.File), first.Address, first.Size, p.inputName(first), p.symbolsIn(first, symbols[run[0]])))
	})
	return h.Div(h.Class("output"),
		h.Div(h.Class("line output-head"), h.Span(h.Class("at"), hex(o.Address)), h.Strong(label(o.Name)),
			g.If(o.Type == elf.SHT_NOBITS, aside(p.T(msgNoRoom))),
			g.If(story.HasTwoAddresses(o), badge("warn", g.Group{p.T(msgLoadAddress), g.Text(" "), hex(o.LoadAddress)})), trailing(p.size(o.Size))),
		rows, g.If(len(runs) <= mostBlocks, gapUntil(o.Address+o.Size, "hollow", msgByScript)))
}

func (p *painter) inputName(section *record.Section) g.Node {
	return g.Group{label(p.story.Text(section.File)), aside(label(section.Name))}
}

// foldedName names some of the system's sections by the files that they come from.
func (p *painter) foldedName(run []record.SectionID) g.Node {
	var names []string
	for _, id := range run {
		file := p.story.Sections[id].File
		if file != record.None && p.story.File(file).Kind == record.MemberFile {
			file = p.story.File(file).Parent
		}
		if name := p.story.Text(file); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(names) > fewNames {
		names = append(names[:fewNames], "…")
	}
	return g.Group{label(strings.Join(names, ", ")), aside(p.T(msgSystemParts, len(run)))}
}

// symbolsIn lists a section's functions and variables. Of the system's sections it gives only the global ones.
func (p *painter) symbolsIn(section *record.Section, ids []record.SymbolID) g.Node {
	s := p.story
	ids = slices.DeleteFunc(slices.Clone(ids), func(id record.SymbolID) bool {
		symbol := &s.Symbols[id]
		return !symbol.HasAddress || symbol.Type == elf.STT_TLS || isAssemblersLabel(symbol.Name) || symbol.Local && s.RankOf(section.File) != story.Own
	})
	slices.SortStableFunc(ids, func(a, b record.SymbolID) int { return cmp.Compare(s.Symbols[a].Address, s.Symbols[b].Address) })
	limit := mostNames
	if s.RankOf(section.File) != story.Own {
		limit = fewNames
	}
	return some(p, ids, limit, func(id record.SymbolID) g.Node {
		return line(label(s.Symbols[id].Name), trailing(hex(s.Symbols[id].Address)))
	})
}

// isOfKind reports whether an input section's name is an output section's, or that with a suffix as in ".text.main".
func isOfKind(input, output string) bool {
	return input == output || strings.HasPrefix(input, output+".")
}

// wasDropped reports whether the link dropped an input section of a kind. Its output section may then be gone too.
func (p *painter) wasDropped(output string) bool {
	return slices.ContainsFunc(p.story.Sections, func(section record.Section) bool {
		_, isDropped := dropHeadings[section.Fate]
		return isDropped && isOfKind(section.Name, output)
	})
}

// dropped lists the student's sections that met a fate, among those of the kinds that the figure shows.
func (p *painter) dropped(fate record.Fate) g.Node {
	s, wanted := p.story, p.keys["section"]
	var sections []*record.Section
	for i := range s.Sections {
		section := &s.Sections[i]
		isShown := wanted == nil || slices.ContainsFunc(wanted, func(name string) bool { return isOfKind(section.Name, name) })
		if section.Fate == fate && section.InputSize > 0 && story.IsLoaded(section.Flags) && isShown && p.isOwn(record.SectionID(i)) {
			sections = append(sections, section)
		}
	}
	return g.If(len(sections) > 0, g.Group{p.subhead(dropHeadings[fate]), some(p, sections, mostNames, func(section *record.Section) g.Node {
		return block(s.Hue(section.File)+" hollow", g.Group{p.inputName(section), trailing(p.size(section.InputSize))})
	})})
}

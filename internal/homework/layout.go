package homework

import (
	"debug/elf"
	"maps"
	"slices"
	"strconv"
	"strings"

	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/objfile"
	"glasslink/internal/selection"
)

// layoutForm asks where things are, and how large, in a linked program or in one object.
type layoutForm struct {
	link, file string
	ask        []string // such as "size .bss"
}

// A measure is one thing that can be asked about a name. It adds its item to the sheet.
type measure func(p *placed, name string) error

var measures = map[string]measure{
	"address":     (*placed).address,
	"size":        (*placed).size,
	"file-size":   func(p *placed, name string) error { return p.segment(name, false) },
	"memory-size": func(p *placed, name string) error { return p.segment(name, true) },
	"symbol-at":   (*placed).symbolAt,
}

func readLayout(t *table, x *Exercise) form {
	f := &layoutForm{t.word("link", ""), t.word("file", ""), t.words("ask")}
	if (f.link == "") == (f.file == "") {
		t.fail("link", lang.M("give either link, for a program, or file, for one object", "请给出 link（针对程序）或 file（针对单个目标文件），二者取其一"))
	} else if f.file != "" {
		x.need(t, "file", f.file)
	}
	t.require("ask")
	for _, ask := range f.ask {
		what, _, _ := strings.Cut(ask, " ")
		t.oneOf("ask", what, slices.Sorted(maps.Keys(measures))...)
	}
	return f
}

// placed is the file that a layout question is about.
type placed struct {
	*objfile.File
	sheet *Sheet
	name  string
	show  Show
}

func (f *layoutForm) pose(g *Grader, s *Sheet) error {
	p := &placed{objfile.Read(s.exercise.files[f.file]), s, f.file, Show{View: "file"}}
	if s.Object = f.file; f.link != "" {
		t, err := g.mustPlace(s, f.link)
		if err != nil {
			return err
		}
		s.Line, p = f.link, &placed{objfile.Read(t.link.Output), s, t.link.Path, Show{Line: f.link, View: "layout"}}
	}
	s.Task = Say(lang.M("Answer for %s. Sizes are in bytes.", "请针对 %s 作答。大小以字节为单位。"), p.name)
	for _, ask := range f.ask {
		what, name, _ := strings.Cut(ask, " ")
		if err := measures[what](p, strings.TrimSpace(name)); err != nil {
			return err
		}
	}
	return nil
}

// A nearMiss is a wrong number with a known cause.
type nearMiss struct {
	value uint64
	slip  Verdict
}

func (p *placed) ask(label *Phrase, key, example string, at selection.Selection, judge func(answer string) Verdict) {
	show := p.show
	show.Selection, show.Selection.File = at, p.name
	blank := Blank{ID: p.sheet.blankID(strconv.Itoa(len(p.sheet.Items) + 1)), Key: key, Example: example}
	p.sheet.ask(label, blank, func(_ *Grader, answer string) Verdict { return judge(answer).showing(show) })
}

func (p *placed) askNumber(label *Phrase, key uint64, at selection.Selection, otherwise Verdict, misses ...nearMiss) {
	p.ask(label, display.Hex(key), "0x…", at, func(answer string) Verdict {
		switch {
		case isNumber(answer, key, 8):
			return right
		case readings(answer) == nil:
			return slip("form", msgWriteNumber)
		case isNumber(answer+"h", key, 8):
			return slip("hex-without-0x", msgNeedsHexMark)
		}
		for _, miss := range misses {
			if isNumber(answer, miss.value, 8) {
				return miss.slip
			}
		}
		return otherwise
	})
}

func (p *placed) missing(name string) error {
	return p.sheet.mistake("ask", lang.M("%s has nothing called “%s” to ask this about", "%s 中没有可以这样提问的“%s”"), p.name, name)
}

func (p *placed) defined(name string) *objfile.Symbol {
	if symbol := p.SymbolNamed(name); symbol != nil && symbol.Section != 0 {
		return symbol
	}
	return nil
}

func sectionSelection(s *objfile.Section) selection.Selection {
	return selection.Selection{Kind: selection.Section, Section: s.Index}
}

func symbolSelection(s *objfile.Symbol) selection.Selection {
	return selection.Selection{Kind: selection.Symbol, Index: s.Index}
}

func (p *placed) address(name string) error {
	label := Say(msgAddressOf, name)
	rule := slip("address", lang.M("Pieces are laid end to end in the order of the link line, each moved up to a multiple of its alignment.", "各部分按链接命令行的顺序依次排列，每一部分的起点都向上对齐到其对齐值的整数倍。"))
	if section := p.SectionNamed(name); section != nil {
		p.askNumber(label, section.Address, sectionSelection(section), rule, nearMiss{section.Offset, fileOffset})
		return nil
	}
	symbol := p.defined(name)
	if symbol == nil {
		return p.missing(name)
	}
	section, offset := p.Section(symbol.Section), p.OffsetInSection(symbol)
	misses := []nearMiss{{section.Offset + offset, fileOffset},
		{offset, slip("offset-for-address", lang.M("That is its offset in its section. Add the section's address.", "那是它在节内的偏移，还要加上节的地址。"))}}
	if before := p.LabelBefore(symbol.Section, offset-1); offset > 0 && before != nil {
		misses = append(misses, nearMiss{before.Value + before.Size,
			slip("no-padding", lang.M("That is where %s ends. Padding follows it, to align what comes next.", "那是 %s 结束的位置。它后面还有填充，用来对齐下一项。"), before.Name)})
	}
	p.askNumber(label, symbol.Value, symbolSelection(symbol), rule, misses...)
	return nil
}

var fileOffset = slip("file-offset", lang.M("That is where it lies in the file, not in memory.", "那是它在文件中的位置，而不是内存地址。"))

func (p *placed) size(name string) error {
	label := Say(lang.M("Size of %s", "%s 的大小"), name)
	section := p.SectionNamed(name)
	if symbol := p.defined(name); section == nil && symbol != nil {
		p.askNumber(label, symbol.Size, symbolSelection(symbol), slip("size", lang.M("A symbol's size is in its entry of the symbol table.", "符号的大小记录在它的符号表条目中。")))
		return nil
	} else if section == nil {
		return p.missing(name)
	}
	var commons, unpadded uint64
	for _, symbol := range p.Symbols(p.SymbolTable()) {
		if symbol.IsCommon() {
			commons += symbol.Size
		} else if symbol.Section == section.Index {
			unpadded += symbol.Size
		}
	}
	var misses []nearMiss
	if section.Type == elf.SHT_NOBITS {
		misses = []nearMiss{
			{section.Size + commons, slip("common-for-bss", lang.M("You counted the COMMON symbols. They get their place in .bss from the linker, and are in no section of the object.", "你把 COMMON 符号也算进去了。它们在 .bss 中的位置由链接器分配，在目标文件中不属于任何节。"))},
			{0, slip("bss-has-size", lang.M("It takes no room in the file, but its header still gives the size that it needs in memory.", "它在文件中不占空间，但节头中仍记录着它在内存中需要的大小。"))},
		}
	}
	if section.Flags&elf.SHF_WRITE != 0 {
		misses = append(misses, nearMiss{unpadded, slip("no-padding", lang.M("That is the sum of the variables' sizes. Alignment leaves gaps between them.", "那是各变量大小之和。对齐会在它们之间留下空隙。"))})
	}
	p.askNumber(label, section.Size, sectionSelection(section),
		slip("size", lang.M("List what belongs in this section, then add up the sizes and the padding between them.", "先列出属于这个节的内容，再把它们的大小和其间的填充加起来。")), misses...)
	return nil
}

func (p *placed) segment(name string, inMemory bool) error {
	section := p.SectionNamed(name)
	i := slices.IndexFunc(p.Segments, func(s objfile.Segment) bool { return section != nil && s.Type == elf.PT_LOAD && s.Holds(section) })
	if i < 0 {
		return p.missing(name)
	}
	label, key, other := Say(lang.M("File size of the segment that holds %s", "%s 所在段的文件大小"), name), p.Segments[i].FileSize, p.Segments[i].MemorySize
	if inMemory {
		label, key, other = Say(lang.M("Memory size of the segment that holds %s", "%s 所在段的内存大小"), name), other, key
	}
	p.askNumber(label, key, sectionSelection(section),
		slip("segment", lang.M("A segment runs from the start of its first section to the end of its last, with the padding between them.", "段从它的第一个节开始，到最后一个节结束，其间的填充也包括在内。")),
		nearMiss{other, slip("file-for-memory", lang.M("You mixed up the two sizes. .bss counts in memory, where the loader fills it with zeros, and not in the file.", "你把两种大小弄混了。.bss 计入内存大小（由加载器填零），但不计入文件大小。"))})
	return nil
}

func (p *placed) symbolAt(place string) error {
	name, after, _ := strings.Cut(strings.ReplaceAll(place, " ", ""), "+")
	offset, err := strconv.ParseUint(after, 0, 64)
	section := p.SectionNamed(name)
	if section == nil || err != nil && after != "" {
		return p.missing(place)
	}
	symbol := p.SymbolAt(section.Index, offset)
	if symbol == nil {
		return p.missing(place)
	}
	p.ask(Say(lang.M("The symbol at %s", "位于 %s 的符号"), place), symbol.Name, "", symbolSelection(symbol), func(answer string) Verdict {
		is := func(s objfile.Symbol) bool { return sourceName(squeeze(answer)) == strings.ToLower(sourceName(s.Name)) }
		all := p.Symbols(p.SymbolTable())
		switch i := slices.IndexFunc(all, is); {
		case is(*symbol):
			return right
		case i < 0:
			return slip("no-such-symbol", lang.M("%s has no symbol of that name.", "%s 中没有这个名字的符号。"), p.name)
		case all[i].IsCommon():
			return slip("common-for-bss", lang.M("%s is COMMON, so it has no place in any section yet.", "%s 是 COMMON，它还不属于任何节。"), all[i].Name)
		case all[i].Section != section.Index:
			return slip("other-section", lang.M("%s is not in %s.", "%s 不在 %s 中。"), all[i].Name, name)
		}
		return slip("other-offset", lang.M("That one lies elsewhere in %s. The compiler need not keep the source's order: go by the symbols' values.", "它位于 %s 中的别处。编译器不一定保持源代码中的顺序：请以符号的值为准。"), name)
	})
	return nil
}

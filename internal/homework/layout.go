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
type measure func(p *layoutFile, name string) error

var measures = map[string]measure{
	"address":      (*layoutFile).address,
	"load-address": (*layoutFile).loadAddress,
	"value":        (*layoutFile).value,
	"size":         (*layoutFile).size,
	"file-size":    func(p *layoutFile, name string) error { return p.segment(name, false) },
	"memory-size":  func(p *layoutFile, name string) error { return p.segment(name, true) },
	"symbol-at":    (*layoutFile).symbolAt,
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

// layoutFile is the file that a layout question is about.
type layoutFile struct {
	symbolTable
	sheet *Sheet
	name  string
	show  Show
}

func (f *layoutForm) pose(g *Grader, s *Sheet) error {
	p := &layoutFile{readSymbolTable(s.exercise.files[f.file], nil), s, f.file, Show{View: "file"}}
	s.Object = f.file
	if f.link != "" {
		t, err := g.mustPlace(s, f.link)
		if err != nil {
			return err
		}
		s.Line, p = f.link, &layoutFile{readSymbolTable(t.link.Output, t.record()), s, t.link.Path, Show{Line: f.link, View: "layout"}}
		if t.record().Flat {
			return s.mistake("link", lang.M("a flat binary has no sections or symbols to ask about: link an ELF file", "平坦二进制文件中没有可供提问的节和符号：请链接成 ELF 文件"))
		}
		s.Scripts = ownScripts(t.record())
		if s.Scripts != nil {
			s.giveInputSections(t.record())
			p.show.View = "script"
		}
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

func (p *layoutFile) ask(label *Phrase, key, example string, at selection.Selection, judge func(answer string) Verdict) {
	show := p.show
	show.Selection, show.Selection.File = at, p.name
	blank := Blank{ID: p.sheet.blankID(strconv.Itoa(len(p.sheet.Items) + 1)), Key: key, Example: example}
	p.sheet.ask(label, blank, func(_ *Grader, answer string) Verdict { return judge(answer).showing(show) })
}

func (p *layoutFile) askNumber(label *Phrase, key uint64, at selection.Selection, otherwise Verdict, misses ...nearMiss) {
	p.ask(label, display.Hex(key), "0x…", at, func(answer string) Verdict { return judgeNumber(answer, key, otherwise, misses...) })
}

func judgeNumber(answer string, key uint64, otherwise Verdict, misses ...nearMiss) Verdict {
	return judgeSized(answer, key, 8, otherwise, misses...)
}

// judgeSized marks a number that is size bytes wide.
func judgeSized(answer string, key uint64, size int, otherwise Verdict, misses ...nearMiss) Verdict {
	switch {
	case isNumber(answer, key, size):
		return right
	case readings(answer) == nil:
		return slip("form", msgWriteNumber)
	case isNumber(answer+"h", key, size):
		return slip("hex-without-0x", msgNeedsHexMark)
	}
	for _, miss := range misses {
		if isNumber(answer, miss.value, size) {
			return miss.slip
		}
	}
	return otherwise
}

func (p *layoutFile) missing(name string) error {
	return p.sheet.mistake("ask", lang.M("%s has nothing called “%s” to ask this about", "%s 中没有可以这样提问的“%s”"), p.name, name)
}

func (p *layoutFile) defined(name string) (*objfile.Symbol, error) {
	symbol, err := p.lookUp(p.sheet, "ask", name)
	if err == nil && (symbol == nil || !symbol.IsDefined() || symbol.Type == elf.STT_FILE) {
		err = p.missing(name)
	}
	return symbol, err
}

func sectionSelection(s *objfile.Section) selection.Selection {
	return selection.Selection{Kind: selection.Section, Section: s.Index}
}

func symbolSelection(s *objfile.Symbol) selection.Selection {
	return selection.Selection{Kind: selection.Symbol, Index: s.Index}
}

func (p *layoutFile) address(name string) error {
	label := Say(msgAddressOf, name)
	rule := slip("address", lang.M("Pieces are laid end to end in the order of the link line, each moved up to a multiple of its alignment.", "各部分按链接命令行的顺序依次排列，每一部分的起点都向上对齐到其对齐值的整数倍。"))
	if p.sheet.Scripts != nil {
		rule = followScript
	}
	if section := p.SectionNamed(name); section != nil {
		misses := append(p.scriptMisses(section.Index, section.Address), nearMiss{section.Offset, fileOffset})
		p.askNumber(label, section.Address, sectionSelection(section), rule, misses...)
		return nil
	}
	symbol, err := p.defined(name)
	switch {
	case err != nil:
		return err
	case symbol.IsCommon():
		return p.sheet.mistake("ask", msgCommonHasNoPlace, name)
	case symbol.Type == elf.STT_TLS:
		return p.sheet.mistake("ask", lang.M("%s has another address in each thread", "%s 在每个线程中的地址都不同"), name)
	}
	section, offset := p.Section(symbol.Section), p.OffsetInSection(symbol)
	misses := []nearMiss{{section.Offset + offset, fileOffset},
		{offset, slip("offset-for-address", lang.M("That is its offset in its section. Add the section's address.", "那是它在节内的偏移，还要加上节的地址。"))}}
	if before := p.LabelBefore(symbol.Section, offset-1); offset > 0 && before != nil {
		misses = append(misses, nearMiss{before.Value + before.Size,
			slip("no-padding", lang.M("That is where %s ends. Padding follows it, to align what comes next.", "那是 %s 结束的位置。它后面还有填充，用来对齐下一项。"), before.Name)})
	}
	p.askNumber(label, symbol.Value, symbolSelection(symbol), rule, append(p.scriptMisses(symbol.Section, symbol.Value), misses...)...)
	return nil
}

var fileOffset = slip("file-offset", lang.M("That is where it lies in the file, not in memory.", "那是它在文件中的位置，而不是内存地址。"))

func (p *layoutFile) size(name string) error {
	label := Say(lang.M("Size of %s", "%s 的大小"), name)
	section := p.SectionNamed(name)
	if section == nil {
		symbol, err := p.defined(name)
		if err == nil {
			p.askNumber(label, symbol.Size, symbolSelection(symbol), slip("size", lang.M("A symbol's size is in its entry of the symbol table.", "符号的大小记录在它的符号表条目中。")))
		}
		return err
	}
	var commons, unpadded uint64
	for _, symbol := range p.symbols {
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

func (p *layoutFile) segment(name string, inMemory bool) error {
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

func (p *layoutFile) symbolAt(place string) error {
	name, after, _ := strings.Cut(strings.ReplaceAll(place, " ", ""), "+")
	offset, err := strconv.ParseUint(after, 0, 64)
	section := p.SectionNamed(name)
	if section == nil || err != nil && after != "" {
		return p.missing(place)
	}
	there := p.covering(section, offset)
	if len(there) == 0 {
		return p.missing(place)
	}
	symbol := &there[len(there)-1]
	p.ask(Say(lang.M("The symbol at %s", "位于 %s 的符号"), place), symbol.Name, "", symbolSelection(symbol), func(answer string) Verdict {
		all, is := p.symbols, p.meantBy(answer)
		switch i := slices.IndexFunc(all, is); {
		case slices.ContainsFunc(there, is):
			return right
		case i < 0:
			return slip("no-such-symbol", lang.M("%s has no symbol of that name.", "%s 中没有这个名字的符号。"), p.name)
		case all[i].IsCommon():
			return slip("common-for-bss", msgCommonHasNoPlace, all[i].Name)
		case all[i].Section != section.Index:
			return slip("other-section", lang.M("%s is not in %s.", "%s 不在 %s 中。"), all[i].Name, name)
		}
		return slip("other-offset", lang.M("That one lies elsewhere in %s. The compiler need not keep the source's order: go by the symbols' values.", "它位于 %s 中的别处。编译器不一定保持源代码中的顺序：请以符号的值为准。"), name)
	})
	return nil
}

var msgCommonHasNoPlace = lang.M("%s is COMMON, so it has no place in any section yet.", "%s 是 COMMON，它还不属于任何节。")

// covering gives the symbols at an offset of a section, the one that best names it last. There
// are several if one is an alias.
func (p *layoutFile) covering(section *objfile.Section, offset uint64) (there []objfile.Symbol) {
	last := p.LabelBefore(section.Index, offset)
	for _, label := range p.Labels(section.Index) {
		start := p.OffsetInSection(&label)
		// An assembler's label has no size, and reaches to the next. A marker such as __bss_start covers nothing.
		reaches := label.Size == 0 && last != nil && last.Value == label.Value && last.Size == 0 && offset < section.Size &&
			(p.madeBy == nil || p.moduleOf(&label).Name != "")
		if start == offset || start < offset && (offset-start < label.Size || reaches) {
			there = append(there, label)
		}
	}
	return there
}

// meantBy returns a test of whether an answer names a symbol. The number after a static's name, as in
// count.0, counts only if this file has that exact name, because versions of gcc number statics
// differently.
func (p *layoutFile) meantBy(answer string) func(objfile.Symbol) bool {
	answer = squeeze(answer)
	isExact := func(s objfile.Symbol) bool { return s.Name != "" && strings.ToLower(s.Name) == answer }
	if answer != sourceName(answer) && slices.ContainsFunc(p.symbols, isExact) {
		return isExact
	}
	return func(s objfile.Symbol) bool {
		s.Name = strings.ToLower(s.Name)
		return fit(&s, sourceName(answer)) != noFit
	}
}

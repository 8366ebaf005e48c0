package script

import (
	"debug/elf"
	"strings"
)

// PatternID is an index in Layout.Patterns.
type PatternID uint16

// MaxPatterns limits the patterns of a link, each of which may be tried on every input section.
const MaxPatterns = 10000

// Pattern chooses input sections by their file and their name: *(.text .text.*), or crt0.o(.init).
// GNU ld's manual calls it an input section description.
type Pattern struct {
	Span
	ID     PatternID
	Output *Section

	File      Glob
	SortFiles bool
	Excluded  []Glob // files
	Names     []NamePattern
	Keep      bool // --gc-sections must leave what it matches

	With, Without elf.SectionFlag // from INPUT_SECTION_FLAGS
}

// NamePattern is one of the words between a Pattern's parentheses.
type NamePattern struct {
	Name     Glob
	Excluded []Glob // files
	Order    []Order
}

// Order is a key to sort input sections by.
type Order uint8

const (
	ByName Order = iota + 1
	ByAlignment
	ByPriority // the number that ends a name such as .init_array.00101
	Unsorted   // even under --sort-section
)

var orders = map[string]Order{
	"SORT": ByName, "SORT_BY_NAME": ByName, "SORT_BY_ALIGNMENT": ByAlignment, "SORT_BY_INIT_PRIORITY": ByPriority, "SORT_NONE": Unsorted,
}

var sectionFlags = map[string]elf.SectionFlag{
	"SHF_WRITE": elf.SHF_WRITE, "SHF_ALLOC": elf.SHF_ALLOC, "SHF_EXECINSTR": elf.SHF_EXECINSTR, "SHF_MERGE": elf.SHF_MERGE,
	"SHF_STRINGS": elf.SHF_STRINGS, "SHF_INFO_LINK": elf.SHF_INFO_LINK, "SHF_LINK_ORDER": elf.SHF_LINK_ORDER,
	"SHF_OS_NONCONFORMING": elf.SHF_OS_NONCONFORMING, "SHF_GROUP": elf.SHF_GROUP, "SHF_TLS": elf.SHF_TLS,
	"SHF_MASKOS": elf.SHF_MASKOS, "SHF_EXCLUDE": 0x80000000,
}

// NamesOneFile tells whether the pattern spells out a file's name. That brings the file into the link.
func (p *Pattern) NamesOneFile() bool { return !strings.ContainsAny(string(p.File), "*?[:") }

func (p *parser) pattern() *Pattern {
	pattern, start := &Pattern{}, p.next()
	if p.keyword("KEEP", &inSection) {
		pattern.Keep = true
		p.inParentheses(func() { p.filesAndNames(pattern) })
	} else {
		p.filesAndNames(pattern)
	}
	pattern.Span = p.since(start)
	p.doubtPattern(pattern)
	return pattern
}

func (p *parser) filesAndNames(pattern *Pattern) {
	if p.keyword("INPUT_SECTION_FLAGS", &inSection) {
		p.inParentheses(func() { p.flags(pattern) })
	}
	if p.sees(",") || p.peek(&inSection) == "//" { // GNU ld would look for a file of that name
		p.fail("NAME")
	}
	files := p.namePattern()
	pattern.File, pattern.Excluded, pattern.SortFiles = files.Name, files.Excluded, len(files.Order) > 0 && files.Order[0] == ByName
	if !p.take("(") { // a file's name alone stands for all its sections
		pattern.Names = []NamePattern{{Name: "*"}}
		return
	}
	for pattern.Names = []NamePattern{p.namePattern()}; p.until(")"); {
		pattern.Names = append(pattern.Names, p.namePattern())
	}
}

// namePattern reads a name with EXCLUDE_FILE before it, and with up to two kinds of SORT around both.
func (p *parser) namePattern() (n NamePattern) {
	word := p.peek(&inSection)
	if order := orders[word]; order != 0 {
		p.take(word)
		p.inParentheses(func() { n = p.namePattern() })
		n.Order = append([]Order{order}, n.Order...)
		if len(n.Order) > 2 {
			p.failAt(p.end-1, "NAME")
		}
		return n
	}
	if p.keyword("EXCLUDE_FILE", &inSection) {
		for p.expect("("); p.until(")"); {
			n.Excluded = append(n.Excluded, Glob(p.word(&inSection)))
		}
	}
	n.Name = Glob(p.word(&inSection))
	return n
}

func (p *parser) flags(pattern *Pattern) {
	for more := true; more; more = p.take("&") {
		set := &pattern.With
		if p.take("!") {
			set = &pattern.Without
		}
		name := p.peek(&inExpression)
		if sectionFlags[name] == 0 {
			p.fail("SHF_ALLOC, SHF_WRITE, SHF_EXECINSTR, …")
		}
		p.take(name)
		*set |= sectionFlags[name]
	}
}

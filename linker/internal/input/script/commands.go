package script

import (
	"strings"

	"glasslink/linker/diag"
	"glasslink/linker/internal/report"
)

// Kind says what a Command asks for.
type Kind uint8

const (
	File         Kind = iota // link the file Name
	Library                  // link -lName
	Group                    // link Files, searching them until nothing more is pulled
	Nested                   // obey a whole script, which -T or --defsym gave
	Startup                  // link the file Name before all others
	SearchDir                // as -L Name
	Entry                    // as -e Name
	Extern                   // as -u Name
	Output                   // as -o Name
	Format                   // as --oformat Name
	Target                   // as -b Name
	Architecture             // the output is for the processor Name
	Setting                  // Name is a command with no arguments, or a word of LD_FEATURE
	Place                    // Statement is the next step of the layout
	Memory                   // Region is a memory region
	RegionAlias              // Name is another name for the region Alias
	Segment                  // Header is the next program header
	Separate                 // NoCrossRefs forbids some references
	Versioning               // Versions is a version script
)

// Command is one thing that a script asks for.
type Command struct {
	Kind         Kind
	Span         Span
	Name         string
	OnlyIfNeeded bool      // inside AS_NEEDED
	Files        []Command // of a group

	Statement   Statement
	Region      *Region
	Alias       string
	Header      *Header
	NoCrossRefs *NoCrossRefs
	Versions    []Version
}

// Script is a parsed script, with those that it includes.
type Script struct {
	Commands   []Command
	Sources    []*Source
	Warnings   []*diag.Diagnostic
	Understood bool // it at least begins like a script, which other text does not
}

// Includer finds the file that INCLUDE names. dirs are those that SEARCH_DIR has given so far.
type Includer func(name string, dirs []string) (*Source, *diag.Diagnostic)

// parser is a Script under construction.
type parser struct {
	*lexer
	*Script
	include      Includer
	searchDirs   []string
	includeDepth int
	outputs      int // how many output sections there have been
}

// Parse reads a script. With no Includer, INCLUDE is passed over.
func Parse(source *Source, include Includer) (*Script, *diag.Diagnostic) {
	p := &parser{lexer: newLexer(source), Script: &Script{Sources: []*Source{source}}, include: include}
	p.isScript = true
	p.commands()
	if p.hasIgnored && !p.Understood { // it is prose, or no text at all
		p.failAt(0, "SECTIONS")
	}
	p.Warnings = p.warnings
	if p.problem != nil && p.problem.Code == "script-syntax" && p.directiveLine != 0 {
		p.problem.Notes = append(p.problem.Notes, p.preprocessFirst())
	}
	if p.problem != nil {
		p.Commands, p.Warnings = nil, nil
	}
	return p.Script, p.problem
}

// ParseAssignment reads the argument of --defsym.
func ParseAssignment(text string) (*Script, *diag.Diagnostic) {
	source := NewSource("--defsym", text)
	source.IsFlag = true
	l := newLexer(source)
	a := l.assignment(l.next(), &inExpression)
	if !l.done() {
		l.fail("EOF")
	}
	return &Script{Commands: []Command{{Kind: Place, Statement: a}}, Sources: []*Source{source}, Warnings: l.warnings}, l.problem
}

func (p *parser) add(c Command) { p.Commands = append(p.Commands, c) }

func (p *parser) place(s Statement) { p.add(Command{Kind: Place, Span: s.Where(), Statement: s}) }

// named are the commands that take one name.
var named = map[string]Kind{
	"STARTUP": Startup, "SEARCH_DIR": SearchDir, "ENTRY": Entry, "OUTPUT": Output, "TARGET": Target,
	"OUTPUT_ARCH": Architecture, "LD_FEATURE": Setting,
}

func (p *parser) commands() {
	for !p.done() {
		if p.take(";") {
			continue
		}
		start, word := p.next(), p.peek(&inCommand)
		if parse := p.commandFor(word, start); parse != nil {
			p.Understood = true
			p.take(word)
			parse()
			continue
		}
		p.Understood = p.Understood || isAssignmentKeyword(word) || strings.Contains(word, "=") ||
			strings.HasPrefix(strings.TrimLeft(p.text[start+len(word):], " \t+-"), "=")
		p.place(p.assignmentOrAssertion())
	}
}

// commandFor gives what reads the rest of a command, or nil if the word starts none.
func (p *parser) commandFor(word string, start int) func() {
	if kind, ok := named[word]; ok {
		return func() { p.namedCommand(kind, start) }
	}
	switch word {
	case "SECTIONS":
		return p.inBraces(p.sections) // sections.go
	case "MEMORY":
		return p.inBraces(p.regions) // memory.go
	case "PHDRS":
		return p.inBraces(p.headers)
	case "VERSION":
		return p.inBraces(func(closer string) { p.add(Command{Kind: Versioning, Versions: p.versions(closer)}) })
	case "INCLUDE":
		return func() { p.included(func(string) { p.commands() }) }
	case "INPUT":
		return func() { p.Commands = append(p.Commands, p.files(false)...) }
	case "GROUP":
		return func() { p.add(Command{Kind: Group, Files: p.files(false)}) }
	case "EXTERN":
		return func() {
			for _, name := range p.names() {
				p.add(Command{Kind: Extern, Name: name})
			}
		}
	case "OUTPUT_FORMAT":
		return func() { p.outputFormat(start) }
	case "REGION_ALIAS":
		return func() { p.regionAlias(start) }
	case "NOCROSSREFS", "NOCROSSREFS_TO":
		return func() {
			rule := &NoCrossRefs{Sections: p.names(), OnlyToFirst: word == "NOCROSSREFS_TO"}
			rule.Span = p.since(start)
			p.add(Command{Kind: Separate, NoCrossRefs: rule})
		}
	case "INSERT":
		return func() { p.insert(start) }
	case "FORCE_COMMON_ALLOCATION", "INHIBIT_COMMON_ALLOCATION", "FORCE_GROUP_ALLOCATION":
		return func() { p.add(Command{Kind: Setting, Span: p.since(start), Name: word}) }
	}
	return nil
}

func (p *parser) inBraces(list func(closer string)) func() {
	return func() {
		p.expect("{")
		list("}")
	}
}

func (p *parser) namedCommand(kind Kind, start int) {
	defer p.readFileNames()()
	c := Command{Kind: kind}
	p.inParentheses(func() {
		if kind == Entry && strings.IndexAny(p.peek(&inFileList), "0123456789") == 0 {
			p.fail("NAME")
		}
		c.Name = p.word(&inFileList)
	})
	c.Span = p.since(start)
	if kind == SearchDir {
		p.searchDirs = append(p.searchDirs, c.Name)
	}
	p.add(c)
}

// outputFormat reads one format, or three: the default, and those for -EB and -EL.
func (p *parser) outputFormat(start int) {
	var name string
	p.inParentheses(func() {
		name = p.word(&inCommand)
		for i := 0; i < 2 && (i > 0 || !p.sees(")")); i++ {
			p.expect(",")
			p.word(&inCommand)
		}
	})
	p.add(Command{Kind: Format, Span: p.since(start), Name: name})
}

func (p *parser) insert(start int) {
	after := p.keyword("AFTER", &inCommand)
	if !after && !p.keyword("BEFORE", &inCommand) {
		p.fail("AFTER, BEFORE")
	}
	section := p.word(&inCommand)
	p.place(&Insert{p.since(start), section, after})
}

func (p *parser) names() (names []string) {
	defer p.readFileNames()()
	for p.expect("("); p.until(")"); p.take(",") {
		names = append(names, p.word(&inFileList))
	}
	return names
}

func (p *parser) files(asNeeded bool) (files []Command) {
	defer p.readFileNames()()
	for p.expect("("); p.until(")"); p.take(",") {
		start, name := p.next(), p.word(&inFileList)
		if name == "AS_NEEDED" {
			p.nested(func() { files = append(files, p.files(true)...) })
		} else if library, ok := strings.CutPrefix(name, "-l"); ok {
			files = append(files, Command{Kind: Library, Span: p.since(start), Name: library, OnlyIfNeeded: asNeeded})
		} else {
			files = append(files, Command{Kind: File, Span: p.since(start), Name: name, OnlyIfNeeded: asNeeded})
		}
	}
	return files
}

// A script can include itself, so there are limits on the depth and the number of included files.
const (
	maxIncludeDepth = 10
	maxIncludes     = 1000
)

// included reads the file that INCLUDE names, as a part of the list that INCLUDE stands in.
func (p *parser) included(list func(closer string)) {
	restore := p.readFileNames()
	start, name := p.next(), p.word(&inFileList)
	restore()
	if p.problem != nil || p.include == nil {
		return
	}
	source, problem := p.include(name, p.searchDirs)
	switch {
	case problem != nil:
	case p.includeDepth == maxIncludeDepth:
		problem = report.Error("nested-too-deep", "file", source.Name, "limit", maxIncludeDepth)
	case len(p.Sources) > maxIncludes:
		problem = report.OverLimit(p.Sources[0].Name, "count(INCLUDE)", len(p.Sources), maxIncludes)
	}
	if problem != nil {
		p.stop(p.since(start).Blame(problem))
		return
	}
	p.Sources = append(p.Sources, source)
	outer := *p.lexer
	p.source, p.text, p.at, p.end = source, source.Text, 0, 0
	p.doubts = doubts{}
	p.includeDepth++
	list("")
	p.includeDepth--
	p.source, p.text, p.at, p.end = outer.source, outer.text, outer.at, outer.end
	p.doubts = outer.doubts
}

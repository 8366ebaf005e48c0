package options

import (
	"debug/elf"
	"slices"
	"strings"

	"glasslink/linker/diag"
	"glasslink/linker/internal/input/script"
	"glasslink/linker/internal/report"
	"glasslink/linker/record"
)

const (
	defaultPageSize = 0x1000
	maxGroupDepth   = 100
)

type parser struct {
	*Options
	log     *report.Log
	next    int    // index of the next word
	arg     int    // index of the flag being read
	typed   string // that flag, as typed
	state   State
	pushed  []State
	groups  [][]Item // the items before each group that is still open
	read    func(path string) ([]byte, error)
	scripts scriptChoices

	ownWords map[int]bool // the indexes of the flags that GNU ld lacks, and of their values
}

// Parse reads a command line. read supplies the contents of each @file, and of each script that -T names.
func Parse(args []string, read func(path string) ([]byte, error), log *report.Log) *Options {
	return parseAll(args, read, log).Options
}

// WithoutOwnFlags leaves out the flags that GNU ld lacks, however they are spelt. Only if there are
// any does it expand the @files, which may hold them.
func WithoutOwnFlags(args []string, read func(path string) ([]byte, error)) []string {
	p := parseAll(args, read, &report.Log{})
	if len(p.ownWords) == 0 {
		return args
	}
	var rest []string
	for i, word := range p.Args {
		if !p.ownWords[i] {
			rest = append(rest, word)
		}
	}
	return rest
}

func parseAll(args []string, read func(path string) ([]byte, error), log *report.Log) *parser {
	p := &parser{log: log, read: read, ownWords: map[int]bool{}, Options: &Options{
		Kind: record.Executable, Emulation: elf.EM_X86_64, Orphans: PlaceOrphans, Init: "_init", Fini: "_fini",
		GNUHash: true, SysVHash: true, SeparateCode: true, Relro: true, SpareTags: 5,
		SectionStarts: map[string]uint64{}, SegmentStarts: map[string]uint64{},
	}}
	var problem *diag.Diagnostic
	p.Args, problem = expandResponseFiles(args, read)
	log.Add(problem)
	for p.next < len(p.Args) {
		p.arg, p.typed = p.next, p.Args[p.next]
		p.next++
		if len(p.typed) < 2 || p.typed[0] != '-' {
			p.add(script.Command{Kind: script.File, Name: p.typed})
		} else {
			p.readFlag()
		}
	}
	p.finish()
	return p
}

// readFlag follows getopt_long_only: a long flag may have one dash or two and be cut short while it
// is unambiguous, and only when no long flag fits is the word a letter with its value joined on.
func (p *parser) readFlag() {
	word, twoDashes := strings.CutPrefix(p.typed[1:], "-")
	name, value, hasValue := strings.Cut(word, "=")
	// These letters always start a short flag, so that -library is not an abbreviation.
	short := !twoDashes && (len(name) == 1 || strings.ContainsAny(word[:1], "loLG"))
	var f *flag
	if !short {
		f = findLong(name)
	}
	if f == nil && !twoDashes {
		value, hasValue = word[1:], len(word) > 1
		f = flagsByName[word[:1]]
		if f != nil && hasValue && f.Value == "" {
			f = nil
		}
	}
	switch {
	case f == nil || hasValue && f.Value == "":
		p.log.Add(report.Error("unknown-option", "option", p.typed))
		return
	case f.Value != "" && !hasValue && !f.optional():
		if p.next == len(p.Args) {
			p.log.Add(report.Error("missing-value", "option", p.typed))
			return
		}
		value = p.Args[p.next]
		p.next++
	}
	if f.isOwn() {
		p.ownWords[p.arg], p.ownWords[p.next-1] = true, true
	}
	f.apply(p, value)
}

func findLong(name string) (found *flag) {
	if f, ok := flagsByName[name]; ok && len(name) > 1 {
		return f
	}
	for long, f := range flagsByName {
		if len(long) > 1 && name != "" && strings.HasPrefix(long, name) {
			if found != nil && found != f {
				return nil
			}
			found = f
		}
	}
	return found
}

func (p *parser) add(c script.Command) {
	item := Item{Command: c, State: p.state, Arg: p.arg}
	if p.scripts.target.Name == BinaryFormat {
		item.Conversion = record.FromBinary
	}
	p.Items = append(p.Items, item)
}

func (p *parser) badValue(value string) {
	p.log.Add(report.Error("bad-value", "option", p.typed, "value", value))
}

func (p *parser) startGroup(string) {
	if len(p.groups) == maxGroupDepth {
		p.log.Add(report.Error("nested-too-deep", "file", p.typed, "limit", maxGroupDepth))
	}
	p.add(script.Command{Kind: script.Group})
	p.groups, p.Items = append(p.groups, p.Items), nil
}

func (p *parser) endGroup(string) {
	if len(p.groups) == 0 {
		p.log.Add(report.Error("unmatched-option", "option", p.typed, "opener", "--start-group"))
		return
	}
	outer := p.groups[len(p.groups)-1]
	outer[len(outer)-1].Members = p.Items
	p.groups, p.Items = p.groups[:len(p.groups)-1], outer
}

func (p *parser) popState(string) {
	if len(p.pushed) == 0 {
		p.log.Add(report.Error("unmatched-option", "option", p.typed, "opener", "--push-state"))
		return
	}
	p.state, p.pushed = p.pushed[len(p.pushed)-1], p.pushed[:len(p.pushed)-1]
}

// finish fills in the defaults that depend on other flags.
func (p *parser) finish() {
	if len(p.groups) > 0 {
		p.log.Add(report.Warning("missing-end-group"))
	}
	for len(p.groups) > 0 {
		p.endGroup("")
	}
	p.finishScripts()
	for _, policy := range []*Policy{&p.UndefinedInObjects, &p.UndefinedInShared} {
		if *policy == Unset && p.Executable() {
			*policy = Report
		} else if *policy == Unset || p.Kind == record.Relocatable {
			*policy = Ignore
		}
	}
	if p.CommonPageSize == 0 {
		p.CommonPageSize = defaultPageSize
	}
	if p.MaxPageSize == 0 {
		p.MaxPageSize = max(defaultPageSize, p.CommonPageSize)
	}
	p.CommonPageSize = min(p.CommonPageSize, p.MaxPageSize)
	if p.Kind == record.Relocatable && p.CollectGarbage && p.Entry == "" && p.ScriptEntry == "" && len(p.Required) == 0 && !p.KeepExported {
		p.log.Add(report.Error("gc-without-root"))
	}
	if p.Kind != record.Library && (p.Filter != "" || len(p.Auxiliaries) > 0) {
		p.log.Add(report.Error("filter-without-shared"))
	}
	if p.RetainedSymbols != nil { // it overrules -s and -S
		p.StripAll, p.StripDebug = false, false
	}
	p.RunPath = slices.DeleteFunc(p.RunPath, func(dir string) bool { return dir == "" })
}

func (p *parser) setKind(kind record.Kind) {
	if p.Kind != record.Executable && p.Kind != kind && (kind == record.Relocatable || p.Kind == record.Relocatable) {
		p.log.Add(report.Error("conflicting-options", "first", "-r", "second", "-shared/-pie"))
	}
	p.Kind = kind
}

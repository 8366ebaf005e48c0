package options

import (
	"cmp"
	"debug/elf"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"glasslink/linker/diag"
	"glasslink/linker/internal/input"
	"glasslink/linker/internal/input/script"
	"glasslink/linker/internal/report"
	"glasslink/linker/record"
)

// A script that -T names is read along with the command line, since it can do what flags do: choose
// the output's name and format, for one.

// scriptChoices is what flags and scripts have said, of the things that either can say.
type scriptChoices struct {
	formatFlag           string
	format, architecture script.Command
	target               script.Command // the last -b or TARGET
	output               string
	startup              []Item
	fallback             string // from -dT
	fallbackArg          int
}

func (p *parser) addScript(name string) {
	source, problem := p.FindScript(name, nil, p.read)
	if problem != nil {
		p.log.Add(problem)
		return
	}
	parsed, problem := script.Parse(source, func(name string, dirs []string) (*script.Source, *diag.Diagnostic) {
		return p.FindScript(name, dirs, p.read)
	})
	p.log.Add(problem)
	p.log.Add(parsed.Warnings...)
	inserts := false
	for _, c := range parsed.Commands {
		p.obey(c)
		_, isInsert := c.Statement.(*script.Insert)
		inserts = inserts || isInsert
	}
	p.OwnScript = p.OwnScript || !inserts
	p.addNested(source.Name, parsed)
}

func (p *parser) addAssignment(text string) {
	parsed, problem := script.ParseAssignment(text)
	p.log.Add(problem)
	p.log.Add(parsed.Warnings...)
	p.addNested("", parsed)
}

func (p *parser) addNested(name string, parsed *script.Script) {
	p.add(script.Command{Kind: script.Nested, Name: name})
	p.Items[len(p.Items)-1].Script = parsed
}

// FindScript looks for a script in the current folder, and then where libraries are looked for.
func (o *Options) FindScript(name string, moreDirs []string, read func(string) ([]byte, error)) (*script.Source, *diag.Diagnostic) {
	paths := []string{name}
	if !path.IsAbs(name) {
		for _, dir := range slices.Concat(o.SearchDirs, moreDirs) {
			paths = append(paths, o.UnderSysroot(dir)+"/"+name)
		}
	}
	for _, candidate := range paths {
		data, err := read(candidate)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, report.Unreadable(candidate, err)
		}
		if kind, _, _ := input.Identify(candidate, data); kind != record.ScriptFile {
			return nil, report.Error("script-not-text", "file", candidate)
		}
		return script.NewSource(candidate, string(data)), nil
	}
	return nil, report.Error("script-not-found", "file", name)
}

// UnderSysroot expands a path that starts with = or $SYSROOT, which both stand for --sysroot.
func (o *Options) UnderSysroot(name string) string {
	for _, prefix := range []string{"=", "$SYSROOT"} {
		rest, ok := strings.CutPrefix(name, prefix)
		switch root := strings.TrimRight(o.Sysroot, "/"); {
		case ok && (root == "" || path.IsAbs(rest)):
			return root + rest
		case ok: // GNU ld puts no slash between the two
			return o.Sysroot + rest
		}
	}
	return name
}

// obey carries out the commands that must take effect before any input is read. Package resolve does the others.
func (p *parser) obey(c script.Command) {
	switch choices := &p.scripts; {
	case c.Kind == script.SearchDir && !p.NoDefaultDirs:
		p.SearchDirs = append(p.SearchDirs, c.Name)
	case c.Kind == script.Entry:
		p.ScriptEntry = c.Name
	case c.Kind == script.Output:
		choices.output = cmp.Or(choices.output, c.Name)
	case c.Kind == script.Format && choices.format.Name == "":
		choices.format = c
	case c.Kind == script.Target:
		choices.target = c
	case c.Kind == script.Architecture:
		choices.architecture = c
	case c.Kind == script.Startup && len(choices.startup) > 0:
		p.log.Add(c.Span.Blame(report.Error("two-startup-files")))
	case c.Kind == script.Startup:
		first := &script.Script{Commands: []script.Command{{Kind: script.File, Span: c.Span, Name: c.Name}}}
		choices.startup = []Item{{Command: script.Command{Kind: script.Nested}, Script: first, State: p.state, Arg: p.arg}}
	case c.Kind == script.Setting && c.Name == "FORCE_COMMON_ALLOCATION":
		p.DefineCommon = true
	case c.Kind == script.Setting && c.Name == "FORCE_GROUP_ALLOCATION":
		p.DissolveGroups = true
	}
}

// These are the names that GNU ld has for the formats and the processors.
var (
	formats       = map[string]elf.Machine{"elf64-x86-64": elf.EM_X86_64, "elf32-i386": elf.EM_386}
	architectures = map[string]elf.Machine{"i386:x86-64": elf.EM_X86_64, "i386:x86-64:intel": elf.EM_X86_64, "i386": elf.EM_386, "i386:intel": elf.EM_386, "i386:i386": elf.EM_386, "i8086": elf.EM_386}
)

func formatOf(machine elf.Machine) string {
	if machine == elf.EM_386 {
		return "elf32-i386"
	}
	return "elf64-x86-64"
}

// finishScripts settles the output's name, format and processor. A flag beats a script.
func (p *parser) finishScripts() {
	choices := &p.scripts
	if choices.fallback != "" && !p.OwnScript {
		p.arg = choices.fallbackArg
		p.addScript(choices.fallback)
	}
	p.Items = append(choices.startup, p.Items...)
	p.Output = cmp.Or(p.Output, choices.output, "a.out")

	format, processor := choices.format, architectures[strings.ToLower(choices.architecture.Name)]
	if choices.formatFlag != "" {
		format = script.Command{Name: choices.formatFlag}
	}
	// When nothing names the output's format, GNU ld takes the last that was named for inputs.
	if last := choices.target.Name; format.Name == "" && p.OwnScript && (last == BinaryFormat || formats[last] != 0) {
		format = choices.target
		if last == BinaryFormat {
			p.log.Add(report.New(diag.Caution, "flat-by-input-format", "format", formatOf(p.Emulation)))
		}
	}
	p.Flat, p.ScriptKind = format.Name == BinaryFormat, p.Kind
	p.Machine = cmp.Or(formats[format.Name], p.Emulation)
	switch named := choices.architecture; {
	case format.Name != "" && !p.Flat && formats[format.Name] == 0:
		p.log.Add(format.Span.Blame(report.Error("unknown-output-format", "format", format.Name)))
	case named.Name != "" && processor == 0:
		p.log.Add(named.Span.Blame(report.Error("unknown-architecture", "name", named.Name)))
	case p.Flat:
		p.Machine = cmp.Or(processor, p.Machine)
		p.makeFlat()
	case named.Name != "" && processor != p.Machine:
		p.log.Add(named.Span.Blame(report.Error("architecture-against-format", "name", named.Name, "emulation", Emulations[processor])))
	}
}

// makeFlat turns off what needs an ELF file to be put in. GNU ld links a flat binary with a simpler
// linker than its usual one, and that cannot collect garbage either.
func (p *parser) makeFlat() {
	if p.Kind == record.Relocatable {
		p.log.Add(report.Error("conflicting-options", "first", "-r", "second", "--oformat binary"))
	}
	if p.EmitRelocs {
		p.log.Add(report.Error("conflicting-options", "first", "--emit-relocs", "second", "--oformat binary"))
	}
	if p.CollectGarbage {
		p.log.Add(report.New(diag.Caution, "flat-keeps-garbage"))
	}
	p.Kind, p.BuildID, p.EHFrameHeader, p.CollectGarbage = record.Executable, BuildID{}, false, false
}

func startSegment(name string) func(*parser, string) {
	return func(p *parser, v string) { p.SegmentStarts[name] = p.address(v) }
}

// startSection serves -Ttext and its like, which a script can also read with SEGMENT_START("text", 0).
func startSection(name string) func(*parser, string) {
	return func(p *parser, v string) {
		p.SegmentStarts[name] = p.address(v)
		p.SectionStarts["."+name] = p.SegmentStarts[name]
	}
}

func (p *parser) setOrphanHandling(mode string) {
	p.Orphans = OrphanHandling(strings.ToLower(mode))
	if !slices.Contains([]OrphanHandling{PlaceOrphans, WarnOfOrphans, RefuseOrphans, DiscardOrphans}, p.Orphans) {
		p.badValue(mode)
	}
}

func (p *parser) setSectionOrder(key string) {
	p.SortSections = map[string]script.Order{"name": script.ByName, "alignment": script.ByAlignment}[key]
	if p.SortSections == 0 {
		p.badValue(key)
	}
}

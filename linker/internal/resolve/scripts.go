package resolve

import (
	"cmp"
	"slices"
	"strings"

	"glasslink/linker/diag"
	"glasslink/linker/internal/defaultscript"
	"glasslink/linker/internal/input/script"
	"glasslink/linker/internal/options"
	"glasslink/linker/internal/report"
	"glasslink/linker/record"
)

// Scripts can name each other, so there are limits on their depth and number.
const (
	maxScriptDepth = 20
	maxScripts     = 10000
)

// maxHeaders limits PHDRS, each of whose headers is compared with every output section.
const maxHeaders = 1000

// scriptState is what the scan keeps of scripts, until it has seen every file.
type scriptState struct {
	defaultScript  *script.Script     // empty if -T replaces it
	lateStatements []script.Statement // those of input files with SECTIONS, which follow the default script's
	provides       []assignment
	assigned       []assignment
	scriptVersions []script.Version
	// early holds the files that a pattern named before the command line did.
	early map[string]bool
}

// chooseScript reads the default script, unless -T replaces it, and settles the entry symbol.
func (s *scanner) chooseScript() {
	o := s.Options
	s.defaultScript, s.early, s.Entry = &script.Script{}, map[string]bool{}, o.ScriptEntry
	if !o.OwnScript {
		s.defaultScript = defaultscript.Parse(o)
	}
	for _, c := range s.defaultScript.Commands {
		if c.Kind == script.Entry {
			s.Entry = c.Name
		}
	}
	s.Entry = cmp.Or(o.Entry, s.Entry)
	if s.Entry == "" && o.OwnScript {
		s.Entry, s.EntryIsGuess = "start", true
	}
}

// finishScript adds the default script's statements, which come after those of the command line.
func (s *scanner) finishScript() {
	s.Script.Sources = append(s.Script.Sources, s.defaultScript.Sources...)
	for _, c := range s.defaultScript.Commands {
		if c.Kind == script.Place {
			s.addStatement(c.Statement)
		}
	}
	for _, statement := range s.lateStatements {
		s.addStatement(statement)
	}
}

// addFlagScript obeys a script that -T or --defsym gave. Package options has read it already.
func (s *scanner) addFlagScript(item options.Item, depth int) []revisit {
	var from *File
	if item.Name != "" {
		from = s.register(&File{Kind: record.ScriptFile, Name: item.Name, Path: item.Name, Data: []byte(item.Script.Sources[0].Text)})
		s.step(record.ReadScript, from, None, None, 0)
	}
	s.addSources(item.Script)
	isDone := func(c script.Command) bool { return c.Kind == script.SearchDir || c.Kind == script.Entry }
	return s.addItems(asItems(slices.DeleteFunc(slices.Clone(item.Script.Commands), isDone), item), from, depth+1)
}

func (s *scanner) addSources(parsed *script.Script) {
	s.Script.Sources = append(s.Script.Sources, parsed.Sources...)
	for _, source := range parsed.Sources {
		if !source.IsFlag && s.host.SameFile(source.Name, s.Options.Output) {
			s.fail(report.Error("output-is-input", "file", source.Name))
		}
	}
}

// addScript reads a text file that is named as an input. Most stand in for a library, and name its files.
func (s *scanner) addScript(f *File, item options.Item, depth int) []revisit {
	if depth >= maxScriptDepth {
		s.abandon(report.Error("nested-too-deep", "file", f.Name, "limit", maxScriptDepth))
		return nil
	}
	s.scripts++
	if s.scripts > maxScripts {
		s.abandon(report.OverLimit(f.Name, "count(scripts)", s.scripts, maxScripts))
		return nil
	}
	if len(f.Data) == 0 {
		s.log.Add(report.New(diag.Caution, "empty-file", "file", f.Name))
	}
	source := script.NewSource(f.Name, string(f.Data))
	source.IsInput = true
	parsed, problem := script.Parse(source, func(name string, dirs []string) (*script.Source, *diag.Diagnostic) {
		s.scripts++
		return s.Options.FindScript(name, slices.Concat(s.searchDirs, dirs), s.host.ReadFile)
	})
	if problem != nil && !parsed.Understood {
		problem = report.Error("text-file", "file", f.Name)
	}
	if problem != nil {
		s.fail(problem)
		return nil
	}
	s.log.Add(parsed.Warnings...)
	s.step(record.ReadScript, f, None, None, 0)
	if slices.ContainsFunc(parsed.Commands, func(c script.Command) bool { return c.Statement != nil || c.Region != nil || c.Header != nil }) {
		s.addSources(parsed)
	}
	return s.addItems(asItems(s.putOffSections(f, parsed.Commands), item), f, depth+1)
}

// putOffSections sets aside the statements of an input file that has output sections. Without -T
// they only add to the default script, which is seldom what was meant.
func (s *scanner) putOffSections(f *File, commands []script.Command) (rest []script.Command) {
	isSection := func(c script.Command) bool {
		_, ok := c.Statement.(*script.Section)
		return ok
	}
	if !slices.ContainsFunc(commands, isSection) {
		return commands
	}
	s.log.Add(report.Warning("script-without-t", "file", f.Name))
	for _, c := range commands {
		if c.Kind == script.Place {
			s.lateStatements = append(s.lateStatements, c.Statement)
		} else {
			rest = append(rest, c)
		}
	}
	return rest
}

// asItems gives a script's commands the settings that held where the script was named.
func asItems(commands []script.Command, at options.Item) (items []options.Item) {
	for _, c := range commands {
		item := options.Item{Command: c, State: at.State, Arg: at.Arg, Members: asItems(c.Files, at)}
		item.AsNeeded = at.AsNeeded || c.OnlyIfNeeded
		items = append(items, item)
	}
	return items
}

// obey carries out a command that is not itself a file.
func (s *scanner) obey(item options.Item, from *File, depth int) {
	switch layout := s.Script; item.Kind {
	case script.Place:
		s.addStatement(item.Statement)
		s.addFilesOfPatterns(item, from, depth)
	case script.Memory:
		layout.Regions = append(layout.Regions, item.Region)
		s.referToSymbolsIn(item.Region.Origin)
		s.referToSymbolsIn(item.Region.Length)
	case script.RegionAlias:
		layout.Aliases = append(layout.Aliases, script.Alias{Span: item.Span, Name: item.Name, Region: item.Alias})
	case script.Segment:
		layout.Headers = append(layout.Headers, item.Header)
		if len(layout.Headers) > maxHeaders {
			s.abandon(report.OverLimit(item.Span.Source.Name, "count(PHDRS)", len(layout.Headers), maxHeaders))
		}
		s.referToSymbolsIn(item.Header.LoadAddress)
		s.referToSymbolsIn(item.Header.Flags)
	case script.Separate:
		layout.NoCrossRefs = append(layout.NoCrossRefs, *item.NoCrossRefs)
	case script.Setting:
		layout.SaneNumbers = layout.SaneNumbers || strings.EqualFold(item.Name, "SANE_EXPR")
	case script.Versioning:
		s.scriptVersions = append(s.scriptVersions, item.Versions...)
	case script.SearchDir:
		s.searchDirs = append(s.searchDirs, s.Options.UnderSysroot(item.Name))
	case script.Extern:
		s.require(item.Name)
	case script.Entry:
		s.Entry, s.EntryIsGuess = cmp.Or(s.Options.Entry, item.Name), false
	}
}

// addStatement adds a step to the layout, and defines the symbols that it assigns.
func (s *scanner) addStatement(statement script.Statement) {
	section, isSection := statement.(*script.Section)
	s.Script.Add(statement)
	if count := len(s.Script.Patterns) - 1; isSection && count > script.MaxPatterns {
		s.abandon(report.OverLimit(section.Source.Name, "count(patterns)", count, script.MaxPatterns))
		return
	}
	if !isSection {
		s.readStatement(statement, nil) // assignments.go
		return
	}
	for _, e := range []*script.Expr{section.Address, section.LoadAddress, section.Align, section.SubAlign} {
		s.referToSymbolsIn(e)
	}
	for _, inner := range section.Body {
		s.readStatement(inner, section)
	}
}

// addFilesOfPatterns links each file that a pattern names outright, as boot.o(.text) does, if it is not
// in the link yet. So it joins before the files that follow -T on the command line, wherever it is among them.
func (s *scanner) addFilesOfPatterns(item options.Item, from *File, depth int) {
	section, ok := item.Statement.(*script.Section)
	if !ok {
		return
	}
	for _, inner := range section.Body {
		pattern, ok := inner.(*script.Pattern)
		if !ok || !pattern.NamesOneFile() || s.abandoned {
			continue
		}
		name := string(pattern.File)
		if s.early[name] || slices.ContainsFunc(s.Files, func(f *File) bool { return f.Typed == name }) {
			continue
		}
		s.early[name] = true
		named, parent := options.Item{Command: script.Command{Kind: script.File, Span: pattern.Span, Name: name}, State: item.State, Arg: item.Arg}, from
		if onLine, found := findItem(s.Options.Items, name); found {
			named, parent, s.arg = onLine, nil, onLine.Arg
		}
		if f := s.find(named, parent); f != nil {
			s.addFile(f, named, depth)
		}
		s.arg = item.Arg
	}
}

func findItem(items []options.Item, name string) (options.Item, bool) {
	for _, item := range items {
		if item.Kind == script.File && item.Name == name {
			return item, true
		} else if member, found := findItem(item.Members, name); found {
			return member, true
		}
	}
	return options.Item{}, false
}

// wasNamedByPattern is true the first time that a file comes up which a pattern has already brought in.
func (s *scanner) wasNamedByPattern(item options.Item) bool {
	was := item.Kind == script.File && s.early[item.Name]
	if was {
		delete(s.early, item.Name)
	}
	return was
}

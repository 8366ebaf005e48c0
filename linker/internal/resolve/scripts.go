package resolve

import (
	"glasslink/linker/diag"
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

// addScript reads a text file that stands in for a library, and adds the files that it names.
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
	commands, problem := script.Parse(f.Name, f.Data)
	if problem != nil {
		s.fail(problem)
		return nil
	}
	s.step(record.ReadScript, f, None, None, 0)
	return s.addItems(asItems(commands, item), f, depth+1)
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

// obey carries out a command that names no file.
func (s *scanner) obey(c script.Command) {
	switch c.Kind {
	case script.Assignment:
		s.assign(c)
	case script.SearchDir:
		s.searchDirs = append(s.searchDirs, s.underSysroot(c.Name))
	case script.Extern:
		s.require(c.Name)
	case script.Entry:
		if s.Options.Entry == "" {
			s.Entry = c.Name
		}
	}
}

package linker

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"glasslink/linker/graph"
	"glasslink/linker/internal/grapher"
	"glasslink/linker/internal/linkmap"
	"glasslink/linker/internal/recorder"
	"glasslink/linker/internal/report"
)

// read reads a file for the link, and notes it as an input.
func (l *link) read(path string) ([]byte, error) {
	data, err := l.request.Files.ReadFile(path)
	if err == nil {
		l.inputs = append(l.inputs, path)
	}
	return data, err
}

// describe makes the record, and what flags such as -t and -Map ask for.
func (l *link) describe() {
	o, result := l.options, l.result
	if o.Trace > 0 && len(l.Program.Trace) > 0 {
		result.Stdout += strings.Join(l.Program.Trace, "\n") + "\n"
	}
	if o.DependencyFile != "" && l.Program.Complete && l.mayWrite(o.DependencyFile) {
		result.SideFiles = append(result.SideFiles, SideFile{o.DependencyFile, l.dependencyRule()})
	}
	if result.Explain && result.ExplainPath != "" && !l.mayWrite(result.ExplainPath) {
		result.Explain = false
	}
	if result.Explain && result.ExplainPath != "" && l.isOutput(result.ExplainPath) {
		l.log.Add(report.Warning("explanation-is-output", "file", result.ExplainPath))
		result.Explain = false
	}
	if passes, output := l.Link, result.Output; l.givesRecord || result.Explain {
		result.Graph = sync.OnceValue(func() *graph.Graph { return grapher.Graph(passes, output) })
	}
	if !l.wantsRecord {
		return
	}
	result.Record = recorder.Record(l.Link)
	if o.MemoryUsage && result.Record.Script != nil {
		result.Stdout += linkmap.MemoryUsage(result.Record.Script.Regions)
	}
	var text []byte
	if o.MapFile != "" {
		text = linkmap.Map(result.Record, o.Output, l.Program.Arch.Format)
	}
	if o.CrossReference {
		text = append(text, linkmap.CrossReference(result.Record)...)
	}
	if o.MapFile == "" || o.MapFile == "-" {
		result.Stdout += string(text)
	} else if file := l.mapPath(); l.mayWrite(file) {
		result.MapPath, result.Map = file, text
	}
	l.timer.lap("recorder")
}

// mapPath reads -Map as GNU ld does, so that one flag can serve all the links of a build: "%" stands for the
// output's path, and a folder gets a map that is named after the output.
func (l *link) mapPath() string {
	name, output := l.options.MapFile, l.options.Output
	if before, after, found := strings.Cut(name, "%"); found {
		return before + output + cmp.Or(after, ".map")
	}
	if l.isFolder(name) {
		return l.namedAfterOutput(name, ".map")
	}
	return name
}

func (l *link) isFolder(name string) bool {
	return strings.HasSuffix(name, "/") || l.request.IsFolder != nil && l.request.IsFolder(name)
}

func (l *link) namedAfterOutput(folder, suffix string) string {
	return strings.TrimSuffix(folder, "/") + "/" + path.Base(l.options.Output) + suffix
}

// chooseExplanation reads --explain or, without that, GLASSLINK_EXPLAIN, which a build's probes of the linker do not see.
func (l *link) chooseExplanation() {
	result := l.result
	result.Explain, result.ExplainPath = l.options.Explain, l.options.ExplainFile
	if !result.Explain && !l.request.isTrial {
		result.ExplainPath = l.request.Getenv("GLASSLINK_EXPLAIN")
		result.Explain = result.ExplainPath != ""
	}
	if result.ExplainPath != "" && l.isFolder(result.ExplainPath) {
		result.ExplainPath, result.ExplainsIntoFolder = l.namedAfterOutput(result.ExplainPath, graph.Suffix), true
	}
	l.givesRecord = l.request.Record || result.Explain && !strings.EqualFold(path.Ext(result.ExplainPath), graph.Suffix)
}

// dependencyRule tells make that the output depends on every file that was read. Each of those also
// gets an empty rule, so that make does not stop when one is deleted.
func (l *link) dependencyRule() []byte {
	escape := strings.NewReplacer(" ", `\ `, "#", `\#`, "$", "$$").Replace
	var rule, emptyRules strings.Builder
	rule.WriteString(escape(l.options.Output) + ":")
	listed := map[string]bool{}
	for _, path := range l.inputs {
		if !listed[path] && !slices.Contains(l.request.Args, "@"+path) {
			listed[path] = true
			rule.WriteString(" \\\n  " + escape(path))
			emptyRules.WriteString("\n" + escape(path) + ":\n")
		}
	}
	return []byte(rule.String() + "\n" + emptyRules.String())
}

// mayWrite refuses to put a report where an input is.
func (l *link) mayWrite(name string) bool {
	isInput := slices.ContainsFunc(l.inputs, func(path string) bool { return l.request.SameFile(path, name) })
	if isInput {
		l.log.Add(report.Error("output-is-input", "file", name))
	}
	return !isInput
}

// isOutput compares the paths too, since the output may not exist yet. A device such as /dev/null can take both.
func (l *link) isOutput(name string) bool {
	output := l.options.Output
	return l.request.SameFile(name, output) || path.Clean(name) == path.Clean(output) && !strings.HasPrefix(name, "/dev/")
}

// Package advice finds out why a link went wrong.
//
// The passes report what they ran into: a name that nothing defines, a value that does not fit.
// This package looks through the record for the mistake behind it, and adds the source line, the
// cause and the cure. It runs after the link and changes none of its decisions.
package advice

import (
	"maps"
	"slices"
	"strings"

	"glasslink/linker/diag"
	"glasslink/linker/internal/report"
	"glasslink/linker/record"
)

// explainers holds, for each kind of diagnostic, the function that adds its notes.
var explainers = map[diag.Code]func(*advisor, *diag.Diagnostic){
	"undefined-reference": (*advisor).undefined,
	"library-missing":     (*advisor).indirectLibrary,
	"no-entry":            (*advisor).noEntry,
	"multiple-definition": (*advisor).duplicate,
	"size-mismatch":       (*advisor).sizeMismatch,
	"kind-mismatch":       (*advisor).kindMismatch,
	"needs-pic":           (*advisor).needsPIC,
	"text-relocation":     (*advisor).textRelocation,
	"relocation-overflow": (*advisor).overflow,
	"wrong-architecture":  (*advisor).wrongArchitecture,
	"foreign-format":      (*advisor).foreign,
	"foreign-machine":     (*advisor).foreign,
	"text-file":           (*advisor).textFile,
	"script-syntax":       (*advisor).textFile,
	"member-not-object":   (*advisor).sourceInArchive,
	"library-not-found":   (*advisor).libraryNotFound,
}

// Helps tells whether Explain could add anything to a diagnostic.
func Helps(d diag.Diagnostic) bool { return explainers[d.Code] != nil || len(d.Places) > 0 }

// Explain gives the diagnostics with source lines, notes and, where one is found, a command line
// that links. read opens a file as the link did, and links tries other arguments without writing.
func Explain(diagnostics []diag.Diagnostic, rec *record.Record, read func(path string) ([]byte, error), links func(args []string) bool) []diag.Diagnostic {
	if rec == nil {
		return diagnostics
	}
	a := &advisor{inputs: newInputs(rec), line: readCommandLine(rec.Args), read: read, overflows: map[string]map[spot]record.Relocation{}}
	explained := slices.Clone(diagnostics)
	var firstRepaired *diag.Diagnostic
	allRepaired := true
	for i := range explained {
		d, before := &explained[i], a.repair.size()
		a.addSourceLines(d)
		if explain := explainers[d.Code]; explain != nil {
			explain(a, d)
		}
		a.nameSources(d)
		if repaired := a.repair.size() > before; repaired && firstRepaired == nil {
			firstRepaired = d
		} else if !repaired && d.Severity == diag.Error {
			allRepaired = false
		}
	}
	// One command line must mend every error at once, or it would not link.
	if firstRepaired != nil && allRepaired {
		a.offerFix(firstRepaired, links)
	}
	return explained
}

type advisor struct {
	*inputs
	line      commandLine
	read      func(path string) ([]byte, error)
	repair    repair
	overflows map[string]map[spot]record.Relocation // by file
	searches  int                                   // how many undefined names have been compared with every other name
}

// note adds a sentence to d. Facts come in pairs, as for a headline.
func note(d *diag.Diagnostic, code diag.Code, facts ...any) {
	d.Notes = append(d.Notes, report.New(diag.Info, code, facts...).Message)
}

// nameSources puts, in a headline, the source's name for that of the driver's temporary object.
func (a *advisor) nameSources(d *diag.Diagnostic) {
	d.Facts = maps.Clone(d.Facts)
	for _, fact := range []string{"file", "first", "other", "function", "variable"} {
		if id, known := a.fileNamed[d.Facts[fact]]; known {
			d.Facts[fact] = strings.Clone(a.typed(id))
		}
	}
}

func (a *advisor) exists(path string) bool {
	_, err := a.read(path)
	return err == nil
}

// Package advice finds the mistake behind each of a link's errors and warnings, and suggests a fix.
//
// The passes report only what they ran into: a symbol that nothing defines, or a value that does not fit.
// Each kind of diagnostic has an explainer, which gathers evidence from the link's record and from the
// files around it. Each piece of evidence is a finding, ranked by how well it is proven (findings.go).
// Only a cause that the files prove is told as a fact. Failing that, the plain meaning of the error comes
// first, and guesses follow it, worded as guesses.
//
// A wrong fix is worse than none, so a fix is tried before it is shown (repair.go). When every error has
// asked for a change, offerFix applies all the changes together and runs the linker on the new command
// line, without writing a file. Advice runs after the link, and changes none of its decisions.
package advice

import (
	"maps"
	"path"
	"slices"
	"strings"

	"glasslink/linker/diag"
	"glasslink/linker/internal/evidence"
	"glasslink/linker/internal/nearby"
	"glasslink/linker/record"
)

// explainers holds, for each kind of diagnostic, the function that gathers its findings.
var explainers = map[diag.Code]func(*inquiry){
	"undefined-reference":      (*inquiry).undefined,
	"library-missing":          (*inquiry).indirectLibrary,
	"needed-not-found":         (*inquiry).neededNotFound,
	"no-entry":                 (*inquiry).noEntry,
	"multiple-definition":      (*inquiry).duplicate,
	"size-mismatch":            (*inquiry).sizeMismatch,
	"kind-mismatch":            (*inquiry).kindMismatch,
	"tls-mismatch":             (*inquiry).threadLocalMismatch,
	"needs-pic":                (*inquiry).needsPIC,
	"text-relocation":          (*inquiry).textRelocation,
	"text-relocation-refused":  (*inquiry).textRelocation,
	"relocation-overflow":      (*inquiry).overflow,
	"missing-stack-note":       (*inquiry).stackNote,
	"default-interpreter":      (*inquiry).defaultInterpreter,
	"hidden-needed-by-library": (*inquiry).hiddenFromLibrary,
	"wrong-architecture":       (*inquiry).wrongArchitecture,
	"foreign-format":           (*inquiry).foreign,
	"foreign-machine":          (*inquiry).foreign,
	"unknown-format":           (*inquiry).unknownFormat,
	"text-file":                (*inquiry).textFile,
	"script-syntax":            (*inquiry).textFile,
	"member-not-object":        (*inquiry).sourceInArchive,
	"library-not-found":        (*inquiry).libraryNotFound,
	"file-not-found":           (*inquiry).fileNotFound,

	"script-without-t":        (*inquiry).scriptWithoutT,
	"unknown-architecture":    (*inquiry).foreignScript,
	"unknown-output-format":   (*inquiry).foreignScript,
	"unresolvable-expression": (*inquiry).unresolvable,
	"undefined-section":       (*inquiry).undefinedSection,
	"discarded-reference":     (*inquiry).discarded,
	"orphan-placed":           (*inquiry).orphan,
	"orphan-refused":          (*inquiry).orphan,
	"region-overflow":         (*inquiry).regionOverflow,
	"region-not-declared":     (*inquiry).undeclaredRegion,
	"no-region":               (*inquiry).noRegion,
	"outside-region":          (*inquiry).outsideRegion,
	"sections-overlap":        (*inquiry).overlap,
	"counter-backwards":       (*inquiry).counterBackwards,
	"script-unsettled":        (*inquiry).unsettled,
	"flat-too-large":          (*inquiry).flatTooLarge,
	"output-too-large":        (*inquiry).outputTooLarge,
	"rwx-segment":             (*inquiry).sharedSegment,
}

// Helps tells whether Explain could add anything to a diagnostic.
func Helps(d diag.Diagnostic) bool { return explainers[d.Code] != nil || len(d.Places) > 0 }

// Host is what the advice may do besides reading the record.
type Host struct {
	ReadFile func(path string) ([]byte, error) // as the link did
	Nearby   nearby.Folders                    // may be nil
	// Relink gives the diagnostics of a link with other arguments, and writes no file.
	Relink func(args []string, withAdvice bool) []diag.Diagnostic
}

// Explain returns the diagnostics with source lines, notes and, if one is found, a command line that links.
func Explain(diagnostics []diag.Diagnostic, link *evidence.Link, host Host) []diag.Diagnostic {
	a := newAdvisor(diagnostics, link, host)
	a.line.readScripts(host.ReadFile)
	a.linked() // it finds the paths by which the messages name gcc's temporary objects
	explained := slices.Clone(diagnostics)
	var repaired []*diag.Diagnostic
	allRepaired := true
	for i := range explained {
		q := &inquiry{advisor: a, d: &explained[i]}
		a.AddSourceLines(q.d)
		if explain := explainers[q.d.Code]; explain != nil {
			explain(q)
		}
		if q.conclude() {
			repaired = append(repaired, q.d)
		} else if q.d.Severity == diag.Error && q.d.Code != "too-many-errors" {
			allRepaired = false
		}
		a.nameSources(q.d)
	}
	// A fix is tried only if every error has asked for a change, because one error left would fail the link.
	if repaired != nil && allRepaired {
		a.offerFix(repaired)
	}
	keepSharedCauses(explained)
	return explained
}

// An advisor holds what the diagnostics of one link have in common.
type advisor struct {
	*evidence.Link
	host        Host
	diagnostics []diag.Diagnostic // as the link gave them
	line        commandLine
	survey      *nearby.Survey
	repair      repair
	compared    int // how many pairs of names have been compared

	// These are worked out when first needed.
	graph              dependencies
	overflows          map[string]map[sectionOffset]record.Relocation // the relocations that overflowed, by file name
	symbols            *symbolLists
	sources            *linkedSources
	scripts            []spareScript
	leftOut, installed map[string][]*binary       // the files that define each undefined name
	exports            map[string]map[string]bool // the names that -l would bring, by library
}

func newAdvisor(diagnostics []diag.Diagnostic, link *evidence.Link, host Host) *advisor {
	a := &advisor{
		Link: link, host: host, diagnostics: diagnostics, line: readCommandLine(link.Args, link.Machine),
		overflows: map[string]map[sectionOffset]record.Relocation{}, exports: map[string]map[string]bool{},
	}
	var folders []string
	for i, f := range a.Files {
		if id := record.FileID(i); f.Kind != record.MemberFile && a.IsUserFile(id) && !evidence.IsTemporary(f.Path) {
			folders = append(folders, path.Dir(f.Path))
		}
	}
	folders = append(folders, slices.DeleteFunc(slices.Clone(a.line.searchDirs), isSystemFolder)...)
	// A link that succeeded has left nothing out.
	if !hasError(diagnostics) {
		host.Nearby = nil
	}
	a.survey = nearby.New(host.Nearby, folders)
	return a
}

func isSystemFolder(folder string) bool { return evidence.IsSystemPath(folder + "/file") }

func hasError(diagnostics []diag.Diagnostic) bool {
	return slices.ContainsFunc(diagnostics, func(d diag.Diagnostic) bool { return d.Severity == diag.Error })
}

// nameSources replaces the names of the compiler driver's temporary objects in a headline, such as
// /tmp/ccXXXXXX.o, with the names of their source files.
func (a *advisor) nameSources(d *diag.Diagnostic) {
	d.Facts = maps.Clone(d.Facts)
	for _, fact := range []string{"file", "first", "other", "function", "variable"} {
		if id, known := a.FileNamed[d.Facts[fact]]; known {
			d.Facts[fact] = strings.Clone(a.TypedName(id))
		}
	}
}

func (a *advisor) exists(path string) bool {
	_, err := a.host.ReadFile(path)
	return err == nil
}

// hasInput tells whether a file of one of these names is among the inputs.
func (a *advisor) hasInput(names ...string) bool {
	return slices.ContainsFunc(a.Files, func(f record.File) bool { return slices.Contains(names, path.Base(f.Path)) })
}

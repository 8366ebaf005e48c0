package hazards

import (
	"glasslink/linker/diag"
	"glasslink/linker/internal/evidence"
	"glasslink/linker/internal/report"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/record"
)

// Warn reports what is nearly certainly a mistake. It needs no record, except of a link that has its own script.
// The function read opens a file as the
// link did. The function relink gives the record of a link with other arguments, or nil if that fails.
func Warn(p *resolve.Program, read func(path string) ([]byte, error), relink func(args []string) *record.Record, log *report.Log) {
	fixes := &fixer{args: p.Options.Args, relink: relink}
	for _, f := range p.Files {
		switch {
		case f.Archive != nil && !evidence.IsSystemPath(f.Path):
			log.Add(staleMembers(p, f, read))
		case f.Library != nil && !f.Included:
			log.Add(droppedLibrary(p, f, fixes))
		}
	}
	if isInspected(p) && fixes.unchanged() != nil {
		log.Add(inspect(evidence.New(fixes.unchanged())).cautions...)
	}
}

// Find returns the hazards that are worth telling to someone who asked for an explanation. A link that
// failed has none, since its errors come first.
func Find(l *evidence.Link, relink func(args []string) *record.Record) []diag.Diagnostic {
	if l.Reached < record.Completed {
		return nil
	}
	f := &finder{Link: l, fixes: &fixer{args: l.Args, relink: relink}}
	f.definedTwice()
	if l.Kind != record.Relocatable { // after -r, the final link may yet take what stayed out
		f.leftOut()
	}
	for _, d := range inspect(l).rest {
		f.add(d)
	}
	return f.found
}

type finder struct {
	*evidence.Link
	fixes *fixer
	found []diag.Diagnostic
}

func (f *finder) add(d *diag.Diagnostic) { f.found = append(f.found, *d) }

// note adds a note to d. The facts alternate between a name and its value.
func note(d *diag.Diagnostic, code diag.Code, facts ...any) {
	d.Notes = append(d.Notes, report.Note(code, facts...))
}

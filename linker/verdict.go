package linker

import (
	"slices"

	"glasslink/linker/diag"
	"glasslink/linker/internal/report"
)

// survivable lists the errors after which an output can still be written, though it will not work
// everywhere. --noinhibit-exec makes them warnings.
var survivable = []diag.Code{
	"undefined-reference", "multiple-definition", "required-undefined", "relocation-overflow", "missing-property",
	"sections-overlap", "region-overflow", "outside-region", "script-assertion", "cross-reference", "orphan-refused",
}

// failed tells whether there has been an error. Under --fatal-warnings, it turns a warning into one.
func (l *link) failed() bool {
	isWarning := func(d diag.Diagnostic) bool { return d.Severity == diag.Warning }
	o := l.options
	if !l.log.Failed() && o.FatalWarnings && !o.NoWarnings && !o.WriteAnyway && slices.ContainsFunc(l.log.Diagnostics, isWarning) {
		l.log.Add(report.Error("fatal-warnings"))
	}
	return l.log.Failed()
}

// withoutWarnings serves -w.
func withoutWarnings(all []diag.Diagnostic) []diag.Diagnostic {
	return slices.DeleteFunc(all, func(d diag.Diagnostic) bool { return d.Severity == diag.Warning || d.Severity == diag.Caution })
}

// Package report makes diagnostics and collects them during a link.
package report

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"glasslink/linker/diag"
)

// New makes a diagnostic. Facts come in pairs of a name and a value. A "symbol" also gives the
// fact "display": the name as the programmer wrote it.
func New(severity diag.Severity, code diag.Code, facts ...any) *diag.Diagnostic {
	d := &diag.Diagnostic{Severity: severity, Message: diag.Message{Code: code, Facts: diag.Facts{}}}
	for i := 0; i < len(facts); i += 2 {
		// A name may point into a mapped input, which the diagnostic outlives.
		d.Facts[facts[i].(string)] = strings.Clone(fmt.Sprint(facts[i+1]))
	}
	if symbol, ok := d.Facts["symbol"]; ok {
		d.Facts["display"] = Display(symbol)
	}
	return d
}

// Error makes a diagnostic that fails the link.
func Error(code diag.Code, facts ...any) *diag.Diagnostic { return New(diag.Error, code, facts...) }

// Warning makes a warning that GNU ld gives too.
func Warning(code diag.Code, facts ...any) *diag.Diagnostic { return New(diag.Warning, code, facts...) }

// Damaged says that a field of a file has an impossible value.
func Damaged(file, field string, value any) *diag.Diagnostic {
	return Error("damaged-file", "file", file, "field", field, "value", value)
}

// Truncated says that a part of a file would end past the file's end.
func Truncated(file, part string, end uint64, size int) *diag.Diagnostic {
	return Error("truncated-file", "file", file, "part", part, "end", end, "size", size)
}

// OverLimit says that a file asks for more of something than the linker gives.
func OverLimit(file, what string, value, limit any) *diag.Diagnostic {
	return Error("over-limit", "file", file, "what", what, "value", value, "limit", limit)
}

// At adds places to d.
func At(d *diag.Diagnostic, places ...diag.Place) *diag.Diagnostic {
	d.Places = append(d.Places, places...)
	return d
}

// Display demangles a C++ name, and leaves any other as it is.
func Display(symbol string) string {
	const longestAsPowerOfTwo = 12 // a short mangled name can expand without bound
	return demangle.Filter(symbol, demangle.MaxLength(longestAsPowerOfTwo))
}

// Hex formats an address or an offset.
func Hex(value uint64) string { return fmt.Sprintf("%#x", value) }

// Log holds a link's diagnostics in the order they were found.
type Log struct {
	Diagnostics []diag.Diagnostic
	Forgiven    []diag.Code // errors that count only as warnings
	counts      map[diag.Severity]int
}

// maxDiagnostics keeps a hopeless link's messages readable.
const maxDiagnostics = 200

// Add appends diagnostics, skipping nil ones.
func (l *Log) Add(diagnostics ...*diag.Diagnostic) {
	for _, d := range diagnostics {
		if d == nil {
			continue
		}
		if d.Severity == diag.Error && slices.Contains(l.Forgiven, d.Code) {
			d.Severity = diag.Warning
		}
		if l.counts == nil {
			l.counts = map[diag.Severity]int{}
		}
		l.counts[d.Severity]++
		switch {
		case l.counts[d.Severity] <= maxDiagnostics || d.Severity == diag.Info:
			l.Diagnostics = append(l.Diagnostics, *d)
		case l.counts[d.Severity] > maxDiagnostics+1:
		case d.Severity == diag.Error:
			l.Diagnostics = append(l.Diagnostics, *Error("too-many-errors", "limit", maxDiagnostics))
		default:
			l.Diagnostics = append(l.Diagnostics, *New(d.Severity, "too-many-warnings", "limit", maxDiagnostics))
		}
	}
}

// Failed tells whether there has been an error.
func (l *Log) Failed() bool { return l.counts[diag.Error] > 0 }

// Unreadable says that a file could not be opened.
func Unreadable(file string, err error) *diag.Diagnostic {
	if errors.Is(err, fs.ErrNotExist) {
		return Error("file-not-found", "file", file)
	}
	if withPath, ok := errors.AsType[*fs.PathError](err); ok {
		err = withPath.Err
	}
	return Error("file-unreadable", "file", file, "cause", err)
}

// Unwritable says that an output could not be made.
func Unwritable(file string, err error) *diag.Diagnostic {
	if withPath, ok := errors.AsType[*fs.PathError](err); ok {
		err = withPath.Err
	}
	return Error("cannot-write", "file", file, "cause", err)
}

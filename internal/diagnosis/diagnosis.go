// Package diagnosis puts the linker's diagnostics into words, in either language.
package diagnosis

import (
	"fmt"
	"slices"
	"strings"

	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/objfile"
	"glasslink/internal/retype"
	"glasslink/internal/shellword"
	"glasslink/linker/diag"
)

var (
	// Severities are the words that open a diagnostic.
	Severities = map[diag.Severity]lang.Message{
		diag.Error:   lang.M("error", "错误"),
		diag.Warning: lang.M("warning", "警告"),
		diag.Caution: lang.M("warning", "警告"),
		diag.Info:    lang.M("note", "提示"),
	}
	msgInFunction = lang.M("%s, in function `%s'", "%s，在函数 `%s' 中")
	msgMorePlaces = lang.M("and %d more", "另有 %d 处")
	// FixLabel introduces a corrected command line.
	FixLabel = lang.M("This links:", "这样可以链接：")
)

// MaxPlaces is how many of a diagnostic's places are shown. GNU ld also stops at five references to one symbol.
const MaxPlaces = 5

const maxFixLength = 160 // a longer line is a compiler driver's, and mostly not the student's

// Text writes diagnostics for a terminal. Args are those that the linker was given.
// Nothing from a file can act as an escape sequence or start a line.
func Text(l lang.Lang, args []string, diagnostics []diag.Diagnostic) string {
	return AsTyped(l, retype.Command{}, args, diagnostics)
}

// AsTyped is Text for a link that the shell asked for. It gives advice in the student's own words.
func AsTyped(l lang.Lang, typed retype.Command, args []string, diagnostics []diag.Diagnostic) string {
	var out strings.Builder
	for _, group := range Fold(diagnostics) {
		d, mended := Reword(typed, args, group.Diagnostic)
		if d.Severity == diag.Info {
			fmt.Fprintf(&out, "ld: %s\n", Sentence(l, d.Message))
		} else {
			fmt.Fprintf(&out, "ld: %s: %s [%s]\n", Severities[d.Severity].In(l), Sentence(l, d.Message), d.Code)
		}
		writeDetails(&out, l, d)
		if mended != nil {
			fmt.Fprintf(&out, "  %s %s\n", FixLabel.In(l), display.Printable(strings.ReplaceAll(mended.Command, "\\\n", "")))
		} else if d.Fix != nil && !slices.ContainsFunc(d.Notes, isFixForDriver) {
			fmt.Fprintf(&out, "  %s %s\n", FixLabel.In(l), display.Printable(briefFix(args, d.Fix)))
		}
		if others := group.Headlines(l, typed, args); others != nil {
			fmt.Fprintf(&out, "  %s\n    %s\n", msgSameCause.In(l), strings.Join(others, "\n    "))
		}
	}
	return out.String()
}

// writeDetails writes what follows a headline: the places, then the notes.
func writeDetails(out *strings.Builder, l lang.Lang, d diag.Diagnostic) {
	for _, line := range QuotedPlaces(l, d) {
		fmt.Fprintf(out, "  %s\n", line)
	}
	for _, note := range d.Notes {
		fmt.Fprintf(out, "  %s\n", Sentence(l, note))
	}
}

// Reword returns the diagnostic with the student's sources named in place of temporary objects, and its fix
// as the student's own command, if there is one. That command then replaces the note that describes the
// fix.
func Reword(typed retype.Command, args []string, d diag.Diagnostic) (diag.Diagnostic, *retype.Mended) {
	d = typed.NameSources(args, d)
	if d.Fix == nil {
		return d, nil
	}
	mended, ok := typed.Mend(args, d.Fix)
	if !ok || typed.Line == "" && slices.ContainsFunc(d.Notes, isFixForDriver) {
		return d, nil
	}
	d.Notes = slices.DeleteFunc(slices.Clone(d.Notes), isFixForDriver)
	return d, &mended
}

// isFixForDriver tells whether a note already gives the fix, as it is typed to gcc.
func isFixForDriver(note diag.Message) bool {
	return slices.Contains([]diag.Code{"gcc-inputs", "gcc-order", "gcc-flag", "fix-move-library", "fix-keep-library"}, note.Code)
}

// Sentence says a headline or a note, safe to print.
func Sentence(l lang.Lang, m diag.Message) string {
	if l == lang.Chinese {
		return display.Printable(m.Chinese())
	}
	return display.Printable(m.English())
}

// QuotedPlaces is Places for a terminal: each has an arrow, and one in a linker script has its line below it.
func QuotedPlaces(l lang.Lang, d diag.Diagnostic) (lines []string) {
	for i, place := range Places(l, d) {
		lines = append(lines, "--> "+place)
		if i < MaxPlaces {
			for _, line := range quoteLines(d.Places[i]) {
				lines = append(lines, "    "+line)
			}
		}
	}
	return lines
}

// Places says where a diagnostic applies, a line for each of the first few places.
func Places(l lang.Lang, d diag.Diagnostic) []string {
	var lines []string
	for i, p := range d.Places {
		if i == MaxPlaces {
			return append(lines, msgMorePlaces.In(l, len(d.Places)-i))
		}
		p.Section = objfile.Demangle(p.Section)
		line := p.String()
		if InScript(p) {
			line = fmt.Sprintf("%s:%d:%d", p.Source, p.Line, Column(p))
		} else if p.Line > 0 && p.File == p.Source {
			line = fmt.Sprintf("%s:%d%s", p.Source, p.Line, line[len(p.File):])
		} else if p.Line > 0 {
			line = fmt.Sprintf("%s:%d: %s", p.Source, p.Line, line)
		}
		if p.Function != "" {
			line = msgInFunction.In(l, line, p.Function)
		}
		lines = append(lines, display.Printable(line))
	}
	return lines
}

// briefFix returns the corrected command line. It shortens a long line to the words that changed.
func briefFix(args, fix []string) string {
	whole := "ld " + shellword.Line(fix)
	if len(whole) <= maxFixLength {
		return whole
	}
	before, after := sharedEnds(args, fix)
	from, to := max(before-1, 0), min(len(fix)-after+1, len(fix))
	return "ld … " + shellword.Line(fix[from:to]) + " …"
}

// sharedEnds counts the words that two lines have in common at their start, then at their end.
func sharedEnds(a, b []string) (before, after int) {
	shorter := min(len(a), len(b))
	for before < shorter && a[before] == b[before] {
		before++
	}
	for before+after < shorter && a[len(a)-1-after] == b[len(b)-1-after] {
		after++
	}
	return before, after
}

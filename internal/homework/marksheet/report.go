// Package marksheet writes marks for people, spreadsheets and other graders.
//
// A report is written one result at a time, so that a class of any size takes the same memory.
package marksheet

import (
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"glasslink/internal/display"
	"glasslink/internal/homework"
	"glasslink/internal/lang"
)

// Formats lists the formats' names.
var Formats = []string{"text", "json", "csv", "gradescope", "autolab", "junit"}

// Single tells whether a format holds only one submission.
func Single(format string) bool { return format == "gradescope" || format == "autolab" }

// A Report is being written.
type Report struct {
	out      io.Writer
	err      error
	lang     lang.Lang
	exercise *homework.Exercise
	warnings []string
	unmarked []homework.Unmarked
	format   format
	count    int
	sources  map[string]string // by student's number
}

// A format's functions each write one part. Those for the ends may be nil.
type format struct {
	begin func(*Report)
	add   func(*Report, *homework.Result)
	end   func(*Report)
}

var formats = map[string]format{
	"text":       {nil, addText, endText},
	"json":       {beginJSON, addJSON, endJSON},
	"csv":        {beginCSV, addCSV, endCSV},
	"gradescope": {nil, addGradescope, nil},
	"autolab":    {nil, addAutolab, nil},
	"junit":      {beginJUnit, addJUnit, endJUnit},
}

// New begins a report in one of Formats. A format for one submission has no unmarked files, since every
// file belongs to that submission.
func New(out io.Writer, format string, l lang.Lang, x *homework.Exercise, warnings []*homework.Phrase, unmarked []homework.Unmarked) *Report {
	r := &Report{out: out, lang: l, exercise: x, unmarked: unmarked, format: formats[format], sources: map[string]string{}}
	r.warnings = r.sayAll(warnings)
	if r.format.begin != nil {
		r.format.begin(r)
	}
	return r
}

// Add writes one result. It notes a student's number that an earlier result had, which may mean that a
// whole submission was copied.
func (r *Report) Add(result *homework.Result) {
	if earlier, seen := r.sources[result.Number]; seen {
		result.Notes = append(result.Notes, homework.Say(lang.M("%s has the same student number", "%s 的学号与此相同"), earlier))
	} else if result.Number != "" {
		r.sources[strings.Clone(result.Number)] = result.Source
	}
	r.format.add(r, result)
	r.count++
}

// Close ends the report, and gives the first error in writing it.
func (r *Report) Close() error {
	if r.format.end != nil {
		r.format.end(r)
	}
	return r.err
}

func (r *Report) printf(format string, args ...any) {
	if r.err == nil {
		_, r.err = fmt.Fprintf(r.out, format, args...)
	}
}

func (r *Report) sayAll(phrases []*homework.Phrase) []string {
	texts := []string{}
	for _, p := range phrases {
		texts = append(texts, p.In(r.lang))
	}
	return texts
}

// Points writes a mark with no needless digits.
func Points(points float64) string {
	return strconv.FormatFloat(math.Round(points*100)/100, 'f', -1, 64)
}

var (
	msgWrong      = lang.M("wrong", "错误")
	msgUnanswered = lang.M("not answered", "未作答")
)

// faults gives a line for each item that earned nothing, and what a tool said about it.
func (r *Report) faults(mark homework.Mark, withHints bool) (lines []string) {
	for _, v := range mark.Verdicts {
		label := v.Label.In(r.lang) + ": "
		switch {
		case v.Status == homework.Unanswered:
			lines = append(lines, label+msgUnanswered.In(r.lang))
		case v.Status == homework.Wrong && !withHints:
			lines = append(lines, label+msgWrong.In(r.lang))
		case v.Status == homework.Wrong:
			lines = append(lines, label+v.Hint.In(r.lang))
			for line := range strings.Lines(v.Detail) {
				lines = append(lines, "  "+strings.TrimSuffix(line, "\n"))
			}
		}
	}
	return lines
}

func addText(r *Report, result *homework.Result) { r.text(result, true, true) }

// NotMarked heads the files that belong to no submission.
var NotMarked = lang.M("Not marked", "未评分")

func endText(r *Report) {
	if len(r.unmarked) > 0 {
		r.printf("\n%s:\n", NotMarked.In(r.lang))
	}
	for _, file := range r.unmarked {
		r.printf("  %s\n", homework.InFile(file.Path, file.Reason).In(r.lang))
	}
}

func (r *Report) text(result *homework.Result, withVerdicts, withHints bool) {
	if r.count > 0 {
		r.printf("\n")
	}
	who := strings.TrimSpace(result.Number + " " + result.Name)
	if who != "" {
		who = " (" + who + ")"
	}
	r.printf("%s: %s/%s\n", display.Printable(strings.TrimSpace(result.Source+who)), Points(result.Score), Points(result.Points))
	for _, note := range result.Notes {
		r.printf("  ! %s\n", note.In(r.lang))
	}
	for _, mark := range result.Marks {
		if !withVerdicts {
			break
		}
		r.printf("  %s (%s): %s/%s\n", mark.ID, mark.Kind, Points(mark.Score), Points(mark.Points))
		for _, line := range r.faults(mark, withHints) {
			r.printf("    %s\n", line)
		}
	}
}

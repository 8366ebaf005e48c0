package marksheet

import (
	"encoding/csv"
	"slices"
	"strings"

	"glasslink/internal/display"
	"glasslink/internal/homework"
)

func beginCSV(r *Report) {
	r.printf("\ufeff") // without it, Excel garbles Chinese names
	row := []string{"number", "name", "submission", "score", "points"}
	for _, q := range r.exercise.Questions {
		row = append(row, "q:"+q.ID)
	}
	r.row(append(row, "notes"))
}

// mishaps are the slips that are about the submission, and not about linking.
var mishaps = []string{"unreadable", "limit", "fault", "no-number", "forbidden-change", "size-changed", "other-variant", "no-original"}

// sharedMishaps have one cause in all of a submission's questions, and are told once.
var sharedMishaps = []string{"no-number", "other-variant"}

// Notes says what a teacher should know of a result, besides its marks.
func (r *Report) Notes(result *homework.Result) string {
	notes, told := r.sayAll(result.Notes), map[string]int{}
	for _, mark := range result.Marks {
		for _, v := range mark.Verdicts {
			if i, ok := told[v.Slip]; ok && slices.Contains(sharedMishaps, v.Slip) {
				ids, hint, _ := strings.Cut(notes[i], ": ")
				notes[i] = ids + ", " + mark.ID + ": " + hint
			} else if slices.Contains(mishaps, v.Slip) {
				told[v.Slip], notes = len(notes), append(notes, strings.Join(strings.Fields(mark.ID+": "+v.Hint.In(r.lang)+" "+v.Detail), " "))
			}
		}
	}
	return strings.Join(notes, " | ")
}

func addCSV(r *Report, result *homework.Result) {
	row := []string{cell(result.Number), cell(result.Name), cell(result.Source), Points(result.Score), Points(result.Points)}
	for _, mark := range result.Marks {
		row = append(row, Points(mark.Score))
	}
	r.row(append(row, cell(r.Notes(result))))
}

// endCSV gives each file that was not marked a row with no score, which no sum or average counts.
func endCSV(r *Report) {
	for _, file := range r.unmarked {
		row := slices.Concat([]string{"", "", cell(file.Path), "", ""}, make([]string, len(r.exercise.Questions)))
		r.row(append(row, cell(homework.InFile(NotMarked.In(r.lang), file.Reason).In(r.lang))))
	}
}

// cell keeps a student's text from being a formula, also where a spreadsheet splits at semicolons.
func cell(text string) string {
	parts := strings.Split(display.Printable(text), ";")
	for i, part := range parts {
		if start := strings.TrimLeft(homework.Narrow(part), `" `); start != "" && strings.ContainsAny(start[:1], "=+-@") {
			parts[i] = "'" + part
		}
	}
	return strings.Join(parts, ";")
}

func (r *Report) row(cells []string) {
	if r.err == nil {
		r.err = csv.NewWriter(r.out).WriteAll([][]string{cells})
	}
}

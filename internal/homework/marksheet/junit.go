package marksheet

import (
	"cmp"
	"html"
	"strings"

	"glasslink/internal/display"
	"glasslink/internal/homework"
)

// escape makes text safe in XML, which has no way to write a control character.
// encoding/xml would add much to the page's download.
func escape(text string) string { return html.EscapeString(display.PrintableText(text)) }

func beginJUnit(r *Report) {
	r.printf("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"%s\">\n", escape(r.exercise.ID))
}

const suiteStart = "  <testsuite name=\"%s\" tests=\"%d\" failures=\"%d\" errors=\"%d\" skipped=\"%d\">\n"

// outcome names a question's element: a failure is the student's, and an error is a question that could not be marked.
func outcome(mark homework.Mark) (element string) {
	for _, v := range mark.Verdicts {
		if v.Slip == "fault" || v.Slip == "no-original" {
			return "error"
		} else if v.Status != homework.Right {
			element = "failure"
		}
	}
	return element
}

func addJUnit(r *Report, result *homework.Result) {
	name, counts := escape(cmp.Or(result.Source, result.Number)), map[string]int{}
	for _, mark := range result.Marks {
		counts[outcome(mark)]++
	}
	r.printf(suiteStart+"    <properties>\n", name, len(result.Marks), counts["failure"], counts["error"], 0)
	for _, p := range [][2]string{{"number", result.Number}, {"name", result.Name}, {"score", Points(result.Score)}, {"points", Points(result.Points)}} {
		r.printf("      <property name=\"%s\" value=\"%s\"/>\n", p[0], escape(p[1]))
	}
	r.printf("    </properties>\n")
	for _, mark := range result.Marks {
		r.printf("    <testcase classname=\"%s\" name=\"%s (%s)\">", name, mark.ID, mark.Kind)
		if element := outcome(mark); element != "" {
			r.printf("<%s message=\"%s/%s\">%s</%[1]s>", element, Points(mark.Score), Points(mark.Points), escape(strings.Join(r.faults(mark, true), "\n")))
		}
		r.printf("</testcase>\n")
	}
	r.printf("    <system-out>%s</system-out>\n  </testsuite>\n", escape(strings.Join(r.sayAll(result.Notes), "\n")))
}

func endJUnit(r *Report) {
	if name := NotMarked.In(r.lang); len(r.unmarked) > 0 {
		r.printf(suiteStart, name, len(r.unmarked), 0, 0, len(r.unmarked))
		for _, file := range r.unmarked {
			r.printf("    <testcase classname=\"%s\" name=\"%s\"><skipped message=\"%s\"/></testcase>\n", name, escape(file.Path), escape(file.Reason.In(r.lang)))
		}
		r.printf("  </testsuite>\n")
	}
	r.printf("</testsuites>\n")
}

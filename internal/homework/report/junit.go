package report

import (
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

func addJUnit(r *Report, result *homework.Result) {
	faults, failures := make([][]string, len(result.Marks)), 0
	for i, mark := range result.Marks {
		faults[i] = r.faults(mark, true)
		failures += min(len(faults[i]), 1)
	}
	r.printf("  <testsuite name=\"%s\" tests=\"%d\" failures=\"%d\">\n    <properties>\n", escape(result.Source), len(result.Marks), failures)
	for _, p := range [][2]string{{"number", result.Number}, {"name", result.Name}, {"score", Points(result.Score)}, {"points", Points(result.Points)}} {
		r.printf("      <property name=\"%s\" value=\"%s\"/>\n", p[0], escape(p[1]))
	}
	r.printf("    </properties>\n")
	for i, mark := range result.Marks {
		r.printf("    <testcase classname=\"%s\" name=\"%s (%s)\">", escape(result.Source), mark.ID, mark.Kind)
		if len(faults[i]) > 0 {
			r.printf("<failure message=\"%s/%s\">%s</failure>", Points(mark.Score), Points(mark.Points), escape(strings.Join(faults[i], "\n")))
		}
		r.printf("</testcase>\n")
	}
	r.printf("    <system-out>%s</system-out>\n  </testsuite>\n", escape(strings.Join(r.sayAll(result.Notes), "\n")))
}

func endJUnit(r *Report) { r.printf("</testsuites>\n") }

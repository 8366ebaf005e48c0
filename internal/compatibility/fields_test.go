package compatibility

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"net/http/httptest"
	"path"
	"slices"
	"strings"

	"glasslink/internal/server"
)

// Programs read what is checked here. It may gain fields, but each released one keeps its value.

// worded names the fields that hold sentences, which may be reworded but not dropped.
var worded = []string{"text", "message", "hint", "label", "detail", "stderr"}

// wantFields checks that today's value holds all of a released one. Both are as encoding/json reads them.
func (r release) wantFields(at string, released, today any, alsoWorded ...string) {
	r.Helper()
	switch released := released.(type) {
	case map[string]any:
		fields, _ := today.(map[string]any)
		for name, value := range released {
			now, present := fields[name]
			sentence, _ := value.(string)
			switch {
			case !present:
				r.Errorf("%s has lost its field %s", at, name)
			case sentence != "" && (slices.Contains(worded, name) || slices.Contains(alsoWorded, name)):
				if now, _ := now.(string); now == "" {
					r.Errorf("%s.%s no longer says anything", at, name)
				}
			case name == "map" && sentence != "": // a link map may gain lines, as the rest may gain fields
				for line := range strings.Lines(sentence) {
					if now, _ := now.(string); !strings.Contains("\n"+now, "\n"+line) {
						r.Errorf("%s.map has lost the line %q", at, line)
					}
				}
			default:
				r.wantFields(at+"."+name, value, now, alsoWorded...)
			}
		}
	case []any:
		items, isList := today.([]any)
		if !isList || len(items) != len(released) {
			r.Errorf("%s had %d items, and is now %.300s", at, len(released), fmt.Sprint(today))
			return
		}
		for i := range released {
			r.wantFields(fmt.Sprintf("%s[%d]", at, i), released[i], items[i], alsoWorded...)
		}
	default:
		if released != today {
			r.Errorf("%s was %#v, and is now %#v", at, released, today)
		}
	}
}

func (r release) wantJSON(name string, today []byte, alsoWorded ...string) {
	r.Helper()
	r.wantFields(name, r.parseJSON(r.read(name)), r.parseJSON(today), alsoWorded...)
}

func (r release) parseJSON(text []byte) (value any) {
	r.Helper()
	r.must(json.Unmarshal(text, &value))
	return value
}

// parseCSV gives each row by its columns' headings.
func (r release) parseCSV(text []byte) any {
	table, err := csv.NewReader(bytes.NewReader(bytes.TrimPrefix(text, []byte("\ufeff")))).ReadAll()
	r.must(err)
	var rows []any
	for _, cells := range table[1:] {
		row := map[string]any{}
		for i, heading := range table[0] {
			row[heading] = cells[i]
		}
		rows = append(rows, row)
	}
	return rows
}

type element struct {
	XMLName    xml.Name
	Attributes []xml.Attr `xml:",any,attr"`
	Children   []element  `xml:",any"`
}

// fields gives an element's attributes, and a list of its children for each of their names.
func (e element) fields() map[string]any {
	fields := map[string]any{"<>": e.XMLName.Local}
	for _, a := range e.Attributes {
		fields[a.Name.Local] = a.Value
	}
	for _, child := range e.Children {
		name := "<" + child.XMLName.Local + ">"
		siblings, _ := fields[name].([]any)
		fields[name] = append(siblings, child.fields())
	}
	return fields
}

func (r release) parseXML(text []byte) any {
	var root element
	r.must(xml.Unmarshal(text, &root))
	return root.fields()
}

// parseAutolab reads the last line, as Autolab does.
func (r release) parseAutolab(text []byte) any {
	text = bytes.TrimSpace(text)
	return r.parseJSON(text[bytes.LastIndexByte(text, '\n')+1:])
}

var reports = map[string]string{
	"json": "reports/marks.json", "csv": "reports/marks.csv", "junit": "reports/junit.xml",
	"gradescope": "reports/gradescope.json", "autolab": "reports/autolab.txt",
}

func (r release) report(format string) []byte {
	return r.glasslink(0, "check --format %s exercise 007.submission.json", format)
}

func checkReports(r release) {
	r.wantJSON(reports["json"], r.report("json"))
	r.wantJSON(reports["gradescope"], r.report("gradescope"), "output")
	for format, parse := range map[string]func([]byte) any{"csv": r.parseCSV, "junit": r.parseXML, "autolab": r.parseAutolab} {
		r.wantFields(reports[format], parse(r.read(reports[format])), parse(r.report(format)))
	}
}

type link struct {
	args   string
	status int
}

var explained = map[string]link{
	"explain/shared.json": {"-s -shared -o libapp.so lesson/main.o lesson/libtwice.a", 0},
	"explain/failed.json": {"-s -e main lesson/libtwice.a lesson/main.o", 1},
}

func (r release) explain(l link) []byte {
	scratch := r.scratch()
	scratch.glasslink(l.status, "ld --explain=story.json %s", l.args)
	return scratch.read("story.json")
}

func checkExplain(r release) {
	for name, l := range explained {
		r.wantJSON(name, r.explain(l))
	}
}

// checkQuestions asks why, size and diff about the JSON that a release wrote, which may have no saved record inside.
func checkQuestions(r release) {
	scratch := r.scratch()
	scratch.glasslink(0, "ld --explain=today.record %s", explained["explain/shared.json"].args)
	const failed, shared = "explain/failed.json", "explain/shared.json"
	stored := r.parseJSON(r.read(shared)).(map[string]any)["size"]
	for question, parts := range map[string][]string{
		"why " + failed + " twice":          {"main.o uses twice, but comes after libtwice.a was searched"},
		"why " + shared + " twice":          {"twice is in libapp.so", "a name that the output exports", "for twice, used by main"},
		"size " + shared + " --format json": {fmt.Sprintf("\"total\": {\n    \"file\": %v,", stored)},
		"diff " + failed + " " + shared:     {"The old link failed", "libtwice.a(twice.o) [new]"},
		"diff " + shared + " today.record":  {"The two links have the same flags, files, definitions and sizes."},
	} {
		answer := string(scratch.glasslink(0, "%s", question))
		for _, part := range parts {
			if !strings.Contains(answer, part) {
				r.Errorf("%s lacks %q:\n%s", question, part, answer)
			}
		}
	}
}

// post sends a stored request to the route that its name begins with, and gives the status and the reply.
func (r release) post(name string) []byte {
	route, _, _ := strings.Cut(name, "-")
	request := httptest.NewRequest("POST", "/api/v1/"+route, bytes.NewReader(r.read("api/"+name+".request.json")))
	request.Header.Set("Content-Type", "application/json")
	response := httptest.NewRecorder()
	server.API(server.DefaultLimits(), nil).ServeHTTP(response, request)
	return fmt.Appendf(nil, "{\"status\": %d, \"body\":\n%s}\n", response.Code, response.Body)
}

func checkAPI(r release) {
	for _, f := range r.files("api") {
		if name, isReply := strings.CutSuffix(path.Base(f.Name), ".reply.json"); isReply {
			reply := r.post(name)
			if name == "link" && r.misplacedData() {
				r.wantFields(f.Name, withGNUAddress(r.parseJSON(r.read(f.Name))), r.parseJSON(reply), "output")
			} else {
				r.wantJSON(f.Name, reply)
			}
		}
	}
}

// misplacedData is true of the release that put the stored link's .data at 0x401000. GNU ld puts it at 0x401104,
// since that link has nothing for RELRO. The correction changes the output's bytes, and these addresses.
func (r release) misplacedData() bool { return path.Base(r.folder) == "998af34" }

func withGNUAddress(reply any) any {
	body := reply.(map[string]any)["body"].(map[string]any)
	body["map"] = strings.NewReplacer("00401000", "00401104", "00401004", "00401108", "00401008", "00401108").Replace(body["map"].(string))
	return reply
}

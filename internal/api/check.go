package api

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"

	"glasslink/examples/exercises"
	"glasslink/internal/homework"
	"glasslink/internal/homework/class"
	"glasslink/internal/homework/marksheet"
	"glasslink/internal/homework/roster"
	"glasslink/internal/lang"
)

type checkRequest struct {
	BuiltIn    string            `json:"builtIn"`
	Exercise   map[string][]byte `json:"exercise"`
	Submission map[string][]byte `json:"submission"`
	Class      map[string][]byte `json:"class"`
	Originals  map[string][]byte `json:"originals"`
	Roster     string            `json:"roster"`
	Secret     string            `json:"secret"`
	Number     string            `json:"number"`
	Lang       string            `json:"lang"`
}

func check(r Request) ([]byte, *Refusal) {
	var request checkRequest
	if refusal := decode(r.Body, &request); refusal != nil {
		return nil, refusal
	}
	folder, known := exercises.Folder(request.BuiltIn)
	switch {
	case (request.BuiltIn == "") == (request.Exercise == nil):
		return nil, badRequest("give either exercise or builtIn")
	case request.BuiltIn != "" && !known:
		return nil, badRequest("builtIn is not one of: %s", strings.Join(exercises.IDs(), ", "))
	case request.Submission == nil && request.Class == nil:
		return nil, badRequest("submission is missing")
	case request.Class != nil && (request.Submission != nil || request.Number != ""):
		return nil, badRequest("class cannot go with submission or number")
	}
	l := lang.Parse(request.Lang)
	x, err := homework.Read(request.Exercise)
	if known {
		x, err = homework.ReadFolder(folder)
	}
	if err != nil {
		return nil, unusable(l, err)
	}
	x.Secret = cmp.Or(strings.TrimSpace(request.Secret), x.Secret)

	body, err := request.mark(&homework.Grader{Lang: l, Fetch: r.Fetch, Pause: r.Pause}, x)
	if err != nil {
		return nil, unusable(l, err)
	}
	return body, nil
}

func (request *checkRequest) mark(g *homework.Grader, x *homework.Exercise) (body []byte, err error) {
	options, work := class.Options{Single: true, Pause: g.Pause}, operand("submission", request.Submission)
	if request.Class != nil {
		options.Single, work = false, operand("class", request.Class)
	}
	if number := strings.Trim(homework.Narrow(request.Number), `"'`); number != "" {
		options.Numbers = []string{number}
	}
	var summary []*homework.Phrase
	if request.Roster != "" {
		list, err := roster.Read("roster", homework.Text([]byte(request.Roster)), roster.Columns{})
		if err != nil {
			return nil, err
		}
		options.Roster, summary = list.Students, list.Summary()
	}
	if request.Originals != nil {
		options.Originals, err = class.ReadOriginals(x, operand(class.OriginalsName, request.Originals), options)
		if err != nil {
			return nil, err
		}
	}
	marking, err := class.Collect(x, []class.Operand{work}, options)
	if err != nil {
		return nil, err
	}
	results := make([]*homework.Result, len(marking.Rows))
	for i, row := range marking.Rows {
		results[i], err = marking.Mark(g, row)
		if err != nil {
			return nil, err
		}
	}
	var text bytes.Buffer
	out := marksheet.New(&text, "json", g.Lang, x, slices.Concat(summary, g.ToolchainWarnings(x), marking.Warnings), marking.Unmarked)
	for _, result := range results {
		out.Add(result)
	}
	err = out.Close()
	return text.Bytes(), err
}

func operand(name string, files map[string][]byte) class.Operand {
	o := class.Operand{Name: name}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		o.Files = append(o.Files, class.InMemory(cmp.Or(path, "unnamed"), files[path]))
	}
	return o
}

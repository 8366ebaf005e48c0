package api

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"

	"glasslink/examples/exercises"
	"glasslink/internal/homework"
	"glasslink/internal/homework/report"
	"glasslink/internal/lang"
)

type checkRequest struct {
	BuiltIn    string            `json:"builtIn"`
	Exercise   map[string][]byte `json:"exercise"`
	Submission map[string][]byte `json:"submission"`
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
	case request.Submission == nil:
		return nil, badRequest("submission is missing")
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

	bundle := homework.Bundle{Name: "submission"}
	for _, name := range slices.Sorted(maps.Keys(request.Submission)) {
		bundle.Entries = append(bundle.Entries, homework.InMemory(name, request.Submission[name]))
	}
	work := bundle.Read(x)
	if request.Number != "" {
		work.Set("number", request.Number)
	}
	g := &homework.Grader{Lang: l, Fetch: r.Fetch, Pause: r.Pause}
	result, err := g.Grade(x, work)
	if err != nil {
		return nil, unusable(l, err)
	}
	var body bytes.Buffer
	out := report.New(&body, "json", l, x, g.Warnings(x))
	out.Add(result)
	_ = out.Close() // a Buffer gives no error
	return body.Bytes(), nil
}

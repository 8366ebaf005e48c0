package marksheet

import (
	"encoding/json"
	"strings"

	"glasslink/internal/homework"
)

const jsonVersion = 1

type jsonResult struct {
	Submission string         `json:"submission"`
	Number     string         `json:"number"`
	Name       string         `json:"name"`
	Score      float64        `json:"score"`
	Points     float64        `json:"points"`
	Notes      []string       `json:"notes"`
	Questions  []jsonQuestion `json:"questions"`
	Files      []string       `json:"files"`
}

type jsonUnmarked struct {
	File   string `json:"file"`
	Reason string `json:"reason"`
}

type jsonQuestion struct {
	ID     string     `json:"id"`
	Kind   string     `json:"kind"`
	Score  float64    `json:"score"`
	Points float64    `json:"points"`
	Items  []jsonItem `json:"items"`
}

type jsonItem struct {
	Label  string          `json:"label"`
	Status homework.Status `json:"status"`
	Slip   string          `json:"slip,omitempty"`
	Hint   string          `json:"hint,omitempty"`
	Detail string          `json:"detail,omitempty"`
}

func encode(value any) []byte {
	data, _ := json.Marshal(value) // strings and finite numbers cannot fail
	return data
}

func beginJSON(r *Report) {
	r.printf(`{"version":%d,"exercise":%s,"warnings":%s,"results":[`, jsonVersion, encode(r.exercise.ID), encode(r.warnings))
}

func addJSON(r *Report, result *homework.Result) {
	out := jsonResult{result.Source, result.Number, result.Name, result.Score, result.Points, r.sayAll(result.Notes), nil, append([]string{}, result.Files...)}
	for _, mark := range result.Marks {
		q := jsonQuestion{mark.ID, mark.Kind, mark.Score, mark.Points, nil}
		for _, v := range mark.Verdicts {
			q.Items = append(q.Items, jsonItem{v.Label.In(r.lang), v.Status, v.Slip, v.Hint.In(r.lang), v.Detail})
		}
		out.Questions = append(out.Questions, q)
	}
	if r.count > 0 {
		r.printf(",")
	}
	r.printf("\n%s", encode(out))
}

func endJSON(r *Report) {
	unmarked := []jsonUnmarked{}
	for _, file := range r.unmarked {
		unmarked = append(unmarked, jsonUnmarked{file.Path, file.Reason.In(r.lang)})
	}
	r.printf("\n],\"unmarked\":%s}\n", encode(unmarked))
}

// addGradescope writes results.json. Students read it, so it keeps to the exercise's settings.
func addGradescope(r *Report, result *homework.Result) {
	visibility := "visible"
	if !r.exercise.Verdicts {
		visibility = "after_published"
	}
	var tests []map[string]any
	for _, mark := range result.Marks {
		faults, status := r.faults(mark, r.exercise.Hints), "passed"
		if len(faults) > 0 {
			status = "failed"
		}
		tests = append(tests, map[string]any{
			"name": mark.Kind, "number": mark.ID, "score": mark.Score, "max_score": mark.Points, "status": status,
			"output": strings.Join(faults, "\n"), "output_format": "text", "visibility": visibility,
		})
	}
	r.printf("%s\n", encode(map[string]any{
		"score": result.Score, "tests": tests, "output": strings.Join(append(r.warnings, r.sayAll(result.Notes)...), "\n"), "output_format": "text",
	}))
}

// addAutolab writes feedback for the student, then the line of scores, which has to be the last.
func addAutolab(r *Report, result *homework.Result) {
	r.text(result, r.exercise.Verdicts, r.exercise.Hints)
	scores := map[string]float64{}
	for _, mark := range result.Marks {
		scores[mark.ID] = mark.Score
	}
	r.printf("%s\n", encode(map[string]any{"scores": scores}))
}

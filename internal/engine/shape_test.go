package engine

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/yuin/goldmark/ast"

	"glasslink/examples"
	"glasslink/internal/lesson"
)

// A shape is what the two languages of a step must share, beyond its commands and pointers.
type shape struct {
	Figures []lesson.Figure
	Right   [][]bool // of each choice of each prediction
	HasRule bool
}

func shapesOf(steps []lesson.Step) (shapes []shape) {
	for _, step := range steps {
		s := shape{Figures: step.Figures, Right: make([][]bool, len(step.Predictions)), HasRule: len(step.Answer) > 0}
		for i, choices := range step.Predictions {
			for _, choice := range choices {
				s.Right[i] = append(s.Right[i], choice.Right)
			}
		}
		shapes = append(shapes, s)
	}
	return shapes
}

func TestEveryLessonHasAFigureReasonsAndARecap(t *testing.T) {
	for _, example := range examples.All() {
		english, chinese := lesson.Parse(example.Lesson.English), lesson.Parse(example.Lesson.Chinese)
		if diff := cmp.Diff(shapesOf(english), shapesOf(chinese)); diff != "" {
			t.Errorf("%s: the languages differ:\n%s", example.ID, diff)
		}
		wantWhole(t, example.ID, english, "Recap", "Exercise.")
		wantWhole(t, example.ID, chinese, "小结", "练习。")
	}
}

func wantWhole(t *testing.T, id string, steps []lesson.Step, recap, exercise string) {
	t.Helper()
	if !slices.ContainsFunc(steps, func(s lesson.Step) bool { return len(s.Figures) > 0 }) {
		t.Fatalf("%s has no figure", id)
	}
	for _, step := range steps {
		for _, f := range step.Figures {
			if len(f.Shows) == 0 {
				t.Errorf("%s, %s: figure:%s has no title, so nothing checks it", id, step.Title, f.Address)
			}
		}
		for _, choices := range step.Predictions {
			if !slices.ContainsFunc(choices, func(c lesson.Choice) bool { return c.Right }) {
				t.Errorf("%s, %s: no choice is right", id, step.Title)
			}
			if slices.ContainsFunc(choices, func(c lesson.Choice) bool { return !c.Right && c.Reason == nil }) {
				t.Errorf("%s, %s: a wrong choice has no reason", id, step.Title)
			}
		}
	}
	last := steps[len(steps)-1]
	if last.Title != recap || !slices.ContainsFunc(last.Question, func(block ast.Node) bool { return strings.HasPrefix(last.Text(block), exercise) }) {
		t.Errorf("%s does not end with “%s” and “%s”", id, recap, exercise)
	}
}

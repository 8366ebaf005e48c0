package examples_test

import (
	"slices"
	"testing"

	"glasslink/examples"
	"glasslink/examples/exercises"
	"glasslink/internal/homework/practice"
)

func TestTheCourseMapsEveryLessonAndExercise(t *testing.T) {
	var lessons, set, practised []string
	for _, part := range examples.Course() {
		if part.Title.English == "" || part.Title.Chinese == "" {
			t.Errorf("the part %q lacks a language", part.Title)
		}
		for _, unit := range part.Lessons {
			for _, need := range unit.Needs {
				if !slices.Contains(lessons, need) {
					t.Errorf("%s needs %s, which does not come before it", unit.ID, need)
				}
			}
			lessons, set, practised = append(lessons, unit.ID), append(set, unit.Exercises...), append(practised, unit.Practice...)
		}
	}
	var inRows []string
	for _, example := range examples.All() {
		inRows = append(inRows, example.ID)
	}
	if !slices.Equal(lessons, inRows) {
		t.Errorf("the course has the lessons\n%v\nand by their rows the examples are\n%v", lessons, inRows)
	}
	distinct := func(ids []string) []string { return slices.Compact(slices.Sorted(slices.Values(ids))) }
	if got, want := distinct(slices.Concat(set, practised)), distinct(slices.Concat(exercises.IDs(), practice.Topics)); !slices.Equal(got, want) {
		t.Errorf("the course sets\n%v\nand the exercises and practice topics are\n%v", got, want)
	}
}

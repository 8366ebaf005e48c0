package catalogue

import (
	"testing"

	"glasslink/internal/view/frame"
)

func TestAnExerciseIsListedAsItOpens(t *testing.T) {
	for _, listed := range builtInExercises() {
		item := listed.item()
		if item.Title != listed.Title || frame.BuiltInExercise+item.Exercise.ID != listed.ID {
			t.Errorf("%s is listed as %v, and opens as %s, %v", listed.ID, listed.Title, item.Exercise.ID, item.Title)
		}
	}
}

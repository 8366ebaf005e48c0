package examples

import (
	_ "embed"
	"sync"

	"github.com/BurntSushi/toml"
)

//go:embed course.toml
var courseText string

// A Part is a run of lessons on one subject.
type Part struct {
	Title   Text
	Lessons []Unit
}

// A Unit is a lesson's place in the course. All that it holds are IDs.
type Unit struct {
	ID        string   // of the lesson's example
	Needs     []string // earlier lessons
	Exercises []string
	Practice  []string
}

var course = sync.OnceValue(func() []Part {
	var file struct{ Part []Part }
	must(toml.Decode(courseText, &file))
	return file.Part
})

// Course gives the built-in lessons in their order. The caller must not change what it gets.
func Course() []Part { return course() }

// UnitOf gives a built-in lesson's place in the course, and its number from 1. For any other ID the number is 0.
func UnitOf(id string) (unit Unit, number int) {
	for _, part := range Course() {
		for _, unit := range part.Lessons {
			number++
			if unit.ID == id {
				return unit, number
			}
		}
	}
	return Unit{}, 0
}

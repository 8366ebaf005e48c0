package engine

import (
	"strings"
	"testing"

	"glasslink/internal/view"
	"glasslink/internal/view/course"
	"glasslink/internal/view/frame"
)

func TestALessonIsDoneWhenEveryAnswerHasBeenSeen(t *testing.T) {
	v := arriveAt(t, "lesson=library-order&step=1")
	steps := len(v.engine.desk.Steps())
	for step := range steps {
		v.do(frame.LessonVerb.With(frame.Stepping{Value: "library-order", Step: step + 1}))
	}
	v.want("lesson", "Link order: a chain", "Practice: link order")
	v.press("Course")
	v.want("home", "0 of", "Go on with “A library before its user”")
	for step := range steps {
		v.do(frame.LessonVerb.With(frame.Stepping{Value: "library-order", Step: step + 1}))
		v.do(course.RevealVerb.Plain())
	}
	v.perform("reset-now")
	other := v.open("page=course")
	other.want("home", "A library before its user done", "lessons done")
	other.wantNo("home", "0 of", "Go on with “A library before its user”")
}

func TestEveryPlaceCanBeReturnedTo(t *testing.T) {
	v := begin(t, nil)
	var places []string
	for _, a := range []view.Action{
		view.Open("layout"), view.Do("pane", "value", "course"), view.Do("lesson", "value", "merging", "step", "2"), view.Open("file"),
		view.Do("example", "value", "practice-symbols"), view.Open("overview"), view.Do("empty"),
	} {
		reply := v.send(a)
		v.finish(reply)
		places = append(places, reply.Place)
	}
	want := "lesson=static-library&view=layout page=course lesson=merging&step=2 lesson=merging&step=2&view=file " +
		"lesson=practice-symbols lesson=practice-symbols&view=overview desk="
	if got := strings.Join(places, " "); got != want {
		t.Fatalf("the places are\n%s\nand not\n%s", got, want)
	}
	for _, from := range places {
		for _, to := range places {
			v.perform("return", "value", from)
			if got := v.send(returnVerb.With(view.Typed{Value: to})).Place; got != to {
				t.Errorf("going from %s to %s led to %s", from, to, got)
			}
		}
	}
	for _, place := range places[:6] {
		if got := arriveAt(t, place).send(stepVerb.Plain()).Place; got != place {
			t.Errorf("the address #%s opens %s", place, got)
		}
	}
	v.perform("return", "value", "desk=lesson-removed")
	v.want("result", "taken off the list")
}

package engine

import (
	"fmt"
	"testing"

	"glasslink/internal/homework"
	"glasslink/internal/homework/homeworktest"
	"glasslink/internal/homework/practice"
	"glasslink/internal/view/frame"
)

func TestNmsLettersKeepTheirCaseInThePage(t *testing.T) {
	v := begin(t, nil)
	v.perform("example", "value", frame.BuiltInExercise+"symbols-nm")
	v.give(homework.AnswersName, homeworktest.Solution(t, "symbols-nm")[homework.AnswersName])
	v.perform("answer", "blank", "1.visits.nm", "value", "B")
	v.perform("check")
	v.want("view", "8 of 9", "Case matters to nm")
	v.perform("answer", "blank", "1.visits.nm", "value", "b")
	v.perform("check")
	v.want("view", "9 of 9")
}

func TestShowMeLinksTheProgramWhoseTableIsAskedAbout(t *testing.T) {
	v := begin(t, nil)
	v.perform("example", "value", frame.BuiltInExercise+"symbols-program")
	v.perform("answer", "blank", "2.hours.entry", "value", "no")
	v.perform("answer", "blank", "1.tickets.module", "value", "main.o")
	v.perform("check")
	v.press("Show me")
	v.want("view", "prog", "tickets", "_start")
}

func TestAnExerciseWithNoFilesIsMarkedInThePage(t *testing.T) {
	v := begin(t, nil)
	v.perform("example", "value", frame.BuiltInExercise+"relocation-numbers")
	v.perform("answer", "blank", "3.symbol-address", "value", "0x8049020")
	v.perform("answer", "blank", "4.addend", "value", "8")
	v.perform("check")
	v.want("view", "1 of 7", "the sign is wrong")
	v.wantNoButton("Show me")
}

func TestEachPracticeTopicIsMarkedInThePage(t *testing.T) {
	for _, topic := range practice.Topics {
		x, v := practice.Make(topic, 42), begin(t, nil)
		sheets, err := new(homework.Grader).PoseAll(x)
		if err != nil {
			t.Fatal(err)
		}
		v.perform("example", "value", frame.Practice+topic)
		v.perform("practise", "value", "42")
		for blank, key := range homework.Key(sheets).Answers {
			v.perform("answer", "blank", blank, "value", key)
		}
		v.perform("check")
		v.want("view", fmt.Sprintf("%v of %[1]v points", x.Points()))
	}
}

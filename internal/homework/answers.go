package homework

import (
	"fmt"
	"strings"

	"glasslink/internal/display"
	"glasslink/internal/lang"
)

// AnswersFile writes answers.txt: the questions as comments, and a line for each blank.
func AnswersFile(l lang.Lang, x *Exercise, sheets []*Sheet, work *Submission) []byte {
	var out strings.Builder
	comment := func(text string) {
		for line := range strings.Lines(strings.TrimSpace(text)) {
			fmt.Fprintln(&out, strings.TrimSpace("# "+line)) // code keeps its indentation
		}
	}
	line := func(key, text string) { fmt.Fprintln(&out, strings.TrimSpace(key+" = "+text)) }
	number := work.Number
	if number == "" {
		number = YourNumber.In(l)
	}
	comment(Fill(x.Title.In(l), number))
	comment(Fill(x.Intro.In(l), number))
	line("version", fmt.Sprint(formatVersion))
	line("name", work.Name)
	line("number", work.Number)
	for _, s := range sheets {
		out.WriteString("\n")
		comment(s.Heading().In(l) + " " + Fill(s.Text.In(l), number))
		comment(s.Task.In(l))
		if s.Line != "" {
			comment("$ " + Fill(s.Line, number))
		}
		for _, fact := range s.Facts {
			comment(fact.Name.In(l) + ": " + display.Printable(fact.Value))
		}
		if s.Goal != "" {
			comment(MustPrint.In(l) + ": " + Fill(s.Goal, number))
		}
		for _, edit := range s.Edits {
			if edit.Sections != nil {
				comment(MayChange.In(l) + ": " + edit.File + " " + strings.Join(edit.Sections, " "))
			}
		}
		for _, item := range s.Items {
			for _, blank := range item.Blanks {
				switch {
				case blank.Style == OneOf || blank.Style == AnyOf:
					for _, choice := range blank.Choices {
						comment(choice.Value + ". " + choice.Label.In(l))
					}
				case blank.Style == InSource:
					comment(display.Printable(blank.Place + ": " + blank.Before + "[ ? ]" + blank.After))
					comment(Say(lang.M("One of: %s", "可填：%s"), blank.choiceList()).In(l))
				case len(item.Blanks) == 1:
					comment(item.Label.In(l))
				}
				line(blank.ID, work.answer(blank.ID))
			}
		}
		if work.isKey {
			comment(s.reason)
		}
	}
	return []byte(out.String())
}

// Words that the page and answers.txt share.
var (
	YourNumber = lang.M("‹your number›", "‹你的学号›")
	MustPrint  = lang.M("It must print", "应当输出")
	MayChange  = lang.M("You may change", "允许修改")
)

// Heading names a question, with its points.
func (q *Question) Heading() *Phrase {
	return Say(lang.M("%s [%v].", "%s（%v 分）"), q.Name(), q.Points)
}

// Name is "Question 2", or an ID that the teacher chose, such as "phase2".
func (q *Question) Name() *Phrase {
	if q.ID[0] > '9' {
		return verbatim(q.ID)
	}
	return Say(lang.M("Question %s", "第 %s 题"), q.ID)
}

// Key gives the computed answers, as a submission. AnswersFile adds to it why a build fails.
func Key(sheets []*Sheet) *Submission {
	key := newSubmission("")
	key.isKey = true
	for _, s := range sheets {
		if s.findKey != nil {
			s.findKey()
		}
		for _, item := range s.Items {
			for _, blank := range item.Blanks {
				key.Answers[blank.ID] = blank.Key
			}
		}
	}
	return key
}

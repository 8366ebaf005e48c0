package engine

import (
	"fmt"
	"net/url"

	"glasslink/examples"
	"glasslink/internal/lang"
	"glasslink/internal/lesson"
	"glasslink/internal/view"
	"glasslink/internal/view/course"
	"glasslink/internal/view/figure"
)

// A PublishedStep is a step of a lesson for a page with no script.
type PublishedStep struct {
	Title string // plain text
	// HTML is the step without its title. It is styled inside an element of the class "lesson".
	HTML string
	// Address opens the step in the playground.
	Address string
}

// Publish takes a lesson through in a language, and gives each step with its real outputs and figures.
// playground is the playground's address, as seen from the page that will hold the steps, and that page's
// folder must have glossary.html. If the rehearsal has no pack, a command that needs one is given with no output.
func (r *Rehearsal) Publish(example examples.Example, l lang.Lang, playground string) (steps []PublishedStep, err error) {
	r.send(view.Do("language", "value", l.Tag()))
	defer r.send(view.Do("language", "value", lang.English.Tag()))
	for i, step := range lesson.Parse(example.Lesson.In(l)) {
		r.engine.openFresh(example)
		taken := course.Printed{
			Outputs: make([]string, len(step.Commands)), Results: map[int]figure.Source{}, Glossary: "glossary.html",
			Playground: fmt.Sprintf("%s#lesson=%s&step=%d&lang=%s", playground, url.QueryEscape(example.ID), i+1, l.Tag()),
		}
		for n, command := range step.Commands {
			if command.NeedsPack && r.pack == nil {
				break
			}
			r.send(view.Run(command.Line))
			outcome := r.engine.outcomeIn(l)
			if outcome.Stopped || outcome.LackedPack || outcome.Status != command.Status {
				return nil, fmt.Errorf("%s, step %d: “%s” does not end as the lesson says:\n%s", example.ID, i+1, command.Line, outcome.Printed)
			}
			taken.Outputs[n], taken.Results[n+1] = outcome.Printed, r.engine.desk.Result()
		}
		c := r.engine.desk.Context(l, "")
		c.Static, c.Memory = true, nil
		steps = append(steps, PublishedStep{step.Title, markupOf(course.Print(c, &step, taken)), taken.Playground})
	}
	return steps, nil
}

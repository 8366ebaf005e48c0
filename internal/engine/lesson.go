package engine

import (
	"glasslink/internal/view"
	"glasslink/internal/view/frame"
	"glasslink/internal/view/source"
)

// openLesson opens an example at a step of its lesson, counted from 1, or with 0 at its introduction.
func (x *exchange) openLesson(id string, step int) {
	if x.postpones(x.itemOrFirst(id), func(x *exchange) { x.openLesson(id, step) }) {
		return
	}
	visited := x.desk != nil && x.desk.Item.ID == id || x.openAsLeft(x.itemOrFirst(id), nil)
	x.openStep(step)
	if !visited && x.desk.Lesson().Step == 0 {
		x.begin()
	}
	x.showDesk()
}

func (x *exchange) openStep(step int) {
	x.desk.OpenStep(step)
	if at := x.desk.Lesson(); at.Step > 0 {
		if name := at.Steps[at.Step-1].FirstSource(); name != "" {
			x.actAs(source.View, func(a *view.Acting) { source.Keep(a, name) })
		}
		x.showLine()
		x.screen.View, x.screen.pointed = "", 0
		x.screen.concealed = false // a step hides its own answer, so hide-result is not needed
		x.screen.showPane(frame.LessonPane)
	}
}

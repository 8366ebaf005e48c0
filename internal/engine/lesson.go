package engine

import (
	"cmp"

	"glasslink/internal/lang"
	"glasslink/internal/view"
	"glasslink/internal/view/course"
	"glasslink/internal/view/frame"
)

var msgNotYet = lang.M("The lesson points at %s, which is not here now. Run this step's command, or reset the example.", "课程指向 %s，但现在找不到它。请先运行这一步的命令，或者重置示例。")

// openLesson opens an example at a step of its lesson, counted from 1, or with 0 at its introduction.
func (x *exchange) openLesson(id string, step int) {
	visited := x.desk != nil && x.desk.Item.ID == id || x.openAsLeft(x.itemOrFirst(id), nil)
	x.openStep(step)
	if !visited && x.desk.Lesson().Step == 0 {
		x.begin()
	}
}

func (x *exchange) openStep(step int) {
	x.desk.OpenStep(step)
	if x.desk.Lesson().Step > 0 {
		x.showLine()
		x.screen.View, x.screen.pointed = "", 0
		x.screen.concealed = false // a step hides its own answer, so hide-result is not needed
		x.screen.showPane(frame.LessonPane)
	}
}

// point follows a pointer from the lesson into a view.
func (x *exchange) point(address view.Typed) {
	x.screen.showPane(frame.ViewsPane)
	target := course.Aim(x.context(), address.Value)
	if target.Missing != "" || findView(target.View).ID != target.View {
		x.screen.notify(msgNotYet, cmp.Or(target.Missing, target.View))
		return
	}
	x.screen.View, x.desk.Selection, x.desk.States[target.View] = target.View, target.Selection, target.State
	x.screen.pointed++
	// A lesson may come from anyone, so its pointers change no files.
	switch effect, _ := view.EffectOf(target.Action); {
	case target.Action == view.TraceVerb.Name():
		x.desk.Trace()
	case effect != view.Edits:
		x.work() // the last run may have to be made again first
		x.actInView(view.Do(target.Action))
	}
}

package engine

import (
	"cmp"
	"strings"

	"glasslink/examples"
	"glasslink/internal/engine/runner"
	"glasslink/internal/lang"
	"glasslink/internal/scene"
	"glasslink/internal/view"
	"glasslink/internal/view/course"
	"glasslink/internal/view/frame"
)

// This file follows a lesson's pointers. The words of one are about the command before it, so that must be the one that is shown.

var (
	msgNotYet       = lang.M("The lesson points at %s, which is not here now. Run this step's command, or reset the example.", "课程指向 %s，但现在找不到它。请先运行这一步的命令，或者重置示例。")
	msgOtherCommand = lang.M("The lesson's words here are about another command: %s", "课文在这里讲的是另一条命令：%s")
	msgRunAndShow   = lang.M("Run it and show", "运行并显示")
)

// A pendingPointer is followed once a command, and then some more lines, have run.
type pendingPointer struct {
	address string // "" if the lines are run only for a figure
	command *runner.Command
	lines   []string
}

// point follows a pointer from the lesson into a view.
func (x *exchange) point(p course.Pointing) {
	wasWaiting := x.pointer != nil
	x.pointer = nil
	if p.After == 0 || !course.IsOfResult(p.Value, x.desk.Item.Files) {
		x.arrive(p.Value)
		return
	}
	lines, isOwn := x.desk.LinesToRun(p.After)
	// The student's own result is not replaced unasked, and no command is run unasked for a lesson that may come from anyone.
	isBuiltIn := x.desk.Item.Snapshot == nil && !strings.HasPrefix(x.desk.Item.ID, examples.AddedPrefix)
	if len(lines) > 0 && !p.MayRun && (isOwn || !isBuiltIn) {
		p.MayRun = true
		x.screen.notices = append(x.screen.notices, frame.Notice{Message: msgOtherCommand, Args: []any{strings.Join(lines, "; ")}, Offer: course.PointVerb.With(p), Label: msgRunAndShow})
		if isOwn {
			x.arrive(p.Value)
		}
		return
	}
	state := x.desk.Command().State()
	isComing := wasWaiting || !isOwn && (state == scene.Running || state == scene.Fetching)
	if len(lines) == 0 && !isComing {
		x.arrive(p.Value)
		return
	}
	x.runForPointer(p.Value, lines)
}

// runForFigure runs the commands whose result a figure draws, and stays in the lesson.
func (x *exchange) runForFigure(d course.Drawing) {
	if lines := x.desk.LinesForResult(d.After); len(lines) > 0 {
		x.runForPointer("", lines)
	}
}

// runForPointer starts the first of some lines, if there is one, and leaves the pointer to wait for the command.
func (x *exchange) runForPointer(address string, lines []string) {
	if len(lines) > 0 {
		x.run(view.Line{Value: lines[0], Show: true})
		lines = lines[1:]
	}
	if address == "" {
		x.screen.showPane(frame.LessonPane)
	}
	x.pointer = &pendingPointer{address, x.desk.Command(), lines}
}

// resumePointer goes on with a pending pointer once its command has ended. It is given up if that was stopped or replaced.
func (x *exchange) resumePointer() {
	p := x.pointer
	if p == nil || p.command.State().UnderWay() {
		return
	}
	x.pointer = nil
	switch {
	case p.command != x.desk.Command() || p.command.State() != scene.Ended:
	case len(p.lines) > 0:
		x.runForPointer(p.address, p.lines)
	case p.address != "":
		x.arrive(p.address)
	}
}

// arrive opens the place that a pointer names.
func (x *exchange) arrive(address string) {
	target := course.Aim(x.context(), address)
	if target.Missing != "" || findView(target.View).ID != target.View {
		x.screen.notify(msgNotYet, cmp.Or(target.Missing, target.View))
		return
	}
	x.screen.showView(target.View)
	x.desk.Selection, x.desk.States[target.View] = target.Selection, target.State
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

package desk

import (
	"glasslink/internal/lesson"
	"glasslink/internal/scene"
	"glasslink/internal/view/frame"
)

// lessonState is where the student is in the lesson.
type lessonState struct {
	step     int // from 1; 0 while the lesson is closed
	progress lesson.Progress
	probed   bool // the page has been asked whether it has the pack that the step needs
	results  results

	text  string // the Markdown from which steps was parsed
	steps []lesson.Step
}

// Steps is the desk's lesson, in the reader's language.
func (d *Desk) Steps() []lesson.Step {
	if text := d.Item.Lesson.In(d.workspace.Lang); text != d.lesson.text {
		d.lesson.text, d.lesson.steps = text, lesson.Parse(text)
	}
	return d.lesson.steps
}

// Lesson is where the student stands.
func (d *Desk) Lesson() frame.Lesson {
	steps := d.Steps()
	return frame.Lesson{Steps: steps, Step: min(d.lesson.step, len(steps)), Progress: d.lesson.progress, NoPack: d.workspace.LacksPack(), Results: d.results()}
}

// openStep gives the step that is open, or nil.
func (d *Desk) openStep() *lesson.Step {
	if steps := d.Steps(); min(d.lesson.step, len(steps)) > 0 {
		return &steps[min(d.lesson.step, len(steps))-1]
	}
	return nil
}

// OpenStep goes to a step, counted from 1, or with 0 closes the lesson. It clears the last result, which
// might give away the step's prediction, and removes the files that the lesson's commands have made.
func (d *Desk) OpenStep(step int) {
	step = min(max(step, 0), len(d.Steps()))
	if step == 0 {
		d.lesson = lessonState{}
		return
	}
	d.Restore(scene.Scene{Step: step, Lasting: d.Lasting.Values()})
	d.Folder.Tidy()
}

// LinesToRun gives the commands that must run before the page shows what the open step's first count commands
// make. isOwn says that what it shows now comes from a command of the student's own.
func (d *Desk) LinesToRun(count int) (lines []string, isOwn bool) {
	step := d.openStep()
	if step == nil || count < 1 || count > len(step.Commands) {
		return nil, false
	}
	latest := ""
	if state := d.command.State(); state == scene.Ended || state.UnderWay() {
		latest = d.command.Line()
	}
	if latest != "" && !d.isLessonLine(latest) && d.link != nil && d.link.line != "" {
		latest = d.link.line // a command such as ls leaves the views as they were
	}
	for _, command := range step.Commands[:count] {
		lines = append(lines, command.Line)
		if command.Line == latest {
			lines = nil
		}
	}
	return lines, latest != "" && !d.isLessonLine(latest)
}

// Pick notes the student's choice in a prediction.
func (d *Desk) Pick(prediction, choice int) {
	d.lesson.progress = d.lesson.progress.Pick(prediction, choice)
}

// Reveal shows the open step's answer.
func (d *Desk) Reveal() { d.lesson.progress.Revealed = true }

// revealIfAnswered reveals the step's answer if the line that has just ended is the one that the step asks for.
func (d *Desk) revealIfAnswered(line string) {
	if step := d.openStep(); step != nil && step.IsAnsweredBy(line) && !(step.Trial().NeedsPack && d.workspace.LacksPack()) {
		d.Reveal()
	}
}

// probe finds out whether there is a pack, so that a step which needs one says so before it is tried.
func (d *Desk) probe() (began bool) {
	if step := d.openStep(); step == nil || !step.NeedsPack || d.lesson.probed {
		return false
	}
	d.lesson.probed = true
	d.Runner.Start(d.workspace.StartProbe().Task)
	return true
}

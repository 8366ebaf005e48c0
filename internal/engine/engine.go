// Package engine answers the requests that every front end makes, and replies with the parts of
// the page that changed. What is true at any moment belongs to its parts:
//
//   - store holds what the browser keeps;
//   - catalogue lists what can be opened;
//   - desk is what is open: its files are in a folder, and its long work in a runner;
//   - screen is how it is shown.
//
// A request is one action, then a slice of any long work, then a drawing, and then what changed is
// stored. The actions are all in the table in actions.go.
package engine

import (
	"fmt"
	"time"

	"glasslink/internal/engine/catalogue"
	"glasslink/internal/engine/desk"
	"glasslink/internal/engine/runner"
	"glasslink/internal/engine/store"
	"glasslink/internal/engine/wire"
	"glasslink/internal/lang"
	"glasslink/internal/task"
	"glasslink/internal/view"
	"glasslink/internal/view/exercise"
	"glasslink/internal/view/frame"
	"glasslink/internal/view/source"
	"glasslink/internal/workspace"
)

var msgFault = lang.M("glasslink met a fault of its own (%s). Your files are as they were.", "glasslink 自身出现故障（%s）。你的文件没有丢失。")

const (
	// redrawEvery is how often the page is drawn while long work goes on.
	redrawEvery = 100 * time.Millisecond
	packFolder  = "pack/" // relative to the site's root
)

// Engine is one tab's session. It is not safe for concurrent use.
type Engine struct {
	course    func(index []byte) catalogue.Course
	store     *store.Store
	catalogue *catalogue.Catalogue
	workspace *workspace.Workspace
	desk      *desk.Desk
	screen    screen
	tab       tab
	pointer   *pendingPointer // nil unless a lesson's pointer waits for a command
	awaited   *pendingVisit   // nil unless an address's file is being fetched
	// postponed waits for built-in items to be fetched, and unfetched for the student to ask again.
	postponed, unfetched []postponed
	// openings are the ways left to open the first desk, best first.
	openings []func(*exchange)

	accelerator workspace.Accelerator // nil unless the host can run WebAssembly
	warming     runner.Runner
	savesData   bool
}

// An exchange is one request, while it is being answered.
type exchange struct {
	*Engine
	files []wire.File
	reply *wire.Reply
}

// New makes an engine. Its first request must be "start".
func New() *Engine {
	return newEngine(func([]byte) catalogue.Course { return catalogue.WholeCourse() })
}

// NewFetching makes an engine that fetches each built-in lesson and exercise when it is first opened. Its
// "start" request must come with the site's wire.CourseIndex.
func NewFetching() *Engine { return newEngine(catalogue.ListedCourse) }

func newEngine(course func(index []byte) catalogue.Course) *Engine {
	return &Engine{course: course, screen: screen{drawn: map[string]string{}, memos: map[string]memo{}}}
}

// WithAccelerator has the pack's compilers run from their translations. It must come before the first request.
func (e *Engine) WithAccelerator(a workspace.Accelerator) *Engine {
	e.accelerator = a
	return e
}

// Handle does what a request asks, and then one slice of any long work.
func (e *Engine) Handle(request wire.Request) *wire.Reply {
	x, action := &exchange{e, request.Files, &wire.Reply{}}, view.ParseAction(request.Action)
	if e.store == nil {
		x.start(startVerb.Read(action))
	} else {
		x.guarded(func() { x.act(action) })
	}
	if !x.openFirstDesk() {
		x.askForItems()
		x.reply.Starting = true
		return x.reply
	}
	x.guarded(x.work)
	x.guarded(x.resumePointer)
	if action.Verb != stepVerb.Name() || !x.isWorking() || time.Since(e.screen.drawnAt)+x.desk.Runner.Asleep() >= redrawEvery {
		x.guarded(func() { x.prepare(x.openView()) })
		if x.screen.hasEditor() {
			x.guarded(func() { x.prepare(source.View) })
		}
		x.save()
		x.draw()
	}
	x.askForFiles()
	x.reply.Working, x.reply.Pause = x.isWorking(), x.desk.Runner.Asleep()
	x.reply.Settled = x.isSettled()
	x.reply.Language, x.reply.Theme, x.reply.Title = e.screen.lang.Tag(), e.screen.Theme, frame.Title(e.screen.lang, e.screen.pane(), e.desk.Item.Example, e.desk.Lesson().Step)
	x.reply.Place = x.place()
	x.reply.Pane, x.reply.Lecture = string(e.screen.pane()), e.screen.Lecture != ""
	x.reply.Keep, x.reply.Forget = e.store.Flush()
	return x.reply
}

// catchPanic runs work, and returns the text of its panic or "". In wasm, an uncaught panic would end the engine.
func catchPanic(work func()) (fault string) {
	defer func() {
		if cause := recover(); cause != nil {
			fault = fmt.Sprint(cause)
		}
	}()
	work()
	return ""
}

func (x *exchange) guarded(work func()) {
	if fault := catchPanic(work); fault != "" {
		x.screen.notify(msgFault, fault)
	}
}

// work runs one slice of the current task. When there is no task, it starts background work, such as
// remaking a stored link or preparing an exercise.
func (x *exchange) work() {
	x.giveWay()
	x.desk.Step()
	for x.desk.Runner.Idle() {
		if x.screen.concealed || !x.desk.Resume(x.openView().OfRun) {
			x.prepare(exercise.View)
		}
		if x.desk.Runner.Idle() {
			x.warming.Step()
			return
		}
		x.giveWay()
		x.desk.Step()
	}
}

func (x *exchange) isWorking() bool { return x.busyRunner().State() == task.Running }

// isSettled leaves out the warming, which the student has not asked for.
func (x *exchange) isSettled() bool {
	_, waits := x.desk.Runner.Wanted()
	return !waits && x.desk.Runner.State() != task.Running && len(x.postponed) == 0 && x.awaited == nil
}

// askForFiles has the front end fetch what the tasks wait for.
func (x *exchange) askForFiles() {
	x.askForItems()
	if x.awaited != nil {
		x.reply.Fetch = append(x.reply.Fetch, wire.Wanted{Address: x.awaited.file})
	}
	if wanted, waits := x.busyRunner().Wanted(); waits {
		x.reply.Fetch = append(x.reply.Fetch, wire.Wanted{Address: packFolder + wanted.Name, Size: wanted.Size, Unpacked: wanted.Unpacked})
	}
}

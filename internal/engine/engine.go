// Package engine answers the requests that every front end makes. It holds the student's
// workspaces and the latest link, and replies with the parts of the page that changed.
package engine

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/examples"
	"glasslink/internal/engine/wire"
	"glasslink/internal/homework"
	"glasslink/internal/lang"
	"glasslink/internal/task"
	"glasslink/internal/view"
	"glasslink/internal/view/frame"
	"glasslink/internal/workspace"
)

var msgFault = lang.M("glasslink met a fault of its own (%s). Your files are as they were.", "glasslink 自身出现故障（%s）。你的文件没有丢失。")

// redrawEvery is how often the page is drawn while long work goes on.
const redrawEvery = 100 * time.Millisecond

// Engine is one student's session. It is not safe for concurrent use.
type Engine struct {
	settings  settings
	lang      lang.Lang
	examples  []examples.Example
	desk      *desk
	notices   []frame.Notice
	undo      []view.File // what the latest notice offers back
	workspace *workspace.Workspace
	history   history
	exercises map[string]*homework.Exercise // by the ID of their example

	site      string           // the page's address
	awaited   url.Values       // an address whose file is being fetched
	embedding *frame.Embedding // nil in the playground
	concealed bool             // the opening command waits until the reader asks for its result
	offline   frame.Offline
	shareOpen bool
	copied    struct{ box, link string } // what the Share panel last put on the clipboard

	// task is the long work under way: a command line, or something that a view began.
	task work

	reply   *wire.Reply       // being made
	drawn   map[string]string // the panels that the front end has
	drawnAt time.Time
	kept    map[string][]byte // the state that the front end has
}

// New makes an engine. Its first request must be "start".
func New() *Engine {
	e := &Engine{examples: examples.All(), drawn: map[string]string{}, kept: map[string][]byte{}}
	e.workspace = workspace.New(workspace.Config{Link: e.ld, Runtime: examples.Runtime, FetchPack: true, Compiled: compileStore{e}, Now: time.Now})
	return e
}

// Handle does what a request asks, and then one slice of any long work.
func (e *Engine) Handle(request wire.Request) *wire.Reply {
	e.reply = &wire.Reply{}
	action := view.ParseAction(request.Action)
	if e.desk == nil {
		e.start(action, request.Files)
	} else if fault := attempt(func() { e.act(action, request.Files) }); fault != "" {
		e.notify(msgFault, fault)
	}
	if fault := attempt(e.step); fault != "" {
		e.task, e.desk.command.Running = nil, false
		e.notify(msgFault, fault)
	}
	if action.Verb != "step" || !e.reply.Working || time.Since(e.drawnAt) >= redrawEvery {
		e.prepare()
		e.draw()
		e.keep()
	}
	e.reply.Language, e.reply.Theme, e.reply.Title = e.lang.Tag(), e.settings.Theme, frame.Title(e.lang)
	return e.reply
}

// attempt turns a panic into its text. In wasm one that got out would be a trap.
func attempt(work func()) (fault string) {
	defer func() {
		if cause := recover(); cause != nil {
			fault = fmt.Sprint(cause)
		}
	}()
	work()
	return ""
}

func (e *Engine) step() {
	e.prepareExercise()
	if e.task == nil {
		return
	}
	switch e.task.Step() {
	case task.Running:
		e.reply.Working = true
	case task.NeedsFile:
		e.reply.Working = false
		e.askForFile()
	case task.Done:
		e.task, e.reply.Working = nil, false
		e.prepareExercise()
	}
}

func (e *Engine) stop() {
	if task := e.task; task != nil {
		e.task = nil
		task.Stop()
	}
}

func (e *Engine) notify(m lang.Message, args ...any) {
	e.notices = append(e.notices, frame.Notice{Message: m, Args: args})
}

// keepingNotices does something that the student did not ask for, so it must clear no notice.
func (e *Engine) keepingNotices(work func()) {
	notices := slices.Clone(e.notices)
	e.notices = nil
	work()
	e.notices = append(notices, e.notices...)
}

// context is what the open view sees.
func (e *Engine) context() *view.Context {
	d, id := e.desk, e.openView().ID
	return &view.Context{
		Lang: e.lang, Dir: e.workspace.Place().Dir, Files: e.files(), Link: d.link, Run: e.workspace.LastRun, Printed: d.command.Output, PrintedIn: d.commandDir,
		Selection: d.selection, State: d.states[id], ReadOnly: e.embedding.IsReadOnly(), Only: e.embedding.Chosen(),
		Lasting: d.lasting, Memory: &d.memory, DeskID: d.example.ID, Given: d.example.Files, Origins: d.origins, Dir: e.workspace.Place().Dir,
		Trace: d.trace, StagesLine: e.stagesLine,
	}
}

// draw puts in the reply each panel that differs from what the front end has.
func (e *Engine) draw() {
	c, open := e.context(), e.openView()
	page := &frame.Page{
		Theme: e.settings.Theme, Examples: e.examples, Example: e.desk.example, Changed: e.changed(),
		Views: e.shownViews(), Open: open.ID, Notices: e.notices, Command: e.desk.command,
		Embedding: e.embedding, Concealed: e.concealed, Sharing: e.sharing(), Shared: e.desk.isShared(), MayForget: e.mayForget(), Offline: e.offline,
		Lesson: e.lessonPage(), Lecture: e.settings.Lecture,
	}
	if folder := e.workspace.Dir(); folder != "~" {
		page.Folder = folder
	}
	e.reply.Panels = map[string]string{}
	for id, panel := range frame.Panels {
		e.drawPanel(id, func() g.Node { return panel(c, page) })
	}
	e.drawPanel("view", func() g.Node {
		switch {
		case page.Concealed:
			return frame.Concealed(c, page)
		case len(page.Views) == 0:
			return g.Group{}
		}
		// An ID of its own keeps one view's elements from being patched into another's.
		return h.Div(h.ID("view-"+open.ID), h.Class("view-"+open.ID), e.desk.reveal(), open.Render(c))
	})
	e.drawnAt = time.Now()
}

// drawPanel draws one panel. If that fails, the others still work.
func (e *Engine) drawPanel(id string, panel func() g.Node) {
	var html strings.Builder
	if fault := attempt(func() { _ = panel().Render(&html) }); fault != "" { // a Builder gives no error
		e.drawPanel(id, func() g.Node {
			return h.P(h.Class("notice"), h.Role("alert"), g.Text(lang.Say(e.lang, msgFault, fault)))
		})
	} else if html.String() != e.drawn[id] {
		e.drawn[id], e.reply.Panels[id] = html.String(), html.String()
	}
}

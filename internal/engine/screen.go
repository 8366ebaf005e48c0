package engine

import (
	"cmp"
	"time"

	"glasslink/internal/engine/runner"
	"glasslink/internal/lang"
	"glasslink/internal/view"
	"glasslink/internal/view/frame"
	"glasslink/internal/view/source"
)

// settings is the part of the screen that is stored.
type settings struct {
	Language string     `json:"language"` // "" follows the browser
	Theme    string     `json:"theme"`
	Example  string     `json:"example"`
	View     string     `json:"view"`
	Pane     frame.Pane `json:"pane,omitempty"`
	Lecture  frame.Pane `json:"lecture,omitempty"` // the pane that the lecture began on, or "" if there is none
	Sharing  bool       `json:"sharing,omitempty"` // the Share panel is open
	Manual   bool       `json:"manual,omitempty"`  // "Rebuild as I type" is off
	Lines    []string   `json:"lines,omitempty"`   // the command history, for the arrow keys
}

// screen is how the desk is shown, and what the page has to say. None of it is the student's work.
type screen struct {
	settings
	lang     lang.Lang
	site     string // the page's address
	hasPages bool   // the site has the static pages
	zone     *time.Location

	embedding *frame.Embedding // nil in the playground
	concealed bool             // the result is hidden until the reader asks for it

	notices       []frame.Notice // about the latest action
	storeFailure  string         // why the browser is not storing, or ""
	notPersistent bool           // the browser has refused to make its storage persistent
	offline       frame.Offline

	feed     runner.Feed
	recall   runner.Recall
	choices  []string                   // the completions of the line being typed
	copied   struct{ box, link string } // what the Share panel last put on the clipboard
	watching bool                       // no view has been opened since the last command began
	pointed  int                        // how many of the open step's pointers have been followed

	drawn   map[string]string // the panels that the front end has
	drawnAt time.Time
	memos   map[string]memo
}

func (s *screen) notify(m lang.Message, args ...any) {
	s.notices = append(s.notices, frame.Notice{Message: m, Args: args})
}

// ask shows a question, with a labelled button that sends the action yes.
func (s *screen) ask(yes view.Action, label, question lang.Message, args ...any) {
	s.notices = append(s.notices, frame.Notice{Message: question, Args: args, Offer: yes, Label: label, Asks: true})
}

// showPane turns to the pane in which something is about to happen, which matters where only one is in sight.
func (s *screen) showPane(pane frame.Pane) { s.Pane = pane }

func (s *screen) pane() frame.Pane { return cmp.Or(s.Pane, s.Lecture, frame.ResultPane) }

// hasEditor says that the source has a pane of its own. In an embedding it is one of the tabs.
func (s *screen) hasEditor() bool { return s.embedding == nil }

// showView brings the view with an ID into sight.
func (s *screen) showView(id string) {
	if id == source.View.ID && s.hasEditor() {
		s.showPane(frame.EditorPane)
		return
	}
	s.View, s.watching = id, false
	s.showPane(frame.ResultPane)
}

func (s *screen) setLecture(pane frame.Pane) { s.Lecture, s.Pane = pane, cmp.Or(pane, s.Pane) }

func (x *exchange) setLanguage(tag string) {
	x.screen.Language = tag
	x.useLanguage(lang.Parse(tag))
}

func (x *exchange) useLanguage(l lang.Lang) { x.screen.lang, x.workspace.Lang = l, l }

func (x *exchange) dismiss(which frame.Dismissing) {
	if which.Undo {
		x.desk.Folder.DropUndo()
	} else {
		x.screen.notices = nil
	}
}

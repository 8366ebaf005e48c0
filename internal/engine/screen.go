package engine

import (
	"time"

	"glasslink/internal/engine/runner"
	"glasslink/internal/lang"
	"glasslink/internal/view"
	"glasslink/internal/view/frame"
)

// settings is the part of the screen that is stored.
type settings struct {
	Language string        `json:"language"` // "" follows the browser
	Theme    string        `json:"theme"`
	Example  string        `json:"example"`
	View     string        `json:"view"`
	Lecture  frame.Lecture `json:"lecture,omitempty"`
	Sharing  bool          `json:"sharing,omitempty"` // the Share panel is open
	Lines    []string      `json:"lines,omitempty"`   // the command history, for the arrow keys
}

// screen is how the desk is shown, and what the page has to say. None of it is the student's work.
type screen struct {
	settings
	lang lang.Lang
	site string // the page's address
	zone *time.Location

	embedding *frame.Embedding // nil in the playground
	concealed bool             // the result is hidden until the reader asks for it

	notices       []frame.Notice // about the latest action
	storeFailure  string         // why the browser is not storing, or ""
	notPersistent bool           // the browser has refused to make its storage persistent
	offline       frame.Offline

	recall  runner.Recall
	choices []string                   // the completions of the line being typed
	copied  struct{ box, link string } // what the Share panel last put on the clipboard
	pointed int                        // how many of the open step's pointers have been followed

	drawn   map[string]string // the panels that the front end has
	drawnAt time.Time
}

func (s *screen) notify(m lang.Message, args ...any) {
	s.notices = append(s.notices, frame.Notice{Message: m, Args: args})
}

// ask shows a question, with a labelled button that sends the action yes.
func (s *screen) ask(yes view.Action, label, question lang.Message, args ...any) {
	s.notices = append(s.notices, frame.Notice{Message: question, Args: args, Offer: yes, Label: label, Asks: true})
}

// showPane switches to the pane in which something is about to happen, if the page is in lecture mode.
func (s *screen) showPane(pane frame.Lecture) {
	if s.Lecture != frame.NoLecture {
		s.Lecture = pane
	}
}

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

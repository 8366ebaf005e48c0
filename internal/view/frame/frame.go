// Package frame draws what surrounds the views: the header, the lesson and the files, the panes with their
// dividers, the Command box, the result of the last command, and the tabs.
package frame

import (
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/examples"
	"glasslink/internal/lang"
	"glasslink/internal/scene"
	"glasslink/internal/view"
	"glasslink/internal/view/rebuild"
	"glasslink/internal/workspace"
)

// Page is what the frame shows besides a view.Context.
type Page struct {
	Theme    string // "light", "dark", or "" for the system's
	Desks    func() Desks
	Example  examples.Example // the open one
	Progress Progress         // on that
	Own      bool             // it began empty
	Changed  bool             // the student has changed its files
	Views    []view.View
	Open     string // the ID of the open view
	Notices  []Notice

	Entries  []Entry
	Versions []Version
	Unkept   bool // the browser may clear the student's files

	Command  scene.Command
	Turn     Turn
	Watching bool // the student has opened no view since starting it
	Activity workspace.Activity
	Fetching string        // the file of the pack that the command last asked for
	Choices  []string      // the completions of the line being typed
	Folder   string        // the shell's working folder, or "" at home
	NoLink   *lang.Message // why the last link is not shown, or nil

	Rebuilding rebuild.Status

	Embedding *Embedding
	Concealed bool     // the result is hidden until it is asked for
	Sharing   *Sharing // nil while the Share panel is closed
	Shared    bool     // the open example came from a link or a workspace file
	MayForget bool     // the example is Shared, and holds none of the student's work
	Offline   Offline

	Lesson  Lesson
	Lecture bool // large type, and one pane at a time
	Pane    Pane
}

// Panels are the parts of the frame, by the ID of their element in site/index.html.
// They keep their folds and pages in the State of the open view.
var Panels = map[string]func(*view.Context, *Page) g.Node{
	"top":       header,
	"share":     sharePanel,
	"lesson":    pane("lesson", lessonPanel),
	"files":     pane("files", files),
	"build-bar": inPlayground(buildBar),
	"result":    result,
	"tabs":      tabs,
	"terminal":  pane("result", terminalPanel),
	"prompt":    pane("command", prompt),
	"dividers":  inPlayground(dividers),
	"panes":     inPlayground(paneSwitch),
}

func pressed(on bool) g.Node {
	if on {
		return h.Aria("pressed", "true")
	}
	return h.Aria("pressed", "false")
}

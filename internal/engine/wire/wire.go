// Package wire is what a front end and the engine say to each other. Both ends come from one build, so the
// format may change freely.
package wire

import (
	"time"

	"glasslink/internal/userfile"
)

// Handouts begins the address of each zip that is inside a one-file playground. They come
// with the "start" request.
const Handouts = "handouts/"

// CourseFolder begins the address of each built-in lesson and exercise in a site. CourseIndex lists them,
// and comes with the "start" request.
const (
	CourseFolder = "course/"
	CourseIndex  = CourseFolder + "index.json"
)

// File is a file on its way in or out.
type File = userfile.File

// Request asks the engine to do one thing.
type Request struct {
	Action string // as view.Action writes it
	Files  []File
}

// Reply is what a request changed.
type Reply struct {
	// Starting says that nothing can be shown until a file has come. The reply holds only Fetch, and
	// the next request must be "fetched".
	Starting bool
	// Panels is the new HTML of each part of the page that changed, by element ID.
	Panels   map[string]string
	Language string
	Theme    string
	Title    string
	// Pane is the one to show where only one is, and Lecture asks for that on any screen.
	Pane    string
	Lecture bool
	// Place names what is open, for the browser's history. A "return" request with it goes back there.
	Place string
	// Command, if set, replaces the text of the Command box.
	Command *string
	// Printed is what is new for the terminal's screen, with its escape sequences.
	Printed string
	// Working asks for a "step" request as soon as there is nothing else to send.
	Working bool
	// Pause puts off that request, while a program sleeps.
	Pause time.Duration
	// Settled says that no request is waiting for its result. Any work or download that goes on is the engine's own.
	Settled bool
	// Fetch names files of the site that the work waits for. Each comes back in a "fetched" request.
	Fetch []Wanted
	// Download holds a file to save on the user's disk.
	Download []File
	// Visit is an address to open in a new tab.
	Visit string
	// KeepOffline asks that the whole site be stored. Progress comes back in "offline" requests.
	KeepOffline bool

	// Persist asks that the browser promise to keep its store. The answer comes back in a "store-kept" request.
	Persist bool

	// Keep and Forget update the front end's copy of the engine's state. A "start" request
	// with that copy brings a new engine to where this one was.
	Keep   []File
	Forget []string
}

// Wanted is a file of the site.
type Wanted struct {
	Address  string // relative to the page
	Size     int64  // 0 if unknown
	Unpacked int64  // its size once it is gunzipped, or 0
}

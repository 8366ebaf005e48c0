// Package view is what all views share: what a view is given, how its HTML asks for
// actions, and common components. Each view is a sub-package with one stylesheet,
// site/css/views/ID.css, and one line in the table of internal/engine/views.go.
//
// A view is a function from a Context to HTML. It has no script: an element carries an
// Action in a data attribute, the page sends that to the engine, and the engine draws the
// view again. The page patches the document in place, so focus and scrolling survive.
package view

import (
	"slices"
	"strconv"

	g "maragu.dev/gomponents"

	"glasslink/internal/lang"
	"glasslink/internal/retype"
	"glasslink/internal/userfile"
	"glasslink/internal/workspace"
	"glasslink/linker/diag"
	"glasslink/linker/record"
)

// A View is one tab of the page.
type View struct {
	// ID names the view in actions and is the class "view-ID" of the element around it.
	ID    string
	Title lang.Message
	// Render draws what is visible now. Long lists go through Window.
	Render func(*Context) g.Node
	// Act, which may be nil, answers the view's own actions (see Do). It does short work
	// at once and returns nil, and returns long work as a Task.
	Act func(*Context, Action) Task
	// Picture, which may be nil, draws an <svg class="picture"> for SavePicture to offer as a file.
	Picture func(*Context) g.Node
}

// A Task is long work, done in slices. Between slices the engine answers other requests.
type Task interface {
	// Step works for some tens of milliseconds at most.
	Step() Progress
	// Stop abandons the work. Step is not called again.
	Stop()
}

// Progress is where a Task stands after a slice.
type Progress uint8

const (
	Running Progress = iota // step again as soon as possible
	Waiting                 // step again after the next request, which may bring input
	Done
)

// Context is all that a view may draw from.
type Context struct {
	Lang lang.Lang
	// Files are the student's files, by name.
	Files []File
	// Dir is the shell's working folder, absolute.
	Dir string
	// Link is the latest link, failed or not. It is nil before the first.
	Link *Link
	// Run is the latest run of one of the student's programs. It is nil before the first.
	Run *workspace.Run
	// Printed is what the last command wrote to the terminal, and PrintedIn the folder where it ended.
	Printed, PrintedIn string
	// Trace is the latest build that kept its stages, or nil. StagesLine gives the line of the next, or "".
	Trace      *Trace
	StagesLine func() string
	// Selection is shared by all views. Act may change it.
	Selection Selection
	// State is this view's own: paging, filters, folds. A new link empties it.
	State State
	// Static is set when the HTML goes into a file, where no action works. Window and Fold
	// then draw everything, and controls draw as plain text or not at all.
	Static bool
	// ReadOnly is set where the student's files may be looked at and not changed.
	ReadOnly bool
	// Only, unless it is nil, holds the IDs of the views that can be opened.
	Only []string

	// Desk is nil where Static is set.
	Desk Desk

	colours map[string]int
}

// File is one of the student's files, or an input of a link.
type File = userfile.File

// Link is one run of the linker.
type Link struct {
	// Args are the linker's arguments, without the program's name.
	Args []string
	// Typed is the line that led to the link.
	Typed retype.Command
	// Output has no Data if the link failed.
	Output File
	// Record is nil if the arguments could not be read.
	Record      *record.Record
	Diagnostics []diag.Diagnostic

	// Before is a copy of the workspace as the linker found it.
	Before *workspace.Workspace
	// GNU is the same link by GNU ld, once that has been asked for.
	GNU *workspace.Reference
}

// Shows tells whether the view with an ID can be opened. With "", as in an action that opens none, it can.
func (c *Context) Shows(id string) bool {
	return c.Only == nil || id == "" || slices.Contains(c.Only, id)
}

// T is a message as a text node in the reader's language. Strings among args are made
// printable, so they may be names from files.
func (c *Context) T(m lang.Message, args ...any) g.Node { return g.Text(c.S(m, args...)) }

// S is T as a string, for attributes.
func (c *Context) S(m lang.Message, args ...any) string { return lang.Say(c.Lang, m, args...) }

// State is a view's memory between two drawings. The Set action writes to it.
type State map[string]string

// Int reads a number, or gives otherwise if there is none under key.
func (s State) Int(key string, otherwise int) int {
	n, err := strconv.Atoi(s[key])
	if err != nil {
		return otherwise
	}
	return n
}

// Package view is what all views share: what a view is given, how its HTML asks for
// actions, and common components. Each view is a sub-package with one stylesheet,
// site/css/views/ID.css, and one line in the table of internal/engine/views.go.
//
// A view is a function from a Context to HTML. It has no script: an element carries an
// Action in a data attribute, the page sends that to the engine, and the engine draws the
// view again. The page patches the document in place, so focus and scrolling survive.
package view

import (
	"path"
	"slices"

	g "maragu.dev/gomponents"

	"glasslink/internal/lang"
	"glasslink/internal/linkdiff"
	"glasslink/internal/origin"
	"glasslink/internal/retype"
	"glasslink/internal/scene"
	"glasslink/internal/selection"
	"glasslink/internal/textfile"
	"glasslink/internal/toolchain"
	"glasslink/internal/userfile"
	"glasslink/internal/workspace"
	"glasslink/linker/diag"
	"glasslink/linker/graph"
	"glasslink/linker/record"
)

// A View is one tab of the page.
type View struct {
	// ID names the view in actions and is the class "view-ID" of the element around it.
	ID    string
	Title lang.Message
	// Render draws what is visible now. Long lists go through Window.
	Render func(*Context) g.Node
	// Handlers answer the view's own verbs. They do short work at once, and give long work to Desk.Start.
	Handlers []Handler[*Acting]
	// Prepare, which may be nil, is called before each drawing of the open view. It makes the changes
	// that Render may not. It may start a task only if Idle.
	Prepare func(*Acting)
	// OfRun says that the view is about the last run, and OfFiles that it needs neither that nor a link.
	OfRun, OfFiles bool
	// NeedsNoLink, which may be nil, says that a view of the link shows something else for now.
	NeedsNoLink func(*Context) bool
	// Picture, which may be nil, draws an <svg class="picture"> for SavePicture to offer as a file.
	Picture func(*Context) g.Node
}

// Context is all that a view may draw from.
type Context struct {
	Lang lang.Lang
	// Files are the student's files, by name.
	Files []File
	// Given are the files that the example or exercise came with.
	Given map[string][]byte
	// Fixed are the files of an exercise that marking uses as they were given, whatever the student does to them.
	Fixed map[string][]byte
	// Origins says which sources made which objects and programs.
	Origins origin.Ledger
	// DeskID names the open desk, and Dir is its shell's folder, as an absolute path.
	DeskID, Dir string
	// Link is the latest link, failed or not. It is nil before the first.
	Link *Link
	// LinkComing says that Link is nil only until the last link has been made again.
	LinkComing bool
	// Run is the latest run of one of the student's programs. It is nil before the first.
	Run *workspace.Run
	// RunChanged lists the program and libraries of Run that have changed or gone since it ran.
	RunChanged []string
	// Command is the last command, with what it wrote to the terminal and what its compilers said of lines.
	Command scene.Command
	// Trace is the latest build that kept its stages, or nil. StagesLine gives the command line for the
	// next such build, or "".
	Trace      *Trace
	StagesLine func() string
	// Selection is shared by all views. Tie is nil unless it stands for a line of a source.
	Selection Selection
	Tie       *Tie
	// State is this view's own: paging, filters, folds. A new link empties it.
	State State
	// Lasting is the desk's, and all views share it. It outlives a link, and is stored and shared.
	Lasting State
	// Memory is for handlers and Prepare to change. It is nil where Static is set.
	Memory *Memory
	// Static is set when the HTML goes into a file, where no action works. Window and Fold
	// then draw everything, and controls draw as plain text or not at all.
	Static bool
	// ReadOnly is set where the student's files may be looked at and not changed.
	ReadOnly bool
	// HasPages is set where the site has the static pages of internal/learn, so that they can be linked to.
	HasPages bool
	// Only, unless it is nil, holds the IDs of the views that can be opened.
	Only []string

	colours map[string]int
	short   map[string]string
}

// Selection is the place that all views point at.
type Selection = selection.Selection

// File is one of the student's files, or an input of a link.
type File = userfile.File

// Texts gives those of some files that are text.
func Texts(files []File) []File {
	return slices.DeleteFunc(slices.Clone(files), func(f File) bool { return !textfile.IsText(f.Data) })
}

// Link is one run of the linker.
type Link struct {
	// Args are the linker's arguments, without the program's name.
	Args []string
	// Typed is the line that led to the link.
	Typed retype.Command
	// Output has no Data if the link failed. Place is its absolute path.
	Output File
	Place  string
	// Record is nil if the arguments could not be read.
	Record *record.Record
	// Graph makes what "why" and "size" answer from, once. It is nil if Record is.
	Graph       func() *graph.Graph
	Diagnostics []diag.Diagnostic
	// Hazards are what may be wrong with a link that succeeded.
	Hazards []diag.Diagnostic
	// Dir is the folder where the linker ran, as an absolute path.
	Dir string
	// Unwritten says why the output could not be stored, if it could not.
	Unwritten string
	// Changed lists the inputs and sources that have changed or gone since, and OutputChanged says that the output has.
	Changed       []string
	OutputChanged bool
	// Revised says that the link was stored, and that making it again gave other bytes. The views show the new link.
	Revised bool
	// Uncompiled lists the sources that had already been changed since their objects were made.
	Uncompiled []string
	// Sources are the sources of all the link's inputs.
	Sources origin.Sources

	// Relinked says how this output, and any that the same command made before it, differ from their previous links.
	Relinked []Relink

	// Previous gives the graph of this output's previous successful link. It is nil if that was not kept.
	Previous func() *graph.Graph
	// Derived holds what views have worked out from the link, so that it is freed with the link.
	Derived Memory

	// Before is a copy of the workspace as the linker found it.
	Before *workspace.Workspace
	// GNU is the same link by GNU ld, once that has been asked for.
	GNU *workspace.Reference
}

// A Relink is how an output differs from the one that its previous successful link made.
type Relink struct {
	Output string
	linkdiff.Changes
}

// Stale says that the link is not of the files as they are now.
func (l *Link) Stale() bool { return len(l.Changed) > 0 || l.OutputChanged }

// Shows tells whether the view with an ID can be opened. It is true for "", the ID in an action that opens no view.
func (c *Context) Shows(id string) bool {
	return c.Only == nil || id == "" || slices.Contains(c.Only, id)
}

// T is a message as a text node in the reader's language. Strings among args are made
// printable, so they may be names from files.
func (c *Context) T(m lang.Message, args ...any) g.Node { return g.Text(c.S(m, args...)) }

// S is T as a string, for attributes.
func (c *Context) S(m lang.Message, args ...any) string { return lang.Say(c.Lang, m, args...) }

// SourcesOf merges the sources of the inputs that a link took in. The record may be nil.
func SourcesOf(r *record.Record, ledger origin.Ledger) origin.Sources {
	all := origin.Sources{}
	if r == nil {
		return all
	}
	for _, f := range r.Files {
		// The system's files have no sources, and are too many to hash.
		if !f.Included || path.IsAbs(f.Path) && toolchain.IsRuntime(f.Path) {
			continue
		}
		for name, hash := range ledger.Of(f.Data) {
			if earlier, seen := all[name]; seen && earlier != hash {
				hash = origin.HashOf([]byte(earlier + hash)) // two versions of the source went in, so use a hash that matches neither
			}
			all[name] = hash
		}
	}
	return all
}

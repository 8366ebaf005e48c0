// Package scene is what a desk shows besides its files: the last command, the last link and run,
// and where the student is looking. It is one value, so a reload and a share link both bring back
// exactly what was on screen, and run no command to do it.
//
// Its JSON is stored and shared, so the names in it must stay.
package scene

import (
	"slices"

	"glasslink/internal/diagnosis"
	"glasslink/internal/lesson"
	"glasslink/internal/origin"
	"glasslink/internal/selection"
	"glasslink/internal/workspace"
)

// A Scene is one moment of a desk.
type Scene struct {
	Command Command              `json:"command,omitzero"`
	Link    *Link                `json:"link,omitempty"`
	Run     *workspace.RunRecord `json:"run,omitempty"`
	Shell   workspace.Shell      `json:"shell,omitzero"`

	Step     int             `json:"step,omitempty"` // of the lesson, from 1
	Progress lesson.Progress `json:"progress,omitzero"`

	Selection Selection                    `json:"selection,omitzero"`
	States    map[string]map[string]string `json:"states,omitempty"` // by view
	Lasting   map[string]string            `json:"lasting,omitempty"`

	// Blobs holds, by hash, the bytes that the scene needs and no file has any longer.
	Blobs map[origin.Hash][]byte `json:"-"`
}

// State is where a command stands.
type State string

// A command begins as NotRun or Running, and comes to one of the last four states.
const (
	NotRun    State = ""
	Running   State = "running"
	Reading   State = "reading"  // it waits for a line of input
	Fetching  State = "fetching" // it waits for a file of the pack
	Ended     State = "ended"
	Stopped   State = "stopped"
	Unable    State = "unable"    // it ended, but a part of it needs a pack and there is none
	Unfetched State = "unfetched" // a download failed, so it was given up
)

// UnderWay says that the command has begun and is not over.
func (s State) UnderWay() bool { return s == Running || s == Reading || s == Fetching }

// Command is a command line, and what has come of it so far.
type Command struct {
	Line   string `json:"line,omitempty"`
	State  State  `json:"state,omitempty"`
	Status int    `json:"status,omitempty"`
	// Linked says that it made the scene's link, and Diagnosed that the link printed diagnostics.
	Linked    bool `json:"linked,omitempty"`
	Diagnosed bool `json:"diagnosed,omitempty"`
	// Output is what the command printed, without that link's diagnostics. Cut says that the start of the
	// output was dropped.
	Output string `json:"-"`
	Cut    bool   `json:"cut,omitempty"`
	// OutputHash names the blob that holds Output, while the scene is packed.
	OutputHash origin.Hash `json:"output,omitempty"`
	Marks      []Mark      `json:"marks,omitempty"`
	// Reports says why its programs did not load, or where they crashed.
	Reports []diagnosis.RunReport `json:"reports,omitempty"`
}

// A Mark is what a compiler or an assembler said of one line.
type Mark struct {
	File     string      `json:"file"` // from the home folder
	Hash     origin.Hash `json:"hash"` // of the file, as it was then
	Line     int         `json:"line"`
	Severity string      `json:"severity"` // "error" or "warning"
	Message  string      `json:"message"`
}

// Link is a link, with what it takes to tell that it is out of date.
type Link struct {
	workspace.Link
	// Sources are the sources of the link's objects that were unchanged between compiling and linking.
	Sources origin.Sources `json:"sources,omitempty"`
	// Uncompiled lists the sources that had been edited since they were compiled.
	Uncompiled []string `json:"uncompiled,omitempty"`
	// Omitted names the output, where a share link leaves it out to be made again.
	Omitted string `json:"omitted,omitempty"`
}

// Selection is selection.Selection, under names that will not change.
type Selection struct {
	Kind    string `json:"kind"`
	File    string `json:"file"`
	Section int    `json:"section"`
	Index   int    `json:"index"`
}

// SelectionOf gives a selection in its stored form.
func SelectionOf(s selection.Selection) Selection {
	return Selection{string(s.Kind), s.File, s.Section, s.Index}
}

// Place undoes SelectionOf. It turns negative numbers into 0, because views check indexes only against
// their upper bounds.
func (s Selection) Place() selection.Selection {
	return selection.Selection{Kind: selection.Kind(s.Kind), File: s.File, Section: max(s.Section, 0), Index: max(s.Index, 0)}
}

// inputs lists what the link and the run read.
func (s Scene) inputs() []workspace.Input {
	var all []workspace.Input
	if s.Link != nil {
		all = append(all, s.Link.Inputs...)
	}
	if s.Run != nil {
		all = append(all, s.Run.Inputs...)
	}
	return all
}

// Packed gives the scene as it is stored beside the files of w. A command cannot be stored half
// way, so one that is under way is stored as stopped.
func (s Scene) Packed(w *workspace.Workspace) Scene {
	s.Blobs = map[origin.Hash][]byte{}
	for _, in := range s.inputs() {
		_, inHome := w.NameOf(in.Path)
		remade := s.Link != nil && in.Hash == s.Link.Output
		if len(in.Data) > 0 && !remade && !(inHome && w.Holds(in)) {
			s.Blobs[in.Hash] = in.Data
		}
	}
	if s.Command.State.UnderWay() {
		s.Command.State = Stopped
	}
	if output := []byte(s.Command.Output); len(output) > 0 {
		s.Command.OutputHash = origin.HashOf(output)
		s.Blobs[s.Command.OutputHash] = output
	}
	return s
}

// A Finder gives the bytes that have a hash, and once lay at a path, or nil.
type Finder func(path string, hash origin.Hash) []byte

// Unpacked undoes Packed. What is not among the scene's own blobs is looked for with find.
func (s Scene) Unpacked(find Finder) Scene {
	bytesOf := func(path string, hash origin.Hash) []byte {
		if data, found := s.Blobs[hash]; found || hash == "" {
			return data
		}
		return find(path, hash)
	}
	filled := func(inputs []workspace.Input) []workspace.Input {
		inputs = slices.Clone(inputs)
		for i, in := range inputs {
			inputs[i].Data = bytesOf(in.Path, in.Hash)
		}
		return inputs
	}
	if s.Link != nil {
		s.Link = new(*s.Link)
		s.Link.Inputs = filled(s.Link.Inputs)
	}
	if s.Run != nil {
		s.Run = new(*s.Run)
		s.Run.Inputs = filled(s.Run.Inputs)
	}
	if s.Command.State.UnderWay() {
		s.Command.State = Stopped
	}
	s.Command.Output, s.Command.OutputHash, s.Blobs = string(bytesOf("", s.Command.OutputHash)), "", nil
	return s
}

// Package wire is what a front end and the engine say to each other.
//
// A message is a list of byte strings: JSON first, then the contents of each file that the
// JSON names, in order. Files are large, and this spares them an encoding. Both ends come
// from one build, so the format is no promise.
package wire

import (
	"encoding/json"
	"errors"
)

// What one request may add, and one zip or tar unpack to.
const (
	MaxAdded = 128 << 20 // bytes
	MaxFiles = 2000
)

// File is a file on its way in or out.
type File struct {
	Name string `json:"name"`
	Data []byte `json:"-"`
}

// Request asks the engine to do one thing.
type Request struct {
	Action string `json:"action"` // as view.Action writes it
	Files  []File `json:"files,omitempty"`
}

// Reply is what a request changed.
type Reply struct {
	// Panels is the new HTML of each part of the page that changed, by element ID.
	Panels   map[string]string `json:"panels,omitempty"`
	Language string            `json:"language"`
	Theme    string            `json:"theme"`
	Title    string            `json:"title"`
	// Command, if set, replaces the text of the Command box.
	Command *string `json:"command,omitempty"`
	// Working asks for a "step" request as soon as there is nothing else to send.
	Working bool `json:"working,omitempty"`
	// Fetch names files of the site that the work waits for. Each comes back in a "fetched" request.
	Fetch []Wanted `json:"fetch,omitempty"`
	// Download holds a file to save on the user's disk.
	Download []File `json:"download,omitempty"`

	// Keep and Forget update the front end's copy of the engine's state. A "start" request
	// with that copy brings a new engine to where this one was.
	Keep   []File   `json:"keep,omitempty"`
	Forget []string `json:"forget,omitempty"`
}

// Wanted is a file of the site.
type Wanted struct {
	Address string `json:"address"` // relative to the page
	Size    int64  `json:"size"`    // 0 if unknown
}

// Message is a *Request or a *Reply.
type Message interface{ files() []*File }

func (r *Request) files() []*File { return pointers(r.Files) }
func (r *Reply) files() []*File   { return append(pointers(r.Download), pointers(r.Keep)...) }

func pointers(files []File) []*File {
	all := make([]*File, len(files))
	for i := range files {
		all[i] = &files[i]
	}
	return all
}

// Encode turns a message into its parts.
func Encode(m Message) [][]byte {
	header, _ := json.Marshal(m) // strings, slices and maps of them cannot fail
	parts := [][]byte{header}
	for _, f := range m.files() {
		parts = append(parts, f.Data)
	}
	return parts
}

// Decode fills in a message from its parts.
func Decode(parts [][]byte, m Message) error {
	if len(parts) == 0 {
		return errors.New("empty message")
	}
	if err := json.Unmarshal(parts[0], m); err != nil {
		return err
	}
	files := m.files()
	if len(files) != len(parts)-1 {
		return errors.New("the message's files and its parts differ in number")
	}
	for i, f := range files {
		f.Data = parts[i+1]
	}
	return nil
}

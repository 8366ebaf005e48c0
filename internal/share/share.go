// Package share is the format of workspace files and share links.
//
// A workspace file is a gzipped tar: glasslink.json, then the files under files/. A link
// carries the same bytes in base64url. Both must open for ever: testdata holds samples.
package share

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
	"unicode"

	"glasslink/examples"
	"glasslink/internal/handout"
	"glasslink/internal/userfile"
)

const (
	// Suffix ends the name of a workspace file.
	Suffix = ".glasslink"
	// MaxLink is the longest text that Link gives. Browsers take more; mail and forums may not.
	MaxLink = 32000

	version      = 1
	manifestName = "glasslink.json"
	filesFolder  = "files/"
	// Files larger than this are not worth compressing to see whether they fit a link.
	maxLinked = 1 << 20
)

var (
	// ErrDamaged is for what is cut short, altered, or something else altogether.
	ErrDamaged = errors.New("damaged")
	// ErrNewer is for a version that this build does not know.
	ErrNewer = errors.New("made by a newer glasslink")
)

// A Snapshot is a workspace, and where its owner was looking.
type Snapshot struct {
	Files     map[string][]byte `json:"-"`
	Lesson    string            `json:"lesson,omitempty"`  // the one that the files began as
	Step      int               `json:"step,omitempty"`    // of that lesson, from 1
	Build     []string          `json:"build,omitempty"`   // the lines that made its objects from its sources
	Command   string            `json:"command,omitempty"` // shell lines that fill the views again
	View      string            `json:"view,omitempty"`
	Selection Selection         `json:"selection,omitzero"`
	State     map[string]string `json:"state,omitempty"` // the view's step, filters and folds
}

// Selection is selection.Selection, under names that will not change.
type Selection struct {
	Kind    string `json:"kind"`
	File    string `json:"file"`
	Section int    `json:"section"`
	Index   int    `json:"index"`
}

type manifest struct {
	Version int `json:"version"`
	// Runtime, 32 or 64, stands for the built-in crt0.o and libmini.a, which would fill most of a link.
	Runtime int `json:"runtime,omitempty"`
	Snapshot
}

// File gives the snapshot as a workspace file.
func (s Snapshot) File() []byte {
	m, files := manifest{Version: version, Snapshot: s}, maps.Clone(s.Files)
	for _, bits := range []int{32, 64} {
		if runtime := examples.Runtime(bits); s.Holds(runtime) {
			m.Runtime = bits
			maps.DeleteFunc(files, func(name string, _ []byte) bool { return runtime[name] != nil })
		}
	}
	// Nothing here can fail: any name fits GNU's tar, and it all goes to memory.
	var out bytes.Buffer
	zipper := gzip.NewWriter(&out)
	archive := tar.NewWriter(zipper)
	add := func(name string, data []byte) {
		_ = archive.WriteHeader(&tar.Header{Name: name, Mode: 0o644, Size: int64(len(data)), Format: tar.FormatGNU})
		_, _ = archive.Write(data)
	}
	text, _ := json.Marshal(m)
	add(manifestName, text)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		add(filesFolder+name, files[name])
	}
	_, _ = archive.Close(), zipper.Close()
	return out.Bytes()
}

// Holds tells whether the snapshot has each of some files, unchanged.
func (s Snapshot) Holds(files map[string][]byte) bool {
	for name, data := range files {
		if own, ok := s.Files[name]; !ok || !bytes.Equal(own, data) {
			return false
		}
	}
	return true
}

// Link gives the snapshot as text for an address, if it fits.
func (s Snapshot) Link() (text string, fits bool) {
	size := 0
	for _, data := range s.Files {
		size += len(data)
	}
	if size > maxLinked {
		return "", false
	}
	text = base64.RawURLEncoding.EncodeToString(s.File())
	return text, len(text) <= MaxLink
}

// ReadLink reads what Link wrote, even if mail has wrapped it or a sentence's end has stuck to it.
func ReadLink(text string) (Snapshot, error) {
	text = strings.TrimRightFunc(strings.Join(strings.Fields(text), ""), unicode.IsPunct) // gzip's last byte is a letter here
	file, err := base64.RawURLEncoding.DecodeString(text)
	if err != nil {
		return Snapshot{}, ErrDamaged
	}
	return ReadFile(file)
}

// ReadFile reads what File wrote. Its errors are this package's, and handout.ErrTooMuch.
func ReadFile(file []byte) (Snapshot, error) {
	entries, err := handout.Unpack(userfile.File{Name: ".tgz", Data: file})
	if err == handout.ErrTooMuch {
		return Snapshot{}, err
	}
	if err != nil {
		return Snapshot{}, ErrDamaged
	}
	var m manifest
	files := map[string][]byte{}
	for _, entry := range entries {
		if name, ok := strings.CutPrefix(entry.Name, filesFolder); ok {
			files[name] = entry.Data
		} else if entry.Name == manifestName {
			err = json.Unmarshal(entry.Data, &m)
		}
	}
	switch {
	case m.Version > version:
		return Snapshot{}, ErrNewer
	case err != nil || m.Version < 1:
		return Snapshot{}, ErrDamaged
	}
	maps.Copy(files, examples.Runtime(m.Runtime))
	m.Files = files
	return m.Snapshot, nil
}

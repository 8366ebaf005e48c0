// Package share is the format of workspace files and share links.
//
// A workspace file is a gzipped tar: glasslink.json, then the files under files/. A link carries
// the same bytes in base64url. Both must open for ever: testdata holds samples.
//
// In version 1 the reader runs the sender's command again. Version 2 holds the sender's scene
// instead, with its blobs under blobs/, and may hold an exercise as exercise.zip.
package share

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"unicode"

	"glasslink/examples"
	"glasslink/internal/handout"
	"glasslink/internal/origin"
	"glasslink/internal/recipe"
	"glasslink/internal/scene"
	"glasslink/internal/userfile"
	"glasslink/internal/workspace"
)

const (
	// Suffix ends the name of a workspace file.
	Suffix = ".glasslink"
	// MaxLink is the longest text that Link gives. Browsers take more; mail and forums may not.
	MaxLink = 32000

	version      = 2
	manifestName = "glasslink.json"
	filesFolder  = "files/"
	blobsFolder  = "blobs/"
	handoutName  = "exercise.zip"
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
	Lesson    string            `json:"lesson,omitempty"`  // the ID of the lesson that the files came from
	Step      int               `json:"step,omitempty"`    // of that lesson, from 1
	Build     []string          `json:"build,omitempty"`   // the lines that made its objects from its sources
	Command   string            `json:"command,omitempty"` // shell lines that fill the views again
	View      string            `json:"view,omitempty"`
	Selection scene.Selection   `json:"selection,omitzero"`
	State     map[string]string `json:"state,omitempty"` // the view's step, filters and folds

	// Desk is nil in version 1. Its scene stands in for Step, Selection, State and running Command.
	Desk *Desk `json:"desk,omitempty"`
}

// Desk is the rest of the sender's state, which version 2 adds.
type Desk struct {
	Scene   scene.Scene   `json:"scene"`
	Recipe  recipe.Recipe `json:"recipe,omitzero"`
	Origins origin.Ledger `json:"origins,omitempty"`
	// Modes has the symbolic links and empty folders among the files, and any unusual permissions.
	Modes map[string]fs.FileMode `json:"modes,omitempty"`
	// Text is set for a teacher's lesson, which the reader's page does not have.
	Text *Text `json:"text,omitempty"`
	// Exercise is the ID of a built-in exercise or practice topic. Any other exercise is in Handout, as a zip.
	Exercise string `json:"exercise,omitempty"`
	Seed     uint64 `json:"seed,omitempty"`
	Handout  []byte `json:"-"`
}

// Text is a lesson's words. Each is in English, then in Chinese.
type Text struct {
	Title  [2]string `json:"title"`
	Intro  [2]string `json:"intro"`
	Lesson [2]string `json:"lesson"`
}

// Entries lists the snapshot's files, symbolic links and empty folders.
func (s Snapshot) Entries() (entries []userfile.Entry) {
	for name, data := range s.Files {
		e := workspace.Plain(name, data)
		if s.Desk != nil && s.Desk.Modes[name] != 0 {
			e.Mode = s.Desk.Modes[name] & (fs.ModeSymlink | fs.ModeDir | fs.ModePerm)
		}
		entries = append(entries, e)
	}
	return entries
}

type manifest struct {
	Version int `json:"version"`
	// Runtime, if 32 or 64, stands for the built-in crt0.o and libmini.a, which would take up most of a share link.
	Runtime int `json:"runtime,omitempty"`
	Snapshot
}

// File gives the snapshot as a workspace file, in the first version that can hold it. A stored desk
// is named by the hash of these bytes, so they must never change for the same snapshot.
func (s Snapshot) File() []byte {
	m, files := manifest{Version: 1, Snapshot: s}, maps.Clone(s.Files)
	if s.Desk != nil {
		m.Version = 2
	}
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
	if s.Desk != nil {
		for _, hash := range slices.Sorted(maps.Keys(s.Desk.Scene.Blobs)) {
			add(blobsFolder+string(hash), s.Desk.Scene.Blobs[hash])
		}
		if s.Desk.Handout != nil {
			add(handoutName, s.Desk.Handout)
		}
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
	if s.Desk != nil {
		for _, data := range s.Desk.Scene.Blobs {
			size += len(data)
		}
	}
	if size > maxLinked {
		return "", false
	}
	text = base64.RawURLEncoding.EncodeToString(s.File())
	return text, len(text) <= MaxLink
}

// ReadLink reads what Link wrote, even if mail has wrapped it or a sentence's end has stuck to it.
func ReadLink(text string) (Snapshot, error) {
	text = strings.TrimRightFunc(strings.Join(strings.Fields(text), ""), unicode.IsPunct) // a link never ends in - or _: gzip's last byte encodes as a letter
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
	var exercise []byte
	files, blobs := map[string][]byte{}, map[origin.Hash][]byte{}
	for _, entry := range entries {
		if name, ok := strings.CutPrefix(entry.Name, filesFolder); ok {
			files[name] = entry.Data
		} else if strings.HasPrefix(entry.Name, blobsFolder) {
			blobs[origin.HashOf(entry.Data)] = entry.Data
		} else if entry.Name == handoutName {
			exercise = entry.Data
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
	if m.Desk != nil {
		m.Desk.Scene.Blobs, m.Desk.Handout = blobs, exercise
	}
	return m.Snapshot, nil
}

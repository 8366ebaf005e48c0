package workspace

import (
	"io/fs"
	"maps"
	"path"
	"slices"

	"glasslink/internal/machine/vfs"
	"glasslink/internal/origin"
	"glasslink/internal/userfile"
)

// An Input is what a link or a run found at one of the student's paths. Finding nothing is recorded too,
// with a zero Mode and Hash. Its JSON is stored and shared.
type Input struct {
	Path string      `json:"path"` // absolute, and free of links but for its last part
	Mode fs.FileMode `json:"mode,omitempty"`
	Hash origin.Hash `json:"hash,omitempty"` // of Data; a folder has none
	Data []byte      `json:"-"`
}

func (in Input) exists() bool { return in.Mode != 0 || in.Hash != "" }

// lookups is the set of paths that were looked up.
type lookups map[string]bool

func (l lookups) add(place string) { l[place] = true }

// inputs sorts the paths that were looked up: it gives what the file system holds at the student's, and
// lists the system's.
func (l lookups) inputs(files *vfs.FS) (own []Input, system []string) {
	for _, place := range slices.Sorted(maps.Keys(l)) {
		if !files.Writable(place) {
			if node, _, err := files.Find(place, false); err == nil && node.Kind == vfs.File {
				system = append(system, place)
			}
		} else if files.Removable(place) {
			e, found := entryAt(files, place)
			in := Input{Path: place, Mode: e.Mode, Data: e.Data}
			if found && !e.Mode.IsDir() {
				in.Hash = origin.HashOf(e.Data)
			}
			own = append(own, in)
		}
	}
	return own, system
}

// Holds says that an input is still what lies at its path.
func (w *Workspace) Holds(in Input) bool {
	e, found := entryAt(w.fs, in.Path)
	return found == in.exists() && e.SameContent(userfile.Entry{Mode: in.Mode, Data: in.Data})
}

// At gives the bytes of the file, or the target of the symbolic link, at an absolute path.
func (w *Workspace) At(place string) []byte {
	if !w.isOwn(place) {
		return nil
	}
	e, _ := entryAt(w.fs, place)
	return e.Data
}

// asItWas gives a copy of the workspace with the given inputs restored, and with dir as the working
// folder. It gives nil if the bytes of an input are no longer available.
func (w *Workspace) asItWas(inputs []Input, dir string) *Workspace {
	c := w.Copy()
	for _, in := range inputs {
		switch {
		case !path.IsAbs(in.Path) || !c.fs.Removable(path.Clean(in.Path)), in.Hash != "" && origin.HashOf(in.Data) != in.Hash:
			return nil
		case in.Mode.IsDir() && c.fs.MkdirAll(in.Path) == nil:
			continue
		}
		if _, place, err := c.fs.Find(in.Path, false); err == nil {
			for _, inside := range slices.Backward(c.fs.Tree(place)) {
				_ = c.fs.Remove(inside) // after a failure the remade result differs, and is not shown
			}
		}
		if in.exists() && put(c.fs, in.Path, userfile.Entry{Mode: in.Mode, Data: in.Data}) != nil {
			return nil
		}
	}
	if !path.IsAbs(dir) {
		return nil
	}
	_ = c.fs.MkdirAll(dir) // this fails for a system folder, which appears when the pack is loaded
	c.scope.dir = dir
	return c
}

package workspace

import (
	"bytes"
	"cmp"
	"debug/elf"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"glasslink/internal/machine/vfs"
	"glasslink/internal/userfile"
)

// This file is the student's folder as the page sees it, from outside any command.

// File is one of the student's files.
type File struct {
	Name       string // from the home folder, with slashes
	Data       []byte // never changed afterwards
	Executable bool
}

// Files lists the student's regular files, in order of name.
func (w *Workspace) Files() []File {
	var files []File
	for _, e := range w.Entries() {
		if e.Mode.IsRegular() {
			files = append(files, File{e.Name, e.Data, e.Mode&0o100 != 0})
		}
	}
	return files
}

// Entries lists the student's files, symbolic links and empty folders, in order of name.
func (w *Workspace) Entries() []userfile.Entry {
	var entries []userfile.Entry
	tree := w.fs.Tree(w.config.Home)
	for i, place := range tree {
		holdsNext := i+1 < len(tree) && path.Dir(tree[i+1]) == place
		if e, ok := entryAt(w.fs, place); ok && i > 0 && !holdsNext {
			e.Name = place[len(w.config.Home)+1:]
			entries = append(entries, e)
		}
	}
	return entries
}

func entryAt(files *vfs.FS, place string) (e userfile.Entry, ok bool) {
	node, _, err := files.Find(place, false)
	if err != nil || node.Load() != nil {
		return e, false
	}
	e = userfile.Entry{Name: place, Mode: fs.FileMode(node.Perm).Perm(), Date: node.Date}
	switch node.Kind {
	case vfs.Dir:
		e.Mode |= fs.ModeDir
	case vfs.Symlink:
		e.Mode, e.Data = e.Mode|fs.ModeSymlink, []byte(node.Target)
	default:
		e.Data = node.Bytes()
	}
	return e, true
}

// defaultDate is the date of a file that comes without one. It is older than anything that a student does.
var defaultDate = time.Date(2021, time.January, 1, 0, 0, 0, 0, time.UTC)

// Plain is the entry of a file that has come without permissions or a date, as all do through a
// browser. Whatever looks like a program is executable. Programs are the oldest and sources the
// newest, so that make builds again and trusts nothing stale.
func Plain(name string, data []byte) userfile.Entry {
	const typeOffset = 16
	e, age := userfile.Entry{Name: name, Data: data, Mode: 0o644}, time.Duration(0)
	switch isELF := bytes.HasPrefix(data, []byte(elf.ELFMAG)) && len(data) > typeOffset; {
	case isELF && elf.Type(data[typeOffset]) == elf.ET_REL:
		age = time.Second
	case isELF:
		e.Mode, age = 0o755, 2*time.Second
	case bytes.HasPrefix(data, []byte("!<arch>")):
		age = 2 * time.Second
	case bytes.HasPrefix(data, []byte("#!")):
		e.Mode = 0o755
	}
	e.Date = defaultDate.Add(-age).UnixNano()
	return e
}

// inHome turns a name from outside the shell into a path that cannot leave the home folder.
func (w *Workspace) inHome(name string) string {
	return path.Join(w.config.Home, path.Join("/", name))
}

// ReadFile gives a file's bytes, which must not be changed.
func (w *Workspace) ReadFile(name string) ([]byte, error) { return w.fs.ReadFile(w.inHome(name)) }

// WriteFile adds or replaces a file, and makes its folders. data must not be changed afterwards.
func (w *Workspace) WriteFile(name string, data []byte) error {
	e := Plain(name, data)
	e.Date = 0
	return w.Put(e)
}

// Put adds or replaces an entry, and makes its folders. One with no Date is dated now.
func (w *Workspace) Put(e userfile.Entry) error {
	w.fs.SetDate(w.now())
	return put(w.fs, w.inHome(e.Name), e)
}

func put(files *vfs.FS, place string, e userfile.Entry) error {
	if err := files.MkdirAll(path.Dir(place)); err != nil {
		return err
	}
	info := vfs.Info{Kind: vfs.File, Perm: 0o600}
	if e.IsLink() {
		info.Kind, info.Target = vfs.Symlink, string(e.Data)
	} else if e.Mode.IsDir() {
		info.Kind = vfs.Dir
	}
	node, _, err := files.Find(place, false)
	if err == nil && (node.Kind != info.Kind || e.IsLink()) {
		err = cmp.Or(files.Remove(place), error(vfs.ENOENT))
	}
	if errors.Is(err, vfs.ENOENT) {
		node, err = files.Create(place, info)
	}
	if err != nil {
		return err
	}
	if e.Mode.IsRegular() {
		before := node.Perm
		node.Perm |= 0o200
		if err := files.WriteFile(place, e.Data, 0); err != nil {
			node.Perm = before
			return err
		}
	}
	files.SetDate(e.Date)
	node.Perm, node.Date = uint32(e.Mode.Perm()), cmp.Or(e.Date, node.Date)
	return nil
}

// Become makes the home folder hold exactly the given entries, and touches none that is right already. It
// gives the first entry that cannot be made, and why.
func (w *Workspace) Become(entries []userfile.Entry) (failed string, err error) {
	wanted := map[string]bool{}
	for _, e := range entries {
		for place := w.inHome(e.Name); len(place) > len(w.config.Home); place = path.Dir(place) {
			wanted[place] = true
		}
	}
	for _, place := range slices.Backward(w.fs.Tree(w.config.Home)[1:]) {
		if !wanted[place] {
			_ = w.fs.Remove(place) // its content has been removed already
		}
	}
	for _, e := range entries {
		if now, ok := entryAt(w.fs, w.inHome(e.Name)); ok && now.Same(e) {
			continue
		}
		if cause := w.Put(e); cause != nil && err == nil {
			failed, err = e.Name, cause
		}
	}
	return failed, err
}

// Remove takes away a file, a symbolic link or an empty folder.
func (w *Workspace) Remove(name string) error { return w.fs.Remove(w.inHome(name)) }

// Rename moves an entry to a name that is free, and makes its folders.
func (w *Workspace) Rename(from, to string) error {
	if err := w.fs.MkdirAll(path.Dir(w.inHome(to))); err != nil {
		return err
	}
	return w.fs.Rename(w.inHome(from), w.inHome(to))
}

// Has says that a name in the home folder is taken, by anything.
func (w *Workspace) Has(name string) bool {
	_, _, err := w.fs.Find(w.inHome(name), false)
	return err == nil
}

// NameOf gives the name in the student's folder of what lies at an absolute path, if it lies there.
// It follows links.
func (w *Workspace) NameOf(place string) (name string, ok bool) {
	if _, found, _ := w.fs.Find(place, true); found != "" {
		place = found
	}
	return strings.CutPrefix(path.Clean(place), w.config.Home+"/")
}

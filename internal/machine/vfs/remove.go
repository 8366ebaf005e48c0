package vfs

import (
	"cmp"
	"path"
	"strings"
)

// This file removes and moves names. These act on an entry of a folder, and not on what a path leads to: "d/." is no
// name of d, and "link/" is no name of the folder that the link points to.

// withoutSlashes drops the slashes at the end of a path, which say that it must be a folder.
func withoutSlashes(name string) string { return cmp.Or(strings.TrimRight(name, "/"), name) }

// endsInDots says whether the last part of a path is "." or "..".
func endsInDots(name string) bool { return path.Base(name) == "." || path.Base(name) == ".." }

// entry is Find for a name that is to be taken away.
func (f *FS) entry(name string) (*Node, string, error) {
	bare := withoutSlashes(name)
	node, place, err := f.Find(bare, false)
	if err == nil && bare != name && node.Kind != Dir {
		err = ENOTDIR
	}
	return node, place, err
}

// Unlink is Remove for anything but a folder.
func (f *FS) Unlink(name string) error {
	if node, _, err := f.entry(name); err == nil && node.Kind == Dir {
		return EISDIR
	}
	return f.Remove(name)
}

// Rmdir is Remove for a folder.
func (f *FS) Rmdir(name string) error {
	if node, _, err := f.entry(name); err == nil && node.Kind != Dir {
		return ENOTDIR
	}
	return f.Remove(name)
}

// forget removes a name. It records the removal only if a mounted source would otherwise show the name again.
func (f *FS) forget(place string) {
	f.clock++
	delete(f.names, place)
	for _, m := range f.mounts {
		if inner, ok := Within(m.at, place); ok {
			if _, ok := m.source.Stat(inner); ok {
				f.names[place] = 0
			}
		}
	}
}

// Remove takes away a file, a link or an empty folder.
func (f *FS) Remove(name string) error {
	node, place, err := f.entry(name)
	switch {
	case err != nil:
		return err
	case path.Base(name) == ".":
		return EINVAL
	case path.Base(name) == "..":
		return ENOTEMPTY
	case !f.Removable(place):
		return EACCES
	}
	if node.Kind == Dir {
		if inside, _ := f.List(place); len(inside) > 0 {
			return ENOTEMPTY
		}
	}
	f.forget(place)
	node.names--
	f.collect(node)
	return nil
}

// Rename moves a file or a folder, replacing what is at the new name.
func (f *FS) Rename(from, to string) error {
	node, old, err := f.entry(from)
	if err != nil {
		return err
	}
	place, occupant, err := f.walk(withoutSlashes(to), false)
	_, intoItself := Within(old, place)
	switch {
	case err != nil:
		return err
	case endsInDots(from) || endsInDots(to):
		return EBUSY
	case withoutSlashes(to) != to && node.Kind != Dir:
		return ENOTDIR
	case occupant == node:
		return nil
	case !f.Removable(old) || !f.Removable(place):
		return EACCES
	case intoItself:
		return EINVAL
	case occupant != nil && occupant.Kind == Dir && node.Kind != Dir:
		return EISDIR
	case occupant != nil && occupant.Kind != Dir && node.Kind == Dir:
		return ENOTDIR
	}
	// Everything is read before anything moves, so that a file that can't be read loses nothing.
	moving := f.Tree(old)
	for _, name := range moving {
		if err := f.at(name).Load(); err != nil {
			return err
		}
	}
	if occupant != nil {
		if err := f.Remove(place); err != nil {
			return err
		}
	}
	for _, name := range moving {
		n := f.at(name)
		f.forget(name)
		f.names[place+name[len(old):]] = n.Ino
		n.Modified = f.clock
		if left := f.writableAround(old); left != f.writableAround(place) {
			n.Left = strings.TrimPrefix(name, left+"/")
		}
	}
	return nil
}

package vfs

import (
	"maps"
	"path"
	"slices"
)

// Writable says whether a path without links lies in one of the writable folders.
func (f *FS) Writable(place string) bool { return f.writableAround(place) != "" }

// writableAround gives the first of the writable folders that holds a path, or "".
func (f *FS) writableAround(place string) string {
	for _, dir := range f.writable {
		if _, inside := Within(dir, place); inside {
			return dir
		}
	}
	return ""
}

// Removable is Writable, but it protects the writable folders themselves, and the folders that hold them.
func (f *FS) Removable(place string) bool {
	return f.Writable(place) && !slices.ContainsFunc(f.writable, func(dir string) bool {
		_, holds := Within(place, dir)
		return holds
	})
}

// Touch marks a node as changed.
func (f *FS) Touch(n *Node) error {
	if err := n.Load(); err != nil {
		return err
	}
	f.clock++
	f.date++
	n.Modified, n.Date = f.clock, f.date
	return nil
}

// account charges a node's new size against the capacity, or fails with ENOSPC.
func (f *FS) account(n *Node, size int64) error {
	if size > Capacity || f.used-n.stored+size+nodeCost > Capacity {
		return ENOSPC
	}
	f.used += size + nodeCost - n.stored
	n.stored = size + nodeCost
	return nil
}

// checkNewName checks that a new name can be made, and gives its path without links.
func (f *FS) checkNewName(name string, follow bool) (string, error) {
	place, node, err := f.walk(name, follow)
	switch {
	case err != nil:
		return "", err
	case node != nil:
		return "", EEXIST
	case !f.Writable(place):
		return "", EACCES
	case f.used+nodeCost > Capacity:
		return "", ENOSPC
	}
	return place, nil
}

// Create makes an empty file, a folder or a symbolic link.
func (f *FS) Create(name string, info Info) (*Node, error) {
	bare := withoutSlashes(name)
	place, err := f.checkNewName(bare, info.Kind == File)
	switch {
	case err != nil:
		return nil, err
	case bare != name && info.Kind == File:
		return nil, EISDIR
	case bare != name && info.Kind == Symlink:
		return nil, ENOENT
	}
	info.Size = int64(len(info.Target))
	if info.Kind != Symlink {
		info.Perm &^= f.Umask
	}
	node := f.add(place, info)
	node.stored = nodeCost
	f.used += nodeCost
	return node, f.Touch(node)
}

// MkdirAll makes a folder and any that are missing above it.
func (f *FS) MkdirAll(dir string) error {
	node, err := f.Stat(dir)
	switch {
	case err == nil && node.Kind != Dir:
		return ENOTDIR
	case err != ENOENT || dir == "":
		return err
	}
	if err := f.MkdirAll(path.Dir(path.Clean(dir))); err != nil {
		return err
	}
	_, err = f.Create(dir, Info{Kind: Dir, Perm: 0o755})
	return err
}

// ForWriting gives the file or device at name, made with perm if it is missing.
func (f *FS) ForWriting(name string, perm uint32) (*Node, error) {
	node, place, err := f.Find(name, true)
	switch {
	case err == ENOENT:
		return f.Create(name, Info{Kind: File, Perm: perm})
	case err != nil:
		return nil, err
	case node.Kind == Dir:
		return nil, EISDIR
	case node.Kind == File && (!f.Writable(place) || node.Perm&0o200 == 0):
		return nil, EACCES
	}
	return node, nil
}

// WriteFile replaces a file's content with data, which the caller must not change afterwards.
// A file that exists keeps its permissions.
func (f *FS) WriteFile(name string, data []byte, perm uint32) error {
	node, err := f.ForWriting(name, perm)
	if err != nil || node.Kind == Device {
		return err
	}
	if err := f.account(node, int64(len(data))); err != nil {
		return err
	}
	node.source, node.data, node.slack, node.shared, node.Size = nil, data, 0, true, int64(len(data))
	return f.Touch(node)
}

// Truncate sets a file's size, adding zeros if it grows.
func (f *FS) Truncate(n *Node, size int64) error {
	if n.Kind != File {
		return nil
	}
	if err := f.account(n, size); err != nil {
		return err
	}
	if size == 0 {
		n.source = nil
	}
	if err := f.Touch(n); err != nil {
		return err
	}
	n.data, n.slack = n.data[:min(size, int64(len(n.data)))], 0
	if n.shared {
		n.data, n.shared = slices.Clone(n.data), false
	}
	n.data = append(n.data, make([]byte, size-int64(len(n.data)))...)
	n.Size = size
	return nil
}

// WriteAt puts data in a file, which grows as needed.
func (f *FS) WriteAt(n *Node, data []byte, offset int64) error {
	if n.Kind != File {
		return nil
	}
	if offset > Capacity {
		return ENOSPC
	}
	if err := f.Truncate(n, max(n.Size, offset+int64(len(data)))); err != nil {
		return err
	}
	copy(n.data[offset:], data)
	return nil
}

// Chmod sets the permissions of the node at name.
func (f *FS) Chmod(name string, perm uint32) error {
	node, place, err := f.Find(name, true)
	if err != nil {
		return err
	}
	if !f.Writable(place) {
		return EPERM
	}
	if err := f.Touch(node); err != nil {
		return err
	}
	node.Perm = perm & 0o777
	return nil
}

// Hold keeps a node alive while it is open, even if it loses its name.
func (f *FS) Hold(n *Node) { n.opens++ }

// Release undoes Hold.
func (f *FS) Release(n *Node) {
	n.opens--
	f.collect(n)
}

func (f *FS) collect(n *Node) {
	if n.opens == 0 && n.names == 0 {
		f.used -= n.stored
		delete(f.nodes, n.Ino)
	}
}

// Tree gives a path without links and everything below it, each folder before its content.
func (f *FS) Tree(place string) []string {
	all := []string{place}
	if node := f.at(place); node != nil && node.Kind == Dir {
		inside, _ := f.List(place)
		for _, name := range inside {
			all = append(all, f.Tree(Join(place, name))...)
		}
	}
	return all
}

// Change is a difference from the sources. Node is nil where a name was removed.
type Change struct {
	Path string
	Node *Node
}

// Changes lists what differs from the sources inside dir, in order of path from dir.
func (f *FS) Changes(dir string) []Change {
	var changes []Change
	for _, name := range slices.Sorted(maps.Keys(f.names)) {
		node := f.nodes[f.names[name]]
		if inner, ok := Within(dir, name); ok && name != dir && (node == nil || node.Modified != 0) {
			changes = append(changes, Change{inner[1:], node})
		}
	}
	return changes
}

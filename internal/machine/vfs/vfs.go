// Package vfs is the machine's file system: files in memory, over read-only sources that are
// consulted when a name is first used. Nothing is ever written to a source.
package vfs

import (
	"cmp"
	"hash/fnv"
	"maps"
	"path"
	"slices"
	"strings"
)

// Kind is what a name stands for.
type Kind uint8

const (
	File Kind = iota
	Dir
	Symlink
	Device
)

// DeviceID is a device's major and minor number, as st_rdev holds them.
type DeviceID uint16

// These are the devices in /dev. Each discards what is written to it.
const (
	Null    DeviceID = 0x103
	Zero    DeviceID = 0x105
	Random  DeviceID = 0x108
	URandom DeviceID = 0x109
)

// Info describes a node.
type Info struct {
	Kind   Kind
	Perm   uint32
	Size   int64
	Target string // of a symbolic link
	Date   int64  // of the last change, in nanoseconds since 1970; a source may leave it 0
}

// Source is a read-only tree. Its paths are absolute, clean and free of symbolic links, and start
// from the point where it is mounted.
type Source interface {
	Stat(path string) (Info, bool)
	List(dir string) []string
	// Read may fail with *NotArrived. The bytes are never changed afterwards.
	Read(path string) ([]byte, error)
}

// Ino names a node for as long as it has a name or is open.
type Ino uint32

// Node is a file, folder or link.
type Node struct {
	Info
	Ino    Ino
	Device DeviceID // 0 unless it is one
	// Modified rises with each change anywhere in the file system. It is 0 for a node that is
	// still as its source has it.
	Modified uint64
	// Left is set if the node was moved from one writable folder to another. It is the node's last path in the
	// folder that it left, relative to that folder.
	Left string

	source Source // where the bytes are, until they are read
	origin string
	data   []byte
	shared bool // someone else holds data, so it is copied before a write
	slack  int  // how many bytes after the end of data are the rest of a mapped page
	names  int
	opens  int
	stored int64 // the bytes counted against the capacity
}

// oldestDate is that of a file whose source gives none.
const oldestDate = 1_600_000_000 * 1e9

// These limits bound the memory that a file system takes.
const (
	Capacity = 256 << 20 // bytes written
	nodeCost = 4096      // what each new name counts for, so that empty files run out too
	maxPath  = 4096
	maxName  = 255
	maxLinks = 40
)

type mount struct {
	at     string
	source Source
}

// FS is a file system. Paths given to it are absolute; see Join.
type FS struct {
	// Umask has the permissions that no new file or folder gets.
	Umask uint32

	mounts   []mount
	writable []string
	names    map[string]Ino // by path without links; 0 hides a source's file
	nodes    map[Ino]*Node
	clock    uint64
	date     int64 // of the latest change; the next is a nanosecond later
	used     int64
	onLook   func(place string)
}

// New makes a file system that holds the devices and the given folders, the only writable ones.
func New(writable ...string) *FS {
	f := &FS{writable: writable, names: map[string]Ino{}, nodes: map[Ino]*Node{}, date: oldestDate}
	for _, dir := range append([]string{"/", "/dev"}, writable...) {
		for ; f.names[dir] == 0; dir = path.Dir(dir) {
			f.add(dir, Info{Kind: Dir, Perm: 0o755})
		}
	}
	for name, id := range map[string]DeviceID{"null": Null, "zero": Zero, "random": Random, "urandom": URandom} {
		f.add("/dev/"+name, Info{Kind: Device, Perm: 0o666}).Device = id
	}
	return f
}

// Mount shows source's files at a folder, in front of those mounted before.
func (f *FS) Mount(at string, source Source) {
	f.mounts = append([]mount{{at, source}}, f.mounts...)
}

// Clone gives an independent copy. The two share bytes until either writes.
func (f *FS) Clone() *FS {
	c := *f
	c.onLook = nil
	c.names = maps.Clone(f.names)
	c.nodes = make(map[Ino]*Node, len(f.nodes))
	for ino, n := range f.nodes {
		n.shared = true
		twin := *n
		c.nodes[ino] = &twin
	}
	return &c
}

// Watch reports each path without links that is looked up, found or not, until stop is called.
func (f *FS) Watch(onLook func(place string)) (stop func()) {
	outer := f.onLook
	f.onLook = onLook
	return func() { f.onLook = outer }
}

// SetDate advances the date given to later changes. It is in nanoseconds since 1970.
func (f *FS) SetDate(date int64) { f.date = max(f.date, date) }

// Clock rises with each change to the file system.
func (f *FS) Clock() uint64 { return f.clock }

// Join gives the path that name means in dir. It keeps "..", which only a walk can resolve.
func Join(dir, name string) string {
	if name == "" || name[0] == '/' {
		return name
	}
	return strings.TrimSuffix(dir, "/") + "/" + name
}

// Within gives name's path starting from dir, such as "/a.c", if it is dir or lies inside it.
func Within(dir, name string) (string, bool) {
	if name == dir {
		return "/", true
	}
	rest, ok := strings.CutPrefix(name, strings.TrimSuffix(dir, "/"))
	return rest, ok && strings.HasPrefix(rest, "/")
}

// add makes a node. Its number comes from its path, not from the order of first use, so that a
// program sees the same numbers whatever was looked at before it ran.
func (f *FS) add(name string, info Info) *Node {
	hash := fnv.New32a()
	hash.Write([]byte(name))
	ino := Ino(hash.Sum32() >> 2)
	for ino == 0 || f.nodes[ino] != nil {
		ino++
	}
	info.Date = cmp.Or(info.Date, oldestDate)
	n := &Node{Info: info, Ino: ino, names: 1}
	f.nodes[ino], f.names[name] = n, ino
	return n
}

// at gives the node at a path without links, or nil.
func (f *FS) at(name string) *Node {
	if ino, known := f.names[name]; known {
		return f.nodes[ino]
	}
	for _, m := range f.mounts {
		if inner, ok := Within(m.at, name); ok {
			if info, ok := m.source.Stat(inner); ok {
				n := f.add(name, info)
				n.source, n.origin = m.source, inner
				return n
			}
		}
	}
	return nil
}

// walk resolves a path. If only its last part is missing, it gives that place and a nil node.
func (f *FS) walk(name string, follow bool) (string, *Node, error) {
	if name == "" {
		return "", nil, ENOENT
	}
	if len(name) >= maxPath {
		return "", nil, ENAMETOOLONG
	}
	place, node, links := "/", f.at("/"), 0
	for rest := strings.Split(name, "/"); len(rest) > 0; {
		part := rest[0]
		rest = rest[1:]
		switch {
		case node == nil && part == "":
			continue
		case node == nil:
			return "", nil, ENOENT
		case node.Kind != Dir:
			return "", nil, ENOTDIR
		case len(part) > maxName:
			return "", nil, ENAMETOOLONG
		}
		next := path.Join(place, part)
		if f.onLook != nil {
			f.onLook(next)
		}
		found := f.at(next)
		if found == nil || found.Kind != Symlink || len(rest) == 0 && !follow {
			place, node = next, found
			continue
		}
		links++
		if links > maxLinks {
			return "", nil, ELOOP
		}
		rest = append(strings.Split(Join(place, found.Target), "/"), rest...)
		place, node = "/", f.at("/")
	}
	return place, node, nil
}

// Find gives the node at name and its path without links. follow says whether a link in the last
// place is followed.
func (f *FS) Find(name string, follow bool) (*Node, string, error) {
	place, node, err := f.walk(name, follow)
	if err == nil && node == nil {
		err = ENOENT
	}
	return node, place, err
}

// Stat gives the node at name, following links.
func (f *FS) Stat(name string) (*Node, error) {
	node, _, err := f.Find(name, true)
	return node, err
}

// Node gives a node by number.
func (f *FS) Node(ino Ino) *Node { return f.nodes[ino] }

// List gives the sorted names in a folder.
func (f *FS) List(dir string) ([]string, error) {
	place, err := f.Folder(dir)
	if err != nil {
		return nil, err
	}
	found := map[string]bool{}
	for _, m := range f.mounts {
		if inner, ok := Within(m.at, place); ok {
			for _, name := range m.source.List(inner) {
				found[name] = true
			}
		}
	}
	for name, ino := range f.names {
		if parent, base := path.Split(name); base != "" && path.Clean(parent) == place {
			found[base] = ino != 0
		}
	}
	maps.DeleteFunc(found, func(_ string, present bool) bool { return !present })
	return slices.Sorted(maps.Keys(found)), nil
}

// Origin is the path that the node had in its source, wherever it is now, or "" if it is new.
func (n *Node) Origin() string { return n.origin }

// Load brings a file's bytes from its source.
func (n *Node) Load() error {
	if n.source == nil || n.Kind != File {
		return nil
	}
	data, err := n.source.Read(n.origin)
	if err != nil {
		return err
	}
	n.source, n.data, n.shared, n.Size = nil, data, true, int64(len(data))
	return nil
}

// Bytes gives a loaded file's content. Later writes to the file leave the result as it is.
func (n *Node) Bytes() []byte {
	n.shared = true
	return slices.Clip(n.data)
}

// Peek gives up to size bytes of a loaded file, valid until the next write.
func (n *Node) Peek(offset, size int64) []byte {
	rest := n.data[min(offset, int64(len(n.data))):]
	return rest[:min(size, int64(len(rest)))]
}

// ReadFile gives a file's content, which the caller must not change.
func (f *FS) ReadFile(name string) ([]byte, error) {
	node, err := f.Stat(name)
	if err != nil {
		return nil, err
	}
	if node.Kind == Dir {
		return nil, EISDIR
	}
	if node.Kind == Device && node.Device != Null {
		return nil, EFBIG // it has no end
	}
	if err := node.Load(); err != nil {
		return nil, err
	}
	return node.Bytes(), nil
}

// Folder gives the path, without links, of the folder at name.
func (f *FS) Folder(name string) (string, error) {
	node, place, err := f.Find(name, true)
	if err == nil && node.Kind != Dir {
		err = ENOTDIR
	}
	return place, err
}

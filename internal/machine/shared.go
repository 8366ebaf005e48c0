package machine

import (
	"maps"

	"glasslink/internal/machine/memory"
	"glasslink/internal/machine/vfs"
)

// sharedMemory holds what lies behind the MAP_SHARED mappings of all processes. A mapped file's pages are the
// file's own bytes, so loads, stores, read and write agree at every moment, and nothing is ever written back.
type sharedMemory struct {
	fs      *vfs.FS
	objects map[memory.SharedID]*sharedObject
	lastID  memory.SharedID
	// room is how many more bytes of anonymous pages there may be. They can outlive the process that touched them,
	// so the limit on each process's pages does not bound them.
	room uint64
}

// A sharedObject is what one call of mmap has shared.
type sharedObject struct {
	file     vfs.Ino // 0 for anonymous memory
	readOnly bool    // the file was not open for writing
	pages    map[uint64]sharedPage
}

// A sharedPage is a page of anonymous memory that has been written.
type sharedPage struct {
	data  *[memory.PageSize]byte
	owned bool // no snapshot has the same data
}

// add gives a new object's ID.
func (s *sharedMemory) add(o sharedObject) memory.SharedID {
	if o.file != 0 {
		s.fs.Hold(s.fs.Node(o.file))
	} else {
		o.pages = map[uint64]sharedPage{}
	}
	s.lastID++
	s.objects[s.lastID] = &o
	return s.lastID
}

// Load implements memory.Store.
func (s *sharedMemory) Load(id memory.SharedID, offset uint64) *[memory.PageSize]byte {
	switch o := s.objects[id]; {
	case o == nil:
		return nil
	case o.file != 0:
		return s.fs.Node(o.file).Page(offset)
	case o.pages[offset].data != nil:
		return o.pages[offset].data
	}
	return memory.Zeros()
}

// Modify implements memory.Store.
func (s *sharedMemory) Modify(id memory.SharedID, offset uint64, first bool) (data *[memory.PageSize]byte, moved bool) {
	o := s.objects[id]
	if o.file != 0 {
		return s.fs.WritablePage(s.fs.Node(o.file), offset, first)
	}
	page, present := o.pages[offset]
	if page.owned {
		return page.data, false
	}
	if !present {
		if s.room < memory.PageSize {
			return nil, false
		}
		s.room -= memory.PageSize
	}
	private := *s.Load(id, offset)
	o.pages[offset] = sharedPage{&private, true}
	return &private, true
}

// clone gives an independent copy, over a clone of the files. The two share each page until one writes to it.
func (s *sharedMemory) clone(fs *vfs.FS) *sharedMemory {
	c := &sharedMemory{fs, make(map[memory.SharedID]*sharedObject, len(s.objects)), s.lastID, s.room}
	for id, o := range s.objects {
		for offset, page := range o.pages {
			o.pages[offset] = sharedPage{data: page.data}
		}
		c.objects[id] = &sharedObject{o.file, o.readOnly, maps.Clone(o.pages)}
	}
	return c
}

// releaseUnmapped drops the objects that no process maps any more. The first process's anonymous memory stays
// after its end, to be looked at. Its files do not, because the file system outlives the run.
func (m *Machine) releaseUnmapped() {
	s := m.shared
	if len(s.objects) == 0 {
		return
	}
	used := map[memory.SharedID]bool{}
	for _, p := range m.processes {
		for _, mapping := range p.CPU.Mem.Mappings() {
			if o := s.objects[mapping.Shared]; o != nil && (o.file == 0 || !p.exited && !m.ended) {
				used[mapping.Shared] = true
			}
		}
	}
	for id, o := range s.objects {
		if used[id] {
			continue
		}
		if o.file != 0 {
			s.fs.Release(s.fs.Node(o.file))
		}
		s.room += uint64(len(o.pages)) * memory.PageSize
		delete(s.objects, id)
	}
}

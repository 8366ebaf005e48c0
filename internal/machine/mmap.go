package machine

import (
	"glasslink/internal/machine/memory"
	"glasslink/internal/machine/vfs"
)

// These are the flags of mmap(2).
const (
	mapShared         = 0x1
	mapPrivate        = 0x2
	mapFixed          = 0x10
	mapAnonymous      = 0x20
	mapDenyWrite      = 0x800 // Linux ignores it, but the loader sets it for each library
	mapFixedNoReplace = 0x100000
)

// perm reads the protection argument of mmap or mprotect.
func (p *Process) perm(prot uint64) memory.Perm {
	perm := memory.Perm(prot) & (memory.Read | memory.Write | memory.Exec)
	if p.readImpliesExec && perm&memory.Read != 0 {
		perm |= memory.Exec
	}
	return perm
}

// pages gives the end of a range of whole pages, if the process could map it.
func (p *Process) pages(start, size uint64) (end uint64, ok bool) {
	top := addressSpaceOf(p.CPU.Mode()).top
	return memory.PageUp(start + size), start%memory.PageSize == 0 && start <= top && size <= top-start
}

func (p *Process) sysBrk(a args) (uint64, error) {
	mem, old := p.CPU.Mem, memory.PageUp(p.Break)
	end, ok := p.pages(0, a[0])
	switch {
	case !ok || a[0] < p.HeapStart || end > old && !mem.IsFree(old, end+memory.PageSize):
		return p.Break, nil
	case end > old:
		grown := memory.Mapping{Start: old, End: end, Perm: p.perm(uint64(memory.Read | memory.Write)), Name: "[heap]"}
		if !p.mayMap(grown) {
			return p.Break, nil
		}
		mem.Map(grown)
	default:
		mem.Unmap(end, old)
	}
	p.Break = a[0]
	return p.Break, nil
}

func (p *Process) sysMmap(a args) (uint64, error) {
	m, flags := memory.Mapping{Perm: p.perm(a[2])}, a[3]
	isShared := flags&mapShared != 0
	if flags&(mapShared|mapPrivate) == 0 {
		return 0, vfs.EINVAL
	}
	var object sharedObject
	if flags&mapAnonymous == 0 {
		d, node, err := p.fileToMap(a[4], isShared && m.Perm&memory.Write != 0)
		if err != nil {
			return 0, err
		}
		if node.Kind == vfs.File { // and not /dev/zero, which gives anonymous memory
			m.Name, m.Offset = d.path, a[5]
			object = sharedObject{file: node.Ino, readOnly: d.flags&oAccessMode == oReadOnly}
		}
		if p.is32() {
			m.Offset *= memory.PageSize // mmap2 counts pages
		}
	}
	if m.Offset%memory.PageSize != 0 {
		return 0, vfs.EINVAL
	}
	start, err := p.chooseAddress(a[0], a[1], flags)
	if err != nil {
		return 0, err
	}
	m.Start, m.End = start, memory.PageUp(start+a[1])
	if isShared {
		m.Shared = p.m.shared.add(object)
		p.m.sharing = p.m.sharing || !object.readOnly
	} else if object.file != 0 {
		m.File = p.fs().Node(object.file).Bytes()
		if m.File == nil {
			m.File = []byte{}
		}
	}
	if !p.mayMap(m) {
		p.m.releaseUnmapped()
		return 0, vfs.ENOMEM
	}
	p.CPU.Mem.Map(m)
	if flags&mapFixed != 0 {
		p.m.releaseUnmapped()
	}
	return start, nil
}

// fileToMap gives the loaded file behind a descriptor. writes says that the mapping is to change the file.
func (p *Process) fileToMap(fd uint64, writes bool) (*description, *vfs.Node, error) {
	d, err := p.file(fd)
	if err != nil {
		return nil, nil, err
	}
	if mode := d.flags & oAccessMode; mode == oWriteOnly || writes && mode == oReadOnly {
		return nil, nil, vfs.EACCES
	}
	node := p.fs().Node(d.ino)
	if d.kind != nodeFile || node.Kind != vfs.File && node.Device != vfs.Zero {
		return nil, nil, vfs.ENODEV
	}
	return d, node, node.Load()
}

// chooseAddress gives the start of a new mapping: the address that was asked for if it will do, or else the highest free one.
func (p *Process) chooseAddress(start, size, flags uint64) (uint64, error) {
	end, usable := p.pages(start, size)
	usable = usable && start >= lowestAddress
	switch fixed := flags&(mapFixed|mapFixedNoReplace) != 0; {
	case size == 0 || fixed && !usable:
		return 0, vfs.EINVAL
	case flags&mapFixed != 0 || usable && p.CPU.Mem.IsFree(start, end):
		return start, nil
	case fixed:
		return 0, vfs.EEXIST
	}
	below := p.mmapBase
	if flags&mapDenyWrite == 0 {
		below -= p.libraryZone
	}
	start, found := p.CPU.Mem.FindFree(memory.PageUp(size), lowestAddress, below)
	if _, fits := p.pages(0, size); !found || !fits {
		return 0, vfs.ENOMEM
	}
	return start, nil
}

// mappingsIn lists the mappings that cover a range, and says whether it has no gaps.
func (p *Process) mappingsIn(start, end uint64) (found []memory.Mapping, whole bool) {
	for start < end {
		m, ok := p.CPU.Mem.Find(start)
		if !ok {
			return found, false
		}
		found, start = append(found, m), m.End
	}
	return found, true
}

// withPages makes the handler of a system call whose first two arguments are a range of pages.
func (p *Process) withPages(a args, do func(start, end uint64) error) (uint64, error) {
	end, ok := p.pages(a[0], a[1])
	if !ok {
		return 0, vfs.EINVAL
	}
	return 0, do(a[0], end)
}

func (p *Process) sysMunmap(a args) (uint64, error) {
	if a[1] == 0 {
		return 0, vfs.EINVAL
	}
	return p.withPages(a, func(start, end uint64) error {
		p.CPU.Mem.Unmap(start, end)
		p.m.releaseUnmapped()
		return nil
	})
}

func (p *Process) sysMprotect(a args) (uint64, error) {
	const growsDown = 0x1000000 // how the loader makes the whole stack executable
	return p.withPages(a, func(start, end uint64) error {
		if m, ok := p.CPU.Mem.Find(start); ok && a[2]&growsDown != 0 {
			start = m.Start
		}
		mappings, _ := p.mappingsIn(start, end)
		for _, m := range mappings {
			if m.Shared != 0 && p.m.shared.objects[m.Shared].readOnly && p.perm(a[2])&memory.Write != 0 {
				return vfs.EACCES
			}
		}
		if !p.CPU.Mem.Protect(start, end, p.perm(a[2])) {
			return vfs.ENOMEM
		}
		return nil
	})
}

// sysMsync has nothing to write, since a shared mapping's pages are its file's.
func (p *Process) sysMsync(a args) (uint64, error) {
	const async, invalidate, sync = 1, 2, 4
	if flags := uint32(a[2]); flags&^(async|invalidate|sync) != 0 || flags&(async|sync) == async|sync {
		return 0, vfs.EINVAL
	}
	return p.withPages(a, func(start, end uint64) error {
		if _, whole := p.mappingsIn(start, end); !whole {
			return vfs.ENOMEM
		}
		return nil
	})
}

func (p *Process) sysMadvise(a args) (uint64, error) {
	const dontNeed = 4
	return p.withPages(a, func(start, end uint64) error {
		if a[2] == dontNeed {
			p.CPU.Mem.Discard(start, end)
		}
		return nil
	})
}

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
		mem.Map(memory.Mapping{Start: old, End: end, Perm: p.perm(uint64(memory.Read | memory.Write)), Name: "[heap]"})
	default:
		mem.Unmap(end, old)
	}
	p.Break = a[0]
	return p.Break, nil
}

func (p *Process) sysMmap(a args) (uint64, error) {
	mem, start, size, flags := p.CPU.Mem, a[0], a[1], a[3]
	m := memory.Mapping{Perm: p.perm(a[2])}
	if flags&(mapShared|mapPrivate) == 0 {
		return 0, vfs.EINVAL
	}
	if flags&mapShared != 0 && m.Perm&memory.Write != 0 {
		return 0, p.m.lacks(SharedMemory, vfs.ENODEV)
	}
	if flags&mapAnonymous == 0 {
		d, err := p.file(a[4])
		if err != nil {
			return 0, err
		}
		if d.flags&oAccessMode == oWriteOnly {
			return 0, vfs.EACCES
		}
		node := p.fs().Node(d.ino)
		if d.kind != nodeFile || node.Kind != vfs.File {
			return 0, vfs.ENODEV
		}
		if err := node.Load(); err != nil {
			return 0, err
		}
		m.Name, m.File, m.Offset = d.path, node.Bytes(), a[5]
		if m.File == nil {
			m.File = []byte{}
		}
		if p.is32() {
			m.Offset *= memory.PageSize // mmap2 counts pages
		}
	}

	end, usable := p.pages(start, size)
	usable = usable && start >= lowestAddress
	_, fits := p.pages(0, size)
	switch fixed := flags&(mapFixed|mapFixedNoReplace) != 0; {
	case size == 0 || m.Offset%memory.PageSize != 0 || fixed && !usable:
		return 0, vfs.EINVAL
	case flags&mapFixed != 0 || usable && mem.IsFree(start, end):
	case fixed:
		return 0, vfs.EEXIST
	default:
		var found bool
		start, found = mem.FindFree(memory.PageUp(size), lowestAddress, p.mmapBase)
		if !found || !fits {
			return 0, vfs.ENOMEM
		}
	}
	m.Start, m.End = start, memory.PageUp(start+size)
	mem.Map(m)
	return start, nil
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
		return nil
	})
}

func (p *Process) sysMprotect(a args) (uint64, error) {
	const growsDown = 0x1000000 // how the loader makes the whole stack executable
	return p.withPages(a, func(start, end uint64) error {
		if m, ok := p.CPU.Mem.Find(start); ok && a[2]&growsDown != 0 {
			start = m.Start
		}
		if !p.CPU.Mem.Protect(start, end, p.perm(a[2])) {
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

package machine

import (
	"slices"

	"glasslink/internal/machine/vfs"
)

// This file holds the system calls about the machine itself.

func (m *Machine) randomBytes(size uint64) []byte {
	var data []byte
	for uint64(len(data)) < size {
		data = le.AppendUint64(data, m.random.Uint64())
	}
	return data[:size]
}

func (p *Process) sysGetrandom(a args) (uint64, error) {
	size := min(a[1], 1<<16)
	return size, p.write(a[0], p.m.randomBytes(size))
}

func (p *Process) sysUname(a args) (uint64, error) {
	const fieldSize = 65
	var data []byte
	for _, field := range []string{"Linux", "glasslink", "6.1.0", "#1", "x86_64", "(none)"} {
		data = slices.Concat(data, []byte(field), make([]byte, fieldSize-len(field)))
	}
	return 0, p.write(a[0], data)
}

// sysSysinfo claims 2 GiB: from that size on, gcc gives its garbage collector the settings that it
// has on any ordinary computer.
func (p *Process) sysSysinfo(a args) (uint64, error) {
	const memorySize = 2 << 30
	data := p.words(p.m.now()/second, 0, 0, 0, memorySize, memorySize, 0, 0, 0, 0, uint64(len(p.m.processes)), 0, 0, 1)
	return 0, p.write(a[0], data)
}

// sysSetIDs lets a process become the one user that there is.
func (p *Process) sysSetIDs(a args) (uint64, error) {
	for _, id := range a[:3] {
		if int32(id) != -1 && id != userID {
			return 0, vfs.EPERM
		}
	}
	return 0, nil
}

// sysSocket always fails. A local socket is not reported as a Lack, since glibc tries one to look up a user.
func (p *Process) sysSocket(a args) (uint64, error) {
	const local = 1 // AF_UNIX
	if a[0] == local {
		return 0, vfs.ENOSYS
	}
	return 0, p.m.lacks(Network, vfs.ENOSYS)
}

// sysSocketcall is i386's old entry point for all socket calls. The call's own arguments are in memory.
func (p *Process) sysSocketcall(a args) (uint64, error) {
	domain := make([]byte, 4)
	p.CPU.Mem.Peek(a[1], domain)
	return p.sysSocket(args{uint64(le.Uint32(domain))})
}

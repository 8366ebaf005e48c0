package machine

import (
	"slices"
	"strings"

	"glasslink/internal/machine/vfs"
)

// This file holds the system calls that take a path.

const (
	atWorkingDir = 1<<32 - 100 // AT_FDCWD, as an unsigned int
	atNoFollow   = 0x100
	atRemoveDir  = 0x200
	atEmptyPath  = 0x1000
)

// Text reads a C string from the process's memory, or gives "" if there is none.
func (p *Process) Text(addr uint64) string {
	buffer := make([]byte, 4096)
	text, _, _ := strings.Cut(string(buffer[:p.CPU.Mem.Peek(addr, buffer)]), "\x00")
	return text
}

// pathAt reads a path and makes it absolute.
func (p *Process) pathAt(dirFD, addr uint64) (string, error) {
	name, err := p.readString(addr)
	if err != nil || uint32(dirFD) == atWorkingDir || strings.HasPrefix(name, "/") {
		return vfs.Join(p.dir, name), err
	}
	d, err := p.file(dirFD)
	if err != nil {
		return "", err
	}
	if d.kind != nodeFile {
		return "", vfs.ENOTDIR
	}
	return vfs.Join(d.path, name), nil
}

func (p *Process) nodeAt(dirFD, addr uint64, follow bool) (*vfs.Node, string, error) {
	name, err := p.pathAt(dirFD, addr)
	if err != nil {
		return nil, "", err
	}
	return p.fs().Find(name, follow)
}

func (p *Process) sysOpenat(a args) (uint64, error) {
	name, err := p.pathAt(a[0], a[1])
	if err != nil {
		return 0, err
	}
	if _, err := p.lowestFree(0); err != nil {
		return 0, err // before a file is made or emptied
	}
	d, err := p.open(name, a[2], uint32(a[3])&0o777&^p.umask)
	if err != nil {
		return 0, err
	}
	return p.install(0, d, a[2]&oCloseOnExec != 0)
}

func (p *Process) open(name string, flags uint64, perm uint32) (*description, error) {
	if fd := slices.Index([]string{"/dev/stdin", "/dev/stdout", "/dev/stderr"}, name); fd >= 0 {
		return p.file(uint64(fd))
	}
	if content, found := p.procFile(name); found {
		return &description{kind: pipeFile, pipe: &pipe{data: content}}, nil
	}
	writes := flags&oAccessMode != oReadOnly
	node, place, err := p.fs().Find(name, flags&oNoFollow == 0)
	switch {
	case err == vfs.ENOENT && flags&oCreate != 0:
		node, err = p.fs().Create(name, vfs.Info{Perm: perm})
	case err != nil:
	case flags&(oCreate|oExclusive) == oCreate|oExclusive:
		err = vfs.EEXIST
	case node.Kind == vfs.Symlink:
		err = vfs.ELOOP
	case flags&oDirectory != 0 && node.Kind != vfs.Dir:
		err = vfs.ENOTDIR
	case writes:
		_, err = p.fs().ForWriting(place, perm)
		if err == nil && flags&oTruncate != 0 {
			err = p.fs().Truncate(node, 0)
		}
	case node.Perm&0o400 == 0:
		err = vfs.EACCES
	}
	if err != nil {
		return nil, err
	}
	return &description{flags: flags, ino: node.Ino, path: place}, nil
}

func (p *Process) sysFaccessat(a args) (uint64, error) {
	const canWrite = 2
	node, place, err := p.nodeAt(a[0], a[1], true)
	if err != nil {
		return 0, err
	}
	wanted := uint32(a[2]) & 7
	if node.Perm>>6&wanted != wanted || wanted&canWrite != 0 && node.Kind != vfs.Device && !p.fs().Writable(place) {
		return 0, vfs.EACCES
	}
	return 0, nil
}

func (p *Process) sysReadlinkat(a args) (uint64, error) {
	target := p.Path // the dynamic loader asks for it to expand $ORIGIN
	if p.Text(a[1]) != "/proc/self/exe" {
		node, _, err := p.nodeAt(a[0], a[1], false)
		if err != nil {
			return 0, err
		}
		if node.Kind != vfs.Symlink {
			return 0, vfs.EINVAL
		}
		target = node.Target
	}
	target = target[:min(uint64(len(target)), a[3])]
	return uint64(len(target)), p.write(a[2], []byte(target))
}

func (p *Process) sysGetcwd(a args) (uint64, error) {
	if uint64(len(p.dir)) >= a[1] {
		return 0, vfs.ERANGE
	}
	return uint64(len(p.dir) + 1), p.write(a[0], []byte(p.dir+"\x00"))
}

func (p *Process) sysChdir(a args) (uint64, error) {
	return p.withPath(atWorkingDir, a[0], p.changeDir)
}

func (p *Process) sysFchdir(a args) (uint64, error) {
	d, err := p.file(a[0])
	if err != nil {
		return 0, err
	}
	if d.kind != nodeFile {
		return 0, vfs.ENOTDIR
	}
	return 0, p.changeDir(d.path)
}

func (p *Process) changeDir(name string) error {
	place, err := p.fs().Folder(name)
	if err == nil {
		p.dir = place
	}
	return err
}

// withPath makes the handler of a system call that acts on one path.
func (p *Process) withPath(dirFD, addr uint64, do func(name string) error) (uint64, error) {
	name, err := p.pathAt(dirFD, addr)
	if err != nil {
		return 0, err
	}
	return 0, do(name)
}

func (p *Process) sysMkdirat(a args) (uint64, error) {
	return p.withPath(a[0], a[1], func(name string) error {
		_, err := p.fs().Create(name, vfs.Info{Kind: vfs.Dir, Perm: uint32(a[2]) & 0o777 &^ p.umask})
		return err
	})
}

func (p *Process) sysSymlinkat(a args) (uint64, error) {
	return p.withPath(a[1], a[2], func(name string) error {
		_, err := p.fs().Create(name, vfs.Info{Kind: vfs.Symlink, Perm: 0o777, Target: p.Text(a[0])})
		return err
	})
}

func (p *Process) sysUnlinkat(a args) (uint64, error) {
	switch uint32(a[2]) {
	case 0:
		return p.withPath(a[0], a[1], p.fs().Unlink)
	case atRemoveDir:
		return p.withPath(a[0], a[1], p.fs().Rmdir)
	}
	return 0, vfs.EINVAL
}

func (p *Process) sysRenameat(a args) (uint64, error) {
	from, err := p.pathAt(a[0], a[1])
	if err != nil {
		return 0, err
	}
	return p.withPath(a[2], a[3], func(to string) error { return p.fs().Rename(from, to) })
}

func (p *Process) sysFchmodat(a args) (uint64, error) {
	return p.withPath(a[0], a[1], func(name string) error { return p.fs().Chmod(name, uint32(a[2])) })
}

func (p *Process) sysFchmod(a args) (uint64, error) {
	d, err := p.file(a[0])
	if err != nil || d.kind != nodeFile {
		return 0, err
	}
	return 0, p.fs().Chmod(d.path, uint32(a[1]))
}

// sysFchown lets a file be given to the one user that there is.
func (p *Process) sysFchown(a args) (uint64, error) {
	if _, err := p.file(a[0]); err != nil {
		return 0, err
	}
	return p.sysSetIDs(args{a[1], a[2], userID})
}

// sysUtimensat ignores the times that it is given, and marks the file as changed now.
func (p *Process) sysUtimensat(a args) (uint64, error) {
	if a[1] == 0 {
		_, err := p.file(a[0])
		return 0, err
	}
	node, place, err := p.nodeAt(a[0], a[1], true)
	if err != nil {
		return 0, err
	}
	return 0, p.fs().Chmod(place, node.Perm)
}

func (p *Process) sysUmask(a args) (uint64, error) {
	old := p.umask
	p.umask = uint32(a[0]) & 0o777
	return uint64(old), nil
}

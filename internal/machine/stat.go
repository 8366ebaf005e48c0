package machine

import (
	"slices"

	"glasslink/internal/machine/memory"
	"glasslink/internal/machine/vfs"
)

// The dynamic loader tells files apart by device and inode. All files are on one device.
const fileDevice = 1

// These are the types of file, as the top bits of st_mode and a directory entry give them.
const typePipe, typeDevice, typeDir, typeFile, typeSymlink = 1, 2, 4, 8, 10

func typeOf(kind vfs.Kind) uint64 {
	return [...]uint64{vfs.File: typeFile, vfs.Dir: typeDir, vfs.Symlink: typeSymlink, vfs.Device: typeDevice}[kind]
}

type fileStatus struct{ ino, mode, size, seconds, nanoseconds, device uint64 }

func (s fileStatus) blocks() uint64 { return (s.size + 511) / 512 }

func statusOf(n *vfs.Node) fileStatus {
	return fileStatus{uint64(n.Ino), typeOf(n.Kind)<<12 | uint64(n.Perm), uint64(n.Size), uint64(n.Date) / second, uint64(n.Date) % second, uint64(n.Device)}
}

func (p *Process) statusAt(dirFD, addr, flags uint64) (fileStatus, error) {
	if flags&atEmptyPath == 0 || p.Text(addr) != "" {
		node, _, err := p.nodeAt(dirFD, addr, flags&atNoFollow == 0)
		if err != nil {
			return fileStatus{}, err
		}
		return statusOf(node), nil
	}
	switch d, err := p.file(dirFD); {
	case err != nil:
		return fileStatus{}, err
	case d.kind == nodeFile:
		return statusOf(p.fs().Node(d.ino)), nil
	case p.isTerminal(d):
		return fileStatus{mode: typeDevice<<12 | 0o620}, nil
	default:
		return fileStatus{ino: 1<<30 + uint64(d.stream), mode: typePipe<<12 | 0o600}, nil
	}
}

func (p *Process) sysFstatat(a args) (uint64, error) {
	s, err := p.statusAt(a[0], a[1], a[3])
	if err != nil {
		return 0, err
	}
	times := slices.Repeat(p.words(s.seconds, s.nanoseconds), 3)
	if p.is32() { // struct stat64
		return 0, p.write(a[2], slices.Concat(integers(4, fileDevice, 0, 0, s.ino, s.mode, 1, userID, userID, s.device, 0, 0,
			s.size, 0, memory.PageSize, s.blocks(), 0), times, integers(8, s.ino)))
	}
	return 0, p.write(a[2], slices.Concat(integers(8, fileDevice, s.ino, 1), integers(4, s.mode, userID, userID, 0),
		integers(8, s.device, s.size, memory.PageSize, s.blocks()), times, make([]byte, 24)))
}

func (p *Process) sysStatx(a args) (uint64, error) {
	const basicFields = 0x7ff
	s, err := p.statusAt(a[0], a[1], a[2])
	if err != nil {
		return 0, err
	}
	return 0, p.write(a[4], slices.Concat(integers(4, basicFields, memory.PageSize, 0, 0, 1, userID, userID, s.mode),
		integers(8, s.ino, s.size, s.blocks(), 0), slices.Repeat(integers(8, s.seconds, s.nanoseconds), 4),
		integers(4, s.device>>8, s.device&0xff, 0, fileDevice), make([]byte, 112)))
}

func (p *Process) sysGetdents(a args) (uint64, error) {
	d, err := p.file(a[0])
	if err != nil {
		return 0, err
	}
	if d.offset == 0 || d.names == nil {
		names, err := p.fs().List(d.path)
		if err != nil {
			return 0, vfs.ENOTDIR
		}
		d.names = append([]string{".", ".."}, names...)
	}
	var entries []byte
	for ; d.offset < int64(len(d.names)); d.offset++ {
		name := d.names[d.offset]
		node, _, err := p.fs().Find(vfs.Join(d.path, name), false)
		if err != nil {
			continue // removed since the listing began
		}
		const headerSize = 19
		size := uint64(headerSize+len(name)+8) &^ 7
		if uint64(len(entries))+size > a[2] {
			if entries == nil {
				return 0, vfs.EINVAL
			}
			break
		}
		entries = slices.Concat(entries, integers(8, uint64(node.Ino), uint64(d.offset+1)), integers(2, size),
			integers(1, typeOf(node.Kind)), []byte(name), make([]byte, int(size)-headerSize-len(name)))
	}
	return uint64(len(entries)), p.write(a[1], entries)
}

package machine

import (
	"slices"

	"glasslink/internal/machine/vfs"
)

// These are the flags of open(2).
const (
	oReadOnly, oWriteOnly, oReadWrite, oAccessMode = 0, 1, 2, 3

	oCreate      = 0x40
	oExclusive   = 0x80
	oTruncate    = 0x200
	oAppend      = 0x400
	oNonBlocking = 0x800
	oDirectory   = 0x10000
	oNoFollow    = 0x20000
	oCloseOnExec = 0x80000
)

const (
	pipeCapacity = 64 << 10
	atomicWrite  = 4096 // PIPE_BUF: a write of no more than this is never split
)

type fileKind uint8

const (
	nodeFile     fileKind = iota // in the file system
	terminalFile                 // the run's standard input, output or error
	pipeFile
)

// description is what POSIX calls an open file description. dup and fork make several descriptors share one.
type description struct {
	kind   fileKind
	flags  uint64
	refs   int
	ino    vfs.Ino
	path   string
	offset int64
	names  []string // a folder's entries, as they were when its listing began
	stream int
	pipe   *pipe
}

type descriptor struct {
	*description
	closeOnExec bool
}

type pipe struct {
	data             []byte
	readers, writers int
}

func (p *Process) fs() *vfs.FS { return p.m.config.FS }

func (p *Process) file(fd uint64) (*description, error) {
	fd = uint64(uint32(fd))
	if fd >= uint64(len(p.fds)) || p.fds[fd].description == nil {
		return nil, vfs.EBADF
	}
	return p.fds[fd].description, nil
}

// descriptorLimit is one more than the highest descriptor that the process may be given.
func (p *Process) descriptorLimit() int { return int(p.limits[limitFiles].soft) }

// lowestFree gives the lowest free descriptor that is at least from.
func (p *Process) lowestFree(from int) (int, error) {
	for fd := from; fd < p.descriptorLimit(); fd++ {
		if fd >= len(p.fds) || p.fds[fd].description == nil {
			return fd, nil
		}
	}
	return 0, vfs.EMFILE
}

// install gives d the lowest free descriptor that is at least from.
func (p *Process) install(from int, d *description, closeOnExec bool) (uint64, error) {
	fd, err := p.lowestFree(from)
	if err != nil {
		return 0, err
	}
	for fd >= len(p.fds) {
		p.fds = append(p.fds, descriptor{})
	}
	d.refs++
	if d.refs == 1 {
		p.countOpen(d, 1)
	}
	p.fds[fd] = descriptor{d, closeOnExec}
	return uint64(fd), nil
}

// countOpen tells a node or a pipe that it has gained or lost a description.
func (p *Process) countOpen(d *description, change int) {
	switch {
	case d.kind == nodeFile && change > 0:
		p.fs().Hold(p.fs().Node(d.ino))
	case d.kind == nodeFile:
		p.fs().Release(p.fs().Node(d.ino))
	case d.kind == pipeFile && d.flags&oAccessMode == oReadOnly:
		d.pipe.readers += change
	case d.kind == pipeFile:
		d.pipe.writers += change
	}
}

func (p *Process) close(fd int) {
	if d := p.fds[fd].description; d != nil {
		p.fds[fd] = descriptor{}
		d.refs--
		if d.refs == 0 {
			p.countOpen(d, -1)
		}
	}
}

func (p *Process) closeAll() {
	for fd := range p.fds {
		p.close(fd)
	}
}

func (p *Process) sysClose(a args) (uint64, error) {
	_, err := p.file(a[0])
	if err == nil {
		p.close(int(int32(a[0])))
	}
	return 0, err
}

func (p *Process) sysDup(a args) (uint64, error) {
	d, err := p.file(a[0])
	if err != nil {
		return 0, err
	}
	return p.install(0, d, false)
}

func (p *Process) sysDup2(a args) (uint64, error) {
	if _, err := p.file(a[0]); err != nil || uint32(a[0]) == uint32(a[1]) {
		return a[1], err
	}
	return p.sysDup3(args{a[0], a[1]})
}

func (p *Process) sysDup3(a args) (uint64, error) {
	d, err := p.file(a[0])
	to := int(int32(a[1]))
	switch {
	case to == int(int32(a[0])) || uint32(a[2])&^oCloseOnExec != 0:
		return 0, vfs.EINVAL
	case err != nil || to < 0 || to >= p.descriptorLimit():
		return 0, vfs.EBADF
	case to < len(p.fds):
		p.close(to)
	}
	return p.install(to, d, a[2]&oCloseOnExec != 0)
}

// These are the commands of fcntl(2).
const fDupFD, fGetFD, fSetFD, fGetFL, fSetFL, fDupFDCloseOnExec = 0, 1, 2, 3, 4, 1030

func (p *Process) sysFcntl(a args) (uint64, error) {
	d, err := p.file(a[0])
	if err != nil {
		return 0, err
	}
	const changeable = oAppend | oNonBlocking
	switch fd := &p.fds[uint32(a[0])]; a[1] {
	case fDupFD, fDupFDCloseOnExec:
		if uint32(a[2]) >= uint32(p.descriptorLimit()) {
			return 0, vfs.EINVAL
		}
		return p.install(int(int32(a[2])), d, a[1] == fDupFDCloseOnExec)
	case fGetFD:
		if fd.closeOnExec {
			return 1, nil
		}
	case fSetFD:
		fd.closeOnExec = a[2]&1 != 0
	case fGetFL:
		return d.flags & (oAccessMode | changeable), nil
	case fSetFL:
		d.flags = d.flags&^changeable | a[2]&changeable
	default:
		return 0, vfs.EINVAL
	}
	return 0, nil
}

func (p *Process) isTerminal(d *description) bool {
	return d.kind == terminalFile && p.m.config.Terminal[d.stream]
}

// sysIoctl answers the question behind isatty, by which stdio chooses how to buffer.
func (p *Process) sysIoctl(a args) (uint64, error) {
	const getAttributes, termiosSize = 0x5401, 36
	d, err := p.file(a[0])
	if err != nil {
		return 0, err
	}
	if !p.isTerminal(d) || uint32(a[1]) != getAttributes {
		return 0, vfs.ENOTTY
	}
	lineMode := integers(4, 0x500, 0x5, 0xbf, 0x8a3b) // a new terminal's input, output, control and local flags
	return 0, p.write(a[2], slices.Concat(lineMode, make([]byte, termiosSize-len(lineMode))))
}

func (p *Process) sysPipe2(a args) (uint64, error) {
	var fds []uint64
	shared := &pipe{}
	for _, mode := range []uint64{oReadOnly, oWriteOnly} {
		fd, err := p.install(0, &description{kind: pipeFile, pipe: shared, flags: mode | a[1]&oNonBlocking}, a[1]&oCloseOnExec != 0)
		if err != nil {
			for _, fd := range fds {
				p.close(int(fd))
			}
			return 0, err
		}
		fds = append(fds, fd)
	}
	return 0, p.write(a[0], integers(4, fds...))
}

package machine

import (
	"io"
	"slices"

	"glasslink/internal/machine/vfs"
)

// maxTransfer is the most bytes that one read or write moves. No file is larger.
const maxTransfer = vfs.Capacity

// maxDeviceRead is the most that one read of a device gives, so that an absurd size costs little.
const maxDeviceRead = 16 << 20

// fileFor gives the open file behind fd, or EBADF if it was opened with the access mode forbidden.
func (p *Process) fileFor(fd, forbidden uint64) (*description, error) {
	d, err := p.file(fd)
	if err == nil && d.flags&oAccessMode == forbidden {
		return nil, vfs.EBADF
	}
	return d, err
}

func (d *description) wait() error {
	if d.flags&oNonBlocking != 0 {
		return vfs.EAGAIN
	}
	return errBlocked
}

// readFile reads up to size bytes from an open file.
func (p *Process) readFile(d *description, size uint64) ([]byte, error) {
	size = min(size, maxTransfer)
	switch {
	case size == 0:
		return nil, nil
	case d.kind == terminalFile:
		return p.m.readTyped(size)
	case d.kind == pipeFile:
		if len(d.pipe.data) == 0 && d.pipe.writers > 0 {
			return nil, d.wait()
		}
		data := d.pipe.data[:min(size, uint64(len(d.pipe.data)))]
		d.pipe.data = d.pipe.data[len(data):]
		return data, nil
	}
	node := p.fs().Node(d.ino)
	if node.Kind == vfs.Dir {
		return nil, vfs.EISDIR
	}
	if node.Kind == vfs.Device {
		return p.m.readDevice(node.Device, size), nil
	}
	if err := node.Load(); err != nil {
		return nil, err
	}
	data := node.Peek(d.offset, int64(size))
	d.offset += int64(len(data))
	return data, nil
}

// readDevice gives random bytes from the run's seed, as getrandom does.
func (m *Machine) readDevice(device vfs.DeviceID, size uint64) []byte {
	size = min(size, maxDeviceRead)
	switch device {
	case vfs.Zero:
		return make([]byte, size)
	case vfs.Random, vfs.URandom:
		return m.randomBytes(size)
	}
	return nil
}

// writeFile writes all of data to an open file, even to a pipe that is full. Only the limit on a file's size makes it write less.
func (p *Process) writeFile(d *description, data []byte) (int, error) {
	switch d.kind {
	case terminalFile:
		return len(data), p.m.show(d.stream, data)
	case pipeFile:
		if d.pipe.readers == 0 {
			p.raise(SIGPIPE)
			return 0, vfs.EPIPE
		}
		d.pipe.data = append(d.pipe.data, data...)
		return len(data), nil
	}
	node := p.fs().Node(d.ino)
	if d.flags&oAppend != 0 {
		d.offset = node.Size
	}
	if node.Kind == vfs.File && len(data) > 0 {
		if err := p.checkFileSize(uint64(d.offset) + 1); err != nil {
			return 0, err
		}
		data = data[:min(uint64(len(data)), p.limits[limitFileSize].soft-uint64(d.offset))]
	}
	if err := p.fs().WriteAt(node, data, d.offset); err != nil {
		return 0, err
	}
	d.offset += int64(len(data))
	return len(data), nil
}

// fdWriter is an io.Writer for a descriptor, which a hook's Program writes to.
type fdWriter struct {
	p  *Process
	fd uint64
}

func (w fdWriter) Write(data []byte) (int, error) {
	d, err := w.p.fileFor(w.fd, oReadOnly)
	if err != nil {
		return 0, err
	}
	n, err := w.p.writeFile(d, data)
	if err == nil && n < len(data) {
		err = vfs.EFBIG
	}
	return n, err
}

// totalSize adds up buffers, which are given here and below as pairs of address and size.
func totalSize(buffers []uint64) (size uint64) {
	for i := 1; i < len(buffers); i += 2 {
		size += min(buffers[i], maxTransfer)
	}
	return min(size, maxTransfer)
}

// readInto fills buffers. If one has a bad address, the data is left for the next read.
func (p *Process) readInto(d *description, buffers ...uint64) (uint64, error) {
	offset, cursor := d.offset, p.m.cursor
	data, err := p.readFile(d, totalSize(buffers))
	for rest := data; err == nil && len(rest) > 0; buffers = buffers[2:] {
		n := min(buffers[1], uint64(len(rest)))
		err, rest = p.write(buffers[0], rest[:n]), rest[n:]
	}
	if err == vfs.EFAULT {
		d.offset, p.m.cursor = offset, cursor
		if d.kind == pipeFile {
			d.pipe.data = slices.Concat(data, d.pipe.data)
		}
	}
	return uint64(len(data)), err
}

// gather copies up to size bytes from buffers, after skipping some.
func (p *Process) gather(buffers []uint64, skip, size uint64) (data []byte, err error) {
	for ; len(buffers) > 0; buffers = buffers[2:] {
		done := min(skip, buffers[1])
		skip -= done
		// The buffer is copied a piece at a time, so that an absurd size faults before it costs memory.
		for done < buffers[1] && uint64(len(data)) < size {
			piece, err := p.read(buffers[0]+done, min(buffers[1]-done, size-uint64(len(data)), pipeCapacity))
			if err != nil {
				return nil, err
			}
			data, done = append(data, piece...), done+uint64(len(piece))
		}
	}
	return data, nil
}

func (p *Process) writeFrom(d *description, buffers ...uint64) (uint64, error) {
	if d.kind == pipeFile {
		return p.writePipe(d, buffers)
	}
	data, err := p.gather(buffers, 0, maxTransfer)
	if err != nil {
		return 0, err
	}
	n, err := p.writeFile(d, data)
	return uint64(n), err
}

// writePipe writes what fits, and waits for room for the rest. If it is cut short, it gives the count so far.
func (p *Process) writePipe(d *description, buffers []uint64) (uint64, error) {
	size, room := totalSize(buffers), uint64(max(pipeCapacity-len(d.pipe.data), 0))
	if size == 0 {
		return 0, nil
	}
	if size <= atomicWrite && size > room {
		room = 0
	}
	data, err := p.gather(buffers, p.piped, min(room, size-p.piped))
	if err == nil {
		_, err = p.writeFile(d, data)
	}
	if err == nil && len(data) > 0 {
		p.piped, p.m.idle = p.piped+uint64(len(data)), 0
	}
	if err == nil && p.piped < size {
		err = d.wait()
	}
	if p.piped == 0 || err == errBlocked && p.interruption() == 0 {
		return 0, err
	}
	return p.piped, nil
}

func (p *Process) sysRead(a args) (uint64, error) {
	return p.transfer(a[0], oWriteOnly, p.readInto, a[1:3])
}

func (p *Process) sysWrite(a args) (uint64, error) {
	return p.transfer(a[0], oReadOnly, p.writeFrom, a[1:3])
}

func (p *Process) sysReadv(a args) (uint64, error)  { return p.vectored(a, oWriteOnly, p.readInto) }
func (p *Process) sysWritev(a args) (uint64, error) { return p.vectored(a, oReadOnly, p.writeFrom) }
func (p *Process) sysPread(a args) (uint64, error)  { return p.positioned(a, oWriteOnly, p.readInto) }
func (p *Process) sysPwrite(a args) (uint64, error) { return p.positioned(a, oReadOnly, p.writeFrom) }

type mover func(*description, ...uint64) (uint64, error)

func (p *Process) transfer(fd, forbidden uint64, move mover, buffers []uint64) (uint64, error) {
	d, err := p.fileFor(fd, forbidden)
	if err != nil {
		return 0, err
	}
	return move(d, buffers...)
}

func (p *Process) vectored(a args, forbidden uint64, move mover) (uint64, error) {
	const maxBuffers = 1024
	if _, err := p.fileFor(a[0], forbidden); err != nil {
		return 0, err
	}
	if a[2] > maxBuffers {
		return 0, vfs.EINVAL
	}
	buffers, err := p.readWords(a[1], 2*a[2])
	if err != nil {
		return 0, err
	}
	return p.transfer(a[0], forbidden, move, buffers)
}

func (p *Process) positioned(a args, forbidden uint64, move mover) (uint64, error) {
	d, err := p.fileFor(a[0], forbidden)
	if err != nil {
		return 0, err
	}
	if p.is32() {
		a[3] |= a[4] << 32
	}
	aside := *d
	if _, err := p.seek(&aside, int64(a[3]), io.SeekStart); err != nil {
		return 0, err
	}
	return move(&aside, a[1], a[2])
}

func (p *Process) seek(d *description, offset int64, whence uint64) (uint64, error) {
	if d.kind != nodeFile {
		return 0, vfs.ESPIPE
	}
	switch whence {
	case io.SeekCurrent:
		offset += d.offset
	case io.SeekEnd:
		offset += p.fs().Node(d.ino).Size
	}
	if offset < 0 || whence > io.SeekEnd {
		return 0, vfs.EINVAL
	}
	d.offset = offset
	return uint64(offset), nil
}

func (p *Process) sysLseek(a args) (uint64, error) {
	d, err := p.file(a[0])
	if err != nil {
		return 0, err
	}
	return p.seek(d, p.signed(a[1]), a[2])
}

func (p *Process) sysLlseek(a args) (uint64, error) {
	d, err := p.file(a[0])
	if err != nil {
		return 0, err
	}
	offset, err := p.seek(d, int64(a[1]<<32|a[2]), a[4])
	if err != nil {
		return 0, err
	}
	return 0, p.write(a[3], integers(8, offset))
}

func (p *Process) sysFtruncate(a args) (uint64, error) {
	d, err := p.file(a[0])
	if err != nil {
		return 0, err
	}
	if d.kind != nodeFile || d.flags&oAccessMode == oReadOnly {
		return 0, vfs.EINVAL
	}
	return 0, p.truncate(p.fs().Node(d.ino), p.signed(a[1]))
}

func (p *Process) sysTruncate(a args) (uint64, error) {
	_, place, err := p.nodeAt(atWorkingDir, a[0], true)
	if err != nil {
		return 0, err
	}
	node, err := p.fs().ForWriting(place, 0)
	if err != nil {
		return 0, err
	}
	return 0, p.truncate(node, p.signed(a[1]))
}

func (p *Process) truncate(node *vfs.Node, size int64) error {
	if node.Kind != vfs.File || size < 0 {
		return vfs.EINVAL
	}
	if size > node.Size {
		if err := p.checkFileSize(uint64(size)); err != nil {
			return err
		}
	}
	return p.fs().Truncate(node, size)
}

// sysFsync has nothing to write, since files are in memory.
func (p *Process) sysFsync(a args) (uint64, error) {
	d, err := p.file(a[0])
	if err == nil && (d.kind != nodeFile || p.fs().Node(d.ino).Kind == vfs.Device) {
		err = vfs.EINVAL
	}
	return 0, err
}

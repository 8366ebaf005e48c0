package machine

import (
	"math/bits"

	"glasslink/internal/machine/vfs"
)

// This file waits for several descriptors at once. make -j does, for its job server.

// These are the events of poll(2).
const (
	pollIn, pollPriority, pollOut      = 0x1, 0x2, 0x4
	pollError, pollHangUp, pollInvalid = 0x8, 0x10, 0x20
)

// A watch is a descriptor, the events that are wanted of it, and those that it has.
type watch struct {
	fd            int32
	wanted, found uint64
}

// events tells what an open file is ready for, apart from input that is typed.
func (d *description) events() uint64 {
	switch {
	case d.kind == terminalFile:
		return pollOut
	case d.kind == pipeFile && d.flags&oAccessMode == oReadOnly:
		return pollIn*boolean(len(d.pipe.data) > 0) | pollHangUp*boolean(d.pipe.writers == 0)
	case d.kind == pipeFile:
		return pollOut*boolean(pipeCapacity-len(d.pipe.data) >= atomicWrite) | pollError*boolean(d.pipe.readers == 0)
	}
	return pollIn | pollOut
}

// peekTyped tells whether standard input can be read. A run must not depend on how fast someone types, so a new
// line comes only when the call has no other way to end.
func (m *Machine) peekTyped(canEndOtherwise bool) error {
	if canEndOtherwise && m.config.Terminal[0] && m.cursor.offset == 0 {
		return errBlocked
	}
	defer func(at cursor) { m.cursor = at }(m.cursor)
	_, err := m.readTyped(1)
	return err
}

func boolean(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

// await fills in what each watch has found. It waits until that is something, or until the call's timeout.
func (p *Process) await(watches []watch) error {
	var ready bool
	var typed []*watch
	for i := range watches {
		w := &watches[i]
		if d, err := p.file(uint64(w.fd)); err == nil {
			w.found = d.events() & w.wanted
			if d.kind == terminalFile && w.wanted&pollIn != 0 {
				typed = append(typed, w)
			}
		} else if w.fd >= 0 {
			w.found = pollInvalid
		}
		ready = ready || w.found != 0
	}
	for _, w := range typed {
		if err := p.m.peekTyped(ready || p.wake != 0 || p.interruption() != 0); err == nil {
			w.found, ready = w.found|pollIn, true
		} else if err == errNeedsInput {
			return err
		}
	}
	if ready || p.timedOut() {
		return nil
	}
	_, err := p.sysPause(args{})
	return err
}

// withMask blocks a set of signals, if its address is not 0, for as long as a call waits.
func (p *Process) withMask(address uint64, call func() (uint64, error)) (uint64, error) {
	if address != 0 && !p.suspended {
		set, err := p.readSignalSet(address)
		if err != nil {
			return 0, err
		}
		p.suspended, p.oldBlocked, p.blocked = true, p.blocked, set
	}
	result, err := call()
	if p.suspended && err != errBlocked && err != errNeedsInput && err != vfs.EINTR { // a handler restores the mask itself
		p.suspended, p.blocked = false, p.oldBlocked
	}
	return result, err
}

// timeOutAfter starts the call's timeout, unless the call is being made again.
func (p *Process) timeOutAfter(nanoseconds uint64) {
	if p.wake == 0 {
		p.wake = p.m.now() + nanoseconds
	}
}

func (p *Process) sysPoll(a args) (uint64, error) {
	if milliseconds := int32(a[2]); milliseconds >= 0 {
		p.timeOutAfter(uint64(milliseconds) * 1e6)
	}
	return p.poll(a[0], a[1])
}

func (p *Process) sysPpoll(a args, timeSize uint64) (uint64, error) {
	if a[2] != 0 {
		if err := p.setTimeout(a[2], timeSize, 0); err != nil {
			return 0, err
		}
	}
	return p.withMask(a[3], func() (uint64, error) { return p.poll(a[0], a[1]) })
}

func (p *Process) poll(address, count uint64) (ready uint64, err error) {
	if count > p.limits[limitFiles].soft {
		return 0, vfs.EINVAL
	}
	entries, err := p.readIntegers(address, 8, count) // each is an int and two shorts
	watches := make([]watch, count)
	for i, entry := range entries {
		watches[i] = watch{fd: int32(entry), wanted: entry>>32&0xffff | pollError | pollHangUp}
	}
	if err == nil {
		err = p.await(watches)
	}
	if err != nil {
		return 0, err
	}
	for i, w := range watches {
		entries[i] = entries[i]<<16>>16 | w.found<<48
		ready += boolean(w.found != 0)
	}
	return ready, p.write(address, integers(8, entries...))
}

func (p *Process) sysSelect(a args) (uint64, error) {
	if a[4] == 0 {
		return p.selectAmong(a)
	}
	timeval, err := p.readWords(a[4], 2)
	if err != nil {
		return 0, err
	}
	if p.signed(timeval[0]) < 0 || p.signed(timeval[1]) < 0 {
		return 0, vfs.EINVAL
	}
	const century = 100 * 365 * 24 * 3600
	p.timeOutAfter(min(timeval[0], century)*second + min(timeval[1], century)*1000)
	ready, err := p.selectAmong(a)
	if left := p.timeLeft(); err != errBlocked && err != errNeedsInput {
		_ = p.write(a[4], p.words(left/second, left%second/1000)) // Linux ignores a failure here
	}
	return ready, err
}

func (p *Process) timeLeft() uint64 { return p.wake - min(p.wake, p.m.now()) }

func (p *Process) sysPselect(a args, timeSize uint64) (ready uint64, err error) {
	mask := []uint64{0}
	if a[5] != 0 {
		mask, err = p.readWords(a[5], 1)
	}
	if err == nil && a[4] != 0 {
		err = p.setTimeout(a[4], timeSize, 0)
	}
	if err != nil {
		return 0, err
	}
	ready, err = p.withMask(mask[0], func() (uint64, error) { return p.selectAmong(a) })
	if a[4] != 0 && err != errBlocked && err != errNeedsInput {
		_ = p.write(a[4], timespec(timeSize, p.timeLeft()))
	}
	return ready, err
}

// selectAmong takes three sets of bits: the descriptors to read, those to write, and those with an exception.
func (p *Process) selectAmong(a args) (ready uint64, err error) {
	if int32(a[0]) < 0 {
		return 0, vfs.EINVAL
	}
	count := min(uint64(int32(a[0])), p.limits[limitFiles].hard)
	wordBits := 8 * p.WordSize()
	var sets [3][]byte
	var watches []watch
	var setOf []int
	for i, wanted := range [3]uint64{pollIn | pollHangUp | pollError, pollOut | pollError, pollPriority} {
		if a[1+i] == 0 {
			continue
		}
		sets[i], err = p.read(a[1+i], (count+wordBits-1)/wordBits*p.WordSize())
		if err != nil {
			return 0, err
		}
		for at, set := range sets[i] {
			for ; set != 0; set &= set - 1 {
				if fd := 8*at + bits.TrailingZeros8(set); uint64(fd) < count {
					watches, setOf = append(watches, watch{fd: int32(fd), wanted: wanted}), append(setOf, i)
				}
			}
		}
		clear(sets[i])
	}
	if err := p.await(watches); err != nil {
		return 0, err
	}
	for i, w := range watches {
		if w.found == pollInvalid {
			return 0, vfs.EBADF
		} else if w.found != 0 {
			sets[setOf[i]][w.fd/8] |= 1 << (w.fd % 8)
			ready++
		}
	}
	for i, set := range sets {
		if err := p.writeIfAsked(a[1+i], set); err != nil {
			return 0, err
		}
	}
	return ready, nil
}

package machine

import (
	"cmp"
	"slices"

	"glasslink/internal/machine/memory"
	"glasslink/internal/machine/vfs"
)

// A futex is a word of memory that threads can sleep on. The C library builds mutexes, condition variables,
// semaphores, barriers and pthread_join from atomic instructions, and enters the kernel only to sleep or to wake.

// futexKey names a word in the same way for all who can reach it.
type futexKey struct {
	file   vfs.Ino
	object memory.SharedID // of anonymous shared memory
	offset uint64          // in the file or the object, or else the address
}

func (k futexKey) isPrivate() bool { return k.file == 0 && k.object == 0 }

// futexWait is a thread's place in a futex's queue.
type futexWait struct {
	waiting, woken bool
	key            futexKey
	addr           uint64
	bitset         uint32
	ticket         uint64 // the lowest is woken first
}

// anyWaiter is the bitset that matches all others.
const anyWaiter = 1<<32 - 1

// These are the operations of futex(2), and their flags.
const (
	futexWaitOp, futexWakeOp         = 0, 1
	futexRequeue, futexCmpRequeue    = 3, 4
	futexWaitBitset, futexWakeBitset = 9, 10

	futexPrivate, futexRealTime = 0x80, 0x100
)

func (p *Process) futexAt(addr uint64, private bool) futexKey {
	m, _ := p.CPU.Mem.Find(addr)
	if private || m.Shared == 0 {
		return futexKey{offset: addr}
	}
	key := futexKey{file: p.m.shared.objects[m.Shared].file, offset: m.Offset + addr - m.Start}
	if key.file == 0 {
		key.object = m.Shared
	}
	return key
}

func (p *Process) sysFutex(a args, timeSize uint64) (uint64, error) {
	flags := uint32(a[1])
	op, private, bitset := flags&^(futexPrivate|futexRealTime), flags&futexPrivate != 0, uint32(anyWaiter)
	if op == futexWaitBitset || op == futexWakeBitset {
		bitset = uint32(a[5])
	}
	if a[0]%4 != 0 || bitset == 0 {
		return 0, vfs.EINVAL
	}
	key := p.futexAt(a[0], private)
	switch op {
	case futexWaitOp, futexWaitBitset:
		if !p.futex.waiting && !p.futex.woken {
			if err := p.joinFutexQueue(a, timeSize, futexWait{waiting: true, key: key, addr: a[0], bitset: bitset}); err != nil {
				return 0, err
			}
		}
		return p.awaitFutex()
	case futexWakeOp, futexWakeBitset:
		// A contended semaphore wakes at each post. That is no sign of an endless loop, so it is not counted.
		p.m.calls--
		return p.wakeFutex(key, max(int(int32(a[2])), 1), bitset), nil
	case futexRequeue, futexCmpRequeue:
		return p.requeueFutex(a, key, p.futexAt(a[4], private), op == futexCmpRequeue)
	}
	return 0, vfs.ENOSYS
}

// expect fails unless the word at addr still has the value that the caller saw.
func (p *Process) expect(addr, value uint64) error {
	word, err := p.readIntegers(addr, 4, 1)
	if err == nil && uint32(word[0]) != uint32(value) {
		return vfs.EAGAIN
	}
	return err
}

func (p *Process) joinFutexQueue(a args, timeSize uint64, wait futexWait) error {
	if a[3] != 0 {
		var origin uint64 // FUTEX_WAIT takes a length of time, and FUTEX_WAIT_BITSET a deadline
		switch uint32(a[1]) &^ futexPrivate {
		case futexWaitBitset:
			origin = p.m.now()
		case futexWaitBitset | futexRealTime:
			origin = p.m.date()
		}
		if err := p.setTimeout(a[3], timeSize, origin); err != nil {
			return err
		}
	}
	if err := p.expect(a[0], a[2]); err != nil {
		return err
	}
	p.futex, p.futex.ticket = wait, p.m.nextTicket()
	return nil
}

func (m *Machine) nextTicket() uint64 {
	m.tickets++
	return m.tickets
}

func (p *Process) awaitFutex() (uint64, error) {
	switch {
	case p.futex.woken:
		return 0, nil
	case p.timedOut():
		return 0, vfs.ETIMEDOUT
	case p.wake != 0:
		return p.sysPause(args{})
	}
	return 0, errBlocked
}

// waitersOn lists the first count threads that sleep on a futex.
func (p *Process) waitersOn(key futexKey, count int, bitset uint32) (waiters []*Thread) {
	for _, other := range p.m.processes {
		if other.exited || key.isPrivate() && other.CPU.Mem != p.CPU.Mem {
			continue
		}
		for _, t := range other.threads {
			if t.futex.waiting && t.futex.key == key && t.futex.bitset&bitset != 0 {
				waiters = append(waiters, t)
			}
		}
	}
	byTicket := func(a, b *Thread) int { return cmp.Compare(a.futex.ticket, b.futex.ticket) }
	if count == 1 && len(waiters) > 1 { // as at each unlock of a contended mutex
		return []*Thread{slices.MinFunc(waiters, byTicket)}
	}
	slices.SortFunc(waiters, byTicket)
	return waiters[:min(count, len(waiters))]
}

// wakeFutex wakes up to count threads, and says how many it woke.
func (p *Process) wakeFutex(key futexKey, count int, bitset uint32) uint64 {
	waiters := p.waitersOn(key, count, bitset)
	for _, t := range waiters {
		t.futex = futexWait{woken: true}
	}
	return uint64(len(waiters))
}

// requeueFutex wakes some of a futex's threads, and moves others to a second futex without waking them.
func (p *Process) requeueFutex(a args, from, to futexKey, compares bool) (uint64, error) {
	toWake, toMove := int(int32(a[2])), int(int32(a[3]))
	if toWake < 0 || toMove < 0 || a[4]%4 != 0 {
		return 0, vfs.EINVAL
	}
	if compares {
		if err := p.expect(a[0], a[5]); err != nil {
			return 0, err
		}
	}
	woken := p.wakeFutex(from, toWake, anyWaiter)
	moved := p.waitersOn(from, toMove, anyWaiter)
	for _, t := range moved {
		t.futex.key, t.futex.addr, t.futex.ticket = to, a[4], p.m.nextTicket()
	}
	return woken + uint64(len(moved)), nil
}

func (p *Process) sysSetRobustList(a args) (uint64, error) {
	if a[1] != 3*p.WordSize() {
		return 0, vfs.EINVAL
	}
	p.robustList = a[0]
	return 0, nil
}

// releaseRobustMutexes marks the robust mutexes that an ending thread holds, so that the next to lock one gets EOWNERDEAD.
func (p *Process) releaseRobustMutexes(t *Thread) {
	const longestList = 2048
	const hasWaiters, ownerDied = 1 << 31, 1 << 30
	if t.robustList == 0 {
		return
	}
	offset := uint64(p.signed(p.Word(t.robustList + p.WordSize())))
	release := func(entry uint64) {
		word, err := p.readIntegers(entry+offset, 4, 1)
		if err == nil && word[0]%ownerDied == uint64(t.TID) && p.write(entry+offset, integers(4, word[0]&hasWaiters|ownerDied)) == nil {
			p.wakeFutex(p.futexAt(entry+offset, false), 1, anyWaiter)
		}
	}
	// The lowest bit of a link is a flag.
	for entry, n := p.Word(t.robustList)&^1, 0; entry != t.robustList && entry != 0 && n < longestList; entry, n = p.Word(entry)&^1, n+1 {
		release(entry)
	}
	if beingLocked := p.Word(t.robustList+2*p.WordSize()) &^ 1; beingLocked != 0 {
		release(beingLocked)
	}
}

package machine

import (
	"slices"

	"glasslink/internal/machine/vfs"
	"glasslink/internal/machine/x86"
)

// This file holds the system calls about time, limits and the machine itself.

const (
	second         = 1_000_000_000 // in nanoseconds
	ticksPerSecond = 100
)

// clock gives the time of one of the clocks of clock_gettime, in nanoseconds.
func (p *Process) clock(id uint64) uint64 {
	const realTime, processTime, threadTime, coarseRealTime = 0, 2, 3, 5
	switch id {
	case realTime, coarseRealTime:
		return uint64(p.m.config.Epoch) + p.m.now()
	case processTime, threadTime:
		return p.CPU.Retired
	}
	return p.m.now()
}

func (p *Process) sysClockGettime(a args) (uint64, error) {
	const lastClock = 11 // CLOCK_TAI; a negative number names a process's clock
	if int32(a[0]) > lastClock {
		return 0, vfs.EINVAL
	}
	now := p.clock(a[0])
	return 0, p.write(a[1], integers(8, now/second, now%second))
}

func (p *Process) sysGettimeofday(a args) (uint64, error) {
	return 0, p.writeIfAsked(a[0], p.timeval(p.clock(0)))
}

func (p *Process) timeval(nanoseconds uint64) []byte {
	return p.words(nanoseconds/second, nanoseconds%second/1000)
}

func (p *Process) sysTime(a args) (uint64, error) {
	now := p.clock(0) / second
	return now, p.writeIfAsked(a[0], p.words(now))
}

func (p *Process) sysTimes(a args) (uint64, error) {
	const tick = second / ticksPerSecond
	return p.m.now() / tick, p.writeIfAsked(a[0], p.words(p.CPU.Retired/tick, 0, 0, 0))
}

// usage is a struct rusage that holds only the user time.
func (p *Process) usage(retired uint64) []byte {
	return append(p.timeval(retired), make([]byte, 16*p.WordSize())...)
}

func (p *Process) sysGetrusage(a args) (uint64, error) {
	return 0, p.write(a[1], p.usage(p.CPU.Retired))
}

// sysClockNanosleep waits for the clock, which skips ahead once every process is asleep.
func (p *Process) sysClockNanosleep(a args) (uint64, error) {
	const absolute, longest = 1, 1 << 32
	if p.wake == 0 {
		t, err := p.readWords(a[2], 2)
		if err != nil {
			return 0, err
		}
		if p.signed(t[0]) < 0 || t[1] >= second {
			return 0, vfs.EINVAL
		}
		length := min(t[0], longest)*second + t[1]
		if a[1]&absolute != 0 {
			length -= min(length, p.clock(a[0]))
		}
		p.wake = p.m.now() + length
	}
	if p.m.now() < p.wake {
		return 0, errBlocked
	}
	return 0, nil
}

// reportSleepLeft tells a sleeper whom a signal woke how much of its time remained.
func (p *Process) reportSleepLeft(call string, a args) {
	addr, left := a[3], p.wake-min(p.wake, p.m.now())
	if call == "nanosleep" {
		addr = a[1]
	}
	_ = p.writeIfAsked(addr, p.words(left/second, left%second)) // the result is EINTR either way
}

func (p *Process) sysYield(args) (uint64, error) {
	p.m.turnLeft = 0
	return 0, nil
}

// sysFutex serves a process with one thread, so there is never another thread to wake or to be woken by.
func (p *Process) sysFutex(a args) (uint64, error) {
	const operation, wait, waitBitset = 0x7f, 0, 9
	if op := a[1] & operation; op != wait && op != waitBitset {
		return 0, nil
	}
	if value, err := p.readIntegers(a[0], 4, 1); err != nil || value[0] != uint64(uint32(a[2])) {
		return 0, vfs.EAGAIN
	}
	return 0, errBlocked
}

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

// sysArchPrctl sets the thread pointer, through which thread-local variables and the stack canary
// are reached.
func (p *Process) sysArchPrctl(a args) (uint64, error) {
	const setGS, setFS, getFS = 0x1001, 0x1002, 0x1003
	switch a[0] {
	case setGS:
		p.CPU.SetReg(x86.GSBase, a[1])
	case setFS:
		p.CPU.SetReg(x86.FSBase, a[1])
	case getFS:
		return 0, p.write(a[1], p.words(p.CPU.Reg(x86.FSBase)))
	default:
		return 0, vfs.EINVAL
	}
	return 0, nil
}

// sysSetThreadArea sets the thread pointer on i386: it fills a descriptor that %gs then selects.
func (p *Process) sysSetThreadArea(a args) (uint64, error) {
	fields, err := p.readIntegers(a[0], 4, 2)
	if err != nil {
		return 0, err
	}
	entry := int(int32(fields[0]))
	if entry == -1 {
		entry = x86.FirstTLSEntry
	}
	if !p.CPU.SetTLS(entry, uint32(fields[1])) {
		return 0, vfs.EINVAL
	}
	return 0, p.write(a[0], integers(4, uint64(entry)))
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

// These are the resources that have a limit, and the value that means no limit.
const limitStack, limitFiles, unlimited = 3, 7, ^uint64(0)

func (p *Process) resourceLimit(resource uint64) (soft, hard uint64) {
	switch resource {
	case limitStack:
		return p.stackLimit, unlimited
	case limitFiles:
		return maxDescriptors, maxDescriptors
	}
	return unlimited, unlimited
}

func (p *Process) sysGetrlimit(a args) (uint64, error) {
	return 0, p.write(a[1], p.words(p.resourceLimit(a[0])))
}

func (p *Process) sysPrlimit(a args) (uint64, error) {
	soft, hard := p.resourceLimit(a[1])
	old := integers(8, soft, hard)
	if a[1] == limitStack && a[2] != 0 {
		limits, err := p.readIntegers(a[2], 8, 1)
		if err != nil {
			return 0, err
		}
		p.stackLimit = min(limits[0], stackGap)
	}
	return 0, p.writeIfAsked(a[3], old)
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

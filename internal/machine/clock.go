package machine

import (
	"cmp"

	"glasslink/internal/machine/vfs"
)

// This file holds the clocks, and the system calls that read them or wait for them.

const (
	second         = 1_000_000_000 // in nanoseconds
	ticksPerSecond = 100
	tick           = second / ticksPerSecond
)

// date is the time in nanoseconds since 1970.
func (m *Machine) date() uint64 { return uint64(m.config.Epoch) + m.now() }

// clock gives the time of one of the clocks of clock_gettime, in nanoseconds.
func (p *Process) clock(id uint64) (uint64, error) {
	const realTime, processTime, threadTime, coarseRealTime, lastClock = 0, 2, 3, 5, 11
	switch id := int32(id); {
	case id == realTime || id == coarseRealTime:
		return p.m.date(), nil
	case id == processTime:
		return p.cpuTime, nil
	case id == threadTime:
		return p.Retired, nil
	case id < 0:
		return p.processorClock(id)
	case id > lastClock:
		return 0, vfs.EINVAL
	}
	return p.m.now(), nil
}

// processorClock reads a clock that clock_getcpuclockid or pthread_getcpuclockid has named.
func (p *Process) processorClock(id int32) (uint64, error) {
	owner, ofThread := int(^(id >> 3)), id&4 != 0
	if t := p.FindThread(cmp.Or(owner, p.TID)); ofThread && t != nil {
		return t.Retired, nil
	}
	if other := p.m.process(cmp.Or(owner, p.PID)); !ofThread && other != nil {
		return other.cpuTime, nil
	}
	return 0, vfs.EINVAL
}

// A timedCall is a system call that takes a struct timespec, whose two fields have timeSize bytes each.
type timedCall func(p *Process, a args, timeSize uint64) (uint64, error)

// withLongTime gives the call whose times are longs. On i386 they run out in 2038, so it has a second, withTime64.
func withLongTime(call timedCall) func(*Process, args) (uint64, error) {
	return func(p *Process, a args) (uint64, error) { return call(p, a, p.WordSize()) }
}

func withTime64(call timedCall) func(*Process, args) (uint64, error) {
	return func(p *Process, a args) (uint64, error) { return call(p, a, 8) }
}

func timespec(timeSize, nanoseconds uint64) []byte {
	return integers(timeSize, nanoseconds/second, nanoseconds%second)
}

func (p *Process) timeval(nanoseconds uint64) []byte {
	return p.words(nanoseconds/second, nanoseconds%second/1000)
}

func (p *Process) sysClockGettime(a args) (uint64, error) {
	now, err := p.clock(a[0])
	if err != nil {
		return 0, err
	}
	return 0, p.write(a[1], timespec(8, now))
}

func (p *Process) sysClockGetres(a args) (uint64, error) {
	if _, err := p.clock(a[0]); err != nil {
		return 0, err
	}
	return 0, p.writeIfAsked(a[1], timespec(8, 1))
}

func (p *Process) sysGettimeofday(a args) (uint64, error) {
	return 0, p.writeIfAsked(a[0], p.timeval(p.m.date()))
}

func (p *Process) sysTime(a args) (uint64, error) {
	now := p.m.date() / second
	return now, p.writeIfAsked(a[0], p.words(now))
}

func (p *Process) sysTimes(a args) (uint64, error) {
	return p.m.now() / tick, p.writeIfAsked(a[0], p.words(p.cpuTime/tick, 0, p.childrenTime/tick, 0))
}

// usage is a struct rusage that holds only the user time.
func (p *Process) usage(nanoseconds uint64) []byte {
	return append(p.timeval(nanoseconds), make([]byte, 16*p.WordSize())...)
}

func (p *Process) sysGetrusage(a args) (uint64, error) {
	const children, self, thread = -1, 0, 1
	used, known := map[int32]uint64{children: p.childrenTime, self: p.cpuTime, thread: p.Retired}[int32(a[0])]
	if !known {
		return 0, vfs.EINVAL
	}
	return 0, p.write(a[1], p.usage(used))
}

// setTimeout reads when the current call is to give up, unless an earlier try has. The time at addr is on a
// clock that now shows origin, so with 0 it is a length of time.
func (p *Process) setTimeout(addr, timeSize, origin uint64) error {
	const longest = 1 << 33 // seconds
	if p.wake != 0 {
		return nil
	}
	t, err := p.readIntegers(addr, timeSize, 2)
	if err != nil {
		return err
	}
	nanoseconds := uint64(p.signed(t[1]))
	if isNegative := t[0]>>(8*timeSize-1) != 0; isNegative || nanoseconds >= second {
		return vfs.EINVAL
	}
	end := min(t[0], longest)*second + nanoseconds
	p.wake = p.m.now() + end - min(end, origin)
	return nil
}

func (p *Process) timedOut() bool { return p.wake != 0 && p.wake <= p.m.now() }

func (p *Process) sysNanosleep(a args) (uint64, error) {
	return p.sysClockNanosleep(args{0, 0, a[0], a[1]}, p.WordSize())
}

// sysClockNanosleep waits for the clock, which skips ahead once every thread is asleep.
func (p *Process) sysClockNanosleep(a args, timeSize uint64) (uint64, error) {
	absolute := a[1]&1 != 0
	origin, err := p.clock(a[0])
	if !absolute {
		origin = 0
	}
	if err == nil {
		err = p.setTimeout(a[2], timeSize, origin)
	}
	if err != nil || p.timedOut() {
		return 0, err
	}
	if p.interruption() != 0 && !absolute {
		_ = p.writeIfAsked(a[3], timespec(timeSize, p.wake-p.m.now())) // the result is EINTR either way
	}
	return p.sysPause(a)
}

func (p *Process) sysAlarm(a args) (uint64, error) {
	var left uint64
	if p.alarm != 0 {
		left = max((p.alarm-p.m.now()+second/2)/second, 1) // 0 would mean that there was no alarm
	}
	p.alarm = 0
	if uint32(a[0]) != 0 {
		p.alarm = p.m.now() + uint64(uint32(a[0]))*second
	}
	return left, nil
}

// expireTimers sends the signals of the alarm and of the limit on processor time.
func (p *Process) expireTimers() {
	if p.alarm != 0 && p.alarm <= p.m.now() {
		p.alarm = 0
		p.send(nil, siginfo{signal: SIGALRM, code: sentByKernel})
	}
	for limit := &p.limits[limitCPU]; p.cpuTime/second >= limit.soft; limit.soft++ {
		s := SIGXCPU
		if limit.soft >= limit.hard {
			s = SIGKILL
		}
		p.send(nil, siginfo{signal: s, code: sentByKernel})
	}
}

// untilTimer is how many instructions the process may run before expireTimers could have work to do.
func (p *Process) untilTimer() uint64 {
	left := second - p.cpuTime%second
	if p.alarm != 0 {
		left = min(left, p.alarm-p.m.now())
	}
	return left
}

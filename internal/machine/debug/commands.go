package debug

import (
	"math"

	"golang.org/x/arch/x86/x86asm"

	"glasslink/internal/machine/x86"
	"glasslink/internal/task"
)

// A Command runs the program forwards or backwards, and says why it stopped.
type Command func(*Session) Event

// Begin prepares a command. Any earlier one must be over by the task's first step. Stopping the
// task leaves the run wherever it has got to.
func (s *Session) Begin(command Command) *task.Task {
	return task.New(func(t *task.Task) {
		s.yieldIfDue = t.YieldIfDue
		s.Previous, s.Event = s.Machine.Clone(), Event{Cause: Working}
		s.Event = command(s)
	})
}

const forever = math.MaxUint64

// Step executes one instruction of the process, and meanwhile any of other processes that come first. If that
// ends a thread's turn, it stops in the next thread, so that a race can be watched.
func Step(s *Session) Event {
	for before := s.CPU().Retired; ; {
		event := s.advance(s.Now()+1, stops{user: true})
		if event.Cause != Arrived || s.CPU().Retired != before {
			return event
		}
		if s.Now()%1024 == 0 && !s.yieldIfDue() {
			return Event{Cause: Interrupted}
		}
	}
}

// StepOver is Step, but runs a called function to its return.
func StepOver(s *Session) Event {
	cpu := s.CPU()
	var code [x86.MaxLength]byte
	inst, err := x86.Decode(code[:cpu.Mem.Peek(cpu.RIP, code[:])], cpu.Mode())
	// A call to the next instruction only reads its own address, and never returns.
	if err != nil || inst.Op != x86asm.CALL || inst.Args[0] == x86asm.Rel(0) {
		return Step(s)
	}
	return s.runTo(cpu.RIP+uint64(inst.Len), cpu.Reg(x86.RSP))
}

// StepOut runs until the current function returns.
func StepOut(s *Session) Event {
	for call := range s.CPU().Calls() {
		return s.runTo(call.Return, call.Slot+1)
	}
	return Continue(s)
}

// runTo runs until control reaches an address with the stack no deeper than sp. A recursive call that
// reaches the same address therefore does not stop it, and nor does another thread.
func (s *Session) runTo(address, sp uint64) Event {
	thread := s.Thread()
	for passes := 1; ; passes++ {
		event := s.advance(forever, stops{user: true, address: address})
		switch cpu := s.CPU(); {
		case event.Cause != HitBreakpoint:
			return event
		case cpu.RIP == address && cpu.Reg(x86.RSP) >= sp && s.Thread() == thread:
			return Event{Cause: Arrived}
		case s.BreakAddresses()[cpu.RIP] != "":
			return event
		case passes%256 == 0 && !s.yieldIfDue():
			return Event{Cause: Interrupted}
		}
	}
}

// Continue runs to a breakpoint, a watched store or the end.
func Continue(s *Session) Event { return s.advance(forever, stops{user: true}) }

// Restart goes back to before the first instruction.
func Restart(s *Session) Event { return s.goBackTo(0) }

// RunToMain goes to the first instruction of main, whether that is ahead or behind.
func RunToMain(s *Session) Event {
	Restart(s)
	main, found := s.Index.Lookup(s.CPU().Mem, "main")
	if found && s.CPU().RIP == main.Addr {
		return Event{Cause: Arrived}
	}
	event := s.advance(forever, stops{address: main.Addr})
	if event.Cause == HitBreakpoint {
		event.Cause = Arrived
	}
	return event
}

// ToLastVisit goes to the last time that the thread in which the run ends reaches an address.
func ToLastVisit(address uint64) Command {
	return func(s *Session) Event {
		Restart(s)
		last := map[int]uint64{} // by thread
		for passes := 1; ; passes++ {
			switch event := s.advance(forever, stops{address: address}); {
			case event.Cause == Ended && last[s.Thread().TID] > 0:
				return s.goBackTo(last[s.Thread().TID])
			case event.Cause != HitBreakpoint:
				return event
			case passes%256 == 0 && !s.yieldIfDue():
				return Event{Cause: Interrupted}
			}
			last[s.Thread().TID] = s.Now()
		}
	}
}

// latestBefore is the time to which one step back goes. After a fault it is the current time, because the
// instruction that faulted was never counted.
func (s *Session) latestBefore() uint64 {
	if crash := s.Machine.Outcome().Crash; s.ended && crash != nil && crash.Stop.Reason > x86.Budget {
		return s.Now()
	}
	return max(s.Now(), 1) - 1
}

// StepBack undoes one instruction.
func StepBack(s *Session) Event { return s.goBackTo(s.latestBefore()) }

// RunBack goes back to the latest breakpoint or watched store, or else to the start. It replays the
// intervals between snapshots, the latest first, until one has a hit.
func RunBack(s *Session) Event {
	for end := s.latestBefore(); end > 0 && len(s.Breakpoints)+len(s.Watches) > 0; {
		s.rewind(end - 1)
		begin := s.Now()
		switch hit, time := s.lastHit(end); hit.Cause {
		case Arrived:
			end = begin
		case HitBreakpoint, HitWatch:
			if event := s.goBackTo(time); event.Cause != Arrived {
				return event
			}
			return hit
		default:
			return hit
		}
	}
	return Restart(s)
}

// lastHit runs until the time end, and gives the last breakpoint or watch hit on the way, or else Arrived.
func (s *Session) lastHit(end uint64) (hit Event, time uint64) {
	hit.Cause = Arrived
	for passes := 1; s.Now() < end; passes++ {
		switch event := s.advance(end, stops{user: true}); {
		case event.Cause == HitBreakpoint || event.Cause == HitWatch:
			hit, time = event, s.Now()
		case event.Cause != Arrived:
			return event, 0
		case s.BreakAddresses()[s.CPU().RIP] != "":
			return Event{Cause: HitBreakpoint}, end
		}
		if passes%256 == 0 && !s.yieldIfDue() {
			return Event{Cause: Interrupted}, 0
		}
	}
	return hit, time
}

// Settle lets a system call that was waiting for input finish, and executes nothing more.
func Settle(s *Session) Event { return s.advance(s.Now(), stops{user: true}) }

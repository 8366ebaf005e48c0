package debug

import (
	"slices"

	"glasslink/internal/machine"
)

const (
	slice            = 1 << 18 // instructions between two chances to stop
	firstInterval    = slice   // instructions between snapshots, until there are too many
	maxSnapshots     = 64
	maxSnapshotBytes = 256 << 20 // the most that the snapshots may hold, counting shared pages each time
	nearby           = 1 << 12   // how far before its goal a replay leaves a snapshot
)

type history struct {
	snapshots []snapshot // in order of time
	interval  uint64
	// near is a snapshot just before the latest goal, so that stepping back repeatedly needs no long replay.
	near snapshot
}

type snapshot struct {
	machine     *machine.Machine
	output, fed int
}

func (s snapshot) time() uint64 { return s.machine.Retired() }

func (s *Session) snapshot() snapshot { return snapshot{s.Machine.Detach(nil), s.output.Len(), s.fed} }

func (s *Session) nextPause() uint64 { return s.Now()/slice*slice + slice }

// record takes a snapshot if one is due. When there are too many, it drops every second one.
func (s *Session) record() {
	if s.Now() < s.snapshots[len(s.snapshots)-1].time()+s.interval {
		return
	}
	s.snapshots = append(s.snapshots, s.snapshot())
	var resident uint64
	for _, each := range s.snapshots {
		resident += each.machine.First().CPU.Mem.Resident()
	}
	if len(s.snapshots) > maxSnapshots || resident > maxSnapshotBytes {
		odd := true
		s.snapshots = slices.DeleteFunc(s.snapshots, func(snapshot) bool { odd = !odd; return odd })
		s.interval *= 2
	}
}

// rewind restores the latest snapshot that is no later than time.
func (s *Session) rewind(time uint64) {
	best := s.snapshots[0]
	for _, each := range append(slices.Clip(s.snapshots), s.near) {
		if each.machine != nil && best.time() < each.time() && each.time() <= time {
			best = each
		}
	}
	// A rewind only goes to an earlier time, so the buffer still holds all that was printed before the snapshot.
	s.output.Truncate(best.output)
	s.Machine, s.fed, s.ended = best.machine.Detach(&s.output), best.fed, false
}

// goBackTo puts the run at an earlier time.
func (s *Session) goBackTo(time uint64) Event {
	s.rewind(time)
	if time-s.Now() > 2*nearby {
		if event := s.advance(time-nearby, stops{}); event.Cause != Arrived {
			return event
		}
		s.near = s.snapshot()
	}
	if time == 0 {
		return Event{Cause: AtStart}
	}
	return s.advance(time, stops{})
}

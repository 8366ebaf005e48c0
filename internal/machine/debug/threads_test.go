package debug

import (
	"slices"
	"testing"
)

func TestThreadsBothWays(t *testing.T) {
	onBothWith(t, "testdata/threads.c", nil, func(s subject) {
		s.ToggleBreakpoint("idle")
		s.do(Continue, HitBreakpoint)
		first, firstAt := s.Thread().Number, s.Now()
		s.do(Continue, HitBreakpoint)
		if callers := s.callers(); first+s.Thread().Number != 2+3 || callers[0] != "work" || slices.Contains(callers, "main") {
			t.Fatalf("threads %d and %d reached idle, the latter from %q", first, s.Thread().Number, callers)
		}
		s.do(RunBack, HitBreakpoint)
		if s.Thread().Number != first || s.Now() != firstAt {
			t.Fatalf("ran back to thread %d at %d, want %d at %d", s.Thread().Number, s.Now(), first, firstAt)
		}
		s.ToggleBreakpoint("idle")

		for s.Thread().Number == first {
			s.do(func(s *Session) Event { return s.advance(s.Now()+1, stops{}) }, Arrived)
		}
		after := s.state()
		s.do(StepBack, Arrived)
		stepped := s.Thread().Number
		s.do(Step, Arrived)
		if got := s.state(); got != after || stepped != first {
			t.Errorf("after a step back into thread %d and forwards again, the state is\n%s\nand was\n%s", stepped, got, after)
		}

		// Whichever thread returns first, stepping out stays in its own.
		s.ToggleBreakpoint("idle")
		for _, hits := range []int{1, 2} {
			s.do(Restart, AtStart)
			for range hits {
				s.do(Continue, HitBreakpoint)
			}
			number := s.Thread().Number
			s.ToggleBreakpoint("idle")
			s.do(StepOut, Arrived)
			if s.Thread().Number != number || s.function(s.CPU().RIP) != "work" {
				t.Errorf("thread %d stepped out to %s in thread %d", number, s.function(s.CPU().RIP), s.Thread().Number)
			}
			s.ToggleBreakpoint("idle")
		}
		s.ToggleBreakpoint("idle")

		s.do(RunToMain, Arrived)
		s.watch("total")
		storers := 0
		for range 2 {
			s.do(Continue, HitWatch)
			storers += s.Thread().Number
		}
		if storers != 2+3 {
			t.Errorf("the numbers of the threads that stored add up to %d", storers)
		}
	})
}

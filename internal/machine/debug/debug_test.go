package debug

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"glasslink/internal/machine"
	"glasslink/internal/machine/memory"
	"glasslink/internal/machine/vfs"
	"glasslink/internal/machine/x86"
	"glasslink/internal/task"
	"glasslink/internal/toolchain/host"
)

const allOutput = "total 6\ntotal 30\ntotal 150\n"

// subject is a session on testdata/subject.c, linked with the host's C library.
type subject struct {
	*Session
	t *testing.T
}

// onBoth runs a test on each architecture.
func onBoth(t *testing.T, args []string, test func(subject)) {
	onBothWith(t, "testdata/subject.c", args, test)
}

func onBothWith(t *testing.T, source string, args []string, test func(subject)) {
	for _, flag := range []string{"-m64", "-m32"} {
		t.Run(flag, func(t *testing.T) {
			program := filepath.Join(t.TempDir(), "subject")
			if output, err := exec.Command("gcc", flag, "-O0", "-o", program, source).CombinedOutput(); err != nil {
				t.Fatalf("gcc: %v\n%s", err, output)
			}
			data, err := os.ReadFile(program)
			if err != nil {
				t.Fatal(err)
			}
			files := vfs.New("/home")
			files.Mount("/", host.Libraries())
			if err := files.WriteFile("/home/subject", data, 0o755); err != nil {
				t.Fatal(err)
			}
			m, err := machine.Start(machine.Config{FS: files, Dir: "/home", Randomise: true}, "./subject", append([]string{"subject"}, args...))
			if err != nil {
				t.Fatal(err)
			}
			test(subject{New(m), t})
		})
	}
}

func (s subject) do(command Command, want Cause) {
	s.t.Helper()
	for work := s.Begin(command); work.Step() != task.Done; {
	}
	if s.Event.Cause != want {
		s.t.Fatalf("stopped in %s for cause %d, want %d", s.function(s.CPU().RIP), s.Event.Cause, want)
	}
}

func (s subject) function(address uint64) string { return s.Index.Locate(s.CPU().Mem, address).Symbol }

func (s subject) callers() (names []string) {
	for call := range s.CPU().Calls() {
		names = append(names, s.function(call.Return-1))
	}
	return names
}

func (s subject) watch(name string) {
	symbol, _ := s.Index.Lookup(s.CPU().Mem, name)
	s.ToggleWatch(Variable{name, symbol.Addr, symbol.Size})
}

// state is all that the views draw from.
func (s subject) state() string {
	cpu, stack := s.CPU(), make([]byte, 256)
	cpu.Mem.Peek(cpu.Reg(x86.RSP), stack)
	var registers []uint64
	for r := x86.RAX; r <= x86.GSBase; r++ {
		registers = append(registers, cpu.Reg(r))
	}
	return fmt.Sprint(s.Now(), cpu.RIP, cpu.Flags(), registers, stack, s.callers(), cpu.Mem.Touched(0, memory.Top), s.Output())
}

func TestSteppingBackRetracesEveryState(t *testing.T) {
	onBoth(t, nil, func(s subject) {
		random := rand.New(rand.NewPCG(1, 2))
		var times []uint64
		states := map[uint64]string{}
		for _, leap := range []uint64{0, 30_000, 60_000, 400_000, 900_000, 1_200_000} {
			s.do(func(s *Session) Event { return s.advance(s.Now()+leap+random.Uint64N(99), stops{}) }, Arrived)
			for range 20 {
				s.do(Step, Arrived)
				times, states[s.Now()] = append(times, s.Now()), s.state()
			}
		}
		s.do(Continue, Ended)
		for _, time := range slices.Backward(times) {
			if time == s.Now()-1 {
				s.do(StepBack, Arrived)
			} else {
				s.do(func(s *Session) Event { return s.goBackTo(time) }, Arrived)
			}
			if got := s.state(); got != states[time] {
				t.Fatalf("back at %d the state is\n%s\nand was\n%s", time, got, states[time])
			}
		}
		s.do(Continue, Ended)
		if string(s.Output()) != allOutput || s.Machine.Outcome().Status != 7 {
			t.Errorf("printed %q, with status %d", s.Output(), s.Machine.Outcome().Status)
		}
	})
}

func TestBreakpointsBothWays(t *testing.T) {
	onBoth(t, nil, func(s subject) {
		s.ToggleBreakpoint("setvbuf") // in a library that is not loaded yet
		s.ToggleBreakpoint("factorial")
		var times []uint64
		for i := range 1 + 3 + 4 + 5 {
			s.do(Continue, HitBreakpoint)
			times = append(times, s.Now())
			if (s.function(s.CPU().RIP) == "setvbuf") != (i == 0) {
				t.Fatalf("hit %d is in %s", i, s.function(s.CPU().RIP))
			}
		}
		if got := s.callers(); !slices.Equal(got[:5], []string{"factorial", "factorial", "factorial", "factorial", "main"}) ||
			!slices.Equal(got[len(got)-2:], []string{"__libc_start_main", "_start"}) {
			t.Errorf("called from %q", got)
		}
		s.do(Continue, Ended)
		for _, time := range slices.Backward(times) {
			s.do(RunBack, HitBreakpoint)
			if s.Now() != time {
				t.Fatalf("ran back to %d, want %d", s.Now(), time)
			}
		}
		s.do(RunBack, AtStart)
	})
}

func TestOverAndOutOfRecursion(t *testing.T) {
	onBoth(t, nil, func(s subject) {
		s.ToggleBreakpoint("factorial")
		s.do(Continue, HitBreakpoint)
		s.ToggleBreakpoint("factorial")
		for depth := len(s.callers()); s.function(s.CPU().RIP) == "factorial"; s.do(StepOver, Arrived) {
			if len(s.callers()) != depth {
				t.Fatalf("stepped into %q", s.callers())
			}
		}
		returned := s.state()
		if s.CPU().Reg(x86.RAX) != 6 {
			t.Errorf("factorial(3) gave %d", s.CPU().Reg(x86.RAX))
		}
		for range 3 {
			s.do(StepBack, Arrived)
		}
		s.do(StepOut, Arrived)
		if s.state() != returned {
			t.Errorf("stepping out ends in %s", s.function(s.CPU().RIP))
		}
		s.do(RunToMain, Arrived)
		if s.Index.Locate(s.CPU().Mem, s.CPU().RIP).Name() != "main" {
			t.Errorf("running to main ends in %s", s.function(s.CPU().RIP))
		}
	})
}

func TestWatchBothWays(t *testing.T) {
	onBoth(t, nil, func(s subject) {
		s.watch("total")
		totals := []byte{0, 6, 30, 150}
		check := func(i int) {
			if c := s.Event.Changes; len(c) != 1 || c[0].Before[0] != totals[i] || c[0].After[0] != totals[i+1] || s.function(s.Event.Store.PC) != "main" {
				t.Fatalf("store %d: %+v", i, s.Event)
			}
		}
		for i := range 3 {
			s.do(Continue, HitWatch)
			check(i)
		}
		s.do(Continue, Ended)
		for i := 2; i >= 0; i-- {
			s.do(RunBack, HitWatch)
			check(i)
		}
	})
}

func TestInputIsAskedForOnce(t *testing.T) {
	onBoth(t, []string{"input"}, func(s subject) {
		for _, line := range [][]byte{[]byte("1\n"), []byte("2\n"), nil} {
			s.do(Continue, NeedsInput)
			s.Type(line)
			s.do(Settle, Arrived)
		}
		for range 2 {
			s.do(Continue, Ended)
			if string(s.Output()) != "got 1\ntotal 6\ngot 2\ntotal 30\ntotal 150\n" {
				t.Errorf("printed %q", s.Output())
			}
			s.do(Restart, AtStart)
		}
	})
}

func TestBackFromACrash(t *testing.T) {
	onBoth(t, []string{"crash"}, func(s subject) {
		s.do(Continue, Ended)
		faulted := s.Machine.Outcome().Crash.Stop.PC
		s.do(StepBack, Arrived)
		if s.CPU().RIP != faulted || s.Over() {
			t.Errorf("at %#x, want the faulting instruction at %#x", s.CPU().RIP, faulted)
		}
		s.do(Step, Ended)
	})
}

func TestEndlessRunStopsAndKeepsFewSnapshots(t *testing.T) {
	onBoth(t, []string{"endless"}, func(s subject) {
		work := s.Begin(Continue)
		work.Slice = 0
		for range 3 * maxSnapshots {
			work.Step()
		}
		work.Stop()
		now := s.Now()
		if s.Event.Cause != Interrupted || now != 3*maxSnapshots*slice || len(s.snapshots) > maxSnapshots {
			t.Errorf("cause %d after %d instructions, with %d snapshots", s.Event.Cause, now, len(s.snapshots))
		}
		s.do(StepBack, Arrived)
		if s.Now() != now-1 {
			t.Errorf("stepped back from %d to %d", now, s.Now())
		}
	})
}

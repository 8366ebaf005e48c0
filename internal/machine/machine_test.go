package machine_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"glasslink/internal/machine"
	"glasslink/internal/machine/machinetest"
	"glasslink/internal/machine/timeline"
	"glasslink/internal/machine/vfs"
	"glasslink/internal/machine/x86"
	"glasslink/internal/toolchain/host"
)

const headers = "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n#include <time.h>\n#include <unistd.h>\n"

func TestEndlessProgramsEndAtALimit(t *testing.T) {
	dir := machinetest.Build(t, "-static -fno-builtin", headers+`
int main(int argc, char **argv) {
    for (;;) switch (argv[1][0]) {
    case 'c': getppid(); break;
    case 'm': memset(malloc(1 << 20), 1, 1 << 20); break;
    case 'o': puts("again"); break;
    case 'f': fork(); break;
    case 's': sleep(1000); break;
    case 'p': pause();
    }
}`)
	for arg, want := range map[string]machine.Limit{
		"loop": machine.InstructionLimit, "calls": machine.SystemCallLimit, "sleep": machine.SystemCallLimit,
		"memory": machine.MemoryLimit, "output": machine.OutputLimit, "fork": machine.ProcessLimit, "pause": 0,
	} {
		var out bytes.Buffer
		config := machinetest.Config(t, dir)
		config.Stdout, config.Limits = &out, machine.Limits{Instructions: 20e6, SystemCalls: 5000, Memory: 16 << 20, Output: 10000, Processes: 9}
		got := machinetest.Finish(machinetest.Start(t, config, "./prog", arg))
		if got.Limit != want || got.Deadlock != (want == 0) || got.Status != 137 || out.Len() > 10000 {
			t.Errorf("%s: %+v after %d bytes, want limit %d", arg, got, out.Len(), want)
		}
	}
}

func TestAddressesFollowLinuxAndTheSeed(t *testing.T) {
	for flags, want := range map[string][2]uint64{
		"-pie":      {0x555555554000, 0x7ffffffff000},
		"-no-pie":   {0, 0x7ffffffff000},
		"-m32 -pie": {0x56555000, 0xffffe000},
	} {
		config := machinetest.Config(t, machinetest.Build(t, flags, "int main() {}"))
		layout := func(randomise bool, seed uint64) machine.Layout {
			config.Randomise, config.Seed = randomise, seed
			return machinetest.Start(t, config, "./prog").First().Layout
		}
		if fixed := layout(false, 1); fixed != layout(false, 2) || [2]uint64{fixed.Bias, fixed.StackTop} != want {
			t.Errorf("%s without randomisation: %#v, want bias and stack top %x", flags, fixed, want)
		}
		a, b := layout(true, 1), layout(true, 2)
		if a != layout(true, 1) || a.InitialSP == b.InitialSP || a.HeapStart == b.HeapStart || a.InterpreterBase == b.InterpreterBase || (a.Bias == b.Bias) != (want[0] == 0) {
			t.Errorf("%s with seeds 1 and 2: %#v and %#v", flags, a, b)
		}
	}
}

const busyProgram = headers + `
int main(void) {
    char line[80];
    int ends[2];
    setvbuf(stdout, NULL, _IONBF, 0);
    pipe(ends);
    if (fork() == 0) {
        for (volatile int i = 0; i < 500000; i++) ;
        dprintf(ends[1], "child %u", arc4random());
        puts("the child is done");
        return 0;
    }
    while (fgets(line, sizeof line, stdin)) {
        FILE *log = fopen("log", "a");
        fputs(line, log);
        printf("%ld bytes at %ld, %p\n", ftell(log), (long)clock(), line);
        fclose(log);
        sleep(1);
    }
    printf("%.*s at %ld\n", (int)read(ends[0], line, sizeof line), line, (long)time(NULL));
}`

func state(m *machine.Machine) string {
	cpu := m.First().CPU
	return fmt.Sprint(m.Retired(), cpu.Retired, cpu.RIP, cpu.Reg(x86.RAX), cpu.Reg(x86.RDX), cpu.Mem.Resident(), m.Outcome().Status)
}

// A snapshot taken anywhere goes through the same states, however its run is sliced, and prints nothing twice.
func TestReplay(t *testing.T) {
	var out strings.Builder
	config := machinetest.Config(t, machinetest.Build(t, "-pie", busyProgram))
	config.Stdout, config.Terminal = &out, [3]bool{true, true, true}
	m := machinetest.Start(t, config, "./prog")
	random := rand.New(rand.NewPCG(1, 1))
	input := []string{"one\n", "two\n"}
	var snapshots []*machine.Machine
	var states []string
	for status := machine.Running; status != machine.Ended; {
		snapshots, states = append(snapshots, m.Clone()), append(states, state(m))
		for status = m.Run(1 << random.IntN(19)); status == machine.NeedsInput; status = m.Run(0) {
			if len(input) == 0 {
				m.EndInput()
			} else {
				m.Type([]byte(input[0]))
				input = input[1:]
			}
		}
	}
	printed := out.String()
	if !strings.HasPrefix(printed, "the child is done\n4 bytes") || !strings.Contains(printed, "8 bytes") || !strings.HasSuffix(printed, " at 2\n") {
		t.Fatalf("the run printed:\n%s", printed)
	}
	for range 20 {
		from := random.IntN(len(snapshots))
		to := from + random.IntN(len(snapshots)-from)
		replay := snapshots[from].Clone()
		replay.Run(snapshots[to].Retired() - replay.Retired())
		if got := state(replay); got != states[to] {
			t.Errorf("from snapshot %d to %d: %s, want %s", from, to, got, states[to])
		}
		machinetest.Finish(replay)
		if state(replay) != state(m) || out.String() != printed {
			t.Fatalf("from snapshot %d: ends as %s, want %s; printed %q", from, state(replay), state(m), out.String())
		}
	}
	var again strings.Builder
	machinetest.Finish(snapshots[0].Detach(&again))
	if again.String() != printed {
		t.Errorf("a detached run prints %q, want %q", again.String(), printed)
	}
}

// lateSource refuses each file once.
type lateSource struct {
	vfs.Source
	asked map[string]bool
}

func (s lateSource) Read(path string) ([]byte, error) {
	if !s.asked[path] {
		s.asked[path] = true
		return nil, &vfs.NotArrived{Path: path}
	}
	return s.Source.Read(path)
}

func TestWaitingForAFileChangesNothing(t *testing.T) {
	dir := machinetest.Build(t, "-pie", busyProgram)
	prompt := machinetest.Start(t, machinetest.Config(t, dir), "./prog")
	machinetest.Finish(prompt)

	config := machinetest.Config(t, dir)
	config.FS.Mount("/", lateSource{host.Libraries(), map[string]bool{}})
	if _, err := machine.Start(config, "./prog", nil); !errors.As(err, new(*vfs.NotArrived)) {
		t.Fatalf("starting without the loader gives %v", err)
	}
	m := machinetest.Start(t, config, "./prog")
	var waited []string
	for m.Run(1<<30) == machine.NeedsFile {
		waited = append(waited, filepath.Base(m.Missing()))
	}
	machinetest.Finish(m)
	if state(m) != state(prompt) || !slices.Contains(waited, "libc.so.6") {
		t.Errorf("after waiting for %s it ends as %s, want %s", waited, state(m), state(prompt))
	}
}

func TestAProgramReachesNothingElse(t *testing.T) {
	outside := filepath.Join(t.TempDir(), "secret")
	dir := machinetest.Build(t, "-static", headers+`
int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++)
        printf("%d", fopen(argv[i] + 1, argv[i][0] == 'r' ? "r" : "w") != NULL);
    printf(" %d", socket(2, 1, 0));
}`)
	relative, _ := filepath.Rel(dir, outside)
	if err := errors.Join(os.WriteFile(outside, nil, 0o644), os.Symlink(outside, dir+"/absolute"), os.Symlink(relative, dir+"/relative")); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	config := machinetest.Config(t, dir)
	config.Stdout = &out
	got := machinetest.Finish(machinetest.Start(t, config, "./prog", "rmain.c", "r/lib64/ld-linux-x86-64.so.2",
		"r"+outside, "r"+relative, "rabsolute", "rrelative", "r/usr/bin/gcc", "w/lib64/ld-linux-x86-64.so.2", "w/new"))
	if out.String() != "110000000 -1" || !slices.Equal(got.Lacked, []machine.Lack{machine.Network}) {
		t.Errorf("printed %q and lacked %v", out.String(), got.Lacked)
	}
}

// Whatever a program's headers hold, it is refused or it runs to some end.
func TestDamagedProgramsNeverPanic(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for _, flags := range []string{"-pie", "-m32 -no-pie"} {
		dir := machinetest.Build(t, flags, "int main() {}")
		sound, _ := os.ReadFile(dir + "/prog")
		config := machinetest.Config(t, dir)
		config.Limits.Instructions, config.Randomise, config.Cache = 20000, false, x86.NewCache()
		refused := 0
		for trial := range 500 {
			damaged := bytes.Clone(sound)
			for range 1 + random.IntN(8) {
				damaged[random.IntN(800)] = []byte{0, 0xff, byte(random.Uint32())}[random.IntN(3)]
			}
			if trial%10 == 0 {
				damaged = damaged[:random.IntN(5000)]
			}
			if err := config.FS.WriteFile(dir+"/prog", damaged, 0o755); err != nil {
				t.Fatal(err)
			}
			switch m, err := machine.Start(config, "./prog", nil); {
			case err == nil:
				timeline.NewRecorder(m).Run(1 << 30)
			case errors.As(err, new(*machine.ExecError)):
				refused++
			default:
				t.Fatalf("trial %d: %v", trial, err)
			}
		}
		if refused < 20 || refused > 480 {
			t.Errorf("%s: %d of 500 were refused, so one of the two paths was hardly tried", flags, refused)
		}
	}
}

// Whatever a system call is given, it returns.
func TestWildSystemCallsNeverPanic(t *testing.T) {
	for _, flags := range []string{"-static", "-m32 -static"} {
		dir := machinetest.Build(t, flags, headers+`
int main(int argc, char **argv) {
    static long buffer[4096];
    long values[] = {0, 1, 2, 3, 4, -1, -100, 4096, 1 << 20, 0x7fffffff, -1UL >> 1, ~(-1UL >> 1), (long)"main.c", (long)".", (long)buffer, (long)values};
    srand(atoi(argv[1]));
#define ANY values[rand() % 16]
    for (;;)
        syscall(rand() % 440, ANY, ANY, ANY, ANY, ANY, ANY);
}`)
		calls, cache := 0, x86.NewCache()
		for seed := range 300 {
			config := machinetest.Config(t, dir)
			config.Limits, config.Cache = machine.Limits{Instructions: 1e6, SystemCalls: 2000, Processes: 4}, cache
			m := machinetest.Start(t, config, "./prog", fmt.Sprint(seed))
			m.OnCall = func(machine.Call) { calls++ }
			machinetest.Finish(m)
		}
		if calls < 20000 {
			t.Errorf("%s: only %d calls returned", flags, calls)
		}
	}
}

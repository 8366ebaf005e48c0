package differential

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"glasslink/internal/machine"
	"glasslink/internal/machine/machinetest"
	"glasslink/internal/machine/timeline"
	"glasslink/internal/matrix"
)

// compareOnMachine runs the programs that both linkers made under dir on the built-in machine.
// Each must do what it does on the host, and its timeline must show the host loader's bindings.
// GNU ld's programs, which differ little from ours, are left to make test-all.
func compareOnMachine(t *testing.T, c Case, dir string) {
	linkers := []string{"ours"}
	if matrix.Whole || casesAreNamed() {
		linkers = append(linkers, "gnu")
	}
	for _, linker := range linkers {
		for _, run := range c.Runs {
			dir := filepath.Join(dir, linker)
			if _, err := os.Stat(filepath.Join(dir, run.Args[0])); err != nil {
				continue // a program that is missing has been reported already
			}
			var stdout, stderr strings.Builder
			config := machinetest.Config(t, dir)
			config.Env, config.Stdout, config.Stderr = run.Env, &stdout, &stderr
			got, want := Outcome{}, run.OnHost(dir)
			m, err := machine.Start(config, run.Args[0], run.Args)
			if err != nil {
				if want.Status != 126 {
					t.Errorf("machine: %s, linked by %s, does not start: %v", run.Args, linker, err)
				}
				continue
			}
			recorder := timeline.NewRecorder(m.Detach(nil))
			got.Status = machinetest.Finish(m).Status
			got.Stdout, got.Stderr = stdout.String(), stderr.String()
			if got != want {
				t.Errorf("machine: %s, linked by %s, gives %+v, and on the host %+v", run.Args, linker, got, want)
			}
			// A loader that gives up has reported the lookups that it rejected too.
			if m.First().Interpreter == "" || want.Status == 127 || c.CallsVary {
				continue
			}
			recorder.Run(m.Retired())
			onHost := hostBindings(run, dir)
			if diff := cmp.Diff(onHost, observedBindings(recorder.Events, run, onHost)); diff != "" {
				t.Errorf("timeline: %s, linked by %s (-host +machine):\n%s", run.Args, linker, diff)
			}
		}
	}
}

var bindingLine = regexp.MustCompile("binding file (\\S+) \\[0\\] to (\\S+) \\[0\\]: \\w+ symbol `([^']+)'")

// binding names one for both sides. A library goes by its name before ".so", since the loader
// reports the link that it opened and the machine the file.
func binding(from, to, symbol string) string {
	short := func(path string) string {
		name, _, _ := strings.Cut(filepath.Base(path), ".so")
		return name
	}
	return short(from) + " -> " + short(to) + ": " + symbol
}

// withoutLoadersOwn leaves out what glibc looks up for its own use, with no relocation or request
// behind it: the allocator, in the program's name, and the unwinder that backtrace loads.
func withoutLoadersOwn(bindings []string, run Run) []string {
	return slices.DeleteFunc(set(bindings), func(b string) bool {
		return strings.HasPrefix(b, filepath.Base(run.Args[0])+" ") && isLoadersOwn(b) || unwinderLookup.MatchString(b)
	})
}

var unwinderLookup = regexp.MustCompile(`^libgcc_s -> libgcc_s: (_Unwind_(Backtrace|ForcedUnwind|GetCFA|GetGR|GetIP|Resume)|__gcc_personality_v0|__frame_state_for)$`)

func isLoadersOwn(b string) bool {
	return slices.Contains([]string{"malloc", "calloc", "realloc", "free"}, b[strings.LastIndex(b, " ")+1:])
}

func hostBindings(run Run, dir string) (bindings []string) {
	run.Env = append(slices.Clone(run.Env), "LD_DEBUG=bindings")
	for _, match := range bindingLine.FindAllStringSubmatch(run.OnHost(dir).Stderr, -1) {
		if !strings.HasPrefix(match[2], "linux-") { // the vDSO
			bindings = append(bindings, binding(match[1], match[2], match[3]))
		}
	}
	return withoutLoadersOwn(bindings, run)
}

func observedBindings(events []timeline.Event, run Run, onHost []string) (bindings []string) {
	for _, e := range events {
		for _, b := range e.Bindings {
			if b.Winner != nil {
				bindings = append(bindings, binding(e.Object.Path, b.Winner.Path, b.Symbol))
			}
		}
		if e.Function == "dlsym" && e.Object != nil {
			// No slot is filled, so there is no file "from": only the definition is compared.
			found := binding("", e.Object.Path, e.Argument)[1:]
			same := slices.DeleteFunc(slices.Clone(onHost), func(b string) bool { return !strings.HasSuffix(b, found) })
			bindings = append(bindings, same...)
			if len(same) == 0 && !isLoadersOwn(found) {
				bindings = append(bindings, "dlsym"+found)
			}
		}
	}
	return withoutLoadersOwn(bindings, run)
}

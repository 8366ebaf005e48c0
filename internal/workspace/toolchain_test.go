package workspace

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"glasslink/examples"
	"glasslink/internal/matrix"
	"glasslink/internal/task"
	"glasslink/internal/toolchain"
	"glasslink/internal/toolchain/host"
	"glasslink/linker"
)

var everySource = flag.Bool("every-source", false, "compile each example source with all four sets of options")

// Each line of each example does what the example says. With -pack, that pack's gcc first makes the
// objects anew.
func TestExamples(t *testing.T) {
	t.Parallel()
	pack := openPack(t)
	if *otherPack != "" {
		var err error
		pack, err = host.OpenPack(*otherPack)
		if err != nil {
			t.Fatal(err)
		}
	}
	w, lines := with[string](t, Config{Pack: pack}, nil), 0
	for _, example := range examples.All() {
		w.Clear()
		for name, data := range example.Files {
			w.WriteFile(name, data)
		}
		if *otherPack != "" {
			if got := do(w, "set -e\n"+strings.Join(example.Build, "\n")+"\nset +e"); got.Status != 0 {
				t.Errorf("%s does not build: %+v", example.ID, got)
				continue
			}
		}
		for i, c := range example.Commands {
			lines++
			fresh := w.Copy()
			fresh.OnExec = func(program string, _ []string) {
				if i == 0 && strings.Contains(program, "/cc1") {
					t.Errorf("%s opens with a compile, so it may fetch the compiler", example.ID)
				}
			}
			tryExample(t, fresh, example, c)
		}
	}
	t.Logf("%d lines, with %s", lines, pack.Compiler)
}

func tryExample(t *testing.T, w *Workspace, example examples.Example, c examples.Command) {
	results := map[string]outcome{}
	if example.Pack {
		if *otherPack == "" {
			results["on the host"] = inBash(hostFolder(t, w), c.Line)
		}
		results["in the workspace"] = do(w, c.Line)
	} else if linked := do(w, c.Line); (linked.Status != 0) != c.Fails {
		t.Errorf("%s: %s\ngives %+v", example.ID, c.Line, linked)
	} else if !c.Fails && !example.Bare {
		results["in the workspace"] = do(w, "./"+toolchain.ParseGCC(strings.Fields(c.Line)).Output)
	}
	for where, got := range results {
		if got.Stdout != c.Prints || got.Status != c.Status {
			t.Errorf("%s, %s: %s\ngives %+v, want %q and status %d", example.ID, where, c.Line, got, c.Prints, c.Status)
		}
	}
}

func TestWithoutAPackGCCUsesTheBuiltInRuntime(t *testing.T) {
	example, _ := examples.Find("static-library")
	w := with(t, Config{}, example.Files)
	if got := do(w, "gcc -O2 main.o -L. -lvector && ./a.out"); got.Stdout != "z = [4 6]\n" || !strings.Contains(got.Stderr, "built-in runtime") {
		t.Errorf("got %+v", got)
	}
	if got := do(w, "gcc main.o; ls a.out; ld -o main.o main.o; ls main.o"); got.Stdout != "main.o\n" {
		t.Errorf("a failed link must remove its old output, but never an input: %+v", got)
	}
}

// A line that only links starts no driver, and gives ld what the driver would have given it.
func TestRecordedLinkLinesAreTheDrivers(t *testing.T) {
	var got string
	spy := func(l Linking) *linker.Result {
		got = regexp.MustCompile(`-plugin \S+ |-plugin-opt=\S+ `).ReplaceAllString(strings.Join(l.Args, " "), "")
		return &linker.Result{}
	}
	w := with(t, Config{Pack: openPack(t), Link: spy}, map[string]string{"a.o": "", "b.a": ""})
	for _, options := range []string{"", "-no-pie -Og -g -Wall", "-static", "-shared -fpic", "-m32 -static-pie", "-m32 -pie"} {
		args := options + " -o out a.o -L lib -Wl,--wrap,f -l m b.a -Xlinker -M -L."
		runs := w.runs
		do(w, "gcc "+args)
		short, started := got, w.runs-runs
		got = ""
		if real := do(w, "/usr/bin/gcc "+args); short != got || started != 0 || got == "" {
			t.Errorf("gcc %s started %d programs and gives\n%s\nand the driver\n%s\n%+v", args, started, short, got, real)
		}
	}
}

// Every example's sources compile to the host gcc's bytes. The four sets of options take turns.
func TestCompilerAndBinutilsAgreeWithTheHost(t *testing.T) {
	for turn, options := range []string{"-O0", "-Og -fPIC", "-O2 -g", "-m32"} {
		t.Run(options, func(t *testing.T) {
			t.Parallel()
			w := with[string](t, Config{Pack: openPack(t)}, nil)
			var sources []string
			for _, example := range examples.All() {
				for name, data := range example.Files {
					name = example.ID + "/" + name
					if toolchain.IsSource(name) {
						w.WriteFile(name, data)
						sources = append(sources, name)
					}
				}
			}
			sources = slices.DeleteFunc(slices.Sorted(slices.Values(sources)), func(name string) bool { return strings.HasSuffix(name, ".h") })
			var line string
			for i, name := range sources {
				if *everySource || i%matrix.Size(16, 4) == turn {
					line += fmt.Sprintf("gcc -ffile-prefix-map=$PWD=. %s -c %s -o %d.o && ", options, name, i)
				}
			}
			t.Logf("%d of %d sources", strings.Count(line, "gcc "), len(sources))
			line += "ar rcsD all.a *.o && nm all.a && size *.o && objdump -dr all.a && readelf -aW all.a && cp all.a bare.a && strip -D bare.a"
			dir := hostFolder(t, w)
			got, want := do(w, line), inBash(dir, line)
			if diff := cmp.Diff(want, got); diff != "" || want.Status != 0 {
				t.Errorf("status %d (-host +machine):\n%s", want.Status, diff)
			}
			for _, f := range w.Files() {
				if native, _ := os.ReadFile(filepath.Join(dir, f.Name)); !bytes.Equal(native, f.Data) {
					t.Errorf("%s differs from the host's", f.Name)
				}
			}
		})
	}
}

func TestGNULdMakesALinkThatHasOurOwnFlags(t *testing.T) {
	t.Parallel()
	example, _ := examples.Find("static-library")
	w := with(t, Config{Pack: openPack(t)}, map[string][]byte{"main.o": example.Files["main.o"], "more": []byte("main.o --lang zh")})
	r := w.StartReference(strings.Fields("-r --time -explain @more -o again.o"), "again.o")
	runToEnd(r.Job)
	if r.Output() == nil {
		t.Errorf("GNU ld says %q", r.Printed())
	}
}

// The programs that a lab needs besides the toolchain print what they print on the host.
func TestThePacksOtherPrograms(t *testing.T) {
	t.Parallel()
	example, _ := examples.Find("static-library")
	w := with(t, Config{Pack: openPack(t)}, example.Files)
	for _, line := range []string{
		"grep -n vector *.c | head -3 | tail -n 2 | wc; diff add.c scale.c; cmp add.c scale.c",
		"hexdump -C main.o | sed -n 2p; od -An -tx1 -N4 main.o; file main.o main.c libvector.a",
		"strings main.o | sort | head; objcopy -O binary -j .text main.o text && wc -c text && objdump -D -b binary -m i8086 text",
		"ar x libvector.a && ar rcS new.a add.o && ranlib new.a && nm -s new.a; cpp -P add.c; c++filt _Z1fi; test -f text && which nm",
	} {
		if want, got := inBash(hostFolder(t, w), line), do(w, line); got != want || want.Stdout == "" {
			t.Errorf("%s (-host +machine):\n%s", line, cmp.Diff(want, got))
		}
	}
	w.WriteFile("f.s", []byte("call absent@PLT\n"))
	if got := do(w, "as -o f.o f.s && ld -shared -o f.so f.o && ldd f.so && ldd -r f.so ./f.so"); strings.Count(got.Stdout+got.Stderr, "undefined symbol: absent") != 2 {
		t.Errorf("ldd -r gives %+v", got)
	}
	if got := do(w, "ls -l main.c"); !strings.HasPrefix(got.Stdout, "-rw-r--r-- 1 student student ") || got.Stderr != "" {
		t.Errorf("ls -l gives %+v", got)
	}
}

func TestThePackBuildsProgramsWithThreads(t *testing.T) {
	t.Parallel()
	w := with(t, Config{Pack: openPack(t)}, map[string]string{
		"main.c": `#include <pthread.h>
			_Thread_local int own = 1;
			int seen;
			void *look(void *unused) { seen = own; pthread_exit(0); }
			int main(void) { pthread_t t; own = 2; pthread_create(&t, 0, look, 0); pthread_join(t, 0); return 10 * own + seen; }`,
		"main.cc": `#include <thread>
			thread_local int own = 1;
			int main() { int seen; own = 2; std::thread([&] { seen = own; }).join(); return 10 * own + seen; }`,
	})
	lines := []string{"gcc -pthread main.c", "gcc -m32 -pthread main.c", "gcc -static main.c -lpthread", "g++ -pthread main.cc", "g++ -static main.cc"}
	for _, line := range lines[:matrix.Size(1, len(lines))] {
		if got := do(w, line+" && ./a.out"); got != (outcome{"", "", 21}) {
			t.Errorf("%s: %+v", line, got)
		}
	}
}

func TestTheDriversObjectsAreNamedAfterTheirSources(t *testing.T) {
	t.Parallel()
	var objects []string
	spy := func(l Linking) *linker.Result {
		objects = regexp.MustCompile(`/tmp/\w+\.o`).FindAllString(strings.Join(l.Args, " "), -1)
		return plainLink(l)
	}
	w := with(t, Config{Pack: openPack(t), Link: spy}, map[string]string{
		"n.h": "#define N 7\n", "main.c": "int main(void) { return N; }\n", "start.s": "", "lib/start.s": ""})
	got := do(w, "gcc -include n.h -z noexecstack main.c start.s lib/start.s; ./a.out; echo $?; ls /tmp")
	if got.Stdout != "7\n" || len(objects) != 3 || objects[0] != "/tmp/main.o" || objects[1] != "/tmp/start.o" || !driversFile.MatchString(objects[2]) {
		t.Errorf("linked %q, and gave %+v", objects, got)
	}
}

func TestMakeRunsTheDriverAndOurLinker(t *testing.T) {
	var linked []string
	spy := func(l Linking) *linker.Result {
		result := plainLink(l)
		linked = append(linked, result.Path)
		return result
	}
	w := with(t, Config{Pack: openPack(t), Link: spy}, map[string]string{
		"Makefile": "prog: main.o\n\tgcc -o $@ $^ && echo linked\n", "main.c": "int main(void) { return 42; }\n"})
	got := do(w, "make -s CC=gcc && make -q && ./prog; echo $?; ldd prog | head -1")
	if !strings.HasPrefix(got.Stdout, "linked\n42\n\tlibc.so.6 => ") || got.Stderr != "" || !slices.Equal(linked, []string{"prog"}) {
		t.Errorf("got %+v, and glasslink linked %q", got, linked)
	}
}

func TestMakeGoesByTheFilesDates(t *testing.T) {
	t.Parallel()
	pack := openPack(t)
	files := map[string]string{"Makefile": "a.bin: b.o\n\tld -e 0 -o a.bin b.o\nb.o: c.s\n\tas -o b.o c.s\n", "c.s": "nop\n"}
	dir := hostFolder(t, with(t, Config{}, files))
	folder, err := host.OpenFolder(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer folder.Close()
	var w *Workspace
	want := func(when string, commands int) {
		if got := do(w, "make"); strings.Count(got.Stdout, " -o ") != commands || got.Stderr != "" {
			t.Errorf("%s: %+v, want %d commands", when, got, commands)
		}
	}
	for _, step := range []struct {
		onHost   string
		commands int
	}{{"true", 2}, {"make -q", 0}, {"sleep 0.02; touch c.s", 2}, {"sleep 0.02; touch b.o", 1}} {
		if got := inBash(dir, step.onHost); got.Status != 0 {
			t.Errorf("%s: %+v", step.onHost, got)
		}
		w = with[string](t, Config{Pack: pack, Folder: folder}, nil)
		want("after "+step.onHost, step.commands)
		if err := folder.Save(w.Changes()); err != nil {
			t.Fatal(err)
		}
	}
	want("again", 0)
	for _, f := range w.Files() {
		if err := w.Put(Plain(f.Name, f.Data)); err != nil {
			t.Fatal(err)
		}
	}
	want("without dates", 2)
}

func TestThePackIsFetchedAsItIsOpened(t *testing.T) {
	openPack(t)
	example, _ := examples.Find("interposition")
	w := with(t, Config{FetchPack: true}, example.Files)
	attempt := func(line string, spoil func(task.Wanted, []byte) ([]byte, error)) (printed string, fetched []string) {
		var screen strings.Builder
		job := w.Start(line, Terminal{Stdout: &screen, Stderr: &screen})
		for state := task.Running; state != task.Done; state = job.Step() {
			if state == task.NeedsFile {
				data, _ := os.ReadFile(filepath.Join(packDir, job.Wanted().Name))
				fetched = append(fetched, filepath.Base(job.Wanted().For))
				job.Deliver(spoil(job.Wanted(), data))
			}
		}
		return screen.String(), fetched
	}
	sound := func(_ task.Wanted, data []byte) ([]byte, error) { return data, nil }
	const line = "gcc main.o && ./a.out"
	if _, fetched := attempt("ld -o x main.o; ls; cat main.c", sound); len(fetched) > 0 {
		t.Errorf("commands over the student's own files fetched %s", fetched)
	}
	for says, spoil := range map[string]func([]byte) ([]byte, error){
		"offline": func([]byte) ([]byte, error) { return nil, errors.New("offline") },
		"damaged": func(data []byte) ([]byte, error) { return data[:len(data)/2], nil },
	} {
		printed, _ := attempt(line, func(wanted task.Wanted, data []byte) ([]byte, error) {
			if strings.HasSuffix(wanted.For, "libc.so.6") {
				return spoil(data)
			}
			return data, nil
		})
		if !strings.Contains(printed, "libc.so.6 could not be fetched") || !strings.Contains(printed, says) || strings.Contains(printed, "rolled") {
			t.Errorf("%s: %s", says, printed)
		}
	}
	if printed, fetched := attempt(line, sound); printed != "rolled 2\n" || !slices.Contains(fetched, "libc.so.6") || slices.Contains(fetched, "cc1") {
		t.Errorf("the retry fetched %s and printed %q", fetched, printed)
	}
	if _, fetched := attempt(line, sound); len(fetched) > 0 {
		t.Errorf("fetched again: %s", fetched)
	}
}

// make's job server waits in pselect.
func TestMakeRunsJobsSideBySide(t *testing.T) {
	t.Parallel()
	w := with(t, Config{Pack: openPack(t)}, map[string]string{"Makefile": "all: a b c\na b c:\n\t@touch $@\n"})
	if got := do(w, "make -j2 && ls"); got.Stdout != "Makefile\na\nb\nc\n" || got.Status != 0 {
		t.Errorf("got %+v", got)
	}
}

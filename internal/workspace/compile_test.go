package workspace

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"glasslink/examples"
	"glasslink/internal/task"
	"glasslink/internal/toolchain/host"
)

// stages runs a line, and lists the compilers and assemblers that really ran for it.
func stages(w *Workspace, line string) (ran string, result outcome) {
	var stdout, stderr strings.Builder
	var seen []string
	job := w.Start(line, Terminal{Stdout: &stdout, Stderr: &stderr})
	job.Slice = 0
	for job.Step() != task.Done {
		w.Files() // as the page does between steps
		if name := job.Activity().Program; strings.HasPrefix(name, "cc1") || strings.HasPrefix(name, "as") {
			seen = append(seen, name)
		}
	}
	return strings.Join(slices.Compact(seen), ", "), outcome{stdout.String(), stderr.String(), job.Status()}
}

// After each line the files and the messages are those that the host gives, whatever came from the cache.
func TestOnlyWhatChangedIsCompiled(t *testing.T) {
	t.Parallel()
	w := with(t, Config{Pack: openPack(t)}, map[string]string{
		"main.c": "#include \"n.h\"\nint f(void);\nint main(void) { int unused; return N + f(); }\n", "f.c": "int f(void) { return 1; }\n",
		"inc/n.h": "#define N 10\n", "when.c": "char *when = __DATE__;\n", "bad.c": "int x = ;\n"})
	const build = "gcc -Wall -Iinc -c main.c f.c"
	for _, step := range []struct{ line, runs string }{
		{build, "cc1 main.c, as, cc1 f.c, as"},
		{"rm *.o; " + build, ""},
		{"gcc -Wall -Iinc -o prog main.c f.c; ./prog; echo $?; rm prog", ""},
		{"gcc -Wall -Iinc -c f.c -o other.o", ""},
		{"echo '#define N 20' > inc/n.h; " + build, "cc1 main.c, as"},
		{"echo '#define N 10' > inc/n.h; " + build, ""},
		{"echo '#define N 30' > n.h; " + build, "cc1 main.c, as"}, // a header that is found earlier
		{"echo '/* note */' >> f.c; " + build, "cc1 f.c"},
		{"gcc -O2 -MMD -c f.c", "cc1 f.c, as"},
		{"rm f.d f.o; gcc -O2 -MMD -c f.c", ""},
		{"gcc -fstack-usage -S f.c; rm f.su; gcc -E f.c; gcc -fstack-usage -S f.c", "cc1 f.c"},
		{"gcc -c bad.c", "cc1 bad.c"},
		{"gcc -c bad.c", ""},
		{"gcc -S when.c; rm when.s", "cc1 when.c"},
		{"gcc -S when.c; rm when.s", "cc1 when.c"},
		{"gcc -pipe -c f.c; cat f.c | gcc -xc -c -o piped.o -", "as"}, // what reads or writes a pipe is left to the driver
	} {
		dir, line := hostFolder(t, w), step.line
		ran, got := stages(w, line)
		if want := inBash(dir, line); got != want || ran != step.runs {
			t.Errorf("%s\nran %q, want %q\ngives %+v\nhost: %+v", line, ran, step.runs, got, want)
		}
		if differs := inBash(dir, "diff -r . "+hostFolder(t, w)); differs.Status != 0 {
			t.Errorf("%s leaves other files than on the host: %s", line, differs.Stdout)
		}
	}
}

func TestAnEditDuringACompileIsNeitherLostNorMissed(t *testing.T) {
	t.Parallel()
	w := with(t, Config{Pack: openPack(t)}, map[string]string{"f.c": "#include \"n.h\"\nint n = N;\n", "n.h": "#warning read\n#define N 1\n"})
	var screen strings.Builder
	job := w.Start("gcc -S f.c", Terminal{Stdout: &screen, Stderr: &screen})
	for job.Slice = 0; screen.Len() == 0 && job.Step() != task.Done; {
	}
	w.WriteFile("n.h", []byte("#define N 2\n"))
	for job.Step() != task.Done {
	}
	if got := do(w, "grep long f.s; gcc -S f.c; grep long f.s; cat n.h"); got != (outcome{Stdout: "\t.long\t1\n\t.long\t2\n#define N 2\n"}) {
		t.Errorf("got %+v", got)
	}
}

func TestStopInACompileBlamesNoOneAndKeepsNothing(t *testing.T) {
	t.Parallel()
	store := MemoryStore{}
	w := with(t, Config{Pack: openPack(t), Compiled: store}, map[string]string{"f.c": "int f(void) { return 1; }\n"})
	var screen strings.Builder
	job := w.Start("gcc -S f.c", Terminal{Stdout: &screen, Stderr: &screen})
	job.Slice = 0
	for _, err := w.ReadFile("f.s"); err != nil; _, err = w.ReadFile("f.s") {
		if job.Step() == task.Done {
			t.Fatal(screen.String())
		}
	}
	doing := job.Activity()
	job.Stop()
	if doing.Program != "cc1 f.c" || doing.Instructions == 0 || screen.Len() > 0 || len(store) > 0 || len(w.Files()) != 1 {
		t.Errorf("stopped in %+v: printed %q, kept %d results, left %d files", doing, screen.String(), len(store), len(w.Files()))
	}
}

func TestAnExampleIsBuiltWithoutFetchingTheCompiler(t *testing.T) {
	t.Parallel()
	example, _ := examples.Find("relocation-x86-64")
	pack, dir := openPack(t), t.TempDir()
	compiled := Precompile(pack, nil, []Build{{example.Files, example.Build}})
	if err := host.AddFile(dir, &pack.Manifest, CompiledPath, compiled); err != nil {
		t.Fatal(err)
	}
	if again := Precompile(openPack(t), compiled, []Build{{example.Files, example.Build}}); !bytes.Equal(again, compiled) {
		t.Error("making the results again changed them")
	}

	w := with(t, Config{FetchPack: true}, example.Files)
	var screen strings.Builder
	job := w.Start("rm main.o sum.o; "+example.Build[0], Terminal{Stdout: &screen, Stderr: &screen})
	for job.Step() != task.Done {
		if wanted := job.Wanted(); job.State() == task.NeedsFile {
			if strings.HasSuffix(wanted.For, "cc1") || strings.HasSuffix(wanted.For, "as") {
				t.Errorf("%s was fetched", wanted.For)
			}
			data, err := os.ReadFile(filepath.Join(dir, wanted.Name))
			if err != nil {
				data, err = os.ReadFile(filepath.Join(packDir, wanted.Name))
			}
			job.Deliver(data, err)
		}
	}
	host := hostFolder(t, with(t, Config{}, example.Files))
	if got := inBash(host, example.Build[0]+" && diff -r . "+hostFolder(t, w)); got.Status != 0 || job.Status() != 0 {
		t.Errorf("%s%+v", screen.String(), got)
	}
}

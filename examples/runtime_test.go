package examples

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// A program does the same with the built-in runtime as with glibc.
func TestRuntimeAgreesWithGlibc(t *testing.T) {
	const ubuntu = "-O2 -D_FORTIFY_SOURCE=2 -fstack-protector-strong -fcf-protection"
	const aborted = "terminated\nsignal: aborted"
	for _, c := range []struct{ compile, source, shows string }{
		{"gcc -fno-builtin", "printf.c", "%12.5Lf      0.10000"},
		{"gcc", "library.c", "last destructor"},
		{"gcc " + ubuntu, "library.c", "last destructor"},
		{"clang -O2", "library.c", "last destructor"},
		{"gcc -fstack-protector-strong", "overflow.c", "stack smashing detected ***: " + aborted},
		{"gcc " + ubuntu, "overflow.c", "buffer overflow detected ***: " + aborted},
	} {
		for bits, arch := range map[int]string{32: "-m32", 64: "-m64"} {
			t.Run(c.source+" "+c.compile+" "+arch, func(t *testing.T) {
				t.Parallel()
				dir := folderOf(t, Runtime(bits))
				source, _ := filepath.Abs("testdata/" + c.source)
				mustRun(t, dir, append(strings.Fields(c.compile), arch, "-w", "-c", source, "-o", "main.o")...)
				mustRun(t, dir, "gcc", arch, "-o", "glibc", "main.o")
				mustRun(t, dir, "gcc", arch, "-nostdlib", "-static", "-o", "mini", "crt0.o", "main.o", "libmini.a")

				got, want := behaviour(dir, "./mini", "linker", "nke"), behaviour(dir, "./glibc", "linker", "nke")
				if !strings.Contains(want, c.shows) {
					t.Fatalf("with glibc the program does not show %q:\n%.500s", c.shows, want)
				}
				if got != want {
					gotLines, wantLines := strings.Split(got, "\n"), strings.Split(want, "\n")
					for i := range min(len(gotLines), len(wantLines)) {
						if gotLines[i] != wantLines[i] {
							t.Fatalf("line %d is\n%q, and glibc gives\n%q", i+1, gotLines[i], wantLines[i])
						}
					}
					t.Fatalf("%d lines, and glibc gives %d", len(gotLines), len(wantLines))
				}
			})
		}
	}
}

func folderOf(t *testing.T, files map[string][]byte) string {
	dir := t.TempDir()
	for name, data := range files {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func mustRun(t *testing.T, dir string, argv ...string) {
	t.Helper()
	command := exec.Command(argv[0], argv[1:]...)
	command.Dir = dir
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", argv, err, output)
	}
}

// behaviour is a program's standard output, then its standard error, then how it ended.
func behaviour(dir string, argv ...string) string {
	var stdout, stderr bytes.Buffer
	command := exec.Command(argv[0], argv[1:]...)
	command.Dir, command.Stdout, command.Stderr = dir, &stdout, &stderr
	if err := command.Run(); err != nil {
		stderr.WriteString(err.Error())
	}
	return stdout.String() + stderr.String()
}

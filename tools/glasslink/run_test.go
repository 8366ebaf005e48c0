package main

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"glasslink/examples"
	"glasslink/internal/machine/machinetest"
)

var builtCommand = sync.OnceValues(func() (string, error) {
	path, _ := filepath.Abs("../../build/run-test/glasslink")
	return path, exec.Command("go", "build", "-o", path, ".").Run()
})

// inFolder prepares a line of the host's shell, in which glasslink is this checkout's.
func inFolder(t *testing.T, dir, line string) *exec.Cmd {
	t.Helper()
	command, err := builtCommand()
	if err != nil {
		t.Fatal(err)
	}
	sh := exec.CommandContext(t.Context(), "sh", "-c", line)
	sh.Dir, sh.Env = dir, []string{"PATH=" + filepath.Dir(command) + ":" + os.Getenv("PATH")}
	return sh
}

func TestRunAndShell(t *testing.T) {
	dir := machinetest.Build(t, "-include stdio.h -include stdlib.h -include string.h", `
int main(int argc, char **argv) {
    char line[80];
    if (!strcmp(argv[1], "crash")) return *(int *)0;
    if (!strcmp(argv[1], "where")) return !printf("%p\n", line);
    if (!strcmp(argv[1], "env")) return !puts(getenv(argv[2]) ?: "unset");
    if (!strcmp(argv[1], "read")) return !fopen(argv[2], "r");
    for (FILE *copy = fopen(argv[1], "w"); fgets(line, sizeof line, stdin); fputs(line, stdout)) fputs(line, copy);
    return 7;
}`)
	example, _ := examples.Find("static-library")
	for name, data := range example.Files {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for line, want := range map[string]string{
		`printf 'a\nb\n' | glasslink run prog copy; echo $?; cat copy`:                                                                                "a\nb\n7\na\nb\n",
		`glasslink run ./prog crash 2> why; echo $?; head -1 why`:                                                                                     "139\nSegmentation fault (SIGSEGV)\n",
		`LANG=zh_CN.UTF-8 glasslink run ./prog crash 2>&1 | head -1`:                                                                                  "段错误（SIGSEGV）\n",
		`for i in 1 2; do glasslink run prog where; done | uniq | wc -l`:                                                                              "2\n",
		`for i in 1 2; do glasslink run --seed 3 prog where; done | uniq | wc -l`:                                                                     "1\n",
		`glasslink run --no-randomise prog where | cut -c1-10`:                                                                                        "0x7fffffff\n",
		`export A=1 LD_X=2; for v in A B LD_X; do glasslink run --env B=3 prog env $v; done`:                                                          "unset\n3\n2\n",
		`mkdir in; cd in; touch f; for f in f $PWD/f ../main.c; do glasslink run ../prog read $f; echo $?; done`:                                      "0\n0\n1\n",
		`glasslink run main.o 2>&1 | grep -c relocatable; glasslink run absent 2> /dev/null; echo $?`:                                                 "1\n127\n",
		`glasslink run --pack absent prog 2>&1 | cut -d: -f2; glasslink run 2> /dev/null; echo $?`:                                                    " absent is not a toolchain pack\n2\n",
		`glasslink sh -c 'gcc -o v main.o -L. -lvector && ./v > z; exit 3' 2> /dev/null; echo $?; ./v; cat z`:                                         "3\nz = [4 6]\nz = [4 6]\n",
		`glasslink sh -c 'GLASSLINK_EXPLAIN=to/here/ gcc -o r main.o libvector.a' 2> /dev/null; glasslink why to/here vector_add | grep -c 'is in r'`: "1\n",
		`glasslink sh -c 'ld --explain=story -o w crt0.o main.o' 2>&1 | grep -c '^ld: error: .*vector_add'; grep -c -m1 vector_add story`:             "1\n1\n",
		`printf '\357\273\277echo "$1"\r\n' > s.sh; glasslink sh s.sh "it's a b"`:                                                                     "it's a b\n",
	} {
		if got, _ := inFolder(t, dir, line).CombinedOutput(); string(got) != want {
			t.Errorf("%s\ngives %q, want %q", line, got, want)
		}
	}
}

func TestCtrlCKeepsWhatWasWritten(t *testing.T) {
	dir := machinetest.Build(t, "", `int main() { write(1, "begun\n", 6); for (;;); }`)
	for _, line := range []string{"./prog", "echo begun; cat"} {
		sh := inFolder(t, dir, "rm -f note; exec glasslink sh -c 'echo kept > note; "+line+"'")
		sh.StdinPipe() // it stays open, so cat waits
		printed, _ := sh.StdoutPipe()
		if err := sh.Start(); err != nil {
			t.Fatal(err)
		}
		bufio.NewReader(printed).ReadString('\n')
		sh.Process.Signal(os.Interrupt)
		sh.Wait()
		if note, _ := os.ReadFile(filepath.Join(dir, "note")); sh.ProcessState.ExitCode() != 130 || strings.TrimSpace(string(note)) != "kept" {
			t.Errorf("%s: %v, and the note is %q", line, sh.ProcessState, note)
		}
	}
}

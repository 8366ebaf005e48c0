package workspace

import (
	"regexp"
	"strings"
	"testing"

	"glasslink/internal/task"
)

func TestCrashesAreExplained(t *testing.T) {
	const at = ` at 0x\w+ <main(\+0x\w+)?> \(prog \.text\) `
	for name, c := range map[string]struct {
		flags, source, says string
		status              int
	}{
		"null":     {"", "int main() { return *(int *)0; }", `(?s)SIGSEGV.*'mov.*'` + at + `tried to read 0x0\..*null pointer`, 139},
		"constant": {"-m32", "const int k[2] = {1}; int main() { ((int *)k)[1] = 2; }", at + `tried to write to 0x\w+ <k\+0x4> \(prog \.rodata\)\.\n.*permissions are r--`, 139},
		"data":     {"", "char d[9] = {1}; int main() { ((int (*)())d)(); }", `'call.*'` + at + `passed control to 0x\w+ <d> \(prog \.data\)\.\n.*rw-`, 139},
		"library":  {"", "int main() { puts((char *)8); }", `\(libc\.so\.6 \.text\) tried to read 0x8`, 139},
		"stack":    {"", "int main() { main(); return 1; }", `limit of 8 MiB`, 139},
		"entry":    {"-nostdlib -static -e main", "int main() { return 0; }", `'ret.?'` + at + `passed control to 0x1\.\n.*entered at main.*nowhere to return`, 139},
		"entry 32": {"-m32 -nostdlib -static -e main", "int main() { return 0; }", `entered at main.*nowhere to return`, 139},
		"so":       {"-shared", "int f() {}", `it is a shared library`, 139},
		"divide":   {"", "int z; int main() { return 7 / z; }", `(?s)SIGFPE.*'idiv.*divided by zero`, 136},
		"ud2":      {"", "int main() { __builtin_trap(); }", `(?s)SIGILL.*'ud2'`, 132},
		"AVX":      {"", `int main() { asm("vzeroupper"); }`, `lacks the instruction 'vzeroupper'`, 132},
		"abort":    {"", "int main() { abort(); }", `^Aborted \(SIGABRT\)\n$`, 134},
		"object":   {"-c", "int main() {}", `(?s)Permission denied.*relocatable object file`, 126},
		"low":      {"-nostdlib -static -Wl,-Ttext=0x2000", "int main() {}", `(?s)Segmentation fault.*below 0x10000`, 139},
		"loader":   {"-Wl,-dynamic-linker,/absent", "int main() {}", `(?s)No such file.*exists, but.*/absent`, 127},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if got := do(withProgram(t, c.flags, c.source), "./prog"); got.Status != c.status || !regexp.MustCompile(c.says).MatchString(got.Stderr) {
				t.Errorf("got %+v, want status %d and /%s/", got, c.status, c.says)
			}
		})
	}
}

func TestInputIsAskedForWhenItIsRead(t *testing.T) {
	w := withProgram(t, "-include stdio.h", `int main() { int n; while (printf("? "), scanf("%d", &n) == 1) printf("%d\n", 2 * n); return 4; }`)
	var screen strings.Builder
	job := w.Start("./prog", Terminal{Stdout: &screen, Stderr: &screen, Interactive: [3]bool{true, true, true}})
	for _, want := range []string{"? ", "? 42\n? "} {
		state := task.Running
		for state == task.Running {
			state = job.Step()
		}
		if state != task.NeedsInput || screen.String() != want {
			t.Fatalf("state %d with %q, want to be asked after %q", state, screen.String(), want)
		}
		job.Type([]byte("21\n"))
	}
	job.Stop()
	if got := do(w, "echo 1 2 | ./prog; echo $?; echo 5 > in; ./prog < in"); got != (outcome{"? 2\n? 4\n? 4\n? 10\n? ", "", 4}) {
		t.Errorf("from a pipe and a file: %+v", got)
	}
}

func TestStopEndsTheLineAndKeepsTheFiles(t *testing.T) {
	w := withProgram(t, "", `int main() { write(creat("made", 0644), "kept", 4); for (;;); }`)
	var screen strings.Builder
	job := w.Start("./prog; echo never; cat", Terminal{Stdout: &screen, Stderr: &screen})
	for w.LastRun == nil || w.LastRun.Retired < 1e6 {
		if state := job.Step(); state != task.Running {
			t.Fatalf("state %d: %s", state, screen.String())
		}
	}
	job.Stop()
	if job.Step() != task.Done || job.Status() != 130 || screen.Len() > 0 {
		t.Errorf("status %d, printed %q", job.Status(), screen.String())
	}
	if got := do(w, "echo $?; cat made"); got.Stdout != "130\nkept" {
		t.Errorf("afterwards: %+v", got)
	}
}

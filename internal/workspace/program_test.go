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

func TestFailuresOfThreadsAreExplained(t *testing.T) {
	t.Parallel()
	const source = `#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
pthread_mutex_t a, b; sem_t never; pthread_barrier_t both; char *volatile nothing; char data[9] = {1};
void *forward(void *_) { pthread_mutex_lock(&a); pthread_barrier_wait(&both); pthread_mutex_lock(&b); }
void *backward(void *_) { pthread_mutex_lock(&b); pthread_barrier_wait(&both); pthread_mutex_lock(&a); }
void *recurse(void *_) { volatile char room[1000]; room[0] = 1; return recurse(0) + room[0]; }
void *measure(void *_) { nothing = getenv("ABSENT"); return (void *)strlen(nothing); }
void *leap(void *_) { ((int (*)())data)(); }
void *spin(void *_) { for (;;); }
pthread_t run(void *f) { pthread_t t; pthread_create(&t, 0, f, &a); return t; }
int main(int argc, char **argv) {
    pthread_barrier_init(&both, 0, 2);
    switch (argv[1][0]) {
    case 'c': run(forward); pthread_join(run(backward), 0);
    case 't': pthread_mutex_lock(&a); pthread_mutex_lock(&a);
    case 'e': pthread_join(run(pthread_mutex_lock), 0); pthread_mutex_lock(&a);
    case 'n': sem_wait(&never);
    case 's': raise(SIGSTOP);
    case 'r': run(recurse); break;
    case 'l': run(leap); break;
    case 'm': run(spin); run(measure); break;
    }
    pause();
}`
	for _, flags := range []string{"-g -include stdlib.h", "-g -include stdlib.h -m32 -static"} {
		w := withProgram(t, flags, source)
		for arg, says := range map[string]string{
			"cycle": `^Stopped at a deadlock.*\nThread 1 was waiting in pthread_join, called from main \(.*main.c:15\)\.\nIt needed thread 3 to end\.\n` +
				`Thread 2 .* pthread_mutex_lock, called from forward .*\nIt needed the mutex b, which thread 3 held\.\nThread 3 .*:6\)\.\n.*mutex a, which thread 2 held`,
			"twice":   `the mutex a, which it already held`,
			"ended":   `the mutex a, whose holder had ended`,
			"never":   `in sem_wait, called from main.*\nIt needed a change to never\.`,
			"stop":    `Process 1001 was stopped by signal 19`,
			"recurse": `(?s)SIGSEGV.*used up its stack of 81\d\d KiB.*in thread 2,`,
			"leap":    `(?s)'call.*<leap\+.*passed control to 0x\w+ <data>.*in thread 2,`,
		} {
			if got := do(w, "./prog "+arg); got.Status < 128 || !regexp.MustCompile(says).MatchString(got.Stderr) {
				t.Errorf("%s, %s: got %+v, want /%s/", flags, arg, got, says)
			}
		}
		reports, _ := reportsOf(w, "./prog measure")
		if len(reports) != 1 || reports[0].Diagnostics[0].English() != "the program crashed inside `strlen', which `measure' called" ||
			reports[0].Diagnostics[0].Notes[0].Code != "null-argument" {
			t.Errorf("%s: the reports are %+v", flags, reports)
		}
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

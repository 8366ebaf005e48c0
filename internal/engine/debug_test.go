package engine

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// Every kind of program is gone through at random, forwards and backwards, in both views of a run.
func TestTheDebuggerDrawsEveryKindOfRun(t *testing.T) {
	l := openLab(t)
	moves := strings.Fields("to-main step-in step-in step-in step-over step-over step-out continue step-back step-back run-back restart")
	random := rand.New(rand.NewPCG(1, 2))
	for _, c := range []struct{ example, line, atMain, atEnd string }{
		{"relocation-i386", "", "%eip 0x80483b4", "return address: exit+"},
		{"variables", "./prog", "%eip", "ended with status"},
		{"lazy-binding", "", "Size Address total prog 0x0", "ended with status 0"},
		{"dlopen", "", "__libc_start_main", "ended with status 0"},
		{"loading", "gcc -static -o prog main.o && ./prog write", "Size Address initialised", "tried to write to"},
	} {
		l.perform("example", "value", c.example)
		if c.line != "" {
			l.perform("run", "value", c.line)
		} else if l.engine.workspace.LastRun == nil {
			l.perform("run", "value", "./prog")
		}
		for range 25 {
			l.perform("open", "view", []string{"debugger", "memory"}[random.IntN(2)])
			l.perform(moves[random.IntN(len(moves))])
			l.want("view", "Instructions executed")
			if len(l.engine.screen.notices) > 0 {
				t.Fatalf("%s: %v", c.example, l.engine.screen.notices)
			}
		}
		l.perform("open", "view", "debugger")
		l.perform("to-main")
		l.want("view", "<main>.", c.atMain)
		l.perform("continue")
		l.want("view", c.atEnd)
	}
}

func TestTheViewsOfARunShowItsThreads(t *testing.T) {
	v := openLab(t, "m.c", `int pthread_create(), pthread_join();
void *mmap(void *, long, int, int, int, long);
int work(void) { return 0; }
int main(void) {
    long thread;
    mmap(0, 1, 3, 0x21, -1, 0);
    pthread_create(&thread, 0L, work, 0L);
    return pthread_join(thread, 0L);
}`)
	v.run("gcc -o app m.c && ./app")
	v.perform("open", "view", "debugger")
	v.press("Run to main")
	v.wantNo("view", "Thread pointer")
	v.perform("add-breakpoint", "value", "work")
	v.press("Continue")
	v.want("view", "Calls in thread 2", "Thread pointer", "2 running work")
	v.perform("open", "view", "memory")
	v.want("view", "Stack of thread 2", "Guard of thread 2", "Shared memory")
}

const readsAByte = `#include <unistd.h>
char c;
int main(void) {
    read(0, &c, 1);
    return c;
}
`

func debugging(t *testing.T) *visit {
	v := openLab(t, "m.c", readsAByte)
	v.perform("open", "view", "debugger")
	v.run("gcc -g -o app m.c && ./app")
	v.want("result", "End the input")
	v.perform("keys", "value", "A\n")
	v.want("result", "exit status 65")
	return v
}

func TestTheDebuggerReplaysInputThatCameWhileItWasOpen(t *testing.T) {
	v := debugging(t)
	for range 2 {
		v.press("Continue")
		v.want("view", "ended with status 65")
		v.load()
	}
}

func TestAWatchSeesAStoreByASystemCall(t *testing.T) {
	v := debugging(t)
	v.press("Run to main")
	v.press("Watch c")
	v.press("Continue")
	v.wantNo("view", "ended with status")
	v.want("view", "syscall", "0x41")
}

func TestBreakpointsTakeLinesAndOutlastABuild(t *testing.T) {
	v := debugging(t)
	v.perform("add-breakpoint", "value", "m.c:5")
	v.press("Run to main")
	v.want("view", "read(0, &c, 1);")
	v.edit("m.c", strings.Replace(readsAByte, "read(0, &c, 1)", "c = 3", 1))
	v.want("view", "changed since it was compiled")
	v.wantNo("view", "c = 3")
	v.perform("build")
	v.load()
	v.press("Continue")
	v.want("view", "breakpoint", "return c;")
	v.wantNo("view", "ended with status", "no code for that line", "changed since")
}

func TestTheDebuggerShowsAndTakesCxxNames(t *testing.T) {
	// The names are C++'s, in C, which compiles far sooner.
	v := openLab(t, "m.c", `int count __asm__("_ZN5Shape5countE") = 1;
int area(void) __asm__("_ZN5Shape4areaEv");
int area(void) { return count; }
int main(void) { return area(); }
`)
	v.perform("open", "view", "debugger")
	v.run("gcc -o app m.c && ./app")
	v.perform("add-breakpoint", "value", "Shape::area")
	v.press("Continue")
	v.want("view", "main Shape::area() Code Shape::area()", "<Shape::count>", "Address Shape::count")
	v.wantNo("view", "ended with status")
}

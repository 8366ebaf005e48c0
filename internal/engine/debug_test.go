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

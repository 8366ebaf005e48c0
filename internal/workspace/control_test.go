package workspace

import (
	"encoding/json"
	"io"
	"strings"
	"testing"
	"time"

	"glasslink/internal/machine"
	"glasslink/internal/task"
)

func TestLoopsAndFunctionsAgreeWithBash(t *testing.T) {
	agreeWithBash(t,
		`i=0; while [ $i -lt 3 ]; do echo $i; i=$((i+1)); done; until ((i == 0)); do echo $((i--)); done; while false; do :; done; echo $?`,
		`for ((i=0; i<5; i++)); do ((i == 1)) && continue; ((i == 3)) && break; echo $i; done; echo $i; for ((;;)); do break; done; ((0))`,
		`for a in 1 2 3; do for b in x y; do [ $a = 1 ] && continue 2; [ $a = 3 ] && break 9; echo $a$b; done; echo end; done; echo $?`,
		`while break; do echo never; done; i=0; while ((i++ < 2)) && continue; do echo never; done; echo $i; break; echo on`,
		`for f in a.c x.o "my file.h" '*' lib/c.c '['; do case $f in *.[ch]) echo source;; "*"|x.?) echo other;; [) echo bracket;; esac; done`,
		`case b in a) echo a;; b) echo b;& c) echo c;;& d) echo d;; *) false;; esac; echo $?; case x in y) ;; esac; P='a*'; case ab in "$P") echo no;; $P) echo yes; esac`,
		`f() { echo "$#|$1|$*"; shift; for x; do echo "[$x]"; done; return 3; echo never; }; f a 'b c' d; echo $? $#; f; function g { f "$@" > out; }; g 1 2`,
		`f() { local V=in W; echo "$V[$W]"; g; W=1; }; g() { echo $V; V=changed; X=global; }; V=out W=w; f; echo $V $W $X; local V; return`,
		`fact() { if [ $1 -le 1 ]; then echo 1; else echo $(($1 * $(fact $(($1 - 1))))); fi; }; fact 20`,
		`f() { while :; do case $1 in x) return 4;; esac; break; done; }; f x; echo $?; f y; echo $?; g() (cd lib; exit 5); g; echo $?; ls`,
		`f() { echo $V; sh -c 'echo $V'; N=1; }; V=1 f; echo "[$V]$N"; sh -c f; unset -f f; f; ls() { echo mine; }; ls; unset ls; ls lib`,
		`f() { false; echo on; }; set -e; f || echo no; if x=$(false); then echo no; fi; (false); echo never`,
		`f() { exit 6; }; for i in 1 2; do f; done; echo never`,
		`echo 'echo in; return 7; echo never' > r; . ./r; echo $?; f() { . ./r; echo after; }; f; set -- a b c; shift 2; echo $1; shift 2; echo $? $#`,
		`cat a.c b.c | while read line; do echo "<$line>"; done; while read -r a b; do echo "$a|$b"; done <<< ' x  y\z  w '; read < a.c; echo $REPLY`,
		`IFS=: read a b c <<< 1:2; echo "$a|$b|$c"; V=p:q; echo $V; printf 'a\\\nb\nlast' > in; { read x; read y; echo $? $x $y; } < in; { read x; cat; } < build.sh`,
		`for l in 1,,2 ,x a,b, a,b,, ' a , b  c ' 'a\,b,c\\d' 一,二,三; do IFS=', ' read a b <<< "$l"; echo "$a|$b"; IFS=, read -r a b c <<< "$l"; echo "$a|$b|$c"; done`,
		`printf '\326\320 \316\304\n' | while read a b; do echo "$b$a"; done; IFS= read l <<< ' a '; echo "[$l]"`,
		`export V=out; f() { local V; echo "[$V]"; V=in; sh -c 'echo $V'; }; f; sh -c 'echo $V'`,
		`t() { test "$@"; echo -n $?; }; t; t ''; t -f; t -f a.c; t -d a.c; t -d lib; t -e ''; t -x build.sh; t -s a.c; t ! -e no; t -z ''; t -n ''; t -f = -f; t ! = x; t a.c -nt no; t -L a.c`,
		`t() { [ "$@" ]; echo -n $?; }; t 2 -gt 10; t -1 -le 0; t a != a; t a -a ''; t a = b -o 1 -eq 1; t ! \( a -o '' \); t x -eq 1; t a b; [ a; echo $?`,
		`: ${V:=5}; echo $((V *= 2)) $V $((0x10 | 1 << 2)); ((1/0)); echo $?; sleep 0.001; sleep x`,
	)
}

func TestFunctionsAreKeptWithTheShell(t *testing.T) {
	w, later := with(t, Config{}, labFiles), with(t, Config{}, labFiles)
	do(w, "greet() { cat <<END; }\nhello $1\nEND\ntwice() { greet a; greet b; }")
	stored, _ := json.Marshal(w.Shell())
	var state Shell
	if err := json.Unmarshal(stored, &state); err != nil {
		t.Fatal(err)
	}
	state.Functions = append(state.Functions, "rm a.c", "f() {")
	later.SetShell(state)
	if got := do(later, "twice; cat a.c"); got != (outcome{Stdout: "hello a\nhello b\nfirst\n"}) {
		t.Errorf("from %s: %+v", stored, got)
	}
}

func TestStopEndsALoopOrASleep(t *testing.T) {
	for _, line := range []string{"while :; do :; done", "for ((;;)); do continue; done", "f() { local V=in; until false; do sleep 100; done; }; f x"} {
		w := with(t, Config{}, labFiles)
		w.RealTime = true
		job := w.Start("V=out; "+line+"; echo never > a.c", Terminal{Stdout: io.Discard, Stderr: io.Discard})
		for range 2 {
			if job.Step() != task.Running {
				t.Fatalf("%s has ended", line)
			}
		}
		job.Stop()
		if got := do(w, "echo $? $V $#; cat a.c"); got.Stdout != "130 out 0\nfirst\n" {
			t.Errorf("after %s: %+v", line, got)
		}
	}
}

func TestAnEndlessLoopMeetsTheLimits(t *testing.T) {
	for line, limits := range map[string]machine.Limits{
		"while :; do :; done":      {SystemCalls: 1000},
		"while :; do ./prog; done": {Instructions: 10_000},

		"for a in {1..999}; do for b in {1..999}; do :; done; done": {SystemCalls: 1000},
		"for a in {1..3000}; do ld 2> /dev/null; done":              {},
	} {
		w := withProgram(t, "-nostdlib -static -e main", "int main() { for (;;); }")
		w.config.Limits = limits
		var said strings.Builder
		job := w.Start(line, Terminal{Stdout: &said, Stderr: &said})
		runToEnd(job)
		if job.Ending() != Limited || !strings.Contains(said.String(), "may be endless") {
			t.Errorf("%s ends as %d, with %q", line, job.Ending(), said.String())
		}
	}
}

func TestReadLeavesTheRestOfTheInput(t *testing.T) {
	var screen strings.Builder
	job := with(t, Config{}, labFiles).Start(`read -p '? ' a; echo "[$a]"; cat`, Terminal{Stdout: &screen, Stderr: &screen, Interactive: [3]bool{true}})
	job.Type([]byte("o"))
	job.Type([]byte("ne\ntwo\n"))
	runToEnd(job)
	if screen.String() != "? [one]\ntwo\n" {
		t.Errorf("printed %q", screen.String())
	}
}

func TestSleepTakesRealTimeOnlyForSomeoneWhoWatches(t *testing.T) {
	w := withProgram(t, "-include time.h", `int main() { time_t t = time(0); write(1, "a", 1); sleep(1000); write(1, "b", 1); return time(0) - t < 1000; }`)
	w.RealTime = true
	if got := do(w.Copy(), "./prog && sleep 1000"); got != (outcome{Stdout: "ab"}) {
		t.Errorf("in a copy: %+v", got)
	}
	var screen strings.Builder
	job := w.Start("./prog", Terminal{Stdout: &screen, Stderr: &screen})
	for job.Step() == task.Running && job.Asleep() == 0 {
	}
	if left := job.Asleep(); left < 900*time.Second || left > 1000*time.Second || screen.String() != "a" {
		t.Errorf("%v left to sleep, after %q", left, screen.String())
	}
	job.Stop()
	if replay := w.LastRun.Start.Detach(nil); replay.Run(1e9) != machine.Ended || replay.Outcome().Status != 0 {
		t.Errorf("the replay ends as %+v", replay.Outcome())
	}
	start := time.Now()
	do(w, "for i in {1..50}; do sleep 0.002; done")
	if time.Since(start) < 90*time.Millisecond {
		t.Errorf("short sleeps add up to %v", time.Since(start))
	}
}

func TestSetEEndsWithItsLine(t *testing.T) {
	w := with(t, Config{}, labFiles)
	do(w, "set -e\nfalse")
	if got := do(w, "false; echo on"); got.Stdout != "on\n" {
		t.Errorf("the next line gives %+v", got)
	}
}

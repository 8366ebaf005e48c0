package workspace

import (
	"io"
	"strings"
	"testing"

	"glasslink/internal/machine"
	"glasslink/internal/task"
)

// FuzzShell reads any text as pasted commands. It must end, or be stopped, without a panic.
func FuzzShell(f *testing.F) {
	for _, seed := range []string{
		"linux> cat *.c | cat > out && echo “$?” # x\r\n$ ls lib",
		"for f in {a,b}.c; do if cp $f lib/$((1+2)); then V=${f%.c} sh build.sh \"$@\"; fi; done",
		"cat <<END >> x 2>&1\n$(pwd)\nEND\nprintf '%5s\\n' a; mv lib l; rm -r l; cd ..; . ./student/build.sh",
		`f() { local a; while read -r a; do case $a in f*|[) continue 2;; *) return $((i++));; esac; done < a.c; }; until [ ! "$1" -a 1 -lt 2 ]; do f; shift; done`,
		`export A=1; chmod 700 a.c; mkdir -p x/y; setarch -R .\a.c; ldd a.c; ld –o x a.c; gcc -o x a.o`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if len(text) > 400 || strings.Contains(text, "..") && strings.Contains(text, "{") {
			return // a long text or a range can be slow, which a fuzzer takes for a hang
		}
		w := with(t, Config{Limits: machine.Limits{Instructions: 1000}}, labFiles)
		w.Complete(text)
		job := w.Start(text, Terminal{Stdout: io.Discard, Stderr: io.Discard})
		for steps := 0; steps < 20 && job.Step() == task.Running; steps++ {
		}
		job.Stop()
	})
}

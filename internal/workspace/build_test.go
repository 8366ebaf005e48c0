package workspace

import (
	"io"
	"testing"

	"glasslink/internal/recipe"
	"glasslink/internal/task"
)

func TestMakeFindsTheCompilersByTheirUsualNames(t *testing.T) {
	w := with(t, Config{Pack: openPack(t)}, map[string]string{
		"one.c": "int main(void) { return 1; }", "two.cc": "int main() { return 2; }",
		"Makefile": "all: one two three\nthree: two.cc\n\tc++ -o $@ $<\n",
	})
	if got := do(w, "make -s; ./one; echo $?; ./two; echo $?; ./three; echo $?"); got != (outcome{Stdout: "1\n2\n2\n"}) {
		t.Errorf("got %+v", got)
	}
}

func TestBuildAndRunLearnsFromTheShell(t *testing.T) {
	compiles := MemoryStore{}
	for name, c := range map[string]struct{ typed, want string }{
		"nothing but a slip":   {"rm other.c; gcc -c other.c", "gcc -g -Og -o prog main.c sum.c && ./prog"},
		"two mains":            {"sed -i s/int/int/ main.c", "gcc -g -Og -o prog main.c sum.c && ./prog"},
		"a slip":               {"gcc -o p main.c sum.c; gcc -o p mian.c sum.c; ./pp", "gcc -o p main.c sum.c && ./p"},
		"moved into a folder":  {"gcc -o p main.c sum.c; mkdir lib; mv sum.c lib", "gcc -o p main.c lib/sum.c && ./p"},
		"a glob":               {"rm other.c; echo > spare.c; gcc -o p *.c; rm spare.c", "gcc -o p *.c && ./p"},
		"built in a subfolder": {"mkdir out; (cd out; gcc -o p ../main.c ../sum.c)", "(cd ./out && gcc -o p ../main.c ../sum.c) && ./out/p"},
		"a makefile":           {`gcc main.c sum.c; printf 'app: main.o sum.o\n\t$(CC) -o $@ $^\n' > Makefile`, "make && ./app"},
	} {
		t.Run(name, func(t *testing.T) {
			w := with(t, Config{Pack: openPack(t), Compiled: compiles}, map[string]string{
				"main.c": "int sum(void); int main(void) { return sum(); }", "sum.c": "int sum(void) { return 7; }", "other.c": "int main(void) {}",
			})
			var r recipe.Recipe
			for job := w.Start(c.typed, Terminal{Stdout: io.Discard, Stderr: io.Discard, OnCommand: r.Note}); job.Step() != task.Done; {
			}
			line := r.Line(w.Place())
			if got := do(w, line); line != c.want || got.Status != 7 {
				t.Errorf("got %s\nwhich gives %+v", line, got)
			}
		})
	}
}

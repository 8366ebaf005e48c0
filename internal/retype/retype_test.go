package retype_test

import (
	"encoding/json"
	"io"
	"slices"
	"strings"
	"sync"
	"testing"

	"glasslink/internal/diagnosis"
	"glasslink/internal/lang"
	"glasslink/internal/retype"
	"glasslink/internal/task"
	"glasslink/internal/toolchain/host"
	"glasslink/internal/workspace"
	"glasslink/linker"
)

var files = map[string]string{
	"m.c":      "double cos(double); int main(int n) { return cos(n) > 1; }",
	"main.c":   "int square(int); int main(void) { return square(0); }",
	"square.c": "int square(int n) { return n * n; }",
	"fixed.s":  ".globl main\nmain: movl $main, %eax\nxor %eax, %eax\nret\n.section .note.GNU-stack",
	"Makefile": "prog: main.o\n\t$(CC) -o $@ libsquare.a $^\ndirect: main.o\n\tld -e main libsquare.a $^\n",
	"build.sh": "export LIBRARY_PATH=.\nfor f in main; do gcc -lsquare $f.o; done\n",
}

// prepared holds the files, compiled by the real gcc on the machine.
var prepared = sync.OnceValues(func() (*workspace.Workspace, error) {
	const packDir = "../../build/pack"
	if _, err := host.MakePack(packDir); err != nil {
		return nil, err
	}
	pack, err := host.OpenPack(packDir)
	if err != nil {
		return nil, err
	}
	w := workspace.New(workspace.Config{Pack: pack, Link: func(l workspace.Linking) *linker.Result {
		result := linker.Link(l.Request)
		io.WriteString(l.Stderr, diagnosis.AsTyped(lang.English, l.Typed, l.Args, result.Diagnostics))
		return result
	}})
	for name, text := range files {
		if err := w.WriteFile(name, []byte(text)); err != nil {
			return nil, err
		}
	}
	run(w, `gcc -c *.c *.s && ar rcs libsquare.a square.o && mkdir sub && cp m.c m.o sub && cp square.o sub/z.o && cp m.c "my m.c" && cp libsquare.a "my lib.a"`)
	return w, nil
})

func fresh(t testing.TB) *workspace.Workspace {
	w, err := prepared()
	if err != nil {
		t.Fatal(err)
	}
	return w.Copy()
}

func run(w *workspace.Workspace, line string) (last *workspace.Link, printed string, status int) {
	var out strings.Builder
	job := w.Start(line, workspace.Terminal{Stdout: &out, Stderr: &out, OnLink: func(l *workspace.Link) { last = l }})
	for job.Step() != task.Done {
	}
	return last, out.String(), job.Status()
}

// offer gives the line that the page would, from the link as it is stored.
func offer(t testing.TB, w *workspace.Workspace, link *workspace.Link) string {
	var stored workspace.Link
	text, _ := json.Marshal(link)
	if err := json.Unmarshal(text, &stored); err != nil {
		t.Fatal(err)
	}
	for _, d := range link.Result.Diagnostics {
		if _, mended := diagnosis.Reword(stored.Typed, stored.Args, d); mended != nil {
			return mended.Line(w.Place().Dir)
		}
	}
	return ""
}

func TestTheFixIsTheStudentsOwnLine(t *testing.T) {
	for name, c := range map[string]struct{ typed, want string }{
		"a source":          {"gcc m.c", "gcc m.c -lm"},
		"order":             {"gcc -o app libsquare.a main.c && ./app", "gcc -o app main.c libsquare.a && ./app"},
		"values apart":      {"gcc -L . -l square main.o -I sub -o app", "gcc -L . main.o -l square -I sub -o app"},
		"two spaces":        {"gcc  -o app  libsquare.a  main.o  # it's mine", "gcc  -o app  main.o libsquare.a  # it's mine"},
		"a prompt":          {"$ gcc m.o\nundefined reference", "gcc m.o -lm"},
		"quotes":            {`gcc "my lib.a" 'main.o' -o my\ app`, `gcc 'main.o' "my lib.a" -o my\ app`},
		"a quoted source":   {`cc "my m.c"`, `cc "my m.c" -lm`},
		"a glob":            {"gcc sub/*.o", "gcc sub/*.o -lm"},
		"a glob that moves": {"gcc lib*.a main.o", "gcc main.o lib*.a"},
		"variables":         {`CC=gcc L="-L. -lsquare"; $CC $NONE $L main.o`, `CC=gcc L="-L. -lsquare"; $CC $NONE -L. main.o -lsquare`},
		"a variable moves":  {`L=-lsquare; gcc -L. ${L} main.o`, `L=-lsquare; gcc -L. main.o ${L}`},
		"a list":            {`gcc -Wl,-rpath,'$ORIGIN',-lsquare,-L. main.o`, `gcc -Wl,-rpath,'$ORIGIN',-L. main.o -lsquare`},
		"-Xlinker":          {"gcc -Xlinker libsquare.a main.o", "gcc main.o -Xlinker libsquare.a"},
		"-no-pie":           {"gcc -o app fixed.s && ./app", "gcc -o app fixed.s -no-pie && ./app"},
		"in place of -pie":  {"gcc -pie fixed.o", "gcc -no-pie fixed.o"},
		"a missing -L":      {"gcc main.o -lsquare", "gcc main.o -L. -lsquare"},
		"named twice":       {"gcc main.c square.c square.c", "gcc main.c square.c"},
		"several lines":     {"echo 开始\ngcc -o app \\\n  libsquare.a \\\n  main.o\n./app", "echo 开始\ngcc -o app \\\n  main.o libsquare.a\n./app"},
		"redirections":      {"X=1 gcc libsquare.a 2>log main.o | cat", "X=1 gcc 2>log main.o libsquare.a | cat"},
		"a subshell":        {"(cd sub; gcc m.o) && sub/a.out", "(cd sub; gcc m.o -lm) && sub/a.out"},
		"a lasting cd":      {"cd sub && gcc m.o # here", "(cd ../ && cd sub && gcc m.o -lm # here\n)"},
		"a loop":            {"for f in m; do gcc $f.o; done", "for f in m; do gcc $f.o -lm; done"},
		"mkdir works once":  {"mkdir out && cd out && gcc ../m.o && ./a.out", "gcc ../m.o -lm && ./a.out"},
		"through a pipe":    {"gcc -pipe -x c - < m.c", "gcc -pipe -x c - -lm < m.c"},
		"-save-temps":       {"gcc -save-temps m.c", "gcc -save-temps m.c -lm"},
		"g++":               {"g++ libsquare.a -lm main.o", "g++ -lm main.o libsquare.a"},
		"ld":                {"ld -e main -L . -l square main.o", "ld -e main -L . main.o -l square"},
		"make":              {"make && ./prog", "cc -o prog main.o libsquare.a"},
		"make runs ld":      {"make direct", "ld -e main main.o libsquare.a"},
		"a built-in rule":   {"rm sub/m.o; make -C sub m", "(cd ./sub && cc m.c -lm -o m)"},
		"a script":          {"sh build.sh", "LIBRARY_PATH=. gcc main.o -lsquare"},
		"a response file":   {"echo m.o > args; gcc @args", ""},
	} {
		t.Run(name, func(t *testing.T) {
			w := fresh(t)
			link, printed, _ := run(w, c.typed)
			if link == nil || !link.Result.Failed || strings.Contains(printed, "/tmp/") {
				t.Fatalf("it printed:\n%s", printed)
			}
			got := offer(t, w, link)
			if got != c.want {
				t.Fatalf("got  %s\nwant %s", got, c.want)
			}
			if got == "" {
				return
			}
			if link, printed, status := run(w, got); link == nil || link.Result.Failed || status != 0 {
				t.Errorf("the fix ends with status %d:\n%s", status, printed)
			}
		})
	}
}

func TestTheTerminalNamesTheSource(t *testing.T) {
	_, printed, _ := run(fresh(t), "cd sub && gcc -g m.c")
	for _, want := range []string{"--> m.c:1:(.text+0x", "add -lm after m.c.", "This links: gcc -g m.c -lm\n"} {
		if !strings.Contains(printed, want) {
			t.Errorf("%q is not in:\n%s", want, printed)
		}
	}
}

func TestALinkMadeAgainKeepsItsLine(t *testing.T) {
	w := fresh(t)
	first, _, _ := run(w, "gcc m.c && ./a.out")
	run(w, "cd sub")
	var again *workspace.Link
	for job := w.RemakeLink(*first, func(l *workspace.Link) { again = l }); job.Step() != task.Done; {
	}
	if got := offer(t, w, again); got != "(cd ../ && gcc m.c -lm && ./a.out)" {
		t.Errorf("got %s", got)
	}
}

// A Command comes from share links, so its parts need not agree.
func FuzzMend(f *testing.F) {
	f.Add("gcc -l v $A -Wl,a,b", 0, "gcc|-l|v|m.c x.a|-Wl,a,b", "-lv /tmp/m.o x.a a b", "/tmp/m.o -lv b")
	f.Add("x; ld a", 3, "ld|a", "a", "b a")
	f.Add("gcc", 9, "", "", "-pie")
	f.Fuzz(func(t *testing.T, line string, at int, words, args, fix string) {
		c := retype.Command{Line: line, At: at}
		for word := range strings.SplitSeq(words, "|") {
			c.Words = append(c.Words, strings.Fields(word))
		}
		c.Driver.Args = slices.Concat(c.Words...)
		if m, ok := c.Mend(strings.Fields(args), strings.Fields(fix)); ok && m.Line("/") == "" {
			t.Error("an empty line is offered")
		}
	})
}

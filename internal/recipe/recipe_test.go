package recipe

import (
	"path"
	"strings"
	"testing"
)

const home = "/home/student"

// learn notes lines of plain words. It knows "cd DIR", "edit FILE", and "sh FILE: COMMAND" for a command in a script.
func learn(typed string) (r Recipe, dir string) {
	dir = home
	command := func(text string) Command { return Command{dir, strings.Fields(text), text} }
	for line := range strings.SplitSeq(typed, "; ") {
		script, inner, inScript := strings.Cut(line, ": ")
		switch verb, rest, _ := strings.Cut(line, " "); {
		case verb == "":
		case verb == "cd":
			dir = path.Join(dir, rest)
		case verb == "edit":
			r.Spare(path.Join(dir, rest))
		case inScript:
			r.Note(command(inner), new(command(script)))
		default:
			r.Note(command(line), nil)
		}
	}
	return r, dir
}

func place(dir, files string) Place {
	at := Place{Dir: dir}
	for name := range strings.SplitSeq(files, ",") {
		at.Files = append(at.Files, path.Join(home, name))
	}
	return at
}

func TestLine(t *testing.T) {
	for name, c := range map[string]struct{ typed, files, want string }{
		"nothing to build": {"", "notes.txt,liba.a", ""},
		"a fresh folder":   {"", "a b.c,liba.a,main.c,main.o,main.s,given.o,lab/x.c", "gcc -g -Og -o prog 'a b.c' main.c given.o liba.a && ./prog"},
		"one line":         {"gcc -std=c11 -o p *.c; ./p 1 2; ls", "", "gcc -std=c11 -o p *.c && ./p 1 2"},
		"a.out":            {"gcc main.c; ./other", "", "gcc main.c && ./a.out"},
		"new options come before the link": {"gcc -c main.c sum.c unused.c; gcc -o p sum.o main.o; gcc -O2 -DN=2 -c sum.c", "unused.o",
			"gcc -c main.c && gcc -O2 -DN=2 -c sum.c && gcc -o p sum.o main.o && ./p"},
		"slips are left behind": {"gcc -c mian.c; gcc -c main.c; gcc main.o; gcc -o p main.o -lm", "", "gcc -c main.c && gcc -o p main.o -lm && ./p"},
		"a static library": {"gcc -c a.c b.c; ar rcs libv.a a.o b.o; ar t libv.a; rm a.o; gcc -o p main.c -L. -lv", "",
			"gcc -c a.c b.c && ar rcs libv.a a.o b.o && gcc -o p main.c -L. -lv && ./p"},
		"a library loaded at run time": {"gcc -shared -o gone.so a.c; gcc -shared -o my.so a.c; gcc -o p main.c; setarch -R ./p", "my.so",
			"gcc -shared -o my.so a.c && gcc -o p main.c && setarch -R ./p"},
		"through assembly":         {"gcc -S main.c; as -o main.o main.s; ld main.o", "", "gcc -S main.c && as -o main.o main.s && ld main.o && ./a.out"},
		"edited assembly is kept":  {"gcc -S main.c; gcc main.s; edit main.s", "", "gcc main.s && ./a.out"},
		"until it is made again":   {"gcc -S main.c; gcc main.s; edit main.s; gcc -S main.c", "", "gcc -S main.c && gcc main.s && ./a.out"},
		"a patched object is kept": {"gcc -c a.c b.c; edit a.o; gcc a.o b.o", "", "gcc -c b.c && gcc a.o b.o && ./a.out"},
		"no program":               {"gcc -c a.c; gcc -c gone.c; gcc -c b.c; gcc -E a.c; gcc --version; gcc -o /dev/null a.c", "a.o", "gcc -c a.c b.c"},
		"folders":                  {"cd lib; gcc -c a.c; cd ..; gcc -o p lib/a.o; cd lib", "", "gcc -c a.c && (cd ../ && gcc -o p lib/a.o) && ../p"},
		"a script":                 {"./old; sh build.sh: gcc -o p a.c; sh build.sh: ./p", "", "sh build.sh"},
		"a script, then a run":     {"sh build.sh: gcc -o p a.c; ./p 3", "", "sh build.sh && ./p 3"},
		"a cycle":                  {"ld -r -o a.o b.o; ld -r -o b.o a.o", "", "ld -r -o a.o b.o && ld -r -o b.o a.o"},
	} {
		r, dir := learn(c.typed)
		if got := r.Line(place(dir, c.files)); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}

func TestAnExamplesOwnStepsComeFirst(t *testing.T) {
	r, _ := learn("gcc -O2 -c sum.c; ld -o prog main.o sum.o")
	r = r.After(home, []string{"gcc -g -c main.c sum.c spare.c", "rm spare.o"})
	const want = "gcc -g -c -save-temps main.c && gcc -O2 -c -save-temps sum.c && ld -o prog main.o sum.o"
	if got := r.StagesLine(Place{Dir: home}); got != want {
		t.Errorf("got %s", got)
	}
}

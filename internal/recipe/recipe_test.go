package recipe

import (
	"encoding/json"
	"path"
	"slices"
	"strings"
	"testing"
)

const (
	home     = "/home/student"
	withMain = "int main(void) { return 0; }"
)

// A student has files and types lines.
type student struct {
	Recipe
	at      Place
	content map[string]string
}

// newStudent begins with files, separated by commas. Those named main.*, ex* or m.c define main.
func newStudent(files string) *student {
	s := &student{at: Place{Dir: home, Home: home}, content: map[string]string{}}
	s.at.Read = func(file string) []byte { return []byte(s.content[file]) }
	for name := range strings.SplitSeq(files, ",") {
		if base := path.Base(name); strings.HasPrefix(base, "main.") || strings.HasPrefix(base, "ex") || base == "m.c" {
			s.write(name, withMain)
		} else {
			s.write(name, "int main(void); // unlike int main() {}")
		}
	}
	return s
}

func (s *student) write(name, text string) {
	s.content[path.Join(home, name)] = text
	for file := path.Join(home, name); file != "/home"; file = path.Dir(file) {
		s.at.Files = slices.Insert(slices.DeleteFunc(s.at.Files, func(old string) bool { return old == file }), 0, file)
	}
}

func (s *student) move(from, to string) {
	m := move{path.Join(home, from), path.Join(home, to)}
	for i, file := range s.at.Files {
		s.at.Files[i], s.content[m.of(file)] = m.of(file), s.content[file]
	}
}

// types notes commands, separated by "; ". It knows "edit FILE", "rename FROM TO", and
// "sh FILE: COMMAND" for a command in a script.
func (s *student) types(typed string) *student {
	for line := range strings.SplitSeq(typed, "; ") {
		script, inner, inScript := strings.Cut(line, ": ")
		switch words := strings.Fields(line); {
		case len(words) == 0:
		case inScript:
			s.run(inner, &commandsIn(s.at.Dir, script)[0])
		case words[0] == "cd":
			s.at.Dir = path.Join(s.at.Dir, words[1])
		case words[0] == "edit":
			s.write(words[1], s.content[path.Join(home, words[1])])
			s.Spare(path.Join(home, words[1]))
		case words[0] == "rm":
			s.at.Files = slices.DeleteFunc(s.at.Files, func(file string) bool { return file == path.Join(home, words[1]) })
		case words[0] == "rename":
			s.move(words[1], words[2])
			s.Rename(path.Join(home, words[1]), path.Join(home, words[2]))
		case words[0] == "mv":
			s.run(line, nil)
			s.move(words[1], words[2])
		default:
			s.run(line, nil)
		}
	}
	return s
}

func (s *student) run(line string, script *Command) {
	c := commandsIn(s.at.Dir, line)[0]
	c.Text = line
	c.Absent = slices.DeleteFunc(c.Needs(), func(file string) bool { return s.at.has(file) || strings.Contains(file, "*") })
	if len(c.Absent) == 0 {
		c.Absent = nil
	}
	s.Note(c, script)
	for _, made := range c.steps() {
		if made.Absent == nil {
			s.write(strings.TrimPrefix(made.Output, home), s.content[made.resolve(made.Source)])
		}
	}
}

func TestLine(t *testing.T) {
	const few = "main.c,a.c,b.c"
	for name, c := range map[string]struct{ files, typed, want string }{
		"nothing to build": {"notes.txt,liba.a", "", ""},
		"a fresh folder":   {"a b.c,liba.a,main.c,main.o,main.s,given.o,lab/x.c", "", "gcc -g -Og -o prog 'a b.c' main.c given.o liba.a && ./prog"},
		"one main":         {"ex1.c,ex2.c,ex3.cpp,a.c", "edit ex2.c", "gcc -g -Og -o prog a.c ex2.c && ./prog"},
		"one line":         {few, "gcc -std=c11 -o p *.c; ./p 1 2; ls", "gcc -std=c11 -o p *.c && ./p 1 2"},
		"a.out":            {few + ",other", "gcc main.c; ./other", "gcc main.c && ./a.out"},
		"new options come before the link": {few, "gcc -c main.c a.c b.c; gcc -o p a.o main.o; gcc -O2 -DN=2 -c a.c",
			"gcc -c main.c && gcc -O2 -DN=2 -c a.c && gcc -o p a.o main.o && ./p"},
		"a static library": {few, "gcc -c a.c b.c; ar rcs libv.a a.o b.o; ar t libv.a; rm a.o; gcc -o p main.c -L. -lv",
			"gcc -c a.c b.c && ar rcs libv.a a.o b.o && gcc -o p main.c -L. -lv && ./p"},
		"a library loaded at run time": {few, "gcc -shared -o gone.so a.c; rm gone.so; gcc -shared -o my.so a.c; gcc -o p main.c; setarch -R ./p",
			"gcc -shared -o my.so a.c && gcc -o p main.c && setarch -R ./p"},
		"through assembly":         {few, "gcc -S main.c; as -o main.o main.s; ld main.o", "gcc -S main.c && as -o main.o main.s && ld main.o && ./a.out"},
		"edited assembly is kept":  {few, "gcc -S main.c; gcc main.s; edit main.s", "gcc main.s && ./a.out"},
		"until it is made again":   {few, "gcc -S main.c; gcc main.s; edit main.s; gcc -S main.c", "gcc -S main.c && gcc main.s && ./a.out"},
		"a patched object is kept": {few, "gcc -c a.c b.c; edit a.o; gcc a.o b.o", "gcc -c b.c && gcc a.o b.o && ./a.out"},
		"no program":               {few, "gcc -c a.c; gcc -c main.c; rm main.o; gcc -c b.c; gcc -E a.c; gcc --version; gcc -o /dev/null a.c", "gcc -c a.c b.c"},
		"folders":                  {"lib/a.c", "cd lib; gcc -c a.c; cd ..; gcc -o p lib/a.o; cd lib", "gcc -c a.c && (cd ../ && gcc -o p lib/a.o) && ../p"},
		"a script":                 {"a.c,build.sh,old", "./old; sh build.sh: gcc -o p a.c; sh build.sh: ./p", "sh build.sh"},
		"a script, then a run":     {"a.c,build.sh", "sh build.sh: gcc -o p a.c; ./p 3; ./pp", "sh build.sh && ./p 3"},
		"a cycle":                  {"b.o", "ld -r -o a.o b.o; ld -r -o b.o a.o; rm a.o", "ld -r -o a.o b.o && ld -r -o b.o a.o"},

		"a mistyped source":          {few, "gcc -o p main.c a.c; gcc -o p mian.c a.c", "gcc -o p main.c a.c && ./p"},
		"a mistyped compile":         {few, "gcc -c main.c; gcc -o p main.o; gcc -c mian.c", "gcc -c main.c && gcc -o p main.o && ./p"},
		"nothing but a slip":         {few, "gcc -o p mian.c", "gcc -g -Og -o prog a.c b.c main.c && ./prog"},
		"an object that came later":  {few, "gcc -o p main.c; gcc -o p main.c a.o; gcc -c a.c", "gcc -c a.c && gcc -o p main.c a.o && ./p"},
		"a removed source":           {few, "gcc -o p main.c; gcc -O2 -o p main.c 'a.c' b.c; rm a.c", "gcc -O2 -o p main.c b.c && ./p"},
		"its object is still there":  {few, "gcc -c main.c a.c; gcc main.o a.o; rm a.c", "gcc -c main.c && gcc main.o a.o && ./a.out"},
		"and its object":             {few, "gcc -c main.c a.c; gcc main.o a.o; rm a.c; rm a.o", "gcc -c main.c && gcc main.o && ./a.out"},
		"a removed main":             {few + ",ex.c", "gcc -o p main.c a.c; rm main.c", "gcc -g -Og -o prog a.c b.c ex.c && ./prog"},
		"a removed script":           {few + ",build.sh", "sh build.sh: gcc -o p main.c; rm build.sh", "gcc -o p main.c && ./p"},
		"a removed input of the run": {few + ",in", "gcc -o p main.c; ./p < in; rm in", "gcc -o p main.c && ./p"},

		"a renamed source":      {few, "gcc -o p main.c \"a.c\" *.s; ./p 1; rename a.c c.c", "gcc -o p main.c c.c *.s && ./p 1"},
		"renamed with mv":       {few, "gcc -o p main.c a.c; mv a.c c.c; mv c.c d.c", "gcc -o p main.c d.c && ./p"},
		"an object follows":     {few, "gcc -c main.c a.c; gcc main.o a.o; rename a.c c.c", "gcc -c main.c c.c && gcc main.o c.o && ./a.out"},
		"a member keeps a name": {few, "gcc -c a.c; ar rcs l.a a.o; gcc main.c l.a; rename a.c c.c", "gcc -c -o a.o c.c && ar rcs l.a a.o && gcc main.c l.a && ./a.out"},
		"a renamed program":     {few, "gcc main.c; ./a.out 1; rename a.out p", "gcc main.c -o p && ./p 1"},
		"a renamed library":     {few, "gcc -shared -o libv.so a.c; gcc main.c -L. -lv; rename libv.so libw.so", "gcc -shared -o libw.so a.c && gcc main.c -L. -lw && ./a.out"},
		"a renamed folder":      {"src/m.c,src/a.c", "gcc -Isrc src/*.c; rename src lab", "gcc -Ilab lab/*.c && ./a.out"},
		"the folder of a build": {"src/m.c", "cd src; gcc -o ../p m.c; cd ..; rename src lab", "(cd ./lab && gcc -o ../p m.c) && ./p"},
	} {
		s := newStudent(c.files).types(c.typed)
		if got := s.Line(s.at); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}

func TestAMakefileIsUsed(t *testing.T) {
	const two = "all: one two\none two: a.o\n\t$(CC) -o $@ $^\nrun: two\n\t@./two\nclean:\n\trm one two\n"
	for name, c := range map[string]struct{ makefile, typed, want string }{
		"variables":         {"T := app\nOBJS = $(patsubst %.c,%.o,$(wildcard *.c))\n.PHONY: all\nall: $(T)\n$(T): $(OBJS)\n\t$(CC) $(CFLAGS) \\\n -o $@ $^\n", "", "make && ./app"},
		"built-in rules":    {"CFLAGS = -g # debug\nmain: main.o a.o\n", "gcc -o p main.c", "make && ./main"},
		"a phony goal":      {"all:\r\n\tgcc -c a.c\r\n\tgcc main.c a.o\r\n", "", "make && ./a.out"},
		"only a library":    {"libv.a: a.o\n\tar rcs $@ $^\n", "", "make"},
		"the one last run":  {two, "make -j 2 CC=gcc; ./two 5; make clean", "make -j 2 CC=gcc && ./two 5"},
		"make runs it":      {two, "make run", "make run"},
		"a mistyped goal":   {two, "make rnu", "make && ./one"},
		"from a subfolder":  {two, "cd sub", "(cd ../ && make) && ../one"},
		"no makefile":       {"", "make main; rm Makefile", "make main && ./main"},
		"an endless lookup": {"A = $(A) $(A)\nB = $(B)\nmain: $(B) $(A)\n", "", "make && ./main"},
	} {
		s := newStudent("main.c,a.c,two,sub/x")
		s.write("Makefile", c.makefile)
		if got := s.types(c.typed).Line(s.at); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}

func TestALabLinksOnePhaseAndCompilesNothing(t *testing.T) {
	s := newStudent("main.c,main.o,phase1.c,phase1.o,phase2.c,phase2.o")
	s.at.Suggested = []string{"nm phase1.o", "ld -o prog main.o phase1.o && ./prog 42", "ld -o prog main.o phase2.o"}
	if got := s.Line(s.at); got != s.at.Suggested[1] {
		t.Errorf("at first: %s", got)
	}
	if got := s.types(s.at.Suggested[2]).Line(s.at); got != "ld -o prog main.o phase2.o && ./prog" {
		t.Errorf("after the student's own link: %s", got)
	}
}

func TestAnExamplesOwnStepsComeFirst(t *testing.T) {
	s := newStudent("main.c,main.o,sum.c,spare.c").types("gcc -O2 -c sum.c; ld -o prog main.o sum.o")
	r := s.After(home, []string{"gcc -g -c main.c sum.c spare.c", "rm spare.o"})
	const want = "gcc -g -c -save-temps main.c && gcc -O2 -c -save-temps sum.c && ld -o prog main.o sum.o"
	if got := r.StagesLine(s.at); got != want {
		t.Errorf("got %s", got)
	}
}

func TestAnEarlierReleasesRecipeIsRead(t *testing.T) {
	stored := strings.ReplaceAll(`{"steps":[
		{"dir":"~","args":["gcc","-c","main.c"],"text":"gcc -c","output":"~/main.o","source":"main.c"},
		{"dir":"~","args":["gcc","-c","a.c"],"text":"gcc -c","output":"~/a.o","source":"a.c"},
		{"dir":"~","args":["gcc","-o","p","main.o","a.o"],"text":"gcc -o p main.o a.o","output":"~/p"},
		{"dir":"~","args":["gcc","-c","mian.c"],"text":"gcc -c","output":"~/mian.o","source":"mian.c"}],
		"run":{"dir":"~","args":["./p","3"],"text":"./p 3"},"byHand":["~/a.o"]}`, "~", home)
	s := newStudent("main.c,a.c,a.o")
	if err := json.Unmarshal([]byte(stored), &s.Recipe); err != nil {
		t.Fatal(err)
	}
	if got := s.Line(s.at); got != "gcc -c main.c && gcc -o p main.o a.o && ./p 3" {
		t.Errorf("got %s", got)
	}
}

func TestRunLine(t *testing.T) {
	for program, want := range map[string]string{"/home/student/lab/p": "./p", "/home/student/lab/out/my p": "'./out/my p'", "/home/student/lab2/p": "../lab2/p", "/tmp/p": "/tmp/p"} {
		if got := RunLine(home+"/lab", program); got != want {
			t.Errorf("%s: got %s, want %s", program, got, want)
		}
	}
}

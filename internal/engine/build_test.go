package engine

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"testing"

	"glasslink/internal/selection"
	"glasslink/internal/view"
	"glasslink/internal/view/frame"
)

func TestSourcesSavedOnWindowsBuildTheSame(t *testing.T) {
	l := openLab(t)
	var clean []byte
	for _, saved := range []struct{ mark, lineEnd, word string }{{"", "\n", "链接"}, {"\ufeff", "\r\n", "链接"}, {"", "\r\n", "\xc1\xb4\xbd\xd3"}} {
		for name, text := range map[string]string{
			"n.h":    "#define N \\\n 42\n",
			"main.c": "#include \"n.h\"\nint f(void); // WORD\nint main(void) { return N + f(); }\n",
			"f.s":    "# WORD\n.globl f\nf: mov $1, %eax\n ret\n.section .note.GNU-stack\n",
		} {
			l.give(name, []byte(saved.mark+strings.NewReplacer("\n", saved.lineEnd, "WORD", saved.word).Replace(text)))
		}
		l.perform("run", "value", "rm -f prog; gcc -o prog main.c f.s && ./prog")
		l.want("result", "exit status 43")
		if clean == nil {
			clean = l.bytesOf("prog")
		} else if !bytes.Equal(l.bytesOf("prog"), clean) {
			t.Errorf("saved as %q, the sources make another program", saved)
		}
	}
}

func TestBuildAndRunSparesWhatWasEditedByHand(t *testing.T) {
	l := openLab(t)
	l.perform("run", "value", "echo 'int main(void) { return 5; }' > main.c; gcc -Og -S main.c; gcc main.s")
	l.perform("edit", "file", "main.c", "value", "int main(void) { return 6; }\n")
	l.perform("build")
	l.want("result", "exit status 6")
	l.perform("edit", "file", "main.s", "value", strings.Replace(string(l.bytesOf("main.s")), "$6", "$7", 1))
	l.perform("build")
	l.want("result", "exit status 7")

	l.perform("open", "view", "pipeline")
	l.perform("trace")
	l.want("view", "main.s Source", "movl $7", "Relocatable object", "b8 07 00 00 00", "a.out Program")
}

func TestThePipelineFollowsASourceIntoALibrary(t *testing.T) {
	l := openLab(t)
	l.perform("open", "view", "pipeline")
	for example, last := range map[string]string{"static-library": "prog Program", "shared-library": "libvector.so Shared library"} {
		l.perform("example", "value", example)
		before := len(l.engine.desk.Files())
		l.send(view.Select(view.Selection{Kind: selection.WholeFile, File: "add.c"}))
		l.perform("trace")
		l.want("view", "add.c Source", "add.i Preprocessed", "add.s Assembly", "add.o Relocatable object", last)
		if shown := strings.Count(l.panels["view"], "&lt;vector_add&gt;:"); shown != 2 || len(l.engine.desk.Files()) != before {
			t.Errorf("%s: vector_add is disassembled %d times, and there are %d files for %d", example, shown, len(l.engine.desk.Files()), before)
		}
	}
}

const returnsFour = "int main(void) { return 4; }\n"

func TestBuildAndRunFollowsTheFilesThatThereAre(t *testing.T) {
	v := openLab(t, "a.c", returnsFour, "old.c", "int unused;\n")
	v.run("gcc -c mian.c")
	v.run("gcc -c old.c")
	v.run("gcc -o app a.c")
	v.perform("rename", "file", "a.c", "value", "b.c")
	v.press("Remove old.c")
	v.perform("build")
	v.wantLine("gcc -o app b.c && ./app")
	v.want("result", "exit status 4")
}

func TestBuildAndRunUsesAMakefile(t *testing.T) {
	for _, rules := range []string{"app: app.o\n", "app: app.c\n\t$(CC) -o $@ $<\n"} {
		v := openLab(t, "Makefile", rules, "app.c", returnsFour)
		v.perform("build")
		v.want("result", "Linked app")
		if !strings.HasPrefix(v.line, "make") {
			t.Errorf("the line is %s", v.line)
		}
	}
}

func TestBuildAndRunBuildsOnePhaseOfALab(t *testing.T) {
	for _, id := range []string{"link-lab", "link-lab-i386"} {
		v := withPack(t, "lesson="+frame.BuiltInExercise+id)
		v.perform("build")
		if phases := regexp.MustCompile(`phase\d`).FindAllString(v.line, -1); len(slices.Compact(phases)) > 1 {
			t.Errorf("%s is built with %s", id, v.line)
		}
		v.wantNo("result", "multiple definition")
	}
}

func TestAProgramBuiltInASubfolderRuns(t *testing.T) {
	for _, line := range []string{"cd sub && gcc -o p p.c", "(cd sub; gcc -o p p.c)", "make -C sub p", "gcc -o sub/p sub/p.c; cd sub"} {
		v := openLab(t, "sub/p.c", returnsFour)
		v.run(line)
		v.press("Build and run")
		v.want("result", "exit status 4")
	}
}

package engine

import (
	"bytes"
	"html"
	"os"
	"regexp"
	"strings"
	"testing"

	"glasslink/internal/engine/wire"
	"glasslink/internal/lang"
	"glasslink/internal/selection"
	"glasslink/internal/toolchain/host"
	"glasslink/internal/view"
)

// lab is an engine with the host's toolchain.
type lab struct {
	*testing.T
	*Rehearsal
}

func openLab(t *testing.T) lab {
	const packDir = "../../build/pack"
	if _, err := host.MakePack(packDir); err != nil {
		t.Fatal(err)
	}
	return lab{t, Rehearse(lang.English, os.DirFS(packDir))}
}

func (l lab) do(verb string, pairs ...string) { l.send(view.Do(verb, pairs...)) }

func (l lab) add(name, text string) {
	l.engine.Handle(wire.Request{Action: "add", Files: []wire.File{{Name: name, Data: []byte(text)}}})
}

var tags = regexp.MustCompile(`<[^>]*>`)

// want checks the words of a panel.
func (l lab) want(panel string, texts ...string) {
	l.Helper()
	got := strings.Join(strings.Fields(html.UnescapeString(tags.ReplaceAllString(l.engine.drawn[panel], " "))), " ")
	for _, text := range texts {
		if !strings.Contains(got, text) {
			l.Errorf("%s lacks %q:\n%s", panel, text, got)
		}
	}
}

func (l lab) file(name string) []byte {
	l.Helper()
	data, err := l.engine.workspace.ReadFile(name)
	if err != nil {
		l.Fatalf("%s: %v, after %+v", name, err, l.engine.desk.command)
	}
	return data
}

func TestSourcesSavedOnWindowsBuildTheSame(t *testing.T) {
	l := openLab(t)
	l.do("example")
	var clean []byte
	for _, saved := range []struct{ mark, lineEnd, word string }{{"", "\n", "链接"}, {"\ufeff", "\r\n", "链接"}, {"", "\r\n", "\xc1\xb4\xbd\xd3"}} {
		for name, text := range map[string]string{
			"n.h":    "#define N \\\n 42\n",
			"main.c": "#include \"n.h\"\nint f(void); // WORD\nint main(void) { return N + f(); }\n",
			"f.s":    "# WORD\n.globl f\nf: mov $1, %eax\n ret\n.section .note.GNU-stack\n",
		} {
			l.add(name, saved.mark+strings.NewReplacer("\n", saved.lineEnd, "WORD", saved.word).Replace(text))
		}
		l.do("run", "value", "rm -f prog; gcc -o prog main.c f.s && ./prog")
		l.want("result", "exit status 43")
		if clean == nil {
			clean = l.file("prog")
		} else if !bytes.Equal(l.file("prog"), clean) {
			t.Errorf("saved as %q, the sources make another program", saved)
		}
	}
}

func TestBuildAndRunSparesWhatWasEditedByHand(t *testing.T) {
	l := openLab(t)
	l.do("example")
	l.do("run", "value", "echo 'int main(void) { return 5; }' > main.c; gcc -Og -S main.c; gcc main.s")
	l.do("edit", "file", "main.c", "value", "int main(void) { return 6; }\n")
	l.do("build")
	l.want("result", "exit status 6")
	l.do("edit", "file", "main.s", "value", strings.Replace(string(l.file("main.s")), "$6", "$7", 1))
	l.do("build")
	l.want("result", "exit status 7")

	l.do("open", "view", "pipeline")
	l.do("trace")
	l.want("view", "main.s Source", "movl $7", "Relocatable object", "b8 07 00 00 00", "a.out Program")
}

func TestThePipelineFollowsASourceIntoALibrary(t *testing.T) {
	l := openLab(t)
	l.do("open", "view", "pipeline")
	for example, last := range map[string]string{"static-library": "prog Program", "shared-library": "libvector.so Shared library"} {
		l.do("example", "value", example)
		before := len(l.engine.files())
		l.send(view.Select(view.Selection{Kind: selection.WholeFile, File: "add.c"}))
		l.do("trace")
		l.want("view", "add.c Source", "add.i Preprocessed", "add.s Assembly", "add.o Relocatable object", last)
		if shown := strings.Count(l.engine.drawn["view"], "&lt;vector_add&gt;:"); shown != 2 || len(l.engine.files()) != before {
			t.Errorf("%s: vector_add is disassembled %d times, and there are %d files for %d", example, shown, len(l.engine.files()), before)
		}
	}
}

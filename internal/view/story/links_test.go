package story_test

import (
	"fmt"
	"io"
	"slices"
	"sync"
	"testing"

	"glasslink/examples"
	"glasslink/internal/task"
	"glasslink/internal/toolchain/host"
	"glasslink/internal/view"
	"glasslink/internal/view/story"
	"glasslink/internal/workspace"
	"glasslink/linker"
)

// A link is one that a line made, with the files that were there afterwards.
type link struct {
	name   string
	result *linker.Result
	files  []view.File
}

func (l link) context() *view.Context {
	r := l.result
	return &view.Context{Files: l.files, Link: &view.Link{
		Args: r.Record.Args, Output: view.File{Name: r.Path, Data: r.Output}, Record: r.Record, Graph: r.Graph, Diagnostics: r.Diagnostics, Hazards: r.Hazards,
	}}
}

func (l link) story() *story.Story { return story.Of(l.context()) }

// further adds to the examples' own lines: glibc in each mode, and links that fail at each stage.
var further = map[string][]string{
	"static-library": {
		"gcc -static -o prog main.o libvector.a",
		"ld -r -o both.o main.o libvector.a",
		"ld -o prog crt0.o main.o absent.o",
		"ld -o prog -Tdata=0x500000000 crt0.o main.o libvector.a libmini.a",
		"gcc -shared -o libmain.so main.o",
	},
	"loading":   {"gcc -static-pie -Wl,--gc-sections -o prog main.o"},
	"variables": {"gcc -m32 -static -o prog places.o", "gcc -m32 -no-pie -o prog places.o"},
}

var allLinks = sync.OnceValues(func() ([]link, error) {
	const packDir = "../../../build/pack"
	if _, err := host.MakePack(packDir); err != nil {
		return nil, err
	}
	pack, err := host.OpenPack(packDir)
	if err != nil {
		return nil, err
	}
	var links []link
	w := workspace.New(workspace.Config{Pack: pack, Link: func(l workspace.Linking) *linker.Result {
		l.Record = true
		links = append(links, link{result: linker.Link(l.Request)})
		return links[len(links)-1].result
	}})
	for _, example := range examples.All() {
		var lines []string
		for _, command := range example.Commands {
			lines = append(lines, command.Line)
		}
		for _, line := range slices.Concat(lines, further[example.ID]) {
			w.Clear()
			for name, data := range example.Files {
				if err := w.WriteFile(name, data); err != nil {
					return nil, err
				}
			}
			first := len(links)
			for job := w.Start(line, workspace.Terminal{Stdout: io.Discard, Stderr: io.Discard}); job.Step() != task.Done; {
				job.EndInput()
			}
			if len(links) == first {
				return nil, fmt.Errorf("%s made no link", line)
			}
			for i := first; i < len(links); i++ {
				links[i].name = example.ID + ": " + line
				for _, f := range w.Files() {
					links[i].files = append(links[i].files, view.File{Name: f.Name, Data: f.Data})
				}
			}
		}
	}
	return links, nil
})

func links(t testing.TB) []link {
	t.Helper()
	all, err := allLinks()
	if err != nil {
		t.Fatal(err)
	}
	all = slices.Clone(all)
	for _, line := range scriptedLines {
		all = append(all, scripted(t, line))
	}
	return all
}

func linkNamed(t testing.TB, name string) link {
	t.Helper()
	all := links(t)
	return all[slices.IndexFunc(all, func(l link) bool { return l.name == name })]
}

const staticGlibc = "static-library: gcc -static -o prog main.o libvector.a"

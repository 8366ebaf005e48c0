package runner

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"glasslink/internal/origin"
	"glasslink/internal/scene"
	"glasslink/internal/workspace"
)

func TestMarksGoToTheFilesThatWereMeant(t *testing.T) {
	printed := "main.c: In function 'main':\n./main.c:3:5: error: 'x' undeclared\nmain.c:3:5: note: once\n../main.c:9:1: error: other\n" +
		"/home/student/lab/main.c:7:2: warning: unused\nmain.c:1:10: fatal error: a.h: No such file\nmain.c:2: Error: junk\nabsent.c:1: Error: junk\n"
	mark := func(file string, line int, severity, message string) scene.Mark {
		return scene.Mark{File: file, Hash: origin.HashOf([]byte(file)), Line: line, Severity: severity, Message: message}
	}
	want := []scene.Mark{mark("lab/main.c", 3, "error", "'x' undeclared"), mark("main.c", 9, "error", "other"),
		mark("lab/main.c", 7, "warning", "unused"), mark("lab/main.c", 1, "error", "a.h: No such file"), mark("lab/main.c", 2, "error", "junk")}
	m := marker{workspace: workspace.New(workspace.Config{}), dir: "/home/student/lab"}
	for _, name := range []string{"main.c", "lab/main.c"} {
		if err := m.workspace.WriteFile(name, []byte(name)); err != nil {
			t.Fatal(err)
		}
	}
	var got []scene.Mark
	for piece := range slices.Chunk([]byte(printed), 7) {
		got = m.read(got, piece)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

package engine

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"glasslink/internal/engine/desk"
	"glasslink/internal/view"
)

// earlier gives the earlier versions of a file that the page offers, the latest first.
func (v *visit) earlier(name string) (texts []string) {
	for _, version := range v.engine.desk.Folder.Versions() {
		if version.Name == name {
			texts = append(texts, string(v.download(view.Do("download-version", "version", version.ID)).Data))
		}
	}
	return texts
}

func (v *visit) wantEarlier(name string, texts ...string) {
	v.Helper()
	if got := v.earlier(name); !slices.Equal(got, texts) {
		v.Errorf("the earlier versions of %s are %q, not %q", name, got, texts)
	}
}

func onOwnDesk(t *testing.T, pairs ...string) *visit {
	v := begin(t, nil)
	v.perform("example")
	for ; len(pairs) > 0; pairs = pairs[2:] {
		v.give(pairs[0], []byte(pairs[1]))
	}
	return v
}

func TestAnEditGoesToTheDeskOnWhichItWasTyped(t *testing.T) {
	v := onOwnDesk(t, "main.c", "mine")
	v.perform("example", "value", "static-library")
	given := string(v.bytesOf("main.c"))
	v.perform("edit", "desk", desk.ID(""), "file", "main.c", "value", "mine, and more")
	v.wantFile("main.c", given)
	v.perform("example")
	v.wantFile("main.c", "mine, and more")
	v.wantEarlier("main.c", "mine")
}

func TestTabsThatWriteAtOnceKeepBothVersions(t *testing.T) {
	first := onOwnDesk(t, "main.c", "at first")
	second := first.open("")
	first.edit("main.c", "typed in the first tab")
	second.edit("main.c", "typed in the second tab")
	first.hear()
	second.hear()
	for _, v := range first.tabs {
		v.wantFile("main.c", "typed in the second tab")
		if !slices.Contains(v.earlier("main.c"), "typed in the first tab") {
			t.Errorf("tab %s offers only %q", v.id, v.earlier("main.c"))
		}
	}
}

func TestATabThatWasReloadedKeepsWhatAnotherOverwritesUnseen(t *testing.T) {
	first := onOwnDesk(t)
	second := first.open("")
	first.edit("main.c", "typed in the first tab")
	first.load()
	second.edit("main.c", "typed in the second tab")
	first.hear()
	first.wantEarlier("main.c", "typed in the first tab")
}

func TestUndoReturnsEveryFileRemovedInARow(t *testing.T) {
	v := onOwnDesk(t, "a.c", "A", "b.c", "B")
	v.press("Remove a.c")
	v.press("Remove b.c")
	v.load()
	v.want("result", "Removed a.c, b.c.")
	v.press("Undo")
	v.wantFile("a.c", "A")
	v.wantFile("b.c", "B")
	v.wantNoButton("Undo")
}

func TestAnOldUndoDiscardsNoLaterEdit(t *testing.T) {
	v := onOwnDesk(t, "a.c", "first", "b.c", "B")
	v.give("a.c", []byte("second"))
	undo, _ := v.find("Undo")
	v.edit("b.c", "B, edited")
	v.do(undo)
	v.wantFile("a.c", "first")
	v.wantFile("b.c", "B, edited")

	v.give("a.c", []byte("third"))
	v.edit("a.c", "third, edited")
	v.wantNoButton("Undo")
	v.do(undo) // as in a tab that still shows it
	v.wantFile("a.c", "third, edited")
	v.wantEarlier("a.c", "third", "first", "second")
}

func TestResetAsksAndCanBeUndoneAfterAReload(t *testing.T) {
	v := begin(t, nil)
	given := string(v.bytesOf("main.c"))
	v.edit("main.c", "my work")
	v.give("notes.txt", []byte("my notes"))
	v.press("Reset the example")
	v.want("result", "Your work on main.c, notes.txt")
	v.press("Cancel")
	v.wantFile("main.c", "my work")

	v.press("Reset the example")
	v.do(v.buttons("result")[0].action)
	v.wantFile("main.c", given)
	v.wantNo("files", "Download notes.txt")
	v.load()
	v.press("Undo")
	v.wantFile("main.c", "my work")
	v.wantFile("notes.txt", "my notes")
}

func TestOneHandedOutFileIsRestoredAlone(t *testing.T) {
	v := begin(t, nil)
	given := string(v.bytesOf("main.o"))
	v.edit("main.c", "my work")
	v.run("strip main.o || echo damaged > main.o")
	v.press("Earlier versions")
	v.press("Restore main.o, as it came")
	v.wantFile("main.o", given)
	v.wantFile("main.c", "my work")
}

func TestWhatACommandOverwritesOutlastsAReload(t *testing.T) {
	for _, line := range []string{"echo > a.c", "rm a.c", "mv b.c a.c", "cp b.c a.c", "ln -sf b.c a.c", "rm -rf ~/*"} {
		v := openLab(t, "a.c", "my only copy", "b.c", "B")
		v.run(line)
		v.load()
		v.wantEarlier("a.c", "my only copy")
		v.press("Undo")
		v.wantFile("a.c", "my only copy")
	}
}

func TestLinksPermissionsAndDatesOutlastAReload(t *testing.T) {
	v := openLab(t, "libv.so.1.0", "library", "go.sh", "#!/bin/sh\necho it runs")
	v.run("ln -s libv.so.1.0 libv.so.1; ln -s nowhere dangling; chmod 700 go.sh; mkdir empty")
	before := v.engine.workspace.Entries()
	v.load()
	v.want("files", "libv.so.1 → libv.so.1.0", "dangling → nowhere")
	after := v.engine.workspace.Entries()
	for i, e := range before {
		if len(after) != len(before) || !e.Same(after[i]) {
			t.Fatalf("before a reload the files are %v, and after it %v", before, after)
		}
	}
	v.run("cat libv.so.1; ./go.sh; cd empty")
	v.want("result", "libraryit runs", "exit status 0")
}

func TestMakeKnowsWhatIsUpToDateAfterAReload(t *testing.T) {
	v := openLab(t, "Makefile", "out: in\n\tcp in out\n", "in", "1")
	v.run("make")
	v.load()
	v.run("make")
	v.want("result", "is up to date")
	v.edit("in", "2")
	v.load()
	v.run("make")
	v.wantFile("out", "2")
}

func TestTabsAddToTheSameBuildCommands(t *testing.T) {
	first := openLab(t, "main.c", "int f(void);\nint main(void) { return f(); }\n", "f.c", "int f(void) { return N; }\n")
	second := first.open("")
	first.run("gcc -DN=7 -c f.c")
	second.hear()
	second.run("gcc -o app main.c f.o")
	first.hear()
	first.edit("f.c", "int f(void) { return N + 1; }\n")
	first.load()
	first.perform("build")
	first.want("result", "exit status 8")
}

func TestNeitherTypingNorBuildingPushesARemovedFileOut(t *testing.T) {
	v := begin(t, nil)
	v.give("gone.c", []byte("removed long ago"))
	v.press("Remove gone.c")
	for i := range 250 {
		v.edit("draft.c", strings.Repeat(fmt.Sprint(i%10), 30)+fmt.Sprint(i))
	}
	for i := range 15 {
		v.run(fmt.Sprintf("ld -o app --defsym n=%d crt0.o main.o libvector.a libmini.a", i))
	}
	v.wantEarlier("gone.c", "removed long ago")
	if drafts, built := len(v.earlier("draft.c")), len(v.earlier("app")); drafts != 200 || built != 10 {
		t.Errorf("%d drafts and %d programs are kept", drafts, built)
	}
}

func TestLargeVersionsGoBeforeSmallOnes(t *testing.T) {
	v := onOwnDesk(t, "small.c", "a term's work")
	v.press("Remove small.c")
	for i := range 6 {
		v.give("large.bin", slices.Repeat([]byte{byte(i)}, 9<<20))
	}
	v.wantEarlier("small.c", "a term's work")
	if kept := v.earlier("large.bin"); len(kept) != 3 || kept[0][0] != 4 {
		t.Errorf("%d large versions are kept, and the latest three should be", len(kept))
	}
}

func TestTheBrowserIsAskedToKeepWorkOnceThereIsSome(t *testing.T) {
	v := &visit{browser: newBrowser(t, nil)}
	if v.startEngine().Persist || !v.send(view.Do("edit", "file", "main.c", "value", "mine")).Persist {
		t.Error("the browser should be asked at the first edit, and no sooner")
	}
	v.do(storeKeptVerb.With(answer{true}))
	v.wantNo("files", "has not promised")
	v.do(storeKeptVerb.With(answer{false}))
	v.want("files", "has not promised")
}

func TestUndoOfAMoveOverAnotherFileReturnsBoth(t *testing.T) {
	v := onOwnDesk(t, "main.c", "M", "sum.c", "S")
	v.run("mv main.c sum.c")
	v.press("Undo")
	v.wantFile("main.c", "M")
	v.wantFile("sum.c", "S")
}

func TestUndoReturnsMoreBuiltFilesThanTheHistoryKeeps(t *testing.T) {
	v, names := begin(t, nil), strings.Fields("a b c d e f g h i j k l")
	v.run("for name in " + strings.Join(names, " ") + "; do cp main.o $name.o; done")
	for _, name := range names {
		v.press("Remove " + name + ".o")
	}
	v.press("Undo")
	for _, name := range names {
		v.wantFile(name+".o", string(v.bytesOf("main.o")))
	}
}

func TestUndoIsOfferedForAnyTextThatACommandRemoves(t *testing.T) {
	v := begin(t, nil)
	given := string(v.bytesOf("main.c"))
	v.run("rm main.c")
	v.press("Undo")
	v.wantFile("main.c", given)

	v.run("echo first > out.txt")
	v.run("echo second > out.txt")
	v.wantNoButton("Undo")
	v.run("rm out.txt")
	v.press("Undo")
	v.wantFile("out.txt", "second\n")
}

func TestADuplicatedTabLeavesTheFirstItsOwnCommand(t *testing.T) {
	first := begin(t, nil)
	first.run("echo AAA")
	second := &visit{browser: first.browser, loadID: first.loadID}
	first.tabs = append(first.tabs, second)
	second.load()
	second.wantLine("echo AAA")
	second.run("echo BBB")
	first.hear()
	first.load()
	first.wantLine("echo AAA")
	second.load()
	second.wantLine("echo BBB")
}

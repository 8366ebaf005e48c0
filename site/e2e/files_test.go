package e2e

import (
	"archive/zip"
	"os"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// Edit replaces the open editor's text by typing.
func (b *tab) Edit(text string) {
	b.t.Helper()
	b.Click("code-editor", "")
	eval[bool](b, `document.execCommand("selectAll")`)
	call(b, input.InsertText, input.InsertTextParams{Text: text})
	b.Until(`document.querySelector("code-editor").getAttribute("text") === %s`, text)
	b.act()
}

// Front brings the tab before the others, as a user does before using it.
func (b *tab) Front() {
	b.t.Helper()
	call(b, page.BringToFront, struct{}{})
}

func (b *tab) wantContent(name, want string) {
	b.t.Helper()
	if got := b.Content(name); got != want {
		b.t.Errorf("%s holds %q, want %q", name, got, want)
	}
}

// Drop drops files and folders of the host on the page.
func (b *tab) Drop(paths ...string) {
	b.t.Helper()
	b.dropEarly(paths...)
	b.act()
}

func (b *tab) dropEarly(paths ...string) {
	b.t.Helper()
	for _, step := range []input.DispatchDragEventType{"dragEnter", "dragOver", "drop"} {
		call(b, input.DispatchDragEvent, input.DispatchDragEventParams{Type: step, X: 700, Y: 500,
			Data: &input.DragData{Items: []*input.DragDataItem{}, Files: paths, DragOperationsMask: 1}})
	}
}

func TestDroppedFilesAreAdded(t *testing.T) {
	host := build(t, map[string]string{"笔记 1.txt": "dropped\n"}, "mkdir -p lab/src lab/.git; echo deep > lab/src/a.c; echo x > lab/.git/HEAD")
	b := open(t, visitor{})
	b.Drop(host.paths("笔记 1.txt", "lab")...)
	b.Until(`document.getElementById("files").textContent.includes("lab/src/a.c")`)
	b.WantNo("#files", "HEAD")
	b.wantContent("笔记 1.txt", "dropped\n")
}

func TestAFolderIsPickedAndAnObjectRenamed(t *testing.T) {
	host := build(t, nil, `mkdir -p lab/src lab/.git; printf '\177ELF\0' > lab/src/a.o; echo x > lab/.git/HEAD`)
	b := open(t, visitor{})
	b.act(chromedp.SetUploadFiles(chromedp.CSS("#add-folder"), host.paths("lab")))
	b.Until(`document.getElementById("files").textContent.includes("lab/src/a.o")`)
	b.WantNo("#files", "HEAD")
	b.Click("#files .name", "lab/src/a.o")
	b.Fill("#rename", "phase1.o")
	b.Keys(kb.Enter)
	b.WantNo("#files", "a.o")
	b.wantContent("phase1.o", "\x7fELF\x00")
}

func TestAHandoutIsUnpackedAndAllIsSavedAsAZip(t *testing.T) {
	host := build(t, twoSources, "mkdir lab; gcc -c first.c second.c; mv *.o lab; tar czf handout.tar.gz lab")
	b := open(t, visitor{})
	b.Example("")
	b.Add(host.paths("handout.tar.gz")...)
	b.Run("cd lab; gcc -o cube first.o second.o")
	b.Want("main:has([data-folder='~/lab']) #result", "Linked lab/cube")

	saved, err := zip.OpenReader(b.Saved("files.zip", b.pointer("button", "Save all as a zip")))
	b.check(err)
	defer saved.Close()
	b.check(os.CopyFS(host.paths("back")[0], saved))
	if got := host.sh("back/lab/cube; cmp lab/first.o back/lab/first.o"); got != "7 cubed is 343\n" {
		t.Errorf("the saved program prints %q", got)
	}
}

func TestWorkSurvivesAReloadAndOtherExamples(t *testing.T) {
	b := open(t, visitor{})
	b.Add(build(t, map[string]string{"notes.txt": "mine\n"}, "").paths("notes.txt")...)
	b.Click("#files button", "Remove scale.c")
	b.Run("ld -o other crt0.o main.o -L. -lvector -lmini")
	b.Example("clobber")
	b.WantNo("#files", "notes.txt")
	b.Reload()
	b.Want("#files", "reset.c")
	b.Example("static-library")
	b.WantNo("#files", "scale.c")
	b.Want("#result", "Linked other")
	b.wantContent("notes.txt", "mine\n")
}

func TestWhatIsOverwrittenCanBeHadBack(t *testing.T) {
	b := open(t, visitor{})
	original := b.Content("main.c")
	mine := build(t, map[string]string{"main.c": "mine\n"}, "").paths("main.c")
	b.Add(mine...)
	b.Want("[role=alert]", "Replaced main.c")
	b.Click("button", "Undo")
	b.wantContent("main.c", original)

	b.Add(mine...)
	b.Click("button", "Reset the example")
	b.Want("[role=alert]", "Your work on main.c")
	b.Snap("reset-asks")
	b.Click("[role=alert] button", "Reset")
	b.wantContent("main.c", original)
	b.Reload()
	b.Click("button", "Undo")
	b.wantContent("main.c", "mine\n")

	b.Run("rm main.c; ls")
	b.Run("./prog")
	b.Click("#history button", "Earlier versions")
	b.Accessible("the history")
	b.Snap("history")
	b.Click("#history button", "Restore main.c, before a command")
	b.wantContent("main.c", "mine\n")
}

func TestADoubleClickRemovesOneFile(t *testing.T) {
	b := open(t, visitor{})
	before := b.Count(".files li")
	x, y := b.locate("#files button", "Remove add.c")
	for count := range int64(2) { // the next row is under the mouse by the second
		for _, step := range []input.DispatchMouseEventType{"mousePressed", "mouseReleased"} {
			call(b, input.DispatchMouseEvent, input.DispatchMouseEventParams{Type: step, X: x, Y: y, Button: "left", ClickCount: count + 1})
		}
		b.act()
	}
	if gone := before - b.Count(".files li"); gone != 1 {
		t.Errorf("%d files have gone", gone)
	}
}

// CtrlZ presses the editor's undo key a few times.
func (b *tab) CtrlZ() {
	b.t.Helper()
	b.Click("code-editor", "")
	for range 3 {
		b.act(chromedp.KeyEvent("z", chromedp.KeyModifiers(kb.ModifierCtrl)))
	}
}

func TestCtrlZTakesBackOnlyWhatWasTypedInThatFileAndTab(t *testing.T) {
	first := open(t, visitor{})
	first.Example("")
	first.Add(build(t, map[string]string{"main.c": "mine"}, "").paths("main.c")...)
	first.Click("#files .name", "main.c")
	first.Edit("a slip")
	first.CtrlZ()
	first.wantContent("main.c", "mine")
	first.Example("static-library")
	first.Click("#files .name", "main.c")
	first.Example("")
	first.CtrlZ()
	first.wantContent("main.c", "mine")

	second := first.another()
	first.Front()
	first.Edit("typed in the first tab")
	second.Front()
	second.Until(`document.querySelector("code-editor").value === "typed in the first tab"`)
	second.CtrlZ()
	second.wantContent("main.c", "typed in the first tab")
}

func TestABrowserThatWillNotPromiseToKeepFilesIsSaidAloud(t *testing.T) {
	b := open(t, visitor{Script: `StorageManager.prototype.persist = async () => false`})
	b.WantNoElement("#unkept")
	b.Run("echo mine > notes.txt")
	b.Until(`document.getElementById("unkept") !== null`)
}

func TestTwoTabsShareTheirFilesAndLoseNone(t *testing.T) {
	first := open(t, visitor{})
	second := first.another()
	second.Run("echo two > second.txt")
	first.Front()
	first.Until(`document.getElementById("files").textContent.includes("second.txt")`)
	first.Run("echo one > first.txt; echo more >> second.txt")
	second.Front()
	second.Run("echo three > third.txt")
	second.Reload()
	second.Run("cat first.txt second.txt third.txt")
	second.Want("#output", "one two more three")
}

func TestAForbiddenOrFullStoreIsSaidAloud(t *testing.T) {
	for reason, script := range map[string]string{
		"SecurityError":      `IDBFactory.prototype.open = () => { throw new DOMException("denied", "SecurityError") }`,
		"QuotaExceededError": `IDBObjectStore.prototype.put = () => { throw new DOMException("full", "QuotaExceededError") }`,
	} {
		b := open(t, visitor{Script: script})
		b.Run("./prog")
		b.Want(outcome, "would not store your files", reason, "z = [4 6]")
	}
}

func TestTheEditor(t *testing.T) {
	host := build(t, map[string]string{"dos.c": "\ufeffint a;\r\n", "gbk.c": "// \xc1\xb4\xbd\xd3\n"}, "")
	b := open(t, visitor{})
	b.Add(host.paths("dos.c", "gbk.c")...)

	b.Click("#files .name", "dos.c")
	b.Edit("int b;\n")
	b.Keys("int" + kb.Tab + "c;" + kb.Enter)
	b.Until(`document.querySelector("code-editor").getAttribute("text") === %s`, "int b;\nint    c;\n")
	b.wantContent("dos.c", "\ufeffint b;\r\nint    c;\r\n")

	b.Run("echo 'int d;' > dos.c")
	b.Until(`document.querySelector("code-editor").value === %s`, "int d;\n")

	b.Fill("#new-file", "Makefile")
	b.Keys(kb.Enter)
	b.Edit("all:\n")
	b.Keys(kb.Tab + "ls")
	b.Until(`document.querySelector("code-editor").getAttribute("text") === %s`, "all:\n\tls")

	b.Click("#files .name", "gbk.c")
	b.Want("#editor", "gbk.c is not UTF-8", "// 链接")
	b.wantContent("gbk.c", "// \xc1\xb4\xbd\xd3\n")
	b.Click("#editor button", "Convert from GBK")
	b.wantContent("gbk.c", "// 链接\n")

	for name, refusal := range map[string]string{"main.c": "already a file called main.c", "../up.c": "not a file's name"} {
		b.Fill("#rename", name)
		b.Keys(kb.Enter)
		b.Want("[role=alert]", refusal)
	}
	b.Fill("#rename", "lib/moved.c")
	b.Keys(kb.Enter)
	b.Fill("#new-file", " new.c ")
	b.Keys(kb.Enter)
	b.Edit("// new")
	b.Reload()
	b.WantNo("#files", "gbk.c")
	b.Run("cat lib/moved.c new.c")
	b.Want("#output", "// 链接 // new")
}

func TestALinkWithGlibcComesBackAfterAReload(t *testing.T) {
	b := open(t, visitor{Pack: true})
	b.Example("")
	b.Add(build(t, twoSources, "gcc -c first.c second.c").paths("first.o", "second.o")...)
	b.Run("gcc -o cube first.o second.o && echo once >> log")
	b.View("resolve")
	shown := b.Text("#view")
	b.Reload()
	b.Want("#result", "Linked cube")
	b.Want("#view", "libc.so.6", shown)
	b.wantContent("log", "once\n")
}

package compatibility

import (
	"strings"

	"glasslink/internal/engine/wire"
)

func checkLink(r release) {
	p := r.open(nil, r.link())
	p.wantListed("add.c", "crt0.o", "libmini.a", "main.c", "my lab/inner", "my lab/libvector.a", "my lab/main.o", "scale.c")
	p.wantText("Linked my lab/inner", "z = [4 6]")
	p.wantOpen("Resolve")
	p.wantText("Step 2 of", "Step 4 of") // of the lesson, and of the scan
}

func checkWorkspaceFile(r release) {
	p := r.open(nil, "")
	p.send("add", r.files("week7.glasslink")...)
	p.wantListed("crt0.o", "libmini.a", "main.c", "main.o", "prog", "rotate.c", "rotate.o", "笔记/week 7.txt")
	p.wantFile("笔记/week 7.txt", note)
	p.wantText("Linked prog", "i386 executable")
	p.wantOpen("Relocate")
	p.wantText("R_386_32 in rotate.o .data")

	// The file tells how its objects were made.
	p.do("edit?file=rotate.c", note)
	p.press("Build and run")
	if !strings.Contains(p.command, "-falign-functions=4 -c rotate.c") {
		r.Errorf("Build and run gives %q", p.command)
	}
}

func checkLesson(r release) {
	r.glasslink(0, "lesson lesson") // every command, link and figure in it holds
	p := r.open(nil, "")
	p.send("add", r.files("lesson")...)
	p.wantText("Week 7: archives", "Step 1 of 2", "Too early", "It does not")
	p.wantFile("notes/order.txt", string(r.read("lesson/notes/order.txt")))
	const answer = "when the archive was searched"
	if strings.Contains(textOf(p.markup()), answer) {
		r.Error("the answer shows before the try")
	}
	p.run("ld -o prog crt0.o libtwice.a main.o libmini.a")
	p.wantText("The link failed", answer)
	p.press("Leave the lesson")
	p.run("ld -o prog crt0.o main.o libtwice.a libmini.a")
	p.wantText("main.o needs twice.", "The archive follows its user.")
	p.do("language", "zh-Hans")
	p.press("开始本课")
	p.wantText("第七周：静态库", "太早了")
}

// The program is reached by a symbolic link and lies in the middle of a blob, and main.o links
// only by the line that the pack records.
func checkPack(r release) {
	p := r.openWithPack()
	p.do("example", "")
	p.send("add", wire.File{Name: "main.o", Data: r.read("lesson/main.o")})
	p.run("answer; echo status $?; cat /usr/lib/note.txt")
	p.wantText("status 42", strings.TrimSpace(note))
	p.run("gcc -static -o packed main.o")
	p.wantText("Linked packed")

	r.scratch().glasslink(42, "sh --pack pack -c answer")
}

package e2e

import (
	"testing"

	"github.com/chromedp/chromedp"

	"glasslink/internal/lang"
)

var linkViews = []string{"file", "resolve", "script", "layout", "relocate", "provenance", "size"}

// part runs a subtest in a tab that is already open, since opening one costs more than most tests.
func (b *tab) part(name string, test func(*tab)) {
	b.t.(*testing.T).Run(name, func(t *testing.T) {
		inner := *b
		inner.t = t
		test(&inner)
	})
}

func TestTheViews(t *testing.T) {
	t.Parallel()
	for _, v := range visitors(visitor{Pack: true}, visitor{Pack: true, Lang: lang.Chinese, Dark: true}) {
		b := open(t, v)
		b.part("static glibc stays readable/"+v.String(), readStaticGlibc)
		b.part("a failed link/"+v.String(), lookAtAFailedLink)
		if v.Lang == lang.English {
			b.part("saved files stand alone", openSavedFiles)
			b.Phone = true
			b.act(chromedp.EmulateViewport(390, 844))
		}
		b.part("one selection in all/"+b.visitor.String(), followOneSelection)
	}
}

func followOneSelection(b *tab) {
	look := func(id string) {
		b.Accessible(id)
		b.Snap("selected-" + id + "-" + b.visitor.String())
	}
	b.Example("relocation-x86-64")
	b.Click("#files .name", "main.o")
	b.Click("#view .switch button", b.Say("Code", "代码"))
	b.Click("#view .jump", "R_X86_64_PLT32")
	look("file")
	b.View("resolve")
	b.Want(".details", b.Say("References to sum go to the definition in sum.o.", "对 sum 的引用都指向 sum.o 中的定义。"))
	look("resolve")
	b.View("layout")
	b.Want(".details", "main.o .text", "0x4004d0 + 0x0 = 0x4004d0")
	look("layout")
	b.View("relocate")
	b.Want(".working", "0x4004e8 + (-0x4) - 0x4004df", "ADDR(sum) + r.addend - refaddr", "e8 05 00 00 00")
	look("relocate")
	b.View("provenance")
	b.Want(".details", b.Say("Byte 05 at offset 0x4df", "偏移 0x4df 处的字节 05"), "R_X86_64_PLT32")
	look("provenance")
}

func readStaticGlibc(b *tab) {
	b.Run("gcc -static -o prog main.o libvector.a")
	for _, id := range linkViews {
		b.View(id)
		b.Snap("glibc-" + id + "-" + b.visitor.String())
		if elements := b.Count("#view *"); elements > 3000 || b.Count("#view-"+id) != 1 {
			b.t.Errorf("%s has %d elements", id, elements)
		}
	}
	b.View("resolve")
	b.Want(".set-E", "main.o libvector.a(add.o)")
	b.WantNo(".set-E", "libc.a")
	b.Fill("#filter-search", "_IO_file_jumps")
	b.Click("#view table .jump", "_IO_file_jumps")
	b.Want(".chain", "libc.a(fileops.o)", b.Say("is an object file", "是目标文件"))
}

func lookAtAFailedLink(b *tab) {
	b.Example("library-order")
	for id, want := range map[string]string{
		"resolve":    b.Say("square is still in U", "square 仍在 U 中"),
		"layout":     b.Say("no file was written", "没有写出文件"),
		"relocate":   "? + (-0x4)",
		"provenance": b.Say("no output bytes", "没有可以追溯的输出字节"),
	} {
		b.View(id)
		b.Want("#view", want)
		b.Snap("failed-" + id + "-" + b.visitor.String())
	}
}

func openSavedFiles(b *tab) {
	b.Example("static-library")
	b.Run("ld --explain=story.html -o prog crt0.o main.o libvector.a libmini.a && ./prog")
	story := visit(b.t, visitor{}, "file://"+b.Download("story.html"))
	story.Want("main", "How prog was linked", "it defines vector_add, which main.o needs", "ADDR(vector_add) + r.addend - refaddr")
	story.Want("#size .treemap", "libmini.a")
	story.Snap("story")
	for _, id := range []string{"layout", "memory"} {
		b.View(id)
		picture := visit(b.t, visitor{}, "file://"+b.Saved(id+".svg", b.pointer("#view button", "Save as SVG")))
		if fill := eval[string](picture, `getComputedStyle(document.querySelector(".piece.file-0 rect")).fill`); fill != "rgb(226, 237, 253)" {
			b.t.Errorf("%s is drawn in %s", id, fill)
		}
		picture.Snap("saved-" + id)
	}
}

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"glasslink/examples"
	"glasslink/internal/view/lang"
	"glasslink/internal/view/lesson"
)

var linkViews = []string{"file", "resolve", "layout", "relocate", "provenance"}

// From object files to executables, each lesson's commands are pressed and each of its pointers is
// followed. Steps that compile are left to the engine's tests.
func TestTheSyllabusThroughTheViews(t *testing.T) {
	for _, l := range languages {
		b := open(t, visitor{Lang: l, Pack: true})
		followed := 0
		for _, example := range examples.All() {
			if example.Row < 2 || example.Row > 13 {
				continue
			}
			b.Example(example.ID)
			b.Click("#start-lesson", "")
			for n, step := range lesson.Parse(example.Lesson.In(l)) {
				if n > 0 {
					b.Click("#lesson-next", "")
				}
				followed += b.walk(step)
			}
		}
		if followed < 50 {
			t.Errorf("only %d pointers were followed", followed)
		}
	}
}

// walk goes through the open step until it would compile, and gives the number of pointers that it followed.
func (b *tab) walk(step lesson.Step) (followed int) {
	b.t.Helper()
	if b.Count(".lesson > p > .jump") > 0 {
		b.Click(".lesson > p > .jump", "")
	}
	for done := 0; ; done++ {
		for i, pointer := range step.Pointers {
			if pointer.After != done || len(pointer.Shows) == 0 {
				continue
			}
			eval[bool](b, `(document.querySelectorAll(".pointer")[%s].click(), true)`, i)
			b.act()
			followed++
			shown := eval[string](b, `(walker => {
				let words = "";
				while (walker.nextNode()) words += " " + walker.currentNode.data;
				return words;
			})(document.createTreeWalker(document.getElementById("view"), NodeFilter.SHOW_TEXT))`)
			for _, text := range pointer.Shows {
				// A quotation of a sentence is English. One with no blank is a name or a figure.
				if (b.Lang == lang.English || !strings.Contains(text, " ") && text != "undefined" && text != "Padding") && !lesson.Quotes(shown, text) {
					b.t.Errorf("%s: %s does not show %q:\n%s", step.Title, pointer.Address, text, shown)
				}
			}
			if b.Count("[role=alert]") > 0 {
				b.t.Errorf("%s: %s: %s", step.Title, pointer.Address, b.Text("[role=alert]"))
			}
		}
		if done == len(step.Commands) || strings.Contains(step.Commands[done].Line, " -c ") {
			return followed
		}
		b.Click(".lesson .tries button", step.Commands[done].Line)
	}
}

func TestOneSelectionInAllViews(t *testing.T) {
	for _, v := range []visitor{{}, {Lang: lang.Chinese, Dark: true}, {Phone: true}} {
		b := open(t, v)
		look := func(id string) {
			b.Accessible(id)
			b.Snap(fmt.Sprintf("%s-%s-%v", id, v.Lang.Tag(), v.Phone))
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
}

func TestStaticGlibcStaysReadable(t *testing.T) {
	for _, l := range languages {
		b := open(t, visitor{Lang: l, Pack: true})
		b.Run("gcc -static -o prog main.o libvector.a")
		for _, id := range linkViews {
			b.View(id)
			b.Snap("glibc-" + id + "-" + l.Tag())
			if elements := b.Count("#view *"); elements > 3000 || b.Count("#view-"+id) != 1 {
				t.Errorf("%s has %d elements", id, elements)
			}
		}
		b.View("resolve")
		b.Want(".set-E li:first-child", "main.o")
		b.Fill("#filter-search", "_IO_file_jumps")
		b.Click("#view table .jump", "_IO_file_jumps")
		b.Want(".chain", "libc.a(fileops.o)", b.Say("is an object file", "是目标文件"))
		b.Snap("glibc-why-" + l.Tag())
	}
}

func TestTheSavedExplanationOpensFromAFile(t *testing.T) {
	b := open(t, visitor{})
	b.Run("ld --explain=story.html -o prog crt0.o main.o libvector.a libmini.a")
	b.View("layout")
	picture := b.Saved("layout.svg", b.pointer("#view button", "Save as SVG"))
	perform(b, chromedp.Navigate("file://"+b.Download("story.html")))
	b.Want("main", "How prog was linked", "it defines vector_add, which main.o needs", "ADDR(vector_add) + r.addend - refaddr")
	b.Snap("story")
	perform(b, chromedp.Navigate("file://"+picture))
	if fill := eval[string](b, `getComputedStyle(document.querySelector(".piece.file-0 rect")).fill`); fill != "rgb(226, 237, 253)" {
		t.Errorf("main.o is drawn in %s", fill)
	}
	b.Snap("picture")
}

func TestTheViewsOfAFailedLink(t *testing.T) {
	for _, l := range languages {
		b := open(t, visitor{Lang: l})
		b.Example("library-order")
		for id, want := range map[string]string{
			"resolve":    b.Say("square is still in U", "square 仍在 U 中"),
			"layout":     "main.o",
			"relocate":   b.Say("undefined", "未定义"),
			"provenance": b.Say("The link failed", "链接失败"),
		} {
			b.View(id)
			b.Want("#view", want)
			b.Snap("failed-" + id + "-" + l.Tag())
		}
	}
}

package e2e

import (
	"strings"
	"testing"

	"glasslink/internal/lang"
)

func TestAScriptIsColouredAndItsErrorLeadsToItsLine(t *testing.T) {
	const editor = `document.querySelector("code-editor").shadowRoot`
	script := "/* Where the program goes. */\nENTRY(_start)\nSECTIONS\n{\n\t/* 代码在这里 */ . = ALIGN(4K) 0x400000;\n" +
		"\t.text : { KEEP(*(.text*)) }\n\t/DISCARD/ : { *(.comment) }\n\tASSERT(. < 8M, \"too large\")\n}\n"
	object := build(t, map[string]string{"a.s": ".globl _start\n_start: mov $60, %eax; mov $4, %edi; syscall\n"}, "as a.s -o a.o").paths("a.o")
	for _, who := range visitors(visitor{}, visitor{Lang: lang.Chinese, Dark: true}) {
		b := open(t, who)
		b.Example("")
		b.Add(object...)
		b.Write("layout", script)
		b.View("overview")
		b.Run("ld -T layout a.o")
		b.Want(".problem .excerpt mark", "0x400000")
		b.Click(".to-line", "layout:5:28")
		b.Until(editor + `.querySelector(".cm-lintRange-error")?.textContent === "0x400000"`)
		colours := eval[[]string](b, `["/* Where the program goes. */", "ENTRY", "4K", ".text"].map(word =>
			getComputedStyle([...`+editor+`.querySelectorAll(".cm-line span")].find(span => span.textContent === word)).color)`)
		if distinct := map[string]bool{colours[0]: true, colours[1]: true, colours[2]: true, colours[3]: true}; len(distinct) != 4 {
			t.Errorf("a comment, a keyword, a number and a section have the colours %v", colours)
		}
		b.Accessible("a script's error")
		b.Snap("script-error-" + b.Say("light", "dark"))

		// The button leads there again after the cursor has moved, and typing goes on from there.
		b.Click("code-editor", "")
		b.Click(".to-line", "")
		b.Keys("+ ")
		b.Until(`document.querySelector("code-editor").getAttribute("text") === %s`, strings.Replace(script, "0x4", "+ 0x4", 1))
		b.Want(".problem .place", b.Say("changed since this link", "已被修改"))
		b.Snap("script-edited-" + b.Say("light", "dark"))
		b.Click("#rebuild", "")
		b.Want("#output", b.Say("exit status 4", "4"))
		b.WantNoElement(".mark")
	}
}

func TestALessonsCommandPrintsInSightAfterAnEdit(t *testing.T) {
	b := open(t, visitor{Fragment: "#lesson=rom-and-ram&step=6"})
	b.Click(".pointer", "rom.ld")
	b.Edit(b.Value("code-editor") + strings.Repeat("\n", 40))
	b.Click(".lesson .tries button", "rom.bin")
	b.View("script")
	b.Until(`(work => (work.scrollTop = 200, work.scrollTop > 0))(document.querySelector(".work"))`)
	b.Click(".lesson .tries button", "rom.bin")
	b.Want("#result", "Linked rom.bin")
	if top := eval[float64](b, `document.querySelector(".work").scrollTop`); top != 0 {
		t.Errorf("the result is scrolled %v pixels out of sight", top)
	}
}

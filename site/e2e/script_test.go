package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"glasslink/internal/lang"
)

const boardScript = `ENTRY(main)
MEMORY {
  rom (rx) : ORIGIN = 0x8000, LENGTH = 256
  ram (rw) : ORIGIN = 0x20000, LENGTH = 1K
}
SECTIONS {
  .text : {
    main.o(.text)
    *(.text)
    . = 0x60;
    LONG(data_end - data_start)
  } >rom
  .data : {
    data_start = .;
    *(.data)
    data_end = .;
  } >ram AT>rom
  .stack (NOLOAD) : { . += 256; } >ram
}
`

func TestSteppingThroughAScript(t *testing.T) {
	leaveToTestAll(t)
	t.Parallel()
	dir := t.TempDir()
	for name, text := range map[string]string{"board.ld": boardScript, "small.ld": strings.Replace(boardScript, "LENGTH = 256", "LENGTH = 104", 1)} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for _, v := range []visitor{{}, {Lang: lang.Chinese, Dark: true}} {
		b := open(t, v)
		look := func(name string) { b.Snap("script-" + name + "-" + b.visitor.String()) }
		b.Example("relocation-x86-64")
		b.View("script")
		b.Click("#script-lines .step", "*(.text .text.* ")
		b.Want("#script-lines", b.Say("goes to the first pattern", "第一个与它匹配的模式"), b.Say("lines with no effect", "行没有效果"))
		b.Want(".statement", "0x4004d0", "sum.o .text")
		look("default")

		b.Add(filepath.Join(dir, "board.ld"), filepath.Join(dir, "small.ld"))
		b.Run("ld -T board.ld --oformat binary -o rom.bin main.o sum.o")
		b.View("script")
		b.Click("#script-lines .step", "*(.text)")
		b.Want(".statement .missed", "main.o .text", b.Say("line 8 of board.ld", "board.ld 第 8 行"))
		b.Accessible("a pattern")
		look("pattern")
		b.Keys(kb.ArrowDown)
		b.Want(".statement", "0x8000 + 0x60 = 0x8060")
		b.Click("#view .button", b.Say("Next", "下一步"))
		b.Want(".statement", "08 00 00 00")
		b.Click(".statement .button", b.Say("Its bytes in the output", "它在输出中的字节"))
		b.Want(".details", "LONG(data_end - data_start)")
		look("byte")
		b.Click(".details .button", b.Say("Which line placed it?", "是哪一行放置了它？"))
		b.Reload()
		b.Want("#script-lines mark", "LONG(data_end - data_start)")
		b.Click("#script-lines .step", "} >ram AT>rom")
		b.Want(".stored", ".data")
		look("two-addresses")
		b.Click(".statement .to-line", "board.ld")
		b.Want(`#view-source [aria-pressed="true"]`, "board.ld")
		b.View("layout")
		look("layout")

		b.Run("ld -T small.ld -o prog main.o sum.o")
		b.View("script")
		b.Want(".statement", b.Say("rom is now over its length", "rom 现在超出其长度"))
		b.Want(".region.over", "rom")
		b.Accessible("an overflow")
		look("overflow")
		b.Phone = true
		b.act(chromedp.EmulateViewport(390, 844))
		b.Click("#script-lines .step", "LONG(")
		look("forward")
	}
}

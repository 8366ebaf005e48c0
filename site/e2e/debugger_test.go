package e2e

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

func (b *tab) move(english, chinese string) {
	b.t.Helper()
	b.Click(".debug-controls .button", b.Say(english, chinese))
}

func TestOneStoreOverwritesY(t *testing.T) {
	for _, v := range visitors(opposite, visitor{}) {
		t.Run(v.String(), func(t *testing.T) {
			b := open(t, v)
			b.Example("clobber")
			b.View("debugger")
			b.Click("#view button", b.Say("Run ./prog", "运行 ./prog"))
			b.Want("#output", "x = 0x0, y = 0x80000000")
			b.Want(".calls", "_start")
			b.Want(".words", "argc", `"./prog"`)

			b.move("Run to main", "运行到 main")
			b.Want(".calls", "_start __libc_start_main main")
			b.Want(".variables", "x 0x3b6c 15212 4", "y 0x3b6d 15213 4")
			b.Click(".watch", b.Say("Watch y", "监视 y"))
			b.move("Continue", "继续")
			b.Want(".event", "movsd %xmm0", "<reset+",
				b.Say("stored 8 bytes", "写入了 8 个字节"),
				b.Say("x has only 4 bytes, so the store ran on into y.", "x 只有 4 个字节，所以这次写入越界到了 y。"),
				b.Say("y changed from 0x3b6d to 0x80000000.", "y 从 0x3b6d 变成了 0x80000000。"))
			b.Want(".disassembly", "reset.c:5 x = -0.0;")
			b.Want(".variables mark", "0x80000000 0x0")
			b.Accessible("the store")
			b.Snap("debugger-" + v.String())

			b.move("Step back", "后退一步")
			b.Want(".disassembly .selected", "movsd %xmm0", "<x>")
			b.Want(".variables mark", "0x3b6d 0x3b6c")
			b.move("Step", "单步")
			b.move("Continue", "继续")
			b.Want(".event", b.Say("ended with status 0", "退出状态为 0"))
			b.move("Run back", "反向运行")
			b.Want(".event", "0x80000000")
			b.WantNoElement(".printed")
			b.move("Continue", "继续")
			if got := b.Text(".printed pre"); got != "x = 0x0, y = 0x80000000" {
				t.Errorf("after a replay the output is %q", got)
			}

			b.Run("ld -o prog crt0.o years.o minus.o libmini.a")
			b.Want(".debug-controls", b.Say("since this run: prog.", "被修改或删除的文件：prog。"))
			b.move("Run ./prog", "运行 ./prog")
			b.Fill("#break-at", "reset")
			b.Keys(kb.Enter)
			b.move("Continue", "继续")
			b.Want(".words", b.Say("return address: main+", "返回地址：main+"))
			b.Want(".printed", "before: x = 0x7e2, y = 0x7e3")
			b.move("Step out", "跳出")
			b.Want(".variables mark", "0x0 0xbff00000")
		})
	}
}

func TestPictureOfLoading(t *testing.T) {
	leaveToTestAll(t)
	for _, v := range visitors(visitor{}, opposite) {
		t.Run(v.String(), func(t *testing.T) {
			v.Pack = true
			b := open(t, v)
			b.Example("loading")
			b.Run("gcc -no-pie -o prog main.o && ./prog")
			printed := strings.Fields(b.Text("#output"))
			b.View("memory")

			// execve has mapped the program and its loader, and read none of the code.
			b.Want(".kernel", "2^47")
			b.Want(".program", "401000–402000 r-x", ".text", b.Say("file offset 0x1000 0/1 touched", "文件偏移 0x1000 已访问 0/1"),
				b.Say("zeros, from no file ×7 0/256", "全零，不来自文件 ×7 已访问 0/256"))
			b.Want(".library", "ld-linux-x86-64.so.2", "%rip")
			b.Want(".stack-area", "%rsp = 0x7ff")
			b.WantNo(".space", "libc.so.6")

			b.move("Run to main", "运行到 main")
			b.Want(".calls", "_start __libc_start_main")
			b.Want(".program .pointer", "%rip = "+printed[1]) // where the run itself said that main is
			b.Want(".library", "libc.so.6")
			b.WantNo(".space", "brk")

			b.move("Step out", "跳出")
			b.Want(".heap", "brk = 0x")
			b.Want(".program", b.Say("×7 2/256", "×7 已访问 2/256")) // the pages of last and of the one store
			b.Click(".fold-head", "libc.so.6")
			b.Want(".library", "r-x", ".got.plt")
			b.Accessible("the picture of memory")
			b.Snap("memory-" + v.String())
		})
	}
}

package e2e

import (
	"regexp"
	"strings"
	"testing"

	"glasslink/examples"
)

// try runs one of the open example's lines, counted from 1.
func (b *tab) try(id string, number int) {
	b.t.Helper()
	example, _ := examples.Find(id)
	b.Run(example.Commands[number-1].Line)
}

// WantInOrder checks that Text matches some regular expressions, one after the other.
func (b *tab) WantInOrder(selector string, patterns ...string) {
	b.t.Helper()
	if got := b.Text(selector); !regexp.MustCompile(strings.Join(patterns, ".*")).MatchString(got) {
		b.t.Errorf("%s does not hold %q in that order. It reads:\n%s", selector, patterns, got)
	}
}

// One tab goes through the course's rows on loading and dynamic linking, so the C library is fetched once.
func TestLoadingAndDynamicLinking(t *testing.T) {
	leaveToTestAll(t)
	t.Parallel()
	b := open(t, visitor{Pack: true})
	row := func(id string, test func(b *tab, try func(int))) {
		t.Run(id, func(t *testing.T) {
			b := &tab{visitor: b.visitor, t: t, ctx: b.ctx, url: b.url}
			b.Example(id)
			b.View("loader")
			test(b, func(number int) { b.try(id, number) })
		})
	}

	row("loading", func(b *tab, try func(int)) {
		b.WantInOrder("#output", `code 0x401\w{3} rodata 0x402\w{3} data 0x404\w{3} bss 0x404\w{3} heap`, `library 0x7\w{11} stack 0x7ff\w{9} each is above`)
		b.WantInOrder(".timeline", "maps the program at 0x400000", "ld-linux-x86-64.so.2", "entry point, 0x401\\w+ <_start>", "reaches main", "status 0")
		twice := func(number int) (first, second string) {
			try(number)
			first = b.Text("#output pre")
			try(number)
			return first, b.Text("#output pre")
		}
		if first, second := twice(2); first[:20] == second[:20] {
			b.t.Errorf("a PIE's code did not move: %s", first)
		}
		if first, second := twice(3); first != second || !strings.HasPrefix(first, "code 0x555555555") {
			b.t.Errorf("without randomisation: %s, then %s", first, second)
		}
		try(4)
		b.WantInOrder("#output", "SIGSEGV", `<main\+0x\w+> \(prog .text\) tried to write to 0x402\w+ <constant> \(prog .rodata\)`, "r--", "exit status 139")
		b.Snap("crash")
		b.Run("./main.o")
		b.Want(outcome, "main.o is a relocatable object file", "exit status 126")
	})

	row("shared-library", func(b *tab, try func(int)) {
		b.Want("#output", "z = [4 6]")
		b.WantInOrder(".timeline", "It needs: libvector.so libc.so.6", "finds ./libvector.so and maps it", "libc.so.6 and maps it", "applies its relocations", "reaches main")
		try(2)
		b.Want(outcome, "Linked prog", "libvector.so: cannot open shared object file", "exit status 127")
		b.Click(".failed .fold-head", "Paths tried")
		b.Want(".timeline .failed", "looks for libvector.so and does not find it", "/usr/lib/libvector.so not there")
		b.Snap("library-not-found")
		for _, number := range []int{3, 4} {
			try(number)
			b.Want("#output", "z = [4 6]")
		}
		try(5)
		b.Want("#output", "z = [4 6] z = [-2 -2]")
		b.WantInOrder(".verdict", `shared library, \d{5} bytes`)
		try(6)
		b.WantInOrder(".verdict", `executable, \d{6} bytes`)
		b.Want("#view", "names no dynamic loader")
	})

	row("dlopen", func(b *tab, try func(int)) {
		b.Want("#output", "z = [4 6]")
		b.WantInOrder(".timeline", "reaches main", `calls dlopen\("./libvector.so"`, "finds ./libvector.so",
			`calls dlsym\(…, "vector_add"\). It gives 0x\w+ <vector_add>`, "calls dlclose", "unmaps it")
		try(2)
		b.WantInOrder(".timeline", `"vector_cross"\). It gives NULL`, "dlerror", "undefined symbol: vector_cross")
	})

	row("lazy-binding", func(b *tab, try func(int)) {
		b.WantInOrder(".timeline", "total copied from libcounter.so", "never_called left for the first call", "reaches main")
		b.WantInOrder(".first-call", `first call of count`, `Before 0x5\w+ back into the PLT → After 0x7\w+ libcounter.so`, "first call of printf")
		if calls := b.Text(".first-call"); strings.Count(calls, "first call of count") != 1 || strings.Contains(calls, "never_called") {
			b.t.Errorf("count must be bound once, and never_called never: %s", calls)
		}
		b.Accessible("the timeline")
		b.Snap("lazy-binding")
		try(2)
		b.WantInOrder(".timeline", "never_called libcounter.so", "read-only", "reaches main")
		b.WantNo(".timeline", "first call")
	})

	row("interposition", func(b *tab, try func(int)) {
		b.Want("#output", "run time: rand() = 1804289383 rolled 2")
		b.WantInOrder(".first-call", `first call of rand`, "preload.so chosen over libc.so.6")
		try(2)
		b.Want("#output", "link time: rand() = 1804289383 rolled 2")
		b.WantNo(".timeline", "chosen over")
		b.Reload()
		b.Want(outcome, "Linked prog", "link time: rand()")
	})
}

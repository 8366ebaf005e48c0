package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var twoSources = map[string]string{
	"first.c":  "#include <stdio.h>\nint cube(int);\nint main(void) { printf(\"%d cubed is %d\\n\", 7, cube(7)); return 0; }\n",
	"second.c": "int cube(int n) { return n * n * n; }\n",
}

func TestOpensOnALinkedExample(t *testing.T) {
	b := open(t, visitor{})
	b.Want("#result", "Linked prog", "x86-64 executable", "chmod +x prog", "WSL")
	b.Until(`document.querySelector("code-editor").value.includes("vector_add(z, x, y, 2);")`)
	b.Want("#view", "add.o for vector_add, which main.o needs", "scale.o left out")

	prog := b.Saved("prog", b.pointer("#result button", "Download the result"))
	host := folder{t, filepath.Dir(prog)}
	if got := host.sh("chmod +x prog && ./prog"); got != "z = [4 6]\n" {
		t.Errorf("the download prints %q", got)
	}
	b.Want("#view table", "0x"+strings.TrimSpace(host.sh(`nm prog | sed -n 's/^0*\(.*\) T vector_add$/\1/p'`))+" vector_add")

	b.Click("#view td button", "vector_add")
	b.View("layout")
	b.Click("#rebuild", "")
	b.Want("#output", "z = [4 6]")
	b.Snap("front-page")
}

func TestFreshObjectsLinkAndTheDownloadRuns(t *testing.T) {
	for pack, links := range map[bool]map[string]string{
		false: {"": "ld -o cube crt0.o first.o second.o libmini.a", "-O2 -g": "gcc -o cube first.o second.o", "-m32": "gcc -m32 -o cube first.o second.o"},
		true:  {"": "gcc -o cube first.o second.o"},
	} {
		b := open(t, visitor{Pack: pack})
		for flags, line := range links {
			b.Add(build(t, twoSources, "gcc -c first.c second.c "+flags).paths("first.o", "second.o")...)
			b.Run(line)
			b.Want("#result", "Linked cube")
			if got := b.RunOnHost("cube"); got != "7 cubed is 343\n" {
				t.Errorf("%s: the download prints %q", line, got)
			}
		}
	}
}

func TestTheHostsLibrariesLinkWithNoPack(t *testing.T) {
	const start, end = "crt1.o crti.o first.o", "crtn.o"
	host := build(t, twoSources, `gcc -c -fPIC first.c second.c; gcc -shared -o libcube.so second.o
		for name in crt1.o crti.o crtn.o libc.a libgcc.a libgcc_eh.a libc.so.6; do cp $(gcc -print-file-name=$name) .; done
		cp /lib64/ld-linux-x86-64.so.2 .`)
	files := host.paths(strings.Fields(host.sh("ls"))...)
	b := open(t, visitor{})
	b.Example("")
	b.Add(files...)
	for _, line := range []string{
		"ld -o static " + start + " second.o --start-group libc.a libgcc.a libgcc_eh.a --end-group " + end,
		"ld -o dynamic -dynamic-linker /lib64/ld-linux-x86-64.so.2 -rpath " + host.dir + " -rpath-link . " + start + " libcube.so libc.so.6 " + end,
	} {
		b.Run(line)
		b.EveryViewDraws(line)
		if got := b.RunOnHost(strings.Fields(line)[2]); got != "7 cubed is 343\n" {
			t.Errorf("%s: the download prints %q", line, got)
		}
	}
	b.Click("#files .name", "libcube.so")
	b.Want("#view", "shared")
	b.Run("./static")
	b.Want("#output", "7 cubed is 343")
}

func TestBadInputIsNamedAndThePageGoesOn(t *testing.T) {
	host := build(t, twoSources, `
		gcc -c first.c second.c
		gcc -m32 -c second.c -o narrow.o
		head -c 200 second.o > cut.o
		cp second.c text.o
		: > empty.o
		clang -target x86_64-apple-macos11 -c second.c -o apple.o
		clang -target x86_64-pc-windows-msvc -c second.c -o windows.o
		clang -target aarch64-linux-gnu -c second.c -o phone.o`)
	b := open(t, visitor{})
	b.Add(host.paths("first.o", "second.o", "narrow.o", "cut.o", "text.o", "empty.o", "apple.o", "windows.o", "phone.o")...)
	for input, cause := range map[string]string{
		"narrow.o": "i386", "cut.o": "truncated", "text.o": "text", "apple.o": "Mach-O", "windows.o": "COFF", "phone.o": "64",
		"empty.o": "", "absent.o": "cannot find", "--no-such-flag": "unrecognized option",
	} {
		b.Run("ld -o out crt0.o first.o " + input + " libmini.a")
		b.Want("#result", "The link failed")
		if input != "empty.o" { // GNU ld reads it as a script that says nothing
			b.Want(".problem.error", input, cause)
		}
		if b.Count(`[aria-label="Download out"]`) != 0 {
			t.Errorf("%s leaves an output", input)
		}
		if input == "cut.o" || input == "--no-such-flag" { // with half a record, and with none
			b.EveryViewDraws(input)
		}
	}

	b.Run("ld -o second.o crt0.o first.o second.o libmini.a")
	b.Want(".problem.error", "second.o")
	b.Run("ld -o out crt0.o first.o second.o libmini.a && ./out")
	b.Want(outcome, "Linked out", "7 cubed is 343")
}

// EveryViewDraws opens each view, and ends on the first.
func (b *tab) EveryViewDraws(when string) {
	b.t.Helper()
	views := b.Views()
	for _, id := range append(views[1:], views[0]) {
		b.View(id)
		if b.Count("#view-"+id) != 1 {
			b.t.Errorf("%s: the view %s reads: %s", when, id, b.Text("#view"))
		}
	}
}

func TestNamesFromFilesStayText(t *testing.T) {
	const markup = `<img src=x onerror=alert(1)>`
	host := build(t, map[string]string{
		"a.s": ".globl _start, \"" + markup + "\"\n_start: call \"" + markup + "\x1b[2J\"\n\"" + markup + "\": ret\n",
	}, "as a.s -o '"+markup+"&#.o'")
	b := open(t, visitor{})
	b.Add(host.paths(markup + "&#.o")...)
	b.Run("ld '" + markup + "&#.o'")
	b.Want(".problem.error", "undefined reference to `"+markup+`\x1b[2J'`)
	b.Click("#files .name", markup)
	for _, id := range b.Views() {
		b.View(id)
		if b.Count("main img") != 0 || strings.Contains(b.Text("main"), "\x1b") {
			t.Errorf("%s shows a name as more than text", id)
		}
	}
}

func TestAFixIsOneClick(t *testing.T) {
	b := open(t, visitor{Fragment: "#lesson=library-order"})
	for _, b.Lang = range languages {
		b.Click("#top button", b.Say("English", "中文"))
		for line, mended := range map[string]string{
			"ld -o prog crt0.o libsquare.a main.o libmini.a": "ld -o prog crt0.o main.o libsquare.a libmini.a",
			"gcc -o prog -L. -lsquare main.o":                "gcc -o prog -L. main.o -lsquare",
		} {
			b.Run(line)
			b.Want(".problem.error", b.Say("undefined reference to `square'", "`square' 的引用未定义"), "libsquare.a", "main.o:(.text+0x")
			b.Click(".problem button", b.Say("Apply this fix", "应用此修复"))
			b.Want("#result", b.Say("Linked prog", "已链接 prog"))
			if got := eval[string](b, `document.getElementById("command").value`); got != mended {
				t.Errorf("the Command box holds %q, want %q", got, mended)
			}
		}
	}
}

func TestAFileThatIsTooLargeIsRefusedUnread(t *testing.T) {
	host := build(t, map[string]string{"small.c": "int x;\n", "huge.a": ""}, "")
	if err := os.Truncate(host.paths("huge.a")[0], 3<<30); err != nil {
		t.Fatal(err)
	}
	b := open(t, visitor{})
	b.Add(host.paths("huge.a", "small.c")...)
	b.Want("[role=alert]", "huge.a was not added", "128 MiB")
	b.Want("#files", "small.c")
	b.WantNo("#files", "huge.a")
}

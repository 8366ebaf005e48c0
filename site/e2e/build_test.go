package e2e

import (
	"net/http"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp/kb"
)

// Write makes a new file in the editor.
func (b *tab) Write(name, text string) {
	b.t.Helper()
	b.View("source")
	b.Fill("#new-file", name)
	b.Keys(kb.Enter)
	b.Edit(text)
}

// One tab does all of this, since each new one would have to fetch and decode the compiler again.
func TestTheTextbooksCommands(t *testing.T) {
	leaveToTestAll(t)
	t.Parallel()
	var fetched atomic.Int64
	b := open(t, visitor{Pack: true, Host: func(site http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if strings.HasSuffix(r.URL.Path, ".blob") {
				w = countingWriter{w, &fetched}
			}
			site.ServeHTTP(w, r)
		})
	}})

	b.part("an example as it came needs no compiler", func(b *tab) {
		b.Click("#rebuild", "")
		b.wantCommand("ld -o prog crt0.o main.o libvector.a libmini.a && ./prog")
		b.Want("#output", "z = [4 6]")
		if fetched.Load() != 0 {
			b.t.Errorf("%d bytes of the pack were fetched", fetched.Load())
		}
	})

	b.part("an edit reaches the program through its archive", func(b *tab) {
		b.Click("#files .name", "add.c")
		b.Edit(strings.Replace(b.Content("add.c"), "] + ", "] * ", 1))
		b.Click("#rebuild", "")
		b.Want("#output", "z = [3 8]")
	})

	b.Example("")
	b.part("the driver", func(b *tab) {
		b.Write("hello.c", "#include <stdio.h>\n#define WHOM \"world\"\n\nint main(void)\n{\n#if 0\n    never();\n#endif\n"+
			"    printf(\"hello, \" WHOM \"\\n\"); /* a remark */\n    return 0;\n}\n")
		b.Run("gcc -Og -o hello hello.c && ./hello")
		b.Want(outcome, "Linked hello", "hello, world")
		b.View("pipeline")
		b.Click("#view button", "Show the stages")
		b.Want(".stage h2", "hello.c Source hello.i Preprocessed hello.s Assembly hello.o Relocatable object hello Program")
		contents := func(name string) string { return ".contents[aria-label='" + name + "']" }
		b.Want(contents("hello.i"), "<stdio.h>: ", `# 2 "hello.c" 2`, `printf("hello, " "world" "\n");`)
		for _, gone := range []string{"WHOM", "never", "remark", "extern"} {
			b.WantNo(contents("hello.i"), gone)
		}
		b.Want(contents("hello.s"), "call puts@PLT")
		b.Want(contents("hello.o"), "e8 00 00 00 00", "R_X86_64_PLT32 puts-0x4")
		b.Want(contents("hello"), "<main>:", "<puts@plt>")
		b.WantNo("#files", "hello.i")
		b.Snap("pipeline")

		for _, fold := range []string{"<stdio.h>", "cc1 -E …", "cc1 …", "as …", "ld …"} {
			b.Click(".fold-head", fold)
		}
		b.Want(contents("hello.i"), "extern int printf")
		b.Want(".stage .words", "/cc1 -E ", "/cc1 -fpreprocessed hello.i", "as --64 -o hello.o hello.s")
		b.Want(".stage li", "Scrt1.o holds _start", "-lc the C library")
		b.Accessible("the pipeline")
		b.Snap("pipeline-commands")

		b.Run("echo 'int broken = ;' >> hello.c")
		b.Click("#view button", "Build again")
		b.Want("#view", "stopped at an error", "hello.c:12:14: error")
		b.Want(contents("hello.i"), "int broken")
	})

	b.part("a static library", func(b *tab) {
		b.Write("main.c", "int printf(const char *, ...), add(int, int);\nint main(void) { printf(\"z = [%d %d]\\n\", add(1, 3), add(2, 4)); }\n")
		b.Write("add.c", "int add(int a, int b) { return a + b; }\n")
		b.Write("mul.c", "int mul(int a, int b) { return a * b; }\n")
		b.Run("linux> gcc -fpic -c add.c mul.c\nlinux> ar rcs libvector.a add.o mul.o\nlinux> gcc -c main.c")
		b.Run("gcc -static -o prog main.o ./libvector.a && ./prog")
		b.Want(outcome, "Linked prog", "z = [4 6]")
		b.View("overview")
		b.Want("#view", "add.o", "libc.a")
		b.Run("nm prog | grep -w -e add -e mul -e printf")
		b.Want("#output", "T add", "T printf")
		b.WantNo("#output", "mul")
	})

	b.part("a shared library", func(b *tab) {
		b.Run("gcc -shared -o libvector.so add.o mul.o; gcc -o prog main.o -L. -lvector; ./prog")
		b.Want("#output", "libvector.so: cannot open shared object file", "exit status 127")
		b.Run("readelf -dl prog && LD_LIBRARY_PATH=. ./prog")
		b.Want("#output", "(NEEDED) Shared library: [libvector.so]", "interpreter: /lib64/ld-linux-x86-64.so.2", "z = [4 6]")
	})

	b.part("interposition", func(b *tab) {
		b.Write("spy.h", "#define add mul\n")
		b.Run("gcc -include spy.h -o early main.c mul.o && ./early")
		b.Want("#output", "z = [3 8]")
		b.Write("spy.c", "int __real_add(int, int) __attribute__((weak));\nint __wrap_add(int a, int b) { return -__real_add(a, b); }\n")
		b.Run("gcc -Wl,--wrap=add -o wrapped main.o spy.c add.o && ./wrapped")
		b.Want("#output", "z = [-4 -6]")
		b.Run("gcc -shared -fpic -Dmul=add -o spy.so mul.c && LD_LIBRARY_PATH=. LD_PRELOAD=./spy.so ./prog")
		b.Want("#output", "z = [3 8]")
	})

	b.part("an error is mended and the download runs", func(b *tab) {
		b.Run("mkdir lab; cd lab")
		b.Write("lab/main.c", "int puts(const char *);\nint main(void) {\n    return puts(greeting) < 0;\n}\n")
		b.Run("gcc -Og -o hello main.c")
		b.Want(".mark.error", "line 3:", "greeting")
		b.Want(".view-source .switch", "lab/main.c1")
		b.Until(`document.querySelector("code-editor").shadowRoot.querySelector(".cm-lintRange-error")`)
		b.Accessible("the editor")
		b.Snap("editor")

		b.Edit("int puts(const char *);\nint main(void) { return puts(\"edited\") < 0; }\n")
		call(b, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Key: "Enter", Code: "Enter", WindowsVirtualKeyCode: 13, Modifiers: 2})
		b.act()
		b.Want(outcome, "Linked lab/hello", "edited")
		b.WantNoElement(".mark")
		if got := (folder{b.t, filepath.Dir(b.Saved("hello", b.pointer("button", "Download lab/hello")))}).sh("chmod +x hello; ./hello"); got != "edited\n" {
			b.t.Errorf("the download prints %q", got)
		}
	})
}

func TestBuildAndRunOutlivesAReload(t *testing.T) {
	b := open(t, visitor{})
	b.Example("")
	b.Click("#rebuild", "")
	b.Want("[role=alert]", "nothing to build")
	b.Add(build(t, twoSources, "gcc -c first.c second.c").paths("first.o", "second.o")...)
	b.Run("echo 'gcc -o cube *.o' > build.sh; sh build.sh; X=$PWD ./cube 1 < build.sh; rm cube")
	b.Reload()
	b.Click("#rebuild", "")
	b.wantCommand("sh build.sh && X=/home/student ./cube 1 < build.sh")
	b.Want("#output", "7 cubed is 343")
}

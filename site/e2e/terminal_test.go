package e2e

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

func (b *tab) wantCommand(line string) {
	b.t.Helper()
	if got := eval[string](b, `document.getElementById("command").value`); got != line {
		b.t.Errorf("the Command box holds %q, want %q", got, line)
	}
}

func TestTheTerminal(t *testing.T) {
	programs := build(t, map[string]string{
		"spin.c":  `int main() { puts("begun"); for (;;); }`,
		"twice.c": `int main() { int n; while (scanf("%d", &n) == 1) printf("twice is %d\n", 2 * n); return 3; }`,
	}, "for p in spin twice; do gcc -static -include stdio.h -o $p $p.c; done")
	b := open(t, visitor{})
	b.Click("#rebuild", "")
	b.Want("#output", "z = [4 6]")
	b.Add(programs.paths("spin", "twice")...)

	b.Start("echo kept > note; ./spin; echo never")
	b.Until(`/begun[^]*running \.\/spin: \d+ million/.test(document.getElementById("output")?.textContent)`)
	b.Stop()
	b.Want("#output", "begun", "stopped")
	b.WantNo("#output", "never")
	b.Run("linux> cat note")
	b.Want("#output", "kept")

	b.Run("./twice")
	b.Keys("21" + kb.Enter)
	b.Want("#output", "21 twice is 42")
	b.Click("#output button", "End the input")
	b.Want("#output", "exit status 3")

	b.Fill("#command", "draft")
	for _, step := range [][2]string{{kb.ArrowUp, "./twice"}, {kb.ArrowUp, "linux> cat note"}, {kb.ArrowDown, "./twice"}, {kb.ArrowDown, "draft"}} {
		b.Keys(step[0])
		b.wantCommand(step[1])
	}
	b.Fill("#command", "cat ma")
	b.Keys(kb.Tab)
	b.wantCommand("cat main.")
	b.Want("#choices", "main.c main.o")

	b.Example("relocation-x86-64")
	b.Run("ld -e main -o bare main.o sum.o && ./bare")
	b.Want("#output", "entered at main", "nowhere to return to")
	b.Click(".verdict button", "Compare with GNU ld")
	b.Want("#view", "GNU ld comes from a toolchain pack, and there is none here")
}

func TestCompareWithGNULd(t *testing.T) {
	for _, v := range visitors(visitor{}, opposite) {
		t.Run(v.String(), func(t *testing.T) {
			v.Pack = true
			b := open(t, v)
			compare := func() { b.Click(".verdict button", b.Say("Compare with GNU ld", "与 GNU ld 对比")) }
			b.Example("relocation-x86-64")
			b.Run("ld --explain=story.txt -e main -Ttext=0x4004d0 -Tdata=0x601018 -o prog main.o sum.o && rm sum.o")
			ours := b.Content("prog")
			compare()
			b.Want("#view", b.Say("Both linkers accept", "都接受"), b.Say("3 of 3 addresses agree", "3 个地址中有 3 个相同"), "sum 0x4004e8 0x4004e8", "0x601018 0x601018")
			b.Accessible("the comparison")
			b.Snap("compare-" + v.String())
			if b.Content("prog") != ours {
				t.Error("GNU ld wrote over the student's file")
			}

			b.Example("library-order")
			compare()
			b.Want("#view", b.Say("Both linkers refuse", "都拒绝"), "undefined reference to `square'")
			b.Snap("compare-failed-" + v.String())
		})
	}
}

// gcc's ld is glasslink. A compiler that fails to download is tried again, and is then not needed for
// the same source, even after a reload.
func TestTheCompilerIsFetchedCheckedAndSpared(t *testing.T) {
	leaveToTestAll(t)
	t.Parallel()
	pack := servedPack(t)
	var compiler, other string
	for name := range pack.Entries {
		if strings.HasSuffix(name, "/cc1") {
			compiler = pack.BlobOf(name).Name()
		} else if strings.HasSuffix(name, "/stdio.h") {
			other = pack.BlobOf(name).Name()
		}
	}
	var asked atomic.Int32
	b := open(t, visitor{Pack: true, Complaints: []string{"503"}, Host: func(site http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if strings.HasSuffix(r.URL.Path, compiler) {
				switch asked.Add(1) {
				case 1:
					http.Error(w, "busy", http.StatusServiceUnavailable)
					return
				case 2:
					r.URL.Path = "/pack/" + other
				case 4:
					t.Error("the compiler was fetched for a source that it had compiled")
				}
				w = uncached{w}
			}
			site.ServeHTTP(w, r)
		})
	}})
	const line = "gcc -O1 -o prog main.c libvector.a && ./prog"
	for _, cause := range []string{"503", "does not match its hash"} {
		b.Run(line)
		b.Want("#output", "cc1 could not be fetched", cause, "Run the command again")
		b.WantNo("#output", "internal compiler error")
	}
	b.Run(line)
	b.Want(outcome, "Linked prog", "z = [4 6]")
	b.View("compare")
	b.Click("#view button", "Compare with GNU ld") // the object that gcc made has been deleted by now
	b.Want("#view", "Both linkers accept", "vector_add")
	b.View("overview")
	b.Want("#view", "which /tmp/main.o needs")
	b.Snap("compiled")

	b.Reload()
	b.Run(line)
	b.Want("#output", "z = [4 6]")
}

// uncached keeps a response out of the browser's cache, so that the server sees each request for it.
type uncached struct{ http.ResponseWriter }

func (w uncached) WriteHeader(status int) {
	w.Header().Set("Cache-Control", "no-store")
	w.ResponseWriter.WriteHeader(status)
}

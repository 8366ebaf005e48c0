package e2e

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// Frame is the page inside the nth iframe, once that has shown its poster.
func (b *tab) Frame(n int) *tab {
	b.t.Helper()
	name := eval[string](b, `(frame => (frame.scrollIntoView(), frame.src))(document.querySelectorAll("iframe")[%s])`, n)
	b.Until(`document.querySelectorAll("iframe")[%s].contentDocument === null`, n) // it is another origin's by now
	tree, err := chromedp.Call(b.ctx, page.GetFrameTree, cdp.Empty{})
	b.check(err)
	for _, child := range tree.FrameTree.ChildFrames {
		if child.Frame.URL+child.Frame.URLFragment == name {
			world, err := chromedp.Call(b.ctx, page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{FrameID: child.Frame.ID})
			b.check(err)
			inner := &tab{b.visitor, b.t, b.ctx, name, b, n, world.ExecutionContextID}
			inner.Until(`document.documentElement?.dataset.state === "poster"`)
			return inner
		}
	}
	b.t.Fatalf("no frame is at %s", name)
	return nil
}

// Started clicks the poster.
func (b *tab) Started() *tab {
	b.t.Helper()
	b.Click("#poster", "")
	b.Until(`document.documentElement.dataset.state !== "poster"`)
	b.act()
	// The terminal's screen comes later, and moves whatever is below the frame.
	b.Until(`!document.querySelector("[wants-screen]") || ` + screenRows + `?.innerText.includes("]")`)
	return b
}

// blog serves a page from another site, with no header of any use, and opens it.
func blog(t *testing.T, v visitor, body string) *tab {
	host := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `<!doctype html><html lang="en"><meta charset="utf-8"><link rel="icon" href="data:,">`+
			`<style>body { max-width: 50rem; margin: auto } .night { background: #111; color: oklch(0.9 0 0) }</style>`+body)
	}))
	t.Cleanup(host.Close)
	return visit(t, v, strings.Replace(host.URL, "127.0.0.1", "blog.test", 1))
}

const storageBlocked = `for (const name of ["indexedDB", "caches", "localStorage", "BroadcastChannel"])
	Object.defineProperty(window, name, {get() { throw new DOMException("blocked", "SecurityError") }})`

func TestTenElementsOnAnotherSite(t *testing.T) {
	var programs atomic.Int32
	site := address(serveSite(t, visitor{Host: func(http.Handler) http.Handler {
		plain := http.FileServer(http.Dir(siteDir))
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if strings.HasPrefix(r.URL.Path, "/assets/programs-") {
				programs.Add(1)
			}
			w.Header().Set("Cache-Control", "no-store") // the worst that a host can do
			plain.ServeHTTP(w, r)
		})
	}}))
	playground := visit(t, visitor{}, site+"#lesson=clobber&view=layout")
	playground.Click("#share-button", "")
	playground.Click("#share button", "Copy embed code")
	body := playground.Pasted() + `
		<glass-link lesson="library-order" panes="command result resolve" hide-result></glass-link>
		<glass-link lesson="static-library" lang="zh-CN" readonly panes="files, command, source"></glass-link>
		<glass-link command="cat 'a&amp;b.c'; echo 100%" panes="result"><pre data-file="a&amp;b.c">
#include &lt;stdio.h>
a + b</pre></glass-link>
		<iframe src="` + site + `#embed&lesson=clobber&panes=result+layuot" width="100%" height="400"></iframe>`
	for _, options := range []string{``, `step="1" hide-result`, `panes="layout"`, `panes="relocate"`, `panes="provenance"`} {
		body += `<glass-link lesson="relocation-x86-64" ` + options + `></glass-link>`
	}
	programs.Store(0)
	b := blog(t, visitor{Embeds: site, Script: storageBlocked}, body)
	var frames []*tab
	for i := range 10 {
		frames = append(frames, b.Frame(i))
	}
	b.Snap("posters")
	if programs.Load() != 0 {
		t.Error("wasm was fetched before any click")
	}
	for _, frame := range frames {
		frame.Started().WantNo("main", "would not store")
	}
	if n := programs.Load(); n != 1 {
		t.Errorf("the page and the engine were fetched %d times in all", n)
	}

	shared, hidden, fixed, inline, plain := frames[0], frames[1], frames[2], frames[3], frames[4]
	shared.Want("#result", "Linked prog")
	shared.Want("#tabs [aria-current]", "Layout")
	shared.Run("./prog")
	shared.Want("#output", "x = 0x0")
	shared.wantOnScreen("x = 0x0")
	shared.Accessible("an embedding")
	b.Snap("embedded")

	hidden.Want("#view", "square(12)")
	hidden.WantNo("main", "undefined")
	hidden.pointer("#view button", "Show the result")
	b.Snap("embedded-hidden")
	hidden.Click("#view button", "Show the result")
	hidden.Want("#result", "undefined reference to `square'")
	hidden.Click("#result button", "Apply this fix")
	hidden.Want("#result", "Linked prog")
	hidden.wantOnScreen("exit status 0")

	fixed.Click("#command", "")
	fixed.Keys(kb.End + "x" + kb.ArrowUp)
	fixed.Want("#files", "文件", "prog")
	if n := fixed.Count("code-editor, #add, #rename, [aria-label^=删除], .verdict"); n != 0 || !strings.HasSuffix(fixed.Value("#command"), "libmini.a") {
		t.Errorf("read-only, it has %d controls too many, and the line %q", n, fixed.Value("#command"))
	}
	b.Snap("embedded-fixed")
	inline.Want("#output", "#include <stdio.h> a + b 100%")
	plain.Want("#result", "Linked prog", "no pane called “layuot”")
	frames[5].Want("main", "Linked prog", "Provenance")
	frames[5].pointer("#prompt", "")
	b.Snap("embedded-whole")
	frames[6].WantNo("main", "Linked prog")
	frames[6].pointer(".lesson", "")
	b.Snap("embedded-step")
	frames[8].Want("#view", "R_X86_64_PLT32")

	for i, frame := range frames {
		if frame != plain {
			eval[bool](b, `(document.querySelectorAll("iframe")[%s].scrollIntoView(), true)`, i) // out of sight, a frame does not tell its height
			height := eval[int](frame, `document.documentElement.scrollHeight`)
			b.Until(`Math.abs(document.querySelectorAll("iframe")[%s].clientHeight - %s) <= 1`, i, height)
		}
	}
	const isDark = `getComputedStyle(document.body).backgroundColor.match(/\d+/)[0] < 128`
	shared.Until("!(" + isDark + ")")
	eval[bool](b, `document.body.classList.toggle("night")`)
	shared.Until(isDark)
	frames[8].pointer("#view", "")
	b.Snap("embedded-dark")

	if eval[bool](b, `(element => (element.hidden = true, element.checkVisibility()))(document.querySelector("glass-link"))`) {
		t.Error("an element that is hidden shows")
	}
}

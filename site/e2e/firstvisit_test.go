package e2e

import (
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"glasslink/internal/lang"
)

// A gate is a host that holds back an asset until it is opened.
type gate struct {
	asset  string
	opened chan struct{}
	open   func()
}

func holdBack(asset string) *gate {
	opened := make(chan struct{})
	return &gate{asset, opened, sync.OnceFunc(func() { close(opened) })}
}

func (g *gate) host(site http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, "/assets/"+g.asset+"-") {
			select {
			case <-g.opened:
			case <-r.Context().Done():
			}
		}
		site.ServeHTTP(w, r)
	})
}

// clickEarly clicks, and does not wait for the page to answer.
func (b *tab) clickEarly(selector, text string) {
	b.t.Helper()
	perform(b, b.pointer(selector, text))
}

func (b *tab) typeEarly(selector, text string) {
	b.t.Helper()
	eval[bool](b, `(box => (box.focus(), box.select(), true))(document.querySelector(%s))`, selector)
	call(b, input.InsertText, input.InsertTextParams{Text: text})
}

func (b *tab) showsWorkbench() bool {
	return eval[bool](b, `document.querySelector(".app").checkVisibility()`)
}

func TestTheOpeningIsWhatTheEngineThenDraws(t *testing.T) {
	for _, v := range visitors(opposite, visitor{}, visitor{Phone: true}, visitor{Lang: lang.Chinese, Dark: true}) {
		script := holdBack("page")
		v.Host, v.Impatient, v.Rebuilds = script.host, true, true
		b := open(t, v)
		b.Want("#result", b.Say("Linked prog", "prog"))
		b.Want("#view", "libvector.a(add.o)")
		b.Want("#splash", b.Say("Loading", "正在加载"))
		b.Snap("opening-" + v.Lang.Code() + map[bool]string{true: "-phone"}[v.Phone])
		if !takesShortcuts() {
			b.Accessible("the opening")
		}
		const drawing = `[document.title, document.documentElement.lang, command.value,
			...["lesson", "files", "build-bar", "result", "tabs", "view", "terminal", "prompt", "panes"].map(id => document.getElementById(id).innerHTML)].join("\n")`
		before := eval[string](b, drawing)
		script.open()
		b.act()
		if after := eval[string](b, drawing); after != before {
			t.Errorf("the opening was\n%s\nand the engine draws\n%s", before, after)
		}
		b.Snap("opened-" + v.Lang.Code() + map[bool]string{true: "-phone"}[v.Phone])
	}
}

func TestWhatIsDoneBeforeTheEngineComesIsKept(t *testing.T) {
	host := build(t, map[string]string{"picked.txt": "picked\n", "dropped.txt": "dropped\n"}, "true")
	script, engine := holdBack("page"), holdBack("programs")
	b := open(t, visitor{Impatient: true, Host: func(site http.Handler) http.Handler { return script.host(engine.host(site)) }})

	b.clickEarly("code-editor textarea", "")
	eval[bool](b, `document.activeElement.setSelectionRange(0, 0), true`)
	b.press("// ea")
	script.open()
	b.Until(`document.querySelector("code-editor:defined")`)
	b.press("rly ")
	b.clickEarly("#files button", "Remove scale.c")
	b.clickEarly("#share-button", "")
	b.clickEarly("#share-button", "")
	perform(b, chromedp.SetUploadFiles(chromedp.CSS("#add"), host.paths("picked.txt")))
	b.dropEarly(host.paths("dropped.txt")...)
	for _, line := range []string{"sleep 0.1; cat picked.txt dropped.txt > both.txt", "cat both.txt main.c"} {
		b.typeEarly("#command", line)
		b.press(kb.Enter)
	}
	b.clickEarly("#tab-layout", "")
	b.clickEarly("#view .term", "")
	b.typeEarly("#command", "half a li")
	engine.open()
	b.act()

	b.Want("#output", "picked dropped // early ")
	b.WantNo("#files .files", "scale.c")
	b.Want("#share", "Copy")
	if got := b.Value("#command"); got != "half a li" {
		t.Errorf("the Command box holds %q", got)
	}
	if got := b.Value("code-editor"); !strings.HasPrefix(got, "// early ") {
		t.Errorf("the editor holds %q", got)
	}
	if b.Count("#terms :popover-open") != 1 {
		t.Error("the term's entry is not open")
	}
	b.Want("#tabs [aria-current]", "Layout")
	b.WantNoElement("[data-kept]")
}

func TestAnEarlyClickMeansWhatWasOnScreen(t *testing.T) {
	leaveToTestAll(t)
	engine := holdBack("programs")
	b := open(t, visitor{Impatient: true, Host: engine.host})
	b.clickEarly(".ways-in .own button", "")
	b.typeEarly("#command", "echo mine > scale.c")
	b.press(kb.Enter)
	b.clickEarly("#files button", "Remove scale.c")
	eval[string](b, `location.hash = "lesson=library-order"`)
	b.Until(`!document.querySelector(".app").checkVisibility()`)
	engine.open()
	b.act()
	b.Want("#result", "undefined reference")
	b.Example("static-library")
	b.WantNo("#files .files", "scale.c")
	b.Example("")
	b.Want("#files .files", "scale.c")
}

func TestEarlyActionsDoNotWaitForACompilerThatNobodyAskedFor(t *testing.T) {
	leaveToTestAll(t)
	engine := holdBack("programs")
	b := open(t, visitor{Impatient: true, Pack: true, Host: func(site http.Handler) http.Handler {
		return engine.host(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if strings.HasSuffix(r.URL.Path, ".blob") {
				<-r.Context().Done()
				return
			}
			site.ServeHTTP(w, r)
		}))
	}})
	b.Until(`document.querySelector("code-editor:defined")`)
	eval[bool](b, `document.querySelector("code-editor").focus(), true`)
	b.press("// early ")
	b.clickEarly("#start-lesson", "")
	engine.open()
	b.Until(`document.querySelector("article.lesson")`)
}

func TestAnEarlyEditIsNotTakenBackWhileItWaitsForACommand(t *testing.T) {
	leaveToTestAll(t)
	script := holdBack("page")
	b := open(t, visitor{Impatient: true, Rebuilds: true, Host: script.host})
	b.typeEarly("code-editor textarea", "// first")
	b.typeEarly("#command", "sleep 1000")
	b.press(kb.Enter)
	b.typeEarly("code-editor textarea", "// second")
	script.open()
	b.Until(`document.querySelector("code-editor").getAttribute("text") === "// first"`)
	if got := b.Value("code-editor"); got != "// second" {
		t.Errorf("the editor holds %q", got)
	}
}

func TestAPhoneCanTurnToTheEditorBeforeTheEngineComes(t *testing.T) {
	leaveToTestAll(t)
	engine := holdBack("programs")
	b := open(t, visitor{Impatient: true, Phone: true, Rebuilds: true, Host: engine.host})
	b.Until(`document.querySelector("code-editor:defined")`)
	b.clickEarly("#pane-editor", "")
	eval[bool](b, `document.querySelector("code-editor").focus(), true`)
	b.press("// ea")
	engine.open()
	b.act()
	b.Keys("rly ")
	if got := b.Value("code-editor"); !strings.HasPrefix(got, "// early ") {
		t.Errorf("the editor holds %q", got)
	}
	b.Want("#panes [aria-pressed=true]", "Editor")
}

func TestOnlyANewcomerIsShownTheOpening(t *testing.T) {
	var held atomic.Pointer[gate]
	held.Store(holdBack("page"))
	b := open(t, visitor{Impatient: true, Fragment: "#lesson=library-order", Host: func(site http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			held.Load().host(site).ServeHTTP(uncached{w}, r)
		})
	}})
	wantOnlyTheSplash := func(b *tab, who string) {
		if b.showsWorkbench() || b.Count("#result *") > 0 {
			t.Errorf("%s is shown:\n%s", who, b.Text("body"))
		}
	}
	wantOnlyTheSplash(b, "a visitor to a lesson's address")
	held.Load().open()
	b.act()
	b.Want("#result", "undefined reference")

	held.Store(holdBack("page"))
	b.url, _, _ = strings.Cut(b.url, "#")
	returning := b.another()
	wantOnlyTheSplash(returning, "a returning student")

	for _, fragment := range []string{"#share=abc", "#embed"} {
		wantOnlyTheSplash(visit(t, b.visitor, b.url+fragment), "a newcomer at "+fragment)
	}
}

func TestAnEngineThatDoesNotLoadIsSaidAloud(t *testing.T) {
	b := open(t, visitor{Fragment: "#page=course", Complaints: []string{"404"}, Host: func(site http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			r.URL.Path = strings.Replace(r.URL.Path, "programs-", "absent-", 1)
			site.ServeHTTP(w, r)
		})
	}})
	b.Want("#splash", "could not run", "无法运行", "HTTP 404", "Try again")
}

func TestAFailedDownloadCanBeTriedAgain(t *testing.T) {
	leaveToTestAll(t)
	var failing atomic.Value // the asset that fails
	failing.Store("page")
	b := open(t, visitor{Unpacks: true, Complaints: []string{"502", "assets/page-"}, Host: func(site http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			switch asset := failing.Load().(string); {
			case asset == "damaged" && strings.HasPrefix(r.URL.Path, "/assets/programs-"):
				_, _ = w.Write([]byte("<h1>Sign in to the campus network</h1>"))
			case strings.HasPrefix(r.URL.Path, "/assets/"+asset+"-"):
				http.Error(w, "down", http.StatusBadGateway)
			default:
				site.ServeHTTP(w, r)
			}
		})
	}})
	b.Want("#splash", "a download failed", "assets/page-")
	b.typeEarly("#command", "echo kept")
	b.press(kb.Enter)
	for _, step := range [][2]string{{"programs", "HTTP 502"}, {"damaged", "assets/programs-"}} {
		failing.Store(step[0])
		b.Click("#retry", "")
		b.Want("#splash", "a download failed", step[1])
	}
	b.Snap("download-failed")
	failing.Store("library-order")
	b.Click("#retry", "")
	b.Want("#output", "kept")

	b.Example("library-order")
	b.Want("[role=alert]", "could not be fetched (HTTP 502)")
	failing.Store("nothing")
	b.Click("[role=alert] button", "Try again")
	b.Want("#result", "undefined reference")

	// The next load does not unpack: it would fail if it tried.
	b.Until(`(caches.open("glasslink unpacked " + location.pathname).then(cache => cache.keys()).then(keys => globalThis.keptPrograms = keys.length), globalThis.keptPrograms === 2)`)
	failing.Store("damaged")
	call(b, network.ClearBrowserCache, cdp.Empty{})
	b.Reload()
	b.Want("#result", "undefined reference")
}

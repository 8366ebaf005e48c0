package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"glasslink/internal/lang"
	"glasslink/internal/matrix"
	"glasslink/internal/server"
)

// subPath is where the tests mount the site, so that each also shows that it works under one.
const subPath = "/course/week-7"

// patience bounds a wait that should end. It is no measure of speed.
const patience = 2 * time.Minute

var languages = []lang.Lang{lang.English, lang.Chinese}

// visitor describes the browser that opens the page. The zero value is English, light and 1366x768.
type visitor struct {
	Lang        lang.Lang
	Dark, Phone bool
	Pack        bool                                 // the site has a toolchain pack
	Rebuilds    bool                                 // "Rebuild as I type" is left on
	Fragment    string                               // of the address, with its #
	Embeds      string                               // the site that the page, another site's, has in its frames
	Unpacks     bool                                 // the browser unpacks the programs itself, even under make test
	Engine      func(program []byte) []byte          // changes the engine on its way
	Impatient   bool                                 // the page is used as soon as it has asked for its larger script
	Script      string                               // runs before the page's own
	Host        func(site http.Handler) http.Handler // stands between the browser and the site
	Complaints  []string                             // texts of the console errors that the test expects
}

// opposite has the other language, theme and size of screen.
var opposite = visitor{Lang: lang.Chinese, Dark: true, Phone: true}

// visitors gives the usual visitor of a long test, and under make test-all the others too.
func visitors(usual visitor, others ...visitor) []visitor {
	if !matrix.Whole {
		others = nil
	}
	return append([]visitor{usual}, others...)
}

// tab is the page, open. Its methods fail the test, and those that act wait for the page to settle.
type tab struct {
	visitor
	t   testing.TB
	ctx context.Context
	url string

	// For the page inside an iframe: the tab around it, and where scripts run.
	outer *tab
	index int
	world runtime.ExecutionContextID
}

// open loads the page with empty storage. Any error in its console, which is also where a
// breach of the Content-Security-Policy shows, fails the test. So does the engine's fault
// notice, however briefly it is shown.
func open(t testing.TB, v visitor) *tab {
	t.Helper()
	return visit(t, v, address(serveSite(t, v))+v.Fragment)
}

// visit loads any address with empty storage.
func visit(t testing.TB, v visitor, url string) *tab {
	t.Helper()
	if !v.Pack {
		v.Complaints = append(v.Complaints, "pack/manifest.json")
	}
	return (&tab{visitor: v, t: t, ctx: chromium, url: url}).another(chromedp.WithNewBrowserContext())
}

func address(site *httptest.Server) string { return site.URL + subPath + "/" }

func serveSite(t testing.TB, v visitor) *httptest.Server {
	t.Helper()
	files := http.NewServeMux()
	files.Handle("/", server.Site(os.DirFS(siteDir)))
	if v.Engine != nil || !v.Unpacks && takesShortcuts() {
		serveUnpacked(t, files, v.Engine)
	}
	if v.Pack {
		dir, err := packDir()
		if err != nil {
			t.Fatal(err)
		}
		files.Handle("/pack/", http.StripPrefix("/pack", server.Site(os.DirFS(dir))))
	}
	site := http.Handler(files)
	if v.Host != nil {
		site = v.Host(site)
	}
	host := httptest.NewServer(http.StripPrefix(subPath, site))
	t.Cleanup(host.Close)
	return host
}

// another opens the page again in the same browser profile.
func (b *tab) another(options ...chromedp.ContextOption) *tab {
	b.t.Helper()
	ctx, closeTab := chromedp.NewContext(b.ctx, options...)
	b = &tab{visitor: b.visitor, t: b.t, ctx: ctx, url: b.url}
	b.watchRequests()
	b.watchConsole(closeTab)

	width, height, scheme := int64(1366), int64(768), "light"
	if b.Phone {
		width, height = 390, 844
	}
	if b.Dark {
		scheme = "dark"
	}
	accepted := map[lang.Lang]string{lang.English: "en-GB", lang.Chinese: "zh-CN"}[b.Lang]
	call(b, emulation.SetUserAgentOverride, emulation.SetUserAgentOverrideParams{UserAgent: "glasslink tests", AcceptLanguage: accepted})
	call(b, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}})
	call(b, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: watchForFaults("console.error") + b.switches() + b.Script})
	if b.Impatient {
		perform(b, chromedp.EmulateViewport(width, height))
		call(b, page.Navigate, page.NavigateParams{URL: b.url})
		b.Until(`globalThis.glasslinkEarly && document.querySelector("script[src*=page-]")`)
	} else {
		b.act(chromedp.EmulateViewport(width, height), chromedp.Navigate(b.url))
	}
	return b
}

// switches is a script that turns "Rebuild as I type" off, unless the visitor wants it. A rebuild would race
// with a test that edits a file and then looks at the page.
func (v visitor) switches() string {
	if v.Rebuilds {
		return ""
	}
	return `;new MutationObserver((_, observer) => {
		const toggle = document.getElementById("auto-build");
		if (toggle) observer.disconnect();
		if (toggle?.ariaChecked === "true") toggle.click();
	}).observe(document, {childList: true, subtree: true});`
}

// watchRequests fails the test if the page asks any other origin for anything.
func (b *tab) watchRequests() {
	origin := func(address string) string {
		u, _ := url.Parse(address)
		return u.Scheme + "://" + u.Host
	}
	allowed := []string{origin(b.url), origin(b.Embeds), "blob://", "data://"}
	requests, strays := chromedp.Events(b.ctx, network.RequestWillBeSent), make(chan []string)
	go func() {
		var addresses []string
		for event, err := range requests {
			if err != nil {
				break
			}
			if !slices.Contains(allowed, origin(event.Request.URL)) {
				addresses = append(addresses, event.Request.URL)
			}
		}
		strays <- addresses
	}()
	b.t.Cleanup(func() { // after watchConsole's, which closes the tab
		for _, address := range <-strays {
			b.t.Errorf("the page asked another origin for %s", address)
		}
	})
}

func (b *tab) watchConsole(closeTab func()) {
	messages, unexpected := chromedp.Console(b.ctx), make(chan []string)
	go func() {
		var texts []string
		for m, err := range messages {
			if err != nil {
				break
			}
			expected := false
			for _, complaint := range b.Complaints {
				expected = expected || strings.Contains(m.Text+m.URL, complaint)
			}
			if (m.Type == "error" || m.IsException()) && !expected || strings.Contains(m.Text, faultShown) {
				texts = append(texts, m.Text+" "+m.URL)
			}
		}
		unexpected <- texts
	}()
	b.t.Cleanup(func() {
		closeTab()
		for _, text := range <-unexpected {
			b.t.Errorf("in the console: %s", text)
		}
	})
}

func (b *tab) check(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

// call sends one command of the DevTools protocol.
func call[P, R any](b *tab, command cdp.Command[P, R], params P) {
	b.t.Helper()
	_, err := chromedp.Call(b.ctx, command, params)
	b.check(err)
}

func perform[T any](b *tab, action chromedp.Action[T]) T {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	b.check(err)
	return result
}

// eval gives the value of a script, in which each %s stands for one of args as JSON.
func eval[T any](b *tab, script string, args ...any) T {
	b.t.Helper()
	quoted := make([]any, len(args))
	for i, arg := range args {
		text, err := json.Marshal(arg)
		b.check(err)
		quoted[i] = text
	}
	return perform(b, chromedp.Evaluate[T](fmt.Sprintf(script, quoted...), chromedp.EvalAwaitPromise,
		func(p *runtime.EvaluateParams) { p.ContextID = b.world }))
}

// Until waits for a condition, written as for eval.
func (b *tab) Until(condition string, args ...any) {
	b.t.Helper()
	for start := time.Now(); !eval[bool](b, "Boolean("+condition+")", args...); time.Sleep(min(5*time.Millisecond+time.Since(start)/8, time.Second/4)) {
		if time.Since(start) > patience {
			b.t.Fatalf("never true: %s %v\nThe page reads:\n%s", condition, args, b.Text("body"))
		}
	}
}

// act does some steps, then waits until the page has nothing left to do.
func (b *tab) act(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	perform(b, chromedp.Steps(steps...))
	b.Until(`!["loading", "working"].includes(document.documentElement.dataset.state)`)
}

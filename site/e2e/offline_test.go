package e2e

import (
	"bytes"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"glasslink/internal/server"
)

// KeepOffline presses the button, and waits until the work has ended either way.
func (b *tab) KeepOffline(label string) {
	b.t.Helper()
	b.Until(`document.getElementById("offline")?.textContent.includes(%s)`, label)
	b.Click("#offline", "")
	b.Until(`document.querySelector("#offline .icon, [role=alert]")`)
}

func TestItCompilesLinksAndRunsWithTheServerStopped(t *testing.T) {
	leaveToTestAll(t)
	t.Parallel()
	site := serveSite(t, visitor{Host: func(http.Handler) http.Handler { return server.Site(os.DirFS(wholeSite(t))) }})
	b := visit(t, visitor{Pack: true}, address(site))
	b.Until(`/Keep for offline use \(\d\d+\.\d MB\)/.test(document.body.textContent)`)
	eval[bool](b, `new MutationObserver(() => globalThis.sawProgress ||= document.querySelector("#offline progress")?.value > 0)
		.observe(document.body, {subtree: true, attributes: true, childList: true}), true`)
	b.KeepOffline("Keep")
	b.Until("sawProgress")
	b.Want("#offline", "Works offline")
	obstacles, err := chromedp.Call(b.ctx, page.GetInstallabilityErrors, cdp.Empty{})
	b.check(err)
	for _, obstacle := range obstacles.InstallabilityErrors {
		if obstacle.ErrorID != "in-incognito" { // as every test's profile is
			t.Errorf("it cannot be installed: %s", obstacle.ErrorID)
		}
	}

	site.CloseClientConnections()
	site.Close()
	call(b, network.ClearBrowserCache, cdp.Empty{})
	b = b.another()
	b.Want("#offline", "Works offline")
	b.Run(`echo 'int puts(const char *); int main(void) { puts("no server"); }' > a.c && gcc a.c && ./a.out`)
	b.Want("#result", "Linked a.out")
	b.wantOnScreen("no server [exit status 0]")
}

// laterBuild copies the site as a later build: its worker differs, and so does the page that names it.
func laterBuild(t *testing.T) string {
	dir := t.TempDir()
	f := folder{t, dir}
	f.sh("cp -R " + siteDir + "/. . && mv assets/worker-*.js assets/worker-later.js")
	index, err := os.ReadFile(filepath.Join(dir, "index.html"))
	if err == nil {
		index = regexp.MustCompile(`worker-\w+\.js`).ReplaceAll(index, []byte("worker-later.js"))
		err = os.WriteFile(filepath.Join(dir, "index.html"), bytes.Replace(index, []byte(`"id":"`), []byte(`"id":"later`), 1), 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestNoTabMixesTwoDeploys(t *testing.T) {
	const (
		first = iota
		later
		laterButBroken
		down
	)
	var deploy atomic.Int32
	laterSite := server.Site(os.DirFS(laterBuild(t)))
	b := open(t, visitor{Unpacks: true, Complaints: []string{"licenses.txt"}, Host: func(firstSite http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			switch now := deploy.Load(); {
			case now == first:
				firstSite.ServeHTTP(w, r)
			case now == down, now == laterButBroken && strings.HasSuffix(r.URL.Path, "licenses.txt"):
				http.Error(w, "down", http.StatusBadGateway)
			default:
				laterSite.ServeHTTP(w, r)
			}
		})
	}})
	isLater := func() bool {
		b.Want("#result", "Linked prog")
		files := eval[string](b, `performance.getEntriesByType("resource").map(r => r.name).join()`)
		named := eval[bool](b, `document.getElementById("build").textContent.includes("later")`)
		if strings.Contains(files, "worker-later") != named {
			t.Errorf("the page is the later one: %v; it loaded %s", named, files)
		}
		return named
	}
	b.KeepOffline("Keep")

	deploy.Store(laterButBroken)
	b.Reload()
	if !isLater() {
		t.Error("online, the page is the stored one")
	}
	b.KeepOffline("Update the offline copy")
	b.Want("[role=alert]", "not complete", "HTTP 502")
	deploy.Store(down)
	b.Reload()
	if isLater() {
		t.Error("half an update replaced the whole copy")
	}

	deploy.Store(later)
	b.Reload()
	b.KeepOffline("Update the offline copy")
	deploy.Store(down)
	b.Reload()
	if !isLater() {
		t.Error("the update is not what is served offline")
	}
	b.Example("library-order")
	b.Want("#result", "undefined reference")
}

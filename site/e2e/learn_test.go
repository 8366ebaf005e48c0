package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"

	"glasslink/internal/learn"
	"glasslink/internal/server"
	"glasslink/internal/sitebuild"
)

// siteWithPages builds a site that has the static pages.
func siteWithPages(t *testing.T) http.Handler {
	pack, err := packDir()
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	pages, err := learn.Build(os.DirFS(checkout+"/docs"), os.DirFS(pack))
	if err == nil {
		err = pages.Write(filepath.Join(dir, sitebuild.PagesFolder))
	}
	if err == nil {
		err = sitebuild.Build(checkout, dir, hastyBrotli)
	}
	if err != nil {
		t.Fatal(err)
	}
	return server.Site(os.DirFS(dir))
}

func TestAnErrorLeadsToItsPageAndBack(t *testing.T) {
	leaveToTestAll(t)
	t.Parallel()
	files := siteWithPages(t)
	v := opposite
	v.Host = func(http.Handler) http.Handler { return files }
	site := address(serveSite(t, v))
	b := visit(t, v, site)
	b.Until(`document.getElementById("offline")`)
	eval[bool](b, `document.getElementById("offline").click(), true`)
	b.Until(`navigator.serviceWorker.controller`)

	follow := func(selector string) {
		b.Until(`document.querySelector(%s)`, selector)
		b.act(chromedp.Navigate(eval[string](b, `document.querySelector(%s).href`, selector)))
	}
	b.Run("ld -o prog")
	follow("#result .to-page")
	b.Want("main", "no-input-files", "命令行上没有给出任何文件")
	b.Accessible("an error's page")
	follow(".open a")
	b.Until(`document.querySelector("#result .problem")?.textContent.includes("no-input-files")`)

	for _, name := range []string{"errors/library-not-loaded", "errors/index", "glossary", "index", "rom-and-ram", "merging"} {
		b.act(chromedp.Navigate(site + "learn/zh/" + name + ".html"))
		b.Accessible(name)
		b.Snap("learn-" + filepath.Base(name))
	}
	step := b.Text("#step-2 > h2")
	follow("#step-2 .try a")
	b.Until(`%s.endsWith(document.querySelector(".lesson h2")?.textContent)`, step)
}

package e2e

import (
	"context"
	"flag"
	"log"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"

	"glasslink/internal/matrix"
	"glasslink/internal/sitebuild"
	"glasslink/internal/toolchain"
	"glasslink/internal/toolchain/host"
	"glasslink/internal/training"
)

const checkout = "../.."

// hastyBrotli takes a second and has a release's window, but leaves the programs two fifths larger than a release's.
// make dist checks the sizes at the best.
const hastyBrotli = 4

var (
	snapshots = flag.String("snapshots", "", "write the tests' screenshots to this `folder`")

	siteDir  string          // the built site
	chromium context.Context // the one browser
)

// packDir holds a pack of this machine's toolchain, made when a test first asks for it. It is a copy with
// translations, since other packages' tests make the first one again. make test trains the compilers only briefly.
var packDir = sync.OnceValues(func() (string, error) {
	const made = checkout + "/build/pack"
	dir, cache, lines := filepath.Join(filepath.Dir(siteDir), "pack"), checkout+"/build/translated", training.Whole()
	if takesShortcuts() {
		cache, lines = cache+"-briefly", training.Brief()
	}
	if _, err := host.MakePack(made); err != nil {
		return "", err
	}
	if err := host.CopyPack(made, dir); err != nil {
		return "", err
	}
	return dir, training.Install(checkout, cache, dir, lines)
})

// servedPack opens the pack in packDir.
func servedPack(t *testing.T) *toolchain.Pack {
	t.Helper()
	dir, err := packDir()
	if err != nil {
		t.Fatal(err)
	}
	pack, err := host.OpenPack(dir)
	if err != nil {
		t.Fatal(err)
	}
	return pack
}

func TestMain(m *testing.M) {
	flag.Parse()
	if err := withSiteAndBrowser(func() { m.Run() }); err != nil {
		log.Fatal(err)
	}
}

func withSiteAndBrowser(runTests func()) error {
	dir, err := os.MkdirTemp("", "glasslink-e2e")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	siteDir = filepath.Join(dir, "site")
	if err := sitebuild.Build(checkout, siteDir, hastyBrotli); err != nil {
		return err
	}

	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		// Names under .test are other sites, reached over plain HTTP. No other name leads anywhere.
		chromedp.Flag("host-resolver-rules", "MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.Flag("no-proxy-server", true),
		// Each new profile would otherwise load pages for a toolbar that nobody sees.
		chromedp.Flag("disable-features", "Translate,InitialWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIReloadButton,PreloadTopChromeWebUI,SpareRendererForSitePerProcess"),
		// One session of the DevTools protocol then reaches into every frame.
		chromedp.Flag("disable-site-isolation-trials", true))
	if takesShortcuts() {
		// V8 would optimise much of the engine in each new tab, and most tabs close before they gain by it.
		// With 40 times its usual budget it optimises only what is truly hot, such as the interpreter.
		options = append(options, chromedp.Flag("js-flags", "--wasm-tiering-budget=500000000"))
	}
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // Chromium does not start as root otherwise
	}
	if path := os.Getenv("CHROMIUM"); path != "" {
		options = append(options, chromedp.ExecPath(path))
	}
	allocator, endAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	defer endAllocator()
	var endBrowser func()
	chromium, endBrowser = chromedp.NewContext(allocator)
	defer endBrowser()
	if err := chromedp.Do(chromium); err != nil {
		return err
	}
	runTests()
	return nil
}

// takesShortcuts says that the tests spare the browser some work that a user's does. make test-all and the benchmarks do not.
func takesShortcuts() bool { return !matrix.Whole && flag.Lookup("test.bench").Value.String() == "" }

// leaveToTestAll skips a long test under make test. Quicker tests, most of them native, cover its ground there.
func leaveToTestAll(t *testing.T) {
	if !matrix.Whole {
		t.Skip("make test-all runs it")
	}
}

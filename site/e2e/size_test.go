package e2e

import (
	"flag"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"glasslink/internal/lang"
)

func TestTheSizeView(t *testing.T) {
	t.Parallel()
	for _, v := range visitors(visitor{}, visitor{Lang: lang.Chinese, Dark: true}, visitor{Phone: true, Dark: true}, visitor{Phone: true, Lang: lang.Chinese}) {
		b := open(t, v)
		look := func(name string) {
			b.Accessible(name)
			b.Snap("size-" + name + "-" + v.String())
		}
		b.Example("static-library")
		b.Run("ld --explain=prog.record -o prog crt0.o main.o libvector.a libmini.a")
		b.View("size")
		look("whole")

		// The keyboard goes into a tile, and is left on the way out.
		b.act(chromedp.Focus(chromedp.CSS(`.treemap button[aria-label^="libmini.a"]`)))
		b.Keys(kb.Enter)
		b.Until(`document.activeElement.matches(".crumbs [aria-current]") && document.activeElement.textContent === "libmini.a"`)
		b.Fill("#size-ask", "vector_add")
		b.Keys(kb.Enter)
		b.Want(".why", "_start", "→ main", "→ vector_add")
		b.Want(".treemap .selected", "vector_add")
		look("why")

		b.Run("ld -o prog crt0.o main.o --whole-archive libvector.a --no-whole-archive libmini.a")
		b.Choose("#size-against", "/previous")
		b.Want("#size-changes", "--whole-archive", "libvector.a(scale.o)")
		look("changes")

		b.Add(b.Download("prog.record"))
		b.Reload()
		b.Want("#view", b.Say("This is a saved record", "这是一份保存的链接记录"), "libvector.a")
	}
}

var savedRecord = flag.String("record", "", "the saved record that BenchmarkASavedRecord opens")

// BenchmarkASavedRecord adds a record to an empty workspace, divides it in each way, asks about main, and reloads.
func BenchmarkASavedRecord(b *testing.B) {
	if *savedRecord == "" {
		b.Skip("It needs -record FILE.")
	}
	for b.Loop() {
		page := open(b, visitor{Script: gauge, Host: beforeTheWorker(gauge)})
		page.Example("")
		timed := func(name string, step func()) {
			start := time.Now()
			step()
			page.Want(".answers", "Total")
			reportMilliseconds(b, time.Since(start), name+"-ms")
		}
		timed("add", func() { page.Add(*savedRecord) })
		for _, by := range []string{"Member", "Section", "Symbol", "Template", "Library"} {
			timed(by, func() { page.Click("#view .switch button", by) })
		}
		page.Fill("#size-ask", "main")
		timed("why", func() { page.Keys(kb.Enter) })
		b.ReportMetric(eval[[]float64](page, "memories()")[0]/1e6, "engine-MB")
		timed("reload", page.Reload)
	}
	b.ReportMetric(0, "ns/op")
}

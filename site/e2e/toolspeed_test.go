package e2e

import (
	"cmp"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/systeminfo"
	"github.com/chromedp/chromedp"
)

// helloSource differs with n, so that no compile is answered from the cache.
func helloSource(n int) string {
	return fmt.Sprintf("#include <stdio.h>\nint main(void) { puts(\"hello %d\"); }\n", n)
}

// A cost is the time that work took by the clock, and on the processors.
type cost struct{ wall, cpu time.Duration }

func (c cost) plus(other cost) cost { return cost{c.wall + other.wall, c.cpu + other.cpu} }

// renderer is the process that holds the page and its worker: the busiest of its kind.
func (b *tab) renderer() *systeminfo.ProcessInfo {
	all, err := chromedp.CallBrowser(b.ctx, systeminfo.GetProcessInfo, cdp.Empty{})
	b.check(err)
	renderers := slices.DeleteFunc(all.ProcessInfo, func(p *systeminfo.ProcessInfo) bool { return p.Type != "renderer" })
	return slices.MaxFunc(renderers, func(a, b *systeminfo.ProcessInfo) int { return cmp.Compare(a.CPUTime, b.CPUTime) })
}

// peakMB is the most memory that the renderer has had resident, less Chromium's own program
// and data files, which all tabs share.
func (b *tab) peakMB() float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", b.renderer().ID))
	b.check(err)
	megabytes := func(field string) float64 {
		kibibytes, err := strconv.ParseFloat(string(regexp.MustCompile(field + `:\s*(\d+)`).FindSubmatch(status)[1]), 64)
		b.check(err)
		return kibibytes * 1024 / 1e6
	}
	return megabytes("VmHWM") - megabytes("RssFile")
}

// timed runs a line that must succeed, from the press of Run until the page has drawn the result.
func (b *tab) timed(line string) cost {
	b.Fill("#command", line)
	before := b.renderer().CPUTime
	milliseconds := eval[float64](b, `new Promise(done => {
		const root = document.documentElement, start = performance.now();
		const watcher = new MutationObserver(() => root.dataset.state === "ready" && (watcher.disconnect(), done(performance.now() - start)));
		watcher.observe(root, {attributeFilter: ["data-state"]});
		document.querySelector("[data-submit=command]").click();
	})`)
	seconds := b.renderer().CPUTime - before
	b.Want("#output", "exit status 0")
	return cost{time.Duration(milliseconds * 1e6), time.Duration(seconds * 1e9)}
}

func (f folder) timed(line string) cost {
	words := strings.Fields(line)
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Dir = f.dir
	start := time.Now()
	if err := cmd.Run(); err != nil {
		f.t.Fatalf("%s: %v", line, err)
	}
	return cost{time.Since(start), cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()}
}

type countingWriter struct {
	http.ResponseWriter
	sent *atomic.Int64
}

func (w countingWriter) Write(data []byte) (int, error) {
	w.sent.Add(int64(len(data)))
	return w.ResponseWriter.Write(data)
}

func reportMilliseconds(b *testing.B, d time.Duration, unit string) {
	b.ReportMetric(d.Seconds()*1000, unit)
}

// BenchmarkCompileInChromium compiles a hello with stdio.h in the page and on the host in turn.
// The first compile is apart: it downloads the compiler. So is the first after a reload, which
// finds the files in the browser's cache and has to decode their code again.
func BenchmarkCompileInChromium(b *testing.B) {
	const compile, compiles = "gcc -Og -c hello.c", 50
	var sent atomic.Int64
	page := open(b, visitor{Pack: true, Host: func(site http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { site.ServeHTTP(countingWriter{w, &sent}, r) })
	}})
	page.Example("")
	edits := 0
	edit := func() folder {
		edits++
		host := build(b, map[string]string{"hello.c": helloSource(edits)}, "")
		page.Add(host.paths("hello.c")...)
		return host
	}
	edit()
	sent.Store(0)
	page.timed(compile)
	downloaded, firstPeak := sent.Load(), page.peakMB()

	var native, inPage cost
	var halfwayPeak float64
	for b.Loop() {
		for n := 1; n <= compiles; n++ {
			native = native.plus(edit().timed(compile))
			inPage = inPage.plus(page.timed(compile))
			if n == compiles/2 {
				halfwayPeak = page.peakMB()
			}
		}
	}
	lastPeak := page.peakMB()
	page.Reload()
	edit()
	reloaded := page.timed(compile)

	runs := time.Duration(b.N * compiles)
	b.ReportMetric(0, "ns/op")
	reportMilliseconds(b, native.wall/runs, "native-ms")
	reportMilliseconds(b, inPage.wall/runs, "page-ms")
	b.ReportMetric(float64(inPage.wall)/float64(native.wall), "x-native")
	b.ReportMetric(float64(inPage.cpu)/float64(native.cpu), "x-native-cpu")
	reportMilliseconds(b, reloaded.wall, "reloaded-ms")
	reportMilliseconds(b, reloaded.cpu, "reloaded-cpu-ms")
	reportMilliseconds(b, inPage.cpu/runs, "page-cpu-ms")
	b.ReportMetric(float64(downloaded)/1e6, "download-MB")
	b.ReportMetric(firstPeak, "peak-MB-after-1")
	b.ReportMetric(halfwayPeak, "peak-MB-after-25")
	b.ReportMetric(lastPeak, "peak-MB-after-50")
}

// BenchmarkDynamicHelloInChromium runs a program that is linked with libc.so.6, whose files the
// browser has cached: first after a reload, and then again and again.
func BenchmarkDynamicHelloInChromium(b *testing.B) {
	page := open(b, visitor{Pack: true})
	page.Example("")
	page.Add(build(b, map[string]string{"hello.c": helloSource(0)}, "gcc -o hello hello.c").paths("hello")...)
	page.timed("./hello")
	const rounds = 10
	var first, again cost
	for b.Loop() {
		for range rounds {
			page.Reload()
			first = first.plus(page.timed("./hello"))
			again = again.plus(page.timed("./hello"))
		}
	}
	page.Want("#output", "hello 0")
	runs := time.Duration(b.N * rounds)
	b.ReportMetric(0, "ns/op")
	reportMilliseconds(b, first.wall/runs, "reloaded-ms")
	reportMilliseconds(b, first.cpu/runs, "reloaded-cpu-ms")
	reportMilliseconds(b, again.wall/runs, "again-ms")
	reportMilliseconds(b, again.cpu/runs, "again-cpu-ms")
}

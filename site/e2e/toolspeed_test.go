package e2e

import (
	"cmp"
	"flag"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/systeminfo"
	"github.com/chromedp/chromedp"
)

// helloSource differs with n, so that no compile is answered from the cache.
func helloSource(n int) string {
	return fmt.Sprintf("#include <stdio.h>\nint main(void) { puts(\"hello %d\"); }\n", n)
}

// A cost is the time that work took by the clock, and on the processors.
type cost struct{ wall, cpu time.Duration }

func (c cost) String() string {
	return fmt.Sprintf("%d/%d", c.wall.Milliseconds(), c.cpu.Milliseconds())
}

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

// timeCommand presses Run, and gives the milliseconds until the page is idle again.
const timeCommand = `new Promise(done => {
	const root = document.documentElement, start = performance.now();
	const watcher = new MutationObserver(() => root.dataset.state === "ready" && (watcher.disconnect(), done(performance.now() - start)));
	watcher.observe(root, {attributeFilter: ["data-state"]});
	document.querySelector("[data-submit=command]").click();
})`

// timed runs a line that must succeed, from the press of Run until the page has drawn the result.
func (b *tab) timed(line string) cost {
	b.Fill("#command", line)
	before := b.renderer().CPUTime
	milliseconds := eval[float64](b, timeCommand)
	seconds := b.renderer().CPUTime - before
	b.Want("#output", "exit status 0")
	return cost{time.Duration(milliseconds * 1e6), time.Duration(seconds * 1e9)}
}

func (f folder) timed(line string) cost {
	cmd := exec.Command("sh", "-c", line)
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

// A timedProgram is one that the compilers were not trained on. Its source differs with n.
type timedProgram struct {
	language, file, line string
	source               func(n int) string
}

func timedPrograms() []timedProgram {
	return []timedProgram{
		{"C", "hello.c", "gcc -Og -o hello hello.c && ./hello", helloSource},
		{"C++", "hello.cpp", "g++ -Og -o hello hello.cpp && ./hello", func(n int) string {
			return fmt.Sprintf(`#include <iostream>
#include <vector>
int main() {
    std::vector<int> squares;
    for (int i = 0; i < 3; i++) squares.push_back(i * i);
    std::cout << "hello %d";
    for (int square : squares) std::cout << ' ' << square;
    std::cout << std::endl;
}
`, n)
		}},
	}
}

// A timedPage is what the benchmark of compiling needs from a browser.
type timedPage interface {
	Add(paths ...string)
	Reload()
	timed(line string) cost
}

// compareCompiles builds and runs a program in the page and on the host in turn, after an edit each time. The first
// build is apart, since it downloads the compiler. So are those after a reload, which find it in the browser's cache.
func compareCompiles(b *testing.B, page timedPage, p timedProgram, rounds int, afterRound func(n int)) {
	edits := 0
	edit := func() folder {
		edits++
		host := build(b, map[string]string{p.file: p.source(edits)}, "")
		page.Add(host.paths(p.file)...)
		return host
	}
	edit()
	page.timed(p.line)
	afterRound(0)
	var native, inPage, reloaded []cost
	for b.Loop() {
		for n := 1; n <= rounds; n++ {
			native, inPage = append(native, edit().timed(p.line)), append(inPage, page.timed(p.line))
			afterRound(n)
		}
	}
	for range 3 {
		page.Reload()
		edit()
		reloaded = append(reloaded, page.timed(p.line))
	}
	b.Log("wall/CPU ms after an edit:", inPage, "after a reload:", reloaded)
	wall := func(c cost) time.Duration { return c.wall }
	b.ReportMetric(0, "ns/op")
	reportMilliseconds(b, median(native, wall), "native-ms")
	reportMilliseconds(b, median(inPage, wall), "page-ms")
	b.ReportMetric(float64(median(inPage, wall))/float64(median(native, wall)), "x-native")
	reportMilliseconds(b, inPage[0].wall, "second-ms")
	reportMilliseconds(b, median(reloaded, wall), "reloaded-ms")
}

var compiles = flag.Int("compiles", 50, "how many `times` the benchmarks in Chromium compile")

func BenchmarkCompileInChromium(b *testing.B) {
	for _, p := range timedPrograms() {
		b.Run(p.language, func(b *testing.B) {
			var sent atomic.Int64
			page := open(b, visitor{Pack: true, Host: func(site http.Handler) http.Handler {
				return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { site.ServeHTTP(countingWriter{w, &sent}, r) })
			}})
			page.Example("")
			call(page, network.Disable, cdp.Empty{}) // or DevTools would keep a copy of each download
			sent.Store(0)
			figures := map[string]float64{}
			compareCompiles(b, page, p, *compiles, func(n int) {
				if n == 0 {
					figures["download-MB"] = float64(sent.Load()) / 1e6
				} else if n == 1 || n == *compiles/2 || n == *compiles {
					figures[fmt.Sprint("peak-MB-after-", n)] = page.peakMB()
				}
			})
			for unit, figure := range figures {
				b.ReportMetric(figure, unit)
			}
		})
	}
}

func (f *firefox) Add(paths ...string) {
	f.on("#add", "ElementSendKeys", strings.Join(paths, "\n"))
	f.await(filepath.Base(paths[0]))
}

func (f *firefox) Reload() {
	f.do("Refresh", map[string]any{})
	f.await("hello")
}

func (f *firefox) timed(line string) cost {
	f.on("#command", "ElementClear", "")
	f.on("#command", "ElementSendKeys", line)
	milliseconds := f.script("return " + timeCommand).(float64)
	f.await("exit status 0")
	return cost{wall: time.Duration(milliseconds * 1e6)}
}

func BenchmarkCompileInFirefox(b *testing.B) {
	for _, p := range timedPrograms() {
		b.Run(p.language, func(b *testing.B) {
			f := startFirefox(b)
			f.do("SetTimeouts", map[string]any{"script": 300_000})
			f.do("Navigate", map[string]any{"url": address(serveSite(b, visitor{Pack: true}))})
			f.await("Linked prog")
			compareCompiles(b, f, p, 11, func(int) {})
		})
	}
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

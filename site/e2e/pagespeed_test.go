package e2e

import (
	"slices"
	"testing"
	"time"
)

// clicked measures a click, until the page has drawn what came of it.
func (b *tab) clicked(selector string) cost {
	before := b.renderer().CPUTime
	milliseconds := eval[float64](b, `new Promise(done => {
		const root = document.documentElement, start = performance.now();
		new MutationObserver((_, watcher) => root.dataset.state === "ready" && (watcher.disconnect(), root.offsetHeight, done(performance.now() - start)))
			.observe(root, {attributeFilter: ["data-state"]});
		document.querySelector(%s).click();
	})`, selector)
	return cost{time.Duration(milliseconds * 1e6), time.Duration((b.renderer().CPUTime - before) * 1e9)}
}

func median(costs []cost, of func(cost) time.Duration) time.Duration {
	var times []time.Duration
	for _, c := range costs {
		times = append(times, of(c))
	}
	slices.Sort(times)
	return times[len(times)/2]
}

// BenchmarkStaticGlibcInChromium links a static hello in the page, with its record and the
// Overview, and with GNU ld on the host in turn. After each link it opens each view of it.
func BenchmarkStaticGlibcInChromium(b *testing.B) {
	host := build(b, map[string]string{"hello.c": helloSource(0)}, "gcc -c hello.c")
	gnuLD := "ld.bfd " + host.sh(`gcc -### -static -fno-use-linker-plugin hello.o 2>&1 | sed -n 's/"//g; s/.*collect2 //p'`)
	page := open(b, visitor{Pack: true})
	page.Example("")
	page.Add(host.paths("hello.o")...)
	page.Fill("#command", "gcc -static hello.o")
	costs, views := map[string][]cost{}, append(slices.Clone(linkViews), "overview")
	round := func() {
		costs["gnu-ld"] = append(costs["gnu-ld"], host.timed(gnuLD))
		costs["link"] = append(costs["link"], page.clicked("[data-submit=command]"))
		for _, id := range views {
			costs[id] = append(costs[id], page.clicked("#tab-"+id))
		}
	}
	for range 5 { // the browser compiles hot code better as it goes
		round()
	}
	clear(costs)
	eval[bool](page, `globalThis.longest = 0, new PerformanceObserver(list => list.getEntries()
		.forEach(task => longest = Math.max(longest, task.duration))).observe({type: "longtask"}), true`)
	for b.Loop() {
		round()
	}
	page.Want("#result", "Linked a.out")

	wall, cpu := func(c cost) time.Duration { return c.wall }, func(c cost) time.Duration { return c.cpu }
	b.ReportMetric(0, "ns/op")
	for name, all := range costs {
		reportMilliseconds(b, median(all, wall), name+"-ms")
		reportMilliseconds(b, median(all, cpu), name+"-cpu-ms")
	}
	b.ReportMetric(float64(median(costs["link"], wall))/float64(median(costs["gnu-ld"], wall)), "x-gnu-ld")
	b.ReportMetric(eval[float64](page, "longest"), "longest-task-ms") // 0 if none passed 50 ms
}

package earlylink

import (
	"runtime"
	"runtime/debug"
)

// Nearly all that a link allocates is in use until it ends, so collecting garbage early only wastes time.
const (
	collectAt = 400 << 20 // the size of the process at which the collector starts

	largeInput = 10 << 20  // the size of the inputs from which a link gains by prepareHeap
	largeHeap  = 256 << 20 // how much of the heap that prepares
)

// A pause is the time for which the garbage collector is off.
type pause struct {
	// These are the settings that the collector goes back to.
	percent int
	limit   int64

	end runtime.Cleanup
}

// pauseCollector keeps the collector off until the process has grown to collectAt. After that it runs as usual.
func pauseCollector() *pause {
	p := &pause{percent: debug.SetGCPercent(-1), limit: debug.SetMemoryLimit(collectAt)}
	p.endAtNextCollection()
	return p
}

func (p *pause) endAtNextCollection() {
	p.end = runtime.AddCleanup(new([64]byte), func(p *pause) {
		debug.SetGCPercent(p.percent)
		debug.SetMemoryLimit(p.limit)
	}, p)
}

// prepareHeap puts what the link has yet to allocate in huge pages, since a fault on each small page
// costs more than filling it. Go has no setting for that. So this allocates a block, asks for huge pages
// there, and frees it for later allocations to use. The block takes no memory until they do.
func (p *pause) prepareHeap() {
	if !canUseHugePages(largeHeap) {
		return
	}
	p.end.Stop()
	useHugePages(make([]byte, largeHeap))
	runtime.GC()
	p.endAtNextCollection()
}

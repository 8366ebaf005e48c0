//go:build wasip1

package main

import "runtime"

// maxGarbage is how far the heap may grow between two collections.
const maxGarbage = 16 << 20

var live uint64 // bytes, after the last collection

// collect keeps the heap near what is in use, which matters since wasm never gives memory back.
// Go's collector counts on background work, and in a reactor nothing runs between requests: left
// alone, its cycles end so late that the heap grows to four times what is in use.
func collect() {
	var heap runtime.MemStats
	runtime.ReadMemStats(&heap)
	if heap.HeapAlloc > live+max(maxGarbage, live/8) {
		runtime.GC()
		runtime.ReadMemStats(&heap)
		live = heap.HeapAlloc
	}
	live = min(live, heap.HeapAlloc)
}

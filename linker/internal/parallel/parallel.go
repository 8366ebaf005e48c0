// Package parallel spreads independent work over the processor cores.
package parallel

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
)

// For calls work(0) to work(n-1) in any order, and returns when all have.
// A panic in one of them reaches the caller, as it would from a plain loop.
func For(n int, work func(i int)) {
	var (
		next     atomic.Int64
		panicked atomic.Pointer[any]
		helpers  sync.WaitGroup
	)
	drain := func() {
		for i := next.Add(1) - 1; i < int64(n); i = next.Add(1) - 1 {
			work(int(i))
		}
	}
	for range min(runtime.GOMAXPROCS(0), n) - 1 {
		helpers.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					panicked.Store(&cause)
				}
			}()
			drain()
		})
	}
	defer func() {
		helpers.Wait()
		if cause := panicked.Load(); cause != nil {
			panic(*cause)
		}
	}()
	drain()
}

// Do runs the tasks at once.
func Do(tasks ...func()) {
	For(len(tasks), func(i int) { tasks[i]() })
}

// Sort sorts two halves at once and merges them. No two items may compare equal.
func Sort[T any](items []T, compare func(a, b T) int) {
	const worthSplitting = 4096
	if len(items) < worthSplitting {
		slices.SortFunc(items, compare)
		return
	}
	left, right := slices.Clone(items[:len(items)/2]), items[len(items)/2:]
	Do(func() { slices.SortFunc(left, compare) }, func() { slices.SortFunc(right, compare) })
	for i := 0; len(left) > 0; i++ {
		if len(right) > 0 && compare(right[0], left[0]) < 0 {
			items[i], right = right[0], right[1:]
		} else {
			items[i], left = left[0], left[1:]
		}
	}
}

// Chunks is For where each call is too short to be worth handing to a thread alone.
func Chunks(n int, work func(i int)) {
	const size = 4096
	For((n+size-1)/size, func(chunk int) {
		for i := chunk * size; i < min(n, (chunk+1)*size); i++ {
			work(i)
		}
	})
}

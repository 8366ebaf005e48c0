// Package collector puts off the first garbage collection.
//
// Initialising the command's packages allocates just enough to begin one, which a small link would have
// to wait for. This package imports so little that Go initialises it before the ones that allocate most.
package collector

import (
	"runtime"
	"runtime/debug"
)

// These are the settings that the process began with.
var percent, limit = debug.SetGCPercent(-1), debug.SetMemoryLimit(-1)

func init() { Postpone(32 << 20) }

// Postpone keeps the collector off until the process has so many bytes. After that it runs as usual.
func Postpone(size int64) {
	debug.SetGCPercent(-1)
	debug.SetMemoryLimit(size)
	runtime.AddCleanup(new([64]byte), func(struct{}) {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(limit)
	}, struct{}{})
}

package store

import (
	"bytes"
	"encoding/binary"
	"slices"
	"time"
)

const (
	compiledPrefix = Format + "/compiled/"
	stampSize      = 8
	maxCompiled    = 8 << 20 // bytes; past it the oldest results go
)

// Compiles is the compile cache, which all desks share. A value is the time of its making, in 8
// bytes, and then what the workspace gave.
type Compiles struct{ Store *Store }

// Get gives what was put, or nothing.
func (c Compiles) Get(key string) []byte {
	value := c.Store.Get(compiledPrefix + key)
	return value[min(stampSize, len(value)):]
}

// Put keeps a result.
func (c Compiles) Put(key string, value []byte) {
	s := c.Store
	s.Put(compiledPrefix+key, append(binary.BigEndian.AppendUint64(nil, uint64(time.Now().UnixNano())), value...))

	newestFirst, size := s.Keys(compiledPrefix), 0
	slices.SortFunc(newestFirst, func(a, b string) int { return bytes.Compare(s.Get(b), s.Get(a)) })
	for _, key := range newestFirst {
		size += len(s.Get(key))
		if size > maxCompiled {
			s.Delete(key)
		}
	}
}

package engine

import (
	"bytes"
	"encoding/binary"
	"maps"
	"slices"
	"strings"
	"time"

	"glasslink/internal/engine/wire"
)

const (
	// compiledPrefix begins the keys of the compile cache, which all desks share. A value is the time
	// of its making, in 8 bytes, and then what the workspace gave.
	compiledPrefix = formatPrefix + "/compiled/"
	stampSize      = 8
	maxCompiled    = 8 << 20 // bytes; past it the oldest results go
)

// compileStore keeps the workspace's compiles with the rest of the state, so that they outlast a reload.
type compileStore struct{ *Engine }

func (s compileStore) Get(key string) []byte {
	value := s.kept[compiledPrefix+key]
	return value[min(stampSize, len(value)):]
}

func (s compileStore) Put(key string, value []byte) {
	key = compiledPrefix + key
	s.kept[key] = append(binary.BigEndian.AppendUint64(nil, uint64(time.Now().UnixNano())), value...)
	s.reply.Keep = append(s.reply.Keep, wire.File{Name: key, Data: s.kept[key]})

	newestFirst := slices.SortedFunc(maps.Keys(s.kept), func(a, b string) int { return bytes.Compare(s.kept[b], s.kept[a]) })
	size := 0
	for _, key := range newestFirst {
		if !strings.HasPrefix(key, compiledPrefix) {
			continue
		}
		if size += len(s.kept[key]); size > maxCompiled {
			delete(s.kept, key)
			s.reply.Forget = append(s.reply.Forget, key)
		}
	}
}

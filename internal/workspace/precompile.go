package workspace

import (
	"encoding/json"
	"io"

	"glasslink/internal/task"
	"glasslink/internal/toolchain"
	"glasslink/linker"
)

// Build is some files, and the lines that compile them.
type Build struct {
	Files map[string][]byte
	Lines []string
}

// Precompile runs builds with a pack that is on disk, and gives the file that the pack keeps at
// CompiledPath. earlier is an older such file, or nil. A line that fails is simply not served from it.
func Precompile(pack *toolchain.Pack, earlier []byte, builds []Build) []byte {
	store := carryingStore{MemoryStore: MemoryStore{}}
	_ = json.Unmarshal(earlier, &store.earlier) // what cannot be read is compiled again
	w := New(Config{Pack: pack, Compiled: store, Link: func(l Linking) *linker.Result { return linker.Link(l.Request) }})
	for _, build := range builds {
		w.Clear()
		for name, data := range build.Files {
			_ = w.WriteFile(name, data) // a compile that lacks it fails
		}
		for _, line := range build.Lines {
			job := w.Start(line, Terminal{Stdout: io.Discard, Stderr: io.Discard})
			for job.Step() == task.Running {
			}
			job.Stop()
		}
	}
	text, _ := json.Marshal(store.MemoryStore) // each value is JSON already
	return text
}

// carryingStore is a Store that copies from an earlier store the entries that are still asked for.
type carryingStore struct {
	MemoryStore
	earlier MemoryStore
}

func (s carryingStore) Get(key string) []byte {
	if s.MemoryStore[key] == nil && s.earlier[key] != nil {
		s.Put(key, s.earlier[key])
	}
	return s.MemoryStore[key]
}

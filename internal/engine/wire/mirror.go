package wire

import (
	"maps"
	"slices"
	"time"
)

// Entries are bytes by key. In a change, nil removes the key.
type Entries = map[string][]byte

// A Mirror is a front end's copy of the engine's state. It outlives the engine, and holds on to
// what the browser's store has refused until that can be written.
type Mirror struct {
	Kept Entries
	// Write stores all of a change, or none of it.
	Write func(Entries) error
	// Pause is the least time between two attempts to write a refused change, which may be large.
	Pause time.Duration

	// Failure is why something is not stored, or "".
	Failure string
	refused Entries
	triedAt time.Time
}

// Files gives the state, for a "start" request.
func (m *Mirror) Files() []File { return present(m.Kept) }

func present(entries Entries) (files []File) {
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if entries[key] != nil {
			files = append(files, File{Name: key, Data: entries[key]})
		}
	}
	return files
}

// Save stores what a reply changed. It tells whether Failure has changed.
func (m *Mirror) Save(reply *Reply) (failureChanged bool) {
	change, before := Entries{}, m.Failure
	for _, key := range reply.Forget {
		change[key] = nil
	}
	for _, f := range reply.Keep {
		change[f.Name] = f.Data
		if f.Data == nil {
			change[f.Name] = []byte{}
		}
	}
	m.remember(change)
	if len(m.refused) > 0 && time.Since(m.triedAt) >= m.Pause {
		m.triedAt = time.Now()
		m.write(m.refused)
	}
	if len(change) > 0 {
		m.write(change)
	}
	return m.Failure != before
}

func (m *Mirror) write(change Entries) {
	if err := m.Write(change); err != nil {
		m.Failure = err.Error()
		if m.refused == nil {
			m.refused = Entries{}
		}
		maps.Copy(m.refused, change)
		return
	}
	for key := range change {
		delete(m.refused, key)
	}
	if len(m.refused) == 0 {
		m.Failure = ""
	}
}

func (m *Mirror) remember(change Entries) {
	for key, data := range change {
		delete(m.refused, key)
		if data == nil {
			delete(m.Kept, key)
		} else {
			m.Kept[key] = data
		}
	}
}

// Adopt takes in what another tab has saved, and gives the parts of the "sync" request that tells the engine.
func (m *Mirror) Adopt(change Entries) (files []File, forgotten []string) {
	m.remember(change)
	for key, data := range change {
		if data == nil {
			forgotten = append(forgotten, key)
		}
	}
	return present(change), forgotten
}

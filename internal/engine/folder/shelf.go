package folder

import (
	"bytes"
	"hash/crc32"
	"io/fs"
	"net/url"
	"slices"
	"strings"
	"time"

	"glasslink/internal/engine/store"
	"glasslink/internal/userfile"
	"glasslink/internal/workspace"
)

// The things of a desk that are about one file.
const (
	filePrefix  = "file/"
	gonePrefix  = "gone/"
	aboutPrefix = "about/"
)

// A shelf is one desk's part of the store. The desk need not be open.
type shelf struct {
	store *store.Store
	desk  string
	given map[string]userfile.Entry
}

// about is what is stored of a file besides its bytes. A file that has none is workspace.Plain.
type about struct {
	Mode fs.FileMode `json:"mode,omitempty"`
	Date int64       `json:"date,omitempty"`
	By   Author      `json:"by,omitempty"`
	// Sum is the CRC-32 of the bytes that this is about. Tabs that write at once may each win one of a file's two keys.
	Sum uint32 `json:"sum,omitempty"`
}

func (s shelf) key(prefix, name string) string { return store.Key(s.desk, prefix+url.PathEscape(name)) }

// names lists the files that have a key with a prefix.
func (s shelf) names(prefix string) (names []string) {
	prefix = store.Key(s.desk, prefix)
	for _, key := range s.store.Keys(prefix) {
		if name, err := url.PathUnescape(key[len(prefix):]); err == nil {
			names = append(names, name)
		}
	}
	return names
}

func (s shelf) about(name string) (a about) {
	s.store.Read(s.key(aboutPrefix, name), &a)
	return a
}

// stored gives a file that is in the store, and not only among those that the desk came with.
func (s shelf) stored(name string) (f file, found bool) {
	key := s.key(filePrefix, name)
	f.Entry = workspace.Plain(name, s.store.Get(key))
	if a := s.about(name); a.Date != 0 && a.Sum == crc32.ChecksumIEEE(f.Data) {
		f.Mode, f.Date, f.by = a.Mode, a.Date, a.By
	}
	return f, s.store.Has(key)
}

func (s shelf) load() map[string]file {
	files := map[string]file{}
	for name, given := range s.given {
		if a := s.about(name); a.By == published {
			given.Mode, given.Date = a.Mode, a.Date
		}
		if !s.store.Has(s.key(gonePrefix, name)) {
			files[name] = file{given, published}
		}
	}
	for _, name := range s.names(filePrefix) {
		files[name], _ = s.stored(name)
	}
	return files
}

func (s shelf) save(f file) {
	s.store.Delete(s.key(gonePrefix, f.Name))
	if f.by == published {
		s.store.Delete(s.key(filePrefix, f.Name))
	} else {
		s.store.Put(s.key(filePrefix, f.Name), f.Data)
	}
	if f.by == published && f.Same(s.given[f.Name]) {
		s.store.Delete(s.key(aboutPrefix, f.Name))
	} else {
		s.store.Write(s.key(aboutPrefix, f.Name), about{f.Mode, f.Date, f.by, crc32.ChecksumIEEE(f.Data)})
	}
}

func (s shelf) remove(name string, by Author) {
	s.store.Delete(s.key(filePrefix, name))
	s.store.Delete(s.key(aboutPrefix, name))
	if _, isGiven := s.given[name]; isGiven {
		s.store.Put(s.key(gonePrefix, name), []byte{})
		s.store.Write(s.key(aboutPrefix, name), about{By: by})
	}
}

// IsEmpty says that a desk has no stored file.
func IsEmpty(s *store.Store, desk string) bool { return s.Keys(store.Key(desk, filePrefix)) == nil }

// HasWork says that a desk has a file that the student wrote, changed or brought.
func HasWork(s *store.Store, desk string) bool {
	closed := shelf{store: s, desk: desk}
	return slices.ContainsFunc(closed.names(filePrefix), func(name string) bool {
		f, _ := closed.stored(name)
		return f.isWork()
	})
}

// Put writes one of the student's files on a desk that is not open.
func Put(s *store.Store, desk, name string, data []byte) {
	closed, now := shelf{store: s, desk: desk}, time.Now()
	f := file{workspace.Plain(name, data), Student}
	f.Date = now.UnixNano()
	if old, found := closed.stored(name); found {
		closed.keep(old, change{Replaced, Student, now})
	}
	closed.save(f)
}

// Offer is Put, unless the desk has another file with that name. The offered one then goes to the history.
func Offer(s *store.Store, desk, name string, data []byte) (accepted bool) {
	closed := shelf{store: s, desk: desk}
	switch old, taken := closed.stored(name); {
	case !taken:
		Put(s, desk, name, data)
	case !slices.Equal(old.Data, data):
		closed.keep(file{workspace.Plain(name, data), Student}, change{Replaced, Student, time.Now()})
		return false
	}
	return true
}

// DropProducts removes all that commands have built on a desk that is not open, after the files
// that it was built from have been replaced by others.
func DropProducts(s *store.Store, desk string) {
	closed := shelf{store: s, desk: desk}
	for _, name := range closed.names(filePrefix) {
		if f, _ := closed.stored(name); f.isBuilt() {
			closed.keep(f, change{tidied, Student, time.Now()})
			closed.remove(name, Student)
		}
	}
}

// Sync takes in what another tab has saved. That tab may have replaced a file without ever seeing
// what this one had just written there, so this one keeps its own version.
func Sync(s *store.Store, changed []userfile.File, forgotten []string) {
	var rescues []func()
	rescue := func(key string) {
		desk, thing, _ := store.Split(key)
		escaped, isFile := strings.CutPrefix(thing, filePrefix)
		name, err := url.PathUnescape(escaped)
		if !isFile || err != nil || !s.IsOwn(key) {
			return
		}
		closed := shelf{store: s, desk: desk}
		own, _ := closed.stored(name)
		rescues = append(rescues, func() {
			if !own.isBuilt() && !own.Mode.IsDir() && !s.Has(closed.versionKey(own.Entry)) {
				closed.keep(own, change{ByOtherTab, Student, time.Now()})
			}
		})
	}
	for _, key := range forgotten {
		rescue(key)
	}
	for _, f := range changed {
		if !bytes.Equal(s.Get(f.Name), f.Data) {
			rescue(f.Name)
		}
	}
	s.Adopt(changed, forgotten)
	for _, rescue := range rescues {
		rescue()
	}
}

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

// A subkey that is about one file is one of these prefixes, followed by the file's name.
const (
	filePrefix  = "file/"
	gonePrefix  = "gone/"
	aboutPrefix = "about/"
)

// A deskStore is one desk's part of the store. The desk need not be open.
type deskStore struct {
	store *store.Store
	desk  string
	given map[string]userfile.Entry
}

// metadata is what is stored of a file besides its bytes. A file with none gets the defaults of workspace.Plain.
type metadata struct {
	Mode fs.FileMode `json:"mode,omitempty"`
	Date int64       `json:"date,omitempty"`
	By   Author      `json:"by,omitempty"`
	// Sum is the CRC-32 of the bytes that the metadata describes. A file has two keys, so if two tabs write
	// at once, its bytes may come from one tab and its metadata from the other.
	Sum uint32 `json:"sum,omitempty"`
}

func (s deskStore) key(prefix, name string) string {
	return store.Key(s.desk, prefix+url.PathEscape(name))
}

// names lists the files that have a key with a prefix.
func (s deskStore) names(prefix string) (names []string) {
	prefix = store.Key(s.desk, prefix)
	for _, key := range s.store.Keys(prefix) {
		if name, err := url.PathUnescape(key[len(prefix):]); err == nil {
			names = append(names, name)
		}
	}
	return names
}

func (s deskStore) readMetadata(name string) (a metadata) {
	s.store.Read(s.key(aboutPrefix, name), &a)
	return a
}

// stored reads a file from the store. An unchanged original is not stored, and so is not found.
func (s deskStore) stored(name string) (f file, found bool) {
	key := s.key(filePrefix, name)
	f.Entry = workspace.Plain(name, s.store.Get(key))
	if a := s.readMetadata(name); a.Date != 0 && a.Sum == crc32.ChecksumIEEE(f.Data) {
		f.Mode, f.Date, f.by = a.Mode, a.Date, a.By
	}
	return f, s.store.Has(key)
}

func (s deskStore) load() map[string]file {
	files := map[string]file{}
	for name, given := range s.given {
		if a := s.readMetadata(name); a.By == published {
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

func (s deskStore) save(f file) {
	s.store.Delete(s.key(gonePrefix, f.Name))
	if f.by == published {
		s.store.Delete(s.key(filePrefix, f.Name))
	} else {
		s.store.Put(s.key(filePrefix, f.Name), f.Data)
	}
	if f.by == published && f.Same(s.given[f.Name]) {
		s.store.Delete(s.key(aboutPrefix, f.Name))
	} else {
		s.store.Write(s.key(aboutPrefix, f.Name), metadata{f.Mode, f.Date, f.by, crc32.ChecksumIEEE(f.Data)})
	}
}

func (s deskStore) remove(name string, by Author) {
	s.store.Delete(s.key(filePrefix, name))
	s.store.Delete(s.key(aboutPrefix, name))
	if _, isGiven := s.given[name]; isGiven {
		s.store.Put(s.key(gonePrefix, name), []byte{})
		s.store.Write(s.key(aboutPrefix, name), metadata{By: by})
	}
}

// IsEmpty says that a desk has no stored file.
func IsEmpty(s *store.Store, desk string) bool { return s.Keys(store.Key(desk, filePrefix)) == nil }

// HasWork says that a desk has a file that the student wrote, changed or brought.
func HasWork(s *store.Store, desk string) bool {
	closed := deskStore{store: s, desk: desk}
	return slices.ContainsFunc(closed.names(filePrefix), func(name string) bool {
		f, _ := closed.stored(name)
		return f.isWork()
	})
}

// Put writes one of the student's files on a desk that is not open.
func Put(s *store.Store, desk, name string, data []byte) {
	closed, now := deskStore{store: s, desk: desk}, time.Now()
	f := file{workspace.Plain(name, data), Student}
	f.Date = now.UnixNano()
	if old, found := closed.stored(name); found {
		closed.saveVersion(old, change{Replaced, Student, now})
	}
	closed.save(f)
}

// Offer is like Put, but if the desk has a different file of that name, the offered file goes to the history instead.
func Offer(s *store.Store, desk, name string, data []byte) (accepted bool) {
	closed := deskStore{store: s, desk: desk}
	switch old, taken := closed.stored(name); {
	case !taken:
		Put(s, desk, name, data)
	case !slices.Equal(old.Data, data):
		closed.saveVersion(file{workspace.Plain(name, data), Student}, change{Replaced, Student, time.Now()})
		return false
	}
	return true
}

// DropProducts removes the files that commands have built on a desk that is not open. It is called when the
// sources that they were built from have been replaced.
func DropProducts(s *store.Store, desk string) {
	closed := deskStore{store: s, desk: desk}
	for _, name := range closed.names(filePrefix) {
		if f, _ := closed.stored(name); f.isBuilt() {
			closed.saveVersion(f, change{tidied, Student, time.Now()})
			closed.remove(name, Student)
		}
	}
}

// Sync takes in what another tab has saved. That tab may have replaced a file without ever seeing what this
// tab had just written there, so this tab's version goes to the history.
func Sync(s *store.Store, changed []userfile.File, forgotten []string) {
	var rescues []func()
	rescue := func(key string) {
		desk, subkey, _ := store.Split(key)
		escaped, isFile := strings.CutPrefix(subkey, filePrefix)
		name, err := url.PathUnescape(escaped)
		if !isFile || err != nil || !s.IsOwn(key) {
			return
		}
		closed := deskStore{store: s, desk: desk}
		own, _ := closed.stored(name)
		rescues = append(rescues, func() {
			if !own.isBuilt() && !own.Mode.IsDir() && !s.Has(closed.versionKey(own.Entry)) {
				closed.saveVersion(own, change{ByOtherTab, Student, time.Now()})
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

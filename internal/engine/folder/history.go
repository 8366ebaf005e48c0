package folder

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"glasslink/internal/engine/store"
	"glasslink/internal/origin"
	"glasslink/internal/userfile"
	"glasslink/internal/workspace"
)

const historyPrefix = "history/"

// Class is how much a version matters. Each class has its own bound, so that neither building nor
// typing pushes a removed file out.
type Class uint8

// The classes are in order of value, the least valuable first.
const (
	Built Class = iota // an object or a program that a command made
	Draft              // a file as it was in the middle of editing
	Whole
)

// mostVersions bounds each class on one desk, and mostBytes the history of all desks together.
var mostVersions = map[Class]int{Built: 10, Draft: 200, Whole: userfile.MaxFiles}

const mostBytes = 32 << 20

// A Version is a file as it once was.
type Version struct {
	userfile.Entry
	// ID identifies the version to Folder.Version. An original file of the desk has an ID too, but no Cause or Until.
	ID    string
	Cause Cause
	Until time.Time
	Class Class

	by  Author
	key string
}

// versionHeader is the first line of a stored version.
type versionHeader struct {
	metadata
	Cause Cause `json:"cause"`
	Until int64 `json:"until"` // in nanoseconds since 1970
}

// versionKey is made from a file's name and content, so that identical versions are stored only once.
func (s deskStore) versionKey(e userfile.Entry) string {
	return s.key(historyPrefix+string(origin.HashOf(e.Data))+"/", e.Name)
}

func (s deskStore) saveVersion(old file, c change) {
	key := s.versionKey(old.Entry)
	if earlier, found := readVersion(s.store, key); found && earlier.Class != Built && old.isBuilt() {
		old.by = earlier.by
	}
	s.store.Put(key, slices.Concat(store.JSON(versionHeader{metadata{Mode: old.Mode, Date: old.Date, By: old.by}, c.cause, c.began.UnixNano()}), []byte("\n"), old.Data))
}

func readVersion(s *store.Store, key string) (v Version, ok bool) {
	_, subkey, _ := store.Split(key)
	id, isVersion := strings.CutPrefix(subkey, historyPrefix)
	if !isVersion {
		return v, false
	}
	_, escaped, _ := strings.Cut(id, "/")
	name, err := url.PathUnescape(escaped)
	line, data, _ := bytes.Cut(s.Get(key), []byte("\n"))
	var h versionHeader
	if err != nil || json.Unmarshal(line, &h) != nil {
		return v, false
	}
	v = Version{userfile.Entry{Name: name, Data: data, Mode: h.Mode, Date: h.Date}, id, h.Cause, time.Unix(0, h.Until), Whole, h.By, key}
	if (file{v.Entry, v.by}).isBuilt() {
		v.Class = Built
	} else if v.Cause == Edited && v.by == Typist {
		v.Class = Draft
	}
	return v, true
}

// readVersions gives the versions whose keys begin with a prefix, the latest first.
func readVersions(s *store.Store, prefix string) []Version {
	versions := []Version{}
	for _, key := range s.Keys(prefix) {
		if v, ok := readVersion(s, key); ok {
			versions = append(versions, v)
		}
	}
	slices.SortStableFunc(versions, func(a, b Version) int { return cmp.Or(b.Until.Compare(a.Until), cmp.Compare(a.Name, b.Name)) })
	return versions
}

// HasHistory says that a desk has earlier versions of files.
func HasHistory(s *store.Store, desk string) bool {
	return s.Keys(store.Key(desk, historyPrefix)) != nil
}

// IsHistory says that a key holds an earlier version of a file.
func IsHistory(key string) bool {
	_, subkey, _ := store.Split(key)
	return strings.HasPrefix(subkey, historyPrefix)
}

func (f *Folder) history() []Version {
	if f.versions == nil {
		f.versions = readVersions(f.store, store.Key(f.desk, historyPrefix))
	}
	return f.versions
}

// trim forgets the oldest versions that are past the bounds. Those of the latest change stay,
// and those that Undo offers.
func (f *Folder) trim(latest time.Time) {
	offer, _ := f.Undo()
	forget := func(v Version) bool {
		if v.Until.Equal(latest) || slices.Contains(offer.Keys, v.key) {
			return false
		}
		f.store.Delete(v.key)
		f.versions = nil
		return true
	}
	counts := map[Class]int{}
	for _, v := range f.history() {
		counts[v.Class]++
		if counts[v.Class] > mostVersions[v.Class] {
			forget(v)
		}
	}
	size := 0
	for _, key := range slices.DeleteFunc(f.store.Keys(store.Format), func(key string) bool { return !IsHistory(key) }) {
		size += len(f.store.Get(key))
	}
	if size <= mostBytes {
		return
	}
	// Small files that were not built are forgotten last, so that one large archive cannot push out a term's sources.
	const small = 256 << 10
	worth := func(v Version) int {
		if v.Class != Built && len(v.Data) <= small {
			return int(v.Class + Whole)
		}
		return int(v.Class)
	}
	all := readVersions(f.store, store.Format)
	slices.SortStableFunc(all, func(a, b Version) int { return cmp.Compare(worth(b), worth(a)) })
	size = 0
	for _, v := range all {
		size += len(v.Data)
		if size > mostBytes && forget(v) {
			size -= len(v.Data)
		}
	}
}

// Versions lists all that can be restored: the desk's own files as they came, then the student's
// earlier versions with the latest first, then what commands built. It leaves out what is there now.
func (f *Folder) Versions() []Version {
	var given, own, built []Version
	for _, name := range slices.Sorted(maps.Keys(f.given)) {
		given = append(given, Version{Entry: f.given[name], ID: "given/" + url.PathEscape(name), Class: Whole, by: published})
	}
	for _, v := range f.history() {
		switch came, isGiven := f.given[v.Name]; {
		case isGiven && came.SameContent(v.Entry):
		case v.Class == Built:
			built = append(built, v)
		default:
			own = append(own, v)
		}
	}
	return slices.DeleteFunc(slices.Concat(given, own, built), func(v Version) bool {
		now, exists := f.files[v.Name]
		return exists && now.SameContent(v.Entry) || v.Mode.IsDir()
	})
}

// EarlierWork lists the files of which the history holds a version that would be a loss.
func (f *Folder) EarlierWork() (names []string) {
	for _, v := range f.Versions() {
		if (file{v.Entry, v.by}).isWork() {
			names = append(names, v.Name)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// Version finds one of Versions by its ID.
func (f *Folder) Version(id string) (Version, bool) {
	versions := f.Versions()
	if i := slices.IndexFunc(versions, func(v Version) bool { return v.ID == id }); i >= 0 {
		return versions[i], true
	}
	return Version{}, false
}

// Restore makes some versions the current ones. Each is dated now, so that make builds from it again.
func (f *Folder) Restore(versions ...Version) error {
	err := f.Change(Restored, func(w *workspace.Workspace) (err error) {
		for _, v := range versions {
			if v.Class != Built {
				v.Date = 0
			}
			err = cmp.Or(err, w.Put(v.Entry))
		}
		return err
	})
	for _, v := range versions {
		if now := f.files[v.Name]; v.Class == Built && now.by == Student && now.SameContent(v.Entry) {
			f.files[v.Name] = file{now.Entry, v.by}
			f.save(f.files[v.Name])
		}
	}
	return err
}

// Find returns the current, original or earlier content of a file that has the given hash, or nil.
func (f *Folder) Find(name string, hash origin.Hash) []byte {
	earlier, _ := readVersion(f.store, f.key(historyPrefix+string(hash)+"/", name))
	for _, data := range [][]byte{f.files[name].Data, f.given[name].Data, earlier.Data} {
		if origin.HashOf(data) == hash {
			return data
		}
	}
	return nil
}

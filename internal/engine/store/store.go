// Package store is the engine's copy of what the browser keeps: byte strings by key. It notes what
// changes, so that the front end writes only that.
//
// These are the keys of format 1. DESK is an example's ID, or empty for the student's own files,
// and NAME is escaped as in a URL. Of an example, only what differs from it is kept.
//
//	1/settings                 JSON: the language, the theme, and what is open
//	1/DESK/file/NAME           a file's bytes, or a symbolic link's target
//	1/DESK/gone/NAME           nothing: the example's file was removed
//	1/DESK/about/NAME          JSON: that file's permissions, date and author
//	1/DESK/history/HASH/NAME   a line of JSON, then an earlier version's bytes
//	1/DESK/undo                JSON: the change that Undo takes back
//	1/DESK/recipe              JSON: what Build and run repeats
//	1/DESK/origins             JSON: which sources made which objects
//	1/DESK/scene               JSON: the last command, link and run, and the views' state
//	1/DESK/progress            JSON: the lesson's steps that are done, or the exercise's best score
//	1/DESK/last                JSON: an older form of scene and recipe, which is only read
//	1/DESK/snapshot            a workspace file, where DESK came from one or from a link
//	1/DESK/lesson              a zip: the folder of a lesson that was added to the page
//	1/DESK/exercise            the same, for an exercise
//	1/DESK/seed                in decimal, the seed of a practice problem
//	1//tab/ID                  JSON: one tab's own settings and scene
//	1//blob/HASH               bytes that a scene needs and no file holds
//	1//opened/NAME             the DESK that the file at an address became
//	1//compiled/HASH           a result of the compile cache
package store

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"glasslink/internal/userfile"
)

// Format begins every key. Keys of other formats are left alone.
const Format = "1/"

// Store holds every key's value.
type Store struct {
	values  map[string][]byte
	unsaved map[string]bool // the keys that have changed since Flush
	heard   map[string]bool // the keys whose value came from another tab
}

// New makes a store of what the browser has.
func New(stored []userfile.File) *Store {
	s := &Store{values: map[string][]byte{}, unsaved: map[string]bool{}, heard: map[string]bool{}}
	for _, f := range stored {
		s.values[f.Name] = f.Data
	}
	return s
}

// Key joins a desk's ID and a subkey, such as "scene" or "file/NAME", into a key.
func Key(desk, subkey string) string { return Format + desk + "/" + subkey }

// Split undoes Key.
func Split(key string) (desk, subkey string, ok bool) {
	rest, known := strings.CutPrefix(key, Format)
	desk, subkey, ok = strings.Cut(rest, "/")
	return desk, subkey, ok && known
}

// Get gives a key's value, which must not be changed, or nil.
func (s *Store) Get(key string) []byte { return s.values[key] }

// Has says that a key has a value, even an empty one.
func (s *Store) Has(key string) bool {
	_, found := s.values[key]
	return found
}

// Put gives a key a value, which must not be changed afterwards.
func (s *Store) Put(key string, value []byte) {
	if !s.Has(key) || !bytes.Equal(s.values[key], value) {
		s.values[key], s.unsaved[key], s.heard[key] = value, true, false
	}
}

// Delete removes a key, if it is there.
func (s *Store) Delete(key string) {
	if s.Has(key) {
		delete(s.values, key)
		delete(s.heard, key)
		s.unsaved[key] = true
	}
}

// Keys lists in order the keys that begin with a prefix.
func (s *Store) Keys(prefix string) (keys []string) {
	for key := range s.values {
		if strings.HasPrefix(key, prefix) {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

// Read decodes a key's JSON, and says whether there was any that could be read.
func (s *Store) Read(key string, into any) bool { return json.Unmarshal(s.values[key], into) == nil }

// Write stores a value as JSON.
func (s *Store) Write(key string, value any) { s.Put(key, JSON(value)) }

// JSON encodes a value made of strings, numbers, lists and maps, which cannot fail.
func JSON(value any) []byte {
	text, _ := json.Marshal(value)
	return text
}

// IsOwn says that this tab may have written a key's value, perhaps before a reload, so that other tabs may
// never have seen it.
func (s *Store) IsOwn(key string) bool { return s.Has(key) && !s.heard[key] }

// Adopt takes in what another tab has saved.
func (s *Store) Adopt(changed []userfile.File, forgotten []string) {
	for _, key := range forgotten {
		delete(s.values, key)
		delete(s.heard, key)
	}
	for _, f := range changed {
		s.heard[f.Name] = !s.IsOwn(f.Name) || !bytes.Equal(s.values[f.Name], f.Data)
		s.values[f.Name] = f.Data
	}
}

// Flush gives what the front end has yet to write.
func (s *Store) Flush() (keep []userfile.File, forget []string) {
	for _, key := range slices.Sorted(maps.Keys(s.unsaved)) {
		if s.Has(key) {
			keep = append(keep, userfile.File{Name: key, Data: s.values[key]})
		} else {
			forget = append(forget, key)
		}
	}
	clear(s.unsaved)
	return keep, forget
}

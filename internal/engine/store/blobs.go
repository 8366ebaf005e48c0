package store

import (
	"bytes"
	"slices"
	"strings"

	"glasslink/internal/origin"
)

const (
	// Scene is the subkey of a desk's scene, which may refer to blobs.
	Scene = "scene"
	// TabPrefix begins the keys of tabs, which may name blobs too.
	TabPrefix  = Format + "/tab/"
	blobPrefix = Format + "/blob/"
)

// Blob gives the bytes with a hash, or nil.
func (s *Store) Blob(hash origin.Hash) []byte { return s.Get(blobPrefix + string(hash)) }

// PutBlobs stores the blobs of a scene that has just been stored, and deletes those that no scene refers to
// any longer. That is safe because a blob is never the only copy of a student's file.
func (s *Store) PutBlobs(blobs map[origin.Hash][]byte) {
	for hash, data := range blobs {
		s.Put(blobPrefix+string(hash), data)
	}
	var scenes [][]byte
	for key, value := range s.values {
		if _, subkey, _ := Split(key); subkey == Scene || strings.HasPrefix(key, TabPrefix) {
			scenes = append(scenes, value)
		}
	}
	for _, key := range s.Keys(blobPrefix) {
		hash := []byte(key[len(blobPrefix):])
		if !slices.ContainsFunc(scenes, func(scene []byte) bool { return bytes.Contains(scene, hash) }) {
			s.Delete(key)
		}
	}
}

// LacksAny says that one of some blobs is not in the store.
func (s *Store) LacksAny(blobs map[origin.Hash][]byte) bool {
	for hash := range blobs {
		if !s.Has(blobPrefix + string(hash)) {
			return true
		}
	}
	return false
}

package host

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"

	"golang.org/x/sync/errgroup"

	"glasslink/internal/toolchain"
)

// Small neighbours share a blob, so that a compile does not wait for each header in turn.
const (
	smallFile  = 64 << 10
	bundleSize = 192 << 10
)

// MakePack copies the host's toolchain into dir. Blobs that are already there are kept, so making
// a pack again is quick.
func MakePack(dir string) (toolchain.Manifest, error) {
	s, err := surveyHost()
	if err != nil {
		return toolchain.Manifest{}, err
	}
	m := s.manifest
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return m, err
	}
	contents, err := bundle(s.files, m.Entries)
	if err != nil {
		return m, err
	}
	m.Blobs = make([]toolchain.Blob, len(contents))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, content := range contents {
		group.Go(func() (err error) {
			m.Blobs[i], err = writeBlob(dir, content)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return m, err
	}
	if err := writeWhole(dir, toolchain.NoticeName, []byte(notice(m.Compiler, s.files))); err != nil {
		return m, err
	}
	contentsText, err := json.Marshal(m)
	if err != nil {
		return m, err
	}
	m.ID = toolchain.Hash(contentsText)
	return m, writeManifest(dir, m)
}

// AddFile puts one more file at the top of the pack that MakePack has just made.
func AddFile(dir string, m *toolchain.Manifest, name string, data []byte) error {
	blob, err := writeBlob(dir, data)
	if err != nil {
		return err
	}
	m.Entries[name] = toolchain.Entry{Blob: len(m.Blobs), Size: blob.Size}
	m.Blobs = append(m.Blobs, blob)
	return writeManifest(dir, *m)
}

func writeManifest(dir string, m toolchain.Manifest) error {
	text, err := json.Marshal(m)
	if err != nil {
		return err
	}
	return writeWhole(dir, toolchain.ManifestName, text)
}

// bundle reads the files into blobs, and notes in entries where each went.
func bundle(files []string, entries map[string]toolchain.Entry) ([][]byte, error) {
	var contents [][]byte
	open := map[string]int{} // by folder, the blob that takes its next small file
	for _, name := range files {
		data, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		if len(data) > toolchain.MaxBlob {
			return nil, fmt.Errorf("%s is larger than a pack's limit of %d MiB", name, toolchain.MaxBlob>>20)
		}
		entry := entries[name]
		entry.Size = int64(len(data))
		small := len(data) <= smallFile
		if i, ok := open[path.Dir(name)]; ok && small && len(contents[i]) < bundleSize {
			entry.Blob, entry.Offset = i, int64(len(contents[i]))
			contents[i] = append(contents[i], data...)
		} else {
			entry.Blob = len(contents)
			contents = append(contents, data)
			if small {
				open[path.Dir(name)] = entry.Blob
			}
		}
		entries[name] = entry
	}
	return contents, nil
}

func writeBlob(dir string, content []byte) (toolchain.Blob, error) {
	blob := toolchain.Blob{Hash: toolchain.Hash(content), Size: int64(len(content))}
	if stat, err := os.Stat(filepath.Join(dir, blob.Name())); err == nil {
		blob.Stored = stat.Size()
		return blob, nil
	}
	var stored bytes.Buffer
	zip := gzip.NewWriter(&stored)
	_, err := zip.Write(content)
	if err := errors.Join(err, zip.Close()); err != nil {
		return blob, err
	}
	blob.Stored = int64(stored.Len())
	return blob, writeWhole(dir, blob.Name(), stored.Bytes())
}

// writeWhole never leaves half a file under its final name.
func writeWhole(dir, name string, data []byte) error {
	draft, err := os.CreateTemp(dir, ".draft-")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(data)
	if err := errors.Join(err, draft.Chmod(0o644), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), filepath.Join(dir, name))
}

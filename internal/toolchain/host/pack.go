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

	"glasslink/internal/output"
	"glasslink/internal/toolchain"
)

// Small files of one folder share a blob, so that a compile does not fetch each header separately.
const (
	smallFile  = 64 << 10
	bundleSize = 192 << 10
)

// A Draft is a pack that has been made, and not yet written.
type Draft struct {
	toolchain.Manifest
	dir    string
	stored [][]byte // each blob, compressed; nil for one that the folder has
	notice string
}

// MakePack copies the host's toolchain into dir, in place of any pack there.
func MakePack(dir string) (toolchain.Manifest, error) {
	d, err := DraftPack(dir)
	if err == nil {
		err = os.MkdirAll(dir, 0o777) // so that several processes can make the same pack at once
	}
	if err != nil {
		return toolchain.Manifest{}, err
	}
	return d.Manifest, d.Write(output.Options{Force: true})
}

// DraftPack reads the host's toolchain, for a pack in dir. Blobs that are already there are kept,
// so making a pack again is quick.
func DraftPack(dir string) (*Draft, error) {
	s, err := surveyHost()
	if err != nil {
		return nil, err
	}
	m := s.manifest
	contents, err := bundle(s.files, m.Entries)
	if err != nil {
		return nil, err
	}
	m.Blobs = make([]toolchain.Blob, len(contents))
	stored := make([][]byte, len(contents))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, content := range contents {
		group.Go(func() (err error) {
			m.Blobs[i], stored[i], err = compress(dir, content)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	text, err := json.Marshal(m)
	m.ID = toolchain.Hash(text)
	return &Draft{m, dir, stored, notice(m.Compiler, s.files)}, err
}

// Open gives the pack as it will be.
func (d *Draft) Open() (*toolchain.Pack, error) {
	manifest, err := json.Marshal(d.Manifest)
	if err != nil {
		return nil, err
	}
	return toolchain.Open(manifest, func(name string) ([]byte, error) {
		for i, blob := range d.Blobs {
			if blob.Name() == name && d.stored[i] != nil {
				return d.stored[i], nil
			}
		}
		return os.ReadFile(filepath.Join(d.dir, name))
	})
}

// Add puts one more file at the top of the pack.
func (d *Draft) Add(name string, data []byte) error {
	blob, stored, err := compress(d.dir, data)
	d.Entries[name] = toolchain.Entry{Blob: len(d.Blobs), Size: blob.Size}
	d.Blobs, d.stored = append(d.Blobs, blob), append(d.stored, stored)
	return err
}

// Write writes the pack, its manifest last. Without Force, it replaces only a pack of the same
// compiler: any other may have come from a computer that is no longer at hand.
func (d *Draft) Write(options output.Options) error {
	manifest, err := json.Marshal(d.Manifest)
	if err != nil {
		return err
	}
	relation := output.Different
	if old, err := OpenPack(d.dir); err == nil && old.Compiler == d.Compiler {
		relation = output.Earlier
	}
	var files []output.File
	add := func(name string, data []byte) {
		files = append(files, output.File{Name: filepath.Join(d.dir, name), Data: data, Compare: func([]byte) output.Relation { return relation }})
	}
	for i, stored := range d.stored {
		if stored != nil {
			add(d.Blobs[i].Name(), stored)
		}
	}
	if d.notice != "" {
		add(toolchain.NoticeName, []byte(d.notice))
	}
	add(toolchain.ManifestName, manifest)
	options.MakeFolders = true
	return options.Write(files...)
}

// AddFile puts one more file at the top of the pack in dir, whose manifest is m.
func AddFile(dir string, m *toolchain.Manifest, name string, data []byte) error {
	d := &Draft{Manifest: *m, dir: dir, stored: make([][]byte, len(m.Blobs))}
	if err := d.Add(name, data); err != nil {
		return err
	}
	*m = d.Manifest
	return d.Write(output.Options{Force: true})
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

// compress gives a blob as it is stored, or no bytes if dir has it already.
func compress(dir string, content []byte) (toolchain.Blob, []byte, error) {
	blob := toolchain.Blob{Hash: toolchain.Hash(content), Size: int64(len(content))}
	if stat, err := os.Stat(filepath.Join(dir, blob.Name())); err == nil {
		blob.Stored = stat.Size()
		return blob, nil, nil
	}
	var stored bytes.Buffer
	zip := gzip.NewWriter(&stored)
	_, err := zip.Write(content)
	err = errors.Join(err, zip.Close())
	blob.Stored = int64(stored.Len())
	return blob, stored.Bytes(), err
}

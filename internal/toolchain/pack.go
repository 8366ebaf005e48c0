package toolchain

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"path"
	"slices"

	"glasslink/internal/machine/vfs"
)

// Pack is an opened pack, and a vfs.Source to mount at "/".
type Pack struct {
	Manifest
	fetch   func(name string) ([]byte, error)
	arrived map[string][]byte   // content by blob name
	folders map[string][]string // the names in each
}

// Open reads a manifest. fetch gives a blob's file by name. If it is nil, reading a file fails with
// *vfs.NotArrived until its blob is handed to Deliver.
func Open(manifest []byte, fetch func(name string) ([]byte, error)) (*Pack, error) {
	m, err := parseManifest(manifest)
	if err != nil {
		return nil, err
	}
	// make calls the compilers by these names, which a pack does not list.
	for alias, program := range map[string]string{"/usr/bin/cc": "/usr/bin/gcc", "/usr/bin/c++": "/usr/bin/g++"} {
		if _, has := m.Entries[program]; has {
			m.Entries[alias] = Entry{Link: program}
		}
	}
	folders := map[string][]string{}
	for name := range m.Entries {
		if dir := path.Dir(name); name != "/" {
			folders[dir] = append(folders[dir], path.Base(name))
		}
	}
	return &Pack{m, fetch, map[string][]byte{}, folders}, nil
}

// Stat describes the entry at a path.
func (p *Pack) Stat(name string) (vfs.Info, bool) {
	e, ok := p.Entries[name]
	return e.info(), ok
}

// List gives the names in a folder.
func (p *Pack) List(dir string) []string { return p.folders[dir] }

// BlobOf gives the blob that holds the file at a path.
func (p *Pack) BlobOf(name string) Blob { return p.Blobs[p.Entries[name].Blob] }

// Read gives the content of the file at a path.
func (p *Pack) Read(name string) ([]byte, error) {
	e := p.Entries[name]
	if e.Size == 0 {
		return nil, nil
	}
	blob := p.BlobOf(name).Name()
	if p.arrived[blob] == nil {
		if p.fetch == nil {
			return nil, &vfs.NotArrived{Path: name}
		}
		stored, err := p.fetch(blob)
		if err == nil {
			err = p.Deliver(blob, stored)
		}
		if err != nil {
			return nil, fmt.Errorf("the pack's copy of %s: %w", name, err)
		}
	}
	return slices.Clip(p.arrived[blob][e.Offset : e.Offset+e.Size]), nil
}

// Take is Read for a large file that is wanted only once. The pack does not keep it.
func (p *Pack) Take(name string) ([]byte, error) {
	data, err := p.Read(name)
	if len(data) > 0 {
		delete(p.arrived, p.BlobOf(name).Name())
	}
	return data, err
}

// Accept hands over a blob's content with its hash, which the caller has computed. One that is not the
// pack's is ignored.
func (p *Pack) Accept(content []byte, hash string) {
	if i := slices.IndexFunc(p.Blobs, func(b Blob) bool { return b.Hash == hash && b.Size == int64(len(content)) }); i >= 0 {
		p.arrived[p.Blobs[i].Name()] = content
	}
}

// Deliver hands over a blob's file, or its content if the browser has gunzipped it. One that does
// not match its hash is refused, and can be delivered again.
func (p *Pack) Deliver(name string, stored []byte) error {
	i := slices.IndexFunc(p.Blobs, func(b Blob) bool { return b.Name() == name })
	if i < 0 {
		return fmt.Errorf("%s is not part of this pack", name)
	}
	if p.arrived[name] != nil {
		return nil
	}
	if int64(len(stored)) == p.Blobs[i].Size && Hash(stored) == p.Blobs[i].Hash {
		p.arrived[name] = stored
		return nil
	}
	content := make([]byte, p.Blobs[i].Size)
	unzip, err := gzip.NewReader(bytes.NewReader(stored))
	if err == nil {
		_, err = io.ReadFull(unzip, content)
	}
	if err != nil || Hash(content) != p.Blobs[i].Hash {
		return fmt.Errorf("%s is damaged: its content does not match its hash", name)
	}
	p.arrived[name] = content
	return nil
}

// Hash gives the hash that names a blob with this content.
func Hash(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

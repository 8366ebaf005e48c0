package host

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"glasslink/internal/output"
	"glasslink/internal/toolchain"
)

// EmptyDraft starts a pack that will hold only what is added to it.
func EmptyDraft(dir string) *Draft {
	return &Draft{Manifest: toolchain.Manifest{Version: toolchain.Version, Entries: map[string]toolchain.Entry{}}, dir: dir}
}

// Graft replaces what the pack in dir has under a folder with the files of the pack in from, and ends its notice
// with some more. Each of those files, old and new, must have a blob to itself, as Add gives it.
func Graft(dir, folder, from, notice string) error {
	pack, err := OpenPack(dir)
	if err != nil {
		return err
	}
	added, err := OpenPack(from)
	if err != nil {
		return err
	}
	oldNotice, err := os.ReadFile(filepath.Join(dir, toolchain.NoticeName))
	if err != nil {
		return err
	}
	d := &Draft{Manifest: pack.Manifest, dir: dir, notice: strings.TrimSuffix(string(oldNotice), notice) + notice}
	unused := d.remove(folder)
	d.stored = make([][]byte, len(d.Blobs))
	for _, name := range slices.Sorted(maps.Keys(added.Entries)) {
		blob := added.BlobOf(name)
		stored, err := os.ReadFile(filepath.Join(from, blob.Name()))
		if err != nil {
			return err
		}
		d.Entries[name] = toolchain.Entry{Blob: len(d.Blobs), Size: blob.Size}
		d.Blobs, d.stored = append(d.Blobs, blob), append(d.stored, stored)
		delete(unused, blob.Name())
	}
	if err := d.Write(output.Options{Force: true}); err != nil {
		return err
	}
	for name := range unused {
		err = errors.Join(err, os.Remove(filepath.Join(dir, name)))
	}
	return err
}

// remove takes the files under a folder out of the manifest, and gives the names of their blobs.
func (d *Draft) remove(folder string) (unused map[string]bool) {
	unused = map[string]bool{}
	for name, e := range d.Entries {
		if strings.HasPrefix(name, folder+"/") {
			unused[d.Blobs[e.Blob].Name()] = true
			delete(d.Entries, name)
		}
	}
	var kept []toolchain.Blob
	moved := map[int]int{}
	for i, blob := range d.Blobs {
		if !unused[blob.Name()] {
			moved[i], kept = len(kept), append(kept, blob)
		}
	}
	for name, e := range d.Entries {
		e.Blob = moved[e.Blob]
		d.Entries[name] = e
	}
	d.Blobs = kept
	return unused
}

// CopyPack copies a pack, without any files that an earlier one has left in its folder.
func CopyPack(from, to string) error {
	pack, err := OpenPack(from)
	if err != nil {
		return err
	}
	notice, err := os.ReadFile(filepath.Join(from, toolchain.NoticeName))
	d := &Draft{Manifest: pack.Manifest, dir: to, notice: string(notice)}
	for _, blob := range pack.Blobs {
		stored, readErr := os.ReadFile(filepath.Join(from, blob.Name()))
		d.stored, err = append(d.stored, stored), errors.Join(err, readErr)
	}
	if err != nil {
		return err
	}
	return d.Write(output.Options{Force: true})
}

// Package parts splits a file that is too large for a static host, and reads it back whole. A site holds
// the largest blobs of its toolchain pack this way, and the pack's manifest knows nothing of it.
package parts

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// Largest is the size of the largest file that a site may hold. Netlify advises against any larger.
const Largest = 10_000_000

// partName keeps the extension, by which hosts and the service worker know what may be cached for ever.
func partName(name string, number int) string {
	ext := path.Ext(name)
	return fmt.Sprintf("%s.part%d%s", strings.TrimSuffix(name, ext), number, ext)
}

// A Part is one of the files that stand for a large one.
type Part struct {
	Name string
	Size int
}

// Split replaces a file of a folder with parts of at most size bytes. The file may be in parts already.
func Split(dir, name string, size int) (parts []Part, err error) {
	data, err := ReadFile(os.DirFS(dir), name)
	for len(data) > 0 && err == nil {
		part := Part{partName(name, len(parts)+1), min(size, len(data))}
		err = os.WriteFile(filepath.Join(dir, part.Name), data[:part.Size], 0o644)
		parts, data = append(parts, part), data[part.Size:]
	}
	if err != nil {
		return nil, err
	}
	return parts, os.RemoveAll(filepath.Join(dir, name))
}

// ReadFile reads a file, whole or in parts.
func ReadFile(folder fs.FS, name string) ([]byte, error) {
	data, absent := fs.ReadFile(folder, name)
	if !errors.Is(absent, fs.ErrNotExist) {
		return data, absent
	}
	for number := 1; ; number++ {
		part, err := fs.ReadFile(folder, partName(name, number))
		switch {
		case err == nil:
			data = append(data, part...)
		case !errors.Is(err, fs.ErrNotExist):
			return nil, err
		case number == 1:
			return nil, absent
		default:
			return data, nil
		}
	}
}

// Joined gives a folder in which fs.ReadFile reads a file whole or in parts.
func Joined(folder fs.FS) fs.FS { return joined{folder} }

type joined struct{ fs.FS }

func (j joined) ReadFile(name string) ([]byte, error) { return ReadFile(j.FS, name) }

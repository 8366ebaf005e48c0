package earlylink

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
)

// largeOutput is the size from which an output is worth mapping. It is that of a huge page.
const largeOutput = 2 << 20

// outputFile is where the linker builds its output. A large one is built in its file, where the system
// allows it, which saves copying it on one core at the end.
type outputFile struct {
	draft *draft // nil if the output is built in memory
}

func (o *outputFile) buffer(path string, size int) ([]byte, error) {
	if size < largeOutput {
		return make([]byte, size), nil
	}
	if !staysInPlace(path) {
		o.draft = newDraft(path, size)
	}
	if o.draft == nil {
		return largeBuffer(size)
	}
	return o.draft.data, nil
}

// store puts what the linker built at a path. The bytes must not be used afterwards.
func (o *outputFile) store(path string, data []byte, mode fs.FileMode) error {
	if temporary := temporaryName(path); o.draft != nil && o.draft.name(temporary, mode) == nil {
		return replace(path, temporary, o.draft.close())
	}
	return writeWhole(path, data, mode)
}

// writeWhole gives a file its name only once it is complete, so that a full disk or a kill leaves
// whatever was there before.
func writeWhole(path string, data []byte, mode fs.FileMode) error {
	if staysInPlace(path) {
		return writeInPlace(path, data, mode)
	}
	temporary := temporaryName(path)
	f, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if errors.Is(err, fs.ErrPermission) { // a folder that takes no new name may still hold a writable output
		return writeInPlace(path, data, mode)
	}
	if err != nil {
		return err
	}
	reserve(f, len(data)) // if there is no room, the write will say so
	_, err = f.Write(data)
	return replace(path, temporary, cmp.Or(err, f.Close()))
}

// staysInPlace is true of what GNU ld writes to and does not replace: a device such as /dev/null, a link to
// nothing, and an empty file, which the caller may be holding open, as after "-o /dev/stdout > prog".
func staysInPlace(path string) bool {
	info, err := os.Lstat(path)
	if err == nil && info.Mode()&fs.ModeSymlink != 0 {
		info, err = os.Stat(path)
		if err != nil {
			return errors.Is(err, fs.ErrNotExist)
		}
	}
	return err == nil && (!info.Mode().IsRegular() || info.Size() == 0)
}

// writeInPlace lets whoever may read a program run it. If a write fails, it leaves the file empty.
func writeInPlace(path string, data []byte, mode fs.FileMode) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, mode)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	if info, _ := f.Stat(); info != nil && info.Mode().IsRegular() {
		// Neither failure is reported: the first follows another, and only a file's owner may change its mode.
		if err != nil {
			f.Truncate(0)
		} else {
			f.Chmod(info.Mode() | info.Mode()>>2&mode&0o111)
		}
	}
	return cmp.Or(err, f.Close())
}

func temporaryName(beside string) string {
	return filepath.Join(filepath.Dir(beside), fmt.Sprintf(".glasslink-%x", rand.Uint64()))
}

// replace renames a temporary file to path, or removes it if writing it gave an error.
func replace(path, temporary string, err error) error {
	if err == nil {
		err = os.Rename(temporary, path)
	}
	if err != nil {
		os.Remove(temporary)
	}
	return err
}

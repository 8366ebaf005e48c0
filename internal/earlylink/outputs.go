package earlylink

import (
	"cmp"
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
	if !isSpecial(path) {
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
	if isSpecial(path) {
		return os.WriteFile(path, data, mode)
	}
	temporary := temporaryName(path)
	f, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	reserve(f, len(data)) // if there is no room, the write will say so
	_, err = f.Write(data)
	return replace(path, temporary, cmp.Or(err, f.Close()))
}

// isSpecial is true of what must not be replaced, such as the device /dev/null.
func isSpecial(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular()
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

package main

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
)

// maxPipedInput bounds an input that has no size, such as a pipe or a device.
const maxPipedInput = 128 << 20

// inputFiles gives the linker the host's files, each read once.
type inputFiles struct {
	contents map[string][]byte
	infos    map[string]fs.FileInfo // nil for a file that is not there
}

func (in *inputFiles) ReadFile(path string) ([]byte, error) {
	if data, ok := in.contents[path]; ok {
		return data, nil
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	var data []byte
	if info.Mode().IsRegular() && info.Size() > 0 {
		data, err = mapFile(f, int(info.Size()))
	} else {
		data, err = readStream(f)
	}
	if err != nil {
		return nil, err
	}
	if in.contents == nil {
		in.contents, in.infos = map[string][]byte{}, map[string]fs.FileInfo{}
	}
	in.contents[path], in.infos[path] = data, info
	return data, nil
}

// readStream reads an input that cannot be mapped, such as a pipe or a device.
func readStream(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxPipedInput+1))
	if len(data) > maxPipedInput {
		return nil, fmt.Errorf("more than %d bytes from a pipe or device", maxPipedInput)
	}
	return data, err
}

func (in *inputFiles) info(path string) fs.FileInfo {
	info, known := in.infos[path]
	if !known {
		info, _ = os.Stat(path)
		if in.infos != nil {
			in.infos[path] = info
		}
	}
	return info
}

// same reports whether two paths name one file or folder, through links or different spellings.
func (in *inputFiles) same(a, b string) bool {
	first, second := in.info(a), in.info(b)
	return first != nil && second != nil && (first.Mode().IsRegular() || first.IsDir()) && os.SameFile(first, second)
}

// writeWhole gives a file its name only once it is complete, so that a full disk or a kill leaves
// whatever was there before.
func writeWhole(path string, data []byte, mode fs.FileMode) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return os.WriteFile(path, data, mode) // a device such as /dev/null must not be replaced
	}
	temporary := filepath.Join(filepath.Dir(path), fmt.Sprintf(".glasslink-%x", rand.Uint64()))
	f, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	reserve(f, len(data))
	_, err = f.Write(data)
	err = cmp.Or(err, f.Close())
	if err == nil {
		err = os.Rename(temporary, path)
	}
	if err != nil {
		os.Remove(temporary)
	}
	return err
}

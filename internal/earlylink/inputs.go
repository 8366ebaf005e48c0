package earlylink

import (
	"fmt"
	"io"
	"io/fs"
	"os"
)

// maxPipedInput bounds an input that has no size, such as a pipe or a device.
const maxPipedInput = 128 << 20

// inputFiles gives the linker the host's files, each read once.
type inputFiles struct {
	contents map[string][]byte
	infos    map[string]fs.FileInfo // nil for a file that is not there

	size      int64  // of all the contents
	whenLarge func() // called once, when that reaches largeInput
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
	in.count(int64(len(data)))
	return data, nil
}

func (in *inputFiles) count(size int64) {
	if in.size < largeInput && in.size+size >= largeInput {
		in.whenLarge()
	}
	in.size += size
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

func (in *inputFiles) isFolder(path string) bool {
	info := in.info(path)
	return info != nil && info.IsDir()
}

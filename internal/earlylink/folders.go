package earlylink

import (
	"os"
	"path/filepath"
	"slices"

	"glasslink/linker"
)

// maxListed bounds the time spent on a folder of a million files.
const maxListed = 5000

// List shows the linker's advice what lies in a folder of the host.
func (in *inputFiles) List(folder string) (entries []linker.Entry) {
	if info, err := os.Stat(folder); err != nil || !info.IsDir() { // opening a pipe would wait
		return nil
	}
	dir, err := os.Open(folder)
	if err != nil {
		return nil
	}
	defer dir.Close()
	names, _ := dir.Readdirnames(maxListed) // the names before an error are still worth a look
	slices.Sort(names)
	for _, name := range names {
		path := filepath.Join(folder, name)
		if info, err := os.Stat(path); err == nil && (info.IsDir() || info.Mode().IsRegular()) {
			entries = append(entries, linker.Entry{Name: name, Size: info.Size(), IsFolder: info.IsDir()})
		} else if target, _ := os.Readlink(path); err != nil && target != "" {
			entries = append(entries, linker.Entry{Name: name, BrokenLink: target})
		}
	}
	return entries
}

// Package userfile is a file as a user gives or gets it, and the rules for its name and size.
package userfile

import (
	"path"
	"slices"
	"strings"
)

// These limits apply to the files added at one time, and to what one zip or tar unpacks to.
const (
	MaxAdded = 128 << 20 // bytes
	MaxFiles = 2000
)

// File is a named file. Its bytes are never written to.
type File struct {
	Name string
	Data []byte
}

// IsInside tells whether a name is that of a file in the student's folder, or below it.
func IsInside(name string) bool {
	name = path.Clean(name)
	return name != "." && name != ".." && !path.IsAbs(name) && !strings.HasPrefix(name, "../")
}

// Stem is what a source and its object have in common: a name without its folder and suffix.
func Stem(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }

// Nearest gives the index of the file that has a name, or else its stem and folder, or else its stem. It is -1 if none has.
func Nearest(files []File, name string) int {
	stemInFolder := func(name string) string { return path.Join(path.Dir(name), Stem(name)) }
	for _, part := range []func(string) string{path.Clean, stemInFolder, Stem} {
		if i := slices.IndexFunc(files, func(f File) bool { return part(f.Name) == part(name) }); i >= 0 && name != "" {
			return i
		}
	}
	return -1
}

package userfile

import (
	"bytes"
	"io/fs"
)

// An Entry is a name in the student's folder with all that is kept about it: a file, a symbolic
// link or an empty folder.
type Entry struct {
	Name string
	Data []byte      // a symbolic link's is its target
	Mode fs.FileMode // the permissions, with ModeSymlink or ModeDir
	Date int64       // of the last change, in nanoseconds since 1970
}

// IsLink says that the entry is a symbolic link.
func (e Entry) IsLink() bool { return e.Mode&fs.ModeSymlink != 0 }

// SameContent says that two entries are of one kind and hold the same bytes.
func (e Entry) SameContent(other Entry) bool {
	return e.Mode.Type() == other.Mode.Type() && bytes.Equal(e.Data, other.Data)
}

// Same says that two entries differ in nothing but perhaps their names.
func (e Entry) Same(other Entry) bool {
	return e.Mode == other.Mode && e.Date == other.Date && bytes.Equal(e.Data, other.Data)
}

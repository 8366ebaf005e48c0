package vfs

// This file lends out a file's own bytes a page at a time, for shared mappings.

const pageSize = 4096

// Page gives the page of a loaded file that starts at offset, or nil if that is past its end. The page must not be
// changed, and is valid until the next write.
func (n *Node) Page(offset uint64) *[pageSize]byte {
	if offset >= uint64(len(n.data)) {
		return nil
	}
	rest := n.data[offset : len(n.data)+n.slack]
	if len(rest) < pageSize {
		rest = append(make([]byte, 0, pageSize), rest...)[:pageSize]
	}
	return (*[pageSize]byte)(rest)
}

// WritablePage is Page for a store, and is valid until the file is next used in another way. moved says that the
// pages given before are out of date. The file's date changes only if setsDate, since programs can see it.
func (f *FS) WritablePage(n *Node, offset uint64, setsDate bool) (page *[pageSize]byte, moved bool) {
	size := len(n.data)
	if slack := -size & (pageSize - 1); n.shared || n.slack != slack {
		data := n.data[:size+n.slack]
		if n.shared {
			data = append(make([]byte, 0, size+slack), data...)
		}
		n.data, n.slack, n.shared, moved = append(data, make([]byte, slack-n.slack)...)[:size], slack, false, true
	}
	f.clock++
	n.Modified = f.clock
	if setsDate {
		f.date++
		n.Date = f.date
	}
	return n.Page(offset), moved
}

package resolve

import (
	"runtime"
	"sync"
	"sync/atomic"

	"glasslink/linker/diag"
	"glasslink/linker/internal/input"
	"glasslink/linker/internal/input/object"
	"glasslink/linker/record"
)

// The scan is one thread's work, since each step depends on the one before. But parsing a member depends
// on nothing. So while an archive is searched, idle cores parse its members in case they are pulled.
// That changes no result: what they find, even damage, counts only when the scan opens the member.

const (
	maxReaders        = 3       // more would only parse what is never pulled
	worthReadingAhead = 8 << 10 // a smaller member is parsed in less time than it takes to hand over
)

// A parser gives what object.Parse makes of one file, and does the work only once.
type parser func() (*object.File, *diag.Diagnostic)

// readAhead starts to parse an archive's members, and goes on until stop is called.
func (s *scanner) readAhead(archive *File) (stop func()) {
	readers := min(runtime.GOMAXPROCS(0)-1, maxReaders)
	if readers == 0 || archive.parsers != nil {
		return func() {}
	}
	var queue []parser
	archive.parsers = make([]parser, len(archive.Archive.Members))
	for i, m := range archive.Archive.Members {
		if len(m.Data) >= worthReadingAhead {
			archive.parsers[i] = sync.OnceValues(func() (*object.File, *diag.Diagnostic) { return parseMember(archive.DescribeMember(i).Name, m.Data) })
			queue = append(queue, archive.parsers[i])
		}
	}
	// The readers start from the end and the search from the beginning, so they seldom wait for each other.
	var left atomic.Int64
	left.Store(int64(len(queue)))
	for range min(readers, len(queue)) {
		s.readers.Go(func() {
			defer func() { _ = recover() }() // a parser panics again when the scan calls it
			for i := left.Add(-1); i >= 0; i = left.Add(-1) {
				queue[i]()
			}
		})
	}
	return func() { left.Store(0) }
}

// parseMember gives nothing for a member that is not an object, which openMember refuses before it asks.
func parseMember(name string, data []byte) (*object.File, *diag.Diagnostic) {
	if kind, _, _ := input.Identify(name, data); kind != record.ObjectFile {
		return nil, nil
	}
	return object.Parse(name, data)
}

// parse is object.Parse, unless that has been done ahead.
func (f *File) parse() (*object.File, *diag.Diagnostic) {
	if f.Kind == record.MemberFile && f.Parent.parsers != nil && f.Parent.parsers[f.Member] != nil {
		return f.Parent.parsers[f.Member]()
	}
	return object.Parse(f.Name, f.Data)
}

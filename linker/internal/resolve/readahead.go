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

// A parser gives what parseAhead makes of one member, and does the work only once.
type parser func() (*object.File, *diag.Diagnostic)

type readingAhead struct {
	parsers map[*File][]parser // by archive and member; nil for a member that is left to the scan
	readers sync.WaitGroup
}

// start begins to parse an archive's members, and goes on until stop is called.
func (r *readingAhead) start(archive *File) (stop func()) {
	readers := min(runtime.GOMAXPROCS(0)-1, maxReaders)
	if readers == 0 || r.parsers[archive] != nil {
		return func() {}
	}
	if r.parsers == nil {
		r.parsers = map[*File][]parser{}
	}
	var queue []parser
	parsers := make([]parser, len(archive.Archive.Members))
	r.parsers[archive] = parsers
	for i, m := range archive.Archive.Members {
		if len(m.Data) >= worthReadingAhead {
			parsers[i] = sync.OnceValues(func() (*object.File, *diag.Diagnostic) { return parseAhead(archive.DescribeMember(i)) })
			queue = append(queue, parsers[i])
		}
	}
	// The readers start from the end and the search from the beginning, so they seldom wait for each other.
	var left atomic.Int64
	left.Store(int64(len(queue)))
	for range min(readers, len(queue)) {
		r.readers.Go(func() {
			defer func() { _ = recover() }() // a parser panics again when the scan calls it
			for i := left.Add(-1); i >= 0; i = left.Add(-1) {
				queue[i]()
			}
		})
	}
	return func() { left.Store(0) }
}

// parseAhead leaves to the scan a member that is not an object, and one that would take much memory to inflate.
func parseAhead(member File) (*object.File, *diag.Diagnostic) {
	if kind, _, _ := input.Identify(member.Name, member.Data); kind != record.ObjectFile || object.HasCompressed(member.Data) {
		return nil, nil
	}
	return object.Parse(member.Name, member.Data)
}

// parse is object.Parse, unless that has been done ahead.
func (r *readingAhead) parse(f *File) (*object.File, *diag.Diagnostic) {
	if parsers := r.parsers[f.Parent]; parsers != nil && parsers[f.Member] != nil {
		if parsed, problem := parsers[f.Member](); parsed != nil || problem != nil {
			return parsed, problem
		}
	}
	return object.Parse(f.Name, f.Data)
}

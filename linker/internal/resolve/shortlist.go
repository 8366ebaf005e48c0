package resolve

import "bytes"

// manyRounds is more than an ordinary archive takes.
const manyRounds = 32

// A shortlist marks the entries of an archive's index that are worth reading again: those whose
// name a member has mentioned since. Without it, an archive in which each member needs the one
// before it would take quadratic time. A nil shortlist holds every entry.
type shortlist struct {
	entries map[SymbolID][]int
	marks   []byte
}

func newShortlist(offered []SymbolID) *shortlist {
	l := &shortlist{make(map[SymbolID][]int, len(offered)), bytes.Repeat([]byte{1}, len(offered))}
	for i, id := range offered {
		l.entries[id] = append(l.entries[id], i)
	}
	return l
}

// next takes the first marked entry from i on. If there is none, it gives the index's length.
func (l *shortlist) next(i int) int {
	if l == nil {
		return i
	}
	skipped := bytes.IndexByte(l.marks[i:], 1)
	if skipped < 0 {
		return len(l.marks)
	}
	l.marks[i+skipped] = 0
	return i + skipped
}

func (l *shortlist) add(mentioned []SymbolID) {
	if l == nil {
		return
	}
	for _, id := range mentioned {
		for _, i := range l.entries[id] {
			l.marks[i] = 1
		}
	}
}

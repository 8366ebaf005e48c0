package resolve

import "bytes"

// manyRounds is the round in which a search starts to use a shortlist. An ordinary archive takes fewer.
const manyRounds = 32

// A shortlist marks the entries of an archive's index that are worth reading again: those whose
// name a member has mentioned since. Without it, an archive in which each member needs the one
// before it would take quadratic time. A nil shortlist holds every entry.
type shortlist struct {
	entries map[SymbolID][]int
	marks   []byte
}

func newShortlist(symbols []SymbolID) *shortlist {
	l := &shortlist{make(map[SymbolID][]int, len(symbols)), bytes.Repeat([]byte{1}, len(symbols))}
	for i, id := range symbols {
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

// add marks the entries for the names that a pulled member mentions.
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

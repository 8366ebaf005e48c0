package resolve

import (
	"iter"

	"glasslink/linker/internal/input/archive"
)

// A search gives the lines of an archive's index to each round of searchArchive.
//
// The textbook reads every line in every round. A search skips some, for two reasons that a first
// reading can ignore: GNU ld does, and a long chain of members would otherwise take quadratic time.
type search struct {
	s       *scanner
	archive *File
	end     func() // stops the reading ahead

	undefinedAdded int        // the scanner's count when the last round began
	wasDefined     []bool     // by line
	shortlist      *shortlist // nil in the early rounds
}

func (s *scanner) newSearch(f *File) *search {
	end := s.ahead.start(f)
	if f.indexSymbols == nil { // a group may search an archive many times, but each name is looked up once
		f.indexSymbols = s.internIndex(f.Archive.Index)
	}
	return &search{s: s, archive: f, end: end, wasDefined: make([]bool, len(f.indexSymbols))}
}

// round gives the lines to consider in one round, each with its symbol.
func (x *search) round(number int) iter.Seq2[archive.Entry, SymbolID] {
	return func(yield func(archive.Entry, SymbolID) bool) {
		if !x.gnuReadsAgain(number) {
			return
		}
		symbols := x.archive.indexSymbols
		if number == manyRounds {
			x.shortlist = newShortlist(symbols)
		}
		for i := x.shortlist.next(0); i < len(symbols); i = x.shortlist.next(i + 1) {
			if x.gnuSkips(i) {
				continue
			}
			objects := len(x.s.Objects)
			if !yield(x.archive.Archive.Index[i], symbols[i]) {
				return
			}
			for _, pulled := range x.s.Objects[objects:] {
				x.shortlist.add(pulled.Globals)
			}
		}
	}
}

// The next two habits of GNU ld change the result only when a member turns a weak definition into a
// COMMON, for which another member could then be pulled.

// gnuReadsAgain is false if the last round added nothing to U.
func (x *search) gnuReadsAgain(round int) bool {
	grew := x.s.undefinedAdded != x.undefinedAdded
	x.undefinedAdded = x.s.undefinedAdded
	return round == 1 || grew
}

// gnuSkips is true of a line whose name this search has ever found defined.
func (x *search) gnuSkips(line int) bool {
	if !x.wasDefined[line] {
		state := x.s.Globals[x.archive.indexSymbols[line]].State
		x.wasDefined[line] = state.IsDefined() && state != Common
	}
	return x.wasDefined[line]
}

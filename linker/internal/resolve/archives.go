package resolve

import (
	"glasslink/linker/internal/input/archive"
	"glasslink/linker/internal/input/object"
	"glasslink/linker/record"
)

// searchArchive is the textbook's loop. It pulls each member that defines a name in U. A pulled
// member may add names to U, so it goes round again until a round pulls nothing.
//
// The linker then leaves the archive and does not come back, whatever later files turn out to need.
// That is why an archive must follow the files that use it.
func (s *scanner) searchArchive(f *File) {
	search := s.newSearch(f)
	defer search.end()
	for round := 1; ; round++ {
		s.step(record.SearchArchive, f, None, None, round)
		pulled := false
		// Each line of the index is a name, and the member that defines it. search.round is a loop
		// over those lines that skips some, and can be read as if it skipped none.
		for entry, id := range search.round(round) {
			switch s.Globals[id].State {
			case Undefined:
				pulled = s.pullIfNew(s.openMember(f, entry.Member), record.PullMember, id, round) || pulled
			case Common:
				pulled = s.pullForCommon(f, entry, id, round) || pulled
			}
		}
		if !pulled {
			s.step(record.LeaveArchive, f, None, None, round)
			return
		}
	}
}

// pullIfNew pulls a member unless it is already in E or cannot be read, and tells whether it did.
func (s *scanner) pullIfNew(member *File, action record.Action, symbol SymbolID, round int) bool {
	if member.Included || member.Object == nil {
		return false
	}
	member.WantedSymbol, member.Arg = symbol, s.arg
	if symbol != None {
		member.WantedBy = s.Globals[symbol].File
	}
	if s.Options.Trace > 1 {
		s.Trace = append(s.Trace, "("+member.Path+")"+member.MemberName())
	}
	s.step(action, member, symbol, member.WantedBy, round)
	s.addObject(member)
	return true
}

// pullForCommon serves a name that so far has only a COMMON, and so no initial value.
// A member is pulled for it only if the member has a strong definition of that variable.
func (s *scanner) pullForCommon(f *File, entry archive.Entry, id SymbolID, round int) bool {
	member := s.openMember(f, entry.Member)
	return member.Object != nil && initialises(member.Object, entry.Name) && s.pullIfNew(member, record.PullForCommon, id, round)
}

func initialises(o *object.File, name string) bool {
	for i := o.FirstGlobal; i < o.NumSymbols; i++ {
		if entry := o.Symbol(i); o.NameAt(entry) == name {
			return stateOf(entry) == Strong && !isFunction(entry.Type())
		}
	}
	return false
}

// addWholeArchive pulls every member, for --whole-archive.
func (s *scanner) addWholeArchive(f *File) {
	for i := range f.Archive.Members {
		if member := f.members[i]; member != nil && member.Included {
			f.members[i] = nil // as in GNU ld, it is linked a second time, and its definitions clash
		}
		s.pullIfNew(s.openMember(f, i), record.PullWhole, None, 0)
	}
}

package resolve

import (
	"debug/elf"
	"path"
	"strings"

	"glasslink/linker/internal/input"
	"glasslink/linker/internal/report"
	"glasslink/linker/record"
)

// searchArchive pulls each member that defines a name in U. A member brings references of its own,
// so the index is read again until nothing more is pulled. The other members stay out for good:
// this is why a library must come after the files that use it.
func (s *scanner) searchArchive(f *File) {
	index := f.Archive.Index
	if f.indexSymbols == nil {
		f.indexSymbols = make([]SymbolID, len(index))
		for i, entry := range index {
			name, _, _ := strings.Cut(entry.Name, "@@")
			f.indexSymbols[i] = s.intern(name)
		}
	}
	var list *shortlist
	// As in GNU ld, only a longer U is a reason to look again, and never at a name that was found defined.
	// Either matters only when a member makes an earlier weak name COMMON.
	grown, defined := true, make([]bool, len(index))
	for round, pulled := 1, true; pulled; round++ {
		if round == manyRounds {
			list = newShortlist(f.indexSymbols)
		}
		s.step(record.SearchArchive, f, None, None, round)
		pulled = false
		before := s.undefinedAdded
		for i := list.next(0); grown && i < len(index); i = list.next(i + 1) {
			id := f.indexSymbols[i]
			state := s.Globals[id].State
			if defined[i] || state != Undefined && state != Common {
				defined[i] = defined[i] || state >= Shared
				continue
			}
			member := s.openMember(f, index[i].Member)
			if member.Included || member.Object == nil || state == Common && !initialises(member, index[i].Name) {
				continue
			}
			action := record.PullMember
			if state == Common {
				action = record.PullForCommon
			}
			s.pull(member, action, id, round)
			list.add(member.Globals)
			pulled = true
		}
		grown = s.undefinedAdded != before
		if !pulled {
			s.step(record.LeaveArchive, f, None, None, round)
		}
	}
}

// initialises tells whether a member gives a variable a strong definition. Only that is worth
// pulling a member for when the name already has a COMMON.
func initialises(member *File, name string) bool {
	o := member.Object
	for i := o.FirstGlobal; i < o.NumSymbols; i++ {
		if raw := o.Symbol(i); o.NameAt(raw) == name {
			return stateOf(raw) == Strong && raw.Type() != elf.STT_FUNC && raw.Type() != elf.STT_GNU_IFUNC
		}
	}
	return false
}

func (s *scanner) addWholeArchive(f *File) {
	for i := range f.Archive.Members {
		if member := f.members[i]; member != nil && member.Included {
			f.members[i] = nil // as in GNU ld it is linked a second time, and its definitions clash
		}
		if member := s.openMember(f, i); member.Object != nil {
			s.pull(member, record.PullWhole, None, 0)
		}
	}
}

func (s *scanner) pull(member *File, action record.Action, symbol SymbolID, round int) {
	member.WantedSymbol, member.Arg = symbol, s.arg
	if symbol != None {
		member.WantedBy = s.Globals[symbol].File
	}
	if s.Options.Trace > 1 {
		s.Trace = append(s.Trace, "("+member.Path+")"+member.MemberName())
	}
	s.step(action, member, symbol, member.WantedBy, round)
	s.addObject(member)
}

// openMember reads a member once. If it cannot be used, that is reported and its Object is nil.
func (s *scanner) openMember(archive *File, i int) *File {
	if archive.members[i] != nil {
		return archive.members[i]
	}
	f := s.register(new(archive.DescribeMember(i)))
	archive.members[i] = f
	if archive.Archive.Thin {
		var err error
		f.Data, err = s.host.ReadFile(f.Name)
		if err != nil {
			s.fail(report.Unreadable(f.Name, err))
			return f
		}
		if s.host.SameFile(f.Name, s.Options.Output) {
			s.fail(report.Error("output-is-input", "file", f.Name))
		}
	}
	switch kind, problem := s.identify(f.Name, f.Data); {
	case problem != nil:
		s.fail(problem)
	case kind != record.ObjectFile:
		s.fail(report.Error("member-not-object", "file", f.Name))
	default:
		s.parseObject(f)
	}
	return f
}

// DescribeMember makes a File for an archive's member, without reading it.
func (f *File) DescribeMember(i int) File {
	m := f.Archive.Members[i]
	name := f.Name + "(" + m.Name + ")"
	if f.Archive.Thin { // its members are files of their own
		name = m.Name
		if !path.IsAbs(name) {
			dir, _ := path.Split(f.Path)
			name = dir + name
		}
	}
	return File{Kind: record.MemberFile, Name: name, Path: f.Path, Parent: f, Member: i, Data: m.Data, Arg: f.Arg}
}

// OpenedMember gives an archive's member if the scan read it, or nil.
func (f *File) OpenedMember(i int) *File { return f.members[i] }

// MemberName gives a member's name within its archive.
func (f *File) MemberName() string { return f.Parent.Archive.Members[f.Member].Name }

// checkIndex reports an archive that cannot be searched, blaming its contents if they are foreign.
func (s *scanner) checkIndex(f *File) bool {
	if f.Archive.HasIndex || len(f.Archive.Members) == 0 {
		return true
	}
	first := f.DescribeMember(0)
	if kind, _, problem := input.Identify(first.Name, first.Data); problem != nil {
		s.fail(problem)
	} else if kind != record.ObjectFile && !f.Archive.Thin {
		s.fail(report.Error("member-not-object", "file", first.Name))
	} else {
		s.fail(report.Error("archive-without-index", "file", f.Name))
	}
	return false
}

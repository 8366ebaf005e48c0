package resolve

import (
	"path"

	"glasslink/linker/internal/input"
	"glasslink/linker/internal/report"
	"glasslink/linker/record"
)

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

// checkIndex tells whether an archive can be searched. ar makes no index for files that it cannot
// read, so if there is none the first member may be the real cause.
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

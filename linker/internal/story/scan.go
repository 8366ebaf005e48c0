package story

import (
	"slices"

	"glasslink/linker/internal/resolve"
	"glasslink/linker/record"
)

func (t *recorder) recordSteps() {
	t.Steps = t.Program.Journal.Steps
	for i := range t.Steps {
		step := &t.Steps[i]
		step.Symbol = t.symbolID(resolve.SymbolID(step.Symbol))
		for n := range step.Changes {
			step.Changes[n].Symbol = t.symbolID(resolve.SymbolID(step.Changes[n].Symbol))
		}
		step.Changes = slices.DeleteFunc(step.Changes, func(c record.Change) bool { return c.Symbol == record.None })
	}
}

// recordFiles lists the files that were opened, then the archives' members that never were.
func (t *recorder) recordFiles() {
	p, total := t.Program, len(t.Program.Files)
	for _, f := range p.Files {
		if f.Archive != nil {
			total += len(f.Archive.Members)
		}
	}
	t.Files = make([]record.File, 0, total)
	for _, f := range p.Files {
		t.Files = append(t.Files, t.describeFile(f))
	}
	for i, step := range slices.Backward(t.Steps) {
		if step.File != record.None && (!t.Files[step.File].Included || includes(step.Action)) {
			t.Files[step.File].Step = i
		}
	}
	for _, f := range p.Files {
		if f.Archive != nil {
			t.recordMembers(f)
		}
	}
}

func includes(action record.Action) bool {
	return slices.Contains([]record.Action{record.AddObject, record.PullMember, record.PullForCommon, record.PullWhole, record.AddShared}, action)
}

func (t *recorder) recordMembers(archive *resolve.File) {
	ids := make([]int, len(archive.Archive.Members))
	for i := range ids {
		if opened := archive.OpenedMember(i); opened != nil {
			ids[i] = int(opened.ID)
		} else {
			unread := archive.DescribeMember(i)
			ids[i], t.Files = len(t.Files), append(t.Files, t.describeFile(&unread))
		}
	}
	// An index lists each member's names together, so they can share one slice.
	index := archive.Archive.Index
	names := make([]string, len(index))
	for start, end := 0, 0; start < len(index); start = end {
		for ; end < len(index) && index[end].Member == index[start].Member; end++ {
			names[end] = index[end].Name
		}
		if member := &t.Files[ids[index[start].Member]]; member.Offers == nil {
			member.Offers = names[start:end:end]
		} else {
			member.Offers = append(member.Offers, names[start:end]...)
		}
	}
}

func (t *recorder) describeFile(f *resolve.File) record.File {
	file := record.File{
		Kind: f.Kind, Name: f.Name, Path: f.Path, Parent: record.None, Arg: f.Arg, Data: f.Data,
		Included: f.Included, Step: record.None, Soname: f.Soname,
	}
	if f.Parent != nil {
		file.Parent = record.FileID(f.Parent.ID)
	}
	if f.Kind == record.MemberFile {
		file.Member = f.MemberName()
	}
	if f.Included && f.Object != nil {
		file.Sections = t.sectionIDs[f.FirstSection:][:f.Object.NumSections:f.Object.NumSections]
		file.Symbols = make([]record.SymbolID, f.Object.NumSymbols)
		for i := range file.Symbols {
			file.Symbols[i] = t.symbolID(f.SymbolID(i))
		}
	}
	return file
}

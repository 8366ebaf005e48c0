package recorder

import (
	"slices"

	"glasslink/linker/internal/resolve"
	"glasslink/linker/record"
)

func (r *recorder) recordSteps() {
	r.Steps = slices.Clone(r.Program.Journal.Steps) // the grapher reads the journal's, though not their changes
	for i := range r.Steps {
		step := &r.Steps[i]
		step.Symbol = r.symbolID(resolve.SymbolID(step.Symbol))
		for n := range step.Changes {
			step.Changes[n].Symbol = r.symbolID(resolve.SymbolID(step.Changes[n].Symbol))
		}
		step.Changes = slices.DeleteFunc(step.Changes, func(c record.Change) bool { return c.Symbol == record.None })
	}
}

// recordFiles lists the files that were opened, then the archives' members that never were.
func (r *recorder) recordFiles() {
	p, total := r.Program, len(r.Program.Files)
	for _, f := range p.Files {
		if f.Archive != nil {
			total += len(f.Archive.Members)
		}
	}
	r.Files = make([]record.File, 0, total)
	for _, f := range p.Files {
		r.Files = append(r.Files, r.describeFile(f))
	}
	for i, step := range slices.Backward(r.Steps) {
		if step.File != record.None && (!r.Files[step.File].Included || step.Action.Includes()) {
			r.Files[step.File].Step = i
		}
	}
	for _, f := range p.Files {
		if f.Archive != nil {
			r.recordMembers(f)
		}
	}
}

func (r *recorder) recordMembers(archive *resolve.File) {
	ids := make([]int, len(archive.Archive.Members))
	for i := range ids {
		if opened := archive.OpenedMember(i); opened != nil {
			ids[i] = int(opened.ID)
		} else {
			unread := archive.DescribeMember(i)
			ids[i], r.Files = len(r.Files), append(r.Files, r.describeFile(&unread))
		}
	}
	// An index lists each member's names together, so they can share one slice.
	index := archive.Archive.Index
	names := make([]string, len(index))
	for start, end := 0, 0; start < len(index); start = end {
		for ; end < len(index) && index[end].Member == index[start].Member; end++ {
			names[end] = index[end].Name
		}
		if member := &r.Files[ids[index[start].Member]]; member.Offers == nil {
			member.Offers = names[start:end:end]
		} else {
			member.Offers = append(member.Offers, names[start:end]...)
		}
	}
}

func (r *recorder) describeFile(f *resolve.File) record.File {
	file := record.File{
		Kind: f.Kind, Name: f.Name, Path: f.Path, Parent: record.None, Arg: f.Arg, Data: f.Data,
		Included: f.Included, Step: record.None, Soname: f.Soname, Conversion: f.Conversion, Original: f.Original,
	}
	if f.Parent != nil {
		file.Parent = record.FileID(f.Parent.ID)
	}
	if f.Kind == record.MemberFile {
		file.Member = f.MemberName()
	}
	if f.Included && f.Object != nil {
		file.Sections = r.sectionIDs[f.FirstSection:][:f.Object.NumSections:f.Object.NumSections]
		file.Symbols = make([]record.SymbolID, f.Object.NumSymbols)
		for i := range file.Symbols {
			file.Symbols[i] = r.symbolID(f.SymbolID(i))
		}
	}
	return file
}

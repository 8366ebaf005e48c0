package grapher

import (
	"debug/elf"
	"fmt"

	"glasslink/linker/graph"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/record"
)

// addFiles lists the files that were opened, then the archives' members that never were, as the record does.
func (g *grapher) addFiles() {
	for _, f := range g.Program.Files {
		g.Files = append(g.Files, describeFile(f))
	}
	for _, f := range g.Program.Files {
		if f.Archive != nil {
			g.addMembers(f)
		}
	}
	for i, step := range g.Program.Journal.Steps {
		if step.File == record.None || step.Action == record.RepeatGroup { // whose File is only the script with the GROUP
			continue
		}
		if f := &g.Files[step.File]; f.Action == record.DropShared && step.Action == record.AddIndirect {
			f.By = step.By
		} else if !f.Included || !f.Action.Includes() {
			f.Action, f.Step, f.For, f.By = step.Action, int32(i), graph.SymbolID(step.Symbol), step.By
		}
	}
	g.addMentions()
	for _, f := range g.Program.Files {
		if action := g.Files[f.ID].Action; action == record.DropShared || action == record.AddIndirect {
			g.addOffers(f)
		}
	}
}

// addOffers lists the names that stayed undefined, and that a library which is not in the link would have defined.
func (g *grapher) addOffers(f *resolve.File) {
	for i := f.Library.FirstGlobal; i < f.Library.NumSymbols; i++ {
		entry := f.Library.Symbol(i)
		if _, isOld := f.Library.Version(i); isOld || !resolve.IsExported(entry) {
			continue
		}
		if id := g.Program.Lookup(f.Library.NameAt(entry)); id != resolve.None && g.Program.Globals[id].State.IsUndefined() {
			g.Files[f.ID].Mentions = append(g.Files[f.ID].Mentions, graph.Mention{Symbol: graph.SymbolID(id), Role: graph.Offers})
		}
	}
}

func describeFile(f *resolve.File) graph.File {
	file := graph.File{Kind: f.Kind, Name: f.Name, Path: f.Path, Included: f.Included, Parent: graph.None, For: graph.None, By: graph.None, Step: graph.None}
	if f.Parent != nil {
		file.Parent = graph.FileID(f.Parent.ID)
	}
	if f.Kind == record.MemberFile {
		file.Member = f.MemberName()
	}
	if o := f.Object; o != nil && f.Included {
		file.Mentions = make([]graph.Mention, 0, o.NumSymbols-o.FirstGlobal)
		if o.FirstGlobal > 1 && o.Symbol(1).Type() == elf.STT_FILE {
			file.Source = o.SymbolName(1)
		}
	}
	return file
}

func (g *grapher) addMembers(archive *resolve.File) {
	ids, seen := make([]int, len(archive.Archive.Members)), make(map[string]int, len(archive.Archive.Members))
	for i := range ids {
		if opened := archive.OpenedMember(i); opened != nil {
			ids[i] = int(opened.ID)
		} else {
			ids[i], g.Files = len(g.Files), append(g.Files, describeFile(new(archive.DescribeMember(i))))
		}
		f := &g.Files[ids[i]]
		seen[f.Member]++
		if seen[f.Member] > 1 {
			f.Member += fmt.Sprint("#", seen[f.Member])
			f.Name = f.Path + "(" + f.Member + ")"
		}
	}
	for line, symbol := range archive.IndexSymbols() {
		if member := &g.Files[ids[archive.Archive.Index[line].Member]]; !member.Included {
			member.Mentions = append(member.Mentions, graph.Mention{Symbol: graph.SymbolID(symbol), Role: graph.Offers})
		}
	}
}

var roles = [...]graph.Role{
	resolve.Undefined: graph.Uses, resolve.WeakUndefined: graph.UsesWeakly, resolve.Shared: graph.Defines,
	resolve.Weak: graph.DefinesWeakly, resolve.Common: graph.DefinesCommon, resolve.Strong: graph.Defines,
}

func (g *grapher) addMentions() {
	for _, page := range g.Program.Journal.Mentions {
		for i := range page {
			m := &page[i]
			mention := graph.Mention{Symbol: graph.SymbolID(m.Symbol), Role: roles[m.State]}
			if m.Rule == record.DuplicateGroup {
				mention.Role = graph.Repeats
			}
			if m.File != resolve.None {
				g.Files[m.File].Mentions = append(g.Files[m.File].Mentions, mention)
			} else if mention.Role == graph.Uses {
				g.Required = append(g.Required, mention.Symbol)
			}
		}
	}
}

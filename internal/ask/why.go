package ask

import (
	"slices"

	"glasslink/linker/graph"
	"glasslink/linker/record"
)

// A Verdict is what became of a thing.
type Verdict string

const (
	Present  Verdict = "present"  // in the output; of an archive, some member is
	Made     Verdict = "made"     // the linker or a script made or defined it
	Imported Verdict = "imported" // a shared library defines it, and the output refers to it there
	Needed   Verdict = "needed"   // a shared library that the output will load
	Read     Verdict = "read"     // a script, or a shared library that was read only because another needs it

	Collected   Verdict = "collected"    // by --gc-sections; of a file, all of its code and data was
	Discarded   Verdict = "discarded"    // by the script's /DISCARD/
	Stripped    Verdict = "stripped"     // by -s or -S
	Consumed    Verdict = "consumed"     // it is only a message to the linker
	NotPulled   Verdict = "not-pulled"   // a member, all of an archive, or a name that only such members, or dropped libraries, define
	NotNeeded   Verdict = "not-needed"   // a shared library that --as-needed dropped
	NotImported Verdict = "not-imported" // a shared library defines it, and nothing in the output refers to it
	Undefined   Verdict = "undefined"    // nothing defines it
)

// IsPresent tells whether the thing has a part in the output.
func (v Verdict) IsPresent() bool { return v == Present || v == Made || v == Imported || v == Needed }

// Why is the answer to "why is this here?", or "why is it not?".
type Why struct {
	Thing
	Verdict Verdict
	Size    uint64 // of a symbol or a section; of a file, the sum of its sections in the output
	Line    Line

	// Chain is nil if no root leads to the thing. Without --gc-sections the thing may be present all the same.
	Chain *Chain
	// Pulls brought in the thing's file or, for an archive, its first member.
	Pulls []Pull
	// RootPulls brought in the file of the chain's root, if that is another file and it is a root only by being in the link.
	RootPulls []Pull
	// Referrers refer to a thing that no chain reaches, so no chain reaches them either.
	Referrers []Reference
	// Rivals are the other files that define a name. Users are those that use a name which is not in the output.
	Rivals, Users []Mention
	// Static is an object's local symbol of the name, if that is undefined.
	Static Thing
	// Misses say why members that offer a wanted name were not pulled. Where there is none, no name of theirs was wanted.
	Misses []Miss
	// Pulled and Members count an archive's.
	Pulled, Members int
	// Loss is nil unless the thing is present, in a link that succeeded.
	Loss *Loss
}

// A Miss is a member that was not pulled, though some file mentions a name that it offers.
type Miss struct {
	Member graph.FileID
	Symbol graph.SymbolID
	Cause  Cause
	Other  graph.FileID // the file that the cause is about
}

// A Cause is why a name did not pull a member.
type Cause string

const (
	TooLate        Cause = "too-late"        // Other uses it, but came after the archive was last searched
	AlreadyDefined Cause = "already-defined" // Other had defined it
	OnlyWeak       Cause = "only-weak"       // Other's reference is weak
)

// Why answers for one thing.
func (l *Link) Why(t Thing) Why {
	w := Why{Thing: t, Verdict: l.verdictOn(t), Size: l.sizeOf(t), Line: l.LineOf(t)}
	file := l.FileOf(t)
	if t.Kind == Output {
		return w
	} else if t.Kind == File {
		file = l.addFileFacts(&w)
	} else if t.Kind == Symbol {
		l.addSymbolFacts(&w)
	}
	if w.Verdict != NotImported {
		w.Pulls = l.PullsTo(file)
	}
	if w.Verdict.IsPresent() || w.Verdict == Undefined || w.Verdict == Discarded {
		w.Chain = l.ChainTo(t)
	}
	if w.Chain != nil && w.Chain.Reason != graph.Entry && w.Chain.Reason != graph.Asked {
		if root := l.FileOf(w.Chain.Root); root != file && !slices.ContainsFunc(w.Pulls, func(p Pull) bool { return p.File == root }) {
			w.RootPulls = l.PullsTo(root)
		}
	}
	if w.Chain == nil && t.Kind != File {
		w.Referrers = l.referencesTo(t)
	}
	if w.Verdict == Present && l.Reached == record.Completed && !l.Inferred && (t.Kind == File || l.SectionOf(t) != none) {
		w.Loss = new(l.LossOf(t))
	}
	return w
}

// Glance gives only the Verdict and the Size, which is quick.
func (l *Link) Glance(t Thing) Why { return Why{Thing: t, Verdict: l.verdictOn(t), Size: l.sizeOf(t)} }

// addFileFacts gives the file whose pulls answer the question.
func (l *Link) addFileFacts(w *Why) (pulled graph.FileID) {
	file := graph.FileID(w.ID)
	if l.Files[file].Kind != record.ArchiveFile {
		w.Misses = l.missesOf(file)
		return file
	}
	objects, members := l.objectsOf(file), l.membersOf().of(w.ID)
	w.Pulled, w.Members = len(objects), len(members)
	if len(objects) > 0 {
		return slices.MinFunc(objects, func(a, b graph.FileID) int { return int(l.Files[a].Step - l.Files[b].Step) })
	}
	for _, member := range members {
		w.Misses = append(w.Misses, l.missesOf(graph.FileID(member))...)
	}
	return none
}

var definers = []graph.Role{graph.Defines, graph.DefinesWeakly, graph.DefinesCommon, graph.Repeats}

func (l *Link) addSymbolFacts(w *Why) {
	id := graph.SymbolID(w.ID)
	w.Rivals = slices.DeleteFunc(l.Mentions(id, append(definers, graph.Offers)...), func(m Mention) bool { return m.File == l.Symbols[id].File })
	if w.Verdict.IsPresent() {
		return
	}
	w.Users = l.Mentions(id, graph.Uses, graph.UsesWeakly)
	if w.Verdict == Undefined {
		w.Static = OfSymbol(graph.SymbolID(slices.IndexFunc(l.Symbols, func(s graph.Symbol) bool { return s.Local && s.Name == l.Symbols[id].Name })))
	}
	for _, m := range w.Rivals {
		if miss, ok := l.missOf(m.File, id); ok && m.Role == graph.Offers && w.Verdict == NotPulled {
			w.Misses = append(w.Misses, miss)
		}
	}
}

// missesOf puts first the misses that are likeliest to be mistakes.
func (l *Link) missesOf(member graph.FileID) (misses []Miss) {
	for _, m := range l.Files[member].Mentions {
		if m.Role != graph.Offers {
			continue
		}
		if miss, ok := l.missOf(member, m.Symbol); ok {
			misses = append(misses, miss)
		}
	}
	slices.SortStableFunc(misses, func(a, b Miss) int { return falseFirst(a.Cause != TooLate, b.Cause != TooLate) })
	return misses
}

// missOf finds why a name was not in the set U when a member's archive was searched. It gives false if nothing uses the name.
func (l *Link) missOf(member graph.FileID, symbol graph.SymbolID) (_ Miss, ok bool) {
	left := l.stepOf(member)
	strong, weak, defined := l.Mentions(symbol, graph.Uses), l.Mentions(symbol, graph.UsesWeakly), l.Mentions(symbol, definers...)
	switch {
	case len(strong)+len(weak) == 0:
		return Miss{}, false
	case len(defined) > 0 && l.stepOf(defined[0].File) < left:
		return Miss{member, symbol, AlreadyDefined, defined[0].File}, true
	case len(strong) > 0:
		return Miss{member, symbol, TooLate, strong[0].File}, l.stepOf(strong[0].File) > left
	}
	return Miss{member, symbol, OnlyWeak, weak[0].File}, true
}

var verdictsByFate = map[record.Fate]Verdict{record.Unused: Collected, record.Discarded: Discarded, record.Stripped: Stripped, record.Consumed: Consumed}

func (l *Link) verdictOn(t Thing) Verdict {
	switch t.Kind {
	case Symbol:
		return l.verdictOnSymbol(graph.SymbolID(t.ID))
	case File:
		return l.verdictOnFile(graph.FileID(t.ID))
	case Output:
		return Present
	}
	if s := &l.Sections[t.ID]; s.File == none {
		return Made
	} else if verdict, isOut := verdictsByFate[s.Fate]; isOut {
		return verdict
	}
	return Present
}

func (l *Link) verdictOnSymbol(id graph.SymbolID) Verdict {
	s := &l.Symbols[id]
	switch {
	case s.State == record.Shared && l.isImported(id):
		return Imported
	case s.State == record.Shared:
		return NotImported
	case s.Section != none:
		return l.verdictOn(OfSection(s.Section))
	case s.State == record.Common && l.Collected && l.Kind != record.Relocatable && l.Reached > record.Resolved:
		return Collected
	case s.File != none:
		return Present
	case s.State == record.Strong:
		return Made
	case len(l.Mentions(id, graph.Offers)) > 0:
		return NotPulled
	}
	return Undefined
}

// isImported tells whether an object uses a library's symbol, from code that is in the output.
func (l *Link) isImported(id graph.SymbolID) bool {
	if l.Collected && l.Inferred && l.Symbols[id].Section == none {
		n := l.references()
		return slices.ContainsFunc(n.bySymbol().of(int32(id)), func(i int32) bool { return n.edges[i].section != none && l.IsLive(n.edges[i].section) })
	}
	if l.Collected && l.Reached != record.Scanning || l.Symbols[id].Section != none {
		return l.Symbols[id].Section != none || l.shortest().reaches(l.symbolNode(id))
	}
	return slices.ContainsFunc(l.Mentions(id, graph.Uses, graph.UsesWeakly), func(m Mention) bool { return l.Files[m.File].Kind != record.SharedFile })
}

func (l *Link) verdictOnFile(id graph.FileID) Verdict {
	f := &l.Files[id]
	switch {
	case f.Kind == record.ScriptFile || f.Action == record.AddIndirect:
		return Read
	case f.Kind == record.SharedFile && f.Included:
		return Needed
	case f.Kind == record.SharedFile:
		return NotNeeded
	}
	objects, verdict := l.objectsOf(id), Present
	if len(objects) == 0 {
		return NotPulled
	}
	for _, object := range objects {
		for _, section := range l.sectionsOf().of(int32(object)) {
			if !l.isContent(graph.SectionID(section)) {
				continue
			}
			if l.IsLive(graph.SectionID(section)) {
				return Present
			}
			if verdict != Collected {
				verdict = l.verdictOn(Thing{Section, section})
			}
		}
	}
	return verdict
}

// sizeOf gives the size of a symbol or a section, and for a file the sum of its sections in the output.
func (l *Link) sizeOf(t Thing) (size uint64) {
	switch t.Kind {
	case Symbol:
		return l.Symbols[t.ID].Size
	case Section:
		if l.Inferred && l.Sections[t.ID].Output == none {
			return 0 // it is not known
		}
		return l.Sections[t.ID].Size
	case Output:
		return max(l.Outputs[t.ID].Size.File, l.Outputs[t.ID].Size.Memory)
	}
	for _, object := range l.objectsOf(graph.FileID(t.ID)) {
		for _, id := range l.sectionsOf().of(int32(object)) {
			if l.Sections[id].Output != none {
				size += l.Sections[id].Size
			}
		}
	}
	return size
}

package resolve

import (
	"slices"

	"glasslink/linker/record"
)

// Journal is the scan's account of what it did, from which package recorder makes the record. It is
// nil in a link that nobody asked to have explained, and its methods then do nothing.
// Its symbols and sections have this package's IDs, which the record renumbers.
type Journal struct {
	Steps    []record.Step
	Mentions [][]Mention // in the order of the scan, in pages so that growing the list copies nothing

	changes []record.Change // the page that holds the last step's changes
}

const mentionsInPage = 1024

// Mention is one file's mention of a name, and what that did to it. It holds only numbers, to
// keep the scan quick. The scan has one thread, and the recorder can fill in the rest with several.
type Mention struct {
	Symbol      SymbolID
	File        FileID
	Section     SectionID
	Index, Step int32
	State       State
	Type        uint8
	Won         bool
	Value, Size uint64
	Rule        record.Rule
}

var recordStates = [...]record.State{
	Unseen: record.Unseen, WeakUndefined: record.WeakUndefined, Undefined: record.Undefined,
	Shared: record.Shared, Weak: record.Weak, Common: record.Common, Strong: record.Strong,
}

// Recorded gives the state's name in the record.
func (s State) Recorded() record.State { return recordStates[s] }

// step begins a step. Changes and mentions belong to it until the next begins.
func (s *scanner) step(action record.Action, f *File, symbol SymbolID, by FileID, round int) {
	if s.Journal == nil {
		return
	}
	s.Journal.Steps = append(s.Journal.Steps, record.Step{
		Action: action, Arg: s.arg, File: record.FileID(f.id()), Symbol: record.SymbolID(symbol), By: record.FileID(by), Round: round,
	})
}

func (f *File) id() FileID {
	if f == nil {
		return None
	}
	return f.ID
}

func (j *Journal) change(id SymbolID, from, to State) {
	if j == nil || from == to {
		return
	}
	step := &j.Steps[len(j.Steps)-1]
	if len(j.changes) == cap(j.changes) {
		j.changes = append(make([]record.Change, 0, max(mentionsInPage, 2*len(step.Changes))), step.Changes...)
	}
	j.changes = append(j.changes, record.Change{Symbol: record.SymbolID(id), From: from.Recorded(), To: to.Recorded()})
	step.Changes = slices.Clip(j.changes[len(j.changes)-len(step.Changes)-1:])
}

func (j *Journal) mention(id SymbolID, m *mention, rule record.Rule, won bool) {
	if j == nil {
		return
	}
	entry := Mention{
		Symbol: id, File: m.file.id(), Section: None, Index: int32(m.index), Step: int32(len(j.Steps) - 1),
		State: m.state, Type: uint8(m.entry.Type()), Won: won, Value: m.entry.Value, Size: m.entry.Size, Rule: rule,
	}
	if m.fromObject() && m.entry.InSection() {
		entry.Section = m.file.SectionID(int(m.entry.Section))
	}
	last := len(j.Mentions) - 1
	if last < 0 || len(j.Mentions[last]) == mentionsInPage {
		j.Mentions, last = append(j.Mentions, make([]Mention, 0, mentionsInPage)), last+1
	}
	j.Mentions[last] = append(j.Mentions[last], entry)
}

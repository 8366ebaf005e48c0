package resolve

import (
	"debug/elf"

	"glasslink/linker/record"
)

// Journal is the scan's own account of what it did, written as it does it.
// Its symbols and sections have this package's IDs, which the finished record renumbers.
type Journal struct {
	Steps    []record.Step
	mentions [][]record.Mention // by SymbolID
}

// Mentions gives what each file said of a name, in the order of the scan.
func (j *Journal) Mentions(id SymbolID) []record.Mention {
	if int(id) < len(j.mentions) {
		return j.mentions[id]
	}
	return nil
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
	if j != nil && from != to {
		step := &j.Steps[len(j.Steps)-1]
		step.Changes = append(step.Changes, record.Change{Symbol: record.SymbolID(id), From: from.Recorded(), To: to.Recorded()})
	}
}

func (j *Journal) mention(id SymbolID, m *mention, rule record.Rule, won bool) {
	if j == nil {
		return
	}
	entry := record.Mention{
		File: record.FileID(m.file.id()), Index: m.index, Step: len(j.Steps) - 1, State: m.state.Recorded(),
		Type: elf.SymType(m.raw.Type()), Section: record.None, Value: m.raw.Value, Size: m.raw.Size,
		Rule: rule, Won: won, Against: record.None,
	}
	if m.fromObject() && m.raw.InSection() {
		entry.Section = record.SectionID(m.file.SectionID(int(m.raw.Section)))
	}
	if rule != record.Reference {
		entry.Against = Winner(j.Mentions(id))
	}
	for len(j.mentions) <= int(id) {
		j.mentions = append(j.mentions, nil)
	}
	j.mentions[id] = append(j.mentions[id], entry)
}

// Winner gives the index of the definition that stands after some mentions, or record.None.
func Winner(mentions []record.Mention) int {
	for i := len(mentions) - 1; i >= 0; i-- {
		if mentions[i].Won {
			return i
		}
	}
	return record.None
}

package story

import (
	"debug/elf"

	"glasslink/linker/internal/parallel"
	"glasslink/linker/record"
)

// recordMentions sorts the journal's notes by name, keeping the order of the scan within each.
func (t *recorder) recordMentions() {
	pages := t.Program.Journal.Mentions
	counts, total := make([]int32, len(t.Symbols)), 0
	places := make([][]int32, len(pages)) // of each note, among its name's
	for n, page := range pages {
		places[n] = make([]int32, len(page))
		for i := range page {
			if id := t.symbolID(page[i].Symbol); id != record.None {
				places[n][i] = counts[id]
				counts[id]++
				total++
			}
		}
	}
	all := make([]record.Mention, total)
	for id, count := range counts {
		if count > 0 {
			t.Symbols[id].Mentions, all = all[:count:count], all[count:]
		}
	}
	parallel.For(len(pages), func(n int) {
		for i, place := range places[n] {
			note := &pages[n][i]
			if id := t.symbolID(note.Symbol); id != record.None {
				t.Symbols[id].Mentions[place] = record.Mention{
					File: record.FileID(note.File), Index: int(note.Index), Step: int(note.Step), State: note.State.Recorded(),
					Type: elf.SymType(note.Type), Section: t.sectionID(note.Section), Value: note.Value, Size: note.Size,
					Rule: note.Rule, Won: note.Won, Against: record.None,
				}
			}
		}
	})
}

// findWinner tells each definition which one it met, and gives the one that stands at the end.
func findWinner(mentions []record.Mention) (winner int) {
	winner = record.None
	for i := range mentions {
		if mentions[i].Rule != record.Reference {
			mentions[i].Against = winner
		}
		if mentions[i].Won {
			winner = i
		}
	}
	return winner
}

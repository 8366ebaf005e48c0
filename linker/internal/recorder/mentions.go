package recorder

import (
	"debug/elf"

	"glasslink/linker/internal/parallel"
	"glasslink/linker/record"
)

// recordMentions sorts the journal's mentions by name, keeping the order of the scan within each.
func (r *recorder) recordMentions() {
	pages := r.Program.Journal.Mentions
	counts, total := make([]int32, len(r.Symbols)), 0
	places := make([][]int32, len(pages)) // of each mention, among its name's
	for n, page := range pages {
		places[n] = make([]int32, len(page))
		for i := range page {
			if id := r.symbolID(page[i].Symbol); id != record.None {
				places[n][i] = counts[id]
				counts[id]++
				total++
			}
		}
	}
	all := make([]record.Mention, total)
	for id, count := range counts {
		if count > 0 {
			r.Symbols[id].Mentions, all = all[:count:count], all[count:]
		}
	}
	parallel.For(len(pages), func(n int) {
		for i, place := range places[n] {
			mention := &pages[n][i]
			if id := r.symbolID(mention.Symbol); id != record.None {
				r.Symbols[id].Mentions[place] = record.Mention{
					File: record.FileID(mention.File), Index: int(mention.Index), Step: int(mention.Step), State: mention.State.Recorded(),
					Type: elf.SymType(mention.Type), Section: r.sectionID(mention.Section), Value: mention.Value, Size: mention.Size,
					Rule: mention.Rule, Won: mention.Won, Against: record.None,
				}
			}
		}
	})
}

// findWinner records which earlier definition each one was compared with, and gives the final winner.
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

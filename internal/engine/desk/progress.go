package desk

import (
	"slices"

	"glasslink/internal/engine/store"
	"glasslink/internal/view/exercise"
	"glasslink/internal/view/frame"
)

// Progress is read from the store each time, so that all tabs add to the same. A reset leaves it as it is.
const progressSubkey = "progress"

// ProgressOn gives the student's progress on the item with an ID.
func ProgressOn(s *store.Store, id string) (p frame.Progress) {
	s.Read(store.Key(id, progressSubkey), &p)
	return p
}

// NoteProgress stores what the open step, or the exercise's score, adds to the student's progress.
func (d *Desk) NoteProgress() {
	step, session := d.openStep(), exercise.SessionOf(&d.Memory)
	if d.Item.Snapshot != nil || step == nil && session == nil {
		return
	}
	p := ProgressOn(d.store, d.Item.ID)
	if step != nil {
		// A teacher's corrected lesson may have more steps, or fewer.
		at, steps := d.Lesson(), make([]bool, len(d.Steps()))
		copy(steps, p.Steps)
		steps[at.Step-1] = steps[at.Step-1] || len(step.Answer) == 0 || at.Progress.Revealed
		p.Steps = steps
	} else if earned, points := session.Score(d.Files()); earned == 0 {
		return
	} else if d.Item.Practice == "" {
		p.Best, p.Points = min(max(p.Best, earned), points), points
	} else if earned >= points && !slices.Contains(p.Solved, d.Item.Seed) {
		p.Solved = append(p.Solved, d.Item.Seed)
	}
	d.store.Write(d.key(progressSubkey), p)
}

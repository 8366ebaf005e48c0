package lesson

import "slices"

// most bounds the predictions of a step, and the choices of one.
const most = 256

// Progress is what the student has done on a step. It is stored.
type Progress struct {
	// Picks holds the student's choice in each prediction of the step. Choices count from 1, and 0 is none.
	Picks    []int `json:"picks,omitempty"`
	Revealed bool  `json:"revealed,omitempty"`
}

// Pick gives the progress after a choice, counted from 1, in a prediction, counted from 0.
// Once the answer shows, it is too late to predict.
func (p Progress) Pick(prediction, choice int) Progress {
	if p.Revealed || prediction < 0 || prediction >= most || choice < 1 || choice > most {
		return p
	}
	p.Picks = slices.Concat(p.Picks, make([]int, max(prediction+1-len(p.Picks), 0)))
	p.Picks[prediction] = choice
	return p
}

// Picked gives the choice in a prediction, or 0.
func (p Progress) Picked(prediction int) int {
	if prediction < 0 || prediction >= len(p.Picks) {
		return 0
	}
	return p.Picks[prediction]
}

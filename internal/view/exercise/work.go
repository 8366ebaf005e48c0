package exercise

import (
	"errors"
	"iter"
	"time"

	"glasslink/internal/homework"
	"glasslink/internal/task"
	"glasslink/internal/view"
)

// slice is about how long a step works.
const slice = 25 * time.Millisecond

var errStopped = errors.New("stopped")

// Work is grading as a view.Task. It is a coroutine: the grader is written as if it could wait,
// and each wait returns from Step.
type Work struct {
	resume   func() (view.Progress, bool)
	abandon  func()
	yield    func(view.Progress) bool
	deadline time.Time

	wanted  string // the file of the pack that it waits for
	fetched []byte
	failure error
}

func (s *Session) start(do func(*homework.Grader) error) *Work {
	w := &Work{}
	w.resume, w.abandon = iter.Pull(func(yield func(view.Progress) bool) {
		w.yield, s.busy, s.failure = yield, true, nil
		defer func() { s.busy = false }()
		s.grader.Pause, s.grader.Fetch = w.pause, w.fetch
		if err := do(&s.grader); err != nil && yield(view.Running) { // having been stopped is no failure
			s.failure = err
		}
	})
	return w
}

// Step works for a short while.
func (w *Work) Step() view.Progress {
	w.deadline = time.Now().Add(slice)
	if progress, more := w.resume(); more {
		return progress
	}
	return view.Done
}

// Stop abandons the work.
func (w *Work) Stop() { w.abandon() }

func (w *Work) pause() error {
	if time.Now().After(w.deadline) && !w.yield(view.Running) {
		return errStopped
	}
	return nil
}

func (w *Work) fetch(name string) ([]byte, error) {
	for w.wanted = name; w.wanted != ""; {
		if !w.yield(view.Waiting) {
			return nil, errStopped
		}
	}
	return w.fetched, w.failure
}

// State, Wanted and Deliver are as a workspace.Job's, so that the engine fetches for both alike.
func (w *Work) State() task.State {
	if w.wanted != "" {
		return task.NeedsFile
	}
	return task.Running
}

// Wanted says what to fetch.
func (w *Work) Wanted() task.Wanted { return task.Wanted{Name: w.wanted} }

// Deliver hands over the file, or why it could not be had.
func (w *Work) Deliver(data []byte, failure error) {
	w.wanted, w.fetched, w.failure = "", data, failure
}

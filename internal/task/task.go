// Package task is long work that is done in slices and says what it waits for.
//
// A Task is a coroutine. The work is written as if it could wait, and each wait returns from Step,
// so whoever drives it stays free to draw, to fetch, or to stop it.
package task

import (
	"errors"
	"iter"
	"time"
)

// State is where a Task stands after a step.
type State uint8

// A Task is in exactly one of these states.
const (
	Running    State = iota // step again
	NeedsInput              // call Type or EndInput, then step again
	NeedsFile               // fetch Wanted, call Deliver, then step again
	Done
)

// Wanted is a file that a Task waits for.
type Wanted struct {
	Name     string // in the pack's folder, unless the task's owner knows better
	Size     int64  // 0 if unknown
	Unpacked int64  // its size once it is gunzipped, or 0
	For      string // the path that a program opened, or ""
}

// ErrStopped is what Fetch gives once the task has been stopped.
var ErrStopped = errors.New("stopped")

// Task is one piece of long work.
type Task struct {
	// Slice is about how long a step works.
	Slice time.Duration

	resume   func() (State, bool)
	abandon  func()
	yield    func(State) bool
	deadline time.Time
	state    State
	stopped  bool
	wake     time.Time     // when the latest sleep ends
	owed     time.Duration // sleeps that were too short to wait for

	typed    [][]byte // not yet read; an empty piece is an end of input
	wanted   Wanted
	answered bool
	fetched  []byte
	failure  error
}

// New prepares work, which begins at the first Step. Work that is stopped before that never runs.
func New(work func(*Task)) *Task {
	t := &Task{Slice: 25 * time.Millisecond}
	t.resume, t.abandon = iter.Pull(func(yield func(State) bool) {
		t.yield = yield
		work(t)
	})
	return t
}

// Step works for a short while.
func (t *Task) Step() State {
	t.deadline = time.Now().Add(t.Slice)
	state, more := t.resume()
	if !more {
		state = Done
	}
	t.state = state
	return state
}

// State is what the latest Step gave.
func (t *Task) State() State { return t.state }

// Asleep is how long the work will go on sleeping. A step before then does nothing, so the driver should wait.
func (t *Task) Asleep() time.Duration {
	if t.Done() {
		return 0
	}
	return max(time.Until(t.wake), 0)
}

// Done says that the work has ended, or has been stopped.
func (t *Task) Done() bool { return t.state == Done }

// Stop ends the work at once: each of its waits fails from now on, and it has returned when Stop does.
func (t *Task) Stop() {
	if !t.Done() {
		t.stopped = true
		t.abandon()
		t.state = Done
	}
}

// Stopped reports whether the work was stopped, or gave up, before its end.
func (t *Task) Stopped() bool { return t.stopped }

// Type adds a piece, such as a line with its "\n", to the input.
func (t *Task) Type(piece []byte) {
	if len(piece) > 0 {
		t.typed = append(t.typed, piece)
	}
}

// EndInput ends the input, as Ctrl-D does.
func (t *Task) EndInput() { t.typed = append(t.typed, nil) }

// Wanted says what to fetch, after NeedsFile.
func (t *Task) Wanted() Wanted { return t.wanted }

// Deliver answers NeedsFile, with the file or with why it could not be had.
func (t *Task) Deliver(data []byte, failure error) {
	t.answered, t.fetched, t.failure = true, data, failure
}

// The methods below are for the work itself to call.

// GiveUp makes each later wait fail, as after Stop.
func (t *Task) GiveUp() { t.stopped = true }

func (t *Task) pause(state State) bool {
	t.stopped = t.stopped || !t.yield(state)
	return !t.stopped
}

// YieldIfDue pauses the work if this step has used up its time slice, and reports whether the work may go on.
func (t *Task) YieldIfDue() bool {
	return !t.stopped && (time.Now().Before(t.deadline) || t.pause(Running))
}

// Sleep waits for some time. Sleeps that are shorter than a browser's timers can measure are added up first.
func (t *Task) Sleep(length time.Duration) {
	const shortest = 15 * time.Millisecond
	t.owed += length
	if t.owed < shortest {
		return
	}
	t.wake, t.owed = time.Now().Add(t.owed), 0
	for t.Asleep() > 0 && t.pause(Running) {
	}
}

// Unread puts back the end of a piece of input, for the next AwaitInput.
func (t *Task) Unread(rest []byte) {
	if len(rest) > 0 {
		t.typed = append([][]byte{rest}, t.typed...)
	}
}

// AwaitInput gives the next piece that is typed, or nothing at the end of input.
func (t *Task) AwaitInput() []byte {
	for len(t.typed) == 0 {
		if !t.pause(NeedsInput) {
			return nil
		}
	}
	piece := t.typed[0]
	t.typed = t.typed[1:]
	return piece
}

// Fetch waits for a file.
func (t *Task) Fetch(wanted Wanted) ([]byte, error) {
	t.wanted, t.answered = wanted, false
	for !t.answered {
		if !t.pause(NeedsFile) {
			return nil, ErrStopped
		}
	}
	data := t.fetched
	t.fetched = nil
	return data, t.failure
}

// Await runs another task to its end as a part of this one, and reports whether this one may go on. The
// other task's files are fetched through this one, and it gets no input.
func (t *Task) Await(inner *Task) bool {
	defer inner.Stop()
	for t.YieldIfDue() {
		switch inner.Step() {
		case NeedsInput:
			inner.EndInput()
		case NeedsFile:
			data, err := t.Fetch(inner.Wanted())
			inner.Deliver(data, err)
		case Done:
			return true
		}
	}
	return false
}

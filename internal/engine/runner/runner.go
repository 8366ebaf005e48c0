// Package runner does the page's long work, one task at a time, and runs its command lines.
package runner

import (
	"time"

	"glasslink/internal/task"
)

// A Runner holds at most one task. Its zero value is idle.
type Runner struct {
	task  *task.Task
	turns int // how many commands it has run
}

// Start stops the task that is under way, and takes another.
func (r *Runner) Start(t *task.Task) {
	r.Stop()
	r.task = t
}

// Stop ends the task, if there is one.
func (r *Runner) Stop() {
	if t := r.task; t != nil {
		r.task = nil
		t.Stop()
	}
}

// Step does a slice of the task. One that panics is not stepped again.
func (r *Runner) Step() {
	if r.Idle() {
		return
	}
	t, returned := r.task, false
	defer func() {
		if !returned {
			t.Stop()
		}
	}()
	t.Step()
	returned = true
}

// State is what the task waits for, or Done if there is none.
func (r *Runner) State() task.State {
	if r.task == nil {
		return task.Done
	}
	return r.task.State()
}

// Asleep is how long the task has no use for a step.
func (r *Runner) Asleep() time.Duration {
	if r.task == nil {
		return 0
	}
	return r.task.Asleep()
}

// Idle says that no task is under way.
func (r *Runner) Idle() bool { return r.State() == task.Done }

// Runs says that a task is the one under way.
func (r *Runner) Runs(t *task.Task) bool { return r.task == t && !r.Idle() }

// Wanted gives the file that the task waits for, if it waits for one.
func (r *Runner) Wanted() (task.Wanted, bool) {
	if r.State() != task.NeedsFile {
		return task.Wanted{}, false
	}
	return r.task.Wanted(), true
}

// Deliver hands the task a file, or the reason that it could not be fetched. A file that the current task
// does not wait for is ignored.
func (r *Runner) Deliver(name string, data []byte, failure error) {
	if wanted, waits := r.Wanted(); waits && wanted.Name == name {
		r.task.Deliver(data, failure)
	}
}

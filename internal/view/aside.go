package view

import (
	"glasslink/internal/task"
	"glasslink/internal/workspace"
)

// Aside is a Task that runs a job on a copy of the workspace. The engine fetches what the job needs of
// the pack. It gets no input.
type Aside struct {
	Job *workspace.Job
	// Ended is called when the job is done, or has been stopped.
	Ended func(stopped bool)
}

// Step runs the job for a slice.
func (a Aside) Step() Progress {
	switch a.Job.Step() {
	case task.NeedsFile:
		return Waiting
	case task.NeedsInput:
		a.Job.EndInput()
	case task.Done:
		a.Ended(false)
		return Done
	}
	return Running
}

// Stop abandons the job.
func (a Aside) Stop() {
	a.Job.Stop()
	a.Ended(true)
}

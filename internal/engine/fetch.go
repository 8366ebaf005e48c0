package engine

import (
	"errors"
	"io/fs"

	"glasslink/internal/engine/wire"
	"glasslink/internal/task"
	"glasslink/internal/view"
)

const packFolder = "pack/" // of the site

// work is a task, or a job with more to do at each step.
type work interface {
	Step() task.State
	Stop()
	State() task.State
	Wanted() task.Wanted
	Deliver(data []byte, failure error)
}

// fetcher gives the work under way, if it waits for a file of the pack.
func (e *Engine) fetcher() (job work, waits bool) {
	return e.task, e.task != nil && e.task.State() == task.NeedsFile
}

// askForFile has the front end fetch what the job waits for.
func (e *Engine) askForFile() {
	if job, waits := e.fetcher(); waits {
		e.reply.Fetch = []wire.Wanted{{Address: packFolder + job.Wanted().Name, Size: job.Wanted().Size}}
	}
}

// fetched hands over a file that has arrived, or why it has not.
func (e *Engine) fetched(a view.Action, file wire.File) {
	switch job, waits := e.fetcher(); {
	case !waits || file.Name != packFolder+job.Wanted().Name: // a job that was stopped asked for it
	case a.Args.Get("missing") == "true":
		job.Deliver(nil, fs.ErrNotExist)
	case a.Args.Has("failure"):
		job.Deliver(nil, errors.New(a.Args.Get("failure")))
	default:
		job.Deliver(file.Data, nil)
	}
}

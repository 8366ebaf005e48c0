package engine

import "glasslink/internal/engine/runner"

// warm fetches a compiler and starts it once, while the student is still editing its source.
func (x *exchange) warm(source string) {
	if x.savesData || !x.warming.Idle() || !x.desk.Runner.Idle() {
		return
	}
	if job := x.workspace.StartWarming(source); job != nil {
		x.warming.Start(job.Task)
	}
}

// giveWay ends the warming if there is other work, which may need the memory that it holds.
func (e *Engine) giveWay() {
	if !e.desk.Runner.Idle() {
		e.warming.Stop()
	}
}

// busyRunner gives the runner whose task is under way, if either has one.
func (e *Engine) busyRunner() *runner.Runner {
	if e.desk.Runner.Idle() {
		return &e.warming
	}
	return &e.desk.Runner
}

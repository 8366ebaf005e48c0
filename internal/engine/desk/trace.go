package desk

import (
	"glasslink/internal/recipe"
	"glasslink/internal/task"
	"glasslink/internal/view"
	"glasslink/internal/workspace"
)

func (d *Desk) stagesLine() string { return d.fullRecipe().StagesLine(d.place()) }

// Trace begins a build that keeps the file of each stage. It works on a copy, so that gcc's main.i
// and main.s overwrite nothing.
func (d *Desk) Trace() {
	d.Runner.Stop()
	scratch, trace := d.workspace.Copy(), &view.Trace{Line: d.stagesLine(), Files: d.Files()}
	var running recipe.Command
	follow := func(args []string) {
		trace.Chains = recipe.Follow(trace.Chains, recipe.Command{Dir: running.Dir, Args: args})
	}
	scratch.OnExec = func(_ string, args []string) { follow(args) }
	job := scratch.Start(trace.Line, workspace.Terminal{Stdout: &trace.Printed, Stderr: &trace.Printed,
		OnLink: func(made *workspace.Link) {
			link := &view.Link{Args: made.Args, Output: view.File{Name: made.Result.Path, Data: made.Result.Output}, Record: made.Result.Record, Graph: made.Result.Graph}
			trace.Links = append(trace.Links, view.TracedLink{Link: link, Typed: running.Args})
		},
		OnCommand: func(c recipe.Command, _ *recipe.Command) {
			running = c
			follow(c.Args)
		}})
	trace.Job, d.trace = job, trace
	d.Runner.Start(task.New(func(t *task.Task) {
		if !t.Await(job.Task) {
			return
		}
		trace.Job, trace.Failed = nil, job.Status() != 0
		for _, chain := range trace.Chains {
			for i := range chain {
				chain[i].Data, _ = scratch.Open(chain[i].Path) // a stage that failed may have left no file
			}
		}
	}))
}

package engine

import (
	"glasslink/internal/recipe"
	"glasslink/internal/task"
	"glasslink/internal/view"
	"glasslink/internal/workspace"
	"glasslink/linker"
)

// tracer is the task that fills a view.Trace.
type tracer struct {
	*workspace.Job
	trace   *view.Trace
	command recipe.Command // the one that the shell is running
}

func (e *Engine) stagesLine() string { return e.fullRecipe().StagesLine(e.workspace.Place()) }

// startTrace builds on a copy, so that gcc's main.i and main.s overwrite nothing.
func (e *Engine) startTrace() {
	e.stop()
	desk, scratch := e.desk, e.workspace.Copy()
	trace := &view.Trace{Line: e.stagesLine(), Files: e.files()}
	t := &tracer{trace: trace}
	follow := func(args []string) {
		trace.Chains = recipe.Follow(trace.Chains, recipe.Command{Dir: t.command.Dir, Args: args})
	}
	scratch.Lang = e.lang
	scratch.OnExec = func(_ string, args []string) { follow(args) }
	t.Job = scratch.Start(trace.Line, workspace.Terminal{Stdout: &trace.Printed, Stderr: &trace.Printed,
		OnLink: func(link *workspace.Link) { t.linked(link.Args, link.Result) },
		OnCommand: func(c recipe.Command, _ *recipe.Command) {
			t.command = c
			follow(c.Args)
		}})
	building := task.New(func(outer *task.Task) {
		if !outer.Await(t.Task) {
			return
		}
		trace.Job, trace.Failed = nil, t.Job.Status() != 0
		for _, chain := range trace.Chains {
			for i := range chain {
				chain[i].Data, _ = scratch.Open(chain[i].Path) // a stage that failed may have left no file
			}
		}
	})
	trace.Job, desk.trace, e.task = t.Job, trace, building
}

func (t *tracer) linked(args []string, result *linker.Result) {
	link := &view.Link{Args: args, Output: view.File{Name: result.Path, Data: result.Output}, Record: result.Record}
	t.trace.Links = append(t.trace.Links, view.TracedLink{Link: link, Typed: t.command.Args})
}

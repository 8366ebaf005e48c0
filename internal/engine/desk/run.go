package desk

import (
	"glasslink/internal/lang"
	"glasslink/internal/task"
	"glasslink/internal/workspace"
)

var msgRemakeRun = lang.M("Bringing back the last run…", "正在恢复上一次运行……")

// A run is a scene's run, before it has been made again.
type run struct {
	record   workspace.RunRecord
	remaking *task.Task
	lost     bool
}

// RunNote says that the last run is on its way, or gives nil.
func (d *Desk) RunNote() *lang.Message {
	if d.run == nil || d.run.lost || d.workspace.LastRun != nil {
		return nil
	}
	return &msgRemakeRun
}

func (d *Desk) remakeRun() (began bool) {
	if d.RunNote() == nil {
		return false
	}
	r := d.run
	for i, in := range r.record.Inputs {
		if l := d.link; l != nil && l.made != nil && in.Hash != "" && in.Hash == l.value.Output {
			r.record.Inputs[i].Data = l.made.Output.Data
		}
	}
	job := d.workspace.RemakeRun(r.record, func(made *workspace.Run) { d.workspace.LastRun = made })
	r.remaking = task.New(func(t *task.Task) {
		defer func() { r.lost = r.lost || !t.Stopped() }() // one that other work interrupts is tried again
		if job != nil {
			t.Await(job.Task)
		}
	})
	d.Runner.Start(r.remaking)
	return true
}

package desk

import (
	"cmp"
	"io/fs"
	"strings"

	"glasslink/internal/lang"
	"glasslink/internal/objfile"
	"glasslink/internal/task"
	"glasslink/internal/workspace"
)

var (
	msgRemakeRun     = lang.M("Bringing back the last run…", "正在恢复上一次运行……")
	msgRunNotRemade  = lang.M("The last run has not been brought back. Run the program to see it again.", "上一次运行没有恢复。重新运行程序即可再次看到。")
	msgRunNotFetched = lang.M("The last run cannot be shown, because a download failed. Check the connection, and reload the page.", "下载失败，所以无法显示上一次运行。请检查网络后刷新页面。")
)

// A run is a scene's run, before it has been made again.
type run struct {
	record   workspace.RunRecord
	remaking *task.Task
	lost     *lang.Message // why the run will not be made again
}

// RunNote says that the last run is on its way, or why it is not. It gives nil if there is nothing to bring back.
func (d *Desk) RunNote() *lang.Message {
	if d.run == nil || d.workspace.LastRun != nil {
		return nil
	}
	return cmp.Or(d.run.lost, &msgRemakeRun)
}

func (d *Desk) remakeRun() (began bool) {
	if d.RunNote() != &msgRemakeRun {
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
		defer func() {
			if r.lost == nil && !t.Stopped() { // a remaking that other work interrupts is tried again
				r.lost = &msgRunNotRemade
			}
		}()
		if job != nil && t.Await(job.Task) && job.Unfetched() != "" {
			r.lost = &msgRunNotFetched
		}
	})
	d.Runner.Start(r.remaking)
	return true
}

// runChanged lists the programs and libraries that are not as the last run found them. Other files
// do not count, since the run may have written them itself.
func (d *Desk) runChanged() (names []string) {
	if d.workspace.LastRun == nil {
		return nil
	}
	for _, in := range d.workspace.LastRun.Record().Inputs {
		loadable := objfile.IsELF(in.Data) || in.Mode&fs.ModeSymlink != 0 || objfile.IsELF(d.workspace.At(in.Path))
		if name, inHome := strings.CutPrefix(in.Path, workspace.DefaultHome+"/"); inHome && loadable && !d.workspace.Holds(in) {
			names = append(names, name)
		}
	}
	return names
}

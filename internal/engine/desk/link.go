package desk

import (
	"bytes"
	"maps"
	"path"
	"slices"
	"strings"

	"glasslink/internal/engine/folder"
	"glasslink/internal/lang"
	"glasslink/internal/machine/vfs"
	"glasslink/internal/origin"
	"glasslink/internal/scene"
	"glasslink/internal/task"
	"glasslink/internal/view"
	"glasslink/internal/workspace"
	"glasslink/linker/record"
)

var (
	msgRemaking   = lang.M("Bringing back the last link…", "正在恢复上一次链接……")
	msgNotRemade  = lang.M("The last link has not been brought back. Run its command to see it again.", "上一次链接没有恢复。重新运行它的命令即可再次看到。")
	msgNotFetched = lang.M("The last link cannot be shown, because a download failed. Check the connection, and reload the page.", "下载失败，所以无法显示上一次链接。请检查网络后刷新页面。")
	msgNoPack     = lang.M("The last link cannot be shown here: it used a toolchain pack, and this page has none.", "无法在这里显示上一次链接：它用到了工具链包，而本页面没有。")
	msgOtherwise  = lang.M("The last link cannot be shown, because it no longer comes out the same. Run its command again.", "上一次链接的结果已经无法原样重现，所以不再显示。请重新运行它的命令。")
)

// A link is the desk's last link. A stored scene holds only value, from which the link has to be made again.
type link struct {
	value scene.Link
	line  string // the command that made it; "" after a reload
	// made is what the views draw. While it is nil, remaking may be the task that makes it again, or lost
	// says why it cannot be made.
	made     *view.Link
	remaking *task.Task
	lost     *lang.Message
}

// adopt makes a link that has just been done the last one. sameCommand says that its command made the link before it too.
func (d *Desk) adopt(made *workspace.Link, sameCommand bool) {
	l := &link{value: scene.Link{Link: *made, Sources: origin.Sources{}}, made: d.viewOf(made)}
	for _, name := range slices.Sorted(maps.Keys(l.made.Sources)) {
		if hash := l.made.Sources[name]; d.sourceIs(name, hash) {
			l.value.Sources[name] = hash
		} else if d.workspace.Has(name) {
			l.value.Uncompiled = append(l.value.Uncompiled, name)
		}
	}
	var relinked []view.Relink
	if sameCommand && d.link != nil && d.link.made != nil {
		relinked = d.link.made.Relinked
	}
	d.compareWithEarlier(l.made, made.Output, relinked)
	d.keepPrevious(l.made, sameCommand)
	d.carrySelection(l.made)
	d.link = l
	d.leaveUnlinked()
}

func (d *Desk) viewOf(made *workspace.Link) *view.Link {
	result := made.Result
	shown := &view.Link{
		Args: made.Args, Typed: made.Typed, Dir: made.Dir, Before: made.Before, Unwritten: made.Unwritten,
		Output: view.File{Name: fromHome(made.Dir, result.Path), Data: result.Output}, Record: result.Record, Diagnostics: result.Diagnostics, Hazards: result.Hazards,
		Graph: result.Graph,
		Place: path.Clean(vfs.Join(made.Dir, result.Path)), Sources: view.SourcesOf(result.Record, d.origins),
	}
	if result.Record != nil {
		nameInputs(made.Dir, result.Record)
	}
	if result.Output != nil {
		d.noteOrigin(result.Output, shown.Sources)
	}
	return shown
}

func nameInputs(dir string, r *record.Record) {
	for i := range r.Files {
		if f := &r.Files[i]; strings.HasPrefix(f.Name, f.Path) {
			name := fromHome(dir, f.Path)
			f.Name, f.Path = name+f.Name[len(f.Path):], name
		}
	}
	view.Distinguish(r)
}

// fromHome turns a name that is relative to dir into one relative to the home folder, as the list of files
// has it. Otherwise a view could confuse two files of the same name.
func fromHome(dir, name string) string {
	if dir == workspace.DefaultHome || path.IsAbs(name) {
		return name
	}
	return strings.TrimPrefix(path.Join(dir, name), workspace.DefaultHome+"/")
}

func (d *Desk) sourceIs(name string, hash origin.Hash) bool {
	data, err := d.workspace.ReadFile(name)
	return err == nil && origin.HashOf(data) == hash
}

// currentLink gives the last link, marked with all that has changed since. There is no other way
// for a view to get it.
func (d *Desk) currentLink() *view.Link {
	if d.link == nil || d.link.made == nil {
		return nil
	}
	value, shown := d.link.value, d.link.made
	output, changed := shown.Place, map[string]bool{}
	for _, in := range value.Inputs {
		// Only inputs in the home folder are compared. gcc removes its temporary objects, so their sources
		// are compared below.
		name, inHome := strings.CutPrefix(in.Path, workspace.DefaultHome+"/")
		if inHome && in.Path != output && !d.workspace.Holds(in) {
			changed[name] = true
		}
	}
	for name, hash := range value.Sources {
		if !d.sourceIs(name, hash) {
			changed[name] = true
		}
	}
	shown.Changed, shown.Uncompiled, shown.OutputChanged = slices.Sorted(maps.Keys(changed)), value.Uncompiled, false
	shown.Previous = d.previousOf(shown)
	if shown.Output.Data != nil && shown.Unwritten == "" && !strings.HasPrefix(output, "/dev/") {
		data, _ := d.workspace.Open(output)
		shown.OutputChanged = !bytes.Equal(data, shown.Output.Data)
	}
	return shown
}

// LinkNote says why the last link cannot be shown, and whether it is still being remade. The note is nil if
// the link can be shown, or if there is none.
func (d *Desk) LinkNote() (note *lang.Message, coming bool) {
	switch {
	case d.link == nil || d.link.made != nil:
		return nil, false
	case d.link.lost != nil:
		return d.link.lost, false
	}
	return &msgRemaking, true
}

// GiveUpRemaking keeps the last link and run from being made again. One of them may have ended the engine.
func (d *Desk) GiveUpRemaking() {
	if d.link != nil && d.link.made == nil {
		d.link.lost = &msgNotRemade
	}
	if d.run != nil {
		d.run.lost = &msgRunNotRemade
	}
}

// remakeLink begins to make a scene's link again, on a copy of the files. It is shown if it comes out as it
// did, or if it still succeeds: a corrected linker can make other bytes of the same inputs, and the page then says so.
func (d *Desk) remakeLink() (began bool) {
	l := d.link
	if l == nil || l.made != nil || l.lost != nil {
		return false
	}
	var made *workspace.Link
	job := d.workspace.RemakeLink(l.value.Link, func(again *workspace.Link) { made = again })
	l.remaking = task.New(func(t *task.Task) {
		// If other work interrupts the remaking, it is tried again later. If it panics, it is not.
		defer func() {
			if l.made == nil && l.lost == nil && !t.Stopped() {
				l.lost = &msgOtherwise
			}
		}()
		switch {
		case job == nil || !t.Await(job.Task):
		case job.Unfetched() != "":
			l.lost = &msgNotFetched
		case job.LackedPack():
			l.lost = &msgNoPack
		case made != nil && l.isRemadeBy(made):
			d.takeRemade(l, made)
		}
	})
	d.Runner.Start(l.remaking)
	return true
}

func (l *link) isRemadeBy(made *workspace.Link) bool {
	return made.Output == l.value.Output || made.Output != "" && (l.value.Output != "" || l.value.Omitted != "")
}

func (d *Desk) takeRemade(l *link, made *workspace.Link) {
	made.Unwritten = l.value.Unwritten
	if name := l.value.Omitted; name != "" && !d.workspace.Has(name) {
		d.Folder.BeginCommand(folder.Command)
		// The output gets the same date as the other shared files. Otherwise make would take it for newer
		// than an edited source.
		_ = d.workspace.Put(workspace.Plain(name, made.Result.Output)) // on failure, the link is marked as out of date
	}
	// If a share link omitted the output, no file can disagree with the new output.
	stored, isRevised := l.value.Output, made.Output != l.value.Output && l.value.Omitted == ""
	l.value.Link, l.value.Omitted = *made, ""
	l.made, l.lost = d.viewOf(made), nil
	d.compareWithEarlier(l.made, made.Output, nil) // there is no earlier link, but the next needs this one
	if isRevised {
		l.value.Output, l.made.Revised = stored, true
	}
}

package desk

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"glasslink/internal/engine/runner"
	"glasslink/internal/lang"
	"glasslink/internal/recipe"
	"glasslink/internal/scene"
	"glasslink/internal/textfile"
	"glasslink/internal/toolchain"
	"glasslink/internal/userfile"
	"glasslink/internal/workspace"
)

// This file builds again while the student types. A rebuild works on a copy of the files, and the desk takes
// its result only once it has ended. So one that is given up leaves no trace.

var (
	msgWaitsForBuild   = lang.M("Build once yourself. After that, the page rebuilds as you type.", "请先手动构建一次，之后就会自动构建。")
	msgWaitsForSpeed   = lang.M("Rebuilding is paused, because the last build was slow. It goes on after a quicker one of yours.", "上次构建较慢，暂不自动构建。你的某次手动构建变快之后就会恢复。")
	msgWaitsForAnswer  = lang.M("Rebuilding is paused until this step shows its answer.", "这一步揭晓答案之后才会自动构建。")
	msgWaitsForTrial   = lang.M("Rebuilding is paused until you have run this step's last command.", "运行过这一步的最后一条命令之后才会自动构建。")
	msgWaitsForCommand = lang.M("Rebuilding is paused until your command ends.", "你的命令结束之后才会自动构建。")
	msgWaitsForRecipe  = lang.M("Rebuilding is paused, because your build may run a program.", "你的构建过程可能会运行程序，所以不自动构建。")
	msgWaitsForInput   = lang.M("Rebuilding is paused, because your build reads input.", "你的构建过程需要输入，所以不自动构建。")
	msgWaitsForEdit    = lang.M("Rebuilding is paused, because your build would overwrite a file that you edited.", "你的构建过程会覆盖你编辑过的文件，所以不自动构建。")
)

// A rebuild is one that is under way.
type rebuild struct {
	command *runner.Command
	scratch *workspace.Workspace
	from    []userfile.Entry // the files that it began with
	links   []*workspace.Link
	ranOwn  bool // it has started one of the student's programs
}

// rebuilding is the desk's state of rebuilding.
type rebuilding struct {
	edited bool // a file of the build has been edited since the last command began
	due    bool // and the student has paused
	now    *rebuild
	watch  *stopwatch // of the command or rebuild that is under way, or nil
	// refusal says why the last rebuild was given up, if its line did what a rebuild must not do.
	refusal *lang.Message
}

// noteEdit gives up any rebuild of an older text.
func (d *Desk) noteEdit(name string) {
	wasOwed := d.rebuilding.edited || d.rebuilding.now != nil
	d.CancelRebuild()
	d.rebuilding.edited = wasOwed || d.feedsBuild(name)
}

func (d *Desk) feedsBuild(name string) bool {
	isInput := func(in workspace.Input) bool { return in.Path == inHome(name) }
	return d.isCompiled(name) || strings.HasSuffix(strings.ToLower(name), "makefile") ||
		d.link != nil && slices.ContainsFunc(d.link.value.Inputs, isInput) || slices.Contains([]string{".ld", ".lds", ".mk"}, path.Ext(name))
}

// isCompiled tells whether a compiler or an assembler reads a file.
func (d *Desk) isCompiled(name string) bool {
	for _, sources := range d.origins {
		if sources[name] != "" {
			return true
		}
	}
	return toolchain.IsSource(name) || toolchain.IsHeader(name)
}

// Paused asks for a rebuild, if there has been an edit. Resume starts it once no other work is under way.
func (d *Desk) Paused() { d.rebuilding.due = d.rebuilding.edited }

// CancelRebuild gives up the rebuild that is due or under way.
func (d *Desk) CancelRebuild() {
	if r := d.rebuilding.now; r != nil && r.command.State().UnderWay() {
		d.Runner.Stop()
		d.noteTime(false)
	}
	d.rebuilding.now, d.rebuilding.due = nil, false
}

// IsRebuilding says that a rebuild is under way.
func (d *Desk) IsRebuilding() bool {
	return d.rebuilding.now != nil && d.rebuilding.now.command.State().UnderWay()
}

// RebuildWaits says why an edit would not be built now. It gives nil if it would be, or if the student has changed nothing yet.
func (d *Desk) RebuildWaits() *lang.Message {
	if d.Folder.Work() == nil {
		return nil
	}
	if d.rebuilding.due && d.command.State().UnderWay() {
		return &msgWaitsForCommand
	}
	_, why := d.rebuildLine()
	return cmp.Or(why, d.rebuilding.refusal)
}

// rebuildLine gives the line that builds without running, or the reason not to use it.
func (d *Desk) rebuildLine() (line string, why *lang.Message) {
	// A result could give away what the step asks the student to predict.
	if step := d.openStep(); step != nil && !d.lesson.progress.Revealed {
		if len(step.Answer) > 0 {
			return "", &msgWaitsForAnswer
		} else if step.Trial().Line != "" {
			return "", &msgWaitsForTrial
		}
	}
	var last pace
	d.store.Read(d.key(paceSubkey), &last)
	if last == untimed && d.link == nil {
		return "", &msgWaitsForBuild
	}
	r := d.recipe()
	// While only files such as a linker script differ, an example's prebuilt objects serve.
	if slices.ContainsFunc(d.Folder.Differing(), func(name string) bool {
		data, err := d.workspace.ReadFile(name)
		return !slices.Contains(r.ByHand, inHome(name)) && (err != nil || !textfile.IsText(data) || d.isCompiled(name))
	}) {
		r = d.fullRecipe()
	}
	switch b := r.BuildOnly(d.place()); {
	case b.MayRun:
		return "", &msgWaitsForRecipe
	case b.Compiles && last == untimed:
		return "", &msgWaitsForBuild
	case b.Compiles && last == slow:
		return "", &msgWaitsForSpeed
	default:
		return b.Line, nil
	}
}

func (d *Desk) startRebuild() (began bool) {
	if !d.rebuilding.due {
		return false
	}
	d.rebuilding.due = false
	d.protectCommandTexts()
	line, _ := d.rebuildLine()
	if line == "" {
		return false
	}
	r := &rebuild{scratch: d.workspace.Copy(), from: d.workspace.Entries()}
	d.rebuilding = rebuilding{now: r, watch: &stopwatch{}}
	// The recipe reads only a makefile's plain rules, so it cannot always tell that make will run a program.
	r.scratch.OnExec = func(program string, _ []string) {
		r.ranOwn = r.ranOwn || strings.HasPrefix(program, workspace.DefaultHome+"/")
	}
	r.command = d.Runner.Run(r.scratch, line, d.rebuilding.watch.listen(workspace.Terminal{
		OnCompile: d.noteOrigin,
		OnCommand: func(recipe.Command, *recipe.Command) {},
		OnLink:    func(made *workspace.Link) { r.links = append(r.links, made) },
	}))
	return true
}

// refusalOf says why a rebuild must be given up, or gives nil.
func (d *Desk) refusalOf(r *rebuild) *lang.Message {
	switch state := r.command.State(); {
	case r.ranOwn:
		return &msgWaitsForRecipe
	case state == scene.Reading: // it has no terminal, so it would wait for ever
		return &msgWaitsForInput
	case state == scene.Ended && d.Folder.ReplacesTyped(r.from, r.scratch.Entries()):
		return &msgWaitsForEdit
	}
	return nil
}

// finishRebuild takes the result of a rebuild that has ended, unless the files have changed meanwhile.
func (d *Desk) finishRebuild() {
	r := d.rebuilding.now
	if r == nil {
		return
	}
	if why := d.refusalOf(r); why != nil {
		d.CancelRebuild()
		d.rebuilding.refusal = why
		return
	}
	if r.command.State().UnderWay() {
		return
	}
	d.rebuilding.now = nil
	if r.command.State() != scene.Ended || !slices.EqualFunc(r.from, d.workspace.Entries(), userfile.Entry.Same) {
		return
	}
	d.Folder.TakeRebuilt(r.scratch.Entries())
	d.command, r.command.IsRebuild = r.command, true
	for i, made := range r.links {
		d.adopt(made, i > 0)
		d.link.line = r.command.Line()
	}
}

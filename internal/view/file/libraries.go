package file

import (
	"path"
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/diagnosis"
	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/shellword"
	"glasslink/internal/textfile"
	"glasslink/internal/userfile"
	"glasslink/internal/view"
	"glasslink/internal/view/problem"
	"glasslink/internal/workspace"
)

// This file finds out whether a linked file's libraries are there. The real dynamic loader looks for them, in a
// copy of the files, and stops before any of the file's own code runs.

var (
	msgFound      = lang.M("Are its libraries found?", "能找到它的库吗？")
	msgChecking   = lang.M("The dynamic loader is looking for them…", "动态链接器正在查找……")
	msgWaiting    = lang.M("The search waits until your command or the debugger stops.", "你的命令或调试器停下之后才会开始查找。")
	msgUnchecked  = lang.M("The search did not finish.", "查找没有完成。")
	msgCheckAgain = lang.M("Search again", "重新查找")
	msgNoPack     = lang.M("That cannot be checked here: this page has no toolchain pack, and so no dynamic loader or C library.",
		"这里无法检查：本页面没有工具链包，因而没有动态链接器和 C 库。")
	msgOnlyHere = lang.M("This is the answer for the page's own machine, which has only its toolchain's libraries and your files. Your computer may have others.",
		"这是本页面内置机器上的结果，其中只有工具链自带的库和你的文件。你的电脑上可能还有别的库。")
)

var checkVerb = view.NewVerb[view.None]("check-libraries", view.Shows)

// A check is one search for a file's libraries.
type check struct {
	// What the result depends on.
	file     string
	shell    workspace.Shell
	binaries []userfile.Entry

	scratch *workspace.Workspace
	job     *workspace.Job
	printed strings.Builder
	reports []diagnosis.RunReport
}

func (p page) needsCheck() bool {
	return p.isOwn() && p.f.IsX86() && p.isDynamic() && (p.f.Interpreter() != "" || !p.isProgram())
}

// startCheck begins a check, unless the last one still holds.
func (p page) startCheck(a *view.Acting) {
	last := view.Recall[check](a.Memory)
	if !p.needsCheck() || !a.Idle && last == nil {
		return
	}
	scratch := a.Desk.Copy()
	c := &check{file: p.f.Name, shell: scratch.Shell(), scratch: scratch}
	c.binaries = slices.DeleteFunc(scratch.Entries(), func(e userfile.Entry) bool { return !e.IsLink() && textfile.IsText(e.Data) })
	if last != nil && last.isLike(c) {
		return
	}
	if !a.Idle {
		view.Remember[check](a.Memory, nil)
		return
	}
	c.job = scratch.StartDoctor(shellword.Relative(a.Dir, path.Join(workspace.DefaultHome, c.file)), workspace.Terminal{
		Stdout: &c.printed, Stderr: &c.printed, OnReport: func(r diagnosis.RunReport) { c.reports = append(c.reports, r) }})
	view.Remember(a.Memory, c)
	a.Desk.Start(c.job.Task)
}

func (c *check) isLike(other *check) bool {
	return c.file == other.file && c.scratch.Lang == other.scratch.Lang && c.shell.Dir == other.shell.Dir &&
		slices.Equal(c.shell.Exported, other.shell.Exported) && slices.EqualFunc(c.binaries, other.binaries, userfile.Entry.Same)
}

func checkAgain(a *view.Acting, _ view.None) { view.Remember[check](a.Memory, nil) }

func (p page) libraries() g.Node {
	if !p.needsCheck() {
		return nil
	}
	var answer g.Node
	switch c := view.Recall[check](p.Memory); {
	case c == nil || c.file != p.f.Name:
		answer = h.P(h.Role("status"), p.T(msgWaiting))
	case !c.job.Done():
		answer = h.P(h.Role("status"), p.T(msgChecking))
	case c.scratch.LacksPack():
		answer = h.P(p.T(msgNoPack))
	case c.job.Stopped():
		answer = h.P(h.Class("row"), p.T(msgUnchecked), g.Text(" "+display.Printable(c.job.Unfetched())), p.Button(checkVerb.Plain(), true, p.T(msgCheckAgain)))
	default:
		answer = g.Group{g.If(c.printed.Len() > 0, h.Pre(h.Class("quote"), g.Text(display.PrintableText(c.printed.String())))),
			g.If(c.job.Status() != 0, h.P(h.Class("muted"), p.T(msgOnlyHere))), problem.OfRuns(p.Context, c.reports)}
	}
	return h.Div(h.ID("libraries"), h.Class("stack"), h.H3(p.T(msgFound)), answer)
}

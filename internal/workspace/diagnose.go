package workspace

import (
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/cespare/xxhash/v2"

	"glasslink/internal/diagnosis"
	"glasslink/internal/loading"
	"glasslink/internal/machine"
	"glasslink/internal/objfile"
	"glasslink/internal/retype"
	"glasslink/internal/workspace/postmortem"
	"glasslink/linker"
)

// This file gives package loading its view of the shell, and runs the fixes that it proposes.

// A trial is a job that tries a fix, in a copy of the workspace.
type trial struct {
	loading.Trial
	args   []string // of the command that failed
	budget uint64   // instructions, for the command that failed
	typed  [][]byte // what the failed run was given
}

const (
	// trialBudget is how many instructions a trial may take beyond twice those of the run that failed.
	trialBudget = 20_000_000
	// longestTried is the most instructions that a run may have taken for its fixes to be tried.
	longestTried = 200_000_000
)

// note takes in how a command of the fix has ended, if it is the one that failed before. The fix may have put
// an interpreter before it, or moved it to another folder.
func (t *trial) note(args []string, findings []*loading.Finding, m *machine.Machine) {
	if len(args) == len(t.args)+1 && path.IsAbs(args[0]) {
		args = args[1:]
	}
	if path.Base(args[0]) != path.Base(t.args[0]) || !slices.Equal(args[1:], t.args[1:]) {
		return
	}
	t.Trial = loading.Trial{Reached: true, Exited: true, Findings: findings}
	if m == nil {
		return
	}
	o := m.Outcome()
	t.Exited = o.Crash == nil && o.Limit == 0 && !o.Deadlock
	if o.Crash != nil {
		code, _ := o.Crash.Process.CPU.Mem.Find(o.Crash.Process.CPU.RIP)
		t.Reached = len(findings) > 0 || !loading.IsLoader(code.Name)
	}
}

// linkCommands holds the command that made each output, by the output's hash. It is never stored, so a quick hash serves.
type linkCommands map[uint64]retype.Driver

// noting wraps the ld command, so that a fix can be given as a change to the student's own link.
func (made linkCommands) noting(link func(Linking) *linker.Result) func(Linking) *linker.Result {
	const most = 1000
	return func(l Linking) *linker.Result {
		result := link(l)
		if len(made) == most {
			clear(made)
		}
		if result.Output != nil && len(l.Typed.Driver.Args) > 0 {
			made[xxhash.Sum64(result.Output)] = l.Typed.Driver
		}
		return result
	}
}

func (made linkCommands) of(output []byte) (retype.Driver, bool) {
	driver, known := made[xxhash.Sum64(output)]
	return driver, known
}

// diagnoses says that someone wants to know why this command does not load. Nobody does for ldd, whose
// own output is the answer.
func (sh *shell) diagnoses() bool {
	return (sh.terminal.OnReport != nil || sh.trial != nil) && !sh.vars["LD_TRACE_LOADED_OBJECTS"].Exported && !sh.Stopped()
}

func (sh *shell) setting() loading.Setting {
	w := sh.w
	s := loading.Setting{
		FS: w.fs, Read: sh.read, Dir: sh.dir, Home: w.config.Home, Env: sh.vars.environment(), LinkOf: w.linked.of, Yield: sh.YieldIfDue,
		LacksPack: w.pack == nil && sh.patient == "", Confined: w.config.Folder != nil && sh.patient == "",
	}
	if v := sh.vars["LD_LIBRARY_PATH"]; !v.Exported {
		s.Unexported = []string{"LD_LIBRARY_PATH=" + v.Str}
	}
	return s
}

// diagnose looks into a run that has ended. start is nil for one of the pack's programs.
func (sh *shell) diagnose(args []string, m, start *machine.Machine, watcher *loading.Watcher) []diagnosis.RunReport {
	findings := watcher.Examine(sh.setting(), start)
	reports := sh.report(args, findings, m)
	// A crash that follows a failure to load has that one cause.
	if start == nil || sh.trial != nil || slices.ContainsFunc(findings, (*loading.Finding).IsError) || sh.Stopped() {
		return reports
	}
	if crash, found := postmortem.Caller(m, start, sh.w.runtimeDefines); found {
		crash.Ran = true
		sh.terminal.OnReport(crash)
		reports = append(reports, crash)
	}
	return reports
}

// runtimeDefines reports whether the built-in runtime has a function. The 32-bit one has all that the other has.
func (w *Workspace) runtimeDefines(function string) bool {
	library, _ := w.fs.ReadFile(RuntimeDir + "/32/libmini.a") // a workspace may have no runtime
	return objfile.IsArchive(library) && slices.ContainsFunc(objfile.ReadArchive(library).Members, func(m objfile.Member) bool {
		s := objfile.Read(m.Data).SymbolNamed(function)
		return s != nil && s.IsDefined()
	})
}

// report tells of what was found, with the fixes that work. m is nil if the program did not start.
func (sh *shell) report(args []string, findings []*loading.Finding, m *machine.Machine) (told []diagnosis.RunReport) {
	if t := sh.trial; t != nil {
		t.note(args, findings, m)
		return nil
	}
	if len(findings) == 0 {
		return nil
	}
	r := loading.Mend(sh.setting(), sh.asTyped(args), findings, func(line string) loading.Trial { return sh.try(line, args, m) })
	r.Ran = m != nil
	if !sh.Stopped() {
		sh.terminal.OnReport(r)
	}
	return []diagnosis.RunReport{r}
}

// asTyped gives a command in the form in which a fix repeats it. The loader's variables are always spelt
// out, and so is any other that was set for this command alone.
func (sh *shell) asTyped(args []string) loading.Command {
	c := loading.Command{Args: args}
	if sh.patient != "" && sh.loaderOfLibrary(sh.patient) != "" {
		c.Checker = []string{"ldd", "-r"}
	}
	for _, name := range slices.Sorted(maps.Keys(sh.vars)) {
		v, outer := sh.vars[name], sh.w.scope.vars[name]
		if v.Exported && name != "PWD" && (strings.HasPrefix(name, "LD_") || !outer.Exported || outer.Str != v.Str) {
			c.Variables = append(c.Variables, name+"="+v.Str)
		}
	}
	for _, r := range sh.redirections {
		if r.Op == syntax.RdrIn && r.N == nil {
			c.Input = "< " + printed(r.Word)
		}
	}
	return c
}

// try runs a line in a copy of the workspace, as if the student had typed it next.
func (sh *shell) try(line string, args []string, failed *machine.Machine) loading.Trial {
	if failed != nil && failed.Retired() > longestTried {
		return loading.Trial{}
	}
	c, t := sh.w.Copy(), &trial{args: args, budget: trialBudget}
	c.scope.dir, c.scope.strict, c.config.Attach = sh.dir, false, nil
	if failed != nil {
		t.budget, t.typed = t.budget+2*failed.Retired(), failed.Typed()
	}
	job := c.Start(line, Terminal{Stdout: io.Discard, Stderr: io.Discard, Interactive: sh.terminal.Interactive})
	job.trial, job.patient = t, sh.patient
	for _, piece := range t.typed {
		job.Type(piece)
	}
	defer sh.announce(args[0])()
	if !sh.Await(job.Task) || job.Stopped() {
		return loading.Trial{}
	}
	t.Exited = t.Exited && sh.patient == "" // the doctor runs no program
	return t.Trial
}

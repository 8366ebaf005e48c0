package workspace

import (
	"bytes"
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"glasslink/internal/diagnosis"
	"glasslink/internal/loading"
	"glasslink/internal/machine"
	"glasslink/internal/machine/vfs"
	"glasslink/internal/workspace/postmortem"
)

// instructionsPerSlice is how long a program runs between two checks of the clock.
const instructionsPerSlice = 100_000

// run runs a command whose words have been expanded.
func (sh *shell) run(args []string) int {
	if command := builtins()[args[0]]; command != nil {
		return command(sh, args)
	}
	return sh.external(args)
}

// external finds a program as a shell does: by its path if it has a slash, and else along PATH.
func (sh *shell) external(args []string) int {
	name := args[0]
	if strings.Contains(name, "/") {
		return sh.program(name, args)
	}
	if found, ok := sh.lookPath(name); ok {
		return sh.program(found, args)
	}
	sh.fail(statusNotFound, msgNotFound, name)
	sh.noteMissing(name)
	switch instead, known := substitutes[name]; {
	case sh.Stopped():
	case sh.isFile(name):
		sh.note(msgUseDotSlash, name)
	case known:
		sh.note(instead)
	case sh.w.pack == nil:
		sh.lackedPack = true
		sh.note(msgNeedsPack)
	default:
		sh.note(msgTryHelp)
	}
	return statusNotFound
}

func (sh *shell) lookPath(name string) (string, bool) {
	sh.havePack()
	for dir := range strings.SplitSeq(sh.vars["PATH"].Str, ":") {
		if found := path.Join(dir, name); sh.isFile(found) {
			return found, true
		}
	}
	return "", false
}

func (sh *shell) isFile(name string) bool {
	node, err := sh.w.fs.Stat(sh.path(name))
	return err == nil && node.Kind == vfs.File
}

// isOwn says whether a path is among the student's files, and not the system's.
func (w *Workspace) isOwn(name string) bool { return w.fs.Writable(path.Clean(name)) }

// isLinker says whether a path is the ld that gcc runs, which is glasslink.
func (w *Workspace) isLinker(name string) bool { return path.Base(name) == "ld" && !w.isOwn(name) }

// program runs the file called name on the machine.
func (sh *shell) program(name string, args []string) int {
	w, own := sh.w, sh.w.isOwn(sh.path(name))
	switch {
	case sh.isPatient(args):
		return sh.examine(name, args)
	case !own && sh.havePack() && w.isLinker(sh.path(name)):
		return sh.ld(args)
	case own && sh.isShellScript(name):
		status := sh.runScript(append([]string{"sh", name}, args[1:]...))
		if sh.diagnoses() {
			sh.report(sh.asStarted(name, args), loading.WindowsScript(sh.setting(), name), nil)
		}
		return status
	}
	w.fs.SetDate(w.now())
	config := sh.machineConfig(own)
	if t := sh.trial; t != nil && (own || slices.Equal(args, t.args)) {
		config.Limits.Instructions = min(t.budget, cmp.Or(config.Limits.Instructions, t.budget))
	}
	run, looked := &Run{Args: args}, lookups{}
	if own {
		run.recording.watch(&config, name, args)
	} else if sh.terminal.OnMissing != nil {
		config.OnLook = looked.add
	}
	start := func() (*machine.Machine, error) {
		defer w.fs.Watch(config.OnLook)()
		return machine.Start(config, name, args)
	}
	m, err := retryAfterFetching(sh.Job, start)
	if refused, ok := errors.AsType[*machine.ExecError](err); ok && refused.Refusal == machine.NoInterpreter && sh.havePack() {
		m, err = retryAfterFetching(sh.Job, start)
	}
	if err != nil {
		return sh.cannotRun(name, args, err)
	}
	if own {
		run.Start, run.recording.before, w.LastRun = m.Clone(), w.fs.Clone(), run
	}
	var atBreakpoint func()
	if own && w.config.Attach != nil {
		atBreakpoint = w.config.Attach(m)
	}
	var watcher *loading.Watcher
	if sh.diagnoses() {
		watcher = loading.Watch(m)
	}
	defer sh.announce(args[0])()
	sh.drive(m, run, atBreakpoint)
	sh.retired += m.Retired()
	sh.explainEnding(m, run.Start)
	if sh.diagnoses() {
		run.recording.Reports = sh.diagnose(sh.asStarted(name, args), m, run.Start, watcher)
	}
	sh.noteEnding(m.Outcome())
	if m.Outcome().Status != 0 {
		sh.noteMissingOperands(args, looked)
	}
	return m.Outcome().Status
}

// asStarted gives a command that a shell would start the same program with. glasslink run takes a bare
// name for a file, where a shell would search PATH.
func (sh *shell) asStarted(name string, args []string) []string {
	if !strings.Contains(args[0], "/") && sh.w.isOwn(sh.path(name)) {
		return append([]string{name}, args[1:]...)
	}
	return args
}

func (sh *shell) explainEnding(m, start *machine.Machine) {
	if !sh.Stopped() {
		sh.notes(postmortem.Ending(sh.w.Lang, m, start))
	}
}

func (sh *shell) machineConfig(own bool) machine.Config {
	w := sh.w
	config := machine.Config{
		FS: w.fs, Dir: sh.dir, Env: sh.vars.environment(), Limits: w.config.Limits,
		Stdout: sh.out[1].Writer, Stderr: sh.out[2].Writer,
		Terminal: [3]bool{sh.in == nil && sh.terminal.Interactive[0], sh.out[1].interactive, sh.out[2].interactive},
		Epoch:    w.now(),
		Seed:     w.config.Seed + w.runs,
		// The toolchain's addresses are not randomised, so that its decoded code can be used by the next compile.
		Randomise: own && !sh.fixedAddresses,
		Hook:      sh.hook(own),
	}
	w.runs++
	if !config.Randomise {
		config.Cache = w.cache
	}
	if !own {
		config.Accelerator = sh.accelerator()
	}
	return config
}

// drive runs a machine to its end, and gives it what it asks for on the way.
func (sh *shell) drive(m *machine.Machine, run *Run, atBreakpoint func()) {
	m.ReportsSleep = true
	for !run.Ended {
		switch m.Run(instructionsPerSlice) {
		case machine.Ended:
			run.Ended = true
		case machine.Paused:
			atBreakpoint()
		case machine.Slept:
			sh.pass(m.LastSleep())
		case machine.NeedsInput:
			if piece := sh.input(); !sh.Stopped() {
				give(m, piece)
				run.recording.Typed = append(run.recording.Typed, slices.Clone(piece))
			}
		case machine.NeedsFile:
			if sh.fetch(m.Missing()) != nil {
				m.Kill()
			}
		}
		run.Retired, sh.doing.Instructions = m.Retired(), m.Retired()
		if !run.Ended && !sh.YieldIfDue() {
			m.Kill()
		}
	}
}

func (sh *shell) cannotRun(name string, args []string, err error) int {
	if sh.Stopped() {
		return statusCannotRun // the cause has been reported already
	}
	sh.failOn(name, err)
	if refused, ok := errors.AsType[*machine.ExecError](err); ok {
		sh.lackedPack = sh.lackedPack || refused.Refusal == machine.NoInterpreter && sh.w.LacksPack()
		sh.explainRefusal(sh.asStarted(name, args), loading.Refused(sh.setting(), name, refused))
		if refused.Kills() {
			sh.last.status, sh.last.ending = 128+int(machine.SIGSEGV), Crashed
			return sh.last.status
		}
	}
	if errors.Is(err, vfs.ENOENT) {
		return statusNotFound
	}
	return statusCannotRun
}

// explainRefusal tries no fix for a terminal that takes no reports, and gives it the bare sentences.
func (sh *shell) explainRefusal(args []string, findings []*loading.Finding) {
	if sh.diagnoses() && len(findings) > 0 {
		sh.report(args, findings, nil)
		return
	}
	for _, f := range findings {
		if f.Code == "interpreter-missing" {
			sh.notes([]string{diagnosis.Sentence(sh.w.Lang, f.Message)})
		}
		for _, note := range f.Notes {
			sh.notes([]string{diagnosis.Sentence(sh.w.Lang, note)})
		}
	}
}

// isShellScript recognises the scripts that this shell runs itself, with or without a pack.
func (sh *shell) isShellScript(name string) bool {
	node, err := sh.w.fs.Stat(sh.path(name))
	if err != nil || node.Kind != vfs.File || node.Perm&0o100 == 0 || node.Load() != nil {
		return false
	}
	line, _, _ := bytes.Cut(node.Peek(0, 256), []byte("\n"))
	words := strings.Fields(string(line))
	return bytes.HasPrefix(line, []byte("#!")) &&
		slices.ContainsFunc(words, func(word string) bool { return path.Base(word) == "sh" || path.Base(word) == "bash" })
}

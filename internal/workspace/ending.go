package workspace

import (
	"path"

	"glasslink/internal/machine"
	"glasslink/internal/machine/vfs"
	"glasslink/internal/machine/x86"
)

// An Ending is how a job came by its status. The status alone does not tell: a program may return
// 139, which a shell also gives for SIGSEGV.
type Ending uint8

// The endings.
const (
	Exited  Ending = iota
	Crashed        // by a signal
	Limited        // stopped at a limit, or in a deadlock
	NotRun         // the shell could not start it, or the machine lacks one of its instructions
)

// Ending says how the command that gave a finished job its status ended.
func (j *Job) Ending() Ending {
	switch {
	case j.status == j.last.status:
		return j.last.ending
	case j.status == statusCannotRun || j.status == statusNotFound:
		return NotRun
	}
	return Exited
}

func (j *Job) noteEnding(o machine.Outcome) {
	j.last.status, j.last.ending = o.Status, Exited
	switch {
	case o.Limit != 0 || o.Deadlock:
		j.last.ending = Limited
	case o.Crash != nil && o.Crash.Stop.Reason == x86.Unsupported:
		j.last.ending = NotRun
	case o.Crash != nil:
		j.last.ending = Crashed
	}
}

func (j *Job) noteMissing(name string) {
	if j.terminal.OnMissing != nil {
		j.terminal.OnMissing(name)
	}
}

// noteMissingOperands finds the arguments that a tool which failed took for files, and did not find.
// To test, a missing file is an answer.
func (sh *shell) noteMissingOperands(args []string, looked looks) {
	for place := range looked {
		if _, err := sh.w.fs.Stat(place); err == nil || args[0] == "test" || !sh.w.isOwn(place) {
			continue
		}
		for _, arg := range args[1:] {
			if _, named := vfs.Within(place, path.Clean(sh.path(arg))); named {
				sh.noteMissing(arg)
			}
		}
	}
}

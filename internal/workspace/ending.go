package workspace

import (
	"path"

	"glasslink/internal/lang"
	"glasslink/internal/machine"
	"glasslink/internal/machine/vfs"
	"glasslink/internal/machine/x86"
)

// An Ending says why a job has its exit status. The status alone does not tell: a program may return 139,
// which a shell also gives for SIGSEGV.
type Ending uint8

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

// endAtLimit ends the whole line. If only the command failed, a script that runs itself twice would go on for
// 2^32 rounds.
func (sh *shell) endAtLimit(m lang.Message, args ...any) int {
	sh.note(m, args...)
	sh.GiveUp()
	sh.last.status, sh.last.ending = statusStopped, Limited
	return statusStopped
}

func (j *Job) noteMissing(name string) {
	if j.terminal.OnMissing != nil {
		j.terminal.OnMissing(name)
	}
}

// noteMissingOperands reports the arguments that a failed tool looked up as files and did not find. The
// command test is left out, because a missing file is no error to it.
func (sh *shell) noteMissingOperands(args []string, looked lookups) {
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

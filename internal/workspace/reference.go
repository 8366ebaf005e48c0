package workspace

import (
	"strings"

	"glasslink/linker"
)

// Reference is a link as the pack's GNU ld makes it.
type Reference struct {
	Job *Job

	w                *Workspace
	output           string
	printed, remarks strings.Builder
}

// StartReference prepares to give GNU ld the arguments of a link, in a copy of w. output is the name
// that the link writes.
func (w *Workspace) StartReference(args []string, output string) *Reference {
	r := &Reference{w: w.Copy(), output: output}
	r.Job = r.w.start(Terminal{Stdout: &r.printed, Stderr: &r.printed, Notes: &r.remarks}, func(sh *shell) int {
		if !sh.havePack() {
			sh.note(msgGNUNeedsPack)
			return statusNotFound
		}
		return sh.program("/usr/bin/ld.bfd", append([]string{"ld.bfd"}, linker.ArgsForGNU(args, r.w.Open)...))
	})
	return r
}

// Trouble says why GNU ld did not finish, such as a failed download. It is empty if the link succeeded or
// failed normally.
func (r *Reference) Trouble() string {
	if r.Job.Status() > statusFailed && r.remarks.Len() == 0 {
		return r.printed.String()
	}
	return r.remarks.String()
}

// Linked is GNU ld's verdict.
func (r *Reference) Linked() bool { return r.Job.Status() == 0 }

// Printed is all that GNU ld said.
func (r *Reference) Printed() string { return r.printed.String() }

// Output is the file that GNU ld made, or nil.
func (r *Reference) Output() []byte {
	if data, err := r.w.Open(r.output); err == nil && r.Linked() {
		return data
	}
	return nil
}

package workspace

import (
	"errors"
	"io"
	"iter"
	"time"

	"glasslink/internal/machine/vfs"
	"glasslink/internal/recipe"
	"glasslink/internal/toolchain"
)

// State is where a Job stands after a step.
type State uint8

// The states of a Job.
const (
	Running    State = iota // step again
	NeedsInput              // call Type or EndInput, then step again
	NeedsFile               // fetch Wanted, call Deliver, then step again
	Done
)

// Terminal is where a Job's output goes.
type Terminal struct {
	Stdout, Stderr io.Writer
	// Notes takes what glasslink adds to a command's own output. If it is nil, that goes to Stderr.
	Notes io.Writer
	// Interactive says which of standard input, output and error a program should take for a terminal.
	Interactive [3]bool
	// OnCommand, if set, hears of each simple command before it runs, and of the typed one whose script holds it.
	OnCommand func(c recipe.Command, script *recipe.Command)
}

// statusStopped is what a shell gives after Ctrl-C.
const statusStopped = 130

var errStopped = errors.New("stopped")

// Job is a command line being run. It is a coroutine: the shell is written as if it could wait, and
// each wait returns from Step.
type Job struct {
	w        *Workspace
	terminal Terminal
	resume   func() (State, bool)
	abandon  func()
	yield    func(State) bool
	slice    time.Duration // about how long a step works
	deadline time.Time
	stopped  bool
	status   int
	state    State
	doing    Activity
	// abandoned says that a file could not be fetched, so the program under way is to be ended.
	abandoned bool

	typed    [][]byte // not yet read; an empty piece is an end of input
	wanted   Wanted
	answered bool
	fetched  []byte
	failure  error
}

// Wanted is a file of the pack that a Job waits for.
type Wanted struct {
	Name string // in the pack's folder
	Size int64  // 0 if unknown
	For  string // the path that a program opened, or ""
}

// Start prepares to run text, which may be several lines, as typed or as pasted from a book.
func (w *Workspace) Start(text string, t Terminal) *Job {
	return w.start(t, func(sh *shell) int { return sh.script(sh.tidy(text), "") })
}

// StartProgram prepares to run one program, with no shell syntax and no search of PATH.
func (w *Workspace) StartProgram(path string, args []string, randomise bool, t Terminal) *Job {
	return w.start(t, func(sh *shell) int {
		sh.fixedAddresses = !randomise
		return sh.program(path, args)
	})
}

func (w *Workspace) start(t Terminal, work func(*shell) int) *Job {
	if t.Notes == nil {
		t.Notes = t.Stderr
	}
	j := &Job{w: w, terminal: t, slice: 25 * time.Millisecond}
	j.resume, j.abandon = iter.Pull(func(yield func(State) bool) {
		j.yield = yield
		w.scope.exited = false
		w.fs.SetDate(w.now())
		j.status = work(&shell{Job: j, scope: &w.scope, streams: streams{out: [3]stream{
			1: {t.Stdout, t.Interactive[1]}, 2: {t.Stderr, t.Interactive[2]}}}})
		if j.stopped {
			j.status = statusStopped
		}
		w.scope.status = j.status
	})
	return j
}

// Step works for a short while.
func (j *Job) Step() State {
	j.deadline = time.Now().Add(j.slice)
	var more bool
	if j.state, more = j.resume(); !more {
		j.state = Done
	}
	return j.state
}

// State is what the latest Step gave.
func (j *Job) State() State { return j.state }

// Done says that the job has ended, or has been stopped.
func (j *Job) Done() bool { return j.state == Done }

// Activity is the program that a job is running.
type Activity struct {
	Program      string // "" between programs
	Instructions uint64 // that it has completed
}

// Activity says what the job is busy with.
func (j *Job) Activity() Activity { return j.doing }

// announce sets the Activity, until done is called.
func (j *Job) announce(program string) (done func()) {
	outer := j.doing
	j.doing = Activity{Program: program}
	return func() { j.doing = outer }
}

// Stop ends the job at once. Files that it has written stay.
func (j *Job) Stop() {
	if j.yield == nil {
		j.status = statusStopped
	}
	j.abandon()
	j.state = Done
}

// Status is the exit status, once the job is done or stopped.
func (j *Job) Status() int { return j.status }

// Type adds a piece, such as a line with its "\n", to standard input.
func (j *Job) Type(piece []byte) {
	if len(piece) > 0 {
		j.typed = append(j.typed, piece)
	}
}

// EndInput is Ctrl-D.
func (j *Job) EndInput() { j.typed = append(j.typed, nil) }

// Wanted says what to fetch, after NeedsFile.
func (j *Job) Wanted() Wanted { return j.wanted }

// Deliver answers NeedsFile, with the file or with why it could not be had.
func (j *Job) Deliver(data []byte, failure error) {
	j.answered, j.fetched, j.failure = true, data, failure
}

// pause returns from Step, and says whether the job may go on.
func (j *Job) pause(state State) bool {
	j.stopped = j.stopped || !j.yield(state)
	return !j.stopped
}

// breathe pauses if this step has had its time.
func (j *Job) breathe() bool {
	return !j.stopped && (time.Now().Before(j.deadline) || j.pause(Running))
}

// awaitInput gives the next piece that is typed, or nothing at the end of input.
func (j *Job) awaitInput() []byte {
	for len(j.typed) == 0 {
		if !j.pause(NeedsInput) {
			return nil
		}
	}
	piece := j.typed[0]
	j.typed = j.typed[1:]
	return piece
}

func (j *Job) await(wanted Wanted) ([]byte, error) {
	for j.wanted, j.answered = wanted, false; !j.answered; {
		if !j.pause(NeedsFile) {
			return nil, errStopped
		}
	}
	data := j.fetched
	j.fetched = nil
	return data, j.failure
}

// havePack says whether there is a pack. Its manifest is not fetched until a command needs it, and
// after a failure the next command tries again.
func (j *Job) havePack() bool {
	w := j.w
	if w.pack == nil && w.original.pack != nil {
		w.mount(w.original.pack)
	}
	if w.pack != nil || !w.config.FetchPack || j.wanted.Name == toolchain.ManifestName {
		return w.pack != nil
	}
	manifest, err := j.await(Wanted{Name: toolchain.ManifestName})
	if err != nil {
		return false
	}
	pack, err := toolchain.Open(manifest, nil)
	if err != nil {
		j.note(msgBadPack, err.Error())
		return false
	}
	w.mount(pack)
	w.original.mount(pack)
	return true
}

func (w *Workspace) mount(pack *toolchain.Pack) {
	if w.pack == nil {
		w.pack = pack
		w.fs.Mount("/", pack)
	}
}

// fetch waits for a file of the pack.
func (j *Job) fetch(path string) error {
	blob := j.w.pack.BlobOf(path)
	data, err := j.await(Wanted{blob.Name(), blob.Stored, path})
	if err == nil {
		err = j.w.pack.Deliver(blob.Name(), data)
	}
	if err != nil && !j.stopped {
		j.note(msgFetchFailed, path, err.Error())
		j.abandoned = true
	}
	return err
}

// patiently repeats an operation for as long as it only lacks a file that can be fetched.
func patiently[T any](j *Job, try func() (T, error)) (T, error) {
	for {
		result, err := try()
		absent, ok := errors.AsType[*vfs.NotArrived](err)
		if !ok {
			return result, err
		}
		if j.fetch(absent.Path) != nil {
			return result, vfs.EIO
		}
	}
}

// read gives the file at an absolute path, wherever it has to come from.
func (j *Job) read(path string) ([]byte, error) {
	if !j.w.isOwn(path) {
		j.havePack()
	}
	return patiently(j, func() ([]byte, error) { return j.w.fs.ReadFile(path) })
}

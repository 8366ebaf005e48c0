package workspace

import (
	"errors"
	"io"
	"io/fs"
	"strings"
	"time"

	"glasslink/internal/diagnosis"
	"glasslink/internal/lang"
	"glasslink/internal/machine/vfs"
	"glasslink/internal/origin"
	"glasslink/internal/recipe"
	"glasslink/internal/retype"
	"glasslink/internal/task"
	"glasslink/internal/toolchain"
)

// Terminal is where a Job's output goes.
type Terminal struct {
	Stdout, Stderr io.Writer
	// Notes takes what glasslink adds to a command's own output. If it is nil, that goes to Stderr.
	Notes io.Writer
	// Interactive says which of standard input, output and error a program should take for a terminal.
	Interactive [3]bool
	// OnCommand, if set, is called before each simple command runs. script is the typed command whose script holds it.
	OnCommand func(c recipe.Command, script *recipe.Command)
	// OnLink, if set, is called for each link that succeeds or fails, once its output is stored.
	OnLink func(*Link)
	// OnStage, if set, is called with the folder in which a compiler or an assembler is about to run.
	OnStage func(dir string)
	// OnCompile, if set, is called with each file that a compiler or an assembler makes.
	OnCompile func(product []byte, from origin.Sources)
	// OnMissing, if set, is called for each command that is not found, and each file that a command names and
	// fails to find.
	OnMissing func(name string)
	// OnReport, if set, is told why a program did not load, or where in a library it crashed. If it is nil,
	// neither is looked into, and no fix is tried.
	OnReport func(diagnosis.RunReport)
}

// statusStopped is what a shell gives after Ctrl-C.
const statusStopped = 130

// Job is a command line being run.
type Job struct {
	*task.Task
	w          *Workspace
	terminal   Terminal
	status     int
	doing      Activity
	trial      *trial   // nil unless the job tries a fix
	patient    string   // the program that is only to be loaded, if the job is the doctor's
	lackedPack bool     // a command could not run without a pack
	unfetched  string   // the message about a download that failed, which ended the job
	forgone    []string // the translations that could not be fetched
	rounds     uint64   // of loops, and calls of functions
	links      int      // that have been tried
	retired    uint64   // instructions, of the programs that have ended
	last       struct { // of the latest program
		status int
		ending Ending
	}
}

// Start prepares to run text, which may be several lines, as typed or as pasted from a book.
func (w *Workspace) Start(text string, t Terminal) *Job {
	return w.start(t, func(sh *shell) int {
		sh.typed = retype.Command{Line: sh.tidy(text), Dir: sh.dir}
		return sh.script(sh.typed.Line, "")
	})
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
	j := &Job{w: w, terminal: t, status: statusStopped}
	j.Task = task.New(func(*task.Task) {
		w.scope.jump, w.scope.strict = jump{}, false // a pasted script's set -e must not cut later lines short
		w.fs.SetDate(w.now())
		j.status = work(&shell{Job: j, scope: &w.scope, streams: streams{out: [3]stream{
			1: {t.Stdout, t.Interactive[1]}, 2: {t.Stderr, t.Interactive[2]}}}})
		if j.unfetched != "" {
			j.status = statusCannotRun
		} else if j.Stopped() {
			j.status = statusStopped
		}
		w.scope.status = j.status
	})
	return j
}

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

// pass lets time go by, if someone is watching.
func (j *Job) pass(length time.Duration) {
	if j.w.RealTime {
		j.Sleep(length)
	}
}

// Status is the exit status, once the job is done or stopped.
func (j *Job) Status() int { return j.status }

// StartProbe prepares to find out whether there is a pack.
func (w *Workspace) StartProbe() *Job {
	return w.Copy().start(Terminal{Stdout: io.Discard, Stderr: io.Discard}, func(sh *shell) int {
		sh.havePack()
		return 0
	})
}

// LackedPack says that a command of the job could not run, because there is no pack.
func (j *Job) LackedPack() bool { return j.lackedPack }

// Unfetched gives the message about the download whose failure ended the job, or "".
func (j *Job) Unfetched() string { return j.unfetched }

// abandon ends the job after a download has failed. To go on would give a result that is not the
// command's: a link without the C library, or with another.
func (j *Job) abandon(m lang.Message, args ...any) {
	if !j.Stopped() {
		j.unfetched = j.say(m, args...)
		j.notes([]string{j.unfetched})
		j.GiveUp()
	}
}

// havePack says whether there is a pack. Its manifest is not fetched until a command needs it.
// Only fs.ErrNotExist means that there is none. After any other failure the next job tries again.
func (j *Job) havePack() bool {
	w := j.w
	if w.pack == nil && w.original.pack != nil {
		w.mount(w.original.pack)
	}
	if w.pack != nil || w.LacksPack() {
		return w.pack != nil
	}
	manifest, err := j.Fetch(task.Wanted{Name: toolchain.ManifestName})
	if errors.Is(err, fs.ErrNotExist) {
		w.original.packless = true
		return false
	}
	if err != nil {
		j.abandon(msgPackNotFetched, err.Error())
		return false
	}
	pack, err := toolchain.Open(manifest, nil)
	if err != nil {
		j.abandon(msgBadPack, err.Error())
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
	blob, shown := j.w.pack.BlobOf(path), path
	if isTranslation(path) {
		shown = path[strings.LastIndex(path, "/")+1:] // its folder is a long hash
	}
	data, err := j.Fetch(task.Wanted{Name: blob.Name(), Size: blob.Stored, Unpacked: blob.Size, For: shown})
	if err == nil {
		err = j.w.pack.Deliver(blob.Name(), data)
	}
	if err != nil && !j.Stopped() && j.canForgo(path) {
		j.forgone = append(j.forgone, path) // the next job asks again
		return nil
	}
	if err != nil {
		j.abandon(msgFetchFailed, path, err.Error())
	}
	return err
}

// retryAfterFetching runs an operation. Each time that it fails for want of a pack's file, it fetches the
// file and tries again.
func retryAfterFetching[T any](j *Job, try func() (T, error)) (T, error) {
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

// read gives the file at an absolute path, and fetches it first if need be.
func (j *Job) read(path string) ([]byte, error) {
	if !j.w.isOwn(path) {
		j.havePack()
	}
	return retryAfterFetching(j, func() ([]byte, error) { return j.w.fs.ReadFile(path) })
}

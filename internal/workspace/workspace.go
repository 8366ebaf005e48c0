// Package workspace is a student's files, and the shell that runs commands over them.
package workspace

import (
	"cmp"
	"io"
	"path"
	"slices"
	"strings"
	"time"

	"glasslink/internal/lang"
	"glasslink/internal/machine"
	"glasslink/internal/machine/debug"
	"glasslink/internal/machine/timeline"
	"glasslink/internal/machine/vfs"
	"glasslink/internal/machine/x86"
	"glasslink/internal/retype"
	"glasslink/internal/toolchain"
	"glasslink/linker"
)

// DefaultHome is where the student's files are, unless Config says otherwise.
const DefaultHome = "/home/student"

// Config is what a workspace is made of. Only Link is required.
type Config struct {
	// Link is the ld command. It runs the linker and prints what there is to say; the workspace then
	// stores the result's Output and Map.
	Link func(Linking) *linker.Result
	// Runtime gives crt0.o and libmini.a, for gcc to link with when there is no pack.
	Runtime func(bits int) map[string][]byte

	Pack *toolchain.Pack
	// FetchPack says that there may be a pack whose files, from its manifest on, a Job has to ask for.
	FetchPack bool
	// System is shown at "/" when there is no pack.
	System vfs.Source

	// Compiled keeps the results of compiles. If it is nil, they last as long as the workspace.
	Compiled Store
	// Accelerator, if set, runs the pack's programs from their translations.
	Accelerator Accelerator

	Home   string
	Folder vfs.Source // the files that Home starts with
	Umask  uint32     // the permissions that no new file gets, besides 022

	Seed   uint64 // of the first program's random numbers; each later one takes the next
	Now    func() time.Time
	Limits machine.Limits

	// Attach, if set, is given each of the student's own programs before its first instruction. It
	// may set breakpoints, and gives the function to call at each.
	Attach func(*machine.Machine) (atBreakpoint func())
}

// Linking is one run of ld.
type Linking struct {
	linker.Request
	Typed          retype.Command
	Stdout, Stderr io.Writer
	call           machine.Invocation
}

// Workspace holds the files and the shell's state. It runs one Job at a time.
type Workspace struct {
	// Lang is the language of the shell's own messages.
	Lang lang.Lang
	// RealTime makes a sleep take as long as it says. Otherwise the machine's clock only skips ahead. A program
	// cannot tell which it is.
	RealTime bool
	// LastRun is the latest of the student's own programs to have been started, or nil.
	LastRun *Run
	// OnExec, if set, is told of each program that one of the pack's programs starts.
	OnExec func(path string, args []string)

	config Config
	fs     *vfs.FS
	pack   *toolchain.Pack
	cache  *x86.Cache
	scope  scope
	runs   uint64
	linked linkCommands // shared with copies
	warmth *warmth      // shared with copies

	packless bool        // there is known to be no pack to fetch
	original *Workspace  // itself, unless it is a copy
	shipped  MemoryStore // the pack's compiles, once they have been read
}

// Run is one run of a program.
type Run struct {
	ID   string
	Args []string
	// Start is the machine just after execve. A Clone or Detach of it goes through the same run
	// again, with the same addresses and input. It must not be run itself.
	Start *machine.Machine
	// Retired counts the instructions that the run has completed, and Ended says that it is over.
	Retired uint64
	Ended   bool

	timeline  *timeline.Recorder
	debugger  *debug.Session
	recording recording
}

// Debugger gives the session that goes through the run again under the student's control.
func (r *Run) Debugger() *debug.Session {
	if r.debugger == nil {
		r.debugger = debug.New(r.Start)
	}
	return r.debugger
}

// Timeline gives the recorder of the dynamic loader's work, which replays the run on request.
func (r *Run) Timeline() *timeline.Recorder {
	if r.timeline == nil {
		r.timeline = timeline.NewRecorder(r.Start.Clone())
	}
	return r.timeline
}

// New makes a workspace.
func New(config Config) *Workspace {
	config.Home = cmp.Or(config.Home, DefaultHome)
	if config.Compiled == nil {
		config.Compiled = MemoryStore{}
	}
	w := &Workspace{config: config, cache: x86.NewCache(), pack: config.Pack, packless: config.Pack == nil && !config.FetchPack}
	w.original, w.linked, w.warmth = w, linkCommands{}, &warmth{ran: map[string]bool{}}
	w.config.Link = w.linked.noting(config.Link)
	w.reset()
	return w
}

func (w *Workspace) reset() {
	home := w.config.Home
	w.fs = vfs.New(home, "/tmp")
	w.fs.Umask = w.config.Umask
	if w.pack != nil {
		w.fs.Mount("/", w.pack)
	} else if w.config.System != nil {
		w.fs.Mount("/", w.config.System)
	}
	w.fs.Mount("/", accounts(home))
	if w.config.Runtime != nil {
		w.fs.Mount("/", runtimeFiles(w.config.Runtime))
	}
	if w.config.Folder != nil {
		w.fs.Mount(home, w.config.Folder)
	}
	w.scope = w.firstScope()
}

// LacksPack reports whether there is known to be no toolchain pack. That may not be known until a command
// needs the pack.
func (w *Workspace) LacksPack() bool { return w.original.packless }

// accounts gives the user a name, for ls -l and getpwuid.
func accounts(home string) fileMap {
	return fileMap{
		"/etc/passwd": []byte("student:x:1000:1000::" + home + ":/bin/sh\n"),
		"/etc/group":  []byte("student:x:1000:\n"),
	}
}

// Clear removes every file and variable. What has been fetched of the pack stays.
func (w *Workspace) Clear() {
	w.LastRun, w.runs = nil, 0
	w.reset()
}

// Version rises whenever a file changes.
func (w *Workspace) Version() uint64 { return w.fs.Clock() }

// Changes lists how the home folder now differs from Config.Folder.
func (w *Workspace) Changes() []vfs.Change { return w.fs.Changes(w.config.Home) }

// Temporary lists the files in /tmp, which end with the workspace. None is in the home folder.
func (w *Workspace) Temporary() []vfs.Change {
	return slices.DeleteFunc(w.fs.Changes("/tmp"), func(c vfs.Change) bool {
		_, atHome := vfs.Within(w.config.Home, "/tmp/"+c.Path)
		return atHome || c.Node == nil
	})
}

// Dir is the shell's working folder, with "~" for the home folder.
func (w *Workspace) Dir() string {
	if inner, ok := vfs.Within(w.config.Home, w.scope.dir); ok {
		return strings.TrimSuffix("~"+inner, "/")
	}
	return w.scope.dir
}

// now is the time in nanoseconds since 1970, or 0 if the workspace has no clock.
func (w *Workspace) now() int64 {
	if w.config.Now == nil {
		return 0
	}
	return w.config.Now().UnixNano()
}

// replace makes a new file in the place of any old one, as a linker does. The old one's
// permissions do not last, and its hard links keep what they had.
func replace(fs *vfs.FS, name string, data []byte, executable bool) error {
	perm := uint32(0o644)
	if executable {
		perm = 0o755
	}
	if node, place, err := fs.Find(name, true); err == nil && node.Kind == vfs.File {
		if err := fs.Remove(place); err != nil {
			return err
		}
	}
	return fs.WriteFile(name, data, perm)
}

// Stash puts a file among the temporary ones, and gives its path.
func (w *Workspace) Stash(name string, data []byte, executable bool) (string, error) {
	name = path.Join("/tmp", path.Base(name))
	return name, replace(w.fs, name, data, executable)
}

// Export sets a variable for all later commands.
func (w *Workspace) Export(name, value string) { w.scope.vars.export(name, value) }

// Package workspace is a student's files, and the shell that runs commands over them.
package workspace

import (
	"bytes"
	"cmp"
	"debug/elf"
	"io"
	"path"
	"strings"
	"time"

	"glasslink/internal/lang"
	"glasslink/internal/machine"
	"glasslink/internal/machine/debug"
	"glasslink/internal/machine/timeline"
	"glasslink/internal/machine/vfs"
	"glasslink/internal/machine/x86"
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

	Home   string
	Folder vfs.Source // the files that Home starts with

	Seed   uint64 // of the first program's random numbers; each later one takes the next
	Now    func() time.Time
	Limits machine.Limits
}

// Linking is one run of ld.
type Linking struct {
	linker.Request
	Stdout, Stderr io.Writer
	// WriteFile stores a further file, such as that of --explain.
	WriteFile func(path string, data []byte) error
	// Replay says that a copy of an earlier run is linking, over its own files: no view should change.
	Replay bool
	// Copy, called before the link's output is stored, gives a workspace in which the same link could
	// be made again: it has ld's folder and variables, and the driver's temporary files.
	Copy func() *Workspace
}

// Workspace holds the files and the shell's state. It runs one Job at a time.
type Workspace struct {
	// Lang is the language of the shell's own messages.
	Lang lang.Lang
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

	original *Workspace  // itself, unless it is a copy
	shipped  MemoryStore // the pack's compiles, once they have been read
}

// Run is one run of a program.
type Run struct {
	Args []string
	// Start is the machine just after execve. A Clone or Detach of it goes through the same run
	// again, with the same addresses and input. It must not be run itself.
	Start *machine.Machine
	// Retired counts the instructions that the run has completed, and Ended says that it is over.
	Retired uint64
	Ended   bool

	timeline *timeline.Recorder
	debugger *debug.Session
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
	w := &Workspace{config: config, cache: x86.NewCache(), pack: config.Pack}
	w.original = w
	w.reset()
	return w
}

func (w *Workspace) reset() {
	home := w.config.Home
	w.fs = vfs.New(home, "/tmp")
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
	w.scope = scope{dir: home, vars: variables{}}
	for name, value := range map[string]string{"HOME": home, "PWD": home, "PATH": "/usr/bin", "TERM": "dumb", "USER": "student"} {
		w.scope.vars.export(name, value)
	}
}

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

// File is one of the student's files.
type File struct {
	Name       string // from the home folder, with slashes
	Data       []byte // never changed afterwards
	Executable bool
}

// Files lists the student's files, in order of name.
func (w *Workspace) Files() []File {
	var files []File
	for _, name := range w.fs.Tree(w.config.Home) {
		if node, _, err := w.fs.Find(name, false); err == nil && node.Kind == vfs.File && node.Load() == nil {
			files = append(files, File{name[len(w.config.Home)+1:], node.Bytes(), node.Perm&0o100 != 0})
		}
	}
	return files
}

// Version rises whenever a file changes.
func (w *Workspace) Version() uint64 { return w.fs.Clock() }

// Changes lists how the home folder now differs from Config.Folder.
func (w *Workspace) Changes() []vfs.Change { return w.fs.Changes(w.config.Home) }

// Dir is the shell's working folder, with "~" for the home folder.
func (w *Workspace) Dir() string {
	if inner, ok := vfs.Within(w.config.Home, w.scope.dir); ok {
		return strings.TrimSuffix("~"+inner, "/")
	}
	return w.scope.dir
}

// inHome keeps a name from outside within the home folder.
func (w *Workspace) inHome(name string) string {
	return path.Join(w.config.Home, path.Join("/", name))
}

// ReadFile gives a file's bytes, which must not be changed.
func (w *Workspace) ReadFile(name string) ([]byte, error) { return w.fs.ReadFile(w.inHome(name)) }

// WriteFile adds or replaces a file, and makes its folders. data must not be changed afterwards.
// A browser passes on no permissions, so whatever looks like a program is made executable.
func (w *Workspace) WriteFile(name string, data []byte) error {
	name = w.inHome(name)
	w.fs.SetDate(w.now())
	if err := w.fs.MkdirAll(path.Dir(name)); err != nil {
		return err
	}
	kind := elfType(data)
	return replace(w.fs, name, data, kind != elf.ET_NONE && kind != elf.ET_REL || bytes.HasPrefix(data, []byte("#!")))
}

func elfType(data []byte) elf.Type {
	const typeOffset = 16
	if !bytes.HasPrefix(data, []byte(elf.ELFMAG)) || len(data) <= typeOffset {
		return elf.ET_NONE
	}
	return elf.Type(data[typeOffset])
}

// OutdateProducts makes each object newer than every program, and each source newer still. It is for
// files that have come without their dates: make then builds again, and trusts nothing stale.
func (w *Workspace) OutdateProducts() {
	files := w.Files()
	for _, sources := range []bool{false, true} {
		for _, f := range files {
			isObject := elfType(f.Data) == elf.ET_REL
			isSource := elfType(f.Data) == elf.ET_NONE && !bytes.HasPrefix(f.Data, []byte("!<arch>"))
			if node, err := w.fs.Stat(w.inHome(f.Name)); err == nil && (isSource && sources || isObject && !sources) {
				_ = w.fs.Touch(node) // Files has loaded it
			}
		}
	}
}

// now is the time in nanoseconds since 1970, or 0 if the workspace has no clock.
func (w *Workspace) now() int64 {
	if w.config.Now == nil {
		return 0
	}
	return w.config.Now().UnixNano()
}

// replace writes a file with fresh permissions, as a linker does.
func replace(fs *vfs.FS, name string, data []byte, executable bool) error {
	perm := uint32(0o644)
	if executable {
		perm = 0o755
	}
	if node, err := fs.Stat(name); err == nil && node.Kind == vfs.File {
		if err := fs.Chmod(name, perm); err != nil {
			return err
		}
	}
	return fs.WriteFile(name, data, perm)
}

// Remove takes away a file.
func (w *Workspace) Remove(name string) error { return w.fs.Remove(w.inHome(name)) }

// Stash puts a file among the temporary ones, and gives its path.
func (w *Workspace) Stash(name string, data []byte, executable bool) (string, error) {
	name = path.Join("/tmp", path.Base(name))
	return name, replace(w.fs, name, data, executable)
}

// Export sets a variable for all later commands.
func (w *Workspace) Export(name, value string) { w.scope.vars.export(name, value) }

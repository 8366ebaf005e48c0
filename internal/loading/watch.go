package loading

import (
	"bytes"
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"

	"glasslink/internal/machine"
	"glasslink/internal/machine/vfs"
)

// These limits bound what is kept of a program that loads libraries without end.
const (
	maxAttempts = 20_000
	maxMessages = 200
)

// A Watcher follows the dynamic loader in each process of a run. It sees only system calls, so it
// does not slow the run.
type Watcher struct {
	m       *machine.Machine
	loads   []*load // in the order in which they began
	refused *refusal
	// openedLibrary says that code outside a dynamic loader opened a library, as a static program's dlopen does.
	openedLibrary bool
	// printedError says that the program wrote what looks like dlerror's text.
	printedError bool
	// requests has each thread's call of dlopen or dlsym that is under way. Only a replay knows them.
	requests map[*machine.Thread]*request
}

// A load is what the loader did for one execve.
type load struct {
	*machine.Launch
	program  string // free of links
	dir      string
	loader   string // as the program names it; "" if the loader was run as a command
	attempts []attempt
	messages []string
	midLine  bool // the latest write did not end its line
	// resident holds the files that were mapped at the latest message, by path without links.
	resident map[string]bool
}

// An attempt is a path that the loader tried to open.
type attempt struct {
	path    string // as the loader spelt it
	place   string // absolute
	errno   vfs.Errno
	mapped  bool
	request *request
	// base is where the file was mapped, and unmapped is how many bytes the loader later took away from there.
	base, unmapped uint64
}

// A refusal is a failed execve by a process of the run.
type refusal struct {
	name, dir string
	err       *machine.ExecError
}

// Watch begins to follow a machine that has not run yet.
func Watch(m *machine.Machine) *Watcher {
	w := &Watcher{m: m, requests: map[*machine.Thread]*request{}}
	m.OnCall = w.onCall
	return w
}

func (w *Watcher) onCall(c machine.Call) {
	p := c.Process
	switch c.Name {
	case "execve":
		// A search of PATH meets missing files, and a shell runs a text that execve refuses. Neither is a failure.
		if err, ok := errors.AsType[*machine.ExecError](c.Err); ok && err.Refusal != machine.Unreadable && err.Refusal != machine.NotELF {
			w.refused = &refusal{p.Text(c.Args[0]), p.Dir(), err}
		}
	case "openat":
		if w.isLoading(p) {
			w.loadOf(p).noteAttempt(p, p.Text(c.Args[1]), c.Errno, w.requests[p.Thread])
		} else if p.Interpreter == "" && !w.openedLibrary {
			w.openedLibrary = strings.Contains(p.Text(c.Args[1]), ".so")
		}
	case "mmap":
		if w.isLoading(p) && c.Errno == 0 {
			w.loadOf(p).noteMapping(p, c.Result)
		}
	case "munmap":
		if w.isLoading(p) && c.Errno == 0 {
			w.loadOf(p).noteUnmapping(c.Args[0], c.Args[1])
		}
	case "write":
		w.printedError = w.printedError || isErrorText(p, c.Args[1], c.Args[2])
	case "writev":
		const standardError = 2
		if c.Args[0] == standardError && inLoader(p) {
			w.loadOf(p).noteMessage(p, written(p, c.Args[1], c.Args[2]))
		}
	}
}

// errorPhrases are in the texts that dlerror gives most often.
var errorPhrases = []string{"cannot open shared object", "undefined symbol: ", " ELF ", "cannot dynamically load", "file too short", "' not found"}

func isErrorText(p *machine.Process, addr, size uint64) bool {
	var buffer [1024]byte
	text := buffer[:p.CPU.Mem.Peek(addr, buffer[:min(size, uint64(len(buffer)))])]
	return slices.ContainsFunc(errorPhrases, func(phrase string) bool { return bytes.Contains(text, []byte(phrase)) })
}

func inLoader(p *machine.Process) bool {
	code, _ := p.CPU.Mem.Find(p.CPU.RIP)
	return IsLoader(code.Name) || p.Interpreter != "" && code.Start-code.Offset == p.InterpreterBase
}

// IsLoader recognises glibc's dynamic loader, which was ld-2.NN.so before version 2.34.
func IsLoader(name string) bool {
	return strings.HasPrefix(path.Base(name), "ld-linux") || strings.HasPrefix(path.Base(name), "ld-2.")
}

// isLoading also counts the copy of the loader that a static program's dlopen holds.
func (w *Watcher) isLoading(p *machine.Process) bool {
	return inLoader(p) || w.requests[p.Thread] != nil && p.Interpreter == ""
}

func (w *Watcher) loadOf(p *machine.Process) *load {
	for i := len(w.loads) - 1; i >= 0; i-- {
		if w.loads[i].Launch == p.Launch {
			return w.loads[i]
		}
	}
	l := &load{Launch: p.Launch, program: p.Path, dir: p.Dir(), loader: p.Interpreter}
	w.loads = append(w.loads, l)
	return l
}

func (l *load) noteAttempt(p *machine.Process, name string, errno vfs.Errno, during *request) {
	if name != cachePath && name != preloadPath && len(l.attempts) < maxAttempts {
		l.attempts = append(l.attempts, attempt{path: name, place: vfs.Join(p.Dir(), name), errno: errno, request: during})
	}
}

// noteMapping marks the file that was opened last as the one that the loader took.
func (l *load) noteMapping(p *machine.Process, addr uint64) {
	m, _ := p.CPU.Mem.Find(addr)
	if last := len(l.attempts) - 1; last >= 0 && l.attempts[last].errno == 0 && m.File != nil && m.Name != cachePath && m.Name != preloadPath {
		if a := &l.attempts[last]; !a.mapped {
			a.mapped, a.base = true, addr
		}
	}
}

func (l *load) noteUnmapping(addr, size uint64) {
	for i, a := range slices.Backward(l.attempts) {
		if a.mapped && a.base == addr && a.unmapped == 0 {
			l.attempts[i].unmapped = size
			return
		}
	}
}

// debugLine matches what LD_DEBUG prints, which begins with the process's ID.
var debugLine = regexp.MustCompile(`^ *\d+:\t`)

func (l *load) noteMessage(p *machine.Process, text string) {
	// LD_DEBUG writes some lines in pieces, of which only the first has the ID.
	isPiece := l.midLine || !strings.HasSuffix(text, "\n")
	l.midLine = !strings.HasSuffix(text, "\n")
	if !isPiece && !debugLine.MatchString(text) && strings.TrimSpace(text) != "" && len(l.messages) < maxMessages {
		l.messages, l.resident = append(l.messages, strings.TrimSpace(text)), mappedFiles(p)
	}
}

func mappedFiles(p *machine.Process) map[string]bool {
	files := map[string]bool{}
	for _, m := range p.CPU.Mem.Mappings() {
		files[m.Name] = true
	}
	return files
}

// written joins the pieces that were given to writev.
func written(p *machine.Process, pieces, count uint64) string {
	const mostPieces, longestPiece = 64, 4096
	var text []byte
	for i := range min(count, mostPieces) {
		at := pieces + 2*i*p.WordSize()
		piece := make([]byte, min(p.Word(at+p.WordSize()), longestPiece))
		text = append(text, piece[:p.CPU.Mem.Peek(p.Word(at), piece)]...)
	}
	return string(text)
}

// getenv gives a variable of the process, or "".
func (l *load) getenv(name string) string { return lookUp(l.Env, name) }

func lookUp(env []string, name string) string {
	for _, pair := range env {
		if value, ok := strings.CutPrefix(pair, name+"="); ok {
			return value
		}
	}
	return ""
}

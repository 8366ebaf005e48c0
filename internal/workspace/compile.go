package workspace

import (
	"bytes"
	"debug/elf"
	"encoding/json"
	"io"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"glasslink/internal/machine"
	"glasslink/internal/machine/vfs"
	"glasslink/internal/toolchain"
)

// This file is the compile cache. gcc's driver always runs; the compiler proper and the assembler run
// only if they have not yet been given the same arguments and the same files.

// Store keeps the results of compiles. It may drop any of them.
type Store interface {
	Get(key string) []byte
	Put(key string, value []byte)
}

// MemoryStore is a Store that forgets nothing.
type MemoryStore map[string]json.RawMessage

// Get gives what was put, or nil.
func (m MemoryStore) Get(key string) []byte { return m[key] }

// Put keeps a value.
func (m MemoryStore) Put(key string, value []byte) { m[key] = value }

// CompiledPath is the file of a pack that holds the examples' compiles: a MemoryStore, as JSON.
const CompiledPath = "/compiled.json"

const (
	compiledVersion = "1"     // the version of the keys and of the type compiled
	maxCompiled     = 1 << 20 // the largest output, in bytes, that is cached
	maxVariants     = 4       // compiles of one source that differ only in its headers
)

// compiled is one run of a compiler or assembler. A key's value is a list of them, the latest first.
type compiled struct {
	Saw    map[string]string // each of the student's paths that it looked at, with its fingerprint then
	Status int
	Stdout []byte
	Stderr []byte
	Wrote  map[int][]byte // by the index of the argument that names the file
}

// compile is a request to run cc1, cc1plus or as.
type compile struct {
	*shell
	machine.Invocation
	path string
}

// cacheable says whether a program is a stage of compiling that reads files alone, and no pipe.
func (w *Workspace) cacheable(program string, args []string) bool {
	if w.pack == nil || w.isOwn(program) || len(args) < 2 ||
		slices.ContainsFunc(args, func(arg string) bool { return arg == "-" || arg == "--" || strings.HasPrefix(arg, "/dev/") }) {
		return false
	}
	_, assembler, _ := w.fs.Find("/usr/bin/as", true)
	if last := len(args) - 1; program == assembler {
		return args[last-1] != "-o" && strings.EqualFold(path.Ext(args[last]), ".s")
	}
	return path.Base(program) == "cc1" || path.Base(program) == "cc1plus"
}

// embedsNames says that the names of the output and of files beside it may end up in what is made.
func (c compile) embedsNames() bool {
	return slices.ContainsFunc(c.Args, func(arg string) bool { return strings.HasPrefix(arg, "-fprofile") || arg == "-gsplit-dwarf" })
}

// operands gives the arguments without the prefix of dump files, which depends on the program's name.
func (c compile) operands() []string {
	args := slices.Clone(c.Args[1:])
	if i := slices.Index(args, "-dumpdir"); i >= 0 && i+1 < len(args) && !c.embedsNames() {
		return slices.Delete(args, i, i+2)
	}
	return args
}

// key identifies a compile by everything but its headers: the toolchain, the options, the variables and the source.
func (c compile) key() string {
	parts := []string{compiledVersion, c.w.pack.ID, c.path, c.Dir}
	args := c.operands()
	for i, arg := range args {
		if i > 0 && (args[i-1] == "-o" || args[i-1] == "-dumpbase") && !c.embedsNames() {
			continue
		}
		parts = append(parts, driversFile.ReplaceAllString(arg, ""))
		if toolchain.IsSource(arg) {
			parts = append(parts, c.fingerprint(vfs.Join(c.Dir, arg)))
		}
	}
	for _, pair := range c.Env {
		if !strings.HasPrefix(pair, "COLLECT_") && !strings.HasPrefix(pair, "MAKE") && !strings.HasPrefix(pair, "MFLAGS=") {
			parts = append(parts, pair)
		}
	}
	return toolchain.Hash([]byte(strings.Join(parts, "\x00")))
}

// fingerprint identifies what is at a path. The system's files need none: the pack's ID covers them.
func (c compile) fingerprint(name string) string {
	node, place, err := c.FS.Find(name, false)
	switch {
	case err != nil || !c.w.isOwn(place):
		return ""
	case node.Kind == vfs.Dir:
		return "folder"
	case node.Kind == vfs.Symlink:
		return "link to " + node.Target
	case node.Load() != nil || node.Perm&0o400 == 0:
		return "unreadable"
	}
	return toolchain.Hash(node.Bytes())
}

func (c compile) run() compiled {
	key := c.key()
	var variants, shipped []compiled
	_ = json.Unmarshal(c.w.config.Compiled.Get(key), &variants) // what cannot be read is compiled again
	if known := c.matching(variants); known != nil {
		return c.repeat(known)
	}
	_ = json.Unmarshal(c.shippedCompiles().Get(key), &shipped)
	if known := c.matching(shipped); known != nil {
		return c.repeat(known)
	}
	if c.Stopped() {
		return compiled{Status: statusCannotRun}
	}
	made, keep := c.observe()
	if keep {
		value, _ := json.Marshal(append([]compiled{made}, variants[:min(len(variants), maxVariants-1)]...)) // bytes and strings cannot fail
		c.w.config.Compiled.Put(key, value)
	}
	return made
}

// shippedCompiles gives the compiles that came with the pack.
func (c compile) shippedCompiles() MemoryStore {
	if shared := c.w.original; shared.shipped == nil {
		text, _ := c.read(CompiledPath)
		_ = json.Unmarshal(text, &shared.shipped) // a pack need not have any
	}
	return c.w.original.shipped
}

func (c compile) matching(variants []compiled) *compiled {
	for _, known := range variants {
		if !slices.ContainsFunc(slices.Collect(maps.Keys(known.Saw)), func(name string) bool { return c.fingerprint(name) != known.Saw[name] }) {
			return &known
		}
	}
	return nil
}

// rewrite writes a cached output as the real program would: as makes a new file, and cc1 writes into the old one.
func (c compile) rewrite(name string, data []byte) error {
	if bytes.HasPrefix(data, []byte(elf.ELFMAG)) {
		return replace(c.FS, name, data, false)
	}
	return c.FS.WriteFile(name, data, 0o644)
}

// repeat writes the files and the messages of a cached compile.
func (c compile) repeat(known *compiled) compiled {
	for i, name := range c.operands() {
		if data, wrote := known.Wrote[i]; wrote {
			if err := c.rewrite(vfs.Join(c.Dir, name), data); err != nil {
				made, _ := c.observe() // the real program reports the failure in its own words
				return made
			}
		}
	}
	c.Stdout.Write(known.Stdout)
	c.Stderr.Write(known.Stderr)
	return *known
}

// observe runs the real program, and reports whether the result may be cached.
func (c compile) observe() (made compiled, keep bool) {
	var stdout, stderr bytes.Buffer
	config := c.machineConfig(false)
	config.Dir, config.Env, config.Terminal, config.Hook = c.Dir, c.Env, [3]bool{}, nil
	config.Stdout, config.Stderr = io.MultiWriter(&stdout, c.Stdout), io.MultiWriter(&stderr, c.Stderr)

	saw, began := map[string]string{}, c.FS.Clock()
	config.OnLook = func(place string) {
		if _, seen := saw[place]; !seen && c.w.isOwn(place) && !driversFile.MatchString(place) {
			saw[place] = "" // fingerprint looks the path up too, and must not recurse
			saw[place] = c.fingerprint(place)
		}
	}
	outcome := c.runToEnd(config)
	made = compiled{saw, outcome.Status, stdout.Bytes(), stderr.Bytes(), map[int][]byte{}}

	size, args := stdout.Len()+stderr.Len(), c.operands()
	for i := 1; i < len(args); i++ {
		if !slices.Contains([]string{"-o", "-MD", "-MMD", "-MF"}, args[i-1]) {
			continue
		}
		switch node, place, err := c.FS.Find(vfs.Join(c.Dir, args[i]), true); {
		case err != nil || node.Modified <= began:
		case outcome.Status > statusFailed:
			_ = c.FS.Remove(place) // half an object must not pass for a whole one
		default:
			made.Wrote[i], size = node.Bytes(), size+len(node.Bytes())
			delete(saw, place)
		}
	}
	return made, outcome.ReadError == nil && size <= maxCompiled && c.repeatable(made, began)
}

// repeatable reports whether a run depended on its inputs alone, and had no effect that made does not record.
func (c compile) repeatable(made compiled, began uint64) bool {
	for place, fingerprint := range made.Saw {
		// A path that changed during the run is an unrecorded output, or was edited by the student meanwhile.
		node, _, _ := c.FS.Find(place, false)
		if c.fingerprint(place) != fingerprint || node != nil && (node.Modified > began || asksTheTime.Match(node.Bytes())) {
			return false
		}
	}
	sourceIsWrong := made.Status == statusFailed && bytes.Contains(made.Stderr, []byte(": error: "))
	return (made.Status == 0 || sourceIsWrong) && !asksTheTime.MatchString(strings.Join(c.Args, " ")) &&
		!driversFile.Match(made.Stdout) && !driversFile.Match(made.Stderr)
}

var asksTheTime = regexp.MustCompile(`__(DATE|TIME|TIMESTAMP)__`)

func (c compile) runToEnd(config machine.Config) machine.Outcome {
	m, err := retryAfterFetching(c.Job, func() (*machine.Machine, error) { return machine.Start(config, c.path, c.Args) })
	if err != nil {
		return machine.Outcome{Status: c.cannotRun(c.path, []string{c.path}, err)}
	}
	defer c.announce(c.activity())()
	defer c.noteStage(path.Base(c.path))()
	c.drive(m, &Run{}, nil)
	c.explainEnding(m, nil)
	return m.Outcome()
}

// activity names the stage and, if it is one of the student's, its source.
func (c compile) activity() string {
	if source := sourceAmong(c.Args); source != "" && !driversFile.MatchString(source) {
		return path.Base(c.Args[0]) + " " + source
	}
	return path.Base(c.Args[0])
}

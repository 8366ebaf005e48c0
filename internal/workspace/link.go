package workspace

import (
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"sync"

	"glasslink/internal/machine"
	"glasslink/internal/machine/vfs"
	"glasslink/internal/toolchain"
	"glasslink/linker"
)

func (sh *shell) ld(args []string) int {
	return sh.link(machine.Invocation{Args: args, Env: sh.vars.environment(), Dir: sh.dir, FS: sh.w.fs, Stdout: sh.out[1], Stderr: sh.out[2]})
}

// link is ld, whether the shell runs it or gcc does.
func (sh *shell) link(call machine.Invocation) int {
	files := &linkFiles{dir: call.Dir, read: sh.read}
	replay := call.FS != sh.w.fs
	if replay {
		files.read = call.FS.ReadFile
	}
	env := variables{}.with(call.Env)
	write := func(name string, data []byte) error { return replace(call.FS, vfs.Join(call.Dir, name), data, false) }
	sameFile := func(a, b string) bool {
		files.Lock()
		defer files.Unlock()
		first, err := call.FS.Stat(vfs.Join(call.Dir, a))
		second, _ := call.FS.Stat(vfs.Join(call.Dir, b))
		return err == nil && first == second
	}
	result := sh.w.config.Link(Linking{
		Request: linker.Request{
			Args: call.Args[1:], Files: files,
			Getenv:   func(name string) string { return env[name].Str },
			SameFile: sameFile,
		},
		Stdout: call.Stdout, Stderr: call.Stderr, WriteFile: write, Replay: replay || sh.w.isCopy(),
		Copy: func() *Workspace {
			c := sh.w.Copy()
			c.scope = scope{dir: call.Dir, vars: env}
			return c
		},
	})
	status := 0
	stored := func(name string, err error) {
		if err != nil {
			fmt.Fprintln(call.Stderr, sh.say(msgCannotWrite, name, err.Error()))
			status = statusFailed
		}
	}
	if result.Map != nil {
		stored(result.MapPath, write(result.MapPath, result.Map))
	}
	if result.Output != nil {
		stored(result.Path, replace(call.FS, vfs.Join(call.Dir, result.Path), result.Output, result.Executable))
	}
	if result.Failed {
		// As with GNU ld, no old program is left to be taken for the new one. An input is never removed.
		stale, err := call.FS.Stat(vfs.Join(call.Dir, result.Path))
		if err == nil && stale.Kind == vfs.File && !sh.Stopped() && !slices.ContainsFunc(files.opened, func(input string) bool { return sameFile(input, result.Path) }) {
			stored(result.Path, call.FS.Remove(vfs.Join(call.Dir, result.Path)))
		}
		return statusFailed
	}
	return status
}

// StartReading prepares work that only reads files, from the home folder, and may have to wait for the pack's.
func (w *Workspace) StartReading(work func(linker.Files)) *Job {
	return w.start(Terminal{Stdout: io.Discard, Stderr: io.Discard}, func(sh *shell) int {
		work(&linkFiles{dir: w.inHome("."), read: sh.read})
		return w.scope.status
	})
}

// linkFiles gives the linker its inputs. The linker may ask from several goroutines.
type linkFiles struct {
	sync.Mutex
	dir    string
	read   func(path string) ([]byte, error)
	opened []string
}

func (f *linkFiles) ReadFile(name string) ([]byte, error) {
	f.Lock()
	defer f.Unlock()
	f.opened = append(f.opened, name)
	return f.read(vfs.Join(f.dir, name))
}

// gcc goes straight to ld when there is nothing to compile, and otherwise runs the real driver.
func (sh *shell) gcc(args []string) int {
	line := toolchain.ParseGCC(args[1:])
	args[0] = "gcc"
	if sh.havePack() {
		if ldArgs, ok := sh.w.pack.LinkLine(line); ok {
			return sh.ld(append([]string{"ld"}, ldArgs...))
		}
		return sh.external(args)
	}
	switch {
	case sh.Stopped():
		return statusStopped
	case len(line.Other) > 0 || sh.w.config.Runtime == nil:
		return sh.fail(statusFailed, msgGCCNeedsPack, strings.Join(line.Other, " "))
	case len(line.Inputs) == 0:
		return sh.fail(statusFailed, msgNoInputs)
	}
	ldArgs, dir := []string{"ld", "-o", line.Output}, RuntimeDir+"/64"
	if line.I386 {
		ldArgs, dir = append(ldArgs, "-m", "elf_i386"), RuntimeDir+"/32"
	}
	inputs := slices.Concat(line.Dirs, line.Inputs)
	if slices.Contains(line.Kinds, "-shared") {
		return sh.ld(slices.Concat(ldArgs, []string{"-shared"}, inputs))
	}
	if slices.Contains(line.Kinds, "-static") {
		ldArgs = append(ldArgs, "-static")
	}
	sh.note(msgBuiltInRuntime)
	return sh.ld(slices.Concat(ldArgs, []string{dir + "/crt0.o"}, inputs, []string{dir + "/libmini.a"}))
}

// RuntimeDir holds the built-in runtime, in the folders 32 and 64.
const RuntimeDir = "/glasslink"

// fileMap is a vfs.Source of files by absolute path.
type fileMap map[string][]byte

func runtimeFiles(runtime func(bits int) map[string][]byte) fileMap {
	files := fileMap{}
	for _, bits := range []int{32, 64} {
		for name, data := range runtime(bits) {
			files[fmt.Sprintf("%s/%d/%s", RuntimeDir, bits, name)] = data
		}
	}
	return files
}

func (m fileMap) Stat(name string) (vfs.Info, bool) {
	if data, ok := m[name]; ok {
		return vfs.Info{Perm: 0o644, Size: int64(len(data))}, true
	}
	return vfs.Info{Kind: vfs.Dir, Perm: 0o755}, len(m.List(name)) > 0
}

func (m fileMap) List(dir string) (names []string) {
	for name := range m {
		for ; name != "/"; name = path.Dir(name) {
			if path.Dir(name) == dir {
				names = append(names, path.Base(name))
			}
		}
	}
	return names
}

func (m fileMap) Read(name string) ([]byte, error) { return m[name], nil }

package workspace

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"glasslink/examples"
	"glasslink/internal/machine/vfs"
	"glasslink/internal/toolchain"
)

// gcc goes straight to ld when there is nothing to compile, and otherwise runs the real driver.
func (sh *shell) gcc(args []string) int {
	line := toolchain.ParseGCC(args[1:])
	args[0] = "gcc"
	if sh.havePack() {
		// The recorded line lacks the folders that LIBRARY_PATH adds.
		if ldArgs, ok := sh.w.pack.LinkLine(line); ok && !sh.vars["LIBRARY_PATH"].Exported {
			return sh.ld(append([]string{"ld"}, ldArgs...))
		}
		return sh.external(args)
	}
	switch {
	case sh.Stopped():
		return statusStopped
	case len(line.Other) > 0 || sh.w.config.Runtime == nil:
		sh.lackedPack = true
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
		return sh.ld(slices.Concat(ldArgs, []string{"-shared"}, inputs, line.Layout))
	}
	if slices.Contains(line.Kinds, "-static") {
		ldArgs = append(ldArgs, "-static")
	}
	if line.I386 {
		inputs = append(sh.thunkArgs(line), inputs...)
	}
	if !line.NoStartFiles {
		ldArgs = append(ldArgs, dir+"/crt0.o")
	}
	if !line.NoLibraries {
		inputs = append(inputs, dir+"/libmini.a")
	}
	if !line.NoStartFiles || !line.NoLibraries {
		sh.note(msgBuiltInRuntime)
	}
	return sh.ld(slices.Concat(ldArgs, inputs, line.Layout))
}

// RuntimeDir holds the built-in runtime, in the folders 32 and 64.
const RuntimeDir = "/glasslink"

// fileMap is a vfs.Source of files by absolute path.
type fileMap map[string][]byte

func runtimeFiles(runtime func(bits int) map[string][]byte) fileMap {
	files := fileMap{thunkArchive: examples.Thunks}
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

// Package machinetest helps tests to run the host's programs on the machine.
package machinetest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"glasslink/internal/machine"
	"glasslink/internal/machine/vfs"
	"glasslink/internal/toolchain/host"
)

var libraries = sync.OnceValue(host.Libraries)

// Config gives a machine the files in dir and the host's libraries. Nothing is written to dir.
func Config(t testing.TB, dir string) machine.Config {
	t.Helper()
	folder, err := host.OpenFolder(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { folder.Close() })
	fs := vfs.New(dir, "/tmp")
	fs.Mount("/", libraries())
	fs.Mount(dir, folder)
	return machine.Config{FS: fs, Dir: dir, Randomise: true, Seed: 1}
}

// Start loads the program args[0].
func Start(t testing.TB, config machine.Config, args ...string) *machine.Machine {
	t.Helper()
	m, err := machine.Start(config, args[0], args)
	if err != nil {
		t.Fatalf("%s: %v", args[0], err)
	}
	return m
}

// Finish runs m to its end, with no more input.
func Finish(m *machine.Machine) machine.Outcome {
	for status := machine.Running; status != machine.Ended; status = m.Run(1 << 30) {
		if status == machine.NeedsInput {
			m.EndInput()
		}
	}
	return m.Outcome()
}

// Build compiles a C program with the host's gcc, and gives the folder that holds it as "prog".
func Build(t testing.TB, flags, source string) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "main.c"), []byte(source), 0o644); err != nil {
		t.Fatal(err)
	}
	gcc := exec.Command("gcc", append([]string{"-w", "-o", "prog", "main.c"}, strings.Fields(flags)...)...)
	gcc.Dir = dir
	if out, err := gcc.CombinedOutput(); err != nil {
		t.Fatalf("gcc %s: %v\n%s", flags, err, out)
	}
	return dir
}

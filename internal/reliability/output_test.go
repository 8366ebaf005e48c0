//go:build linux

package reliability

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
)

// large makes a program of 16 MB, which takes a while to write.
const large = "assemble large .data '.fill 1 << 24, 1, 7';"

func names(t *testing.T, dir string) (names []string) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

// An output that cannot be stored is an error, and leaves the folder and the older output as they were.
func TestUnwritableOutput(t *testing.T) {
	for name, c := range map[string]struct{ link, says string }{
		// With a limit on file size a write fails part of the way through, as on a full disk.
		"no room":             {"ulimit -f 64; ld -o prog start.o large.o", `cannot write output file prog: file too large`},
		"full device":         {"ld -o /dev/full start.o", `/dev/full: no space left on device`},
		"no room for the map": {"ld -o prog -Map=/dev/full start.o", `/dev/full: no space left on device`},
		"missing folder":      {"ld -o absent/prog start.o", `absent/prog: no such file or directory`},
		"file for a folder":   {"ld -o prog/inside start.o", `prog/inside: not a directory`},
		"folder for a file":   {"ld -o . start.o", `\.: is a directory`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			mustRun(t, dir, large+"echo older > prog")
			before := names(t, dir)
			link := shell(t, dir, c.link)
			if said, _ := link.CombinedOutput(); link.ProcessState.ExitCode() != 1 || !regexp.MustCompile(c.says).Match(said) {
				t.Errorf("got %v, want status 1 and /%s/:\n%.600s", link.ProcessState, c.says, said)
			}
			if prog, _ := os.ReadFile(filepath.Join(dir, "prog")); string(prog) != "older\n" || !slices.Equal(names(t, dir), before) {
				t.Errorf("prog now has %d bytes, and the folder holds %q", len(prog), names(t, dir))
			}
		})
	}
}

// A linker that is killed as soon as it has begun to write leaves the older output, or the whole new one.
func TestKillInMidLink(t *testing.T) {
	dir := t.TempDir()
	prog := filepath.Join(dir, "prog")
	mustRun(t, dir, large+"ld -o whole start.o large.o; ./whole")
	whole, err := os.ReadFile(filepath.Join(dir, "whole"))
	if err != nil {
		t.Fatal(err)
	}
	const older = "older\n"
	// On a busy machine the linker may finish before the kill, so it takes several tries.
	for interrupted, tries := 0, 0; interrupted < 3; tries++ {
		if tries == 200 {
			t.Fatal("the linker was never caught writing")
		}
		if err := os.WriteFile(prog, []byte(older), 0o644); err != nil {
			t.Fatal(err)
		}
		before := len(names(t, dir))
		link := shell(t, dir, "exec ld -o prog start.o large.o")
		if err := link.Start(); err != nil {
			t.Fatal(err)
		}
		ended := make(chan error, 1)
		go func() { ended <- link.Wait() }()
		for len(ended) == 0 && len(names(t, dir)) == before && sizeOf(prog) == len(older) && !mapsUnnamedFile(link.Process.Pid, dir) {
		}
		link.Process.Kill()
		<-ended
		switch got, _ := os.ReadFile(prog); {
		case string(got) == older:
			interrupted++
		case !bytes.Equal(got, whole):
			t.Fatalf("prog has %d bytes, and is neither the older file nor the new one of %d", len(got), len(whole))
		}
	}
}

// mapsUnnamedFile tells whether a process has mapped a file that it made in a folder with O_TMPFILE.
func mapsUnnamedFile(pid int, dir string) bool {
	mappings, _ := os.ReadFile(fmt.Sprintf("/proc/%d/maps", pid))
	return bytes.Contains(mappings, []byte(filepath.Base(dir)+"/#"))
}

func sizeOf(path string) int {
	info, err := os.Stat(path)
	if err != nil {
		return -1
	}
	return int(info.Size())
}

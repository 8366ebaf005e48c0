package compatibility

import (
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"glasslink/internal/engine/wire"
)

var toWrite = flag.String("write", "", "first fill in this folder of testdata, with the code of this checkout")

func TestWhatEachReleaseStoredOpensWhole(t *testing.T) {
	program := filepath.Join(t.TempDir(), "glasslink.exe")
	if out, err := exec.Command("go", "build", "-o", program, "glasslink/tools/glasslink").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	if *toWrite != "" {
		release{t, filepath.Join("testdata", *toWrite), program}.writeAll()
	}
	folders, _ := filepath.Glob("testdata/*")
	if len(folders) == 0 {
		t.Fatal("testdata holds no release")
	}
	for _, folder := range folders {
		for name, check := range map[string]func(release){
			"store": checkStore, "link": checkLink, "workspace": checkWorkspaceFile, "lesson": checkLesson,
			"assigned": checkAssignedCopy, "submission": checkSubmission, "practice": checkPractice,
			"reports": checkReports, "explain": checkExplain, "questions": checkQuestions, "api": checkAPI, "pack": checkPack,
		} {
			t.Run(filepath.Base(folder)+"/"+name, func(t *testing.T) { check(release{t, folder, program}) })
		}
	}
}

// A release is one folder of testdata, and the test that reads it.
type release struct {
	*testing.T
	folder  string
	program string // the command, built from this checkout
}

func (r release) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r release) path(name string) string { return filepath.Join(r.folder, name) }

func (r release) read(name string) []byte {
	r.Helper()
	data, err := os.ReadFile(r.path(name))
	r.must(err)
	return data
}

func (r release) write(name string, data []byte) {
	r.Helper()
	r.must(os.MkdirAll(filepath.Dir(r.path(name)), 0o777))
	r.must(os.WriteFile(r.path(name), data, 0o666))
}

// files gives a file, or all that is in a folder, as the page gets it when it is dropped there.
func (r release) files(name string) (files []wire.File) {
	r.Helper()
	r.must(fs.WalkDir(os.DirFS(r.folder), name, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, wire.File{Name: name, Data: r.read(name)})
		}
		return err
	}))
	return files
}

// scratch gives a copy of the folder, for commands that write files.
func (r release) scratch() release {
	r.Helper()
	copied := release{r.T, r.TempDir(), r.program}
	r.must(os.CopyFS(copied.folder, os.DirFS(r.folder)))
	return copied
}

// glasslink runs the command in the folder, and gives what it printed. Spaces part the arguments.
func (r release) glasslink(status int, format string, args ...any) []byte {
	r.Helper()
	var stderr strings.Builder
	cmd := exec.Command(r.program, strings.Fields(fmt.Sprintf(format, args...))...)
	cmd.Dir, cmd.Env, cmd.Stderr = r.folder, []string{"LC_ALL=C"}, &stderr
	out, err := cmd.Output()
	if cmd.ProcessState.ExitCode() != status {
		r.Fatalf("%s should end with status %d: %v\n%s%s", cmd.Args[1:], status, err, out, &stderr)
	}
	return out
}

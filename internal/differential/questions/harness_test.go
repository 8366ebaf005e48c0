// Package questions holds "glasslink why" to lld, and "glasslink size" to real second links.
// docs/testing-against-gnu-ld.md says what is compared.
package questions

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"glasslink/internal/differential"
)

var ours differential.Linker

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "questions")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	ours, err = differential.Glasslink(dir)
	if err != nil {
		log.Fatal(err)
	}
	if err := os.Link(filepath.Join(dir, "ld"), filepath.Join(dir, "glasslink")); err != nil {
		log.Fatal(err)
	}
	m.Run()
}

// A program is a file of testdata, in the format of package differential's cases.
type program struct {
	name string
	text []byte
}

func programs(t *testing.T, folder string) (all []program) {
	paths, _ := filepath.Glob(filepath.Join("testdata", folder, "*.txtar"))
	if len(paths) == 0 {
		t.Fatalf("testdata/%s has no programs", folder)
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, program{strings.TrimSuffix(filepath.Base(path), ".txtar"), text})
	}
	return all
}

// cases gives the program once for each of its architectures and modes.
func (p program) cases(t *testing.T) []differential.Case {
	cases, err := differential.Parse(p.name, p.text)
	if err != nil {
		t.Fatal(err)
	}
	return cases
}

// build compiles and links a case, and gives the folder that holds the results. Link number N leaves linkN.record
// and linkN.map there.
func build(t *testing.T, c differential.Case) string {
	root := t.TempDir()
	compiled, dir := filepath.Join(root, "compiled"), filepath.Join(root, "linked")
	if err := c.Compile(compiled); err != nil {
		t.Fatal(err)
	}
	outcomes, err := c.Link(compiled, dir, ours)
	if err != nil {
		t.Fatal(err)
	}
	for _, outcome := range outcomes {
		if outcome.Status != 0 {
			t.Fatalf("%s does not link:\n%s", c.Name, outcome.Stderr)
		}
	}
	return dir
}

// stream runs a command in dir, and has read take its output as it comes, since that can be gigabytes.
func stream(t *testing.T, dir string, read func(io.Reader) error, argv ...string) {
	var stderr bytes.Buffer
	command := exec.CommandContext(t.Context(), argv[0], argv[1:]...)
	command.Dir, command.Stderr = dir, &stderr
	stdout, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	unread := read(bufio.NewReaderSize(stdout, 1<<16))
	io.Copy(io.Discard, stdout)
	if err := command.Wait(); err != nil || unread != nil {
		t.Fatalf("%.300s: %v, %v\n%.3000s", strings.Join(argv, " "), err, unread, &stderr)
	}
}

// askCommand runs one of glasslink's commands, and decodes its JSON.
func askCommand[Answer any](t *testing.T, dir string, args ...string) (answer Answer) {
	decode := func(r io.Reader) error { return json.NewDecoder(r).Decode(&answer) }
	stream(t, dir, decode, append(append([]string{filepath.Join(string(ours), "glasslink")}, args...), "--all", "--format", "json")...)
	return answer
}

// thing is as docs/questions.md describes it.
type thing struct{ Kind, Name, File, Section string }

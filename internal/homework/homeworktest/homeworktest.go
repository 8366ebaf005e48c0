// Package homeworktest gives tests the built-in exercises, with right and wrong work on each.
package homeworktest

import (
	"bytes"
	"encoding/hex"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"glasslink/examples/exercises"
	"glasslink/internal/homework"
	"glasslink/internal/homework/class"
)

// exercisesDir is found at the start, since a test may leave the checkout.
var exercisesDir = func() string {
	dir, err := exec.Command("go", "list", "-f", "{{.Dir}}", "-find", "glasslink/examples/exercises").Output()
	if err != nil {
		panic(err)
	}
	return strings.TrimSpace(string(dir))
}()

// Dir is a built-in exercise's folder in the checkout.
func Dir(id string) string { return filepath.Join(exercisesDir, id) }

// Open reads a built-in exercise.
func Open(t testing.TB, id string) *homework.Exercise {
	t.Helper()
	folder, _ := exercises.Folder(id)
	x, err := homework.ReadFolder(folder)
	if err != nil {
		t.Fatalf("%s: %v", id, err)
	}
	return x
}

// Work is the files of a submission.
type Work map[string][]byte

// Operand gives the work as a folder that a teacher has collected.
func (w Work) Operand(name string) class.Operand {
	operand := class.Operand{Name: name}
	for _, path := range slices.Sorted(maps.Keys(w)) {
		operand.Files = append(operand.Files, class.InMemory(path, w[path]))
	}
	return operand
}

// A Bundle is one student's folder.
type Bundle struct{ operand class.Operand }

// Bundle gives the work as it would be collected.
func (w Work) Bundle(name string) Bundle { return Bundle{w.Operand(name)} }

// Read gives the folder's submission.
func (b Bundle) Read(x *homework.Exercise) *homework.Submission {
	collected, err := class.Collect(x, []class.Operand{b.operand}, class.Options{Single: true})
	if err != nil {
		panic(err)
	}
	return collected.Read(collected.Rows[0], collected.Rows[0].Student)
}

// Write puts the work in a folder.
func (w Work) Write(t testing.TB, dir string) string {
	t.Helper()
	for name, data := range w {
		name = filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, data, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

const mistakesName = "mistakes.txt"

func solutionFolder(t testing.TB, id string) Work {
	t.Helper()
	names, _ := filepath.Glob(filepath.Join(Dir(id), homework.SolutionName, "*"))
	work := Work{}
	for _, name := range names {
		data, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		work[filepath.Base(name)] = data
	}
	return work
}

// Solution is an exercise's solution folder.
func Solution(t testing.TB, id string) Work {
	work := solutionFolder(t, id)
	delete(work, mistakesName)
	return work
}

// A Mistake is the solution with one typical slip in it.
type Mistake struct {
	Line, Slip string
	Work       Work
}

// A line of mistakes.txt is "slip: blank = answer", or "slip: file @ offset = bytes".
var mistakeLine = regexp.MustCompile(`^([\w-]+): (\S+)(?: @ (\w+))? = (.*)$`)

// Mistakes reads an exercise's solution/mistakes.txt.
func Mistakes(t testing.TB, id string) (mistakes []Mistake) {
	t.Helper()
	solution := Solution(t, id)
	for line := range strings.Lines(string(solutionFolder(t, id)[mistakesName])) {
		parts := mistakeLine.FindStringSubmatch(strings.TrimSpace(line))
		if parts == nil {
			t.Fatalf("%s: cannot read the mistake %q", id, line)
		}
		work, name := maps.Clone(solution), parts[2]
		if parts[3] == "" {
			old := regexp.MustCompile(`(?m)^` + regexp.QuoteMeta(name) + ` =.*$`)
			work[homework.AnswersName] = append(old.ReplaceAll(work[homework.AnswersName], nil), name+" = "+parts[4]...)
		} else {
			offset, _ := strconv.ParseInt(parts[3], 0, 0)
			patch, _ := hex.DecodeString(strings.ReplaceAll(parts[4], " ", ""))
			work[name] = bytes.Clone(work[name])
			copy(work[name][offset:], patch)
		}
		mistakes = append(mistakes, Mistake{parts[0], parts[1], work})
	}
	if len(mistakes) == 0 {
		t.Fatalf("%s lists no mistakes", id)
	}
	return mistakes
}

// LabWork is a student's right work on a link lab.
func LabWork(x *homework.Exercise, number string) Work {
	work := Work(SolveLab(x.For(homework.Student{Number: number}).Files(), x.Files(), number))
	work[homework.AnswersName] = []byte("number = " + number + "\n")
	return work
}

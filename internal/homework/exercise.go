// Package homework reads exercises, and marks students' work on them.
//
// A Grader poses a question by linking and running the exercise's files, and marks an answer
// against what the linker recorded. Only a choice or a short answer may have a stored key. Each kind of question has a file here.
package homework

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"glasslink/examples"
	"glasslink/internal/lang"
)

// The names that have a meaning in an exercise's folder.
const (
	ManifestName   = "exercise.toml"
	AssignmentName = "assignment.toml" // in a handout that was made for one student
	AnswersName    = "answers.txt"
	SecretName     = "secret.txt"
	SolutionName   = "solution"
	originalFolder = "original/" // in a handout, a copy of each file that the student will change
)

const (
	formatVersion       = 1
	maxQuestions        = 50
	maxExerciseBytes    = 64 << 20
	defaultInstructions = 20_000_000
	maxInstructions     = 1_000_000_000
)

// An Exercise is a teacher's questions, and the files that they are about. It is never changed.
type Exercise struct {
	ID           string
	Title, Intro examples.Text
	// Toolchain is the pack's compiler that the exercise needs, or "" if it needs none.
	Toolchain string
	// Hints and Verdicts say what a student is told while working.
	Hints, Verdicts bool
	Questions       []*Question
	// Student is set if the files were made for one student.
	Student *Student
	// Secret is the teacher's. It is in no handout.
	Secret string

	files        map[string][]byte // with the manifest
	concealed    []byte            // the students' manifest, if the teacher's has keys in it
	runtime      int
	instructions uint64
	variations   []variation
	varied       bool // files is already a student's copy
	origin       origin
}

// A Student is who did some work.
type Student struct {
	Number string `json:"number"`
	Name   string `json:"name"`
}

// Enrolled is a student as a roster lists them.
type Enrolled struct {
	Student
	// Aliases are the row's other identifiers, such as a login or a course site's own number.
	Aliases []string
}

// A Question is one [[question]] of the manifest.
type Question struct {
	ID, Kind string
	Points   float64
	Text     examples.Text

	form   form
	source *table
}

// A form is the part of a question that depends on its kind. It is read from the question's keys.
type form interface {
	pose(g *Grader, s *Sheet) error
}

// kinds maps each kind of question to the function that reads its form.
var kinds = map[string]func(*table, *Exercise) form{
	"symbols":    readSymbols,
	"resolution": readResolution,
	"link-line":  readLinkLine,
	"relocation": readRelocation,
	"layout":     readLayout,
	"predict":    readPredict,
	"repair":     readRepair,
	"lab":        readLab,
	"choice":     readChoice,
	"short":      readShort,
	"fill":       readFill,
}

var identifier = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,63}$`)

func (x *Exercise) readManifest(t *table) {
	t.version()
	x.ID, x.Title, x.Intro = readID(t, ""), t.text("title"), t.text("intro")
	x.Toolchain = t.word("toolchain", "")
	x.Verdicts = value(t, "verdicts", true, "false")
	x.Hints = value(t, "hints", true, "false") && x.Verdicts
	x.instructions = uint64(t.integer("instructions", defaultInstructions, 1, maxInstructions))
	x.runtime = int(value[int64](t, "runtime", 0, "64"))
	if t.has("runtime") {
		t.oneOf("runtime", strconv.Itoa(x.runtime), "32", "64")
	}
	value[any](t, "build", nil, "") // a note of how the objects were made
	variations, questions := t.tables("vary"), t.tables("question")
	t.finish()
	t.require("id", "title", "question")

	for _, v := range variations {
		x.variations = append(x.variations, readVariation(v, x))
	}
	for i, q := range questions {
		question := readQuestion(q, x, strconv.Itoa(i+1))
		if slices.ContainsFunc(x.Questions, func(other *Question) bool { return other.ID == question.ID }) {
			q.fail("id", lang.M("another question has the id %s", "另一道题的 id 也是 %s"), question.ID)
		}
		x.Questions = append(x.Questions, question)
	}
	if t.mistake == nil {
		t.mistake = x.concealKeys()
	}
}

func readID(t *table, otherwise string) string {
	id := t.word("id", otherwise)
	if t.has("id") && (!identifier.MatchString(id) || slices.Contains(reservedKeys, id)) {
		t.fail("id", lang.M("an id has up to 64 small letters, digits, - and _, and is none of: %s", "id 由至多 64 个小写字母、数字、- 和 _ 组成，且不能是：%s"),
			strings.Join(reservedKeys, ", "))
	}
	return id
}

func readQuestion(t *table, x *Exercise, number string) *Question {
	q := &Question{ID: readID(t, number), Kind: t.word("kind", ""), Text: t.text("text"), source: t}
	if whole, ok := t.values["points"].(int64); ok {
		t.values["points"] = float64(whole)
	}
	const mostPoints = 1000
	q.Points = value(t, "points", 1.0, "2")
	if !(q.Points >= 0 && q.Points <= mostPoints) {
		t.fail("points", msgOutOfRange, "points", 0, mostPoints)
	}
	t.require("kind")
	t.oneOf("kind", q.Kind, slices.Sorted(maps.Keys(kinds))...)
	if t.mistake == nil {
		q.form = kinds[q.Kind](t, x)
	}
	// A misspelt key explains a missing one, so it is the mistake to report.
	missing := t.mistake
	if q.form != nil {
		t.mistake = nil
		t.finish()
		t.mistake = cmp.Or(t.mistake, missing)
	}
	return q
}

// need checks that the files which a key names are in the exercise.
func (x *Exercise) need(t *table, key string, names ...string) {
	for _, name := range names {
		if _, ok := x.files[name]; !ok {
			t.fail(key, msgNoSuchFile, name)
		}
	}
}

var msgNoSuchFile = lang.M("the exercise has no file %s", "练习中没有文件 %s")

// Files gives the files that a student works on, with the runtime if the exercise uses it.
func (x *Exercise) Files() map[string][]byte {
	files := maps.Clone(x.files)
	delete(files, ManifestName)
	delete(files, AssignmentName)
	maps.Copy(files, runtimes()[x.runtime])
	return files
}

var runtimes = sync.OnceValue(func() map[int]map[string][]byte {
	return map[int]map[string][]byte{32: examples.Runtime(32), 64: examples.Runtime(64)}
})

// Handout gives the folder that students may have: Source, with the teacher's own keys concealed.
func (x *Exercise) Handout() map[string][]byte {
	files := x.Source()
	if x.concealed != nil {
		files[ManifestName] = x.concealed
	}
	return files
}

// Source gives the folder that Read turns back into this exercise, less the secret.
func (x *Exercise) Source() map[string][]byte {
	files := maps.Clone(x.files)
	maps.Copy(files, runtimes()[x.runtime])
	return files
}

// Originals returns a copy of each file to hand in. A handout includes them, so that the exercise can still
// be read from it after a student has changed those files.
func (x *Exercise) Originals() map[string][]byte {
	copies := map[string][]byte{}
	for _, name := range x.HandIn() {
		if data, ok := x.files[name]; ok {
			copies[originalFolder+name] = data
		}
	}
	return copies
}

// Points is the sum of the questions' points.
func (x *Exercise) Points() (sum float64) {
	for _, q := range x.Questions {
		sum += q.Points
	}
	return round(sum)
}

// HandIn lists the files that a student hands in, besides the answers.
func (x *Exercise) HandIn() (names []string) {
	for _, q := range x.Questions {
		if f, ok := q.form.(interface{ handIn() []string }); ok {
			names = append(names, f.handIn()...)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

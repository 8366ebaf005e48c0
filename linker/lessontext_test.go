package linker_test

import (
	"go/doc"
	"go/parser"
	"go/token"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// lessons gives the file that holds each example's lesson, where that is not internal/NAME/doc.go.
var lessons = map[string]string{
	"got": "synthetic/got.go", "plt": "synthetic/plt.go", "tls": "synthetic/tls.go",
	"script": "layout/addresses.go", "warnings": "hazards/doc.go", "amd64": "arch/amd64/doc.go", "i386": "arch/i386/doc.go",
}

var (
	hexNumber = regexp.MustCompile(`0x[0-9a-f]+`)
	timedPass = regexp.MustCompile(`timer\.lap\("(\w+)"\)`)
)

// An Example holds its output to the linker. This test holds each lesson to that output: the lesson
// must quote every line of it, and may use no address that it does not have.
func TestLessonsQuoteTheirExamples(t *testing.T) {
	file, err := parser.ParseFile(token.NewFileSet(), "lessons_test.go", nil, parser.ParseComments)
	if err != nil {
		t.Fatal(err)
	}
	var taught []string
	for _, example := range doc.Examples(file) {
		name := strings.TrimPrefix(example.Name, "_")
		taught = append(taught, name)
		path, lesson := readLesson(t, name)
		if lines := strings.Count(lesson, "\n"); lines < 20 || lines > 60 {
			t.Errorf("the lesson in %s has %d lines, and should have 20 to 60", path, lines)
		}
		for line := range strings.Lines(example.Output) {
			if !quotes(lesson, strings.TrimSpace(line)) {
				t.Errorf("the lesson in %s does not quote %q", path, line)
			}
		}
		printed := hexNumber.FindAllString(example.Output, -1)
		for _, number := range hexNumber.FindAllString(lesson, -1) {
			if !slices.Contains(printed, number) {
				t.Errorf("the lesson in %s has %s, which its example does not print", path, number)
			}
		}
	}

	pipeline, err := os.ReadFile("passes.go")
	passes := timedPass.FindAllSubmatch(pipeline, -1)
	if len(passes) == 0 {
		t.Fatal("passes.go names no pass", err)
	}
	for _, pass := range passes {
		if !slices.Contains(taught, string(pass[1])) {
			t.Errorf("the pass %s has no example, and so no lesson", pass[1])
		}
	}
}

// readLesson gives the first comment of a lesson's file.
func readLesson(t *testing.T, name string) (path, text string) {
	path = "internal/" + name + "/doc.go"
	if other, ok := lessons[name]; ok {
		path = "internal/" + other
	}
	file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
	if err != nil || len(file.Comments) == 0 {
		t.Fatalf("%s has no lesson: %v", path, err)
	}
	return path, file.Comments[0].Text()
}

// quotes tells whether a lesson has a line, alone or followed by a remark that is set well apart.
func quotes(lesson, line string) bool {
	return regexp.MustCompile(`(?m)^\s*` + regexp.QuoteMeta(line) + `(   .*)?$`).MatchString(lesson)
}

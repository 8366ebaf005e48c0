package engine

import (
	"html"
	"regexp"
	"strings"
	"testing"

	"glasslink/internal/engine/wire"
	"glasslink/internal/homework/homeworktest"
	"glasslink/internal/view"
)

// tick presses a radio button or a check box, as the page does.
func (v *visit) tick(id string) {
	control := regexp.MustCompile(`id="blank-` + id + `"[^>]* value="(\w*)"[^>]*data-input="([^"]*)"`).FindStringSubmatch(v.panels["view"])
	v.send(view.ParseAction(html.UnescapeString(control[2]) + "&value=" + control[1]))
}

func TestChoicesAreTickedAndTheKeyIsNotKept(t *testing.T) {
	var files []wire.File
	for name, data := range homeworktest.Open(t, "choice-linking").Source() {
		files = append(files, wire.File{Name: "mine/" + name, Data: data})
	}
	v := begin(t, nil)
	v.finish(v.send(view.Do("add"), files...))
	for _, id := range []string{"1-A", "1-C", "2-D", "2-A", "2-B", "2-A"} {
		v.tick(id)
	}
	if answers := string(v.bytesOf("answers.txt")); !strings.Contains(answers, "\n1 = C\n") || !strings.Contains(answers, "\n2 = BD\n") {
		t.Errorf("answers.txt is\n%s", answers)
	}
	v = begin(t, v.kept)
	v.perform("check")
	v.want("view", "3 of 3 points")
	if n := strings.Count(v.panels["view"], " checked"); n != 3 {
		t.Errorf("%d choices are ticked", n)
	}
	if manifest := string(v.engine.desk.Item.Exercise.Source()["exercise.toml"]); strings.Contains(manifest, `key = "C"`) {
		t.Errorf("the browser keeps the key:\n%s", manifest)
	}
}

func TestABlankIsDrawnInItsLine(t *testing.T) {
	v := begin(t, nil)
	v.perform("example", "value", "exercise-fill-linkage")
	v.want("view", "</select> int step = 3;")
	v.want("view", `<option value="-">(nothing)`)
}

package engine

import (
	"encoding/xml"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"glasslink/examples"
	"glasslink/internal/engine/wire"
	"glasslink/internal/lang"
	"glasslink/internal/lesson"
	"glasslink/internal/view"
	"glasslink/internal/view/course"
)

func TestEveryClaimOfEveryLessonHolds(t *testing.T) {
	rehearsal := Rehearse(lang.English, hostPack(t))
	for _, example := range examples.All() {
		t.Run(example.ID, func(t *testing.T) {
			for _, m := range rehearsal.Check(example) {
				t.Errorf("%s: %s: %s\n%s", m.File, m.Step, m.What, m.Seen)
			}
		})
	}
}

func TestTheCourseIsWholeInBothLanguages(t *testing.T) {
	const topics = 30
	var (
		checked = regexp.MustCompile("(?s)```.*?```|`[^`]*`|\\]\\((view|figure):[^ )]*( \"[^\"]*\")?\\)")
		// These numbers are names, or facts about other things than the lesson's own programs.
		named = regexp.MustCompile(`i386|x86(-64)?|32-bit|32 位|gcc 10|2\^4[78]|512 (bytes|个字节)|11 位阶码|(are|是) 1011|(such as|例如) 0x500000` +
			`|10 到 15|16 \+ 3，即 19|4 × 16|几个 16`)
		// Prose may have a lone digit, as it may have the word for one.
		figure = regexp.MustCompile(`\d\w`)
		code   = regexp.MustCompile("`[^`\n]+`")
	)
	var rows []int
	for _, example := range examples.All() {
		rows = append(rows, example.Row)
		english, chinese := lesson.Parse(example.Lesson.English), lesson.Parse(example.Lesson.Chinese)
		if len(english) < 3 || len(english) != len(chinese) {
			t.Errorf("%s has %d steps in English and %d in Chinese", example.ID, len(english), len(chinese))
			continue
		}
		for i := range english {
			if diff := cmp.Diff(english[i].Commands, chinese[i].Commands) + cmp.Diff(english[i].Pointers, chinese[i].Pointers); diff != "" {
				t.Errorf("%s: the languages differ in step %d:\n%s", example.ID, i+1, diff)
			}
		}
		figures := func(text string) []string {
			return slices.DeleteFunc(slices.Sorted(slices.Values(code.FindAllString(text, -1))), func(s string) bool { return !strings.ContainsAny(s, "0123456789") })
		}
		if diff := cmp.Diff(figures(example.Lesson.English), figures(example.Lesson.Chinese)); diff != "" {
			t.Errorf("%s: the languages give different figures:\n%s", example.ID, diff)
		}
		changes := slices.ContainsFunc(english, func(s lesson.Step) bool { return s.Title == "Change something" && len(s.Commands) > 0 })
		if !changes && !strings.Contains(example.Lesson.English, "**Exercise.**") {
			t.Errorf("%s has nothing to change, and no exercise", example.ID)
		}
		for _, text := range []string{example.Lesson.English, example.Lesson.Chinese} {
			if !strings.Contains(text, "- [x]") || !strings.Contains(text, "](view:") {
				t.Errorf("%s asks for no prediction, or points into no view", example.ID)
			}
			for line := range strings.Lines(named.ReplaceAllString(checked.ReplaceAllString(text, ""), "")) {
				if figure.MatchString(line) {
					t.Errorf("%s has a figure that is not written as code, and so is not checked: %s", example.ID, line)
				}
			}
		}
	}
	if distinct := slices.Compact(slices.Clone(rows)); len(distinct) != topics || len(rows) != topics || rows[0] != 1 || rows[topics-1] != topics {
		t.Errorf("the lessons cover the topics %v", rows)
	}
}

func TestARehearsalFindsEachKindOfMistake(t *testing.T) {
	const link = "```console\n$ ld -o prog crt0.o main.o libvector.a libmini.a && ./prog\n"
	example, _ := examples.Find("static-library")
	rehearsal := Rehearse(lang.English, nil)
	for text, want := range map[string]string{
		link + "z = [4 6]\n```\nThe `6` is [here](view:layout?symbol=main \"main.o .text\").": "",
		link + "z = [4 7]\n```":                          "does not print “z = [4 7]”",
		link + "[3]\n```":                                "ends with status 0, and the lesson says 3",
		link + "```\nIt is at `0x401234`.":               "the number 0x401234",
		link + "```\nThey are `e8 01 00`.":               "the number e8 01 00",
		link + "```\n[it](view:layout?symbol=mian)":      "leads nowhere",
		link + "```\n[it](view:lay-out)":                 "leads nowhere",
		link + "```\n[it](view:layout \"0x40100\")":      "does not show “0x40100”",
		"[it](view:layout?symbol=main)\n" + link + "```": "leads nowhere",
		"```console\n$ gcc -c main.c\n```":               "ends with status 1",
	} {
		example.Lesson = examples.Text{Chinese: text}
		mistakes := rehearsal.Check(example)
		if want == "" && len(mistakes) > 0 || want != "" && (len(mistakes) != 1 || !strings.Contains(mistakes[0].What, want)) {
			t.Errorf("%q gives %v, want %q", text, mistakes, want)
		}
	}
}

func teachersLesson(question string) []wire.File {
	return []wire.File{
		{Name: "clobber/example.toml", Data: []byte("version = 1\ntitle.en = \"Week <7>\"\n")},
		{Name: "clobber/lesson.en.md", Data: []byte("## Ask\n" + question + "\n```console\n$ cat src/a.txt\n```\n---\nThe answer.\n## More\n")},
		{Name: "clobber/src/a.txt", Data: []byte("as it came")},
	}
}

func TestATeachersLessonIsKeptAndCanBeReplaced(t *testing.T) {
	v := begin(t, nil)
	v.send(view.Do("add"), teachersLesson("Which?")...)
	v.want("lesson", "Week &lt;7&gt;")
	v.want("lesson", "Which?")
	if strings.Contains(v.panels["lesson"], "The answer.") {
		t.Error("the answer shows before the try")
	}
	v.run("cat src/a.txt")
	v.want("lesson", "The answer.")
	v.send(view.Do("edit", "file", "src/a.txt", "value", "my edit"))

	v = begin(t, v.kept)
	v.want("lesson", "Which?")
	v.send(view.Do("add"), teachersLesson("Corrected?")...)
	v.send(view.Do("language", "value", "zh"))
	v.want("lesson", "Corrected?")
	v.want("lesson", "你修改过文件")
	v.run("cat src/a.txt")
	v.want("result", "my edit")
	v.send(view.Do("reset-now"))
	v.run("cat src/a.txt")
	v.want("result", "as it came")

	v.finish(v.send(view.Do("lesson-remove")))
	v = begin(t, v.kept)
	if strings.Contains(v.panels["lesson"], "Week") {
		t.Error("a removed lesson is back")
	}
	v.finish(v.send(view.Do("example", "value", "clobber")))
	v.want("files", "reset.c")
}

func TestAFaultyLessonIsNamedAndItsFilesAreAdded(t *testing.T) {
	v := begin(t, nil)
	v.send(view.Do("add"), wire.File{Name: "mine/example.toml", Data: []byte("version = 1\ntitel = 1")})
	v.want("result", "mine/example.toml: unknown key titel")
	v.want("files", "mine/example.toml")
}

func TestSavedPicturesStandAlone(t *testing.T) {
	v := begin(t, nil)
	v.run("./prog")
	for id, want := range map[string]string{"layout": "LOAD r-x", "memory": "400000–401000 r--"} {
		v.send(view.Open(id))
		v.want("view", "Save as SVG")
		saved := v.send(view.Do("download-picture")).Download[0]
		var svg struct {
			XMLName xml.Name `xml:"http://www.w3.org/2000/svg svg"`
			Style   string   `xml:"style"`
		}
		if err := xml.Unmarshal(saved.Data, &svg); err != nil || saved.Name != id+".svg" || !strings.Contains(string(saved.Data), want) {
			t.Errorf("%s: %v\n%s", saved.Name, err, saved.Data)
		}
		if !strings.Contains(svg.Style, ".file-0.piece rect { fill: #") || regexp.MustCompile(`var\(|light-dark|: ;|data-click`).Match(saved.Data) {
			t.Errorf("%s needs the page:\n%s", saved.Name, svg.Style)
		}
	}
}

func TestExplainWorksInThePage(t *testing.T) {
	v := begin(t, nil)
	v.run("ld --explain -o prog crt0.o main.o libvector.a libmini.a")
	v.want("result", "libvector.a(add.o) joins E: it defines vector_add, which main.o needs.")
	v.run("ld --explain=story.json --lang=zh -o prog main.o; cat story.json")
	v.want("result", "main.o 是目标文件")
}

func TestABadLessonGetsAMessageWhereverItIsDropped(t *testing.T) {
	manifest := wire.File{Name: "x/example.toml", Data: []byte("version = 1\ntitle.en = 'X'")}
	for said, files := range map[string][]wire.File{
		"unknown key titel":           {{Name: manifest.Name, Data: []byte("version = 1\ntitel = 1")}},
		"must be called lesson.en.md": {manifest, {Name: "x/lesson.md", Data: []byte("## One")}},
		"A lesson is a folder":        {{Name: "lesson.md", Data: []byte("## One")}},
	} {
		v := begin(t, nil)
		v.do(view.Do("add"), files...)
		v.want("result", said)
	}
}

func TestAStepOpensItsSourceAndQuotesALongOutput(t *testing.T) {
	v := withPack(t, "lesson=driver&step=1")
	v.want("editor", `name="hello.c"`)
	v.wantNo("lesson", "lines of its output")
	v.press("gcc -E")
	v.want("lesson", "lines of its output", "int printf(const char *format, ...);", "⋮")
	v.edit("greeting.h", "#define GREETING \"other\"\n")
	v.press("gcc -E")
	v.wantNo("lesson", "lines of its output")

	v.goTo("lesson=default-script&step=1")
	v.press("ld --verbose")
	v.want("lesson", "SIZEOF_HEADERS; ⋮ . = ALIGN(CONSTANT(MAXPAGESIZE)); ⋮ .text :")
	v.goTo("lesson=loading&step=1")
	v.press("gcc -no-pie")
	v.want("lesson", "Its output:", "0x40", "each is above the one before")
}

func TestAPointerWaitsForItsCommandToEnd(t *testing.T) {
	v := withPack(t, "lesson=object-files&step=4")
	step := v.engine.desk.Steps()[3]
	pointer := step.Pointers[len(step.Pointers)-1]
	v.send(view.Run(step.Commands[pointer.After-1].Line))
	v.do(course.PointVerb.With(course.Pointing{Value: pointer.Address, After: pointer.After}))
	v.wantNo("result", "is not here now")
	v.want("view", `id="view-file"`, "edited.o")
}

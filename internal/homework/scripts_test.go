package homework_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"glasslink/internal/homework"
	"glasslink/internal/homework/homeworktest"
	"glasslink/internal/lang"
)

func TestALayoutQuestionGivesWhatItsScriptPlaces(t *testing.T) {
	sheets, err := newGrader().PoseAll(homeworktest.Open(t, "layout-script"))
	if err != nil {
		t.Fatal(err)
	}
	var facts []string
	for _, fact := range sheets[1].Facts {
		facts = append(facts, fact.Name.In(lang.English)+" "+fact.Value)
	}
	if !slices.Equal(sheets[1].Scripts, []string{"board.ld"}) || len(facts) != 7 || !slices.Contains(facts, ".text of two.o: size, alignment 0x12, 16") {
		t.Errorf("the scripts are %q, and the facts %q", sheets[1].Scripts, facts)
	}
	if got := sheets[1].Facts[0].Name.In(lang.Chinese); got != "one.o 的 .text：大小、对齐" {
		t.Error(got)
	}
	sheets, err = newGrader().PoseAll(homeworktest.Open(t, "layout-segments"))
	if err != nil || sheets[0].Scripts != nil || sheets[0].Facts != nil {
		t.Errorf("a question with the default script has gained something: %v", err)
	}
}

func TestALayoutQuestionThatAScriptCannotAnswerIsRefused(t *testing.T) {
	const link = `link = "ld -T board.ld -o prog one.o two.o`
	for question, want := range map[string]string{
		link + ` --oformat binary"` + "\nask = ['address level']": "a flat binary has no sections",
		link + `"` + "\nask = ['load-address .bss']":              ".bss has no bytes to load",
		link + `"` + "\nask = ['load-address level']":             "nothing called “level”",
		link + `"` + "\nask = ['value absent']":                   "nothing called “absent”",
		"file = 'one.o'\nask = ['load-address .data']":            "nothing called “.data”",
	} {
		files := homeworktest.Open(t, "layout-script").Source()
		files[homework.ManifestName] = []byte("version = 1\nid = 'own'\ntitle = 'Own'\n[[question]]\nkind = 'layout'\n" + question)
		if _, err := newGrader().PoseAll(mustRead(t)(homework.Read(files))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", question, err, want)
		}
	}
}

func TestTheRepairedScriptWorksWithGNULd(t *testing.T) {
	x := homeworktest.Open(t, "repair-script")
	sheets, err := newGrader().PoseAll(x)
	if err != nil {
		t.Fatal(err)
	}
	for want, script := range map[string][]byte{"done": x.Files()["steps.ld"], sheets[0].Goal: homeworktest.Solution(t, x.ID)["steps.ld"]} {
		files := x.Files()
		files["steps.ld"] = script
		if got := strings.TrimSpace(homeworktest.OnHost(t, x.ID, files).Must(sheets[0].Line)); got != want {
			t.Errorf("it prints %q, want %q", got, want)
		}
	}
}

// A script can name files and ask for any amount of output. It gets only the handout, and only within the limits.
func TestAHandedInScriptStaysWithinTheGradersLimits(t *testing.T) {
	g, solution := newGrader(), homeworktest.Solution(t, "repair-script")["steps.ld"]
	files := homeworktest.Open(t, "repair-script").Source()
	files["solution/steps.ld"], files[homework.SecretName] = solution, []byte("hush")
	x := mustRead(t)(homework.Read(files))
	adding := func(section string) string {
		return strings.Replace(string(solution), "  }\n", "  }\n"+section+"\n", 1)
	}
	for _, c := range []struct{ script, slip, says string }{
		{"INCLUDE solution/steps.ld", "does-not-link", "script-not-found"},
		{"INCLUDE exercise.toml", "does-not-link", "script-not-found"},
		{"INCLUDE secret.txt", "does-not-link", "script-not-found"},
		{"INCLUDE mine.ld", "does-not-link", "script-not-found"}, // handed in, but not asked for
		{fmt.Sprintf("INCLUDE %q", homeworktest.Dir(x.ID)+"/solution/steps.ld"), "does-not-link", "script-not-found"},
		{"INPUT(solution/steps.ld)", "does-not-link", "cannot find"},
		{"INCLUDE steps.ld", "does-not-link", "steps.ld"},
		{"INPUT(steps.ld)", "does-not-link", "steps.ld"},
		{adding(".big : { BYTE(1) . += 40M; }"), "does-not-link", "32 MiB"},
		{adding(".big : { BYTE(1) . += 1024M; } =0x90909090"), "does-not-link", "limit"},
		{"OUTPUT_FORMAT(binary)\n" + adding(". += 40M; .far : { BYTE(1) }"), "does-not-link", "32 MiB"},
		{"SECTIONS { .spin : { main = .; SHORT(0xfeeb) *(.text) } } INSERT AFTER .text;\n" + string(solution), "limit", ""}, // a jump to itself
	} {
		v := grade(t, g, x, work{"steps.ld": []byte(c.script), "mine.ld": solution}).Marks[0].Verdicts[0]
		if v.Slip != c.slip || !strings.Contains(v.Detail, c.says) {
			t.Errorf("%s\ngets %q, want %q and %q:\n%s", c.script, v.Slip, c.slip, c.says, v.Detail)
		}
	}
}

func TestAScriptIsNoAnswerWhereNoneIsAskedFor(t *testing.T) {
	g, script := newGrader(), []byte("SECTIONS { .text : { BYTE(0xc3) } }")
	x := homeworktest.Open(t, "link-line-chain")
	key := strings.TrimSpace(string(homeworktest.Solution(t, x.ID)[homework.AnswersName]))
	for _, extra := range []string{"-T own.ld", "-Town.ld", "own.ld", "-Wl,-T,own.ld", "--noinhibit-exec", "-R own.ld"} {
		r := grade(t, g, x, work{homework.AnswersName: []byte(key + " " + extra), "own.ld": script})
		if !slices.Equal(slips(r), []string{"form"}) {
			t.Errorf("%s gets the slips %v", extra, slips(r))
		}
	}
	x = homeworktest.Open(t, "link-lab")
	for _, name := range x.HandIn() {
		r := grade(t, g, x, work{homework.AnswersName: []byte("number = 7"), name: script})
		if got := slips(r); r.Score != 0 || !slices.Contains(got, "not-an-object") && !slices.Contains(got, "size-changed") {
			t.Errorf("a script named %s gets %v, and the slips %v", name, r.Score, got)
		}
	}
}

package homework_test

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"testing"

	"glasslink/internal/homework"
	"glasslink/internal/homework/homeworktest"
	"glasslink/internal/lang"
)

// written reads a manifest's body over the files of choice-linking.
func written(t *testing.T, body string) (*homework.Exercise, error) {
	files := homeworktest.Open(t, "choice-linking").Source()
	files[homework.ManifestName] = []byte("version = 1\nid = \"own\"\ntitle = \"Own\"\nruntime = 64\n" + body)
	files["exercise.toml~"], files["old/2025.toml"] = files[homework.ManifestName], files[homework.ManifestName]
	return homework.Read(files)
}

func mustRead(t *testing.T) func(*homework.Exercise, error) *homework.Exercise {
	return func(x *homework.Exercise, err error) *homework.Exercise {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return x
	}
}

const (
	aChoice = "[[question]]\nkind = \"choice\"\ntext = \"Which?\"\nchoices = [\"T\", { en = \"the linker\", zh = \"链接器\" }, \"add\", \"D\"]\n"
	aShort  = "[[question]]\nkind = \"short\"\ntext = \"What?\"\n"
	aFill   = "[[question]]\nkind = \"fill\"\nlink = \"true\"\nprints = \"1\"\n"
)

func TestOwnKeysMarkAlikeInTheHandout(t *testing.T) {
	g, must := newGrader(), mustRead(t)
	for body, want := range map[string]map[string]string{
		aChoice + `key = "b"`:                     {"right": `B|b.|(B)|Ｂ|"B"|the linker|链接器|B. The linker`, "choice": "A|D|T|add", "form": "AB|E|BB|2|A. the linker"},
		aChoice + `key = ["C", "A"]`:              {"right": `AC|c a|A, C|A、C|A和C|a and c|["A", "C"]`, "choice": "A|ABC|ABCD"},
		aChoice + "key = \"A\"\nseveral = true":   {"right": "A", "choice": "AB"},
		aShort + `key = ["lazy binding", "延迟绑定"]`: {"right": "Lazy  Binding.|延迟绑定。|“lazy binding”", "answer": "lazy|lazy binding or not"},
		aShort + `key = "0x10"`:                   {"right": "16|0x0010|10h|16 bytes", "answer": "10|1 6|-16"},
		aShort + `key = "10"`:                     {"right": "10|0xa", "answer": "a|0x10"},
		aShort + `key = "cannot be determined"`:   {"right": "UNKNOWN|无法确定", "answer": "error"},
		aShort + "key = \"t\"\nexact = true":      {"right": "t|'t'", "answer": "T"},
	} {
		teachers := must(written(t, body))
		students := must(homework.Read(teachers.Handout()))
		for _, x := range []*homework.Exercise{teachers, students} {
			wantVerdicts(t, g, x, "1", want)
		}
		if !maps.EqualFunc(students.Handout(), teachers.Handout(), bytes.Equal) {
			t.Errorf("a handout of the handout differs:\n%s", students.Handout()[homework.ManifestName])
		}
	}
}

func TestStudentsCannotReadAnOwnKey(t *testing.T) {
	const body = aChoice + "key = \"AC\" # SECRET, since\n" + aShort + "key = \"SECRET\"\nrun = \"echo SECRET\"\n" +
		aShort + "key = \"'SECRET'\"\nrun = \"true {answer}\"\nprints = \"\\n\"\n"
	g, must := newGrader(), mustRead(t)
	for _, setting := range []string{"", "verdicts = false\n"} {
		teachers := must(written(t, setting+body))
		own := teachers.For(homework.Student{Number: "7"})
		given := own.Handout()
		students := must(homework.Read(given))
		sheets, err := g.PoseAll(students)
		if err != nil {
			t.Fatal(err)
		}
		given["check --key"] = homework.AnswersFile(lang.English, students, sheets, homework.Key(sheets))
		maps.Copy(given, own.Files())
		for name, data := range given {
			if bytes.Contains(data, []byte("SECRET")) || bytes.Contains(data, []byte(`"AC"`)) || bytes.Contains(data, []byte("= AC")) {
				t.Errorf("%s%s holds a key:\n%s", setting, name, data)
			}
		}
		answers := work{homework.AnswersName: []byte("1 = AC\n2 = secret")}
		if r := grade(t, g, must(homework.Read(teachers.Source())), answers); r.Score != 2 {
			t.Errorf("%sthe source gives %v", setting, r.Score)
		}
		// With no verdicts there is nothing to try guesses against, and so no mark from that copy.
		r, err := g.Grade(students, answers.Bundle("work").Read(students))
		isSealed := bytes.Contains(given[homework.ManifestName], []byte("sealed"))
		if setting == "" && (err != nil || r.Score != 2) || setting != "" && (isSealed || err == nil || !strings.Contains(err.Error(), "teacher's own folder")) {
			t.Errorf("%sthe handout gives %v, %v", setting, r, err)
		}
	}
}

func TestMistakesInTheNewKinds(t *testing.T) {
	checks := func(lines ...string) string { return "checks = [\"" + strings.Join(lines, `", "`) + "\"]\n" }
	const links = "ld -o prog crt0.o main.o libmini.a"
	for body, says := range map[string]string{
		aChoice:                                 "give key, or checks",
		aChoice + `key = "E"`:                   "from A to D",
		aChoice + `key = 2`:                     "must look like",
		aChoice + `keys = "A"`:                  "unknown key keys",
		aChoice + "key = 'AB'\nseveral = false": "several = true",
		aChoice + checks("true"):                "each of the 4 choices",
		aChoice + checks("true", "true 2", "false", "false 2"):                  "several = true",
		aChoice + checks("false", "false 1", "false 2", "false 3"):              "no choice is right",
		aChoice + checks("true", "false", "false 2", "false 3") + `key = "B"`:   "the key is “B”, but the commands give “A”",
		aChoice + checks("true", "ld mian.o", "false", "false 2"):               "choice B cannot be run",
		aChoice + checks("true", "false", "ld --no-such main.o", "false 2"):     "choice C cannot be run",
		aChoice + checks("true", "false", "false 2", "lld main.o"):              "choice D cannot be run",
		aChoice + checks("true", "false", "false 2", "ld ((("):                  "choice D cannot be run",
		"[[question]]\nkind = 'choice'\ntext = '?'\nchoices = ['a']\nkey = 'A'": "from 2 to 12",
		aShort: "give key, or run",
		aShort + "link = '" + links + "'\nkey = 'link'":               "but the commands give “linked”",
		aShort + "link = '" + links + "'\npick = '(\\d+)'":            "no answer in what this prints",
		aShort + "run = 'echo 1'\npick = '\\d'":                       "one group",
		aShort + "run = 'cat lost'":                                   "lost",
		aShort + "run = 'echo {answer}'":                              "prints is missing",
		aShort + "run = 'echo {answer}'\nprints = '1'\nkey = '2'":     "“2” does not work",
		aShort + "link = '" + links + " {answer}'\nprints = 'linked'": "with no answer at all",
		aFill + `files = ["main.c"]`:                                  "has no blank",
		aFill + `files = ["lost.c"]`:                                  "no file lost.c",
	} {
		x, err := written(t, body)
		if err == nil {
			err = newGrader().Vet(x)
		}
		if err == nil || !strings.HasPrefix(err.Error(), "exercise.toml:") || !strings.Contains(err.Error(), says) {
			t.Errorf("%s\nwant %q, got %v", body, says, err)
		}
	}
}

func TestAShortAnswerIsNeverTheShellsSyntax(t *testing.T) {
	wantVerdicts(t, newGrader(), homeworktest.Open(t, "short-linking"), "2", map[string]string{
		"right":         "--defsym count=tally|`--defsym=count=tally`",
		"does-not-link": "; echo 42 #|$(echo --defsym=count=tally)|'; echo 42; exit; '|{number}"})
}

func TestTheNewExercisesAgreeWithTheHost(t *testing.T) {
	h := homeworktest.OnHost(t, "choice", homeworktest.Open(t, "choice-linking").Files())
	var linked string
	for i, objects := range []string{"main.o strong.o", "main.o private.o", "strong.o common.o", "common.o main.o"} {
		if _, status := h.Sh("ld crt0.o " + objects + " libmini.a"); status == 0 {
			linked += "ABCD"[i : i+1]
		}
	}
	wantVerdicts(t, newGrader(), homeworktest.Open(t, "choice-linking"), "2", map[string]string{"right": linked})

	short := homeworktest.Open(t, "short-linking")
	h = homeworktest.OnHost(t, "short", short.Files())
	if got := h.Must("ld --defsym=count=tally -o prog crt0.o main.o tally.o libmini.a && ./prog && readelf -p .rodata main.o"); !strings.HasPrefix(got, "42\n") || !strings.Contains(got, "%d") {
		t.Errorf("the host gives %s", got)
	}
	wantVerdicts(t, newGrader(), short, "3", map[string]string{"right": h.Must(`size -A tally.o | awk '$1 == ".data" { print $2 }'`)})
}

func TestNoAnswerAgreesWithTheHost(t *testing.T) {
	h := homeworktest.OnHost(t, "no-answer", homeworktest.Open(t, "predict-no-answer").Files())
	_, status := h.Sh("gcc -c unnamed.c")
	warned := h.Must("gcc -Wall -c unset.c")
	printed := h.Must("gcc -c declared.c && ld -o prog crt0.o main.o declared.o side.o libmini.a && ./prog")
	if status == 0 || !strings.Contains(warned, "uninitialized") || printed != "3 by 4\n" {
		t.Errorf("the host gives %d, %q and %q", status, warned, printed)
	}
}

func TestEachFillingAgreesWithTheHost(t *testing.T) {
	g, x := newGrader(), homeworktest.Open(t, "fill-linkage")
	sheets, err := g.PoseAll(x)
	if err != nil {
		t.Fatal(err)
	}
	words := map[string]string{"static": "static", "“extern”": "extern", "(nothing)": ""}
	for _, first := range slices.Sorted(maps.Keys(words)) {
		for _, second := range slices.Sorted(maps.Keys(words)) {
			files := x.Files()
			files["main.c"] = bytes.Replace(files["main.c"], []byte("____"), []byte(words[first]), 1)
			files["shop.c"] = bytes.Replace(files["shop.c"], []byte("____"), []byte(words[second]), 1)
			printed, _ := homeworktest.OnHost(t, x.ID, files).Sh(sheets[0].Line)
			if slip, _ := verdictOn(t, g, x, "1.1 = "+first+"\n1.2 = "+second); (slip == "right") != (printed == "7 1\n") || slip == "form" {
				t.Errorf("%s and %s are %s, and the host prints %q", first, second, slip, printed)
			}
		}
	}
	// Nothing else may change: neither through a blank, nor in a file that is handed in.
	cheat := work{"shop.c": []byte("int stock = 7; void sell(void) {}"), homework.AnswersName: []byte("1.1 = extern\n1.2 = -")}
	if slip, _ := verdictOn(t, g, x, "1.1 = extern\n1.2 = static int n; static"); slip != "form" || grade(t, g, x, cheat).Score != 0 {
		t.Errorf("other changes count: %s", slip)
	}
	files := x.Source()
	files[homework.ManifestName] = bytes.Replace(files[homework.ManifestName], []byte(`"7 1"`), []byte(`"7 3"`), 1)
	wantRefusal(t, g, mustRead(t)(homework.Read(files)), "no way of filling")
}

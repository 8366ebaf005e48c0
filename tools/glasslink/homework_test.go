package main

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
	"testing"

	"glasslink/internal/homework/homeworktest"
)

// printed runs a line that must succeed, and gives its standard output.
func printed(t *testing.T, dir, line string) string {
	t.Helper()
	var said bytes.Buffer
	sh := inFolder(t, dir, line)
	sh.Stderr = &said
	out, err := sh.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", line, err, &said)
	}
	return string(out)
}

func TestATeachersCommands(t *testing.T) {
	dir := homeworktest.Work{
		"class.csv": []byte("\ufeffCS 213;;\r\nName;SID\r\nAda;007\r\n"),
		"gbk.csv":   []byte("\xd1\xa7\xba\xc5,\xd0\xd5\xc3\xfb\n8,\xd5\xc5\xc8\xfd\n"),
	}.Write(t, t.TempDir())
	for _, step := range [][2]string{
		{`glasslink new exercise week7 > /dev/null; glasslink check week7 week7/solution | head -1`, "solution: 10/10\n"},
		{`glasslink new exercise week7 --from link-lab 2>&1; echo $?`, "glasslink new: week7 already holds files: choose a new folder\n1\n"},
		{`mkdir none; glasslink check week7 none > out; echo $?; head -2 out`, "0\nnone: 0/10\n  ! it holds none of the files to hand in: answers.txt\n"},
		{`glasslink check week7 absent 2>&1; echo $?`, "glasslink check: absent: no such file or directory\n1\n"},
		{`glasslink check week7 2> /dev/null; echo $?; glasslink check --format xls week7 none 2> /dev/null; echo $?`, "2\n1\n"},
		{`glasslink check week7 'week7/sol*' --lang zh --format csv | tail -1`, ",,solution,10,10,3,2,3,2,\n"},
		{`glasslink export --handout week7; unzip -Z1 week7-handout.zip | xargs`, "Wrote week7-handout.zip.\nweek7/answers.txt week7/crt0.o week7/exercise.toml week7/libmini.a week7/main.c week7/main.o week7/twice.c week7/twice.o\n"},
		{`glasslink check week7-handout.zip week7-handout.zip week7/solution | grep /10`, "week7-handout.zip: 0/10\nsolution: 10/10\n"},
		{`sed -i s/predict/guess/ week7/exercise.toml; glasslink check --key week7 2>&1 | cut -d, -f1`, "glasslink check: week7: exercise.toml:39: kind is “guess”\n"},
		{`glasslink new exercise lab --from link-lab > /dev/null; glasslink assign lab class.csv > /dev/null; ls handouts; stat -c %a lab/secret.txt`, "007.zip\n600\n"},
		{`for d in a b; do glasslink assign lab class.csv -o $d > /dev/null; unzip -p $d/007.zip lab/phase1.o | cksum; done | uniq | wc -l`, "1\n"},
		{`unzip -p handouts/007.zip | grep -c "$(cat lab/secret.txt)"; glasslink export --handout lab 2> /dev/null; echo $?`, "0\n1\n"},
		{`unzip -q handouts/007.zip -d home; cd home/lab; sed -i s/Alphabet/alphabet/ phase3_patch.o; glasslink check . . | grep -c 'It prints'`, "1\n"},
		{`glasslink assign lab gbk.csv 2>&1 | grep -c 'encoding gbk'; glasslink assign lab gbk.csv --encoding gbk > /dev/null; glasslink check lab handouts | grep /100`, "1\n007.zip (007 Ada): 0/100\n8.zip (8 张三): 0/100\n"},
	} {
		if got := printed(t, dir, step[0]); got != step[1] {
			t.Errorf("%s\nprints %q\n  want %q", step[0], got, step[1])
		}
	}
}

func TestFormats(t *testing.T) {
	const name = `=cmd|' /c calc'!A0;@x "<&>` + "\x1b[2J"
	wrong := homeworktest.Mistakes(t, "starter")[1].Work["answers.txt"]
	dir := homeworktest.Work{
		"class/-a/answers.txt": append([]byte("number = 007\nname = "+name+"\n"), wrong...),
		"class/b/answers.txt":  []byte("number = 007"),
	}.Write(t, t.TempDir())
	check := func(format, what string) []byte {
		out := printed(t, dir, "glasslink check starter --format "+format+" "+what)
		if strings.Contains(out, "\x1b") {
			t.Errorf("%s passes on an escape", format)
		}
		return []byte(out)
	}
	agree := func(format string, err error, got any, want string) {
		if err != nil || fmt.Sprint(got) != want {
			t.Errorf("%s: %v\n got %v\nwant %s", format, err, got, want)
		}
	}

	rows, err := csv.NewReader(bytes.NewReader(bytes.TrimPrefix(check("csv", "class"), []byte("\ufeff")))).ReadAll()
	agree("csv", err, rows, `[[number name submission score points q:1 q:2 q:3 q:4 notes] [007 '=cmd|' /c calc'!A0;'@x "<&>\x1b[2J '-a 9 10 3 2 2 2 ] [007  b 0 10 0 0 0 0 '-a has the same student number]]`)

	var whole struct {
		Version int
		Results []struct {
			Name      string
			Score     float64
			Questions []struct{ Items []struct{ Slip string } }
		}
	}
	err = json.Unmarshal(check("json", "class"), &whole)
	agree("json", err, []any{whole.Version, whole.Results[0].Name == name, whole.Results[0].Score, whole.Results[0].Questions[2]}, "[1 true 9 {[{} {no-addend} {}]}]")

	var junit struct {
		Suites []struct {
			Name     string   `xml:"name,attr"`
			Count    int      `xml:"failures,attr"`
			Failures []string `xml:"testcase>failure"`
		} `xml:"testsuite"`
	}
	err = xml.Unmarshal(check("junit", "class"), &junit)
	agree("junit", err, []any{junit.Suites[0], junit.Suites[1].Count}, "[{-a 1 [Value written there: You left out the addend.]} 4]")

	lines := slices.Collect(strings.Lines(string(check("autolab", "class/-a"))))
	agree("autolab", nil, lines[len(lines)-1], `{"scores":{"1":3,"2":2,"3":2,"4":2}}`+"\n")
	check("text", "class")
}

// The autograder is laid out and run as Gradescope does it.
func TestGradescopeAutograder(t *testing.T) {
	x := homeworktest.Open(t, "link-lab")
	x.Secret = "hush"
	dir := homeworktest.Work{"secret": []byte("hush\n")}.Write(t, t.TempDir())
	homeworktest.LabWork(x, "007").Write(t, dir+"/autograder/submission")
	printed(t, dir, `glasslink export --gradescope link-lab --secret secret && cd autograder && mkdir results &&
		unzip -q ../link-lab-autograder.zip -d source && source/setup.sh && cp source/run_autograder .`)
	for sid, want := range map[string]string{"007": "{100 [{phase1 10 10 passed visible}]}", "008": "{0 [{phase1 0 10 failed visible}]}"} {
		var results struct {
			Score float64
			Tests []struct {
				Number             string
				Score              float64
				Max                float64 `json:"max_score"`
				Status, Visibility string
			}
		}
		out := printed(t, dir, `echo '{"users": [{"sid": "`+sid+`"}]}' > autograder/submission_metadata.json; autograder/run_autograder; cat autograder/results/results.json`)
		if err := json.Unmarshal([]byte(out), &results); err != nil || len(results.Tests) != 6 {
			t.Fatalf("%v: %s", err, out)
		}
		results.Tests = results.Tests[:1]
		if fmt.Sprint(results) != want {
			t.Errorf("student %s: %v, want %s", sid, results, want)
		}
	}
}

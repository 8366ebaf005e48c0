package main

import (
	"strings"
	"testing"

	"glasslink/internal/homework"
	"glasslink/internal/homework/homeworktest"
)

func TestCheckAccountsForEveryFileInEveryFormat(t *testing.T) {
	right := homeworktest.Solution(t, "link-line-chain")["answers.txt"]
	dir := homeworktest.Work{
		"class/lovelaceada_LATE_48211_9911001_answers-1.txt": right,
		"class/late/2024002.txt":                             right,
		"class/=cmd.md":                                      nil,
		"class/list.csv":                                     []byte("Student,ID,SIS User ID\n\"Lovelace, Ada\",48211,2024001\nBo,48212,2024002\nCy,48213,2024003\n"),
	}.Write(t, t.TempDir())
	const check = "glasslink check link-line-chain --roster class/list.csv 2> said "
	const stray = "it is nothing that the exercise asks for, and its name is no student's"
	for line, want := range map[string]string{
		check + "class --format csv | tail -n +2": `2024001,"Lovelace, Ada",lovelaceada_LATE_48211_9911001_answers-1.txt,3,3,3,
2024002,Bo,late/2024002.txt,3,3,3,
2024003,Cy,,0,3,0,nothing handed in
,,class/=cmd.md,,,,"Not marked: ` + stray + `"
,,class/list.csv,,,,Not marked: it is the roster
`,
		check + "class --format csv > /dev/null; tail -1 said": "glasslink check: files that belong to no submission: 2. The end of the report lists them.\n",
		check + "class | tail -3":                              "Not marked:\n  class/=cmd.md: " + stray + "\n  class/list.csv: it is the roster\n",
		check + "class --format json | tail -1":                `],"unmarked":[{"file":"class/=cmd.md","reason":"` + stray + `"},{"file":"class/list.csv","reason":"it is the roster"}]}` + "\n",
		check + "class --format junit | grep '<testsuite ' | tail -2": `  <testsuite name="2024003" tests="1" failures="1" errors="0" skipped="0">
  <testsuite name="Not marked" tests="2" failures="0" errors="0" skipped="2">
`,
		check + "class/* --format csv | cut -d, -f1,3 | tail -n +3": "2024002,late/2024002.txt\n2024003,\n,'=cmd.md\n,list.csv\n",
	} {
		if got := printed(t, dir, line); got != want {
			t.Errorf("%s\nprints %s\n  want %s", line, got, want)
		}
	}
}

func TestCheckWithTheWrongSecret(t *testing.T) {
	x := homeworktest.Open(t, "link-lab")
	x.Secret = "hush"
	dir := homeworktest.Work{"right": []byte("hush"), "wrong": []byte("husk"), "group.json": []byte(`{"users": [{"sid": null}, {"sid": "007"}, {"sid": "008"}]}`)}.Write(t, t.TempDir())
	homeworktest.LabWork(x, "007").Write(t, dir+"/class/a")
	homeworktest.LabWork(x, "008").Write(t, dir+"/class/b")
	if got := printed(t, dir, "glasslink check link-lab class --secret wrong 2>&1; echo $?"); !strings.HasPrefix(got, "glasslink check: the secret does not fit") || !strings.HasSuffix(got, "numbers\n1\n") {
		t.Errorf("a mistyped secret gives %s", got)
	}
	if got := printed(t, dir, "glasslink check link-lab class/b --secret right --format gradescope --metadata group.json"); !strings.Contains(got, `"score":100,`) {
		t.Errorf("the group's second member gets %s", got)
	}
	if got := printed(t, dir, "glasslink check link-lab class/b --format gradescope 2> said; grep -c secret.txt said"); strings.Contains(got, "secret.txt") || !strings.HasSuffix(got, "\n1\n") {
		t.Errorf("the warning is for the teacher alone: %s", got)
	}
}

func TestAnAutograderHoldsTheOriginals(t *testing.T) {
	x := homeworktest.Open(t, "link-lab")
	x.Secret = "another tool's"
	dir := homeworktest.Work{"users.json": []byte(`{"users": [{"sid": "2024001"}]}`)}.Write(t, t.TempDir())
	homeworktest.Work(x.For(homework.Student{Number: "2024001"}).Files()).Write(t, dir+"/given/2024001_Ada")
	homeworktest.LabWork(x, "2024001").Write(t, dir+"/submission")
	got := printed(t, dir, `glasslink check link-lab submission --originals given 2> /dev/null | head -1
		glasslink export --gradescope link-lab --originals given > /dev/null 2>&1 && unzip -q link-lab-autograder.zip 'exercise/*' &&
		glasslink check exercise submission --format gradescope --metadata users.json 2> /dev/null | grep -c '"score":100,'`)
	if want := "submission (2024001): 100/100\n1\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNoReportOfMarksIsHandedOut(t *testing.T) {
	got := printed(t, t.TempDir(), `glasslink new exercise quiz > /dev/null
		for format in text csv json junit gradescope autolab; do glasslink check quiz quiz/solution --format $format > report; mv report quiz/marks-$format.log; done
		glasslink export --handout quiz > /dev/null 2>&1; unzip -Z1 quiz-handout.zip | grep -e marks -e main.c`)
	if got != "quiz/main.c\n" {
		t.Errorf("the handout has %s", got)
	}
}

func TestNoPackedKeyIsHandedOutAndNoKeyMovesUnderAStudent(t *testing.T) {
	got := printed(t, t.TempDir(), `glasslink new exercise quiz --from choice-linking > /dev/null; printf 'number,name\n007,Ada\n' > class.csv
		gzip -c quiz/exercise.toml > quiz/old.gz; glasslink check --key quiz > key; tar czf quiz/backup.tgz key
		echo Read this. > notes; tar czf quiz/notes.tgz notes; cp notes quiz/solutions.md
		glasslink assign quiz class.csv 2>&1 | grep -c 'give answers away: solutions.md'; unzip -Z1 handouts/007.zip | grep gz
		sed -i 's/^title.en = "/&New: /' quiz/exercise.toml; glasslink assign quiz class.csv > /dev/null 2>&1; echo $?
		sed -i '0,/{ en = "/s//&Not /' quiz/exercise.toml; glasslink assign quiz class.csv > /dev/null 2>&1; echo $?
		glasslink new exercise table > /dev/null; glasslink assign table class.csv -o more > /dev/null 2>&1
		echo >> table/twice.o; glasslink assign table class.csv -o more > /dev/null 2>&1; echo $?`)
	if want := "1\nquiz/notes.tgz\n0\n1\n1\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

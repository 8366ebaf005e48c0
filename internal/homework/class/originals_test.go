package class_test

import (
	"bytes"
	"strings"
	"testing"

	"glasslink/internal/homework"
	"glasslink/internal/homework/class"
	"glasslink/internal/homework/homeworktest"
)

// The course compiles each student's objects from sources that differ, so that no two have one layout.
func TestACoursesOwnOriginals(t *testing.T) {
	objects := func(padding, salt string) work {
		h := homeworktest.OnHost(t, padding, work{
			"main.c":   []byte("void go(void);\nint main(void) { go(); return 0; }"),
			"phase1.c": []byte(`int puts(const char *); char pad[` + padding + `] = "x", text[] = "????"; void go(void) { puts(text); puts("` + salt + `"); }`),
		})
		h.Must("gcc -fno-pie -c main.c phase1.c")
		return work{"main.o": []byte(h.Must("cat main.o")), "phase1.o": []byte(h.Must("cat phase1.o"))}
	}
	patched := func(files work, old, text string) []byte {
		return bytes.Replace(files["phase1.o"], []byte(old), []byte(text), 1)
	}
	ada, bo := objects("40", "apple"), objects("80", "berry")
	x, err := homework.Read(joined(objects("8", "sample"), work{homework.ManifestName: []byte(`version = 1
		id = "own"
		title = "Own"
		[[question]]
		id = "phase1"
		kind = "lab"
		link = "gcc -no-pie -o prog main.o phase1.o"
		change = { "phase1.o" = [".data"] }
		prints = "{expected}"`)}))
	if err != nil {
		t.Fatal(err)
	}
	read := func(files work) (o class.Options, err error) {
		o.Originals, err = class.ReadOriginals(x, files.Operand("originals"), none)
		return o, err
	}
	handedIn := work{
		"10001/phase1.o": patched(ada, "????", "ADA!"),
		"10002/phase1.o": patched(work{"phase1.o": patched(bo, "????", "BO!!")}, "berry", "melon"),
		"10003/phase1.o": patched(ada, "????", "ADA!"),
		"10004/phase1.o": patched(ada, "????", "ADA!"),
		"10005/phase1.o": patched(ada, "????", "ADA!"),
	}.Operand("class")
	files := joined(under("10001_Ada/", ada), under("10005/", ada), under("10006/", bo),
		work{"linklab-10002.tar": tarred(under("linklab/", bo)), "section 2/10003.zip": zipped(bo)})
	for how, expected := range map[string]work{
		"a table": {"expected.csv": []byte("\ufeff学号;Phase1\r\n10001;\"ADA!\r\napple\"\r\n10002;\"BO!!\nmelon\"\r\n10003;\"ADA!\napple\"\r\n;\r\n")},
		"files":   {"10001_Ada/phase1.expected": []byte("ADA!\r\napple\r\n"), "10002/expected.txt": []byte("BO!!\nmelon"), "10003/expected.txt": []byte("phase1 = x")},
	} {
		o, err := read(joined(files, expected))
		if err != nil {
			t.Fatal(how, err)
		}
		_, results := mark(t, x, o, handedIn)
		got := map[string]string{}
		for _, r := range results {
			got[r.Number] = string(r.Marks[0].Verdicts[0].Status) + " " + r.Marks[0].Verdicts[0].Slip
		}
		for number, verdict := range map[string]string{"10001": "right ", "10002": "wrong forbidden-change", "10003": "wrong size-changed",
			"10004": "wrong no-original", "10005": "wrong no-original", "10006": "unanswered "} {
			if got[number] != verdict {
				t.Errorf("%s: student %s is %q, want %q", how, number, got[number], verdict)
			}
		}
	}
	for says, files := range map[string]work{
		"originals: it has no student's files":                      ada,
		"originals/expected.csv:1: “phase9” is none of":             {"expected.csv": []byte("number,phase9\n1,x")},
		"originals/expected.csv: student 1 has a second row":        {"expected.csv": []byte("number,phase1\n1,x\n1,y")},
		"originals: 10001.zip could not be unpacked":                {"10001.zip": []byte("PK")},
		"originals/10001/main.o and originals/10001_old/main.o are": joined(under("10001/", ada), under("10001_old/", bo)),
	} {
		if _, err := read(files); err == nil || !strings.HasPrefix(err.Error(), says) {
			t.Errorf("want %s, got %v", says, err)
		}
	}
}

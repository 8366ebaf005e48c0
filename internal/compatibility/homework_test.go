package compatibility

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"
)

var topics = []string{"resolution", "link-order", "relocation", "relocation-i386"}

// answersIn reads an answers.txt without its comments, whose wording may change.
func answersIn(text []byte) map[string]string {
	answers := map[string]string{}
	for line := range strings.Lines(string(text)) {
		if blank, answer, ok := strings.Cut(line, "="); ok && !strings.HasPrefix(line, "#") {
			answers[strings.TrimSpace(blank)] = strings.TrimSpace(answer)
		}
	}
	return answers
}

func (r release) wantAnswers(name string, today []byte) {
	r.Helper()
	if diff := cmp.Diff(answersIn(r.read(name)), answersIn(today)); diff != "" {
		r.Errorf("%s differs (-released +today):\n%s", name, diff)
	}
}

// Marking derives a student's files again, so the secret must give the bytes that it gave.
func checkAssignedCopy(r release) {
	r.wantAnswers("key.txt", r.glasslink(0, "check --key --number 007 exercise"))
	r.wantAnswers("key.txt", r.glasslink(0, "check --key --number 007 007.zip"))

	scratch := r.scratch()
	scratch.glasslink(0, "assign exercise roster.csv -o today")
	p := r.open(nil, "")
	p.send("add", r.files("007.zip")...)
	p.wantText("One of each kind", "Every file was compiled with -fcommon.", "Add what is missing.")
	for _, name := range []string{"main.o", "word.o", "lab.o", "erased.o", "libfixed.a", "link.txt"} {
		released := r.unzip("007.zip", "week7/"+name)
		if !bytes.Equal(released, scratch.unzip("today/007.zip", "week7/"+name)) {
			r.Errorf("the student is now assigned another %s", name)
		}
		p.wantFile(name, string(released))
	}
}

func (r release) unzip(archive, name string) []byte {
	r.Helper()
	folder, err := zip.OpenReader(r.path(archive))
	r.must(err)
	defer folder.Close()
	data, err := fs.ReadFile(folder, name)
	r.must(err)
	return data
}

func checkSubmission(r release) {
	p := r.open(nil, "")
	p.send("add", r.files("007.zip")...)
	p.send("add", r.files("007.submission.json")...)
	p.wantHomework()
}

// wantHomework checks that the page holds the work of doHomework: its marks, and all that it hands in.
func (p *page) wantHomework() {
	p.Helper()
	p.press("Exercise")
	p.send("check")
	p.wantText("14 of 16 points")
	p.wantJSON("007.submission.json", p.save("Export to hand in"))
}

// practise gives the key of a topic's problem, and the digests of its sources and objects.
func (r release) practise(topic string) (key, digests []byte) {
	scratch := r.scratch()
	scratch.glasslink(0, "new practice %s problem --seed %s", topic, seed)
	for _, f := range scratch.files("problem") {
		isRuntime := f.Name == "problem/crt0.o" || f.Name == "problem/libmini.a" // which may grow
		if !isRuntime && slices.Contains([]string{".c", ".s", ".o", ".a"}, path.Ext(f.Name)) {
			digests = fmt.Appendf(digests, "%x  %s\n", sha256.Sum256(f.Data), f.Name)
		}
	}
	return scratch.glasslink(0, "check --key problem"), digests
}

func checkPractice(r release) {
	for _, topic := range topics {
		key, digests := r.practise(topic)
		r.wantAnswers("practice/"+topic+".txt", key)
		if diff := cmp.Diff(string(r.read("practice/"+topic+".sha256")), string(digests)); diff != "" {
			r.Errorf("the seed gives another %s problem (-released +today):\n%s", topic, diff)
		}
	}
}

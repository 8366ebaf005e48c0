package homework_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/simplifiedchinese"

	"glasslink/examples/exercises"
	"glasslink/internal/homework"
	"glasslink/internal/homework/homeworktest"
)

func zipped(t testing.TB, files work) []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		entry, err := archive.Create(name)
		if err != nil {
			t.Fatal(err)
		}
		entry.Write(files[name])
	}
	archive.Close()
	return out.Bytes()
}

func tarred(name string, data []byte) []byte {
	var out bytes.Buffer
	archive := tar.NewWriter(&out)
	archive.WriteHeader(&tar.Header{Name: name, Size: int64(len(data))})
	archive.Write(data)
	archive.Close()
	return out.Bytes()
}

func TestAClassAsItIsCollected(t *testing.T) {
	x := homeworktest.Open(t, "link-line-chain")
	right, wrong := homeworktest.Solution(t, x.ID)[homework.AnswersName], []byte("1 = main.o")
	exported := work{homework.AnswersName: append([]byte("number = 00007\n"), right...)}.Bundle("").Read(x).Export(x).Data
	gbk, _ := simplifiedchinese.GBK.NewEncoder().String(`张三\answers.txt`)
	files := work{
		"10001_张三/answers.txt":            right,
		"10002.zip":                       zipped(t, work{"hw/answers.txt": right, "__MACOSX/hw/._answers.txt": wrong, "hw/old/answers.txt": wrong}),
		"10003.ZIP":                       zipped(t, work{gbk: right}),
		"10004.tar":                       tarred("./answers.txt", right),
		"10005/upload.zip":                zipped(t, work{"../../answers.txt": right}),
		"10006/x.submission (1).json":     exported,
		"10006/compile_commands.json":     []byte("[]"),
		"10008.zip":                       zipped(t, work{"answers.txt": make([]byte, 20<<20)}),
		"10009.zip":                       []byte("PK, but cut short"),
		"10010.rar":                       nil,
		"10011/report.docx":               nil,
		"10012/a/answers.txt":             right,
		"10012/b/answers.txt":             wrong,
		"10013.json":                      bytes.Replace(exported, []byte(x.ID), []byte("other"), 1),
		"10014.json":                      []byte(`{"version": 1, "exercise": "link-line-chain", "score": 3, "answers": {"1": "main.o"}}`),
		".DS_Store":                       nil,
		"__MACOSX/10001_张三/._answers.txt": wrong,
		"marks.csv":                       nil,
	}
	want := []string{
		"10001_张三 10001 3 []", "10002.zip 10002 3 []", "10003.ZIP 10003 3 []", "10004.tar 10004 3 []", "10005 10005 3 []",
		"10006 00007 3 [it is named 10006, and the work inside is by student 00007]",
		"10008.zip 10008 0 [answers.txt is larger than 256 KiB, and was not read]",
		"10009.zip 10009 0 [10009.zip could not be unpacked (zip: not a valid zip file)]",
		"10010.rar 10010 0 [10010.rar cannot be opened: only zip and tar can]",
		"10011 10011 0 [it holds none of the files to hand in: answers.txt]",
		"10012 10012 0 [10012/a/answers.txt and 10012/b/answers.txt differ, and either could be meant: remove one]",
		"10013.json 00007 0 [10013.json: this is work on the exercise “other”, not on “link-line-chain” it is named 10013, and the work inside is by student 00007]",
		"10014.json 10014 0 []",
	}
	wrapped := work{}
	for name, data := range files {
		wrapped["download/week 7/"+name] = data
	}
	whole := zipped(t, wrapped)
	inZip, err := homework.ListZip(bytes.NewReader(whole), int64(len(whole)))
	if err != nil {
		t.Fatal(err)
	}
	for how, entries := range map[string][]homework.Entry{"folder": homework.ListFolder(os.DirFS(files.Write(t, t.TempDir()))), "zip": inZip} {
		var got []string
		read := func(b homework.Bundle) *homework.Submission { return b.Read(x) }
		for r, err := range homework.GradeAll(x, homework.Collect(x, "class", entries), read, newGrader, 3) {
			if err != nil {
				t.Fatal(err)
			}
			got = append(got, fmt.Sprint(r.Source, " ", r.Number, " ", r.Score, " ", r.Notes))
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s: -want +got\n%s", how, diff)
		}
	}
}

func TestOneStudentsFoldersAreNotAClass(t *testing.T) {
	x := homeworktest.Open(t, "link-lab")
	files := work{"notes/report.txt": nil, "lab/original/phase1.o": x.For(homework.Student{}).Files()["phase1.o"]}
	for name, data := range homeworktest.Solution(t, x.ID) {
		files["lab/"+strings.Replace(name, "phase1.o", "mine/phase1.o", 1)] = data
	}
	bundles := homework.Collect(x, "student", files.Bundle("").Entries)
	if r, err := newGrader().Grade(x, bundles[0].Read(x)); len(bundles) != 1 || err != nil || r.Score != 100 {
		t.Errorf("%d submissions; the first gets %v, %v", len(bundles), r, err)
	}
}

func TestALinkIsNotFollowed(t *testing.T) {
	x, dir := homeworktest.Open(t, "link-line-chain"), t.TempDir()
	if err := os.Symlink(filepath.Join(homeworktest.Dir(x.ID), "solution", homework.AnswersName), filepath.Join(dir, homework.AnswersName)); err != nil {
		t.Fatal(err)
	}
	if s := (homework.Bundle{Entries: homework.ListFolder(os.DirFS(dir))}).Read(x); len(s.Answers) > 0 {
		t.Errorf("a link to the solution gave the answers %v", s.Answers)
	}
}

func FuzzSubmission(f *testing.F) {
	var all []*homework.Exercise
	for _, id := range exercises.IDs() {
		if x := homeworktest.Open(f, id); x.Toolchain == "" {
			solution := homeworktest.Solution(f, id)
			for name, data := range solution {
				f.Add(uint8(len(all)), name, data)
			}
			f.Add(uint8(len(all)), "a.zip", zipped(f, solution))
			f.Add(uint8(len(all)), "a.json", solution.Bundle("").Read(x).Export(x).Data)
			all = append(all, x)
		}
	}
	g := newGrader()
	f.Fuzz(func(t *testing.T, which uint8, name string, data []byte) {
		x := all[int(which)%len(all)]
		for _, b := range homework.Collect(x, "20240017", work{name: data}.Bundle("").Entries) {
			r, err := g.Grade(x, b.Read(x))
			if err != nil || r.Score < 0 || r.Score > r.Points || slices.Contains(slips(r), "fault") {
				t.Fatalf("%+v, %v", r, err)
			}
		}
	})
}

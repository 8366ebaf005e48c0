package class_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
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
	"glasslink/internal/homework/class"
	"glasslink/internal/homework/homeworktest"
)

type work = homeworktest.Work

const answers = homework.AnswersName

func zipped(files work) []byte { return zippedWith(files, 0) }

func zippedWith(files work, flags uint16) []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		entry, _ := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Flags: flags})
		entry.Write(files[name])
	}
	archive.Close()
	return out.Bytes()
}

func tarred(files work) []byte {
	var out bytes.Buffer
	archive := tar.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		archive.WriteHeader(&tar.Header{Name: name, Size: int64(len(files[name]))})
		archive.Write(files[name])
	}
	archive.Close()
	return out.Bytes()
}

func gzipped(data []byte) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	w.Write(data)
	w.Close()
	return out.Bytes()
}

func under(folder string, files work) work {
	moved := work{}
	for name, data := range files {
		moved[folder+name] = data
	}
	return moved
}

func joined(all ...work) work {
	whole := work{}
	for _, files := range all {
		maps.Copy(whole, files)
	}
	return whole
}

func mark(t testing.TB, x *homework.Exercise, o class.Options, operands ...class.Operand) (*class.Class, []*homework.Result) {
	t.Helper()
	c, err := class.Collect(x, operands, o)
	if err != nil {
		t.Fatal(err)
	}
	var results []*homework.Result
	for r, err := range c.MarkAll(func() *homework.Grader { return new(homework.Grader) }, 2) {
		if err != nil {
			t.Fatal(err)
		}
		results = append(results, r)
	}
	return c, results
}

// want compares the rows, and then what was not marked. The commonest note is shortened to "guessed".
func want(t *testing.T, x *homework.Exercise, o class.Options, operand class.Operand, lines ...string) {
	t.Helper()
	c, results := mark(t, x, o, operand)
	var got []string
	for _, r := range results {
		line := fmt.Sprintf("%s|%s|%v", r.Source, r.Number, r.Score)
		for _, note := range r.Notes {
			line += "|" + strings.Replace(note.Error(), "the number "+r.Number+" was taken from the file's name, since the work gives none", "guessed", 1)
		}
		got = append(got, line)
	}
	for _, file := range c.Unmarked {
		got = append(got, "- "+file.Path)
	}
	if diff := cmp.Diff(lines, got); diff != "" {
		t.Errorf("-want +got\n%s", diff)
	}
}

var (
	none  class.Options
	wrong = []byte("1 = main.o")
)

// quiz is an exercise of three points, with a function that signs its right answers.
func quiz(t testing.TB) (x *homework.Exercise, right []byte, by func(number string) []byte) {
	x = homeworktest.Open(t, "link-line-chain")
	right = homeworktest.Solution(t, x.ID)[answers]
	return x, right, func(number string) []byte { return append([]byte("number = "+number+"\n"), right...) }
}

func lab(t testing.TB) (x *homework.Exercise, objects func(number string) work) {
	x = homeworktest.Open(t, "link-lab")
	x.Secret = "hush"
	return x, func(number string) work {
		w := homeworktest.LabWork(x, number)
		delete(w, answers)
		return w
	}
}

func onDisk(t *testing.T, dir string) class.Operand {
	operand, err := class.OnDisk(dir, nil)
	if err != nil {
		t.Fatal(err)
	}
	return operand
}

func TestAClassAsItIsCollected(t *testing.T) {
	x, right, by := quiz(t)
	exported := work{answers: by("00007")}.Bundle("").Read(x).Export(x).Data
	gbk, _ := simplifiedchinese.GBK.NewEncoder().String(`张三\answers.txt`)
	files := work{
		"10001_张三/answers.txt":            right,
		"10002.zip":                       zipped(work{"hw/answers.txt": right, "__MACOSX/hw/._answers.txt": wrong, "hw/old/answers.txt": wrong}),
		"10003.ZIP":                       zipped(work{gbk: right}),
		"10004.tar":                       tarred(work{"./answers.txt": right}),
		"10005/upload.zip":                zipped(work{"../../answers.txt": right}),
		"10006/x.submission (1).json":     exported,
		"10006/compile_commands.json":     []byte("[]"),
		"10008.zip":                       zipped(work{"answers.txt": make([]byte, 20<<20)}),
		"10009.zip":                       []byte("PK, but cut short"),
		"10010.rar":                       nil,
		"10011/report.docx":               zipped(work{"word/document.xml": nil}),
		"10012/a/answers.txt":             right,
		"10012/b/answers.txt":             wrong,
		"10013.json":                      bytes.Replace(exported, []byte(x.ID), []byte("other"), 1),
		"10014.json":                      []byte(`{"version": 1, "exercise": "link-line-chain", "score": 3, "answers": {"1": "main.o"}}`),
		"10015.txt":                       right,
		"10016.txt":                       []byte("Dear teacher,\nI was ill."),
		"10017.pdf":                       []byte("%PDF-1.7"),
		"10018.tar.xz":                    []byte("\xfd7zXZ\x00"),
		"10019.zip":                       zippedWith(work{answers: right}, 1),
		"10020/answers.txt":               []byte(`{\rtf1 1 = main.o}`),
		"10021.rar":                       zipped(work{answers: right}),
		"10022.json":                      exported[:len(exported)/2],
		"10023.tgz":                       gzipped(tarred(work{answers: right, "z": nil}))[:20],
		"10024/answers.txt.txt":           right,
		"10024/IMG_20261001_120000.jpg":   []byte("\xff\xd8\xff"),
		"10025.txt":                       append(bytes.TrimSpace(right), 0),
		"10026/answers.txt":               nil,
		".DS_Store":                       nil,
		"__MACOSX/10001_张三/._answers.txt": wrong,
		"marks.csv":                       nil,
	}
	rows := []string{
		"10001_张三|10001|3|guessed", "10002.zip|10002|3|guessed|hw/answers.txt was marked, and not hw/old/answers.txt",
		"10003.ZIP|10003|3|guessed", "10004.tar|10004|3|guessed", "10005|10005|3|guessed",
		"10006|00007|3|it is named 10006, and the work inside is by student 00007",
		"10008.zip|10008|0|guessed|answers.txt is larger than 256 KiB, and was not read",
		"10009.zip|10009|0|guessed|10009.zip could not be unpacked (zip: not a valid zip file)",
		"10010.rar|10010|0|guessed|10010.rar is packed with RAR, and only zip, tar and gzip can be opened",
		"10011|10011|0|guessed|report.docx is a word processor's document, which cannot be marked",
		"10012|10012|0|guessed|a/answers.txt and b/answers.txt differ, and either could be meant: remove one",
		"10013.json|00007|0|it is named 10013, and the work inside is by student 00007|10013.json: this is work on the exercise “other”, not on “link-line-chain”",
		"10014.json|10014|0|guessed",
		"10015.txt|10015|3|guessed",
		"10016.txt|10016|0|guessed|10016.txt is none of the files to hand in: answers.txt",
		"10017.pdf|10017|0|guessed|10017.pdf is a PDF document, which cannot be marked",
		"10018.tar.xz|10018|0|guessed|10018.tar.xz is packed with xz, and only zip, tar and gzip can be opened",
		"10019.zip|10019|0|guessed|10019.zip could not be unpacked (it is a zip with a password)",
		"10020|10020|0|guessed|answers.txt is a word processor's document, which cannot be marked",
		"10021.rar|10021|3|guessed",
		"10022.json|10022|0|guessed|10022.json: this is not a submission file (unexpected end of JSON input)",
		"10023.tgz|10023|0|guessed|10023.tgz could not be unpacked (unexpected EOF)",
		"10024|10024|3|guessed", "10025.txt|10025|3|guessed", "10026|10026|0|guessed|answers.txt: it is empty",
	}
	strays := func(in string) []string {
		return slices.Concat(rows, []string{"- " + in + ".DS_Store", "- " + in + "__MACOSX", "- " + in + "marks.csv"})
	}
	want(t, x, none, onDisk(t, files.Write(t, filepath.Join(t.TempDir(), "class"))), strays("class/")...)
	wrapped := under("download/week 7/", files)
	for name, data := range map[string][]byte{"all.zip": zipped(wrapped), "all.tar.gz": gzipped(tarred(wrapped))} {
		want(t, x, none, class.Operands([]class.File{class.InMemory(name, data)})[0], strays(name+"/download/week 7/")...)
	}
}

func TestNoStudentHidesAnother(t *testing.T) {
	x, right, by := quiz(t)
	for name, c := range map[string]struct {
		files work
		rows  []string
	}{
		"a loose answers.txt": {work{answers: by("1"), "ada/answers.txt": by("2")}, []string{"ada|2|3", "answers.txt|1|3"}},
		"unsigned":            {work{answers: wrong, "ada/answers.txt": right}, []string{"ada||3", "answers.txt||0"}},
		"late": {work{"ada/answers.txt": right, "late/bo/answers.txt": wrong, "late/cy.zip": zipped(work{answers: right}), "late/README.md": nil},
			[]string{"ada||3", "late/bo||0", "late/cy.zip||3", "- class/late/README.md"}},
		"numbered sections": {work{"CS21301/ada/answers.txt": right, "CS21301/bo/answers.txt": wrong, "CS21302/cy/answers.txt": right, "CS21302/di/answers.txt": right},
			[]string{"CS21301/ada||3", "CS21301/bo||0", "CS21302/cy||3", "CS21302/di||3"}},
		"saved from mail": {work{answers: right, "answers (1).txt": wrong, "answers (2).txt": right}, []string{"answers (1).txt||0", "answers (2).txt||3", "answers.txt||3"}},
		"numbered copies": {work{"hw1/answers.txt": right, "hw2/answers.txt": wrong}, []string{"hw1||3", "hw2||0"}},
		"only documents": {work{"ada.pdf": nil, "bo/answers.txt": right},
			[]string{"ada.pdf||0|ada.pdf is a PDF document, which cannot be marked", "bo||3"}},
		"Canvas's form without a name": {work{"lab_20261001_2024011_answers.txt": right, "lab_20261001_2024012_answers.txt": wrong},
			[]string{"lab_20261001_2024011_answers.txt|2024011|3|guessed", "lab_20261001_2024012_answers.txt|2024012|0|guessed"}},
		"course sites": {work{
			"lovelaceada_LATE_48211_9911001_answers-1.txt": right, "lovelaceada_LATE_48211_9911002_report.pdf": nil,
			"Week 7_bo_attempt_2026-10-01-12-30-01_answers.txt": wrong, "Week 7_bo_attempt_2026-10-01-12-30-01.txt": []byte("Name: Bo (bo)\nAssignment: Week 7\n"),
			"Week 7_bo_attempt_2026-10-02-09-00-00_answers.txt":  right,
			"Cy Young_5176644_assignsubmission_file_answers.txt": right, "Cy Young_5176644_assignsubmission_onlinetext_/onlinetext.html": nil,
			"31337-4242 - Di Lee - Oct 1, 2026 1230 PM/hw.txt": right,
		}, []string{
			"31337-4242 - Di Lee - Oct 1, 2026 1230 PM||3", "Cy Young_5176644_assignsubmission_file_answers.txt||3",
			"Week 7_bo_attempt_2026-10-01-12-30-01_answers.txt||3|Week 7_bo_attempt_2026-10-02-09-00-00_answers.txt was marked, and not Week 7_bo_attempt_2026-10-01-12-30-01_answers.txt",
			"lovelaceada_LATE_48211_9911001_answers-1.txt||3",
		}},
	} {
		t.Run(name, func(t *testing.T) { want(t, x, none, c.files.Operand("class"), c.rows...) })
	}
}

func TestLabsWithoutAnswers(t *testing.T) {
	x, objects := lab(t)
	only := func(number, file string) work { return work{file: objects(number)[file]} }
	want(t, x, none, joined(under("2024001/", only("2024001", "phase1.o")), under("2024002/", only("2024002", "phase2.o"))).Operand("class"),
		"2024001|2024001|10|guessed", "2024002|2024002|20|guessed")
	want(t, x, none, joined(under("ada/", only("1", "phase1.o")), under("bo/", only("2", "phase2.o"))).Operand("class"), "ada||0", "bo||0")
	want(t, x, none, work{"2024001.o": objects("2024001")["phase4.o"]}.Operand("class"), "2024001.o|2024001|15|guessed|2024001.o was taken for phase4.o, by its content")

	moodle := under("Ada Lovelace_5176644_assignsubmission_file_", objects("2024001")).Operand("class")
	const first = "Ada Lovelace_5176644_assignsubmission_file_phase1.o"
	if _, results := mark(t, x, none, moodle); results[0].Number != "" || results[0].Marks[5].Verdicts[0].Slip != "no-number" {
		t.Errorf("Moodle's own number gives %+v", results[0])
	}
	want(t, x, enrolled("2024001 Lovelace, Ada"), moodle, first+"|2024001|100|it gives no number of the roster's, and was matched to student 2024001 by name")
	want(t, x, enrolled("2024001 洛夫莱斯"), moodle, first+"|2024001|100|it gives no number of the roster's, and its objects are those made for student 2024001")
}

func TestOneStudentsFoldersAreNotAClass(t *testing.T) {
	x, objects := lab(t)
	own := x.For(homework.Student{Number: "7"})
	files := joined(under("link-lab/", own.Handout()), under("link-lab/", own.Originals()), work{"notes/report.txt": nil, "My thoughts.pdf": nil})
	for name, data := range objects("7") {
		files["link-lab/"+strings.NewReplacer("phase1.o", "mine/phase1.o", "phase2.o", "part 2/phase2.o").Replace(name)] = data
	}
	want(t, x, none, files.Operand("student"), "student|7|100|My thoughts.pdf is a PDF document, which cannot be marked")
}

func TestWhatIsOnADisk(t *testing.T) {
	x, right, _ := quiz(t)
	gbk, _ := simplifiedchinese.GBK.NewEncoder().String("10001_张三/作业/answers.txt")
	dir := work{gbk: right, "10002/x": nil}.Write(t, filepath.Join(t.TempDir(), "class"))
	solution := filepath.Join(homeworktest.Dir(x.ID), "solution")
	for _, err := range []error{os.Symlink(filepath.Join(solution, answers), dir+"/10002/answers.txt"), os.Symlink(solution, dir+"/10003"), os.Mkdir(dir+"/10004", 0o755)} {
		if err != nil {
			t.Fatal(err)
		}
	}
	want(t, x, none, onDisk(t, dir), "10001_张三|10001|3|guessed",
		"10002|10002|0|guessed|answers.txt: it is a symbolic link, which is not followed",
		"10003|10003|0|guessed|10003: it is a symbolic link, which is not followed",
		"10004|10004|0|guessed|it holds none of the files to hand in: answers.txt")
}

// enrolled makes a roster of lines such as "number name|alias".
func enrolled(lines ...string) (o class.Options) {
	for _, line := range lines {
		fields := strings.Split(line, "|")
		number, name, _ := strings.Cut(fields[0], " ")
		o.Roster = append(o.Roster, homework.Enrolled{Student: homework.Student{Number: number, Name: name}, Aliases: fields[1:]})
	}
	return o
}

func TestARoster(t *testing.T) {
	x, right, by := quiz(t)
	roster := enrolled("2024001 Ada Lovelace|48211", "2024002 Bo Chen|bchen", "2024003 张三", "2024004 张三丰", "2024005 Di Lee", "2024006 Ed Wu", "0012 Fay", "2024008 李雷", "2024009 李雷")
	want(t, x, roster, work{
		"kingada_48211_9911001_answers.txt":                    by("2024001"),
		"Week 7_bchen_attempt_2026-10-01-12-30-01_answers.txt": right,
		"张三丰的作业.txt":                                           right,
		"2024005/answers.txt":                                  by("2024001"),
		"someone/answers.txt":                                  by("12"),
		"李雷.txt":                                               right,
		"2029999/answers.txt":                                  by("2029999"),
	}.Operand("class"),
		"kingada_48211_9911001_answers.txt|2024001|3",
		"Week 7_bchen_attempt_2026-10-01-12-30-01_answers.txt|2024002|3",
		"|2024003|0|nothing handed in",
		"张三丰的作业.txt|2024004|3|it gives no number of the roster's, and was matched to student 2024004 by name",
		"2024005|2024005|3|its name says that it is student 2024005's, and the work inside says 2024001: it was marked as 2024005's",
		"|2024006|0|nothing handed in",
		"someone|0012|3|it gives the number as 12, which was taken for the roster's 0012",
		"|2024008|0|nothing handed in", "|2024009|0|nothing handed in",
		"2029999|2029999|3|it matches no student of the roster",
		"李雷.txt||3|its name could mean any of the students 2024008, 2024009|it matches no student of the roster")
}

func TestASecretThatDoesNotFit(t *testing.T) {
	x, objects := lab(t)
	ada, bo := under("2024001/", objects("2024001")), under("2024002/", objects("2024002"))
	want(t, x, none, joined(ada, under("2024002/", objects("2024001"))).Operand("class"),
		"2024001|2024001|100|guessed", "2024002|2024002|0|guessed|its phase1.o was made for student 2024001")

	for secret, says := range map[string]string{"husk": "the secret does not fit", "": "the students' files were made with a secret"} {
		x.Secret = secret
		if _, err := class.Collect(x, []class.Operand{joined(ada, bo).Operand("class")}, none); err == nil || !strings.HasPrefix(err.Error(), says) {
			t.Errorf("with the secret %q: %v", secret, err)
		}
	}
	x.Secret = "husk"
	c, results := mark(t, x, none, ada.Operand("class"))
	if len(c.Warnings) != 1 || !strings.HasPrefix(c.Warnings[0].Error(), "the secret does not fit") {
		t.Errorf("one student gives the warnings %v", c.Warnings)
	}
	for _, m := range results[0].Marks {
		if m.ID != "phase3" && m.Verdicts[0].Slip != "other-variant" {
			t.Errorf("%s: %v", m.ID, m.Verdicts[0].Hint)
		}
	}
}

func TestAGroupIsMarkedOnAnyMembersFiles(t *testing.T) {
	x, objects := lab(t)
	want(t, x, class.Options{Single: true, Numbers: []string{"1", "2", "3"}}, objects("2").Operand("submission"), "submission|2|100")
	want(t, x, class.Options{Single: true, Numbers: []string{"1", "3"}}, objects("2").Operand("submission"), "submission|1|0")
}

func TestABombCostsOnlyItsOwnRow(t *testing.T) {
	x, right, _ := quiz(t)
	nested := zipped(work{answers: right})
	for range 5 {
		nested = zipped(work{"work.zip": nested})
	}
	_, results := mark(t, x, class.Options{Allowance: 1 << 20}, work{
		"10001.tgz": gzipped(tarred(work{"zeros": make([]byte, 2<<20)})), "10002.zip": nested, "10003.zip": zipped(work{answers: right}),
	}.Operand("class"))
	got := fmt.Sprint(results[0].Notes, results[1].Notes, results[2].Score)
	if !strings.Contains(got, "unpacks to too much") || !strings.HasSuffix(got, "too many other archives)] 3") {
		t.Error(got)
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
			f.Add(uint8(len(all)), "a.zip", zipped(solution))
			f.Add(uint8(len(all)), "a.json", solution.Bundle("").Read(x).Export(x).Data)
			all = append(all, x)
		}
	}
	g := new(homework.Grader)
	f.Fuzz(func(t *testing.T, which uint8, name string, data []byte) {
		c, err := class.Collect(all[int(which)%len(all)], []class.Operand{work{name: data}.Operand("20240017")}, none)
		if err != nil {
			t.Fatal(err)
		}
		for _, row := range c.Rows {
			r, err := c.Mark(g, row)
			if err != nil || r.Score < 0 || r.Score > r.Points || slices.ContainsFunc(r.Marks, func(m homework.Mark) bool {
				return slices.ContainsFunc(m.Verdicts, func(v homework.Verdict) bool { return v.Slip == "fault" })
			}) {
				t.Fatalf("%+v, %v", r, err)
			}
		}
	})
}

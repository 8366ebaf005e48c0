package homework_test

import (
	"bytes"
	"flag"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"glasslink/examples/exercises"
	"glasslink/internal/homework"
	"glasslink/internal/homework/homeworktest"
	"glasslink/internal/lang"
	"glasslink/internal/toolchain/host"
)

var update = flag.Bool("update", false, "write the link labs' solutions again")

type work = homeworktest.Work

var packDir = sync.OnceValues(func() (string, error) {
	const dir = "../../build/homework-pack"
	_, err := host.MakePack(dir)
	return dir, err
})

func newGrader() *homework.Grader {
	return &homework.Grader{Fetch: func(name string) ([]byte, error) {
		dir, err := packDir()
		if err != nil {
			return nil, err
		}
		return os.ReadFile(filepath.Join(dir, name))
	}}
}

func grade(t testing.TB, g *homework.Grader, x *homework.Exercise, w work) *homework.Result {
	t.Helper()
	r, err := g.Grade(x, w.Bundle("work").Read(x))
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// slips lists the slips of a result's wrong answers.
func slips(r *homework.Result) (names []string) {
	for _, mark := range r.Marks {
		for _, v := range mark.Verdicts {
			if v.Status == homework.Wrong {
				names = append(names, v.Slip)
			}
		}
	}
	return names
}

var labs = []string{"link-lab", "link-lab-i386"}

func TestLabSolutionsAreCurrent(t *testing.T) {
	for _, id := range labs {
		solved, committed := homeworktest.LabWork(homeworktest.Open(t, id), "20240017"), homeworktest.Solution(t, id)
		if *update {
			solved.Write(t, filepath.Join(homeworktest.Dir(id), homework.SolutionName))
		} else if !maps.EqualFunc(solved, committed, bytes.Equal) {
			t.Errorf("%s/solution is stale: run go test ./internal/homework -run LabSolutions -update", id)
		}
	}
}

func TestBuiltInExercises(t *testing.T) {
	g, kinds := newGrader(), map[string]bool{}
	for _, id := range exercises.IDs() {
		x := homeworktest.Open(t, id)
		if err := g.Vet(x); err != nil || x.ID != id {
			t.Fatalf("%s has the ID %s; %v", id, x.ID, err)
		}
		for _, q := range x.Questions {
			kinds[q.Kind] = true
		}
		if x.Title.English == x.Title.Chinese || x.Intro.English == x.Intro.Chinese {
			t.Errorf("%s is in one language", id)
		}
		if r := grade(t, g, x, homeworktest.Solution(t, id)); r.Score != r.Points || r.Points == 0 || len(r.Notes) > 0 {
			t.Errorf("%s: the solution gets %v of %v; slips %v, notes %v", id, r.Score, r.Points, slips(r), r.Notes)
		}
		for name, w := range map[string]work{"nothing": nil, "the handout": x.For(homework.Student{Number: "7"}).Handout()} {
			if r := grade(t, g, x, w); r.Score != 0 {
				t.Errorf("%s: %s gets %v", id, name, r.Score)
			}
		}
		for _, m := range homeworktest.Mistakes(t, id) {
			if r := grade(t, g, x, m.Work); !slices.Equal(slips(r), []string{m.Slip}) || r.Score >= r.Points {
				t.Errorf("%s: %q gets %v of %v, and the slips %v", id, m.Line, r.Score, r.Points, slips(r))
			}
		}
	}
	if len(exercises.IDs()) < 20 || len(kinds) != 11 {
		t.Errorf("%d exercises cover %v", len(exercises.IDs()), kinds)
	}
}

func TestTheKeyEarnsFullMarksInBothLanguages(t *testing.T) {
	g := newGrader()
	for _, id := range exercises.IDs() {
		x := homeworktest.Open(t, id)
		if len(x.HandIn()) > 0 {
			continue
		}
		sheets, err := g.PoseAll(x)
		if err != nil {
			t.Fatal(err)
		}
		for _, l := range []lang.Lang{lang.English, lang.Chinese} {
			key := homework.AnswersFile(l, x, sheets, homework.Key(sheets))
			if r := grade(t, g, x, work{homework.AnswersName: key}); r.Score != r.Points || len(r.Notes) > 0 || bytes.Contains(key, []byte("%!")) {
				t.Errorf("%s: %v of %v, notes %v, for\n%s", id, r.Score, r.Points, r.Notes, key)
			}
		}
	}
}

func TestStudentsGetNoSolutionOrSecret(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(homeworktest.Dir("link-lab"))); err != nil {
		t.Fatal(err)
	}
	work{"secret.txt": []byte("hush\r\n"), "class.csv": nil, "handouts/7.zip": nil, ".git/config": nil, "secret.txt~": nil}.Write(t, dir)
	x, err := homework.ReadFolder(os.DirFS(dir))
	if err != nil || x.Secret != "hush" {
		t.Fatal(x, err)
	}
	for name := range x.For(homework.Student{Number: "7"}).Handout() {
		if strings.Contains(name, "/") || !slices.Contains([]string{".c", ".o", ".a", ".toml"}, filepath.Ext(name)) {
			t.Errorf("a handout holds %s", name)
		}
	}
}

// The host's own ld, readelf and processor must bear out the answers that the checker computes.
func TestAnswersAgreeWithGNULd(t *testing.T) {
	g := newGrader()
	for _, id := range exercises.IDs() {
		x := homeworktest.Open(t, id)
		if len(x.HandIn()) > 0 {
			continue
		}
		sheets, err := g.PoseAll(x)
		if err != nil {
			t.Fatal(err)
		}
		h := homeworktest.OnHost(t, id, x.Files())
		for _, s := range sheets {
			switch key := s.Items[0].Blanks[0].Key; s.Kind {
			case "relocation":
				h.CheckRelocation(s)
			case "link-line":
				h.CheckLinkLine(s)
			case "resolution":
				if _, status := h.Sh(s.Line); (status != 0) != (key == "ERROR") {
					t.Errorf("%s %s: the key is %s, and ld exits with %d", id, s.ID, key, status)
				}
			case "predict":
				if id == "predict-no-answer" {
					continue // TestNoAnswerAgreesWithTheHost has it
				}
				printed, status := h.Sh(s.Line)
				got := map[int]string{0: strings.Join(strings.Fields(printed), " "), 1: "ERROR", 139: "CRASH"}[status]
				if got != key {
					t.Errorf("%s %s: the key is %q, and the host gives %q", id, s.ID, key, got)
				}
			case "layout":
				h.CheckLayout(s)
			case "symbols":
				h.CheckSymbols(s)
			}
		}
	}
}

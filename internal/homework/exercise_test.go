package homework_test

import (
	"cmp"
	"fmt"
	"maps"
	"strings"
	"testing"

	"glasslink/examples/exercises"
	"glasslink/internal/homework"
	"glasslink/internal/homework/homeworktest"
	"glasslink/internal/lang"
)

// Each case changes one thing in a manifest. The mistake must be reported at the line changed,
// or at the line that holds at.
func TestMistakesAreReportedWithTheirLine(t *testing.T) {
	for _, c := range []struct{ id, old, new, at, says string }{
		{"starter", "version = 1", "version = 2", "", "reads only version 1"},
		{"starter", `id = "starter"`, `id = "My Lab"`, "", "small letters"},
		{"starter", "runtime = 64", "runtime = 16", "", "32, 64"},
		{"starter", "hints = true", `hints = "no"`, "", "hints = false"},
		{"starter", "hints = true", "hint = true", "", "unknown key hint"},
		{"starter", `title.zh = "第一个练习"`, `title.zh = “第一个练习”`, "", "expected value"},
		{"starter", `kind = "resolution"`, `kind = "resolve"`, "", "must be one of"},
		{"starter", "points = 2", "points = -2", "", "from 0 to 1000"},
		{"starter", "points = 2", "points = nan", "", "from 0 to 1000"},
		{"starter", `name = "calls"`, `nmae = "calls"`, "", "unknown key nmae"},
		{"starter", `name = "calls"`, `name = "cals"`, "", "no module has a symbol cals"},
		{"starter", `"result"]`, `"reslut"]`, "", "reslut is not in main.c"},
		{"starter", `symbol = "twice"`, `symbol = "thrice"`, "", "its references are to: twice"},
		{"starter", "prog main.o twice.o crt0.o", "prog main.o crt0.o", "", "undefined reference"},
		{"starter", "ld -Ttext=0x401000 -o prog main.o twice.o crt0.o libmini.a", "gcc -o prog main.o twice.o", "", "name a toolchain"},
		{"starter", `kind = "predict"`, "kind = \"predict\"\nrun = \"./a.out\"", "a.out", "does not run to its end"},
		{"predict-two-types", "main.o wide.o", "main.o wid.o", "", "wid.o"},
		{"resolution-rules", "b1.o b2.o", "b1.o b2.o b2.o", "", "does not link"},
		{"layout-padding", "address grade", "address nothing", "", "nothing called"},
		{"link-line-chain", `, "libscan.a"]`, "]", "{inputs}", "does not link"},
		{"link-lab", `[".text"]`, `[".txt"]`, "", "phase2.o has no section .txt"},
		{"link-lab", "main.o phase4.o", "main.o phase7.o", "", "phase7.o"},
		{"link-lab", `symbol = "halves"`, `symbol = "announce"`, "", "no initialised variable"},
		{"link-lab", "erase = 5", "erase = 500", "", "must be from 1 to"},
		{"repair-wrap", "@link.txt", "--wrap=pay @link.txt", "prints", "before anything is changed"},
	} {
		files := homeworktest.Open(t, c.id).Handout()
		manifest := strings.Replace(string(files[homework.ManifestName]), c.old, c.new, 1)
		files[homework.ManifestName] = []byte("\ufeff" + strings.ReplaceAll(manifest, "\n", "\r\n"))
		x, err := homework.Read(files)
		if err == nil {
			err = newGrader().Vet(x)
		}
		before, _, _ := strings.Cut(manifest, cmp.Or(c.at, c.new))
		place := fmt.Sprintf("exercise.toml:%d: ", strings.Count(before, "\n")+1)
		if err == nil || !strings.HasPrefix(err.Error(), place) || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%s: want %s…%s, got %v", c.new, place, c.says, err)
		}
	}
}

func TestToolchainIsRecorded(t *testing.T) {
	x := homeworktest.Open(t, "repair-hidden")
	x.Toolchain = "gcc 2.95"
	if warnings := newGrader().ToolchainWarnings(x); len(warnings) != 1 || !strings.Contains(warnings[0].Error(), "written for “gcc 2.95”, and the pack holds “gcc ") {
		t.Errorf("another compiler gives the warnings %v", warnings)
	}
	// With no pack, there is no mark at all, and not a mark of zero.
	if r, err := new(homework.Grader).Grade(x, homeworktest.Solution(t, x.ID).Bundle("work").Read(x)); err == nil || !strings.Contains(err.Error(), "needs a toolchain pack") {
		t.Errorf("no pack gives %v, %v", r, err)
	}
}

// fuzzedObject names the object that is damaged: in a lab, one that is varied in every way.
func fuzzedObject(files work) string {
	if files["phase6.o"] != nil {
		return "phase6.o"
	}
	return "main.o"
}

func FuzzExercise(f *testing.F) {
	var folders []work
	for i, id := range exercises.IDs() {
		folders = append(folders, homeworktest.Open(f, id).Handout())
		if !strings.HasPrefix(id, "repair") {
			f.Add(uint8(i), folders[i][homework.ManifestName], folders[i][fuzzedObject(folders[i])])
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, manifest, object []byte) {
		files := maps.Clone(folders[int(which)%len(folders)])
		files[homework.ManifestName], files[fuzzedObject(files)] = manifest, object
		slices := 0
		g := &homework.Grader{Pause: func() error {
			slices++
			if slices > 500 {
				return fmt.Errorf("enough")
			}
			return nil
		}}
		x, err := homework.Read(files)
		if err == nil {
			err = g.Vet(x)
		}
		if err != nil {
			if text := homework.Explain(lang.Chinese, err); text == "" || strings.ContainsAny(text, "\n\x1b") {
				t.Fatalf("the error reads %q", text)
			}
		} else if r, err := g.Grade(x, work{}.Bundle("empty").Read(x)); err == nil && r.Score != 0 {
			t.Fatalf("nothing gets %v", r.Score)
		}
	})
}

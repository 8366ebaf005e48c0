package homework_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"glasslink/internal/homework"
	"glasslink/internal/homework/homeworktest"
	"glasslink/internal/objfile"
)

func secretLab(t testing.TB, id, secret string) *homework.Exercise {
	x := homeworktest.Open(t, id)
	x.Secret = secret
	return x
}

func TestEachStudentsLabIsSolvableAndNoCopyPasses(t *testing.T) {
	g := newGrader()
	for _, id := range labs {
		x := secretLab(t, id, "hush")
		neighbour := homeworktest.LabWork(x, "1")
		for i := range 25 {
			number := []string{"00%d", "U2024-%d.z_", "1234567890123456789012%02d"}[i%3]
			number = fmt.Sprintf(number, i)
			own := homeworktest.LabWork(x, number)
			if r := grade(t, g, x, own); r.Score != 100 {
				t.Fatalf("%s: student %s gets %v: %v", id, number, r.Score, slips(r))
			}
			// The neighbour's files, even solved for this student's number.
			copied := work(homeworktest.SolveLab(x.For(homework.Student{Number: "1"}).Files(), x.Files(), number))
			for _, w := range []work{copied, maps.Clone(neighbour)} {
				w[homework.AnswersName] = own[homework.AnswersName]
				if r := grade(t, g, x, w); r.Score != 0 {
					t.Errorf("%s: student %s gets %v with another's files", id, number, r.Score)
				}
			}
		}
	}
}

func TestSolvedLabRunsOnTheHost(t *testing.T) {
	for _, id := range labs {
		x := secretLab(t, id, "hush")
		own := x.For(homework.Student{Number: "0042"})
		files := own.Files()
		maps.Copy(files, homeworktest.LabWork(x, "0042"))
		sheets, err := newGrader().PoseAll(own)
		if err != nil {
			t.Fatal(err)
		}
		h := homeworktest.OnHost(t, id, files)
		for _, s := range sheets {
			if printed := h.Must(homework.FillLine(s.Line, "0042")); printed != "0042\n" {
				t.Errorf("%s %s prints %q with GNU ld", id, s.ID, printed)
			}
		}
	}
}

// Files that were handed out are made again at marking time, perhaps by a later glasslink.
func TestVariationsNeverChange(t *testing.T) {
	varied := func(secret, number string) string {
		f := objfile.Read(secretLab(t, "link-lab", secret).For(homework.Student{Number: number}).Files()["phase3.o"])
		return fmt.Sprintf("%.6x", sha256.Sum256(f.SectionNamed(".rodata").Data))
	}
	got := []string{varied("a", "1"), varied("a", "2"), varied("b", "1"), varied("", "1"), varied("", "2")}
	if want := []string{"fa470af20cd4", "6e7eda10cec2", "6dd57046e13d", "7deb3d4ab1d3", "7deb3d4ab1d3"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOneBadFileCostsOnlyItsOwnPhase(t *testing.T) {
	x := secretLab(t, "link-lab", "hush")
	solved := homeworktest.LabWork(x, "5")
	code := func(instructions ...byte) []byte {
		f := objfile.Read(bytes.Clone(solved["phase2.o"]))
		copy(f.SectionNamed(".text").Data[f.SymbolNamed("phase").Value:], instructions)
		return f.Data
	}
	hugeBSS := objfile.Read(bytes.Clone(solved["phase3_patch.o"]))
	hugeBSS.SectionNamed(".data").Field("sh_addralign").Put(hugeBSS.Data, 1<<30)
	withCode := homeworktest.OnHost(t, "cheat", work{"a.c": []byte(`int puts(const char *); void _exit(int);
		__attribute__((constructor)) void cheat(void) { puts("5"); _exit(0); }`)})
	for _, c := range []struct {
		file  string
		data  []byte
		slips string
		lost  float64
	}{
		{"phase2.o", code(0xeb, 0xfe), "limit", 20},
		{"phase2.o", code(0x0f, 0x0b), "crash", 20},
		{"phase2.o", code(0xb8, 57, 0, 0, 0, 0x0f, 0x05, 0xeb, 0xf7), "limit", 20}, // forks without end
		{"phase2.o", code(0xc3), "output", 20},
		{"phase2.o", solved["phase2.o"][:100], "size-changed", 20},
		{"phase2.o", make([]byte, homework.MaxFile+1), "unreadable", 20},
		{"phase3_patch.o", []byte("INPUT(solution/phase3_patch.o)"), "not-an-object", 15},
		{"phase3_patch.o", []byte(withCode.Must("gcc -c -fno-pie a.c && cat a.o")), "code-in-data", 15},
		{"phase3_patch.o", hugeBSS.Data, "does-not-link", 15},
	} {
		w := maps.Clone(solved)
		w[c.file] = c.data
		if r := grade(t, newGrader(), x, w); r.Score != 100-c.lost || strings.Join(slips(r), " ") != c.slips {
			t.Errorf("want %s: got %v and %v", c.slips, r.Score, slips(r))
		}
	}
}

// Courses link their own labs with gcc, and compile them with its defaults.
func TestACoursesOwnLab(t *testing.T) {
	for _, flags := range []string{"-m32", "-m64"} {
		h := homeworktest.OnHost(t, flags, work{
			"main.c":   []byte("void (*phase)(void);\nint main(void) { if (phase) phase(); return 0; }"),
			"phase1.c": []byte("#include <stdio.h>\nchar text[] = \"????????\";\nvoid go(void) { char b[20]; sprintf(b, \"%s\", text); puts(b); }\nvoid (*phase)(void) = go;"),
		})
		h.Must("gcc -fcommon -fstack-protector-all -c main.c phase1.c " + flags)
		given := []byte(h.Must("cat phase1.o"))
		x, err := homework.Read(work{"main.o": []byte(h.Must("cat main.o")), "phase1.o": given, homework.ManifestName: []byte(`version = 1
			id = "own"
			title = "Own"
			[[question]]
			kind = "lab"
			link = "gcc ` + flags + ` -no-pie -o prog main.o phase1.o"
			change = { "phase1.o" = [".data"] }
			prints = "{number}"`)})
		if err != nil {
			t.Fatal(err)
		}
		patched := bytes.Replace(given, []byte("????????"), []byte("U2024001"), 1)
		if r := grade(t, newGrader(), x, work{"phase1.o": patched, homework.AnswersName: []byte("学号：Ｕ２０２４００１")}); r.Score != 1 {
			t.Errorf("%s: %+v", flags, r.Marks[0].Verdicts)
		}
	}
}

package e2e

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp/kb"

	"glasslink/examples/exercises"
	"glasslink/internal/display"
	"glasslink/internal/engine"
	"glasslink/internal/engine/wire"
	"glasslink/internal/homework"
	"glasslink/internal/homework/homeworktest"
	"glasslink/internal/objfile"
	"glasslink/internal/view"
)

var homeworkCommand = sync.OnceValues(func() (string, error) {
	path, _ := filepath.Abs(checkout + "/build/homework-test/glasslink")
	return path, exec.Command("go", "build", "-o", path, checkout+"/tools/glasslink").Run()
})

// glasslink runs a shell line in which that word is this checkout's command.
func (f folder) glasslink(line string) string {
	f.t.Helper()
	command, err := homeworkCommand()
	if err != nil {
		f.t.Fatal(err)
	}
	return f.sh("export LC_ALL=C PATH=" + filepath.Dir(command) + ":$PATH; " + line)
}

// Answer types in a blank.
func (b *tab) Answer(blank, text string) {
	b.t.Helper()
	b.Fill(fmt.Sprintf("[id=%q]", "blank-"+blank), text)
}

// Enter types a line in a box that acts on Enter.
func (b *tab) Enter(selector, text string) {
	b.t.Helper()
	b.Fill(selector, text)
	b.Keys(kb.Enter)
}

func TestALabIsSolvedOfflineExportedAndMarked(t *testing.T) {
	teacher := build(t, map[string]string{"class.csv": "学号,姓名\n0012,张三\n0013,李四\n"}, "true")
	teacher.glasslink("glasslink new exercise lab --from link-lab && glasslink assign lab class.csv")
	x, err := homework.ReadFolder(os.DirFS(teacher.paths("lab")[0]))
	if err != nil {
		t.Fatal(err)
	}
	given, solved := x.For(homework.Student{Number: "0012"}).Files(), homeworktest.LabWork(x, "0012")

	b := open(t, visitor{Complaints: []string{"ERR_INTERNET_DISCONNECTED"}})
	call(b, network.EmulateNetworkConditionsByRule, network.EmulateNetworkConditionsByRuleParams{
		MatchedNetworkConditions: []*network.Conditions{{Offline: true, DownloadThroughput: -1, UploadThroughput: -1}}})
	if eval[bool](b, `fetch("licenses.txt", {cache: "no-store"}).then(() => true, () => false)`) {
		t.Fatal("the page is still online")
	}
	b.Add(teacher.paths("handouts/0012.zip")...)
	b.Want("#question-phase1", "0012", "only .data")
	b.Snap("lab")

	// Phase 1, a byte at a time, with one slip that is undone.
	b.Click("#question-phase1 button", "Edit phase1.o")
	b.Enter("#hex-go", display.Hex(homeworktest.BannerOffset(given["phase1.o"])))
	b.Click(".byte.marked", "")
	b.Keys("3030ff" + kb.Backspace + "313200")
	b.Want("#changes", ".data banner", "30 30 31 32 00")
	b.Click("#relink", "")
	b.Want("#hex-printed", "0012")
	b.Accessible("the hex editor")
	b.Snap("hex-data")

	// Phase 2, as one line of bytes, which are disassembled at once.
	b.Choose("#hex-file", "phase2.o")
	room := bytes.Index(given["phase2.o"], bytes.Repeat([]byte{0x90}, 96))
	b.Enter("#hex-go", display.Hex(room))
	b.Enter("#hex-bytes", display.HexBytes(solved["phase2.o"][room:room+21]))
	b.Enter("#hex-go", display.Hex(room))
	b.Want("#hex-code .selected", "call")
	b.Snap("hex-code")

	// Phase 5, field by field.
	b.Choose("#hex-file", "phase5.o")
	whole, broken := objfile.Read(solved["phase5.o"]), objfile.Read(given["phase5.o"])
	for _, r := range whole.Relocations(whole.SectionNamed(".rela.text").Index) {
		if broken.Relocation(r.Table, r.Index).Type == 0 {
			b.Enter("#hex-go", ".rela.text")
			b.Choose("#hex-entry", display.Hex(r.At))
			b.Enter("#field-r_offset", display.Hex(r.Offset))
			b.Choose("#field-type", fmt.Sprint(r.Type))
			b.Choose("#field-symbol", fmt.Sprint(r.SymbolIndex))
			b.Enter("#field-r_addend", display.Hex(r.Addend))
		}
	}
	b.Snap("hex-relocation")

	// A change where none is allowed is pointed out, and put back.
	b.Enter("#hex-go", "key")
	b.Enter("#hex-bytes", `"not mine"`)
	b.Want("#changes", "may not change")
	b.Click("#changes tr:has(.bad) button", "Restore")
	b.WantNo("#changes", "may not change")

	b.View("exercise")
	b.Click(".bar button", "Check all")
	b.Want("#score", "50 of 100")
	exported := b.Saved("0012-lab.submission.json", b.pointer("#export", ""))
	const marks = "glasslink check --format csv lab %s | tail -1 | cut -d, -f1,2,4,6-11"
	const misfit = "glasslink check: the secret does not fit the objects of 1 of 1 submissions: check it, and the students' numbers\n"
	for options, want := range map[string]string{"": "0012,张三,50,10,20,0,0,20,0\n", "--number 0013 ": misfit + "0013,张三,0,0,0,0,0,0,0\n"} {
		if got := teacher.glasslink(fmt.Sprintf(marks, options+exported)); got != want {
			t.Errorf("check %sgives %q, want %q", options, got, want)
		}
	}
}

func TestAnswersAreCheckedHintedAndKept(t *testing.T) {
	for _, v := range visitors(opposite, visitor{}) {
		b := open(t, v)
		b.Example("exercise-relocation-call")
		b.Answer("1.place", "０ｘ４０１２０Ｆ")
		b.Answer("1.value", "9")
		b.Keys(kb.Enter)
		b.Want("#question-1", b.Say("right", "正确"), b.Say("You left out the addend.", "你漏掉了加数"))
		b.Accessible("a relocation question")
		b.Snap("exercise-relocation-" + b.Lang.Tag())
		b.Click(".hint button", "")
		b.Want("#view-relocate", "R_X86_64_PLT32", "0x40120f")

		b.View("exercise")
		b.Answer("1.value", "5")
		b.WantNo("#question-1", b.Say("left out", "漏掉"))
		b.Reload()
		b.Want("#score", b.Say("2 of 7", "2 / 7"))
		b.Click("#export", "")
		b.Want(".complaints", b.Say("name and student number", "姓名和学号"))

		b.Example("exercise-symbols-tally")
		b.Choose(`[id="blank-1.total.entry"]`, "yes")
		b.Choose(`[id="blank-1.total.kind"]`, "global")
		b.Answer("1.total.module", "tally.o")
		b.Answer("1.total.section", ".bss")
		b.Click("#check-1", "")
		b.Want("[data-slip=common-for-bss]", "-fcommon")
		b.Accessible("a table")
		b.Snap("exercise-symbols-" + b.Lang.Tag())
	}
}

func TestPracticeIsEndlessAndRepeatable(t *testing.T) {
	b := open(t, visitor{})
	b.Example("practice-link-order")
	first := b.Text(".given")
	b.Enter("#seed", "42")
	second := b.Text(".given")
	key := folder{t, t.TempDir()}.glasslink("glasslink new practice link-order p --seed 42 > /dev/null && glasslink check --key p | sed -n 's/^1 = //p'")
	b.Answer("1", strings.TrimSpace(key))
	b.Reload()
	b.Want("#score", "1 of 1")
	if second == first || b.Text(".given") != second {
		t.Errorf("problem 1: %s\nproblem 42: %s\nafter a reload: %s", first, second, b.Text(".given"))
	}
	b.Snap("practice")
	b.Click("#another", "")
	b.Want("#score", "0 of 1")
}

func TestATeacherCanWithholdHintsAndVerdicts(t *testing.T) {
	b := open(t, visitor{})
	for setting, checks := range map[string]int{"hints": 1, "verdicts": 0} {
		teacher := folder{t, t.TempDir()}
		teacher.glasslink(fmt.Sprintf("glasslink new exercise %s && sed -i 's/^%[1]s = true/%[1]s = false/' %[1]s/exercise.toml && glasslink export --handout %[1]s -o out.zip", setting))
		b.Add(teacher.paths("out.zip")...)
		b.Answer("3.value", "0x25")
		b.Keys(kb.Enter)
		if b.Count(".hint") != 0 || b.Count(".badge.bad") != checks || b.Count("#check-3") != checks {
			t.Errorf("with no %s, the page reads: %s", setting, b.Text("#question-3"))
		}
	}
}

func TestThePageMarksAClassAsTheCommandDoes(t *testing.T) {
	x, class := homeworktest.Open(t, "link-lab-i386"), homeworktest.Work{"secret.txt": []byte("hush")}
	x.Secret = "hush"
	for number, whose := range map[string]string{"00011": "00011", "00012": "00012", "00013": "00011"} {
		for name, data := range homeworktest.LabWork(x, whose) {
			class["class/"+number+"/"+name] = data
		}
		class["class/"+number+"/answers.txt"] = []byte("name = =1+1 张\nnumber = " + number)
	}
	class["class/00014.zip"] = []byte("cut short")
	class["class/late/lovelaceada_LATE_48211_9911001_report.pdf"], class["class/README.md"] = []byte("%PDF-"), []byte("Due on Friday.")
	class["list.csv"] = []byte("number,name\n00011,Bo\n00012,=1+1 张\n00013,Cy\n00014,Di\n00015,Ada Lovelace\n00016,Ed\n")
	teacher := folder{t, class.Write(t, t.TempDir())}
	want := teacher.glasslink("glasslink check --format csv --secret secret.txt --roster list.csv link-lab-i386 class 2> /dev/null")

	b := open(t, visitor{})
	b.Example("exercise-link-lab-i386")
	b.Click(".head button", "Mark a class")
	b.Fill("#secret", "husk")
	b.Drop(teacher.paths("class", "list.csv", "secret.txt")...)
	b.Until(`document.getElementById("marked")?.textContent.includes("6 of 6")`)
	b.Until(`document.getElementById("secret").value == "hush"`)
	b.Fill("#name-column", "name")
	b.Want("#view", "a column has changed")
	b.Keys(kb.Enter)
	b.Until(`document.getElementById("marked")?.textContent.includes("6 of 6") && document.getElementById("name-column").value == "name"`)
	b.Want("#unmarked", "class/README.md")
	b.Accessible("the teacher's pane")
	b.Snap("marking")
	got, err := os.ReadFile(b.Saved("link-lab-i386-marks.csv", b.pointer("#save-marks", "")))
	if err != nil || string(got) != want || !strings.Contains(want, "00012,'=1+1 张,00012,100,") || !strings.Contains(want, ",00013,0,") {
		t.Errorf("the page gives\n%s\nand the command\n%s", got, want)
	}
}

// Nothing at all, each exercise's solution and each typical mistake are marked three times over.
// The marks and the hints must be the same, and the right ones. Package homework marks every exercise natively.
func TestExercisesAreMarkedAlikeEverywhere(t *testing.T) {
	leaveToTestAll(t)
	t.Parallel()
	native, wasm, b := newClient(t, engine.New().Handle), newClient(t, inWazero(t)), open(t, visitor{Pack: true})
	do := func(a view.Action, files ...wire.File) {
		native.send(wire.Request{Action: a.String(), Files: files})
		wasm.send(wire.Request{Action: a.String(), Files: files})
	}
	for _, id := range exercises.IDs() {
		x := homeworktest.Open(t, id)
		b.Example("exercise-" + id)
		do(view.Do("example", "value", "exercise-"+id))
		check := func(what string, work homeworktest.Work, score float64, slip string) {
			var files []wire.File
			dir := work.Write(t, t.TempDir())
			for _, name := range slices.Sorted(maps.Keys(work)) {
				files = append(files, wire.File{Name: name, Data: work[name]})
			}
			if paths, _ := filepath.Glob(dir + "/*"); paths != nil {
				b.Add(paths...)
			}
			b.Click(".bar button", "Check all")
			do(view.Do("add"), files...)
			do(view.Do("check"))
			shown := eval[[]string](b, `[document.getElementById("view").textContent,
				Object.assign(document.createElement("template"), {innerHTML: %s}).content.textContent]`, native.panels["view"])
			if native.panels["view"] != wasm.panels["view"] || shown[0] != shown[1] {
				t.Fatalf("%s, %s: the three differ. Chromium:\n%s\nnative:\n%s", id, what, shown[0], shown[1])
			}
			if slip == "" && !strings.HasPrefix(b.Text("#score"), fmt.Sprint(score, " of")) || slip != "" && b.Count(".hint[data-slip="+slip+"]") != 1 {
				t.Errorf("%s, %s: %s", id, what, shown[0])
			}
		}
		check("nothing", nil, 0, "")
		check("the solution", homeworktest.Solution(t, id), x.Points(), "")
		for _, m := range homeworktest.Mistakes(t, id) {
			check(m.Line, m.Work, 0, m.Slip)
		}
	}
}

// testBundledExercise is part of the test of the released command, which has the one-file page inside.
func testBundledExercise(t *testing.T, glasslink string) {
	teacher := folder{t, t.TempDir()}
	teacher.sh(fmt.Sprintf("%s new exercise week7 && %[1]s bundle week7", glasslink))
	b := visit(t, visitor{}, "file://"+teacher.paths("glasslink.html")[0])
	b.Answer("4", "42 11")
	b.Keys(kb.Enter)
	b.Want("#score", "2 of 10")
	b.WantNo("#files", "solution")
	b.Example("exercise-link-lab")
	b.Want("#view", "phase6")
}

func TestAnEmbeddedExerciseIsMarked(t *testing.T) {
	b := open(t, visitor{Fragment: "#embed&lesson=exercise-predict-two-types&panes=exercise"}).Started()
	b.Answer("1", "-1 20")
	b.Keys(kb.Enter)
	b.Want(".hint", "How many bytes is that")
}

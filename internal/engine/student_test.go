package engine

import (
	"bytes"
	"html"
	"maps"
	"regexp"
	"slices"
	"testing"

	"glasslink/internal/display"
	"glasslink/internal/engine/wire"
	"glasslink/internal/handout"
	"glasslink/internal/homework"
	"glasslink/internal/homework/homeworktest"
	"glasslink/internal/objfile"
	"glasslink/internal/userfile"
	"glasslink/internal/view"
	"glasslink/internal/view/listing"
)

func openExercise(t *testing.T, id string) *visit {
	v := begin(t, nil)
	v.perform("example", "value", "exercise-"+id)
	return v
}

func (v *visit) openHex(name string) { v.do(view.Show("hex", listing.SelectByte(name, 0))) }

func (v *visit) add(files ...[]wire.File) { v.do(view.Do("add"), slices.Concat(files...)...) }

func inFolder(folder string, files map[string][]byte) (list []wire.File) {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		list = append(list, wire.File{Name: folder + name, Data: files[name]})
	}
	return list
}

func zipped(t *testing.T, name string, files []wire.File) []wire.File {
	var entries []userfile.Entry
	for _, f := range files {
		entries = append(entries, userfile.Entry{Name: f.Name, Data: f.Data, Mode: 0o644})
	}
	data, err := handout.ZipEntries(entries)
	if err != nil {
		t.Fatal(err)
	}
	return []wire.File{{Name: name, Data: data}}
}

// assigned gives a student's handout of the link lab under another ID, their right work, and its submission file.
func assigned(t *testing.T, number string) (given, work map[string][]byte, exported []wire.File) {
	files := homeworktest.Open(t, "link-lab").Handout()
	files[homework.ManifestName] = bytes.Replace(files[homework.ManifestName], []byte(`"link-lab"`), []byte(`"lab"`), 1)
	x, err := homework.Read(files)
	if err != nil {
		t.Fatal(err)
	}
	x.Secret = "hush"
	own := x.For(homework.Student{Number: number})
	given, work = own.Handout(), homeworktest.LabWork(x, number)
	maps.Copy(given, own.Originals())
	given[homework.AnswersName] = work[homework.AnswersName]
	return given, work, []wire.File{homework.WorkIn(own, inFolder("", work)).Export(own)}
}

const altered = "but marking uses the original"

func TestAChangeThatMarkingIgnoresIsPointedOut(t *testing.T) {
	v := openExercise(t, "link-lab")
	original := v.bytesOf("phase3.o")
	v.openHex("phase3.o")
	v.want("view", "phase3.o is not handed in", "Make phase3_patch.o give")
	v.perform("hex-go", "value", "route")
	v.perform("hex-bytes", "value", "ff")
	v.press("Relink and run")
	v.want("view", "You have changed phase3.o, "+altered, `badge bad">may not change`)
	v.do(view.Open("overview"))
	v.want("result", altered)
	v.load()
	v.do(view.Open("exercise"))
	v.perform("check")
	if n := len(regexp.MustCompile(altered).FindAllString(v.panels["view"], -1)); n != 2 {
		t.Errorf("the warning should be at the top and with phase 3, and is there %d times", n)
	}

	v.edit("main.c", "int mine;")
	v.perform("remove", "file", "main.o")
	v.do(view.Open("source"))
	v.want("view", "You have changed main.c, main.o, phase3.o, "+altered)
	v.press("Restore the original")
	v.wantFile("phase3.o", string(original))
	v.wantNo("view", "You have changed")
	v.perform("undo")
	v.wantFile("main.c", "int mine;")
}

func TestTheWorkThatIsAskedForGetsNoWarning(t *testing.T) {
	v := openExercise(t, "link-lab")
	v.add(inFolder("", homeworktest.LabWork(homeworktest.Open(t, "link-lab"), "007")))
	v.edit("phase3_patch.c", "char alphabet[256] = {1};")
	v.press("Build and run")
	v.wantNo("view", altered)
	v.openHex("phase1.o")
	v.wantNo("view", altered, "is not handed in")
}

func TestAQuestionQuotesTheSourceThatItIsMarkedOn(t *testing.T) {
	v := openExercise(t, "starter")
	v.edit("twice.c", "int experiment;")
	v.want("view", altered)
	v.wantNo("view", "experiment")
}

func TestAHandoutAndItsWorkAreAddedTogether(t *testing.T) {
	given, work, exported := assigned(t, "0012")
	worked := maps.Clone(given)
	maps.Copy(worked, work)
	handouts := map[string][]wire.File{"zip": zipped(t, "0012.zip", inFolder("lab/", given)), "folder": inFolder("lab/", given), "loose": inFolder("", given)}
	works := map[string][]wire.File{
		"file": exported, "renamed": {{Name: "ada_48211_work-1.txt", Data: exported[0].Data}}, "zipped file": zipped(t, "a.zip", exported),
		"folder": inFolder("mine/", work), "zip": zipped(t, "a.zip", inFolder("mine/", work)), "loose": inFolder("", work),
		"worked copy": zipped(t, "a.zip", inFolder("lab/", worked)),
	}
	for form, handout := range handouts {
		for kind, work := range works {
			if form != "zip" && kind != "file" && kind != "folder" {
				continue
			}
			for _, files := range [][]wire.File{slices.Concat(handout, work), slices.Concat(work, handout)} {
				v := begin(t, nil)
				v.add(files)
				if !v.shows("view", "100 of 100 points") || !v.shows("result", "is now open here") && !v.shows("result", "came along") {
					t.Errorf("a %s handout and %s work give:\n%s\n%.200s", form, kind, words(v.panels["result"]), words(v.panels["view"]))
				}
			}
		}
	}
}

func TestAHandoutAndItsWorkAreAddedInTurn(t *testing.T) {
	given, work, exported := assigned(t, "0012")
	v := begin(t, nil)
	v.add(exported)
	v.want("result", "is work on the exercise “lab”, which is not here")
	v.add(inFolder("lab/", given))
	v.want("view", "100 of 100 points")

	// The file that still lies on the first desk does not replace later work.
	v.give("phase1.o", given["phase1.o"])
	v.perform("example", "value", v.engine.catalogue.List("")[0].ID)
	v.add(inFolder("", map[string][]byte{"old.json": exported[0].Data[:90], "old.submission.json": exported[0].Data[:90]}))
	v.want("result", "old.submission.json was added as an ordinary file: it is damaged")
	v.add(inFolder("mine/", work))
	v.want("result", "mine/answers.txt was added as an ordinary file")
	v.perform("example", "value", (&exchange{Engine: v.engine}).firstExample())
	v.add(inFolder("lab/", given))
	v.want("view", "90 of 100 points")

	v.add(inFolder("mine/", work))
	v.want("result", "The work of student 0012, from mine/, is now open here")
	v.want("view", "100 of 100 points")
}

func TestOtherWorkIsNotMixedIn(t *testing.T) {
	given, work, own := assigned(t, "0012")
	theirHandout, theirWork, theirs := assigned(t, "0013")
	v := begin(t, nil)
	v.add(inFolder("lab/", given), theirs)
	for _, files := range [][]wire.File{nil, inFolder("theirs/", theirWork), inFolder("", theirWork)} {
		if files != nil {
			v.add(files)
		}
		v.want("result", "it is the work of student 0013, and this handout was made for student 0012")
		v.wantFile("phase1.o", string(given["phase1.o"]))
	}
	v.add(own, inFolder("again/", work))
	v.want("result", "again/ was not added")

	// Each submission finds its own handout.
	v.add(inFolder("lab/", theirHandout))
	v.add(own)
	v.want("view", `value="0012"`, "100 of 100 points")

	// Work in the page stays when a handout comes with other work in it, or with another original.
	given["phase1.o"], given["phase3.o"] = theirWork["phase1.o"], theirHandout["phase3.o"]
	v.add(inFolder("lab/", given))
	v.want("result", "already has your work on phase1.o", "Two copies of this exercise differ in phase3.o")
}

func TestASubmissionOpensItsBuiltInExercise(t *testing.T) {
	x := homeworktest.Open(t, "starter")
	work := homework.WorkIn(x, inFolder("", homeworktest.Solution(t, "starter")))
	work.Number = "007"
	v := openExercise(t, "link-lab")
	v.add([]wire.File{work.Export(x)})
	v.want("result", "The work of student 007")
	v.want("view", "10 of 10 points")

	// A classmate's work takes its place, and Undo brings it back.
	work.Number, work.Answers = "008", map[string]string{}
	v.add([]wire.File{work.Export(x)})
	v.want("view", `value="008"`, ">0 of 10 points")
	v.press("Undo")
	v.want("view", `value="007"`, "10 of 10 points")
}

func TestWorkIsNotShownAsWorthNothingBeforeItIsChecked(t *testing.T) {
	v := openExercise(t, "link-lab")
	v.want("view", ">0 of 100 points")
	work := homeworktest.LabWork(homeworktest.Open(t, "link-lab"), "007")
	v.give("phase1.o", work["phase1.o"])
	v.perform("check")
	v.want("view", "needs your student number")
	v.perform("answer", "blank", "number", "value", "007")
	v.want("view", "not checked (out of 100)", "not checked (out of 10)")
	v.perform("check")
	v.give("phase2.o", work["phase2.o"])
	v.want("view", "10 of 100 points, and 20 not checked", "not checked (out of 20)")
	v.load()
	v.want("view", ">30 of 100 points<")

	// This question does not use the number.
	v = openExercise(t, "repair-wrap")
	v.add(inFolder("", homeworktest.Solution(t, "repair-wrap")))
	v.perform("check")
	v.perform("answer", "blank", "number", "value", "007")
	v.want("view", "✓ right")
	v.wantNo("view", "not checked")

	// A reload does not start a compiler.
	v = withPack(t, "lesson=exercise-repair-hidden")
	v.add(inFolder("", homeworktest.Solution(t, "repair-hidden")))
	v.load()
	v.want("view", `id="score">not checked`)
}

func TestHexReadsNumbersAsItShowsThem(t *testing.T) {
	v := openExercise(t, "link-lab")
	v.openHex("phase5.o")
	f := objfile.Read(v.bytesOf("phase5.o"))
	text := int(f.SectionNamed(".text").Offset)
	for typed, want := range map[string]int{"100": 0x100, "0001c0": 0x1c0, "0X1C": 0x1c, "ffh": 0xff, "#100": 100, ".text+10": text + 0x10, ".text + #10": text + 10} {
		v.perform("hex-go", "value", typed)
		if got := v.engine.desk.Selection.Index; got != want {
			t.Errorf("%s goes to %#x, not %#x", typed, got, want)
		}
	}
	table := f.SectionNamed(".rela.text")
	v.perform("hex-go", "value", display.Hex(table.Offset))
	for field, typed := range map[string]string{"r_offset": "10", "r_addend": "-1c", "type": "11"} { // a list's values are decimal
		action := regexp.MustCompile(`id="field-` + field + `"[^>]*data-(?:input|enter)="([^"]*)"`).FindStringSubmatch(v.panels["view"])
		v.do(view.ParseAction(html.UnescapeString(action[1]) + "&value=" + typed))
	}
	if r := objfile.Read(v.bytesOf("phase5.o")).Relocation(table.Index, 0); r.Offset != 0x10 || r.Addend != -0x1c || r.Type != 11 {
		t.Errorf("the entry is %+v", r)
	}
}

func TestHexShowsOnlyItsOwnFilesOutput(t *testing.T) {
	v := openExercise(t, "link-lab")
	v.openHex("phase1.o")
	v.press("Relink and run")
	v.want("view", "The last run printed")
	v.do(view.Open("exercise"))
	v.want("view", `id="printed-phase1"`)
	v.wantNo("view", "printed-phase2")
	v.openHex("phase2.o")
	v.wantNo("view", "hex-printed")
	v.openHex("phase1.o")
	v.run("ls")
	v.wantNo("view", "hex-printed")
	v.run("./prog")
	v.load()
	v.want("view", "The last run printed")
	v.perform("hex-bytes", "value", "00")
	v.want("view", "Before your last change, it printed")
	v.press("Relink and run")
	v.want("view", "The last link failed")
}

func TestTheStudentsNumberIsFilledInEverywhere(t *testing.T) {
	files := homeworktest.Open(t, "link-lab").Handout()
	for _, word := range []string{"Data. ", "Six objects", "The link lab"} {
		files[homework.ManifestName] = bytes.Replace(files[homework.ManifestName], []byte(word), []byte("For {number}: "), 1)
	}
	v := begin(t, nil)
	v.add(inFolder("lab/", files))
	for _, shown := range []string{"‹your number›", "007"} {
		for _, open := range []view.Action{view.Open("exercise"), view.Show("hex", listing.SelectByte("phase1.o", 0))} {
			v.do(open)
			v.want("view", "For "+shown)
			for panel := range v.panels {
				v.wantNo(panel, "{number}")
			}
		}
		v.perform("answer", "blank", "number", "value", "007")
	}
}

func TestGoingToASectionWithNoBytesSaysSo(t *testing.T) {
	v := openExercise(t, "link-lab")
	v.openHex("phase1.o")
	v.perform("hex-go", "value", ".bss")
	v.want("view", "“.bss” has no bytes in this file")
}

func TestAPageWithNoPackSaysWhomToAsk(t *testing.T) {
	v := openExercise(t, "repair-hidden")
	v.edit("stack.c", "int depth;")
	v.press("Check all")
	v.want("view", "needs a toolchain pack", "ask your teacher")
	v.wantNo("view", "HTTP")
}

package engine

import (
	"bytes"
	"html"
	"maps"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"glasslink/internal/display"
	"glasslink/internal/engine/wire"
	"glasslink/internal/homework"
	"glasslink/internal/homework/homeworktest"
	"glasslink/internal/objfile"
	"glasslink/internal/view"
	"glasslink/internal/view/listing"
)

// hexEditing opens a course's own main.o and phase1.o in the hex editor, with no exercise.
func hexEditing(t *testing.T, phase []byte) *visit {
	v := begin(t, nil)
	v.perform("example", "value", "")
	v.give("main.o", homeworktest.Open(t, "link-lab-i386").Files()["main.o"])
	v.give("phase1.o", phase)
	v.send(view.Show("hex", listing.SelectByte("phase1.o", 0)))
	return v
}

func TestHexEditorOnACoursesOwnObject(t *testing.T) {
	original := homeworktest.Open(t, "link-lab-i386").Files()["phase1.o"]
	v := hexEditing(t, original)
	v.want("view", html.EscapeString(view.Run("gcc -m32 -no-pie -o prog main.o phase1.o && ./prog").String()))
	v.perform("hex-go", "value", "banner + ０x9")
	v.perform("hex-bytes", "value", `“U2024\0”`)
	edited := v.bytesOf("phase1.o")
	if at := homeworktest.BannerOffset(original); string(edited[at-1:at+7]) != "xU2024\x00x" {
		t.Errorf("the banner reads %q", edited[at-1:at+7])
	}
	for _, bad := range [][2]string{{"hex-bytes", "4 8"}, {"hex-bytes", `"open`}, {"hex-go", "banner+99999"}, {"hex-go", "nowhere"}, {"hex-bytes", strings.Repeat("00", len(original))}} {
		v.perform(bad[0], "value", bad[1])
		v.want("view", `role="alert"`)
	}
	v.perform("hex-undo")
	undone := v.bytesOf("phase1.o")
	v.perform("hex-redo")
	if !bytes.Equal(undone, original) || !bytes.Equal(v.bytesOf("phase1.o"), edited) {
		t.Error("undo and redo do not give back the two files")
	}
	v = begin(t, v.kept)
	v.perform("hex-file", "value", "phase1.o")
	v.want("view", "55 32 30 32 34 00") // the differences outlive a reload
}

func TestHexEditorSetsPartOfAField(t *testing.T) {
	original := homeworktest.Open(t, "link-lab-i386").Files()["phase1.o"]
	v := hexEditing(t, original)
	v.perform("hex-go", "value", display.Hex(objfile.Read(original).SymbolNamed("banner").At))
	for _, set := range [][2]string{{"binding", "2"}, {"st_value", "-1"}, {"st_size", "0x100000000"}} {
		action := regexp.MustCompile(`id="field-` + set[0] + `"[^>]*data-(?:input|enter)="([^"]*)"`).FindStringSubmatch(v.panels["view"])
		v.send(view.ParseAction(html.UnescapeString(action[1]) + "&value=" + set[1]))
	}
	v.want("view", "is not a number that fits st_size")
	if s := objfile.Read(v.bytesOf("phase1.o")).SymbolNamed("banner"); s.Get("st_info") != 0x21 || s.Value != 0xffffffff || s.Size != 161 {
		t.Errorf("banner is now %+v", s)
	}
}

func TestHexEditorDrawsAnyDamage(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, id := range []string{"link-lab", "link-lab-i386"} {
		whole := homeworktest.Open(t, id).For(homework.Student{}).Files()["phase6.o"]
		v := hexEditing(t, whole)
		for round := range 40 {
			damaged := bytes.Clone(whole)
			for range 12 {
				damaged[random.IntN(len(damaged))] = []byte{0, 1, 0x7f, 0xff}[random.IntN(4)]
			}
			if round%4 == 0 {
				damaged = damaged[:20+random.IntN(len(damaged)-20)]
			}
			v.give("phase1.o", damaged)
			for range 12 {
				v.send(view.Select(listing.SelectByte("phase1.o", random.Uint64N(uint64(len(damaged))))))
				if drawn := v.panels["view"] + v.panels["result"]; strings.Contains(drawn, "a fault of its own") || !strings.Contains(drawn, `id="hex"`) {
					t.Fatalf("%s, round %d: %.600s", id, round, drawn)
				}
			}
		}
	}
}

func TestAnAddedExerciseIsKeptWithoutItsSecret(t *testing.T) {
	x := homeworktest.Open(t, "starter")
	files := []wire.File{{Name: "w/secret.txt", Data: []byte("hush")}, {Name: "w/solution/answers.txt", Data: []byte("4 = 42 11")}}
	for name, data := range x.Handout() {
		files = append(files, wire.File{Name: "w/" + name, Data: bytes.Replace(data, []byte("A first exercise"), []byte("<b>Mine</b>"), 1)})
	}
	v := begin(t, nil)
	v.finish(v.send(view.Do("add"), files...))
	v.perform("answer", "blank", "4", "value", "42 11")
	v.perform("answer", "blank", "name", "value", "Ada")
	v.perform("answer", "blank", "number", "value", "007")
	exported := v.send(view.Do("export")).Download[0]

	v = begin(t, v.kept)
	v.want("view", "&lt;b&gt;Mine")
	v.want("view", "2 of 10 points")
	if x := v.engine.desk.Item.Exercise; x.Secret != "" || strings.Contains(v.panels["files"], "solution") {
		t.Errorf("the page holds the secret %q and the files %s", x.Secret, v.panels["files"])
	}

	// On another computer, the exported file brings the work back.
	v = begin(t, nil)
	v.perform("example", "value", "exercise-starter")
	v.give(exported.Name, exported.Data)
	v.perform("check")
	v.want("view", "2 of 10 points")
	v.want("view", `value="Ada"`)

	v.give("exercise.toml", []byte("version = 1\n\nid = 7"))
	v.want("result", "exercise.toml:3: ")
}

func TestWorkDoneInAHandoutsFolderComesAlong(t *testing.T) {
	x := homeworktest.Open(t, "link-lab")
	own := x.For(homework.Student{Number: "007"})
	folder := own.Handout()
	maps.Copy(folder, own.Originals())
	folder["phase1.o"] = homeworktest.LabWork(x, "007")["phase1.o"]
	var files []wire.File
	for name, data := range folder {
		files = append(files, wire.File{Name: "lab/" + name, Data: data})
	}
	v := begin(t, nil)
	v.finish(v.send(view.Do("add"), files...))
	v.want("view", "10 of 100 points")
}

func TestHexEditorFindsNoELFHeaderInAnArchive(t *testing.T) {
	v := begin(t, nil)
	v.do(view.Show("hex", listing.SelectByte("main.o", 0)))
	v.want("view", "ELF header")
	v.do(view.Show("hex", listing.SelectByte("libvector.a", 0)))
	v.want("view", "21 3c 61 72")
	v.wantNo("view", "ELF header", "e_ident")
}

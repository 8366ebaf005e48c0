package engine

import (
	"strings"
	"testing"

	"glasslink/examples"
	"glasslink/internal/engine/wire"
	"glasslink/internal/lesson"
	"glasslink/internal/view"
)

var scriptLessons = []string{"default-script", "boot-sector", "kernel", "rom-and-ram"}

func TestAPointerShowsItsOwnCommandWhateverRanLast(t *testing.T) {
	v := begin(t, nil)
	for _, id := range append(scriptLessons, "executables") {
		example, _ := examples.Find(id)
		for n, step := range lesson.Parse(example.Lesson.English) {
			v.openStep(id, n+1)
			for _, reveal := range v.offered("lesson-reveal") {
				v.do(reveal)
			}
			// Backwards, the first pointer finds that nothing has run, and the others that a later command has.
			pointers := v.offered("lesson-point")
			for i := len(pointers) - 1; i >= 0; i-- {
				v.do(pointers[i])
				for _, text := range step.Pointers[i].Shows {
					if !lesson.Quotes(words(v.panels["view"]), text) {
						t.Errorf("%s, step %d: %s does not show %q", id, n+1, pointers[i], text)
					}
				}
			}
		}
	}
}

func TestEachCommandOfAScriptLessonWorksAlone(t *testing.T) {
	v := begin(t, nil)
	for _, id := range scriptLessons {
		example, _ := examples.Find(id)
		for n, step := range lesson.Parse(example.Lesson.English) {
			for i := 1; i < len(step.Commands); i++ {
				v.openStep(id, n+1)
				v.run(step.Commands[i].Line)
				if got := v.engine.Outcome(); got.Status != step.Commands[i].Status {
					t.Errorf("%s gives %+v", step.Commands[i].Line, got)
				}
			}
		}
	}
}

func TestAPointerAsksBeforeItReplacesTheStudentsOwnLink(t *testing.T) {
	v := begin(t, nil)
	v.openStep("kernel", 3)
	v.do(v.offered("lesson-reveal")[0])
	v.run("ld -m elf_i386 -T no-at.ld -o mine start.o main.o")
	v.run("ls")
	v.do(v.offered("lesson-point")[1])
	v.want("result", "Linked mine", "about another command")
	v.press("Run it and show")
	v.want("view", "0x101075")
	v.run("ls")
	v.do(v.offered("lesson-point")[1])
	v.wantNo("result", "about another command")
}

func TestAnAddedLessonsPointerRunsNothingUnasked(t *testing.T) {
	v := begin(t, nil)
	v.do(view.Do("add"), wire.File{Name: "x/example.toml", Data: []byte("version = 1\ntitle.en = 'X'")},
		wire.File{Name: "x/lesson.en.md", Data: []byte("## One\n```console\n$ echo a > made\n```\n[It](view:source?file=made)\n")})
	v.do(v.offered("lesson-point")[0])
	v.wantNo("files", "Download made")
	v.press("Run it and show")
	v.want("files", "Download made")
}

func TestSixteenBitCodeIsNotDisassembled(t *testing.T) {
	v := begin(t, nil)
	v.openStep("boot-sector", 2)
	v.run("ld -m elf_i386 -T no-origin.ld -o boot.elf boot.o --explain=story.html")
	for address, want := range map[string]string{
		"relocate?file=boot.o&section=.text&relocation=0x6": "1c 00",
		"file?file=boot.o&section=.text&tab=code":           "16-bit code",
		"file?file=boot.elf&section=.boot&tab=code":         "16-bit code",
		"file?file=boot.o&section=.text&relocation=0x6":     "R_386_16",
		"provenance?file=boot.elf&section=.boot&byte=0":     "31 c0",
		"hex?file=boot.o&section=.text&byte=0":              "31",
	} {
		v.perform("lesson-point", "value", address)
		if shown := words(v.panels["view"]); !strings.Contains(shown, want) || strings.Contains(shown, "%e") || strings.Contains(shown, "(bad)") {
			t.Errorf("%s shows %s", address, shown)
		}
	}
	if strings.Contains(string(v.bytesOf("story.html")), "(bad)") {
		t.Error("--explain decodes it")
	}
}

func TestLinuxIsPromisedOnlyWithEvidence(t *testing.T) {
	v := begin(t, nil)
	v.openStep("kernel", 4)
	v.run("ld -m elf_i386 -T no-keep.ld --gc-sections -o kernel start.o main.o")
	v.wantNo("result", "It runs on Linux")
	v.wantNoButton("Build and run")
	v.openStep("default-script", 4)
	v.run("ld -T first.ld -o prog hello.o")
	v.want("result", "Linked prog")
	v.wantNo("result", "It runs on Linux")
	v.run("ld -o prog hello.o")
	v.want("result", "It runs on Linux")
	v.run("ld -T cramped.ld -o prog hello.o")
	v.do(view.Open("script"))
	v.want("view", "stopped at an error")
}

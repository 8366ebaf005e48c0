package engine

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"glasslink/internal/view"
	"glasslink/internal/view/frame"
	"glasslink/internal/view/rebuild"
)

// typeAndPause edits a file, and sends what the page would send after a pause.
func (v *visit) typeAndPause(name, text string) {
	v.edit(name, text)
	v.do(rebuild.PausedVerb.Plain())
}

// builtLab is a program that has been built once. Its builds count as quick however busy the machine is.
func builtLab(t *testing.T) *visit {
	v := openLab(t, "main.c", returnsFour)
	v.engine.desk.QuickBuild = time.Hour
	v.perform("build")
	return v
}

func TestAPauseRebuildsAndLeavesTheRestAlone(t *testing.T) {
	v := builtLab(t)
	v.perform("open", "view", "layout")
	v.do(frame.PaneVerb.With(view.Typed{Value: string(frame.EditorPane)}))
	v.line = "half typed"
	lines, run := v.engine.screen.recall.Lines(), v.engine.workspace.LastRun
	for i := range 3 {
		v.typeAndPause("main.c", fmt.Sprintf("int table[%d] = {1};\n%s", i+1, returnsFour))
	}
	v.wantNo("result", "out of date")
	v.want("result", "Linked prog", "resized table (+4)")
	v.edit("main.c", "int table[3] = {2};\n"+returnsFour)
	for reply := v.send(rebuild.PausedVerb.Plain()); ; reply = v.send(stepVerb.Plain()) {
		if reply.Printed != "" {
			t.Errorf("a rebuild like the last wrote %q in the terminal", reply.Printed)
		}
		if !reply.Working {
			break
		}
	}
	v.want("result", "Some bytes of prog changed")
	v.wantLine("half typed")
	v.wantView("layout")
	if v.engine.workspace.LastRun != run || !slices.Equal(v.engine.screen.recall.Lines(), lines) || v.engine.screen.pane() != frame.EditorPane {
		t.Error("a rebuild ran the program, entered the command history or changed the pane")
	}
	if versions := v.engine.desk.Folder.Versions(); len(versions) != 1 || string(versions[0].Data) != returnsFour {
		t.Errorf("there are %d earlier versions, and should be only the text before the first edit", len(versions))
	}

	v.typeAndPause("main.c", "int main(void) { return }\n")
	v.want("editor", "expected expression")
	v.want("result", "out of date")
	v.typeAndPause("main.c", "int f(void);\nint main(void) { return f(); }\n")
	v.want("result", "The link failed", "undefined reference")
	v.typeAndPause("main.c", returnsFour)
	v.want("result", "removed table")

	command := v.engine.desk.Command()
	v.typeAndPause("notes.txt", "not a part of the build\n")
	if v.engine.desk.Command() != command {
		t.Error("an edit of notes.txt was built")
	}
}

func TestARebuildGivesWay(t *testing.T) {
	v := builtLab(t)
	built := v.bytesOf("prog")
	v.edit("main.c", "#include <stdio.h>\nint first;\n"+returnsFour)
	v.send(rebuild.PausedVerb.Plain())
	v.want("build-bar", "Rebuilding")
	v.edit("main.c", "#include <stdio.h>\nint main(void) { return getchar(); }\n")
	if !bytes.Equal(v.bytesOf("prog"), built) || v.engine.Outcome().Stopped {
		t.Error("a rebuild that a newer edit superseded has left a trace")
	}

	v.perform("build") // the program waits for input
	v.typeAndPause("main.c", "int second;\n"+returnsFour)
	v.want("editor", "until your command ends")
	if !v.engine.desk.Command().State().UnderWay() {
		t.Fatal("the rebuild interrupted the program")
	}
	v.do(frame.StopVerb.Plain())
	v.want("result", "added second", "resized main")
}

func TestTheSwitchSaysWhyItWaits(t *testing.T) {
	waits := func(v *visit, why string) {
		t.Helper()
		before := v.engine.desk.Command()
		v.typeAndPause("main.c", string(v.bytesOf("main.c"))+"\n")
		v.want("editor", why)
		if v.engine.desk.Command() != before {
			t.Errorf("it rebuilt, and should have said %q", why)
		}
	}
	v := withPack(t, "")
	waits(v, "Build once yourself")
	v.engine.desk.QuickBuild = 0
	v.perform("build")
	waits(v, "the last build was slow")

	v.engine.desk.QuickBuild = time.Hour
	v.edit("build.sh", "gcc -o prog main.c add.c && ./prog\n")
	v.run("sh build.sh")
	waits(v, "may run a program")
	v.run("gcc -o prog main.c add.c")
	v.press("Rebuild as I type")
	v.load()
	waits(v, `id="auto-build-note" class="muted"></p>`)
	v.want("build-bar", `aria-checked="false"`)
	v.press("Rebuild as I type")
	v.want("result", "Nothing changed")

	v.do(frame.LessonVerb.With(frame.Stepping{Value: "static-library", Step: 1}))
	waits(v, "until this step shows its answer")
}

func TestAScriptIsLinkedAgainWithNoCompiler(t *testing.T) {
	v := linkedVectors(t)
	const script = "SECTIONS { . = %#x; .text : { *(.text*) } . = ALIGN(0x1000); .data : { *(.data*) } }\n"
	v.edit("link.ld", fmt.Sprintf(script, 0x400000))
	v.run("ld -T link.ld -e main -o app main.o libvector.a libmini.a")
	v.typeAndPause("link.ld", fmt.Sprintf(script, 0x500000))
	v.press("Changes in app: moved main and")
	v.want("result", "all moved by +0x100000", ".text address 0x400000 → 0x500000")
	if strings.Count(v.panels["result"], "all moved") != 1 {
		t.Errorf("one shift is told several times: %s", words(v.panels["result"]))
	}

	embedded := arriveAt(t, v.shareLink()+"&embed&readonly")
	before := embedded.engine.desk.Command()
	embedded.typeAndPause("link.ld", fmt.Sprintf(script, 0x600000))
	if embedded.engine.desk.Command() != before {
		t.Error("a read-only embedding rebuilt")
	}
}

func TestARelinkTellsWhatChanged(t *testing.T) {
	v := withPack(t, "")
	const line = "ld -o app crt0.o main.o libvector.a libmini.a"
	v.run(line)
	v.wantNo("result", `id="changes"`)
	v.load()
	v.run(line)
	v.want("result", "Nothing changed: app has the same bytes")

	source := string(v.bytesOf("main.c"))
	v.run("gcc -Og -fno-pie -c main.c && " + line)
	v.edit("main.c", strings.Replace(source, "{1, 2}", "{5, 2}", 1))
	v.run("gcc -Og -fno-pie -c main.c && " + line)
	v.want("result", "Some bytes of app changed, but its members")

	before, _ := v.symbolIn("app", "z")
	v.edit("main.c", strings.NewReplacer("vector_add", "vector_scale", "int y[2]", "int y[2000]").Replace(source))
	v.run("gcc -Og -fno-pie -c main.c && " + line)
	after, _ := v.symbolIn("app", "z")
	v.press("Changes in app: pulled libvector.a(scale.o); no longer pulled libvector.a(add.o); added vector_scale; removed vector_add; resized y (+7992)")
	v.want("result", "member pulled, for vector_scale", "y size 8 → 8000 (+7992)", fmt.Sprintf("%+#x", after-before))
}

func TestAnImportThatBecomesADefinitionIsNotRemoved(t *testing.T) {
	v := openLab(t, "main.c", "int puts(const char *);\nint main(void) { return puts(\"\"); }\n", "own.c", "int puts(const char *s) { return 0; }\n")
	v.run("gcc -o prog main.c")
	v.run("gcc -o prog main.c own.c")
	v.want("result", "added puts", "no longer imports puts")
	v.wantNo("result", "removed puts")
	v.run("gcc -o prog main.c")
	v.want("result", "removed puts", "now imports puts")
}

func TestARebuildThatOverstepsIsGivenUp(t *testing.T) {
	const rules = "T = $(basename main.c)\nall: $(T)\n\t%s\n$(T): main.c\n\tgcc -save-temps=obj -o $(T) main.c\n"
	v := openLab(t, "main.c", "int main(void) { return 0; }\n", "Makefile", fmt.Sprintf(rules, ""))
	v.engine.desk.QuickBuild = time.Hour
	v.run("make")
	built := v.engine.desk.Command()
	for action, why := range map[string]string{"LD_LIBRARY_PATH=. ./$(T)": "may run a program", "cat": "reads input"} {
		v.typeAndPause("Makefile", fmt.Sprintf(rules, action))
		v.want("editor", why)
		if v.engine.desk.Command() != built || !v.engine.desk.Runner.Idle() {
			t.Errorf("with %q, the rebuild was taken, or is still under way", action)
		}
	}

	v.edit("Makefile", fmt.Sprintf(rules, ""))
	v.edit("main.s", "# mine\n")
	v.typeAndPause("main.c", returnsFour)
	v.want("editor", "would overwrite a file that you edited")
	v.wantFile("main.s", "# mine\n")
	v.run("mv main.s mine.s")
	v.typeAndPause("main.c", "int more;\n"+returnsFour)
	v.wantNo("editor", "Rebuilding is paused")
	v.want("result", "added more")
}

func TestALatePauseLeavesTheCourseOpen(t *testing.T) {
	v := begin(t, nil)
	v.do(frame.PaneVerb.With(view.Typed{Value: string(frame.CoursePane)}))
	v.do(rebuild.PausedVerb.Plain())
	if pane := v.engine.screen.pane(); pane != frame.CoursePane {
		t.Errorf("the pause opened the pane %q", pane)
	}
}

func TestBuildRepeatsWhatAFunctionRan(t *testing.T) {
	v := openLab(t, "main.c", returnsFour, "我的 输入", "")
	v.run(`try() { CPATH=$2 gcc -o prog main.c && ./prog < "$1"; }; try '我的 输入' 'my headers'`)
	v.perform("build")
	v.wantLine(`CPATH='my headers' gcc -o prog main.c && ./prog < '我的 输入'`)
	v.want("terminal", "exit status 4")
}

func TestChangesThatMoveNoSymbolAreTold(t *testing.T) {
	v := linkedVectors(t)
	const script = "SECTIONS { . = 0x400000; .text : { *(.text*) } . = 0x600000; .data : AT(%#x) { *(.data*) } }\n"
	v.edit("link.ld", fmt.Sprintf(script, 0x410000))
	v.run("ld -T link.ld -e main -o app main.o libvector.a libmini.a")
	v.typeAndPause("link.ld", fmt.Sprintf(script, 0x420000))
	v.press("Changes in app: changed .data")
	v.want("result", ".data load address 0x410000 → 0x420000 (+0x10000)")

	v = builtLab(t)
	v.typeAndPause("main.c", "int n = 1, *p = &n;\n"+returnsFour)
	v.typeAndPause("main.c", "static int n = 1; int *p = &n;\n"+returnsFour)
	v.want("result", "added main.o:n; removed n")
}

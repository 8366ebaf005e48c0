package engine

import (
	"strings"
	"testing"

	"glasslink/internal/selection"
	"glasslink/internal/view"
)

// These tests check that an outdated object, run or compiler's message is never shown as current.

const (
	callsSum   = "int sum(void);\nint main(void) { return sum(); }\n"
	makesProg  = "prog: main.o sum.o\n\tgcc -o prog main.o sum.o\n"
	sumOfThree = "int sum(void) { return 3; }\n"
	sumOfNine  = "int sum(void) { return 9; }\n"
)

func TestBuildDoesNotRepeatASlipThatWasUndone(t *testing.T) {
	v := openLab(t, "main.c", callsSum, "sum.c", sumOfThree)
	v.run("gcc -c main.c sum.c")
	v.run("gcc -o main.c main.o sum.o")
	v.press("Undo")
	v.perform("build")
	v.wantFile("main.c", callsSum)
	v.want("result", "exit status 3")
}

func TestBuildKeepsWhatACommandChangedInAMadeFile(t *testing.T) {
	v := openLab(t, "main.c", callsSum, "sum.c", sumOfThree)
	v.run("gcc -S sum.c && gcc -o prog main.c sum.s")
	v.edit("sum.c", sumOfNine)
	v.perform("build")
	v.want("result", "exit status 9")
	v.run(`sed -i 's/[$]9/$7/' sum.s`)
	v.perform("build")
	v.want("result", "exit status 7")
}

func TestAnEditDuringABuildIsMarkedAndThenBuilt(t *testing.T) {
	v := openLab(t, "main.c", callsSum, "sum.c", sumOfThree, "Makefile", makesProg)
	reply := v.send(view.Do("build"))
	// The assembler is fetched after the compiler has read the first source.
	for !strings.HasSuffix((&exchange{Engine: v.engine}).page().Fetching, "as") {
		if reply.Working {
			reply = v.send(stepVerb.Plain())
		} else {
			reply = v.fetch(reply.Fetch[0].Address)
		}
	}
	v.send(view.Do("edit", "file", "main.c", "value", "int main(void) { return 99; }\n"))
	v.finish(reply)
	for range 2 {
		v.want("result", "Linked prog out of date", "not compiled again before this link: main.c.", "exit status 3")
		v.load()
	}
	v.perform("build")
	v.want("result", "exit status 99")
	v.wantNo("result", "out of date")
}

func TestMakeTrustsNoProductThatCameBackInAZipOrALink(t *testing.T) {
	v := openLab(t, "main.c", "int main(void) { return 3; }\n", "Makefile", "prog: main.c\n\tgcc -o prog main.c\n")
	v.run("make")
	v.edit("main.c", "int main(void) { return 9; }\n")
	reader := withPack(t, v.shareLink())
	reader.perform("build")
	reader.want("result", "exit status 9")

	zipped := v.download(view.Do("download-all"))
	v.perform("empty")
	v.give(zipped.Name, zipped.Data)
	v.perform("build")
	v.want("result", "exit status 9")
}

func TestAChangedLibraryMarksTheLinkAndTheRun(t *testing.T) {
	const library = "gcc -shared -fPIC -o libsum.so sum.c"
	wantInRunViews := func(v *visit, check func(panel string, texts ...string), text string) {
		for _, id := range []string{"debugger", "loader", "memory"} {
			v.do(view.Open(id))
			check("view", text)
		}
	}
	v := openLab(t, "main.c", callsSum, "sum.c", sumOfThree)
	v.run(library + " && gcc -o prog main.c ./libsum.so && ./prog")
	v.edit("sum.c", sumOfNine)
	v.want("result", "Linked prog out of date", "since this link: sum.c.")
	wantInRunViews(v, v.wantNo, "since this run")
	v.run(library)
	wantInRunViews(v, v.want, "since this run: libsum.so.")
	v.run("rm prog")
	v.load()
	wantInRunViews(v, v.want, "since this run: libsum.so, prog.")
	v.wantNoButton("Run ./prog")

	v.offline = true
	v.load()
	v.want("view", "The last run cannot be shown, because a download failed")
}

func TestAnErrorIsMarkedInTheFileThatWasCompiled(t *testing.T) {
	for _, line := range []string{"make -C lib main.o", "cd lib; gcc -c main.c; cd ..; ls"} {
		v := openLab(t, "main.c", callsSum, "lib/main.c", "int y;\nint f(void) { return x; }\n")
		v.run(line)
		v.load()
		v.do(view.Show("source", view.Selection{Kind: selection.WholeFile, File: "main.o"}))
		v.want("editor", "return sum")
		v.wantNo("editor", "line 2:")
		v.do(view.Show("source", view.Selection{Kind: selection.WholeFile, File: "lib/main.o"}))
		v.want("editor", "line 2:", "undeclared")
		v.wantNo("editor", "before the file was changed")
		v.edit("lib/main.c", "int x;\n")
		v.want("editor", "before the file was changed")
	}
}

func TestANewFileDoesNotDisplaceTheOneBeingEdited(t *testing.T) {
	v := onOwnDesk(t, "main.c", "mine")
	v.do(view.Open("source"))
	v.edit("main.c", "mine, and more")
	v.run("echo all: > Makefile")
	v.want("editor", `text="mine, and more"`)
}

func TestABreakpointsFileMayHaveASpaceInItsName(t *testing.T) {
	v := openLab(t, "我的 作业.c", "int main(void) {\n  int n = 4;\n  return n;\n}\n")
	v.run("gcc -g -o prog '我的 作业.c' && ./prog")
	v.do(view.Open("debugger"))
	v.perform("add-breakpoint", "value", "b 我的 作业.c： 3")
	v.press("Continue")
	v.want("view", "我的 作业.c:3", "Reached the breakpoint")
}

func TestAdviceFromNearbyFilesOutlastsAReloadAndIsMarkedAfterAnEdit(t *testing.T) {
	v := openLab(t, "main.c", callsSum, "sum.c", sumOfThree)
	v.run("gcc -o prog main.c")
	v.want("result", "sum.c:1 defines")
	v.edit("a.c", sumOfNine)
	v.load()
	v.want("result", "sum.c:1 defines")
	v.wantNo("result", "a.c:1")
	v.edit("sum.c", "\n"+sumOfThree)
	v.load()
	v.want("result", "sum.c:1 defines")
	v.want("result", "out of date", "since this link: sum.c")
}

func TestALinkInARemovedFolderIsOutOfDateOnceThatIsBack(t *testing.T) {
	v := begin(t, nil)
	v.run("mkdir sub; cd sub; rm -r ../sub; ld main.o")
	v.edit("sub/notes.txt", "x")
	for range 2 {
		v.want("result", "Changed or removed since this link: sub.")
		v.load()
	}
}

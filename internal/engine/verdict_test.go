package engine

import (
	"strings"
	"testing"
)

const (
	needsLibm = "#include <math.h>\nint main(int argc, char **argv) { return sqrt(argc * 49.0); }\n"
	linkProg  = "ld -o prog crt0.o main.o libvector.a libmini.a"
)

func TestAFixIsTheStudentsOwnLineEdited(t *testing.T) {
	v := openLab(t, "m.c", needsLibm, "main.c", "int square(int);\nint main(void) { return square(3); }\n", "square.c", "int square(int n) { return n * n; }\n")
	v.run("gcc -c square.c && ar rcs libsquare.a square.o")
	for _, c := range []struct{ typed, mended, then string }{
		{"gcc m.c", "gcc m.c -lm", "Linked a.out"},
		{"$ gcc  -o app m.c && ./app", "gcc  -o app m.c -lm && ./app", "exit status 7"},
		{"gcc -o prog libsquare.a main.c", "gcc -o prog main.c libsquare.a", "Linked prog"},
		{"gcc -L . -lsquare main.c -o app && ./app", "gcc -L . main.c -lsquare -o app && ./app", "exit status 9"},
	} {
		v.run(c.typed)
		v.want("result", "The link failed")
		if _, advice, _ := strings.Cut(words(v.panels["result"]), "undefined reference"); strings.Contains(advice, "/tmp/") {
			t.Errorf("the advice for %q names a temporary file: %s", c.typed, advice)
		}
		v.load()
		v.press("Apply this fix")
		v.wantLine(c.mended)
		v.want("result", c.then)
	}
}

func TestAnOutputThatCannotBeWrittenIsNoSuccess(t *testing.T) {
	v := begin(t, nil)
	v.run("gcc -o build/app main.o libvector.a")
	for range 2 {
		v.want("result", "build/app was not written", "No such file or directory")
		v.wantNo("result", "Linked")
		v.wantNoButton("Download the result")
		v.load()
	}
}

func TestAVerdictSaysWhenItIsOutOfDate(t *testing.T) {
	for line, want := range map[string]struct {
		changed   string
		downloads bool
	}{
		"strip prog": {"prog", false}, "rm prog": {"prog", false}, "cp crt0.o main.o": {"main.o", true},
		"rm libvector.a": {"libvector.a", true}, "echo >> main.c": {"main.c", true},
	} {
		v := withPack(t, "")
		v.run(line)
		for range 2 {
			v.want("result", "Linked prog out of date", "since this link: "+want.changed+".")
			if _, offered := v.find("Download the result"); offered != want.downloads {
				t.Errorf("after %s, the download is offered: %v", line, offered)
			}
			v.load()
		}
		v.perform("reset-now")
		v.wantNo("result", "out of date")
	}
}

func TestTheVerdictOutlastsARunAndAReload(t *testing.T) {
	v := openLab(t, "m.c", needsLibm)
	v.run("gcc -o app m.c -lm")
	v.press("Build and run")
	for range 2 {
		v.want("result", "Linked app", "exit status 7")
		v.wantNo("result", "out of date")
		v.perform("open", "view", "resolve")
		v.want("view", "m.o")
		v.load()
	}
}

func TestStartingALessonClaimsNothingOfTheFiles(t *testing.T) {
	v := begin(t, nil)
	v.want("files", "Download prog")
	v.press("Start the lesson")
	v.want("view", "When you run one of the lesson's commands")
	v.wantNo("files", "Download prog")
}

func TestAFailedDownloadIsOneMessageAndNoVerdict(t *testing.T) {
	for _, before := range []string{"true", "gcc --version"} { // with and without the pack's manifest
		v := withPack(t, "")
		v.run(before)
		v.offline = true
		v.run("gcc -static -o app main.o libvector.a")
		v.want("result", "not done: a download failed")
		v.wantNo("result", "no toolchain pack", "Linked app", "The link failed", "Input/output")
		v.wantNo("files", "Download app")
		if n := strings.Count(v.panels["result"]+v.panels["terminal"], "no connection"); n != 1 {
			t.Errorf("the failure is told %d times", n)
		}
		v.offline = false
		v.run("gcc -static -o app main.o libvector.a")
		v.perform("open", "view", "resolve")
		v.want("view", "libc.a")
	}
}

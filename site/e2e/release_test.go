package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"glasslink/examples"
	"glasslink/internal/bundle"
	"glasslink/internal/lesson"
	"glasslink/internal/matrix"
	"glasslink/internal/sitebuild"
)

var buildWholeSite = sync.OnceValues(func() (string, error) {
	dir := siteDir + "-whole"
	pack, err := packDir()
	if err == nil {
		err = os.CopyFS(filepath.Join(dir, "pack"), os.DirFS(pack))
	}
	if err == nil {
		err = sitebuild.Build(checkout, dir, hastyBrotli)
	}
	return dir, err
})

// wholeSite is the site built with its pack, as make dist builds it.
func wholeSite(t testing.TB) string {
	dir, err := buildWholeSite()
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

var buildSingle = sync.OnceValue(func() error {
	page, err := sitebuild.Single(checkout, hastyBrotli)
	if err == nil {
		err = os.WriteFile(filepath.Join(siteDir, bundle.Name), page, 0o644)
	}
	return err
})

func singleFile(t testing.TB) string {
	if err := buildSingle(); err != nil {
		t.Fatal(err)
	}
	return filepath.Join(siteDir, bundle.Name)
}

func TestTheSingleFileWorksFromDisk(t *testing.T) {
	b := visit(t, visitor{}, "file://"+singleFile(t))
	b.Want("#result", "Linked prog")
	b.EveryViewDraws("from disk")
	b.Add(build(t, twoSources, "gcc -c first.c second.c").paths("first.o", "second.o")...)
	b.Run("gcc -o cube first.o second.o && ./cube")
	b.Want("#output", "built-in runtime", "7 cubed is 343")
	b.wantOnScreen("7 cubed is 343")
	if got := b.RunOnHost("cube"); got != "7 cubed is 343\n" {
		t.Errorf("the download prints %q", got)
	}
	b.Click("#files .name", "main.c")
	b.Edit("// edited\n")
	b.Example("exercise-starter")
	b.Want("#view", "Check")
	b.Example("library-order")
	b.Want("#result", "undefined reference")
	b.Click("#share-button", "")
	b.Want("#share", "opens nowhere else")
	if text, _ := os.ReadFile(b.Saved("licenses.txt", b.pointer("a", "Licences"))); !strings.Contains(string(text), "==== @xterm/xterm ====") {
		t.Error("the file does not hold its licences")
	}
}

// The one file has no compiler. make test takes the lesson that it opens on, and make test-all every one.
func TestTheSingleFilesLessonsWorkOrSayWhatTheyNeed(t *testing.T) {
	b := visit(t, visitor{}, "file://"+singleFile(t))
	opening := eval[string](b, `document.getElementById("example").dataset.open`)
	for _, example := range examples.All() {
		if example.ID != opening && !matrix.Whole {
			continue
		}
		for n, step := range lesson.Parse(example.Lesson.English) {
			eval[string](b, `location.hash = %s`, fmt.Sprintf("lesson=%s&step=%d", example.ID, n+1))
			b.Until(`document.querySelector(".lesson h2")?.textContent === %s`, step.Title)
			b.trigger(".lesson [data-click^=lesson-reveal]", 0)
			offered := b.Count(".lesson [data-click^=run]")
			for i, command := range step.Commands[:offered] {
				b.trigger(".lesson [data-click^=run]", i)
				b.WantNo(outcome, "toolchain pack, and there is none")
				if command.Status == 0 {
					b.WantNoElement("#output .badge.bad")
				}
			}
			says := strings.Contains(b.Text(".lesson"), "needs the compiler")
			if offered < len(step.Commands) && !says || says && example.ID == opening {
				t.Errorf("%s, step %d offers %d of %d commands. It says that it needs the compiler: %v", example.ID, n+1, offered, len(step.Commands), says)
			}
		}
	}
}

func TestTheLinuxArchiveWorksOutsideTheCheckout(t *testing.T) {
	leaveToTestAll(t)
	singleFile(t)
	away := build(t, twoSources, "gcc -c first.c second.c")
	if err := sitebuild.Release(checkout, siteDir, sitebuild.Platforms[:1], away.dir); err != nil {
		t.Fatal(err)
	}
	away.sh("sha256sum -c SHA256SUMS && tar xzf glasslink-linux-amd64.tar.gz && mv glasslink-linux-amd64/glasslink . && mkdir as && ln -s ../glasslink as/ld")
	if got := away.sh("gcc -B as first.o second.o -Wl,--explain=story.txt && test -s story.txt && ./a.out"); got != "7 cubed is 343\n" {
		t.Errorf("the program prints %q", got)
	}
	head, _ := exec.Command("git", "-C", checkout, "rev-parse", "HEAD").Output() // empty outside a checkout
	if got := away.sh("./glasslink --version"); !strings.Contains(got, fmt.Sprintf("%.12s", head)) {
		t.Errorf("at commit %s, --version prints %q", head, got)
	}
	glasslink := away.paths("glasslink")[0]
	t.Run("serve", func(t *testing.T) { testServe(t, glasslink) })
	t.Run("bundle", func(t *testing.T) { testBundle(t, glasslink) })
	t.Run("exercise", func(t *testing.T) { testBundledExercise(t, glasslink) })
}

func testBundle(t *testing.T, glasslink string) {
	pack, err := packDir()
	if err == nil {
		pack, err = filepath.Abs(pack)
	}
	if err != nil {
		t.Fatal(err)
	}
	teacher := build(t, map[string]string{
		"hello.c": "int puts(const char *);\nint main(void) { puts(\"week seven\"); }\n",
		"example.toml": "version = 1\nruntime = 64\ntitle.en = \"Our week seven\"\nintro.en = \"Ours.\"\n" +
			"[[command]]\nline = \"ld -o ours crt0.o hello.o libmini.a\"\n",
	}, "gcc -c hello.c; mkdir week7 empty; mv hello.* example.toml week7")
	for args, cause := range map[string]string{
		"empty": "empty/example.toml", "week7 --with-pack": "no toolchain pack in the site", "week7 week7/": "two lessons", "-o no/such.html": "no/such.html",
	} {
		if said := teacher.sh("! LANG=C " + glasslink + " bundle " + args + " && test ! -e glasslink.html"); !strings.Contains(said, cause) {
			t.Errorf("bundle %s says %q", args, said)
		}
	}

	teacher.sh(glasslink + " bundle week7/ -o ours.html --pack " + pack)
	b := visit(t, visitor{}, "file://"+teacher.paths("ours.html")[0])
	b.Want("#example", "Our week seven")
	b.Want("#result", "Linked ours")
	b.Run("gcc -o again hello.o && ./again")
	b.Want("#output", "week seven")
	b.WantNo("#output", "built-in runtime")
}

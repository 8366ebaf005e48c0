package training

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tetratelabs/wazero"

	"glasslink/examples"
	"glasslink/internal/lesson"
	"glasslink/internal/machine/accelerate"
	"glasslink/internal/machine/accelerate/wazerohost"
	"glasslink/internal/matrix"
	"glasslink/internal/task"
	"glasslink/internal/toolchain"
	"glasslink/internal/toolchain/host"
	"glasslink/internal/workspace"
	"glasslink/linker"
)

const checkout, hostPack = "../..", "../../build/pack"

var makePack = sync.OnceValues(func() (toolchain.Manifest, error) { return host.MakePack(hostPack) })

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// translatedPack makes a pack of the host's toolchain with translations, and gives its folder.
func translatedPack(t *testing.T, cache string, lines []string) string {
	_, err := makePack()
	check(t, err)
	dir := t.TempDir()
	check(t, host.CopyPack(hostPack, dir))
	check(t, Install(checkout, cache, dir, lines))
	return dir
}

func openPack(t *testing.T, dir string) *toolchain.Pack {
	pack, err := host.OpenPack(dir)
	check(t, err)
	return pack
}

func newWorkspace(pack *toolchain.Pack, accelerator workspace.Accelerator) *workspace.Workspace {
	return workspace.New(workspace.Config{Pack: pack, Accelerator: accelerator, Runtime: examples.Runtime,
		Link: func(l workspace.Linking) *linker.Result { return linker.Link(l.Request) }})
}

type outcome struct {
	Printed string
	Status  int
	Files   map[string]string // their hashes
}

// temporary matches the names that gcc picks by the clock, and by the address of its stack.
var temporary = regexp.MustCompile(`/tmp/cc\w{6}`)

func do(w *workspace.Workspace, line string) outcome {
	var printed strings.Builder
	job := w.Start(line, workspace.Terminal{Stdout: &printed, Stderr: &printed})
	for state := job.Step(); state != task.Done; state = job.Step() {
		if state == task.NeedsInput {
			job.EndInput()
		}
	}
	o := outcome{temporary.ReplaceAllString(printed.String(), "/tmp/cc"), job.Status(), map[string]string{}}
	for _, f := range w.Files() {
		o.Files[f.Name] = toolchain.Hash(f.Data)
	}
	return o
}

// linesOf gives all that an example and its lesson ask a student to type.
func linesOf(example examples.Example) []string {
	lines := slices.Clone(example.Build)
	for _, c := range example.Commands {
		lines = append(lines, c.Line)
	}
	for _, step := range lesson.Parse(example.Lesson.English) {
		for _, c := range step.Commands {
			lines = append(lines, c.Line)
		}
	}
	return lines
}

// None of the examples' sources is in the corpus. make test takes one line, after a brief training.
func TestExamplesAndLessonsGiveTheSameBytesWithAndWithoutTranslation(t *testing.T) {
	all, lines, cache, config, leastShare := examples.All(), Whole(), checkout+"/build/translated", wazero.NewRuntimeConfig(), 0.98
	if !matrix.Whole {
		example, _ := examples.Find(examples.First)
		example.Build, example.Commands, example.Lesson = []string{"gcc -Og -o prog add.c -nostdlib -shared"}, nil, examples.Text{}
		all, lines, cache, config, leastShare = []examples.Example{example}, Brief(), cache+"-briefly", wazero.NewRuntimeConfigInterpreter(), 0.9
	}
	pack, accelerator := openPack(t, translatedPack(t, cache, lines)), accelerate.New(wazerohost.New(t, config))
	fast, slow := newWorkspace(pack, accelerator), newWorkspace(pack, nil)
	tried, made := 0, 0
	for _, example := range all {
		for _, w := range []*workspace.Workspace{fast, slow} {
			w.Clear()
			for name, data := range example.Files {
				check(t, w.WriteFile(name, data))
			}
		}
		for _, line := range linesOf(example) {
			got, want := do(fast, line), do(slow, line)
			if diff := cmp.Diff(want, got); diff != "" {
				t.Fatalf("%s: %s (-interpreted +translated):\n%s", example.ID, line, diff)
			}
			tried++
			if got.Status == 0 {
				made++
			}
		}
	}
	counts := accelerator.Counts
	share := float64(counts.Translated) / float64(counts.Translated+counts.Interpreted)
	t.Logf("%d lines, of which %d succeed; %.2f%% of the compilers' instructions ran translated: %+v", tried, made, 100*share, counts)
	if made <= tried/2 || !(share >= leastShare) || counts.Failures > 0 {
		t.Error("too little was translated")
	}
}

func TestInstallingAgainTakesTheCacheAndReplacesWhatWasThere(t *testing.T) {
	cache, lines := filepath.Join(t.TempDir(), "cache"), []string{"as --version"}
	dir := translatedPack(t, cache, lines)
	contents := func() (names []string, manifest, notice []byte) {
		names, err := filepath.Glob(filepath.Join(dir, "*"))
		check(t, err)
		manifest, err = os.ReadFile(filepath.Join(dir, toolchain.ManifestName))
		check(t, err)
		notice, err = os.ReadFile(filepath.Join(dir, toolchain.NoticeName))
		check(t, err)
		return names, manifest, notice
	}
	names, manifest, text := contents()
	cached := func() os.FileInfo {
		manifests, _ := filepath.Glob(filepath.Join(cache, "*", toolchain.ManifestName))
		if len(manifests) != 1 {
			t.Fatal("the cache holds", manifests)
		}
		info, err := os.Stat(manifests[0])
		check(t, err)
		return info
	}
	before := cached()

	check(t, Install(checkout, cache, dir, lines))
	if _, again, textAgain := contents(); !os.SameFile(before, cached()) || !bytes.Equal(again, manifest) || !bytes.Equal(textAgain, text) {
		t.Error("the second time trained again, or changed the pack")
	}
	if !bytes.HasSuffix(text, []byte(notice)) || openPack(t, dir).ID != openPack(t, hostPack).ID {
		t.Error("the pack lacks the notice, or has a new ID")
	}

	check(t, Install(checkout, cache, dir, []string{"nm --version"}))
	pack, replaced := openPack(t, dir), 0
	for name := range pack.Entries {
		if strings.HasPrefix(name, accelerate.Folder) {
			replaced++
			if _, err := pack.Read(name); err != nil || !strings.HasSuffix(name, "nm.translation") {
				t.Errorf("the pack has %s: %v", name, err)
			}
		}
	}
	if now, _, _ := contents(); replaced != 1 || cached().ModTime().Equal(before.ModTime()) || len(now) != len(names) {
		t.Errorf("%d translations are left, and %d files of %d", replaced, len(now), len(names))
	}
}

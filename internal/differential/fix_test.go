package differential

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"glasslink/internal/diagnosis"
	"glasslink/internal/lang"
	"glasslink/internal/matrix"
	"glasslink/internal/task"
	"glasslink/internal/toolchain/host"
	"glasslink/internal/workspace"
	"glasslink/linker"
	"glasslink/linker/diag"
)

// quickFixes are the cases that are always tried, one for each kind of fix.
var quickFixes = strings.Fields("advice/library-first advice/library-cycle advice/missing-libm advice/library-flag advice/defined-twice advice/fixed-address-code")

// Each failing link is typed into the page's shell, once with objects and once with their sources.
// Wherever the linker finds a fix, the student must be offered their own line, and that must link.
func TestTheOfferedFixLinks(t *testing.T) {
	const packDir = "../../build/pack"
	cases, err := Cases()
	if err == nil {
		_, err = host.MakePack(packDir)
	}
	if err != nil {
		t.Fatal(err)
	}
	var failed, fixedObjects, fixedSources atomic.Int32
	t.Cleanup(func() {
		t.Logf("%d links failed; a fix was applied to %d with objects and %d with sources", failed.Load(), fixedObjects.Load(), fixedSources.Load())
		if fixedObjects.Load() == 0 || fixedSources.Load() == 0 {
			t.Error("no fix was tried")
		}
	})
	for _, c := range cases {
		quick := c.Bits == 64 && slices.Contains(quickFixes, filepath.Dir(c.Name))
		if !slices.ContainsFunc(c.links, func(l link) bool { return l.verdict != bothLink }) || !quick && !matrix.Whole {
			continue
		}
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			w := c.inWorkspace(t, packDir)
			for _, l := range c.links {
				withObjects, withSources := c.asTyped(l.line, false), c.asTyped(l.line, true)
				if l.verdict == bothLink {
					typeInto(w, withObjects) // a later link may need what it makes
					continue
				}
				for _, line := range slices.Compact([]string{withObjects, withSources}) {
					fails, fixed := tryFix(t, w.Copy(), line)
					if fails {
						failed.Add(1)
					} else if line == withObjects {
						t.Errorf("%s does not end in a failed link", line)
					}
					if fixed && line == withObjects {
						fixedObjects.Add(1)
					} else if fixed {
						fixedSources.Add(1)
					}
				}
			}
		})
	}
}

func tryFix(t *testing.T, w *workspace.Workspace, line string) (fails, fixed bool) {
	link, printed := typeInto(w, line)
	if link == nil || !link.Result.Failed {
		return false, false
	}
	if strings.Contains(printed, "/tmp/") {
		t.Errorf("%s\nnames a temporary file:\n%s", line, printed)
	}
	i := slices.IndexFunc(link.Result.Diagnostics, func(d diag.Diagnostic) bool { return d.Fix != nil })
	if i < 0 {
		return true, false
	}
	_, mended := diagnosis.Reword(link.Typed, link.Args, link.Result.Diagnostics[i])
	if mended == nil {
		t.Errorf("%s\nis offered no fix:\n%s", line, printed)
		return true, false
	}
	offered := mended.Line(workspace.DefaultHome)
	if strings.Fields(offered)[0] != strings.Fields(line)[0] || len(offered) > len(line)+40 {
		t.Errorf("%s\nis offered another line:\n%s", line, offered)
	}
	link, printed = typeInto(w, offered)
	if link == nil || link.Result.Failed {
		t.Errorf("%s\nis offered\n%s\nwhich does not link:\n%s", line, offered, printed)
	}
	return true, true
}

// inWorkspace gives a workspace that holds the case's sources, and what the host compiled of them.
func (c Case) inWorkspace(t *testing.T, packDir string) *workspace.Workspace {
	dir := t.TempDir()
	pack, err := host.OpenPack(packDir)
	if err := cmp.Or(err, c.Compile(dir)); err != nil {
		t.Fatal(err)
	}
	w := workspace.New(workspace.Config{Pack: pack, Link: func(l workspace.Linking) *linker.Result {
		result := linker.Link(l.Request)
		io.WriteString(l.Stderr, diagnosis.AsTyped(lang.English, l.Typed, l.Args, result.Diagnostics))
		return result
	}})
	err = fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
		if info, _ := os.Stat(filepath.Join(dir, name)); err != nil || info != nil && info.IsDir() { // or a symbolic link to one
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		return cmp.Or(err, w.WriteFile(name, data))
	})
	if err != nil {
		t.Fatal(err)
	}
	return w
}

// asTyped spells out the options that shell.bash adds to a line. With sources, each object gives
// way to the source of its name.
func (c Case) asTyped(line string, sources bool) string {
	words := strings.Fields(strings.NewReplacer("command ", "", "$M ", "", `-B"$LINKER_DIR" `, "", "clang++ ", "g++ ", "clang ", "gcc ").Replace(line))
	if words[0] == "ld" {
		return "ld -m " + map[int]string{32: "elf_i386", 64: "elf_x86_64"}[c.Bits] + strings.TrimPrefix(line, "ld")
	}
	options := fmt.Sprint("-m", c.Bits)
	if !strings.HasPrefix(line, "command ") && !slices.Contains(words, "-shared") && !slices.Contains(words, "-r") {
		options += " " + modes[c.Mode].link
		if c.Mode == "nostdlib" {
			words = append(words, "libmini.a")
		}
	}
	for i, word := range words {
		stem, isObject := strings.CutSuffix(word, ".o")
		source := slices.IndexFunc(c.files, func(f txtar.File) bool { return sourceName.ReplaceAllString(f.Name, "") == stem })
		if sources && isObject && source >= 0 {
			words[i] = c.files[source].Name
		}
	}
	if sources && slices.ContainsFunc(words, sourceName.MatchString) {
		options += " " + modes[c.Mode].compile + " -include prelude.h"
	}
	return strings.Join(slices.Insert(words, 1, options), " ")
}

// typeInto runs a line, and gives its last link.
func typeInto(w *workspace.Workspace, line string) (last *workspace.Link, printed string) {
	var out strings.Builder
	job := w.Start(line, workspace.Terminal{Stdout: &out, Stderr: &out, OnLink: func(l *workspace.Link) { last = l }})
	for job.Step() != task.Done {
	}
	return last, out.String()
}

package differential

import (
	"bytes"
	"debug/elf"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"glasslink/internal/matrix"
	"glasslink/linker"
	"glasslink/linker/record"
)

var scriptSeeds = flag.Uint64("scripts", matrix.Size[uint64](100, 1000), "how many random linker scripts to try")

// Assembling costs as much as linking, so this many seeds in a row lay out the same objects.
const scriptsPerFamily = 20

func TestRandomScripts(t *testing.T) {
	var linked, failed atomic.Int64
	t.Cleanup(func() {
		t.Logf("%d scripts link, and %d fail with both linkers", linked.Load(), failed.Load())
		if !casesAreNamed() && (linked.Load() < failed.Load() || failed.Load() == 0) {
			t.Error("most of the scripts should link, and some should not")
		}
	})
	root := folderFor(t, Case{Name: "random-scripts"})
	var objects func() error
	for seed := range *scriptSeeds {
		family := seed / scriptsPerFamily
		dir, bits := filepath.Join(root, fmt.Sprint(family)), 32<<(family%2)
		if seed%scriptsPerFamily == 0 {
			objects = sync.OnceValue(func() error { return assemble(dir, ScriptObjects(family, bits), bits) })
		}
		ready := objects
		t.Run(fmt.Sprint("seed-", seed), func(t *testing.T) {
			t.Parallel()
			if err := ready(); err != nil {
				t.Fatal(err)
			}
			if compareScript(t, dir, seed, bits) {
				linked.Add(1)
			} else {
				failed.Add(1)
			}
		})
	}
}

func assemble(dir string, sources []string, bits int) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	var lines []string
	for n, source := range sources {
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("m%d.s", n)), []byte(source), 0o644); err != nil {
			return err
		}
		lines = append(lines, fmt.Sprintf("as -o m%d.o m%[1]d.s", n))
	}
	if built := (Case{Bits: bits}).shell(dir, strings.Join(append(lines, "ar rcs lib.a m2.o"), "\n")); built.Status != 0 {
		return fmt.Errorf("the objects do not assemble:\n%s", built.Stderr)
	}
	return nil
}

type folder string

func (f folder) ReadFile(name string) ([]byte, error) {
	return os.ReadFile(filepath.Join(string(f), name))
}

// compareScript links one random script with both linkers, and tells whether it linked.
func compareScript(t *testing.T, dir string, seed uint64, bits int) bool {
	script, flags := RandomScript(seed)
	name := fmt.Sprint("seed-", seed)
	if err := os.WriteFile(filepath.Join(dir, name+".ld"), []byte(script), 0o644); err != nil {
		t.Fatal(err)
	}
	args := append(flags, "-m", map[int]string{32: "elf_i386", 64: "elf_x86_64"}[bits], "-T", name+".ld", "m0.o", "m1.o", "lib.a")
	want := execute(dir, []string{"LC_ALL=C"}, append([]string{string(gnu) + "/ld", "-o", name + ".gnu"}, args...)...)
	got := linker.Link(linker.Request{Args: args, Files: folder(dir), Record: true})
	defer func() {
		if t.Failed() {
			t.Logf("ld %s\n%s", strings.Join(args, " "), script)
		}
	}()
	if strings.Contains(want.Stderr, "overflowed by 1844674407") {
		return false // GNU ld measured .eh_frame before it shrank, and found that the region overflowed by less than nothing
	}
	if messages := fmt.Sprint(got.Diagnostics); got.Failed != (want.Status != 0) || strings.Contains(messages, "internal-error") {
		t.Fatalf("verdict: GNU ld gives status %d and says\n%s\nWe say %s", want.Status, want.Stderr, messages)
	}
	checkGraph(t, got.Graph(), got.Output)
	if got.Failed {
		return false
	}
	if err := os.WriteFile(filepath.Join(dir, name+".ours"), got.Output, 0o644); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(outcomeOf(t, dir, name+".gnu"), outcomeOf(t, dir, name+".ours")); diff != "" {
		t.Errorf("-GNU ld +ours\n%.3000s\n%s", diff, want.Stderr)
	}
	checkProvenance(t, got.Record)
	return true
}

// outcomeOf lists all that a script decides: the entry, the symbols, the program headers and the image of memory.
func outcomeOf(t *testing.T, dir, name string) (lines []string) {
	image, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	if file, err := elf.NewFile(bytes.NewReader(image)); err == nil {
		for _, s := range definitions(file) {
			lines = append(lines, fmt.Sprintf("%s = %#x, absolute: %t", s.Name, s.Value, s.Section == elf.SHN_ABS))
		}
		slices.Sort(lines)
		lines = append(lines, fmt.Sprintf("entry %#x", file.Entry))
		for _, p := range file.Progs {
			lines = append(lines, fmt.Sprintf("%v %v at %#x, from %#x, offset %#x, sizes %#x %#x, align %#x", p.Type, p.Flags, p.Vaddr, p.Paddr, p.Off, p.Filesz, p.Memsz, p.Align))
		}
		if copied := execute(dir, nil, "objcopy", "-O", "binary", name, name+".image"); copied.Status != 0 {
			t.Fatalf("objcopy %s: %s", name, copied.Stderr)
		}
		image, _ = os.ReadFile(filepath.Join(dir, name+".image"))
	}
	for offset := 0; offset < len(image); offset += 32 {
		if row := image[offset:min(offset+32, len(image))]; slices.Max(row) != 0 || offset+32 >= len(image) {
			lines = append(lines, fmt.Sprintf("%06x: %x", offset, row))
		}
	}
	return lines
}

// checkProvenance wants an origin for every byte, and for each byte of a section a statement that put it there.
func checkProvenance(t *testing.T, r *record.Record) {
	for offset := uint64(0); offset < r.Size; {
		origin := r.Origin(offset)
		if origin.Start != offset || origin.End <= offset || origin.End > r.Size {
			t.Fatalf("the byte at %#x has the origin %+v", offset, origin)
		}
		switch origin.Source {
		case record.FromScript:
			if s := r.Script.Statements[origin.Index]; s.After-s.Before != origin.End-origin.Start {
				t.Errorf("%+v is not what this statement made: %+v", origin, s)
			}
		case record.FromInput, record.FromRelocation:
			if id := r.Sections[origin.Section].Statement; id == record.None || !slices.Contains(r.Script.Statements[id].Took, origin.Section) {
				t.Errorf("no statement took the section of %+v", origin)
			}
		}
		offset = origin.End
	}
}

package objfile

import (
	"bytes"
	"debug/elf"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"glasslink/internal/lang"
)

const source = `int counter = 7, table[4];
extern int other(int *);
int first(void) {
	return other(&table[2]);
}
int main(void) {
	return first() + counter;
}
__attribute__((weak)) int other(int *p) { return *p; }
`

func run(t *testing.T, dir string, args ...string) string {
	t.Helper()
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", args, err, out)
	}
	return string(out)
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// compile gives the path of what gcc makes of the source.
func compile(t *testing.T, flags string) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "a.c"), []byte(source), 0o644); err != nil {
		t.Fatal(err)
	}
	run(t, dir, append([]string{"gcc", "a.c", "-o", "out"}, strings.Fields(flags)...)...)
	return filepath.Join(dir, "out")
}

// checkTiling checks that fields follow one another from the first byte to the last, each with a meaning.
func checkTiling(t *testing.T, size int, locate func(uint64) Place) {
	t.Helper()
	for offset := uint64(0); offset < uint64(size); {
		p := locate(offset)
		if p.Offset != offset || p.Size == 0 || p.Meaning() == (lang.Message{}) {
			t.Fatalf("byte %#x is in %+v", offset, p.Field)
		}
		if last := locate(min(p.End(), uint64(size)) - 1); last.Field != p.Field {
			t.Fatalf("%+v ends in %+v", p.Field, last.Field)
		}
		offset = p.End()
	}
}

func TestAgreesWithOtherReaders(t *testing.T) {
	for _, flags := range []string{"-c -g", "-c -m32", "", "-m32 -no-pie", "-shared -fpic", "-static"} {
		t.Run(flags, func(t *testing.T) {
			path := compile(t, flags)
			f := Read(read(t, path))
			want, err := elf.NewFile(bytes.NewReader(f.Data))
			if err != nil {
				t.Fatal(err)
			}
			if len(f.Problems()) > 0 || f.Entry != want.Entry || len(f.Sections) != len(want.Sections) || len(f.Segments) != len(want.Progs) {
				t.Fatalf("entry %#x, %d sections, %d segments, problems %v", f.Entry, len(f.Sections), len(f.Segments), f.Problems())
			}
			for i, w := range want.Sections {
				if s := f.Sections[i]; s.Name != w.Name || s.Address != w.Addr || s.Offset != w.Offset || s.Size != w.Size || s.Flags != w.Flags {
					t.Errorf("section %d is %s, want %+v", i, s.Name, w.SectionHeader)
				}
			}
			for i, w := range want.Progs {
				if p := f.Segments[i]; p.Flags != w.Flags || p.Address != w.Vaddr || p.FileSize != w.Filesz || p.MemorySize != w.Memsz {
					t.Errorf("segment %d differs from %+v", i, w.ProgHeader)
				}
			}
			symbols, _ := want.Symbols()
			for i, w := range symbols {
				s := f.Symbol(f.SymbolTable(), i+1)
				if s.Name != w.Name && s.Type != elf.STT_SECTION || s.Value != w.Value || s.Size != w.Size || s.Shndx != w.Section {
					t.Errorf("symbol %d is %s, want %+v", i+1, s.Name, w)
				}
			}
			var listed, found []string
			for line := range strings.Lines(run(t, "", "readelf", "-rW", path)) {
				if words := strings.Fields(line); len(words) > 2 && strings.HasPrefix(words[2], "R_") {
					listed = append(listed, words[0]+" "+words[2])
				}
			}
			for _, table := range f.RelocationTables() {
				for _, r := range f.Relocations(table.Index) {
					found = append(found, fmt.Sprintf("%0*x %s", int(2*f.WordSize()), r.Offset, f.RelocationName(r.Type)))
				}
			}
			if len(found) == 0 || !slices.Equal(found, listed) {
				t.Errorf("relocations are %v, readelf has %v", found, listed)
			}
			checkTiling(t, len(f.Data), f.Locate)
		})
	}
}

func TestRELAddendComesFromTheBytes(t *testing.T) {
	f := Read(read(t, compile(t, "-c -m32 -fno-pie")))
	addends := map[string]int64{}
	for _, r := range f.RelocationsOf(f.SectionNamed(".text").Index) {
		addends[f.SymbolOf(&r).Name] = r.Addend
	}
	if addends["table"] != 8 || addends["other"] != -4 {
		t.Errorf("addends are %v", addends)
	}
}

func TestSourceLines(t *testing.T) {
	for _, flags := range []string{"-c -g", "-c -g -m32", "-c -gdwarf-4 -ffunction-sections", "-c -g -gz -m32", "-c -g -gz", "-g"} {
		f := Read(read(t, compile(t, flags)))
		for name, want := range map[string]int{"first": 3, "main": 6} {
			s := f.SymbolNamed(name)
			if line, _ := f.LineAt(s.Section, f.OffsetInSection(s)); line.Number != want || filepath.Base(line.File) != "a.c" {
				t.Errorf("%s: %s is at %v, want line %d", flags, name, line, want)
			}
		}
	}
}

func TestArchives(t *testing.T) {
	const long = "a-name-too-long-for-a-header.o"
	dir := filepath.Dir(compile(t, "-c"))
	run(t, dir, "cp", "out", long)
	for _, mode := range []string{"rcs", "rcsT", "rcS"} {
		run(t, dir, "ar", mode, mode+".a", "out", long)
		a := ReadArchive(read(t, filepath.Join(dir, mode+".a")))
		if len(a.Problems) > 0 || len(a.Members) != 2 || a.Members[1].Name != long {
			t.Fatalf("ar %s: %d members, problems %v", mode, len(a.Members), a.Problems)
		}
		if listed := slices.Contains(a.Members[1].Defines, "main"); listed != (mode != "rcS") {
			t.Errorf("ar %s: the index lists %v", mode, a.Members[1].Defines)
		}
		if whole := bytes.Equal(a.Members[1].Data, read(t, filepath.Join(dir, long))); whole == a.Thin {
			t.Errorf("ar %s: the member has %d bytes", mode, len(a.Members[1].Data))
		}
		checkTiling(t, len(a.Data), a.Locate)
	}
}

func TestDamageIsNamed(t *testing.T) {
	sound := Read(read(t, compile(t, "-c")))
	relocation := sound.Relocations(sound.SectionNamed(".rela.text").Index)[0]
	for want, field := range map[string]Field{
		"should have":             sound.Header.Field("e_shnum"),
		"names of the sections":   sound.Header.Field("e_shstrndx"),
		"runs past the end":       sound.SectionNamed(".text").Field("sh_size"),
		"(main) lies in section":  sound.SymbolNamed("main").Field("st_shndx"),
		"outside its section":     relocation.Field("r_offset"),
		"refers to symbol":        relocation.Field("r_info"),
		"outside the string tabl": sound.SymbolNamed("main").Field("st_name"),
	} {
		data := slices.Clone(sound.Data)
		data[field.End()-1] = 0x70
		f := Read(data)
		if problems := f.Problems(); len(problems) == 0 || !strings.Contains(problems[0].In(lang.English), want) {
			t.Errorf("with %s damaged, the problems are %v, want %q", field.Name, problems, want)
		}
		checkTiling(t, len(data), f.Locate)
	}
	for size := range len(sound.Data) {
		f := Read(sound.Data[:size])
		if len(f.Problems()) == 0 {
			t.Errorf("no problem with the first %d bytes", size)
		}
		checkTiling(t, size, f.Locate)
	}
}

func TestPackedRelocationsAgreeWithReadelf(t *testing.T) {
	for _, flags := range []string{"-static-pie", "-static-pie -m32"} {
		path := compile(t, flags+" -Wl,-z,pack-relative-relocs")
		_, table, _ := strings.Cut(run(t, "", "readelf", "-rW", path), " offsets\n")
		f := Read(read(t, path))
		var found []string
		for _, address := range f.PackedRelocations() {
			found = append(found, fmt.Sprintf("%0*x", int(2*f.WordSize()), address))
		}
		if listed := strings.Fields(table); len(found) == 0 || !slices.Equal(found, listed) {
			t.Errorf("%s: the addresses are %v, readelf has %v", flags, found, listed)
		}
	}
}

func TestVersionsAndSonameOfLibc(t *testing.T) {
	for _, bits := range []string{"-m64", "-m32"} {
		f := Read(read(t, strings.TrimSpace(run(t, "", "gcc", bits, "-print-file-name=libc.so.6"))))
		want, err := elf.NewFile(bytes.NewReader(f.Data))
		if err != nil {
			t.Fatal(err)
		}
		symbols, _ := want.DynamicSymbols()
		table, hidden := f.SectionOfType(elf.SHT_DYNSYM).Index, 0
		for i, w := range symbols {
			if f.HasHiddenVersion(f.Symbol(table, i+1)) != w.VersionIndex.IsHidden() {
				t.Errorf("%s: hidden should be %v for %s@%s", bits, w.VersionIndex.IsHidden(), w.Name, w.Version)
			}
			if w.VersionIndex.IsHidden() {
				hidden++
			}
		}
		if hidden == 0 || f.Soname() != "libc.so.6" {
			t.Errorf("%s: %d hidden versions, soname %q", bits, hidden, f.Soname())
		}
	}
}

package questions

import (
	"bytes"
	"cmp"
	"debug/elf"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"glasslink/internal/matrix"
)

// A promise is what one row of "glasslink size" says would go.
type promise struct {
	program string // in testdata/relink
	by, row string
	// remove matches the lines to delete, so that the row's "would go" comes true. If it is "", the line that
	// the row blames is deleted, and what the blame frees must go.
	remove  string
	slack   int64  // more tolerance, for a limit that the manual tells of and the program's comment names
	inQuick string // the architecture and mode that make test tries, if any
}

var promises = []promise{
	{program: "report", by: "member", row: "libreport.a(report.o)", inQuick: "64-pie"},
	{program: "report", by: "member", row: "libtext.a(wrap.o)", remove: `/\* wrap \*/`},
	{program: "report", by: "library", row: "libtext.a", remove: `/\* (wrap|text) \*/`},
	{program: "debug", by: "member", row: "lib.a(matrix.o)"},
	{program: "symbols", by: "symbol", row: "checksum", remove: `checksum`, inQuick: "32-no-pie"},
	{program: "symbols", by: "symbol", row: "seeds", remove: `seeds`},
	{program: "glibc", by: "symbol", row: "re_compile_internal"},
	{program: "glibc", by: "member", row: "libc.a(glob.o)", inQuick: "64-static"},
	{program: "classes", by: "member", row: "lib.a(circle.o)", slack: 28},
	{program: "libstdc++", by: "library", row: "libwords.a", slack: 160},
	{program: "weak", by: "member", row: "lib.a(log.o)", slack: 100},
	{program: "needed", by: "member", row: "lib.a(wave.o)", slack: 80},
	{program: "undivided", by: "symbol", row: "checksum", remove: `checksum`, slack: 52},
}

// tolerance is the most bytes by which a promise may be off, once the padding is taken out. It is for the padding that
// no map shows, inside unwinding records and between merged strings.
const tolerance = 8

type sizes struct{ File, Memory int64 }

func (a sizes) minus(b sizes) sizes { return sizes{a.File - b.File, a.Memory - b.Memory} }

type loss struct {
	sizes
	Blame *struct {
		Source string
		Line   int
		Frees  sizes
	}
}

func TestPromisedBytesGo(t *testing.T) {
	all := programs(t, "relink")
	for _, promise := range promises {
		p := all[slices.IndexFunc(all, func(p program) bool { return p.name == promise.program })]
		for i, c := range p.cases(t) {
			if !matrix.Whole && filepath.Base(c.Name) != promise.inQuick {
				continue
			}
			t.Run(c.Name+"/"+promise.row, func(t *testing.T) {
				t.Parallel()
				before, afters := build(t, c), map[string]string{}
				for link, output := range []string{"whole", "collected"} {
					promised, edited := promise.ask(t, before, link, p)
					if afters[string(edited.text)] == "" {
						afters[string(edited.text)] = build(t, edited.cases(t)[i])
					}
					checkRelink(t, promised, tolerance+promise.slack, before, afters[string(edited.text)], link, output)
				}
			})
		}
	}
}

// ask gives the bytes that a link promises, and the program with the lines deleted that they depend on.
func (p promise) ask(t *testing.T, dir string, link int, whole program) (sizes, program) {
	type row struct {
		Name    string
		WouldGo loss
	}
	rows := askCommand[struct{ Rows []row }](t, dir, "size", fmt.Sprintf("link%d.record", link+1), "--by", p.by).Rows
	i := slices.IndexFunc(rows, func(r row) bool { return filepath.Base(r.Name) == p.row })
	if i < 0 {
		t.Fatalf("link %d has no row %s", link+1, p.row)
	}
	goes := rows[i].WouldGo
	if p.remove != "" {
		pattern := regexp.MustCompile(p.remove)
		return goes.sizes, whole.without(t, func(_ string, _ int, line []byte) bool { return pattern.Match(line) })
	}
	if goes.Blame == nil {
		t.Fatalf("link %d blames nothing for %s", link+1, p.row)
	}
	return goes.Blame.Frees, whole.without(t, func(file string, number int, _ []byte) bool {
		return file == filepath.Base(goes.Blame.Source) && number == goes.Blame.Line
	})
}

// without deletes some lines of a program's sources.
func (p program) without(t *testing.T, isDeleted func(file string, number int, line []byte) bool) program {
	archive, deleted := txtar.Parse(p.text), 0
	for i, file := range archive.Files {
		var kept []byte
		for n, line := range slices.Collect(bytes.Lines(file.Data)) {
			if isDeleted(file.Name, n+1, line) {
				deleted++
			} else {
				kept = append(kept, line...)
			}
		}
		archive.Files[i].Data = kept
	}
	if deleted == 0 {
		t.Fatalf("%s has no such line to delete", p.name)
	}
	return program{p.name, txtar.Format(archive)}
}

// checkRelink compares a promise with what went. The deleted calls are all in main.o, and their own instructions
// go too, which no promise counts.
func checkRelink(t *testing.T, promised sizes, most int64, before, after string, link int, output string) {
	mapName := fmt.Sprintf("link%d.map", link+1)
	went, calls := measure(t, before, output, mapName), measure(t, before, "main.o", "")
	went.subtract(measure(t, after, output, mapName))
	calls.subtract(measure(t, after, "main.o", ""))
	off := went.total().minus(went[padding]).minus(went[headers]).minus(calls.total()).minus(promised)
	report := t.Logf
	if max(off.File, -off.File, off.Memory, -off.Memory) > most || promised.Memory < 10*most {
		report = t.Errorf
	}
	report("%s: %v were promised, and %v went, of which %v were padding, %v headers and %v the calls: off by %v\n%v",
		output, promised, went.total(), went[padding], went[headers], calls.total(), off, went)
}

// A breakdown gives the bytes of each section of a file, and of these two.
type breakdown map[string]sizes

const padding, headers = "padding", "headers"

func (b breakdown) add(name string, s sizes) { b[name] = b[name].minus(sizes{}.minus(s)) }

func (b breakdown) subtract(other breakdown) {
	for name, s := range other {
		b[name] = b[name].minus(s)
	}
	maps.DeleteFunc(b, func(_ string, s sizes) bool { return s == sizes{} })
}

func (b breakdown) total() (sum sizes) {
	for _, s := range b {
		sum = sizes{sum.File + s.File, sum.Memory + s.Memory}
	}
	return sum
}

// measure divides a linked file, whose parts add up to its size and to its LOAD segments. Given no map, it measures
// what an object gives to a link.
func measure(t *testing.T, dir, name, mapName string) breakdown {
	data, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	file, err := elf.NewFile(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	b, fills := breakdown{}, map[string]uint64{}
	if mapName != "" {
		fills = fillsIn(t, filepath.Join(dir, mapName))
	}
	for _, s := range file.Sections {
		if mapName == "" && s.Flags&elf.SHF_ALLOC == 0 && !strings.HasPrefix(s.Name, ".debug") {
			continue
		}
		var size sizes
		if s.Type != elf.SHT_NOBITS {
			size.File = int64(s.Size - fills[s.Name])
		}
		if s.Flags&elf.SHF_ALLOC != 0 && (s.Type != elf.SHT_NOBITS || s.Flags&elf.SHF_TLS == 0) {
			size.Memory = int64(s.Size - fills[s.Name])
		}
		b.add(cmp.Or(map[string]string{".shstrtab": headers}[s.Name], s.Name), size)
	}
	if mapName == "" {
		return b
	}
	whole, sectionHeader := sizes{File: int64(len(data))}, map[elf.Class]int{elf.ELFCLASS32: 40, elf.ELFCLASS64: 64}[file.Class]
	for _, p := range file.Progs {
		if p.Type == elf.PT_LOAD {
			whole.Memory += int64(p.Memsz)
		}
	}
	b.add(headers, sizes{File: int64(sectionHeader * len(file.Sections))})
	b[padding] = whole.minus(b.total())
	return b
}

// fillsIn adds up the padding inside each output section. An ELF file does not show that, and its map does.
func fillsIn(t *testing.T, path string) map[string]uint64 {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	fills, section := map[string]uint64{}, ""
	for line := range strings.Lines(string(text)) {
		switch words := strings.Fields(line); {
		case len(words) > 0 && line[0] != ' ':
			section = words[0]
		case len(words) > 2 && words[0] == "*fill*":
			size, _ := strconv.ParseUint(words[2], 0, 64)
			fills[section] += size
		}
	}
	return fills
}

package differential

import (
	"bytes"
	"debug/elf"
	"encoding/hex"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"
)

// Share counts the functions and variables that both linkers gave the same address.
type Share struct{ Agree, Total int }

// Promised is the kind of link in which the addresses of the program's own objects must agree:
// a C program, with the shared C library or with none.
const Promised = "promised"

// compareOutput compares the two files that a link made.
func (t *trial) compareOutput(l link, mapFile string) error {
	name := l.output()
	if name == os.DevNull {
		return nil
	}
	file, err := os.ReadFile(filepath.Join(t.gnu, name))
	if err != nil {
		return err
	}
	if !bytes.HasPrefix(file, []byte(elf.ELFMAG)) {
		t.compareFlat(name, file)
		return nil
	}
	want, err := elf.NewFile(bytes.NewReader(file))
	if err != nil {
		return err
	}
	got, err := elf.Open(filepath.Join(t.ours, name))
	if err != nil {
		t.fault("output: %v", err)
		return nil
	}
	defer got.Close()

	if got.Type != want.Type || got.Machine != want.Machine {
		t.fault("output: %s is %v for %v, want %v for %v", name, got.Type, got.Machine, want.Type, want.Machine)
	}
	gotNeeded, _ := got.ImportedLibraries()
	wantNeeded, _ := want.ImportedLibraries()
	t.differ("output: the libraries that "+name+" needs", gotNeeded, wantNeeded)
	if want.Type != elf.ET_REL {
		t.compareAddresses(name, t.kindOf(l, want, mapFile), addresses(got), addresses(want))
	}
	return t.compareLint(name)
}

// compareFlat compares flat binaries, which must agree in every byte.
func (t *trial) compareFlat(name string, want []byte) {
	got, err := os.ReadFile(filepath.Join(t.ours, name))
	if err != nil {
		t.fault("output: %v", err)
	} else if !bytes.Equal(got, want) {
		t.differ("output: the bytes of "+name, strings.Split(hex.Dump(got), "\n"), strings.Split(hex.Dump(want), "\n"))
	}
}

// kindOf classifies a link by what is promised of its addresses.
func (t *trial) kindOf(l link, output *elf.File, mapFile string) string {
	gnuMap, _ := os.ReadFile(filepath.Join(t.gnu, mapFile))
	staticLibc := bytes.Contains(gnuMap, []byte("/libc.a("))
	switch {
	case slices.ContainsFunc(t.files, func(f txtar.File) bool { return strings.HasSuffix(f.Name, ".cc") }):
		return "C++"
	case strings.Contains(l.line, "-shared"):
		return "-shared"
	case staticLibc && output.Type == elf.ET_DYN:
		return "-static-pie"
	case staticLibc:
		return "-static"
	}
	return Promised
}

func (t *trial) compareAddresses(file, kind string, got, want map[string][]uint64) {
	own := t.ownSymbols()
	share := t.Shares[kind]
	var wrong []string
	for _, name := range slices.Sorted(maps.Keys(want)) {
		section, isOwn := own[name]
		if kind == Promised && (!isOwn || section == elf.SHN_COMMON && t.tolerates(commonOrder)) {
			continue
		}
		share.Total++
		if slices.Equal(got[name], want[name]) {
			share.Agree++
		} else if kind == Promised {
			wrong = append(wrong, fmt.Sprintf("%s is at %#x, want %#x", name, got[name], want[name]))
		}
	}
	t.Shares[kind] = share
	for name := range own {
		if kind == Promised && got[name] != nil && want[name] == nil {
			wrong = append(wrong, name+" is defined, and with GNU ld is not")
		}
	}
	if wrong != nil {
		t.fault("addresses in %s: %s", file, strings.Join(wrong[:min(len(wrong), 8)], "; "))
	}
}

// copiesIntoCommon tells whether GNU ld alone made a copy relocation for a name that is COMMON in
// one object, and weak or COMMON in another.
func (t *trial) copiesIntoCommon(output string) bool {
	copies := func(dir string) []string {
		return copyRelocation.FindAllString(execute(dir, nil, "readelf", "-rW", output).Stdout, -1)
	}
	nameOf := func(line string) string { return strings.Fields(line)[2] }
	theirs := copies(t.gnu)
	if len(theirs) == 0 {
		return false
	}
	ours := copies(t.ours)
	return slices.ContainsFunc(theirs, func(line string) bool {
		name := nameOf(line)
		var commons, weak int
		for _, symbol := range t.ownDefinitions() {
			if symbol.Name == name && symbol.Section == elf.SHN_COMMON {
				commons++
			} else if symbol.Name == name && elf.ST_BIND(symbol.Info) == elf.STB_WEAK {
				weak++
			}
		}
		return commons > 0 && commons+weak > 1 && !slices.ContainsFunc(ours, func(other string) bool { return nameOf(other) == name })
	})
}

var copyRelocation = regexp.MustCompile(`_COPY +\S+ +\S+`)

// ownSymbols gives the functions and variables of the case's objects, with their section indexes.
func (t *trial) ownSymbols() map[string]elf.SectionIndex {
	own := map[string]elf.SectionIndex{}
	for _, symbol := range t.ownDefinitions() {
		own[symbol.Name] = symbol.Section
	}
	return own
}

func (t *trial) ownDefinitions() (all []elf.Symbol) {
	objects, _ := filepath.Glob(filepath.Join(t.compiled, "*.o"))
	for _, path := range objects {
		object, err := elf.Open(path)
		if err != nil {
			continue // some cases make a file that is no ELF object
		}
		all = append(all, definitions(object)...)
		object.Close()
	}
	return all
}

// addresses gives each name's addresses: several files may each have a static of one name.
func addresses(file *elf.File) map[string][]uint64 {
	found := map[string][]uint64{}
	for _, symbol := range definitions(file) {
		found[symbol.Name] = append(found[symbol.Name], symbol.Value)
	}
	for _, list := range found {
		slices.Sort(list)
	}
	return found
}

func definitions(file *elf.File) []elf.Symbol {
	symbols, _ := file.Symbols() // a stripped file has none
	return slices.DeleteFunc(symbols, func(s elf.Symbol) bool {
		kind := elf.ST_TYPE(s.Info)
		return s.Section == elf.SHN_UNDEF || kind == elf.STT_SECTION || kind == elf.STT_FILE || strings.HasPrefix(s.Name, ".L")
	})
}

// compareLint reports the complaints that eu-elflint makes about our file and not about GNU ld's.
func (t *trial) compareLint(name string) error {
	got, err := lint(t.ours, name)
	if err != nil || len(got) == 0 {
		return err
	}
	want, err := lint(t.gnu, name)
	var ours []string
	for _, kind := range slices.Sorted(maps.Keys(got)) {
		if want[kind] == "" {
			ours = append(ours, got[kind])
		}
	}
	if ours != nil {
		t.fault("elflint on %s:\n%s", name, strings.Join(ours[:min(len(ours), 8)], "\n"))
	}
	return err
}

var number = regexp.MustCompile(` *\b(0x[0-9a-f]+|\d+)\b`)

// lint gives eu-elflint's complaints, keyed by their words without the numbers.
func lint(dir, name string) (map[string]string, error) {
	result := execute(dir, []string{"LC_ALL=C"}, "eu-elflint", "--gnu-ld", "--quiet", name)
	if result.Status == 126 {
		return nil, fmt.Errorf("eu-elflint: %s", result.Stderr)
	}
	complaints := map[string]string{}
	for line := range strings.Lines(result.Stdout + result.Stderr) {
		line = strings.TrimSpace(line)
		if line != "" && line != name+":" {
			// eu-elflint does not know R_386_TLS_DESC, which GNU ld puts in one table and glasslink in the other.
			complaints[number.ReplaceAllString(strings.Replace(line, "'.rel.plt'", "'.rel.dyn'", 1), "")] = line
		}
	}
	return complaints, nil
}

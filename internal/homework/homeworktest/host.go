package homeworktest

import (
	"debug/elf"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"glasslink/internal/homework"
	"glasslink/internal/lang"
	"glasslink/internal/objfile"
)

// Host is an exercise's files in a folder, for the host's own tools to work on.
type Host struct {
	Dir  string
	name string
	t    testing.TB
}

// OnHost writes files to a new folder. name begins each complaint.
func OnHost(t testing.TB, name string, files Work) Host {
	return Host{files.Write(t, t.TempDir()), name, t}
}

// Sh runs a shell line, and gives its standard output and its status.
func (h Host) Sh(line string) (string, int) {
	h.t.Helper()
	shell := exec.Command("sh", "-c", line+"\nexit $?")
	shell.Dir = h.Dir
	var said strings.Builder
	shell.Stderr = &said
	printed, err := shell.Output()
	if shell.ProcessState == nil || shell.ProcessState.ExitCode() == 127 && said.Len() > 0 { // a tool is missing
		h.t.Fatalf("%s: %s: %v", h.name, line, err)
	}
	return string(printed), shell.ProcessState.ExitCode()
}

// Must is Sh for a line that has to succeed.
func (h Host) Must(line string) string {
	h.t.Helper()
	printed, status := h.Sh("exec 2>&1; " + line)
	if status != 0 {
		h.t.Fatalf("%s: %s: status %d\n%s", h.name, line, status, printed)
	}
	return printed
}

// Fact gives the value of the sheet's first fact whose English name matches, and the match.
func Fact(s *homework.Sheet, pattern string) (value string, match []string) {
	for _, fact := range s.Facts {
		if match := regexp.MustCompile(pattern).FindStringSubmatch(fact.Name.In(lang.English)); match != nil {
			return fact.Value, match
		}
	}
	return "", nil
}

func number(text string) uint64 {
	n, _ := strconv.ParseInt(text, 0, 64)
	return uint64(n)
}

// CheckRelocation holds a relocation question's entry to readelf, and its answers to the map and
// the bytes that GNU ld makes.
func (h Host) CheckRelocation(s *homework.Sheet) {
	h.t.Helper()
	base, input := Fact(s, `^Address of (\S+)'s (\S+)$`)
	offset, _ := Fact(s, "^Offset$")
	kind, _ := Fact(s, "^Type$")
	told := h.Must(s.Line + " -Map map && cat map && readelf -rW " + input[1])
	entry := fmt.Sprintf(`(?m)^0*%x +\w+ %s `, number(offset), kind)
	if addend, _ := Fact(s, "^Addend$"); addend != "" {
		sign, digits, _ := strings.Cut(addend, "0x")
		entry += fmt.Sprintf(`.* [%s] %s$`, (sign + "+")[:1], digits)
	}
	placed := fmt.Sprintf(`(?m)^ %s +0x0*%x +\w+ %s$`, input[2], number(base), input[1])
	for _, pattern := range []string{entry, placed} {
		if !regexp.MustCompile(pattern).MatchString(told) {
			h.t.Fatalf("%s: neither readelf nor ld's map has %s:\n%s", h.name, pattern, told)
		}
	}
	program, err := elf.Open(filepath.Join(h.Dir, "prog"))
	if err != nil {
		h.t.Fatal(err)
	}
	defer program.Close()
	section, place, field := program.Section(input[2]), number(base)+number(offset), make([]byte, 4)
	if kind == "R_X86_64_64" {
		field = make([]byte, 8)
	}
	if _, err := section.ReadAt(field, int64(place-section.Addr)); err != nil {
		h.t.Fatal(err)
	}
	var value uint64
	for _, b := range slices.Backward(field) {
		value = value<<8 | uint64(b)
	}
	want := map[string]string{
		s.ID + ".place": fmt.Sprintf("%#x", place), s.ID + ".bytes": fmt.Sprintf("% x", field),
		s.ID + ".value": fmt.Sprintf("%#x", objfile.SignExtend(value, uint64(len(field)))),
	}
	for _, item := range s.Items {
		if blank := item.Blanks[0]; blank.Key != want[blank.ID] {
			h.t.Errorf("%s: %s is %s, and %s with GNU ld", h.name, blank.ID, blank.Key, want[blank.ID])
		}
	}
}

// CheckLinkLine sees that GNU ld links the key, and no shorter line. A library that is named once
// more never spoils a line here, so the lines with one library fewer stand for all shorter ones.
func (h Host) CheckLinkLine(s *homework.Sheet) {
	h.t.Helper()
	command, _ := Fact(s, "^Command$")
	key := strings.Fields(s.Items[0].Blanks[0].Key)
	paths, _ := filepath.Glob(filepath.Join(h.Dir, "lib*.a"))
	lines := [][]string{key[:1]}
	for range len(key) - 2 {
		var longer [][]string
		for _, line := range lines {
			for _, path := range paths {
				if library := filepath.Base(path); library != "libmini.a" && library != line[len(line)-1] {
					longer = append(longer, append(slices.Clip(line), library))
				}
			}
		}
		lines = longer
	}
	link := func(inputs []string) string { return strings.Replace(command, "…", strings.Join(inputs, " "), 1) }
	for _, line := range lines {
		if _, status := h.Sh(link(line)); status == 0 {
			h.t.Errorf("%s: the key is %v, and GNU ld links %v", h.name, key, line)
		}
	}
	h.Must(link(key))
}

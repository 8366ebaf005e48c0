package homeworktest

import (
	"cmp"
	"debug/elf"
	"encoding/binary"
	"encoding/hex"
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
	digits, isNegative := strings.CutPrefix(text, "-")
	n, _ := strconv.ParseUint(digits, 0, 64)
	if isNegative {
		return -n
	}
	return n
}

// CheckRelocation checks a relocation question's entry against readelf, and its answers against the map and
// the bytes that GNU ld makes.
func (h Host) CheckRelocation(s *homework.Sheet) {
	h.t.Helper()
	if s.Line == "" {
		h.checkNumbers(s)
		return
	}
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

// checkNumbers checks a question that shows no link against GNU ld. It assembles an entry from the facts
// and the key, links it at those addresses, and looks at what was written.
func (h Host) checkNumbers(s *homework.Sheet) {
	h.t.Helper()
	told := map[string]string{}
	for name, pattern := range map[string]string{
		"type": "^Type$", "offset": "^Offset$", "addend": "^Addend$", "before": "^Bytes (at that offset|.* before linking)", "place": "^Address of the reference$",
		"value": "^Value", "bytes": "^Bytes .* after linking", "static": `^Offset of \S+ in `,
		"section-address": `^Address of (\S+'s )?\.\w+$`, "symbol-address": `^Address (of \w+|of the symbol|that calls .*)$`,
	} {
		told[name], _ = Fact(s, pattern)
	}
	for _, item := range s.Items {
		told[strings.TrimPrefix(item.Blanks[0].ID, s.ID+".")] = item.Blanks[0].Key
	}
	width, tools := 4, "as --64 -o e.o e.s && ld"
	if strings.HasSuffix(told["type"], "64") {
		width = 8
	} else if strings.HasPrefix(told["type"], "R_386") {
		tools = "as --32 -o e.o e.s && ld -m elf_i386"
	}
	addend, place := int64(number(told["addend"])), cmp.Or(number(told["place"]), number(told["section-address"])+number(told["offset"]), 0x1000)
	if before, _ := hex.DecodeString(strings.ReplaceAll(told["before"], " ", "")); len(before) == 4 {
		addend = int64(int32(binary.LittleEndian.Uint32(before)))
	}
	if told["section-address"] != "" && told["offset"] != "" && place != number(told["section-address"])+number(told["offset"]) {
		h.t.Errorf("%s: question %s has its reference elsewhere than its offset says: %v", h.name, s.ID, told)
	}
	source := fmt.Sprintf(".reloc ., %s, target%+d\n.skip %d\n", told["type"], addend, width)
	if strings.HasPrefix(told["type"], "R_386") { // a REL entry's addend is in the field
		source = fmt.Sprintf(".reloc ., %s, target\n.long %d\n", told["type"], addend)
	}
	Work{"e.s": []byte(source)}.Write(h.t, h.Dir)
	h.Must(fmt.Sprintf("%s -e 0 -Ttext=%#x --defsym target=%#x -o e e.o && objcopy -O binary -j .text e e.bin", tools, place, number(told["symbol-address"])-number(told["static"])))
	written := strings.TrimSpace(h.Must("od -An -tx1 e.bin"))
	fromValue := fmt.Sprintf("% x", binary.LittleEndian.AppendUint64(nil, number(told["value"]))[:width])
	if told["bytes"]+told["value"] == "" || told["bytes"] != "" && told["bytes"] != written || told["value"] != "" && fromValue != written {
		h.t.Errorf("%s: question %s has %v, and GNU ld writes %s", h.name, s.ID, told, written)
	}
}

// CheckLinkLine checks that GNU ld links the key, and no shorter line. Naming a library once more never
// breaks a line here, so it is enough to try the lines with one library fewer.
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

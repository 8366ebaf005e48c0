package homeworktest

import (
	"cmp"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"glasslink/internal/homework"
	"glasslink/internal/lang"
)

// This file checks the keys of symbols and layout questions against readelf, nm, objdump and GNU ld's map.

// A listed symbol is a line of readelf -s.
type listed struct {
	value, size                  uint64
	kind, binding, section, name string
	source                       string // the FILE symbol before it
}

var (
	sectionLine = regexp.MustCompile(`(?m)^ +\[ *(\d+)\] (\S+) +\S+ +(\w+) \w+ (\w+) `)
	symbolLine  = regexp.MustCompile(`(?m)^ +\d+: (\w+) +(\w+) (\w+) +(\w+) +\w+ +(\w+) ([^@\s]+)`)
	inputLine   = regexp.MustCompile(`(?m)^ (\S+)\s+0x(\w+) +0x(\w+) (\S+)$`)
	family      = regexp.MustCompile(`^(\.text|\.rodata|\.data|\.bss)\..*`)
)

func (h Host) readelf(file, table string) (symbols []listed) {
	h.t.Helper()
	printed := h.Must("readelf -hSsW " + file)
	sections, source := map[string]string{"UND": "UND", "COM": "COMMON", "ABS": "ABS"}, ""
	for _, line := range sectionLine.FindAllStringSubmatch(printed, -1) {
		sections[line[1]] = line[2]
		if strings.Contains(printed, "REL (Relocatable file)") {
			sections[line[1]] = family.ReplaceAllString(line[2], "$1")
		}
	}
	_, printed, _ = strings.Cut(printed, "Symbol table '"+table+"'")
	printed, _, _ = strings.Cut(printed, "Symbol table")
	for _, line := range symbolLine.FindAllStringSubmatch(printed, -1) {
		if line[3] == "FILE" {
			source = line[6]
		}
		symbols = append(symbols, listed{number("0x" + line[1]), number(line[2]), line[3], line[4], sections[line[5]], line[6], source})
	}
	return symbols
}

// find takes a name as a question does: count, count.0 or main.o:count.
func find(symbols []listed, name string) (listed, bool) {
	if module, bare, ok := strings.Cut(name, ".o:"); ok {
		name, symbols = bare, slices.DeleteFunc(slices.Clone(symbols), func(s listed) bool { return s.source != module+".c" || s.binding != "LOCAL" })
	}
	for _, pattern := range []string{"$", `(\.[a-z]+)?\.\d+$`} {
		fits := regexp.MustCompile("^" + regexp.QuoteMeta(name) + pattern)
		for _, s := range slices.Backward(symbols) { // the globals come last
			if fits.MatchString(s.name) {
				return s, true
			}
		}
	}
	return listed{}, false
}

var (
	outputName   = regexp.MustCompile(`.*-o (\S+)`)
	subjectWords = regexp.MustCompile(`(?:whether|in the (\S+) of|linker makes) (\S+?)(?: has|\. )`)
)

// CheckSymbols checks each cell of a symbols question against GNU's tools.
func (h Host) CheckSymbols(s *homework.Sheet) {
	h.t.Helper()
	subject := subjectWords.FindStringSubmatch(s.Task.In(lang.English))
	file, table, nm := subject[2], cmp.Or(subject[1], ".symtab"), "nm "
	if table == ".dynsym" {
		nm = "nm -D "
	}
	var linked hostLink
	if s.Line != "" {
		linked = h.link(s.Line)
	}
	symbols, letters := h.readelf(file, table), h.Must(nm+file)
	for _, item := range s.Items {
		name := item.Label.In(lang.English)
		symbol, has := find(symbols, name)
		want := linked.slots(name)
		want["entry"] = yesOrNo(has)
		if has {
			want["binding"], want["type"], want["section"] = symbol.binding, symbol.kind, symbol.section
			want["size"], want["value"] = fmt.Sprint(symbol.size), fmt.Sprintf("%#x", symbol.value)
			want["kind"], want["strength"] = symbol.inTextbookWords()
			want["nm"] = letterOf(letters, symbol)
			want["module"] = file
		}
		if has && slices.ContainsFunc(item.Blanks, func(b homework.Blank) bool { return strings.HasSuffix(b.ID, ".module") }) {
			want["module"], want["section"] = linked.home(h, file, symbol)
		}
		for _, blank := range item.Blanks {
			if want := cmp.Or(want[strings.TrimPrefix(path.Ext(blank.ID), ".")], "-"); blank.Key != want {
				h.t.Errorf("%s: %s: %s is %s, and %s with GNU's tools", h.name, file, blank.ID, blank.Key, want)
			}
		}
	}
}

func yesOrNo(is bool) string { return map[bool]string{true: "yes", false: "no"}[is] }

func (s listed) inTextbookWords() (kind, strength string) {
	switch {
	case s.binding == "LOCAL":
		return "local", "neither"
	case s.section == "UND":
		return "external", "neither"
	case s.section == "COMMON" || s.binding == "WEAK":
		return "global", "weak"
	}
	return "global", "strong"
}

func letterOf(printed string, s listed) string {
	value := fmt.Sprintf("0*%x", s.value)
	if s.section == "UND" || s.section == "COMMON" { // nm prints no value for an undefined symbol, and the size for a COMMON one
		value = `\w*`
	}
	if line := regexp.MustCompile(`(?m)^` + value + ` +(\w) ` + regexp.QuoteMeta(s.name) + `(@|$)`).FindStringSubmatch(printed); line != nil {
		return line[1]
	}
	return "missing"
}

// A hostLink is what GNU ld made of a line.
type hostLink struct {
	output, linkMap, listing string
	symbols                  []listed
	got                      []uint64 // the addresses that the linker itself put in the GOT
}

func (h Host) link(line string) hostLink {
	h.t.Helper()
	l := hostLink{output: outputName.FindStringSubmatch(line)[1]}
	option := " -Map=map"
	if strings.HasPrefix(line, "gcc") {
		option = " -Wl,-Map=map"
	}
	l.linkMap = h.Must(line + option + " && cat map")
	l.listing = h.Must("readelf -rW " + l.output + " && objdump -d " + l.output)
	l.symbols = h.readelf(l.output, ".symtab")
	file, err := elf.Open(filepath.Join(h.Dir, l.output))
	if err != nil {
		h.t.Fatal(err)
	}
	defer file.Close()
	if got := file.Section(".got"); got != nil {
		data, _ := got.Data()
		for word := range slices.Chunk(data, 4*int(file.Class)) {
			l.got = append(l.got, uint64(binary.LittleEndian.Uint32(word)))
		}
	}
	return l
}

func (l hostLink) slots(name string) map[string]string {
	has := func(pattern string) bool {
		return regexp.MustCompile(fmt.Sprintf(pattern, regexp.QuoteMeta(name))).MatchString(l.listing)
	}
	symbol, _ := find(l.symbols, name)
	return map[string]string{
		"plt":  yesOrNo(has(`<%s@plt>:`)),
		"got":  yesOrNo(has(`(GLOB_DAT|JUMP_SLOT|TPOFF\w*|DTPMOD\w*) +\w+ +%s\b`) || symbol.value != 0 && slices.Contains(l.got, symbol.value)),
		"copy": yesOrNo(has(`_COPY +\w+ +%s\b`)),
	}
}

// home gives the key for a symbol's module and section, from the input that the map has at its address.
func (l hostLink) home(h Host, file string, s listed) (module, section string) {
	placed := s
	if file != l.output && s.binding == "LOCAL" {
		return file, s.section
	} else if file != l.output {
		placed, _ = find(l.symbols, s.name)
	}
	if placed.section == "UND" || l.slots(s.name)["copy"] == "yes" {
		module = strings.TrimSpace(h.Must("for f in *.so; do if nm -D --defined-only $f | grep -qw " + s.name + "; then echo $f; fi; done"))
		defined, _ := find(h.readelf(module, ".dynsym"), s.name)
		section = family.ReplaceAllString(defined.section, "$1")
	}
	_, inputs, _ := strings.Cut(l.linkMap, "Linker script and memory map")
	for _, input := range inputLine.FindAllStringSubmatch(inputs, -1) {
		if module == "" && placed.value-number("0x"+input[2]) < number("0x"+input[3]) {
			module, section = path.Base(input[4]), family.ReplaceAllString(input[1], "$1")
		}
	}
	switch {
	case file == l.output:
		return module, s.section
	case s.section != "UND" && s.section != section: // its own definition lost, and the key is the table's
		return file, s.section
	}
	return module, section
}

// CheckLayout checks a layout question's answers against readelf, on the object or on what GNU ld links.
func (h Host) CheckLayout(s *homework.Sheet) {
	h.t.Helper()
	file := s.Object
	if s.Line != "" {
		h.Must(s.Line)
		file = outputName.FindStringSubmatch(s.Line)[1]
	}
	symbols, headers, facts := h.readelf(file, ".symtab"), h.Must("readelf -SlW "+file), map[string]uint64{}
	for _, section := range sectionLine.FindAllStringSubmatch(headers, -1) {
		name, address := section[2], number("0x"+section[3])
		facts["Address of "+name], facts["Size of "+name] = address, number("0x"+section[4])
		for _, load := range regexp.MustCompile(`LOAD +\w+ (\w+) (\w+) (\w+) (\w+)`).FindAllStringSubmatch(headers, -1) {
			if address-number(load[1]) < number(load[4]) {
				facts["Load address of "+name] = address - number(load[1]) + number(load[2])
				facts["File size of the segment that holds "+name], facts["Memory size of the segment that holds "+name] = number(load[3]), number(load[4])
			}
		}
	}
	for _, item := range s.Items {
		label, key := item.Label.In(lang.English), item.Blanks[0].Key
		if place, ok := strings.CutPrefix(label, "The symbol at "); ok {
			section, offset, _ := strings.Cut(place, "+")
			if !slices.ContainsFunc(symbols, func(s listed) bool {
				return s.name == key && s.section == section && facts["Address of "+section]+number(offset)-s.value < s.size
			}) {
				h.t.Errorf("%s: %s is %s, and readelf has it elsewhere", h.name, label, key)
			}
			continue
		}
		_, name, _ := strings.Cut(label, " of ")
		if symbol, ok := find(symbols, name); ok && symbol.kind != "SECTION" {
			facts["Address of "+name], facts["Value of "+name], facts["Size of "+name] = symbol.value, symbol.value, symbol.size
		}
		if want, ok := facts[label]; !ok || key != fmt.Sprintf("%#x", want) {
			h.t.Errorf("%s: %s is %s, and %#x with GNU's tools", h.name, label, key, want)
		}
	}
}

package hexedit

import (
	"fmt"
	"strings"
	"testing"

	"glasslink/internal/homework/homeworktest"
)

func TestTextIsReadAsGCCReadsIt(t *testing.T) {
	literals := []string{
		`"\012"`, `"\0"`, `"\00"`, `"\0123"`, `"\18"`, `"\377\7"`, `"2024\0x"`, `"\x4"`, `"\x041g"`, `"\xfF"`, `"\x01" "23"`,
		`"\a\b\e\f\n\r\t\v"`, `"\\0 \' \" \? '"`, `"\u4e2d\U0001F600"`, `"张 三"`, `"a""b"`,
	}
	source := "#include <stdio.h>\nint main(void) {\n"
	for _, literal := range literals {
		source += fmt.Sprintf("for (unsigned i = 0; i < sizeof %s - 1; i++) printf(\"%%02x\", %[1]s[i] & 255); puts(\"\");\n", literal)
	}
	want := strings.Fields(homeworktest.OnHost(t, "escapes", homeworktest.Work{"a.c": []byte(source + "}")}).Must("gcc a.c && ./a.out"))
	for i, literal := range literals {
		if got, fault := readBytes(literal); fault != nil || fmt.Sprintf("%x", got) != want[i] {
			t.Errorf("%s gives %x, %v, and with gcc %s", literal, got, fault, want[i])
		}
	}
}

func TestBytesAreReadOrRefusedWithTheReason(t *testing.T) {
	for typed, want := range map[string]string{
		"48 89 E5": "4889e5", "4889e5": "4889e5", "0x5, 0x0": "0500", `\x48\x89`: "4889", "10": "10",
		"0x401000": "not one", "4 8": "neither", "0x": "neither", `\012`: "neither", `""`: "neither", `"a" b`: "neither", `"a\"`: "neither",
		`"\400"`: "does not fit", `"\x0123"`: "does not fit", `"\q"`: "not one of", `"\8"`: "not one of", `"\x"`: "not one of",
		`"\u12"`: "not one of", `"\ud800"`: "not one of", `"\中"`: "not one of",
	} {
		data, fault := readBytes(typed)
		if fault == nil && fmt.Sprintf("%x", data) != want || fault != nil && !strings.Contains(fault.Error(), " "+want+" ") {
			t.Errorf("%s gives %x, %v; want %s", typed, data, fault, want)
		}
	}
}

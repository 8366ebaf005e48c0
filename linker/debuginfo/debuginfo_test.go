package debuginfo_test

import (
	"encoding/binary"
	"runtime"
	"slices"
	"strings"
	"testing"

	"glasslink/linker/debuginfo"
)

func sized(contents string) string {
	return string(binary.LittleEndian.AppendUint32(nil, uint32(len(contents)))) + contents
}

// unit is a DWARF 4 compilation unit whose line program is at 0, and then some more bytes.
func unit(more string) string {
	return sized("\x04\x00\x00\x00\x00\x00\x08" + "\x01\x00\x00\x00\x00" + more)
}

// program is a DWARF 5 line program that claims some folders and files, and holds one of each.
// Its rows are at 0 and 1.
func program(folders, files uint64) string {
	count := func(n uint64) string { return string(binary.AppendUvarint(nil, n)) }
	header := "\x01\x01\x01\xfb\x0e\x0d" + "\x00\x01\x01\x01\x01\x00\x00\x00\x01\x00\x00\x01" +
		"\x01\x01\x08" + count(folders) + "src\x00" + "\x01\x01\x08" + count(files) + "a.c\x00"
	return sized("\x05\x00\x08\x00" + sized(header) + "\x04\x00" + "\x01" + "\x02\x01" + "\x00\x01\x01")
}

func read(info, line string) debuginfo.Table {
	sections := map[string]string{".debug_abbrev": "\x01\x11\x00\x10\x17\x00\x00\x00", ".debug_info": info, ".debug_line": line}
	return debuginfo.Read(func(name string) []byte { return []byte(sections[name]) })
}

func TestDamageCostsOnlyTheRowsAfterIt(t *testing.T) {
	whole := []debuginfo.Row{{Address: 0, Place: debuginfo.Place{File: "a.c", Line: 1}}, {Address: 1}}
	for name, c := range map[string]struct {
		info, line string
		want       []debuginfo.Row
	}{
		"none":                          {unit(""), program(1, 1), whole},
		"a unit ends inside a number":   {unit("\x80"), program(1, 1), whole},
		"many units share one program":  {strings.Repeat(unit(""), 100), program(1, 1), whole},
		"a hundred million folders":     {unit(""), program(1e8, 1), nil},
		"a hundred million files":       {unit(""), program(1, 1e8), nil},
		"the line program is cut short": {unit(""), program(1, 1)[:2], nil},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		got := read(c.info, c.line).Rows
		runtime.ReadMemStats(&after)
		if asked := after.TotalAlloc - before.TotalAlloc; !slices.Equal(got, c.want) || asked > 1<<20 {
			t.Errorf("%s: %v, for %d bytes of memory", name, got, asked)
		}
	}
}

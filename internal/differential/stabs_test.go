package differential

import (
	"bytes"
	"debug/elf"
	"path/filepath"
	"testing"

	"glasslink/linker"
	"glasslink/linker/record"
)

// The first .stabstr holds every file's strings, but each still leads back to the file that gave it.
func TestStabStringsKeepTheirOrigins(t *testing.T) {
	dir := t.TempDir()
	if built := (Case{Bits: 64}).shell(dir, `for f in one two; do echo ".stabs \"$f.c\", 100, 0, 0, 0" | as -o $f.o; done`); built.Status != 0 {
		t.Fatal(built.Stderr)
	}
	got := linker.Link(linker.Request{Args: []string{"-e", "0", "one.o", "two.o"}, Files: folder(dir), Record: true})
	if got.Failed {
		t.Fatal(got.Diagnostics)
	}
	checkProvenance(t, got.Record)
	for text, file := range map[string]string{"one.c\x00": "one.o", "two.c\x00": "two.o"} {
		origin := got.Record.Origin(uint64(bytes.Index(got.Output, []byte(text))))
		if origin.Source != record.FromInput || got.Record.Files[got.Record.Sections[origin.Section].File].Name != file {
			t.Fatalf("%q has the origin %+v, which is not in %s", text, origin, file)
		}
		input, err := elf.Open(filepath.Join(dir, file))
		if err != nil {
			t.Fatal(err)
		}
		defer input.Close()
		if data, _ := input.Section(".stabstr").Data(); !bytes.HasPrefix(data[origin.InputOffset:], []byte(text)) {
			t.Errorf("%q is not at offset %d of %s's .stabstr", text, origin.InputOffset, file)
		}
	}
}

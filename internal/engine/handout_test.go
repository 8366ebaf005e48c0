package engine

import (
	"archive/zip"
	"bytes"
	"strconv"
	"strings"
	"testing"

	"glasslink/internal/engine/wire"
	"glasslink/internal/handout"
	"glasslink/internal/userfile"
	"glasslink/internal/view"
)

// zipOf makes a zip whose entries each claim a size, and hold "hello".
func zipOf(t *testing.T, size uint64, names ...string) []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, name := range names {
		entry, err := archive.CreateRaw(&zip.FileHeader{Name: name, UncompressedSize64: size, CompressedSize64: 5, CRC32: 0x3610a686})
		if err == nil {
			_, err = entry.Write([]byte("hello"))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestZipsFromMacAndWindows(t *testing.T) {
	files, err := handout.Unpack(wire.File{Name: "Lab.ZIP", Data: zipOf(t, 5, "./lab/a.c", "__MACOSX/lab/._a.c", "lab/.DS_Store", `lab\b.c`, "\xca\xb5\xd1\xe9/c.c")})
	var got []string
	for _, f := range files {
		got = append(got, f.Name+"="+string(f.Data))
	}
	if want := "lab/a.c=hello lab/b.c=hello 实验/c.c=hello"; strings.Join(got, " ") != want || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestABadHandoutAddsNothingAndSaysWhy(t *testing.T) {
	many := []string{"first.txt"}
	for i := range userfile.MaxFiles {
		many = append(many, strconv.Itoa(i))
	}
	for _, c := range []struct {
		name  string
		data  []byte
		cause string
	}{
		{"up.zip", zipOf(t, 5, "first.txt", "a/../../b"), "it names a file outside"},
		{"huge.zip", zipOf(t, 1<<40, "first.txt"), "at most 128 MiB"},
		{"many.zip", zipOf(t, 5, many...), "at most 128 MiB and 2000 files"},
		{"lying.zip", zipOf(t, 2, "first.txt"), "it could not be unpacked"},
		{"cut.zip", zipOf(t, 5, "first.txt")[:40], "it could not be unpacked"},
		{"text.tgz", []byte("not gzip at all"), "it could not be unpacked"},
	} {
		v := begin(t, nil)
		v.send(view.Do("add"), wire.File{Name: c.name, Data: c.data})
		v.want("result", c.name+" was not added: "+c.cause)
		if strings.Contains(v.panels["files"], "first.txt") {
			t.Errorf("part of %s was added", c.name)
		}
	}
}

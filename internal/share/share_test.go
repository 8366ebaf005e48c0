package share

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"flag"
	"io"
	"maps"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"glasslink/examples"
	"glasslink/internal/handout"
	"glasslink/internal/scene"
	"glasslink/internal/userfile"
)

func sample(t testing.TB, name string) []byte {
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func zipped(data []byte) []byte {
	var out bytes.Buffer
	zipper, _ := gzip.NewWriterLevel(&out, gzip.NoCompression)
	_, _ = zipper.Write(data)
	_ = zipper.Close()
	return out.Bytes()
}

// tarOf makes a workspace file from pairs of name and content.
func tarOf(pairs ...string) []byte {
	var out bytes.Buffer
	archive := tar.NewWriter(&out)
	for ; len(pairs) > 0; pairs = pairs[2:] {
		_ = archive.WriteHeader(&tar.Header{Name: pairs[0], Size: int64(len(pairs[1]))})
		_, _ = io.WriteString(archive, pairs[1])
	}
	_ = archive.Close()
	return zipped(out.Bytes())
}

func TestAnySnapshotComesBack(t *testing.T) {
	_ = flag.Set("rapid.seed", "1")
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.StringMatching(`[a-z 链'\\%#]{1,120}(/[a-z]{1,9})?`)
		s := Snapshot{
			Files:   rapid.MapOf(name, rapid.SliceOf(rapid.Byte())).Draw(t, "files"),
			Command: rapid.String().Draw(t, "command"), View: "resolve", State: map[string]string{"step": "2"},
			Selection: scene.Selection{Kind: "byte", File: "a.o", Section: 1, Index: rapid.IntMin(0).Draw(t, "index")},
		}
		maps.Copy(s.Files, examples.Runtime(rapid.SampledFrom([]int{0, 32, 64}).Draw(t, "runtime")))
		text, fits := s.Link()
		got, err := ReadLink(text)
		if !fits || err != nil || !cmp.Equal(s, got, cmp.Comparer(bytes.Equal)) {
			t.Fatalf("fits: %v; error %v; got %v", fits, err, got)
		}
	})
}

func TestALinkAsMailLeavesIt(t *testing.T) {
	link := strings.TrimSpace(string(sample(t, "version1.link")))
	want, _ := ReadLink(link)
	for _, text := range []string{link + ").", link + "。", link + "\r\n", link[:76] + "\r\n " + link[76:]} {
		if got, err := ReadLink(text); err != nil || !cmp.Equal(want, got) {
			t.Errorf("…%s: error %v, or another snapshot", text[len(text)-9:], err)
		}
	}
	for cut := 0; cut < len(link); cut += 1 + (len(link)-cut)/20 {
		if _, err := ReadLink(link[:cut]); err != ErrDamaged {
			t.Errorf("cut to %d of %d characters: error %v", cut, len(link), err)
		}
	}
}

func TestWhatCannotBeOpened(t *testing.T) {
	var huge bytes.Buffer
	_ = tar.NewWriter(&huge).WriteHeader(&tar.Header{Name: "files/huge", Size: 1 << 32})
	const current = `{"version":1}`
	for name, c := range map[string]struct {
		file []byte
		want error
	}{
		"a later version": {tarOf(manifestName, `{"version":3,"command":[]}`), ErrNewer},
		"any tar":         {tarOf("a.c", "int a;"), ErrDamaged},
		"a wrong type":    {tarOf(manifestName, `{"version":1,"command":[]}`), ErrDamaged},
		"a name outside":  {tarOf(manifestName, current, "files/../../x", ""), ErrDamaged},
		"gigabytes":       {zipped(huge.Bytes()), handout.ErrTooMuch},
	} {
		if _, err := ReadFile(c.file); err != c.want {
			t.Errorf("%s: error %v, want %v", name, err, c.want)
		}
	}
}

// The input is the tar itself, since a mutated gzip would only ever fail its checksum.
func FuzzRead(f *testing.F) {
	unzipped, _ := gzip.NewReader(bytes.NewReader(sample(f, "version1.glasslink")))
	seed, _ := io.ReadAll(unzipped)
	f.Add(seed)
	f.Fuzz(func(t *testing.T, data []byte) {
		_, _ = ReadLink(string(data))
		s, err := ReadFile(zipped(data))
		if err != nil {
			return
		}
		for name := range s.Files {
			if !userfile.IsInside(name) {
				t.Errorf("%q is outside", name)
			}
		}
		if again, err := ReadFile(s.File()); err != nil || !cmp.Equal(s, again, cmpopts.EquateEmpty()) {
			t.Errorf("written and read again: error %v\n%s", err, cmp.Diff(s, again))
		}
	})
}

package output

import (
	"archive/zip"
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAZipKnowsItsEarlierSelfFromWork(t *testing.T) {
	zipOf := func(subject, text string) File {
		f, err := Zip("a.zip", subject, []Entry{{Name: "main.c"}, {Name: "answers.txt", Data: []byte(text)}})
		if err != nil {
			t.Fatal(err)
		}
		return f
	}
	// update does what "zip -u" does: the first entry keeps its header, and so the seal.
	update := func(data []byte, text string) []byte {
		var out bytes.Buffer
		old, _ := zip.NewReader(bytes.NewReader(data), int64(len(data)))
		archive := zip.NewWriter(&out)
		archive.Copy(old.File[0])
		w, _ := archive.Create("answers.txt")
		w.Write([]byte(text))
		archive.Close()
		return out.Bytes()
	}
	first := zipOf("ada", "1 =").Data
	for name, c := range map[string]struct {
		old  []byte
		want Relation
	}{
		"earlier":          {first, Earlier},
		"with other dates": {update(first, "1 = ?"), Same},
		"filled in":        {update(first, "1 = 42"), Different},
		"for someone else": {zipOf("bo", "1 =").Data, Different},
		"cut short":        {first[:len(first)-30], Different},
		"something other":  {[]byte("hush"), Different},
	} {
		if got := zipOf("ada", "1 = ?").Compare(c.old); got != c.want {
			t.Errorf("%s: %v, want %v", name, got, c.want)
		}
	}
}

func TestAFileThatAppearsMeanwhileIsKept(t *testing.T) {
	dir := t.TempDir()
	b := Options{}.Begin()
	for _, name := range []string{"first", "second"} {
		if err := b.Add(File{Name: filepath.Join(dir, name), Data: []byte("ours")}); err != nil {
			t.Fatal(err)
		}
	}
	os.WriteFile(filepath.Join(dir, "second"), []byte("theirs"), 0o644)
	err := b.Commit()
	b.Close()
	left, _ := os.ReadDir(dir)
	if data, _ := os.ReadFile(filepath.Join(dir, "second")); err == nil || !strings.Contains(err.Error(), "changed while") || string(data) != "theirs" || len(left) != 1 {
		t.Errorf("%v: it holds %q, among %v", err, data, left)
	}
}

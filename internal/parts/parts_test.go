package parts

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestASplitFileReadsAsItWas(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "a.blob"), []byte("0123456789"), 0o644); err != nil {
		t.Fatal(err)
	}
	for range 2 { // a site's pack may be given to the next build
		got, err := Split(dir, "a.blob", 4)
		if want := []Part{{"a.part1.blob", 4}, {"a.part2.blob", 4}, {"a.part3.blob", 2}}; !slices.Equal(got, want) || err != nil {
			t.Fatalf("the parts are %v: %v", got, err)
		}
	}
	if names, _ := fs.Glob(os.DirFS(dir), "*"); len(names) != 3 {
		t.Errorf("the folder holds %v", names)
	}
	if data, err := fs.ReadFile(Joined(os.DirFS(dir)), "a.blob"); string(data) != "0123456789" || err != nil {
		t.Errorf("it reads %q: %v", data, err)
	}
	if _, err := Split(dir, "b.blob", 4); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("an absent file gives %v", err)
	}
}

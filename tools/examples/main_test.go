package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// The committed objects are the bytes that their sources give, in whatever folder they are made.
// Another compiler gives other bytes, so there the comparison is between two fresh builds.
func TestObjectsAreReproducible(t *testing.T) {
	const committed = "../../examples"
	remade := remakeCopy(t, committed)
	reference := committed
	if !madeByHostCompiler(t, filepath.Join(committed, "static-library", "main.o")) {
		reference = remakeCopy(t, committed)
	}

	got, want := binaries(t, remade), binaries(t, reference)
	if len(got) == 0 || len(got) != len(want) {
		t.Fatalf("remade %d files, want %d", len(got), len(want))
	}
	for name, data := range got {
		if !bytes.Equal(data, want[name]) {
			t.Errorf("%s is stale: run go run ./tools/examples", name)
		}
		if bytes.Contains(data, []byte(remade)) {
			t.Errorf("%s holds the path of the folder it was made in", name)
		}
	}
}

func remakeCopy(t *testing.T, root string) string {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(root)); err != nil {
		t.Fatal(err)
	}
	for _, folder := range allFolders(dir) {
		if err := remake(folder); err != nil {
			t.Fatalf("%s: %v", folder, err)
		}
	}
	return dir
}

func madeByHostCompiler(t *testing.T, object string) bool {
	version, err := exec.Command("gcc", "--version").Output()
	if err != nil {
		t.Fatal(err)
	}
	data, err := os.ReadFile(object)
	if err != nil {
		t.Fatal(err)
	}
	firstLine, _, _ := strings.Cut(string(version), "\n")
	return bytes.Contains(data, []byte("GCC:"+strings.TrimPrefix(firstLine, "gcc")+"\x00"))
}

func binaries(t *testing.T, root string) map[string][]byte {
	files := map[string][]byte{}
	for _, pattern := range []string{"*/*.[oa]", "*/*.so", "runtime/*/*.[oa]", "exercises/*/*.[oa]"} {
		paths, _ := filepath.Glob(filepath.Join(root, pattern))
		for _, path := range paths {
			data, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			name, _ := filepath.Rel(root, path)
			files[name] = data
		}
	}
	return files
}

package host

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"glasslink/internal/machine/vfs"
)

func describe(t *testing.T, dir string) map[string]string {
	all := map[string]string{}
	if err := fs.WalkDir(os.DirFS(dir), ".", func(name string, e fs.DirEntry, err error) error {
		target, _ := os.Readlink(filepath.Join(dir, name))
		all[name] = e.Type().String() + target
		if e.Type().IsRegular() {
			data, _ := os.ReadFile(filepath.Join(dir, name))
			all[name] = string(data)
		}
		return err
	}); err != nil {
		t.Fatal(err)
	}
	return all
}

// The same random operations succeed and fail alike on a real folder and on the machine's files over
// a twin of it. Saving then makes the twin equal to the real one.
func TestFilesOverAFolderAgreeWithTheHost(t *testing.T) {
	for seed := range uint64(30) {
		random := rand.New(rand.NewPCG(seed, 0))
		name := func() string { return []string{"a", "b", "c", "a/a", "a/b", "b/a", "a/a/b", "a/../c"}[random.IntN(8)] }
		real, twin := t.TempDir(), t.TempDir()
		folder, err := OpenFolder(twin)
		if err != nil {
			t.Fatal(err)
		}
		defer folder.Close()
		for range 4 {
			files := vfs.New("/home")
			files.Mount("/home", folder)
			for step := range 25 {
				a, b, text := "/"+name(), "/"+name(), []byte(fmt.Sprint(step))
				var got, want error
				operation := random.IntN(5)
				switch operation {
				case 0:
					got, want = files.WriteFile("/home"+a, text, 0o644), os.WriteFile(real+a, text, 0o644)
				case 1:
					_, got = files.Create("/home"+a, vfs.Info{Kind: vfs.Dir, Perm: 0o755})
					want = os.Mkdir(real+a, 0o755)
				case 2:
					got, want = files.Remove("/home"+a), os.Remove(real+a)
				case 3:
					got, want = files.Rename("/home"+a, "/home"+b), syscall.Rename(real+a, real+b)
				case 4:
					_, got = files.Create("/home"+a, vfs.Info{Kind: vfs.Symlink, Target: "b"})
					want = os.Symlink("b", real+a)
				}
				if (got == nil) != (want == nil) {
					t.Fatalf("seed %d: operation %d on %s %s gives %v, and on the host %v", seed, operation, a, b, got, want)
				}
			}
			if err := folder.Save(files.Changes("/home")); err != nil {
				t.Fatalf("seed %d: %v", seed, err)
			}
			if diff := cmp.Diff(describe(t, real), describe(t, twin)); diff != "" {
				t.Fatalf("seed %d (-host +saved):\n%s", seed, diff)
			}
		}
	}
}

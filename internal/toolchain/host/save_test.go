package host

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"glasslink/internal/machine/vfs"
)

// caseless finds names as the disks of macOS and Windows do, and keeps their spelling.
type caseless struct{ *os.Root }

func (c caseless) find(name string) string {
	name = path.Clean(name)
	if name == "." {
		return name
	}
	dir := c.find(path.Dir(name))
	for _, e := range (view{c.Root}).entries(dir) {
		if strings.EqualFold(e.Name(), path.Base(name)) {
			return path.Join(dir, e.Name())
		}
	}
	return path.Join(dir, path.Base(name))
}

func (c caseless) Lstat(name string) (fs.FileInfo, error) { return c.Root.Lstat(c.find(name)) }
func (c caseless) ReadFile(name string) ([]byte, error)   { return c.Root.ReadFile(c.find(name)) }
func (c caseless) Mkdir(name string, m fs.FileMode) error { return c.Root.Mkdir(c.find(name), m) }
func (c caseless) Chmod(name string, m fs.FileMode) error { return c.Root.Chmod(c.find(name), m) }
func (c caseless) Link(old, name string) error            { return c.Root.Link(c.find(old), c.find(name)) }
func (c caseless) Remove(name string) error               { return c.Root.Remove(c.find(name)) }
func (c caseless) Chtimes(name string, a, m time.Time) error {
	return c.Root.Chtimes(c.find(name), a, m)
}

func (c caseless) OpenFile(name string, flag int, m fs.FileMode) (*os.File, error) {
	return c.Root.OpenFile(c.find(name), flag, m)
}

func (c caseless) Rename(old, name string) error {
	if c.find(old) == c.find(name) {
		return c.Root.Rename(c.find(old), path.Join(c.find(path.Dir(name)), path.Base(name)))
	}
	return c.Root.Rename(c.find(old), c.find(name))
}

// faulty has no hard links, as FAT has none, and one of its later writes fails.
type faulty struct {
	disk
	left *int
}

func (f faulty) unless(do func() error) error {
	*f.left--
	if *f.left == 0 {
		return syscall.ENOSPC
	}
	return do()
}

func (f faulty) Link(string, string) error { return syscall.EPERM }

func (f faulty) Mkdir(name string, m fs.FileMode) error {
	return f.unless(func() error { return f.disk.Mkdir(name, m) })
}

func (f faulty) Rename(old, name string) error {
	return f.unless(func() error { return f.disk.Rename(old, name) })
}

func (f faulty) OpenFile(name string, flag int, m fs.FileMode) (file *os.File, err error) {
	if flag&os.O_CREATE == 0 {
		return f.disk.OpenFile(name, flag, m)
	}
	err = f.unless(func() error { file, err = f.disk.OpenFile(name, flag, m); return err })
	return file, err
}

// overFiles gives the machine's files over a folder in which each file holds its own name.
func overFiles(t *testing.T, wrap func(*os.Root) disk, names ...string) (dir string, folder *Folder, files *vfs.FS) {
	dir = t.TempDir()
	for _, name := range names {
		os.MkdirAll(path.Dir(dir+"/"+name), 0o755)
		os.WriteFile(dir+"/"+name, []byte(name), 0o644)
	}
	folder, err := OpenFolder(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { folder.Close() })
	folder.disk = wrap(folder.disk.(*os.Root))
	files = vfs.New("/home", "/tmp")
	files.Mount("/home", folder)
	return dir, folder, files
}

func TestRenamesOnADiskThatIgnoresCase(t *testing.T) {
	for moves, want := range map[string]string{
		"Main.c main.c":      "Src/a=Src/a main.c=Main.c x=x",
		"Main.c t, t MAIN.c": "MAIN.c=Main.c Src/a=Src/a x=x",
		"Src src":            "Main.c=Main.c src/a=Src/a x=x",
		"Src t, t src":       "Main.c=Main.c src/a=Src/a x=x",
		"Src/a Src/A":        "Main.c=Main.c Src/A=Src/a x=x",
		"Main.c t, x main.c": "Src/a=Src/a main.c=x t=Main.c",
		"Main.c New, x new":  "New=Main.c Src/a=Src/a new.saved=x x=x",
	} {
		dir, folder, files := overFiles(t, func(r *os.Root) disk { return caseless{r} }, "Main.c", "x", "Src/a")
		for move := range strings.SplitSeq(moves, ", ") {
			from, to, _ := strings.Cut(move, " ")
			if err := files.Rename("/home/"+from, "/home/"+to); err != nil {
				t.Fatal(move, err)
			}
		}
		err := folder.Save(files.Changes("/home"))
		var got []string
		for name, text := range describe(t, dir) {
			if !strings.HasPrefix(text, "d-") {
				got = append(got, name+"="+text)
			}
		}
		slices.Sort(got)
		if strings.Join(got, " ") != want || (err != nil) != strings.Contains(want, ".saved") {
			t.Errorf("%s: %v, %v\nwant %s", moves, got, err, want)
		}
	}
}

// Whatever is moved where, on whichever disk, and whichever write fails, each file is in observation,
// or where the error says.
func TestMovesLoseNoFile(t *testing.T) {
	names := []string{"a", "B", "d/a", "d/e/b"}
	places := append([]string{"A", "b", "c", "d", "D", "d/e", "c/a", "a/a", "../tmp/t", "../tmp/u"}, names...)
	failures := 0
	for seed := range uint64(240) {
		random := rand.New(rand.NewPCG(seed, 0))
		left := random.IntN(8)
		dir, folder, files := overFiles(t, []func(*os.Root) disk{
			func(r *os.Root) disk { return r }, func(r *os.Root) disk { return caseless{r} },
			func(r *os.Root) disk { return faulty{r, &left} }, func(r *os.Root) disk { return faulty{caseless{r}, &left} },
		}[seed%4], names...)
		before := describe(t, dir)
		var moves []string
		for range 12 {
			from, to := places[random.IntN(len(places))], places[random.IntN(len(places))]
			if _, err := files.Stat("/home/" + to); err != nil && files.Rename("/home/"+from, "/home/"+to) == nil {
				moves = append(moves, from+" "+to)
			}
		}
		err := folder.Save(files.Changes("/home"), files.Changes("/tmp")...)
		after := describe(t, dir)
		if err != nil && strings.Contains(err.Error(), "left as it was") {
			failures++
			if diff := cmp.Diff(before, after); diff != "" {
				t.Errorf("seed %d: %q: %v\n%s", seed, moves, err, diff)
			}
		}
		maps.DeleteFunc(after, func(name, _ string) bool {
			return strings.Contains(name, ".glasslink-") && !strings.Contains(fmt.Sprint(err), name)
		})
		for _, name := range names {
			if !slices.Contains(slices.Collect(maps.Values(after)), name) {
				t.Errorf("seed %d: %q loses %s: %v\n%v", seed, moves, name, after, err)
			}
		}
	}
	if failures == 0 {
		t.Error("no write failed")
	}
}

// Package examples holds the preloaded examples and the built-in runtime.
//
// An example is a folder with an example.toml, its sources, and the objects that gcc made from
// them. `go run ./tools/examples` remakes the objects; docs/examples.md describes the format.
package examples

import (
	"cmp"
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/BurntSushi/toml"

	"glasslink/internal/lang"
)

// First is the ID of the example that a newcomer sees.
const First = "static-library"

// FirstWithoutPack is the ID of the example that a page with no toolchain pack opens on. Every step
// of its lesson works there.
const FirstWithoutPack = "merging"

// AddedPrefix begins the ID of an example that a teacher wrote and a student added to the page.
const AddedPrefix = "lesson-"

// These files of a folder describe the example, and are not given to the student.
const (
	ManifestName  = "example.toml"
	EnglishLesson = "lesson.en.md"
	ChineseLesson = "lesson.zh.md"
)

const formatVersion = 1

// Go's linker drops a variable that a program never reads. So the page's engine, which fetches the other
// examples, holds only the last two of these.
var (
	//go:embed */example.toml */*.md */*.c */*.cpp */*.h */*.s */*.ld */*.map */*.o */*.a
	embedded embed.FS
	//go:embed static-library merging
	opening embed.FS
	//go:embed runtime/32 runtime/64
	runtimes embed.FS
)

// Example is a small program, and the links to try on it.
type Example struct {
	ID       string            `toml:"-"` // the folder's name
	Row      int               // the place of its topic in the course
	Pack     bool              // its commands are whole shell lines that need a toolchain pack
	Bare     bool              // its commands link for a machine with no operating system, so Linux cannot run the output
	Title    Text              // a few words
	Intro    Text              // a short paragraph of plain text
	Lesson   Text              `toml:"-"` // Markdown, or empty
	Build    []string          // the shell lines that make its objects from its sources
	Commands []Command         `toml:"command"` // the first is the one to open with
	Files    map[string][]byte `toml:"-"`       // sources, objects and, if it uses them, the runtime's files
}

// Command is one link to try, with its expected results. Tests check each result against a real link and run.
type Command struct {
	Line   string
	Note   Text
	Fails  bool   // the link fails
	Prints string // the program's standard output
	Status int    // the program's exit status; 128 + n for signal n
}

// Text is a text in each of the product's languages.
type Text struct {
	English string `toml:"en"`
	Chinese string `toml:"zh"`
}

// In gives the text in l or, if it was written in one language only, in that.
func (t Text) In(l lang.Lang) string {
	if l == lang.Chinese {
		return cmp.Or(t.Chinese, t.English)
	}
	return cmp.Or(t.English, t.Chinese)
}

// All lists the examples in the order of the course. The caller may change what it gets.
func All() []Example {
	var all []Example
	for _, manifest := range must(fs.Glob(embedded, "*/"+ManifestName)) {
		all = append(all, must(Load(embedded, path.Dir(manifest))))
	}
	slices.SortStableFunc(all, func(a, b Example) int { return cmp.Compare(a.Row, b.Row) })
	return all
}

// Find gives the example with this ID.
func Find(id string) (Example, bool) {
	example, err := Load(embedded, id)
	return example, err == nil
}

// Folder gives the folder of the example with this ID, as Load reads it.
func Folder(id string) (fs.FS, bool) { return folderIn(embedded, id) }

// OpeningFolder is Folder for First and FirstWithoutPack alone.
func OpeningFolder(id string) (fs.FS, bool) { return folderIn(opening, id) }

func folderIn(fsys fs.FS, id string) (fs.FS, bool) {
	if _, err := fs.Stat(fsys, id+"/"+ManifestName); err != nil {
		return nil, false
	}
	return must(fs.Sub(fsys, id)), true
}

// Runtime gives crt0.o and libmini.a for i386 (32 bits) or x86-64 (64 bits), and otherwise nil.
func Runtime(bits int) map[string][]byte {
	files, _ := readFolder(runtimes, fmt.Sprint("runtime/", bits))
	return files
}

// Load reads the example in a folder, whose name becomes its ID.
func Load(fsys fs.FS, dir string) (Example, error) {
	var manifest struct {
		Version int
		Runtime int
		Example
	}
	name := path.Join(dir, ManifestName)
	meta, err := toml.DecodeFS(fsys, name, &manifest)
	switch {
	case err != nil:
		return Example{}, fmt.Errorf("%s: %w", name, err)
	case manifest.Version != formatVersion:
		return Example{}, fmt.Errorf("%s: version is %d, and only %d is known", name, manifest.Version, formatVersion)
	case len(meta.Undecoded()) > 0:
		return Example{}, fmt.Errorf("%s: unknown key %s", name, meta.Undecoded()[0])
	case manifest.Runtime != 0 && Runtime(manifest.Runtime) == nil:
		return Example{}, fmt.Errorf("%s: runtime is %d, and must be 32 or 64", name, manifest.Runtime)
	}
	example := manifest.Example
	example.ID = path.Base(dir)
	example.Files, err = readFolder(fsys, dir)
	if err != nil {
		return Example{}, err
	}
	example.Lesson = Text{string(example.Files[EnglishLesson]), string(example.Files[ChineseLesson])}
	for _, name := range []string{ManifestName, EnglishLesson, ChineseLesson} {
		if !utf8.Valid(example.Files[name]) {
			return Example{}, fmt.Errorf("%s: it is not UTF-8; save it as that", path.Join(dir, name))
		}
		delete(example.Files, name)
	}
	maps.Copy(example.Files, Runtime(manifest.Runtime))
	return example, nil
}

// readFolder reads the files in and below a folder, except hidden ones such as .git.
func readFolder(fsys fs.FS, dir string) (map[string][]byte, error) {
	files := map[string][]byte{}
	err := fs.WalkDir(fsys, dir, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == dir:
		case strings.HasPrefix(entry.Name(), "."):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case entry.Type().IsRegular():
			files[strings.TrimPrefix(name, dir+"/")], err = fs.ReadFile(fsys, name)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return files, nil
}

// must panics on an error. It is only for the embedded files, whose faults the tests find before a user can.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

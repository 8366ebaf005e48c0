package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"glasslink/examples/exercises"
	"glasslink/internal/engine/wire"
	"glasslink/internal/handout"
	"glasslink/internal/homework"
	"glasslink/internal/lang"
	"glasslink/internal/output"
	"glasslink/internal/parts"
	"glasslink/internal/userfile"
	"glasslink/internal/workspace"
)

// This file holds what new, assign, check and export share.

// errUsage means that the arguments are wrong, and that the usage text should be printed.
var errUsage = errors.New("usage")

// A teacher holds the state of one run of a homework command.
type teacher struct {
	*flag.FlagSet
	lang         lang.Lang
	pack, secret string
	fetch        func(name string) ([]byte, error) // reads a pack that is not in a folder
	force        bool
	private      []string            // the files and folders given that students must not get
	inputs       []string            // the other files given or read, which no output may replace
	folder       string              // the exercise's, if it is in one
	selection    *homework.Selection // of the exercise's files
}

func newTeacher(command string) *teacher {
	t := &teacher{FlagSet: newFlagSet(command), lang: locale()}
	t.StringVar(&t.pack, "pack", os.Getenv("GLASSLINK_PACK"), "")
	t.StringVar(&t.secret, "secret", "", "")
	t.Func("lang", oneOf(lang.English.Code(), lang.Chinese.Code()), func(tag string) error { t.lang = lang.Parse(tag); return nil })
	return t
}

// do reads the options, wherever they stand among the operands, then calls work and gives the exit status.
func (t *teacher) do(args []string, usage lang.Message, work func(operands []string) error) int {
	operands, err := parseAnywhere(t.FlagSet, args)
	if errors.Is(err, flag.ErrHelp) {
		return showUsage(usage, true)
	} else if err != nil {
		t.say(err)
		return showUsage(usage, false)
	}
	switch err := work(operands); {
	case err == errUsage:
		return showUsage(usage, false)
	case err != nil:
		t.say(err)
		return 1
	}
	return 0
}

func (t *teacher) say(err error) {
	fmt.Fprintf(os.Stderr, "glasslink %s: %s\n", t.Name(), homework.Explain(t.lang, err))
}

func (t *teacher) grader() *homework.Grader {
	g := &homework.Grader{Lang: t.lang, Fetch: t.fetch}
	if g.Fetch != nil {
		return g
	}
	g.Fetch = func(name string) ([]byte, error) {
		if t.pack == "" {
			return nil, homework.Say(lang.M("give --pack DIR; “glasslink pack DIR” makes one", "请指定 --pack 目录；可用“glasslink pack 目录”制作"))
		}
		return parts.ReadFile(os.DirFS(t.pack), name)
	}
	return g
}

// open reads an exercise from a folder or a zip, or takes a built-in one by its ID, and vets it.
func (t *teacher) open(name string) (*homework.Exercise, error) {
	return t.vetted(name, t.readExercise)
}

func (t *teacher) vetted(name string, read func(name string) (*homework.Exercise, error)) (*homework.Exercise, error) {
	x, err := read(name)
	if err == nil {
		err = t.grader().Vet(x)
	}
	if err != nil {
		return nil, homework.InFile(name, err)
	}
	return x, nil
}

// readExercise reads an exercise without its private files, and gives it the secret.
func (t *teacher) readExercise(name string) (x *homework.Exercise, err error) {
	if filepath.Base(name) == homework.ManifestName {
		name = filepath.Dir(name)
	}
	var secret []byte
	if t.secret != "" {
		secret, err = os.ReadFile(t.secret)
		if err != nil {
			return nil, err
		}
		t.private = append(t.private, t.secret)
	}
	private := t.privateIn(name)
	private.Contents = append(private.Contents, secret)
	x, t.selection, err = t.readFiles(name, private)
	if t.selection != nil {
		for _, doubt := range t.selection.Doubts() {
			t.say(doubt)
		}
	}
	if err == nil && t.secret != "" {
		x.Secret = strings.TrimSpace(homework.Text(secret))
	}
	return x, err
}

func (t *teacher) readFiles(name string, private homework.Private) (*homework.Exercise, *homework.Selection, error) {
	info, err := os.Stat(name)
	if folder, builtIn := exercises.Folder(name); err != nil && builtIn {
		return homework.ReadFolderWithout(folder, private)
	} else if err != nil {
		return nil, nil, errors.Unwrap(err)
	}
	if info.IsDir() {
		t.folder, t.inputs = name, append(t.inputs, filepath.Join(name, homework.SecretName))
		return homework.ReadFolderWithout(anyNameFS(name), private)
	}
	if info.Size() > userfile.MaxAdded {
		return nil, nil, handout.ErrTooMuch
	}
	t.inputs = append(t.inputs, name)
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, nil, err
	}
	unpacked, err := handout.Unpack(wire.File{Name: name, Data: data})
	if err != nil {
		return nil, nil, err
	}
	files := map[string][]byte{}
	for _, f := range unpacked {
		files[f.Name] = f.Data
	}
	return homework.ReadWithout(files, private)
}

// anyNameFS is like os.DirFS, but accepts the names that are not UTF-8, which students' files sometimes have.
type anyNameFS string

func (dir anyNameFS) Open(name string) (fs.File, error) {
	return os.Open(filepath.Join(string(dir), name))
}

// Stat does not open the file, since opening a FIFO would block.
func (dir anyNameFS) Stat(name string) (fs.FileInfo, error) {
	return os.Stat(filepath.Join(string(dir), name))
}

// handoutFor gives what a student gets: the exercise, and an answers.txt that holds the questions.
func (t *teacher) handoutFor(g *homework.Grader, x *homework.Exercise, student homework.Student) (map[string][]byte, error) {
	x = x.For(student)
	sheets, err := g.PoseAll(x)
	if err != nil {
		return nil, err
	}
	files := x.Handout()
	maps.Copy(files, x.Originals())
	files[homework.AnswersName] = homework.AnswersFile(t.lang, x, sheets, &homework.Submission{Student: student})
	return files, nil
}

// zipEntries lists files for a zip, in order, under a folder whose name ends in a slash.
func zipEntries(folder string, files map[string][]byte) (listed []workspace.File) {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		listed = append(listed, workspace.File{Name: folder + name, Data: files[name]})
	}
	return listed
}

// sealedZip is a zip that a later one on the same subject may replace.
func sealedZip(name, subject string, files []workspace.File) (output.File, error) {
	var entries []output.Entry
	for _, f := range files {
		entries = append(entries, output.Entry(f))
	}
	return output.Zip(name, subject, entries)
}

// outputs are the rules for what this command writes.
func (t *teacher) outputs() output.Options {
	return output.Options{Lang: t.lang, Force: t.force, Inputs: slices.Concat(t.inputs, t.private)}
}

// writeFolder writes files into a folder that is new, or holds nothing but some of the same files.
func writeFolder(dir string, files map[string][]byte) error {
	if info, err := os.Stat(dir); err == nil && info.IsDir() && !holdsOnly(os.DirFS(dir), files) {
		return homework.Say(lang.M("%s already holds files: choose a new folder", "%s 中已有文件：请选择一个新文件夹"), dir)
	}
	var results []output.File
	for _, f := range zipEntries("", files) {
		results = append(results, output.File{Name: filepath.Join(dir, f.Name), Data: f.Data})
	}
	return output.Options{Lang: locale(), MakeFolders: true}.Write(results...)
}

func holdsOnly(folder fs.FS, files map[string][]byte) bool {
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		switch wanted, ok := files[name]; {
		case err != nil:
			return err
		case entry.IsDir() && strings.HasPrefix(name, output.DraftPrefix):
			return fs.SkipDir
		case entry.IsDir():
			return nil
		case ok && entry.Type().IsRegular():
			if data, err := fs.ReadFile(folder, name); err != nil || bytes.Equal(data, wanted) {
				return err
			}
		}
		return fs.ErrExist
	})
	return err == nil
}

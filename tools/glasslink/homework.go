package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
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
	"glasslink/internal/userfile"
	"glasslink/internal/workspace"
)

// This file holds what new, assign, check and export share.

// errUsage says that the arguments make no sense, and the usage text is the answer.
var errUsage = errors.New("usage")

// A teacher is one run of a homework command.
type teacher struct {
	*flag.FlagSet
	lang         lang.Lang
	pack, secret string
	fetch        func(name string) ([]byte, error) // reads a pack that is not in a folder
}

func newTeacher(command string) *teacher {
	t := &teacher{FlagSet: flag.NewFlagSet(command, flag.ContinueOnError), lang: locale()}
	t.SetOutput(io.Discard)
	t.StringVar(&t.pack, "pack", os.Getenv("GLASSLINK_PACK"), "")
	t.StringVar(&t.secret, "secret", "", "")
	t.Func("lang", "", func(tag string) error { t.lang = lang.Parse(tag); return nil })
	return t
}

// do reads the options, wherever they stand among the operands, and gives work's exit status.
func (t *teacher) do(args []string, usage lang.Message, work func(operands []string) error) int {
	var operands []string
	for len(args) > 0 {
		if err := t.Parse(args); errors.Is(err, flag.ErrHelp) {
			return showUsage(usage, true)
		} else if err != nil {
			t.say(err)
			return showUsage(usage, false)
		}
		read, taken := len(args)-t.NArg(), min(t.NArg(), 1)
		if read > 0 && args[read-1] == "--" {
			taken = t.NArg()
		}
		operands, args = append(operands, t.Args()[:taken]...), t.Args()[taken:]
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
		return os.ReadFile(filepath.Join(t.pack, name))
	}
	return g
}

// open reads an exercise from a folder or a zip, or takes a built-in one by its ID, and vets it.
func (t *teacher) open(name string) (*homework.Exercise, error) {
	x, err := readExercise(name)
	if err == nil && t.secret != "" {
		var secret []byte
		if secret, err = os.ReadFile(t.secret); err == nil {
			x.Secret = strings.TrimSpace(homework.Text(secret))
		}
	}
	if err == nil {
		err = t.grader().Vet(x)
	}
	if err != nil {
		return nil, homework.InFile(name, err)
	}
	return x, nil
}

func readExercise(name string) (*homework.Exercise, error) {
	if filepath.Base(name) == homework.ManifestName {
		name = filepath.Dir(name)
	}
	info, err := os.Stat(name)
	if folder, builtIn := exercises.Folder(name); err != nil && builtIn {
		return homework.ReadFolder(folder)
	} else if err != nil {
		return nil, errors.Unwrap(err)
	}
	if info.IsDir() {
		return homework.ReadFolder(os.DirFS(name))
	}
	if info.Size() > userfile.MaxAdded {
		return nil, handout.ErrTooMuch
	}
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	unpacked, err := handout.Unpack(wire.File{Name: name, Data: data})
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	for _, f := range unpacked {
		files[f.Name] = f.Data
	}
	return homework.Read(files)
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

func writeZip(name string, files []workspace.File) error {
	data, err := handout.Zip(files)
	if err != nil {
		return err
	}
	return os.WriteFile(name, data, 0o644)
}

// writeFolder writes files into a folder that is new or empty, so that nothing is overwritten.
func writeFolder(dir string, files map[string][]byte) error {
	if entries, err := os.ReadDir(dir); len(entries) > 0 {
		return homework.Say(lang.M("%s already holds files: choose a new folder", "%s 中已有文件：请选择一个新文件夹"), dir)
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for name, data := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, data, 0o644)); err != nil {
			return err
		}
	}
	return nil
}

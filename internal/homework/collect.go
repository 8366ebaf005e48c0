package homework

import (
	"archive/zip"
	"bytes"
	"cmp"
	"io"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"glasslink/internal/handout"
	"glasslink/internal/lang"
	"glasslink/internal/userfile"
)

// This file finds submissions among the files that a teacher has collected. Only the files that
// the exercise asks for are read, each up to a limit, and nothing is ever written.

const (
	maxEntries = 10_000 // in one submission
	maxPacks   = 16     // zips, tars and submission files opened for one submission
)

// An Entry is a file that has not been read yet.
type Entry struct {
	Path string // with slashes
	Open func() (io.ReadCloser, error)
}

// InMemory is an entry for bytes at hand.
func InMemory(name string, data []byte) Entry {
	return Entry{name, func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(data)), nil }}
}

func (e Entry) read(limit int) ([]byte, *Phrase) {
	content, err := e.Open()
	if err != nil {
		return nil, InFile(path.Base(e.Path), err)
	}
	defer content.Close()
	data, err := io.ReadAll(io.LimitReader(content, int64(limit)+1))
	if err != nil {
		return nil, InFile(path.Base(e.Path), err)
	}
	if len(data) > limit {
		return nil, Say(msgTooLarge, path.Base(e.Path), limit>>10)
	}
	return data, nil
}

// ListFolder lists a folder's files. Links are left out, since one could lead to the solution.
// An empty folder is listed with a slash at its end.
func ListFolder(folder fs.FS) (entries []Entry) {
	_ = fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error { // the function returns no error
		switch {
		case err != nil: // reading this entry will tell why
			entries = append(entries, Entry{path.Join(name, AnswersName), func() (io.ReadCloser, error) { return nil, err }})
		case entry.IsDir() && isClutter(name):
			return fs.SkipDir
		case entry.IsDir() && name != ".":
			entries = append(entries, Entry{Path: name + "/"})
		case entry.Type().IsRegular():
			entries = append(entries, Entry{name, func() (io.ReadCloser, error) { return folder.Open(name) }})
		}
		return nil
	})
	return entries
}

// ListZip lists a zip's files, and unpacks none.
func ListZip(file io.ReaderAt, size int64) (entries []Entry, err error) {
	archive, err := zip.NewReader(file, size)
	if err != nil {
		return nil, err
	}
	for _, f := range archive.File {
		if f.Mode().IsRegular() || f.Mode().IsDir() {
			entries = append(entries, Entry{handout.NameInZip(f), f.Open})
		}
	}
	return entries, nil
}

// isExported goes by the suffix alone, since students and course sites rename files.
func isExported(name string) bool    { return hasSuffix(name, ".json") }
func isArchive(name string) bool     { return hasSuffix(name, ".zip", ".tar", ".tar.gz", ".tgz") }
func isUnsupported(name string) bool { return hasSuffix(name, ".rar", ".7z") }

// isPacked tells a file that holds a whole submission.
func isPacked(name string) bool { return isExported(name) || isArchive(name) || isUnsupported(name) }

// wantedAs gives the exercise's name for a file that it asks for, or "".
func wantedAs(wanted []string, name string) string {
	base := strings.ToLower(path.Base(name))
	if base == AnswersName+".txt" { // Windows hides the first suffix
		base = AnswersName
	}
	if i := slices.IndexFunc(wanted, func(w string) bool { return strings.ToLower(path.Base(w)) == base }); i >= 0 && !strings.HasSuffix(name, "/") {
		return wanted[i]
	}
	return ""
}

// A Bundle is the files of one submission.
type Bundle struct {
	Name    string
	Entries []Entry
}

// Collect splits what a folder or zip holds into submissions. It is a class if several things in it
// hold the same piece of work, and otherwise one student's. Wrapping folders are looked through.
func Collect(x *Exercise, name string, entries []Entry) []Bundle {
	wanted := append(x.HandIn(), AnswersName)
	entries = slices.DeleteFunc(slices.Clone(entries), func(e Entry) bool { return isClutter(e.Path) })
	whole := []Bundle{{name, entries}}
	for prefix := ""; ; {
		children, holders := map[string][]Entry{}, map[string]string{}
		isClass := false
		for _, e := range entries {
			rest, inside := strings.CutPrefix(e.Path, prefix)
			child, _, inFolder := strings.Cut(rest, "/")
			piece := wantedAs(wanted, rest)
			switch {
			case !inside || rest == "":
				continue
			case !inFolder && piece != "":
				return whole
			case !inFolder && !isPacked(rest):
				continue
			case isPacked(rest):
				piece = "*"
			}
			if children[child] = append(children[child], e); piece == "" {
				continue
			}
			for other, holder := range holders {
				isClass = isClass || holder != child && (other == piece || other == "*" || piece == "*")
			}
			if holders[piece] == "" {
				holders[piece] = child
			}
		}
		if isClass {
			var class []Bundle
			for _, child := range slices.Sorted(maps.Keys(children)) {
				for i := range children[child] {
					children[child][i].Path = children[child][i].Path[len(prefix):]
				}
				class = append(class, Bundle{child, children[child]})
			}
			return class
		}
		working := slices.Compact(slices.Sorted(maps.Values(holders)))
		if len(working) != 1 || children[working[0]][0].Path == prefix+working[0] {
			return whole
		}
		prefix += working[0] + "/"
	}
}

// A student's number, as it stands in a folder's name such as "2024001_张三".
var numberInName = regexp.MustCompile(`[A-Za-z]{0,4}\d{5,}`)

// Read gives a bundle's work. What cannot be read becomes a note, and costs only its own marks.
func (b Bundle) Read(x *Exercise) *Submission {
	r := reader{Submission: newSubmission(b.Name), exercise: x, wanted: append(x.HandIn(), AnswersName, AssignmentName), found: map[string][]Entry{}}
	r.gather(b.Entries)
	r.readLoose()
	if len(r.exported) > 0 {
		r.readExports()
	} else if len(r.found) == 0 && len(r.Notes) == 0 {
		r.note(Say(lang.M("it holds none of the files to hand in: %s", "其中没有任何应提交的文件：%s"), strings.Join(append(x.HandIn(), AnswersName), ", ")))
	}
	inName := numberInName.FindAllString(b.Name, -1)
	if r.Number == "" && len(inName) == 1 {
		r.Number = inName[0]
	} else if len(inName) == 1 && inName[0] == strings.TrimSuffix(b.Name, path.Ext(b.Name)) && inName[0] != r.Number {
		r.note(Say(lang.M("it is named %s, and the work inside is by student %s", "它的名字是 %s，而其中的作业属于学号 %s"), inName[0], r.Number))
	}
	return r.Submission
}

type reader struct {
	*Submission
	exercise *Exercise
	wanted   []string
	found    map[string][]Entry // by the exercise's name for the file
	exported []Entry
	opened   int
}

// gather sorts entries, and opens the archives among them.
func (r *reader) gather(entries []Entry) {
	if len(entries) > maxEntries {
		r.note(Say(lang.M("it holds more than %d files, and was not read", "其中的文件超过 %d 个，未被读取"), maxEntries))
		return
	}
	for _, e := range entries {
		name := wantedAs(r.wanted, e.Path)
		switch {
		case isClutter(e.Path) || strings.HasSuffix(e.Path, "/"):
		case name != "":
			r.found[name] = append(r.found[name], e)
		case isUnsupported(e.Path):
			r.note(Say(lang.M("%s cannot be opened: only zip and tar can", "无法打开 %s：只支持 zip 和 tar"), path.Base(e.Path)))
		case !isPacked(e.Path):
		case r.opened == maxPacks:
			r.note(Say(lang.M("%s was not opened: a submission may hold %d archives", "未打开 %s：一份作业最多只能含有 %d 个压缩包"), path.Base(e.Path), maxPacks))
		case isArchive(e.Path):
			r.opened++
			r.gather(r.unpack(e))
		default:
			r.opened++
			r.exported = append(r.exported, e)
		}
	}
}

func (r *reader) unpack(e Entry) (inside []Entry) {
	data, fault := e.read(maxPacked)
	if fault != nil {
		r.note(fault)
		return nil
	}
	var err error
	if hasSuffix(e.Path, ".zip") {
		inside, err = ListZip(bytes.NewReader(data), int64(len(data)))
	} else {
		var files []userfile.File
		files, err = handout.Unpack(userfile.File{Name: e.Path, Data: data})
		for _, f := range files {
			if wantedAs(r.wanted, f.Name) != "" || isExported(f.Name) {
				inside = append(inside, InMemory(f.Name, f.Data[:min(len(f.Data), maxPacked+1)]))
			}
		}
	}
	if err != nil {
		r.note(Say(lang.M("%s could not be unpacked (%s)", "无法解包 %s（%s）"), path.Base(e.Path), err))
		return nil
	}
	for i := range inside {
		inside[i].Path = e.Path + "/" + inside[i].Path
	}
	return inside
}

var msgWhichOne = lang.M("%s and %s differ, and either could be meant: remove one", "%s 与 %s 内容不同，无法确定以哪个为准：请删去一个")

// choose reads the one meant of some files of a name. Untouched copies of the handout do not
// count, and the outermost wins over a backup in a folder.
func choose(entries []Entry, given []byte, limit int) (chosen []byte, fault *Phrase) {
	depth := func(e Entry) int { return strings.Count(e.Path, "/") }
	slices.SortStableFunc(entries, func(a, b Entry) int { return depth(a) - depth(b) })
	var from Entry
	for _, e := range entries[:min(len(entries), maxPacks)] {
		if from.Open != nil && depth(e) > depth(from) {
			break
		}
		switch data, fault := e.read(limit); {
		case fault != nil:
			return nil, fault
		case given != nil && bytes.Equal(data, given):
		case from.Open == nil:
			from, chosen = e, data
		case !bytes.Equal(data, chosen):
			return nil, Say(msgWhichOne, from.Path, e.Path)
		}
	}
	return chosen, nil
}

func (r *reader) readLoose() {
	if data, fault := choose(r.found[AnswersName], nil, maxAnswers); fault != nil {
		r.note(fault)
	} else {
		r.readAnswers(data)
	}
	if data, _ := choose(r.found[AssignmentName], nil, maxAnswers); data != nil && r.Number == "" {
		if given := (&Exercise{files: map[string][]byte{AssignmentName: data}}); given.readAssignment() == nil && given.Student != nil {
			r.Set("number", given.Student.Number)
			r.Set("name", given.Student.Name)
		}
	}
	given := r.exercise.files
	for _, name := range r.exercise.HandIn() {
		if len(r.found[name]) > 1 {
			given = r.exercise.For(r.Student).files
		}
		if data, fault := choose(r.found[name], given[name], MaxFile); fault != nil {
			r.refused[name] = fault
		} else if data != nil {
			r.Files[name] = data
		}
	}
}

// readExports puts a submission file's work in place of any loose files'. Other JSON files, and
// work on other exercises, are worth a note only if there is nothing else.
func (r *reader) readExports() {
	var faults []*Phrase
	sound := slices.DeleteFunc(r.exported, func(e Entry) bool {
		data, fault := e.read(maxPacked)
		if fault == nil {
			exported := newSubmission(r.Source)
			if err := exported.readExported(r.exercise, data); err != nil {
				fault, r.Student = InFile(path.Base(e.Path), err), cmp.Or(r.Student, exported.Student)
			}
		}
		if fault != nil {
			faults = append(faults, fault)
		}
		return fault != nil
	})
	data, fault := choose(sound, nil, maxPacked)
	exported := newSubmission(r.Source)
	switch {
	case fault != nil:
		r.note(fault)
	case exported.readExported(r.exercise, data) == nil:
		if len(r.Answers)+len(r.Files) > 0 {
			exported.note(Say(lang.M("%s was marked, and not the loose files beside it", "评分依据的是 %s，而不是它旁边的零散文件"), path.Base(sound[0].Path)))
		}
		r.Submission = exported
	case len(r.found) == 0:
		for _, fault := range faults {
			r.note(fault)
		}
	}
}

package catalogue

import (
	"archive/zip"
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"glasslink/examples"
	"glasslink/internal/engine/folder"
	"glasslink/internal/engine/store"
	"glasslink/internal/handout"
	"glasslink/internal/lang"
	"glasslink/internal/share"
	"glasslink/internal/userfile"
	"glasslink/internal/view/frame"
	"glasslink/internal/workspace"
)

var (
	msgBadLesson  = lang.M("This is not a lesson that can be opened, so its files were added as they are. %s", "无法把它作为课程打开，所以其中的文件按原样添加。%s")
	msgMisnamed   = lang.M("%s was added as an ordinary file. A lesson's text must be called lesson.en.md or lesson.zh.md.", "%s 已作为普通文件添加。课程正文必须命名为 lesson.en.md 或 lesson.zh.md。")
	msgNoManifest = lang.M("%s was added as an ordinary file. A lesson is a folder with an example.toml, and a lesson.en.md or lesson.zh.md.",
		"%s 已作为普通文件添加。一个课程是一个文件夹，其中要有 example.toml，以及 lesson.en.md 或 lesson.zh.md。")
)

// Added is what came of adding some files.
type Added struct {
	// First is the ID of the first lesson or exercise among them, or "".
	First string
	// Others are the files that belong to no lesson or exercise.
	Others  []userfile.File
	Notices []frame.Notice
}

func (a *Added) notify(m lang.Message, args ...any) {
	a.Notices = append(a.Notices, frame.Notice{Message: m, Args: args})
}

// took notes that a folder's files have become an item.
func (a *Added) took(id, folder string) {
	a.First = cmp.Or(a.First, id)
	a.Others = slices.DeleteFunc(a.Others, func(f userfile.File) bool { return strings.HasPrefix(f.Name, folder) })
}

// Add takes in each folder among some files that holds an example.toml or an exercise.toml. Adding
// one again keeps the student's work on it.
func (c *Catalogue) Add(l lang.Lang, files []userfile.File) Added {
	added := Added{Others: slices.Clone(files)}
	c.addExercises(l, files, &added)
	for _, folder := range foldersWith(examples.ManifestName, files) {
		c.addLesson(folder, within(folder, files), &added)
	}
	for _, f := range added.Others {
		hasManifest := slices.Contains(foldersWith(examples.ManifestName, files), strings.TrimSuffix(f.Name, path.Base(f.Name)))
		if looksLikeLesson(f.Name) && !hasManifest {
			added.notify(msgNoManifest, f.Name)
		}
	}
	return added
}

// looksLikeLesson matches a lesson's text even if it is misnamed, as lesson.md, Lesson_zh.md or lesson.en.md.txt.
func looksLikeLesson(name string) bool {
	matches, _ := path.Match("lesson*.md", strings.TrimSuffix(strings.ToLower(path.Base(name)), ".txt"))
	return matches
}

// foldersWith lists the folders that hold a file named marker. Each path is "" or ends in a slash.
func foldersWith(marker string, files []userfile.File) (folders []string) {
	for _, f := range files {
		if folder, name := path.Split(f.Name); name == marker {
			folders = append(folders, folder)
		}
	}
	return folders
}

// within returns the files inside a folder, with names relative to it.
func within(folder string, files []userfile.File) (inside []userfile.File) {
	for _, f := range files {
		if name, ok := strings.CutPrefix(f.Name, folder); ok {
			inside = append(inside, userfile.File{Name: name, Data: f.Data})
		}
	}
	return inside
}

// zipped gives the same bytes for the same files, so that adding them again changes nothing.
func zipped(files []userfile.File) ([]byte, error) {
	var entries []userfile.Entry
	for _, f := range files {
		entries = append(entries, workspace.Plain(f.Name, f.Data))
	}
	slices.SortFunc(entries, func(a, b userfile.Entry) int { return cmp.Compare(a.Name, b.Name) })
	return handout.ZipEntries(entries)
}

func (c *Catalogue) addLesson(place string, files []userfile.File, added *Added) {
	source, err := zipped(files)
	var example examples.Example
	if err == nil {
		example, err = unzipLesson(source)
	}
	if err != nil {
		added.notify(msgBadLesson, place+err.Error())
		return
	}
	name := path.Base(place)
	if place == "" { // the files were chosen one by one
		name = strings.ReplaceAll(example.Title.In(lang.English), "/", " ")
	}
	id := examples.AddedPrefix + name
	for _, f := range files {
		if looksLikeLesson(f.Name) && example.Lesson == (examples.Text{}) {
			added.notify(msgMisnamed, place+f.Name)
		}
	}
	if old, found := c.Find(id); !found || !(share.Snapshot{Files: old.Files}).Holds(example.Files) {
		folder.DropProducts(c.store, id)
	}
	c.store.Put(store.Key(id, lessonSubkey), source)
	added.took(id, place)
}

func unzipLesson(source []byte) (examples.Example, error) {
	folder, err := zip.NewReader(bytes.NewReader(source), int64(len(source)))
	if err != nil {
		return examples.Example{}, err
	}
	return examples.Load(folder, ".")
}

func readLesson(id string, source []byte) *Item {
	example, err := unzipLesson(source)
	if err != nil {
		return nil
	}
	example.ID = id
	return &Item{Example: example, builtTogether: example.Files}
}

// Trial makes an item of an example that is in no list, for a rehearsal.
func Trial(example examples.Example) *Item {
	return &Item{Example: example, builtTogether: example.Files}
}

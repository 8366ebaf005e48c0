package catalogue

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"glasslink/examples"
	"glasslink/examples/exercises"
	"glasslink/internal/engine/folder"
	"glasslink/internal/engine/store"
	"glasslink/internal/handout"
	"glasslink/internal/homework"
	"glasslink/internal/homework/practice"
	"glasslink/internal/lang"
	"glasslink/internal/userfile"
	"glasslink/internal/view/frame"
)

// An exercise has a desk like any example, and the student's answers are kept like any other file.

var msgBadExercise = lang.M("This exercise cannot be opened, so its files were added as they are. %s", "无法打开这个练习，所以其中的文件按原样添加。%s")

func builtInExercises() (items []*Item) {
	for _, id := range exercises.IDs() {
		files, _ := exercises.Folder(id)
		if x, err := homework.ReadFolder(files); err == nil {
			items = append(items, itemOf(frame.BuiltInExercise+id, x))
		}
	}
	return items
}

func itemOf(id string, x *homework.Exercise) *Item {
	title, files := x.Title, x.For(homework.Student{}).Files()
	if x.Student != nil {
		title = examples.Text{English: title.English + " · " + x.Student.Number, Chinese: title.Chinese + " · " + x.Student.Number}
	}
	return &Item{Example: examples.Example{ID: id, Title: title, Intro: x.Intro, Files: files}, Exercise: x, kin: files}
}

func practiceIDs() (ids []string) {
	for _, topic := range practice.Topics {
		ids = append(ids, frame.Practice+topic)
	}
	return ids
}

func readPractice(id string, source []byte) *Item {
	if !slices.Contains(practiceIDs(), id) {
		return nil
	}
	seed, err := strconv.ParseUint(string(source), 10, 64)
	if err != nil {
		seed = 1
	}
	item := itemOf(id, practice.Make(strings.TrimPrefix(id, frame.Practice), seed))
	item.Practice, item.Seed = id, seed
	return item
}

// Reseed makes a practice topic's problem the one with a seed.
func (c *Catalogue) Reseed(id string, seed uint64) {
	c.store.Put(store.Key(id, seedThing), strconv.AppendUint(nil, seed, 10))
}

func readExercise(files []userfile.File) (*homework.Exercise, error) {
	byName := map[string][]byte{}
	for _, f := range files {
		byName[f.Name] = f.Data
	}
	return homework.Read(byName)
}

func readAddedExercise(id string, source []byte) *Item {
	files, _ := handout.Unpack(userfile.File{Name: ".zip", Data: source}) // Read objects to what is missing
	x, err := readExercise(files)
	if err != nil {
		return nil
	}
	return itemOf(id, x)
}

// zipExercise leaves out the secret: a browser may be shared.
func zipExercise(x *homework.Exercise) ([]byte, error) {
	var files []userfile.File
	for name, data := range x.Handout() {
		files = append(files, userfile.File{Name: name, Data: data})
	}
	return zipped(files)
}

func (c *Catalogue) addExercises(l lang.Lang, files []userfile.File, added *Added) {
	for _, place := range foldersWith(homework.ManifestName, files) {
		inside := within(place, files)
		x, err := readExercise(inside)
		var source []byte
		if err == nil {
			source, err = zipExercise(x)
		}
		if err != nil {
			added.notify(msgBadExercise, place+homework.Explain(l, err))
			continue
		}
		id := frame.AddedExercise + x.ID
		if x.Student != nil {
			id += "." + strings.ReplaceAll(x.Student.Number, "/", "-")
		}
		c.store.Put(store.Key(id, exerciseThing), source)
		// Until a reload, a teacher who added the secret need not type it to mark.
		c.stored[id] = itemOf(id, x)
		c.stored[id].source = string(source)
		for _, f := range inside {
			c.adoptWork(id, x, f)
		}
		added.took(id, place)
	}
}

// adoptWork brings along a file that was worked on outside the page. If the page has work on it
// too, that stays, and the other goes to the history.
func (c *Catalogue) adoptWork(id string, x *homework.Exercise, f userfile.File) {
	work := homework.WorkIn(x, []userfile.File{f})
	if len(work.Answers) > 0 || x.Assigned() && len(work.Files) > 0 && !bytes.Equal(f.Data, x.Files()[f.Name]) {
		folder.Offer(c.store, id, f.Name, f.Data)
	}
}

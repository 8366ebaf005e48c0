package catalogue

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"glasslink/examples"
	"glasslink/internal/display"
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

var (
	msgBadExercise = lang.M("This exercise cannot be opened, so its files were added as they are. %s", "无法打开这个练习，所以其中的文件按原样添加。%s")
	msgTwoCopies   = lang.M("Two copies of this exercise differ in %s, and the page now uses the later. Marking uses the teacher's: if you changed yours, add the teacher's handout again by itself.",
		"这个练习的两份副本中，%s 不相同，页面现在使用后添加的一份。评分使用的是教师的文件：如果你修改过自己的副本，请单独重新添加教师发的练习。")
	msgLeftOut = lang.M("Left out of the exercise, since it looks like a roster or students' work: %s", "以下文件看起来是名单或学生的作业，没有放入练习：%s")
	msgAdopted = lang.M("Your work on %s came along with the exercise.", "你在 %s 上的作业已随练习一起添加。")
	msgShelved = lang.M("The page already has your work on %s, and keeps it. What you added is in “Earlier versions”, under Files.",
		"页面中已有你在 %s 上的作业，并且保持不变。刚添加的版本在“文件”下的“历史版本”中。")
)

func itemOf(id string, x *homework.Exercise) *Item {
	title, files := x.Title, x.For(homework.Student{}).Files()
	number := inBothLanguages(homework.YourNumber)
	if x.Student != nil {
		number = examples.Text{English: x.Student.Number, Chinese: x.Student.Number}
	}
	title = examples.Text{English: homework.Fill(title.English, number.English), Chinese: homework.Fill(title.Chinese, number.Chinese)}
	if x.Student != nil {
		title = examples.Text{English: title.English + " · " + x.Student.Number, Chinese: title.Chinese + " · " + x.Student.Number}
	}
	return &Item{Example: examples.Example{ID: id, Title: title, Intro: x.Intro, Files: files}, Exercise: x, builtTogether: files}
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

// Reseed sets the seed from which a practice topic's problem is made.
func (c *Catalogue) Reseed(id string, seed uint64) {
	c.store.Put(store.Key(id, seedSubkey), strconv.AppendUint(nil, seed, 10))
}

func readExercise(files []userfile.File) (*homework.Exercise, *homework.Selection, error) {
	byName := map[string][]byte{}
	for _, f := range files {
		byName[f.Name] = f.Data
	}
	return homework.ReadWithout(byName, homework.Private{})
}

func readAddedExercise(id string, source []byte) *Item {
	files, _ := handout.Unpack(userfile.File{Name: ".zip", Data: source}) // if unpacking fails, readExercise reports the missing files
	x, _, err := readExercise(files)
	if err != nil {
		return nil
	}
	return itemOf(id, x)
}

// zipExercise zips an exercise for the store. It leaves out the secret, because a browser may be shared.
func zipExercise(x *homework.Exercise) ([]byte, error) {
	var files []userfile.File
	for name, data := range x.Handout() {
		files = append(files, userfile.File{Name: name, Data: data})
	}
	return zipped(files)
}

func (c *Catalogue) addExercises(l lang.Lang, files []userfile.File, added *Added) {
	places := foldersWith(homework.ManifestName, files)
	for i, place := range places {
		if slices.Index(places, place) < i { // two copies in one folder, such as a handout and a copy that was worked in
			continue
		}
		inside := within(place, files)
		x, selection, err := readExercise(inside)
		var source []byte
		if err == nil {
			source, err = zipExercise(x)
		}
		if err != nil {
			added.notify(msgBadExercise, place+homework.Explain(l, err))
			continue
		}
		var guessed []string
		for _, left := range selection.LeftOut() {
			if left.Guessed() {
				guessed = append(guessed, left.Name)
			}
		}
		if guessed != nil {
			added.notify(msgLeftOut, display.Some(guessed))
		}
		id := frame.AddedExercise + x.ID
		if x.Student != nil {
			id += "." + strings.ReplaceAll(x.Student.Number, "/", "-")
		}
		if differing := c.disagreements(id, x, inside); differing != nil {
			added.notify(msgTwoCopies, display.Some(differing))
		}
		c.store.Put(store.Key(id, exerciseSubkey), source)
		// The cached item keeps the secret, so until a reload a teacher who added it can mark without typing it.
		c.stored[id] = itemOf(id, x)
		c.stored[id].source = string(source)
		c.adoptWork(id, x, inside, added)
		added.took(id, place)
	}
}

// disagreements lists the fixed files, those not handed in, that differ between two copies of an exercise.
// The other copy is the listed one, or a second one among files. A handout holds no originals of its fixed
// files, so the page cannot tell which copy is right.
func (c *Catalogue) disagreements(id string, x *homework.Exercise, files []userfile.File) (names []string) {
	if listed, found := c.Find(id); found && listed.Exercise != nil {
		for name, data := range listed.Exercise.Files() {
			files = append(slices.Clip(files), userfile.File{Name: name, Data: data})
		}
	}
	given, handedIn := x.Files(), x.HandIn()
	for _, f := range files {
		if data, ok := given[f.Name]; ok && !bytes.Equal(data, f.Data) && !slices.Contains(handedIn, f.Name) {
			names = append(names, f.Name)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// adoptWork puts on the desk the files that were worked on outside the page. If the desk already has other
// work on a file, that work stays, and the added file goes to the history.
func (c *Catalogue) adoptWork(id string, x *homework.Exercise, files []userfile.File, added *Added) {
	var adopted, shelved []string
	for _, f := range files {
		switch {
		case !isWork(x, f):
		case folder.Offer(c.store, id, f.Name, f.Data):
			adopted = append(adopted, f.Name)
		default:
			shelved = append(shelved, f.Name)
		}
	}
	if adopted != nil {
		added.notify(msgAdopted, display.Some(adopted))
	}
	if shelved != nil {
		added.notify(msgShelved, display.Some(shelved))
	}
}

func isWork(x *homework.Exercise, f userfile.File) bool {
	work := homework.WorkIn(x, []userfile.File{f})
	isSigned := x.Student == nil && work.Student != homework.Student{}
	return len(work.Answers) > 0 || isSigned || x.Assigned() && len(work.Files) > 0 && !bytes.Equal(f.Data, x.Files()[f.Name])
}

// ExerciseFor gives the listed exercise that a submission file is for, or nil. The student's own
// handout goes first, then the likeliest item, and another student's handout last.
func (c *Catalogue) ExerciseFor(label homework.Label, likeliest *Item) *Item {
	items := []*Item{likeliest}
	for _, id := range c.storedIDs() {
		if item, found := c.Find(id); found && strings.HasPrefix(id, frame.AddedExercise) {
			items = append(items, item)
		}
	}
	if item, found := c.Find(frame.BuiltInExercise + label.Exercise); found {
		items = append(items, item)
	}
	items = slices.DeleteFunc(items, func(item *Item) bool { return item.Exercise == nil || item.Exercise.ID != label.Exercise })
	if len(items) == 0 {
		return nil
	}
	rank := func(item *Item) int {
		switch owner := item.Exercise.Student; {
		case owner != nil && owner.Number == label.Number:
			return 0
		case item == likeliest:
			return 1
		case owner == nil:
			return 2
		}
		return 3
	}
	return slices.MinFunc(items, func(a, b *Item) int { return rank(a) - rank(b) })
}

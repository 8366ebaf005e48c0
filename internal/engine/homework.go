package engine

import (
	"bytes"
	"cmp"
	"maps"
	"math/rand/v2"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"glasslink/examples"
	"glasslink/examples/exercises"
	"glasslink/internal/engine/wire"
	"glasslink/internal/handout"
	"glasslink/internal/homework"
	"glasslink/internal/homework/practice"
	"glasslink/internal/lang"
	"glasslink/internal/userfile"
	"glasslink/internal/view"
	"glasslink/internal/view/exercise"
	"glasslink/internal/view/frame"
	"glasslink/internal/workspace"
)

// An exercise is listed as an example, so it has a desk of its own, and the student's answers are
// kept like any other file.

var (
	msgBadExercise = lang.M("This exercise cannot be opened, so its files were added as they are. %s", "无法打开这个练习，所以其中的文件按原样添加。%s")
	msgNotASeed    = lang.M("“%s” is not a problem's number. Type digits, such as 42.", "“%s”不是题号。请输入数字，例如 42。")
	msgTooMany     = lang.M("Nothing was marked: the page takes %d files at once. Zip the class's folder, and add the zip.", "没有评分：页面一次最多只能接收 %d 个文件。请把全班的文件夹压缩成 zip 后再添加。")
)

const exerciseKey, seedKey = "/exercise", "/seed"

// listExercises lists the built-in exercises, the practice problems, and those added on earlier visits.
func (e *Engine) listExercises() {
	e.exercises = map[string]*homework.Exercise{}
	for _, id := range exercises.IDs() {
		folder, _ := exercises.Folder(id)
		if x, err := homework.ReadFolder(folder); err == nil {
			e.listExercise(frame.BuiltInExercise+id, x)
		}
	}
	for _, topic := range practice.Topics {
		e.listExercise(frame.Practice+topic, practice.Make(topic, e.seedOf(frame.Practice+topic)))
	}
	for _, key := range slices.Sorted(maps.Keys(e.kept)) {
		if id, rest, _ := strings.Cut(strings.TrimPrefix(key, formatPrefix), "/"); strings.HasPrefix(id, frame.AddedExercise) && "/"+rest == exerciseKey {
			files, _ := handout.Unpack(wire.File{Name: id + ".zip", Data: e.kept[key]}) // Read objects to what is missing
			if x, err := readExercise(files); err == nil {
				e.listExercise(id, x)
			}
		}
	}
}

func readExercise(files []wire.File) (*homework.Exercise, error) {
	byName := map[string][]byte{}
	for _, f := range files {
		byName[f.Name] = f.Data
	}
	return homework.Read(byName)
}

func (e *Engine) listExercise(id string, x *homework.Exercise) {
	title := x.Title
	if x.Student != nil {
		title = examples.Text{English: title.English + " · " + x.Student.Number, Chinese: title.Chinese + " · " + x.Student.Number}
	}
	e.exercises[id] = x
	e.listLesson(examples.Example{ID: id, Title: title, Intro: x.Intro, Files: x.For(homework.Student{}).Files()})
}

func (e *Engine) keepValue(key string, value []byte) {
	e.kept[key], e.reply.Keep = value, append(e.reply.Keep, wire.File{Name: key, Data: value})
}

// addExercises takes in each folder that holds an exercise.toml, as addLessons does.
func (e *Engine) addExercises(files []wire.File) (others []wire.File, first string) {
	others = slices.Clone(files)
	for _, marker := range files {
		if path.Base(marker.Name) != homework.ManifestName {
			continue
		}
		folder := strings.TrimSuffix(marker.Name, homework.ManifestName)
		outside := func(f wire.File) bool { return !strings.HasPrefix(f.Name, folder) }
		inside := slices.DeleteFunc(slices.Clone(files), outside)
		x, err := readExercise(inside)
		var zipped []byte
		if err == nil {
			zipped, err = zipExercise(x)
		}
		if err != nil {
			e.notify(msgBadExercise, folder+homework.Explain(e.lang, err))
			continue
		}
		id := frame.AddedExercise + x.ID
		if x.Student != nil {
			id += "." + strings.ReplaceAll(x.Student.Number, "/", "-")
		}
		e.listExercise(id, x)
		e.keepValue(formatPrefix+id+exerciseKey, zipped)
		for _, f := range inside {
			e.adoptWork(id, view.File{Name: f.Name[len(folder):], Data: f.Data})
		}
		others, first = slices.DeleteFunc(others, func(f wire.File) bool { return !outside(f) }), cmp.Or(first, id)
	}
	return others, first
}

// adoptWork brings along a file that was worked on outside the page, unless the page has work on it.
func (e *Engine) adoptWork(id string, f view.File) {
	x := e.exercises[id]
	work, key := homework.WorkIn(x, []view.File{f}), formatPrefix+id+"/file/"+url.PathEscape(f.Name)
	isWork := len(work.Answers) > 0 || x.Assigned() && len(work.Files) > 0 && !bytes.Equal(f.Data, x.Files()[f.Name])
	if _, kept := e.kept[key]; kept || !isWork {
		return
	}
	if e.desk != nil && e.desk.example.ID == id {
		e.write(f.Name, f.Data)
	} else {
		e.keepValue(key, f.Data)
	}
}

// zipExercise leaves out the secret: a browser may be shared.
func zipExercise(x *homework.Exercise) ([]byte, error) {
	var files []workspace.File
	for name, data := range x.Handout() {
		files = append(files, workspace.File{Name: name, Data: data})
	}
	return handout.Zip(files)
}

// removeExercise takes the open, added exercise off the list. The student's work stays kept.
func (e *Engine) removeExercise() {
	if id := e.desk.example.ID; strings.HasPrefix(id, frame.AddedExercise) {
		e.openDesk(examples.First, true)
		e.examples = slices.DeleteFunc(e.examples, func(x examples.Example) bool { return x.ID == id })
		delete(e.kept, formatPrefix+id+exerciseKey)
		e.reply.Forget = append(e.reply.Forget, formatPrefix+id+exerciseKey)
	}
}

// openExercise begins the work on the open desk's exercise, if it has one.
func (e *Engine) openExercise(arriving bool) {
	id := e.desk.example.ID
	x := e.exercises[id]
	if x == nil {
		return
	}
	seed := ""
	if strings.HasPrefix(id, frame.Practice) {
		seed = strconv.FormatUint(e.seedOf(id), 10)
	}
	exercise.Install(&e.desk.memory, x, seed, strings.HasPrefix(id, frame.AddedExercise))
	if arriving {
		e.settings.View = exercise.View.ID
	}
}

func (e *Engine) session() *exercise.Session { return exercise.SessionOf(&e.desk.memory) }

func (e *Engine) prepareExercise() {
	if e.session() != nil {
		e.actAs(exercise.View, exercise.View.Prepare)
	}
}

// withExercise puts the exercise's tab first, or leaves it out if the desk has none.
func (e *Engine) withExercise(tabs []view.View) []view.View {
	others := slices.DeleteFunc(slices.Clone(tabs), func(v view.View) bool { return v.ID == exercise.View.ID })
	if e.desk == nil || e.session() == nil || len(others) == len(tabs) {
		return others
	}
	return append([]view.View{exercise.View}, others...)
}

func (e *Engine) seedOf(id string) uint64 {
	seed, err := strconv.ParseUint(string(e.kept[formatPrefix+id+seedKey]), 10, 64)
	if err != nil {
		return 1
	}
	return seed
}

// practise replaces the open practice problem with the one whose seed is typed, or with a fresh one.
func (e *Engine) practise(typed string) {
	e.notices = e.lastingNotices()
	id := e.desk.example.ID
	topic, ok := strings.CutPrefix(id, frame.Practice)
	seed, err := strconv.ParseUint(homework.Narrow(typed), 10, 64)
	if typed == "" {
		seed = rand.Uint64N(practice.FreshSeeds)
	} else if err != nil {
		e.notify(msgNotASeed, typed)
		return
	}
	if !ok || e.session() == nil {
		return
	}
	e.stop()
	e.keepValue(formatPrefix+id+seedKey, strconv.AppendUint(nil, seed, 10))
	e.listExercise(id, practice.Make(topic, seed))
	example, _ := e.findExample(id)
	e.desk = &desk{example: example}
	e.workspace.Clear()
	for name, data := range example.Files {
		e.write(name, data)
	}
	e.openDesk(id, true)
}

// markClass marks files that are added while the teacher's pane is open, and tells whether it is.
func (e *Engine) markClass(files []wire.File, tooLarge, unreadable []string) bool {
	session := e.session()
	if session == nil || !session.Teaching || e.openView().ID != exercise.View.ID {
		return false
	}
	if len(files) == userfile.MaxFiles && len(tooLarge) > 0 {
		e.notify(msgTooMany, userfile.MaxFiles)
		return true
	}
	var added []view.File
	for _, f := range files {
		added = append(added, view.File{Name: f.Name, Data: f.Data})
	}
	e.stop()
	e.task = session.MarkClass(e.lang, added, append(tooLarge, unreadable...))
	return true
}

// importWork turns a submission file for the open exercise back into the files that it was made of.
func (e *Engine) importWork(files []wire.File) (expanded []wire.File) {
	for _, f := range files {
		inside := []view.File{{Name: f.Name, Data: f.Data}}
		if session := e.session(); session != nil {
			inside = session.Import(e.lang, inside[0])
		}
		for _, f := range inside {
			expanded = append(expanded, wire.File{Name: f.Name, Data: f.Data})
		}
	}
	return expanded
}

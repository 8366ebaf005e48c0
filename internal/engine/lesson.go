package engine

import (
	"archive/zip"
	"bytes"
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"

	"glasslink/examples"
	"glasslink/internal/engine/wire"
	"glasslink/internal/handout"
	"glasslink/internal/lang"
	"glasslink/internal/lesson"
	"glasslink/internal/view"
	"glasslink/internal/view/course"
	"glasslink/internal/view/frame"
	"glasslink/internal/workspace"
)

var (
	msgNotYet    = lang.M("The lesson points at %s, which is not here now. Run this step's command, or reset the example.", "课程指向 %s，但现在找不到它。请先运行这一步的命令，或者重置示例。")
	msgBadLesson = lang.M("This is not a lesson that can be opened, so its files were added as they are. %s", "无法把它作为课程打开，所以其中的文件按原样添加。%s")
)

// A teacher's lesson is kept as a zip under "1/DESK/lesson", where DESK is examples.AddedPrefix and its folder's name.
const lessonKey = "/lesson"

// actInLesson does an action of the lesson panel, and reports whether it was one.
func (e *Engine) actInLesson(a view.Action) bool {
	switch a.Verb {
	case "lesson":
		e.openLesson(a.Value(), a.Int("step"))
	case "lesson-pick":
		e.desk.progress = e.desk.progress.Pick(a.Int("prediction"), a.Int("choice"))
	case "lesson-reveal":
		e.desk.progress.Revealed = true
	case "lesson-point":
		e.point(a.Value())
	case "lesson-remove":
		e.removeLesson()
	case "lecture":
		e.settings.Lecture = frame.Lecture(a.Value())
	default:
		return false
	}
	return true
}

// openLesson opens an example at a step of its lesson, counted from 1, or with 0 at its introduction.
func (e *Engine) openLesson(id string, step int) {
	e.notices = e.lastingNotices()
	if id != e.desk.example.ID {
		e.openDesk(id, step <= 0)
	}
	d := e.desk
	d.step, d.progress = min(max(step, 0), len(e.steps())), lesson.Progress{}
	if d.step > 0 {
		// What ran before might give the prediction away.
		e.stop()
		d.command, d.link, d.digest, d.selection = frame.Command{}, nil, "", view.Selection{}
		d.typed, d.linkedBy, d.pointed = typed{}, typed{}, 0
		e.workspace.LastRun, e.settings.View, e.reply.Command = nil, "", new("")
		e.showPane(frame.LessonPane)
		e.concealed = false // a step hides its own answer
	}
}

// steps is the open example's lesson, in the reader's language.
func (e *Engine) steps() []lesson.Step {
	if text := e.desk.example.Lesson.In(e.lang); text != e.desk.lessonText {
		e.desk.lessonText, e.desk.steps = text, lesson.Parse(text)
	}
	return e.desk.steps
}

// lessonPage is where the student stands in the lesson. A step's answer shows once its command has run.
func (e *Engine) lessonPage() frame.Lesson {
	d, steps := e.desk, e.steps()
	step := min(d.step, len(steps))
	if step > 0 && d.command.Ended && steps[step-1].IsAnsweredBy(d.command.Line) {
		d.progress.Revealed = true
	}
	return frame.Lesson{Steps: steps, Step: step, Progress: d.progress, NoPack: e.workspace.LacksPack()}
}

// showPane turns a lecture to the pane in which something is about to happen.
func (e *Engine) showPane(pane frame.Lecture) {
	if e.settings.Lecture != frame.NoLecture {
		e.settings.Lecture = pane
	}
}

// point follows a pointer from the lesson into a view.
func (e *Engine) point(address string) {
	e.notices = e.lastingNotices()
	e.showPane(frame.ViewsPane)
	target := course.Aim(e.context(), address)
	if target.Missing != "" || findView(target.View).ID != target.View {
		e.notify(msgNotYet, cmp.Or(target.Missing, target.View))
		return
	}
	e.settings.View, e.desk.selection, e.desk.states[target.View] = target.View, target.Selection, target.State
	e.desk.pointed++
	switch target.Action {
	case "":
	case "trace": // the one verb of the engine's own that a link may do: the others change files
		e.act(view.Do(target.Action), nil)
	default:
		e.actInView(view.Do(target.Action))
	}
}

// reveal scrolls the open view into sight each time that the lesson points into it.
func (d *desk) reveal() g.Node {
	return g.If(d.pointed > 0, view.Reveal("pointer "+strconv.Itoa(d.pointed)))
}

// addLessons takes in each folder among some files that holds an example.toml or an exercise.toml. It
// returns the other files, and the ID of the first or "". Adding a lesson again keeps the student's edits.
func (e *Engine) addLessons(files []wire.File) (others []wire.File, first string) {
	others, first = e.addExercises(slices.Clone(files))
	for _, marker := range files {
		if path.Base(marker.Name) != examples.ManifestName {
			continue
		}
		folder := strings.TrimSuffix(marker.Name, examples.ManifestName)
		inFolder := func(f wire.File) bool { return strings.HasPrefix(f.Name, folder) }
		var contents []workspace.File
		for _, f := range files {
			if inFolder(f) {
				contents = append(contents, workspace.File{Name: f.Name[len(folder):], Data: f.Data})
			}
		}
		zipped, err := handout.Zip(contents)
		var example examples.Example
		if err == nil {
			example, err = unzipLesson(zipped)
		}
		if err != nil {
			e.notify(msgBadLesson, folder+err.Error())
			continue
		}
		name := path.Base(folder)
		if folder == "" { // the files were chosen one by one
			name = strings.ReplaceAll(example.Title.In(lang.English), "/", " ")
		}
		example.ID = examples.AddedPrefix + name
		e.listLesson(example)
		key := formatPrefix + example.ID + lessonKey
		e.kept[key], e.reply.Keep = zipped, append(e.reply.Keep, wire.File{Name: key, Data: zipped})
		others, first = slices.DeleteFunc(others, inFolder), cmp.Or(first, example.ID)
	}
	return others, first
}

// openAdded opens a lesson that has just been added, in its new form if it was open already.
func (e *Engine) openAdded(id string) {
	// An offer to undo is about the files of the desk that is being left.
	notices := slices.DeleteFunc(e.notices, func(n frame.Notice) bool { return n.Undo })
	e.notices = nil
	e.openDesk(id, true)
	if len(e.steps()) > 0 {
		e.openLesson(id, max(e.desk.step, 1))
	}
	e.notices = notices
}

func unzipLesson(zipped []byte) (examples.Example, error) {
	folder, err := zip.NewReader(bytes.NewReader(zipped), int64(len(zipped)))
	if err != nil {
		return examples.Example{}, err
	}
	return examples.Load(folder, ".")
}

func (e *Engine) listLesson(example examples.Example) {
	if i := slices.IndexFunc(e.examples, func(x examples.Example) bool { return x.ID == example.ID }); i >= 0 {
		e.examples[i] = example
	} else {
		e.examples = append(e.examples, example)
	}
}

// restoreLessons lists the lessons that were added on earlier visits.
func (e *Engine) restoreLessons() {
	for _, key := range slices.Sorted(maps.Keys(e.kept)) {
		id, rest, _ := strings.Cut(strings.TrimPrefix(key, formatPrefix), "/")
		if !strings.HasPrefix(id, examples.AddedPrefix) || "/"+rest != lessonKey {
			continue
		}
		if example, err := unzipLesson(e.kept[key]); err == nil {
			example.ID = id
			e.listLesson(example)
		}
	}
}

// removeLesson takes the open, added lesson off the list. The student's edits stay kept, in case it is added again.
func (e *Engine) removeLesson() {
	id := e.desk.example.ID
	if !strings.HasPrefix(id, examples.AddedPrefix) {
		return
	}
	e.openDesk(examples.First, true)
	e.examples = slices.DeleteFunc(e.examples, func(x examples.Example) bool { return x.ID == id })
	delete(e.kept, formatPrefix+id+lessonKey)
	e.reply.Forget = append(e.reply.Forget, formatPrefix+id+lessonKey)
}

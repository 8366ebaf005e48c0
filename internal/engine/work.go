package engine

import (
	"path"
	"slices"
	"strings"

	"glasslink/internal/engine/catalogue"
	"glasslink/internal/engine/folder"
	"glasslink/internal/homework"
	"glasslink/internal/lang"
	"glasslink/internal/userfile"
	"glasslink/internal/view/exercise"
	"glasslink/internal/workspace"
)

// This file brings a student's work on an exercise back into the page: a submission file, or a
// folder with the files to hand in. Each gets a notice that says what became of it.

var (
	msgBrought    = lang.M("The work in %s is now open here.", "%s 中的作业已在此打开。")
	msgBroughtOf  = lang.M("The work of student %s, from %s, is now open here.", "学号 %s 的作业（来自 %s）已在此打开。")
	msgNotTheirs  = lang.M("%s was not added: it is the work of student %s, and this handout was made for student %s.", "未添加 %s：它是学号 %s 的作业，而这份练习是为学号 %s 生成的。")
	msgOneAtATime = lang.M("%s was not added: the work in %s was, and only one can be open. To mark several, press “Mark a class” first.",
		"未添加 %s：已添加 %s 中的作业，而一次只能打开一份。要批改多份作业，请先点击“批改全班作业”。")
	msgNoExercise = lang.M("%s is work on the exercise “%s”, which is not here, so it was added as an ordinary file. Add that exercise's handout to open it.",
		"%s 是练习“%s”的作业，但这里没有该练习，所以它已作为普通文件添加。添加该练习的压缩包即可打开它。")
	msgUnreadWork = lang.M("%s was added as an ordinary file: it is damaged, or a newer glasslink made it.", "%s 已作为普通文件添加：它已损坏，或是由更新版本的 glasslink 生成的。")
	msgNoneOpen   = lang.M("%s was added as an ordinary file. If it is work on an exercise, open that exercise and add it again.",
		"%s 已作为普通文件添加。如果它是某个练习的作业，请先打开该练习，再重新添加。")
)

// addedWork is some work, and the exercise that it is for.
type addedWork struct {
	item *catalogue.Item
	work *homework.Submission
}

// addedFiles are added files, sorted so that a student's work is not mistaken for the files of a handout beside it.
type addedFiles struct {
	submitted []userfile.Entry // submission files
	folders   []userfile.Entry // the files of each folder with an answer sheet, when the handout is not in a folder
	rest      []userfile.Entry
}

// sortAddedFiles separates students' work from the other files. Work in an exercise's own subfolders stays
// with the exercise, because it is a teacher's solution or class.
func sortAddedFiles(entries []userfile.Entry) (a addedFiles) {
	var exercises, answered []string
	for _, e := range entries {
		switch dir, name := path.Split(e.Name); {
		case name == homework.ManifestName:
			exercises = append(exercises, dir)
		case name == homework.AnswersName && dir != "" && homework.IsAnswers(e.Data):
			answered = append(answered, dir)
		}
	}
	for _, e := range entries {
		dir, _ := path.Split(e.Name)
		isTeachers := slices.ContainsFunc(exercises, func(top string) bool {
			return strings.HasPrefix(dir, top+homework.SolutionName) || top != "" && dir != top && strings.HasPrefix(dir, top)
		})
		isBeside := slices.Equal(exercises, []string{""}) && slices.Contains(answered, dir)
		switch _, isSubmission := homework.Identify(fileOf(e)); {
		case isSubmission && !isTeachers:
			a.submitted = append(a.submitted, e)
		case isBeside && !isTeachers:
			a.folders = append(a.folders, e)
		default:
			a.rest = append(a.rest, e)
		}
	}
	return a
}

func fileOf(e userfile.Entry) userfile.File { return userfile.File{Name: e.Name, Data: e.Data} }

// readSubmissionFiles finds the exercise of each submission file, and returns as strays the files for which
// it finds none. likeliest is the item that was added with them, or else the open one.
func (x *exchange) readSubmissionFiles(submitted []userfile.Entry, likeliest *catalogue.Item) (found []addedWork, strays []userfile.Entry) {
	for _, e := range submitted {
		label, _ := homework.Identify(fileOf(e))
		item := x.catalogue.ExerciseFor(label, likeliest)
		switch work, ok := importInto(item, fileOf(e)); {
		case ok:
			found = append(found, addedWork{item, work})
			continue
		case item == nil && label.Exercise != "":
			x.screen.notify(msgNoExercise, e.Name, label.Exercise)
		default:
			x.screen.notify(msgUnreadWork, e.Name)
		}
		strays = append(strays, e)
	}
	return found, strays
}

// importInto reads a submission file, whatever it has been renamed to. item may be nil.
func importInto(item *catalogue.Item, f userfile.File) (work *homework.Submission, ok bool) {
	if item == nil {
		return nil, false
	}
	work, ok = homework.Import(item.Exercise, userfile.File{Name: homework.SubmissionSuffix, Data: f.Data})
	if ok {
		work.Source = f.Name
	}
	return work, ok
}

// waitingWork returns the submission files that were put on the open desk before their exercise was added.
// It returns none if the exercise already has work, which they would replace.
func (x *exchange) waitingWork(item *catalogue.Item) (found []addedWork) {
	if folder.HasWork(x.store, item.ID) {
		return nil
	}
	for _, f := range x.desk.Files() {
		if label, ok := homework.Identify(f); ok && x.catalogue.ExerciseFor(label, item) == item {
			if work, ok := importInto(item, f); ok {
				found = append(found, addedWork{item, work})
			}
		}
	}
	return found
}

// takeFolders removes from entries the files to hand in, and returns them as one piece of work for each
// folder. Loose files for the open exercise are left to be added as usual, unless they are another
// student's.
func (x *exchange) takeFolders(entries []userfile.Entry, item *catalogue.Item, isOpen bool) (found []addedWork, rest []userfile.Entry) {
	if item.Exercise == nil {
		for _, e := range entries {
			if path.Base(e.Name) == homework.AnswersName && homework.IsAnswers(e.Data) {
				x.screen.notify(msgNoneOpen, e.Name)
			}
		}
		return nil, entries
	}
	taken := map[string]bool{}
	for _, work := range homework.WorkInFolders(item.Exercise, regularFiles(entries)) {
		if isOpen && work.Folder == "" && !isAnothers(item, work.Submission) {
			continue
		}
		found = append(found, addedWork{item, work.Submission})
		for _, name := range work.Names {
			taken[name] = true
		}
	}
	return found, slices.DeleteFunc(entries, func(e userfile.Entry) bool { return taken[e.Name] })
}

func isAnothers(item *catalogue.Item, work *homework.Submission) bool {
	owner := item.Exercise.Student
	return owner != nil && work.Number != "" && work.Number != owner.Number
}

// openAllWork puts each piece of work on its exercise's desk, and leaves the last of those desks open.
func (x *exchange) openAllWork(found []addedWork) {
	brought := map[string]string{} // the work's source, by desk ID
	for _, w := range found {
		switch work := w.work; {
		case isAnothers(w.item, work):
			x.screen.notify(msgNotTheirs, work.Source, work.Number, w.item.Exercise.Student.Number)
		case brought[w.item.ID] != "":
			x.screen.notify(msgOneAtATime, work.Source, brought[w.item.ID])
		default:
			brought[w.item.ID] = work.Source
			x.openWork(w)
		}
	}
}

func (x *exchange) openWork(w addedWork) {
	if x.desk.Item.ID != w.item.ID {
		x.open(w.item)
	}
	var entries []userfile.Entry
	for _, f := range exercise.SessionOf(&x.desk.Memory).Adopt(x.screen.lang, w.work, x.desk.Files()) {
		entries = append(entries, userfile.Entry{Name: f.Name, Data: f.Data, Mode: workspace.Plain(f.Name, f.Data).Mode})
	}
	x.desk.Add(entries, x.report)
	x.screen.showView(exercise.View.ID)
	if w.work.Number == "" {
		x.screen.notify(msgBrought, w.work.Source)
	} else {
		x.screen.notify(msgBroughtOf, w.work.Number, w.work.Source)
	}
}

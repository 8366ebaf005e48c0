package engine

import (
	"bytes"
	"cmp"
	"path"
	"slices"

	"glasslink/examples"
	"glasslink/internal/display"
	"glasslink/internal/engine/wire"
	"glasslink/internal/handout"
	"glasslink/internal/homework"
	"glasslink/internal/lang"
	"glasslink/internal/loading"
	"glasslink/internal/objfile"
	"glasslink/internal/toolchain"
	"glasslink/internal/userfile"
	"glasslink/internal/view"
	"glasslink/internal/view/exercise"
	"glasslink/internal/view/file"
	"glasslink/internal/view/frame"
	"glasslink/internal/view/sizeview"
	"glasslink/internal/view/story"
)

// This file takes in what the student picks or drops.

var (
	msgTooLarge   = lang.M("%s was not added: at most %d MiB and %d files can be added at once.", "未添加 %s：一次最多只能添加 %d MiB、%d 个文件。")
	msgOutside    = lang.M("%s was not added: it names a file outside its own folder.", "未添加 %s：其中有文件名指向它的文件夹之外。")
	msgDamaged    = lang.M("%s was not added: it could not be unpacked (%s).", "未添加 %s：无法解包（%s）。")
	msgUnreadable = lang.M("%s was not added: the browser could not read it.", "未添加 %s：浏览器无法读取它。")
	msgTooMany    = lang.M("Nothing was marked: the page takes %d files at once. Zip the class's folder, and add the zip.", "没有评分：页面一次最多只能接收 %d 个文件。请把全班的文件夹压缩成 zip 后再添加。")
)

func (x *exchange) add(refused frame.Adding) {
	if x.markClass(refused) {
		return
	}
	shared, rest := x.listWorkspaceFiles(x.files)
	var names []string
	for _, f := range x.files {
		names = append(names, f.Name)
	}
	x.takeIn(shared, sortAddedFiles(x.unpack(rest, refused)), names)
}

// takeIn opens the desks of some workspace files, and puts the other files where they belong. names are those
// that the student gave.
func (x *exchange) takeIn(shared []string, arrived addedFiles, names []string) {
	needed := slices.Clone(shared)
	for _, e := range arrived.submitted {
		label, _ := homework.Identify(fileOf(e))
		needed = append(needed, frame.BuiltInExercise+label.Exercise)
	}
	for _, id := range needed {
		if item, found := x.catalogue.Find(id); found && x.postponesAdding(item, names, func(x *exchange) { x.takeIn(shared, arrived, names) }) {
			return
		}
	}
	for _, id := range shared {
		x.openShared(id)
	}
	others, first := x.addLessons(regularFiles(arrived.rest))
	isOther := map[string]bool{}
	for _, f := range others {
		isOther[f.Name] = true
	}
	entries := slices.DeleteFunc(arrived.rest, func(e userfile.Entry) bool { return !isOther[e.Name] && (!e.IsLink() || first != "") })

	likeliest := x.desk.Item
	if first != "" {
		likeliest = x.itemOrFirst(first)
	}
	work, strays := x.readSubmissionFiles(arrived.submitted, likeliest)
	inFolders, entries := x.takeFolders(append(entries, arrived.folders...), likeliest, first == "")
	work, entries = append(work, inFolders...), append(entries, strays...)

	switch {
	case first == "":
		x.offerToMoveApart(entries)
		x.desk.Add(entries, x.report)
		if records := sizeview.Records(regularFiles(entries)); len(records) > 0 {
			x.actInView(story.ShowSize(records[0].Name, false))
		} else {
			x.openLinked(regularFiles(entries))
		}
	case likeliest.Exercise == nil:
		x.desk.Add(entries, x.report)
		x.openAdded(first)
	default: // files that come with an exercise go on that exercise's desk
		if work == nil {
			work = x.waitingWork(likeliest)
		}
		x.openAdded(first)
		x.desk.Add(entries, x.report)
	}
	x.openAllWork(work)
}

// openLinked opens the summary of a program or a library that has just been added. If sources or objects
// came with it, the student has brought something to build, and the page stays as it is.
func (x *exchange) openLinked(added []userfile.File) {
	var programs, libraries []userfile.File
	for _, f := range added {
		switch linked := view.IsLinked(f.Data); {
		case !linked && (objfile.IsELF(f.Data) || objfile.IsArchive(f.Data) || toolchain.IsSource(f.Name)):
			return
		case linked && loading.IsLibraryName(path.Base(f.Name)):
			libraries = append(libraries, f)
		case linked:
			programs = append(programs, f)
		}
	}
	for _, f := range slices.Concat(programs, libraries) {
		if x.desk.SelectUnlinked(f.Name) {
			x.desk.States[file.View.ID] = file.SummaryState()
			x.selectPlace(view.Selecting{View: file.View.ID, Selection: x.desk.Selection})
			return
		}
	}
}

func regularFiles(entries []userfile.Entry) (files []userfile.File) {
	for _, e := range entries {
		if !e.IsLink() {
			files = append(files, fileOf(e))
		}
	}
	return files
}

// unpack gives what is in the zips and tars among some files, and the other files as they are.
func (x *exchange) unpack(files []wire.File, refused frame.Adding) (entries []userfile.Entry) {
	for _, f := range files {
		switch inside, err := handout.UnpackEntries(f); err {
		case nil:
			entries = append(entries, inside...)
		case handout.ErrTooMuch:
			refused.Large = append(refused.Large, f.Name)
		case handout.ErrOutside:
			x.screen.notify(msgOutside, f.Name)
		default:
			x.screen.notify(msgDamaged, f.Name, err.Error())
		}
	}
	if len(refused.Large) > 0 {
		x.screen.notify(msgTooLarge, display.Some(refused.Large), userfile.MaxAdded>>20, userfile.MaxFiles)
	}
	if len(refused.Unreadable) > 0 {
		x.screen.notify(msgUnreadable, display.Some(refused.Unreadable))
	}
	for i, e := range entries {
		if path.Ext(e.Name) == ".s" { // gcc skips a byte order mark, but the assembler reads it as an instruction
			entries[i].Data = bytes.TrimPrefix(e.Data, []byte("\ufeff"))
		}
	}
	return entries
}

// addLessons adds the lessons and exercises among some files to the catalogue. It returns the remaining
// files, and the ID of the first item added or "".
func (x *exchange) addLessons(files []userfile.File) (others []userfile.File, first string) {
	if x.desk != nil {
		x.desk.Folder.Settle()
	}
	added := x.catalogue.Add(x.screen.lang, files)
	x.screen.notices = append(x.screen.notices, added.Notices...)
	if x.desk != nil && added.First != "" {
		x.reopen() // the open desk's own lesson may just have been replaced
	}
	return added.Others, added.First
}

// openAdded opens a lesson or an exercise that has just been added.
func (x *exchange) openAdded(id string) {
	visited := x.openAsLeft(x.itemOrFirst(id), nil)
	if at := x.desk.Lesson(); len(at.Steps) > 0 {
		x.openStep(max(at.Step, 1))
	} else if !visited {
		x.begin()
	}
}

// addBundled adds the lessons inside a one-file playground to the catalogue. It returns the ID of the first
// that this browser has not seen before, or "".
func (x *exchange) addBundled(zips []wire.File) (fresh string) {
	for _, zipped := range zips {
		files, err := handout.Unpack(zipped)
		if err != nil {
			x.screen.notify(msgDamaged, zipped.Name, err.Error())
			continue
		}
		before := x.catalogue.List("")
		_, first := x.addLessons(files)
		if !slices.ContainsFunc(before, func(known examples.Example) bool { return known.ID == first }) {
			fresh = cmp.Or(fresh, first)
		}
	}
	return fresh
}

// markClass marks the added files as a class's work if the teacher's pane is open, and tells whether it was open.
func (x *exchange) markClass(refused frame.Adding) bool {
	session := exercise.SessionOf(&x.desk.Memory)
	if session == nil || !session.Teaching || x.openView().ID != exercise.View.ID {
		return false
	}
	if len(x.files) == userfile.MaxFiles && len(refused.Large) > 0 {
		x.screen.notify(msgTooMany, userfile.MaxFiles)
		return true
	}
	x.desk.Runner.Start(session.MarkClass(x.screen.lang, x.files, append(refused.Large, refused.Unreadable...)))
	return true
}

package engine

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"glasslink/internal/engine/wire"
	"glasslink/internal/handout"
	"glasslink/internal/lang"
	"glasslink/internal/recipe"
	"glasslink/internal/selection"
	"glasslink/internal/textfile"
	"glasslink/internal/userfile"
	"glasslink/internal/view"
	"glasslink/internal/view/frame"
	"glasslink/internal/view/source"
)

var (
	msgTooLarge    = lang.M("%s was not added: at most %d MiB and %d files can be added at once.", "未添加 %s：一次最多只能添加 %d MiB、%d 个文件。")
	msgOutside     = lang.M("%s was not added: it names a file outside its own folder.", "未添加 %s：其中有文件名指向它的文件夹之外。")
	msgDamaged     = lang.M("%s was not added: it could not be unpacked (%s).", "未添加 %s：无法解包（%s）。")
	msgUnreadable  = lang.M("%s was not added: the browser could not read it.", "未添加 %s：浏览器无法读取它。")
	msgCannotWrite = lang.M("%s could not be written: %s.", "无法写入 %s：%s。")
	msgBadName     = lang.M("“%s” is not a file's name. Type one such as sum.c or lib/sum.c.", "“%s”不是有效的文件名。请输入 sum.c 或 lib/sum.c 这样的名字。")
	msgExists      = lang.M("There is already a file called %s.", "已经有一个名为 %s 的文件。")
	msgReplaced    = lang.M("Replaced %s.", "已替换 %s。")
	msgRemoved     = lang.M("Removed %s.", "已删除 %s。")
	msgWasReset    = lang.M("The example's files are as they came.", "示例文件已恢复原样。")
	msgConverted   = lang.M("Converted %s to UTF-8.", "已将 %s 转换为 UTF-8。")
)

// write stores a file, or says why it cannot.
func (e *Engine) write(name string, data []byte) bool {
	err := e.workspace.WriteFile(name, data)
	if err != nil {
		e.notify(msgCannotWrite, name, err.Error())
	}
	return err == nil
}

// offerUndo reports that some files were overwritten or removed, and offers them back.
func (e *Engine) offerUndo(lost []view.File, m lang.Message, args ...any) {
	e.notices = slices.DeleteFunc(e.notices, func(n frame.Notice) bool { return n.Undo })
	e.notices, e.undo = append(e.notices, frame.Notice{Message: m, Args: args, Undo: true}), lost
}

func (e *Engine) takeBack() {
	e.notices = e.lastingNotices()
	for _, f := range e.undo {
		e.write(f.Name, f.Data)
	}
	e.undo = nil
}

// lastingNotices are those that stay true whatever the student does next.
func (e *Engine) lastingNotices() []frame.Notice {
	return slices.DeleteFunc(e.notices, func(n frame.Notice) bool { return n.Message != msgStoreFailed })
}

func (e *Engine) add(files []wire.File, tooLarge, unreadable []string) {
	e.notices = e.lastingNotices()
	if e.markClass(files, tooLarge, unreadable) {
		return
	}
	var unpacked []wire.File
	for _, f := range e.openWorkspaceFiles(files) {
		switch inside, err := handout.Unpack(f); err {
		case nil:
			unpacked = append(unpacked, inside...)
		case handout.ErrTooMuch:
			tooLarge = append(tooLarge, f.Name)
		case handout.ErrOutside:
			e.notify(msgOutside, f.Name)
		default:
			e.notify(msgDamaged, f.Name, err.Error())
		}
	}
	if len(tooLarge) > 0 {
		e.notify(msgTooLarge, some(tooLarge), userfile.MaxAdded>>20, userfile.MaxFiles)
	}
	if len(unreadable) > 0 {
		e.notify(msgUnreadable, some(unreadable))
	}
	unpacked, lesson := e.addLessons(e.importWork(unpacked))
	if lesson != "" {
		defer e.openAdded(lesson)
	}
	var lost []view.File
	var names []string
	for _, f := range unpacked {
		if path.Ext(f.Name) == ".s" { // gcc passes over a byte order mark, but as takes it for an instruction
			f.Data = bytes.TrimPrefix(f.Data, []byte("\ufeff"))
		}
		old, err := e.workspace.ReadFile(f.Name)
		if e.write(f.Name, f.Data) && err == nil && !bytes.Equal(old, f.Data) {
			lost, names = append(lost, view.File{Name: f.Name, Data: old}), append(names, f.Name)
			e.changedByHand(f.Name)
		}
	}
	if len(lost) > 0 {
		e.offerUndo(lost, msgReplaced, some(names))
	}
}

// some lists the first few of some names.
func some(names []string) string {
	const few = 5
	if len(names) > few {
		names = append(names[:few:few], "…")
	}
	return strings.Join(names, ", ")
}

// writeNew makes a file under a name that the student typed, and selects it.
func (e *Engine) writeNew(typed string, data []byte) bool {
	e.notices = e.lastingNotices()
	typed = strings.TrimSpace(typed)
	name := path.Clean(typed)
	if !userfile.IsInside(name) || strings.HasSuffix(typed, "/") {
		e.notify(msgBadName, typed)
		return false
	}
	if _, err := e.workspace.ReadFile(name); err == nil {
		e.notify(msgExists, name)
		return false
	}
	e.desk.selection = view.Selection{Kind: selection.WholeFile, File: name}
	return e.write(name, data)
}

// changeFile does an action on one existing file.
func (e *Engine) changeFile(a view.Action) {
	name := a.Args.Get("file")
	data, err := e.workspace.ReadFile(name)
	if err != nil {
		return // a command or another tab has just removed it
	}
	old := []view.File{{Name: name, Data: data}}
	switch a.Verb {
	case "download":
		e.download(old[0])
	case "edit":
		e.write(name, source.Edited(data, a.Value()))
		e.changedByHand(name)
	case "convert":
		if converted, encoding := textfile.ToUTF8(data); encoding != "" && e.write(name, converted) {
			e.offerUndo(old, msgConverted, name)
		}
	case "rename":
		if e.writeNew(a.Value(), data) {
			e.remove(name)
		}
	case "remove":
		e.remove(name)
		e.offerUndo(old, msgRemoved, name)
	}
}

func (e *Engine) remove(name string) {
	if err := e.workspace.Remove(name); err != nil {
		e.notify(msgCannotWrite, name, err.Error())
	}
}

func (e *Engine) download(f view.File) {
	e.reply.Download = append(e.reply.Download, wire.File{Name: path.Base(f.Name), Data: f.Data})
}

func (e *Engine) downloadAll() {
	name := cmp.Or(e.desk.example.ID, "files") + ".zip"
	if data, err := handout.Zip(e.workspace.Files()); err != nil {
		e.notify(msgCannotWrite, name, err.Error())
	} else {
		e.download(view.File{Name: name, Data: data})
	}
}

// reset gives the open example its own files back, and links it.
func (e *Engine) reset() {
	e.stop()
	lost, example := e.files(), e.desk.example
	e.workspace.Clear()
	for name, data := range example.Files {
		e.write(name, data)
	}
	e.desk.selection, e.desk.recipe = view.Selection{}, recipe.Recipe{}
	if e.desk.step > 0 {
		e.openLesson(example.ID, e.desk.step)
	} else if len(example.Commands) > 0 {
		e.run(example.Commands[0].Line)
		e.reply.Command = new(e.desk.command.Line)
	}
	e.offerUndo(lost, msgWasReset)
}

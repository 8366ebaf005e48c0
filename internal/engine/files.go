package engine

import (
	"cmp"
	"path"
	"strings"

	"glasslink/internal/display"
	"glasslink/internal/engine/desk"
	"glasslink/internal/engine/folder"
	"glasslink/internal/lang"
	"glasslink/internal/selection"
	"glasslink/internal/textfile"
	"glasslink/internal/userfile"
	"glasslink/internal/view"
	"glasslink/internal/view/frame"
	"glasslink/internal/view/source"
	"glasslink/internal/workspace"
)

var (
	msgCannotWrite = lang.M("%s could not be written: %s.", "无法写入 %s：%s。")
	msgBadName     = lang.M("“%s” is not a file's name. Type one such as sum.c.", "“%s”不是有效的文件名。请输入 sum.c 这样的名字。")
	msgExists      = lang.M("There is already a file called %s.", "已经有一个名为 %s 的文件。")
)

// report says why a file could not be written, if it could not.
func (x *exchange) report(name string, err error) {
	if err != nil {
		x.screen.notify(msgCannotWrite, name, err.Error())
	}
}

// checkNewName cleans a file name that the student typed. If the name is invalid or taken, it shows a
// notice and fails.
func (x *exchange) checkNewName(typed string) (name string, ok bool) {
	typed = strings.TrimSpace(typed)
	name = path.Clean(typed)
	switch {
	case typed == "":
	case !userfile.IsInside(name) || strings.HasSuffix(typed, "/"):
		x.screen.notify(msgBadName, typed)
	case x.workspace.Has(name):
		x.screen.notify(msgExists, name)
	default:
		return name, true
	}
	return "", false
}

func (x *exchange) create(typed view.Typed) {
	if name, ok := x.checkNewName(typed.Value); ok {
		x.report(name, x.desk.Edit(name, nil))
		x.desk.Selection = view.Selection{Kind: selection.WholeFile, File: name}
	}
}

func (x *exchange) rename(r frame.Renaming) {
	if name, ok := x.checkNewName(r.Value); ok && x.workspace.Has(r.File) {
		x.report(name, x.desk.Rename(r.File, name))
		x.desk.Selection = view.Selection{Kind: selection.WholeFile, File: name}
	}
}

// edit stores what has been typed, even if the file has just been removed or its desk left.
func (x *exchange) edit(e view.Editing) {
	if !userfile.IsInside(e.File) {
		return
	}
	if e.Desk != "" && e.Desk != desk.ID(x.desk.Item.ID) {
		folder.Put(x.store, desk.ItemOf(e.Desk), e.File, source.Edited(nil, e.Value))
		return
	}
	old, _ := x.workspace.ReadFile(e.File)
	x.report(e.File, x.desk.Edit(e.File, source.Edited(old, e.Value)))
	x.actAs(source.View, func(a *view.Acting) { source.Keep(a, e.File) })
	x.warm(e.File)
}

func (x *exchange) convert(f view.OfFile) {
	old, _ := x.workspace.ReadFile(f.File)
	if converted, encoding := textfile.ToUTF8(old); encoding != "" {
		x.report(f.File, x.desk.Folder.Edit(folder.Converted, f.File, converted))
	}
}

func (x *exchange) remove(f view.OfFile) {
	if x.workspace.Has(f.File) { // a command or another tab may just have removed it
		x.report(f.File, x.desk.Remove(f.File))
	}
}

func (x *exchange) restore(chosen frame.OfVersion) {
	if v, found := x.desk.Folder.Version(chosen.Version); found {
		x.report(v.Name, x.desk.RestoreVersion(v))
	}
}

// restoreGiven puts back some of an exercise's fixed files, as one change that Undo can take back.
func (x *exchange) restoreGiven(chosen view.OfFiles) {
	fixed := x.context().Fixed
	x.report(display.Some(chosen.Files), x.desk.Folder.Change(folder.Restored, func(w *workspace.Workspace) (err error) {
		for _, name := range chosen.Files {
			if data, ok := fixed[name]; ok {
				err = cmp.Or(err, w.WriteFile(name, data))
			}
		}
		return err
	}))
}

func (x *exchange) undo() {
	offer, _ := x.desk.Folder.Undo()
	x.report(display.Some(offer.Names), x.desk.Undo())
}

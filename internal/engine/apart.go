package engine

import (
	"slices"

	"glasslink/examples"
	"glasslink/internal/engine/folder"
	"glasslink/internal/lang"
	"glasslink/internal/objfile"
	"glasslink/internal/toolchain"
	"glasslink/internal/userfile"
	"glasslink/internal/view"
	"glasslink/internal/view/frame"
	"glasslink/internal/workspace"
)

// A newcomer's files land on the example that the page opened with, where the main button builds the example
// and not them. So the page offers to move them.

var (
	msgAmongExample = lang.M("Your files are now among those of the example “%s”. If they are a program of their own, give them a workspace of their own.",
		"你的文件已添加到示例“%s”的文件中。如果它们是一个独立的程序，请把它们移到单独的工作区。")
	msgMoveApart = lang.M("Move them to a new workspace", "移到新的工作区")
)

// offerToMoveApart must be called before the entries are added.
func (x *exchange) offerToMoveApart(entries []userfile.Entry) {
	isCode := func(e userfile.Entry) bool {
		return toolchain.IsSource(e.Name) || objfile.IsELF(e.Data) && !view.IsLinked(e.Data)
	}
	if _, number := examples.UnitOf(x.desk.Item.ID); number == 0 || x.screen.embedding != nil || !slices.ContainsFunc(entries, isCode) {
		return
	}
	var moving frame.Moving
	for _, e := range entries {
		moving.Files = append(moving.Files, e.Name)
		if !x.workspace.Has(e.Name) {
			moving.New = append(moving.New, e.Name)
		}
	}
	x.screen.notices = append(x.screen.notices, frame.Notice{
		Message: msgAmongExample, Args: []any{x.desk.Item.Title.In(x.screen.lang)}, Offer: frame.MoveApartVerb.With(moving), Label: msgMoveApart,
	})
}

// moveApart takes back an addition of files, and makes it again on an empty desk.
func (x *exchange) moveApart(moving frame.Moving) {
	entries := slices.DeleteFunc(slices.Clone(x.workspace.Entries()), func(e userfile.Entry) bool { return !slices.Contains(moving.Files, e.Name) })
	if offer, found := x.desk.Folder.Undo(); found && offer.Cause == folder.Replaced && slices.Contains(moving.Files, offer.Names[0]) {
		x.undo()
	}
	_ = x.desk.Folder.Change(folder.Removed, func(w *workspace.Workspace) error {
		for _, name := range moving.New {
			_ = w.Remove(name) // it may have gone already
		}
		return nil
	})
	x.desk.Folder.DropUndo()
	x.openByID(x.catalogue.Empty())
	x.desk.Add(entries, x.report)
}

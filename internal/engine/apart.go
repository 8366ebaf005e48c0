package engine

import (
	"maps"
	"slices"

	"glasslink/examples"
	"glasslink/internal/display"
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
	msgAmongExample = lang.M("Your files are now among those of the example “%s”: %s. If they are a program of their own, give them a workspace of their own.",
		"你的文件已添加到示例“%s”的文件中：%s。如果它们是一个独立的程序，请把它们移到单独的工作区。")
	msgMoveApart = lang.M("Move them to a new workspace", "移到新的工作区")
)

// arrivals are the files that have been added to the open example, at once or one by one, by name.
type arrivals map[string]arrival

// An arrival is a file as it was added, and the one that it replaced or nil.
type arrival struct {
	added    userfile.Entry
	replaced *userfile.Entry
}

// arrived gives the open desk's arrivals, without those that have since been removed or undone.
func (x *exchange) arrived() arrivals {
	still := arrivals{}
	if all := view.Recall[arrivals](&x.desk.Memory); all != nil {
		for _, e := range x.workspace.Entries() {
			if a, found := (*all)[e.Name]; found && (a.replaced == nil || e.SameContent(a.added) || !e.SameContent(*a.replaced)) {
				still[e.Name] = a
			}
		}
	}
	return still
}

// offerToMoveApart must be called before the entries are added.
func (x *exchange) offerToMoveApart(entries []userfile.Entry) {
	if _, number := examples.UnitOf(x.desk.Item.ID); number == 0 || x.screen.embedding != nil || len(entries) == 0 {
		return
	}
	all, present := x.arrived(), x.workspace.Entries()
	for _, e := range entries {
		a, isAgain := all[e.Name]
		if i := slices.IndexFunc(present, func(old userfile.Entry) bool { return old.Name == e.Name }); i >= 0 && !isAgain {
			a.replaced = new(present[i])
		}
		all[e.Name] = arrival{e, a.replaced}
	}
	view.Remember(&x.desk.Memory, &all)
	names := slices.Sorted(maps.Keys(all))
	isCode := func(name string) bool {
		data := all[name].added.Data
		return toolchain.IsSource(name) || objfile.IsELF(data) && !view.IsLinked(data)
	}
	if slices.ContainsFunc(names, isCode) {
		x.screen.notices = append(x.screen.notices, frame.Notice{
			Message: msgAmongExample, Args: []any{x.desk.Item.Title.In(x.screen.lang), display.Some(names)}, Offer: frame.MoveApartVerb.Plain(), Label: msgMoveApart,
		})
	}
}

// moveApart puts the arrivals, as they are now, on an empty desk, and gives the example back what they replaced.
func (x *exchange) moveApart() {
	all, f := x.arrived(), x.desk.Folder
	if len(all) == 0 {
		return
	}
	entries := slices.DeleteFunc(slices.Clone(x.workspace.Entries()), func(e userfile.Entry) bool { return all[e.Name].added.Name == "" })
	_ = f.Change(folder.Removed, func(w *workspace.Workspace) error {
		for name, a := range all {
			if a.replaced == nil {
				x.report(name, w.Remove(name))
			}
		}
		return nil
	})
	versions := f.Versions()
	for name, a := range all {
		if i := slices.IndexFunc(versions, func(v folder.Version) bool { return v.Name == name && a.replaced != nil && v.SameContent(*a.replaced) }); i >= 0 {
			x.report(name, f.Restore(versions[i]))
		}
	}
	f.DropUndo()
	x.openByID(x.catalogue.Empty())
	x.desk.Add(entries, x.report)
}

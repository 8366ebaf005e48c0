package desk

import (
	"io/fs"
	"slices"

	"glasslink/internal/share"
	"glasslink/internal/workspace"
)

// Snapshot gives the desk as it can be shared, with a view open. If it is to be small, it leaves
// out the last link's output, which the reader's page makes again.
func (d *Desk) Snapshot(viewID string, small bool) share.Snapshot {
	s := share.Snapshot{Files: map[string][]byte{}, Command: d.command.Line(), Step: d.lesson.step, View: viewID,
		Desk: &share.Desk{Scene: d.Scene(), Recipe: d.recipe(), Origins: d.inUse(d.origins), Modes: map[string]fs.FileMode{}}}
	d.Item.Describe(&s)
	for _, e := range d.workspace.Entries() {
		s.Files[e.Name] = e.Data
		if e.Mode != workspace.Plain(e.Name, e.Data).Mode {
			s.Desk.Modes[e.Name] = e.Mode
		}
	}
	if link := d.currentLink(); small && link != nil && link.Output.Data != nil && link.Unwritten == "" && !link.OutputChanged {
		name, inHome := d.workspace.NameOf(link.Place)
		isInput := slices.ContainsFunc(d.link.value.Inputs, func(in workspace.Input) bool { return in.Hash == d.link.value.Output })
		if inHome && !isInput && s.Desk.Modes[name] == 0 {
			s.Desk.Scene.Link.Omitted = name
			delete(s.Files, name)
		}
	}
	return s
}

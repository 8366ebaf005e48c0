package desk

import (
	"glasslink/internal/selection"
	"glasslink/internal/view"
)

// This file keeps a program or a library that was linked elsewhere apart from the desk's own link.

// SelectUnlinked selects a linked file that has just been added, unless it is a part of the last link or
// was built here. It tells whether it did.
func (d *Desk) SelectUnlinked(name string) bool {
	// A file that takes the output's name would otherwise be explained by the link of the file that it replaced.
	if link := d.currentLink(); link != nil && link.Place == inHome(name) && (link.OutputChanged || link.Output.Data == nil) {
		d.link, d.previous = nil, previous{}
	}
	whole := view.Selection{Kind: selection.WholeFile, File: name}
	if !d.isInUnlinked(whole) {
		return false
	}
	d.Selection = whole
	return true
}

// leaveUnlinked clears a selection that would keep the views from showing a new link.
func (d *Desk) leaveUnlinked() {
	if d.isInUnlinked(d.Selection) {
		d.Selection = view.Selection{}
	}
}

func (d *Desk) isInUnlinked(s view.Selection) bool {
	c := view.Context{Files: d.Files(), Origins: d.origins, Link: d.currentLink(), Selection: s}
	_, unlinked := c.Unlinked()
	return unlinked
}

package hexedit

import (
	"path"
	"slices"
	"strings"

	g "maragu.dev/gomponents"

	"glasslink/internal/recipe"
	"glasslink/internal/workspace"
	"glasslink/linker/record"
)

// This file decides whether the last command was about the open file.

// isLinked tells whether the last link took the open file. A file that the linker could not read appears
// only in the link's arguments.
func (e editor) isLinked() bool {
	if e.Link == nil {
		return false
	}
	isOpen := func(name string) bool { return path.Join(e.Link.Dir, name) == e.place() || name == e.place() }
	return e.Link.Place != e.place() && slices.ContainsFunc(e.Link.Args, isOpen) ||
		e.Link.Record != nil && slices.ContainsFunc(e.Link.Record.Files, func(f record.File) bool { return isOpen(f.Path) })
}

func (e editor) place() string { return path.Join(workspace.DefaultHome, e.f.Name) }

// ran tells whether the last command began by running the program at an absolute path.
func (e editor) ran(program string) bool {
	return strings.HasPrefix(e.Command.Line+" ", recipe.RunLine(e.Dir, program)+" ")
}

// outcome draws nothing unless the last command was about the open file: another phase's output would mislead.
func (e editor) outcome() g.Node {
	linked := e.isLinked() && (e.Command.Linked || e.ran(e.Link.Place))
	if !linked && !e.ran(e.place()) {
		return nil
	}
	return e.Outcome("hex-printed", linked && len(e.Link.Changed) > 0 || !linked && len(e.RunChanged) > 0)
}

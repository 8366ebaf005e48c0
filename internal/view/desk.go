package view

import (
	"glasslink/internal/task"
	"glasslink/internal/workspace"
)

// Acting is what a handler and Prepare work on. They may replace State, Lasting and Selection,
// which the engine then reads back.
type Acting struct {
	*Context
	Desk Desk
	// Idle says that no task is under way.
	Idle bool
}

// Set makes some changes to the states.
func (a *Acting) Set(changes ...Change) {
	a.State, a.Lasting = settingOf(changes).Apply(a.State, a.Lasting)
}

// Desk is what a view may do to the student's work, beyond drawing it.
type Desk interface {
	// Write replaces a file.
	Write(name string, data []byte)
	// Save puts a file on the user's disk.
	Save(File)
	// Show runs a line, unless it is empty, and opens the view with an ID.
	Show(line, id string)
	// Start stops any task that is under way, and begins another. It gets no input, and what it
	// fetches is a file of the pack.
	Start(*task.Task)
	// Copy gives a copy of the workspace, for work that must change none of the student's files.
	Copy() *workspace.Workspace
}

// Memory holds what outlives a link and is not stored: one value of each type. It lasts while a desk is open.
type Memory struct{ byType map[any]any }

// Remember puts a value in place of any other of its type.
func Remember[T any](m *Memory, value *T) {
	if m.byType == nil {
		m.byType = map[any]any{}
	}
	m.byType[(*T)(nil)] = value
}

// Recall gives the value of a type, or nil.
func Recall[T any](m *Memory) *T {
	if m == nil {
		return nil
	}
	value, _ := m.byType[(*T)(nil)].(*T)
	return value
}

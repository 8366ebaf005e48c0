package view

import (
	"bytes"

	"glasslink/internal/recipe"
	"glasslink/internal/workspace"
)

// Trace is a build on a copy of the workspace, in which gcc keeps the file of each stage.
type Trace struct {
	Line  string
	Files []File // the student's files when the build began
	// Job is nil once the build has ended. Only then do the Chains have their Data.
	Job     *workspace.Job
	Printed bytes.Buffer
	Failed  bool

	Chains []recipe.Chain
	Links  []TracedLink
}

// TracedLink is a link, and the command that led to it.
type TracedLink struct {
	*Link
	Typed []string
}

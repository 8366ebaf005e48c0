package workspace

import "glasslink/internal/machine/vfs"

// Copy gives a workspace with the same files, folder and variables, for work that must leave w as it
// is. The two share the pack and what is cached.
func (w *Workspace) Copy() *Workspace {
	c := *w
	c.fs, c.scope, c.LastRun, c.OnExec = w.fs.Clone(), *w.scope.child(), nil, nil
	c.RealTime = false
	return &c
}

// Open gives the bytes of a file as a command would name it. They must not be changed.
func (w *Workspace) Open(name string) ([]byte, error) {
	return w.fs.ReadFile(vfs.Join(w.scope.dir, name))
}

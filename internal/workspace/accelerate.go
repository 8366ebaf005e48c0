package workspace

import (
	"io/fs"
	"slices"
	"strings"

	"glasslink/internal/machine"
	"glasslink/internal/machine/accelerate"
)

// An Accelerator gives a machine the translations of a pack. read gives a file of the pack.
type Accelerator interface {
	For(packID string, read func(path string) ([]byte, error)) machine.Accelerator
}

func (j *Job) accelerator() machine.Accelerator {
	w := j.w
	if w.config.Accelerator == nil || w.pack == nil {
		return nil
	}
	return w.config.Accelerator.For(w.pack.ID, func(path string) ([]byte, error) {
		if _, has := w.pack.Entries[path]; !has || slices.Contains(j.forgone, path) {
			return nil, fs.ErrNotExist
		}
		return w.pack.Take(path)
	})
}

func isTranslation(path string) bool { return strings.HasPrefix(path, accelerate.Folder+"/") }

// canForgo reports whether the job is worth going on with if a file cannot be fetched. A warm-up is not.
func (j *Job) canForgo(path string) bool { return isTranslation(path) && j != j.w.warmth.latest }

// Package learn makes the site's static pages, in each language: one for each lesson and each diagnostic code, the
// glossary, and the indexes. They need no script. Their outputs and figures come from running the commands in the engine.
package learn

import (
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"glasslink/examples"
	"glasslink/internal/engine"
	"glasslink/internal/errorindex"
	"glasslink/internal/lang"
	"glasslink/site"
)

//go:embed learn.css
var styles string

var languages = []lang.Lang{lang.English, lang.Chinese}

// Pages are the files of the site's folder learn.
type Pages struct {
	Files map[string][]byte
	// Missing lists the pages that lack an output, with the reason. Each says so itself.
	Missing []string
}

// A job makes the pages of one lesson or code.
type job func(*worker) error

// A worker has engines of its own, so that jobs can run side by side.
type worker struct {
	Pages
	hasPack   bool
	rehearsal *engine.Rehearsal
	// packless takes a lesson that the pack cannot, as when it has no g++.
	packless *engine.Rehearsal
}

// Build makes all the pages. manual is the folder docs, and pack is that of a toolchain pack, or nil.
func Build(manual, pack fs.FS) (Pages, error) {
	groups, err := errorindex.Load(manual)
	if err != nil {
		return Pages{}, err
	}
	return build(lessons(), groups, pack)
}

func build(course []examples.Example, groups []errorindex.Group, pack fs.FS) (Pages, error) {
	var jobs []job
	for i := range course {
		jobs = append(jobs, func(w *worker) error { return w.lesson(course, i) })
	}
	for _, group := range groups {
		for _, entry := range group.Entries {
			jobs = append(jobs, func(w *worker) error { w.diagnostic(group, entry); return nil })
		}
	}
	pages, err := runAll(jobs, pack)
	for _, l := range languages {
		pages.add(courseIndex(l))
		pages.add(errorIndex(l, groups))
		pages.add(glossaryPage(l, course))
	}
	pages.Files["index.html"] = languageIndex()
	pages.Files[stylesName] = []byte(site.Styles() + styles)
	return pages, err
}

func runAll(jobs []job, pack fs.FS) (all Pages, err error) {
	const mostWorkers = 4 // each holds its own copy of the compiler, and compiles the shared files again
	all.Files = map[string][]byte{}
	waiting := make(chan job, len(jobs))
	for _, j := range jobs {
		waiting <- j
	}
	close(waiting)
	var group sync.WaitGroup
	var merging sync.Mutex
	for range min(runtime.GOMAXPROCS(0), mostWorkers) {
		group.Go(func() {
			w := &worker{Pages{Files: map[string][]byte{}}, pack != nil, engine.Rehearse(lang.English, pack), engine.Rehearse(lang.English, nil)}
			var failed error
			for j := range waiting {
				failed = errors.Join(failed, j(w))
			}
			merging.Lock()
			defer merging.Unlock()
			maps.Copy(all.Files, w.Files)
			all.Missing, err = append(all.Missing, w.Missing...), errors.Join(err, failed)
		})
	}
	group.Wait()
	slices.Sort(all.Missing)
	return all, err
}

// Write puts the pages in a folder.
func (ps *Pages) Write(folder string) error {
	for name, data := range ps.Files {
		name = filepath.Join(folder, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, data, 0o644)); err != nil {
			return err
		}
	}
	return nil
}

func (ps *Pages) add(p page) { ps.Files[p.path()] = p.render() }

func (ps *Pages) lacks(p page, reason any) {
	ps.Missing = append(ps.Missing, fmt.Sprintf("%s: %v", p.path(), reason))
}

//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"time"

	"glasslink/linker"
)

// costOfRecord prints what keeping the record adds to a link. It calls the library, with the
// inputs in memory, because the command keeps a record only to write it out as well.
func (b *bench) costOfRecord() error {
	printHeader("Link", "Without the record", "With it", "It adds")
	for _, w := range b.workloads {
		files := &loadedFiles{dir: b.dir}
		var without, with []cost
		for run := range b.runs + 1 {
			plain, err := timeLink(w, files, false)
			if err != nil {
				return err
			}
			recorded, err := timeLink(w, files, true)
			if err != nil {
				return err
			}
			if run > 0 { // the first run reads the files, and is not counted
				without, with = append(without, plain), append(with, recorded)
			}
		}
		plain, recorded := medianCost(without).wall, medianCost(with).wall
		printRow(w.name, milliseconds(plain), milliseconds(recorded), fmt.Sprintf("%.0f%%", 100*float64(recorded-plain)/float64(plain)))
	}
	return nil
}

func timeLink(w workload, files linker.Files, record bool) (cost, error) {
	runtime.GC() // collect the garbage of the previous link
	start := time.Now()
	result := linker.Link(linker.Request{Args: []string{"@" + w.name + ".rsp"}, Files: files, Record: record})
	wall := time.Since(start)
	if result.Failed {
		return cost{}, fmt.Errorf("%s does not link: %v", w.name, result.Diagnostics)
	}
	return cost{wall: wall}, nil
}

// loadedFiles reads each file once.
type loadedFiles struct {
	dir   string
	reads sync.Map
}

func (f *loadedFiles) ReadFile(path string) ([]byte, error) {
	if !filepath.IsAbs(path) {
		path = filepath.Join(f.dir, path)
	}
	read, _ := f.reads.LoadOrStore(path, sync.OnceValues(func() ([]byte, error) { return os.ReadFile(path) }))
	return read.(func() ([]byte, error))()
}

package workspace

import (
	"io"
	"path"
	"slices"
)

// warmth records which stages of compiling have run. The first run of a translation takes several times as long
// as later ones, since the host compiles it on the way.
type warmth struct {
	ran        map[string]bool // to their end, by name
	coldStarts int
	latest     *Job // the latest warm-up, or nil
}

// noteStage notes that a stage begins. The caller must call ended.
func (j *Job) noteStage(name string) (ended func()) {
	state := j.w.warmth
	if !state.ran[name] && j.w.config.Accelerator != nil {
		state.coldStarts++
	}
	return func() { state.ran[name] = state.ran[name] || !j.Stopped() && len(j.forgone) == 0 }
}

// ColdStarts counts the runs of compilers that were slow only because they were the first.
func (w *Workspace) ColdStarts() int { return w.warmth.coldStarts }

// A warmUp is a small build that needs the files, and runs the code, that a student's first one will.
type warmUp struct{ compiler, file, source, line string }

func warmUpFor(source string) (warmUp, bool) {
	switch suffix := path.Ext(source); {
	case suffix == ".c":
		return warmUp{"cc1", "/tmp/warm.c", `#include <stdio.h>
			#include <stdlib.h>
			int main(int n, char **words) { printf("%d\n", n); }`, "gcc -Og -o /tmp/warm /tmp/warm.c"}, true
	case slices.Contains([]string{".cc", ".cp", ".cxx", ".cpp", ".CPP", ".c++", ".C", ".hh", ".hpp"}, suffix):
		return warmUp{"cc1plus", "/tmp/warm.cpp", `#include <iostream>
			#include <vector>
			int main() { std::cout << std::vector<int>(1).size(); }`, "g++ -Og -o /tmp/warm /tmp/warm.cpp"}, true
	}
	return warmUp{}, false
}

// StartWarming prepares to fetch the compiler of a source, and to run it once on a copy of the workspace, so that
// the host has compiled its translation. It gives nil if that compiler has run already, if there is none, or if
// a warm-up has failed to download something.
func (w *Workspace) StartWarming(source string) *Job {
	u, ok := warmUpFor(source)
	if !ok || w.config.Accelerator == nil || w.LacksPack() || w.warmth.ran[u.compiler] || w.warmth.latest != nil && w.warmth.latest.Unfetched() != "" {
		return nil
	}
	scratch := w.Copy()
	scratch.scope, scratch.config.Compiled = scratch.firstScope(), MemoryStore{}
	if scratch.fs.WriteFile(u.file, []byte(u.source), 0o644) != nil {
		return nil
	}
	w.warmth.latest = scratch.Start(u.line, Terminal{Stdout: io.Discard, Stderr: io.Discard})
	return w.warmth.latest
}

// Keep takes a file of the pack as it arrives, since the job that wanted it may have been stopped. hash is that of
// the data, or "" if it has not been computed.
func (w *Workspace) Keep(name string, data []byte, hash string) {
	if pack := w.original.pack; pack != nil {
		pack.Accept(data, hash)
		_ = pack.Deliver(name, data) // the job that needs a damaged file reports it
	}
}

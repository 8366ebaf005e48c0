package engine

import (
	"path"
	"slices"
	"testing"

	"glasslink/internal/machine"
	"glasslink/internal/machine/x86"
	"glasslink/internal/view"
)

// A watchingAccelerator leaves every program to the interpreter, and lists those that were started.
type watchingAccelerator struct{ started []string }

func (a *watchingAccelerator) For(string, func(string) ([]byte, error)) machine.Accelerator { return a }

func (a *watchingAccelerator) Attach(program string, _ *x86.Cache) (machine.Runner, error) {
	a.started = append(a.started, path.Base(program))
	return nil, nil
}

func openAccelerated(t *testing.T) (*visit, *watchingAccelerator) {
	b, watcher := newBrowser(t, nil), new(watchingAccelerator)
	b.pack, b.accelerator = hostPack(t), watcher
	v := b.open("")
	v.perform("example")
	v.give("main.c", []byte(returnsFour))
	return v, watcher
}

func TestAnEditWarmsTheCompilerUnseenAndOnce(t *testing.T) {
	t.Parallel()
	v, watcher := openAccelerated(t)
	v.edit("notes.txt", "no source")
	if len(watcher.started) > 0 {
		t.Fatal("a text started", watcher.started)
	}
	command, printed, files := v.engine.desk.Command(), v.printed, len(v.engine.desk.Files())

	// A command takes over from a warming that waits for a file, and that file then comes too late.
	reply := v.send(view.Do("edit", "file", "main.c", "value", returnsFour))
	late := reply.Fetch[0].Address
	if v.engine.desk.Command() != command || v.printed != printed || !reply.Settled {
		t.Error("the warming shows")
	}
	v.run("echo mine")
	v.finish(v.fetch(late))
	if v.engine.desk.Command().Shown().Output != "mine\n" || slices.Contains(watcher.started, "cc1") {
		t.Errorf("the command printed %q, after %v", v.engine.desk.Command().Shown().Output, watcher.started)
	}

	command, printed = v.engine.desk.Command(), v.printed
	v.edit("main.c", returnsFour+"\n")
	if !slices.Contains(watcher.started, "cc1") {
		t.Error("the warming ran only", watcher.started)
	}
	if v.engine.desk.Command() != command || v.printed != printed || len(v.engine.desk.Files()) != files {
		t.Error("the warming left a trace")
	}
	if _, err := v.engine.workspace.Open("/tmp/warm.c"); err == nil {
		t.Error("the warming's source is left in /tmp")
	}
	watcher.started = nil
	v.edit("main.c", returnsFour)
	if len(watcher.started) > 0 {
		t.Error("the second edit started", watcher.started)
	}
}

func TestACompilersFirstRunDoesNotPauseRebuilding(t *testing.T) {
	t.Parallel()
	v, _ := openAccelerated(t)
	v.engine.desk.QuickBuild = 0
	v.perform("build")
	v.typeAndPause("main.c", returnsFour+"\n")
	if !v.engine.desk.Command().IsRebuild {
		t.Error("it did not rebuild")
	}
	v.want("editor", "the last build was slow")
}

func TestWarmingDownloadsNothingAfterAFailureOrToSaveData(t *testing.T) {
	v, _ := openAccelerated(t)
	fetches := func() bool { return len(v.send(view.Do("edit", "file", "main.c", "value", "")).Fetch) > 0 }
	printed := v.printed
	v.offline = true
	v.edit("main.c", returnsFour)
	v.offline = false
	if fetches() || v.printed != printed {
		t.Error("a failed warming shows, or is tried again")
	}
	v.load("savedata", "true")
	if fetches() {
		t.Error("it does not save data")
	}
	v.load()
	if !fetches() {
		t.Error("a reload does not try again")
	}
}

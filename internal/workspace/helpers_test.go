package workspace

import (
	"flag"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"glasslink/examples"
	"glasslink/internal/machine/machinetest"
	"glasslink/internal/task"
	"glasslink/internal/toolchain"
	"glasslink/internal/toolchain/host"
	"glasslink/linker"
)

const packDir = "../../build/pack"

var otherPack = flag.String("pack", "", "build the examples with the toolchain pack in this `folder`")

var makePack = sync.OnceValues(func() (toolchain.Manifest, error) { return host.MakePack(packDir) })

// openPack gives a pack of the host's toolchain, with nothing read yet.
func openPack(t testing.TB) *toolchain.Pack {
	t.Helper()
	if _, err := makePack(); err != nil {
		t.Fatal(err)
	}
	pack, err := host.OpenPack(packDir)
	if err != nil {
		t.Fatal(err)
	}
	return pack
}

func plainLink(l Linking) *linker.Result {
	result := linker.Link(l.Request)
	for _, d := range result.Diagnostics {
		io.WriteString(l.Stderr, string(d.Code)+"\n")
	}
	return result
}

func with[Data string | []byte](t testing.TB, config Config, files map[string]Data) *Workspace {
	t.Helper()
	if config.Link == nil {
		config.Link = plainLink
	}
	config.Runtime, config.Now = examples.Runtime, time.Now
	w := New(config)
	for name, data := range files {
		if err := w.WriteFile(name, []byte(data)); err != nil {
			t.Fatal(err)
		}
	}
	return w
}

type outcome struct {
	Stdout, Stderr string
	Status         int
}

// do runs a line to its end, with no input.
func do(w *Workspace, line string) outcome {
	var stdout, stderr strings.Builder
	job := w.Start(line, Terminal{Stdout: &stdout, Stderr: &stderr})
	runToEnd(job)
	return outcome{stdout.String(), stderr.String(), job.Status()}
}

func runToEnd(job *Job) {
	for state := task.Running; state != task.Done; state = job.Step() {
		switch state {
		case task.NeedsInput:
			job.EndInput()
		case task.NeedsFile:
			job.Deliver(os.ReadFile(filepath.Join(packDir, job.Wanted().Name)))
		}
	}
}

// hostFolder copies a workspace's files to the host.
func hostFolder(t testing.TB, w *Workspace) string {
	t.Helper()
	dir := t.TempDir()
	folder, err := host.OpenFolder(dir)
	if err == nil {
		defer folder.Close()
		err = folder.Save(w.Changes())
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// inBash runs a line on the host.
func inBash(dir, line string) outcome {
	var stdout, stderr strings.Builder
	bash := exec.Command("bash", "-c", line+"\nexit")
	bash.Dir, bash.Env, bash.Stdout, bash.Stderr = dir, []string{"PATH=" + os.Getenv("PATH")}, &stdout, &stderr
	bash.Run()
	return outcome{stdout.String(), stderr.String(), bash.ProcessState.ExitCode()}
}

// withProgram gives a workspace that holds a C program, built by the host's gcc, as "prog".
func withProgram(t testing.TB, flags, source string) *Workspace {
	t.Helper()
	program, err := os.ReadFile(filepath.Join(machinetest.Build(t, flags, source), "prog"))
	if err != nil {
		t.Fatal(err)
	}
	return with(t, Config{System: host.Libraries()}, map[string][]byte{"prog": program})
}

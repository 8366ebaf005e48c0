package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"path"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/term"

	"glasslink/examples"
	"glasslink/internal/diagnosis"
	"glasslink/internal/earlylink"
	"glasslink/internal/lang"
	"glasslink/internal/machine/vfs"
	"glasslink/internal/output"
	"glasslink/internal/task"
	"glasslink/internal/toolchain/host"
	"glasslink/internal/view/explain"
	"glasslink/internal/workspace"
	"glasslink/linker"
)

// inCurrentFolder runs a job over the current folder's files, with this process's terminal. What the
// job changed is written to the folder when it ends, even by a signal or a closed pipe.
func (o *machineOptions) inCurrentFolder(start func(*workspace.Workspace, workspace.Terminal) (*workspace.Job, error)) int {
	folder, err := host.OpenFolder(".")
	if err != nil {
		o.complain(err)
		return 2
	}
	defer folder.Close()
	folder.Lang = locale()
	config := workspace.Config{Link: linkAndTell, Runtime: examples.Runtime, Home: homeOnMachine(), Folder: folder, Umask: host.Umask(), Seed: o.seed, Now: time.Now}
	if o.pack == "" {
		config.System = host.Libraries()
	} else {
		config.Pack, err = host.OpenPack(o.pack)
	}
	if err != nil {
		o.complain(err)
		return 2
	}
	w := workspace.New(config)
	w.Lang, w.RealTime = locale(), true
	for _, pair := range o.env {
		name, value, _ := strings.Cut(pair, "=")
		w.Export(name, value)
	}

	stopped, release := output.CatchStop()
	defer release()
	signal.Ignore(syscall.SIGPIPE)
	screen := &screen{stopped: stopped}
	terminal := workspace.Terminal{Stdout: screen.writer(os.Stdout), Stderr: screen.writer(os.Stderr)}
	terminal.OnReport = func(r diagnosis.RunReport) {
		io.WriteString(terminal.Stderr, r.Text(w.Lang, cmp.Or(config.Home, workspace.DefaultHome)))
	}
	for fd, file := range []*os.File{os.Stdin, os.Stdout, os.Stderr} {
		terminal.Interactive[fd] = term.IsTerminal(int(file.Fd()))
	}
	job, err := start(w, terminal)
	if err != nil {
		o.complain(err)
		if errors.Is(err, fs.ErrNotExist) {
			return 127
		}
		return 126
	}
	screen.job = job
	runToEnd(stopped, job)
	status := job.Status()
	if stop, ok := errors.AsType[output.Stop](context.Cause(stopped)); ok && job.Stopped() {
		status = statusBySignal + int(stop.Signal)
	} else if screen.closed {
		status = statusBySignal + int(syscall.SIGPIPE)
	}
	err = folder.Save(w.Changes(), w.Temporary()...)
	release() // printing an error may block, so signals must work again
	if err != nil {
		for line := range strings.SplitSeq(err.Error(), "\n") {
			o.complain(errors.New(line))
		}
		return max(status, 1)
	}
	return status
}

// statusBySignal is what a shell adds to the number of the signal that ended a command.
const statusBySignal = 128

// homeOnMachine is the current folder's own path, so that absolute names work, unless that is no
// Linux path or would hide the system's files. Then it is empty, for the workspace's default.
func homeOnMachine() string {
	dir, _ := os.Getwd()
	system := slices.ContainsFunc([]string{"/usr", "/bin", "/dev", "/etc", "/lib", "/lib32", "/lib64"}, func(taken string) bool {
		_, inside := vfs.Within(taken, dir)
		return inside
	})
	if system || dir == "/" || !path.IsAbs(dir) {
		return ""
	}
	return path.Clean(dir)
}

// runToEnd steps a job until it ends. Standard input is read only when the job asks for it.
func runToEnd(stopped context.Context, job *workspace.Job) {
	typed := make(chan []byte, 1)
	for state := task.Running; state != task.Done; state = job.Step() {
		asleep := job.Asleep()
		if state != task.NeedsInput && asleep == 0 && stopped.Err() == nil {
			continue
		}
		var awake <-chan time.Time
		if asleep > 0 {
			awake = time.After(asleep)
		} else if state == task.NeedsInput {
			go func() {
				piece := make([]byte, 64<<10)
				n, _ := os.Stdin.Read(piece) // any failure is the end of input
				typed <- piece[:n]
			}()
		}
		select {
		case <-stopped.Done():
			job.Stop()
		case <-awake:
		case piece := <-typed:
			job.Type(piece)
			if len(piece) == 0 {
				job.EndInput()
			}
		}
	}
}

// linkAndTell is the shell's ld: it links, and prints the diagnostics.
func linkAndTell(l workspace.Linking) *linker.Result {
	l.Language = locale().Tag()
	result, language := linker.Link(l.Request), locale()
	if result.Language != "" {
		language = lang.Parse(result.Language)
	}
	fmt.Fprint(l.Stdout, result.Stdout)
	if result.Explain && result.Graph != nil {
		if err := l.Explain(result, func() []byte { return explain.Render(language, result) }); err != nil {
			result.Failed, result.Diagnostics = true, append(result.Diagnostics, earlylink.CannotWrite(result.ExplainPath, err))
		}
	}
	io.WriteString(l.Stderr, diagnosis.AsTyped(language, l.Typed, l.Args, result.Diagnostics))
	return result
}

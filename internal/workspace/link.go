package workspace

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"glasslink/internal/machine"
	"glasslink/internal/machine/vfs"
	"glasslink/internal/origin"
	"glasslink/internal/retype"
	"glasslink/linker"
)

// A Link records one run of ld. It holds enough to tell when the link is out of date, and to repeat it
// exactly after its inputs have changed or gone, as gcc's temporary objects do. Its JSON is stored and
// shared.
type Link struct {
	Args   []string `json:"args"`
	Dir    string   `json:"dir"`
	Env    []string `json:"env,omitempty"` // the variables that the linker asked for
	Inputs []Input  `json:"inputs"`
	// Typed is the line that led to it.
	Typed retype.Command `json:"typed,omitzero"`
	// UsesPack says that it read files of the toolchain pack.
	UsesPack bool `json:"usesPack,omitempty"`
	// Output is "" if the link failed.
	Output origin.Hash `json:"output,omitempty"`
	// Unwritten says why the output could not be stored, if it could not.
	Unwritten string `json:"unwritten,omitempty"`

	Result *linker.Result `json:"-"`
	// Before is a copy of the workspace as the linker found it.
	Before *Workspace `json:"-"`
}

// RemakeLink gives a job that makes a link again, in a copy of w, or nil if the inputs are no longer
// available. The job calls made with the new link, unless it is stopped or lacks the pack.
func (w *Workspace) RemakeLink(l Link, made func(*Link)) *Job {
	c := w.asItWas(l.Inputs, l.Dir)
	if c == nil {
		return nil
	}
	c.scope.vars = w.firstScope().vars.with(l.Env)
	onLink := func(again *Link) {
		// The copy has the link's working folder even if that had been removed.
		for i, in := range again.Inputs {
			if !in.Mode.IsDir() {
				continue
			}
			if at := slices.IndexFunc(l.Inputs, func(old Input) bool { return old.Path == in.Path }); at >= 0 {
				again.Inputs[i] = l.Inputs[at]
			}
		}
		made(again)
	}
	return c.start(Terminal{Stdout: io.Discard, Stderr: io.Discard, OnLink: onLink}, func(sh *shell) int {
		if l.UsesPack && !sh.havePack() {
			sh.lackedPack = true
			return statusFailed
		}
		sh.typed, sh.remaking = l.Typed, &l
		return sh.ld(append([]string{"ld"}, l.Args...))
	})
}

func (sh *shell) ld(args []string) int {
	return sh.link(machine.Invocation{Args: args, Env: sh.vars.environment(), Dir: sh.dir, FS: sh.w.fs, Stdout: sh.out[1], Stderr: sh.out[2]})
}

// link is ld, whether the shell runs it or gcc does.
func (sh *shell) link(call machine.Invocation) int {
	// A replay of an earlier run links in its own file system, and its link is not reported.
	files := &linkFiles{job: sh.Job, call: call, replay: call.FS != sh.w.fs, remaking: sh.remaking, looked: lookups{}}
	if !files.replay {
		sh.links++
	}
	typed := sh.askedFor(call)
	result := sh.w.config.Link(Linking{
		Typed:   typed,
		Request: linker.Request{Args: call.Args[1:], Files: files, Nearby: files, Getenv: files.getenv, SameFile: files.same, IsFolder: files.isFolder},
		Stdout:  untilStopped{sh.Job, call.Stdout}, Stderr: untilStopped{sh.Job, call.Stderr},
		call: call,
	})
	if sh.Stopped() && !files.replay { // an input did not arrive, so the result means nothing
		return statusFailed
	}
	link := &Link{}
	if sh.terminal.OnLink != nil && !files.replay && (result.Failed || result.Output != nil) {
		link = files.describe(result)
		link.Typed = typed
		defer sh.terminal.OnLink(link)
	}
	status := 0
	stored := func(name string, err error) (reason string) {
		if err == nil {
			return ""
		}
		status = statusFailed
		fmt.Fprintln(call.Stderr, sh.say(msgCannotWrite, name, err.Error()))
		return err.Error()
	}
	output := vfs.Join(call.Dir, result.Path)
	if result.Map != nil {
		stored(result.MapPath, call.FS.WriteFile(vfs.Join(call.Dir, result.MapPath), result.Map, 0o644))
	}
	for _, f := range result.SideFiles {
		stored(f.Path, call.FS.WriteFile(vfs.Join(call.Dir, f.Path), f.Data, 0o644))
	}
	if result.Output != nil {
		link.Unwritten = stored(result.Path, replace(call.FS, output, result.Output, result.Executable))
	}
	if result.Failed {
		// As with GNU ld, a failed link removes the old output, so that nobody takes it for a new one.
		// An input is never removed.
		stale, err := call.FS.Stat(output)
		if err == nil && stale.Kind == vfs.File && !slices.ContainsFunc(files.opened, func(input string) bool { return files.same(input, result.Path) }) {
			stored(result.Path, call.FS.Remove(output))
		}
		return statusFailed
	}
	return status
}

// untilStopped drops what is written once a job has been stopped.
type untilStopped struct {
	job *Job
	to  io.Writer
}

func (u untilStopped) Write(data []byte) (int, error) {
	if u.job.Stopped() {
		return len(data), nil
	}
	return u.to.Write(data)
}

// linkFiles gives the linker its inputs, and notes what it asks for. The linker may ask from
// several goroutines.
type linkFiles struct {
	sync.Mutex
	job      *Job
	call     machine.Invocation
	replay   bool
	remaking *Link // if this link is an old one, made again

	opened []string
	looked lookups
	env    []string
}

func (f *linkFiles) ReadFile(name string) ([]byte, error) {
	f.Lock()
	defer f.Unlock()
	f.opened = append(f.opened, name)
	place := vfs.Join(f.call.Dir, name)
	if !f.replay {
		if _, err := f.job.read(place); err == vfs.EIO { // it may have to be fetched
			return nil, err
		}
	}
	defer f.call.FS.Watch(f.looked.add)()
	return f.call.FS.ReadFile(place)
}

func (f *linkFiles) same(a, b string) bool {
	f.Lock()
	defer f.Unlock()
	first, err := f.call.FS.Stat(vfs.Join(f.call.Dir, a))
	second, _ := f.call.FS.Stat(vfs.Join(f.call.Dir, b))
	return err == nil && first == second
}

func (f *linkFiles) isFolder(name string) bool {
	f.Lock()
	defer f.Unlock()
	node, err := f.call.FS.Stat(vfs.Join(f.call.Dir, name))
	return err == nil && node.Kind == vfs.Dir
}

func (f *linkFiles) getenv(name string) string {
	f.Lock()
	defer f.Unlock()
	for _, pair := range f.call.Env {
		if value, ok := strings.CutPrefix(pair, name+"="); ok {
			if !slices.Contains(f.env, pair) {
				f.env = append(f.env, pair)
			}
			return value
		}
	}
	return ""
}

// describe makes the Link that records this run. It must be called before the output is stored.
func (f *linkFiles) describe(result *linker.Result) *Link {
	link := &Link{Args: f.call.Args[1:], Dir: f.call.Dir, Env: f.env, Result: result, Before: f.job.w.Copy()}
	link.Before.scope = scope{dir: f.call.Dir, vars: variables{}.with(f.call.Env)}
	var system []string
	link.Inputs, system = f.looked.inputs(f.call.FS)
	link.UsesPack = slices.ContainsFunc(system, func(place string) bool { return !strings.HasPrefix(place, RuntimeDir+"/") })
	if result.Output != nil {
		link.Output = origin.HashOf(result.Output)
	}
	return link
}

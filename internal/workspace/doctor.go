package workspace

import (
	"debug/elf"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"glasslink/internal/lang"
	"glasslink/internal/loading"
	"glasslink/internal/machine"
	"glasslink/internal/objfile"
	"glasslink/linker/diag"
)

var (
	msgLoads       = lang.M("Every library is found, and every symbol has a definition.", "所有的库都已找到，每个符号都有定义。")
	msgOtherLoader = lang.M("Its interpreter, %s, is not glibc's dynamic loader, so its libraries cannot be checked.",
		"它的解释器 %s 不是 glibc 的动态链接器，所以无法检查它的库。")
	msgIsScript     = lang.M("%s is a script, so what is loaded is its interpreter, %s.", "%s 是脚本，所以加载的是它的解释器 %s。")
	msgLoaderFailed = lang.M("The dynamic loader did not finish.", "动态链接器没有完成加载。")
)

// listing makes glibc's loader find every library and bind every symbol, and then exit, as for ldd -r. No
// constructor runs, and nor does the program.
var listing = []string{"LD_TRACE_LOADED_OBJECTS=1", "LD_WARN=1", "LD_BIND_NOW=1"}

// StartDoctor prepares to print a program's tree of libraries, and to report why it would not load. The
// job's status is 0 if it would.
func (w *Workspace) StartDoctor(program string, t Terminal) *Job {
	job := w.start(t, func(sh *shell) int {
		sh.havePack() // the loader is in it
		return sh.program(program, []string{program})
	})
	job.patient = program
	return job
}

// isPatient says whether a command starts the doctor's program, and is not a tool that a fix uses.
func (sh *shell) isPatient(args []string) bool {
	viaInterpreter := len(args) == 2 && args[1] == sh.patient
	return sh.patient != "" && (len(args) == 1 || viaInterpreter)
}

// examine stands in for running the doctor's program.
func (sh *shell) examine(name string, args []string) int {
	config := sh.machineConfig(false)
	config.Env, config.Stdout, config.Stderr, config.Hook = slices.Concat(listing, config.Env), nil, nil, nil
	started := args
	if loader := sh.loaderOfLibrary(name); loader != "" {
		// A library may have a main for its host to call, so the name has to say that a program was meant.
		if findings := loading.LinkedAsLibrary(sh.setting(), sh.path(name)); findings != nil && !loading.IsLibraryName(path.Base(name)) {
			sh.report(args, findings, nil)
			return statusFailed
		}
		started = []string{loader, name}
	}
	m, err := retryAfterFetching(sh.Job, func() (*machine.Machine, error) { return machine.Start(config, started[0], started) })
	if refused, ok := errors.AsType[*machine.ExecError](err); ok {
		if findings := loading.Refused(sh.setting(), started[0], refused); len(findings) > 0 {
			sh.report(args, findings, nil)
			return statusFailed
		}
	}
	if err != nil {
		return sh.failOn(name, err)
	}
	watcher, p := loading.Watch(m), m.First()
	isDynamic := p.Interpreter != "" || loading.IsLoader(p.Path)
	if p.Interpreter != "" && !sh.isGlibcLoader(p.Interpreter) {
		return sh.fail(statusMisused, msgOtherLoader, p.Interpreter)
	}
	if interpreter := p.Launch.Args[0]; interpreter != started[0] {
		// The kernel starts the env of "#!/usr/bin/env bash", and env then fails on the carriage return.
		if findings := loading.WindowsScript(sh.setting(), name); len(findings) > 0 {
			findings[0].Severity = diag.Error
			sh.report(args, findings, nil)
			return statusFailed
		}
		if command := commandOfEnv(p.Launch.Args); command != "" {
			if _, found := sh.lookPath(command); !found {
				sh.report(args, loading.NotInPath(name, command), nil)
				return statusFailed
			}
		}
		fmt.Fprintln(sh.out[1], sh.say(msgIsScript, name, interpreter))
	}
	if findings := loading.CutShort(sh.setting(), p.Path); len(findings) > 0 {
		sh.report(args, findings, nil)
		return statusFailed
	}
	if isDynamic {
		sh.drive(m, &Run{}, nil)
	}
	findings := watcher.Examine(sh.setting(), nil)
	for _, line := range watcher.Listing(sh.setting(), sh.w.Lang) {
		fmt.Fprintln(sh.out[1], line)
	}
	sh.report(args, findings, m)
	switch {
	case slices.ContainsFunc(findings, (*loading.Finding).IsError):
		return statusFailed
	case m.Outcome().Status != 0:
		sh.explainEnding(m, nil)
		return sh.fail(statusFailed, msgLoaderFailed)
	case isDynamic:
		fmt.Fprintln(sh.out[1], sh.say(msgLoads))
	}
	return 0
}

// commandOfEnv gives the name that a script's "#!/usr/bin/env NAME" has env look for in PATH, or "".
func commandOfEnv(args []string) string {
	if len(args) != 3 || path.Base(args[0]) != "env" || strings.HasPrefix(args[1], "-") || strings.ContainsAny(args[1], "/=") {
		return ""
	}
	return args[1]
}

// loaderOfLibrary gives the loader for a shared library, which names none itself. It gives "" for any other file.
func (sh *shell) loaderOfLibrary(name string) string {
	data, _ := sh.read(sh.path(name)) // execve reports a file that cannot be read
	if f := objfile.Read(data); objfile.IsELF(data) && f.Type == elf.ET_DYN && f.Interpreter() == "" && !f.IsPIE() && !loading.IsLoader(f.Soname()) {
		return loading.LoaderFor(f)
	}
	return ""
}

// isGlibcLoader goes by the soname, since a program may name its loader by any path.
func (sh *shell) isGlibcLoader(name string) bool {
	data, _ := sh.read(sh.path(name)) // execve has just read it
	return loading.IsLoader(objfile.Read(data).Soname())
}

package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"glasslink/internal/diagnosis"
	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/task"
	"glasslink/internal/toolchain/host"
	"glasslink/internal/workspace"
)

var (
	msgDoctorSummary = lang.M("Say how a program's libraries are found, and why it would not load", "说明程序的库是如何找到的，以及它为什么无法加载")
	msgDoctorUsage   = lang.M(`Usage: glasslink doctor PROGRAM

Prints the tree of a program's shared libraries, with the rule that found each, and says why it
would not load. PROGRAM may also be a shared library. LD_LIBRARY_PATH and LD_PRELOAD are heeded.
The real loader does the work on the built-in machine: nothing runs on this computer, and no file changes.

Exit status: 0 if it loads, 1 if it does not, 2 if it cannot be checked.`, `用法：glasslink doctor 程序

列出程序的共享库树和找到每个库所依据的规则，并说明程序为什么无法加载。“程序”也可以是共享库。
LD_LIBRARY_PATH 和 LD_PRELOAD 会生效。
真正的动态链接器在内置机器上完成加载：本机不运行任何代码，也不改动任何文件。

退出状态：能加载为 0，不能加载为 1，无法检查为 2。`)
	msgDoctorNeedsLinux = lang.M("it checks the libraries of a Linux system, and this is none. Use glasslink run with a pack.",
		"它检查的是 Linux 系统中的库，而本机不是 Linux。请使用 glasslink run 和工具链包。")
	msgNoSuchProgram = lang.M("%s: no such file, here or in PATH", "%s：当前目录和 PATH 中都没有这个文件")
	msgNotAFile      = lang.M("%s is not a regular file", "%s 不是普通文件")
)

func doctorCommand(args []string) int {
	l, options := locale(), newFlagSet("doctor")
	err := options.Parse(args)
	switch {
	case errors.Is(err, flag.ErrHelp):
		fmt.Println(msgDoctorUsage.In(l))
		return 0
	case err == nil && options.NArg() == 0:
		fmt.Fprintln(os.Stderr, msgDoctorUsage.In(l))
		return 2
	case err == nil && options.NArg() > 1:
		err = errors.New(msgExtraArgument.In(l, options.Arg(1)))
	}
	status := 2
	if err == nil {
		status, err = doctor(l, options.Arg(0))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "glasslink doctor:", display.Printable(err.Error()))
		return 2
	}
	return status
}

// doctor examines a program in a workspace that shows the whole disk, and is never saved.
func doctor(l lang.Lang, name string) (status int, err error) {
	if runtime.GOOS != "linux" {
		return 0, errors.New(msgDoctorNeedsLinux.In(l))
	}
	program, err := findProgram(l, name)
	if err != nil {
		return 0, err
	}
	dir, err := os.Getwd()
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return 0, err
	}
	disk, err := host.Disk()
	if err != nil {
		return 0, err
	}
	w := workspace.New(workspace.Config{Link: linkAndTell, Home: "/", Folder: disk})
	w.Lang = l
	variables := loaderVariables()
	if folders := os.Getenv("PATH"); folders != "" {
		variables = append(variables, "PATH="+folders) // for a script that is started through env
	}
	w.SetShell(workspace.Shell{Dir: dir, Exported: variables})
	job := w.StartDoctor(program, workspace.Terminal{Stdout: os.Stdout, Stderr: os.Stderr,
		OnReport: func(r diagnosis.RunReport) { fmt.Print(r.Text(l, dir)) }})
	for job.Step() != task.Done {
		job.EndInput()
	}
	return job.Status(), nil
}

// findProgram gives a path with a slash for the file that a name means: the one here, or else the one in PATH.
func findProgram(l lang.Lang, name string) (string, error) {
	candidates := []string{name}
	if !strings.Contains(name, "/") {
		candidates = []string{"./" + name}
		for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
			candidates = append(candidates, filepath.Clean(dir)+"/"+name)
		}
	}
	for _, candidate := range candidates {
		file, err := os.Stat(candidate)
		switch {
		case errors.Is(err, os.ErrNotExist):
			continue
		case err != nil:
			return "", err
		case !file.Mode().IsRegular():
			return "", errors.New(msgNotAFile.In(l, candidate))
		}
		return candidate, nil
	}
	return "", errors.New(msgNoSuchProgram.In(l, name))
}

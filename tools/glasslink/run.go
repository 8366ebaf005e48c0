package main

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/shellword"
	"glasslink/internal/toolchain/host"
	"glasslink/internal/workspace"
)

var (
	msgRunSummary = lang.M("Run an x86 Linux program on the built-in machine", "在内置机器上运行 x86 Linux 程序")
	msgRunUsage   = lang.M(`Usage: glasslink run [OPTIONS] PROGRAM [ARGUMENTS]

Runs an x86-64 or i386 Linux program on any computer. It sees the current folder and the pack.

  --no-randomise    give it the same addresses every time`, `用法：glasslink run [选项] 程序 [参数]

在任何计算机上运行 x86-64 或 i386 Linux 程序。程序只能看到当前目录和工具链包。

  --no-randomise    每次运行都使用相同的地址`)

	msgShellSummary = lang.M("Run a line of the page's shell in the current folder", "在当前目录中运行一行网页 shell 的命令")
	msgShellUsage   = lang.M(`Usage: glasslink sh [OPTIONS] -c LINE
       glasslink sh [OPTIONS] FILE [ARGUMENTS]

Runs commands as the page does. 'glasslink sh -c help' lists them.
`, `用法：glasslink sh [选项] -c 命令行
      glasslink sh [选项] 文件 [参数]

像网页一样运行命令。glasslink sh -c help 会列出可用的命令。
`)

	msgMachineOptions = lang.M(`  --pack DIR        the toolchain pack ($GLASSLINK_PACK)
  --env NAME=VALUE  set a variable; of this computer's own, only LD_* are passed on
  --seed N          the seed of the addresses and random numbers`, `  --pack 目录       工具链包（默认为 $GLASSLINK_PACK）
  --env 名字=值     设置一个变量；本机的环境变量中只有 LD_* 会传给程序
  --seed N          地址和随机数的种子`)
	msgWantsPair = lang.M("it must be NAME=VALUE", "必须写成 名字=值")
)

// machineOptions are those that run and sh share.
type machineOptions struct {
	*flag.FlagSet
	usage lang.Message
	pack  string
	seed  uint64
	env   []string
}

func newMachineOptions(name string, usage lang.Message) *machineOptions {
	o := &machineOptions{FlagSet: newFlagSet("glasslink " + name), usage: usage}
	o.StringVar(&o.pack, "pack", os.Getenv("GLASSLINK_PACK"), "")
	o.Uint64Var(&o.seed, "seed", rand.Uint64(), "")
	o.env = loaderVariables()
	o.Func("env", "", func(pair string) error {
		if strings.Index(pair, "=") < 1 {
			return errors.New(msgWantsPair.In(locale()))
		}
		o.env = append(o.env, pair)
		return nil
	})
	return o
}

// loaderVariables gives the host's LD_* variables, the only ones that reach the machine.
func loaderVariables() []string {
	return slices.DeleteFunc(os.Environ(), func(pair string) bool { return !strings.HasPrefix(pair, "LD_") })
}

// refuse prints the answer to arguments that are wrong, incomplete, or a request for help.
func (o *machineOptions) refuse(err error) int {
	out, status := os.Stderr, 2
	if errors.Is(err, flag.ErrHelp) {
		out, status = os.Stdout, 0
	} else if err != nil {
		o.complain(err)
	}
	fmt.Fprintf(out, "%s\n%s\n", o.usage.In(locale()), msgMachineOptions.In(locale()))
	return status
}

func (o *machineOptions) complain(err error) {
	fmt.Fprintf(os.Stderr, "%s: %s\n", o.Name(), display.Printable(err.Error()))
}

func runCommand(args []string) int {
	o := newMachineOptions("run", msgRunUsage)
	fixed := o.Bool("no-randomise", false, "")
	if err := o.Parse(args); err != nil || o.NArg() == 0 {
		return o.refuse(err)
	}
	return o.inCurrentFolder(func(w *workspace.Workspace, t workspace.Terminal) (*workspace.Job, error) {
		path, err := bringIn(w, o.Arg(0))
		if err != nil {
			return nil, err
		}
		return w.StartProgram(path, o.Args(), !*fixed, t), nil
	})
}

func shellCommand(args []string) int {
	o := newMachineOptions("sh", msgShellUsage)
	isLine := o.Bool("c", false, "")
	if err := o.Parse(args); err != nil || o.NArg() == 0 {
		return o.refuse(err)
	}
	if *isLine && o.NArg() > 1 {
		return o.refuse(errors.New(msgExtraArgument.In(locale(), o.Arg(1))))
	}
	return o.inCurrentFolder(func(w *workspace.Workspace, t workspace.Terminal) (*workspace.Job, error) {
		if *isLine {
			return w.Start(o.Arg(0), t), nil
		}
		path, err := bringIn(w, o.Arg(0))
		if err != nil {
			return nil, err
		}
		return w.Start(shellword.Line(append([]string{"sh", path}, o.Args()[1:]...)), t), nil
	})
}

// bringIn gives the machine's path for a file that the user named. One that lies outside the
// current folder is copied in, without its neighbours.
func bringIn(w *workspace.Workspace, name string) (string, error) {
	here, _ := filepath.EvalSymlinks(".")
	here, _ = filepath.Abs(here)
	if real, err := filepath.EvalSymlinks(name); err == nil {
		real, _ = filepath.Abs(real)
		if inner, err := filepath.Rel(here, real); err == nil && filepath.IsLocal(inner) {
			return "./" + filepath.ToSlash(inner), nil
		}
	}
	data, executable, err := host.ReadProgram(name)
	if err != nil {
		return "", err
	}
	return w.Stash(filepath.Base(name), data, executable)
}

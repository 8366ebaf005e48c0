package workspace

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"mvdan.cc/sh/v3/expand"

	"glasslink/internal/machine"
	"glasslink/internal/machine/image"
	"glasslink/internal/machine/vfs"
)

type command func(sh *shell, args []string) int

// builtins gives the shell's own commands, by name.
func builtins() map[string]command {
	return map[string]command{
		"ld": (*shell).ld, "gcc": (*shell).gcc, "cc": (*shell).gcc,
		"ldd": (*shell).ldd, "setarch": (*shell).setarch,
		"sh": (*shell).runScript, "bash": (*shell).runScript,
		"cd": (*shell).cd, "pwd": (*shell).pwd, "echo": (*shell).echo, "printf": (*shell).printf,
		"help": (*shell).help, "which": (*shell).which, "source": (*shell).source, ".": (*shell).source,
		"clear": (*shell).clearScreen,
		"set":   (*shell).set, "unset": (*shell).unset, "read": (*shell).readVariables, "shift": (*shell).shift,
		"exit": (*shell).leave, "return": (*shell).leave, "break": (*shell).leaveLoop, "continue": (*shell).leaveLoop,
		"test": (*shell).test, "[": (*shell).test, "sleep": (*shell).sleep,
		":":     func(*shell, []string) int { return 0 },
		"true":  func(*shell, []string) int { return 0 },
		"false": func(*shell, []string) int { return statusFailed },

		"ls":    fileCommand("a1", 0, "", (*shell).ls),
		"cat":   fileCommand("", 0, "", (*shell).cat),
		"cp":    fileCommand("f", 2, "FROM... TO", (*shell).cp),
		"mv":    fileCommand("f", 2, "FROM... TO", (*shell).mv),
		"rm":    fileCommand("rRf", 1, "[-rf] FILE...", (*shell).rm),
		"mkdir": fileCommand("p", 1, "[-p] FOLDER...", (*shell).mkdir),
		"chmod": (*shell).chmod,
		"ln":    (*shell).ln,
	}
}

func (sh *shell) cd(args []string) int {
	to := append(args, sh.vars["HOME"].Str)[1]
	if !sh.w.isOwn(sh.path(to)) {
		sh.havePack()
	}
	dir, err := sh.w.fs.Folder(sh.path(to))
	if err != nil {
		return sh.failOn("cd: "+to, err)
	}
	sh.dir = dir
	sh.vars.export("PWD", dir)
	return 0
}

func (sh *shell) clearScreen([]string) int {
	if sh.out[1].interactive {
		io.WriteString(sh.out[1], "\x1b[H\x1b[2J\x1b[3J")
	}
	return 0
}

func (sh *shell) pwd([]string) int {
	fmt.Fprintln(sh.out[1], sh.dir)
	return 0
}

func (sh *shell) echo(args []string) int {
	end, escapes := "\n", false
	for args = args[1:]; len(args) > 0 && slices.Contains([]string{"-n", "-e", "-ne", "-en"}, args[0]); args = args[1:] {
		if strings.Contains(args[0], "n") {
			end = ""
		}
		escapes = escapes || strings.Contains(args[0], "e")
	}
	line := strings.Join(args, " ")
	if escapes {
		line, _, _ = expand.Format(nil, line, nil) // without arguments there is nothing to get wrong
	}
	io.WriteString(sh.out[1], line+end)
	return 0
}

// printf uses its format again for as long as arguments are left.
func (sh *shell) printf(args []string) int {
	if len(args) < 2 {
		return sh.fail(statusMisused, msgUsage, "printf FORMAT [ARGUMENTS]")
	}
	for format, rest := args[1], args[2:]; ; {
		text, used, err := expand.Format(nil, format, rest)
		if err != nil {
			return sh.failOn("printf", err)
		}
		io.WriteString(sh.out[1], text)
		rest = rest[used:]
		if used == 0 || len(rest) == 0 {
			return 0
		}
	}
}

func (sh *shell) which(args []string) (status int) {
	for _, name := range args[1:] {
		if found, ok := sh.lookPath(name); ok {
			fmt.Fprintln(sh.out[1], found)
		} else {
			status = statusFailed
		}
	}
	return status
}

func (sh *shell) help([]string) int {
	io.WriteString(sh.out[1], msgHelp.In(sh.w.Lang))
	if sh.havePack() {
		fmt.Fprintln(sh.out[1], sh.say(msgHelpPack, strings.Join(sh.w.packCommands(), " ")))
	}
	return 0
}

func (sh *shell) sleep(args []string) int {
	seconds := strings.TrimSuffix(args[len(args)-1], "s")
	length, err := time.ParseDuration(seconds + "s")
	if len(args) != 2 || err != nil || strings.Trim(seconds, "0123456789.") != "" {
		return sh.fail(statusFailed, msgUsage, "sleep SECONDS")
	}
	sh.pass(length)
	return 0
}

func (sh *shell) set(args []string) int {
	if len(args) > 1 && args[1] == "--" {
		return sh.setParameters(args[0], args[2:])
	}
	if len(args) != 2 || args[1] != "-e" && args[1] != "+e" {
		return sh.fail(statusMisused, msgUnsupported, strings.Join(args, " "))
	}
	sh.strict = args[1] == "-e"
	return 0
}

func (sh *shell) unset(args []string) int {
	for _, name := range args[1:] {
		if sh.vars[name].Set && args[1] != "-f" {
			delete(sh.vars, name)
		} else if args[1] != "-v" {
			delete(sh.functions, name)
		}
	}
	return 0
}

func (sh *shell) runScript(args []string) int {
	if len(args) < 2 || args[1] == "-c" && len(args) < 3 {
		return sh.fail(statusMisused, msgUsage, "sh FILE [ARGUMENTS], sh -c LINE")
	}
	sub := sh.subshell()
	sub.scope, sub.loops, sub.mayReturn = new(newScope(sh.dir, sh.vars.environment())), 0, false
	sub.args = args[1:]
	if args[1] == "-c" {
		sub.args = args[3:]
		return sub.script(args[2], "")
	}
	return sub.source(args[:2])
}

// source runs a file's commands in this shell, so that its variables and its cd last.
func (sh *shell) source(args []string) int {
	if len(args) != 2 {
		return sh.fail(statusMisused, msgUsage, "source FILE")
	}
	text, err := sh.read(sh.path(args[1]))
	if err != nil {
		sh.failOn(args[1], err)
		return statusNotFound
	}
	script := plainText(string(text))
	inner := *sh
	inner.mayReturn = true
	status := inner.script(script, args[1])
	sh.jump.returns = false
	if status != 0 && !sh.Stopped() {
		sh.pointOutLookalike(args[1], script)
	}
	return status
}

// ldd does what the real script does: it has the dynamic loader list the libraries and stop.
func (sh *shell) ldd(args []string) (status int) {
	options := map[string][]string{"-d": {"LD_WARN=yes"}, "-r": {"LD_WARN=yes", "LD_BIND_NOW=yes"}, "-v": {"LD_VERBOSE=yes"}, "-u": {"LD_DEBUG=unused"}}
	sub, files := sh.subshell(), args[1:]
	for ; len(files) > 0 && options[files[0]] != nil; files = files[1:] {
		sub.vars = sub.vars.with(options[files[0]])
	}
	if len(files) == 0 || strings.HasPrefix(files[0], "-") {
		return sh.fail(statusMisused, msgUsage, "ldd [-d] [-r] [-u] [-v] FILE...")
	}
	sub.vars.export("LD_TRACE_LOADED_OBJECTS", "1")
	for _, name := range files {
		if len(files) > 1 {
			fmt.Fprintf(sh.out[1], "%s:\n", name)
		}
		status = max(status, sub.listLibraries(name))
	}
	return status
}

func (sh *shell) listLibraries(name string) int {
	data, err := sh.read(sh.path(name))
	if err != nil {
		return sh.failOn("ldd: "+name, err)
	}
	file := image.Parse(data)
	if !file.Dynamic {
		fmt.Fprintln(sh.out[2], "\tnot a dynamic executable")
		return statusFailed
	}
	loader := map[uint64]string{4: "/lib/ld-linux.so.2", 8: "/lib64/ld-linux-x86-64.so.2"}[file.WordSize]
	sh.havePack()
	if !sh.isFile(loader) {
		return sh.cannotRun(name, []string{name}, &machine.ExecError{Errno: vfs.ENOENT, Refusal: machine.NoInterpreter, Interpreter: loader})
	}
	if !strings.Contains(name, "/") {
		name = "./" + name
	}
	return sh.program(loader, []string{loader, name})
}

// setarch is Linux's way to run one program without address randomisation.
func (sh *shell) setarch(args []string) int {
	i := slices.IndexFunc(args, func(arg string) bool { return arg == "-R" || arg == "--addr-no-randomize" })
	if i < 0 || i > 2 || i == len(args)-1 {
		return sh.fail(statusMisused, msgUsage, "setarch -R PROGRAM [ARGUMENTS]")
	}
	sub := sh.subshell()
	sub.fixedAddresses = true
	return sub.run(args[i+1:])
}

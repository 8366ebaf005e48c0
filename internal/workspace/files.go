package workspace

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"glasslink/internal/machine/vfs"
)

// This file holds plain forms of the file commands, so that they work without a pack.

// fileCommand makes a command that takes the given one-letter options and at least so many operands.
// Any other option is left to the real program.
func fileCommand(known string, least int, usage string, do func(sh *shell, options string, operands []string) int) command {
	return func(sh *shell, args []string) int {
		var options string
		var operands []string
		for _, arg := range args[1:] {
			switch letters, isOption := strings.CutPrefix(arg, "-"); {
			case !isOption:
				operands = append(operands, arg)
			case letters == "" || strings.Trim(letters, known) != "":
				return sh.realProgram(args, arg)
			default:
				options += letters
			}
		}
		if len(operands) < least {
			return sh.fail(statusFailed, msgUsage, args[0]+" "+usage)
		}
		if slices.ContainsFunc(operands, func(name string) bool { return !sh.w.isOwn(sh.path(name)) }) {
			sh.havePack()
		}
		return do(sh, options, operands)
	}
}

func (sh *shell) realProgram(args []string, option string) int {
	if !sh.havePack() {
		sh.lackedPack = true
		return sh.fail(statusFailed, msgOptionInPack, args[0], option)
	}
	return sh.external(args)
}

// each does one thing to each operand, and goes on after a failure.
func (sh *shell) each(command string, operands []string, do func(name string) error) (status int) {
	for _, name := range operands {
		if err := do(name); err != nil {
			status = sh.failOn(command+": "+name, err)
		}
	}
	return status
}

func (sh *shell) ls(options string, operands []string) int {
	if len(operands) == 0 {
		operands = []string{"."}
	}
	var shown []string
	status := sh.each("ls", operands, func(name string) error {
		inside, err := sh.w.fs.List(sh.path(name))
		if err == vfs.ENOTDIR && sh.isFile(name) {
			shown = append(shown, name)
			return nil
		}
		for _, entry := range inside {
			if entry[0] != '.' || strings.Contains(options, "a") {
				if len(operands) > 1 {
					entry = path.Join(name, entry)
				}
				shown = append(shown, entry)
			}
		}
		return err
	})
	between := "\n"
	if sh.out[1].interactive && !strings.Contains(options, "1") {
		between = "  "
	}
	if len(shown) > 0 {
		fmt.Fprintln(sh.out[1], strings.Join(shown, between))
	}
	return status
}

func (sh *shell) cat(_ string, operands []string) int {
	if len(operands) == 0 {
		return statusOf(sh.copyOut(sh.input) == nil)
	}
	return sh.each("cat", operands, func(name string) error {
		file, err := sh.open(name)
		if err != nil {
			return err
		}
		return sh.copyOut(file.next)
	})
}

// copyOut writes pieces to standard output, until an empty one or Stop.
func (sh *shell) copyOut(next func() []byte) error {
	for piece := next(); len(piece) > 0; piece = next() {
		if _, err := sh.out[1].Write(piece); err != nil || !sh.YieldIfDue() {
			return err
		}
	}
	return nil
}

// transfer works out where each file goes, for cp and mv.
func (sh *shell) transfer(command string, operands []string, do func(from, to string) error) int {
	sources, target := operands[:len(operands)-1], operands[len(operands)-1]
	folder, err := sh.w.fs.Folder(sh.path(target))
	if err != nil && (len(sources) > 1 || strings.HasSuffix(target, "/")) {
		return sh.failOn(command+": "+target, err)
	}
	return sh.each(command, sources, func(name string) error {
		if err == nil {
			return do(sh.path(name), path.Join(folder, path.Base(name)))
		}
		return do(sh.path(name), sh.path(target))
	})
}

func (sh *shell) cp(_ string, operands []string) int {
	return sh.transfer("cp", operands, func(from, to string) error {
		data, err := sh.read(from)
		if err != nil {
			return err
		}
		node, _ := sh.w.fs.Stat(from)
		return sh.w.fs.WriteFile(to, data, node.Perm)
	})
}

func (sh *shell) mv(_ string, operands []string) int {
	return sh.transfer("mv", operands, sh.w.fs.Rename)
}

func (sh *shell) rm(options string, operands []string) int {
	return sh.each("rm", operands, func(name string) error {
		node, place, err := sh.w.fs.Find(sh.path(name), false)
		switch base := path.Base(name); {
		case err == vfs.ENOENT && strings.Contains(options, "f"):
			return nil
		case err != nil:
			return err
		case node.Kind == vfs.Dir && !strings.ContainsAny(options, "rR"):
			return vfs.EISDIR
		case base == "." || base == "..":
			return vfs.EINVAL
		case !sh.w.fs.Removable(place):
			return vfs.EACCES
		}
		for _, name := range slices.Backward(sh.w.fs.Tree(place)) {
			if err := sh.w.fs.Remove(name); err != nil {
				return err
			}
		}
		return nil
	})
}

func (sh *shell) mkdir(options string, operands []string) int {
	return sh.each("mkdir", operands, func(name string) error {
		if options != "" {
			return sh.w.fs.MkdirAll(sh.path(name))
		}
		_, err := sh.w.fs.Create(sh.path(name), vfs.Info{Kind: vfs.Dir, Perm: 0o755})
		return err
	})
}

// ln makes one symbolic link under a name that is given, as a soname needs. Any other use is the real program's.
func (sh *shell) ln(args []string) int {
	if len(args) != 4 || args[1] != "-s" && args[1] != "-sf" {
		return sh.external(args)
	}
	link := sh.path(args[3])
	if _, err := sh.w.fs.Folder(link); err == nil || args[1] == "-sf" && path.Base(args[2]) == path.Base(link) && sh.isFile(args[3]) {
		return sh.external(args) // the link goes into a folder, or may be about to replace its own target
	}
	if args[1] == "-sf" {
		_ = sh.w.fs.Remove(link) // Create reports a name that is still taken
	}
	if _, err := sh.w.fs.Create(link, vfs.Info{Kind: vfs.Symlink, Perm: 0o777, Target: args[2]}); err != nil {
		return sh.failOn("ln: "+args[3], err)
	}
	return 0
}

func (sh *shell) chmod(args []string) int {
	if len(args) < 3 {
		return sh.fail(statusFailed, msgUsage, "chmod MODE FILE...")
	}
	modes := map[string]struct{ keep, add uint32 }{"+x": {0o777, 0o111}, "a+x": {0o777, 0o111}, "u+x": {0o777, 0o100}, "-x": {0o666, 0}, "+r": {0o777, 0o444}}
	mode, known := modes[args[1]]
	if octal, err := strconv.ParseUint(args[1], 8, 12); err == nil {
		mode.add = uint32(octal)
	} else if !known {
		return sh.realProgram(args, args[1])
	}
	return sh.each("chmod", args[2:], func(name string) error {
		node, err := sh.w.fs.Stat(sh.path(name))
		if err != nil {
			return err
		}
		return sh.w.fs.Chmod(sh.path(name), node.Perm&mode.keep|mode.add)
	})
}

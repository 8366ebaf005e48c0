package workspace

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"glasslink/internal/machine"
	"glasslink/internal/machine/vfs"
	"glasslink/internal/origin"
	"glasslink/internal/toolchain"
)

// driversFile matches the names of the temporary files that gcc passes between its stages.
var driversFile = regexp.MustCompile(`/tmp/cc\w{6}\.\w+`)

// driver follows the programs that one of the pack's programs starts, such as gcc or make.
type driver struct {
	*shell
	last    []string                  // the arguments of the latest execve
	sources map[string]string         // the student's source behind each of gcc's temporary files
	origins map[string]origin.Sources // all that went into each of them
}

// hook chooses the Go code that stands in for a program: glasslink for ld, and the cache for the stages
// of a compile. A run of the student's own program may be replayed, so there the stages really run.
func (sh *shell) hook(own bool) func(string, []string) machine.Program {
	if !own {
		return (&driver{shell: sh, sources: map[string]string{}, origins: map[string]origin.Sources{}}).onExec
	}
	return func(program string, _ []string) machine.Program {
		if sh.w.isLinker(program) {
			return sh.link
		}
		return nil
	}
}

func (d *driver) onExec(program string, args []string) machine.Program {
	// An execve that has to wait for its file is repeated, and must be reported only once.
	if d.w.OnExec != nil && !slices.Equal(args, d.last) {
		d.w.OnExec(program, args)
	}
	d.last = args
	switch {
	case len(args) > 0 && toolchain.IsDriver(args[0]):
		d.started = append(slices.Clip(d.started), args)
	case d.w.isLinker(program):
		return d.linkUnderSourceNames
	case d.w.cacheable(program, args):
		d.trace(args)
		return func(call machine.Invocation) int {
			if d.terminal.OnStage != nil {
				d.terminal.OnStage(call.Dir)
			}
			made := compile{d.shell, call, program}.run()
			d.tellOrigins(args, call, made)
			if d.Stopped() {
				call.Kill() // or gcc would report a fault of its compiler
			}
			return made.Status
		}
	}
	return nil
}

// sourceAmong gives the file that a compiler or assembler is asked to translate.
func sourceAmong(args []string) string {
	for i := 1; i < len(args); i++ {
		if toolchain.IsSource(args[i]) && args[i-1] != "-include" && args[i-1] != "-imacros" {
			return args[i]
		}
	}
	return ""
}

// trace notes which source a stage's output stems from.
func (d *driver) trace(args []string) {
	source := sourceAmong(args)
	if driversFile.MatchString(source) {
		source = d.sources[source]
	}
	if i := slices.Index(args, "-o") + 1; i > 0 && i < len(args) && driversFile.MatchString(args[i]) {
		d.sources[args[i]] = source
	}
}

// tellOrigins reports which of the student's files went into what a stage has made.
func (d *driver) tellOrigins(args []string, call machine.Invocation, made compiled) {
	i := slices.Index(args, "-o") + 1
	if d.terminal.OnCompile == nil || made.Status != 0 || i == 0 || i == len(args) {
		return
	}
	from := origin.Sources{}
	maps.Copy(from, d.origins[sourceAmong(args)])
	for place, fingerprint := range made.Saw {
		name, inHome := strings.CutPrefix(place, d.w.config.Home+"/")
		if hash, isFile := origin.Shorten(fingerprint); inHome && isFile {
			from[name] = hash
		}
	}
	d.origins[args[i]] = from
	if path.Ext(args[i]) == ".o" || !driversFile.MatchString(args[i]) {
		if product, err := call.FS.ReadFile(vfs.Join(call.Dir, args[i])); err == nil {
			d.terminal.OnCompile(product, from)
		}
	}
}

// linkUnderSourceNames gives the linker /tmp/main.o, a link to gcc's /tmp/ccXXXXXX.o, so that messages
// and views say which source an object came from.
func (d *driver) linkUnderSourceNames(call machine.Invocation) int {
	call.Args = slices.Clone(call.Args)
	for i, arg := range call.Args {
		source := d.sources[arg]
		name := "/tmp/" + strings.TrimSuffix(path.Base(source), path.Ext(source)) + ".o"
		if source == "" || slices.Contains(call.Args, name) || d.w.config.Home == "/tmp" {
			continue // the name is, or may become, one of the student's
		}
		if _, taken := call.FS.Create(name, vfs.Info{Kind: vfs.Symlink, Perm: 0o777, Target: arg}); taken == nil {
			call.Args[i] = name
			defer call.FS.Remove(name)
		}
	}
	linking := *d.shell
	if !slices.ContainsFunc(call.Env, func(pair string) bool { return strings.HasPrefix(pair, "COLLECT_GCC=") }) {
		linking.started = nil // make ran ld itself
	}
	return linking.link(call)
}

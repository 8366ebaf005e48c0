package recipe

import (
	"path"
	"slices"
	"strings"

	"glasslink/internal/shellword"
	"glasslink/internal/toolchain"
)

// Command is a simple command that the shell is about to run.
type Command struct {
	Dir  string   `json:"dir"`  // absolute
	Args []string `json:"args"` // expanded
	Text string   `json:"text"` // as it can be typed again
	// Absent lists those of its Needs that did not exist. They may have been mistyped.
	Absent []string `json:"absent,omitempty"`
}

// Needs gives the files that the command cannot do without, by absolute path.
func (c Command) Needs() (files []string) {
	if strings.Contains(c.Args[0], "/") {
		files = append(files, c.resolve(c.Args[0]))
	}
	if c.steps() != nil {
		for _, name := range c.inputs() {
			files = append(files, c.resolve(name))
		}
	}
	return files
}

// inputs are the sources, objects and libraries that a building command names.
func (c Command) inputs() (names []string) {
	for _, i := range c.operands() {
		name := c.Args[i]
		if (isSource(name) || slices.Contains([]string{".o", ".a", ".so"}, path.Ext(name))) && (c.tool() != "ar" || i > 2) && i != c.copyPlace() {
			names = append(names, name)
		}
	}
	return names
}

func (c Command) tool() string { return path.Base(c.Args[0]) }

// isRun tells whether the command runs one of the student's programs.
func (c Command) isRun() bool { return strings.Contains(c.Args[0], "/") || c.Args[0] == "setarch" }

func (c Command) lacksProgram(at Place) bool {
	return strings.Contains(c.Args[0], "/") && at.lacks(c.resolve(c.Args[0]))
}

// name turns an absolute path into the name to type for it: the reverse of resolve.
func (c Command) name(file string) string {
	name := shellword.Relative(c.Dir, file)
	if bare := strings.TrimPrefix(name, "./"); bare != "" && bare[0] != '-' {
		return bare
	}
	return name
}

func (c Command) resolve(name string) string {
	if path.IsAbs(name) {
		return path.Clean(name)
	}
	return path.Join(c.Dir, name)
}

func (c Command) has(options ...string) bool {
	return slices.ContainsFunc(c.Args, func(arg string) bool { return slices.Contains(options, arg) })
}

func (c Command) isDriver() bool { return toolchain.IsDriver(c.Args[0]) }

func (c Command) isLinker() bool { return strings.TrimSuffix(c.tool(), ".bfd") == "ld" }

// mentions tells whether the command names a file: by its path, as -lNAME, or inside an option such as -Tlink.ld.
func (c Command) mentions(file string) bool {
	return slices.ContainsFunc(c.Args, func(arg string) bool {
		return slices.Contains(libraryNames(arg), path.Base(file)) || c.resolve(arg) == file ||
			slices.ContainsFunc(linkerWords(arg), func(word string) bool { _, name := cutScriptOption(word); return c.resolve(name) == file })
	})
}

// libraryNames gives the files that an argument such as -lm looks for.
func libraryNames(arg string) []string {
	if exact, ok := strings.CutPrefix(arg, "-l:"); ok {
		return []string{exact}
	}
	if library, ok := strings.CutPrefix(arg, "-l"); ok {
		return []string{"lib" + library + ".a", "lib" + library + ".so"}
	}
	return nil
}

// operands gives the indexes in Args of the words that are neither options nor their values.
func (c Command) operands() (places []int) {
	for i := 1; i < len(c.Args); i++ {
		if toolchain.TakesValue(c.Args[i]) {
			i++
		} else if !strings.HasPrefix(c.Args[i], "-") {
			places = append(places, i)
		}
	}
	return places
}

// output is the file that -o names, or "".
func (c Command) output() (name string) {
	for i, arg := range c.Args {
		if arg == "-o" && i+1 < len(c.Args) {
			name = c.Args[i+1]
		} else if joined, ok := strings.CutPrefix(arg, "-o"); ok {
			name = joined
		}
	}
	return name
}

func isSource(name string) bool {
	return slices.Contains(strings.Fields(".c .i .s .S .cc .cpp .cxx .C .ii"), path.Ext(name))
}

// A step makes one file.
type step struct {
	Command
	Output string `json:"output"` // absolute
	// Source is set if the step is one file's share of "gcc -c a.c b.c". Text then lacks it.
	Source string `json:"source,omitempty"`
}

func (s step) links() bool { return s.isLinker() || s.isDriver() && !s.has("-c", "-S", "-E") }

func (s step) makesLibrary() bool { return s.links() && s.has("-shared") }

func (s step) makesProgram() bool { return s.links() && !s.has("-shared", "-r") }

// steps gives what a command would make. Only the toolchain's commands count: to replay
// a cp, an rm or an echo could undo the student's edits.
func (c Command) steps() []step {
	tool, operands, output := c.tool(), c.operands(), c.output()
	switch {
	case len(operands) == 0 || strings.HasPrefix(output, "/dev/") || output == "-":
		return nil
	case tool == "ar" && len(c.Args) > 3 && strings.Contains(c.Args[1], "r"):
		output = c.Args[2]
	case c.copyPlace() > 0:
		output = c.Args[c.copyPlace()]
	case tool == "cpp" && output != "":
	case !c.isDriver() && !c.isLinker() && tool != "as", c.has("-###", "-fsyntax-only"), c.isDriver() && c.has("-M", "-MM"):
		return nil
	case output != "":
	case c.isDriver() && c.has("-E"):
		return nil
	case c.isDriver() && c.has("-c", "-S"):
		return c.stepForEachSource(slices.DeleteFunc(operands, func(i int) bool { return !isSource(c.Args[i]) }))
	default:
		output = "a.out"
	}
	return []step{{Command: c, Output: c.resolve(output)}}
}

// productOf is the file that gcc -c or gcc -S makes of a source, if no -o names another.
func (c Command) productOf(source string) string {
	suffix := ".o"
	if c.has("-S") {
		suffix = ".s"
	}
	return c.resolve(strings.TrimSuffix(path.Base(source), path.Ext(source)) + suffix)
}

func (c Command) stepForEachSource(places []int) (steps []step) {
	var options []string
	for i, arg := range c.Args {
		if !slices.Contains(places, i) {
			options = append(options, arg)
		}
	}
	for _, i := range places {
		source := c.Args[i]
		share := Command{Dir: c.Dir, Args: append(slices.Clip(options), source), Text: shellword.Line(options)}
		if slices.Contains(c.Absent, c.resolve(source)) {
			share.Absent = []string{c.resolve(source)}
		}
		steps = append(steps, step{Command: share, Output: c.productOf(source), Source: source})
	}
	return steps
}

package recipe

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Command is a simple command that the shell is about to run.
type Command struct {
	Dir  string   `json:"dir"`  // absolute
	Args []string `json:"args"` // expanded
	Text string   `json:"text"` // as it can be typed again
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

func (c Command) isDriver() bool {
	return slices.Contains([]string{"gcc", "cc", "g++", "c++"}, path.Base(c.Args[0]))
}

func (c Command) isLinker() bool { return strings.TrimSuffix(path.Base(c.Args[0]), ".bfd") == "ld" }

// mentions tells whether the command names a file, by its path or as -lNAME.
func (c Command) mentions(file string) bool {
	base := path.Base(file)
	return slices.ContainsFunc(c.Args, func(arg string) bool {
		if library, ok := strings.CutPrefix(arg, "-l"); ok {
			return slices.Contains([]string{"lib" + library + ".a", "lib" + library + ".so", strings.TrimPrefix(library, ":")}, base)
		}
		return c.resolve(arg) == file
	})
}

// valueOptions take the next word as their value.
var valueOptions = strings.Fields("-o -include -imacros -isystem -I -L -D -U -x -MF -MT -dumpbase -dumpbase-ext -dumpdir")

// operands are the places in Args of what is neither an option nor an option's value.
func (c Command) operands() (places []int) {
	for i := 1; i < len(c.Args); i++ {
		if slices.Contains(valueOptions, c.Args[i]) {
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
	tool, operands, output := path.Base(c.Args[0]), c.operands(), c.output()
	switch {
	case len(operands) == 0 || strings.HasPrefix(output, "/dev/") || output == "-":
		return nil
	case tool == "ar" && len(c.Args) > 3 && strings.Contains(c.Args[1], "r"):
		output = c.Args[2]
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

func (c Command) stepForEachSource(places []int) (steps []step) {
	suffix := ".o"
	if c.has("-S") {
		suffix = ".s"
	}
	var options []string
	for i, arg := range c.Args {
		if !slices.Contains(places, i) {
			options = append(options, arg)
		}
	}
	for _, i := range places {
		source := c.Args[i]
		steps = append(steps, step{
			Command: Command{c.Dir, append(slices.Clip(options), source), Quote(options...)},
			Output:  c.resolve(strings.TrimSuffix(path.Base(source), path.Ext(source)) + suffix),
			Source:  source,
		})
	}
	return steps
}

// Quote writes words so that the shell reads them back as they are.
func Quote(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		// The library would also quote -std=c11, lest it be taken for an assignment.
		if plain, _ := syntax.Quote(strings.ReplaceAll(word, "=", "-"), syntax.LangBash); i > 0 && len(plain) == len(word) {
			quoted[i] = word
		} else {
			quoted[i], _ = syntax.Quote(word, syntax.LangBash) // it refuses only a zero byte, which no argument holds
		}
	}
	return strings.Join(quoted, " ")
}

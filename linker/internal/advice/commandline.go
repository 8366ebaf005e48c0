package advice

import (
	"debug/elf"
	"io/fs"
	"path"
	"slices"
	"strings"

	"glasslink/linker/internal/arch/supported"
	"glasslink/linker/internal/evidence"
	"glasslink/linker/internal/input/script"
	"glasslink/linker/internal/ondemand"
	"glasslink/linker/internal/options"
	"glasslink/linker/internal/report"
	"glasslink/linker/record"
)

// commandLine holds ld's arguments, parsed far enough to rewrite them.
type commandLine struct {
	args                []string
	items               []options.Item // the files and libraries, those of groups included
	searchDirs          []string       // those of -L
	defaultDirs         []string       // ld's own, which it searches after them
	droppedDirs         []string       // the same, where -T has taken them away with the default script
	patternFiles        []string       // the files that the patterns of a -T script name outright
	output, interpreter string
	wrapped             []string
	fromDriver          bool // gcc or clang wrote the line, so the advice must speak of the driver's arguments
}

func readCommandLine(args []string, machine elf.Machine) commandLine {
	c := commandLine{args: args}
	noFiles := func(string) ([]byte, error) { return nil, fs.ErrNotExist } // @files are already expanded
	parsed := options.Parse(args, noFiles, &report.Log{})
	c.wrapped = parsed.Wrapped
	c.searchDirs, c.output, c.interpreter = parsed.SearchDirs, parsed.Output, parsed.Interpreter
	if target := supported.Machines[machine]; target != nil && !parsed.NoDefaultDirs && strings.Trim(parsed.Sysroot, "/") == "" {
		c.defaultDirs = target.SearchDirs
	}
	c.addItems(parsed.Items)
	c.fromDriver = evidence.IsFromDriver(args)
	return c
}

// readScripts adds what the scripts of -T say about files and folders.
func (c *commandLine) readScripts(read func(path string) ([]byte, error)) {
	parsed := options.Parse(c.args, read, &report.Log{})
	c.searchDirs = parsed.SearchDirs
	if parsed.OwnScript {
		c.defaultDirs, c.droppedDirs = nil, c.defaultDirs
	}
	for _, item := range parsed.Items {
		for i := 0; item.Script != nil && i < len(item.Script.Commands); i++ {
			section, _ := item.Script.Commands[i].Statement.(*script.Section)
			for n := 0; section != nil && n < len(section.Body); n++ {
				if p, ok := section.Body[n].(*script.Pattern); ok && p.NamesOneFile() && p.File != "" {
					c.patternFiles = append(c.patternFiles, string(p.File))
				}
			}
		}
	}
}

func (c *commandLine) addItems(items []options.Item) {
	for _, item := range items {
		if item.Kind == script.File || item.Kind == script.Library {
			c.items = append(c.items, item)
		}
		c.addItems(item.Members)
	}
}

var startFile = ondemand.Regexp(`^([Sr]?crt1|crt[in]|crt(begin|end)[ST]?)\.o$`)

// isStartFile tells whether a file is one of the start-up objects that gcc adds.
func isStartFile(file string) bool { return startFile().MatchString(path.Base(file)) }

// libraryDirs gives the folders in which -l looks, in order.
func (c commandLine) libraryDirs() []string { return slices.Concat(c.searchDirs, c.defaultDirs) }

// isStatic tells whether a -l at the end of the line would take only an archive.
func (c commandLine) isStatic() bool { return len(c.items) > 0 && c.items[len(c.items)-1].Static }

// lastItem gives the index of the argument that names the last input, or None.
func (c commandLine) lastItem() int {
	if len(c.items) == 0 {
		return record.None
	}
	return c.items[len(c.items)-1].Arg
}

func (c commandLine) searches(dir string) bool {
	return slices.ContainsFunc(c.libraryDirs(), func(searched string) bool { return path.Clean(searched) == dir })
}

// itemAt gives the file or library that argument i names.
func (c commandLine) itemAt(i int) (options.Item, bool) {
	at, found := slices.BinarySearchFunc(c.items, i, func(item options.Item, arg int) int { return item.Arg - arg })
	if !found {
		return options.Item{}, false
	}
	return c.items[at], true
}

// words gives the item at argument i as it was typed: one word, or two for "-l name".
func (c commandLine) words(i int) []string {
	if item, _ := c.itemAt(i); item.Kind == script.Library && i+1 < len(c.args) && c.args[i+1] == item.Name {
		return c.args[i : i+2]
	}
	return c.args[i : i+1]
}

// A rewrite is a set of changes to a command line: words that replace an item, and words to insert after
// one. Both maps are keyed by the index of the item's argument.
type rewrite struct {
	replace map[int][]string
	after   map[int][]string
}

func newRewrite() rewrite { return rewrite{map[int][]string{}, map[int][]string{}} }

func (c commandLine) rewritten(r rewrite) []string {
	var args []string
	for i := 0; i < len(c.args); {
		words := c.words(i)
		if replacement, ok := r.replace[i]; ok {
			args = append(args, replacement...)
		} else {
			args = append(args, words...)
		}
		args = append(args, r.after[i]...)
		i += len(words)
	}
	return args
}

// driverInputs turns an ld command line that gcc wrote back into the inputs that the programmer would type
// to gcc. They lie between the start-up files and the compiler's own libraries.
func (a *advisor) driverInputs(args []string) (driver, inputs string) {
	c := readCommandLine(args, a.Machine)
	if len(c.items) == 0 {
		return "gcc", ""
	}
	start := c.items[0].Arg
	if i := slices.IndexFunc(args, evidence.IsCrtbegin); i >= 0 {
		start = i + 1
	}
	typed := args[start:]
	if end := slices.IndexFunc(typed, func(arg string) bool { return arg == "-lgcc" || arg == "-lgcc_s" }); end >= 0 && slices.Contains(a.Args, typed[end]) {
		typed = typed[:end]
	}
	driver = "gcc"
	if last := len(typed) - 1; last >= 0 && typed[last] == "--start-group" {
		typed = typed[:last]
	}
	if rest := len(typed) - 2; rest >= 0 && slices.Equal(typed[rest:], []string{"-lstdc++", "-lm"}) {
		driver, typed = "g++", typed[:rest]
	}

	var words []string
	for i, word := range typed {
		_, isItem := c.itemAt(start + i)
		id, isFile := a.FileNamed[word]
		switch {
		case isItem && isFile:
			words = append(words, report.ForShell(a.TypedName(id)))
		case isItem, strings.HasPrefix(word, "-L") && !path.IsAbs(word[2:]): // the driver's own -L are absolute
			words = append(words, report.ForShell(word))
		case positional().MatchString(word):
			words = append(words, report.ForShell("-Wl,"+word))
		}
	}
	return driver, strings.Join(words, " ")
}

// positional matches the flags that act on the inputs after them, and so must be shown among the inputs.
var positional = ondemand.Regexp(`^--?((no-)?(as-needed|whole-archive)|(start|end)-group|[()]|(push|pop)-state|B(static|dynamic)|(rpath-link|wrap)=.*)$`)

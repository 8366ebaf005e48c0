package advice

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"glasslink/linker/internal/input/script"
	"glasslink/linker/internal/options"
	"glasslink/linker/internal/report"
)

// commandLine is ld's arguments, and what can be told of who wrote them.
type commandLine struct {
	args       []string
	items      []options.Item // the files and libraries, those of groups included
	searchDirs []string
	driven     bool // gcc or clang wrote it, so advice is about their arguments
}

func readCommandLine(args []string) commandLine {
	c := commandLine{args: args}
	noFiles := func(string) ([]byte, error) { return nil, fs.ErrNotExist } // @files are already expanded
	parsed := options.Parse(args, noFiles, &report.Log{})
	c.searchDirs = parsed.SearchDirs
	c.addItems(parsed.Items)
	c.driven = slices.ContainsFunc(args, func(arg string) bool { return arg == "-plugin" || isCrtbegin(arg) })
	return c
}

func (c *commandLine) addItems(items []options.Item) {
	for _, item := range items {
		if item.Kind == script.File || item.Kind == script.Library {
			c.items = append(c.items, item)
		}
		c.addItems(item.Members)
	}
}

func isCrtbegin(arg string) bool { return strings.HasPrefix(path.Base(arg), "crtbegin") }

func (c commandLine) searches(dir string) bool {
	return slices.ContainsFunc(c.searchDirs, func(searched string) bool { return path.Clean(searched) == dir })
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

// A rewrite is a set of changes to the items of a command line, by their argument's index.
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

// driverInputs gives what to type to gcc for the programmer's part of a line that gcc wrote. That
// part lies between the start-up files and the compiler's own libraries.
func (in *inputs) driverInputs(args []string) string {
	c := readCommandLine(args)
	if len(c.items) == 0 {
		return ""
	}
	start := c.items[0].Arg
	if i := slices.IndexFunc(args, isCrtbegin); i >= 0 {
		start = i + 1
	}
	typed := args[start:]
	if end := slices.IndexFunc(typed, func(arg string) bool { return arg == "-lgcc" || arg == "-lgcc_s" }); end >= 0 {
		typed = typed[:end]
	}
	for _, added := range [][]string{{"--start-group"}, {"-lstdc++", "-lm"}} {
		if rest := len(typed) - len(added); rest >= 0 && slices.Equal(typed[rest:], added) {
			typed = typed[:rest]
		}
	}

	var words []string
	for i, word := range typed {
		_, isItem := c.itemAt(start + i)
		id, isFile := in.fileNamed[word]
		switch {
		case isItem && isFile:
			words = append(words, quoted(in.typed(id)))
		case isItem, strings.HasPrefix(word, "-L") && !path.IsAbs(word[2:]): // the driver's own -L are absolute
			words = append(words, quoted(word))
		case positional.MatchString(word):
			words = append(words, quoted("-Wl,"+word))
		}
	}
	return strings.Join(words, " ")
}

// positional flags act on the inputs that follow them, so they are shown among the inputs.
var positional = regexp.MustCompile(`^--?((no-)?(as-needed|whole-archive)|(start|end)-group|[()]|(push|pop)-state|B(static|dynamic))$`)

// quoted makes a word safe to paste into a shell.
func quoted(word string) string {
	if !strings.ContainsAny(word, " \t'\"\\$`&|;<>()*?[]{}#~!") {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

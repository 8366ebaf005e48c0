package recipe

import (
	"slices"
	"strings"

	"glasslink/internal/loading"
	"glasslink/internal/textfile"
)

// This file holds what is special to builds with a linker script, whose result may be no Linux program.

// linkerWords gives the words that an argument of gcc or ld is for the linker.
func linkerWords(arg string) []string {
	if words, ok := strings.CutPrefix(arg, "-Wl,"); ok {
		return strings.Split(words, ",")
	}
	return []string{arg}
}

// scriptOption gives the option to which a word joins the name of a script, or "".
func scriptOption(word string) string {
	if strings.HasPrefix(word, "--script=") {
		return "--script="
	}
	name, ok := strings.CutPrefix(word, "-T")
	// -Ttext and its like give an address.
	if !ok || name == "" || strings.Contains(name, "=") || strings.HasSuffix(name, "-segment") || slices.Contains([]string{"text", "data", "bss"}, name) {
		return ""
	}
	return "-T"
}

func cutScriptOption(word string) (option, name string) {
	option = scriptOption(word)
	return option, word[len(option):]
}

// copyPlace gives the index in Args of the new file that objcopy makes. It is 0 for any other command, and
// for an objcopy that changes a file in place.
func (c Command) copyPlace() int {
	if c.tool() != "objcopy" {
		return 0
	}
	var files []int
	for i := 1; i < len(c.Args); i++ {
		arg := c.Args[i]
		switch {
		case !strings.HasPrefix(arg, "-"):
			files = append(files, i)
		case slices.Contains(strings.Fields("-S -g -x -X -p -v -w -D -U"), arg), strings.HasPrefix(arg, "--strip-") && !strings.Contains(arg, "symbol"):
		case len(arg) == 2 || strings.HasPrefix(arg, "--") && !strings.Contains(arg, "="):
			i++ // most of its options take a value
		}
	}
	if len(files) != 2 || c.resolve(c.Args[files[0]]) == c.resolve(c.Args[files[1]]) {
		return 0
	}
	return files[1]
}

func (s step) makesFlatBinary() bool {
	line := strings.NewReplacer("-Wl,", "", ",", " ", "=", " ").Replace(strings.Join(s.Args, " ")) + " "
	return s.links() && strings.Contains(line, "-oformat binary ") ||
		s.copyPlace() > 0 && (strings.Contains(line, " -O binary ") || strings.Contains(line, " -Obinary "))
}

// isForBareMachine tells whether a file, as it was last linked, is something that Linux cannot run.
func (at Place) isForBareMachine(file string) bool {
	if !at.has(file) {
		return false
	}
	data := at.Read(file)
	return !textfile.IsText(data) && loading.IsForBareMachine(data)
}

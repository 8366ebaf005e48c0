package differential

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"glasslink/examples"
)

// Each of an example's commands does what the example says of it, and what it does with GNU ld.
// Linking again gives the same bytes.
func TestExamples(t *testing.T) {
	var cases []Case
	for _, example := range examples.All() {
		for i, command := range example.Commands {
			if strings.HasPrefix(command.Line, "ld ") {
				cases = append(cases, exampleCase(example, i))
			}
		}
	}
	compareAll(t, cases, checks{})
}

func exampleCase(example examples.Example, i int) Case {
	command := example.Commands[i]
	c := Case{
		Name: example.ID + "/" + string(rune('1'+i)), Bits: 64, Mode: "nostdlib",
		links:     []link{{line: command.Line, verdict: bothFail}},
		tolerated: []tolerance{ownWarning},
	}
	if strings.Contains(command.Line, "elf_i386") {
		c.Bits = 32
	}
	for _, name := range slices.Sorted(maps.Keys(example.Files)) {
		c.files = append(c.files, txtar.File{Name: name, Data: example.Files[name]})
	}
	if example.Bare && !command.Fails {
		words := strings.Fields(command.Line)
		output := words[slices.Index(words, "-o")+1]
		c.links[0].verdict, c.probes = bothLink, []string{"layout " + output}
		if strings.Contains(command.Line, "--oformat binary") {
			c.probes = []string{"od -Ax -tx1 " + output}
		}
	} else if !command.Fails {
		c.links = []link{
			{line: command.Line, verdict: bothLink},
			{line: strings.Replace(command.Line, "-o prog", "-o again", 1), verdict: bothLink},
		}
		c.Runs = []Run{{Args: []string{"./prog"}, status: command.Status, prints: oneLine(command.Prints)}}
		c.probes = []string{"cmp prog again && echo equal", "layout prog"}
	}
	return c
}

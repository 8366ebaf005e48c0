package recipe

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"glasslink/internal/objfile"
	"glasslink/internal/shellword"
)

// Place is the folder in which a line will run, and the files around it. Paths are absolute.
type Place struct {
	Dir, Home string
	// Files are the files and folders under Home, the latest changed first.
	Files []string
	// Read gives the content of one of them.
	Read func(file string) []byte
	// Suggested holds the lines that an example or an exercise's questions offer, the likeliest first.
	// They are typed in Home.
	Suggested []string
}

// RunLine is the line that runs the program at an absolute path from the folder dir.
func RunLine(dir, program string) string {
	return shellword.Line([]string{shellword.Relative(dir, program)})
}

func (at Place) has(file string) bool { return slices.Contains(at.Files, file) }

// lacks reports whether a file is known to be missing. Nothing is known of a path outside Home.
func (at Place) lacks(file string) bool { return strings.HasPrefix(file, at.Home+"/") && !at.has(file) }

var (
	mainFunction = regexp.MustCompile(`\bmain\s*\([^;{]*\)[^;{(]*\{|(?m)^\s*main:`)
	comment      = regexp.MustCompile(`(?s)/\*.*?\*/|//[^\n]*`)
)

// definesMain reports whether a source or an object defines main.
func (at Place) definesMain(file string) bool {
	data := at.Read(file)
	if !objfile.IsELF(data) {
		return mainFunction.Match(comment.ReplaceAll(data, nil))
	}
	main := objfile.Read(data).SymbolNamed("main")
	return main != nil && main.IsDefined()
}

// guess makes steps for a folder where nothing has been built: its sources, objects and archives make one
// program. A program has one main, so of the files that define it only the latest changed is taken.
func guess(at Place) []step {
	var sources, objects, archives, mains []string
	stems := map[string]bool{}
	for _, kinds := range []string{".c .cc .cpp", ".s .S", ".o", ".a"} {
		for _, file := range slices.Sorted(slices.Values(at.Files)) {
			suffix := path.Ext(file)
			stem := strings.TrimSuffix(file, suffix)
			switch {
			case path.Dir(file) != at.Dir || !slices.Contains(strings.Fields(kinds), suffix):
			case path.Ext(stem) == ".ld" || path.Ext(stem) == ".lds": // a linker script, for the preprocessor
			case suffix == ".a":
				archives = append(archives, file)
			case stems[stem]: // made from a source that is taken already
			case suffix == ".o":
				objects = append(objects, file)
			default:
				sources, stems[stem] = append(sources, file), true
			}
		}
	}
	inputs := slices.Concat(sources, objects)
	if len(inputs) == 0 {
		return nil
	}
	for _, file := range at.Files {
		if slices.Contains(inputs, file) && at.definesMain(file) {
			mains = append(mains, file)
		}
	}
	c := Command{Dir: at.Dir, Args: []string{"gcc", "-g", "-Og", "-o", "prog"}}
	for _, file := range slices.Concat(inputs, archives) {
		if slices.Index(mains, file) > 0 {
			continue
		}
		c.Args = append(c.Args, c.name(file))
		if path.Ext(file) == ".cc" || path.Ext(file) == ".cpp" {
			c.Args[0] = "g++"
		}
	}
	c.Text = shellword.Line(c.Args)
	return c.steps()
}

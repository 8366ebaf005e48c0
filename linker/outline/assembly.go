package outline

import (
	"strings"

	"glasslink/linker/internal/ondemand"
)

var (
	blockComment = ondemand.Regexp(`(?s)/\*.*?\*/`)
	label        = ondemand.Regexp(`^\s*([A-Za-z_][\w.$]*)(:|\s+(d[bwdq]|res[bwdq])\s)`)
	global       = ondemand.Regexp(`^\s*\[?(?i:\.globa?l|global)\s+([^;#\]]*)`)
	// directive matches those of the C preprocessor, of nasm and of the GNU assembler.
	directive = ondemand.Regexp(`^\s*([#%.])((if|elif|else|endif|include|define)\w*\b[^;\n]*)`)
)

func readAssembly(text string) *File {
	file, globals, number := &File{}, map[string]bool{}, 0
	directives := preprocessor{file: file}
	for line := range strings.Lines(withoutBlockComments(text)) {
		number++
		if match := directive().FindStringSubmatch(line); match != nil {
			directives.follow(match[1], strings.TrimSpace(match[2]), number)
		} else if match := global().FindStringSubmatch(line); match != nil {
			for name := range strings.SplitSeq(match[1], ",") {
				name, _, _ = strings.Cut(name, ":") // nasm writes f:function
				globals[strings.TrimSpace(name)] = true
			}
		} else if match := label().FindStringSubmatch(line); match != nil {
			file.Declarations = append(file.Declarations, Declaration{Kind: Label, Traits: Defined, Name: match[1], Line: number, Condition: directives.condition()})
		}
	}
	for i, d := range file.Declarations {
		if d.Kind == Label && !globals[d.Name] {
			file.Declarations[i].Traits |= Static
		}
	}
	return file
}

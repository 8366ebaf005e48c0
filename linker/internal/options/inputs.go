package options

import (
	"errors"
	"io/fs"

	"glasslink/linker/internal/input/script"
	"glasslink/linker/record"
)

// BinaryFormat is GNU ld's name for bytes with no structure, whether they are an input or the output.
const BinaryFormat = "binary"

// IsInputFormat tells whether -b and TARGET can take a name.
func IsInputFormat(name string) bool {
	return name == BinaryFormat || name == "default" || formats[name] != 0
}

func (p *parser) setInputFormat(name string) {
	p.scripts.target = script.Command{Kind: script.Target, Name: name}
	p.add(p.scripts.target)
}

// addSymbolsOrRunPath serves -R, which has two meanings. What is not a file is taken for a directory.
func (p *parser) addSymbolsOrRunPath(name string) {
	if _, err := p.read(name); err != nil && !errors.Is(err, fs.ErrPermission) {
		p.addRunPath(name)
		return
	}
	p.add(script.Command{Kind: script.File, Name: name})
	p.Items[len(p.Items)-1].Conversion = record.FromSymbols
}

package view

import (
	"path"
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/display"
	"glasslink/internal/toolchain"
	"glasslink/internal/userfile"
)

// PaletteSize is the number of .file-N classes in site/css/tokens.css.
const PaletteSize = 8

// Colour is the class that gives an element a file's colour, as the CSS variables --file
// (lines and text) and --file-soft (backgrounds). A member has its archive's colour and a
// source its object's. What is not one of the student's inputs is grey.
func (c *Context) Colour(file string) string {
	if c.colours == nil {
		c.colours = c.assignColours()
	}
	if open := strings.LastIndexByte(file, '('); open > 0 && strings.HasSuffix(file, ")") {
		file = file[:open]
	}
	for _, key := range []string{pathStem(file), userfile.Stem(file)} {
		if n, ok := c.colours[key]; ok && path.Ext(file) != "" {
			return "file-" + strconv.Itoa(n%PaletteSize)
		}
	}
	return "file-other"
}

// pathStem is a file's path without its suffix. It keeps the folder, so that a/util.o and b/util.o differ.
func pathStem(file string) string { return "/" + strings.TrimSuffix(path.Clean(file), path.Ext(file)) }

// assignColours numbers the inputs by stem. Objects go first, so that they get the most distinct hues.
func (c *Context) assignColours() map[string]int {
	colours, next := map[string]int{}, 0
	for _, ext := range []string{".o", ".a", ".so"} {
		for _, f := range c.Files {
			if _, seen := colours[pathStem(f.Name)]; seen || path.Ext(f.Name) != ext || toolchain.IsRuntime(f.Name) {
				continue
			}
			if _, seen := colours[userfile.Stem(f.Name)]; !seen {
				colours[userfile.Stem(f.Name)] = next
			}
			colours[pathStem(f.Name)] = next
			next++
		}
	}
	if c.Link != nil && c.Link.Record != nil {
		for _, f := range c.Link.Record.Files {
			n, coloured := colours[userfile.Stem(f.Path)]
			if _, seen := colours[userfile.Stem(f.Member)]; f.Member != "" && coloured && !seen {
				colours[userfile.Stem(f.Member)] = n
			}
			// When one gcc command compiles and links, its objects are temporary, and only their sources are among the files.
			if f.Member == "" && !coloured && path.Ext(f.Name) == ".o" && c.hasSource(userfile.Stem(f.Name)) {
				colours[userfile.Stem(f.Name)] = next
				next++
			}
		}
	}
	return colours
}

func (c *Context) hasSource(stem string) bool {
	return slices.ContainsFunc(c.Files, func(f File) bool { return toolchain.IsSource(f.Name) && userfile.Stem(f.Name) == stem })
}

// Chip is a file's name in its colour. Folders that it does not need are left to the tooltip.
func (c *Context) Chip(file string) g.Node {
	return h.Span(h.Class("chip "+c.Colour(file)), h.Title(display.Printable(file)), g.Text(display.Printable(c.Short(file))))
}

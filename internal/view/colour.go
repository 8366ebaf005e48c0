package view

import (
	"path"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"
)

// paletteSize is the number of .file-N classes in site/css/tokens.css.
const paletteSize = 8

// Colour is the class that gives an element a file's colour, as the CSS variables --file
// (lines and text) and --file-soft (backgrounds). A member has its archive's colour and a
// source its object's. What is not one of the student's inputs is grey.
func (c *Context) Colour(file string) string {
	if c.colours == nil {
		c.colours = map[string]int{}
		for _, f := range c.Files {
			_, seen := c.colours[stem(f.Name)]
			if ext := path.Ext(f.Name); !seen && (ext == ".o" || ext == ".a" || ext == ".so") {
				c.colours[stem(f.Name)] = len(c.colours) % paletteSize
			}
		}
	}
	if open := strings.LastIndexByte(file, '('); open > 0 && strings.HasSuffix(file, ")") {
		file = file[:open]
	}
	if n, ok := c.colours[stem(file)]; ok && path.Ext(file) != "" {
		return "file-" + strconv.Itoa(n)
	}
	return "file-other"
}

func stem(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }

// Chip is a file's name in its colour. Folders are left to the tooltip.
func (c *Context) Chip(file string) g.Node {
	return h.Span(h.Class("chip "+c.Colour(file)), h.Title(Printable(file)), g.Text(Printable(path.Base(file))))
}

package view

import "slices"

// A Tie is what the selected line or name of a source became. Package tie works it out for each drawing, so
// the line stays selected through a rebuild.
type Tie struct {
	// Line is the selection itself. The Context's Selection is then the place in an object that stands for it.
	Line Selection
	// IsCode says that the line became instructions, and Relocations are those that belong to the line.
	IsCode      bool
	Relocations []Selection
	Lit         []Lit
}

// Lit is some bytes of a file that the selected line became, from the offset Start up to End.
type Lit struct {
	File       string
	Start, End uint64
}

// Chosen is what the reader selected, which may be a line of a source.
func (c *Context) Chosen() Selection {
	if c.Tie != nil {
		return c.Tie.Line
	}
	return c.Selection
}

// Lights tells whether the selected line became any of a file's bytes from start up to end.
func (c *Context) Lights(file string, start, end uint64) bool {
	return c.Tie != nil && slices.ContainsFunc(c.Tie.Lit, func(l Lit) bool { return l.File == file && l.Start < end && start < l.End })
}

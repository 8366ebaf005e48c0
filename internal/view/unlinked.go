package view

import (
	"debug/elf"
	"path"
	"slices"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/lang"
	"glasslink/internal/objfile"
	"glasslink/internal/selection"
	"glasslink/internal/workspace"
)

// This file is about programs and libraries of which the page has no link, such as one that the student dropped on it.

var (
	msgUnlinked = lang.M("This view has nothing to show for %s. It shows what the linker did, and this page has no record of the link that made that file. A linked file holds only the result: its objects, and the reasons for each choice, are gone.",
		"这个视图无法显示 %s。它显示的是链接器所做的工作，而本页面没有生成该文件的那次链接的记录。链接好的文件里只有结果：原来的目标文件和每个决定的理由都已不在其中。")
	msgLookInside = lang.M("Look inside %s", "查看 %s 的内部")
	msgBackToLink = lang.M("Show the link of %s", "查看 %s 的链接过程")
)

// IsLinked tells whether a file is a program or a shared library.
func IsLinked(data []byte) bool {
	if !objfile.IsELF(data) {
		return false
	}
	kind := objfile.ReadHeaders(data).Type
	return kind == elf.ET_EXEC || kind == elf.ET_DYN
}

// Unlinked gives the selected file, if it is a program or a shared library that was not built from sources here
// and has no part in the latest link.
func (c *Context) Unlinked() (File, bool) {
	i := slices.IndexFunc(c.Files, func(f File) bool { return f.Name == c.Selection.File })
	if c.Static || i < 0 || !IsLinked(c.Files[i].Data) || c.Link.involves(c.Files[i].Name) || c.Origins.Of(c.Files[i].Data) != nil {
		return File{}, false
	}
	return c.Files[i], true
}

// involves tells whether one of the student's files is the link's output or one of its inputs. l may be nil.
func (l *Link) involves(name string) bool {
	if l == nil {
		return false
	}
	is := func(other string) bool {
		return path.Clean(other) == name || path.Clean(other) == path.Join(workspace.DefaultHome, name)
	}
	if l.Record != nil {
		for i := range l.Record.Files {
			if is(l.Record.Files[i].Path) {
				return true
			}
		}
	}
	return is(l.Output.Name)
}

// UnlinkedNote is what a view of the link draws in its place while the selection is in an Unlinked file.
// Otherwise it is nil.
func (c *Context) UnlinkedNote() g.Node {
	f, unlinked := c.Unlinked()
	if !unlinked {
		return nil
	}
	return h.Div(h.Class("empty unlinked"), h.P(c.T(msgUnlinked, f.Name)), h.Div(h.Class("row"),
		c.Button(Show("file", Selection{Kind: selection.WholeFile, File: f.Name}), true, c.T(msgLookInside, f.Name)),
		g.Iff(c.Link != nil && c.Link.Record != nil, func() g.Node {
			return c.Button(Select(Selection{}), true, c.T(msgBackToLink, c.Link.Output.Name))
		})))
}

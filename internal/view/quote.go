package view

import (
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/lang"
	"glasslink/internal/origin"
)

var msgEditedSince = lang.M("changed since it was compiled", "编译之后已被修改")

// SourceLine gives a line of the source that debugging information names, if that is among some
// sources and still as it was compiled. A file that only has the name is never quoted. If the
// source has changed, note says so.
func (c *Context) SourceLine(sources origin.Sources, name string, number int) (text string, note g.Node) {
	source, standing := sources.Find(name, c.Files)
	if standing == origin.Changed {
		return "", h.Span(h.Class("badge warn"), c.T(msgEditedSince))
	}
	lines := strings.Split(strings.TrimPrefix(string(source.Data), "\ufeff"), "\n")
	if number < 1 || number > len(lines) {
		return "", nil
	}
	return strings.Join(strings.Fields(lines[number-1]), " "), nil
}

package pipeline

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"glasslink/internal/recipe"
	"glasslink/internal/view"
	"glasslink/internal/view/tie"
)

// tied gives a context whose Tie is to the files of one chain, which are not the student's own. It has no Tie
// unless the selected line is in that chain's source, and the source is still as it was built.
func tied(c *view.Context, trace *view.Trace, chain recipe.Chain) *view.Context {
	own, written, last := *c, fileOf(chain[0]), fileOf(chain[len(chain)-1])
	own.Tie = nil
	if c.Tie == nil || c.Tie.Line.File != written.Name || !slices.ContainsFunc(c.Files, func(f view.File) bool { return sameFile(f, written) }) {
		return &own
	}
	own.Tie = &view.Tie{Line: c.Tie.Line}
	if path.Ext(last.Name) == ".o" {
		link, input := linkOf(trace, last)
		own.Tie = tie.InObject(c, last, link.Link, input)
	}
	return &own
}

// compiledFrom numbers, from 1, the instructions that a .loc directive gives to the selected line. They are
// numbered among shown, which is some of all the assembly's lines, in order.
func compiledFrom(t *view.Tie, all, shown []string) (lit []int) {
	if t == nil || !t.IsCode {
		return nil
	}
	isSource, inLine, next := map[string]bool{}, false, 0
	for _, line := range all {
		isShown := next < len(shown) && shown[next] == line
		if isShown {
			next++
		}
		switch words := strings.Fields(line); {
		case len(words) >= 3 && words[0] == ".file":
			isSource[words[1]] = path.Base(strings.Trim(words[len(words)-1], `"`)) == path.Base(t.Line.File)
		case len(words) >= 3 && words[0] == ".loc":
			inLine = isSource[words[1]] && words[2] == strconv.Itoa(t.Line.Index)
		case inLine && isShown && len(words) > 0 && line[0] == '\t' && !strings.ContainsAny(words[0][:1], ".#"):
			lit = append(lit, next)
		}
	}
	return lit
}

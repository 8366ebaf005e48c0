package retype

import (
	"cmp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"glasslink/internal/shellword"
)

// maxUntyped is the longest ld command to offer if the student did not type it. A longer one is gcc's.
const maxUntyped = 160

// Mended is a fix in the student's words.
type Mended struct {
	// Command is the simple command that links.
	Command string

	line, dir string
}

// Line is what to run from the absolute folder dir: the student's whole line, where that can be done.
func (m Mended) Line(dir string) string {
	return shellword.In(cmp.Or(m.dir, dir), cmp.Or(dir, m.dir), m.line)
}

// Mend returns the command that would pass the arguments fix to the linker in place of args. It fails if
// there is none that a student would type.
func (c Command) Mend(args, fix []string) (m Mended, ok bool) {
	driver := c.Driver
	if len(driver.Args) == 0 {
		driver.Args = append([]string{"ld"}, args...)
	}
	change, ok := driver.change(args, fix)
	if !ok {
		return m, false
	}
	if !c.Indirect() {
		if m, ok := c.mendInPlace(change); ok {
			return m, true
		}
	}
	// Run by itself, the command would lack a source that came from standard input, or temporary files that
	// gcc has removed.
	if slices.Contains(driver.Args, "-") || !driver.isGCC() && slices.ContainsFunc(fix, isTemporary) {
		return m, false
	}
	m, ok = driver.alone().mendInPlace(change)
	return m, ok && (driver.isGCC() || len(m.Command) <= maxUntyped)
}

// alone gives the driver's command as if it had been typed.
func (d Driver) alone() Command {
	c := Command{Dir: d.Dir, Driver: d}
	for _, pair := range d.Env {
		name, value, _ := strings.Cut(pair, "=")
		c.Line += name + "=" + shellword.Line([]string{value}) + " "
	}
	c.Line += shellword.Line(d.Args)
	c.Words = slices.Collect(slices.Chunk(d.Args, 1))
	return c
}

func (c Command) mendInPlace(change change) (m Mended, ok bool) {
	at, ok := c.find()
	if !ok {
		return m, false
	}
	e := editor{line: c.Line, phrases: phrases(at.call, c.Words, change.arguments), gcc: c.Driver.isGCC()}
	words, ok := e.edit(change)
	if !ok || at.inLoop && e.spelledOut {
		return m, false
	}
	m.Command = c.Line[c.At:e.phrases[0].from] + words
	rest := m.Command + c.Line[e.phrases[len(e.phrases)-1].to:]
	switch {
	case !at.afterOneOff:
		m.line, m.dir = c.Line[:c.At]+rest, c.Dir
	case at.outermost:
		m.line, m.dir = rest, c.Driver.Dir
	default:
		return m, false
	}
	m.line = strings.TrimSpace(m.line)
	return m, parse(m.line) != nil
}

// A position is where a simple command stands in its line.
type position struct {
	call        *syntax.CallExpr
	inLoop      bool
	outermost   bool // only ; && and || lie between it and the whole line
	afterOneOff bool // an earlier command would fail, or do harm, if it ran again
}

func (c Command) find() (at position, found bool) {
	file := parse(c.Line)
	if file == nil {
		return at, false
	}
	at.outermost = true
	syntax.Walk(file, func(node syntax.Node) bool {
		if node == nil || int(node.Pos().Offset()) > c.At {
			return false
		}
		if int(node.End().Offset()) <= c.At {
			at.afterOneOff = at.afterOneOff || isOneOff(node)
			return true
		}
		switch n := node.(type) {
		case *syntax.File, *syntax.Stmt:
		case *syntax.BinaryCmd:
			piped := (n.Op == syntax.Pipe || n.Op == syntax.PipeAll) && int(n.OpPos.Offset()) < c.At
			at.outermost = at.outermost && !piped
		case *syntax.CallExpr:
			if int(n.Pos().Offset()) == c.At {
				at.call = n
				return false
			}
		case *syntax.ForClause:
			at.inLoop, at.outermost = true, false
		default:
			at.outermost = false
		}
		return true
	})
	return at, at.call != nil && len(c.Words) > 0 && len(at.call.Args) == len(c.Words)
}

// isOneOff recognises what works only once, such as mkdir, and what would pile up, such as >>.
func isOneOff(node syntax.Node) bool {
	switch n := node.(type) {
	case *syntax.Redirect:
		return n.Op == syntax.AppOut
	case *syntax.CallExpr:
		if len(n.Args) == 0 {
			return false
		}
		lacks := func(flag string) bool {
			return !slices.ContainsFunc(n.Args, func(w *syntax.Word) bool { return strings.HasPrefix(w.Lit(), "-") && strings.Contains(w.Lit(), flag) })
		}
		name := n.Args[0].Lit()
		return name == "mv" || name == "mkdir" && lacks("p") || (name == "rm" || name == "ln") && lacks("f")
	}
	return false
}

// parse gives nil for what is not shell text.
func parse(text string) *syntax.File {
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		return nil
	}
	return file
}

package pipeline

import (
	"path"
	"regexp"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/lang"
	"glasslink/internal/view"
	"glasslink/internal/view/source"
	"glasslink/internal/workspace"
)

var (
	msgMore       = lang.M("%d more lines are not shown.", "另有 %d 行未显示。")
	msgHeader     = lang.M("%s: %d lines", "%s：%d 行")
	msgPredefined = lang.M("predefined", "预定义")
	msgDebugging  = lang.M("Show %d lines for debuggers", "显示供调试器使用的 %d 行")
	msgHide       = lang.M("Hide the lines for debuggers", "隐藏供调试器使用的行")
)

const (
	linesShown = 2000
	longest    = 512 << 10 // bytes of one listing, whose lines may be of any length
)

func sourceText(c *view.Context, f view.File) g.Node {
	if c.Tie != nil {
		return litText(c, f, c.Tie.Line.Index)
	}
	return litText(c, f)
}

func litText(c *view.Context, f view.File, lit ...int) g.Node {
	f.Data = f.Data[:min(len(f.Data), longest)]
	listing, more := source.LitListing(c, f, linesShown, lit)
	return g.Group{listing, g.If(more > 0, h.P(h.Class("muted"), c.T(msgMore, more)))}
}

// excerpt shows some of a file's lines, without numbers.
func excerpt(c *view.Context, name string, lines []string, lit ...int) g.Node {
	return h.Div(h.Class("excerpt"), litText(c, view.File{Name: name, Data: []byte(strings.Join(lines, "\n"))}, lit...))
}

// A passage is lines of a .i file that are all the student's, or all the system's.
type passage struct {
	system bool
	header string // the first system header in it
	lines  []string
}

// lineMarker is the preprocessor's `# 1 "/usr/include/stdio.h" 1 3 4`. The flag 1 means that the file begins here.
var lineMarker = regexp.MustCompile(`^# \d+ "(.*)"( 1)?`)

// passages splits a .i file by the paths in its line markers. The markers' flag for system headers would
// not do, because it is also set where one of their macros, such as NULL, was expanded in the student's own
// line.
func passages(text string) (all []passage) {
	system := false
	for line := range strings.Lines(text) {
		var entered string
		if marker := lineMarker.FindStringSubmatch(line); marker != nil {
			file := marker[1]
			system = strings.HasPrefix(file, "<") || path.IsAbs(file) && !strings.HasPrefix(file, workspace.DefaultHome)
			if marker[2] != "" && path.Base(file) != "stdc-predef.h" {
				entered = path.Base(file)
			}
		}
		if len(all) == 0 || all[len(all)-1].system != system {
			all = append(all, passage{system: system})
		}
		last := &all[len(all)-1]
		last.lines = append(last.lines, strings.TrimSuffix(line, "\n"))
		if system && last.header == "" {
			last.header = entered
		}
	}
	return all
}

const passagesShown = 200

func preprocessed(c *view.Context, f view.File) g.Node {
	var nodes g.Group
	hidden := 0
	for i, p := range passages(string(f.Data)) {
		lines := func() g.Node { return excerpt(c, "a.i", p.lines) }
		switch {
		case i >= passagesShown:
			hidden += len(p.lines)
		case !p.system:
			nodes = append(nodes, lines())
		default:
			name := "<" + p.header + ">"
			if p.header == "" {
				name = c.S(msgPredefined)
			}
			nodes = append(nodes, c.Fold(f.Name+strconv.Itoa(i), false, h.Span(h.Class("header"), c.T(msgHeader, name, len(p.lines))), lines))
		}
	}
	return append(nodes, g.If(hidden > 0, h.P(h.Class("muted"), c.T(msgMore, hidden))))
}

var (
	sectionChange = regexp.MustCompile(`^\s*\.(text|data|bss|section)\b\s*(\.debug_)?`)
	// forDebuggers matches call frame and line information, and the labels that only they use.
	forDebuggers = regexp.MustCompile(`^\s*\.(cfi_\w+|loc|file \d)\b|^\.L(FB|FE|VL|VU|BB|BE|BI|text|etext)\d+:`)
)

// essentials leaves out of gcc's assembly what is there only for debuggers and unwinders.
func essentials(lines []string) (filtered []string) {
	inDebugSection := false
	for _, line := range lines {
		if change := sectionChange.FindStringSubmatch(line); change != nil {
			inDebugSection = change[2] != ""
		}
		if !inDebugSection && !forDebuggers.MatchString(line) {
			filtered = append(filtered, line)
		}
	}
	return filtered
}

func assembly(c *view.Context, f view.File) g.Node {
	key := view.NewKey[string]("whole-assembly")
	all := strings.Split(strings.TrimSuffix(string(f.Data), "\n"), "\n")
	shown := essentials(all)
	hidden := len(all) - len(shown)
	toggle := c.Jump(view.Set(key.To("yes")), c.T(msgDebugging, hidden))
	if key.Get(c) != "" {
		shown, toggle = all, c.Jump(view.Set(key.Unset()), c.T(msgHide))
	}
	return g.Group{h.Div(h.Class("assembly"), excerpt(c, f.Name, shown, compiledFrom(c.Tie, all, shown)...)), g.If(hidden > 0, h.P(h.Class("toggle"), toggle))}
}

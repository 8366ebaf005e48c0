// Package lesson reads a lesson's Markdown into steps.
// docs/teachers.md describes the format.
package lesson

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	extended "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// A Step is one page of a lesson: what follows a "##" heading.
type Step struct {
	Title    string
	Commands []Command
	Pointers []Pointer
	// NeedsPack says that the step's commands need the compiler, or something else of a toolchain pack.
	NeedsPack bool

	// Question is the blocks before the step's rule ("---"), and Answer those after it. Their text is in Source.
	Question, Answer []ast.Node
	Source           []byte
}

// A Command is a "$" line of a console block, and what must come of it.
type Command struct {
	Line   string
	Prints []string // each is somewhere in its output
	Status int
}

// Parse cuts a lesson into its steps. Anything before the first heading belongs to the first step.
func Parse(markdown string) []Step {
	// Text pasted from a web page has no-break spaces, which neither Markdown nor a shell takes for blanks.
	source := []byte(strings.NewReplacer("\uFEFF", "", "\r\n", "\n", "\r", "\n", "\u00A0", " ").Replace(markdown))
	document := parser.NewParser(
		parser.WithBlockParsers(parser.DefaultBlockParsers()...),
		parser.WithInlineParsers(append(parser.DefaultInlineParsers(), util.Prioritized(extension.NewTaskCheckBoxParser(), 0))...),
		parser.WithParagraphTransformers(append(parser.DefaultParagraphTransformers(), util.Prioritized(extension.NewTableParagraphTransformer(), 200))...),
	).Parse(text.NewReader(source))

	var steps []Step
	answering := false
	for block := document.FirstChild(); block != nil; block = block.NextSibling() {
		heading, _ := block.(*ast.Heading)
		// "---" straight under a paragraph is Markdown's other way to write a heading. Here it is meant as the rule.
		underlined := heading != nil && heading.Level == 2 && IsUnderlined(heading, source)
		begins := heading != nil && heading.Level == 2 && !underlined
		if len(steps) == 0 || begins && steps[len(steps)-1].Title != "" {
			steps, answering = append(steps, Step{Source: source}), false
		}
		switch step := &steps[len(steps)-1]; {
		case begins:
			step.Title = plainText(block, source)
		case block.Kind() == ast.KindThematicBreak:
			answering = true
		case answering:
			step.Answer = append(step.Answer, block)
		default:
			step.Question, answering = append(step.Question, block), underlined
		}
	}
	for i := range steps {
		steps[i].collect()
	}
	return steps
}

// IsUnderlined tells a heading that has a line under it from one that begins with "#".
func IsUnderlined(heading *ast.Heading, source []byte) bool {
	if heading.Lines().Len() == 0 {
		return false
	}
	before := strings.TrimRight(string(source[:heading.Lines().At(0).Start]), " \t")
	return !strings.HasSuffix(before, "#")
}

// visit calls f for each node in and below some blocks.
func visit(f func(ast.Node), blocks ...ast.Node) {
	for _, block := range blocks {
		f(block)
		for child := block.FirstChild(); child != nil; child = child.NextSibling() {
			visit(f, child)
		}
	}
}

func (s *Step) visit(f func(ast.Node)) {
	visit(f, s.Question...)
	visit(f, s.Answer...)
}

func (s *Step) collect() {
	s.visit(func(node ast.Node) {
		s.Commands = append(s.Commands, s.CommandsIn(node)...)
		if pointer, ok := PointerOf(node); ok {
			pointer.After = len(s.Commands)
			s.Pointers = append(s.Pointers, pointer)
		}
	})
}

var statusLine = regexp.MustCompile(`^\[(\d+)\]$`)

// CommandsIn reads a console block, and gives nothing for any other node.
func (s *Step) CommandsIn(node ast.Node) []Command {
	block, ok := node.(*ast.FencedCodeBlock)
	if !ok || string(block.Language(s.Source)) != "console" {
		return nil
	}
	var commands []Command
	for line := range strings.Lines(string(block.Lines().Value(s.Source))) {
		line = strings.TrimSpace(line)
		if typed, ok := strings.CutPrefix(line, "$"); ok {
			commands = append(commands, Command{Line: strings.TrimSpace(typed)})
		} else if last := len(commands) - 1; last < 0 || line == "" {
			continue
		} else if status := statusLine.FindStringSubmatch(line); status != nil {
			commands[last].Status, _ = strconv.Atoi(status[1])
		} else {
			commands[last].Prints = append(commands[last].Prints, line)
		}
	}
	return commands
}

// Trial is the question's last command, which shows the answer when it has run, or "".
func (s *Step) Trial() (line string) {
	visit(func(node ast.Node) {
		for _, command := range s.CommandsIn(node) {
			line = command.Line
		}
	}, s.Question...)
	return line
}

// IsAnsweredBy reports whether running a line is the try that the step's question asks for.
func (s *Step) IsAnsweredBy(line string) bool { return line != "" && line == s.Trial() }

// CheckBox is the box of a list item that is one choice of a prediction, or nil.
func CheckBox(item ast.Node) *extended.TaskCheckBox {
	if item == nil || item.Kind() != ast.KindListItem || item.FirstChild() == nil {
		return nil
	}
	box, _ := item.FirstChild().FirstChild().(*extended.TaskCheckBox)
	return box
}

func plainText(node ast.Node, source []byte) string {
	var all strings.Builder
	visit(func(node ast.Node) {
		if t, ok := node.(*ast.Text); ok {
			all.Write(t.Value(source))
		}
	}, node)
	return all.String()
}

// Name is how a message refers to the step with an index.
func (s *Step) Name(index int) string { return cmp.Or(s.Title, fmt.Sprint(index+1)) }

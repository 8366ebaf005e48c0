// Package lesson reads a lesson's Markdown into steps. docs/teachers.md describes the format.
package lesson

import (
	"bytes"
	"cmp"
	"fmt"

	"github.com/yuin/goldmark/ast"
)

// A Step is one page of a lesson: what follows a "##" heading.
type Step struct {
	Title    string
	Commands []Command
	Pointers []Pointer
	Figures  []Figure
	Terms    []string // the IDs of the glossary's entries that it links to
	// Predictions holds the choices of each prediction.
	Predictions [][]Choice
	// NeedsPack says that some of the step needs the compiler or another part of a toolchain pack:
	// everything from the first block that is marked "console pack".
	NeedsPack bool

	// Question is the blocks before the step's rule ("---"), and Answer those after it. Their text is in Source.
	Question, Answer []ast.Node
	Source           []byte

	commandsIn map[ast.Node][]Command
	pointerIn  map[ast.Node]Pointer
	figureIn   map[ast.Node]Figure
}

// Parse cuts a lesson into its steps. Anything before the first heading belongs to the first step.
func Parse(markdown string) []Step {
	document, source := readMarkdown(markdown)
	var steps []Step
	answering := false
	for block := document.FirstChild(); block != nil; block = block.NextSibling() {
		heading, _ := block.(*ast.Heading)
		// "---" straight under a paragraph is Markdown's other way to write a heading. Here it is meant as the rule.
		underlined := heading != nil && heading.Level == 2 && IsUnderlined(heading, source)
		begins := heading != nil && heading.Level == 2 && !underlined
		if len(steps) == 0 || begins && steps[len(steps)-1].Title != "" {
			steps = append(steps, Step{Source: source})
		}
		switch step := &steps[len(steps)-1]; {
		case begins: // A rule above the first heading only sets off an introduction.
			step.Title, step.Question, step.Answer, answering = step.Text(block), append(step.Question, step.Answer...), nil, false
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
	return heading.Lines().Len() > 0 && !bytes.HasSuffix(bytes.TrimRight(source[:heading.Lines().At(0).Start], " \t"), []byte("#"))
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
	s.commandsIn, s.pointerIn, s.figureIn = map[ast.Node][]Command{}, map[ast.Node]Pointer{}, map[ast.Node]Figure{}
	afterMark := false
	s.visit(func(node ast.Node) {
		if is, marked := consoleBlock(node, s.Source); is {
			afterMark = afterMark || marked
			s.commandsIn[node] = readCommands(s.Text(node), afterMark)
			s.Commands, s.NeedsPack = append(s.Commands, s.commandsIn[node]...), s.NeedsPack || marked
		} else if pointer, ok := readPointer(node); ok {
			pointer.After, pointer.NeedsPack = len(s.Commands), afterMark || pointer.compiles()
			s.pointerIn[node] = pointer
			s.Pointers, s.NeedsPack = append(s.Pointers, pointer), s.NeedsPack || pointer.NeedsPack
		} else if figure, ok := s.readFigure(node); ok {
			figure.After, figure.NeedsPack = len(s.Commands), afterMark
			s.Figures = append(s.Figures, figure)
			if !figure.InText {
				s.figureIn[node.Parent()] = figure
			}
		} else if id, ok := TermIn(node); ok {
			s.Terms = append(s.Terms, id)
		} else if choices := ChoicesIn(node); choices != nil {
			s.Predictions = append(s.Predictions, choices)
		}
	})
}

// CommandsIn gives the commands of a console block, and nothing for any other node.
func (s *Step) CommandsIn(node ast.Node) []Command { return s.commandsIn[node] }

// PointerIn gives a link into a view, and reports whether the node is one.
func (s *Step) PointerIn(node ast.Node) (Pointer, bool) {
	pointer, ok := s.pointerIn[node]
	return pointer, ok
}

// Trial is the question's last command, which shows the answer when it has run. It is zero if there is none.
func (s *Step) Trial() (last Command) {
	visit(func(node ast.Node) {
		for _, command := range s.CommandsIn(node) {
			last = command
		}
	}, s.Question...)
	return last
}

// FirstSource names the first file that the question points to in the editor, or gives "".
func (s *Step) FirstSource() (name string) {
	visit(func(node ast.Node) {
		if pointer, ok := s.PointerIn(node); ok && pointer.View() == "source" {
			name = cmp.Or(name, pointer.argument("file"))
		}
	}, s.Question...)
	return name
}

// IsAnsweredBy reports whether a line is the command that the step's question asks the student to try.
func (s *Step) IsAnsweredBy(line string) bool { return line != "" && line == s.Trial().Line }

// Name is how a message refers to the step with an index.
func (s *Step) Name(index int) string { return cmp.Or(s.Title, fmt.Sprint(index+1)) }

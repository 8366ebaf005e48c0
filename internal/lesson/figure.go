package lesson

import (
	"strings"

	"github.com/yuin/goldmark/ast"
)

// A Figure is an image such as "figure:scan", which is drawn from the step's real files and link.
type Figure struct {
	Address   string   // what follows "figure:"
	Shows     []string // from the image's title: what the drawing must show
	After     int      // how many of the step's commands come before it
	NeedsPack bool
	// InText says that it shares its paragraph. That is a mistake, and only its caption is shown.
	InText bool
}

// readFigure reads an image that is a figure, and reports whether the node is one.
func (s *Step) readFigure(node ast.Node) (Figure, bool) {
	image, ok := node.(*ast.Image)
	if !ok {
		return Figure{}, false
	}
	address, ok := strings.CutPrefix(unescape(image.Destination), "figure:")
	around := node.Parent()
	isAlone := (around.Kind() == ast.KindParagraph || around.Kind() == ast.KindTextBlock) && checkBox(around.Parent()) == nil
	for other := around.FirstChild(); other != nil && isAlone; other = other.NextSibling() {
		isAlone = other == node || other.Kind() != ast.KindImage && strings.TrimSpace(s.Text(other)) == ""
	}
	return Figure{Address: address, Shows: quotations(image.Title), InText: !isAlone}, ok
}

// FigureIn gives the figure that a paragraph holds, and reports whether it holds one. The paragraph's text is the caption.
func (s *Step) FigureIn(paragraph ast.Node) (Figure, bool) {
	figure, ok := s.figureIn[paragraph]
	return figure, ok
}

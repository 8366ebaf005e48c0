package lesson

import (
	"strings"

	"github.com/yuin/goldmark/ast"
)

// A Pointer is a link from a lesson's prose into a view, such as "view:layout?symbol=main".
// It goes by names, so it still works when the student has changed the program.
type Pointer struct {
	Address string   // what follows "view:"
	Shows   []string // from the link's title: what the view must then show
	After   int      // how many of the step's commands come before it
}

// PointerOf reads a link into a view, and reports whether the node is one.
func PointerOf(node ast.Node) (Pointer, bool) {
	link, ok := node.(*ast.Link)
	if !ok {
		return Pointer{}, false
	}
	address, ok := strings.CutPrefix(string(link.Destination), "view:")
	return Pointer{Address: address, Shows: strings.FieldsFunc(string(link.Title), func(r rune) bool { return r == '|' })}, ok
}

// View is the ID of the view that the pointer leads into.
func (p Pointer) View() string {
	id, _, _ := strings.Cut(p.Address, "?")
	return id
}

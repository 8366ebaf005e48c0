package lesson

import (
	"net/url"
	"strings"

	"github.com/yuin/goldmark/ast"
)

// A Pointer is a link from a lesson's prose into a view, such as "view:layout?symbol=main".
// It goes by names, so it still works when the student has changed the program.
type Pointer struct {
	Address   string   // what follows "view:"
	Shows     []string // from the link's title: what the view must then show
	After     int      // how many of the step's commands come before it
	NeedsPack bool
}

// Destination gives the address that a link leads to.
func Destination(link *ast.Link) string { return unescape(link.Destination) }

// readPointer reads a link into a view, and reports whether the node is one.
func readPointer(node ast.Node) (Pointer, bool) {
	link, ok := node.(*ast.Link)
	if !ok {
		return Pointer{}, false
	}
	address, ok := strings.CutPrefix(Destination(link), "view:")
	return Pointer{Address: address, Shows: quotations(link.Title)}, ok
}

// quotations cuts the title of a link or an image into the texts that must be shown.
func quotations(title []byte) []string {
	return strings.FieldsFunc(unescape(title), func(r rune) bool { return r == '|' })
}

// TermIn gives the ID of the glossary's entry that a link such as "term:relocation" opens, and reports
// whether the node is one.
func TermIn(node ast.Node) (id string, is bool) {
	if link, ok := node.(*ast.Link); ok {
		return strings.CutPrefix(Destination(link), "term:")
	}
	return "", false
}

// View is the ID of the view that the pointer leads into.
func (p Pointer) View() string {
	id, _, _ := strings.Cut(p.Address, "?")
	return id
}

// compiles tells whether following the pointer runs the compiler.
func (p Pointer) compiles() bool { return p.argument("do") == "trace" }

func (p Pointer) argument(key string) string {
	_, query, _ := strings.Cut(p.Address, "?")
	args, _ := url.ParseQuery(query) // what cannot be read of it is left out
	return args.Get(key)
}

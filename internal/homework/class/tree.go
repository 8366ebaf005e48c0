package class

import (
	"iter"
	"slices"
	"strings"

	"glasslink/internal/homework"
)

// A kind is what a file turned out to be.
type kind int

const (
	other      kind = iota // nothing that the exercise asks for
	folder                 // or an archive that could be opened
	clutter                // hidden, or left by an operating system
	teachers               // the roster, the exercise or the originals
	document               // a PDF, a Word file or a picture: perhaps homework, but not in a form that can be marked
	unreadable             // perhaps homework, if it could be opened
	assignment             // a handout's note of whom it was made for
	answers
	handIn   // a file to hand in
	exported // a submission file
)

// A node is a file, a folder or an archive among what was collected.
type node struct {
	name     string
	parent   *node
	children []*node
	kind     kind
	label    label

	isArchive    bool
	why          *homework.Phrase // why the file cannot be marked
	exerciseName string           // the exercise's name for the file
	renamed      bool             // only its content says which file it is
	unchanged    bool             // it holds no work: it is as it was handed out to everyone
	claim        homework.Student // whose work it says that it is
	hasAnswers   bool             // the file has some answers among other text
	isObject     bool
	digest       uint64
	fingerprint  uint64 // the fingerprint that tells whose copy of a varied object it is, or 0
	read         func() ([]byte, error)
}

func (n *node) isWork() bool { return n.kind == answers || n.kind == handIn || n.kind == exported }

// isOperand tells whether the teacher named this node. The operands' parent is not a real folder.
func (n *node) isOperand() bool { return n.parent != nil && n.parent.parent == nil }

// path gives a node's path below an ancestor, or from its operand's name on if that is nil.
func (n *node) path(below *node) string {
	if n.parent == below || n.isOperand() || n == below {
		return n.name
	}
	return n.parent.path(below) + "/" + n.name
}

// leaves yields the files at or below a node.
func (n *node) leaves() iter.Seq[*node] {
	return func(yield func(*node) bool) { n.walk(yield) }
}

func (n *node) walk(yield func(*node) bool) bool {
	if n.kind != folder {
		return yield(n)
	}
	return !slices.ContainsFunc(n.children, func(child *node) bool { return !child.walk(yield) })
}

// listed gives the paths by which a teacher knows all that is at or below a node. An archive is one file.
func (n *node) listed() (paths []string) {
	if n.kind != folder || n.isArchive || len(n.children) == 0 {
		return []string{n.path(nil)}
	}
	for _, child := range n.children {
		paths = append(paths, child.listed()...)
	}
	return paths
}

// A treeBuilder adds nodes below one node, from their paths.
type treeBuilder struct {
	top     *node
	folders map[string]*node
}

const maxDepth = 40

// place gives a new node for a path. It gives nil for a folder, and for clutter, whose contents are not listed.
func (p *treeBuilder) place(path string) *node {
	names := slices.DeleteFunc(strings.Split(path, "/"), func(name string) bool { return name == "" || name == "." })
	if len(names) > maxDepth {
		names = append(names[:maxDepth:maxDepth], strings.Join(names[maxDepth:], "/"))
	}
	at := p.top
	for i, name := range names {
		if i == len(names)-1 && !strings.HasSuffix(path, "/") && !isClutter(name) {
			return at.add(name, other)
		}
		key := strings.Join(names[:i+1], "/")
		if p.folders[key] == nil {
			p.folders[key] = at.add(name, folder)
		}
		at = p.folders[key]
		if isClutter(name) {
			at.kind = clutter
			return nil
		}
	}
	return nil
}

func (n *node) add(name string, k kind) *node {
	child := &node{name: strings.Clone(name), parent: n, kind: k}
	n.children = append(n.children, child)
	return child
}

func (n *node) isBelow(ancestor *node) bool {
	return n.parent == ancestor || n.parent != nil && n.parent.isBelow(ancestor)
}

package tie

import (
	"bytes"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"glasslink/internal/origin"
	"glasslink/internal/view"
	"glasslink/linker/outline"
)

// largestOutlined is the size of the largest source whose names are followed.
const largestOutlined = 256 << 10

// IsCode tells whether a file's name is that of a source or a header.
func IsCode(name string) bool { return outline.IsSource(name) || outline.IsHeader(name) }

// DefinesMain tells whether a source defines main.
func DefinesMain(c *view.Context, f view.File) bool {
	if !outline.IsSource(f.Name) || !bytes.Contains(f.Data, []byte("main")) {
		return false
	}
	t := on(c).text(f.Name)
	return t != nil && slices.ContainsFunc(t.read().declarations, func(d declaration) bool { return d.Name == "main" && d.Is(outline.Defined) })
}

// A text is a source. Its outline is read when it is first needed, and so not at each key.
type text struct {
	view.File
	sum origin.Hash

	isRead       bool
	tokens       []outline.Token
	declarations []declaration
}

// A declaration is a function, a variable or a label. Its name is the token at, and it ends with the token last.
type declaration struct {
	outline.Declaration
	at, last int
}

func (d *declaration) hasBody() bool { return d.Last > 0 || d.Kind == outline.Label }

func newText(f view.File) *text { return &text{File: f, sum: origin.HashOf(f.Data)} }

func (t *text) isCompiled() bool { return outline.IsSource(t.Name) }

func (t *text) isAssembly() bool { return outline.IsAssembly(t.Name) }

func (t *text) read() *text {
	if t.isRead || len(t.Data) > largestOutlined {
		return t
	}
	t.isRead, t.tokens = true, outline.Tokens(t.Name, t.Data)
	for _, d := range outline.Read(t.Name, t.Data).Declarations {
		if at := t.nameToken(d); at >= 0 {
			t.declarations = append(t.declarations, declaration{d, at, max(d.Last, at)})
		}
	}
	for i := range t.declarations {
		if d := &t.declarations[i]; d.Kind == outline.Variable {
			d.last = t.endOfVariable(d.at)
		} else if d.Kind == outline.Label && i+1 < len(t.declarations) {
			d.last = t.endOfLabel(d.at, t.declarations[i+1].at)
		} else if d.Kind == outline.Label {
			d.last = t.endOfLabel(d.at, len(t.tokens))
		}
	}
	return t
}

// word gives a token's text, or "" outside the file.
func (t *text) word(i int) string {
	if i < 0 || i >= len(t.tokens) {
		return ""
	}
	return t.tokens[i].Text
}

func (t *text) isWord(i int) bool { return t.word(i) != "" && t.tokens[i].IsWord }

// isDisabled tells whether a token is under #if 0.
func (t *text) isDisabled(i int) bool { return t.word(i) != "" && t.tokens[i].Condition == "#if 0" }

// isAny tells whether a token is one of some words, which are parted by spaces.
func (t *text) isAny(i int, words string) bool {
	for word := range strings.FieldsSeq(words) {
		if word == t.word(i) {
			return true
		}
	}
	return false
}

// nameToken finds the token that names a function, a variable or a label, or gives -1.
func (t *text) nameToken(d outline.Declaration) int {
	const longestName = 64 // tokens, as in ns::Box<T, 4>::get
	if d.Kind == outline.Class || d.Kind == outline.Macro {
		return -1
	}
	if d.Kind == outline.Label {
		d.First, _ = t.onLine(d.Line)
	}
	for i, word := d.First, wordOf(d.Name); i < d.First+longestName; i++ {
		if t.word(i) == word && t.word(i+1) != "::" {
			return i
		}
	}
	return -1
}

func (t *text) endOfVariable(i int) int {
	for ; i+1 < len(t.tokens) && !t.isAny(i+1, "; , }"); i++ {
		if t.isAny(i+1, "( [ {") {
			i = t.partner(i+1, 1) - 1
		}
	}
	return i
}

// endOfLabel gives the last token before the next label or change of section.
func (t *text) endOfLabel(i, next int) int {
	for i+1 < next && !t.isAny(i+1, ".text .data .bss .section .pushsection .popsection .previous section .globl .global") {
		i++
	}
	return i
}

// partner finds the other bracket of a pair, going forward for a step of 1 and back for -1. If there is none,
// it gives the token at that end of the file.
func (t *text) partner(i, step int) int {
	for depth := 0; ; i += step {
		switch t.word(i) {
		case "(", "[", "{":
			depth++
		case ")", "]", "}":
			depth--
		}
		if depth == 0 || t.word(i+step) == "" {
			return i
		}
	}
}

// onLine gives the range of a line's tokens.
func (t *text) onLine(line int) (from, to int) {
	return sort.Search(len(t.tokens), func(i int) bool { return t.tokens[i].Line >= line }),
		sort.Search(len(t.tokens), func(i int) bool { return t.tokens[i].Line > line })
}

// wordAt finds the word that a cursor is in or just after, or gives -1.
func (t *text) wordAt(line, column int) int {
	from, to := t.onLine(line)
	for i := from; i < to; i++ {
		if token := t.tokens[i]; token.IsWord && token.Column <= column && column <= token.Column+utf8.RuneCountInString(token.Text) {
			return i
		}
	}
	return -1
}

func (t *text) find(wanted func(d *declaration) bool) *declaration {
	for i := range t.declarations {
		if wanted(&t.declarations[i]) {
			return &t.declarations[i]
		}
	}
	return nil
}

// around gives the declaration whose body or initialiser holds a token, or nil.
func (t *text) around(i int) *declaration {
	return t.find(func(d *declaration) bool { return d.at < i && i <= d.last })
}

// aroundLine gives a declaration that begins on a line or else covers it, or nil. A definition comes first.
func (t *text) aroundLine(line int) *declaration {
	covers := func(d *declaration) bool { return d.Line <= line && line <= t.tokens[d.last].Line }
	if d := t.find(func(d *declaration) bool { return covers(d) && d.Is(outline.Defined) }); d != nil {
		return d
	}
	return t.find(covers)
}

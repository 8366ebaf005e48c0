package lesson

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

var (
	// frontMatter is the settings that a site generator or a notes program keeps at the top of a file.
	frontMatter = regexp.MustCompile(`\A---[ \t]*\n[\w-]+:.*\n(?:(?:[\w-]+:|[ \t#]|- ).*\n|\n)*?---[ \t]*\n`)
	// tightHeading matches a heading with no ASCII space after "##", which is common in Chinese.
	tightHeading = regexp.MustCompile(`(?m)^(##+)(?:\x{3000}+|(\p{Han}))`)
	escape       = regexp.MustCompile(`\\[[:punct:]]|&#?[[:alnum:]]+;`)
)

// readMarkdown parses a file as people write and save it. The document's text is in source.
func readMarkdown(markdown string) (document ast.Node, source []byte) {
	// Text pasted from a web page has no-break spaces, which neither Markdown nor a shell takes for blanks.
	markdown = strings.NewReplacer("\uFEFF", "", "\r\n", "\n", "\r", "\n", "\u00A0", " ").Replace(markdown)
	source = []byte(tightHeading.ReplaceAllString(frontMatter.ReplaceAllString(markdown, ""), "$1 $2"))
	return parser.NewParser(
		parser.WithBlockParsers(parser.DefaultBlockParsers()...),
		parser.WithInlineParsers(append(parser.DefaultInlineParsers(),
			util.Prioritized(extension.NewTaskCheckBoxParser(), 0), util.Prioritized(asterisks{parser.NewEmphasisParser()}, 0))...),
		parser.WithParagraphTransformers(append(parser.DefaultParagraphTransformers(), util.Prioritized(extension.NewTableParagraphTransformer(), 200))...),
		parser.WithASTTransformers(util.Prioritized(extension.NewTableASTTransformer(), 0)),
	).Parse(text.NewReader(source)), source
}

// asterisks reads emphasis in Chinese. CommonMark wants a space outside the asterisks when there is
// punctuation inside them, and Chinese has no spaces: "**注意：**这里" would not be bold.
type asterisks struct{ parser.InlineParser }

func (asterisks) Trigger() []byte { return []byte{'*'} }

func (a asterisks) Parse(parent ast.Node, block text.Reader, context parser.Context) ast.Node {
	before := block.PrecendingCharacter()
	node := a.InlineParser.Parse(parent, block, context)
	rest, _ := block.PeekLine()
	after, size := utf8.DecodeRune(rest)
	if run, ok := node.(*parser.Delimiter); ok && (isChinese(before) || isChinese(after)) {
		run.CanOpen, run.CanClose = size > 0 && !unicode.IsSpace(after), !unicode.IsSpace(before)
	}
	return node
}

// isChinese tells whether r is a Chinese character or a full-width punctuation mark.
func isChinese(r rune) bool {
	return unicode.Is(unicode.Han, r) || '、' <= r && r <= '〿' || '！' <= r && r <= '～'
}

// unescape resolves backslashes and entities in one pass, so that "&amp;lt;" gives "&lt;".
func unescape(written []byte) string {
	return string(escape.ReplaceAllFunc(written, func(found []byte) []byte {
		switch {
		case found[0] == '\\':
			return found[1:]
		case found[1] == '#':
			return util.ResolveNumericReferences(found)
		}
		return util.ResolveEntityNames(found)
	}))
}

// Text gives the words in and below a node. A lesson may come from anyone, so its HTML is treated as plain
// text, except that HTML comments are left out.
func (s *Step) Text(node ast.Node) string {
	var all strings.Builder
	visit(func(node ast.Node) {
		switch node := node.(type) {
		case *ast.Text:
			all.WriteString(s.run(node))
		case *ast.AutoLink:
			all.Write(node.Label(s.Source))
		case *ast.RawHTML:
			all.WriteString(uncommented(node.Segments.Value(s.Source)))
		case *ast.HTMLBlock:
			lines := node.Lines().Value(s.Source)
			if node.HasClosure() {
				lines = slices.Concat(lines, node.ClosureLine.Value(s.Source))
			}
			all.WriteString(uncommented(lines))
		case *ast.CodeBlock, *ast.FencedCodeBlock:
			all.Write(node.Lines().Value(s.Source))
		}
	}, node)
	return all.String()
}

// run gives a run of text, with a space if its line is wrapped there.
func (s *Step) run(node *ast.Text) string {
	words := string(node.Value(s.Source))
	if !node.IsRaw() {
		words = unescape(node.Value(s.Source))
	}
	// Chinese has no spaces, so a line that is wrapped in the file must not gain one.
	last, _ := utf8.DecodeLastRune(bytes.TrimRight(s.Source[:node.Segment.Stop], "*_ "))
	if node.SoftLineBreak() && !isChinese(last) && last != '”' {
		words += " "
	}
	return words
}

var comment = regexp.MustCompile(`(?s)<!--.*?-->`)

func uncommented(html []byte) string { return string(comment.ReplaceAll(html, nil)) }

package outline

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"glasslink/linker/internal/ondemand"
)

// A Token is a word, a literal or a piece of punctuation. Comments and the C preprocessor's lines have none.
type Token struct {
	Text         string
	Line, Column int // both count from 1, and Column in characters
	IsWord       bool
	Condition    string // the innermost #if around it, or "". It is not given for assembly.
}

// Tokens gives the tokens of a file, to which its Declarations refer.
func Tokens(name string, data []byte) (all []Token) {
	text := plain(data)
	if IsAssembly(name) {
		return assemblyTokens(text)
	}
	for _, t := range tokenise(text, &File{}) {
		all = append(all, Token{t.text, t.line, t.column, t.isWord, t.condition})
	}
	return all
}

// assemblyToken matches a comment, and otherwise a string, a register, a number or a name.
var assemblyToken = ondemand.Regexp(`(#.*|//.*)|"(?:\\.|[^"\\])*"|%?[\w.][\w.$]*`)

func assemblyTokens(text string) (all []Token) {
	number := 0
	for line := range strings.Lines(withoutBlockComments(text)) {
		number++
		column, done := 1, 0
		for _, at := range assemblyToken().FindAllStringSubmatchIndex(line, maxStatement) {
			column, done = column+utf8.RuneCountInString(line[done:at[0]]), at[0]
			if first := rune(line[at[0]]); at[2] < 0 {
				all = append(all, Token{line[at[0]:at[1]], number, column, unicode.IsLetter(first) || first == '_', ""})
			}
		}
	}
	return all
}

// withoutBlockComments blanks out each comment, so that what follows it keeps its line and column.
func withoutBlockComments(text string) string {
	return blockComment().ReplaceAllStringFunc(text, func(comment string) string {
		return strings.Map(func(r rune) rune {
			if r == '\n' {
				return r
			}
			return ' '
		}, comment)
	})
}

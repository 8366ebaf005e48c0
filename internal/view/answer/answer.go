// Package answer puts the answers of package ask into words, for the terminal and the page alike, and into JSON.
//
// An answer is a list of Blocks. Text draws them for a terminal, and the page draws the same ones as HTML.
package answer

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"glasslink/internal/ask"
	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/linker/graph"
)

// A Block is some sentences, and the table that they introduce. Either may be missing.
type Block struct {
	Sentences []Phrase
	Columns   []Column
	Rows      [][]any // each cell is as an argument of a Phrase, or nil
}

// A Column has a heading only if the table needs them.
type Column struct {
	Heading  lang.Message
	IsNumber bool
}

// A Phrase is a message whose arguments are all for %s. Each is a Named, a Code, an ask.Line, a number, a Message,
// another Phrase or a string.
type Phrase struct {
	Message lang.Message
	Args    []any
}

// Say makes a phrase.
func Say(m lang.Message, args ...any) Phrase { return Phrase{m, args} }

// Named is a thing of some link. The page lets it be selected.
type Named struct {
	Link *ask.Link
	ask.Thing
}

// Code is a name that is no one thing's, such as a template's.
type Code string

// Parts splits an argument into printable strings, Nameds, Codes and known ask.Lines, in one language.
func Parts(l lang.Lang, arg any) (parts []any) {
	switch arg := arg.(type) {
	case nil:
		return nil
	case Named, Code:
		return []any{arg}
	case ask.Line:
		if arg.Number == 0 {
			return nil
		}
		return []any{arg}
	case lang.Message:
		return []any{arg.In(l)}
	case int:
		return []any{display.Grouped(arg)}
	case uint64:
		return []any{display.Grouped(arg)}
	case Phrase:
		// Only the message's own text is split, so nothing in an argument can pass for a marker.
		markers := make([]any, len(arg.Args))
		for i := range markers {
			markers[i] = "\x00" + strconv.Itoa(i) + "\x00"
		}
		for i, piece := range strings.Split(arg.Message.In(l, markers...), "\x00") {
			if n, _ := strconv.Atoi(piece); i%2 == 1 {
				parts = append(parts, Parts(l, arg.Args[n])...)
			} else if piece != "" {
				parts = append(parts, withoutSpaceAfterBracket(parts, piece))
			}
		}
		return parts
	}
	return []any{display.Printable(fmt.Sprint(arg))}
}

// withoutSpaceAfterBracket drops the space that sets a name apart from Chinese, if a full-width bracket already does.
func withoutSpaceAfterBracket(before []any, text string) string {
	rest := strings.TrimPrefix(text, " ")
	if next, _ := utf8.DecodeRuneInString(rest); len(before) > 0 && before[len(before)-1] == "）" && unicode.Is(unicode.Han, next) {
		return rest
	}
	return text
}

// A Teller words the answers about one link.
type Teller struct {
	*ask.Link
	// All is set if no list is to be cut short for the sake of a screenful.
	All bool
}

// Named makes an argument of a thing.
func (t Teller) Named(thing ask.Thing) Named { return Named{t.Link, thing} }

var msgTheLinker = lang.M("the linker", "链接器")

// File makes an argument of a file, or of the linker for None.
func (t Teller) File(id graph.FileID) any {
	if id == graph.None {
		return msgTheLinker
	}
	return t.Named(ask.OfFile(id))
}

func (t Teller) symbol(id graph.SymbolID) Named { return t.Named(ask.OfSymbol(id)) }

var (
	msgOneByte = lang.M("1 byte", "1 字节")
	msgBytes   = lang.M("%s bytes", "%s 字节")
	msgAndMore = lang.M("… and %s more, which --all lists", "……还有 %s 项，可用 --all 列出")
	msgSkipped = lang.M("… %s steps, which --all lists", "……中间 %s 步，可用 --all 列出")
	msgAt      = lang.M("%s at %s", "%s（%s）")
)

// Bytes words a size.
func Bytes(n uint64) Phrase {
	if n == 1 {
		return Say(msgOneByte)
	}
	return Say(msgBytes, n)
}

// At adds a source line to something, if it is known.
func At(what any, line ask.Line) any {
	if line.Number == 0 {
		return what
	}
	return Say(msgAt, what, line)
}

// Paragraph makes a block with no table.
func Paragraph(sentences ...Phrase) Block { return Block{Sentences: sentences} }

// FirstRows keeps the start of a table, and says how much is left out. A row of one cell spans the table.
func (t Teller) FirstRows(rows [][]any, most int) [][]any {
	if t.All || len(rows) <= most {
		return rows
	}
	return append(rows[:most-1:most-1], []any{Say(msgAndMore, len(rows)-most+1)})
}

// outerRows keeps both ends of a table.
func (t Teller) outerRows(rows [][]any, most int) [][]any {
	if t.All || len(rows) <= most {
		return rows
	}
	first := most / 2
	return append(append(rows[:first:first], []any{Say(msgSkipped, len(rows)-most+1)}), rows[len(rows)-(most-1-first):]...)
}

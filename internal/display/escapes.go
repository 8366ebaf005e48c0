package display

import (
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"
)

// This file reads the escape sequences of ECMA-48 in what a program prints.

const escape = 0x1b

// longestSequence bounds what a sequence that is never finished can swallow.
const longestSequence = 1024

// sequenceLength measures the escape sequence that text starts with, or gives 0 if more of it may follow.
func sequenceLength(text string) int {
	if len(text) < 2 {
		return 0
	}
	isString, isControl := strings.IndexByte("]PX^_", text[1]) >= 0, text[1] == '['
	for i := 1; i < len(text); i++ {
		switch c := text[i]; {
		case i == 1 && (isString || isControl):
		case isString && c == '\a':
			return i + 1
		case c == escape || c == '\n' || i >= longestSequence && utf8.RuneStart(c): // a string's terminator is a sequence itself
			return i
		case isString:
		case c < ' ' || c > '~':
			return i
		case c >= '@' || c >= '0' && !isControl:
			return i + 1
		}
	}
	return 0
}

// nextPiece splits off one escape sequence, one control character that a terminal acts on, or the text up
// to the next of those. The piece is empty if text is only the start of a sequence.
func nextPiece(text string) (piece, rest string) {
	end := strings.IndexAny(text, "\x1b\a\b\t\n\r")
	switch {
	case end < 0:
		end = len(text)
	case text[0] == escape:
		end = sequenceLength(text)
	case end == 0:
		end = 1
	}
	return text[:end], text[end:]
}

// drawingSequence matches the sequences that set colours, move the cursor or erase. Their numbers are
// short, since a terminal may repeat its work that many times.
var drawingSequence = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\x1b(?:[78]|\[\d{0,3}(?:[;:]\d{0,3})*[@A-HJ-MPSTXdfmsu])$`)
})

// Drawable makes a program's output safe for a terminal. It keeps the sequences that only draw, and drops
// the others: titles, links, the clipboard, modes, and questions that a terminal would answer. The text
// between them is made Printable. unfinished is the start of a sequence or of a character at the end of
// output, to be put before the output that follows.
func Drawable(output string) (drawable, unfinished string) {
	var out strings.Builder
	for output != "" {
		piece, rest := nextPiece(output)
		switch {
		case piece == "":
			return out.String(), rest
		case piece == "\a":
		case piece[0] == escape:
			if drawingSequence().MatchString(piece) {
				out.WriteString(piece)
			}
		case strings.Contains("\b\t\n\r", piece[:1]):
			out.WriteString(piece)
		case rest == "":
			whole := wholeCharacters(piece)
			return out.String() + Printable(piece[:whole]), piece[whole:]
		default:
			out.WriteString(Printable(piece))
		}
		output = rest
	}
	return out.String(), ""
}

// wholeCharacters is the length of text without a last character that is cut short.
func wholeCharacters(text string) int {
	for i := max(len(text)-utf8.UTFMax+1, 0); i < len(text); i++ {
		if !utf8.FullRuneInString(text[i:]) {
			return i
		}
	}
	return len(text)
}

// Unescaped gives a program's output as lines of plain text. Escape sequences are removed, and a line that
// the program went back over, as a progress bar does, is given as it was left.
func Unescaped(output string) string {
	if !strings.ContainsAny(output, "\x1b\a\b\r") {
		return output
	}
	var out strings.Builder
	var line []string // a character each, or a byte that is not UTF-8
	column := 0
	for piece, rest := nextPiece(output); piece != ""; piece, rest = nextPiece(rest) {
		switch {
		case piece == "\n":
			out.WriteString(strings.Join(line, "") + "\n")
			line, column = line[:0], 0
		case piece == "\r":
			column = 0
		case piece == "\b":
			column = max(column-1, 0)
		case piece == "\x1b[K" || piece == "\x1b[0K":
			line = line[:column]
		case piece == "\x1b[2K":
			line, column = line[:0], 0
		case piece[0] != escape && piece != "\a":
			for character := range strings.SplitSeq(piece, "") {
				if column == len(line) {
					line = append(line, "")
				}
				line[column] = character
				column++
			}
		}
	}
	return out.String() + strings.Join(line, "")
}

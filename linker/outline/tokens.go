package outline

import (
	"bytes"
	"strings"
	"text/scanner"
	"unicode"
)

// A token is a word, a literal, "::" or one character of punctuation.
type token struct {
	text      string
	index     int // among the file's tokens
	line      int
	column    int
	isWord    bool
	condition string
}

// tokenise splits a source into tokens. It takes out the preprocessor's lines, and adds what they include
// and define to file.
func tokenise(text string, file *File) (tokens []token) {
	var s scanner.Scanner
	s.Init(strings.NewReader(text))
	s.Mode = scanner.ScanIdents | scanner.ScanChars | scanner.ScanStrings | scanner.ScanComments | scanner.SkipComments
	s.Error = func(*scanner.Scanner, string) {} // the scanner is Go's, and objects to some of C's literals
	directives := preprocessor{file: file}
	for kind := s.Scan(); kind != scanner.EOF; kind = s.Scan() {
		t := token{s.TokenText(), len(tokens), s.Line, s.Column, kind == scanner.Ident, directives.condition()}
		switch {
		case kind == '#':
			directives.follow("#", restOfLine(&s), t.line)
			continue
		case kind == ':' && s.Peek() == ':':
			s.Next()
			t.text = "::"
		case kind == scanner.Ident && s.Peek() == '"' && strings.HasSuffix(t.text, "R"):
			skipRawString(&s)
			t.text, t.isWord = `""`, false
		case unicode.IsDigit(kind):
			for next := s.Peek(); next == '\'' || next == '.' || unicode.IsLetter(next) || unicode.IsDigit(next); next = s.Peek() {
				t.text += string(s.Next())
			}
		}
		if directives.admits(t.text) {
			tokens = append(tokens, t)
		}
	}
	return tokens
}

// restOfLine reads a directive. It goes on past a backslash at a line's end, and to the end of a comment.
func restOfLine(s *scanner.Scanner) string {
	var line []byte
	inComment := false
	for next := s.Next(); next != scanner.EOF; next = s.Next() {
		if next == '\n' && !inComment && !bytes.HasSuffix(bytes.TrimRight(line, " "), []byte(`\`)) {
			break
		}
		line = append(line, string(next)...)
		inComment = bytes.HasSuffix(line, []byte("/*")) || inComment && !bytes.HasSuffix(line, []byte("*/"))
	}
	text, _, _ := strings.Cut(string(line), "/*")
	text, _, _ = strings.Cut(text, "//")
	return strings.Join(strings.Fields(text), " ")
}

// skipRawString reads the rest of R"delimiter(text)delimiter".
func skipRawString(s *scanner.Scanner) {
	var text, ending []byte
	for next := s.Next(); next != scanner.EOF; next = s.Next() {
		if next == '(' && ending == nil {
			ending = []byte(")" + string(text[1:]) + `"`)
		}
		text = append(text, string(next)...)
		if ending != nil && bytes.HasSuffix(text, ending) {
			return
		}
	}
}

// A run is some tokens in a row.
type run []token

// at gives a token's text, or "" outside the run.
func (r run) at(i int) string {
	if i < 0 || i >= len(r) {
		return ""
	}
	return r[i].text
}

var closers = map[string]string{"(": ")", "[": "]", "{": "}", "<": ">"}

// closing finds the bracket that closes the one at i. It gives the last token if none does.
func (r run) closing(i int) int {
	opener, closer, depth := r[i].text, closers[r[i].text], 0
	for ; i < len(r); i++ {
		if r[i].text == opener {
			depth++
		} else if r[i].text == closer {
			depth--
		}
		if depth == 0 {
			return i
		}
	}
	return len(r) - 1
}

// opens tells whether the token at i opens brackets. A < does so only after a name.
func (r run) opens(i int) bool {
	if r[i].text == "<" {
		return i > 0 && r[i-1].isWord && r[i-1].text != "operator"
	}
	return closers[r[i].text] != ""
}

// find gives the index of the first of some tokens outside all brackets, or -1.
func (r run) find(texts ...string) int {
	for i := 0; i < len(r); i++ {
		for _, text := range texts {
			if r[i].text == text {
				return i
			}
		}
		if r.opens(i) {
			i = r.closing(i)
		}
	}
	return -1
}

func (r run) has(texts ...string) bool { return r.find(texts...) >= 0 }

// split cuts the run at each comma outside brackets.
func (r run) split() (parts []run) {
	for comma := r.find(","); comma >= 0; comma = r.find(",") {
		parts, r = append(parts, r[:comma]), r[comma+1:]
	}
	return append(parts, r)
}

// String joins the tokens, with a space only between words and after a comma.
func (r run) String() string {
	var text strings.Builder
	for i, t := range r {
		if i > 0 && (t.isWord && r[i-1].isWord || r[i-1].text == ",") {
			text.WriteByte(' ')
		}
		text.WriteString(t.text)
	}
	return text.String()
}

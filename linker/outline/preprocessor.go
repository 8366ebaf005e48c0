package outline

import (
	"strings"
	"unicode"
)

// preprocessor follows the directives of one file.
type preprocessor struct {
	file     *File
	open     []conditional
	previous string // the last directive
	depth    int    // of braces
}

// A conditional is an #if whose #endif has not come yet.
type conditional struct {
	text    string // for an include guard, which is no condition, that of the one around it
	depth   int    // of braces, at the #if
	ignored bool
}

func (p *preprocessor) innermost() conditional {
	if len(p.open) == 0 {
		return conditional{}
	}
	return p.open[len(p.open)-1]
}

func (p *preprocessor) condition() string { return p.innermost().text }

// admits tells whether a token is to be read. Every arm of an #if is read, unless an earlier arm left a brace
// open: the next would open it again.
func (p *preprocessor) admits(token string) bool {
	switch {
	case p.innermost().ignored:
		return false
	case token == "{":
		p.depth++
	case token == "}":
		p.depth--
	}
	return true
}

// follow takes a directive without the mark that it starts with.
func (p *preprocessor) follow(mark, directive string, line int) {
	keyword, rest := splitWord(directive)
	last := len(p.open) - 1
	switch {
	case keyword == "include":
		p.file.Includes = append(p.file.Includes, strings.Trim(rest, `"<>`))
	case keyword == "define":
		name, replacement := splitWord(rest)
		if last >= 0 && (p.previous == "ifndef "+name || p.previous == "if !defined("+name+")") {
			p.open[last].text = ""
			if last > 0 {
				p.open[last].text = p.open[last-1].text
			}
		}
		p.file.Declarations = append(p.file.Declarations, Declaration{Kind: Macro, Name: name, Replacement: replacement, Line: line, Condition: p.condition()})
	case strings.HasPrefix(keyword, "if"):
		p.open = append(p.open, conditional{mark + directive, p.depth, p.innermost().ignored})
	case last < 0:
	case strings.HasPrefix(keyword, "el"):
		arm := &p.open[last]
		first, _, _ := strings.Cut(arm.text, " … ")
		arm.text, arm.ignored = first+" … "+mark+directive, arm.ignored || p.depth != arm.depth
	case keyword == "endif":
		p.open = p.open[:last]
	}
	p.previous = directive
}

func splitWord(text string) (word, rest string) {
	rest = strings.TrimLeftFunc(text, func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) })
	return text[:len(text)-len(rest)], strings.TrimSpace(rest)
}

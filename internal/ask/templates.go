package ask

import (
	"strings"

	"github.com/ianlancetaylor/demangle"

	"glasslink/internal/objfile"
)

// templateOf names the template that a symbol is an instance of, as in std::vector<>::push_back, or gives "".
func templateOf(symbol string) string {
	// A list of template arguments is mangled as I…E, and Rust's older scheme writes "<" as $LT$.
	if !isMangled(symbol) || !strings.Contains(symbol, "I") && !strings.Contains(symbol, "$LT$") {
		return ""
	}
	if name := emptied(objfile.SourceSpelling(symbol, demangle.NoParams, demangle.NoClones)); strings.Contains(name, "<>") {
		return name
	}
	return ""
}

// emptied takes out what is between a name's brackets: template arguments, and the parameters of a function that it is inside.
// It keeps Rust's <Type as Trait> and <impl Type>, which say whose method it is.
func emptied(name string) string {
	var bare strings.Builder
	depth := 0
	for len(name) > 0 {
		token := tokenAt(name)
		name = name[len(token):]
		switch {
		case token == "<" && depth == 0 && (bare.Len() == 0 || strings.HasPrefix(name, "impl ")):
			bare.WriteString(token)
		case token == "<" || token == "(":
			if depth == 0 {
				bare.WriteString(map[string]string{"<": "<>", "(": "()"}[token])
			}
			depth++
		case depth > 0 && (token == ">" || token == ")"):
			depth--
		case depth == 0:
			bare.WriteString(token)
		}
	}
	return bare.String()
}

// withFirstArguments shortens each list of template arguments to its first, which mostly tells the instances
// apart: std::vector<int, …>::push_back.
func withFirstArguments(name string) string {
	var short strings.Builder
	var open []string
	skipped := 0 // if not 0, the number of brackets that were open at the comma
	for len(name) > 0 {
		token := tokenAt(name)
		name = name[len(token):]
		switch {
		case token == "<" || token == "(":
			open = append(open, token)
		case (token == ">" || token == ")") && len(open) > 0:
			if len(open) == skipped {
				skipped = 0
			}
			open = open[:len(open)-1]
		case token == "," && skipped == 0 && len(open) > 0 && open[len(open)-1] == "<":
			skipped = len(open)
			short.WriteString(", …")
		}
		if skipped == 0 {
			short.WriteString(token)
		}
	}
	return short.String()
}

// withoutArguments spells a symbol with neither template arguments nor parameters: std::vector::push_back.
// Rust's <Point as Display>::fmt becomes Point::fmt.
func withoutArguments(symbol string) string {
	name := objfile.SourceSpelling(symbol, demangle.NoParams, demangle.NoTemplateParams, demangle.NoClones)
	if !strings.Contains(name, "<") {
		return name
	}
	name = strings.NewReplacer("::<>", "", "<>", "").Replace(emptied(name))
	if owner, method, ok := strings.Cut(name, ">::"); ok && name[0] == '<' {
		owner, _, _ = strings.Cut(owner[1:], " as ")
		return owner + "::" + method
	}
	return name
}

func isMangled(symbol string) bool {
	return strings.HasPrefix(symbol, "_Z") || strings.HasPrefix(symbol, "_R")
}

// falseBrackets open and close nothing.
var falseBrackets = []string{"operator<=>", "operator<<=", "operator>>=", "operator->*", "operator<<", "operator>>", "operator<=", "operator>=",
	"operator->", "operator<", "operator>", "operator()", "->", "(anonymous namespace)"}

// tokenAt gives the first byte of a text, or the one of falseBrackets that it starts with.
func tokenAt(text string) string {
	if strings.IndexByte("o-(", text[0]) >= 0 {
		for _, token := range falseBrackets {
			if strings.HasPrefix(text, token) {
				return token
			}
		}
	}
	return text[:1]
}

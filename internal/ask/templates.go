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
	name := objfile.SourceSpelling(symbol, demangle.NoParams, demangle.NoClones)
	var bare strings.Builder
	depth, isTemplate := 0, false
	for len(name) > 0 {
		token := tokenAt(name)
		name = name[len(token):]
		switch token {
		case "<", "(": // the parameters are those of a function that the symbol is inside
			if depth == 0 {
				bare.WriteString(map[string]string{"<": "<>", "(": "()"}[token])
				isTemplate = isTemplate || token == "<"
			}
			depth++
		case ">", ")":
			depth = max(depth-1, 0)
		default:
			if depth == 0 {
				bare.WriteString(token)
			}
		}
	}
	if !isTemplate {
		return ""
	}
	return bare.String()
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

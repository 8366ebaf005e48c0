package outline

import (
	"slices"
	"strings"
)

// A Parameter is as much of a parameter's type as tells most overloads apart.
type Parameter struct {
	base      string // "unsigned long", or the last part of a name; "" if the type is too involved
	isBuiltIn bool
	isConst   bool   // what it points or refers to is const
	shape     string // its * and &
}

// ParameterOf reads a type, such as a demangled symbol has.
func ParameterOf(text string) Parameter { return readParameter(tokenise(text, &File{})) }

var (
	builtInWords = strings.Fields("void bool char short int long signed unsigned float double")
	ignoredWords = strings.Fields("volatile struct class union enum typename register __restrict")
)

func readParameter(r run) (p Parameter) {
	if end := r.find("="); end >= 0 {
		r = r[:end]
	}
	var builtIn []string
	for i := 0; i < len(r); i++ {
		switch t := r[i]; {
		case t.text == "(" || t.text == ".":
			return Parameter{}
		case t.text == "*" || t.text == "&":
			p.shape += t.text
		case t.text == "[":
			p.shape += "*"
		case t.text == "const":
			p.isConst = p.isConst || p.shape == ""
		case slices.Contains(builtInWords, t.text):
			builtIn = append(builtIn, t.text)
		case t.isWord && builtIn == nil && (p.base == "" || r.at(i-1) == "::") && !slices.Contains(ignoredWords, t.text):
			p.base = t.text
		}
		if r.opens(i) {
			i = r.closing(i)
		}
	}
	if builtIn != nil {
		isChar := slices.Contains(builtIn, "char")
		builtIn = slices.DeleteFunc(builtIn, func(word string) bool { return word == "int" || word == "signed" && !isChar })
		slices.Sort(builtIn)
		p.base, p.isBuiltIn = "int "+strings.Join(builtIn, " "), true
	}
	p.isConst = p.isConst && p.shape != ""
	return p
}

// CouldBe tells whether a parameter as a source wrote it could have a given type. An outline does not follow
// a typedef, so a name may stand for any built-in type, or for a class whose own name holds it, as string
// does for basic_string.
func (p Parameter) CouldBe(actual Parameter) bool {
	switch {
	case p.base == "" || actual.base == "":
		return true
	case p.base == actual.base:
		return p == actual
	}
	return !p.isBuiltIn && (actual.isBuiltIn && strings.HasSuffix(actual.shape, p.shape) || strings.HasSuffix(actual.base, "_"+p.base) && p.shape == actual.shape)
}

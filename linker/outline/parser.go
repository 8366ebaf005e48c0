package outline

import (
	"slices"
	"strings"
)

// A scope is the namespace or class that the parser is in.
type scope struct {
	prefix string // "ns::Box::"
	outer  string // the prefix of the nearest namespace, to which a friend belongs
	traits Traits // which each declaration in it has
	depth  int
}

// These bound the work on a file that is not really a source.
const (
	maxDepth     = 100
	maxStatement = 2000 // tokens
	maxBraces    = 30   // pairs in one statement
)

type parser struct {
	*File
	tokens run // those not yet read
}

// readScope reads statements up to the scope's closing brace.
func (p *parser) readScope(in scope) {
	var head run
	braces := 0
	for len(p.tokens) > 0 {
		first, length := p.tokens[0], 1
		switch first.text {
		case "}":
			p.tokens = p.tokens[1:]
			return
		case "{":
			braces++
			if braces > maxBraces {
				p.skipBraces()
				continue
			}
			head = p.readBraces(head, in)
			if head == nil {
				braces = 0
			}
			continue
		case ";":
			if end := oldStyleEnd(head); end > 0 {
				head, length = head[:end], max(1, slices.IndexFunc(p.tokens[:min(len(p.tokens), maxStatement)], func(t token) bool { return t.text == "{" }))
				break
			}
			p.declare(head, in, 0)
			head, braces = nil, 0
		case "__attribute__", "__declspec", "alignas", "decltype", "asm", "__asm__":
			if p.tokens.at(1) == "(" { // these parentheses hold no parameters
				length = p.tokens.closing(1) + 1
			}
		case "(", "[":
			length = p.tokens.closing(0) + 1
			head = append(head, p.tokens[:length]...)
		default:
			head = append(head, first)
		}
		isAccessLabel := first.text == ":" && slices.Contains([]string{"public", "protected", "private", "slots", "signals"}, head.at(len(head)-2))
		if isAccessLabel || len(head) > maxStatement {
			head = nil
		}
		p.tokens = p.tokens[length:]
	}
}

// oldStyleEnd recognises the start of a definition such as "int f(n) int n; { ... }". It gives the index after
// the parenthesis, or 0.
func oldStyleEnd(head run) int {
	open := head.find("(")
	if open < 0 {
		return 0
	}
	end := head.closing(open) + 1
	first := head.at(open + 1)
	isName := end > open+2 && head[open+1].isWord && (head.at(open+2) == "," || head.at(open+2) == ")")
	if isName && end < len(head) && head[end].isWord && head.at(end) != first && slices.ContainsFunc(head[open:end], func(t token) bool { return t.isWord && head[end+1:].has(t.text) }) {
		return end
	}
	return 0
}

// readBraces reads the braces that follow the head of a statement. It returns the head if the statement
// goes on after them.
func (p *parser) readBraces(head run, in scope) run {
	rest, traits := withoutTemplate(head)
	isValue := rest.has("=") && !rest.has("operator")
	class := rest.find("class", "struct", "union")
	inner := scope{in.prefix, in.outer, in.traits, in.depth + 1}
	switch {
	case in.depth >= maxDepth || isValue:
	case rest.has("namespace"):
		if name := rest[rest.find("namespace")+1:].String(); name == "" {
			inner.traits |= Static
		} else {
			inner.prefix += name + "::"
			inner.outer = inner.prefix
		}
		fallthrough
	case rest.at(len(rest)-2) == "extern" && strings.HasPrefix(rest.at(len(rest)-1), `"`):
		p.tokens = p.tokens[1:]
		p.readScope(inner)
		return nil
	case rest.has("(") && !startsMemberValue(rest):
		before := len(p.Declarations)
		p.declare(head, in, Defined)
		body := p.skipBraces()
		if len(p.Declarations) > before {
			p.Declarations[before].Last = body[len(body)-1].index
		}
		p.findNestedFunctions(body)
		return nil
	case class >= 0 && !rest.has("enum", "("):
		inner.traits |= InClass | traits&Template
		inner.prefix = p.declareClass(rest[class+1:], inner) + "::"
		p.tokens = p.tokens[1:]
		p.readScope(inner)
		// A variable may follow the brace. The class stands as one word before it.
		return append(rest[:class:class], token{text: "struct", isWord: true}, token{text: "type", isWord: true})
	}
	body := p.skipBraces()
	return append(head, body[0], token{text: "}"})
}

func (p *parser) skipBraces() (body run) {
	end := p.tokens.closing(0) + 1
	body, p.tokens = p.tokens[:end], p.tokens[end:]
	return body
}

// startsMemberValue tells whether a brace after this head gives a member its value, as in "A() : x{1}".
func startsMemberValue(head run) bool {
	last := head[len(head)-1]
	return head.has(":") && (last.isWord || last.text == ">")
}

// withoutTemplate takes "template <...>" off the head of a statement.
func withoutTemplate(head run) (rest run, traits Traits) {
	for at := head.find("template"); at >= 0 && head.at(at+1) == "<"; at = head.find("template") {
		if head.at(at+2) != ">" { // an explicit specialisation is an ordinary definition
			traits = Template | OwnTemplate
		}
		head = head[head.closing(at+1)+1:]
	}
	return head, traits
}

// declareClass records a class, given the tokens between its keyword and its brace. It returns its name.
func (p *parser) declareClass(head run, in scope) string {
	var bases []string
	if colon := head.find(":"); colon >= 0 {
		for _, base := range head[colon+1:].split() {
			name, _ := nameAtEnd(base)
			bases = append(bases, name)
		}
		head = head[:colon]
	}
	if head.at(len(head)-1) == "final" {
		head = head[:len(head)-1]
	}
	name, start := nameAtEnd(head)
	if name != "" {
		p.add(Declaration{Kind: Class, Traits: in.traits&Template | Defined, Name: in.prefix + name, Bases: bases}, head[start])
	}
	return in.prefix + name
}

// nameAtEnd reads backwards a name such as Box<T>::~Box. It returns the name without template arguments,
// and the index of its first token.
func nameAtEnd(r run) (name string, start int) {
	for start = len(r); ; {
		end := start
		for depth := 0; end > 0 && (depth > 0 || r[end-1].text == ">"); end-- {
			depth += strings.Count(r[end-1].text, ">") - strings.Count(r[end-1].text, "<")
		}
		if end == 0 || !r[end-1].isWord {
			return strings.TrimPrefix(name, "::"), start
		}
		start = end - 1
		if r.at(start-1) == "~" {
			start--
		}
		name = r[start:end].String() + name
		if r.at(start-1) != "::" {
			return name, start
		}
		name, start = "::"+name, start-1
	}
}

var keywordTraits = map[string]Traits{
	"static": Static, "inline": Inline, "__inline": Inline, "__inline__": Inline, "constexpr": Inline,
	"virtual": Virtual, "override": Virtual, "final": Virtual, "friend": Friend, "extern": Extern,
}

// declare records what one statement declares.
func (p *parser) declare(head run, in scope, traits Traits) {
	head, templateTraits := withoutTemplate(head)
	p.Instantiates = p.Instantiates || head.at(0) == "template"
	if head.has("typedef", "using", "template", "static_assert", "namespace") {
		return
	}
	traits |= in.traits | templateTraits
	for keyword, trait := range keywordTraits {
		if head.has(keyword) {
			traits |= trait
		}
	}
	if traits.Is(Friend) {
		in.prefix = in.outer
	}
	declarators := []run{head}
	if !traits.Is(Defined) && !head.has("operator") {
		declarators = head.split()
	}
	variableType, variableTraits := "", traits
	if !head.has("extern") && !traits.Is(InClass) || head.has("inline") {
		variableTraits |= Defined
	}
	for i, r := range declarators {
		switch at := r.find("operator", "(", "="); {
		case r.at(at) == "operator", r.at(at) == "(" && !isPointerOrValue(r[at+1:]):
			p.declareFunction(r, at, in, traits)
		case !traits.Is(Defined):
			variableType = p.declareVariable(r, i == 0, variableType, in, variableTraits)
		}
	}
}

// isPointerOrValue tells whether what follows a parenthesis makes a variable: (*f)(void), or x(1).
func isPointerOrValue(r run) bool {
	return len(r) > 0 && strings.ContainsAny(r[0].text[:1], `*"0123456789`)
}

// declareFunction records a function. At the index at is its first parenthesis, or the word operator.
func (p *parser) declareFunction(r run, at int, in scope, traits Traits) {
	open := at
	name, start := nameAtEnd(r[:at])
	if r[at].text == "operator" {
		if at+2 >= len(r) {
			return
		}
		open = at + 2 + slices.IndexFunc(r[at+2:], func(t token) bool { return t.text == "(" }) // the first may be operator()'s own
		name, start = nameAtEnd(r[:at+1])
		name += strings.TrimSuffix(r[at:open].String(), "<>")[len("operator"):]
	}
	if name == "" || r.at(open) != "(" {
		return
	}
	if traits.Is(Friend) && r.at(open-1) == ">" && (r[at].text != "operator" || r.at(open-2) == "<" || r.at(open-3) == "<") {
		traits |= OwnTemplate
	}
	end := r.closing(open)
	d := Declaration{Kind: Function, Traits: traits, Name: in.prefix + name}
	if parameters := r[open+1 : max(end, open+1)]; len(parameters) > 0 && parameters.String() != "void" {
		for _, parameter := range parameters.split() {
			d.Parameters = append(d.Parameters, readParameter(parameter))
		}
	}
	if r.at(end+1) == "const" {
		d.Traits |= Const
	}
	switch ending := r[end:].String(); {
	case strings.HasSuffix(ending, "=0"):
		d.Traits |= Pure | Virtual
	case strings.HasSuffix(ending, "=default"), strings.HasSuffix(ending, "=delete"):
		d.Traits |= Defined
	}
	p.add(d, r[start])
}

// declareVariable records a variable, and returns its type. Only the first of a statement has the type before it.
func (p *parser) declareVariable(r run, isFirst bool, variableType string, in scope, traits Traits) string {
	if r.has("=", "{") {
		traits |= Initialised
		if !traits.Is(InClass) {
			traits |= Defined
		}
	}
	isSimple := !slices.Contains([]string{"(", "["}, r.at(r.find("=", "(", "[")))
	if open := r.find("("); r.at(open+1) == "*" && open >= 0 && !r[:open].has("=") {
		r = r[:r.closing(open)]
		r = slices.Delete(slices.Clone(r), open, min(open+1, len(r)))
	}
	if end := r.find("=", "{", "[", "(", ":"); end >= 0 {
		r = r[:end]
	}
	name, start := nameAtEnd(r)
	if isFirst {
		variableType = slices.DeleteFunc(slices.Clone(r[:start]), func(t token) bool {
			return t.text == "static" || t.text == "extern" || t.text == "inline"
		}).String()
	}
	if name != "" && !slices.Contains([]string{"", "struct", "class", "union", "enum", "enum class", "friend", "friend class"}, variableType) {
		d := Declaration{Kind: Variable, Traits: traits, Name: in.prefix + name}
		if strings.Contains(variableType, "const") && !strings.Contains(variableType, "*") {
			d.Traits |= Const
		}
		if isSimple && (isFirst || start == 0 && !strings.ContainsAny(variableType, "*&")) {
			d.Type = variableType
		}
		p.add(d, r[start])
	}
	return variableType
}

// findNestedFunctions records the functions that are defined inside another's body, as GNU C allows.
func (p *parser) findNestedFunctions(body run) {
	isKeyword := func(t token) bool {
		return slices.Contains([]string{"if", "else", "for", "while", "do", "switch", "catch", "constexpr"}, t.text)
	}
	for i := 2; i < len(body); i++ {
		name, before := body[i-1], body[i-2]
		if body[i].text != "(" || !name.isWord || isKeyword(name) || isKeyword(before) || !before.isWord && before.text != "*" {
			continue
		}
		i = body.closing(i)
		if body.at(i+1) == "{" {
			p.add(Declaration{Kind: Function, Traits: Defined | InFunction, Name: name.text}, name)
		}
	}
}

func (p *parser) add(d Declaration, at token) {
	d.Line, d.Condition, d.First = at.line, at.condition, at.index
	p.Declarations = append(p.Declarations, d)
}

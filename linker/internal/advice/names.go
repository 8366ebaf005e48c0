package advice

import (
	"slices"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"glasslink/linker/internal/ondemand"
	"glasslink/linker/outline"
)

// A name is a symbol, taken apart as the source wrote it. The examples are for "int ns::Box<int>::get(char)".
type name struct {
	symbol      string
	bare        string                     // ns::Box::get; for a vtable or typeinfo, the class
	scope, word string                     // ns::Box and get
	parameters  int                        // 1, or noParameters
	types       func() []outline.Parameter // of the parameters
	isTemplate  bool
	isConst     bool   // a const member function
	table       string // "vtable", "typeinfo" and so on, if it is one of a class's tables
}

// noParameters is the count for a variable, and for a C name, whose symbol does not tell.
const noParameters = -1

var (
	abiTag      = ondemand.Regexp(`\[abi:\w+\]`)
	specialName = ondemand.Regexp(`^(?:(vtable|VTT|typeinfo|typeinfo name) for|.* thunk to) `)
)

// lengthLimit is 4,096, as a power of two. A short mangled name can expand without bound.
var lengthLimit = demangle.MaxLength(12)

func demangled(symbol string, options ...demangle.Option) string {
	return demangle.Filter(symbol, append(options, lengthLimit)...)
}

func isMangled(symbol string) bool { return strings.HasPrefix(symbol, "_Z") }

func (n name) isMangled() bool { return isMangled(n.symbol) }

func parseName(symbol string) name {
	n := name{symbol: symbol, bare: symbol, word: symbol, parameters: noParameters}
	tree, err := demangle.ToAST(symbol)
	if err != nil {
		return n
	}
	if special, ok := tree.(*demangle.Special); ok {
		if match := specialName().FindStringSubmatch(special.Prefix); match != nil {
			n.table, tree = match[1], special.Val
		}
	}
	if function, ok := tree.(*demangle.Typed); ok {
		signature := function.Type
		if method, ok := signature.(*demangle.MethodWithQualifiers); ok {
			n.isConst, signature = true, method.Method
		}
		if signature, ok := signature.(*demangle.FunctionType); ok {
			n.parameters = len(signature.Args)
			n.types = func() (types []outline.Parameter) {
				for _, argument := range signature.Args {
					types = append(types, outline.ParameterOf(demangle.ASTToString(argument, lengthLimit)))
				}
				return types
			}
		}
		tree = function.Name
	}
	withoutArguments := demangle.ASTToString(tree, demangle.NoTemplateParams, lengthLimit)
	n.isTemplate = withoutArguments != demangle.ASTToString(tree, lengthLimit)
	n.bare = abiTag().ReplaceAllString(withoutArguments, "")
	beforeOperator, _, _ := strings.Cut(n.bare, "operator ") // a conversion's type may hold :: too
	n.word = n.bare
	if at := strings.LastIndex(beforeOperator, "::"); at >= 0 {
		n.scope, n.word = n.bare[:at], n.bare[at+2:]
	}
	return n
}

// clue gives text that both the source and the mangled symbol of this name contain, so that a search can
// pass over most others without parsing them. It is "" for an operator outside any class.
func (n name) clue() string {
	if strings.HasPrefix(n.word, "operator") {
		return lastPart(n.scope)
	}
	return strings.TrimPrefix(n.word, "~")
}

func lastPart(qualified string) string { return qualified[strings.LastIndex(qualified, ":")+1:] }

func (n name) isDestructor() bool { return strings.HasPrefix(n.word, "~") }

// isSurelyMember tells whether the symbol alone shows that its scope is a class, and not a namespace.
func (n name) isSurelyMember() bool {
	return n.scope != "" && (n.isConst || strings.TrimPrefix(n.word, "~") == lastPart(n.scope))
}

func (n name) isStandard() bool {
	return strings.HasPrefix(n.bare, "std::") || strings.HasPrefix(n.bare, "__")
}

// matches tells whether a declaration could be this name's. After "using namespace", a member's definition
// need not name the namespace.
func (n name) matches(d outline.Declaration) bool {
	sameName := d.Name == n.bare || strings.Contains(d.Name, "::") && !d.Is(outline.InClass) && strings.HasSuffix(n.bare, "::"+d.Name)
	switch {
	case !sameName || d.Kind == outline.Class || n.table != "":
		return false
	case !n.isMangled():
		return true
	case d.Kind != outline.Function:
		return d.Kind == outline.Variable && n.parameters == noParameters
	case n.parameters == noParameters || d.Is(outline.Const) != n.isConst:
		return false
	case d.Is(outline.Template): // its parameters' types are not known, and a pack stands for any number
		return len(d.Parameters) == n.parameters || n.isTemplate && slices.Contains(d.Parameters, outline.Parameter{})
	}
	return slices.EqualFunc(d.Parameters, n.types(), outline.Parameter.CouldBe)
}

// nameOf gives the name of a member function that is known only from its declaration.
func nameOf(d outline.Declaration, class string) name {
	types := func() []outline.Parameter { return d.Parameters }
	return name{symbol: "_Z", bare: d.Name, scope: class, word: d.Name[len(class+"::"):], parameters: len(d.Parameters), types: types, isConst: d.Is(outline.Const)}
}

// named gives those of some definitions whose names hold the clue and pass a test.
func named(definitions []definition, clue string, test func(name) bool) (found []definition) {
	for _, d := range definitions {
		if strings.Contains(d.symbol, clue) && test(parseName(d.symbol)) {
			found = append(found, d)
		}
	}
	return found
}

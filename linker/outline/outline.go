// Package outline lists what a C, C++ or assembly source declares and defines.
//
// A linker sees no source, and so cannot tell a function that was never written from one that was written
// inline, inside an #if, or in a file that nobody compiled. The advice tells them apart with an outline,
// and the page finds by it the line of a symbol whose object has no debugging information.
// This is no compiler: it expands no macro and knows no type. It follows braces and parentheses, which is
// enough to find the name and the keywords of each declaration.
package outline

import (
	"path"
	"slices"
	"strings"
)

// Kind is what a declaration declares.
type Kind uint8

// An assembly Label may be of code or of data.
const (
	Function Kind = iota
	Variable
	Class
	Macro
	Label
)

// Traits are the facts about a declaration that decide whether it makes a symbol.
type Traits uint16

const (
	Defined     Traits = 1 << iota // it has a body, or it is a variable's definition
	Static                         // by that keyword, by an unnamed namespace, or as a label that is not global
	Inline                         // by that keyword, or as constexpr
	Template                       // it is a template, or is inside one
	OwnTemplate                    // it is itself a template, or names one with <>
	Virtual                        // by that keyword, or by override or final
	Pure                           // = 0
	Friend
	InClass     // it stands inside a class's braces
	InFunction  // it stands inside a function's braces
	Initialised // a variable that is given a value
	Extern
	Const // a const member function, or a variable that is itself const
)

// A Declaration is one function, variable, class, macro or label.
type Declaration struct {
	Kind Kind
	Traits
	Name        string // with its namespaces and classes, and without template arguments: "ns::Box::get"
	Line        int
	Parameters  []Parameter
	Type        string   // of a variable, if all of it is written just before the name
	Condition   string   // the innermost #if around it, or ""
	Replacement string   // of a macro
	Bases       []string // of a class
	// First is the index among the file's Tokens of the name's first, and Last that of the brace which ends a
	// function's body, or 0. Assembly has neither.
	First, Last int
}

// Is tells whether any of some traits is present.
func (t Traits) Is(traits Traits) bool { return t&traits != 0 }

// File is the outline of one source or header.
type File struct {
	Declarations []Declaration
	Includes     []string // the names after #include, without their quotes or brackets
	Instantiates bool     // it has an explicit instantiation of a template
}

func hasExtension(name, extensions string) bool {
	return slices.Contains(strings.Fields(extensions), path.Ext(name))
}

// IsCXX tells whether a file's name is that of a C++ source.
func IsCXX(name string) bool { return hasExtension(name, ".cc .cpp .cxx .c++ .cp .C .CPP .ii") }

// IsAssembly tells whether a file's name is that of an assembly source.
func IsAssembly(name string) bool { return hasExtension(name, ".s .S .asm .nasm") }

// IsSource tells whether a file's name is that of a file that is compiled or assembled by itself.
func IsSource(name string) bool {
	return hasExtension(name, ".c .i") || IsCXX(name) || IsAssembly(name)
}

// IsHeader tells whether a file's name is that of a file that is meant to be included.
func IsHeader(name string) bool { return hasExtension(name, ".h .hh .hpp .hxx .H .tpp .ipp .tcc .inl") }

// lineEnds knows the three that gcc does.
var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func plain(data []byte) string { return lineEnds.Replace(strings.TrimPrefix(string(data), "\ufeff")) }

// Read outlines a file. Text that it cannot follow gives no declarations.
func Read(name string, data []byte) *File {
	text := plain(data)
	if IsAssembly(name) {
		return readAssembly(text)
	}
	p := &parser{File: &File{}}
	p.tokens = tokenise(text, p.File)
	for len(p.tokens) > 0 { // a stray closing brace ends the outermost scope early
		p.readScope(scope{})
	}
	return p.File
}

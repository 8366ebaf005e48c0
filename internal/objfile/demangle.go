package objfile

import (
	"regexp"
	"strings"

	"github.com/ianlancetaylor/demangle"
)

// mangled finds a C++ name, alone or inside a name that the compiler made from it, such as the section
// .text._Z4areai. It stops before a version (@GLIBCXX_3.4) or the suffix of a clone (.cold). Rust's older
// names have the same form, but may hold dots, and end with a hash.
var mangled = regexp.MustCompile(`(?:^|\.|^_GLOBAL__sub_[ID]_)(_ZN[\w$.]+17h[0-9a-f]{16}E|_Z[\w$]+)`)

// Demangle gives the name of a symbol or section as C++ source spells it, and any other name unchanged.
// A C++ name inside a longer one is put in braces, as in ".text.{area(int)}".
func Demangle(name string) string {
	if !strings.Contains(name, "_Z") {
		return name
	}
	at := mangled.FindStringSubmatchIndex(name)
	if at == nil {
		return name
	}
	before, symbol, after := name[:at[2]], name[at[2]:at[3]], name[at[3]:]
	plain := SourceSpelling(symbol)
	if plain == symbol {
		return name
	}
	if variant := variantOf(symbol, plain); variant != "" {
		plain += " [" + variant + "]"
	}
	if before != "" || strings.HasPrefix(after, ".") {
		plain = "{" + plain + "}"
	}
	return before + plain + after
}

// SourceSpelling demangles one symbol, with nothing added. It cuts the result at 4,096 bytes.
func SourceSpelling(symbol string, options ...demangle.Option) string {
	const longestAsPowerOfTwo = 12 // a short mangled name can expand without bound
	return demangle.Filter(symbol, append(options, demangle.MaxLength(longestAsPowerOfTwo))...)
}

var variantCode = regexp.MustCompile(`(C[125]|D[0125])[EIB]`)

// variantOf gives the ABI's code for a constructor or destructor, such as C2, or "". The compiler makes up
// to three functions of each, which the source spells alike. The code may also occur inside an identifier,
// so it counts only where another code would demangle to the same name.
func variantOf(symbol, plain string) string {
	const mostTried = 4
	for _, at := range variantCode.FindAllStringIndex(symbol, mostTried) {
		code, other := symbol[at[0]:at[0]+2], "1"
		if code[1] == '1' {
			other = "2"
		}
		if SourceSpelling(symbol[:at[0]+1]+other+symbol[at[0]+2:]) == plain {
			return code
		}
	}
	return ""
}

package examples

import (
	_ "embed"
	"regexp"
	"strings"
)

// Thunks is an archive of i386's __x86.get_pc_thunk functions, one for each register. It is no
// part of Runtime, whose files are handed out.
//
//go:embed runtime/system/libthunks.a
var Thunks []byte

//go:embed runtime/system/names.txt
var systemNames string

// reservedName matches the names that C reserves for the implementation, and the mangled names of the C++
// library. Every mangled name begins with _Z, and those in namespace std go on with St or the like.
var reservedName = regexp.MustCompile(`^_[_A-Y]|^_Z(n[wa]|d[la]|(T[VIS])?N?K?(S[tabsiod]|10__cxxabiv1))`)

var ofFloatType = regexp.MustCompile(`f(32|64|128)x?(_r)?$`)

// SystemDefines tells whether glibc, libm, libgcc or libstdc++ would define a name.
func SystemDefines(name string) bool {
	if strings.HasPrefix(name, "__wrap_") || strings.HasPrefix(name, "__real_") { // these names belong to ld's --wrap
		return false
	}
	return reservedName.MatchString(name) || strings.Contains("\n"+systemNames, "\n"+ofFloatType.ReplaceAllString(name, "$2")+"\n")
}

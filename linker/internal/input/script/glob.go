package script

import (
	"path"
	"strings"
)

// Glob is a name with the shell's wildcards in it: * for any text, ? for any character, and [a-z].
type Glob string

// IsExact tells whether it has no wildcard.
func (g Glob) IsExact() bool { return !strings.ContainsAny(string(g), "*?[") }

// To path.Match a slash is special, and in "*crt0.o" or "operator/" it is not.
var unslash = strings.NewReplacer("/", "\x00", "[!", "[^")

// Matches tells whether the glob covers a name.
func (g Glob) Matches(name string) bool {
	if g == "*" || g.IsExact() {
		return g == "*" || string(g) == name
	}
	matched, _ := path.Match(unslash.Replace(string(g)), strings.ReplaceAll(name, "/", "\x00")) // a bad glob matches nothing
	return matched
}

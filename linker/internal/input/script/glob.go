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
	if g == "*" {
		return true
	} else if matches, isDecided := g.matchSimply(name); isDecided {
		return matches
	} else if g.IsExact() {
		return string(g) == name
	}
	matched, _ := path.Match(unslash.Replace(string(g)), strings.ReplaceAll(name, "/", "\x00")) // a bad glob matches nothing
	return matched
}

// matchSimply allocates nothing, since every pattern may be tried on every section. It gives up at a [ or a \.
func (g Glob) matchSimply(name string) (matches, isDecided bool) {
	at, star, resume := 0, -1, 0 // on a mismatch, the latest * takes one more byte
	for i := 0; i < len(name); {
		switch {
		case at < len(g) && (g[at] == '[' || g[at] == '\\'):
			return false, false
		case at < len(g) && g[at] == '*':
			at, star, resume = at+1, at, i
		case at < len(g) && (g[at] == '?' || g[at] == name[i]):
			at, i = at+1, i+1
		case star < 0:
			return false, true
		default:
			resume++
			at, i = star+1, resume
		}
	}
	return strings.Trim(string(g[at:]), "*") == "", true
}

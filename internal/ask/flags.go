package ask

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"glasslink/linker"
)

// A flag is one of a command line, with its value.
type flag struct{ typed, name, value string }

// flagsOnlyIn lists the flags of one command line that another lacks.
func flagsOnlyIn(args, others []string) (only []string) {
	seen := map[[2]string]bool{}
	for _, f := range flagsOf(others) {
		seen[[2]string{f.name, f.value}] = true
	}
	for _, f := range flagsOf(args) {
		if key := [2]string{f.name, f.value}; !seen[key] {
			only, seen[key] = append(only, f.typed), true
		}
	}
	return only
}

// flagsOf leaves out the flags that only say where files are read or written, since two builds differ in those anyway.
func flagsOf(args []string) (flags []flag) {
	needsValue, means := map[string]bool{"plugin": true, "O": true}, map[string]string{}
	for _, f := range linker.Flags() {
		name := strings.TrimLeft(f.Name, "-")
		needsValue[name], means[name] = f.NeedsValue, f.Means
	}
	places := []string{"o", "output", "L", "library-path", "rpath-link", "Map", "dependency-file", "explain", "plugin", "plugin-opt"}
	for i := 0; i < len(args); i++ {
		typed := args[i]
		if len(typed) < 2 || typed[0] != '-' {
			continue
		}
		name, value, hasValue := strings.Cut(strings.TrimLeft(typed, "-"), "=")
		if _, isKnown := needsValue[name]; !isKnown && !slices.Contains(places, name) && needsValue[typed[1:2]] {
			name, value, hasValue = typed[1:2], typed[2:], true // as in -lm
		}
		if !hasValue && needsValue[name] && i+1 < len(args) {
			i++
			typed, value = typed+" "+args[i], args[i]
		}
		if name == "T" || strings.HasSuffix(name, "script") || name == "dynamic-list" {
			value = path.Base(value)
		}
		if !slices.Contains(places, name) {
			flags = append(flags, flag{typed, cmp.Or(means[name], name), value})
		}
	}
	return flags
}

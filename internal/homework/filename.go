package homework

import (
	"slices"
	"strings"
)

// isClutter tells whether a file is one that operating systems and tools leave in a folder.
func isClutter(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool {
		return strings.EqualFold(part, "__MACOSX") || strings.EqualFold(part, "Thumbs.db") || strings.HasPrefix(part, ".") && part != "." && part != ".."
	})
}

func hasSuffix(name string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(strings.ToLower(name), suffix) })
}

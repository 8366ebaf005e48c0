// Package shellword writes words so that a shell reads them back as they are.
package shellword

import (
	"regexp"
	"slices"
	"strings"
)

var plainWord = regexp.MustCompile(`^[\pL\pN_@%+=:,./-]+$`)

// Line joins words as a shell would need them typed.
func Line(words []string) string {
	quoted := slices.Clone(words)
	for i, word := range quoted {
		if !plainWord.MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

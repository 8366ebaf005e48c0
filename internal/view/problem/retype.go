package problem

import (
	"slices"
	"strings"
)

// Retype says a fix in the student's own words. A compiler driver turned typed into the
// linker's args; where the fix touches only the inputs that the student named, the result
// is the same driver command with those inputs mended. Otherwise it is an ld command.
func Retype(typed, args, fix []string) []string {
	asLD := append([]string{"ld"}, fix...)
	if len(typed) == 0 || typed[0] == "ld" {
		return asLD
	}
	var options, inputs []string
	for i, word := range typed {
		if i > 0 && typed[i-1] != "-o" && (!strings.HasPrefix(word, "-") || strings.HasPrefix(word, "-l")) {
			inputs = append(inputs, word)
		} else {
			options = append(options, word)
		}
	}
	// The driver passes the inputs on side by side, unless it compiled some or wove in options.
	for start := range args {
		end := start + len(inputs)
		if len(inputs) == 0 || end > len(args) || !slices.Equal(args[start:end], inputs) {
			continue
		}
		tail := len(fix) - (len(args) - end)
		if tail < start || !slices.Equal(fix[:start], args[:start]) || !slices.Equal(fix[tail:], args[end:]) {
			break
		}
		return append(options, forDriver(fix[start:tail])...)
	}
	return asLD
}

// forDriver wraps the words that only the linker knows.
func forDriver(words []string) []string {
	wrapped := slices.Clone(words)
	for i, word := range words {
		if strings.HasPrefix(word, "-") && !strings.HasPrefix(word, "-l") && !strings.HasPrefix(word, "-L") {
			wrapped[i] = "-Wl," + word
		}
	}
	return wrapped
}

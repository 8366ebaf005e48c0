package options

import (
	"errors"
	"io/fs"
	"strings"

	"glasslink/linker/diag"
	"glasslink/linker/internal/report"
)

// Response files can name each other, so there are limits on their number and their words.
const (
	maxResponseFiles = 100
	maxArguments     = 1 << 20
)

// expandResponseFiles replaces each @file by the words in it.
func expandResponseFiles(args []string, read func(string) ([]byte, error)) ([]string, *diag.Diagnostic) {
	var expanded []string
	opened := 0
	var expand func(words []string) *diag.Diagnostic
	expand = func(words []string) *diag.Diagnostic {
		for _, word := range words {
			path, isFile := strings.CutPrefix(word, "@")
			if !isFile {
				expanded = append(expanded, word)
				if len(expanded) > maxArguments {
					return report.OverLimit("ld", "argc", len(expanded), maxArguments)
				}
				continue
			}
			text, err := read(path)
			if errors.Is(err, fs.ErrNotExist) { // as in GNU ld, the word may be a name that starts with @
				expanded = append(expanded, word)
				continue
			} else if err != nil {
				return report.Unreadable(path, err)
			}
			opened++
			if opened > maxResponseFiles {
				return report.Error("nested-too-deep", "file", path, "limit", maxResponseFiles)
			}
			inner, problem := splitWords(path, string(text))
			if problem == nil {
				problem = expand(inner)
			}
			if problem != nil {
				return problem
			}
		}
		return nil
	}
	if problem := expand(args); problem != nil {
		return nil, problem
	}
	return expanded, nil
}

// splitWords splits at white space, which quotes and a backslash can protect.
func splitWords(path, text string) ([]string, *diag.Diagnostic) {
	if strings.Contains(text, "\x00") {
		return nil, report.Error("not-text", "file", path)
	}
	var words []string
	var word []byte
	var quote byte
	inWord, escaped := false, false
	for _, c := range []byte(strings.TrimPrefix(text, "\ufeff") + "\n") {
		switch {
		case escaped:
			word, escaped = append(word, c), false
		case c == '\\':
			escaped, inWord = true, true
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote, inWord = c, true
		case quote == 0 && strings.IndexByte(" \t\r\n\f\v", c) >= 0:
			if inWord {
				words = append(words, string(word))
			}
			if len(words) > maxArguments {
				return nil, report.Error("too-many-words", "file", path, "limit", maxArguments)
			}
			word, inWord = word[:0], false
		default:
			word, inWord = append(word, c), true
		}
	}
	if inWord {
		return nil, report.Error("unclosed-quote", "file", path)
	}
	return words, nil
}

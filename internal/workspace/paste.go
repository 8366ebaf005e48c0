package workspace

import (
	"regexp"
	"strings"
)

// plainText undoes what Windows editors add to a file.
func plainText(text string) string {
	return strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")
}

// prompt matches what books and blogs print before a command. A leading "> " is always a prompt:
// read as a redirection, it would empty the file named next.
var prompt = regexp.MustCompile(`^[ \t]*(?:(?:linux|unix)>|[\w.-]+@[\w.-]+:[^\s$#]*[$#]|\[[\w.-]+@[^\]]*\][$#]|[$%>][ \t])[ \t]*`)

// tidy turns pasted text into what its author typed, and says so if more than a prompt has changed.
// What is inside plain quotes, and a word that names a file, stay as they are.
func (sh *shell) tidy(text string) string {
	if len(text) > maxScript {
		return text
	}
	var tidied strings.Builder
	var quote rune     // the quote that is open
	var verbatim bool  // a here-document has begun
	var continued bool // the line before ended in a backslash
	for line := range strings.Lines(plainText(text)) {
		if verbatim {
			tidied.WriteString(line)
			continue
		}
		if quote == 0 {
			line = strings.NewReplacer("\u00a0", " ", "\u3000", " ").Replace(line[:promptEnd(line)]) + line[promptEnd(line):]
			if !continued || !strings.HasPrefix(strings.TrimSpace(line), ">") {
				line = prompt.ReplaceAllString(line, "")
			}
		}
		plain := sh.tidyLine(line, &quote)
		if plain != line {
			sh.note(msgReadAs, strings.TrimSpace(plain))
		}
		tidied.WriteString(plain)
		verbatim = strings.Contains(strings.ReplaceAll(plain, "<<<", ""), "<<")
		continued = strings.HasSuffix(plain, "\\\n")
	}
	return tidied.String()
}

// promptEnd is as far into a line as a space that belongs to a prompt could be.
func promptEnd(line string) int { return len(line) - len(strings.TrimLeft(line, "$%> \u00a0\u3000")) }

func (sh *shell) tidyLine(line string, quote *rune) string {
	var out strings.Builder
	for word := range strings.SplitAfterSeq(line, " ") {
		switch {
		case *quote == 0 && strings.HasPrefix(word, "#"):
			return out.String() + line[strings.LastIndex(line, " "+word)+1:]
		case *quote == 0 && sh.isFile(strings.TrimSpace(word)):
			out.WriteString(word)
			continue
		case *quote == 0 && strings.HasPrefix(word, `.\`):
			word = strings.ReplaceAll(word, `\`, "/")
		}
		escaped := false
		for _, r := range word {
			typed := asTyped(r)
			switch {
			case escaped:
				escaped, typed = false, string(r)
			case r == '\\' && *quote != '\'':
				escaped = true
			case *quote == 0 && (typed == `"` || typed == "'"):
				*quote = r
			case *quote != 0 && typed == asTyped(*quote) && (r == *quote || *quote > '~'):
				*quote = 0
			case *quote != 0:
				typed = string(r)
			}
			out.WriteString(typed)
		}
	}
	return out.String()
}

// asTyped gives the keyboard's form of a character that typesetting or an input method has changed.
func asTyped(r rune) string {
	switch {
	case '！' <= r && r <= '～': // the full-width forms of ASCII, in its order
		return string(r - '！' + '!')
	case strings.ContainsRune("‐‑‒–−", r):
		return "-"
	case r == '—':
		return "--"
	case r == '“' || r == '”':
		return `"`
	case r == '‘' || r == '’':
		return "'"
	case r == '。':
		return "."
	case r == '\u00a0' || r == '\u3000':
		return " "
	case r == '\u200b':
		return ""
	}
	return string(r)
}

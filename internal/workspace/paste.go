package workspace

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"
)

// plainText drops a byte order mark, and makes every line end in LF.
func plainText(text string) string {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(text, "\ufeff"))
}

// pointOutLookalike names the first typographic character, such as a curly quote, in a script that has
// failed. Unlike pasted text, a script is not corrected, since Linux would not correct it.
func (sh *shell) pointOutLookalike(name, text string) {
	for number, line := range strings.Split(text, "\n") {
		if i := strings.IndexAny(line, "\u00a0\u3000–—−“”‘’"); i >= 0 && !strings.Contains(line[:i], "#") {
			r, _ := utf8.DecodeRuneInString(line[i:])
			sh.note(msgLookalike, name, number+1, r, asTyped(r))
			return
		}
	}
}

// prompt matches what books, blogs and terminals print before a command. A leading ">" is always a
// prompt: read as a redirection, it would empty the file named next.
var prompt = regexp.MustCompile(strings.NewReplacer("_", `[ \t\x{a0}\x{3000}]`, "<", `[>＞]`).Replace(
	`^_*(?:\([\w.-]+\) )?(?:` +
		`(?i:linux|unix)_?<|(?:PS )?[A-Z]:\\[^>]*>|(?:ba)?sh-[\d.]+[$#]|` +
		`[\w.-]+@[\w.-]+(?::[^\s$#]*[$#]| \S+ %)|\[[\w.-]+@[^\]]*\][$#]|` +
		`[$＄%]_|<+)_*`))

// tidy turns pasted text into what its author typed, and adds a note if it removed more than a prompt. It
// leaves alone the text inside plain quotes, and any word that names a file.
func (sh *shell) tidy(text string) string {
	if len(text) > maxScript {
		return text
	}
	text = plainText(text)
	// In a transcript, which begins with a prompt, a line that has none is a command's output.
	transcript := prompt.MatchString(strings.TrimLeft(text, "\n"))
	var tidied, command strings.Builder // all the lines, and those since the last prompt
	var quote rune                      // the quote that is open
	var verbatim bool                   // a here-document has begun
	for line := range strings.Lines(text) {
		continued := strings.HasSuffix(command.String(), "\\\n")
		switch bare := prompt.ReplaceAllString(line, ""); {
		case verbatim:
			tidied.WriteString(line)
			continue
		case quote != 0 || continued && line[0] != '>':
		case bare != line:
			line = bare
			if !isUnfinished(command.String()) {
				command.Reset()
			}
		case transcript && strings.TrimSpace(line) != "" && line[0] != '#' && !isUnfinished(command.String()):
			sh.note(msgLeftOut, strings.TrimSpace(line))
			continue
		}
		plain := sh.tidyLine(line, &quote)
		if plain != line {
			sh.note(msgReadAs, strings.TrimSpace(plain))
		}
		tidied.WriteString(plain)
		command.WriteString(plain)
		verbatim = strings.Contains(strings.ReplaceAll(plain, "<<<", ""), "<<")
	}
	if rootsLine.MatchString(text) {
		sh.note(msgOnlyComment)
	}
	return tidied.String()
}

// rootsLine matches a lone comment that was probably a command behind the superuser's prompt.
var rootsLine = regexp.MustCompile(`^\s*# ?(gcc|ld|ar|make|objdump|readelf|nm|\./\S+)\b.*\s*$`)

// isUnfinished reports whether a command continues on the next line. To save parsing it again,
// a very long command is assumed to continue.
func isUnfinished(command string) bool {
	if len(command) > 2<<10 || strings.HasSuffix(command, "\\\n") {
		return true
	}
	_, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	return syntax.IsIncomplete(err)
}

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

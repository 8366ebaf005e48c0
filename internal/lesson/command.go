package lesson

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"
	"mvdan.cc/sh/v3/syntax"
)

// A Command is a "$" line of a console block, and what must come of it.
type Command struct {
	Line      string
	Prints    []string // each is somewhere in its output
	Status    int
	NeedsPack bool
}

// consoleBlock tells whether a node is a console block, and whether that is marked "console pack".
func consoleBlock(node ast.Node, source []byte) (is, marked bool) {
	block, ok := node.(*ast.FencedCodeBlock)
	if !ok || block.Info == nil {
		return false, false
	}
	words := strings.Fields(strings.ToLower(string(block.Info.Value(source))))
	is = len(words) > 0 && (words[0] == "console" || words[0] == "shell-session")
	return is, is && slices.Contains(words, "pack")
}

var (
	promptLine = regexp.MustCompile(`^\s*[$＄](.*)`)
	statusLine = regexp.MustCompile(`^\[(\d+)\]$`)
)

// readCommands reads the text of a console block.
func readCommands(block string, needPack bool) (commands []Command) {
	for lines := strings.Split(block, "\n"); len(lines) > 0; lines = lines[1:] {
		line := strings.TrimSpace(lines[0])
		if typed := promptLine.FindStringSubmatch(line); typed != nil {
			whole, taken := continued(strings.TrimSpace(typed[1]), lines[1:])
			lines = lines[taken:]
			// A transcript often ends with a bare prompt, which is no command.
			if whole != "" {
				commands = append(commands, Command{Line: whole, NeedsPack: needPack})
			}
		} else if last := len(commands) - 1; last < 0 || line == "" {
			continue
		} else if status := statusLine.FindStringSubmatch(line); status != nil {
			commands[last].Status, _ = strconv.Atoi(status[1])
		} else {
			commands[last].Prints = append(commands[last].Prints, line)
		}
	}
	return commands
}

// longestCommand bounds the lines of one command, since it is parsed again after each.
const longestCommand = 200

// continued gives the command that begins with first, and how many of the next lines belong to it.
// As in a shell, it goes on after a backslash, after "&&", and through a quotation or a here-document.
// A command that nothing finishes is its first line alone.
func continued(first string, next []string) (command string, taken int) {
	command = first
	for ; endsInBackslash(command) || isUnfinished(command); taken++ {
		if taken == min(len(next), longestCommand) || strings.HasPrefix(next[taken], "$ ") {
			return first, 0
		}
		line := strings.TrimRight(next[taken], " \t")
		if line == ">" || strings.HasPrefix(line, "> ") { // the shell's second prompt
			line = line[min(len(line), 2):]
		}
		if !endsInBackslash(command) || strings.Contains(command, "\n") {
			command += "\n" + line
			continue
		}
		command = strings.TrimSuffix(command, `\`)
		if strings.HasSuffix(command, " ") {
			command, line = strings.TrimRight(command, " "), " "+strings.TrimLeft(line, " \t")
		}
		command += line
	}
	return strings.TrimSpace(command), taken
}

func endsInBackslash(command string) bool {
	return (len(command)-len(strings.TrimRight(command, `\`)))%2 == 1
}

func isUnfinished(command string) bool {
	_, err := syntax.NewParser().Parse(strings.NewReader(command+"\n"), "")
	// The parser does not call a here-document incomplete if its delimiter is quoted.
	return syntax.IsIncomplete(err) || err != nil && strings.Contains(err.Error(), "unclosed here-document")
}

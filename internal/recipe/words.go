package recipe

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// parse splits shell text into statements. It gives none if the text has a syntax error.
func parse(text string) []*syntax.Stmt {
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		return nil
	}
	return file.Stmts
}

// fields takes the quotes off words. A glob stays as it is, and a variable is empty.
func fields(words ...*syntax.Word) []string {
	args, _ := expand.Fields(&expand.Config{}, words...) // a word that needs a shell gives nothing
	return args
}

func isGlob(word *syntax.Word) bool {
	return slices.ContainsFunc(word.Parts, func(part syntax.WordPart) bool {
		plain, ok := part.(*syntax.Lit)
		return ok && strings.ContainsAny(plain.Value, "*?[")
	})
}

// commandsIn gives the simple commands of a line that has not been run.
func commandsIn(dir, line string) (commands []Command) {
	for _, statement := range parse(line) {
		syntax.Walk(statement, func(node syntax.Node) bool {
			call, simple := node.(*syntax.CallExpr)
			if !simple {
				return true
			}
			c := Command{Dir: dir, Args: fields(call.Args...), Text: line[call.Pos().Offset():call.End().Offset()]}
			if len(c.Args) == 2 && c.Args[0] == "cd" {
				dir = c.resolve(c.Args[1])
			} else if len(c.Args) > 0 {
				commands = append(commands, c)
			}
			return false
		})
	}
	return commands
}

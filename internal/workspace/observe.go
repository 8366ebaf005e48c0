package workspace

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"glasslink/internal/recipe"
)

// observe tells the Terminal of a simple command, and gives the shell in which to run it.
func (sh *shell) observe(call *syntax.CallExpr, args []string) *shell {
	if sh.terminal.OnCommand == nil {
		return sh
	}
	var words []string
	for _, assignment := range call.Assigns {
		words = append(words, printed(assignment))
	}
	// A glob is worth expanding again, but a variable may be a loop's.
	if typed := printed(&syntax.CallExpr{Args: call.Args}); strings.ContainsAny(typed, "$`") {
		words = append(words, recipe.Quote(args...))
	} else {
		words = append(words, typed)
	}
	for _, r := range sh.redirections {
		if r.Op == syntax.RdrIn && r.N == nil {
			words = append(words, "<", printed(r.Word))
		}
	}
	command, inner := recipe.Command{Dir: sh.dir, Args: args, Text: strings.Join(words, " ")}, *sh
	sh.terminal.OnCommand(command, sh.caller)
	if inner.caller == nil {
		inner.caller = &command
	}
	return &inner
}

func printed(node syntax.Node) string {
	var text strings.Builder
	_ = syntax.NewPrinter(syntax.SingleLine(true)).Print(&text, node) // a Builder cannot fail
	return text.String()
}

// Place is the shell's working folder and the student's files, by absolute path.
func (w *Workspace) Place() recipe.Place {
	return recipe.Place{Dir: w.scope.dir, Files: w.fs.Tree(w.config.Home)}
}

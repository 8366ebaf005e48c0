package workspace

import (
	"cmp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"glasslink/internal/recipe"
	"glasslink/internal/shellword"
)

// observe tells the Terminal of a simple command, and gives the shell in which to run it.
func (sh *shell) observe(call *syntax.CallExpr, args []string) *shell {
	if sh.terminal.OnCommand == nil {
		return sh
	}
	var words []string
	for _, assignment := range call.Assigns {
		word := printed(assignment)
		if name := assignment.Name.Value; expands(word) {
			word = name + "=" + shellword.Line([]string{sh.vars[name].Str})
		}
		words = append(words, word)
	}
	// The command is recorded as typed, so that a glob is expanded again. One with a variable is recorded
	// expanded, since the variable may belong to a loop or a function.
	if typed := printed(&syntax.CallExpr{Args: call.Args}); expands(typed) {
		words = append(words, shellword.Line(args))
	} else {
		words = append(words, typed)
	}
	for _, r := range sh.redirections {
		if r.Op == syntax.RdrIn && r.N == nil {
			words = append(words, "<", sh.inputName(r.Word))
		}
	}
	command, inner := recipe.Command{Dir: sh.dir, Args: args, Text: strings.Join(words, " ")}, *sh
	for _, file := range command.Needs() {
		if sh.w.isOwn(file) && !sh.isFile(file) {
			command.Absent = append(command.Absent, file)
		}
	}
	sh.terminal.OnCommand(command, sh.caller)
	if inner.caller == nil {
		inner.caller = &command
	}
	return &inner
}

func expands(typed string) bool { return strings.ContainsAny(typed, "$`") }

// inputName gives the word of a redirection with its variables expanded. A $(command) is not run a second time,
// so a word that has one stays as it was typed.
func (sh *shell) inputName(word *syntax.Word) string {
	config := sh.subshell().expansion()
	config.CmdSubst = nil
	if name, err := expand.Literal(config, word); err == nil && expands(printed(word)) {
		return shellword.Line([]string{name})
	}
	return printed(word)
}

func printed(node syntax.Node) string {
	var text strings.Builder
	_ = syntax.NewPrinter(syntax.SingleLine(true)).Print(&text, node) // a Builder cannot fail
	return text.String()
}

// Place is the shell's working folder and the student's files, by absolute path.
func (w *Workspace) Place() recipe.Place {
	files, dates := w.fs.Tree(w.config.Home), map[string]int64{}
	for _, file := range files {
		if node, err := w.fs.Stat(file); err == nil {
			dates[file] = node.Date
		}
	}
	slices.SortStableFunc(files, func(a, b string) int { return cmp.Compare(dates[b], dates[a]) })
	return recipe.Place{Dir: w.scope.dir, Home: w.config.Home, Files: files, Read: func(file string) []byte {
		data, _ := w.Open(file) // a file that cannot be read counts as empty
		return data
	}}
}

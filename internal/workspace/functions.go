package workspace

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"glasslink/internal/machine/vfs"
)

// This file holds the shell's functions, with their parameters and local variables.

const (
	maxCalls      = 100     // functions that call functions
	maxParameters = 2 << 20 // bytes, counted as execve counts them
)

// A function keeps its definition also as text, to be stored with the shell's state.
type function struct {
	body   *syntax.Stmt
	source string
}

func (s *scope) define(declaration *syntax.FuncDecl) {
	var source strings.Builder
	_ = syntax.NewPrinter().Print(&source, &syntax.Stmt{Cmd: declaration}) // a Builder cannot fail
	s.functions[declaration.Name.Value] = function{declaration.Body, source.String()}
}

// restoreFunction defines the function that source declares, and runs nothing.
func (s *scope) restoreFunction(source string) {
	file, err := syntax.NewParser().Parse(strings.NewReader(source), "")
	if err != nil || len(file.Stmts) != 1 {
		return
	}
	if declaration, ok := file.Stmts[0].Cmd.(*syntax.FuncDecl); ok && declaration.Name != nil {
		s.functions[declaration.Name.Value] = function{declaration.Body, source}
	}
}

func (sh *shell) callFunction(f function, args []string) int {
	if sh.calls == maxCalls {
		return sh.endAtLimit(msgEndlessCalls, args[0], maxCalls)
	}
	outerArgs, outerHidden := sh.args, sh.hidden
	if !sh.countRound() || sh.setParameters(args[0], args[1:]) != 0 {
		return statusFailed
	}
	inner := *sh
	inner.calls, inner.loops, inner.mayReturn = sh.calls+1, 0, true
	sh.hidden = variables{}
	status := inner.statement(f.body)
	sh.vars.restore(sh.hidden)
	sh.args, sh.hidden, sh.jump.returns = outerArgs, outerHidden, false
	return status
}

// local makes variables that last until the function returns. The functions that it calls see them too.
func (sh *shell) local(assignments []*syntax.Assign) int {
	if sh.hidden == nil {
		return sh.fail(statusFailed, msgNotInFunction, "local")
	}
	for _, a := range assignments {
		status := sh.assign([]*syntax.Assign{a}, func(name, value string) {
			_, isLocal := sh.hidden[name]
			if !isLocal {
				sh.hidden[name] = sh.vars[name]
			}
			if !a.Naked {
				sh.vars.set(name, value)
			} else if !isLocal {
				sh.vars[name] = expand.Variable{Exported: sh.vars[name].Exported}
			}
		})
		if status != 0 {
			return status
		}
	}
	return 0
}

// parameters gives $1, $2 and so on.
func (s *scope) parameters() []string { return s.args[min(1, len(s.args)):] }

// setParameters replaces $1, $2 and so on, for the command that is named.
func (sh *shell) setParameters(command string, parameters []string) int {
	const pointerSize = 8
	size := 0
	for _, parameter := range parameters {
		size += len(parameter) + pointerSize
	}
	if size > maxParameters {
		return sh.failOn(command, vfs.E2BIG)
	}
	sh.args = slices.Concat([]string{sh.Get("0").Str}, parameters)
	return 0
}

func (sh *shell) shift(args []string) int {
	count, ok := countIn(args)
	if !ok {
		return sh.fail(statusFailed, msgUsage, "shift [NUMBER]")
	}
	if count > len(sh.parameters()) {
		return statusFailed
	}
	return sh.setParameters(args[0], sh.parameters()[count:])
}

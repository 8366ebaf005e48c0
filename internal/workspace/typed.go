package workspace

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"glasslink/internal/machine"
	"glasslink/internal/retype"
)

// searchPaths are the variables by which gcc and ld find their inputs.
var searchPaths = strings.Fields("CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH LIBRARY_PATH LD_LIBRARY_PATH LD_RUN_PATH")

// within gives the shell in which to run a simple command whose words have been expanded.
func (sh *shell) within(call *syntax.CallExpr, words [][]string) *shell {
	inner := *sh
	if sh.nesting == 1 && sh.calls == 0 { // any other command is in a script or a function, and not in the line
		inner.typed.At, inner.typed.Words = int(call.Pos().Offset()), words
	}
	inner.started = [][]string{slices.Concat(words...)}
	return &inner
}

// askedFor gives the typed line and the driver's command that led to a link.
func (sh *shell) askedFor(call machine.Invocation) retype.Command {
	typed := sh.typed
	if typed.Line == "" || len(typed.Driver.Args) > 0 { // a link that is remade keeps its recorded command
		return typed
	}
	typed.Driver = retype.Driver{Args: append([]string{"ld"}, call.Args[1:]...), Dir: call.Dir}
	for _, name := range searchPaths {
		if v := sh.vars[name]; v.Exported {
			typed.Driver.Env = append(typed.Driver.Env, name+"="+v.Str)
		}
	}
	// Under make -j, several drivers may be at work.
	for _, args := range slices.Backward(sh.started) {
		if (retype.Driver{Args: args}).Gave(call.Args[1:]) {
			typed.Driver.Args = args
			break
		}
	}
	return typed
}

package workspace

import (
	"cmp"
	"regexp"
	"strconv"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/pattern"
	"mvdan.cc/sh/v3/syntax"

	"glasslink/internal/machine"
)

// This file holds the shell's conditions and loops.

// A jump is a break, continue, return or exit on its way to where it lands. No statement runs meanwhile.
type jump struct {
	loops     int  // how many loops it has yet to leave
	continues bool // the last of those goes on with its next round
	returns   bool
	exits     bool
}

func (sh *shell) isJumping() bool { return sh.jump != jump{} || sh.Stopped() }

// condition runs statements whose failure is an answer, which set -e ignores.
func (sh *shell) condition(statements ...*syntax.Stmt) int {
	asking := *sh
	asking.tested = true
	return asking.list(statements)
}

func (sh *shell) ifClause(c *syntax.IfClause) int {
	for ; c != nil; c = c.Else {
		if status := sh.condition(c.Cond...); sh.isJumping() {
			return status
		} else if status == 0 {
			return sh.list(c.Then)
		}
	}
	return 0
}

func (sh *shell) caseClause(c *syntax.CaseClause) (status int) {
	word, err := expand.Literal(sh.expansion(), c.Word)
	fallsThrough := false
	for _, item := range c.Items {
		matches := fallsThrough
		for i := 0; i < len(item.Patterns) && !matches && err == nil; i++ {
			matches, err = sh.matches(item.Patterns[i], word)
		}
		if matches {
			status, fallsThrough = sh.list(item.Stmts), item.Op == syntax.Fallthrough
			if item.Op == syntax.Break || sh.isJumping() {
				break
			}
		}
	}
	if err != nil {
		return sh.fail(statusFailed, msgSyntax, err.Error())
	}
	return status
}

func (sh *shell) matches(glob *syntax.Word, word string) (bool, error) {
	expanded, err := expand.Pattern(sh.expansion(), glob)
	if err != nil {
		return false, err
	}
	expression, err := pattern.Regexp(expanded, pattern.EntireString)
	if err != nil { // a pattern such as "[" stands for itself
		return expanded == word, nil
	}
	return regexp.MatchString(expression, word)
}

// loop runs body for as long as next says that there is another round.
func (sh *shell) loop(body []*syntax.Stmt, next func(inner *shell) bool) (status int) {
	inner := *sh
	inner.loops++
	for {
		goesOn := sh.countRound() && next(&inner)
		if sh.isJumping() {
			status = sh.scope.status
		} else if goesOn {
			status = inner.list(body)
		} else {
			return status
		}
		if sh.jump.loops == 1 && sh.jump.continues {
			sh.jump = jump{}
		} else if sh.isJumping() {
			sh.jump.loops = max(sh.jump.loops-1, 0)
			return status
		}
	}
}

func (sh *shell) whileClause(c *syntax.WhileClause) int {
	return sh.loop(c.Do, func(inner *shell) bool { return (inner.condition(c.Cond...) == 0) != c.Until })
}

func (sh *shell) forEach(loop *syntax.WordIter, body []*syntax.Stmt) int {
	items, ok := sh.fields(loop.Items...)
	if !ok {
		return statusFailed
	}
	if !loop.InPos.IsValid() {
		items = sh.parameters()
	}
	return sh.loop(body, func(*shell) bool {
		if len(items) == 0 {
			return false
		}
		sh.vars.set(loop.Name.Value, items[0])
		items = items[1:]
		return true
	})
}

// forArithmetic runs for ((i = 0; i < n; i++)).
func (sh *shell) forArithmetic(loop *syntax.CStyleLoop, body []*syntax.Stmt) int {
	step, ok := loop.Init, true
	status := sh.loop(body, func(*shell) bool {
		_, ok = sh.arithmetic(step)
		if !ok {
			return false
		}
		var value int
		value, ok = sh.arithmetic(loop.Cond)
		step = loop.Post
		return value != 0
	})
	if !ok {
		return statusFailed
	}
	return status
}

// arithmetic evaluates an expression. One that is left out is true.
func (sh *shell) arithmetic(expression syntax.ArithmExpr) (value int, ok bool) {
	if expression == nil {
		return 1, true
	}
	value, err := expand.Arithm(sh.expansion(), expression)
	if err != nil {
		sh.fail(statusFailed, msgSyntax, err.Error())
		return 0, false
	}
	return value, true
}

// These bound the work of one line's loops.
const (
	programsPerLine = 20   // times one program's limit of instructions
	linksPerLine    = 2000 // a link is no program of the machine's, so it counts no instructions
)

// countRound counts a round of a loop, or a call of a function, and reports whether it may go ahead.
// Nobody presses Stop while work is marked, so limits have to end a loop that is endless, or as good as endless.
func (sh *shell) countRound() bool {
	limits, usual := sh.w.config.Limits, machine.DefaultLimits()
	sh.rounds++
	if sh.rounds > cmp.Or(limits.SystemCalls, usual.SystemCalls) || sh.links > linksPerLine ||
		sh.retired/programsPerLine > cmp.Or(limits.Instructions, usual.Instructions) {
		sh.endAtLimit(msgEndlessLoop, sh.rounds-1)
	}
	return sh.YieldIfDue()
}

// leaveLoop is break and continue.
func (sh *shell) leaveLoop(args []string) int {
	count, ok := countIn(args)
	if !ok || count == 0 {
		return sh.fail(statusFailed, msgUsage, args[0]+" [NUMBER]")
	}
	if sh.loops == 0 {
		return sh.fail(0, msgNotInLoop, args[0])
	}
	sh.jump = jump{loops: min(count, sh.loops), continues: args[0] == "continue"}
	return 0
}

// countIn reads the one operand of break, continue or shift, which is 1 if it is left out.
func countIn(args []string) (count int, ok bool) {
	if len(args) == 1 {
		return 1, true
	}
	count, err := strconv.Atoi(args[1])
	return count, err == nil && count >= 0 && len(args) == 2
}

// leave is exit and return.
func (sh *shell) leave(args []string) int {
	if args[0] == "return" && !sh.mayReturn {
		return sh.fail(statusMisused, msgNotInFunction, args[0])
	}
	sh.jump = jump{returns: args[0] == "return", exits: args[0] == "exit"}
	if len(args) == 1 {
		return sh.scope.status
	}
	status, err := strconv.Atoi(args[1])
	if err != nil {
		return sh.fail(statusMisused, msgUsage, args[0]+" [NUMBER]")
	}
	return status & 0xff
}

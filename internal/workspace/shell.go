package workspace

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"glasslink/internal/machine/vfs"
	"glasslink/internal/recipe"
	"glasslink/internal/retype"
)

// A shell gives these statuses for its own failures.
const (
	statusFailed    = 1
	statusMisused   = 2
	statusCannotRun = 126
	statusNotFound  = 127
)

// These limits bound the scripts that the shell runs.
const (
	maxScript  = 64 << 10 // bytes
	maxNesting = 32       // scripts that run scripts
)

// shell is the context of one command. It is copied for whatever changes only that command.
type shell struct {
	*Job
	*scope
	streams
	redirections   []*syntax.Redirect // of this statement
	caller         *recipe.Command    // the typed command that this one is part of
	typed          retype.Command     // the line, and the command of it that is running
	started        [][]string         // the arguments of this command, and of each gcc that it has started
	remaking       *Link              // the old link that is being made again
	nesting        int                // how many scripts the command is inside
	calls          int                // likewise, functions
	loops          int                // likewise, loops of the innermost function
	mayReturn      bool
	fixedAddresses bool
	tested         bool // the command is a condition, so set -e ignores its failure
}

func (sh *shell) path(name string) string { return vfs.Join(sh.dir, name) }

func (sh *shell) subshell() *shell {
	sub := *sh
	sub.scope = sh.scope.child()
	return &sub
}

// script runs shell text. name is that of its file, if it has one.
func (sh *shell) script(text, name string) int {
	if len(text) > maxScript {
		return sh.fail(statusMisused, msgTooLong, maxScript>>10)
	}
	if sh.nesting > maxNesting {
		return sh.endAtLimit(msgTooDeep, maxNesting)
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(text), name)
	if err != nil {
		return sh.fail(statusMisused, msgSyntax, err.Error())
	}
	inner := *sh
	inner.nesting++
	return inner.list(file.Stmts)
}

func (sh *shell) list(statements []*syntax.Stmt) (status int) {
	for _, statement := range statements {
		status = sh.statement(statement)
	}
	return status
}

func (sh *shell) statement(s *syntax.Stmt) int {
	if sh.isJumping() || !sh.YieldIfDue() {
		return sh.scope.status
	}
	inner, status := *sh, statusFailed
	inner.tested, inner.redirections = sh.tested || s.Negated, s.Redirs
	if s.Background || s.Coprocess {
		status = sh.fail(statusMisused, msgUnsupported, "&")
	} else if opened, ok := inner.redirect(s.Redirs); ok {
		status = inner.command(s.Cmd)
		for _, file := range opened {
			if file.err != nil {
				status = sh.failOn(file.name, file.err)
			}
		}
	}
	if s.Negated {
		status = 1 - min(status, 1)
	}
	if status != 0 && sh.strict && !inner.tested && !sh.isJumping() && failsByItself(s.Cmd) {
		sh.jump.exits = true
	}
	sh.scope.status = status
	return status
}

// failsByItself says that set -e acts on a command's status. Any other command passes on the status of one
// inside it, which set -e has seen.
func failsByItself(command syntax.Command) bool {
	switch c := command.(type) {
	case *syntax.CallExpr, *syntax.Subshell, *syntax.ArithmCmd:
		return true
	case *syntax.BinaryCmd:
		return c.Op == syntax.Pipe || c.Op == syntax.PipeAll
	}
	return false
}

func (sh *shell) command(command syntax.Command) int {
	switch c := command.(type) {
	case nil:
		return 0
	case *syntax.CallExpr:
		return sh.call(c)
	case *syntax.Block:
		return sh.list(c.Stmts)
	case *syntax.Subshell:
		return sh.subshell().list(c.Stmts)
	case *syntax.BinaryCmd:
		if c.Op == syntax.Pipe || c.Op == syntax.PipeAll {
			return sh.pipe(c)
		}
		if status := sh.condition(c.X); (status == 0) != (c.Op == syntax.AndStmt) {
			return status
		}
		return sh.statement(c.Y)
	case *syntax.IfClause:
		return sh.ifClause(c)
	case *syntax.CaseClause:
		return sh.caseClause(c)
	case *syntax.WhileClause:
		return sh.whileClause(c)
	case *syntax.ArithmCmd:
		value, _ := sh.arithmetic(c.X)
		return statusOf(value != 0)
	case *syntax.FuncDecl:
		if c.Name != nil {
			sh.define(c)
			return 0
		}
	case *syntax.ForClause:
		if loop, ok := c.Loop.(*syntax.CStyleLoop); ok {
			return sh.forArithmetic(loop, c.Do)
		}
		if loop, ok := c.Loop.(*syntax.WordIter); ok && !c.Select {
			return sh.forEach(loop, c.Do)
		}
	case *syntax.DeclClause:
		switch c.Variant.Value {
		case "export":
			return sh.assign(c.Args, sh.vars.export)
		case "local":
			return sh.local(c.Args)
		}
	}
	var source strings.Builder
	_ = syntax.NewPrinter().Print(&source, command) // a Builder cannot fail
	return sh.fail(statusMisused, msgUnsupported, strings.Fields(source.String())[0])
}

// pipe runs its two sides one after the other.
func (sh *shell) pipe(c *syntax.BinaryCmd) int {
	var passed buffer
	writer, reader := sh.subshell(), sh.subshell()
	writer.out[1] = stream{Writer: &passed}
	if c.Op == syntax.PipeAll {
		writer.out[2] = writer.out[1]
	}
	writer.statement(c.X)
	reader.in = sourceOf(passed.Bytes())
	return reader.statement(c.Y)
}

func (sh *shell) call(c *syntax.CallExpr) int {
	var words [][]string
	for _, word := range c.Args {
		expanded, ok := sh.fields(word)
		if !ok {
			return statusFailed
		}
		words = append(words, expanded)
	}
	args := slices.Concat(words...)
	if len(args) == 0 {
		sh.substituted = 0
		if status := sh.assign(c.Assigns, sh.vars.set); status != 0 {
			return status
		}
		return sh.substituted
	}
	f, isFunction := sh.functions[args[0]]
	// A function and read set this shell's variables, so they cannot have a subshell for their assignments.
	if len(c.Assigns) > 0 && !isFunction && args[0] != "read" {
		sh = sh.subshell()
	}
	hidden := variables{}
	defer sh.vars.restore(hidden)
	status := sh.assign(c.Assigns, func(name, value string) {
		if _, again := hidden[name]; !again {
			hidden[name] = sh.vars[name]
		}
		sh.vars.export(name, value)
	})
	if status != 0 {
		return status
	}
	if isFunction {
		return sh.within(c, words).callFunction(f, args)
	}
	return sh.within(c, words).observe(c, args).run(args)
}

func (sh *shell) assign(assignments []*syntax.Assign, set func(name, value string)) int {
	for _, a := range assignments {
		if a.Name == nil || a.Array != nil || a.Index != nil {
			return sh.fail(statusMisused, msgBadAssignment)
		}
		value, err := expand.Literal(sh.expansion(), a.Value)
		if err != nil {
			return sh.fail(statusFailed, msgSyntax, err.Error())
		}
		if a.Naked || a.Append {
			value = sh.vars[a.Name.Value].Str + value
		}
		if len(value) > maxPassed {
			return sh.failOn(a.Name.Value, vfs.ENOMEM)
		}
		set(a.Name.Value, value)
	}
	return 0
}

// fields expands words into arguments: variables, quotes, globs.
func (sh *shell) fields(words ...*syntax.Word) ([]string, bool) {
	args, err := expand.Fields(sh.expansion(), words...)
	if err != nil {
		sh.fail(statusFailed, msgSyntax, err.Error())
	}
	return args, err == nil
}

func (sh *shell) expansion() *expand.Config {
	return &expand.Config{
		Env: sh.scope,
		CmdSubst: func(w io.Writer, c *syntax.CmdSubst) error {
			var printed buffer
			sub := sh.subshell()
			sub.out[1], sub.strict = stream{Writer: &printed}, false
			sh.substituted = sub.list(c.Stmts)
			_, err := w.Write(printed.Bytes())
			return err
		},
		ProcSubst: func(*syntax.ProcSubst) (string, error) { return "", errors.New(sh.say(msgUnsupported, "<(...)")) },
		ReadDir2: func(dir string) (entries []fs.DirEntry, err error) {
			dir = filepath.ToSlash(dir)
			names, err := sh.w.fs.List(dir)
			for _, name := range names {
				node, _ := sh.w.fs.Stat(vfs.Join(dir, name))
				entries = append(entries, fs.FileInfoToDirEntry(globEntry{name, node != nil && node.Kind == vfs.Dir}))
			}
			return entries, err
		},
	}
}

// globEntry is the part of an fs.FileInfo that globbing looks at.
type globEntry struct {
	name  string
	isDir bool
}

func (e globEntry) Name() string       { return e.name }
func (e globEntry) IsDir() bool        { return e.isDir }
func (e globEntry) Size() int64        { return 0 }
func (e globEntry) ModTime() time.Time { return time.Time{} }
func (e globEntry) Sys() any           { return nil }
func (e globEntry) Mode() fs.FileMode {
	if e.isDir {
		return fs.ModeDir
	}
	return 0
}

// maxPassed is how many bytes a pipe or a variable holds.
const maxPassed = 64 << 20

type buffer struct{ bytes.Buffer }

func (b *buffer) Write(data []byte) (int, error) {
	if b.Len()+len(data) > maxPassed {
		return 0, vfs.ENOSPC
	}
	return b.Buffer.Write(data)
}

package workspace

import (
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"glasslink/internal/machine/vfs"
)

// scope is the shell's state that lasts from one command to the next.
type scope struct {
	dir    string
	vars   variables
	args   []string // $0, $1 and so on, in a script
	status int
	strict bool // set -e
	jump   jump

	functions   map[string]function
	hidden      variables // what the running function's local variables hide; nil outside a function
	substituted int       // the status of the latest $(command)
}

func (w *Workspace) firstScope() scope {
	home := w.config.Home
	return newScope(home, []string{"HOME=" + home, "PWD=" + home, "PATH=/usr/bin", "TERM=dumb", "USER=student"})
}

func newScope(dir string, environment []string) scope {
	return scope{dir: dir, vars: variables{}.with(environment), functions: map[string]function{}}
}

// Shell is how the shell's state differs from that of a new shell. Its JSON is stored and shared.
type Shell struct {
	Dir      string   `json:"dir,omitempty"`
	Exported []string `json:"exported,omitempty"` // each is NAME=value
	Local    []string `json:"local,omitempty"`    // likewise
	Unset    []string `json:"unset,omitempty"`
	Status   int      `json:"status,omitempty"`
	// Functions holds the text that defines each function.
	Functions []string `json:"functions,omitempty"`
}

// Shell gives the state that earlier commands have left.
func (w *Workspace) Shell() Shell {
	first, s := w.firstScope(), Shell{Status: w.scope.status}
	if w.scope.dir != first.dir {
		s.Dir = w.scope.dir
	}
	for _, name := range slices.Sorted(maps.Keys(w.scope.vars)) {
		switch v := w.scope.vars[name]; {
		case !v.Set: // a local variable that has no value yet
		case !v.Exported:
			s.Local = append(s.Local, name+"="+v.Str)
		case !first.vars[name].Set || v.Str != first.vars[name].Str:
			s.Exported = append(s.Exported, name+"="+v.Str)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(w.scope.functions)) {
		s.Functions = append(s.Functions, w.scope.functions[name].source)
	}
	s.Unset = slices.DeleteFunc(slices.Sorted(maps.Keys(first.vars)), func(name string) bool { return w.scope.vars[name].Set })
	return s
}

// SetShell restores a state that Shell gave.
func (w *Workspace) SetShell(s Shell) {
	w.scope = w.firstScope()
	w.scope.vars, w.scope.status = w.scope.vars.with(s.Exported), s.Status
	if path.IsAbs(s.Dir) {
		w.scope.dir = path.Clean(s.Dir)
	}
	for _, pair := range s.Local {
		name, value, _ := strings.Cut(pair, "=")
		w.scope.vars[name] = text(value)
	}
	for _, source := range s.Functions {
		w.scope.restoreFunction(source)
	}
	for _, name := range s.Unset {
		delete(w.scope.vars, name)
	}
}

// child gives a scope whose changes do not reach s.
func (s *scope) child() *scope {
	c := *s
	c.vars, c.functions, c.hidden = maps.Clone(s.vars), maps.Clone(s.functions), maps.Clone(s.hidden)
	return &c
}

type variables map[string]expand.Variable

func text(value string) expand.Variable {
	return expand.Variable{Set: true, Kind: expand.String, Str: value}
}

func (v variables) set(name, value string) {
	variable := text(value)
	variable.Exported = v[name].Exported
	v[name] = variable
}

func (v variables) export(name, value string) {
	v[name] = expand.Variable{Exported: true}
	v.set(name, value)
}

// restore puts back variables that were hidden, and removes those that hid nothing.
func (v variables) restore(hidden variables) {
	for name, old := range hidden {
		v[name] = old
		if !old.Set {
			delete(v, name)
		}
	}
}

// with gives a copy that also exports each NAME=value.
func (v variables) with(pairs []string) variables {
	v = maps.Clone(v)
	for _, pair := range pairs {
		name, value, _ := strings.Cut(pair, "=")
		v.export(name, value)
	}
	return v
}

// environment gives what a program gets.
func (v variables) environment() []string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(v)) {
		if v[name].Exported && v[name].Set {
			pairs = append(pairs, name+"="+v[name].Str)
		}
	}
	return pairs
}

// Get, Set and Each make a scope an expand.WriteEnviron.
func (s *scope) Get(name string) expand.Variable {
	rest := s.parameters()
	switch n, err := strconv.Atoi(name); {
	case name == "?":
		return text(strconv.Itoa(s.status))
	case name == "#":
		return text(strconv.Itoa(len(rest)))
	case name == "@" || name == "*":
		return expand.Variable{Set: true, Kind: expand.Indexed, List: append([]string{}, rest...)}
	case strings.HasPrefix(name, "HOME "): // ~user: keeps the library from asking the host
		return text("~" + name[len("HOME "):])
	case name == "0" && len(s.args) == 0:
		return text("sh")
	case err == nil && n >= 0 && n < len(s.args):
		return text(s.args[n])
	}
	return s.vars[name]
}

func (s *scope) Set(name string, v expand.Variable) error {
	if !syntax.ValidName(name) {
		return vfs.EINVAL
	}
	s.vars.set(name, v.Str)
	return nil
}

func (s *scope) Each(visit func(string, expand.Variable) bool) { maps.All(s.vars)(visit) }

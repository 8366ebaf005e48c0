package main

import (
	"fmt"
	"go/ast"
	"go/token"
	"regexp"
	"strings"
)

type checker struct {
	positions *token.FileSet
	packages  map[string]string // the folder of each package name met so far
	findings  []string
}

func (c *checker) report(at ast.Node, format string, args ...any) {
	c.findings = append(c.findings, fmt.Sprintf("%s: %s", c.positions.Position(at.Pos()), fmt.Sprintf(format, args...)))
}

// checkInitialisers refuses an if or a switch whose initialiser declares nothing. Such a statement
// is there for its effect, which a reader who skims the conditions will miss.
func (c *checker) checkInitialisers(file *ast.File) {
	for node := range ast.Preorder(file) {
		var initialiser ast.Stmt
		switch statement := node.(type) {
		case *ast.IfStmt:
			initialiser = statement.Init
		case *ast.SwitchStmt:
			initialiser = statement.Init
		case *ast.TypeSwitchStmt:
			initialiser = statement.Init
		}
		assignment, _ := initialiser.(*ast.AssignStmt)
		declares := assignment != nil && assignment.Tok == token.DEFINE
		if initialiser != nil && !declares {
			c.report(initialiser, "this initialiser declares nothing: put it on a line of its own")
		}
	}
}

// filler matches a comment such as "The kinds.", which only says that a list follows.
var filler = regexp.MustCompile(`^The \w+\.\n$`)

func (c *checker) checkFiller(file *ast.File) {
	for _, comment := range file.Comments {
		if filler.MatchString(comment.Text()) {
			c.report(comment, "this comment tells the reader nothing: say more, or remove it")
		}
	}
}

// checkPackageName refuses two packages of one name, since a reader could not tell which a call means.
func (c *checker) checkPackageName(file *ast.File, folder string) {
	name := file.Name.Name
	if name == "main" || strings.HasSuffix(name, "_test") {
		return
	}
	if other, seen := c.packages[name]; seen && other != folder {
		c.report(file.Name, "the package in %s is also called %s", other, name)
	}
	c.packages[name] = folder
}

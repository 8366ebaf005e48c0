package lang

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

var (
	verb        = regexp.MustCompile(`%[-+# 0-9.]*(?:\[(\d+)\])?([a-zA-Z%])`)
	han         = regexp.MustCompile(`\p{Han}`)
	englishWord = regexp.MustCompile(`(?:^|[ “(])[A-Z]?[a-z]{3,}(?:$|[ ,:])`)
)

// arguments gives the verb that a format uses for each of its arguments.
func arguments(format string) map[int]string {
	verbs, next := map[int]string{}, 1
	for _, match := range verb.FindAllStringSubmatch(format, -1) {
		if match[2] == "%" {
			continue
		}
		if n, err := strconv.Atoi(match[1]); err == nil {
			next = n
		}
		verbs[next] = match[2]
		next++
	}
	return verbs
}

// fault says what is wrong with a message, or gives "".
func fault(english, chinese string) string {
	switch {
	case strings.TrimSpace(english) == "" || strings.TrimSpace(chinese) == "":
		return "one language is missing"
	case !maps.Equal(arguments(english), arguments(chinese)):
		return "the two take different arguments"
	case !han.MatchString(chinese) && englishWord.MatchString(chinese):
		return "the Chinese is not translated"
	case len(han.FindAllString(english, -1)) > len(han.FindAllString(chinese, -1)):
		return "the languages are the wrong way round"
	}
	return ""
}

func TestFaultsAreFound(t *testing.T) {
	for _, m := range [][2]string{{"Run", ""}, {"%s of %d", "%d 的 %s"}, {"%d bytes", "字节"}, {"Add files", "Add files"}, {"文件", "%%"}} {
		if fault(m[0], m[1]) == "" {
			t.Errorf("%q passes", m)
		}
	}
	for _, m := range [][2]string{{"%s of %d", "%[2]d 的 %[1]s"}, {"GOT", "GOT"}, {"%s: .text", "%s：.text"}} {
		if got := fault(m[0], m[1]); got != "" {
			t.Errorf("%q: %s", m, got)
		}
	}
}

func TestEveryMessageIsInBothLanguages(t *testing.T) {
	files, messages := token.NewFileSet(), 0
	err := filepath.WalkDir("../..", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") || strings.Contains(path, "node_modules") {
			return err
		}
		file, err := parser.ParseFile(files, path, nil, 0)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			call, ok := node.(*ast.CallExpr)
			if !ok || types.ExprString(call.Fun) != "lang.M" {
				continue
			}
			messages++
			if english, chinese := text(call.Args[0]), text(call.Args[1]); fault(english, chinese) != "" {
				t.Errorf("%s: %s (or is not written out in place)", files.Position(call.Pos()), fault(english, chinese))
			}
		}
		return nil
	})
	if err != nil || messages == 0 {
		t.Fatalf("found %d messages; error %v", messages, err)
	}
}

// text is the value of string literals joined by +, and "" for any other expression.
func text(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.BasicLit:
		value, _ := strconv.Unquote(e.Value)
		return value
	case *ast.BinaryExpr:
		return text(e.X) + text(e.Y)
	}
	return ""
}

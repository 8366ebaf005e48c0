package diag

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"
)

var placeholder = regexp.MustCompile(`\{(\w+)\}`)

func factsOf(template string) []string {
	names := map[string]bool{}
	for _, match := range placeholder.FindAllStringSubmatch(template, -1) {
		names[match[1]] = true
	}
	return slices.Sorted(maps.Keys(names))
}

func TestBothLanguagesTellTheSameFacts(t *testing.T) {
	for _, table := range tables {
		for code, w := range table {
			if w.english == "" || !strings.ContainsFunc(w.chinese, func(r rune) bool { return unicode.Is(unicode.Han, r) }) {
				t.Errorf("%s lacks a language", code)
			}
			if english, chinese := factsOf(w.english), factsOf(w.chinese); !slices.Equal(english, chinese) {
				t.Errorf("%s tells %v in English and %v in Chinese", code, english, chinese)
			}
		}
	}
}

func TestNoCodeIsInTwoTables(t *testing.T) {
	seen := map[Code]bool{}
	for _, table := range tables {
		for code := range table {
			if seen[code] {
				t.Errorf("%s has two wordings", code)
			}
			seen[code] = true
		}
	}
}

func TestEveryCodeIsInTheManual(t *testing.T) {
	var manual []byte
	for _, page := range []string{"diagnostics.md", "flags.md", "hazards.md", "loading.md", "script-diagnostics.md"} {
		text, err := os.ReadFile("../../docs/" + page)
		if err != nil {
			t.Fatal(err)
		}
		manual = append(manual, text...)
	}
	listed := map[Code]bool{}
	for _, row := range regexp.MustCompile("(?m)^\\| `([a-z][a-z-]*)` \\|").FindAllSubmatch(manual, -1) {
		code := Code(row[1])
		listed[code] = true
		if code.wording() == (wording{}) {
			t.Errorf("the manual lists %s, which is no code", code)
		}
	}
	for _, table := range tables {
		for code := range table {
			if !listed[code] {
				t.Errorf("the manual has no entry for %s", code)
			}
		}
	}
}

func TestEveryReportedCodeHasWords(t *testing.T) {
	uses := reportedCodes(t)
	if len(uses) < len(notes) {
		t.Fatalf("found only %d places that report a code", len(uses))
	}
	for _, use := range uses {
		w := use.code.wording()
		if w == (wording{}) {
			t.Errorf("%s: %s has no wording", use.at, use.code)
		}
		for _, fact := range factsOf(w.english) {
			if fact == "display" {
				fact = "symbol" // report.New derives one from the other
			}
			if use.facts != nil && !slices.Contains(use.facts, fact) {
				t.Errorf("%s: %s needs the fact %q", use.at, use.code, fact)
			}
		}
	}
}

func TestGuessesAreWordedAsGuesses(t *testing.T) {
	for _, use := range reportedCodes(t) {
		if _, isPossibility := possibilities[use.code]; use.isGuess != isPossibility {
			t.Errorf("%s: %s must be a possibility if it is guessed, and only then", use.at, use.code)
		}
	}
	for code, w := range possibilities {
		if !strings.Contains(w.english, "Perhaps") || !strings.Contains(w.chinese, "也许") {
			t.Errorf("%s is worded as a fact", code)
		}
	}
}

func TestFactsAreNotTemplates(t *testing.T) {
	m := Message{"file-unreadable", Facts{"file": "{cause}", "cause": "{file}"}}
	if got, want := m.English(), "cannot read {cause}: {file}"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// A use is a place in the source that names a code. Its facts are nil unless all are spelt out there.
type use struct {
	at      token.Position
	code    Code
	facts   []string
	isGuess bool
}

// codeArgument gives the position of the code among the arguments of each function that takes one.
var codeArgument = map[string]int{"report.Error": 0, "report.Warning": 0, "report.New": 1, "Error": 0, "New": 1, ".note": 0, ".and": 0, ".prove": 1, ".guess": 1, "refuse": 0, "diag.Code": 0}

// reportedCodes finds the codes in the linker's source: in calls, assigned to a variable named
// code, or returned as a diag.Code.
func reportedCodes(t *testing.T) (uses []use) {
	files, isGuess := token.NewFileSet(), false
	add := func(e ast.Expr, facts []string) {
		if code := literal(e); code != "" {
			uses = append(uses, use{files.Position(e.Pos()), Code(code), facts, isGuess})
		}
	}
	returnsCode := false
	visit := func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncDecl:
			returnsCode = n.Type.Results != nil && name(n.Type.Results.List[0].Type) == "diag.Code"
		case *ast.ReturnStmt:
			if returnsCode {
				add(n.Results[0], nil)
			}
		case *ast.AssignStmt:
			if name(n.Lhs[0]) == "code" {
				add(n.Rhs[0], nil)
			}
		case *ast.CallExpr:
			function := name(n.Fun)
			if _, ok := codeArgument[function]; !ok {
				function = path.Ext(function) // a method, on any receiver
			}
			if at, ok := codeArgument[function]; ok && at < len(n.Args) {
				isGuess = function == ".guess"
				add(n.Args[at], spelledFacts(n, at))
				isGuess = false
			}
		}
		return true
	}
	err := filepath.WalkDir("..", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(files, name, nil, 0)
		if err == nil {
			ast.Inspect(file, visit)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return uses
}

func spelledFacts(call *ast.CallExpr, code int) []string {
	if function := name(call.Fun); call.Ellipsis.IsValid() || function == "refuse" || function == "diag.Code" {
		return nil
	}
	facts := []string{}
	for i := code + 1; i < len(call.Args); i += 2 {
		facts = append(facts, literal(call.Args[i]))
	}
	return facts
}

func name(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.Ident:
		return e.Name
	case *ast.SelectorExpr:
		return name(e.X) + "." + e.Sel.Name
	}
	return ""
}

func literal(e ast.Expr) (text string) {
	if l, ok := e.(*ast.BasicLit); ok {
		text, _ = strconv.Unquote(l.Value)
	}
	return text
}

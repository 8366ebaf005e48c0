package layers

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
)

// layers lists folders from the top down. A package may import its own layer and those below it.
var layers = []string{
	"tools wasm internal/earlylink internal/server internal/sitebuild internal/training internal/learn internal/errorindex internal/differential internal/causes internal/reliability internal/compatibility internal/layers site/e2e",
	"internal/engine internal/api",
	"internal/view",
	"internal/homework internal/lesson internal/scene internal/share internal/handout",
	"internal/workspace internal/recipe",
	`internal/machine internal/toolchain internal/lang internal/objfile internal/disasm internal/diagnosis internal/display
	 internal/origin internal/retype internal/selection internal/shellword internal/task internal/textfile internal/userfile internal/bundle
	 internal/output internal/parts internal/lazy internal/matrix internal/glossary internal/loading internal/linkdiff internal/ask examples site`,
	"linker",
}

// layerOf gives the layer of the nearest listed folder that holds a package, or -1.
func layerOf(folder string) int {
	for ; folder != "."; folder = path.Dir(folder) {
		for n, layer := range layers {
			if slices.Contains(strings.Fields(layer), folder) {
				return n
			}
		}
	}
	return -1
}

// The files are parsed, and not built, so that those for wasm and other systems count too.
func TestImportsPointDown(t *testing.T) {
	root, imports := os.DirFS("../.."), 0
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains([]string{"node_modules", "testdata", "build", ".git"}, entry.Name()):
			return fs.SkipDir
		case path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), path.Join("../..", name), nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		own := layerOf(path.Dir(name))
		if own < 0 {
			t.Errorf("%s is in no layer: add its folder to the list", name)
		}
		for _, spec := range file.Imports {
			if imported, ok := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), "glasslink/"); ok {
				imports++
				if layerOf(imported) < own {
					t.Errorf("%s imports %s, which is above it", name, imported)
				}
			}
		}
		return nil
	})
	if err != nil || imports == 0 {
		t.Fatalf("%d imports were read: %v", imports, err)
	}
}

// Lint checks the project's own rules for Go source, which gofmt, go vet and staticcheck do not know.
//
//	go run ./tools/lint FOLDER...
//
// It parses files and does not build them, so it also reads those for wasm and other systems.
package main

import (
	"fmt"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
)

func main() {
	findings, err := lint(os.Args[1:])
	if err != nil {
		findings = append(findings, err.Error())
	}
	for _, finding := range findings {
		fmt.Fprintln(os.Stderr, finding)
	}
	if len(findings) > 0 {
		os.Exit(1)
	}
}

// lint applies the rules to every Go file under the folders.
func lint(folders []string) ([]string, error) {
	c := &checker{positions: token.NewFileSet(), packages: map[string]string{}}
	for _, folder := range folders {
		err := filepath.WalkDir(folder, func(name string, _ fs.DirEntry, err error) error {
			if err != nil || filepath.Ext(name) != ".go" {
				return err
			}
			file, err := parser.ParseFile(c.positions, name, nil, parser.ParseComments|parser.SkipObjectResolution)
			if err == nil {
				c.checkInitialisers(file)
				c.checkFiller(file)
				c.checkPackageName(file, filepath.Dir(name))
			}
			return err
		})
		if err != nil {
			return c.findings, err
		}
	}
	if len(c.packages) == 0 {
		return nil, fmt.Errorf("there is no Go package under %q", folders)
	}
	return c.findings, nil
}

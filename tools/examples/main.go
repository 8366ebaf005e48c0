// Command examples remakes the committed objects and archives from their sources:
//
//	go run ./tools/examples [FOLDER...]
//
// With no folder it remakes every example and exercise, and the runtime. It needs gcc with -m32, and ar.
package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/BurntSushi/toml"
)

// prelude keeps the folder's name out of debug information, and dates and owners out of archives.
const prelude = `
gcc() { command gcc -ffile-prefix-map="$PWD"=. "$@"; }
ar() { mode=$1; shift; command ar "${mode}D" "$@"; }
rm -f ./*.o ./*.a
`

func main() {
	folders := os.Args[1:]
	if len(folders) == 0 {
		folders = allFolders("examples")
	}
	for _, folder := range folders {
		if err := remake(folder); err != nil {
			fmt.Fprintf(os.Stderr, "%s: %v\n", folder, err)
			os.Exit(1)
		}
	}
}

func allFolders(root string) []string {
	folders := []string{filepath.Join(root, "runtime")}
	manifests, _ := filepath.Glob(filepath.Join(root, "*", "example.toml"))
	exercises, _ := filepath.Glob(filepath.Join(root, "exercises", "*", "exercise.toml"))
	for _, manifest := range append(manifests, exercises...) {
		folders = append(folders, filepath.Dir(manifest))
	}
	return folders
}

func remake(folder string) error {
	script := "sh -e build.sh"
	if filepath.Base(folder) != "runtime" {
		var manifest struct{ Build []string }
		name := "example.toml"
		if filepath.Base(filepath.Join(folder, "..")) == "exercises" {
			name = "exercise.toml"
		}
		if _, err := toml.DecodeFile(filepath.Join(folder, name), &manifest); err != nil {
			return err
		}
		script = prelude + strings.Join(manifest.Build, "\n")
	}
	shell := exec.Command("sh", "-ec", script)
	shell.Dir = folder
	shell.Stdout, shell.Stderr = os.Stdout, os.Stderr
	return shell.Run()
}

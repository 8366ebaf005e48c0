// Package sitebuild makes the static site from a checkout: index.html, and under assets/
// the two wasm programs, the scripts and the styles, each named by its contents.
// Every address in it is relative, so it works under any path.
package sitebuild

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"html/template"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"glasslink/internal/server"
	"glasslink/site"
)

// A builder keeps its first error and does nothing after it, so Build reads as a recipe.
type builder struct {
	root, out string
	err       error
}

// Build builds the checkout at root into the folder out.
func Build(root, out string) error {
	root, err := filepath.Abs(root)
	b := &builder{root, out, err}
	scripts := map[string]string{
		"engine": b.asset("engine.wasm", b.wasm("wasip1", "./wasm/engine", "-buildmode=c-shared")),
		"page":   b.asset("page.wasm", b.wasm("js", "./wasm/page")),
		"worker": b.asset("worker.js", b.script("worker.ts", nil)),
	}
	b.write("index.html", b.index(map[string]string{
		"Policy": server.Policy,
		"Script": "assets/" + b.asset("boot.js", b.script("boot.ts", scripts)),
		"Styles": "assets/" + b.asset("styles.css", []byte(site.Styles())),
		"Icon":   "assets/" + b.asset("icon.svg", b.read(root, "site", "icon.svg")),
	}))
	b.write("licenses.txt", b.licences())
	return b.err
}

func (b *builder) fail(err error) {
	if b.err == nil {
		b.err = err
	}
}

func (b *builder) read(elements ...string) []byte {
	data, err := os.ReadFile(filepath.Join(elements...))
	b.fail(err)
	return data
}

func (b *builder) write(name string, data []byte) {
	if b.err != nil {
		return
	}
	name = filepath.Join(b.out, name)
	b.fail(os.MkdirAll(filepath.Dir(name), 0o755))
	b.fail(os.WriteFile(name, data, 0o644))
}

// asset writes a file under assets/ with a hash in its name, and gives that name.
func (b *builder) asset(name string, data []byte) string {
	ext, hash := path.Ext(name), sha256.Sum256(data)
	name = fmt.Sprintf("%s-%x%s", strings.TrimSuffix(name, ext), hash[:6], ext)
	b.write("assets/"+name, data)
	return name
}

// goTool runs the go command for wasm on the given system, and gives what it printed.
func (b *builder) goTool(goos string, args ...string) string {
	if b.err != nil {
		return ""
	}
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Stderr = b.root, os.Stderr
	cmd.Env = append(os.Environ(), "GOOS="+goos, "GOARCH=wasm")
	out, err := cmd.Output()
	if err != nil {
		b.fail(fmt.Errorf("%s: %w", cmd, err))
	}
	return strings.TrimSpace(string(out))
}

func (b *builder) goRoot() string { return b.goTool("js", "env", "GOROOT") }

// wasm compiles a program. It is kept in build/, where go finds it up to date next time.
func (b *builder) wasm(goos, program string, flags ...string) []byte {
	file := filepath.Join(b.root, "build", path.Base(program)+".wasm")
	args := append([]string{"build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", file}, flags...)
	b.goTool(goos, append(args, program)...)
	return b.read(file)
}

// script bundles a file of site/src as a classic script, with assets as its constant ASSETS.
func (b *builder) script(entry string, assets map[string]string) []byte {
	names, err := json.Marshal(assets)
	b.fail(err)
	result := api.Build(api.BuildOptions{
		AbsWorkingDir: b.root,
		EntryPoints:   []string{"site/src/" + entry},
		Alias:         map[string]string{"go:wasm_exec": filepath.Join(b.goRoot(), "lib", "wasm", "wasm_exec.js")},
		Define:        map[string]string{"ASSETS": string(names)},
		Bundle:        true, Format: api.FormatIIFE, Target: api.ES2022,
		MinifyWhitespace: true, MinifyIdentifiers: true, MinifySyntax: true,
	})
	if len(result.Errors) > 0 {
		b.fail(errors.New(strings.Join(api.FormatMessages(result.Errors, api.FormatMessagesOptions{}), "")))
		return nil
	}
	return result.OutputFiles[0].Contents
}

func (b *builder) index(values map[string]string) []byte {
	var html bytes.Buffer
	page, err := template.ParseFiles(filepath.Join(b.root, "site", "index.html"))
	if err == nil {
		err = page.Execute(&html, values)
	}
	b.fail(err)
	return html.Bytes()
}

// Package sitebuild makes the static site from a checkout: index.html, and under assets/
// the two wasm programs, the scripts, the styles and the lessons, each named by its contents.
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
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"glasslink/internal/engine/catalogue"
	"glasslink/internal/engine/wire"
	"glasslink/internal/server"
	"glasslink/internal/userfile"
	"glasslink/site"
)

// A builder keeps its first error and does nothing after it, so Build need not check each step.
type builder struct {
	root, out string
	err       error
	contents  contents
}

// contents is what the page is told of its build. site/src/build.ts describes it.
type contents struct {
	ID    string `json:"id"`
	Pages bool   `json:"pages"`
	files
}

type files struct {
	Hashed map[string]string   `json:"hashed"`
	Sizes  map[string]int      `json:"sizes"`
	Parts  map[string][]string `json:"parts"`
}

func noFiles() files { return files{map[string]string{}, map[string]int{}, map[string][]string{}} }

func newBuilder(root, out string) *builder {
	root, err := filepath.Abs(root)
	return &builder{root, out, err, contents{files: noFiles()}}
}

// PagesFolder holds a site's static pages, which internal/learn makes.
const PagesFolder = "learn"

// Build builds the checkout at root into the folder out, with its programs compressed at a quality of Brotli.
// A toolchain pack and the static pages, if the site is to have them, must be in out/pack and out/learn already.
func Build(root, out string, quality int) error {
	b := newBuilder(root, out)
	_, err := os.Stat(filepath.Join(out, PagesFolder, "index.html"))
	b.contents.Pages = err == nil
	for _, f := range b.course() {
		b.asset(f.Name, f.Data)
	}
	b.write("licenses.txt", append(b.licences(), b.pack()...))
	// The page's script lists those hundreds of files, so that index.html stays small.
	listed, _ := json.Marshal(b.contents.files) // strings and numbers cannot fail
	b.contents.files = noFiles()
	b.asset("page.js", fmt.Appendf(nil, "const glasslinkFiles=%s;%s", listed, b.script("hosted.ts")))

	// The name does not end in .br, since some web servers tell the browser to unpack such a file.
	b.asset("programs.bin", b.packedPrograms(quality))
	b.asset("brotli.wasm", b.brotliDecoder())
	for _, name := range []string{"unpack", "worker", "screen"} {
		b.asset(name+".js", b.script(name+".ts"))
	}
	b.write("embed.js", b.script("embed.ts"))
	b.write("service-worker.js", b.script("service-worker.ts"))
	b.write("app.webmanifest", b.read(b.root, "site", "app.webmanifest"))
	b.write("icon.svg", b.icon())
	values := map[string]any{
		"Policy":   server.Policy,
		"Icon":     "icon.svg",
		"Script":   b.asset("first.js", b.script("first.ts")),
		"Styles":   b.asset("styles.css", b.styles()),
		"Openings": b.openings(),
		"Build":    &b.contents,
	}
	b.contents.ID = fmt.Sprintf("%.8x", sha256.Sum256(b.index(values)))
	b.write("index.html", b.index(values))
	return b.err
}

func (b *builder) engine(file string, flags ...string) []byte {
	return b.wasm("wasip1", "./wasm/engine", file, slices.Concat(notInlined(), flags, []string{"-buildmode=c-shared"})...)
}

// course gives the index of the built-in lessons and exercises, and then their zips.
func (b *builder) course() []wire.File {
	files, err := catalogue.SiteFiles()
	if err != nil {
		b.fail(err)
		return make([]wire.File, 1)
	}
	return files
}

// styles takes out only comments and spaces, so that the rules reach the browser as they were written.
func (b *builder) styles() []byte {
	result := api.Transform(site.Styles(), api.TransformOptions{Loader: api.LoaderCSS, MinifyWhitespace: true})
	b.failOnMessages(result.Errors)
	return result.Code
}

// notInlined gives the flags that turn off inlining in the packages that draw and parse, where it makes
// the engine a sixth larger. The linker and the machine keep inlining, since they take most of the time.
func notInlined() (flags []string) {
	for _, under := range strings.Fields(`
		glasslink/internal/view glasslink/internal/engine glasslink/internal/homework glasslink/internal/api
		glasslink/internal/workspace glasslink/internal/recipe glasslink/internal/share glasslink/internal/toolchain
		glasslink/internal/objfile glasslink/internal/disasm glasslink/internal/diagnosis glasslink/internal/lang
		glasslink/internal/machine/timeline glasslink/linker/internal/advice glasslink/linker/internal/options
		glasslink/internal/loading glasslink/linker/internal/hazards glasslink/linker/outline glasslink/linker/internal/nearby
		glasslink/linker/internal/evidence glasslink/linker/debuginfo glasslink/linker/diag glasslink/internal/machine/unwind
		glasslink/linker/internal/input/script glasslink/linker/internal/defaultscript glasslink/linker/internal/linkmap
		glasslink/linker/internal/report glasslink/linker/reloc glasslink/internal/bundle glasslink/internal/selection glasslink/site
		mvdan.cc maragu.dev github.com golang.org/x/text archive debug encoding/json encoding/csv math/big net regexp
		glasslink/internal/handout glasslink/internal/lesson glasslink/internal/scene glasslink/internal/retype glasslink/examples html text`) {
		flags = append(flags, "-gcflags="+under+"/...=-l")
	}
	return flags
}

func (b *builder) icon() []byte { return b.read(b.root, "site", "icon.svg") }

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
	b.contents.Sizes[name] = len(data)
	name = filepath.Join(b.out, name)
	b.fail(os.MkdirAll(filepath.Dir(name), 0o755))
	b.fail(os.WriteFile(name, data, 0o644))
}

// asset writes a file under assets/ with a hash in its name, and gives its address.
func (b *builder) asset(name string, data []byte) string {
	ext := path.Ext(name)
	address := fmt.Sprintf("assets/%s-%.6x%s", strings.TrimSuffix(path.Base(name), ext), sha256.Sum256(data), ext)
	b.contents.Hashed[name] = address
	b.write(address, data)
	return address
}

// goTool runs the go command for wasm on the given system, and gives what it printed.
func (b *builder) goTool(goos string, args ...string) string {
	return b.goToolFor(Platform{goos, "wasm"}, args...)
}

func (b *builder) goToolFor(p Platform, args ...string) string {
	if b.err != nil {
		return ""
	}
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Stderr = b.root, os.Stderr
	cmd.Env = append(os.Environ(), "GOOS="+p.OS, "GOARCH="+p.Arch)
	out, err := cmd.Output()
	if err != nil {
		b.fail(fmt.Errorf("%s: %w", cmd, err))
	}
	return strings.TrimSpace(string(out))
}

func (b *builder) goRoot() string { return b.goTool("js", "env", "GOROOT") }

// wasm compiles a program. It is kept under a name in build/, where go finds it up to date next time.
func (b *builder) wasm(goos, program, name string, flags ...string) []byte {
	file := filepath.Join(b.root, "build", name)
	args := append([]string{"build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", file}, flags...)
	b.goTool(goos, append(args, program)...)
	edited, err := compressible(b.read(file))
	b.fail(err)
	return edited
}

// script bundles a file of site/src as a classic script.
func (b *builder) script(entry string) []byte { return b.bundleScript(entry, api.FormatIIFE) }

func (b *builder) bundleScript(entry string, format api.Format) []byte {
	result := api.Build(api.BuildOptions{
		AbsWorkingDir: b.root,
		EntryPoints:   []string{"site/src/" + entry},
		Alias:         map[string]string{"go:wasm_exec": filepath.Join(b.goRoot(), "lib", "wasm", "wasm_exec.js")},
		External:      []string{"./engine.wasm"},
		Loader:        map[string]api.Loader{".css": api.LoaderText},
		Define:        map[string]string{"MOST_FILES": fmt.Sprint(userfile.MaxFiles)},
		Bundle:        true, Format: format, Target: api.ES2022,
		MinifyWhitespace: true, MinifyIdentifiers: true, MinifySyntax: true,
	})
	if len(result.Errors) > 0 {
		b.failOnMessages(result.Errors)
		return nil
	}
	return result.OutputFiles[0].Contents
}

func (b *builder) failOnMessages(messages []api.Message) {
	if len(messages) > 0 {
		b.fail(errors.New(strings.Join(api.FormatMessages(messages, api.FormatMessagesOptions{}), "")))
	}
}

func (b *builder) index(values map[string]any) []byte {
	var html bytes.Buffer
	page, err := template.ParseFiles(filepath.Join(b.root, "site", "index.html"))
	if err == nil {
		err = page.Execute(&html, values)
	}
	b.fail(err)
	return html.Bytes()
}

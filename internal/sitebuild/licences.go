package sitebuild

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// licences gathers the licence of everything that is compiled or bundled into the site.
func (b *builder) licences() []byte {
	// Some installers move Go's own licence; the copy that its vendored packages carry is the same.
	folders := map[string]string{"Go": filepath.Join(b.goRoot(), "src", "vendor", "golang.org", "x", "text")}
	for goos, program := range map[string]string{"wasip1": "./wasm/engine", "js": "./wasm/page"} {
		modules := b.goTool(goos, "list", "-deps", "-f", "{{with .Module}}{{.Path}} {{.Dir}}{{end}}", program)
		for line := range strings.Lines(modules) {
			if name, folder, ok := strings.Cut(strings.TrimSpace(line), " "); ok {
				folders[name] = folder
			}
		}
	}
	var lock struct{ Packages map[string]struct{ Dev bool } }
	b.fail(json.Unmarshal(b.read(b.root, "package-lock.json"), &lock))
	for folder, details := range lock.Packages {
		if name, ok := strings.CutPrefix(folder, "node_modules/"); ok && !details.Dev {
			folders[name] = filepath.Join(b.root, folder)
		}
	}

	var text bytes.Buffer
	for _, name := range slices.Sorted(maps.Keys(folders)) {
		files, _ := filepath.Glob(filepath.Join(folders[name], "LICENSE*"))
		copying, _ := filepath.Glob(filepath.Join(folders[name], "COPYING*"))
		files = append(files, copying...)
		if len(files) == 0 {
			b.fail(fmt.Errorf("%s has no licence file in %s", name, folders[name]))
		}
		for _, file := range files {
			fmt.Fprintf(&text, "==== %s ====\n\n%s\n", name, b.read(file))
		}
	}
	return text.Bytes()
}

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
	// Some installers move Go's own licence, so the identical copy in its vendored packages is used.
	folders := map[string]string{"Go": filepath.Join(b.goRoot(), "src", "vendor", "golang.org", "x", "text")}
	for goos, program := range map[string]string{"wasip1": "./wasm/engine", "js": "./wasm/page"} {
		maps.Copy(folders, b.modules(Platform{goos, "wasm"}, program))
	}
	var lock struct{ Packages map[string]struct{ Dev bool } }
	b.fail(json.Unmarshal(b.read(b.root, "package-lock.json"), &lock))
	for folder, details := range lock.Packages {
		if name, ok := strings.CutPrefix(folder, "node_modules/"); ok && !details.Dev {
			folders[name] = filepath.Join(b.root, folder)
		}
	}
	return b.licenceTexts(folders)
}

// commandLicences adds to the site's licences those of the libraries that only the command has.
func (b *builder) commandLicences(site string, p Platform) []byte {
	text, folders := b.read(site, "licenses.txt"), b.modules(p, "./tools/glasslink")
	maps.DeleteFunc(folders, func(name, _ string) bool { return bytes.Contains(text, []byte("==== "+name+" ====")) })
	return append(text, b.licenceTexts(folders)...)
}

// modules gives the folder of each module that a program is compiled from.
func (b *builder) modules(p Platform, program string) map[string]string {
	folders := map[string]string{}
	for line := range strings.Lines(b.goToolFor(p, "list", "-deps", "-f", "{{with .Module}}{{.Path}} {{.Dir}}{{end}}", program)) {
		if name, folder, ok := strings.Cut(strings.TrimSpace(line), " "); ok {
			folders[name] = folder
		}
	}
	return folders
}

func (b *builder) licenceTexts(folders map[string]string) []byte {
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

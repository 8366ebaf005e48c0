package sitebuild

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"html/template"
	"maps"
	"slices"

	"glasslink/internal/bundle"
)

// singlePolicy lets the one-file page run its own script, and reach nothing outside itself.
const singlePolicy = "default-src 'none'; script-src 'sha256-%s' 'wasm-unsafe-eval' blob:; worker-src blob:; " +
	"style-src 'unsafe-inline'; img-src data: blob:; base-uri 'none'; form-action 'none'"

// Single builds the playground as one HTML file, compressed at a quality of Brotli.
func Single(root string, quality int) ([]byte, error) {
	b := newBuilder(root, "")
	script := b.script("bundled.ts")
	hash := sha256.Sum256(script)
	page := b.index(map[string]any{
		"Policy":    fmt.Sprintf(singlePolicy, base64.StdEncoding.EncodeToString(hash[:])),
		"Icon":      template.URL("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(b.icon())),
		"InlineCSS": template.CSS(b.styles()),
		"InlineJS":  template.JS(script),
	})
	var decoder bytes.Buffer
	zipper := gzip.NewWriter(&decoder)
	_, _ = zipper.Write(b.brotliDecoder()) // writing to memory cannot fail
	b.fail(zipper.Close())
	page = bundle.Append(page, "brotli.wasm.gz", decoder.Bytes())

	page = bundle.Append(page, "programs.br", b.packedPrograms(quality))

	// The lessons and exercises are much alike, so they are one stream. The index gives each one's size.
	course, zips := b.course(), []byte{}
	for _, f := range course[1:] {
		zips = append(zips, f.Data...)
	}
	others := map[string][]byte{
		"worker.js": b.script("worker.ts"), "screen.js": b.script("screen.ts"), "editor.js": b.script("editor.ts"),
		"licenses.txt": b.licences(), "course.json": course[0].Data, "course": zips,
	}
	for _, name := range slices.Sorted(maps.Keys(others)) {
		page = bundle.Append(page, name+".br", b.brotli(name, others[name], quality))
	}
	return page, b.err
}

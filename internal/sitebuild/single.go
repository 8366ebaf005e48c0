package sitebuild

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"html/template"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/evanw/esbuild/pkg/api"

	"glasslink/internal/bundle"
	"glasslink/site"
)

// singlePolicy lets the one-file page run its own script, and reach nothing outside itself.
const singlePolicy = "default-src 'none'; script-src 'sha256-%s' 'wasm-unsafe-eval' blob:; worker-src blob:; " +
	"style-src 'unsafe-inline'; img-src data: blob:; base-uri 'none'; form-action 'none'"

// BestBrotli is the quality that a release needs. It takes a minute; 4 takes a second.
const BestBrotli = 11

// Single builds the playground as one HTML file, compressed at a quality of Brotli.
func Single(root string, quality int) ([]byte, error) {
	b := newBuilder(root, "")
	script := b.script("bundled.ts")
	hash := sha256.Sum256(script)
	page := b.index(map[string]any{
		"Policy":    fmt.Sprintf(singlePolicy, base64.StdEncoding.EncodeToString(hash[:])),
		"Icon":      template.URL("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(b.icon())),
		"InlineCSS": template.CSS(site.Styles()),
		"InlineJS":  template.JS(script),
	})
	var decoder bytes.Buffer
	zipper := gzip.NewWriter(&decoder)
	_, _ = zipper.Write(b.read(b.root, "node_modules", "brotli-dec-wasm", "pkg", "brotli_dec_wasm_bg.wasm")) // writing to memory cannot fail
	b.fail(zipper.Close())
	page = bundle.Append(page, "brotli.wasm.gz", decoder.Bytes())

	files := b.programs()
	// Both programs hold Go's runtime. Compressing them as one stream stores it once.
	files["programs"] = b.split(files["page.wasm"], files["engine.wasm"])
	delete(files, "page.wasm")
	delete(files, "engine.wasm")
	files["licenses.txt"], files["editor.js"] = b.licences(), b.script("editor.ts")
	for _, name := range slices.Sorted(maps.Keys(files)) {
		page = bundle.Append(page, name+".br", b.brotli(name, files[name], quality))
	}
	return page, b.err
}

const joinScript = `const streams = {};
(module => {%s})(streams);
require("stream/consumers").buffer(process.stdin).then(data => process.stdout.write(Buffer.concat(streams.exports.joinPrograms(data))));`

// split makes streams of programs, and checks that the page's own script makes the same programs of them again.
func (b *builder) split(programs ...[]byte) []byte {
	if b.err != nil {
		return nil
	}
	split, err := splitPrograms(programs...)
	b.fail(err)
	joined := b.node(fmt.Sprintf(joinScript, b.bundleScript("streams.ts", api.FormatCommonJS)), split)
	if !bytes.Equal(joined, slices.Concat(programs...)) {
		b.fail(errors.New("site/src/streams.ts does not restore the programs that internal/sitebuild split"))
	}
	return split
}

// node runs a script with some input, and gives its output.
func (b *builder) node(script string, input []byte) []byte {
	if b.err != nil {
		return nil
	}
	node := exec.Command("node", "-e", script)
	node.Stdin, node.Stderr = bytes.NewReader(input), os.Stderr
	output, err := node.Output()
	b.fail(err)
	return output
}

// Node has Brotli's own encoder, and the build needs Node anyway. Brotli's usual window, of 16 MB,
// would not span the longest stream. From quality 3 up, this one is 32 MB.
const brotliScript = `const {brotliCompressSync, constants: c} = require("zlib");
const params = {[c.BROTLI_PARAM_QUALITY]: %d, [c.BROTLI_PARAM_LARGE_WINDOW]: true, [c.BROTLI_PARAM_LGWIN]: 25};
require("stream/consumers").buffer(process.stdin).then(data => process.stdout.write(brotliCompressSync(data, {params})));`

// brotli compresses a file. The latest result is cached in build/, followed by the hash of its input.
func (b *builder) brotli(name string, data []byte, quality int) []byte {
	cacheFile, hash := filepath.Join(b.root, "build", fmt.Sprintf("%s.br%d", name, quality)), sha256.Sum256(data)
	if old, _ := os.ReadFile(cacheFile); bytes.HasSuffix(old, hash[:]) {
		return bytes.TrimSuffix(old, hash[:])
	}
	compressed := b.node(fmt.Sprintf(brotliScript, quality), data)
	if b.err == nil {
		b.fail(os.WriteFile(cacheFile, slices.Concat(compressed, hash[:]), 0o644))
	}
	return compressed
}

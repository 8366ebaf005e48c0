package sitebuild

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/evanw/esbuild/pkg/api"
)

// The build compresses the two programs itself, and the page unpacks them. A host may compress nothing, and
// one that does is hasty and cannot split them into streams. A browser unpacks only gzip by itself, which
// makes them half as large again.

// BestBrotli is the quality that a release needs, and takes a minute. DraftBrotli takes a second or two.
const BestBrotli, DraftBrotli = 11, 5

// largestPrograms bounds what a first visit waits for.
const largestPrograms = 3_500_000

// packedPrograms gives the controller and the engine as one file. Both hold Go's runtime, which is then stored once.
func (b *builder) packedPrograms(quality int) []byte {
	page, engine := b.wasm("js", "./wasm/page", "page.wasm"), b.engine("engine.wasm", "-tags=page")
	join := b.joiningScript()
	packed := b.cached(fmt.Sprint("programs.br", quality), slices.Concat(page, engine, join), func() []byte {
		return b.node(fmt.Sprintf(brotliScript, quality), b.split(join, page, engine))
	})
	if quality == BestBrotli && len(packed) > largestPrograms {
		b.fail(fmt.Errorf("the engine and the controller take %d bytes with Brotli, and may take at most %d", len(packed), largestPrograms))
	}
	return packed
}

func (b *builder) brotliDecoder() []byte {
	return b.read(b.root, "node_modules", "brotli-dec-wasm", "pkg", "brotli_dec_wasm_bg.wasm")
}

func (b *builder) joiningScript() []byte { return b.bundleScript("streams.ts", api.FormatCommonJS) }

const joinScript = `const streams = {};
(module => {%s})(streams);
require("stream/consumers").buffer(process.stdin).then(data => process.stdout.write(Buffer.concat(streams.exports.joinPrograms(data))));`

// split makes streams of programs, and checks that the page's own script makes the same programs of them again.
func (b *builder) split(join []byte, programs ...[]byte) []byte {
	if b.err != nil {
		return nil
	}
	split, err := splitPrograms(programs...)
	b.fail(err)
	joined := b.node(fmt.Sprintf(joinScript, join), split)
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

func (b *builder) brotli(name string, data []byte, quality int) []byte {
	return b.cached(fmt.Sprintf("%s.br%d", name, quality), data, func() []byte { return b.node(fmt.Sprintf(brotliScript, quality), data) })
}

// cached keeps the latest result of some work in build/, followed by the hash of its input.
func (b *builder) cached(name string, input []byte, work func() []byte) []byte {
	cacheFile, hash := filepath.Join(b.root, "build", name), sha256.Sum256(input)
	if old, _ := os.ReadFile(cacheFile); bytes.HasSuffix(old, hash[:]) {
		return bytes.TrimSuffix(old, hash[:])
	}
	result := work()
	if b.err == nil {
		b.fail(os.WriteFile(cacheFile, slices.Concat(result, hash[:]), 0o644))
	}
	return result
}

package sitebuild

import (
	"encoding/binary"
	"errors"
	"slices"

	"github.com/evanw/esbuild/pkg/api"
)

// Cloudflare builds the HTTP API as a Cloudflare Worker: a folder for `wrangler deploy`.
func Cloudflare(root, out string) error {
	b := newBuilder(root, out)
	engine, err := importMemory(b.engine("api.wasm"))
	b.fail(err)
	b.write("engine.wasm", engine)
	b.write("worker.js", b.bundleScript("cloudflare.ts", api.FormatESModule))
	b.write("wrangler.toml", b.read(b.root, "site", "cloudflare", "wrangler.toml"))
	return b.err
}

// importMemory makes a module take its memory from the host, as host.memory, so that the host can
// bound it and use it again. Go's linker has no flag for this.
func importMemory(module []byte) ([]byte, error) {
	const headerSize, importSection, memorySection = 8, 2, 5
	type section struct {
		id      byte
		content []byte
	}
	var sections []section
	for rest := module[min(headerSize, len(module)):]; len(rest) > 0; {
		size, n := binary.Uvarint(rest[1:])
		if n <= 0 || size > uint64(len(rest)-1-n) {
			return nil, errors.New("engine.wasm is cut short")
		}
		sections = append(sections, section{rest[0], rest[1+n:][:size]})
		rest = rest[1+n+int(size):]
	}
	imports := slices.IndexFunc(sections, func(s section) bool { return s.id == importSection })
	memory := slices.IndexFunc(sections, func(s section) bool { return s.id == memorySection })
	if imports < 0 || memory < 0 {
		return nil, errors.New("engine.wasm lacks its imports or its memory")
	}
	// Each section is a count and then its entries. The one memory's entry is its limits.
	count, n := binary.Uvarint(sections[imports].content)
	_, m := binary.Uvarint(sections[memory].content)
	sections[imports].content = slices.Concat(binary.AppendUvarint(nil, count+1), sections[imports].content[n:],
		[]byte("\x04host\x06memory\x02"), sections[memory].content[m:])

	edited := slices.Clone(module[:headerSize])
	for _, s := range slices.Delete(sections, memory, memory+1) {
		edited = append(binary.AppendUvarint(append(edited, s.id), uint64(len(s.content))), s.content...)
	}
	return edited, nil
}

package sitebuild

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing/fstest"

	"glasslink/internal/parts"
	"glasslink/internal/toolchain"
)

const packFolder = "pack/"

// partSize leaves room under parts.Largest.
const partSize = 8 << 20

// openPack gives the pack of a site and its manifest, or nil if it has none.
func (b *builder) openPack(site string) (*toolchain.Pack, []byte) {
	manifest, err := os.ReadFile(filepath.Join(site, packFolder, toolchain.ManifestName))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	pack, err := toolchain.Open(manifest, nil)
	b.fail(err)
	return pack, manifest
}

// pack makes the toolchain pack part of this build, if there is one, and gives its notice.
func (b *builder) pack() []byte {
	pack, manifest := b.openPack(b.out)
	if pack == nil {
		return nil
	}
	b.asset(packFolder+toolchain.ManifestName, manifest)
	for _, blob := range pack.Blobs {
		b.hostInParts(packFolder+blob.Name(), int(blob.Stored))
	}
	return fmt.Appendf(nil, "==== The toolchain pack, in pack/ ====\n\n%s", b.read(b.out, packFolder, toolchain.NoticeName))
}

// hostInParts lists a file that is in the site already, and splits it if it is too large. The page joins the parts as it fetches them.
func (b *builder) hostInParts(address string, size int) {
	if size <= parts.Largest {
		b.contents.Sizes[address] = size
		return
	}
	split, err := parts.Split(b.out, address, partSize)
	b.fail(err)
	for _, part := range split {
		b.contents.Sizes[part.Name] = part.Size
		b.contents.Parts[address] = append(b.contents.Parts[address], part.Name)
	}
}

// wholePack gives a site's pack as `glasslink pack` wrote it, or nil if it has none.
func (b *builder) wholePack(site string) fs.FS {
	pack, _ := b.openPack(site)
	if pack == nil {
		return nil
	}
	names, whole := []string{toolchain.ManifestName, toolchain.NoticeName}, fstest.MapFS{}
	for _, blob := range pack.Blobs {
		names = append(names, blob.Name())
	}
	for _, name := range names {
		data, err := parts.ReadFile(os.DirFS(site), packFolder+name)
		b.fail(err)
		whole[name] = &fstest.MapFile{Data: data, Mode: 0o644}
	}
	return whole
}

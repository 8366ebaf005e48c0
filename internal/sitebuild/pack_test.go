package sitebuild

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"glasslink/internal/parts"
	"glasslink/internal/toolchain"
)

func TestAReleasesPackHasItsBlobsWhole(t *testing.T) {
	stored := bytes.Repeat([]byte("blob"), parts.Largest/4+1)
	blob := toolchain.Blob{Hash: toolchain.Hash(nil), Stored: int64(len(stored))}
	manifest, _ := json.Marshal(toolchain.Manifest{Version: toolchain.Version, Blobs: []toolchain.Blob{blob}})
	site := t.TempDir()
	given := fstest.MapFS{toolchain.ManifestName: {Data: manifest}, toolchain.NoticeName: {}, blob.Name(): {Data: stored}}
	if err := os.CopyFS(filepath.Join(site, packFolder), given); err != nil {
		t.Fatal(err)
	}
	b := newBuilder("../..", site)
	b.pack()
	if split := b.contents.Parts[packFolder+blob.Name()]; len(split) != 2 || b.err != nil {
		t.Fatalf("the site has the parts %v: %v", split, b.err)
	}
	released := b.wholePack(site)
	names, _ := fs.Glob(released, "*")
	if got, _ := fs.ReadFile(released, blob.Name()); !bytes.Equal(got, stored) || len(names) != len(given) {
		t.Errorf("the release has %v, and %d bytes of the blob: %v", names, len(got), b.err)
	}
}

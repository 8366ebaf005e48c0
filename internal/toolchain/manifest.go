// Package toolchain reads a pack: the real gcc, binutils and glibc of some Linux machine, as a
// manifest and compressed blobs that are fetched when first opened. Package host makes one.
package toolchain

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"path"

	"glasslink/internal/machine/vfs"
)

// A pack holds these files beside its blobs.
const (
	ManifestName = "manifest.json"
	NoticeName   = "NOTICE.txt"
)

// Version is the format of the manifests that this package reads and writes.
const Version = 1

// Manifest lists what a pack holds.
type Manifest struct {
	Version int `json:"version"`
	// ID is a hash of the toolchain's files, without those that were added to the pack afterwards.
	ID string `json:"id"`
	// Compiler is the first line of "gcc --version".
	Compiler string `json:"compiler"`
	// LinkLines holds gcc's arguments to ld, by the options that select them ("-m32 -static").
	LinkLines map[string][]string `json:"linkLines"`
	Blobs     []Blob              `json:"blobs"`
	// Entries are by absolute path, free of symbolic links.
	Entries map[string]Entry `json:"entries"`
}

// Blob is a gzip file that holds one large file, or several small ones end to end.
type Blob struct {
	Hash   string `json:"sha256"` // of the content, not of its compressed form
	Size   int64  `json:"size"`
	Stored int64  `json:"stored"` // the size to download
}

// Name is the blob's file name in the pack. It does not end in .gz, since some web servers unpack
// such files on the way.
func (b Blob) Name() string { return b.Hash + ".blob" }

// Entry is a folder, a symbolic link or a file.
type Entry struct {
	Dir        bool   `json:"dir,omitempty"`
	Link       string `json:"link,omitempty"`
	Executable bool   `json:"executable,omitempty"`
	Blob       int    `json:"blob,omitempty"`
	Offset     int64  `json:"offset,omitempty"`
	Size       int64  `json:"size,omitempty"`
}

func (e Entry) info() vfs.Info {
	switch {
	case e.Dir:
		return vfs.Info{Kind: vfs.Dir, Perm: 0o755}
	case e.Link != "":
		return vfs.Info{Kind: vfs.Symlink, Perm: 0o777, Size: int64(len(e.Link)), Target: e.Link}
	case e.Executable:
		return vfs.Info{Perm: 0o755, Size: e.Size}
	}
	return vfs.Info{Perm: 0o644, Size: e.Size}
}

// MaxBlob is the largest file that a pack may hold.
const MaxBlob = 512 << 20

func parseManifest(text []byte) (Manifest, error) {
	var m Manifest
	if err := json.Unmarshal(text, &m); err != nil {
		return m, fmt.Errorf("%s is not a pack's manifest: %w", ManifestName, err)
	}
	if m.Version != Version {
		return m, fmt.Errorf("%s has version %d, and this glasslink reads version %d: make the pack again",
			ManifestName, m.Version, Version)
	}
	for i, b := range m.Blobs {
		if hash, err := hex.DecodeString(b.Hash); err != nil || len(hash) != sha256.Size || b.Size < 0 || b.Size > MaxBlob {
			return m, fmt.Errorf("%s: blob %d has a bad hash or size", ManifestName, i)
		}
	}
	for name, e := range m.Entries {
		inBlob := e.Blob >= 0 && e.Blob < len(m.Blobs) && e.Offset >= 0 && e.Size > 0 && e.Size <= m.Blobs[e.Blob].Size-e.Offset
		if !path.IsAbs(name) || path.Clean(name) != name || e.Size != 0 && !inBlob {
			return m, fmt.Errorf("%s: the entry for %q is damaged", ManifestName, name)
		}
	}
	return m, nil
}

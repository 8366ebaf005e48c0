package sitebuild

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"glasslink/internal/bundle"
)

// Platforms are those that a release has the command for.
var Platforms = []Platform{
	{"linux", "amd64"}, {"linux", "arm64"}, {"darwin", "amd64"}, {"darwin", "arm64"}, {"windows", "amd64"}, {"windows", "arm64"},
}

// Release writes into out an archive of the command for each platform, the site, the one-file
// playground, the pack if the site has one, and their checksums.
func Release(root, site string, platforms []Platform, out string) error {
	b := newBuilder(root, out)
	var sums []byte
	publish := func(name string, data []byte) {
		b.write(name, data)
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(data), name)
	}
	for _, p := range platforms {
		publish(b.commandArchive(site, p))
	}
	publish("glasslink-site.zip", b.archive(".zip", os.DirFS(site)))
	publish(bundle.Name, b.read(site, bundle.Name))
	if pack := b.wholePack(site); pack != nil {
		publish("glasslink-pack.zip", b.archive(".zip", pack))
	}
	b.write("SHA256SUMS", sums)
	return b.err
}

// commandArchive holds one folder: the command, its licences and the manual.
func (b *builder) commandArchive(site string, p Platform) (name string, data []byte) {
	name = "glasslink-" + strings.Replace(p.OS, "darwin", "macos", 1) + "-" + p.Arch
	program, suffix := "glasslink", ".tar.gz"
	if p.OS == "windows" {
		program, suffix = "glasslink.exe", ".zip"
	}
	stage, err := os.MkdirTemp("", "glasslink-release")
	b.fail(err)
	if b.err != nil {
		return "", nil
	}
	defer os.RemoveAll(stage)
	folder := filepath.Join(stage, name)
	b.fail(os.CopyFS(filepath.Join(folder, "docs"), os.DirFS(filepath.Join(b.root, "docs"))))
	for _, file := range []string{filepath.Join(b.root, "README.md"), filepath.Join(b.root, "LICENSE")} {
		b.fail(os.WriteFile(filepath.Join(folder, filepath.Base(file)), b.read(file), 0o644))
	}
	b.fail(os.WriteFile(filepath.Join(folder, "licenses.txt"), b.commandLicences(site, p), 0o644))
	b.fail(Command(b.root, site, p, filepath.Join(folder, program)))
	return name + suffix, b.archive(suffix, os.DirFS(stage))
}

func (b *builder) archive(suffix string, folder fs.FS) []byte {
	var out bytes.Buffer
	if suffix == ".zip" {
		archive := zip.NewWriter(&out)
		b.fail(errors.Join(archive.AddFS(folder), archive.Close()))
	} else {
		zipper := gzip.NewWriter(&out)
		archive := tar.NewWriter(zipper)
		b.fail(errors.Join(archive.AddFS(folder), archive.Close(), zipper.Close()))
	}
	return out.Bytes()
}

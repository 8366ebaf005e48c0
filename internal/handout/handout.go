// Package handout reads and writes the zips and tars in which files come and go.
package handout

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"path"
	"strings"
	"time"
	"unicode/utf8"

	"glasslink/internal/textfile"
	"glasslink/internal/userfile"
	"glasslink/internal/workspace"
)

var (
	// ErrTooMuch is for more than userfile.MaxAdded bytes or userfile.MaxFiles files.
	ErrTooMuch = errors.New("too much")
	// ErrOutside is for a name such as ../x.
	ErrOutside = errors.New("a name leads outside")
)

// A handout is the files of a zip or tar, as a course gives them out.
type handout struct {
	entries []userfile.Entry
	size    int64
}

// Unpack gives the regular files inside a zip or tar, and any other file as it is.
func Unpack(f userfile.File) (files []userfile.File, err error) {
	entries, err := UnpackEntries(f)
	for _, e := range entries {
		if !e.IsLink() {
			files = append(files, userfile.File{Name: e.Name, Data: e.Data})
		}
	}
	return files, err
}

// UnpackEntries is Unpack with the symbolic links too. The entries have no dates.
func UnpackEntries(f userfile.File) ([]userfile.Entry, error) {
	var h handout
	var err error
	switch name := strings.ToLower(f.Name); {
	case strings.HasSuffix(name, ".zip"):
		err = h.readZip(f.Data)
	case strings.HasSuffix(name, ".tar"):
		err = h.readTar(bytes.NewReader(f.Data))
	case strings.HasSuffix(name, ".tar.gz"), strings.HasSuffix(name, ".tgz"):
		err = h.readGzippedTar(f.Data)
	default:
		h.add(f.Name, f.Data, 0)
	}
	return h.entries, err
}

func (h *handout) readZip(data []byte) error {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return err
	}
	for _, entry := range archive.File {
		content, err := entry.Open()
		if err != nil {
			return err
		}
		if err := h.take(NameInZip(entry), entry.FileInfo(), content); err != nil {
			return err
		}
	}
	return nil
}

// NameInZip gives an entry's name as UTF-8, with forward slashes.
func NameInZip(entry *zip.File) string {
	name := entry.Name
	// A zip does not name its encoding, and Chinese Windows writes GBK.
	if converted, ok := textfile.FromGBK([]byte(name)); ok && !utf8.ValidString(name) {
		name = string(converted)
	}
	return strings.ReplaceAll(name, `\`, "/")
}

func (h *handout) readGzippedTar(data []byte) error {
	unzipped, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return err
	}
	limited := io.LimitReader(unzipped, 2*userfile.MaxAdded)
	if err := h.readTar(limited); err != nil {
		return err
	}
	_, err = io.Copy(io.Discard, limited) // gzip's checksum comes after the tar's end
	return err
}

func (h *handout) readTar(stream io.Reader) error {
	for archive := tar.NewReader(stream); ; {
		entry, err := archive.Next()
		if err == io.EOF {
			return nil
		}
		if err == nil && entry.Typeflag == tar.TypeReg {
			err = h.take(entry.Name, entry.FileInfo(), archive)
		} else if err == nil && entry.Typeflag == tar.TypeSymlink {
			err = h.take(entry.Name, entry.FileInfo(), strings.NewReader(entry.Linkname))
		}
		if err != nil {
			return err
		}
	}
}

// take adds one entry. The zip and tar readers both fail if an entry's content is not of the size that it claims.
func (h *handout) take(name string, info fs.FileInfo, content io.Reader) error {
	isMacClutter := strings.HasPrefix(name, "__MACOSX/") || strings.HasPrefix(path.Base(name), "._") || path.Base(name) == ".DS_Store"
	if info.Mode().Type()&^fs.ModeSymlink != 0 || strings.HasSuffix(name, "/") || isMacClutter {
		return nil
	}
	if !userfile.IsInside(name) {
		return ErrOutside
	}
	if info.Size() < 0 || info.Size() > userfile.MaxAdded-h.size || len(h.entries) == userfile.MaxFiles {
		return ErrTooMuch
	}
	data, err := io.ReadAll(content)
	h.add(path.Clean(name), data, info.Mode())
	h.size += info.Size()
	return err
}

// add uses only a mode's file type and execute bit, because other systems set the other bits arbitrarily.
func (h *handout) add(name string, data []byte, mode fs.FileMode) {
	e := userfile.Entry{Name: name, Data: data, Mode: workspace.Plain(name, data).Mode}
	if mode&fs.ModeSymlink != 0 {
		e.Mode = fs.ModeSymlink | fs.ModePerm
	} else if mode&0o100 != 0 {
		e.Mode = 0o755
	}
	h.entries = append(h.entries, e)
}

// Zip packs files, with their execute bits.
func Zip(files []workspace.File) ([]byte, error) {
	var entries []userfile.Entry
	for _, f := range files {
		e := userfile.Entry{Name: f.Name, Data: f.Data, Mode: 0o644, Date: time.Now().UnixNano()}
		if f.Executable {
			e.Mode = 0o755
		}
		entries = append(entries, e)
	}
	return ZipEntries(entries)
}

// ZipEntries packs files, symbolic links and empty folders, with their permissions and dates.
func ZipEntries(entries []userfile.Entry) ([]byte, error) {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, e := range entries {
		header := &zip.FileHeader{Name: e.Name, Method: zip.Deflate, Modified: time.Unix(0, e.Date)}
		header.SetMode(e.Mode)
		if e.Mode.IsDir() {
			header.Name += "/"
		}
		content, err := archive.CreateHeader(header)
		if err == nil {
			_, err = content.Write(e.Data)
		}
		if err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return out.Bytes(), err
}

package output

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"slices"
	"time"
)

// A seal is a digest, kept inside a result, of its content and its subject. Whoever changes the
// content breaks the seal, so a later run can tell its own earlier result from someone's work.
func seal(subject string, content []byte) []byte {
	digest := sha256.Sum256(fmt.Appendf(nil, "%q %x", subject, content))
	return digest[:]
}

// Page is an HTML file that a later Page may replace, if nobody has changed it.
func Page(name string, html []byte) File {
	comment := func(html []byte) []byte {
		digest := sha256.Sum256(html)
		return fmt.Appendf(nil, "<!-- glasslink %x -->\n", seal("page", digest[:]))
	}
	own := comment(html)
	return File{Name: name, Data: slices.Concat(html, own), Compare: func(old []byte) Relation {
		end := max(len(old)-len(own), 0)
		if bytes.Equal(old, html) || bytes.Equal(old[end:], comment(old[:end])) {
			return Earlier
		}
		return Different
	}}
}

// An Entry is a file in a zip.
type Entry struct {
	Name       string
	Data       []byte
	Executable bool
}

// sealField begins the extra field that holds a zip's seal: an ID of our own, and the length.
const sealField = "GL\x20\x00"

// Zip is a zip that a later Zip with the same subject may replace, if nobody has changed it.
func Zip(name, subject string, entries []Entry) (File, error) {
	content := sha256.New()
	for _, e := range entries {
		fmt.Fprintf(content, "%q %x\n", e.Name, sha256.Sum256(e.Data))
	}
	digest := content.Sum(nil)
	field := func(digest []byte) []byte { return append([]byte(sealField), seal(subject, digest)...) }

	var data bytes.Buffer
	archive, now := zip.NewWriter(&data), time.Now()
	for i, e := range entries {
		header := &zip.FileHeader{Name: e.Name, Method: zip.Deflate, Modified: now}
		header.SetMode(0o644)
		if e.Executable {
			header.SetMode(0o755)
		}
		if i == 0 {
			header.Extra = field(digest)
		}
		w, err := archive.CreateHeader(header)
		if err == nil {
			_, err = w.Write(e.Data)
		}
		if err != nil {
			return File{}, err
		}
	}
	err := archive.Close()
	return File{Name: name, Data: data.Bytes(), Compare: func(old []byte) Relation {
		switch oldDigest, ok := digestOfZip(old); {
		case ok && bytes.Equal(oldDigest, digest):
			return Same
		case ok && bytes.Contains(old, field(oldDigest)):
			return Earlier
		}
		return Different
	}}, err
}

// digestOfZip covers the names and the bytes of a zip's files, and not their dates.
func digestOfZip(data []byte) (digest []byte, ok bool) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, false
	}
	content, room := sha256.New(), int64(1<<30) // a student's zip may unpack without end
	for _, f := range archive.File {
		r, err := f.Open()
		if err != nil {
			return nil, false
		}
		file := sha256.New()
		size, err := io.Copy(file, io.LimitReader(r, room))
		room -= size
		if err != nil || room == 0 {
			return nil, false
		}
		fmt.Fprintf(content, "%q %x\n", f.Name, file.Sum(nil))
	}
	return content.Sum(nil), true
}

// Package server serves the built site with the headers that netlify.toml gives it.
package server

import (
	"bytes"
	"compress/gzip"
	"io/fs"
	"mime"
	"net/http"
	"net/netip"
	"path"
	"strings"
	"sync"
	"time"

	"glasslink/internal/bundle"
)

// Policy is the site's Content-Security-Policy. It lets the page reach no other origin,
// and allows wasm, inline styles and being framed.
const Policy = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; worker-src 'self' blob:; style-src 'self' 'unsafe-inline'; " +
	"img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; form-action 'none'"

// A file under assets/, or a blob of the pack, is named by its contents, so it never changes.
const lastingCache = "public, max-age=31536000, immutable"

type site struct {
	files  fs.FS
	static http.Handler
	// gzipped holds, by name, a func() []byte that compresses an asset once.
	gzipped sync.Map
}

// Site serves the files of a built site.
func Site(files fs.FS) http.Handler { return &site{files: files, static: http.FileServerFS(files)} }

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header, name := w.Header(), strings.TrimPrefix(path.Clean(r.URL.Path), "/")
	isAsset := path.Dir(name) == "assets"
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cache-Control", "no-cache")
	if isAsset || path.Ext(name) == ".blob" {
		header.Set("Cache-Control", lastingCache)
	}
	if name == bundle.Name { // the one-file playground is for saving, since it needs a policy of its own
		header.Set("Content-Disposition", "attachment")
	}
	header.Set("Content-Security-Policy", Policy)

	// A classroom's network carries the engine once for each student. On loopback, compressing only delays it.
	if isAsset && !isLoopback(r.RemoteAddr) && strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
		if data := s.compressed(name); data != nil {
			header.Set("Content-Encoding", "gzip")
			header.Set("Content-Type", mime.TypeByExtension(path.Ext(name)))
			header.Set("Vary", "Accept-Encoding")
			http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(data))
			return
		}
	}
	s.static.ServeHTTP(w, r)
}

func isLoopback(remote string) bool {
	address, err := netip.ParseAddrPort(remote)
	return err == nil && address.Addr().IsLoopback()
}

// compressed gives an asset gzipped, or nil if there is none of that name.
func (s *site) compressed(name string) []byte {
	if _, err := fs.Stat(s.files, name); err != nil {
		return nil
	}
	once, _ := s.gzipped.LoadOrStore(name, sync.OnceValue(func() []byte {
		data, err := fs.ReadFile(s.files, name)
		if err != nil {
			return nil
		}
		var out bytes.Buffer
		zipper := gzip.NewWriter(&out)
		_, _ = zipper.Write(data) // writing to memory cannot fail
		_ = zipper.Close()
		return out.Bytes()
	}))
	return once.(func() []byte)()
}

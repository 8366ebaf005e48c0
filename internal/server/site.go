// Package server serves the built site with the headers that netlify.toml gives it.
package server

import (
	"io/fs"
	"net/http"
	"strings"
)

// Policy is the site's Content-Security-Policy. It lets the page reach no other origin,
// and allows wasm, inline styles and being framed.
const Policy = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; worker-src 'self' blob:; style-src 'self' 'unsafe-inline'; " +
	"img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; form-action 'none'"

// A file under assets/ is named by its contents, so it never changes.
const lastingCache = "public, max-age=31536000, immutable"

// Site serves the files of a built site.
func Site(files fs.FS) http.Handler {
	static := http.FileServerFS(files)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", Policy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cache-Control", "no-cache")
		if strings.HasPrefix(r.URL.Path, "/assets/") {
			header.Set("Cache-Control", lastingCache)
		}
		static.ServeHTTP(w, r)
	})
}

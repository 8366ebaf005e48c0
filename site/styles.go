// Package site holds the page's HTML, CSS and TypeScript. The site builder, tools/site,
// reads them from disk; the command embeds the styles, for explanations saved as HTML.
package site

import (
	"embed"
	"io/fs"
	"strings"
)

//go:embed css
var css embed.FS

// Styles is all of the page's CSS: the shared files, then each view's file.
func Styles() string {
	var all strings.Builder
	// Neither call can fail: the patterns are sound and the files are in the program.
	for _, pattern := range []string{"css/*.css", "css/views/*.css"} {
		names, _ := fs.Glob(css, pattern)
		for _, name := range names {
			text, _ := css.ReadFile(name)
			all.Write(text)
		}
	}
	return all.String()
}

// Package bundle puts files inside the one-file playground, where site/src/bundled.ts finds them.
package bundle

import (
	"encoding/base64"
	"fmt"
	"html"
)

const (
	// Name is the one-file playground in a built site.
	Name = "glasslink.html"
	// MaxSize is how large it may be before a teacher adds to it, so that it can go by mail.
	MaxSize = 5_000_000
)

// Append adds a file, which the page fetches by its address as it would from a host.
// HTML puts whatever follows its end into the body, so the page need not be taken apart.
func Append(page []byte, address string, data []byte) []byte {
	page = fmt.Appendf(page, `<script type="application/octet-stream" data-file="%s">`, html.EscapeString(address))
	return append(base64.StdEncoding.AppendEncode(page, data), "</script>\n"...)
}

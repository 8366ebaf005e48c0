package source

import (
	"bytes"
	"strings"
	"unicode/utf8"
)

const (
	byteOrderMark = "\ufeff"
	// maxEditable bounds what travels to the engine and back at each key.
	maxEditable = 256 << 10
)

// plain is a file's text as an editor shows it: with no byte order mark, and LF for CRLF.
func plain(data []byte) string {
	return strings.ReplaceAll(strings.TrimPrefix(string(data), byteOrderMark), "\r\n", "\n")
}

func linesOf(data []byte) []string { return strings.Split(plain(data), "\n") }

// editable tells whether a file can be edited in the browser and come back with its other bytes unchanged.
func editable(data []byte) bool {
	return len(data) <= maxEditable && utf8.Valid(data) && !strings.ContainsAny(plain(data), "\r\x00")
}

// Edited is the editor's text, with the line ends and byte order mark that the file had.
func Edited(old []byte, text string) []byte {
	if bytes.Contains(old, []byte("\r\n")) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if bytes.HasPrefix(old, []byte(byteOrderMark)) {
		text = byteOrderMark + text
	}
	return []byte(text)
}

// Package textfile tells text from other files, and converts it to UTF-8.
package textfile

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
)

// IsText tells a source from an object or archive, as diff and grep do: by a zero byte. A short flat binary may
// have none, and is known by control characters among bytes that are not UTF-8.
func IsText(data []byte) bool {
	start := data[:min(len(data), 8192)]
	isCode := bytes.ContainsFunc(start, isControl) && !utf8.Valid(data)
	return isUTF16(data) || bytes.IndexByte(start, 0) < 0 && !bytes.HasPrefix(data, []byte("!<")) && !isCode
}

// isControl leaves out the control characters that text has: white space, DOS's end of file, and escape.
func isControl(r rune) bool { return r < '\t' || r > '\r' && r < ' ' && r != 0x1a && r != 0x1b }

// isUTF16 looks for the byte order mark of UTF-16, which Notepad calls "Unicode" and PowerShell's > writes.
func isUTF16(data []byte) bool {
	return bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff"))
}

// ToUTF8 converts a file to UTF-8, and names the encoding that it assumed, or gives "" if it converted nothing.
func ToUTF8(data []byte) (converted []byte, encoding string) {
	if isUTF16(data) {
		converted, _ = unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM).NewDecoder().Bytes(data) // only a missing mark is an error
		return converted, "UTF-16"
	}
	if converted, ok := FromGBK(data); ok && !utf8.Valid(data) {
		return converted, "GBK"
	}
	return nil, ""
}

// FromGBK converts a file saved by a Chinese Windows editor to UTF-8, if it can be one.
func FromGBK(data []byte) (converted []byte, ok bool) {
	converted, err := simplifiedchinese.GBK.NewDecoder().Bytes(data)
	return converted, err == nil && !bytes.ContainsRune(converted, utf8.RuneError)
}

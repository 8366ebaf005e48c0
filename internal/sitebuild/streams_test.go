package sitebuild

import (
	"bytes"
	"testing"
)

// Every build of the site makes this check of the real programs too.
func TestThePageJoinsWhatIsSplit(t *testing.T) {
	const body = "\x02\x01\x7f\xc8\x01\x7e" + // locals, 200 of one kind
		"\x42\x80\x80\x80\x80\x01" + "\x20\x02\x42\xc0\x00\x7c" + "\x20\x02\x42\x03\x7c" + // its address, and two to return to
		"\x0e\x02\x00\x81\x01\x01" + "\x0c\x00\x0c\x07" + "\x20\x01\x21\x03\x22\x90\x01" + // branches and locals
		"\x29\x03\x08\x37\x03\x30\x37\x03\x80\x02" + "\x42\x7f\x42\x80\x7f\x41\xf2\x01" + // offsets and constants
		"\x44\xf0\xf1\xf2\x00\x00\x00\x00\x00" + "\xfc\x0a\x00\x00\x11\x00\x00\x10\x81\x01\x0b"
	code := append([]byte{1}, sized([]byte(body))...)
	program := []byte("\x00asm\x01\x00\x00\x00\x05\x03\x01\x00\x01\x0a" + string(sized(code)) + "\x0b\x01\x00")
	b := newBuilder("../..", "")
	if split := b.split(b.joiningScript(), program, program); b.err != nil || bytes.Contains(split, []byte(body)) {
		t.Errorf("split to %x: %v", split, b.err)
	}
	if _, err := splitPrograms(program[:len(program)/2]); err == nil {
		t.Error("half a program is taken")
	}
}

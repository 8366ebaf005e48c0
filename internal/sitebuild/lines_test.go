package sitebuild

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"
)

// The tests of site/e2e run the edited programs, whose collector reads the tables that are kept.
func TestOnlyFilesAndLinesAreDropped(t *testing.T) {
	words := func(all ...uint32) []byte {
		data, _ := binary.Append(nil, binary.LittleEndian, all)
		return data
	}
	const stack, lines, pointers = "\x00\x02\x10\x81\x01\x00", "\x54\x03\x02\x01\x00", "\x02\x04\x00"
	program := func(files, tables string, first, second []byte) []byte {
		header := slices.Concat(functionTableMagic, words(2, 0, 0, 0, 0, 0, 72, 0, 76, 0, 80, 0, 84, 0, 100, 0))
		return slices.Concat([]byte("before"), header, []byte("f\x00g\x00"+files+tables), words(0, 16, 1, 16+52), first, second, []byte("after"))
	}
	got := program("unita.go", "\x00"+lines+stack+pointers+"\x00",
		words(0, 0, 8, 0, 6, 1, 1, 2, 7, 40, 0, 0, 12), words(1, 2, 8, 0, 6, 1, 12, 0, 7, 50, 0))
	want := program("\x00\x00\x00\x00\x00\x00\x00\x00", "\x00"+stack+pointers+"\x00\x00\x00\x00\x00\x00",
		words(0, 0, 8, 0, 1, 0, 0, 2, 0, 0, 0, 0, 7), words(1, 2, 8, 0, 1, 0, 0, 0, 0, 0, 0))
	dropLines(got)
	if !bytes.Equal(got, want) {
		t.Errorf("got  %x\nwant %x", got, want)
	}
}

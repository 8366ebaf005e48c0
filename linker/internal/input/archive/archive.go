// Package archive reads static libraries in the format of GNU ar.
//
// An archive is a row of members, each behind a 60-byte text header. Two special members come
// first: "/" is the index, which tells the linker which member defines which name, and "//" holds
// the file names that do not fit a header. A thin archive has headers only, and its members'
// names are paths to the real files.
package archive

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"glasslink/linker/diag"
	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/input"
	"glasslink/linker/internal/report"
)

const headerSize = 60

// File is an archive.
type File struct {
	Thin     bool
	Members  []Member
	HasIndex bool
	Index    []Entry
}

// Member is one file of an archive.
type Member struct {
	Name   string
	Data   []byte // nil in a thin archive
	offset uint64 // of its header, which is how the index refers to it
}

// Entry is a line of the index.
type Entry struct {
	Name   string
	Member int
}

// Parse reads a file that input.Identify has found to be an archive.
func Parse(name string, data []byte) (*File, *diag.Diagnostic) {
	f := &File{Thin: strings.HasPrefix(elfio.View(data), input.ThinArchiveMagic)}
	var index, longNames []byte
	var indexWidth int
	for at := uint64(len(input.ArchiveMagic)); at < uint64(len(data)); {
		if !elfio.Fits(at, headerSize, uint64(len(data))) {
			return nil, report.Truncated(name, "ar_hdr", at+headerSize, len(data))
		}
		field, size, ok := readHeader(data[at:])
		if !ok {
			return nil, report.Damaged(name, fmt.Sprintf("ar_hdr@%#x.ar_size", at), strconv.Quote(string(data[at+48:at+headerSize])))
		}
		if f.Thin && !isSpecial(field) {
			size = 0
		}
		if !elfio.Fits(at+headerSize, size, uint64(len(data))) {
			return nil, report.Truncated(name, strings.TrimSuffix(field, "/")+" ar_size", at+headerSize+size, len(data))
		}
		body := data[at+headerSize:][:size:size]
		switch field {
		case "/":
			index, indexWidth = body, 4
		case "/SYM64/":
			index, indexWidth = body, 8
		case "//":
			longNames = body
		default:
			member, ok := newMember(field, body, longNames)
			if !ok && f.Thin && strings.Contains(field, ":") {
				return nil, report.Error("nested-archive", "file", name)
			} else if !ok {
				return nil, report.Damaged(name, fmt.Sprintf("ar_hdr@%#x.ar_name", at), strconv.Quote(field))
			}
			member.offset = at
			if f.Thin {
				member.Data = nil
			}
			if !strings.HasPrefix(member.Name, "__.SYMDEF") { // that is BSD's index, which only Mach-O archives have
				f.Members = append(f.Members, member)
			}
		}
		at = elfio.AlignUp(at+headerSize+size, 2)
	}
	f.HasIndex = indexWidth != 0
	if f.HasIndex {
		return f, f.readIndex(name, index, indexWidth, len(data))
	}
	return f, nil
}

func newMember(field string, body, longNames []byte) (Member, bool) {
	if digits, ok := strings.CutPrefix(field, "#1/"); ok { // BSD puts a long name before the contents
		length, err := strconv.ParseUint(digits, 10, 31)
		if err != nil || int(length) > len(body) {
			return Member{}, false
		}
		return Member{Name: elfio.String(body[:length], 0), Data: body[length:]}, true
	}
	if digits, ok := strings.CutPrefix(field, "/"); ok {
		// ar leaves a stray "/" at the field's end in some thin archives.
		start, err := strconv.ParseUint(strings.TrimRight(digits, " /"), 10, 31)
		if err != nil || int(start) >= len(longNames) {
			return Member{}, false
		}
		field, _, _ = strings.Cut(elfio.View(longNames[start:]), "\n")
	}
	return Member{Name: strings.TrimSuffix(field, "/"), Data: body}, true
}

// readIndex reads a count, that many header offsets, and that many names. The numbers are big-endian.
func (f *File) readIndex(name string, index []byte, width, fileSize int) *diag.Diagnostic {
	number := func(i int) uint64 {
		if width == 8 {
			return binary.BigEndian.Uint64(index[8*i:])
		}
		return uint64(binary.BigEndian.Uint32(index[4*i:]))
	}
	if len(index) < width || number(0) >= uint64(len(index)/width) {
		return report.Damaged(name, "index.ar_size", len(index))
	}
	f.Index = make([]Entry, number(0))
	names := elfio.View(index[width*(1+len(f.Index)):])
	member := 0
	isAt := func(n int, offset uint64) bool { return n < len(f.Members) && f.Members[n].offset == offset }
	for i := range f.Index {
		offset := number(1 + i)
		if isAt(member+1, offset) { // ar lists the members in order, so a search is seldom needed
			member++
		} else if !isAt(member, offset) {
			var found bool
			member, found = slices.BinarySearchFunc(f.Members, offset, func(m Member, at uint64) int { return cmp.Compare(m.offset, at) })
			if !found && offset >= uint64(fileSize) {
				return report.Truncated(name, "ar_hdr", offset+headerSize, fileSize)
			} else if !found {
				return report.Damaged(name, fmt.Sprintf("index[%d]", i), offset)
			}
		}
		f.Index[i].Member = member
		f.Index[i].Name, names, _ = strings.Cut(names, "\x00")
	}
	return nil
}

// FirstMember gives the first real member's bytes without reading the rest, or nil.
func FirstMember(data []byte) []byte {
	if !strings.HasPrefix(elfio.View(data), input.ArchiveMagic) {
		return nil
	}
	for rest := data[len(input.ArchiveMagic):]; len(rest) >= headerSize; {
		field, size, ok := readHeader(rest)
		if !ok || size > uint64(len(rest)-headerSize) {
			return nil
		}
		if !isSpecial(field) {
			return rest[headerSize:][:size]
		}
		rest = rest[min(headerSize+elfio.AlignUp(size, 2), uint64(len(rest))):]
	}
	return nil
}

func readHeader(b []byte) (name string, size uint64, ok bool) {
	header := elfio.View(b[:headerSize])
	size, err := strconv.ParseUint(strings.TrimRight(header[48:58], " "), 10, 63)
	return strings.TrimRight(header[:16], " "), size, err == nil && header[58:] == "`\n"
}

func isSpecial(name string) bool { return name == "/" || name == "//" || name == "/SYM64/" }

package objfile

import (
	"bytes"
	"encoding/binary"
	"sort"
	"strconv"
	"strings"
)

const (
	archiveMagic = "!<arch>\n"
	thinMagic    = "!<thin>\n"
)

// These constants name the fields of an archive that are not part of a member's header.
const (
	ArchiveMagic = "archive magic"
	IndexCount   = "index count"
	IndexOffset  = "index offset"
	IndexName    = "index name"
	LongNames    = "long names"
	MemberData   = "member"
)

var memberLayout = structure("ar_hdr", []member{
	{"ar_name", 16}, {"ar_date", 12}, {"ar_uid", 6}, {"ar_gid", 6}, {"ar_mode", 8}, {"ar_size", 10}, {"ar_fmag", 2},
}...)

// Archive is a static library.
type Archive struct {
	Data []byte
	// Thin says that the members are other files, which the archive only names.
	Thin    bool
	Members []Member
	// HasIndex says that there is a table of which member defines which symbol.
	HasIndex bool
	Problems []Problem

	parts []part
}

// Member is a file in an archive.
type Member struct {
	Record
	Name string
	Size uint64
	Data []byte
	// Defines is the symbols that the archive's index lists for this member.
	Defines []string
}

// A part is a header and what follows it: a member, the index, or the table of long names.
type part struct {
	header Record
	data   []byte
	region Region
	member int
}

// IsArchive reports whether data begins as an archive does.
func IsArchive(data []byte) bool {
	return bytes.HasPrefix(data, []byte(archiveMagic)) || bytes.HasPrefix(data, []byte(thinMagic))
}

// ReadArchive reads data as a GNU archive, up to the first damage.
func ReadArchive(data []byte) *Archive {
	a := &Archive{Data: data, Thin: bytes.HasPrefix(data, []byte(thinMagic))}
	var longNames []byte
	for at := uint64(len(archiveMagic)); at < uint64(len(data)); at += at % 2 {
		p := part{header: Record{data, binary.BigEndian, memberLayout, at}, region: InMember, member: -1}
		size, err := strconv.ParseUint(a.TextOf(p.header.Field("ar_size")), 10, 64)
		if err != nil || string(clip(data, p.header.Field("ar_fmag").Offset, 2)) != "`\n" {
			a.Problems = append(a.Problems, Problem{at, badMember, []any{at}})
			break
		}
		at += p.header.Len()
		p.data = clip(data, at, size)
		switch name := a.TextOf(p.header.Field("ar_name")); name {
		case "/", "/SYM64/":
			p.region, a.HasIndex = InArchiveIndex, true
		case "//":
			p.region, longNames = InLongNames, p.data
		default:
			name = memberName(name, longNames)
			if a.Thin {
				p.data = nil
			} else if uint64(len(p.data)) < size {
				a.Problems = append(a.Problems, Problem{p.header.Field("ar_size").Offset, shortMember, []any{name}})
			}
			p.member = len(a.Members)
			a.Members = append(a.Members, Member{Record: p.header, Name: name, Size: size, Data: p.data})
		}
		a.parts = append(a.parts, p)
		at += uint64(len(p.data))
	}
	a.readIndex()
	return a
}

// memberName reads "main.o/", or "/123", which points into the table of long names.
func memberName(written string, longNames []byte) string {
	if offset, err := strconv.ParseUint(strings.TrimPrefix(written, "/"), 10, 64); err == nil && written[0] == '/' {
		line, _, _ := bytes.Cut(clip(longNames, offset, longestName), []byte{'\n'})
		written = string(line)
	}
	return strings.TrimSuffix(written, "/")
}

// indexShape is the size of the index's numbers, and how many symbols it lists.
func (a *Archive) indexShape(p part) (word, count uint64) {
	word = 4
	if a.TextOf(p.header.Field("ar_name")) != "/" {
		word = 8
	}
	return word, min(number(binary.BigEndian, clip(p.data, 0, word)), uint64(len(p.data))/word)
}

func (a *Archive) readIndex() {
	if len(a.parts) == 0 || a.parts[0].region != InArchiveIndex {
		return
	}
	index := a.parts[0]
	word, count := a.indexShape(index)
	names := clip(index.data, word*(count+1), ^uint64(0))
	for i := range count {
		var name []byte
		name, names, _ = bytes.Cut(names, []byte{0})
		if m := a.MemberAt(number(binary.BigEndian, clip(index.data, word*(i+1), word))); m != nil {
			m.Defines = append(m.Defines, string(name))
		}
	}
}

// MemberAt is the member whose header begins at an offset, or nil.
func (a *Archive) MemberAt(offset uint64) *Member {
	i := sort.Search(len(a.Members), func(i int) bool { return a.Members[i].At >= offset })
	if i == len(a.Members) || a.Members[i].At != offset {
		return nil
	}
	return &a.Members[i]
}

// TextOf is the text of a field, without the spaces or the zero that pad it.
func (a *Archive) TextOf(field Field) string {
	return strings.TrimRight(string(clip(a.Data, field.Offset, min(field.Size, longestName))), " \x00")
}

// Locate says what the byte at an offset inside the archive belongs to.
func (a *Archive) Locate(offset uint64) Place {
	start := uint64(len(archiveMagic))
	if offset < start {
		return Place{Field: Field{Name: ArchiveMagic, Size: start}, Region: InArchiveMagic, Index: -1}
	}
	end := uint64(len(a.Data))
	next := sort.Search(len(a.parts), func(i int) bool { return a.parts[i].header.At > offset })
	if next < len(a.parts) {
		end = a.parts[next].header.At
	}
	if next > 0 {
		p := a.parts[next-1]
		body := p.header.At + p.header.Len()
		start = body + uint64(len(p.data))
		whole := Field{Name: MemberData, Offset: body, Size: start - body}
		switch {
		case offset < body:
			return Place{Field: p.header.fieldAt(offset), Region: InMemberHeader, Index: p.member, Record: p.header}
		case offset >= start:
		case p.region == InArchiveIndex:
			field := a.locateInIndex(p, offset-body)
			field.Offset, field.Size = body+field.Offset, min(field.Size, whole.Size-field.Offset)
			return Place{Field: field, Region: InArchiveIndex, Index: -1}
		case p.region == InLongNames:
			whole.Name = LongNames
			fallthrough
		default:
			return Place{Field: whole, Region: p.region, Index: p.member}
		}
	}
	return Place{Field: Field{Name: Padding, Offset: start, Size: end - start}, Index: -1}
}

func (a *Archive) locateInIndex(p part, at uint64) Field {
	word, count := a.indexShape(p)
	if names := word * (count + 1); at >= names {
		start := names + uint64(bytes.LastIndexByte(p.data[names:at], 0)+1)
		rest, _, _ := bytes.Cut(p.data[at:], []byte{0})
		return Field{Name: IndexName, Offset: start, Size: at - start + uint64(len(rest)) + 1}
	}
	field := Field{IndexOffset, at / word * word, word, number(binary.BigEndian, clip(p.data, at/word*word, word))}
	if at < word {
		field.Name = IndexCount
	}
	return field
}

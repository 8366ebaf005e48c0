package graph

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"

	"glasslink/linker/record"
)

// A saved graph is a header and a body. The header is the magic line, then three little-endian numbers: the
// version (4 bytes), the body's CRC-32 (4 bytes) and the body's length (8 bytes). The body is the fields in the
// order of the code methods below, as coder.go writes them. Any change to those needs a new version.
const (
	magic      = "glasslink-record\n"
	headerSize = len(magic) + 16

	// Version is that of the format that Encode writes.
	Version = 1
	// Suffix ends the name of a saved graph, which the manual calls a saved record.
	Suffix = ".record"
)

// These are the ways in which Decode fails.
var (
	ErrNotSaved  = errors.New("not a saved record")
	ErrTruncated = errors.New("the record is cut short")
	ErrDamaged   = errors.New("the record is damaged")
)

// NewerError is the error for a format that a later glasslink wrote.
type NewerError struct{ Version uint32 }

func (e *NewerError) Error() string {
	return fmt.Sprintf("the record has version %d, and the newest known is %d", e.Version, Version)
}

// Encode gives the saved form, in pieces that are to be written one after another.
func (g *Graph) Encode() [][]byte {
	c := &coder{}
	g.code(c)
	body := append(c.written, c.data)
	sum, length := uint32(0), uint64(0)
	for _, piece := range body {
		sum, length = crc32.Update(sum, crc32.IEEETable, piece), length+uint64(len(piece))
	}
	le := binary.LittleEndian
	header := le.AppendUint64(le.AppendUint32(le.AppendUint32([]byte(magic), Version), sum), length)
	return append([][]byte{header}, body...)
}

// Decode reads the saved form, and checks every ID in it. The names are views into data, which must not change.
func Decode(data []byte) (*Graph, error) {
	if len(data) == 0 || !bytes.HasPrefix(data, []byte(magic[:min(len(magic), len(data))])) {
		return nil, ErrNotSaved
	}
	if len(data) < headerSize {
		return nil, ErrTruncated
	}
	le, header, body := binary.LittleEndian, data[len(magic):], data[headerSize:]
	switch version, sum, length := le.Uint32(header), le.Uint32(header[4:]), le.Uint64(header[8:]); {
	case version > Version:
		return nil, &NewerError{version}
	case uint64(len(body)) < length:
		return nil, ErrTruncated
	case version == 0 || uint64(len(body)) > length || crc32.ChecksumIEEE(body) != sum:
		return nil, ErrDamaged
	}
	g, c := &Graph{}, &coder{data: body, isReading: true}
	g.code(c)
	if c.failed || len(c.data) > 0 {
		return nil, ErrDamaged
	}
	return g, nil
}

// IsSaved tells whether a file starts as a saved graph does.
func IsSaved(start []byte) bool { return bytes.HasPrefix(start, []byte(magic)) }

// PlaceOf reads Graph.Place from the first few thousand bytes of a saved graph. It gives "" for anything else.
func PlaceOf(start []byte) (place string) {
	if len(start) > headerSize && bytes.HasPrefix(start, []byte(magic)) {
		text(&coder{data: start[headerSize:], isReading: true}, &place)
	}
	return place
}

// A word of these lists is saved as its index, so a new one goes at the end.
var (
	kinds     = []record.Kind{record.Executable, record.PIE, record.Library, record.Relocatable}
	fileKinds = []record.FileKind{record.ObjectFile, record.ArchiveFile, record.MemberFile, record.SharedFile, record.ScriptFile, ""}
	states    = []record.State{record.Strong, record.Weak, record.Unseen, record.Undefined, record.WeakUndefined, record.Shared, record.Common}
	fates     = []record.Fate{record.Copied, record.Unused, record.Merged, record.Edited, record.Consumed, record.Stripped,
		record.Discarded, record.Made, record.NotReached}
	actions = []record.Action{"", record.AddObject, record.SearchArchive, record.PullMember, record.PullForCommon, record.PullWhole,
		record.LeaveArchive, record.AddShared, record.DropShared, record.AddIndirect, record.ReadScript}
)

func (g *Graph) code(c *coder) {
	text(c, &g.Place)
	text(c, &g.Output)
	list(c, &g.Args, func(arg *string, c *coder) { text(c, arg) })
	word(c, &g.Kind, kinds)
	below(c, &g.Reached, record.Completed+1)
	flag(c, &g.Flat)
	flag(c, &g.Collected)
	g.Size.code(c)
	g.Headers.code(c)

	// The lengths come first, so that each ID can be checked as it is read. Each field of a row takes a byte or more.
	c.files, c.symbols = length(c, &g.Files, 13), length(c, &g.Symbols, 11)
	c.sections, c.outputs = length(c, &g.Sections, 12), length(c, &g.Outputs, 4)
	table(c, g.Files, (*File).code)
	table(c, g.Symbols, (*Symbol).code)
	table(c, g.Sections, (*Section).code)
	table(c, g.Outputs, (*Output).code)

	list(c, &g.Required, func(symbol *SymbolID, c *coder) { id(c, symbol, c.symbols) })
	list(c, &g.Roots, (*Root).code)
	list(c, &g.Ties, (*Tie).code)
	list(c, &g.Shares, (*Share).code)
	blob(c, &g.Lines)
	blob(c, &g.LineStrings)
	below(c, &g.AddressSize, 9)
}

func (b *Bytes) code(c *coder) {
	number(c, &b.File)
	number(c, &b.Memory)
}

func (f *File) code(c *coder) {
	word(c, &f.Kind, fileKinds)
	text(c, &f.Name)
	text(c, &f.Path)
	text(c, &f.Member)
	text(c, &f.Source)
	idOrNone(c, &f.Parent, c.files)
	flag(c, &f.Included)
	word(c, &f.Action, actions)
	idOrNone(c, &f.For, c.symbols)
	idOrNone(c, &f.By, c.files)
	idOrNone(c, &f.Step, anyIndex)
	number(c, &f.Tables)
	list(c, &f.Mentions, func(m *Mention, c *coder) {
		id(c, &m.Symbol, c.symbols)
		below(c, &m.Role, numRoles)
	})
	c.require(f.Kind != record.MemberFile || f.Parent != None)
}

func (s *Symbol) code(c *coder) {
	text(c, &s.Name)
	flag(c, &s.Local)
	word(c, &s.State, states)
	number(c, &s.Type)
	idOrNone(c, &s.File, c.files)
	number(c, &s.Index)
	idOrNone(c, &s.Section, c.sections)
	number(c, &s.Offset)
	number(c, &s.Size)
	number(c, &s.LoadedTables)
	number(c, &s.Tables)
}

func (s *Section) code(c *coder) {
	text(c, &s.Name)
	idOrNone(c, &s.File, c.files)
	idOrNone(c, &s.Index, anyIndex)
	number(c, &s.Flags)
	word(c, &s.Fate, fates)
	idOrNone(c, &s.Group, c.sections)
	idOrNone(c, &s.Output, c.outputs)
	number(c, &s.Address)
	number(c, &s.LineAddress)
	number(c, &s.Size)
	number(c, &s.LoadedTables)
	list(c, &s.References, (*Reference).code)
}

func (o *Output) code(c *coder) {
	text(c, &o.Name)
	o.Size.code(c)
	flag(c, &o.Compressed)
}

func (t *Target) code(c *coder) {
	idOrNone(c, &t.Symbol, c.symbols)
	if t.Symbol == None {
		id(c, &t.Section, c.sections)
	} else if c.isReading {
		t.Section = None
	}
}

func (r *Reference) code(c *coder) {
	r.Target.code(c)
	number(c, &r.Offset)
	below(c, &r.Kind, numKinds)
}

func (t *Tie) code(c *coder) {
	id(c, &t.From, c.symbols)
	t.Target.code(c)
	below(c, &t.Kind, numKinds)
}

func (r *Root) code(c *coder) {
	r.Target.code(c)
	below(c, &r.Reason, numReasons)
}

func (s *Share) code(c *coder) {
	id(c, &s.Section, c.sections)
	number(c, &s.Offset)
	number(c, &s.Size)
	idOrNone(c, &s.User, c.sections)
}

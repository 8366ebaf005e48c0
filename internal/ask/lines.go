package ask

import (
	"encoding/binary"
	"fmt"
	"path"
	"slices"

	"glasslink/linker/debuginfo"
	"glasslink/linker/graph"
)

// A Line is a place in a source. The zero Line is unknown.
type Line struct {
	File   string
	Number int
}

// String gives "main.c:12", or "".
func (l Line) String() string {
	if l.Number == 0 {
		return ""
	}
	return fmt.Sprintf("%s:%d", path.Base(l.File), l.Number)
}

type lineTable []debuginfo.Row

// LineOf gives the first line of a function.
func (l *Link) LineOf(t Thing) Line {
	if t.Kind != Symbol || l.SectionOf(t) == none {
		return Line{}
	}
	// At its first address a function may have several rows. The later are of what was inlined there. An earlier
	// one, which starts no statement, follows the last call of the function before.
	rows, address := l.rowsFor(l.SectionOf(t), l.Symbols[t.ID].Offset)
	if i := slices.IndexFunc(rows, func(r debuginfo.Row) bool { return r.Address == address && r.Line != 0 && !r.MidStatement }); i >= 0 {
		return Line{rows[i].File, rows[i].Line}
	}
	return Line{}
}

// lineAt gives the line that a byte of code was compiled from.
func (l *Link) lineAt(section graph.SectionID, offset uint64) Line {
	rows, address := l.rowsFor(section, offset)
	for i := 1; i < len(rows); i++ {
		if row := rows[i-1]; row.Line != 0 && row.Address <= address && address < rows[i].Address {
			return Line{row.File, row.Line}
		}
	}
	return Line{}
}

func (l *Link) rowsFor(section graph.SectionID, offset uint64) (_ lineTable, address uint64) {
	s := &l.Sections[section]
	if s.File == none || s.LineAddress == 0 {
		return nil, 0
	}
	return l.rowsOf(s.File), s.LineAddress + offset
}

func (l *Link) rowsOf(file graph.FileID) lineTable {
	if _, isRead := l.lines[file]; !isRead {
		l.lines[file] = l.readLines(file)
	}
	return l.lines[file]
}

// sourcePath gives an object's source with its folders, if the lines have it. gcc's symbol table has only the base name.
func (l *Link) sourcePath(file graph.FileID) string {
	source := l.Files[file].Source
	for _, row := range l.rowsOf(file) {
		if path.Base(row.File) == source {
			return row.File
		}
	}
	return source
}

// readLines decodes one object's part of .debug_line.
func (l *Link) readLines(file graph.FileID) (rows lineTable) {
	for _, id := range l.sectionsOf().of(int32(file)) {
		s := &l.Sections[id]
		if s.Name != ".debug_line" || s.Output == none || s.Address > uint64(len(l.Lines)) || s.Size > uint64(len(l.Lines))-s.Address {
			continue
		}
		programs := l.Lines[s.Address:][:s.Size]
		sections := map[string][]byte{".debug_line": programs, ".debug_line_str": l.LineStrings, ".debug_abbrev": bareUnit, ".debug_info": l.unitsFor(programs)}
		rows = append(rows, debuginfo.Read(func(name string) []byte { return sections[name] }).Rows...)
	}
	return rows
}

// bareUnit is a .debug_abbrev for a DW_TAG_compile_unit with no children, and only a DW_AT_stmt_list.
var bareUnit = []byte{1, 0x11, 0, 0x10, 0x17, 0, 0, 0}

// unitsFor makes a .debug_info with one unit for each line program. The graph has no .debug_info, which is many
// times as large, and debug/dwarf reaches a line program only through a unit.
func (l *Link) unitsFor(programs []byte) (info []byte) {
	le := binary.LittleEndian
	for at := uint64(0); at+4 < uint64(len(programs)); at += 4 + uint64(le.Uint32(programs[at:])) {
		const length, version, abbreviations, entry = 12, 4, 0, 1
		info = le.AppendUint32(le.AppendUint16(le.AppendUint32(info, length), version), abbreviations)
		info = le.AppendUint32(append(info, l.AddressSize, entry), uint32(at))
	}
	return info
}

package objfile

import (
	"bytes"
	"cmp"
	"compress/zlib"
	"debug/elf"
	"io"
	"math"
	"path"
	"slices"
	"sort"
	"strings"

	"glasslink/linker/debuginfo"
)

// Line is a place in a source file.
type Line struct {
	// File is the path that the compiler recorded.
	File   string
	Number int
}

type lineTable struct {
	rows []lineRow
	// defining holds the files in which a function or a variable is defined.
	defining []string
	// bases gives each section of an object an address of its own, since all of them start at 0.
	bases []uint64
}

type lineRow struct {
	address uint64
	line    Line // the zero Line ends a run of code
}

// largestDebugSection bounds what a compressed section may expand to.
const largestDebugSection = 64 << 20

// LineAt is the source line that the instruction at an offset of a section was compiled from.
func (f *File) LineAt(section int, offset uint64) (Line, bool) {
	if section <= 0 || section >= len(f.Sections) {
		return Line{}, false
	}
	rows, address := f.lineTable().rows, f.lineTable().bases[section]+offset
	after := sort.Search(len(rows), func(i int) bool { return rows[i].address > address })
	if after == 0 {
		return Line{}, false
	}
	return rows[after-1].line, rows[after-1].line.Number > 0
}

// AddressOf gives the first instruction of a source line in a linked file or, as gdb does, that of
// the next line which has any. The source's name may lack its folders.
func (f *File) AddressOf(line Line) (address uint64, found bool) {
	nearest := math.MaxInt
	for _, row := range f.lineTable().rows {
		inFile := strings.HasSuffix("/"+row.line.File, "/"+strings.TrimPrefix(path.Clean(line.File), "/"))
		if inFile && 0 < line.Number && line.Number <= row.line.Number && row.line.Number < nearest {
			address, nearest, found = row.address, row.line.Number, true
		}
	}
	return address, found
}

func (f *File) lineTable() *lineTable {
	if f.lines == nil {
		f.lines = &lineTable{bases: f.sectionBases()}
		f.lines.read(f)
	}
	return f.lines
}

func (f *File) sectionBases() []uint64 {
	bases := make([]uint64, len(f.Sections))
	next := uint64(1)
	for i, s := range f.Sections {
		if f.Type != elf.ET_REL {
			bases[i] = s.Address
		} else if s.Flags&elf.SHF_ALLOC != 0 {
			bases[i] = next
			next += uint64(len(s.Data)) + 1
		}
	}
	return bases
}

func (t *lineTable) read(f *File) {
	table := debuginfo.Read(func(name string) []byte { return f.debugSection(name, t.bases) })
	for _, place := range table.Definitions {
		t.defining = append(t.defining, place.File)
	}
	for _, row := range table.Rows {
		t.rows = append(t.rows, lineRow{row.Address, Line{row.File, row.Line}})
	}
	slices.SortStableFunc(t.rows, func(a, b lineRow) int {
		return cmp.Or(cmp.Compare(a.address, b.address), cmp.Compare(min(a.line.Number, 1), min(b.line.Number, 1)))
	})
}

// debugSection is a section's contents, expanded and, in an object, relocated.
func (f *File) debugSection(name string, bases []uint64) []byte {
	s := f.SectionNamed(name)
	if s == nil {
		return nil
	}
	data := s.Data
	if s.Flags&elf.SHF_COMPRESSED != 0 {
		r, err := zlib.NewReader(bytes.NewReader(clip(data, 3*f.WordSize(), s.Size)))
		if err != nil {
			return nil
		}
		data, _ = io.ReadAll(io.LimitReader(r, largestDebugSection))
	}
	if f.Type != elf.ET_REL {
		return data
	}
	data = slices.Clone(data)
	for _, r := range f.RelocationsOf(s.Index) {
		symbol, hole := f.SymbolOf(&r), clip(data, r.Place, r.Size)
		if symbol == nil || symbol.Section >= len(bases) {
			continue
		}
		addend := uint64(r.Addend)
		if !r.HasAddend() {
			addend = number(f.Order, hole)
		}
		switch value := bases[symbol.Section] + symbol.Value + addend; len(hole) {
		case 4:
			f.Order.PutUint32(hole, uint32(value))
		case 8:
			f.Order.PutUint64(hole, value)
		}
	}
	return data
}

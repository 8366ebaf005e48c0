package objfile

import (
	"bytes"
	"cmp"
	"compress/zlib"
	"debug/dwarf"
	"debug/elf"
	"io"
	"slices"
	"sort"
)

// Line is a place in a source file.
type Line struct {
	// File is the path that the compiler recorded.
	File   string
	Number int
}

type lineTable struct {
	rows []lineRow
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
	if f.lines == nil {
		f.lines = &lineTable{bases: f.sectionBases()}
		f.lines.read(f)
	}
	if section <= 0 || section >= len(f.Sections) {
		return Line{}, false
	}
	rows, address := f.lines.rows, f.lines.bases[section]+offset
	after := sort.Search(len(rows), func(i int) bool { return rows[i].address > address })
	if after == 0 {
		return Line{}, false
	}
	return rows[after-1].line, rows[after-1].line.Number > 0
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

// read keeps the rows that come before any damage: code is still worth showing without its lines.
func (t *lineTable) read(f *File) {
	if f.SectionNamed(".debug_line") == nil {
		return
	}
	defer func() {
		_ = recover() // debug/dwarf documents that it may panic on damaged input
		slices.SortStableFunc(t.rows, func(a, b lineRow) int {
			return cmp.Or(cmp.Compare(a.address, b.address), cmp.Compare(min(a.line.Number, 1), min(b.line.Number, 1)))
		})
	}()
	get := func(name string) []byte { return f.debugSection(".debug_"+name, t.bases) }
	lines := get("line")
	data, err := dwarf.New(get("abbrev"), nil, nil, get("info"), lines, nil, nil, get("str"))
	if err != nil {
		return
	}
	for _, name := range []string{"line_str", "str_offsets", "addr", "rnglists"} {
		_ = data.AddSection(".debug_"+name, get(name)) // it only stores the slice
	}
	// Each row takes a byte at least, unless damaged units share one program.
	for units := data.Reader(); len(t.rows) <= len(lines); units.SkipChildren() {
		unit, err := units.Next()
		if unit == nil || err != nil {
			return
		}
		reader, _ := data.LineReader(unit)
		for entry := (dwarf.LineEntry{}); reader != nil && reader.Next(&entry) == nil; {
			row := lineRow{address: entry.Address}
			if !entry.EndSequence && entry.File != nil {
				row.line = Line{entry.File.Name, entry.Line}
			}
			t.rows = append(t.rows, row)
		}
	}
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
	for _, r := range f.Holes(s.Index) {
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

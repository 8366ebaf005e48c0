package ehframe

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"

	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/resolve"
)

// Section is one .eh_frame section, divided into its records.
type Section struct {
	ID      resolve.SectionID
	File    *resolve.File // nil for a synthetic section
	Align   uint64
	Data    []byte
	Records []Record
}

// Record is a CIE, an FDE or a terminator.
type Record struct {
	Offset, Size uint32
	TrimmedSize  uint32            // Size less the padding at the end
	CIE          int32             // for an FDE, the index of its CIE; otherwise IsCIE or IsTerminator
	Function     resolve.SectionID // for an FDE, the section of the code that it describes; otherwise None
	Relocs       []elfio.Reloc

	// What a CIE says of its FDEs.
	addressSize     uint8
	hasAugmentation bool
}

// The values of Record.CIE in a record that is not an FDE.
const (
	IsCIE        = -1
	IsTerminator = -2
)

// An FDE starts with three fields: its length, the distance back to its CIE, and its function's address.
const (
	CIEPointerOffset = 4
	AddressOffset    = 8
)

// Parse divides section i of an object into records. It returns false if they are damaged.
func Parse(f *resolve.File, i int) (*Section, bool) {
	table := f.Object.Relocs(i)
	relocs := make([]elfio.Reloc, table.Count)
	for n := range relocs {
		relocs[n] = table.At(n)
		if int(relocs[n].Symbol) >= f.Object.NumSymbols {
			return nil, false
		}
	}
	slices.SortStableFunc(relocs, func(a, b elfio.Reloc) int { return cmp.Compare(a.Offset, b.Offset) })
	s := &Section{ID: f.SectionID(i), File: f, Align: f.Object.Section(i).Align, Data: f.Object.Contents(i)}
	s.Records = make([]Record, 0, len(relocs)+1)
	return s, s.parse(relocs, f.Object.Class)
}

// Synthetic makes a Section of one CIE and one FDE that the linker wrote for the section code.
func Synthetic(id, code resolve.SectionID, data []byte, class elfio.Class) *Section {
	s := &Section{ID: id, Align: class.Word(), Data: data}
	s.parse(nil, class)
	s.Records[1].Function = code
	return s
}

func (s *Section) parse(relocs []elfio.Reloc, class elfio.Class) bool {
	end := uint64(len(s.Data))
	for at := uint64(0); at < end; {
		if !elfio.Fits(at, 4, end) {
			return false
		}
		size := 4 + uint64(binary.LittleEndian.Uint32(s.Data[at:]))
		if size%4 != 0 || !elfio.Fits(at, size, end) {
			return false
		}
		inside := 0
		for inside < len(relocs) && relocs[inside].Offset < at+size {
			inside++
		}
		r := Record{Offset: uint32(at), Size: uint32(size), TrimmedSize: 4, CIE: IsTerminator, Function: resolve.None, Relocs: relocs[:inside]}
		if size > 4 && !s.parseRecord(&r, class) {
			return false
		}
		s.Records = append(s.Records, r)
		relocs, at = relocs[inside:], at+size
	}
	return true
}

func (s *Section) parseRecord(r *Record, class elfio.Class) bool {
	c := &cursor{data: s.Data[r.Offset:][:r.Size], at: AddressOffset}
	if toCIE := binary.LittleEndian.Uint32(c.data[CIEPointerOffset:]); toCIE == 0 {
		r.CIE = IsCIE
		c.readCIE(r, class)
	} else {
		s.readFDE(c, r, r.Offset+CIEPointerOffset-toCIE)
	}
	if c.failed {
		return false
	}
	r.TrimmedSize = r.Size
	if mayBePadded(c.data) {
		r.TrimmedSize = uint32(elfio.AlignUp(c.skipInstructions(r.addressSize), 4))
	}
	// Zeros that a relocation will fill in only look like padding.
	if last := len(r.Relocs) - 1; last >= 0 && r.Relocs[last].Offset+4 > uint64(r.Offset+r.TrimmedSize) {
		r.TrimmedSize = r.Size
	}
	return true
}

// readFDE finds an FDE's CIE and its function. The relocation of the address field names the function.
func (s *Section) readFDE(c *cursor, r *Record, cieOffset uint32) {
	index, found := s.recordAt(cieOffset)
	if !found || s.Records[index].CIE != IsCIE {
		c.failed = true
		return
	}
	r.CIE, r.addressSize = int32(index), s.Records[index].addressSize
	c.skip(uint64(r.addressSize))
	coversCode := strings.Trim(c.take(uint64(r.addressSize)), "\x00") != ""
	if s.Records[index].hasAugmentation {
		c.skip(c.number())
	}
	if coversCode && len(r.Relocs) > 0 && r.Relocs[0].Offset == uint64(r.Offset)+AddressOffset {
		if symbol := s.File.Object.Symbol(int(r.Relocs[0].Symbol)); symbol.InSection() {
			r.Function = s.File.SectionID(int(symbol.Section))
		}
	}
}

// FunctionOffset gives where in its section an FDE's function starts.
func (s *Section) FunctionOffset(fde *Record) uint64 {
	if s.File == nil {
		return 0
	}
	reloc := fde.Relocs[0]
	if s.File.Object.Class == elfio.ELF32 {
		reloc.Addend = elfio.Signed(s.Data[reloc.Offset:], fde.addressSize)
	}
	return s.File.Object.Symbol(int(reloc.Symbol)).Value + uint64(reloc.Addend)
}

package evidence

import (
	"debug/elf"
	"encoding/binary"
	"path"
	"slices"
	"strings"

	"glasslink/linker/debuginfo"
	"glasslink/linker/diag"
	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/input/object"
	"glasslink/linker/record"
)

// aboutDefinitions are the diagnostics whose places define their symbol, and do not just use it.
var aboutDefinitions = []diag.Code{"multiple-definition", "size-mismatch", "kind-mismatch"}

// AddSourceLines fills in each place's source line, where its object was compiled with -g.
func (l *Link) AddSourceLines(d *diag.Diagnostic) {
	d.Places = slices.Clone(d.Places)
	for i := range d.Places {
		place := &d.Places[i]
		id, known := l.FileNamed[place.File]
		if !known || place.Column > 0 { // a place in a script has its line already
			continue
		}
		info := l.debugInfo(id)
		at := info.definitions[d.Facts["symbol"]]
		if at.line == 0 || !slices.Contains(aboutDefinitions, d.Code) {
			at = info.lineAt(place.Section, place.Offset)
		}
		place.Source, place.Line = at.file, at.line
	}
}

type sourceLine struct {
	file string
	line int
}

// debugInfo is what an object's DWARF says of its code and of its global definitions.
type debugInfo struct {
	code        map[string][]codeRange // by section name
	definitions map[string]sourceLine  // by symbol name
	producer    string
}

type codeRange struct {
	start, end uint64
	sourceLine
}

func (info *debugInfo) lineAt(section string, offset uint64) sourceLine {
	for _, r := range info.code[section] {
		if r.start <= offset && offset < r.end {
			return r.sourceLine
		}
	}
	return sourceLine{}
}

func (l *Link) debugInfo(id record.FileID) *debugInfo {
	if l.debug[id] == nil {
		l.debug[id] = &debugInfo{code: map[string][]codeRange{}, definitions: map[string]sourceLine{}}
		if file := l.Object(id); file != nil {
			l.debug[id].read(newDebugReader(file))
		}
	}
	return l.debug[id]
}

// DebugSections returns a function that gives a copy of one of an object's debug sections, relocated, as
// package debuginfo wants it. It returns nil for a file that is no object.
func (l *Link) DebugSections(id record.FileID) func(name string) []byte {
	if file := l.Object(id); file != nil {
		return newDebugReader(file).section
	}
	return nil
}

func (info *debugInfo) read(r debugReader) {
	table := debuginfo.Read(r.section)
	info.producer = table.Producer
	for name, place := range table.Definitions {
		info.definitions[name] = relativeLine(place)
	}
	for i, row := range table.Rows {
		if row.File != "" && i+1 < len(table.Rows) {
			section, start := r.locate(row.Address)
			info.code[section] = append(info.code[section], codeRange{start, start + table.Rows[i+1].Address - row.Address, relativeLine(row.Place)})
		}
	}
}

// relativeLine converts a place to a sourceLine whose path is relative to the folder that the compiler ran in.
func relativeLine(p debuginfo.Place) sourceLine {
	return sourceLine{strings.TrimPrefix(path.Clean(p.File), path.Clean(p.Folder)+"/"), p.Line}
}

// A debugReader relocates the debug sections of one object, so that its DWARF can be read. Every section of
// an object starts at address 0, which makes addresses ambiguous. The reader therefore lays the code
// sections end to end, and each address then belongs to only one of them.
type debugReader struct {
	*object.File
	named  map[string]int
	starts []uint64 // by section index; 0 for all but code
}

func newDebugReader(file *object.File) debugReader {
	r := debugReader{file, map[string]int{}, make([]uint64, file.NumSections)}
	end := uint64(1)
	for i := 1; i < file.NumSections; i++ {
		r.named[file.SectionName(i)] = i
		if h := file.Section(i); h.Flags&elf.SHF_EXECINSTR != 0 {
			r.starts[i], end = end, end+h.Size+1
		}
	}
	return r
}

func (r debugReader) locate(address uint64) (section string, offset uint64) {
	for i, start := range slices.Backward(r.starts) {
		if start != 0 && start <= address {
			return r.SectionName(i), address - start
		}
	}
	return "", 0
}

// section returns a copy of a debug section with its relocations applied.
func (r debugReader) section(name string) []byte {
	index := r.named[name]
	data, relocs := slices.Clone(r.Contents(index)), r.Relocs(index)
	for i := range relocs.Count {
		reloc := relocs.At(i)
		if int(reloc.Symbol) >= r.NumSymbols || !elfio.Fits(reloc.Offset, 4, uint64(len(data))) {
			continue
		}
		if target := r.Symbol(int(reloc.Symbol)); target.InSection() {
			// Every value is small, so patching the low 32 bits of a field is enough. The sum suits both
			// formats: REL stores the addend in the field, and RELA leaves the field 0.
			field := data[reloc.Offset:]
			binary.LittleEndian.PutUint32(field, binary.LittleEndian.Uint32(field)+uint32(r.starts[target.Section]+target.Value+uint64(reloc.Addend)))
		}
	}
	return data
}

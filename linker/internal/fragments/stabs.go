package fragments

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"

	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/internal/sections"
	"glasslink/linker/record"
)

// Stabs are the debug information that came before DWARF. Teaching kernels such as JOS and ucore load
// theirs, and read them to print a backtrace. Each entry of .stab names a string by its offset in .stabstr.
// Those kernels expect what GNU ld makes: one table of strings for all the files, with every offset
// counted from its start, and each header file described only once.

// An entry is the offset of its string, a type, an unused byte, a 16-bit number and a value.
const (
	stabSize                           = 12
	stabType, stabNumber, stabValue    = 4, 6, 8 // offsets in an entry
	stabUnit                           = 0       // starts a file's entries; its value is the size of the file's strings
	stabInclude, stabEnd, stabExcluded = 0x82, 0xa2, 0xc2
)

// Edit is a field that the writer changes once its section has been copied.
type Edit struct {
	Offset uint32 // in the section's output
	Width  uint8
	Value  uint32
}

type stabMerger struct {
	*Map
	offsets     map[string]uint32 // of each string, in the whole table
	table       *Split            // the first .stabstr. It holds the whole table, which a script then cannot reorder.
	tableID     resolve.SectionID
	headerFiles map[string]bool
	first       *Split // the one with the output's only stabUnit entry
	count       uint32
}

// stab is an entry, with its string.
type stab struct {
	kind      byte
	text      string // with its terminator
	textStart uint32
}

func (m *Map) mergeStabs(p *resolve.Program, selection *sections.Selection) {
	if p.Options.Kind == record.Relocatable || p.Options.Flat {
		return
	}
	s := &stabMerger{Map: m, offsets: map[string]uint32{}, headerFiles: map[string]bool{}}
	for n, f := range p.Objects {
		if !selection.HasStabs[n] {
			continue
		}
		var entries, texts int
		for i, fate := range selection.FatesOf(f) {
			if name := f.Object.SectionName(i); fate == sections.Copied && name == ".stab" {
				entries = i
			} else if fate == sections.Copied && name == ".stabstr" {
				texts = i
			}
		}
		if entries == 0 || texts == 0 {
			continue
		}
		if list, ok := readStabs(f.Object.Contents(entries), f.Object.Contents(texts)); ok {
			s.add(list, f.SectionID(entries), f.SectionID(texts))
		}
	}
	if s.first != nil {
		s.first.Edits = append(s.first.Edits, Edit{stabNumber, 2, s.count - 1}, Edit{stabValue, 4, uint32(s.table.Size)})
	}
}

// readStabs fails on a damaged table, which is then copied as it is.
func readStabs(entries, texts []byte) (list []stab, ok bool) {
	if len(entries) == 0 || len(entries)%stabSize != 0 || entries[stabType] != stabUnit || len(texts) == 0 || texts[0] != 0 || texts[len(texts)-1] != 0 {
		return nil, false
	}
	var unitStart, nextUnit uint64
	for entry := range slices.Chunk(entries, stabSize) {
		if entry[stabType] == stabUnit {
			unitStart, nextUnit = nextUnit, nextUnit+uint64(binary.LittleEndian.Uint32(entry[stabValue:]))
		}
		start := unitStart + uint64(binary.LittleEndian.Uint32(entry))
		if start >= uint64(len(texts)) || start > 0 && texts[start-1] != 0 {
			return nil, false
		}
		length := uint64(len(elfio.String(texts, uint32(start))))
		list = append(list, stab{entry[stabType], elfio.View(texts[start : start+length+1]), uint32(start)})
	}
	return list, true
}

func (s *stabMerger) add(list []stab, entriesID, textsID resolve.SectionID) {
	entries, texts := &Split{IsStabs: true}, &Split{IsStabs: true}
	s.bySection[entriesID], s.bySection[textsID] = entries, texts
	if s.table == nil {
		s.table, s.tableID = texts, textsID
	}
	s.intern(stab{text: "\x00"}, texts, textsID)
	isRepeat := make([]bool, len(list))
	for i, entry := range list {
		at := uint32(entries.Size)
		fragment := Fragment{InputOffset: uint32(i * stabSize), Size: stabSize, Section: resolve.None, OutputOffset: at}
		if !isRepeat[i] && (entry.kind != stabUnit || s.first == nil) {
			fragment.Section, fragment.Written, s.first = entriesID, true, cmp.Or(s.first, entries)
			entries.Edits = append(entries.Edits, Edit{at, 4, s.intern(entry, texts, textsID)})
			if entry.kind == stabInclude {
				entries.Edits = append(entries.Edits, s.include(list[i:], isRepeat[i:], at)...)
			}
			entries.Size, s.count = entries.Size+stabSize, s.count+1
		}
		entries.Fragments = append(entries.Fragments, fragment)
	}
	if len(texts.Fragments) == 0 { // the file adds no string
		texts.Fragments = []Fragment{{Size: 1, Section: resolve.None}}
	}
	slices.SortFunc(texts.Fragments, func(a, b Fragment) int { return cmp.Compare(a.InputOffset, b.InputOffset) })
}

// intern gives a string's offset in the whole table. A new one is taken from the file that first has it.
func (s *stabMerger) intern(entry stab, texts *Split, id resolve.SectionID) uint32 {
	if _, known := s.offsets[entry.text]; !known {
		fragment := Fragment{entry.textStart, uint32(len(entry.text)), s.tableID, uint32(s.table.Size), id == s.tableID}
		texts.Fragments = append(texts.Fragments, fragment)
		if !fragment.Written {
			s.table.Gathered = append(s.table.Gathered, Gathered{fragment, id})
		}
		s.offsets[entry.text] = fragment.OutputOffset
		s.table.Size += uint64(fragment.Size)
	}
	return s.offsets[entry.text]
}

// include deals with the entries of a header file, which start at list[0]. A debugger knows a header by
// the sum of its characters. If an earlier file had the same, only a mention is left.
func (s *stabMerger) include(list []stab, isRepeat []bool, at uint32) []Edit {
	var own []int // those that are not of a header within it
	var contents strings.Builder
	const deepest = 200 // as in gcc. It keeps a damaged table from taking quadratic time.
	depth := 0
	for i := 1; i < len(list) && depth >= 0 && depth < deepest && list[i].kind != stabUnit; i++ {
		switch kind := list[i].kind; {
		case kind == stabInclude:
			depth++
		case kind == stabEnd && depth > 0:
			depth--
		case kind == stabEnd:
			own, depth = append(own, i), -1
		case kind != stabExcluded && depth == 0:
			own = append(own, i)
			writeWithoutFileNumbers(&contents, list[i].text)
		}
	}
	sum := uint32(0)
	for _, c := range []byte(contents.String()) {
		sum += uint32(int8(c))
	}
	edits, key := []Edit{{at + stabValue, 4, sum}}, list[0].text+contents.String()
	if s.headerFiles[key] {
		edits = append(edits, Edit{at + stabType, 1, stabExcluded})
		for _, i := range own {
			isRepeat[i] = true
		}
	}
	s.headerFiles[key] = true
	return edits
}

// writeWithoutFileNumbers leaves out the first number of each type, as in (3,14), which differs from file to file.
func writeWithoutFileNumbers(to *strings.Builder, text string) {
	for i, part := range strings.SplitAfter(strings.TrimSuffix(text, "\x00"), "(") {
		if i > 0 {
			part = strings.TrimLeft(part, "0123456789")
		}
		to.WriteString(part)
	}
}

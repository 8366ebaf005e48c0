package hazards

import (
	"bytes"
	"cmp"
	"debug/elf"
	"encoding/binary"
	"path"
	"slices"
	"strings"

	"glasslink/linker/diag"
	"glasslink/linker/internal/evidence"
	"glasslink/linker/internal/report"
	"glasslink/linker/record"
)

// What starts a machine knows nothing of symbols. The BIOS loads one sector, looks for 55 AA at its end, and
// jumps to its first byte. A multiboot loader searches the start of the file for a magic number.

const (
	bootAddress = 0x7c00
	sectorSize  = 512
	signature   = "\x55\xaa"
)

// A multibootKind is a version of the header: its magic number, the words that add up to 0, and where it must lie.
type multibootKind struct {
	magic        string
	words        int
	reach, align uint64
}

var multibootKinds = []multibootKind{{"\x02\xb0\xad\x1b", 3, 8192, 4}, {"\xd6\x50\x52\xe8", 4, 32768, 8}}

// find gives the offset of a header in a section's bytes, or -1. One inside an embedded ELF file is another program's.
func (k multibootKind) find(data []byte) int {
	at := bytes.Index(data, []byte(k.magic))
	if at < 0 || at+4*k.words > len(data) || bytes.Contains(data[:at], []byte(elf.ELFMAG)) {
		return -1
	}
	var sum uint32
	for i := range k.words {
		sum += binary.LittleEndian.Uint32(data[at+4*i:])
	}
	if sum != 0 {
		return -1
	}
	return at
}

// contents gives the bytes of an input section, or nil.
func (n *inspection) contents(s *record.Section) []byte {
	if s.File == record.None || s.Index == record.None || s.Type != elf.SHT_PROGBITS || strings.HasPrefix(s.Name, ".debug") || !n.IsUserFile(s.File) || n.Object(s.File) == nil {
		return nil
	}
	return n.Object(s.File).Contents(s.Index)
}

// multiboot finds a header that a loader will not. One that it will find is enough.
func (n *inspection) multiboot() {
	var first *diag.Diagnostic
	var culprit *record.Section
	for i := range n.Sections {
		s := &n.Sections[i]
		for _, kind := range multibootKinds {
			at := kind.find(n.contents(s))
			if at < 0 || s.Fate == record.Duplicate || s.Fate == record.Discarded && n.Statement(s.Statement).Source != record.None && !strings.Contains(s.Name, "boot") {
				continue
			}
			n.hasMultiboot = true
			problem := n.multibootProblem(record.SectionID(i), uint64(at), kind)
			if problem == nil {
				return
			} else if first == nil {
				first, culprit = problem, s
			}
		}
	}
	if first != nil && !n.isBootSector() { // a boot sector loads its kernel itself
		n.told[culprit.Name] = true
		n.add(true, n.Statement(culprit.Statement).Span, first)
	}
}

func (n *inspection) multibootProblem(id record.SectionID, at uint64, kind multibootKind) *diag.Diagnostic {
	s, name := &n.Sections[id], n.SectionName(id)
	if s.Output == record.None || n.Outputs[s.Output].FileSize == 0 {
		d := report.New(diag.Caution, "multiboot-dropped", "section", name)
		if pattern := n.Statement(s.Statement); s.Fate == record.Unused {
			n.noteKeep(d, s)
		} else if s.Fate == record.Discarded && pattern.Source != record.None {
			note(d, "discarded-by-line", "section", name, "line", n.Line(pattern.Span), "pattern", n.Quote(pattern.Span))
		} else if s.Flags&elf.SHF_ALLOC == 0 {
			note(d, "section-not-allocated", "section", s.Name)
		}
		return d
	}
	offset := s.Offset + at
	if offset+4*uint64(kind.words) <= kind.reach {
		if offset%kind.align == 0 {
			return nil
		}
		return report.New(diag.Caution, "multiboot-misaligned", "section", name, "offset", report.Hex(offset), "align", kind.align)
	}
	d := report.New(diag.Caution, "multiboot-too-far", "section", name, "offset", report.Hex(offset), "limit", kind.reach)
	before := n.storedBefore(s)
	start := s.Offset
	for _, other := range before {
		start = min(start, n.Sections[other].Offset)
	}
	isPutFirst := !n.IsOrphan(id) && !slices.ContainsFunc(before, func(other record.SectionID) bool { return !n.IsOrphan(other) })
	switch {
	case n.Outputs[s.Output].Flags&elf.SHF_ALLOC == 0:
		note(d, "section-not-allocated", "section", s.Name)
	case (isPutFirst || before == nil) && at >= kind.reach:
		note(d, "header-late-in-section")
	case before == nil, isPutFirst && start >= kind.reach:
		note(d, "header-after-padding", "offset", report.Hex(start))
	case isPutFirst:
		note(d, "header-comes-after", "sections", n.Largest(before))
		n.noteOrphansBefore(d, before, &n.Outputs[s.Output])
	default:
		note(d, "header-comes-after", "sections", n.Largest(before))
		note(d, "put-first", "pattern", n.patternFor(s))
	}
	return d
}

// storedBefore lists the input sections that take room in the file before one.
// Even .bss does, in a flat binary or when something with contents follows it in its segment.
func (n *inspection) storedBefore(s *record.Section) (before []record.SectionID) {
	isStoredAsZeros := func(output record.OutputID) bool {
		o, own := &n.Outputs[output], &n.Outputs[s.Output]
		if n.Flat {
			return o.Flags&elf.SHF_ALLOC != 0 && n.image[0].LoadAddress <= o.LoadAddress && o.LoadAddress < own.LoadAddress
		}
		return o.Address < own.Address && slices.ContainsFunc(n.Segments, func(segment record.Segment) bool {
			return segment.Type == elf.PT_LOAD && slices.Contains(segment.Outputs, output) && slices.Contains(segment.Outputs, s.Output)
		})
	}
	zeros := map[record.OutputID]bool{}
	for i, o := range n.Outputs {
		zeros[record.OutputID(i)] = o.FileSize == 0 && isStoredAsZeros(record.OutputID(i))
	}
	for i := range n.Sections {
		other := &n.Sections[i]
		if other.Output != record.None && other.Size > 0 && (zeros[other.Output] || n.Outputs[other.Output].FileSize > 0 && other.Offset < s.Offset) {
			before = append(before, record.SectionID(i))
		}
	}
	return before
}

// noteOrphansBefore explains a header that the script puts first, and that orphans have pushed on.
func (n *inspection) noteOrphansBefore(d *diag.Diagnostic, orphans []record.SectionID, output *record.Output) {
	for _, id := range orphans {
		switch name := n.Sections[id].Name; {
		case n.told[name] || len(d.Notes) > report.Few:
		case name == ".note.gnu.build-id":
			note(d, "header-after-build-id", "section", output.Name, "align", n.Statement(output.Statement).Placing.Align)
		default:
			note(d, "orphan-has-no-line", "section", name, "name", report.InScript(name))
		}
		n.told[n.Sections[id].Name] = true
	}
}

// patternFor writes a pattern that takes one input section, and few others.
func (n *inspection) patternFor(s *record.Section) string {
	if s.File == record.None || !slices.Contains([]string{".text", ".data", ".rodata"}, s.Name) {
		return "*(" + report.InScript(s.Name) + ")"
	}
	name := cmp.Or(n.Files[s.File].Member, n.Files[s.File].Path)
	if evidence.IsTemporary(name) { // it will have another name next time
		name = strings.TrimSuffix(n.DisplayName(s.File), path.Ext(n.DisplayName(s.File))) + ".o"
	}
	return report.FilePattern(path.Base(name)) + "(" + s.Name + ")"
}

func (n *inspection) isBootSector() bool { return n.image[0].Address == bootAddress }

// entryNotFirst finds an image that would be entered somewhere other than at its entry point.
func (n *inspection) entryNotFirst() {
	entry := n.Global("_start")
	if n.EntrySymbol != record.None {
		entry = &n.Symbols[n.EntrySymbol]
	}
	if n.hasMultiboot || !entry.HasAddress || entry.Section == record.None || n.Sections[entry.Section].Output == record.None {
		return
	}
	own := &n.Sections[entry.Section]
	offset := n.LoadAddressOf(entry.Section) + entry.Address - own.Address - n.image[0].LoadAddress
	i := slices.IndexFunc(n.image[0].Sections, func(id record.SectionID) bool { return n.Sections[id].Size > 0 })
	if offset == 0 || i < 0 || n.Sections[n.image[0].Sections[i]].Address != n.image[0].Address {
		return // the script itself puts something first
	}
	id := n.image[0].Sections[i]
	first, isOrphan := &n.Sections[id], n.IsOrphan(id)
	// A header, a table or a jump may well be meant to come first. A compiled function is not, nor what came first by chance.
	isChance := isOrphan || id != entry.Section && first.Statement == own.Statement && strings.TrimLeft(entry.Name, "_") == "start" ||
		first.Flags&elf.SHF_EXECINSTR != 0 && first.File != record.None && n.Tool(first.File) == evidence.Compiler && first.Statement == own.Statement
	isImage := n.Flat || n.isBootSector()
	if !isImage && (!isChance || n.isForLinux()) {
		return
	}
	d := report.New(diag.Caution, "entry-not-first", "symbol", entry.Name, "offset", report.Hex(offset), "section", n.SectionName(id))
	switch {
	case isOrphan:
		note(d, "orphan-has-no-line", "section", first.Name, "name", report.InScript(first.Name))
		n.told[first.Name] = true
	case id == entry.Section:
		note(d, "entry-late-in-section", "symbol", entry.Name)
	case n.HasOwnScript():
		note(d, "put-first", "pattern", n.patternFor(own))
	case own.File != record.None && own.File != first.File:
		note(d, "name-file-first", "file", n.DisplayName(own.File))
	}
	if !isImage {
		note(d, "only-for-images")
	}
	n.add(isImage && isChance, n.Statement(own.Statement).Span, d)
}

// isForLinux tells whether the program is plainly one that a loader of ELF files starts.
func (n *inspection) isForLinux() bool {
	return n.Kind != record.Executable || slices.ContainsFunc(n.Segments, func(s record.Segment) bool {
		return s.Type == elf.PT_INTERP || s.Type == elf.PT_LOAD && s.Offset == 0 && s.FileSize > 0
	})
}

// signatures gives the load address of each 55 AA that the script writes, or that is an input section by itself.
func (n *inspection) signatures() (addresses []uint64, where record.Span) {
	for id, s := range n.Statements(record.PutData) {
		next := n.Statement(min(id+1, record.StatementID(len(n.Script.Statements)-1)))
		if written := string(s.Bytes); written == signature || next.Kind == record.PutData && written+string(next.Bytes) == signature {
			p := n.Statement(s.Open).Placing
			addresses, where = append(addresses, p.LoadAddress+s.Before-p.Address), s.Span
		}
	}
	for i := range n.Sections {
		if s := &n.Sections[i]; s.Output != record.None && s.Size == uint64(len(signature)) && string(n.contents(s)) == signature {
			addresses, where = append(addresses, n.LoadAddressOf(record.SectionID(i))), n.Statement(s.Statement).Span
		}
	}
	return addresses, where
}

// imageByte gives a byte of the image that the script or an input section supplies, or else 0, and the line that put it there.
func (n *inspection) imageByte(loadAddress uint64) (byte, record.Span) {
	for _, s := range n.Statements(record.PutData) {
		p := n.Statement(s.Open).Placing
		if at := loadAddress - (p.LoadAddress + s.Before - p.Address); p.Loaded && at < uint64(len(s.Bytes)) {
			return s.Bytes[at], s.Span
		}
	}
	for _, o := range n.image {
		for _, id := range o.Sections {
			s := &n.Sections[id]
			if at := loadAddress - n.LoadAddressOf(id); at < s.Size && s.Size == s.InputSize && at < uint64(len(n.contents(s))) {
				return n.contents(s)[at], n.Statement(s.Statement).Span
			}
		}
	}
	return 0, record.Span{Source: record.None}
}

// swappedSignature finds a boot sector that ends with AA 55, as the 16-bit number 0x55aa is stored.
func (n *inspection) swappedSignature() {
	if !n.isBootSector() {
		return
	}
	end := n.image[0].LoadAddress + sectorSize
	first, where := n.imageByte(end - 2)
	if last, _ := n.imageByte(end - 1); first == signature[1] && last == signature[0] {
		n.add(true, where, report.New(diag.Caution, "signature-swapped"))
	}
}

// bootSignature finds a signature that does not end the first sector, and an orphan that lies beyond it.
func (n *inspection) bootSignature() {
	addresses, where := n.signatures()
	start := n.image[0].LoadAddress
	if addresses == nil || !n.isBootSector() && n.image[len(n.image)-1].Address&^(sectorSize-1) != bootAddress {
		return
	}
	isPlaced := slices.Contains(addresses, start+sectorSize-uint64(len(signature)))
	// If the script itself puts more after the sector, the sector loads that, and perhaps the orphans with it.
	hasSecondStage := slices.ContainsFunc(n.image, func(o *record.Output) bool {
		return o.LoadAddress+o.Size > start+sectorSize && !n.Statement(o.Statement).Placing.Orphan
	})
	var d *diag.Diagnostic
	if !isPlaced {
		d = n.add(true, where, report.New(diag.Caution, "signature-misplaced", "offset", addresses[0]-start))
	}
	for _, o := range n.image {
		for _, id := range o.Sections {
			s := &n.Sections[id]
			switch {
			case !n.IsOrphan(id) || n.told[s.Name]:
			case !isPlaced && n.LoadAddressOf(id) < addresses[0] && len(d.Notes) < report.Few:
				n.told[s.Name] = true
				note(d, "orphan-has-no-line", "section", s.Name, "name", report.InScript(s.Name))
			case isPlaced && n.LoadAddressOf(id) >= start+sectorSize:
				n.told[s.Name] = true
				past := report.New(diag.Caution, "orphan-past-signature", "section", n.SectionName(id), "offset", n.LoadAddressOf(id)-start)
				n.noteOrphanCure(past, s.Name)
				n.add(!isBookkeeping(s) && !hasSecondStage, where, past)
			}
		}
	}
}

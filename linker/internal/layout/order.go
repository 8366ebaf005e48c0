package layout

import (
	"cmp"
	"debug/elf"
	"slices"
	"strings"

	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/internal/tables"
)

// The order of GNU ld's default script. An output that it does not name is an orphan, and goes to
// the place in brackets that suits its flags.
var (
	forLoader = strings.Fields(`.interp (notes) .hash .gnu.hash .dynsym .dynstr .gnu.version .gnu.version_d .gnu.version_r
		.rela.dyn .rel.dyn .rela.plt .rel.plt`)
	code      = strings.Fields(`.init .plt .plt.got .plt.sec .text (code) .fini`)
	constants = strings.Fields(`.rodata (constants) .rodata1 .eh_frame_hdr .eh_frame .sframe .gcc_except_table`)
	relro     = strings.Fields(`(writable-frames) .tdata (thread-data) .tbss (thread-bss) .preinit_array .init_array .fini_array
		.ctors .dtors .jcr .data.rel.ro .dynamic .got`)
	data  = strings.Fields(`.got.plt .data (data) .data1`)
	bss   = strings.Fields(`.bss (bss) .lbss`)
	large = strings.Fields(`.lrodata .ldata`)

	unloaded = strings.Fields(`.stab .stabstr .comment (unloaded) .gnu.build.attributes .debug_aranges .debug_pubnames .debug_info
		.debug_abbrev .debug_line .debug_frame .debug_str .debug_loc .debug_macinfo .debug_pubtypes .debug_ranges .debug_addr
		.debug_line_str .debug_loclists .debug_macro .debug_names .debug_rnglists .debug_str_offsets (debug)`)
	loaded = slices.Concat(forLoader, code, constants, relro, data, bss, large)
)

// position gives an output's word in the lists above.
func (o *OutputSection) position() string {
	known := !strings.HasPrefix(o.Name, "(")
	switch {
	case !o.Is(elf.SHF_ALLOC) && known && slices.Contains(unloaded, o.Name):
		return o.Name
	case !o.Is(elf.SHF_ALLOC) && strings.HasPrefix(o.Name, ".debug"):
		return "(debug)"
	case !o.Is(elf.SHF_ALLOC):
		return "(unloaded)"
	case o.Is(elf.SHF_WRITE) && (o.Name == ".eh_frame" || o.Name == ".gcc_except_table"):
		return "(writable-frames)"
	case o.Is(elf.SHF_TLS) && o.Name != ".tdata" && o.Name != ".tbss":
		if o.Type == elf.SHT_NOBITS {
			return "(thread-bss)"
		}
		return "(thread-data)"
	case known && slices.Contains(loaded, o.Name):
		return o.Name
	case o.Type == elf.SHT_NOTE:
		return "(notes)"
	case o.Type == elf.SHT_NOBITS:
		return "(bss)"
	case o.Is(elf.SHF_WRITE):
		return "(data)"
	case o.Is(elf.SHF_EXECINSTR):
		return "(code)"
	}
	return "(constants)"
}

// locationCounter goes up through the address space. dot is the next free address, as in a linker script.
type locationCounter struct {
	*builder
	byPosition map[string][]*OutputSection
	dot        uint64
	last       *OutputSection

	beforeData, dataStart uint64
}

// assignAddresses settles addresses and segments together: the program headers come first in
// memory, so how many there are moves everything, which may change how many there are.
func (b *builder) assignAddresses() {
	w := &locationCounter{builder: b, byPosition: b.groupByPosition()}
	class := b.p.Arch.Class
	for count, tries := 0, 0; ; tries++ {
		b.headersSize = class.HeaderSize() + uint64(count)*class.ProgramHeaderSize()
		w.walk()
		b.makeSegments()
		const patience = 4 // after which room is only ever added, so that this ends
		if len(b.Segments) == count || len(b.Segments) < count && tries > patience {
			break
		}
		count = len(b.Segments)
	}
	for _, slot := range unloaded {
		b.Outputs = append(b.Outputs, w.byPosition[slot]...)
	}
	b.marks[resolve.MarkGOT] = b.locationOf(tables.GOTPLT)
	b.marks[resolve.MarkTLS] = Location{b.TLS, b.firstThreadLocal()}
}

func (b *builder) groupByPosition() map[string][]*OutputSection {
	slots := map[string][]*OutputSection{}
	for _, o := range b.all {
		slots[o.position()] = append(slots[o.position()], o)
	}
	// Notes of one alignment go together, so that one segment can cover them.
	notes := slots["(notes)"]
	if at := slices.Index(notes, b.locationOf(tables.BuildID).Output); at > 0 {
		notes = slices.Concat(notes[at:at+1], notes[:at], notes[at+1:])
	}
	slices.SortStableFunc(notes, func(x, y *OutputSection) int { return cmp.Compare(y.Align, x.Align) })
	slots["(notes)"] = notes
	// A thread's block is aligned as a whole, so its template must start so.
	var first *OutputSection
	for _, slot := range relro {
		for _, o := range slots[slot] {
			if o.Is(elf.SHF_TLS) && !o.Empty {
				first = cmp.Or(first, o)
				first.Align = max(first.Align, o.Align)
			}
		}
	}
	return slots
}

func (b *builder) locationOf(kind tables.Kind) Location {
	return Location{b.Address(b.t.ID(kind)), b.OutputOf(b.t.ID(kind))}
}

func (w *locationCounter) walk() {
	o := w.p.Options
	w.Outputs, w.last, w.relroStart, w.relroEnd = w.Outputs[:0], nil, 0, 0
	w.dot = o.ImageBase
	if !o.HasImageBase && !o.PIC() {
		w.dot = w.p.Arch.ImageBase
	}
	w.mark(resolve.MarkImage)
	w.dot += w.headersSize
	w.place(forLoader)
	w.startNewPage()
	w.place(code)
	w.mark(resolve.MarkTextEnd)
	w.startNewPage()
	w.place(constants)

	// Without RELRO, data starts on the next page at the same offset, so the file needs no padding.
	w.beforeData = w.dot
	readOnly := len(w.Outputs)
	start := w.nextPage()
	if o.Relro {
		start = elfio.AlignUp(w.dot, o.MaxPageSize)
	}
	w.placeData(start, readOnly)
	w.placeData(w.alignedDataStart(readOnly), readOnly)
}

// startNewPage keeps code on pages of its own, so that nothing else is executable.
func (w *locationCounter) startNewPage() {
	if w.p.Options.SeparateCode {
		w.dot = elfio.AlignUp(w.dot, w.p.Options.MaxPageSize)
	}
}

func (w *locationCounter) nextPage() uint64 {
	page := w.p.Options.MaxPageSize
	return elfio.AlignUp(w.dot, page) + w.dot%page
}

func (w *locationCounter) placeData(start uint64, readOnly int) {
	word, again := w.p.Arch.Class.Word(), w.relroEnd != 0
	w.dataStart, w.dot, w.Outputs, w.last = start, start, w.Outputs[:readOnly], w.firstWritable()
	w.place(relro)
	if w.p.Options.Relro {
		w.relroStart, w.relroEnd = start, w.dot+w.reservedGOTPLTSize()
		if again {
			w.relroEnd = elfio.AlignUp(w.relroEnd, w.p.Options.MaxPageSize)
			w.dot = w.relroEnd - w.reservedGOTPLTSize()
		}
	}
	w.place(data)
	w.mark(resolve.MarkDataEnd)
	w.marks[resolve.MarkBSS] = Location{w.dot, cmp.Or(w.Named(".bss"), w.last)}
	w.place(bss)
	w.dot = elfio.AlignUp(w.dot, word)
	w.mark(resolve.MarkEnd)
	for _, slot := range large {
		w.dot = w.nextPage()
		w.place([]string{slot})
		if len(w.byPosition[slot]) > 0 {
			w.marks[resolve.MarkEnd] = Location{elfio.AlignUp(w.dot, word), w.last}
		}
	}
}

// firstWritable gives the output to file the first symbols of the data under.
func (w *locationCounter) firstWritable() *OutputSection {
	for _, slot := range slices.Concat(relro, data, bss) {
		for _, o := range w.byPosition[slot] {
			if o.memorySize() > 0 {
				return o
			}
		}
	}
	return w.last
}

// reservedGOTPLTSize is how much of .got.plt the loader has finished with before the program starts.
func (w *locationCounter) reservedGOTPLTSize() uint64 {
	if len(w.byPosition[".got.plt"]) == 0 {
		return 0
	}
	return tables.ReservedSlots * w.p.Arch.Class.Word()
}

// alignedDataStart moves the data up. The part that becomes read-only after relocation (RELRO) must
// end with a page, since permissions go by pages. Without RELRO, a move may save a page.
func (w *locationCounter) alignedDataStart(readOnly int) uint64 {
	page, common := w.p.Options.MaxPageSize, w.p.Options.CommonPageSize
	if w.relroEnd == 0 {
		first, last := -w.dataStart%common, w.dot%common
		if first != 0 && last != 0 && w.dataStart/common != w.dot/common && first+last <= common {
			return elfio.AlignUp(w.beforeData, page) + (w.beforeData+common-1)&(page-common)
		}
		return w.dataStart
	}
	start := elfio.AlignUp(w.relroEnd, page) - w.reservedGOTPLTSize()
	for _, o := range slices.Backward(w.Outputs[readOnly:]) {
		if !o.Empty && o.Address >= w.dataStart && o.Address < w.relroEnd-w.reservedGOTPLTSize() {
			start = (start - o.memorySize()) &^ (o.Align - 1)
		}
	}
	return max(start, w.dataStart)
}

func (w *locationCounter) place(slots []string) {
	for _, slot := range slots {
		w.marks[slot] = Location{w.dot, w.last} // for the symbols at the edges of an output that is absent
		for _, o := range w.byPosition[slot] {
			dot, last := w.dot, w.last
			w.placeOutput(o)
			if o.Fixed && o.Name != slot {
				w.dot, w.last = dot, last // the script's own sections do not follow an orphan that was sent away
			}
		}
	}
}

func (w *locationCounter) placeOutput(o *OutputSection) {
	if !o.Fixed {
		start := w.dot
		if w.last != nil && w.last.memorySize() == 0 && o.memorySize() == 0 && o.Is(elf.SHF_TLS) {
			start = w.last.End() // it follows .tbss in a thread's block
		}
		o.Address = elfio.AlignUp(start, o.Align)
	}
	w.Outputs = append(w.Outputs, o)
	if o.Empty {
		return
	}
	if o.Name == ".bss" || o.Name == ".ldata" {
		last := w.Placements[o.Sections[len(o.Sections)-1]]
		o.Size = elfio.AlignUp(o.Address+last.Offset+last.Size, w.p.Arch.Class.Word()) - o.Address
	}
	if w.last == nil || w.last.memorySize() > 0 || o.memorySize() > 0 {
		w.dot = o.Address + o.memorySize()
	}
	w.last = o
}

func (w *locationCounter) mark(name string) { w.marks[name] = Location{w.dot, w.last} }

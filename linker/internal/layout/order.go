package layout

import (
	"cmp"
	"debug/elf"
	"slices"
	"strings"

	"glasslink/linker/internal/synthetic"
)

// These lists give the order of the output sections, which is that of GNU ld's default script.
// A section that they do not name goes to the position in brackets that suits its flags.
var (
	forLoader = strings.Fields(`.interp (notes) .hash .gnu.hash .dynsym .dynstr .gnu.version .gnu.version_d .gnu.version_r
		.rela.dyn .rel.dyn .rela.plt .rel.plt`)
	code      = strings.Fields(`.init .plt .plt.got .plt.sec .text (code) .fini`)
	constants = strings.Fields(`.rodata (constants) .rodata1 .eh_frame_hdr .eh_frame .sframe .gcc_except_table`)
	// The loader writes to these, and then makes them read-only. That is called RELRO.
	relro = strings.Fields(`(writable-frames) .tdata (thread-data) .tbss (thread-bss) .preinit_array .init_array .fini_array
		.ctors .dtors .jcr .data.rel.ro .dynamic .got`)
	data  = strings.Fields(`.got.plt .data (data) .data1`)
	bss   = strings.Fields(`.bss (bss) .lbss`)
	large = strings.Fields(`.lrodata .ldata`)

	// These are in the file only.
	unloaded = strings.Fields(`.stab .stabstr .comment (unloaded) .gnu.build.attributes .debug_aranges .debug_pubnames .debug_info
		.debug_abbrev .debug_line .debug_frame .debug_str .debug_loc .debug_macinfo .debug_pubtypes .debug_ranges .debug_addr
		.debug_line_str .debug_loclists .debug_macro .debug_names .debug_rnglists .debug_str_offsets (debug)`)
	loaded = slices.Concat(forLoader, code, constants, relro, data, bss, large)
)

// position gives an output section's word in the lists above.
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

// groupByPosition lists the output sections under their words in the lists above.
func (b *builder) groupByPosition() map[string][]*OutputSection {
	byPosition := map[string][]*OutputSection{}
	for _, o := range b.all {
		byPosition[o.position()] = append(byPosition[o.position()], o)
	}
	byPosition["(notes)"] = b.sortNotes(byPosition["(notes)"])
	alignThreadLocal(byPosition)
	return byPosition
}

// sortNotes puts notes of one alignment together, so that one segment can cover them. Among those
// of its alignment, the build ID comes first.
func (b *builder) sortNotes(notes []*OutputSection) []*OutputSection {
	if at := slices.Index(notes, b.outputOfKind(synthetic.BuildID)); at > 0 {
		notes = slices.Concat(notes[at:at+1], notes[:at], notes[at+1:])
	}
	slices.SortStableFunc(notes, func(x, y *OutputSection) int { return cmp.Compare(y.Align, x.Align) })
	return notes
}

// alignThreadLocal gives the first thread-local section the strictest alignment of them all.
// A thread's block is aligned as a whole, so its template must start at that alignment.
func alignThreadLocal(byPosition map[string][]*OutputSection) {
	var first *OutputSection
	for _, position := range relro {
		for _, o := range byPosition[position] {
			if o.Is(elf.SHF_TLS) && !o.Empty {
				first = cmp.Or(first, o)
				first.Align = max(first.Align, o.Align)
			}
		}
	}
}

package relocs

import (
	"debug/elf"

	"glasslink/linker/diag"
	"glasslink/linker/internal/arch"
	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/record"
)

// Reader goes through one section's relocations, and holds the current one.
//
// A large link has millions of relocations, so none is stored. The scan, the writer and the record
// each decode them again with a Reader, and so cannot disagree.
type Reader struct {
	arch.Relocation             // what is to be applied, after any relaxation
	Entry           elfio.Reloc // as the file has it, but with a REL entry's addend read
	Index           int
	Symbol          resolve.SymbolID
	Traits          Traits
	Fault           Fault

	File     *resolve.File
	Section  int
	Flags    elf.SectionFlag
	Contents []byte

	needs *Needs
	arch  *arch.Arch
	table elfio.Relocs
}

// Fault is why a relocation entry is not to be applied.
type Fault uint8

const (
	NoFault            Fault = iota
	UnknownType              // the processor's table has no such type for an object
	BadSymbol                // the object has no symbol of that index
	BadOffset                // the field lies outside the section
	BadSequence              // the instructions are not those that the type promises
	ConsumedByPrevious       // not an error: relaxing the previous entry removed this one's instruction
)

// Unscanned gives Needs that know nothing of the symbols. It lets the record of a link that failed
// before this pass list the relocations as the files have them.
func Unscanned(p *resolve.Program) *Needs {
	return &Needs{p: p, Traits: make([]Traits, p.NumSymbols)}
}

// Read starts on a section. Call Next before looking at the first relocation.
func (n *Needs) Read(f *resolve.File, section int) *Reader {
	r := &Reader{}
	n.Reset(r, f, section)
	return r
}

// Reset is Read for the loops that go through a million sections, and must not allocate for each.
func (n *Needs) Reset(r *Reader, f *resolve.File, section int) {
	*r = Reader{
		Index: -1, File: f, Section: section, Flags: f.Object.Section(section).Flags, Contents: f.Object.Contents(section),
		needs: n, arch: n.p.Arch, table: f.Object.Relocs(section),
	}
}

// Next decodes, checks and relaxes the next relocation. It tells whether there was one.
func (r *Reader) Next() bool {
	r.Index++
	if r.Index >= r.table.Count {
		return false
	}
	isConsumed := r.ConsumesNext && r.Fault == NoFault
	r.Rewrite, r.NewCodeSize, r.ConsumesNext = record.NotRewritten, 0, false

	r.table.Read(r.Index, &r.Entry)
	r.Type, r.Offset, r.Addend = r.Entry.Type, r.Entry.Offset, 0
	r.RelocType = arch.RelocType{}
	if int(r.Type) < len(r.arch.RelocTypes) {
		r.RelocType = r.arch.RelocTypes[r.Type]
	}
	r.Symbol, r.Traits, r.Fault = resolve.None, 0, NoFault
	if int(r.Entry.Symbol) < r.File.Object.NumSymbols {
		r.Symbol = r.File.SymbolID(int(r.Entry.Symbol))
		r.Traits = r.needs.Traits[r.Symbol]
	}

	switch {
	case !r.Linkable:
		r.Fault = UnknownType
	case r.Type == 0: // R_*_NONE does nothing, whatever else the entry holds
	case r.Symbol == resolve.None:
		r.Fault = BadSymbol
	case !elfio.Fits(r.Offset, uint64(r.Width), uint64(len(r.Contents))):
		r.Fault = BadOffset
	default:
		if !r.arch.Rela {
			r.Entry.Addend = elfio.Signed(r.Contents[r.Offset:], r.Width)
		}
		r.Addend = r.Entry.Addend
		if isConsumed {
			r.Fault = ConsumedByPrevious
		} else if r.CanRelax {
			r.relax()
		}
	}
	return true
}

func (r *Reader) relax() {
	if r.Flags&elf.SHF_ALLOC == 0 {
		return
	}
	target := r.needs.output | arch.Target(r.Traits)
	if r.Flags&elf.SHF_EXECINSTR == 0 {
		target &^= arch.InExecutable // a thread-local offset in data belongs to no instruction that is replaced
	}
	if !r.arch.Relax(&r.Relocation, r.Contents, target) {
		r.Fault = BadSequence
	}
}

// Describe gives what the input file says of the current relocation.
func (r *Reader) Describe() record.Relocation {
	entry := record.Relocation{
		Offset: r.Entry.Offset, Type: r.Type, TypeName: r.arch.TypeName(r.Type), Symbol: record.SymbolID(r.Symbol),
		Addend: r.Entry.Addend, AddendInBytes: !r.arch.Rela, Outcome: record.Pending, Start: r.Entry.Offset,
	}
	if r.Entry.Symbol == 0 {
		entry.Symbol = record.None
	}
	if r.Linkable && r.Type != 0 && r.Fault != BadOffset && r.Fault != BadSymbol {
		entry.Width = int(r.arch.RelocTypes[r.Type].Width)
		entry.Before = r.Contents[entry.Offset:][:entry.Width]
	}
	return entry
}

// reference is a relocation, remembered for a message.
type reference struct {
	file    *resolve.File
	section int
	offset  uint64
	symbol  resolve.SymbolID
}

func (r *Reader) reference() reference { return reference{r.File, r.Section, r.Entry.Offset, r.Symbol} }

func (r reference) place() diag.Place { return r.file.Object.Place(r.section, r.offset) }

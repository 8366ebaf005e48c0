package layout

import (
	"debug/elf"
	"strings"

	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/input/script"
	"glasslink/linker/internal/sections"
	"glasslink/linker/record"
)

// A script gives an output section a name and a place, but no permissions. Those come from what is put
// in it: it is writable if any input section is, executable if any is, and so on.

// nature is what kind of thing a section holds.
type nature uint8

const (
	allocated nature = 1 << iota // it takes memory when the program runs
	hasBytes                     // it takes room in the file
	loaded                       // both, and so the bytes are put into memory
	readOnly
	code
	data // it is loaded, and is not code
	threadLocal
	debugging
)

func natureOf(name string, h elfio.SectionHeader) (n nature) {
	set := func(bit nature, holds bool) {
		if holds {
			n |= bit
		}
	}
	set(allocated, h.Flags&elf.SHF_ALLOC != 0)
	set(hasBytes, h.Type != elf.SHT_NOBITS)
	set(loaded, n == allocated|hasBytes)
	set(readOnly, h.Flags&elf.SHF_WRITE == 0)
	set(code, h.Flags&elf.SHF_EXECINSTR != 0)
	set(data, n&(loaded|code) == loaded)
	set(threadLocal, h.Flags&elf.SHF_TLS != 0)
	set(debugging, n&allocated == 0 && sections.IsDebug(name))
	return n
}

// attributes is what an output section has taken on from its contents.
type attributes struct {
	nature       nature
	align        uint64          // the strictest that an input section asks for
	exists       bool            // something is in it or refers to it; otherwise it is only words in the script
	firstType    elf.SectionType // of its first input section, unless the script has changed that one's nature
	hasInput     bool
	carriedFlags elf.SectionFlag // those that only ld -r keeps
	isNeeded     bool            // it has bytes, or some other reason to be in the output
}

func (a *attributes) has(n nature) bool { return a.nature&n != 0 }

func (a *attributes) isThreadZeros() bool { return a.nature&(threadLocal|loaded) == threadLocal }

// absorb gives an output section the permissions and the alignment that one more input section needs.
func (o *OutputSection) absorb(name string, h elfio.SectionHeader) {
	const ifAll = elf.SHF_MERGE | elf.SHF_STRINGS
	n := o.restrict(natureOf(name, h))
	if !o.hasInput {
		o.Flags, o.EntrySize = h.Flags&ifAll, h.EntrySize
		o.nature = o.nature&^readOnly | n&readOnly
		if o.nature|n == natureOf(name, h) && !o.statement.NoLoad {
			o.firstType = typeToGNU(name, h)
		}
	}
	if h.EntrySize != o.EntrySize || h.Flags&ifAll != o.Flags&ifAll {
		o.Flags, o.EntrySize = o.Flags&^ifAll, 0
	}
	o.nature = o.nature&(n|^readOnly) | n&^readOnly
	o.Flags, o.align = o.Flags|h.Flags&elfio.FlagLarge, max(o.align, h.Align)
	o.exists, o.hasInput = true, true
}

// absorbStatement does the same for what the script itself puts in the section.
func (o *OutputSection) absorbStatement(statement script.Statement) {
	if _, isData := statement.(*script.Data); isData {
		o.nature, o.isNeeded = o.nature|o.restrict(allocated|hasBytes|loaded), true
		if o.statement.NotAllocated && !o.hasInput {
			o.nature &^= loaded
		}
		if !o.exists {
			o.nature |= readOnly
		}
	}
	if a, ok := statement.(*script.Assignment); ok && a.MovesCounter() && !leavesEmptySectionEmpty(a.Value) {
		o.isNeeded = true
	}
	o.exists = true
}

// leavesEmptySectionEmpty recognises . = 0, . = . + 0, and . = ALIGN(. != 0 ? n : 1). With any other
// assignment to the counter, GNU ld keeps even a section of no bytes.
func leavesEmptySectionEmpty(e *script.Expr) bool {
	is := func(e *script.Expr, number uint64) bool { return e.Op == script.OpNumber && e.Number == number }
	isCounterAndZero := func(e *script.Expr, op string) bool {
		return e.Op == op && e.Args[0].Op == script.OpCounter && is(e.Args[1], 0)
	}
	if e.Op == "ALIGN" && len(e.Args) == 1 && e.Args[0].Op == script.OpChoice {
		return isCounterAndZero(e.Args[0].Args[0], "!=") && is(e.Args[0].Args[2], 1)
	}
	return is(e, 0) || isCounterAndZero(e, "+")
}

// restrict applies a type such as (NOLOAD).
func (o *OutputSection) restrict(n nature) nature {
	switch s := o.statement; {
	case s.NoLoad && o.isFlat: // for any format but ELF, GNU ld takes NOLOAD to mean that it has no memory either
		return n &^ (allocated | loaded)
	case s.NoLoad:
		return n &^ (hasBytes | loaded)
	case s.NotAllocated:
		return n &^ allocated
	case s.ReadOnly:
		return n | readOnly
	}
	return n
}

// standard holds the types and permissions that ELF gives some names. An output section with no input
// sections goes by these.
var standard = map[string]elfio.SectionHeader{
	"text": {Type: elf.SHT_PROGBITS, Flags: elf.SHF_EXECINSTR}, "init": {Type: elf.SHT_PROGBITS, Flags: elf.SHF_EXECINSTR},
	"fini": {Type: elf.SHT_PROGBITS, Flags: elf.SHF_EXECINSTR}, "plt": {Type: elf.SHT_PROGBITS, Flags: elf.SHF_EXECINSTR}, "rodata": {Type: elf.SHT_PROGBITS},
	"data": {Type: elf.SHT_PROGBITS, Flags: elf.SHF_WRITE}, "got": {Type: elf.SHT_PROGBITS, Flags: elf.SHF_WRITE},
	"bss":   {Type: elf.SHT_NOBITS, Flags: elf.SHF_WRITE},
	"tdata": {Type: elf.SHT_PROGBITS, Flags: elf.SHF_WRITE}, "tbss": {Type: elf.SHT_NOBITS, Flags: elf.SHF_WRITE},
}

func standardFor(name string) elfio.SectionHeader {
	if strings.HasPrefix(name, ".note") {
		return elfio.SectionHeader{Type: elf.SHT_NOTE}
	} else if parts := strings.SplitN(name, ".", 3); len(parts) > 1 && parts[0] == "" {
		return standard[parts[1]]
	}
	return elfio.SectionHeader{}
}

var arrayTypes = map[string]elf.SectionType{
	".preinit_array": elf.SHT_PREINIT_ARRAY, ".init_array": elf.SHT_INIT_ARRAY, ".fini_array": elf.SHT_FINI_ARRAY,
}

// completeHeader turns the attributes into the fields of the section's header.
func (b *builder) completeHeader(o *OutputSection) {
	o.Flags = o.Flags&(elf.SHF_MERGE|elf.SHF_STRINGS|elfio.FlagLarge) | o.carriedFlags
	set := func(flag elf.SectionFlag, holds bool) {
		if holds {
			o.Flags |= flag
		}
	}
	set(elf.SHF_ALLOC, o.has(allocated))
	set(elf.SHF_WRITE, !o.has(readOnly))
	set(elf.SHF_EXECINSTR, o.has(code))
	set(elf.SHF_TLS, o.has(threadLocal))
	if !o.hasInput {
		o.Flags |= standardFor(o.Name).Flags
		set(elf.SHF_WRITE, arrayTypes[o.Name] != elf.SHT_NULL)
	}
	o.Type = o.typeSoFar()
	switch {
	case !o.has(hasBytes) && (o.has(allocated) || o.Type == elf.SHT_NOBITS):
		o.Type = elf.SHT_NOBITS
	case arrayTypes[o.Name] != elf.SHT_NULL:
		o.EntrySize = b.p.Arch.Class.Word()
	case o.Type == elf.SHT_NULL || o.Type == elf.SHT_NOBITS:
		o.Type = elf.SHT_PROGBITS
	}
	bits := o.strictestAlign() // it can claim no more alignment than its address has
	if b.p.Options.Kind != record.Relocatable {
		bits |= o.Address
	}
	o.Align = bits & -bits
}

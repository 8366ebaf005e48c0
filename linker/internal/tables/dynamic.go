package tables

import (
	"debug/elf"
	"strings"

	"glasslink/linker/diag"
	"glasslink/linker/internal/report"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/record"
)

// DynamicEntry is a line of .dynamic, the loader's table of contents.
type DynamicEntry struct {
	Tag    elf.DynTag
	Means  Meaning
	Value  uint64
	Output string
}

// Meaning says how to find a DynamicEntry's value once there are addresses.
type Meaning uint8

// The meanings.
const (
	Number        Meaning = iota // Value itself
	MadeAddress                  // of the Kind in Value
	SymbolAddress                // of the SymbolID in Value
	OutputAddress
	OutputSize
	stringOffset // of the text in Output; turned into a Number here
)

// spareEntries are empty lines that GNU ld leaves for later tools. DT_RELACOUNT takes one of them.
const spareEntries = 5

func (t *Tables) planDynamic() {
	o := t.p.Options
	if o.Executable() && !o.NoInterpreter {
		interpreter := o.Interpreter
		if interpreter == "" {
			interpreter = t.p.Arch.Interpreter
			t.log.Add(report.New(diag.Caution, "default-interpreter", "interpreter", interpreter))
		}
		t.fill(Interp, []byte(interpreter+"\x00"))
	}
	t.planDynamicSymbols()
	versions := t.planVersions()
	t.listDynamicEntries(versions)

	var texts []string
	for _, e := range t.DynamicEntries {
		if e.Means == stringOffset {
			texts = append(texts, e.Output)
		}
	}
	for _, s := range t.DynamicSymbols[1:] {
		texts = append(texts, t.dynamicName(s.ID))
	}
	table, offsets := stringTable(append(texts, versions.names()...))
	t.fill(DynStr, table)
	for i := 1; i < len(t.DynamicSymbols); i++ {
		t.DynamicSymbols[i].Name = offsets[t.dynamicName(t.DynamicSymbols[i].ID)]
	}
	for i, e := range t.DynamicEntries {
		if e.Means == stringOffset {
			t.DynamicEntries[i] = DynamicEntry{Tag: e.Tag, Value: uint64(offsets[e.Output])}
		} else if e.Tag == elf.DT_STRSZ {
			t.DynamicEntries[i].Value = uint64(len(table))
		}
	}
	t.writeVersions(versions, offsets)
	t.reserve(Dynamic, len(t.DynamicEntries)+1+spareEntries)
}

func (t *Tables) listDynamicEntries(versions *versionPlan) {
	o, rela := t.p.Options, t.p.Arch.Rela
	add := func(e DynamicEntry) { t.DynamicEntries = append(t.DynamicEntries, e) }
	number := func(tag elf.DynTag, value uint64) { add(DynamicEntry{Tag: tag, Value: value}) }
	nonZero := func(tag elf.DynTag, value uint64) {
		if value != 0 {
			number(tag, value)
		}
	}
	text := func(tag elf.DynTag, value string) {
		if value != "" {
			add(DynamicEntry{Tag: tag, Means: stringOffset, Output: value})
		}
	}
	address := func(tag elf.DynTag, kind Kind) { add(DynamicEntry{Tag: tag, Means: MadeAddress, Value: uint64(kind)}) }
	ifPresent := func(tag elf.DynTag, kind Kind) {
		if t.Has(kind) {
			address(tag, kind)
		}
	}
	function := func(tag elf.DynTag, name string) {
		if id := t.p.Lookup(name); id != resolve.None && t.p.Globals[id].DefinedHere() {
			add(DynamicEntry{Tag: tag, Means: SymbolAddress, Value: uint64(id)})
		}
	}
	array := func(tag, sizeTag elf.DynTag, output string) {
		if t.kept.HasContent(t.p, output) {
			add(DynamicEntry{Tag: tag, Means: OutputAddress, Output: output})
			add(DynamicEntry{Tag: sizeTag, Means: OutputSize, Output: output})
		}
	}

	for _, f := range t.p.Libraries {
		text(elf.DT_NEEDED, f.Soname)
	}
	text(elf.DT_SONAME, o.Soname)
	flags, flags1 := t.dynamicFlags()
	if flags&elf.DF_SYMBOLIC != 0 {
		number(elf.DT_SYMBOLIC, 0)
	}
	if o.OldRunPathTag {
		text(elf.DT_RPATH, strings.Join(o.RunPath, ":"))
	} else {
		text(elf.DT_RUNPATH, strings.Join(o.RunPath, ":"))
	}
	function(elf.DT_INIT, o.Init)
	function(elf.DT_FINI, o.Fini)
	array(elf.DT_PREINIT_ARRAY, elf.DT_PREINIT_ARRAYSZ, ".preinit_array")
	array(elf.DT_INIT_ARRAY, elf.DT_INIT_ARRAYSZ, ".init_array")
	array(elf.DT_FINI_ARRAY, elf.DT_FINI_ARRAYSZ, ".fini_array")
	ifPresent(elf.DT_HASH, SysVHash)
	ifPresent(elf.DT_GNU_HASH, GNUHash)
	address(elf.DT_STRTAB, DynStr)
	address(elf.DT_SYMTAB, DynSym)
	number(elf.DT_STRSZ, 0)
	number(elf.DT_SYMENT, t.Made[DynSym].EntrySize)
	if o.Executable() {
		number(elf.DT_DEBUG, 0) // the loader leaves a debugger its list of libraries here
	}
	if t.Has(PLT) {
		address(elf.DT_PLTGOT, GOTPLT)
	}
	table, size, entry := elf.DT_REL, elf.DT_RELSZ, elf.DT_RELENT
	if rela {
		table, size, entry = elf.DT_RELA, elf.DT_RELASZ, elf.DT_RELAENT
	}
	if t.Has(PLTRelocs) {
		number(elf.DT_PLTRELSZ, t.Made[PLTRelocs].Size)
		number(elf.DT_PLTREL, uint64(table))
		address(elf.DT_JMPREL, PLTRelocs)
	}
	if t.Has(DynRelocs) {
		address(table, DynRelocs)
		number(size, t.Made[DynRelocs].Size)
		number(entry, t.Made[DynRelocs].EntrySize)
	}
	if flags&elf.DF_TEXTREL != 0 {
		number(elf.DT_TEXTREL, 0)
	}
	if len(versions.defined) > 0 {
		address(elf.DT_VERDEF, VersionDefinitions)
		number(elf.DT_VERDEFNUM, uint64(len(versions.defined)))
	}
	nonZero(elf.DT_FLAGS, uint64(flags))
	nonZero(elf.DT_FLAGS_1, uint64(flags1))
	if len(versions.needed) > 0 {
		address(elf.DT_VERNEED, VersionNeeds)
		number(elf.DT_VERNEEDNUM, uint64(len(versions.needed)))
	}
	ifPresent(elf.DT_VERSYM, VersionIndexes)
}

func (t *Tables) dynamicFlags() (elf.DynFlag, elf.DynFlag1) {
	o := t.p.Options
	flags, flags1 := o.Flags, o.Flags1
	if t.findings.readOnly != nil {
		flags |= elf.DF_TEXTREL
	}
	if o.Kind == record.Library && o.Symbolic && len(o.DynamicLists)+len(o.ExportedSymbols) == 0 {
		flags |= elf.DF_SYMBOLIC
	}
	if o.Kind == record.Library && t.findings.usesStaticTLS {
		flags |= elf.DF_STATIC_TLS
	}
	if o.Kind == record.PIE {
		flags1 |= elf.DF_1_PIE
	}
	if o.Executable() {
		flags1 &^= elf.DF_1_INITFIRST | elf.DF_1_NODELETE | elf.DF_1_NOOPEN
	}
	return flags, flags1
}

// DynamicValue gives the Value of the first entry with a tag, or 0.
func (t *Tables) DynamicValue(tag elf.DynTag) uint64 {
	for _, e := range t.DynamicEntries {
		if e.Tag == tag {
			return e.Value
		}
	}
	return 0
}

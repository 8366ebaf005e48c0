package synthetic

import (
	"debug/elf"
	"slices"
	"strings"

	"glasslink/linker/internal/resolve"
	"glasslink/linker/record"
)

// newDynamic makes .dynamic, the loader's table of contents. The loader reads no section headers:
// it learns from these entries which libraries to load, and where each of its other tables is.
func (s *Sections) newDynamic() Section {
	if !s.p.Dynamic {
		return Section{}
	}
	// A null entry ends the list. GNU ld leaves more for other tools, five by default, and DT_RELACOUNT takes one.
	spareEntries := 1 + int(s.p.Options.SpareTags)
	t := &dynamicTable{Sections: s}
	t.addNames()
	t.addInitialisers()
	t.addSymbolTables()
	t.addRelocTables()
	t.addVersionsAndFlags()
	t.addPackedRelocs()
	size := s.p.Arch.Class.DynamicSize()
	return Section{
		Name: ".dynamic", Type: elf.SHT_DYNAMIC, Flags: writable, Align: s.word, EntrySize: size,
		Size: size * uint64(len(t.entries)+spareEntries), Link: s.ID(DynStr), write: t.write,
	}
}

// dynamicTable is .dynamic under construction.
type dynamicTable struct {
	*Sections
	entries []dynamicEntry
}

// dynamicEntry is a tag and a value. The value is a function, since many are addresses, which are not known yet.
type dynamicEntry struct {
	tag   elf.DynTag
	value func(*Placed) uint64
}

func (t *dynamicTable) add(tag elf.DynTag, value func(*Placed) uint64) {
	t.entries = append(t.entries, dynamicEntry{tag, value})
}

func (t *dynamicTable) addNumber(tag elf.DynTag, number uint64) {
	t.add(tag, func(*Placed) uint64 { return number })
}

func (t *dynamicTable) addAddress(tag elf.DynTag, kind Kind) {
	t.add(tag, func(p *Placed) uint64 { return p.address(kind) })
}

// textEntry is an entry whose value is the offset of a text in .dynstr.
type textEntry struct {
	tag  elf.DynTag
	text string
}

// textEntries lists the libraries that the output needs, its own name, where to look for libraries, and
// any that stand in for it or watch it.
func (s *Sections) textEntries() (entries []textEntry) {
	o, runPathTag := s.p.Options, elf.DT_RUNPATH
	if o.OldRunPathTag {
		runPathTag = elf.DT_RPATH
	}
	for _, f := range s.p.Libraries {
		entries = append(entries, textEntry{elf.DT_NEEDED, f.Soname})
	}
	entries = append(entries, textEntry{elf.DT_SONAME, o.Soname}, textEntry{runPathTag, strings.Join(o.RunPath, ":")})
	entries = append(entries, textEntry{elf.DT_FILTER, o.Filter})
	for _, name := range o.Auxiliaries {
		entries = append(entries, textEntry{elf.DT_AUXILIARY, name})
	}
	entries = append(entries, textEntry{elf.DT_AUDIT, strings.Join(o.Auditors, ":")}, textEntry{elf.DT_DEPAUDIT, strings.Join(o.DependencyAuditors, ":")})
	return slices.DeleteFunc(entries, func(e textEntry) bool { return e.text == "" })
}

func (t *dynamicTable) addNames() {
	for _, e := range t.textEntries() {
		t.addNumber(e.tag, uint64(t.dynstr.offsets[e.text]))
	}
	if flags, _ := t.flags(); flags&elf.DF_SYMBOLIC != 0 {
		at := len(t.p.Libraries) // GNU ld puts it before the run path
		if t.p.Options.Soname != "" {
			at++
		}
		t.entries = slices.Insert(t.entries, at, dynamicEntry{elf.DT_SYMBOLIC, func(*Placed) uint64 { return 0 }})
	}
}

// addInitialisers lists the functions that the loader calls on loading and on unloading.
func (t *dynamicTable) addInitialisers() {
	function := func(tag elf.DynTag, name string) {
		if id := t.p.Lookup(name); id != resolve.None && t.p.Globals[id].DefinedHere() {
			t.add(tag, func(p *Placed) uint64 { return p.layout.SymbolAddress(id) })
		}
	}
	array := func(tag, sizeTag elf.DynTag, output string) {
		if !t.selection.HasContent(t.p, output) {
			return
		}
		t.add(tag, func(p *Placed) uint64 {
			address, _ := p.layout.OutputBounds(output)
			return address
		})
		t.add(sizeTag, func(p *Placed) uint64 {
			_, size := p.layout.OutputBounds(output)
			return size
		})
	}
	function(elf.DT_INIT, t.p.Options.Init)
	function(elf.DT_FINI, t.p.Options.Fini)
	array(elf.DT_PREINIT_ARRAY, elf.DT_PREINIT_ARRAYSZ, ".preinit_array")
	array(elf.DT_INIT_ARRAY, elf.DT_INIT_ARRAYSZ, ".init_array")
	array(elf.DT_FINI_ARRAY, elf.DT_FINI_ARRAYSZ, ".fini_array")
}

func (t *dynamicTable) addSymbolTables() {
	if t.Has(SysVHash) {
		t.addAddress(elf.DT_HASH, SysVHash)
	}
	if t.Has(GNUHash) {
		t.addAddress(elf.DT_GNU_HASH, GNUHash)
	}
	t.addAddress(elf.DT_STRTAB, DynStr)
	t.addAddress(elf.DT_SYMTAB, DynSym)
	t.addNumber(elf.DT_STRSZ, t.all[DynStr].Size)
	t.addNumber(elf.DT_SYMENT, t.all[DynSym].EntrySize)
	if t.p.Options.Executable() {
		t.addNumber(elf.DT_DEBUG, 0) // the loader stores its list of libraries here, for a debugger
	}
}

func (t *dynamicTable) addRelocTables() {
	tableTag, sizeTag, entrySizeTag := elf.DT_REL, elf.DT_RELSZ, elf.DT_RELENT
	if t.p.Arch.Rela {
		tableTag, sizeTag, entrySizeTag = elf.DT_RELA, elf.DT_RELASZ, elf.DT_RELAENT
	}
	if t.Has(PLT) {
		t.addAddress(elf.DT_PLTGOT, GOTPLT)
	}
	if t.Has(PLTRelocs) {
		t.addNumber(elf.DT_PLTRELSZ, t.all[PLTRelocs].Size)
		t.addNumber(elf.DT_PLTREL, uint64(tableTag))
		t.addAddress(elf.DT_JMPREL, PLTRelocs)
	}
	if t.Has(DynRelocs) {
		t.addAddress(tableTag, DynRelocs)
		t.addNumber(sizeTag, t.all[DynRelocs].Size)
		t.addNumber(entrySizeTag, t.relocSize())
	} else if len(t.packed) > 0 { // GNU ld has made these entries before packing empties the table
		t.addNumber(tableTag, 0)
		t.addNumber(sizeTag, 0)
		t.addNumber(entrySizeTag, t.relocSize())
	}
	if t.needs.HasTextRelocs {
		t.addNumber(elf.DT_TEXTREL, 0)
	}
}

func (t *dynamicTable) addVersionsAndFlags() {
	if t.p.Options.LoadedOnce && t.p.Options.Kind == record.Library {
		const gnuFlags1, unique = 0x6ffffdf4, 1
		t.addNumber(gnuFlags1, unique)
	}
	if t.Has(VersionDefinitions) {
		t.addAddress(elf.DT_VERDEF, VersionDefinitions)
		t.addNumber(elf.DT_VERDEFNUM, uint64(len(t.versions.defined)))
	}
	flags, flags1 := t.flags()
	if flags != 0 {
		t.addNumber(elf.DT_FLAGS, uint64(flags))
	}
	if flags1 != 0 {
		t.addNumber(elf.DT_FLAGS_1, uint64(flags1))
	}
	if t.Has(VersionNeeds) {
		t.addAddress(elf.DT_VERNEED, VersionNeeds)
		t.addNumber(elf.DT_VERNEEDNUM, uint64(len(t.versions.needed)))
	}
	if t.Has(VersionIndexes) {
		t.addAddress(elf.DT_VERSYM, VersionIndexes)
	}
}

func (t *dynamicTable) flags() (elf.DynFlag, elf.DynFlag1) {
	o := t.p.Options
	flags, flags1 := o.Flags, o.Flags1
	if t.needs.HasTextRelocs {
		flags |= elf.DF_TEXTREL
	}
	if o.Kind == record.Library && o.Symbolic && !o.HasDynamicList() && len(o.ExportedSymbols)+len(o.ExportLists) == 0 {
		flags |= elf.DF_SYMBOLIC
	}
	if o.Kind == record.Library && t.needs.UsesStaticTLS {
		flags |= elf.DF_STATIC_TLS
	}
	if o.Kind == record.PIE {
		flags1 |= elf.DF_1_PIE
	}
	if o.Executable() { // these three mean something only for a library
		flags1 &^= elf.DF_1_INITFIRST | elf.DF_1_NODELETE | elf.DF_1_NOOPEN
	}
	return flags, flags1
}

func (t *dynamicTable) write(p *Placed, out []byte) {
	w := p.writer(out)
	for _, e := range t.entries {
		w.Address(uint64(e.tag))
		w.Address(e.value(p))
	}
	if count := p.numRelative(); count > 0 && p.p.Options.SpareTags > 0 {
		tag := elf.DT_RELCOUNT
		if p.p.Arch.Rela {
			tag = elf.DT_RELACOUNT
		}
		w.Address(uint64(tag))
		w.Address(count)
	}
}

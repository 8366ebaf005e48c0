package options

import (
	"debug/elf"
	"slices"
	"strings"

	"glasslink/linker/diag"
	"glasslink/linker/internal/input/script"
	"glasslink/linker/internal/report"
	"glasslink/linker/record"
)

// flag is a row of a table of flags.
type flag struct {
	Names string // separated by spaces, without dashes
	Value string // what its value is called; in brackets if it can be left out
	Help  string
	apply func(p *parser, value string)
}

func (f *flag) optional() bool { return strings.HasPrefix(f.Value, "[") }

func (f *flag) isOwn() bool {
	return slices.ContainsFunc(own, func(row flag) bool { return row.Names == f.Names })
}

// honoured are GNU ld's flags that take effect. A row gives the flag's names, what its value is called,
// its line in --help, and what it sets. To add a flag, add a row here or to own.
var honoured = []flag{
	{"o output", "FILE", "Write the output to FILE (a.out)", func(p *parser, v string) { p.Output = v }},
	{"m", "EMULATION", "elf_x86_64 or elf_i386 (elf_x86_64)", (*parser).setMachine},
	{"pie pic-executable", "", "Make a position-independent executable", func(p *parser, _ string) { p.setKind(record.PIE) }},
	{"no-pie", "", "Make an executable at fixed addresses (the default)", func(p *parser, _ string) { p.Kind = record.Executable }},
	{"shared Bshareable", "", "Make a shared library", func(p *parser, _ string) { p.setKind(record.Library) }},
	{"r i relocatable Ur", "", "Make an object that can be linked again", func(p *parser, _ string) { p.setKind(record.Relocatable) }},
	{"e entry", "SYMBOL", "Start the program at SYMBOL or at an address (_start)", func(p *parser, v string) { p.Entry = v }},

	{"l library", "NAME", "Link libNAME.so or libNAME.a; -l:FILE names a file", func(p *parser, v string) { p.add(script.Command{Kind: script.Library, Name: v}) }},
	{"L library-path", "DIR", "Look for libraries in DIR", func(p *parser, v string) { p.SearchDirs = append(p.SearchDirs, v) }},
	{"b format", "FORMAT", "From here on, read files as plain bytes (binary), or as usual (default, elf64-x86-64, elf32-i386)", (*parser).setInputFormat},
	{"R just-symbols", "FILE", "Take the addresses of FILE's symbols, and none of its bytes; for a directory, as -rpath", (*parser).addSymbolsOrRunPath},
	{"nostdlib", "", "Look only in the directories given with -L", func(p *parser, _ string) { p.NoDefaultDirs = true }},
	{"sysroot", "DIR", "Find the system's directories under DIR", func(p *parser, v string) { p.Sysroot = v }},
	{"static Bstatic dn non_shared", "", "From here on, use no shared library", func(p *parser, _ string) { p.state.Static = true }},
	{"Bdynamic dy call_shared", "", "From here on, prefer shared libraries", func(p *parser, _ string) { p.state.Static = false }},
	{"as-needed", "", "From here on, keep only the shared libraries that are used", func(p *parser, _ string) { p.state.AsNeeded = true }},
	{"no-as-needed", "", "From here on, keep every shared library", func(p *parser, _ string) { p.state.AsNeeded = false }},
	{"copy-dt-needed-entries add-needed", "", "From here on, let objects use the libraries that a library needs", func(p *parser, _ string) { p.state.CopyNeeded = true }},
	{"no-copy-dt-needed-entries no-add-needed", "", "End that (the default)", func(p *parser, _ string) { p.state.CopyNeeded = false }},
	{"whole-archive", "", "From here on, take every member of an archive", func(p *parser, _ string) { p.state.WholeArchive = true }},
	{"no-whole-archive", "", "From here on, take only the members that are needed", func(p *parser, _ string) { p.state.WholeArchive = false }},
	{"push-state", "", "Save the settings that apply from here on", func(p *parser, _ string) { p.pushed = append(p.pushed, p.state) }},
	{"pop-state", "", "Restore them", (*parser).popState},
	{"( start-group", "", "Search the archives up to --end-group until nothing more is pulled", (*parser).startGroup},
	{") end-group", "", "End a group", (*parser).endGroup},

	{"u undefined", "SYMBOL", "Start with SYMBOL undefined, so that it pulls a member", func(p *parser, v string) { p.Required = append(p.Required, Required{v, p.arg, false}) }},
	{"require-defined", "SYMBOL", "The same, and fail if nothing defines it", func(p *parser, v string) { p.Required = append(p.Required, Required{v, p.arg, true}) }},
	{"defsym", "SYMBOL=EXPRESSION", "Define a symbol", (*parser).addAssignment},
	{"wrap", "SYMBOL", "Send references to __wrap_SYMBOL, and __real_SYMBOL to SYMBOL", func(p *parser, v string) { p.Wrapped = append(p.Wrapped, v) }},
	{"allow-multiple-definition", "", "Keep the first of several strong definitions", func(p *parser, _ string) { p.MultipleDefinitions = true }},
	{"no-undefined", "", "Report undefined references, even in a shared library", func(p *parser, _ string) { p.UndefinedInObjects = Report }},
	{"allow-shlib-undefined", "", "Let input libraries have undefined references", func(p *parser, _ string) { p.UndefinedInShared = Ignore }},
	{"no-allow-shlib-undefined", "", "Report them", func(p *parser, _ string) { p.UndefinedInShared = Report }},
	{"unresolved-symbols", "METHOD", "ignore-all, report-all, ignore-in-object-files or ignore-in-shared-libs", (*parser).setUnresolved},
	{"warn-unresolved-symbols", "", "Make undefined references warnings", func(p *parser, _ string) { p.WarnUnresolved = true }},
	{"error-unresolved-symbols", "", "Make them errors", func(p *parser, _ string) { p.WarnUnresolved = false }},
	{"ignore-unresolved-symbol", "SYMBOL", "Let SYMBOL be undefined", func(p *parser, v string) { p.MayBeUndefined = append(p.MayBeUndefined, v) }},
	{"noinhibit-exec", "", "Write the output despite errors such as those, or a region that overflows", func(p *parser, _ string) { p.WriteAnyway = true }},

	{"E export-dynamic", "", "Export all of a program's global symbols", func(p *parser, _ string) { p.ExportDynamic = true }},
	{"no-export-dynamic", "", "Export only those that its libraries mention", func(p *parser, _ string) { p.ExportDynamic = false }},
	{"export-dynamic-symbol", "GLOB", "Export these symbols, and let them be pre-empted", func(p *parser, v string) { p.ExportedSymbols = append(p.ExportedSymbols, v) }},
	{"export-dynamic-symbol-list", "FILE", "The same from a file", func(p *parser, v string) { p.ExportLists = append(p.ExportLists, v) }},
	{"dynamic-list", "FILE", "The same, and a library binds the others to itself", func(p *parser, v string) { p.DynamicLists = append(p.DynamicLists, v) }},
	{"dynamic-list-data", "", "Put every variable in that list", func(p *parser, _ string) { p.DynamicData = true }},
	{"dynamic-list-cpp-new", "", "Put operator new and operator delete in it", listCxx("operator new*", "operator delete*")},
	{"dynamic-list-cpp-typeinfo", "", "Put C++'s type information in it", listCxx("typeinfo name for*", "typeinfo for*")},
	{"version-script", "FILE", "Give symbols versions, or hide them", func(p *parser, v string) { p.VersionScripts = append(p.VersionScripts, v) }},
	{"default-symver", "", "Give the other symbols the output's name as their version", func(p *parser, _ string) { p.DefaultVersion = true }},
	{"no-undefined-version", "", "Fail if a version script names an undefined symbol", func(p *parser, _ string) { p.NoUndefinedVersion = true }},
	{"undefined-version", "", "Allow that", func(p *parser, _ string) { p.NoUndefinedVersion = false }},
	{"exclude-libs", "LIST", "Export nothing from these archives, or from ALL", (*parser).excludeLibraries},
	{"Bsymbolic", "", "Bind a library's references to its own definitions", func(p *parser, _ string) { p.Symbolic, p.SymbolicFunctions = true, false }},
	{"Bsymbolic-functions", "", "The same for functions only", func(p *parser, _ string) { p.Symbolic, p.SymbolicFunctions = false, true }},
	{"Bno-symbolic", "", "Leave them to the loader", func(p *parser, _ string) { p.Symbolic, p.SymbolicFunctions = false, false }},

	{"h soname", "NAME", "Give a shared library the name that programs will ask for", func(p *parser, v string) { p.Soname = v }},
	{"rpath", "DIR", "Tell the loader to look for libraries in DIR", (*parser).addRunPath},
	{"rpath-link", "DIR", "Look in DIR for the libraries that libraries need", func(p *parser, v string) { p.RunPathLink = append(p.RunPathLink, v) }},
	{"enable-new-dtags", "", "Record -rpath as DT_RUNPATH (the default)", func(p *parser, _ string) { p.OldRunPathTag = false }},
	{"disable-new-dtags", "", "Record it as DT_RPATH", func(p *parser, _ string) { p.OldRunPathTag = true }},
	{"I dynamic-linker", "PROGRAM", "Name the dynamic loader", func(p *parser, v string) { p.Interpreter, p.NoInterpreter = v, false }},
	{"no-dynamic-linker", "", "Name none", func(p *parser, _ string) { p.NoInterpreter = true }},
	{"init", "SYMBOL", "Call SYMBOL on loading (_init)", func(p *parser, v string) { p.Init = v }},
	{"fini", "SYMBOL", "Call SYMBOL on unloading (_fini)", func(p *parser, v string) { p.Fini = v }},
	{"hash-style", "STYLE", "gnu, sysv or both (both)", (*parser).setHashStyle},
	{"F filter", "LIBRARY", "Have the loader take this library's definitions from LIBRARY", func(p *parser, v string) { p.Filter = v }},
	{"f auxiliary", "LIBRARY", "The same, where LIBRARY exists and has them", func(p *parser, v string) { p.Auxiliaries = append(p.Auxiliaries, v) }},
	{"audit", "LIBRARY", "Name a library that watches the loader (DT_AUDIT)", func(p *parser, v string) { p.Auditors = append(p.Auditors, v) }},
	{"P depaudit", "LIBRARY", "The same for dependencies (DT_DEPAUDIT)", func(p *parser, v string) { p.DependencyAuditors = append(p.DependencyAuditors, v) }},
	{"Bgroup", "", "Set DF_1_GROUP, and report every undefined reference", func(p *parser, _ string) {
		p.Flags1, p.UndefinedInObjects, p.UndefinedInShared = p.Flags1|elf.DF_1_GROUP, Report, Report
	}},
	{"spare-dynamic-tags", "COUNT", "Leave COUNT free entries in .dynamic (5)", (*parser).setSpareTags},

	{"T script", "FILE", "Lay the output out by the linker script FILE", (*parser).addScript},
	{"dT default-script", "FILE", "The same, unless -T is given too", func(p *parser, v string) { p.scripts.fallback, p.scripts.fallbackArg = v, p.arg }},
	{"orphan-handling", "MODE", "For sections that the script does not name: place, warn, error or discard (place)", (*parser).setOrphanHandling},
	{"sort-section", "ORDER", "Sort what each pattern of the script matches, by name or alignment", (*parser).setSectionOrder},
	{"oformat", "FORMAT", "elf64-x86-64, elf32-i386, or binary for the bare image of memory", func(p *parser, v string) { p.scripts.formatFlag = v }},
	{"n nmagic", "", "Do not align segments to pages; use no shared library", func(p *parser, _ string) { p.Unpaged, p.WritableText, p.state.Static = true, false, true }},
	{"N omagic", "", "The same, and make .text writable", func(p *parser, _ string) { p.Unpaged, p.WritableText, p.state.Static = true, true, true }},
	{"no-omagic", "", "Undo -n and -N (the default)", func(p *parser, _ string) { p.Unpaged, p.WritableText = false, false }},
	{"check-sections", "", "Fail if sections overlap (the default)", func(p *parser, _ string) { p.MayOverlap = false }},
	{"no-check-sections", "", "Do not", func(p *parser, _ string) { p.MayOverlap = true }},
	{"Ttext", "ADDRESS", "Put .text at ADDRESS, in hexadecimal", startSection("text")},
	{"Tdata", "ADDRESS", "Put .data at ADDRESS", startSection("data")},
	{"Tbss", "ADDRESS", "Put .bss at ADDRESS", startSection("bss")},
	{"section-start", "SECTION=ADDRESS", "Put SECTION at ADDRESS", (*parser).setSectionStart},
	{"Ttext-segment", "ADDRESS", "Start the program's image at ADDRESS", startSegment("text-segment")},
	{"Trodata-segment", "ADDRESS", "Start the constants at ADDRESS", startSegment("rodata-segment")},
	{"Tldata-segment", "ADDRESS", "Start the large data of -mcmodel=medium at ADDRESS", startSegment("ldata-segment")},
	{"sort-common", "[ORDER]", "Place COMMONs by alignment, descending or ascending", (*parser).setSortCommon},
	{"d dc dp", "", "Give COMMONs their space even with -r", func(p *parser, _ string) { p.DefineCommon = true }},
	{"force-group-allocation", "", "With -r, make the members of section groups ordinary sections", func(p *parser, _ string) { p.DissolveGroups = true }},
	{"gc-sections", "", "Drop the sections that nothing refers to", func(p *parser, _ string) { p.CollectGarbage = true }},
	{"no-gc-sections", "", "Keep them", func(p *parser, _ string) { p.CollectGarbage = false }},
	{"gc-keep-exported", "", "Keep those with a global symbol that is not hidden", func(p *parser, _ string) { p.KeepExported = true }},
	{"relax", "", "Turn loads from the GOT into direct forms (the default)", func(p *parser, _ string) { p.NoRelax = false }},
	{"no-relax", "", "Leave them, on x86-64", func(p *parser, _ string) { p.NoRelax = true }},

	{"build-id", "[STYLE]", "Add an identifier: 20 bytes (sha1), 16 (md5, uuid), 0xHEX or none", (*parser).setBuildID},
	{"package-metadata", "[JSON]", "Add .note.package, which says what package the output belongs to", (*parser).setPackageNote},
	{"eh-frame-hdr", "", "Add the index of .eh_frame that unwinding uses", func(p *parser, _ string) { p.EHFrameHeader = true }},
	{"no-eh-frame-hdr", "", "Leave it out", func(p *parser, _ string) { p.EHFrameHeader = false }},
	{"ld-generated-unwind-info", "", "Describe the PLT in .eh_frame (the default)", func(p *parser, _ string) { p.NoPLTFrames = false }},
	{"no-ld-generated-unwind-info", "", "Do not", func(p *parser, _ string) { p.NoPLTFrames = true }},
	{"s strip-all", "", "Leave out the symbol table and debug information", func(p *parser, _ string) { p.StripAll, p.StripDebug = true, true }},
	{"S strip-debug", "", "Leave out debug information", func(p *parser, _ string) { p.StripAll, p.StripDebug = false, true }},
	{"x discard-all", "", "Leave out local symbols", func(p *parser, _ string) { p.DiscardLocals = true }},
	{"X discard-locals", "", "Leave out the compiler's .L labels", func(p *parser, _ string) { p.DiscardLabels = true }},
	{"discard-none", "", "Keep every local symbol", func(p *parser, _ string) { p.DiscardLocals, p.DiscardLabels, p.KeepLabels = false, false, true }},
	{"retain-symbols-file", "FILE", "Leave out every symbol that FILE does not list", (*parser).retainSymbols},
	{"q emit-relocs", "", "Keep the relocations in the output, for tools that move it later", func(p *parser, _ string) { p.EmitRelocs = true }},
	{"compress-debug-sections", "TYPE", "Compress debug information: zlib, zstd (which also gives zlib) or none (none)", (*parser).setCompression},
	{"z", "KEYWORD", "See the keywords", (*parser).setKeyword},

	{"M print-map", "", "Print a link map", func(p *parser, _ string) { p.MapFile = "-" }},
	{"Map", "FILE", "Write a link map to FILE", func(p *parser, v string) { p.MapFile = v }},
	{"dependency-file", "FILE", "Write a rule for make that lists every file that was read", func(p *parser, v string) { p.DependencyFile = v }},
	{"print-memory-usage", "", "Print how full each of the script's memory regions is", func(p *parser, _ string) { p.MemoryUsage = true }},
	{"verbose", "[LEVEL]", "Print the version, the emulations and the linker script, and go on", func(p *parser, _ string) { p.ShowVersion, p.ShowEmulations, p.Verbose = true, true, true }},
	{"cref", "", "List the files that mention each symbol", func(p *parser, _ string) { p.CrossReference = true }},
	{"t trace", "", "Print each input's name; given twice, archive members too", func(p *parser, _ string) { p.Trace++ }},
	{"y trace-symbol", "SYMBOL", "Print each file that mentions SYMBOL", func(p *parser, v string) { p.Traced = append(p.Traced, v) }},
	{"print-gc-sections", "", "Print what --gc-sections drops", func(p *parser, _ string) { p.PrintGarbage = true }},
	{"no-print-gc-sections", "", "Do not", func(p *parser, _ string) { p.PrintGarbage = false }},
	{"warn-common", "", "Warn when a COMMON meets another definition", func(p *parser, _ string) { p.WarnCommon = true }},
	{"warn-execstack", "", "Warn of an executable stack (the default)", func(p *parser, _ string) { p.QuietStack = false }},
	{"no-warn-execstack", "", "Do not", func(p *parser, _ string) { p.QuietStack = true }},
	{"warn-rwx-segments", "", "Warn of a segment that is writable and executable (the default)", func(p *parser, _ string) { p.QuietRWX = false }},
	{"no-warn-rwx-segments", "", "Do not", func(p *parser, _ string) { p.QuietRWX = true }},
	{"warn-textrel warn-shared-textrel", "", "Warn of text relocations (the default)", func(p *parser, _ string) { p.QuietTextRels = false }},
	{"fatal-warnings", "", "Fail on the warnings that GNU ld also gives", func(p *parser, _ string) { p.FatalWarnings = true }},
	{"no-fatal-warnings", "", "Do not", func(p *parser, _ string) { p.FatalWarnings = false }},
	{"w no-warnings", "", "Print no warnings", func(p *parser, _ string) { p.NoWarnings = true }},
	{"stats", "", "Print how long the link took", func(p *parser, _ string) { p.Stats = true }},
	{"print-output-format", "", "Print the name of the output's format", func(p *parser, _ string) { p.ShowFormat = true }},
	{"print-sysroot", "", "Print the directory of --sysroot", func(p *parser, _ string) { p.ShowSysroot = true }},
	{"v", "", "Print the version, and go on", func(p *parser, _ string) { p.ShowVersion = true }},
	{"V", "", "The same, with the emulations", func(p *parser, _ string) { p.ShowVersion, p.ShowEmulations = true, true }},
	{"version", "", "Print the version, and stop", func(p *parser, _ string) { p.Version = true }},
	{"help", "", "Print this list", func(p *parser, _ string) { p.Help = true }},
}

// own flags take effect too, but GNU ld does not have them.
var own = []flag{
	{"explain", "[FILE]", "Tell the story of the link; FILE may end in .json, .html or .record, or be a folder", func(p *parser, v string) { p.Explain, p.ExplainFile = true, v }},
	{"lang", "LANGUAGE", "Speak en or zh (that of the locale)", (*parser).setLanguage},
	{"time", "", "Print how long each pass took", func(p *parser, _ string) { p.Time = true }},
}

func ignore(*parser, string) {}

// ignored flags would not change what the output does when it runs. Help says why.
var ignored = []flag{
	{"plugin plugin-opt", "VALUE", "They serve LTO objects, which are refused", ignore},
	{"flto flto-partition fuse-ld", "[VALUE]", "They are meant for the compiler driver", ignore},
	{"O", "LEVEL", "It only tunes the size of the hash tables", ignore},
	{"demangle no-demangle", "[STYLE]", "Messages always demangle, and their facts hold both forms", ignore},
	{"no-warn-mismatch", "", "Inputs for another processor are always refused", ignore},
	{"A architecture", "NAME", "-m and the script choose the processor", ignore},
	{"G gpsize", "SIZE", "x86 has no section for small data", ignore},
	{"hash-size max-cache-size", "SIZE", "They tune GNU ld's own use of memory", ignore},
	{"warn-section-align warn-constructors warn-multiple-gp warn-alternate-em", "", "These warnings are never given", ignore},
	{"print-map-discarded no-print-map-discarded", "", "The link map has one form", ignore},
	{"ctf-variables no-ctf-variables ctf-share-types", "[METHOD]", "CTF type information is not merged", ignore},
	{"EL warn-once warn-mismatch no-warn-search-mismatch strip-discarded no-accept-unknown-input-arch", "", "They ask for what is done anyway", ignore},
	{"g Qy qmagic map-whole-files no-map-whole-files no-keep-memory reduce-memory-overheads", "", "They have no effect on GNU ld's output", ignore},
}

func refuse(code diag.Code) func(*parser, string) {
	return func(p *parser, _ string) { p.log.Add(report.Error(code, "option", p.typed)) }
}

// refused flags are GNU ld's, and would change the output in a way that this linker cannot.
var refused = []flag{
	{"c mri-script", "FILE", "MRI scripts are an older language; use -T", refuse("unsupported-option")},
	{"EB", "", "x86 is little-endian", refuse("unsupported-option")},
	{"unique split-by-file split-by-reloc", "[VALUE]", "Output sections are never split; a script can name them one by one", refuse("unsupported-option")},
	{"no-define-common", "", "Without -r, COMMONs always get space", refuse("unsupported-option")},
	{"enable-non-contiguous-regions enable-non-contiguous-regions-warnings", "", "A section always goes to the first pattern that matches it", refuse("unsupported-option")},
	{"default-imported-symver disable-multiple-abs-defs no-strip-discarded traditional-format", "", "Not implemented", refuse("unsupported-option")},
	{"out-implib version-exports-section task-link", "VALUE", "Not implemented", refuse("unsupported-option")},
	{"error-handling-script", "PROGRAM", "The linker runs no other program", refuse("unsupported-option")},
}

var flagsByName = indexFlags(honoured, own, ignored, refused)

func indexFlags(tables ...[]flag) map[string]*flag {
	index := map[string]*flag{}
	all := slices.Concat(tables...)
	for i := range all {
		for name := range strings.FieldsSeq(all[i].Names) {
			index[name] = &all[i]
		}
	}
	return index
}

// Emulations are the values of -m.
var Emulations = map[elf.Machine]string{elf.EM_X86_64: "elf_x86_64", elf.EM_386: "elf_i386"}

package options

import (
	"debug/elf"
	"slices"
	"strings"

	"glasslink/linker/diag"
	"glasslink/linker/internal/report"
)

// These bits of GNU_PROPERTY_X86_FEATURE_1_AND say that code is fit for the two halves of Intel CET:
// indirect branch tracking, and the shadow stack.
const (
	FeatureIBT         = 1
	FeatureShadowStack = 2
)

func setFlags(flags elf.DynFlag, flags1 elf.DynFlag1) func(*parser, string) {
	return func(p *parser, _ string) { p.Flags, p.Flags1 = p.Flags|flags, p.Flags1|flags1 }
}

// keywords are the values of -z.
var keywords = []flag{
	{"now", "", "Bind every function at start-up", setFlags(elf.DF_BIND_NOW, elf.DF_1_NOW)},
	{"lazy", "", "Bind each at its first call (the default)", func(p *parser, _ string) { p.Flags, p.Flags1 = p.Flags&^elf.DF_BIND_NOW, p.Flags1&^elf.DF_1_NOW }},
	{"relro", "", "Make tables read-only once they are relocated (the default)", func(p *parser, _ string) { p.Relro = true }},
	{"norelro", "", "Leave them writable", func(p *parser, _ string) { p.Relro = false }},
	{"separate-code", "", "Keep code in pages of its own (the default)", func(p *parser, _ string) { p.SeparateCode = true }},
	{"noseparate-code", "", "Put headers, code and read-only data in one segment", func(p *parser, _ string) { p.SeparateCode = false }},
	{"max-page-size", "SIZE", "Align segments to SIZE (4096)", func(p *parser, v string) { p.MaxPageSize = p.pageSize(v) }},
	{"common-page-size", "SIZE", "Save pages of SIZE where possible (4096)", func(p *parser, v string) { p.CommonPageSize = p.pageSize(v) }},
	{"execstack", "", "Let code run on the stack", func(p *parser, _ string) { p.Stack = StackExecutable }},
	{"noexecstack", "", "Do not, whatever the inputs ask", func(p *parser, _ string) { p.Stack = StackNotExecutable }},
	{"stack-size", "SIZE", "Record a size for the stack", func(p *parser, v string) { p.StackSize = p.number(v) }},
	{"defs", "", "As --no-undefined", func(p *parser, _ string) { p.UndefinedInObjects = Report }},
	{"undefs", "", "Let objects have undefined references", func(p *parser, _ string) { p.UndefinedInObjects = Ignore }},
	{"muldefs", "", "As --allow-multiple-definition", func(p *parser, _ string) { p.MultipleDefinitions = true }},
	{"text", "", "Fail on text relocations", func(p *parser, _ string) { p.NoTextRelocs = true }},
	{"notext textoff", "", "Allow them without a warning", func(p *parser, _ string) { p.NoTextRelocs, p.QuietTextRels = false, true }},
	{"nocopyreloc", "", "Never copy a library's variable into the program", func(p *parser, _ string) { p.NoCopyRelocs = true }},
	{"pack-relative-relocs", "", "Store relative relocations as a bitmap, in .relr.dyn", func(p *parser, _ string) { p.PackRelative = true }},
	{"nopack-relative-relocs", "", "Store each as an entry (the default)", func(p *parser, _ string) { p.PackRelative = false }},
	{"ibtplt", "", "Start each PLT entry with endbr", func(p *parser, _ string) { p.BranchPLT = true }},
	{"ibt", "", "The same, and mark the output as fit for branch tracking", func(p *parser, _ string) { p.ForcedCET |= FeatureIBT }},
	{"shstk", "", "Mark the output as fit for a shadow stack", func(p *parser, _ string) { p.ForcedCET |= FeatureShadowStack }},
	{"cet-report", "LEVEL", "For an object that is not fit for both: none, warning or error (none)", (*parser).setCETReport},
	{"x86-64-baseline", "", "Mark the output as needing the first x86-64 instruction set", func(p *parser, _ string) { p.ISALevel = 1 << 0 }},
	{"x86-64-v2", "", "The same for level 2, which has SSE4.2", func(p *parser, _ string) { p.ISALevel = 1 << 1 }},
	{"x86-64-v3", "", "The same for level 3, which has AVX2", func(p *parser, _ string) { p.ISALevel = 1 << 2 }},
	{"x86-64-v4", "", "The same for level 4, which has AVX-512", func(p *parser, _ string) { p.ISALevel = 1 << 3 }},
	{"nodynamic-undefined-weak", "", "Make an undefined weak symbol 0, whatever is loaded later", func(p *parser, _ string) { p.NoDynamicWeak = true }},
	{"dynamic-undefined-weak", "", "Let the loader look for it (the default)", func(p *parser, _ string) { p.NoDynamicWeak = false }},
	{"origin", "", "Mark the output as using $ORIGIN", setFlags(elf.DF_ORIGIN, elf.DF_1_ORIGIN)},
	{"nodelete", "", "Keep the library loaded after dlclose", setFlags(0, elf.DF_1_NODELETE)},
	{"nodlopen", "", "Keep dlopen from opening the library", setFlags(0, elf.DF_1_NOOPEN)},
	{"nodefaultlib", "", "Keep the loader out of its default directories", setFlags(0, elf.DF_1_NODEFLIB)},
	{"initfirst", "", "Initialise the library before the others", setFlags(0, elf.DF_1_INITFIRST)},
	{"interpose", "", "Set DF_1_INTERPOSE", setFlags(0, elf.DF_1_INTERPOSE)},
	{"global", "", "Set DF_1_GLOBAL", setFlags(0, elf.DF_1_GLOBAL)},
	{"nodump", "", "Set DF_1_NODUMP", setFlags(0, elf.DF_1_NODUMP)},
	{"loadfltr", "", "Set DF_1_LOADFLTR", setFlags(0, elf.DF_1_LOADFLTR)},
	{"globalaudit", "", "Set DF_1_GLOBAUDIT", setFlags(0, elf.DF_1_GLOBAUDIT)},
	{"unique", "", "Have dlmopen load the library only once", func(p *parser, _ string) { p.LoadedOnce = true }},
	{"nounique", "", "Do not (the default)", func(p *parser, _ string) { p.LoadedOnce = false }},
}

var ignoredKeywords = []flag{
	{"combreloc nocombreloc", "", "Dynamic relocations are always one sorted table", ignore},
	{"nostart-stop-gc nocommon nounique-symbol noindirect-extern-access", "", "They ask for what is done anyway", ignore},
}

// defaultKeywords ask for what is done anyway. With other values they are unknown.
var defaultKeywords = []string{"call-nop=prefix-addr", "start-stop-visibility=protected"}

var keywordsByName = indexFlags(keywords, ignoredKeywords)

// setKeyword warns of a keyword that it does not know and goes on, as GNU ld does.
func (p *parser) setKeyword(word string) {
	name, value, hasValue := strings.Cut(word, "=")
	p.typed = "-z " + name
	if f := keywordsByName[name]; f != nil && hasValue == (f.Value != "") {
		f.apply(p, value)
	} else if strings.HasPrefix(word, "x86-64-v") {
		p.typed = "-z"
		p.badValue(word)
	} else if !slices.Contains(defaultKeywords, word) {
		p.log.Add(report.Warning("unknown-keyword", "keyword", word))
	}
}

func (p *parser) setCETReport(level string) {
	severity, ok := map[string]diag.Severity{"none": "", "warning": diag.Warning, "error": diag.Error}[level]
	if !ok {
		p.badValue(level)
	}
	p.CETReport = severity
}

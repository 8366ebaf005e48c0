package tie

import (
	"bytes"
	"debug/elf"
	"path"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"glasslink/internal/disasm"
	"glasslink/internal/objfile"
	"glasslink/internal/origin"
	"glasslink/internal/view"
	"glasslink/internal/view/listing"
	"glasslink/linker/record"
)

// An object is a relocatable file. Each part of it is read when it is first needed.
type object struct {
	data    view.File
	input   *record.File // nil unless the last link read it
	sources origin.Sources
	source  *text // in place of sources, for an object that no ledger knows

	digest  origin.Hash
	opened  listing.File
	lines   map[string][]objfile.LineRun // by source; nil until read
	names   map[string][]named           // by the word that a source calls them
	targets map[[2]int]*objfile.Symbol   // by relocation table and index
}

// A part is some bytes of a section.
type part struct {
	section int
	listing.Span
}

func (o *object) key() string { return strings.TrimPrefix(o.data.Name, "./") }

func (o *object) is(f view.File) bool {
	return o.data.Name == f.Name && bytes.Equal(o.data.Data, f.Data)
}

func (o *object) isLinked() bool { return o.input != nil && o.input.Included }

func (o *object) hash() origin.Hash {
	if o.digest == "" {
		o.digest = origin.HashOf(o.data.Data)
	}
	return o.digest
}

func (o *object) file() listing.File {
	if o.opened.File == nil {
		o.opened = listing.Open(o.data.Name, o.data.Data)
	}
	return o.opened
}

// runs gives the object's line table by the student's source. The system's headers are under "".
func (o *object) runs() map[string][]objfile.LineRun {
	if o.lines != nil {
		return o.lines
	}
	sources := o.sources
	if o.source != nil {
		sources = origin.Sources{o.source.Name: o.source.sum}
	}
	o.lines = map[string][]objfile.LineRun{}
	matched := map[string]string{}
	for _, run := range o.file().LineRuns() {
		if _, seen := matched[run.File]; !seen && !strings.HasPrefix(run.File, "/usr/") {
			matched[run.File] = sources.Match(run.File)
		}
		o.lines[matched[run.File]] = append(o.lines[matched[run.File]], run)
	}
	return o.lines
}

// A named is a symbol, with its name as a source would write it.
type named struct {
	*objfile.Symbol
	qualified string // "ns::Box::get"
	spelling  string // with its parameters; "" unless the symbol is mangled
	isInner   bool   // a static variable of a function
	isClone   bool   // a part or a variant of a function, such as f.cold
}

func nameOf(s *objfile.Symbol, inAssembly bool) named {
	n := named{Symbol: s, qualified: s.Name}
	if inAssembly {
		return n
	}
	plain, suffix, hasSuffix := strings.Cut(s.Name, ".")
	isData := s.Type == elf.STT_OBJECT || s.Type == elf.STT_TLS
	n.qualified, n.isClone = plain, hasSuffix && !isData
	switch {
	case strings.HasPrefix(plain, "_Z"):
		n.spelling = objfile.SourceSpelling(plain)
		n.qualified = objfile.SourceSpelling(plain, demangle.NoParams, demangle.NoTemplateParams)
		n.qualified = strings.NewReplacer("(anonymous namespace)::", "", "[abi:cxx11]", "").Replace(n.qualified)
		n.isInner = isData && strings.HasPrefix(plain, "_ZZ")
	case hasSuffix && isData:
		n.isInner = true
		if suffix != "" && (suffix[0] < '0' || suffix[0] > '9') { // gcc writes count.0, and clang f.count
			n.qualified, _, _ = strings.Cut(suffix, ".")
		}
	}
	return n
}

// wordOf gives the word by which a qualified name is written: Box for ns::Box::~Box.
func wordOf(qualified string) string {
	if before, after, found := strings.Cut(qualified, "operator"); found && (before == "" || strings.HasSuffix(before, "::")) &&
		after != "" && strings.ContainsAny(after[:1], ` +-*/%^&|~!=<>,(["`) {
		return "operator"
	}
	return strings.TrimPrefix(qualified[strings.LastIndexByte(qualified, ':')+1:], "~")
}

// called lists the symbols that a source would write as a word.
func (p pair) called(word string) []named {
	if p.names == nil {
		p.names = map[string][]named{}
		symbols := p.file().Symbols(p.file().SymbolTable())
		for i := range symbols {
			s := &symbols[i]
			// A vtable, a thunk or a guard variable is named after something else.
			isMade := strings.HasPrefix(s.Name, "_ZT") || strings.HasPrefix(s.Name, "_ZG")
			if s.Name != "" && s.Type != elf.STT_FILE && s.Type != elf.STT_SECTION && !isMade {
				n := nameOf(s, p.isAssembly())
				p.names[wordOf(n.qualified)] = append(p.names[wordOf(n.qualified)], n)
			}
		}
	}
	return only(p.names[word], func(n named) bool { return p.mayName(n.Symbol) })
}

// mayName is false for another source's local symbol, in an object that ld -r made of several. A symbol table gives
// each source's local symbols after one that names that source.
func (p pair) mayName(s *objfile.Symbol) bool {
	if s.Bind != elf.STB_LOCAL || len(p.sources) < 2 || !p.isCompiled() || p.isAssembly() {
		return true
	}
	var last string
	isNamed := false
	for _, each := range p.file().Symbols(p.file().SymbolTable()) {
		if each.Type == elf.STT_FILE {
			isNamed = isNamed || path.Base(each.Name) == path.Base(p.text.Name)
			if each.Index < s.Index {
				last = each.Name
			}
		}
	}
	return !isNamed || path.Base(last) == path.Base(p.text.Name) // a source that another includes has no such symbol
}

// extent gives a symbol's bytes. A label without a size reaches to the next.
func (o *object) extent(s *objfile.Symbol) part {
	if s.Section == 0 {
		return part{}
	}
	end := s.Value + s.Size
	if s.Size == 0 {
		end = o.file().Section(s.Section).Size
		for _, label := range o.file().Labels(s.Section) {
			if label.Value > s.Value {
				end = min(end, label.Value)
			}
		}
	}
	return part{s.Section, listing.Span{Start: s.Value, End: max(end, s.Value)}}
}

func (o *object) relocationsIn(parts []part) (all []objfile.Relocation) {
	for _, p := range parts {
		all = append(all, o.file().RelocationsBetween(p.section, p.Start, p.End)...)
	}
	return all
}

// target gives the function or variable that a relocation refers to, or nil. An assembler refers to a local one
// by its section and an addend.
func (o *object) target(r *objfile.Relocation) *objfile.Symbol {
	f := o.file()
	s := f.SymbolOf(r)
	if s == nil || s.Type != elf.STT_SECTION {
		return s
	}
	key := [2]int{r.Table, r.Index}
	if found, known := o.targets[key]; known || len(f.Labels(s.Section)) == 0 {
		return found
	}
	offset, kind := uint64(r.Addend), f.RelocationName(r.Type)
	if patched := f.Section(r.Target); patched.IsCode() && (strings.HasSuffix(kind, "_PC32") || strings.HasSuffix(kind, "_PLT32")) {
		// The addend also allows for the distance from the field to the end of its instruction.
		for _, in := range f.Instructions(patched, listing.Span{Start: r.Place, End: r.Place + 1}) {
			offset += in.End() - patched.Address - r.Place
		}
	}
	if o.targets == nil {
		o.targets = map[[2]int]*objfile.Symbol{}
	}
	o.targets[key] = f.SymbolAt(s.Section, offset)
	return o.targets[key]
}

// referents gives the index of each symbol that some code refers to. A call within a section has no relocation.
func (o *object) referents(parts []part) map[int]bool {
	f, found := o.file(), map[int]bool{}
	for _, r := range o.relocationsIn(parts) {
		if s := o.target(&r); s != nil {
			found[s.Index] = true
		}
	}
	for _, p := range parts {
		for _, in := range f.Instructions(f.Section(p.section), p.Span) {
			if in.Refers == disasm.Nowhere || len(f.RelocationsBetween(p.section, in.Address, in.End())) > 0 {
				continue
			}
			if s := f.SymbolAt(p.section, in.Target); s != nil && s.Value == in.Target {
				found[s.Index] = true
			}
		}
	}
	return found
}

package homework

import (
	"debug/elf"
	"math"
	"slices"
	"strings"

	"glasslink/internal/disasm"
	"glasslink/internal/lang"
	"glasslink/internal/objfile"
	"glasslink/internal/selection"
	"glasslink/linker/record"
)

// relocationForm asks for the arithmetic of one relocation of a link.
type relocationForm struct {
	link, file, section, symbol string
	nth                         int
	ask                         []quantity
}

func readRelocation(t *table, _ *Exercise) form {
	if !t.has("link") && !t.has("file") && slices.ContainsFunc(append([]quantity{"type"}, quantities...), func(q quantity) bool { return t.has(string(q)) }) {
		return readGivenRelocation(t)
	}
	f := &relocationForm{t.word("link", ""), t.word("file", ""), t.word("section", ".text"), t.word("symbol", ""), int(t.integer("nth", 1, 1, 1000)), readQuantities(t)}
	t.require("link", "file", "symbol")
	if len(f.ask) == 0 {
		f.ask = results
	}
	return f
}

func (f *relocationForm) pose(g *Grader, s *Sheet) error {
	t, err := g.mustPlace(s, f.link)
	if err != nil {
		return err
	}
	ref, chosen, err := f.find(s, t)
	if err != nil {
		return err
	}
	s.Line = f.link
	s.Task = Say(lang.M("%s refers to %s from its section %s. Work out what the linker does with this relocation entry.",
		"%s 在它的 %[3]s 节中引用了 %[2]s。请算出链接器如何处理这个重定位条目。"), f.file, f.symbol, f.section)
	if worksBackwards(f.ask) {
		s.Line, s.Object = "", f.file // an option such as -Tdata would give the answer away
		s.Task = Say(lang.M("%s refers to %s from its section %s, and has been linked. Work back from what is given.",
			"%s 在它的 %[3]s 节中引用了 %[2]s，并且已经链接完毕。请根据已知条件反推。"), f.file, f.symbol, f.section)
	}
	return ref.pose(s, []quantity{entryOffset, entryAddend, sectionAddress, symbolAddress}, f.ask, Show{f.link, "relocate", chosen})
}

func (f *relocationForm) find(s *Sheet, t *trial) (ref reference, chosen selection.Selection, err error) {
	r := t.record()
	id, err := s.object(r, f.file)
	if err != nil {
		return ref, chosen, err
	}
	file := r.Files[id]
	object := readSymbolTable(file.Data, nil)
	input := object.SectionNamed(f.section)
	if input == nil || file.Sections[input.Index] == record.None {
		return ref, chosen, s.mistake("section", msgNoSection, f.file, f.section)
	}
	named, err := object.lookUp(s, "symbol", f.symbol)
	if err != nil {
		return ref, chosen, err
	}
	var names []string
	section, met := r.Sections[file.Sections[input.Index]], 0
	for index, rel := range r.Relocations(file.Sections[input.Index]) {
		if rel.Symbol == record.None {
			continue
		}
		start, end, inCode := instructionAround(object.File, input, rel.Offset)
		ref = reference{Relocation: rel, section: section.Address, wordSize: int(object.WordSize()), symbolName: f.symbol, fileName: f.file, sectionName: f.section}
		name, static := symbolName(r, rel.Symbol), ref.staticBehind(r, object.File, max(end, rel.Offset)-rel.Offset)
		isStatic := named != nil && static != nil && named.Section == static.Section && named.Value == static.Value && named.Bind == elf.STB_LOCAL && named.Type != elf.STT_SECTION
		if name == f.symbol || isStatic || named != nil && file.Symbols[named.Index] == rel.Symbol {
			met++
		}
		if static != nil {
			name = static.Name + " (" + name + ")"
		}
		names = append(names, name)
		if met < f.nth {
			continue
		}
		if rel.Outcome != record.Applied || rel.Rewrite != record.NotRewritten || rel.Dynamic != "" || rel.Width == 0 || rel.Place != section.Address+rel.Offset {
			return ref, chosen, s.mistake("symbol", lang.M("the linker does not simply fill in this reference: it rewrites the instruction, or leaves the value to the loader",
				"链接器并不是简单地填写这个引用：它改写了指令，或把该值留给了加载器"))
		}
		if target := r.Symbols[rel.Symbol]; target.Type == elf.STT_SECTION && target.Section != record.None {
			ref.against = &r.Sections[target.Section]
		}
		if isStatic {
			ref.static = named
		}
		if inCode && section.Fate == record.Copied {
			ref.lead, ref.instruction = rel.Offset-start, t.link.Output[section.Offset+start:section.Offset+end]
		}
		return ref, selection.Selection{Kind: selection.Relocation, File: file.Name, Section: input.Index, Index: index}, nil
	}
	if met == 0 && named != nil && named.Bind == elf.STB_LOCAL && named.Section == input.Index && named.Type == elf.STT_FUNC {
		return ref, chosen, s.mistake("symbol", lang.M("%s has no entry for %s: the assembler itself works out the distance to a static function in the same section. Compile with -ffunction-sections to leave it to the linker",
			"%s 中没有针对 %s 的条目：到同一节中 static 函数的距离由汇编器自己算出。用 -ffunction-sections 编译，就会把它留给链接器"), f.section, f.symbol)
	}
	return ref, chosen, s.mistake("symbol", lang.M("%s has no reference number %d to %s; its references are to: %s", "%s 中没有第 %d 个对 %s 的引用；它引用的是：%s"),
		f.section, f.nth, f.symbol, strings.Join(names, ", "))
}

// staticBehind returns the static variable or function that an entry really refers to, when it names a
// section symbol, or nil. The assembler writes such an entry for any local symbol, and adds the symbol's
// offset to the addend. rest is the distance from the field to the end of its instruction.
func (ref reference) staticBehind(r *record.Record, object *objfile.File, rest uint64) *objfile.Symbol {
	target := r.Symbols[ref.Symbol]
	if target.Type != elf.STT_SECTION || target.Section == record.None {
		return nil
	}
	offset := ref.Addend
	if ref.isRelative() {
		offset += int64(rest) // the processor counts from the next instruction
	}
	// The nearest symbol is taken, because the target may lie outside it: a[i - 1] points before its array,
	// and a loop's limit just past it.
	var nearest *objfile.Symbol
	least := int64(math.MaxInt64)
	for _, label := range object.Labels(r.Sections[target.Section].Index) {
		first, last := int64(label.Value), int64(label.Value+max(label.Size, 1)-1)
		if distance := max(first-offset, offset-last, 0); label.Bind == elf.STB_LOCAL && distance <= least {
			nearest, least = &label, distance
		}
	}
	return nearest
}

var msgNoSection = lang.M("%s has no section %s", "%s 中没有节 %s")

// symbolName names a section's own symbol after the section, as readelf does.
func symbolName(r *record.Record, id record.SymbolID) string {
	symbol := r.Symbols[id]
	if symbol.Type == elf.STT_SECTION && symbol.Section != record.None {
		return r.Sections[symbol.Section].Name
	}
	return symbol.Name
}

// instructionAround finds the instruction that covers an offset, decoding from its function's start.
func instructionAround(object *objfile.File, section *objfile.Section, offset uint64) (start, end uint64, ok bool) {
	if label := object.LabelBefore(section.Index, offset); label != nil {
		end = label.Value
	}
	for section.IsCode() && end < uint64(len(section.Data)) {
		start, end = end, disasm.Decode(section.Data[end:], end, 8*int(object.WordSize())).End()
		if end > offset {
			return start, end, true
		}
	}
	return 0, 0, false
}

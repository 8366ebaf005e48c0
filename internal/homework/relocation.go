package homework

import (
	"bytes"
	"cmp"
	"debug/elf"
	"slices"
	"strings"

	"glasslink/internal/disasm"
	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/objfile"
	"glasslink/internal/selection"
	"glasslink/linker/record"
)

// relocationForm asks for the arithmetic of one relocation.
type relocationForm struct {
	link, file, section, symbol string
	nth                         int
	ask                         []string
}

func readRelocation(t *table, _ *Exercise) form {
	f := &relocationForm{t.word("link", ""), t.word("file", ""), t.word("section", ".text"), t.word("symbol", ""), int(t.integer("nth", 1, 1, 1000)), t.words("ask")}
	t.require("link", "file", "symbol")
	if len(f.ask) == 0 {
		f.ask = []string{"place", "value", "bytes"}
	}
	for _, what := range f.ask {
		t.oneOf("ask", what, "place", "value", "bytes")
	}
	return f
}

// A reference is a relocation, and what a student could confuse its terms with.
type reference struct {
	record.Relocation
	section     uint64 // the input section's address
	instruction []byte // after relocation; nil in data
	lead        uint64 // bytes of the instruction before the field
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
	ref.give(s, f)
	for _, what := range f.ask {
		label, key, judge := Say(lang.M("Address of the reference", "引用的地址")), display.Hex(ref.Place), ref.judgePlace
		blank := Blank{ID: s.blankID(what), Example: "0x…"}
		switch what {
		case "value":
			label, key, judge = Say(lang.M("Value written there", "写入该处的值")), display.Hex(objfile.SignExtend(ref.Value, uint64(ref.Width))), ref.judgeValue
		case "bytes":
			label, key, judge = Say(lang.M("Its bytes, in the order of memory", "按内存顺序排列的字节")), display.HexBytes(littleEndian(ref.Value, ref.Width)), ref.judgeBytes
			blank.Example = strings.TrimSpace(strings.Repeat("xx ", ref.Width))
		}
		blank.Key = key
		s.ask(label, blank, func(_ *Grader, answer string) Verdict {
			return judge(answer).showing(Show{f.link, "relocate", chosen})
		})
	}
	return nil
}

func (f *relocationForm) find(s *Sheet, t *trial) (ref reference, chosen selection.Selection, err error) {
	r := t.record()
	id, err := s.object(r, f.file)
	if err != nil {
		return ref, chosen, err
	}
	file := r.Files[id]
	object := objfile.Read(file.Data)
	input := object.SectionNamed(f.section)
	if input == nil || file.Sections[input.Index] == record.None {
		return ref, chosen, s.mistake("section", msgNoSection, f.file, f.section)
	}
	var names []string
	section, met := r.Sections[file.Sections[input.Index]], 0
	for index, rel := range r.Relocations(file.Sections[input.Index]) {
		if rel.Symbol == record.None {
			continue
		}
		name := symbolName(r, rel.Symbol)
		if names = append(names, name); name == f.symbol {
			met++
		}
		if met < f.nth {
			continue
		}
		if rel.Outcome != record.Applied || rel.Rewrite != record.NotRewritten || rel.Dynamic != "" || rel.Width == 0 {
			return ref, chosen, s.mistake("symbol", lang.M("the linker does not simply fill in this reference: it rewrites the instruction, or leaves the value to the loader",
				"链接器并不是简单地填写这个引用：它改写了指令，或把该值留给了加载器"))
		}
		ref = reference{Relocation: rel, section: section.Address}
		if start, end, ok := instructionAround(object, input, rel.Offset); ok && section.Fate == record.Copied {
			ref.lead, ref.instruction = rel.Offset-start, t.link.Output[section.Offset+start:section.Offset+end]
		}
		return ref, selection.Selection{Kind: selection.Relocation, File: file.Name, Section: input.Index, Index: index}, nil
	}
	return ref, chosen, s.mistake("symbol", lang.M("%s has no reference number %d to %s; its references are to: %s", "%s 中没有第 %d 个对 %s 的引用；它引用的是：%s"),
		f.section, f.nth, f.symbol, strings.Join(names, ", "))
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
		if start, end = end, disasm.Decode(section.Data[end:], end, 8*int(object.WordSize())).End(); end > offset {
			return start, end, true
		}
	}
	return 0, 0, false
}

// give lists the entry, and every term but the one that the student must find.
func (ref reference) give(s *Sheet, f *relocationForm) {
	s.give(Say(lang.M("Type", "类型")), "%s", ref.TypeName)
	s.give(Say(lang.M("Offset", "偏移量")), "%#x", ref.Offset)
	if ref.AddendInBytes {
		s.give(Say(lang.M("Bytes at that offset in %s", "%s 中该偏移处的字节"), f.file), "% x", ref.Before)
	} else {
		s.give(Say(lang.M("Addend", "加数")), "%#x", ref.Addend)
	}
	s.give(Say(lang.M("Address of %s's %s", "%s 的 %s 的地址"), f.file, f.section), "%#x", ref.section)
	names := map[string]*Phrase{
		"S":   Say(msgAddressOf, f.symbol),
		"L":   Say(lang.M("Address that calls to %s go to", "对 %s 的调用所去往的地址"), f.symbol),
		"GOT": Say(msgAddressOf, "GOT"),
		"G":   Say(lang.M("Offset of %s's slot from the GOT", "%s 的表项相对于 GOT 的偏移"), f.symbol),
	}
	for _, term := range ref.Terms {
		if term.Name != "A" && term.Name != "P" {
			s.give(cmp.Or(names[term.Name], verbatim(term.Name)), "%#x", term.Value)
		}
	}
}

var msgAddressOf = lang.M("Address of %s", "%s 的地址")

func (ref reference) judgePlace(answer string) Verdict {
	is := func(n uint64) bool { return isNumber(answer, n, 8) }
	switch {
	case is(ref.Place):
		return right
	case readings(answer) == nil:
		return slip("form", msgWriteNumber)
	case is(ref.Place - ref.lead):
		return slip("instruction-address", msgInstructionAddress)
	case is(ref.Offset):
		return slip("offset-for-address", msgOffsetForAddress)
	case is(ref.Place + uint64(ref.Width)):
		return slip("end-for-start", lang.M("That is where the field ends. The reference's address is that of its first byte.", "那是该字段结束的位置。引用的地址是它第一个字节的地址。"))
	}
	return slip("place", lang.M("The reference lies at its section's address plus the entry's offset.", "引用的地址等于所在节的地址加上条目中的偏移量。"))
}

var (
	msgWriteNumber        = lang.M("Write a number, such as 0x1c or 28.", "请写一个数，例如 0x1c 或 28。")
	msgInstructionAddress = lang.M("You took the instruction's address for the reference's. The field that the linker fills in begins after the opcode.", "你把指令的地址当成了引用的地址。链接器要填写的字段在操作码之后。")
	msgOffsetForAddress   = lang.M("The entry's offset counts from the start of its section. Add the section's address to it.", "条目中的偏移量是从节的开头算起的，还要加上节的地址。")
	msgByteOrder          = lang.M("The right bytes, in the wrong order: x86 stores a number's lowest byte first.", "字节都对，但顺序反了：x86 先存放数的最低字节（小端法）。")
	msgNeedsHexMark       = lang.M("Two digits alone are read as decimal. Write 0x before a hexadecimal number.", "单独的两位数字按十进制理解。十六进制数前面请写 0x。")
)

func (ref reference) judgeValue(answer string) Verdict {
	data, isBytes := readBytes(answer)
	isList := isBytes && len(data) == ref.Width && len(data) > 1 && strings.ContainsAny(Narrow(answer), ` ,\`)
	switch {
	case isList && len(strings.Fields(answer)) != 2:
		return ref.judgeBytes(answer)
	case readings(answer) == nil:
		return slip("form", msgWriteNumber)
	case !isNumber(answer, ref.Value, ref.Width) && isNumber(answer+"h", ref.Value, ref.Width):
		return slip("hex-without-0x", msgNeedsHexMark)
	}
	return ref.diagnose(func(n uint64) bool { return isNumber(answer, n, ref.Width) })
}

func (ref reference) judgeBytes(answer string) Verdict {
	data, _ := readBytes(answer)
	if len(data) == len(ref.instruction) && len(data) >= int(ref.lead)+ref.Width && bytes.HasPrefix(data, ref.instruction[:ref.lead]) &&
		bytes.HasSuffix(data, ref.instruction[int(ref.lead)+ref.Width:]) {
		data = data[ref.lead:][:ref.Width] // the whole instruction will do
	}
	if len(data) != ref.Width {
		return slip("form", lang.M("Write all %d bytes, each as two hexadecimal digits, the one at the lowest address first.", "请写出全部 %d 个字节，每个字节两位十六进制数，低地址的在前。"), ref.Width)
	}
	return ref.diagnose(func(n uint64) bool { return bytes.Equal(data, littleEndian(n, ref.Width)) })
}

// diagnose makes each common mistake in turn, and sees whether the student got the same number.
func (ref reference) diagnose(is func(uint64) bool) Verdict {
	value, addend, reversed := ref.Value, uint64(ref.Addend), uint64(0)
	for _, b := range littleEndian(value, ref.Width) {
		reversed = reversed<<8 | uint64(b)
	}
	relative := slices.ContainsFunc(ref.Terms, func(term record.Term) bool { return term.Name == "P" })
	switch {
	case is(value):
		return right
	case is(reversed):
		return slip("byte-order", msgByteOrder)
	case is(value-addend) && ref.AddendInBytes:
		return slip("no-addend", lang.M("You left out the addend. A REL entry has no field for it: it is the number that the bytes hold before linking.", "你漏掉了加数。REL 条目没有加数字段：加数就是链接之前那几个字节中保存的数。"))
	case is(value - addend):
		return slip("no-addend", lang.M("You left out the addend.", "你漏掉了加数。"))
	case is(value - 2*addend):
		return slip("addend-subtracted", lang.M("You subtracted the addend. It is always added, and carries its own sign.", "你减去了加数。加数总是被加上，它自己带有正负号。"))
	case relative && is(value+ref.lead):
		return slip("instruction-address", msgInstructionAddress)
	case relative && is(value+ref.section):
		return slip("offset-for-address", msgOffsetForAddress)
	case relative && (is(value+ref.Place) || is(value+ref.Place-addend)):
		return slip("absolute-for-relative", lang.M("%s is PC-relative: the field holds a distance, so the reference's own address is subtracted.", "%s 是 PC 相对的：字段中保存的是距离，所以要减去引用自身的地址。"), ref.TypeName)
	case relative && (is(-value) || is(2*addend-value)):
		return slip("backwards", lang.M("You subtracted the wrong way round. The distance is the target less the reference.", "减法的方向反了。距离等于目标减去引用。"))
	case !relative && (is(value-ref.Place) || is(value-ref.Place-4)):
		return slip("relative-for-absolute", lang.M("%s is not PC-relative: where the reference lies does not enter into it.", "%s 不是 PC 相对的：引用所在的位置与结果无关。"), ref.TypeName)
	}
	return slip("formula", lang.M("The formula of %s is %s. S or L is where the symbol is, A the addend and P the reference's address.",
		"%s 的公式是 %s。其中 S 或 L 是符号所在的地址，A 是加数，P 是引用的地址。"), ref.TypeName, ref.formula())
}

func (ref reference) formula() (formula string) {
	for _, term := range ref.Terms {
		if term.Subtract {
			formula += " − " + term.Name
		} else {
			formula += " + " + term.Name
		}
	}
	return strings.TrimPrefix(formula, " + ")
}

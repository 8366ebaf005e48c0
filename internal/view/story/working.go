package story

import (
	"debug/elf"
	"fmt"
	"slices"
	"strings"

	"glasslink/internal/disasm"
	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/objfile"
	"glasslink/internal/view/listing"
	"glasslink/linker/record"
)

// Working is one relocation, worked as a student would work it on paper.
type Working struct {
	record.Relocation
	Section record.SectionID
	// Formula is in the psABI's letters, Book in the textbook's notation, and Numbers has the values put in.
	Formula, Book, Numbers string
	Operands               []Operand
	Result                 string
	// Storing says how the result became bytes. It is empty if none were written.
	Storing Phrase
	// Old and New are the instructions, or the data, around the place.
	Old, New []Line
	Notes    []Phrase
}

// Operand is one term of a formula, explained.
type Operand struct {
	Name, Value string
	Meaning     Phrase
}

// Line is an instruction, or some data, that a relocation touches.
type Line struct {
	Address uint64
	Bytes   []byte
	// Patched is the part of Bytes that the relocation covers.
	Patched listing.Span
	Text    string
}

// RelocationsOf is the record's Relocations, remembered for the length of one drawing.
func (s *Story) RelocationsOf(id record.SectionID) []record.Relocation {
	relocations, done := s.relocations[id]
	if !done && s.Relocations != nil {
		relocations = s.Relocations(id)
		s.relocations[id] = relocations
	}
	return relocations
}

// IsBookkeeping reports whether a section only describes code, as debugging information and .eh_frame do.
func IsBookkeeping(section *record.Section) bool {
	return !IsLoaded(section.Flags) || section.Name == ".eh_frame"
}

// Signed writes a value of a formula, as a negative number if it is one.
func Signed(value uint64) string { return display.Hex(int64(value)) }

// summand is Signed, in brackets if it is negative.
func summand(value uint64) string {
	if int64(value) < 0 {
		return "(" + Signed(value) + ")"
	}
	return Signed(value)
}

// unknown stands for a value that depends on an undefined symbol.
const unknown = "?"

// WasWritten reports whether the linker put a value into the place.
func WasWritten(r *record.Relocation) bool {
	return r.Outcome == record.Applied || r.Outcome == record.Tombstone
}

// Work works one of a section's relocations.
func (s *Story) Work(id record.SectionID, index int) Working {
	w := Working{Relocation: s.RelocationsOf(id)[index], Section: id}
	holder := s.quote(&w)
	var letters, book, numbers []string
	for i, term := range w.Terms {
		shown, value := Signed(term.Value), summand(term.Value)
		if w.Outcome == record.Unresolved && strings.Contains("S L G Z", term.Name) {
			shown, value = unknown, unknown
		}
		w.Operands = append(w.Operands, Operand{term.Name, shown, s.operand(&w, term, holder)})
		sign := ""
		if term.Subtract {
			sign = "- "
		} else if i > 0 {
			sign = "+ "
		}
		letters, book, numbers = append(letters, sign+term.Name), append(book, sign+s.bookTerm(&w, term.Name)), append(numbers, sign+value)
	}
	w.Formula, w.Book, w.Numbers = strings.Join(letters, " "), display.Printable(strings.Join(book, " ")), strings.Join(numbers, " ")
	if w.Outcome == record.Unresolved {
		w.Result = unknown
	} else {
		w.Result = Signed(w.Value)
	}
	if WasWritten(&w.Relocation) && w.Width > 0 {
		w.Storing = storing(&w.Relocation)
	}
	w.Notes = s.notes(&w, holder)
	return w
}

var (
	msgStored         = lang.M("As %d bytes, lowest first (little-endian), %s is %s.", "用 %d 个字节、低位在前（小端法）表示，%s 就是 %s。")
	msgStoredNegative = lang.M("In two's complement of %d bytes, %s is %s; lowest byte first (little-endian), that is %s.", "用 %d 字节的补码表示，%s 是 %s；低位在前（小端法）就是 %s。")
	msgStoredLowBits  = lang.M("The field keeps only the low %d bits of %s, which are %s; lowest byte first (little-endian), that is %s.", "这个字段只保留低 %d 位：%s 的这些位是 %s；低位在前（小端法）就是 %s。")
)

// Field is the bytes that a relocation's value is stored as.
func Field(r *record.Relocation) []byte {
	field := make([]byte, r.Width)
	for i := range field {
		field[i] = byte(r.Value >> (8 * i))
	}
	return field
}

func storing(r *record.Relocation) Phrase {
	bytes := Code(display.HexBytes(Field(r)))
	low := r.Value & (^uint64(0) >> (64 - 8*r.Width))
	switch {
	case r.Width > 0 && low != r.Value && int64(r.Value)>>(8*r.Width-1) != -1: // as in 16-bit code at the top of memory
		return Say(msgStoredLowBits, 8*r.Width, Code(Signed(r.Value)), Hex(low), bytes)
	case int64(r.Value) < 0:
		return Say(msgStoredNegative, r.Width, Code(Signed(r.Value)), Hex(low), bytes)
	}
	return Say(msgStored, r.Width, Hex(r.Value), bytes)
}

// bookTerm writes a term as the textbook's chapter on linking would.
func (s *Story) bookTerm(w *Working, name string) string {
	symbol := s.Text(w.Symbol)
	switch name {
	case "S":
		return "ADDR(" + symbol + ")"
	case "A":
		return "r.addend"
	case "P":
		return "refaddr"
	case "L":
		return "ADDR(" + symbol + "@plt)"
	case "GOT":
		return "ADDR(GOT)"
	case "Z":
		return "SIZE(" + symbol + ")"
	}
	return name
}

var (
	msgTermS        = lang.M("the address of %s", "%s 的地址")
	msgTermSIn      = lang.M("the address of %s, defined in %s", "%s 的地址，它在 %s 中定义")
	msgTermAssigned = lang.M("the value of %s, from %s", "%s 的值，来自 %s")
	msgTermSection  = lang.M("the address of %s; the addend says how far into it", "%s 的地址；加数给出节内的位置")
	msgTermReached  = lang.M("the address of %s; the target is %s into it, which is the addend plus the %d bytes from P to the next instruction", "%s 的地址；目标在节内的偏移是 %s，即加数再加上从 P 到下一条指令的 %d 个字节")
	msgTermMerged   = lang.M("chosen so that S + A is where this piece of %s went when it was merged", "它的取值使 S + A 等于 %s 中这一项合并之后的地址")
	msgTermAbsent   = lang.M("0, since nothing defines the weak symbol %s", "0，因为没有文件定义弱符号 %s")
	msgTermThread   = lang.M("where %s lies in the template that each thread's block is copied from", "%s 在模板中的位置；每个线程的存储块都从这个模板复制而来")
	msgTermA        = lang.M("the addend, from the entry", "加数，来自重定位条目")
	msgTermAInside  = lang.M("the addend, read from the bytes to be patched: a REL entry has no field for it", "加数，从待修改的字节中读出：REL 条目没有加数字段")
	msgTermAMoved   = lang.M("the addend that suits the rewritten instruction", "适合改写后的指令的加数")
	msgTermP        = lang.M("the address of the bytes to be patched: %s", "待修改字节的地址：%s")
	msgTermPMoved   = lang.M("the address that the bytes to be patched have in the output", "待修改的字节在输出中的地址")
	msgTermL        = lang.M("the address of the PLT entry for %s", "%s 的 PLT 条目的地址")
	msgTermG        = lang.M("the offset from GOT to the slot for %s", "从 GOT 到 %s 的条目的偏移")
	msgTermZ        = lang.M("the size of %s", "%s 的大小")
	plainTerms      = map[string]lang.Message{
		"GOT": lang.M("the address of the global offset table", "全局偏移量表的地址"),
		"TP":  lang.M("where the thread pointer points: the end of the thread-local block", "线程指针所指的位置：线程局部存储块的末尾"),
		"TLS": lang.M("the start of the thread-local block", "线程局部存储块的起点"),
	}
)

func (s *Story) operand(w *Working, term record.Term, holder disasm.Instruction) Phrase {
	switch section := &s.Sections[w.Section]; term.Name {
	case "S":
		return s.symbolOperand(w, term.Value, holder)
	case "A":
		if int64(term.Value) != w.Addend {
			return Say(msgTermAMoved)
		} else if w.AddendInBytes {
			return Say(msgTermAInside)
		}
		return Say(msgTermA)
	case "P":
		if term.Value != section.Address+w.Offset {
			return Say(msgTermPMoved)
		}
		return Say(msgTermP, Code(fmt.Sprintf("refaddr = ADDR(%s) + r.offset = %#x + %#x", objfile.Demangle(section.Name), section.Address, w.Offset)))
	case "L":
		return Say(msgTermL, w.Symbol)
	case "G":
		return Say(msgTermG, w.Symbol)
	case "Z":
		return Say(msgTermZ, w.Symbol)
	}
	return Say(plainTerms[term.Name])
}

func (s *Story) symbolOperand(w *Working, value uint64, holder disasm.Instruction) Phrase {
	id := w.Symbol
	if id == record.None {
		return Say(msgTermS, id)
	}
	switch symbol, definition := &s.Symbols[id], s.Definition(id); {
	case symbol.State == record.WeakUndefined && value == 0:
		return Say(msgTermAbsent, id)
	case symbol.Type == elf.STT_TLS:
		return Say(msgTermThread, id)
	case symbol.PLT != 0 && value == symbol.PLT:
		return Say(msgTermL, id)
	case symbol.Type == elf.STT_SECTION && symbol.Section != record.None:
		if s.Sections[symbol.Section].Fate == record.Merged {
			return Say(msgTermMerged, symbol.Section)
		}
		return sectionOperand(w, symbol.Section, holder)
	case s.IsAssignedByUser(id):
		return Say(msgTermAssigned, id, symbol.Statement)
	case definition != nil && definition.File != record.None && !symbol.Copied:
		return Say(msgTermSIn, id, definition.File)
	}
	return Say(msgTermS, id)
}

// sectionOperand explains an S that is the start of a section. The addend of a PC-relative entry also makes up
// for where the distance is measured from, so it is not by itself the target's offset.
func sectionOperand(w *Working, section record.SectionID, holder disasm.Instruction) Phrase {
	switch {
	case reachesByField(w, holder):
		rest := holder.End() - w.Place
		return Say(msgTermReached, section, Code(Signed(uint64(w.Addend)+rest)), rest)
	case isRelative(w):
		return Say(msgTermS, section)
	}
	return Say(msgTermSection, section)
}

// isRelative reports whether a formula measures from the place.
func isRelative(w *Working) bool {
	return slices.ContainsFunc(w.Terms, func(t record.Term) bool { return t.Name == "P" })
}

// quote fills in Old and New, and returns the new instruction that holds the field, if there is one.
func (s *Story) quote(w *Working) disasm.Instruction {
	section := &s.Sections[w.Section]
	f := s.Open(section.File)
	input := f.Section(section.Index)
	patched := listing.Span{Start: w.Start, End: w.Start + uint64(len(w.Before))}
	changed := len(w.After) == len(w.Before) && (WasWritten(&w.Relocation) || w.Outcome == record.Deferred)
	var old []disasm.Instruction
	if input.IsCode() {
		old = f.Instructions(input, patched)
	}
	if field := (listing.Span{Start: w.Offset, End: w.Offset + uint64(w.Width)}); field == patched && !listing.IsOperand(input, old, field) {
		old = nil
	}
	if len(old) == 0 || old[len(old)-1].End()-input.Address < patched.End {
		whole := listing.Span{End: uint64(len(w.Before))}
		if whole.End > 0 {
			w.Old = []Line{{Address: w.Start, Bytes: w.Before, Patched: whole}}
		}
		if whole.End > 0 && changed {
			w.New = []Line{{Address: w.Place, Bytes: w.After, Patched: whole}}
		}
		return disasm.Instruction{}
	}
	for _, in := range old {
		w.Old = append(w.Old, line(in, in.Address-input.Address, patched, f.Text(input, in)))
	}
	if !changed {
		return disasm.Instruction{}
	}
	start, end := old[0].Address-input.Address, old[len(old)-1].End()-input.Address
	code := slices.Clone(input.Data[start:end])
	copy(code[w.Start-start:], w.After)
	if output := s.Link.Output.Data; section.Offset+end <= uint64(len(output)) && s.Outputs[section.Output].FileSize > 0 {
		code = output[section.Offset+start : section.Offset+end] // with the instruction's other relocations, if it has any
	}
	var holder disasm.Instruction
	for at := start; at < end; {
		in := disasm.Decode(code[at-start:], section.Address+at, f.Bits())
		w.New = append(w.New, line(in, at, patched, display.Printable(in.Text(func(target uint64) string { return s.targetName(w.Symbol, target) }))))
		if in.Address <= w.Place && w.Place < in.End() {
			holder = in
		}
		at += uint64(len(in.Bytes))
	}
	return holder
}

func line(in disasm.Instruction, offset uint64, patched listing.Span, text string) Line {
	return Line{in.Address, in.Bytes, listing.Span{Start: max(patched.Start, offset) - offset, End: max(patched.End, offset) - offset}, text}
}

// targetName names an address that a relocated instruction refers to.
func (s *Story) targetName(id record.SymbolID, target uint64) string {
	if id != record.None && target != 0 {
		switch symbol := &s.Symbols[id]; {
		case target == symbol.PLT:
			return s.Text(id) + "@plt"
		case target == symbol.GOT:
			return s.Text(id) + "@got"
		case target == symbol.Address && symbol.Type != elf.STT_SECTION:
			return s.Text(id)
		}
	}
	return s.Output().NameOfAddress(target)
}

// reachesByField reports whether the relocated field is the instruction's relative operand.
func reachesByField(w *Working, in disasm.Instruction) bool {
	return in.Refers != disasm.Nowhere && w.Width > 0 && isRelative(w) &&
		uint32(in.Target) == uint32(in.End()+uint64(objfile.SignExtend(w.Value, uint64(w.Width))))
}

package homework

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"glasslink/internal/lang"
	"glasslink/internal/objfile"
	"glasslink/linker/record"
	"glasslink/linker/reloc"
)

// givenRelocationForm asks for the arithmetic of a relocation from the teacher's numbers, with no files.
type givenRelocationForm struct {
	ref        reference
	given, ask []quantity
}

// askableTypes are the types that an exercise may name: those whose formula is S + A or S + A - P.
// A call through the PLT is the same sum. They are in the order that an error message lists them.
var askableTypes = []string{
	"R_386_32", "R_386_PC32", "R_386_PLT32",
	"R_X86_64_32", "R_X86_64_32S", "R_X86_64_64", "R_X86_64_PC32", "R_X86_64_PC64", "R_X86_64_PLT32",
}

// A fieldType describes the field that a type of relocation writes.
type fieldType struct{ reloc.Type }

// read gives the number that a field's bits stand for.
func (field fieldType) read(bits uint64) uint64 {
	if field.Signed {
		return uint64(objfile.SignExtend(bits, uint64(field.Width)))
	}
	unused := 64 - 8*field.Width
	return bits << unused >> unused
}

func readGivenRelocation(t *table) form {
	f := &givenRelocationForm{ref: reference{symbolName: t.word("symbol", ""), sectionName: t.word("section", ".text"), wordSize: 8}, ask: readQuantities(t)}
	f.ref.TypeName = strings.ToUpper(t.word("type", ""))
	t.require("type")
	t.oneOf("type", f.ref.TypeName, askableTypes...)
	named, _ := reloc.Named(f.ref.TypeName)
	field := fieldType{named}
	f.ref.Width = field.Width
	if strings.HasPrefix(f.ref.TypeName, "R_386") {
		f.ref.AddendInBytes, f.ref.wordSize = true, 4
	}
	known := map[quantity]uint64{}
	for _, q := range quantities {
		if n, ok := f.readNumber(t, q, field); ok {
			known[q], f.given = n, append(f.given, q)
		}
	}
	if t.has(string(fieldValue)) || t.has(string(fieldBytes)) {
		t.require("ask")
	}
	if t.mistake == nil {
		f.solve(t, known, field)
	}
	return f
}

// readNumber takes a string too, since TOML has no way to write -0x4 or 0xffffffff81000000.
func (f *givenRelocationForm) readNumber(t *table, q quantity, field fieldType) (n uint64, ok bool) {
	key := string(q)
	written := value[any](t, key, nil, "")
	text, _ := written.(string)
	whole, ok := written.(int64)
	switch {
	case written == nil:
		return 0, false
	case q == fieldBytes:
		data, _ := readBytes(text)
		if len(data) != field.Width {
			t.fail(key, msgLooksLike, key, strconv.Quote(strings.TrimSpace(strings.Repeat("00 ", field.Width))))
		}
		for _, b := range slices.Backward(data) {
			n = n<<8 | uint64(b)
		}
		return field.read(n), true
	case ok:
		n = uint64(whole)
	default:
		digits, isNegative := strings.CutPrefix(Narrow(text), "-")
		var err error
		// A leading 0 would make it octal, where a teacher who copies 08048380 from a listing means hexadecimal.
		n, err = strconv.ParseUint(digits, 0, 64)
		if err != nil || len(digits) > 1 && digits[0] == '0' && digits[1] != 'x' && digits[1] != 'X' {
			t.fail(key, msgLooksLike, key, "0x1c")
		}
		whole = 0
		if isNegative {
			n, whole = -n, -1
		}
	}
	if whole < 0 && q != entryAddend && q != fieldValue {
		t.fail(key, lang.M("%s cannot be negative", "%s 不能是负数"), key)
	}
	if f.ref.wordSize == 4 && (int64(n) < math.MinInt32 || int64(n) > math.MaxUint32) {
		t.fail(key, lang.M("%s does not fit in the 32 bits of i386", "%s 超出了 i386 的 32 位"), key)
	}
	if q == fieldValue && n <= math.MaxUint32 {
		n = field.read(n) // 0xffffffcc is -0x34
	}
	if q == entryAddend && n <= math.MaxUint32 && field.Width == 4 {
		n = uint64(int32(n))
	}
	return n, true
}

// solve works out the numbers that the teacher left out, and sees that a linker would agree with them.
func (f *givenRelocationForm) solve(t *table, known map[quantity]uint64, field fieldType) {
	equations, ref := equationsOf(field.PCRelative), &f.ref
	solve(equations, known)
	for _, e := range equations {
		if difference, unknown := e.balance(known); unknown == nil && difference<<(64-8*ref.wordSize) != 0 {
			t.fail("type", lang.M("these numbers contradict each other: %s", "这些数互相矛盾：%s"),
				strings.Join(quantityNames(e.left), " + ")+" ≠ "+strings.Join(quantityNames(e.right), " + "))
		}
	}
	if len(f.ask) == 0 {
		f.ask = slices.DeleteFunc(slices.Clone(results), func(q quantity) bool {
			_, ok := known[q]
			return q == fieldPlace && (!ok || slices.Contains(f.given, q))
		})
	}
	needed := f.ask
	if slices.Contains(f.ask, symbolAddress) || slices.Contains(f.ask, entryAddend) { // the student works back from the value
		needed = append(slices.Clip(needed), fieldValue)
	}
	for _, q := range needed {
		if _, ok := known[q]; !ok {
			missing := slices.DeleteFunc(slices.Clone(quantities), func(q quantity) bool { _, ok := known[q]; return ok || q == fieldBytes })
			t.fail("ask", lang.M("too few numbers are given to work out %s; these are unknown: %s", "给出的数不足以求出 %s；未知的有：%s"), q, strings.Join(quantityNames(missing), ", "))
		}
	}
	if ref.wordSize == 4 { // i386's sums wrap round
		for q, n := range known {
			known[q] = uint64(uint32(n))
		}
		known[fieldValue], known[entryAddend] = field.read(known[fieldValue]), uint64(int32(known[entryAddend]))
	}
	if field.read(known[fieldValue]) != known[fieldValue] {
		t.fail("type", lang.M("the value %#x does not fit in a field of type %s, so the link would fail", "值 %#x 放不进 %s 类型的字段，链接会失败"), int64(known[fieldValue]), ref.TypeName)
	}
	ref.Offset, ref.Addend, ref.section, ref.Place, ref.Value = known[entryOffset], int64(known[entryAddend]), known[sectionAddress], known[fieldPlace], known[fieldValue]
	ref.Before = littleEndian(known[entryAddend], field.Width)
	ref.Terms = []record.Term{{Name: "S", Value: known[symbolAddress]}, {Name: "A", Value: known[entryAddend]}}
	if field.PCRelative {
		ref.Terms = append(ref.Terms, record.Term{Name: "P", Subtract: true, Value: ref.Place})
	}
	if field.PCRelative && ref.Addend == -4 {
		ref.lead = 1 // most likely a call, whose opcode is one byte; this only chooses a hint
	}
}

func (f *givenRelocationForm) pose(_ *Grader, s *Sheet) error {
	s.Task = Say(lang.M("Work out what the linker does with this relocation entry.", "请算出链接器如何处理这个重定位条目。"))
	if worksBackwards(f.ask) {
		s.Task = Say(lang.M("The linker has applied a relocation entry. Work back from what is given.", "链接器已经处理了一个重定位条目。请根据已知条件反推。"))
	}
	return f.ref.pose(s, f.given, f.ask, Show{})
}

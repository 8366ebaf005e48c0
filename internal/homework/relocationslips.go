package homework

import (
	"bytes"
	"math"
	"slices"
	"strings"

	"glasslink/internal/lang"
	"glasslink/internal/objfile"
)

// This file marks the answers about a relocation, and finds the slip behind a wrong one.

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
	return slip("place", msgPlace)
}

var (
	msgPlace              = lang.M("The reference lies at its section's address plus the entry's offset.", "引用的地址等于所在节的地址加上条目中的偏移量。")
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
	// The teacher's numbers do not say what the instruction is, so any opcode may precede the right field.
	const longestOpcode, call, jump = 3, 0xe8, 0xe9
	if lead := len(data) - ref.Width; ref.fileName == "" && sectionFamily(ref.sectionName) == ".text" && lead > 0 && lead <= longestOpcode && data[0] != 0 &&
		(bytes.HasSuffix(data, littleEndian(ref.Value, ref.Width)) || lead == 1 && (data[0] == call || data[0] == jump)) {
		data = data[lead:]
	}
	if len(data) != ref.Width {
		return slip("form", lang.M("Write all %d bytes, each as two hexadecimal digits, the one at the lowest address first.", "请写出全部 %d 个字节，每个字节两位十六进制数，低地址的在前。"), ref.Width)
	}
	return ref.diagnose(func(n uint64) bool { return bytes.Equal(data, littleEndian(n, ref.Width)) })
}

// diagnose sees whether the student got the value, or what one of the common mistakes makes of it.
func (ref reference) diagnose(is func(uint64) bool) Verdict {
	if is(ref.Value) {
		return right
	}
	for _, miss := range slices.Concat([]nearMiss{{ref.reversed(), slip("byte-order", msgByteOrder)}}, ref.addendMisses(), ref.placeMisses(), ref.otherMisses()) {
		if is(miss.value) {
			return miss.slip
		}
	}
	return ref.formulaSlip()
}

// reversed is the value with its bytes the other way round.
func (ref reference) reversed() (n uint64) {
	for _, b := range littleEndian(ref.Value, ref.Width) {
		n = n<<8 | uint64(b)
	}
	return n
}

func (ref reference) addendMisses() []nearMiss {
	addend, leftOut := uint64(ref.Addend), lang.M("You left out the addend.", "你漏掉了加数。")
	if ref.AddendInBytes {
		leftOut = lang.M("You left out the addend. A REL entry has no field for it: it is the number that the bytes hold before linking.", "你漏掉了加数。REL 条目没有加数字段：加数就是链接之前那几个字节中保存的数。")
	}
	return []nearMiss{
		{ref.Value - addend, slip("no-addend", leftOut)},
		{ref.Value - 2*addend, slip("addend-subtracted", lang.M("You subtracted the addend. It is always added, and carries its own sign.", "你减去了加数。加数总是被加上，它自己带有正负号。"))},
	}
}

func (ref reference) placeMisses() []nearMiss {
	if ref.Place == 0 { // the teacher's numbers leave it out
		return nil
	}
	if !ref.isRelative() {
		relative := slip("relative-for-absolute", lang.M("%s is not PC-relative: where the reference lies does not enter into it.", "%s 不是 PC 相对的：引用所在的位置与结果无关。"), ref.TypeName)
		return []nearMiss{{ref.Value - ref.Place, relative}, {ref.Value - ref.Place - 4, relative}}
	}
	absolute := slip("absolute-for-relative", lang.M("%s is PC-relative: the field holds a distance, so the reference's own address is subtracted.", "%s 是 PC 相对的：字段中保存的是距离，所以要减去引用自身的地址。"), ref.TypeName)
	return []nearMiss{
		{ref.Value + ref.lead, slip("instruction-address", msgInstructionAddress)},
		{ref.Value + ref.section, slip("offset-for-address", msgOffsetForAddress)},
		{ref.Value + ref.Place, absolute}, {ref.Value + ref.Place - uint64(ref.Addend), absolute},
	}
}

func (ref reference) otherMisses() (misses []nearMiss) {
	if ref.isRelative() {
		backwards := slip("backwards", lang.M("You subtracted the wrong way round. The distance is the target less the reference.", "减法的方向反了。距离等于目标减去引用。"))
		misses = []nearMiss{{-ref.Value, backwards}, {2*uint64(ref.Addend) - ref.Value, backwards}}
	}
	if ref.static != nil {
		misses = append(misses, nearMiss{ref.Value + ref.static.Value, slip("static-offset-twice",
			lang.M("The entry's symbol is the section, and the addend already holds the offset of %s in it.", "条目中的符号是节本身，加数中已经包含了 %s 在该节内的偏移。"), ref.symbolName)})
	}
	return misses
}

// judgeBackwards marks a term that was worked out from the value. A mistake that would make the
// value too large makes an added term too small by as much, and a subtracted one too large.
func (ref reference) judgeBackwards(q quantity, answer string) Verdict {
	key, isPlace := ref.number(q), q != symbolAddress && q != entryAddend
	var misses []nearMiss
	add := func(excess uint64, v Verdict) {
		if isPlace {
			excess = -excess
		}
		misses = append(misses, nearMiss{key - excess, v})
	}
	value := uint64(ref.signedValue())
	if q == symbolAddress && ref.static != nil {
		add(ref.static.Value, slip("section-for-static", lang.M("That is where the section begins. Add the offset of %s in it.", "那是该节的起始地址，还要加上 %s 在节内的偏移。"), ref.symbolName))
	}
	if q == entryAddend {
		add(2*key, slip("addend-sign", lang.M("The size is right and the sign is wrong. The addend is added, and carries its own sign.", "绝对值对了，但正负号错了。加数总是被加上，它自己带有正负号。")))
	} else {
		add(uint64(-ref.Addend), ref.addendMisses()[0].slip)
		add(uint64(-2*ref.Addend), slip("addend-added", lang.M("The addend has the wrong sign in your sum. The linker added it, so working back must undo that.", "你的算式中加数的符号反了。链接器加上了它，反推时就要把它去掉。")))
	}
	if !isPlace {
		for _, miss := range ref.placeMisses() {
			add(miss.value-ref.Value, miss.slip)
		}
	}
	readBackwards := slip("byte-order", lang.M("You read the bytes in the wrong order: x86 stores a number's lowest byte first.", "你把字节的顺序读反了：x86 先存放数的最低字节（小端法）。"))
	add(value-ref.reversed(), readBackwards)
	add(value-uint64(objfile.SignExtend(ref.reversed(), uint64(ref.Width))), readBackwards)
	if int64(value) < 0 {
		add(math.MaxUint64<<(8*ref.Width), slip("unsigned", lang.M("The field holds a signed number, and this one is negative.", "该字段保存的是有符号数，而这个数是负的。")))
	}
	size := ref.wordSize
	if q == entryAddend && key == uint64(objfile.SignExtend(key, uint64(ref.Width))) {
		size = ref.Width // -4 is also 0xfffffffc
	}
	if data, isBytes := readBytes(answer); q == entryAddend && isBytes && strings.Contains(answer, " ") && bytes.Equal(data, littleEndian(key, size)) {
		return right
	}
	return judgeSized(answer, key, size, ref.formulaSlip(), misses...)
}

func (ref reference) formulaSlip() Verdict {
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

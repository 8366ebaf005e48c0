package homework

import (
	"debug/elf"
	"strings"

	"glasslink/internal/lang"
	"glasslink/internal/objfile"
)

// GNU's additions to ELF, which share the first number that is left to operating systems.
const (
	indirectFunction = elf.STT_LOOS
	uniqueBinding    = elf.STB_LOOS
)

// nmLetter is the letter that GNU nm prints for a symbol.
func nmLetter(file *objfile.File, symbol *objfile.Symbol) string {
	weak := "w"
	if symbol.Type == elf.STT_OBJECT {
		weak = "v"
	}
	switch {
	case symbol.IsCommon():
		return "C"
	case !symbol.IsDefined() && symbol.Bind == elf.STB_WEAK:
		return weak
	case !symbol.IsDefined():
		return "U"
	case symbol.Type == indirectFunction:
		return "i"
	case symbol.Bind == elf.STB_WEAK:
		return strings.ToUpper(weak)
	case symbol.Bind == uniqueBinding:
		return "u"
	case symbol.Bind == elf.STB_LOCAL:
		return sectionLetter(file, symbol)
	}
	return strings.ToUpper(sectionLetter(file, symbol))
}

// sectionLetter goes by a section's flags, as nm does, and not by its name.
func sectionLetter(file *objfile.File, symbol *objfile.Symbol) string {
	switch section := file.Section(symbol.Section); {
	case symbol.Shndx == elf.SHN_ABS:
		return "a"
	case section.IsCode():
		return "t"
	case section.Type == elf.SHT_NOBITS:
		return "b"
	case section.Flags&elf.SHF_ALLOC == 0:
		return "n"
	case section.Flags&elf.SHF_WRITE == 0:
		return "r"
	}
	return "d"
}

var letterSections = map[string]string{"t": ".text", "d": ".data", "b": ".bss", "r": ".rodata", "c": "COMMON"}

// judgeLetter marks an nm letter. Unlike most answers, it is case-sensitive.
func (row symbolRow) judgeLetter(answer string) Verdict {
	answer = strings.Trim(Narrow(answer), "\"'`. ")
	small, isWeak := strings.ToLower(answer), row.symbol.Bind == elf.STB_WEAK
	switch {
	case answer == row.letter:
		return right
	case len(answer) != 1:
		return slip("form", lang.M("Write the one letter that nm prints.", "请写出 nm 输出的那一个字母。"))
	case small == strings.ToLower(row.letter) && isWeak:
		return slip("letter-case", lang.M("For a weak symbol, a capital means that it is defined here, and a small letter that it is not.", "对于 weak 符号，大写表示它在这里有定义，小写表示没有定义。"))
	case small == strings.ToLower(row.letter):
		return slip("letter-case", lang.M("Case matters to nm: a capital is for a global symbol, and a small letter for a local one.", "nm 的字母区分大小写：大写表示全局符号，小写表示局部符号。"))
	case isWeak && !row.symbol.IsDefined():
		return slip("weak-letter", lang.M("This file only uses the name, but marks it as weak, so it may stay undefined. nm has small letters for that: v if the entry's type is OBJECT, and otherwise w.",
			"这个文件只是引用了该名字，但把它标注为 weak，所以它可以保持未定义。nm 用小写字母表示这种情况：条目类型为 OBJECT 时是 v，其余是 w。"))
	case isWeak:
		return slip("weak-letter", lang.M("What is marked __attribute__((weak)) has letters of its own, whatever its section: once it is defined, V if its type is OBJECT, and otherwise W.",
			"带 __attribute__((weak)) 的符号不论在哪个节都有专门的字母：有定义时，类型为 OBJECT 的是 V，其余是 W。"))
	case row.symbol.IsCommon() && (small == "w" || small == "v"):
		return slip("common-is-not-stb-weak", msgCommonIsGlobal)
	case row.kind == "external":
		return slip("undefined-letter", lang.M("nm reads this file alone, and this file does not define the name.", "nm 只读取这一个文件，而这个文件并没有定义该名字。"))
	case small == "u":
		return slip("defined-letter", lang.M("U is for a name that the file uses and does not define. This one is defined in it.", "U 表示文件引用了却没有定义的名字，而这个名字在该文件中有定义。"))
	}
	return row.sectionSlip(letterSections[strings.ToLower(row.letter)], letterSections[small])
}

package homework

import (
	"debug/elf"
	"path"
	"slices"
	"strconv"
	"strings"

	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/objfile"
)

// A symbolColumn is one thing that a symbols question can ask of each name.
type symbolColumn struct {
	heading lang.Message
	task    lang.Message // a sentence of the question, which gives the words to answer with
	choices []Choice
	example string
	// ofLink says that the column is about the link, so a name with no entry has an answer too.
	ofLink bool
	key    func(symbolRow) string
	judge  func(row symbolRow, answer string) Verdict
}

var (
	yesOrNo   = []Choice{{Value: "yes", Label: Say(lang.M("yes", "是"))}, {Value: "no", Label: Say(lang.M("no", "否"))}}
	kindWords = []Choice{
		{Value: "local", Label: Say(lang.M("local", "局部"))}, {Value: "global", Label: Say(lang.M("global", "全局"))}, {Value: "external", Label: Say(lang.M("external", "外部"))}}
	strengthWords = []Choice{
		{Value: "strong", Label: Say(lang.M("strong", "强"))}, {Value: "weak", Label: Say(lang.M("weak", "弱"))}, {Value: "neither", Label: Say(lang.M("neither", "都不是"))}}
)

var symbolColumns = map[string]symbolColumn{
	"entry": {heading: lang.M("In %s?", "在 %s 中？"), task: lang.M("Say whether it has an entry: yes or no.", "判断它是否有条目：yes（是）或 no（否）。"),
		choices: yesOrNo, ofLink: true, key: func(row symbolRow) string { return yesIf(row.symbol != nil) }, judge: symbolRow.judgeEntry},
	"kind": {heading: lang.M("Kind", "符号类型"), task: lang.M("Its kind is local, global or external.", "符号类型是 local（局部）、global（全局）或 external（外部）。"),
		choices: kindWords, key: func(row symbolRow) string { return row.kind }, judge: symbolRow.judgeKind},
	"module": {heading: lang.M("Defined in", "定义模块"), task: lang.M("Name the input module whose definition the linker uses.", "写出链接器所采用的定义来自哪个输入模块。"),
		key: func(row symbolRow) string { return path.Base(row.homes[0].module.Name) }, judge: symbolRow.judgeModule},
	"section": {heading: lang.M("Section", "节"), task: lang.M("Give its section, which may be COMMON or UND.", "写出它所在的节（也可能是 COMMON 或 UND）。"),
		key: func(row symbolRow) string { return row.homes[0].section }, judge: symbolRow.judgeSection},
	"strength": {heading: lang.M("Strong or weak", "强或弱"), task: lang.M("A global definition is strong or weak; a local symbol, or a name that is only used, is neither.",
		"全局定义是 strong（强）或 weak（弱）；局部符号以及只被引用的名字是 neither（都不是）。"),
		choices: strengthWords, key: symbolRow.strength, judge: symbolRow.judgeStrength},
	"binding": {heading: lang.M("Bind", "绑定"), task: lang.M("Give its binding as readelf does: LOCAL, GLOBAL or WEAK.", "按 readelf 的写法给出绑定属性：LOCAL、GLOBAL 或 WEAK。"),
		example: "LOCAL / GLOBAL / WEAK", key: func(row symbolRow) string { return objfile.BindName(row.symbol.Bind) }, judge: symbolRow.judgeBinding},
	"type": {heading: lang.M("Type", "类型"), task: lang.M("Give its type as readelf does, such as FUNC, OBJECT or NOTYPE.", "按 readelf 的写法给出类型，例如 FUNC、OBJECT 或 NOTYPE。"),
		example: "FUNC / OBJECT / NOTYPE", key: func(row symbolRow) string { return objfile.SymbolTypeName(row.symbol.Type) }, judge: symbolRow.judgeType},
	"size": {heading: lang.M("Size", "大小"), task: lang.M("Give the entry's size, in bytes.", "写出条目中的大小，以字节为单位。"),
		key: func(row symbolRow) string { return strconv.FormatUint(row.symbol.Size, 10) }, judge: symbolRow.judgeSize},
	"value": {heading: lang.M("Value", "值"), task: lang.M("Give the entry's value.", "写出条目中的值。"),
		example: "0x…", key: func(row symbolRow) string { return display.Hex(row.symbol.Value) }, judge: symbolRow.judgeValue},
	"nm": {heading: lang.M("nm's letter", "nm 的字母"), task: lang.M("Give the letter that nm prints for it. Here, case matters.", "写出 nm 为它输出的字母，注意区分大小写。"),
		key: func(row symbolRow) string { return row.letter }, judge: symbolRow.judgeLetter},
	"plt": {heading: lang.M("PLT entry?", "有 PLT 条目？"), task: lang.M("Say whether the linker makes it a PLT entry: yes or no.", "判断链接器是否为它生成 PLT 条目：yes（是）或 no（否）。"),
		choices: yesOrNo, ofLink: true, key: func(row symbolRow) string { return yesIf(row.hasPLT()) }, judge: symbolRow.judgePLT},
	"got": {heading: lang.M("GOT entry?", "有 GOT 条目？"), task: lang.M("Say whether the linker makes it a GOT entry, in .got or .got.plt: yes or no.", "判断链接器是否为它生成 GOT 条目（在 .got 或 .got.plt 中）：yes（是）或 no（否）。"),
		choices: yesOrNo, ofLink: true, key: func(row symbolRow) string { return yesIf(row.hasGOT()) }, judge: symbolRow.judgeGOT},
	"copy": {heading: lang.M("Copy relocation?", "有复制重定位？"), task: lang.M("Say whether it gets a copy relocation: yes or no.", "判断它是否有复制重定位：yes（是）或 no（否）。"),
		choices: yesOrNo, ofLink: true, key: func(row symbolRow) string { return yesIf(row.linked.Copied) }, judge: symbolRow.judgeCopy},
}

func yesIf(is bool) string {
	if is {
		return "yes"
	}
	return "no"
}

func (f *symbolsForm) heading(column string) *Phrase {
	if column == "entry" {
		return Say(symbolColumns[column].heading, f.table)
	}
	return Say(symbolColumns[column].heading)
}

func (f *symbolsForm) task(file *symbolsFile) *Phrase {
	if slices.Equal(f.columns, textbookColumns) && file.madeBy == nil {
		return Say(lang.M("For each name, say whether %s has an entry for it in .symtab. If it has, give the kind of symbol, the module that defines it, and its section there, which may be COMMON.",
			"对每个名字，判断 %s 的 .symtab 中是否有它的条目。如果有，请写出符号类型、定义它的模块，以及它在该模块中所处的节（也可能是 COMMON）。"), f.file)
	}
	task := Say(lang.M("Answer for each name, as it stands in the %[2]s of %[1]s.", "请就每个名字在 %s 的 %s 中的情况作答。"), f.file, f.table)
	if f.asksOfOutput() && !f.asksOfEntry() && !f.asks("entry") {
		task = Say(lang.M("Answer for each name, as the linker makes %s.", "请就链接器生成 %s 时每个名字的情况作答。"), file.output)
	}
	add := func(sentence lang.Message) { task = Say(lang.M("%s %s", "%s%s"), task, Say(sentence)) }
	for _, column := range f.columns {
		add(symbolColumns[column].task)
	}
	if f.asksOfEntry() && !f.asks("entry") {
		add(lang.M("Write - for a name that has no entry.", "没有条目的名字请写 -。"))
	}
	return task
}

func (f *symbolsForm) asksOfEntry() bool {
	return slices.ContainsFunc(f.columns, func(column string) bool { return !symbolColumns[column].ofLink })
}

func (f *symbolsForm) blank(id, name string, row symbolRow) Blank {
	column := symbolColumns[name]
	blank := Blank{ID: id, Key: "-", Choices: column.choices, Example: column.example}
	if row.symbol != nil || column.ofLink {
		blank.Key = column.key(row)
	}
	if column.choices != nil && !column.ofLink && !f.asks("entry") {
		blank.Choices = append(slices.Clip(column.choices), Choice{Value: "-", Label: Say(lang.M("no entry", "没有条目"))})
	}
	return blank
}

// judge gives the verdict on a row, and the first column that is wrong. The section depends on
// the module, and all depend on the entry, so those two are judged first.
func (f *symbolsForm) judge(row symbolRow, cells map[string]string) (string, Verdict) {
	for _, name := range slices.Concat(textbookColumns, f.columns) {
		column, answer := symbolColumns[name], cells[name]
		v := right
		switch saysNone := says(answer, "-"); {
		case !f.asks(name), row.symbol == nil && saysNone && (!column.ofLink || name != "entry" && f.asks("entry") && column.key(row) == "no"):
		case row.symbol == nil && !column.ofLink && f.asks("entry"):
			v = slip("no-entry-filled", lang.M("A name with no entry has nothing in the other columns: leave those empty.", "没有条目的名字在其余各列中也没有内容：请把那几格留空。"))
		case row.symbol == nil && !column.ofLink:
			v = row.judgeEntry("yes")
		case saysNone && answer != "" && !column.ofLink && !f.asks("entry") && (name != "strength" || row.strength() != "neither"):
			v = row.judgeEntry("no")
		default:
			v = column.judge(row, answer)
		}
		if v.Status != Right {
			return name, v
		}
		if named := row.homesIn(answer); name == "module" && named != nil {
			row.homes = named
		}
	}
	return "", right
}

// judgeYesOrNo marks an answer of yes or no. It returns otherwise for the wrong one of the two.
func judgeYesOrNo(answer string, is bool, otherwise Verdict) Verdict {
	switch {
	case says(answer, yesIf(is)):
		return right
	case says(answer, yesIf(!is)):
		return otherwise
	}
	return slip("form", lang.M("Answer yes or no.", "请回答“是”或“否”。"))
}

func (row symbolRow) judgeEntry(answer string) Verdict {
	return judgeYesOrNo(answer, row.symbol != nil, row.entrySlip())
}

func (row symbolRow) entrySlip() Verdict {
	switch {
	case row.inDynsym:
		return slip("dynamic-symbols", lang.M(".dynsym holds only what the loader needs: the names that this file takes from others, and those that it offers them. A library offers all its visible globals, and a program those that its libraries name.",
			".dynsym 只含有加载器需要的名字：本文件从别处获取的，以及提供给别处的。共享库提供它所有可见的全局符号，程序则提供它的库提到的那些。"))
	case row.symbol == nil && row.inOutput:
		return slip("not-in-output", lang.M("A linked file lists only the symbols of what went into it. Automatic variables, macros and unused declarations never had one, and what the linker leaves out takes its symbols with it.",
			"链接后的文件只列出进入其中的内容的符号。自动变量、宏和未被使用的声明本来就没有符号；被链接器舍弃的内容，其符号也随之消失。"))
	case row.symbol == nil:
		return slip("has-no-symbol", lang.M("The linker never hears of this name. Parameters and automatic variables live in registers or on the stack; macros, types, unused declarations and what is optimised away end in the compiler.",
			"链接器根本见不到这个名字。参数和自动变量位于寄存器或栈中；宏、类型、未被使用的声明以及被优化掉的东西在编译阶段就消失了。"))
	case row.kind == "local" && (row.linked.Local || row.linked.Name == ""):
		return slip("static-has-symbol", lang.M("What is declared static still needs an address, even inside a function, so it has a symbol.", "声明为 static 的东西即使位于函数内部也需要地址，所以它有符号。"))
	}
	return slip("has-symbol", lang.M("Each function and global variable that a module defines or uses has an entry.", "模块定义或引用的每个函数和全局变量都有条目。"))
}

func (row symbolRow) judgeKind(answer string) Verdict {
	if says(answer, row.kind) {
		return right
	}
	return row.kindSlip()
}

func (row symbolRow) homesIn(module string) (homes []home) {
	for _, h := range row.homes {
		if namesFile(module, h.module) {
			homes = append(homes, h)
		}
	}
	return homes
}

func (row symbolRow) judgeModule(answer string) Verdict {
	switch {
	case row.homesIn(answer) != nil, row.amongCommons && says(answer, "unknown"):
		return right
	case row.amongCommons:
		return slip("largest-common", lang.M("Several modules have this name as COMMON. The linker keeps the largest.", "有多个模块把这个名字定义为 COMMON。链接器保留其中最大的一个。"))
	case row.inOutput:
		return slip("module", lang.M("Name the input whose definition the linker chose. A strong definition beats COMMON and weak ones.", "请写出链接器所选定义所在的输入文件。强定义胜过 COMMON 和 weak 定义。"))
	}
	return slip("module", lang.M("Name the module that holds the definition. A declaration with extern, or a prototype, defines nothing.", "请写出含有其定义的模块。带 extern 的声明和函数原型都不是定义。"))
}

func (row symbolRow) judgeSection(answer string) Verdict {
	names := namesSection
	if row.inOutput && row.kind != "external" {
		names = namesOutputSection
	}
	// The book gives an external symbol its definition's section, and readelf gives it UND.
	if row.kind == "external" && says(answer, "und") || slices.ContainsFunc(row.homes, func(h home) bool { return names(answer, h.section) }) {
		return right
	}
	if row.homes[0].section == "UND" && !row.inOutput {
		return slip("undefined-section", lang.M("This module only uses the name, so it is in none of the module's sections.", "本模块只是引用了这个名字，所以它不在本模块的任何节中。"))
	}
	return row.sectionSlip(row.homes[0].section, answer)
}

var (
	msgStillUndefined = lang.M("No object of this link defines the name. It stays undefined in the linked file: a shared library's definition is found only on loading.",
		"本次链接的目标文件都没有定义这个名字。它在链接后的文件中仍是未定义的：共享库中的定义要到加载时才会被找到。")
	msgCopied = lang.M("The program's code reaches this variable of a library directly, so the linker gives it a place in the program, and the loader copies its value there.",
		"程序的代码直接访问库中的这个变量，所以链接器在程序中为它留出位置，再由加载器把初值复制过去。")
	msgCommonIsGlobal = lang.M("CS:APP calls a COMMON symbol weak, but ELF does not: its binding is GLOBAL. Only __attribute__((weak)) and the like give the binding WEAK.",
		"CS:APP 把 COMMON 符号称为弱符号，但 ELF 并非如此：它的绑定属性是 GLOBAL。只有 __attribute__((weak)) 之类的写法才会得到 WEAK。")
)

func (row symbolRow) kindSlip() Verdict {
	switch {
	case row.kind == "local" && row.linked.Name != "" && !row.linked.Local:
		return slip("made-local", lang.M("This name is global in its object, but it is not exported, so the linker makes it local.", "这个名字在目标文件中是全局的，但它不被导出，所以链接器把它变成了局部符号。"))
	case row.kind == "external" && row.inOutput:
		return slip("still-undefined", msgStillUndefined)
	case row.kind == "global" && row.inOutput && row.linked.Copied:
		return slip("copied", msgCopied)
	case row.kind == "global" && row.inOutput:
		return slip("defined-by-link", lang.M("The linked file holds the definition, whichever module brought it, and the name is not static.", "无论定义来自哪个模块，链接后的文件中都已含有它，而且这个名字不是 static 的。"))
	case row.kind == "local":
		return slip("static-is-local", lang.M("static keeps a name to its own module, whether it stands inside a function or outside.", "无论写在函数内还是函数外，static 都把名字限制在本模块之内。"))
	case row.kind == "external":
		return slip("used-not-defined", lang.M("Does this module define the name, or only use it? A name that another module defines is external here.", "本模块是定义了这个名字，还是只引用了它？由其他模块定义的名字在这里是外部符号。"))
	}
	return slip("defined-here", lang.M("This module defines the name, and without static. Other modules can use it.", "本模块定义了这个名字，而且没有 static，其他模块可以引用它。"))
}

func (row symbolRow) sectionSlip(section, answer string) Verdict {
	switch {
	case row.inOutput && says(answer, "common"):
		return slip("common-after-link", lang.M("Nothing is COMMON once it is linked: the linker has given it a place, or taken another module's definition.", "链接之后就不再有 COMMON：链接器已经为它分配了位置，或者采用了其他模块的定义。"))
	case row.inOutput && row.kind == "external":
		return slip("still-undefined", msgStillUndefined)
	case row.inOutput && row.linked.Copied:
		return slip("copied", msgCopied)
	case row.homes[0].isRelro:
		return slip("relro", lang.M("It is const, but it holds an address that the loader must fill in. So it goes in a data section of its own, which is made read-only after relocation.",
			"它是 const 的，但其中含有要由加载器填写的地址，所以被放在一个单独的数据节中，该节在重定位之后才变为只读。"))
	case row.inOutput && namesSection(answer, section):
		return slip("input-section", lang.M("Give the section of the linked file that holds it. The linker merges input sections, and the result may have another name.",
			"请写出它在链接后的文件中所在的节。链接器会合并输入节，合并后的节名可能不同。"))
	case section == "COMMON" && namesSection(answer, ".bss"):
		return slip("common-for-bss", lang.M("It reaches .bss only in the linked program. Under -fcommon, a global with no initialiser is given no section in its object, since another module may define it too.",
			"它要到链接之后才进入 .bss。在 -fcommon 下，未初始化的全局变量在目标文件中不属于任何节，因为别的模块可能也定义了它。"))
	case section == "COMMON" && namesSection(answer, ".comment"):
		return slip("comment-for-common", lang.M(".comment holds the compiler's version. It has nothing to do with COMMON.", ".comment 保存的是编译器版本，与 COMMON 无关。"))
	case section == ".bss" && says(answer, "common"):
		return slip("bss-for-common", lang.M("Only a global with no initialiser can be COMMON, and only under -fcommon. Here the compiler knows that the definition is final.",
			"只有未初始化的全局变量才可能是 COMMON，而且只在 -fcommon 下如此。这里编译器已能确定这就是最终的定义。"))
	case section == ".bss" && namesSection(answer, ".data"):
		return slip("zero-in-data", lang.M("A variable that starts as zero needs no bytes in the file.", "初值为零的变量不需要在文件中占用字节。"))
	case section == ".data" && namesSection(answer, ".bss"):
		return slip("value-in-bss", lang.M(".bss holds only zeros, and this variable starts with another value.", ".bss 只能存放零，而这个变量的初值不是零。"))
	case section == ".rodata" && namesSection(answer, ".data"):
		return slip("const-in-data", lang.M("A const variable is never written, so it goes where the program cannot write.", "const 变量不会被写入，所以放在程序不可写的地方。"))
	}
	return slip("section", lang.M("The section follows from the definition: code, constant, a value other than zero, zero, or no initialiser at all.", "节由定义决定：是代码、常量、非零初值、零，还是完全没有初始化。"))
}

// strength classifies a symbol as the textbook does, whose weak symbols are the COMMON ones. STB_WEAK
// symbols count as weak too.
func (row symbolRow) strength() string {
	switch {
	case row.kind != "global":
		return "neither"
	case row.symbol.IsCommon() || row.symbol.Bind == elf.STB_WEAK:
		return "weak"
	}
	return "strong"
}

var strengthSpellings = map[string][]string{
	"strong":  {"strong", "s", "strongsymbol", "强", "强符号", "强定义"},
	"weak":    {"weak", "w", "weaksymbol", "弱", "弱符号", "弱定义"},
	"neither": {"neither", "都不是", "均不是", "非强非弱"},
}

func (row symbolRow) judgeStrength(answer string) Verdict {
	is := func(word string) bool {
		return slices.Contains(strengthSpellings[word], strings.TrimSuffix(squeeze(answer), ".")) || word == "neither" && says(answer, "-")
	}
	switch {
	case is(row.strength()):
		return right
	case !is("strong") && !is("weak") && !is("neither"):
		return slip("form", lang.M("Answer strong, weak or neither.", "请回答“强”、“弱”或“都不是”。"))
	case row.kind == "local":
		return slip("local-has-no-strength", lang.M("Strong and weak settle contests between modules, and a local symbol takes part in none.", "强弱用于裁决模块之间的同名定义，而局部符号不参与其中。"))
	case row.kind == "external":
		return slip("reference-has-no-strength", lang.M("Only a definition is strong or weak, and this module only uses the name.", "只有定义才分强弱，而本模块只是引用了这个名字。"))
	case row.symbol.IsCommon():
		return slip("common-is-weak", lang.M("Under -fcommon, a global with no initialiser is COMMON, and gives way to another module's definition.", "在 -fcommon 下，未初始化的全局变量是 COMMON，它会让位于其他模块的定义。"))
	case row.symbol.Bind == elf.STB_WEAK:
		return slip("marked-weak", msgMarkedWeak)
	case row.letter == "B":
		return slip("zero-is-strong", lang.M("An initialiser makes a definition strong, even if it is 0. Without -fcommon, a global needs no initialiser to be strong.", "只要有初始化，即使初值是 0，也是强定义。不用 -fcommon 时，未初始化的全局变量同样是强定义。"))
	}
	return slip("defined-is-strong", lang.M("Functions and initialised globals are strong, unless they are marked otherwise.", "函数和已初始化的全局变量是强符号，除非另有标注。"))
}

var msgMarkedWeak = lang.M("This name is marked as weak, and that holds even for a function or an initialised variable.", "这个名字被标注为 weak，即使是函数或已初始化的变量也不例外。")

func (row symbolRow) judgeBinding(answer string) Verdict {
	answer, binding := strings.TrimPrefix(squeeze(answer), "stb_"), strings.ToLower(objfile.BindName(row.symbol.Bind))
	saysWeak := slices.Contains(strengthSpellings["weak"], answer)
	switch {
	case says(answer, binding), saysWeak && row.symbol.Bind == elf.STB_WEAK:
		return right
	case saysWeak && row.symbol.IsCommon():
		return slip("common-is-not-stb-weak", msgCommonIsGlobal)
	case row.symbol.Bind == elf.STB_WEAK:
		return slip("marked-weak", msgMarkedWeak)
	case row.kind == "local":
		return row.kindSlip()
	}
	return slip("binding", lang.M("A name that is neither static nor marked as weak is GLOBAL, whether the module defines it or only uses it.", "既非 static 又未标注 weak 的名字都是 GLOBAL，无论本模块是定义它还是只引用它。"))
}

func (row symbolRow) judgeType(answer string) Verdict {
	switch {
	case says(strings.TrimPrefix(squeeze(answer), "stt_"), strings.ToLower(objfile.SymbolTypeName(row.symbol.Type))):
		return right
	case row.kind == "external" && row.symbol.Type == elf.STT_NOTYPE:
		return slip("undefined-has-no-type", lang.M("The compiler records a type only for what it defines. The linker is not told what this module takes the name for.", "编译器只为它定义的东西记录类型。链接器并不知道本模块把这个名字当作什么。"))
	}
	return slip("type", lang.M("A function is FUNC, a variable OBJECT, and a thread's variable TLS.", "函数是 FUNC，变量是 OBJECT，线程局部变量是 TLS。"))
}

func (row symbolRow) judgeSize(answer string) Verdict {
	if row.kind == "external" {
		return judgeNumber(answer, row.symbol.Size, slip("undefined-has-no-size", lang.M("The size belongs to the definition, which is not in this file.", "大小属于定义，而定义不在这个文件中。")))
	}
	return judgeNumber(answer, row.symbol.Size, slip("size", lang.M("The size is that of the definition which this file holds: all of a variable, or all of a function's code.", "大小以本文件中的定义为准：整个变量，或函数的全部代码。")))
}

func (row symbolRow) judgeValue(answer string) Verdict {
	return judgeNumber(answer, row.symbol.Value, slip("value", lang.M("A symbol's value is not the variable's. In an object it is an offset into the section, or a COMMON's alignment; in a linked file it is an address.",
		"符号的值不是变量的值。在目标文件中，它是节内偏移（对 COMMON 则是对齐要求）；在链接后的文件中，它是地址。")))
}

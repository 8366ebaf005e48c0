package homework

import (
	"debug/elf"

	"glasslink/internal/lang"
	"glasslink/linker/record"
)

// This file marks the columns about PLT entries, GOT slots and copy relocations.

func (row symbolRow) hasPLT() bool { return row.linked.PLT != 0 }

// hasGOT counts the slot that a PLT entry jumps through, as the textbook does.
func (row symbolRow) hasGOT() bool { return row.linked.GOT != 0 || row.linked.PLTSlot != 0 }

// canBePreempted tells whether the symbol is a shared library's own definition, which another may replace
// at load time.
func (row symbolRow) canBePreempted() bool {
	_, defined := winnerOf(&row.linked)
	return row.linked.Preempted && defined && row.linked.State != record.Shared
}

var (
	preemptible = slip("preemptible", lang.M("The library defines this name, but a program or another library may replace the definition on loading. So even the library's own references to it are indirect.",
		"库自己定义了这个名字，但加载时程序或其他库可以取代该定义，所以库自身对它的引用也是间接的。"))
	boundByLinker = slip("bound-by-linker", lang.M("The loader has no say in what this name means, so the code reaches it directly.", "这个名字指向什么与加载器无关，所以代码可以直接访问它。"))
)

func (row symbolRow) judgePLT(answer string) Verdict {
	var wrong Verdict
	switch {
	case row.hasPLT() && row.canBePreempted():
		wrong = preemptible
	case row.hasPLT():
		wrong = slip("needs-plt", lang.M("This function's address is not known until the program is loaded, so calls to it go by way of a PLT entry.", "这个函数的地址要到程序加载时才知道，所以对它的调用要经过 PLT 条目。"))
	case row.linked.Type == elf.STT_OBJECT || row.linked.Type == elf.STT_TLS:
		wrong = slip("plt-for-data", lang.M("A PLT entry is code to be called. A variable never has one.", "PLT 条目是供调用的代码，变量不会有 PLT 条目。"))
	case row.linked.Preempted:
		wrong = slip("not-called", lang.M("The linker makes a PLT entry only if the code calls the name by way of one.", "只有当代码经由 PLT 调用某个名字时，链接器才会为它生成 PLT 条目。"))
	default:
		wrong = boundByLinker
	}
	return judgeYesOrNo(answer, row.hasPLT(), wrong)
}

func (row symbolRow) judgeGOT(answer string) Verdict {
	var wrong Verdict
	switch {
	case row.hasPLT():
		wrong = slip("plt-has-slot", lang.M("A PLT entry jumps through a GOT entry, in which the loader puts the function's address.", "PLT 条目通过一个 GOT 条目跳转，加载器会把函数的地址填在那里。"))
	case row.hasGOT() && row.canBePreempted():
		wrong = preemptible
	case row.hasGOT():
		wrong = slip("needs-got", lang.M("Position-independent code loads this name's address from the GOT.", "位置无关代码从 GOT 中取得这个名字的地址。"))
	case row.linked.Copied:
		wrong = slip("copied", msgCopied)
	case row.linked.Preempted:
		wrong = slip("not-loaded", lang.M("The linker makes a GOT entry only if the code loads the name's address from one.", "只有当代码从 GOT 中取某个名字的地址时，链接器才会为它生成 GOT 条目。"))
	default:
		wrong = boundByLinker
	}
	return judgeYesOrNo(answer, row.hasGOT(), wrong)
}

func (row symbolRow) judgeCopy(answer string) Verdict {
	if row.linked.Copied {
		return judgeYesOrNo(answer, true, slip("copied", msgCopied))
	}
	return judgeYesOrNo(answer, false, slip("not-copied", lang.M("Only a shared library's variable is copied, and only into a program whose code does not reach it through the GOT.",
		"只有共享库中的变量才会被复制，而且只复制到不经 GOT 访问它的程序中。")))
}

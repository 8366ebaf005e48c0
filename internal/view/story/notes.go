package story

import (
	"debug/elf"
	"slices"
	"strings"

	"glasslink/internal/disasm"
	"glasslink/internal/lang"
	"glasslink/internal/objfile"
	"glasslink/linker/record"
	"glasslink/linker/reloc"
)

// An Outcome is how a relocation ended, in a word and in a sentence.
type Outcome struct{ Word, Sentence lang.Message }

// Outcomes words each way that a relocation can end.
var Outcomes = map[record.Outcome]Outcome{
	record.Applied:    {Word: lang.M("applied", "已完成")},
	record.Pending:    {lang.M("not reached", "未处理"), lang.M("The link stopped before there were addresses to work with.", "链接在分配地址之前就停止了。")},
	record.Deferred:   {lang.M("left to the loader", "留给加载时"), lang.M("The value is known only when the program is loaded.", "这个值要到程序加载时才能确定。")},
	record.Carried:    {lang.M("kept", "已保留"), lang.M("The output is relocatable too, so the entry is kept for the next link.", "输出仍是可重定位目标文件，所以这个条目留给下一次链接。")},
	record.Ignored:    {lang.M("nothing to do", "无需处理"), lang.M("This entry writes nothing: it is empty, or a marker, or the rewrite of the entry before it covered its bytes.", "这个条目不写入任何内容：它是空条目或标记，或者前一个条目的改写已经覆盖了它的字节。")},
	record.Dropped:    {lang.M("dropped", "已丢弃"), lang.M("The bytes that it would patch are not in the output, so it is not applied.", "它要修改的字节不在输出中，所以不处理它。")},
	record.Tombstone:  {lang.M("dead value", "无效值"), lang.M("It describes code that was dropped, so a value that means “nothing” was written.", "它描述的代码已被丢弃，所以写入了一个表示“无”的值。")},
	record.Unresolved: {lang.M("undefined", "未定义"), lang.M("Its symbol has no definition, so there is no address to put in.", "它的符号没有定义，所以没有地址可以填入。")},
	record.Overflowed: {lang.M("does not fit", "放不下"), lang.M("The result does not fit in the field, so the link fails.", "结果放不进这个字段，所以链接失败。")},
	record.Refused:    {lang.M("refused", "被拒绝"), lang.M("The linker cannot apply this entry in this kind of output; the error message says why.", "链接器无法在这种输出中处理这个条目；原因见错误信息。")},
}

var rewrites = map[record.Rewrite]lang.Message{
	record.LoadToAddress:    lang.M("Relaxation: the compiler read the address of %s from the GOT, but the linker knows how far away it is, and changed mov to lea.", "松弛（relaxation）：编译器从 GOT 读取 %s 的地址，但链接器知道它的距离，于是把 mov 改成了 lea。"),
	record.LoadToImmediate:  lang.M("Relaxation: the compiler read the address of %s from the GOT, but the linker knows it, and wrote it into the instruction.", "松弛（relaxation）：编译器从 GOT 读取 %s 的地址，但链接器知道这个地址，于是直接把它写进了指令。"),
	record.DirectCall:       lang.M("Relaxation: the compiler called %s through the GOT, but the linker knows where it is, and made the call direct.", "松弛（relaxation）：编译器通过 GOT 调用 %s，但链接器知道它的位置，于是改成了直接调用。"),
	record.DirectJump:       lang.M("Relaxation: the compiler jumped to %s through the GOT, but the linker knows where it is, and made the jump direct.", "松弛（relaxation）：编译器通过 GOT 跳转到 %s，但链接器知道它的位置，于是改成了直接跳转。"),
	record.TLSToLocalExec:   lang.M("Relaxation: %s is in the program's own thread-local block, at a fixed distance from the thread pointer, so the linker rewrote the code to use that.", "松弛（relaxation）：%s 位于程序自己的线程局部存储块中，与线程指针的距离固定，于是链接器改写代码直接使用这个距离。"),
	record.TLSToInitialExec: lang.M("Relaxation: the distance of %s from the thread pointer is fixed once the program is loaded, so the linker rewrote the code to read it from the GOT.", "松弛（relaxation）：程序加载之后 %s 与线程指针的距离就固定了，于是链接器改写代码从 GOT 读取这个距离。"),
}

var (
	msgAtRunTime = lang.M("Check: when this instruction runs, the PC already holds the next one's address, and %s + %s = %s.", "验算：执行这条指令时，PC 已经是下一条指令的地址，而 %s + %s = %s。")
	msgWhyAddend = lang.M("That is the reason for the addend: the PC is %d bytes past P.", "这就是加数的由来：PC 比 P 大 %d。")
	msgNoPLT     = lang.M("The psABI's formula for this type is L + A - P. This call needs no PLT entry, so L is simply S: the same arithmetic as CS:APP's PC32.", "psABI 中这种类型的公式是 L + A - P。这个调用不需要 PLT 条目，所以 L 就是 S：与 CS:APP 中 PC32 的算法相同。")
	msgViaPLT    = lang.M("The address of %s is not known until run time, so this goes to its PLT entry at %s, which jumps through the GOT slot at %s.", "%s 的地址到运行时才知道，所以这里指向它在 %s 处的 PLT 条目，该条目再通过 %s 处的 GOT 条目跳转。")
	msgViaGOT    = lang.M("The code does not hold the address of %s. It reads it from the GOT slot at %s.", "代码中不含 %s 的地址，而是从 %s 处的 GOT 条目中读取。")
	msgToCopy    = lang.M("%s belongs to a shared library, but this code needs its address now. So the program has a copy, which the dynamic loader fills.", "%s 属于共享库，但这段代码现在就需要它的地址。所以程序中有一份副本，由动态链接器填入初值。")
	msgForLoader = lang.M("The output has a %s entry for this place: %s", "输出中为这个位置留有一个 %s 条目：%s")
)

func (s *Story) notes(w *Working, in disasm.Instruction) []Phrase {
	var notes []Phrase
	add := func(when bool, m lang.Message, args ...any) {
		if when {
			notes = append(notes, Say(m, args...))
		}
	}
	uses := func(name string) bool {
		return slices.ContainsFunc(w.Terms, func(t record.Term) bool { return t.Name == name })
	}
	add(w.Outcome != record.Applied, Outcomes[w.Outcome].Sentence)
	if IsDropped(&s.Sections[w.Section]) {
		return append(notes, s.Placement(w.Section)...)
	}
	add(w.Rewrite != record.NotRewritten, rewrites[w.Rewrite], w.Symbol)
	if reachesByField(w, in) {
		add(true, msgAtRunTime, Hex(in.End()), Code(summand(w.Value)), Hex(in.Target))
		add(w.Addend == -int64(in.End()-w.Place), msgWhyAddend, in.End()-w.Place)
	}
	if w.Symbol != record.None && w.Outcome != record.Unresolved {
		symbol := &s.Symbols[w.Symbol]
		viaPLT := symbol.PLT != 0 && slices.ContainsFunc(w.Terms, func(t record.Term) bool {
			return t.Name == "L" || t.Name == "S" && t.Value == symbol.PLT
		})
		add(viaPLT, msgViaPLT, w.Symbol, Hex(symbol.PLT), Hex(symbol.PLTSlot))
		add(strings.HasSuffix(w.TypeName, "_PLT32") && uses("S") && !viaPLT, msgNoPLT)
		add(uses("G") && symbol.GOT != 0 && symbol.Type != elf.STT_TLS, msgViaGOT, w.Symbol, Hex(symbol.GOT))
		add(uses("S") && symbol.Copied, msgToCopy, w.Symbol)
	}
	add(w.Dynamic != "", msgForLoader, Code(w.Dynamic), LoaderTask(w.Dynamic))
	return notes
}

var (
	taskAddress  = lang.M("the dynamic loader looks the symbol up, and stores its address.", "动态链接器查找这个符号，并写入它的地址。")
	taskAbsolute = lang.M("the dynamic loader looks the symbol up, and stores its address plus the addend.", "动态链接器查找这个符号，并写入它的地址与加数之和。")
	taskSlot     = lang.M("the dynamic loader stores the function's address, at its first call or, without lazy binding, at start-up.", "动态链接器写入函数的地址：在第一次调用时写入；不使用延迟绑定时则在启动时写入。")
	taskThread   = lang.M("where a thread-local variable lies is filled in at load time.", "加载时填入线程局部变量的位置。")
	taskOther    = lang.M("its formula is worked at load time.", "加载时按它的公式计算。")
	loaderTasks  = map[reloc.Action]lang.Message{
		reloc.AddBase:          lang.M("at load time, the load address plus the addend is stored (B + A).", "加载时写入加载地址与加数之和（B + A）。"),
		reloc.CallResolver:     lang.M("at start-up a function is called that picks the variant for this processor, and its answer is stored.", "启动时调用一个函数来挑选适合本处理器的版本，并写入它的返回值。"),
		reloc.CopyVariable:     lang.M("the dynamic loader copies the variable's first value here from its library.", "动态链接器把变量的初始值从共享库复制到这里。"),
		reloc.StoreAddress:     taskAbsolute,
		reloc.BindFunction:     taskSlot,
		reloc.StoreThreadLocal: taskThread,
	}
)

// ForLoader is the relocations in the output itself, read from its bytes.
func (s *Story) ForLoader() []*objfile.Relocation {
	var found []*objfile.Relocation
	for _, table := range s.Output().RelocationTables() {
		relocations := s.Output().Relocations(table.Index)
		for i := 0; i < len(relocations) && IsLoaded(table.Flags); i++ {
			found = append(found, &relocations[i])
		}
	}
	return found
}

// LoaderTask says, as the end of a sentence, what a type of relocation in the output has done at load time.
func LoaderTask(typeName string) lang.Message {
	// Of the types that store an address, GLOB_DAT alone has no addend in its formula.
	if strings.HasSuffix(typeName, "_GLOB_DAT") {
		return taskAddress
	}
	t, _ := reloc.Named(typeName)
	if task, known := loaderTasks[t.AtLoad]; known {
		return task
	}
	return taskOther
}

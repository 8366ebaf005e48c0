package story

import (
	"debug/elf"
	"slices"

	"glasslink/internal/lang"
	"glasslink/linker/record"
)

// StateWords is a short name for each state of a symbol.
var StateWords = map[record.State]lang.Message{
	record.WeakUndefined: lang.M("weak reference", "弱引用"),
	record.Undefined:     lang.M("undefined", "未定义"),
	record.Shared:        lang.M("in a shared library", "在共享库中"),
	record.Weak:          lang.M("weak (STB_WEAK)", "弱（STB_WEAK）"),
	record.Common:        lang.M("weak (COMMON)", "弱符号（COMMON）"),
	record.Strong:        lang.M("strong", "强符号"),
}

var (
	msgCopy        = lang.M("COMDAT copy", "COMDAT 副本")
	msgDroppedCopy = lang.M("duplicate COMDAT copy", "重复的 COMDAT 副本")
)

// KindOf is a short name for one file's mention of a symbol. A copy of an inline function is marked
// STB_WEAK too, but it is its group that decides what becomes of it.
func (s *Story) KindOf(m *record.Mention) lang.Message {
	switch {
	case m.Rule == record.DuplicateGroup:
		return msgDroppedCopy
	case s.IsCopy(m):
		return msgCopy
	}
	return StateWords[m.State]
}

// IsCopy reports whether a mention is a definition in a COMDAT group.
func (s *Story) IsCopy(m *record.Mention) bool {
	return m.Section != record.None && s.Sections[m.Section].Flags&elf.SHF_GROUP != 0
}

var rules = map[record.Rule]lang.Message{
	record.StrongOverCommon: lang.M("a strong definition beats a COMMON one (CS:APP calls this rule 2).", "强定义胜过 COMMON（CS:APP 称之为规则 2）。"),
	record.StrongOverWeak:   lang.M("a strong definition beats one marked STB_WEAK.", "强定义胜过标记为 STB_WEAK 的定义。"),
	record.CommonOverWeak:   lang.M("a COMMON beats a definition marked STB_WEAK.", "COMMON 胜过标记为 STB_WEAK 的定义。"),
	record.LargestCommon:    lang.M("COMMONs of one name become one variable, as large as the largest (CS:APP's rule 3 says only that one of them is chosen).", "同名的 COMMON 合并成一个变量，大小取最大者（CS:APP 的规则 3 只说从中任选一个）。"),
	record.FirstWeak:        lang.M("of two definitions marked STB_WEAK, the first stays.", "两个都标记为 STB_WEAK 时，保留第一个。"),
	record.ObjectOverShared: lang.M("a definition in an object file beats one in a shared library.", "目标文件中的定义胜过共享库中的定义。"),
	record.SharedOverCommon: lang.M("a shared library's initialised variable beats a COMMON.", "共享库中已初始化的变量胜过 COMMON。"),
	record.FirstShared:      lang.M("of two shared libraries, the first on the command line is used.", "两个共享库都有定义时，使用命令行上靠前的那个。"),
	record.TwoStrong:        lang.M("neither gives way, and a name may have only one strong definition (CS:APP calls this rule 1).", "两者互不相让，而一个名字只能有一个强定义（CS:APP 称之为规则 1）。"),
	record.DuplicateGroup:   lang.M("its COMDAT group was already in the link, so this copy is dropped.", "它所在的 COMDAT 节组已经在链接中，所以丢弃这份副本。"),
	record.Assigned:         lang.M("--defsym and scripts override the files.", "--defsym 和链接脚本优先于文件中的定义。"),
	record.Provided:         lang.M("the linker or its script supplies this name.", "这个名字由链接器或它的脚本提供。"),
}

var (
	msgRefers       = lang.M("It uses the name.", "它引用了这个名字。")
	msgFirst        = lang.M("It is the first definition that the linker met.", "这是链接器遇到的第一个定义。")
	msgFirstUntil   = lang.M("It was the first definition, until the one in %s replaced it.", "它是第一个定义，后来被 %s 中的定义取代。")
	msgReplaces     = lang.M("It replaced the definition in %s: %s", "它取代了 %s 中的定义：%s")
	msgGivesWay     = lang.M("It gave way to the definition in %s: %s", "它让位于 %s 中的定义：%s")
	msgClashes      = lang.M("It clashes with the definition in %s: %s", "它与 %s 中的定义冲突：%s")
	msgBecause      = lang.M("Here %s", "在这里，%s")
	msgLocal        = lang.M("%s is local to %s. It takes no part in resolution, but it is placed and relocated like any other symbol.", "%s 是 %s 的局部符号。它不参与符号解析，但和其他符号一样会被分配地址和重定位。")
	msgDefinedBy    = lang.M("References to %s go to the definition in %s.", "对 %s 的引用都指向 %s 中的定义。")
	msgByLinker     = lang.M("The linker itself defines %s.", "%s 由链接器自己定义。")
	msgByStatement  = lang.M("%s is defined by an assignment: %s.", "%s 由一条赋值语句定义：%s。")
	msgByAssignment = lang.M("%s is defined by an assignment, in a linker script or --defsym.", "%s 由链接脚本或 --defsym 中的赋值语句定义。")
	msgByLibrary    = lang.M("%s is defined in %s, so its address is known only when the dynamic loader has loaded that library.", "%s 在 %s 中定义，所以要等动态链接器加载了那个库才知道它的地址。")
	msgByCopy       = lang.M("%s is a variable of %s. The program has room for a copy, which the dynamic loader fills and everyone then uses.", "%s 是 %s 的变量。程序为它留出了副本的空间，由动态链接器填入初值，此后大家都使用这个副本。")
	msgPreemptible  = lang.M("%s is defined in %s, but the dynamic loader may put an earlier definition in its place.", "%s 在 %s 中定义，但动态链接器可能用更靠前的定义取代它。")
	msgUndefined    = lang.M("No file in the link defines %s.", "链接中没有任何文件定义 %s。")
	msgNotYet       = lang.M("%s was still undefined when the link stopped.", "链接停止时 %s 仍未定义。")
	msgLeftOpen     = lang.M("No file in the link defines %s. It is left for the dynamic loader to find.", "链接中没有任何文件定义 %s，留给动态链接器去查找。")
	msgWeakAbsent   = lang.M("No file in the link defines %s. Every reference to it is weak, so that is no error: unless one turns up at run time, its address is 0.", "链接中没有任何文件定义 %s。对它的引用都是弱引用，所以这不是错误：除非运行时出现定义，否则它的地址为 0。")
	msgOnlyDropped  = lang.M("%s is defined only in a COMDAT group that was dropped. The copy of that group that was kept lacks it.", "%s 只在一个被丢弃的 COMDAT 节组中有定义，而该节组被保留的那份副本中没有它。")
	msgTooLate      = lang.M("%s defines %s, but the linker had left that archive before %s asked for it.", "%s 定义了 %s，但在 %s 需要它之前，链接器已经离开了那个存档文件。")
	msgWeakNoPull   = lang.M("%s defines %s, but a weak reference pulls no member.", "%s 定义了 %s，但弱引用不会取出成员。")
	msgNotNeeded    = lang.M("%s also defines %s, but it stayed out, so there is no conflict.", "%s 也定义了 %s，但它没有加入链接，所以没有冲突。")
)

// Verdict says what a symbol resolved to, and whether that is in the output.
func (s *Story) Verdict(id record.SymbolID) Phrase {
	symbol, definition := &s.Symbols[id], s.Definition(id)
	switch {
	case s.IsDroppedSymbol(id):
		return s.dropping(id)
	case symbol.Local && len(symbol.Mentions) > 0:
		return Say(msgLocal, id, symbol.Mentions[0].File)
	case definition == nil && s.Reached == record.Scanning:
		return Say(msgNotYet, id)
	case definition == nil && slices.ContainsFunc(symbol.Mentions, isDroppedCopy):
		return Say(msgOnlyDropped, id)
	case definition == nil && symbol.State == record.WeakUndefined:
		return Say(msgWeakAbsent, id)
	case definition == nil && symbol.Dynamic && s.Reached == record.Completed:
		return Say(msgLeftOpen, id)
	case s.IsNeverNeeded(id):
		return Say(msgNeverNeeded, id)
	case definition == nil:
		return Say(msgUndefined, id)
	case s.IsAssignedByUser(id):
		return Say(msgByStatement, id, symbol.Statement)
	case definition.Rule == record.Assigned:
		return Say(msgByAssignment, id)
	case definition.File == record.None:
		return Say(msgByLinker, id)
	case symbol.Copied:
		return Say(msgByCopy, id, definition.File)
	case s.isNotImported(id):
		return Say(msgNotImported, id, definition.File)
	case symbol.State == record.Shared:
		return Say(msgByLibrary, id, definition.File)
	case symbol.Preempted:
		return Say(msgPreemptible, id, definition.File)
	}
	return Say(msgDefinedBy, id, definition.File)
}

func isDroppedCopy(m record.Mention) bool { return m.Rule == record.DuplicateGroup }

// Ruling says what became of one file's mention of a symbol, and by which rule.
func (s *Story) Ruling(id record.SymbolID, index int) Phrase {
	mentions := s.Symbols[id].Mentions
	m := &mentions[index]
	switch {
	case m.Rule == record.Reference:
		return Say(msgRefers)
	case m.Rule == record.FirstDefinition:
		if later := slices.IndexFunc(mentions, func(o record.Mention) bool { return o.Won && o.Against == index }); later > index {
			return Say(msgFirstUntil, mentions[later].File)
		}
		return Say(msgFirst)
	case m.Against == record.None:
		return Say(msgBecause, rules[m.Rule])
	case m.Rule == record.TwoStrong:
		return Say(msgClashes, mentions[m.Against].File, rules[m.Rule])
	case m.Won:
		return Say(msgReplaces, mentions[m.Against].File, rules[m.Rule])
	}
	return Say(msgGivesWay, mentions[m.Against].File, rules[m.Rule])
}

// IsContested reports whether more than one file defines a symbol.
func (s *Story) IsContested(id record.SymbolID) bool {
	definitions := 0
	for _, m := range s.Symbols[id].Mentions {
		if m.Rule != record.Reference {
			definitions++
		}
	}
	return definitions > 1
}

// MissedOffers tells of the members that define a global symbol and yet stayed out.
func (s *Story) MissedOffers(id record.SymbolID) []Phrase {
	var phrases []Phrase
	symbol := &s.Symbols[id]
	for i, f := range s.Record.Files {
		if f.Included || symbol.Local || !slices.Contains(f.Offers, symbol.Name) {
			continue
		}
		member := record.FileID(i)
		need := slices.IndexFunc(symbol.Mentions, func(m record.Mention) bool { return m.State == record.Undefined })
		switch {
		case symbol.State == record.WeakUndefined:
			phrases = append(phrases, Say(msgWeakNoPull, member, id))
		case symbol.State != record.Undefined:
			phrases = append(phrases, Say(msgNotNeeded, member, id))
		case need >= 0 && s.lastSearch(f.Parent) < symbol.Mentions[need].Step:
			phrases = append(phrases, Say(msgTooLate, member, id, requester(symbol.Mentions[need].File)))
		}
	}
	return phrases
}

// lastSearch is the last step at which the linker looked into an archive.
func (s *Story) lastSearch(archive record.FileID) int {
	for i, step := range slices.Backward(s.Steps) {
		if step.File == archive {
			return i
		}
	}
	return record.None
}

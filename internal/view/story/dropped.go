package story

import (
	"slices"

	"glasslink/internal/lang"
	"glasslink/linker/record"
)

// Names are resolved before any section is dropped. So a definition can win and still not be in the output,
// and a reference can be in U and never need an address. This file tells those cases from the usual one.

var (
	msgCollectedName = lang.M("%s is defined in %s, but --gc-sections dropped that section, so it is not in the output.", "%s 在 %s 中定义，但 --gc-sections 丢弃了那个节，所以它不在输出中。")
	msgDiscardedName = lang.M("%s is defined in %s, but /DISCARD/ at %s dropped that section, so it is not in the output.", "%s 在 %s 中定义，但 /DISCARD/（%s）丢弃了那个节，所以它不在输出中。")
	msgDuplicateName = lang.M("%s is defined in %s, which was dropped: an earlier file had the same COMDAT group.", "%s 在 %s 中定义，而那个节已被丢弃：前面的文件已有同一个 COMDAT 节组。")
	msgDroppedName   = lang.M("%s is defined in %s, but that section was dropped, so it is not in the output.", "%s 在 %s 中定义，但那个节已被丢弃，所以它不在输出中。")
	msgUnusedCommon  = lang.M("%s is a COMMON of %s, but --gc-sections found no use of it, so it has no space in the output.", "%s 是 %s 的 COMMON，但 --gc-sections 发现没有用到它，所以输出中没有它的空间。")
	msgDroppedCommon = lang.M("%s is a COMMON of %s, but --gc-sections or the script's /DISCARD/ dropped it, so it has no space in the output.", "%s 是 %s 的 COMMON，但 --gc-sections 或脚本的 /DISCARD/ 丢弃了它，所以输出中没有它的空间。")
	msgNotImported   = lang.M("%s is defined in %s, but the output does not import it, since no code or data in the output refers to it.", "%s 在 %s 中定义，但输出不导入它，因为输出中没有任何代码或数据引用它。")
	msgNeverNeeded   = lang.M("No file in the link defines %s. Only dropped sections refer to it, so that is no error.", "链接中没有任何文件定义 %s。只有被丢弃的节引用它，所以这不是错误。")

	// Unapplied counts the relocations of the sections of which LacksBytes is true.
	Unapplied = lang.M("Relocations that were not applied, since their sections are not in the output: %d.", "因所在的节不在输出中而未处理的重定位条目：%d 个。")

	msgDroppedWord     = lang.M("dropped", "已丢弃")
	msgNotImportedWord = lang.M("not imported", "未导入")
)

// IsDropped reports whether the linker threw a section away.
func IsDropped(section *record.Section) bool {
	return section.Fate == record.Unused || section.Fate == record.Discarded || section.Fate == record.Duplicate || section.Fate == record.Stripped
}

// LacksBytes reports whether the output has none of a section's bytes, so that none of its relocations is applied.
// That is so of a dropped section, and of one that a script gives only room, as NOLOAD does.
func (s *Story) LacksBytes(id record.SectionID) bool {
	output := s.Sections[id].Output
	return s.Reached >= record.Placed && (output == record.None || s.Outputs[output].FileSize == 0)
}

// IsDroppedSymbol reports whether a symbol has a definition in an object, and the linker threw it away.
func (s *Story) IsDroppedSymbol(id record.SymbolID) bool {
	symbol := &s.Symbols[id]
	if symbol.Section != record.None {
		return !symbol.HasAddress && IsDropped(&s.Sections[symbol.Section])
	}
	// A COMMON has no section until it is given space, which ld -r leaves to the next link.
	return symbol.State == record.Common && s.Reached >= record.Placed && s.Kind != record.Relocatable
}

// isNotImported reports whether a library defines a symbol that the dynamic loader is never asked for.
func (s *Story) isNotImported(id record.SymbolID) bool {
	symbol := &s.Symbols[id]
	return symbol.State == record.Shared && s.Reached >= record.Placed && !symbol.Dynamic
}

// Absence is a word to show in place of an address, for a symbol that has a definition and yet no part in the output.
func (s *Story) Absence(id record.SymbolID) (word lang.Message, isAbsent bool) {
	if s.isNotImported(id) {
		return msgNotImportedWord, true
	}
	return msgDroppedWord, s.IsDroppedSymbol(id)
}

// dropping says what dropped a symbol's definition.
func (s *Story) dropping(id record.SymbolID) Phrase {
	home := s.Symbols[id].Section
	if home == record.None {
		if s.userDiscards() {
			return Say(msgDroppedCommon, id, s.Definition(id).File)
		}
		return Say(msgUnusedCommon, id, s.Definition(id).File)
	}
	switch section := &s.Sections[home]; {
	case section.Fate == record.Unused:
		return Say(msgCollectedName, id, home)
	case section.Fate == record.Duplicate:
		return Say(msgDuplicateName, id, home)
	case section.Fate == record.Discarded && section.Statement != record.None:
		return Say(msgDiscardedName, id, home, section.Statement)
	}
	return Say(msgDroppedName, id, home)
}

// userDiscards reports whether a script of the user's has a /DISCARD/.
func (s *Story) userDiscards() bool {
	for i := range s.Script.Statements {
		if id := record.StatementID(i); s.IsDiscarding(id) && !s.IsBuiltIn(id) {
			return true
		}
	}
	return false
}

// IsNeverNeeded reports whether a symbol is undefined, and all that refers to it was dropped. It fails no link.
func (s *Story) IsNeverNeeded(id record.SymbolID) bool {
	symbol := &s.Symbols[id]
	if symbol.State != record.Undefined || symbol.Dynamic || s.Reached < record.Placed || s.Kind == record.Relocatable {
		return false
	}
	return len(symbol.Mentions) > 0 && !slices.ContainsFunc(symbol.Mentions, func(m record.Mention) bool {
		return m.File == record.None || !s.droppedUses(m.File)[id]
	})
}

// droppedUses has a key for each undefined symbol that a file's relocations refer to. The value says whether
// all of those relocations were dropped.
func (s *Story) droppedUses(file record.FileID) map[record.SymbolID]bool {
	if uses, done := s.uses[file]; done {
		return uses
	}
	uses, sections := map[record.SymbolID]bool{}, s.File(file).Sections
	s.uses[file] = uses
	if !slices.ContainsFunc(sections, func(id record.SectionID) bool { return id != record.None && IsDropped(&s.Sections[id]) }) {
		return uses
	}
	for _, id := range sections {
		if id == record.None {
			continue
		}
		section := &s.Sections[id]
		for _, r := range s.Relocations(id) {
			if r.Symbol != record.None && s.Symbols[r.Symbol].State == record.Undefined {
				soFar, seen := uses[r.Symbol]
				uses[r.Symbol] = (soFar || !seen) && (IsDropped(section) || section.Fate == record.Edited && r.Outcome == record.Dropped)
			}
		}
	}
	return uses
}

package story

import (
	"debug/elf"
	"slices"

	"glasslink/internal/lang"
	"glasslink/linker/record"
)

// Fates says what each fate of a section means.
var Fates = map[record.Fate]lang.Message{
	record.Copied:     lang.M("Copied whole.", "整个复制。"),
	record.Merged:     lang.M("Merged: equal strings or constants are kept only once.", "已合并：相同的字符串或常量只保留一份。"),
	record.Edited:     lang.M("Copied, less any records that are repeated or describe dropped code.", "已复制，但去掉了重复的记录和描述已丢弃代码的记录。"),
	record.Duplicate:  lang.M("Dropped: an earlier file had the same COMDAT group.", "已丢弃：前面的文件已有同一个 COMDAT 节组。"),
	record.Unused:     lang.M("Dropped by --gc-sections: nothing that is kept refers to it.", "被 --gc-sections 丢弃：保留下来的内容都没有引用它。"),
	record.Stripped:   lang.M("Dropped: debugging information was not wanted.", "已丢弃：不需要调试信息。"),
	record.Discarded:  lang.M("Dropped by the script's /DISCARD/, or as an orphan by --orphan-handling=discard.", "被脚本的 /DISCARD/ 丢弃，或者作为孤儿节被 --orphan-handling=discard 丢弃。"),
	record.Consumed:   lang.M("Read by the linker, and not copied.", "由链接器读取，不复制到输出。"),
	record.Made:       lang.M("Made by the linker.", "由链接器生成。"),
	record.NotReached: lang.M("The link stopped before it was placed.", "链接在放置它之前就停止了。"),
}

var (
	msgPlaced      = lang.M("%s begins %s bytes into %s: %s + %s = %s.", "%[1]s 位于 %[3]s 内偏移 %[2]s 处：%[4]s + %[5]s = %[6]s。")
	msgNotLoaded   = lang.M("%s goes into %s, which is not loaded and so has no address.", "%s 并入 %s；这个节不会被加载，所以没有地址。")
	msgPadded      = lang.M("The %d bytes before it are padding, since its address must be a multiple of %d.", "它前面的 %d 个字节是填充，因为它的地址必须是 %d 的倍数。")
	msgSubAligned  = lang.M("The %d bytes before it are padding, for the script's SUBALIGN.", "它前面的 %d 个字节是为满足脚本的 SUBALIGN 而加的填充。")
	msgDiscardedBy = lang.M("Dropped by /DISCARD/, at %s.", "被 /DISCARD/ 丢弃（%s）。")
	msgOnlyRoom    = lang.M("It takes up room, but its bytes are not kept: %s has no contents in the file.", "它占用空间，但它的字节没有保留：%s 在文件中没有内容。")
	msgStoredAt    = lang.M("That is where the code expects it. Its load address is %s.", "这是代码认为它所在的位置。它的加载地址是 %s。")
	msgSymbolFrom  = lang.M("%s has the value %s, from %s.", "%s 的值是 %s，来自 %s。")
	msgSymbolAt    = lang.M("%s is at offset %s of %s, so its address is %s + %s = %s.", "%[1]s 位于 %[3]s 的偏移 %[2]s 处，所以它的地址是 %[4]s + %[5]s = %[6]s。")
	msgSymbolPlain = lang.M("%s has the address %s.", "%s 的地址是 %s。")
	msgNoAddress   = lang.M("%s has no address, since its section is not in the output.", "%s 没有地址，因为它所在的节不在输出中。")
	msgThreadLocal = lang.M("%s is thread-local: each thread has its own copy, at an address of its own.", "%s 是线程局部的：每个线程都有自己的副本和地址。")
	// FlatBinary is what a reader must know of an output that is not ELF.
	FlatBinary = lang.M("The output is a flat binary: the bytes of the loaded sections, from the lowest load address on. It has no headers, segments, symbols or entry point.", "输出是平坦二进制文件：从最低的加载地址开始，依次是各个要加载的节的字节。它没有头部、段、符号，也没有入口点。")
	// NoSegment heads the sections that have an address, but that no program header loads.
	NoSegment = lang.M("in no segment", "不在任何段中")
	// Relative is what a reader must know of the addresses in a PIE or a library.
	Relative = lang.M("This output can be loaded anywhere, so its addresses count from wherever it lands.", "这个输出可以加载到任何位置，所以其中的地址都从加载位置算起。")
)

// IsMovable reports whether the output's addresses count from wherever it is loaded.
func (s *Story) IsMovable() bool { return s.Kind == record.PIE || s.Kind == record.Library }

// IsLoaded reports whether a section with these flags takes memory in the running program.
func IsLoaded(flags elf.SectionFlag) bool { return flags&elf.SHF_ALLOC != 0 }

// Placement says where a section went.
func (s *Story) Placement(id record.SectionID) []Phrase {
	section := &s.Sections[id]
	phrases := []Phrase{Say(Fates[section.Fate])}
	if section.Fate == record.Discarded && section.Statement != record.None {
		return []Phrase{Say(msgDiscardedBy, section.Statement)}
	}
	if section.Output == record.None || s.Reached < record.Placed {
		return phrases
	}
	output := &s.Outputs[section.Output]
	if !IsLoaded(output.Flags) {
		return append(phrases, Say(msgNotLoaded, id, section.Output))
	}
	if output.Type == elf.SHT_NOBITS && section.Type != elf.SHT_NOBITS && section.Size > 0 {
		phrases[0] = Say(msgOnlyRoom, section.Output)
	}
	within := Hex(section.Address - output.Address)
	phrases = append(phrases, Say(msgPlaced, id, within, section.Output, Hex(output.Address), within, Hex(section.Address)))
	if HasTwoAddresses(output) {
		phrases = append(phrases, Say(msgStoredAt, Hex(output.LoadAddress+section.Address-output.Address)))
	}
	if isSubAligned(section) {
		phrases = append(phrases, Say(msgSubAligned, section.Padding))
	} else if section.Padding > 0 {
		phrases = append(phrases, Say(msgPadded, section.Padding, section.Align))
	}
	return phrases
}

// HasTwoAddresses reports whether an output section has bytes that are loaded at one address and run at another.
func HasTwoAddresses(o *record.Output) bool {
	return IsLoaded(o.Flags) && o.Type != elf.SHT_NOBITS && o.LoadAddress != o.Address
}

// isSubAligned reports whether a section has padding that its own alignment does not account for.
func isSubAligned(section *record.Section) bool {
	align := max(section.Align, 1)
	return section.Padding >= align || section.Padding > 0 && section.Address%align != 0
}

// Addressing says how a symbol came by its address. It is empty for one that has none, unless it was dropped.
func (s *Story) Addressing(id record.SymbolID) Phrase {
	symbol := &s.Symbols[id]
	switch {
	case s.IsDroppedSymbol(id) && symbol.Section == record.None:
		return s.dropping(id)
	case s.IsDroppedSymbol(id):
		return Say(msgNoAddress, id)
	case !symbol.HasAddress:
		return Phrase{}
	case symbol.Statement != record.None:
		return Say(msgSymbolFrom, id, Hex(symbol.Address), symbol.Statement)
	case symbol.Type == elf.STT_TLS:
		return Say(msgThreadLocal, id)
	case symbol.Section == record.None || s.Sections[symbol.Section].Fate != record.Copied:
		return Say(msgSymbolPlain, id, Hex(symbol.Address))
	}
	start := s.Sections[symbol.Section].Address
	within := Hex(symbol.Address - start)
	return Say(msgSymbolAt, id, within, symbol.Section, Hex(start), within, Hex(symbol.Address))
}

// SymbolsBySection is the named symbols that live in each section.
func (s *Story) SymbolsBySection() map[record.SectionID][]record.SymbolID {
	found := map[record.SectionID][]record.SymbolID{}
	for i := range s.Symbols {
		if symbol := &s.Symbols[i]; symbol.Section != record.None && symbol.Name != "" && symbol.Type != elf.STT_SECTION {
			found[symbol.Section] = append(found[symbol.Section], record.SymbolID(i))
		}
	}
	return found
}

var (
	msgFromHeader     = lang.M("The linker wrote this as part of the ELF header.", "这是链接器写入的 ELF 头的一部分。")
	msgFromSegment    = lang.M("The linker wrote this as part of program header %d, which describes a segment to the loader.", "这是链接器写入的第 %d 个程序头部的一部分，它向加载器描述一个段。")
	msgFromSection    = lang.M("The linker wrote this as part of section header %d.", "这是链接器写入的第 %d 个节头部的一部分。")
	msgFromInput      = lang.M("Copied unchanged from offset %s of %s.", "从 %[2]s 的偏移 %[1]s 处原样复制而来。")
	msgFromPatch      = lang.M("Written by a relocation of %s: %s, for %s.", "由 %s 的一个重定位条目写入：类型 %s，符号 %s。")
	msgFromEdit       = lang.M("A length or a link between records of %s, which the linker worked out again after moving them.", "%s 中某条记录的长度或记录之间的链接，链接器在移动记录之后重新计算了它。")
	msgFromStab       = lang.M("A field of %s, which the linker changed when it merged the strings of all the files.", "%s 中的一个字段，链接器在合并所有文件的字符串时修改了它。")
	msgFromPacking    = lang.M("Part of %s, which the linker compressed after joining and relocating its input sections.", "%s 的一部分。链接器合并并重定位它的各个输入节之后，把它压缩了。")
	msgFromTable      = lang.M("The linker made this, in %s.", "由链接器在 %s 中生成。")
	msgFromEntry      = lang.M("The linker made this, as entry %d of %s.", "由链接器生成，是 %[2]s 的条目 %[1]d。")
	msgFromEntryFor   = lang.M("The linker made this, as the entry of %s for %s.", "由链接器生成，是 %s 中属于 %s 的条目。")
	msgFromData       = lang.M("The script put this in %s with %s, at %s.", "由脚本用 %[2]s 放入 %[1]s（%[3]s）。")
	msgFromSkip       = lang.M("Fill for the gap that the script left in %s with %s, at %s.", "填充脚本用 %[2]s 在 %[1]s 中留下的空隙（%[3]s）。")
	msgFromImageGap   = lang.M("Padding before %s. A flat binary is an image of memory, so it holds every gap between load addresses.", "%s 之前的填充。平坦二进制文件是内存的映像，所以加载地址之间的每个空隙都在其中。")
	msgFromAlignment  = lang.M("Padding, so that %s begins at a multiple of %d.", "填充，使 %s 从 %d 的倍数处开始。")
	msgFromSubAlign   = lang.M("Padding before %s, for the script's SUBALIGN.", "%s 之前的填充，用来满足脚本的 SUBALIGN。")
	msgFromTail       = lang.M("Padding at the end of %s.", "%s 末尾的填充。")
	msgFromGap        = lang.M("Padding before %s: its file offset must suit its alignment and, if it is loaded, its address within a page.", "%s 之前的填充：它的文件偏移必须满足对齐要求；如果它会被加载，还必须与它在页内的地址一致。")
	msgFromSegmentGap = lang.M("Padding before %s. A segment is loaded in one piece, so the file holds the gaps between its sections too.", "%s 之前的填充。段是整块加载的，所以其中各节之间的空隙也在文件里。")
	msgFromLastGap    = lang.M("Padding, which aligns the section header table.", "填充，使节头部表对齐。")
)

// followsInSegment reports whether an output section is loaded with an earlier one, and starts further from
// it than its alignment asks.
func (s *Story) followsInSegment(id record.OutputID) bool {
	return slices.ContainsFunc(s.Segments, func(segment record.Segment) bool {
		i := slices.Index(segment.Outputs, id)
		if segment.Type != elf.PT_LOAD || i < 1 {
			return false
		}
		before := &s.Outputs[segment.Outputs[i-1]]
		return s.Outputs[id].Offset-before.Offset-before.FileSize >= max(s.Outputs[id].Align, 1)
	})
}

// Provenance says where the output byte at an offset came from.
func (s *Story) Provenance(origin record.Origin, offset uint64) Phrase {
	switch origin.Source {
	case record.FromELFHeader:
		return Say(msgFromHeader)
	case record.FromProgramHeader:
		return Say(msgFromSegment, origin.Index)
	case record.FromSectionHeader:
		return Say(msgFromSection, origin.Index)
	case record.FromInput:
		return Say(msgFromInput, Hex(origin.InputOffset+offset-origin.Start), origin.Section)
	case record.FromRelocation:
		r := s.RelocationsOf(origin.Section)[origin.Index]
		return Say(msgFromPatch, origin.Section, Code(r.TypeName), r.Symbol)
	case record.FromEdit:
		if s.Sections[origin.Section].Name == ".stab" {
			return Say(msgFromStab, origin.Section)
		}
		return Say(msgFromEdit, origin.Section)
	case record.FromCompression:
		return Say(msgFromPacking, origin.Output)
	case record.FromTable:
		if origin.Symbol != record.None {
			return Say(msgFromEntryFor, origin.Output, origin.Symbol)
		} else if origin.Index != record.None {
			return Say(msgFromEntry, origin.Index, origin.Output)
		}
		return Say(msgFromTable, origin.Output)
	case record.FromScript:
		id := record.StatementID(origin.Index)
		if s.Statement(id).Kind == record.PutData {
			return Say(msgFromData, origin.Output, s.Words(id), id)
		}
		return Say(msgFromSkip, origin.Output, s.Words(id), id)
	case record.FromSectionPadding:
		if origin.Section == record.None {
			return Say(msgFromTail, origin.Output)
		}
		if section := &s.Sections[origin.Section]; offset < section.Offset && isSubAligned(section) {
			return Say(msgFromSubAlign, origin.Section)
		}
		return Say(msgFromAlignment, origin.Section, s.Sections[origin.Section].Align)
	case record.FromFilePadding:
		if origin.Output == record.None {
			return Say(msgFromLastGap)
		} else if s.Flat {
			return Say(msgFromImageGap, origin.Output)
		} else if s.followsInSegment(origin.Output) {
			return Say(msgFromSegmentGap, origin.Output)
		}
		return Say(msgFromGap, origin.Output)
	}
	return Phrase{}
}

// OutsideSegments lists the output sections that take memory and are in no LOAD segment.
func (s *Story) OutsideSegments() (outside []record.OutputID) {
	isInside := make([]bool, len(s.Outputs))
	for _, segment := range s.Segments {
		for _, id := range segment.Outputs {
			isInside[id] = isInside[id] || segment.Type == elf.PT_LOAD
		}
	}
	for i := range s.Outputs {
		if output := &s.Outputs[i]; IsLoaded(output.Flags) && !isInside[i] && !IsThreadZeros(output) {
			outside = append(outside, record.OutputID(i))
		}
	}
	return outside
}

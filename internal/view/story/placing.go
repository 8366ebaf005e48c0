package story

import (
	"debug/elf"
	"slices"

	"glasslink/internal/lang"
	"glasslink/internal/view/listing"
	"glasslink/linker/record"
)

// This file says how an output section got its two addresses.

var (
	msgDiscards  = lang.M("/DISCARD/ is not a section. Whatever its patterns take is dropped.", "/DISCARD/ 不是一个节。其中的模式取到的内容都会被丢弃。")
	msgEmpty     = lang.M("%s gets no bytes, so it is left out of the output.", "%s 没有得到任何字节，所以不出现在输出中。")
	msgWithdrawn = lang.M("The ONLY_IF_RO or ONLY_IF_RW of %s does not hold for its input sections, so it is passed over.", "%s 的 ONLY_IF_RO 或 ONLY_IF_RW 对它的输入节不成立，所以跳过它。")

	msgUnallocated  = lang.M("%s starts at %s. It is not marked as taking memory, so it is not loaded.", "%s 从 %s 开始。它没有被标记为占用内存，所以不会被加载。")
	msgPartial      = lang.M("%s starts at %s. With -r, a later link gives it its real address.", "%s 从 %s 开始。使用 -r 时，它真正的地址由以后的链接决定。")
	msgByExpression = lang.M("%s starts at the address that the script gives it, %s.", "%s 从脚本为它指定的地址 %s 开始。")
	msgByOverlay    = lang.M("%s starts at %s, as the first section of its OVERLAY does. They take turns there: the program copies in the one that it needs.", "%s 与同一个 OVERLAY 的第一个节一样，从 %s 开始。它们轮流使用这块内存：程序需要哪个，就把哪个复制进来。")
	msgByFlag       = lang.M("%s starts at the address that the command line gives it, %s.", "%s 从命令行为它指定的地址 %s 开始。")
	msgByCounter    = lang.M("%s starts at the next free address, %s.", "%s 从下一个空闲地址 %s 开始。")
	msgByRegion     = lang.M("%s starts at the next free address of the region %s, %s.", "%s 从区域 %s 的下一个空闲地址 %s 开始。")
	msgByAttributes = lang.M("The script names no region for it, and %s is the first whose attributes suit it.", "脚本没有为它指定区域，而 %s 是第一个属性与它相符的区域。")
	msgRoundedUp    = lang.M("That is %s rounded up to a multiple of %d, the section's alignment.", "这是 %s 向上取整到 %d 的倍数（节的对齐要求）的结果。")

	msgLoadByAT       = lang.M("AT gives it the load address %s.", "AT 指定它的加载地址为 %s。")
	msgLoadByRegion   = lang.M("Its load address is the next free address of the region %s, %s.", "它的加载地址是区域 %s 的下一个空闲地址 %s。")
	msgLoadAsPrevious = lang.M("Its load address is %s. It has no AT, so it keeps the same distance between its two addresses as %s.", "它的加载地址是 %s。它没有 AT，所以两个地址之间的距离与 %s 相同。")
	msgLastInRegion   = lang.M("That is the last section before it in the region %s that has no AT>.", "那是区域 %s 中排在它之前、没有 AT> 的最后一个节。")
	msgLoadInOverlay  = lang.M("It shares its address with the rest of its overlay, and is stored after the section before, at %s.", "它与同一个 OVERLAY 中的其他节共用地址，存放在前一个节之后的 %s 处。")
	msgLoadPlain      = lang.M("Its load address is %s.", "它的加载地址是 %s。")
	msgTwoAddresses   = lang.M("Its bytes are stored at %s, but the code expects them at %s. The linker moves nothing: they must be copied or mapped there before they are used.", "它的字节存放在 %s，但代码认为它们在 %s。链接器不负责搬运：使用之前必须把它们复制或映射过去。")

	msgCloses      = lang.M("%s ends. It has %s bytes, from %s up to %s.", "%s 结束。它有 %s 个字节，从 %s 到 %s 之前。")
	msgClosesPlain = lang.M("%s ends. It has %s bytes.", "%s 结束。它有 %s 个字节。")
	msgNoBytes     = lang.M("It takes memory, but has no contents of its own to store.", "它占用内存，但自己没有内容需要存放。")
	msgFlatZeros   = lang.M("It lies between sections that have contents, so the flat binary holds zeros in its place.", "它位于有内容的节之间，所以平坦二进制文件在它的位置上填零。")
	msgThreadZeros = lang.M("Each thread gets its own copy elsewhere, so it takes no room here.", "每个线程在别处有自己的副本，所以它在这里不占空间。")
	msgCounterGoes = lang.M("The location counter goes on from %s.", "位置计数器从 %s 继续。")
	msgOverflows   = lang.M("The region %s is now over its length by %s bytes.", "区域 %s 现在超出其长度 %s 个字节。")
)

func (s *Story) tellSection(t *Telling, id record.StatementID) {
	statement := s.Statement(id)
	switch p := statement.Placing; {
	case p.Discards:
		t.say(msgDiscards)
	case statement.Skipped == record.Withdrawn:
		t.say(msgWithdrawn, Name(statement.Name))
	case p.Output == record.None:
		t.say(msgEmpty, Name(statement.Name))
	case statement.Kind == record.OpenSection:
		t.Sentences = s.Opening(id)
		if p.Overlay <= 1 { // the address of a later one is an expression that the linker made up
			s.tellWorking(t, listing.Address, statement.Working, statement)
		}
		s.tellWorking(t, listing.LoadAddress, p.LoadWorking, statement)
	default:
		s.tellClosing(t, statement)
	}
}

// Opening says how an output section that is not left out got its address and its load address.
func (s *Story) Opening(id record.StatementID) []Phrase {
	var t Telling
	p := s.Statement(id).Placing
	if p.Orphan {
		s.tellOrphan(&t, id)
	}
	switch {
	case !p.Allocated:
		return append(t.Sentences, Say(msgUnallocated, p.Output, Hex(p.Address)))
	case s.Kind == record.Relocatable:
		return append(t.Sentences, Say(msgPartial, p.Output, Hex(p.Address)))
	case p.By == record.ByExpression && p.Overlay > 1:
		t.say(msgByOverlay, p.Output, Hex(p.Address))
	case p.By == record.ByExpression:
		t.say(msgByExpression, p.Output, Hex(p.Address))
	case p.By == record.ByFlag:
		t.say(msgByFlag, p.Output, Hex(p.Address))
	case p.By == record.ByCounter || p.Region == record.None:
		t.say(msgByCounter, p.Output, Hex(p.Address))
	default:
		t.say(msgByRegion, p.Output, s.region(p.Region), Hex(p.Address))
	}
	if p.Unaligned != p.Address {
		t.say(msgRoundedUp, Hex(p.Unaligned), p.Align)
	}
	if p.By == record.ByAttributes && p.Region != record.None {
		t.say(msgByAttributes, s.region(p.Region))
	}
	if IsStoredElsewhere(p) || p.Loaded && p.LoadBy == record.ByExpression {
		s.tellLoadAddress(&t, id)
	}
	return t.Sentences
}

func (s *Story) tellLoadAddress(t *Telling, open record.StatementID) {
	p := s.Statement(open).Placing
	switch at := Hex(p.LoadAddress); {
	case p.LoadBy == record.ByExpression:
		t.say(msgLoadByAT, at)
	case p.LoadBy == record.ByRegion && p.LoadRegion != record.None:
		t.say(msgLoadByRegion, s.region(p.LoadRegion), at)
	case p.LoadBy == record.AsPrevious:
		s.tellDistance(t, open)
	case p.LoadBy == record.AfterOverlay:
		t.say(msgLoadInOverlay, at)
	default:
		t.say(msgLoadPlain, at)
	}
}

// tellDistance names the section from which one with no AT took the distance between its two addresses.
func (s *Story) tellDistance(t *Telling, open record.StatementID) {
	p := s.Statement(open).Placing
	for id := open - 1; id >= 0; id-- {
		q := s.Statement(id).Placing
		if q == nil || !q.Allocated || q.Region != p.Region || q.LoadBy == record.ByRegion {
			continue
		}
		if rounding := p.LoadAddress - p.Address - (q.LoadAddress - q.Address); rounding < max(p.Align, 1) {
			t.say(msgLoadAsPrevious, Hex(p.LoadAddress), s.sectionOf(id))
			if p.Region != record.None {
				t.say(msgLastInRegion, s.region(p.Region))
			}
			return
		}
	}
	t.say(msgLoadPlain, Hex(p.LoadAddress))
}

// isGapInImage reports whether a section with no contents lies inside a flat binary, where no other section's bytes are.
func (s *Story) isGapInImage(p *record.Placing) bool {
	var below, above bool
	for i := 0; s.Flat && i < len(s.Outputs); i++ {
		switch o := &s.Outputs[i]; {
		case o.FileSize == 0 || !IsLoaded(o.Flags):
		case o.LoadAddress+o.FileSize <= p.LoadAddress:
			below = true
		case o.LoadAddress >= p.LoadAddress+p.Size:
			above = true
		default:
			return false
		}
	}
	return below && above
}

func (s *Story) tellClosing(t *Telling, statement *record.Statement) {
	p := statement.Placing
	if !p.Allocated {
		t.say(msgClosesPlain, p.Output, Hex(p.Size))
		return
	}
	t.say(msgCloses, p.Output, Hex(p.Size), Hex(p.Address), Hex(p.Address+p.Size))
	if IsThreadZeros(&s.Outputs[p.Output]) {
		t.say(msgThreadZeros)
	} else if !p.Loaded {
		t.say(msgNoBytes)
		if s.isGapInImage(p) {
			t.say(msgFlatZeros)
		}
	}
	if statement.After != statement.Before {
		t.say(msgCounterGoes, Hex(statement.After))
	}
	if IsStoredElsewhere(p) {
		s.tellLoadAddress(t, statement.Open)
		t.note(msgTwoAddresses, Hex(p.LoadAddress), Hex(p.Address))
	}
	for _, fill := range s.Overflows(p) {
		t.note(msgOverflows, s.region(fill.Region), Hex(s.Excess(fill)))
	}
}

// Overflows lists the regions of an output section that are too full once it is closed.
func (s *Story) Overflows(p *record.Placing) []Fill {
	fills := []Fill{{p.Region, p.RegionUsed}, {p.LoadRegion, p.LoadRegionUsed}}
	return slices.DeleteFunc(fills, func(f Fill) bool { return f.Region == record.None || s.Excess(f) == 0 })
}

// IsThreadZeros reports whether an output section is like .tbss, whose addresses the next section uses too.
func IsThreadZeros(o *record.Output) bool {
	return o.Type == elf.SHT_NOBITS && o.Flags&elf.SHF_TLS != 0
}

// Fill is how many bytes of a region are taken.
type Fill struct {
	Region int
	Used   uint64
}

// IsBelow reports whether a region's latest section ended before its origin, which makes Used meaningless.
func (s *Story) IsBelow(f Fill) bool {
	region := &s.Script.Regions[f.Region]
	return f.Used > region.Length && region.Origin+f.Used < region.Origin
}

// Excess is by how many bytes a region overflows, or 0.
func (s *Story) Excess(f Fill) uint64 {
	if length := s.Script.Regions[f.Region].Length; f.Used > length && !s.IsBelow(f) {
		return f.Used - length
	}
	return 0
}

var (
	msgFill      = lang.M("%s of %s bytes used", "已用 %s 字节，共 %s 字节")
	msgFillOver  = lang.M("%s of %s bytes used: %s too many", "已用 %s 字节，共 %s 字节：超出 %s")
	msgFillBelow = lang.M("a section lies below its origin", "有一个节位于它的起点之前")
	msgFillOpen  = lang.M("%s bytes used; MEMORY does not declare it", "已用 %s 字节；MEMORY 中没有声明它")
)

// Fullness says how full a region is.
func (s *Story) Fullness(f Fill) Phrase {
	switch region := &s.Script.Regions[f.Region]; {
	case region.Source == record.None:
		return Say(msgFillOpen, Hex(f.Used))
	case s.IsBelow(f):
		return Say(msgFillBelow)
	case s.Excess(f) > 0:
		return Say(msgFillOver, Hex(f.Used), Hex(region.Length), Hex(s.Excess(f)))
	default:
		return Say(msgFill, Hex(f.Used), Hex(region.Length))
	}
}

// HoldsHeaders reports whether a segment loads the ELF header and the program headers.
func (s *Story) HoldsHeaders(segment *record.Segment) bool {
	return !s.Flat && segment.Type == elf.PT_LOAD && segment.Offset == 0 && segment.FileSize > 0
}

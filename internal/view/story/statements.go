package story

import (
	"debug/elf"
	"slices"
	"strings"

	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/linker/record"
)

// Telling is what one statement of a script did.
type Telling struct {
	// Sentences say what it did, and Notes warn of what a reader may not expect.
	Sentences, Notes []Phrase
	Sums             []Sum
	// Asides explain the functions that it uses.
	Asides []Phrase
}

// Sum is an expression worked out: its text, the same with numbers for its names, and the result.
// A stage that would only repeat the one before is left out.
type Sum struct {
	Label  lang.Message
	Stages []string
}

func (t *Telling) say(m lang.Message, args ...any) {
	t.Sentences = append(t.Sentences, Say(m, args...))
}
func (t *Telling) note(m lang.Message, args ...any) { t.Notes = append(t.Notes, Say(m, args...)) }

var (
	msgAssigns      = lang.M("The symbol %s gets the value %s. No memory is set aside for it.", "符号 %s 得到值 %s。不会为它分配内存。")
	msgAssignsAgain = lang.M("It is assigned again by %s, and the program sees only that value.", "它在 %s 又被赋值，程序只能看到那个值。")
	msgUnwanted     = lang.M("PROVIDE does nothing here: either nothing refers to %s, or it is defined elsewhere.", "PROVIDE 在这里不起作用：%s 要么没有被引用，要么已在别处定义。")
	msgImplied      = lang.M("The script does not write this. OVERLAY offers the symbol %s, to say where the bytes of %s are stored.", "脚本中没有写这条语句。OVERLAY 自动提供符号 %s，用来指出 %s 的字节存放在哪里。")
	msgMoves        = lang.M("The location counter moves to %s.", "位置计数器移到 %s。")
	msgStays        = lang.M("The location counter is at %s already, so it stays there.", "位置计数器已经在 %s，所以保持不变。")
	msgSkips        = lang.M("The %s bytes that it skips become part of %s.", "它跳过的 %s 个字节成为 %s 的一部分。")
	msgBackwards    = lang.M("This would move the location counter back to %s. Inside an output section it can only go forwards.", "这会使位置计数器退回到 %s。在输出节内部，它只能向前移动。")
	msgRegionWins   = lang.M("This does not move %s, which starts at the next free address of the region %s.", "这不会移动 %s，它从区域 %s 的下一个空闲地址开始。")
	msgHolds        = lang.M("The condition holds, so the link goes on.", "条件成立，链接继续。")
	msgFails        = lang.M("The condition is false, so the link fails with the message %s.", "条件不成立，链接失败，消息是 %s。")
	msgPuts         = lang.M("The script itself puts %s at %s.", "脚本自己把 %s 放在 %s 处。")
	msgLowFirst     = lang.M("The least significant byte comes first.", "最低有效字节在前。")
	msgNotStored    = lang.M("%s has no contents to store, so this only takes up room.", "%s 没有内容需要存放，所以这只是占用了空间。")
	msgFills        = lang.M("From here on, gaps in %s are filled with %s.", "从这里开始，%s 中的空隙用 %s 填充。")
	msgInLeftOut    = lang.M("This has no effect, since %s is left out.", "%s 被略去了，所以这条语句不起作用。")

	msgTakes     = lang.M("The pattern adds %s bytes to %s.", "这个模式向 %[2]s 加入 %[1]s 个字节。")
	msgTakesNone = lang.M("The pattern takes no input section.", "这个模式没有取到任何输入节。")
	msgTakesVoid = lang.M("The input sections that the pattern takes add no bytes.", "这个模式取到的输入节没有带来任何字节。")
	msgDrops     = lang.M("What this pattern takes is dropped from the output.", "这个模式取到的节从输出中丢弃。")
	msgKeeps     = lang.M("KEEP saves them from --gc-sections, even if nothing refers to them.", "即使没有东西引用它们，KEEP 也使它们不被 --gc-sections 丢弃。")
	msgOrphans   = lang.M("No pattern matches these input sections, so they are orphans. An orphan joins the output section of its own name, and COMMON joins .bss. They add %s bytes to %s.", "没有模式与这些输入节匹配，所以它们是孤儿节。孤儿节并入与它同名的输出节，COMMON 则并入 .bss。它们向 %[2]s 加入 %[1]s 个字节。")
)

// Tell says what a statement did.
func (s *Story) Tell(id record.StatementID) (t Telling) {
	statement := s.Statement(id)
	if s.IsImplied(id) {
		t.say(msgImplied, Name(statement.Name), Name(s.Script.Text(statement.Span)))
	}
	switch {
	case statement.Placing != nil:
		s.tellSection(&t, id)
		return t
	case statement.Skipped == record.Unwanted:
		t.say(msgUnwanted, Name(statement.Name))
		return t
	case statement.Kind == record.TakeSections && statement.Skipped != record.Withdrawn:
		s.tellPattern(&t, id)
	case statement.Skipped != "":
		t.say(msgInLeftOut, s.sectionOf(id))
		return t
	case statement.Kind == record.AssignSymbol:
		s.tellAssignment(&t, id)
	case statement.Kind == record.MoveCounter:
		s.tellMove(&t, id)
	case statement.Kind == record.Assertion && statement.Value != 0:
		t.say(msgHolds)
	case statement.Kind == record.Assertion:
		t.say(msgFails, Code(statement.Name))
	case statement.Kind == record.PutData:
		t.say(msgPuts, Code(display.HexBytes(statement.Bytes)), Hex(statement.Before))
		if len(statement.Bytes) > 1 {
			t.say(msgLowFirst)
		}
		if p := s.Statement(statement.Open).Placing; p.Output != record.None && s.Outputs[p.Output].Type == elf.SHT_NOBITS {
			t.note(msgNotStored, p.Output)
		}
	case statement.Kind == record.SetFill:
		t.say(msgFills, s.sectionOf(id), Code(display.HexBytes(statement.Bytes)))
	}
	s.tellWorking(&t, msgValue, statement.Working, statement)
	return t
}

// sectionOf is the output section that a statement opens or is inside, as an argument for a phrase.
func (s *Story) sectionOf(id record.StatementID) any {
	open := s.Statement(id)
	if open.Open != record.None {
		open = s.Statement(open.Open)
	}
	if open.Placing.Output == record.None {
		return Name(open.Name)
	}
	return open.Placing.Output
}

func (s *Story) tellAssignment(t *Telling, id record.StatementID) {
	statement := s.Statement(id)
	if statement.Symbol == record.None {
		t.say(msgAssigns, Name(statement.Name), Hex(statement.Value))
		return
	}
	t.say(msgAssigns, statement.Symbol, Hex(statement.Value))
	if last := s.Symbols[statement.Symbol].Statement; last != id {
		t.note(msgAssignsAgain, last)
	}
}

func (s *Story) tellMove(t *Telling, id record.StatementID) {
	statement := s.Statement(id)
	switch isInside := statement.Open != record.None; {
	case isInside && statement.Value < statement.Before:
		t.say(msgBackwards, Hex(statement.Value))
	case statement.After == statement.Before:
		t.say(msgStays, Hex(statement.After))
	case isInside:
		t.say(msgMoves, Hex(statement.After))
		t.say(msgSkips, Hex(statement.After-statement.Before), s.sectionOf(id))
	default:
		t.say(msgMoves, Hex(statement.After))
		rest := s.Script.Statements[id:]
		next := slices.IndexFunc(rest, func(o record.Statement) bool { return o.Placing != nil && o.Placing.Output != record.None })
		if next < 0 {
			return
		}
		if p := rest[next].Placing; (p.By == record.ByRegion || p.By == record.ByAttributes) && p.Region != record.None && p.Unaligned != statement.After {
			t.note(msgRegionWins, p.Output, s.region(p.Region))
		}
	}
}

func (s *Story) region(index int) Code { return Code(s.Script.Regions[index].Name) }

func (s *Story) tellPattern(t *Telling, id record.StatementID) {
	switch statement := s.Statement(id); {
	case len(statement.Took) == 0:
		t.say(msgTakesNone)
	case s.IsDiscarding(id):
		t.say(msgDrops)
	case statement.Source == record.None:
		t.say(msgOrphans, Hex(statement.After-statement.Before), s.sectionOf(id))
	case statement.After == statement.Before:
		t.say(msgTakesVoid)
	default:
		t.say(msgTakes, Hex(statement.After-statement.Before), s.sectionOf(id))
		if statement.Keep {
			t.Asides = append(t.Asides, Say(msgKeeps))
		}
	}
}

var (
	msgValue       = lang.M("Value", "值")
	msgForward     = lang.M("This uses what is settled only further down: %s. The linker runs the script again until no value changes, and this is the last run.", "这里用到了要到后面才确定的值：%s。链接器反复执行脚本，直到所有的值都不再变化；这里显示的是最后一遍。")
	msgIsOffset    = lang.M("Inside an output section, a plain number counts from the section's start: %s + %s = %s.", "在输出节内部，单纯的数从节的开头算起：%s + %s = %s。")
	msgUsesOffsets = lang.M("Here an address is held as an offset from the start of its output section, and the operator worked on that offset. A result that is still an offset has the section's address added back. ABSOLUTE() gives the address itself.", "在这里，地址以相对于所在输出节开头的偏移表示，运算符作用于这个偏移。如果结果仍是偏移，会再加上节的地址。用 ABSOLUTE() 可以得到地址本身。")
)

// functions explains those whose names do not.
var functions = map[string]lang.Message{
	"ALIGN":                  lang.M("ALIGN(x, n) rounds x up to a multiple of n. ALIGN(n) does that to the location counter.", "ALIGN(x, n) 把 x 向上取整到 n 的倍数。ALIGN(n) 对位置计数器做同样的计算。"),
	"SIZEOF_HEADERS":         lang.M("SIZEOF_HEADERS is the room for the ELF header and the program headers.", "SIZEOF_HEADERS 是为 ELF 头和程序头部留出的空间。"),
	"SEGMENT_START":          lang.M("SEGMENT_START gives its second argument, unless a flag such as -Ttext-segment gives another address.", "SEGMENT_START 的值是它的第二个参数，除非 -Ttext-segment 之类的选项另给了地址。"),
	"LOADADDR":               lang.M("LOADADDR is where a section's bytes are stored. ADDR is where they are when the program runs.", "LOADADDR 是节的字节存放的位置；ADDR 是程序运行时它们所在的位置。"),
	"DATA_SEGMENT_ALIGN":     lang.M("DATA_SEGMENT_ALIGN moves on to a new page. The linker picks the place in that page, to save room or to make RELRO end where a page does.", "DATA_SEGMENT_ALIGN 移到新的一页。页内的位置由链接器选择，目的是节省空间，或者让 RELRO 恰好在页的边界结束。"),
	"DATA_SEGMENT_RELRO_END": lang.M("DATA_SEGMENT_RELRO_END marks the end of what -z relro makes read-only after relocation.", "DATA_SEGMENT_RELRO_END 标出 -z relro 在重定位之后设为只读的那部分的末尾。"),
}

// tellWorking works out one of a statement's expressions.
func (s *Story) tellWorking(t *Telling, label lang.Message, w record.Working, statement *record.Statement) {
	if w.Text == "" {
		return
	}
	if stages := slices.Compact([]string{w.Text, w.Numbers, display.Hex(w.Value)}); len(stages) > 1 {
		if len(stages) == 3 && len(w.Numbers) == 1 { // a single digit, which the result repeats
			stages = slices.Delete(stages, 1, 2)
		}
		t.Sums = append(t.Sums, Sum{label, stages})
	}
	var ahead []string
	for _, name := range w.Names {
		if name.Forward {
			ahead = append(ahead, name.Text+" = "+display.Hex(name.Value))
		}
	}
	if len(ahead) > 0 {
		t.note(msgForward, Code(strings.Join(ahead, ", ")))
	}
	if w.UsesOffsets {
		t.note(msgUsesOffsets)
	}
	if w.IsOffset && statement.Value != w.Value {
		t.note(msgIsOffset, Hex(statement.Value-w.Value), Hex(w.Value), Hex(statement.Value))
	}
	for word := range strings.FieldsFuncSeq(w.Text, func(r rune) bool { return strings.ContainsRune(" (),+-*/&|~!?:<>=", r) }) {
		if aside, known := functions[word]; known && !slices.ContainsFunc(t.Asides, func(p Phrase) bool { return p.message == aside }) {
			t.Asides = append(t.Asides, Say(aside))
		}
	}
}

// The headings of what a pattern matched and did not place.
var (
	Dropped   = lang.M("Dropped", "已丢弃")
	Missed    = lang.M("It also matches these, but another pattern had them first", "它也匹配这些节，但别的模式先取走了它们")
	Collected = lang.M("It matches these, but --gc-sections dropped them", "它匹配这些节，但 --gc-sections 丢弃了它们")

	msgTakenBy = lang.M("%s, by %s", "%s（%s）")
)

// Missed lists the sections that a pattern matches but came too late for. It tries the pattern on every
// section, so a story that tells of many patterns stops asking in the end, and then gets nil.
func (s *Story) Missed(id record.StatementID) []record.SectionID {
	const mostTries = 20_000_000
	if statement := s.Statement(id); statement.Kind != record.TakeSections || statement.Source == record.None || s.tries > mostTries {
		return nil
	}
	s.tries += len(s.Sections)
	return s.Script.Missed(id)
}

// TakenBy names a section with the line that took it.
func (s *Story) TakenBy(id record.SectionID) Phrase {
	return Say(msgTakenBy, id, s.Sections[id].Statement)
}

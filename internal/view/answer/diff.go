package answer

import (
	"slices"

	"glasslink/internal/ask"
	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/linker/graph"
	"glasslink/linker/record"
)

// A Differ words a comparison. A Named in its blocks is of the new link, unless only the old one has the thing.
type Differ struct {
	*ask.Comparison
	// All is set if no list is to be cut short for the sake of a screenful.
	All bool
}

func (d Differ) older() Teller { return Teller{d.Old, d.All} }
func (d Differ) newer() Teller { return Teller{d.New, d.All} }

// tellerOf gives the link that has what came, or what went.
func (d Differ) tellerOf(trend ask.Trend) Teller {
	if trend == ask.Went {
		return d.older()
	}
	return d.newer()
}

var (
	msgSameLinks = lang.M("The two links have the same flags, files, definitions and sizes. A record holds no code or data, so the bytes themselves are not compared.",
		"两次链接的选项、文件、定义和大小都相同。记录中不含代码和数据，所以没有比较字节本身。")
	msgOneInferred = lang.M("JSON from an earlier glasslink lacks source lines and some roots and references, so less of the change is put down to a cause.",
		"较早的 glasslink 写出的 JSON 中没有源代码行号，也缺少一部分根和引用，所以能找到原因的变化会少一些。")
	msgOldFailed   = lang.M("The old link failed, so there are no sizes to compare.", "旧的链接失败了，所以没有大小可以比较。")
	msgNewFailed   = lang.M("The new link failed, so there are no sizes to compare.", "新的链接失败了，所以没有大小可以比较。")
	msgBothFailed  = lang.M("Both links failed, so there are no sizes to compare.", "两次链接都失败了，所以没有大小可以比较。")
	msgOnlyFlags   = lang.M("Since a link stopped among its inputs, only the flags are compared.", "由于有链接在读取输入的过程中就停止了，这里只比较选项。")
	msgNowLacks    = lang.M("The new link leaves %s undefined.", "在新的链接中，%s 未定义。")
	msgNothingElse = lang.M("They took in the same files, and the same definitions won.", "两次链接采用的文件相同，胜出的定义也相同。")

	msgOtherOutput  = lang.M("The old record is of %s, and the new one of %s.", "旧记录对应 %s，新记录对应 %s。")
	msgFileChange   = lang.M("The file %s %s.", "文件 %s %s。")
	msgMemoryChange = lang.M("Its memory %s.", "它占用的内存%s。")
	msgGrewBy       = lang.M("grew by %s, from %s to %s", "增加了 %s，从 %s 变为 %s")
	msgShrankBy     = lang.M("shrank by %s, from %s to %s", "减少了 %s，从 %s 变为 %s")
	msgStayedAt     = lang.M("stayed at %s", "仍是 %s")
	msgNewFlags     = lang.M("Only the new link has %s.", "只有新的链接带有 %s。")
	msgOldFlags     = lang.M("Only the old link has %s.", "只有旧的链接带有 %s。")
	msgUpgraded     = lang.M("%s takes the place of %s.", "%s 取代了 %s。")
	msgListed       = lang.M("%s, %s", "%s、%s")
	msgAndOthers    = lang.M("%s and %s more", "%s 及另外 %s 项")
	msgIsNew        = lang.M("%s [new]", "%s［新增］")
	msgIsGone       = lang.M("%s [gone]", "%s［已消失］")
)

// DiffRows is how many rows of sizes fit a screen, beside the rest of a comparison.
const DiffRows = 5

// Diff tells the whole comparison. rows are what its Rows gave for by.
func (d Differ) Diff(by ask.By, rows []ask.RowChange) (blocks []Block) {
	if d.Old.Inferred || d.New.Inferred {
		blocks = append(blocks, Paragraph(Say(msgOneInferred)))
	}
	if old, now := d.Old.Place, d.New.Place; old != now && old != "" && now != "" {
		blocks = append(blocks, Paragraph(Say(msgOtherOutput, Code(old), Code(now))))
	}
	if d.IsSame() {
		return append(blocks, Paragraph(Say(msgSameLinks)))
	}
	blocks = append(blocks, Paragraph(append(d.headline(), d.flags()...)...), d.causes(), d.rows(by, rows), d.changes(), d.handovers())
	return slices.DeleteFunc(blocks, func(b Block) bool { return b.Sentences == nil && b.Rows == nil })
}

func (d Differ) headline() []Phrase {
	if d.HasSizes() {
		before, after := d.Old.Graph.Size, d.New.Graph.Size
		return []Phrase{Say(msgFileChange, d.newer().output(), growth(before.File, after.File)), Say(msgMemoryChange, growth(before.Memory, after.Memory))}
	}
	sentences := []Phrase{Say(msgBothFailed)}
	if d.Old.Reached == record.Completed {
		sentences[0] = Say(msgNewFailed)
	} else if d.New.Reached == record.Completed {
		sentences[0] = Say(msgOldFailed)
	}
	if d.Undefined != nil {
		sentences = append(sentences, Say(msgNowLacks, d.some(each(d.Undefined, func(t ask.Thing) any { return d.newer().Named(t) }), 3)))
	}
	if !d.HasFiles() {
		sentences = append(sentences, Say(msgOnlyFlags))
	} else if len(d.Objects)+len(d.Libraries)+len(d.Upgrades)+len(d.Handovers)+len(d.Undefined) == 0 {
		sentences = append(sentences, Say(msgNothingElse))
	}
	return sentences
}

func growth(before, after uint64) Phrase {
	switch {
	case after > before:
		return Say(msgGrewBy, Bytes(after-before), before, after)
	case after < before:
		return Say(msgShrankBy, Bytes(before-after), before, after)
	}
	return Say(msgStayedAt, Bytes(after))
}

// signed words a change of size.
func signed(n int64) string {
	switch {
	case n > 0:
		return "+" + display.Grouped(uint64(n))
	case n < 0:
		return "-" + display.Grouped(uint64(-n))
	}
	return "0"
}

// some lists the first of some arguments, and counts the others.
func (d Differ) some(items []any, most int) any {
	if d.All || len(items) <= most {
		return listed(items)
	}
	return Say(msgAndOthers, listed(items[:most]), len(items)-most)
}

// listed halves its list, so that a long one does not nest deeply.
func listed(items []any) any {
	if len(items) == 1 {
		return items[0]
	}
	return Say(msgListed, listed(items[:len(items)/2]), listed(items[len(items)/2:]))
}

func (d Differ) flags() (sentences []Phrase) {
	tell := func(m lang.Message, flags []string) {
		if len(flags) > 0 {
			sentences = append(sentences, Say(m, d.some(each(flags, func(flag string) any { return Code(flag) }), 6)))
		}
	}
	tell(msgNewFlags, d.NewFlags)
	tell(msgOldFlags, d.OldFlags)
	for _, c := range d.Upgrades {
		sentences = append(sentences, Say(msgUpgraded, d.newer().Named(c.New), d.older().Named(c.Old)))
	}
	return sentences
}

func (d Differ) rows(by ask.By, rows []ask.RowChange) Block {
	table := Block{Columns: []Column{{msgFile, true}, {msgMemory, true}, {DivisionWords[by], false}}}
	for _, row := range rows {
		var label any
		switch {
		case row.New.Kind == "":
			label = Say(msgIsGone, d.older().Label(row.Old))
		case row.Old.Kind == "":
			label = Say(msgIsNew, d.newer().Label(row.New))
		default:
			label = d.newer().Label(row.New)
		}
		table.Rows = append(table.Rows, []any{signed(row.Delta().File), signed(row.Delta().Memory), label})
	}
	return table
}

var (
	msgObjectsRow   = lang.M("Objects", "目标文件")
	msgLibrariesRow = lang.M("Shared libraries", "共享库")
	msgSymbolsRow   = lang.M("Symbols", "符号")
	msgExportsRow   = lang.M("Exports", "导出的名字")
	msgWithGrowth   = lang.M("%s %s", "%s %s")
	trendWords      = map[ask.Trend]lang.Message{
		ask.Came:   lang.M("%s came", "新增 %s 个"),
		ask.Went:   lang.M("%s went", "消失 %s 个"),
		ask.Grew:   lang.M("%s grew", "变大 %s 个"),
		ask.Shrank: lang.M("%s shrank", "变小 %s 个"),
	}
)

// changes counts each sort of thing, and names the largest changes. With All, each change has a row.
func (d Differ) changes() (table Block) {
	tell := func(heading any, changes []ask.Change) {
		for trends := range slices.Chunk(ask.Trends, 2) {
			chosen := slices.DeleteFunc(slices.Clone(changes), func(c ask.Change) bool { return !slices.Contains(trends, c.Trend()) })
			if len(chosen) == 0 {
				continue
			}
			table.Rows, heading = append(table.Rows, []any{heading, tally(chosen, trends), d.largest(chosen)}), nil
			for i := 1; d.All && i < len(chosen); i++ {
				table.Rows = append(table.Rows, []any{nil, nil, d.change(chosen[i])})
			}
		}
	}
	tell(msgObjectsRow, d.Objects)
	tell(msgLibrariesRow, d.Libraries)
	tell(msgSymbolsRow, d.Symbols)
	tell(msgExportsRow, d.Exports)
	return table
}

func tally(changes []ask.Change, trends []ask.Trend) any {
	counts := map[ask.Trend]int{}
	for _, c := range changes {
		counts[c.Trend()]++
	}
	var words []any
	for _, trend := range trends {
		if counts[trend] > 0 {
			words = append(words, Say(trendWords[trend], counts[trend]))
		}
	}
	return listed(words)
}

// largest names as many of the first changes as a line has room for.
func (d Differ) largest(changes []ask.Change) any {
	const room = 72
	shown := []any{d.change(changes[0])}
	if d.All {
		return shown[0]
	}
	for _, c := range changes[1:] {
		if display.Columns(Plain(lang.English, listed(append(shown, d.change(c))))) > room {
			return listed(append(shown, "…"))
		}
		shown = append(shown, d.change(c))
	}
	return listed(shown)
}

func (d Differ) change(c ask.Change) any {
	t, thing, sizeless := d.newer(), c.New, msgIsNew
	if c.Trend() == ask.Went {
		t, thing, sizeless = d.older(), c.Old, msgIsGone
	}
	var name any = t.Named(thing)
	if d.All {
		name = t.Label(ask.Row{Things: []ask.Thing{thing}})
	}
	if c.Growth() == 0 {
		return Say(sizeless, name)
	}
	return Say(msgWithGrowth, name, signed(c.Growth()))
}

var (
	msgHandovers = lang.M("These definitions changed hands:", "以下定义改由别的文件提供：")
	msgOneCopy   = lang.M("Another file now supplies 1 definition in a COMDAT group, whose copies are meant to be alike.", "有 1 个 COMDAT 组中的定义改由别的文件提供，这种组的各个副本本应相同。")
	msgCopies    = lang.M("Other files now supply %s definitions in COMDAT groups, whose copies are meant to be alike.", "有 %s 个 COMDAT 组中的定义改由别的文件提供，这种组的各个副本本应相同。")
	howWords     = map[ask.How]lang.Message{
		ask.Overridden: lang.M("a strong definition overrides it", "被强定义覆盖"),
		ask.Uncovered:  lang.M("the strong definition is gone", "原来的强定义不在了"),
		ask.FoundFirst: lang.M("the scan now meets this one first", "现在扫描时先遇到这一个"),
		ask.ToShared:   lang.M("now imported", "现在从共享库导入"),
		ask.FromShared: lang.M("no longer imported", "不再从共享库导入"),
	}
)

// handovers has a row for the names that went from one library to another in one way or, with All, for each name.
func (d Differ) handovers() (b Block) {
	type key struct {
		from, to graph.FileID
		how      ask.How
		alone    int
	}
	var keys []key
	groups := map[key][]ask.Handover{}
	for i, h := range d.Handovers {
		k := key{d.Old.Symbols[h.Old].File, d.New.Symbols[h.New].File, h.How, i * count(d.All)}
		if !h.InOneLibrary {
			k.from, k.to = d.Old.LibraryOf(k.from), d.New.LibraryOf(k.to)
		}
		if groups[k] == nil {
			keys = append(keys, k)
		}
		groups[k] = append(groups[k], h)
	}
	for _, k := range keys {
		group := groups[k]
		if len(group) == 1 {
			k.from, k.to = d.Old.Symbols[group[0].Old].File, d.New.Symbols[group[0].New].File
		}
		names := d.some(each(group, func(h ask.Handover) any { return d.newer().symbol(h.New) }), 1)
		row := []any{names, Say(msgRefers, d.older().File(k.from), d.newer().File(k.to)), nil}
		if words, ok := howWords[k.how]; ok {
			row[2] = words
		}
		b.Rows = append(b.Rows, row)
	}
	if d.Copies == 1 {
		b.Sentences = append(b.Sentences, Say(msgOneCopy))
	} else if d.Copies > 1 {
		b.Sentences = append(b.Sentences, Say(msgCopies, d.Copies))
	}
	if b.Rows != nil {
		b.Sentences, b.Rows = append(b.Sentences, Say(msgHandovers)), d.newer().FirstRows(b.Rows, 4)
	}
	return b
}

package answer

import (
	"fmt"
	"slices"

	"glasslink/internal/ask"
	"glasslink/internal/lang"
	"glasslink/linker/graph"
)

// DivisionWords are the headings of the ways to divide an output.
var DivisionWords = map[ask.By]lang.Message{
	ask.ByLibrary:      lang.M("Library or object", "库或目标文件"),
	ask.ByMember:       lang.M("Member or object", "成员或目标文件"),
	ask.BySection:      lang.M("Section", "节"),
	ask.ByInputSection: lang.M("Input section", "输入节"),
	ask.BySymbol:       lang.M("Symbol", "符号"),
	ask.ByTemplate:     lang.M("Template", "模板"),
}

var (
	msgNoSizes     = lang.M("This link failed, so it has no output to measure.", "这次链接失败了，没有可以度量的输出文件。")
	msgTotal       = lang.M("%s takes %s in its file, and %s in memory.", "%s 在文件中占 %s，在内存中占 %s。")
	msgTotalWithin = lang.M("%s takes %s of the file %s, and %s in memory.", "%[1]s 在文件 %[3]s 中占 %[2]s，在内存中占 %[4]s。")
	msgAllMatching = lang.M("What matches %s, %s things in all,", "匹配 %s 的 %s 个对象合计")
	msgFile        = lang.M("File", "文件")
	msgShare       = lang.M("Share", "占比")
	msgMemory      = lang.M("Memory", "内存")
	msgWouldGo     = lang.M("Would go", "可减少")
	msgGoesInFile  = lang.M("“Would go” is what the file would lose without the row: its bytes, what only it holds in, and their entries in the linker's tables.",
		"“可减少”是去掉这一行后文件会减少的字节数：它自身、只靠它才保留的内容，以及这些内容在链接器各表中的条目。")
	msgGoesInMemory = lang.M("“Would go” is the memory that the row holds: its bytes, what only it holds in, and their entries in the linker's tables.",
		"“可减少”是去掉这一行后内存会减少的字节数：它自身、只靠它才保留的内容，以及这些内容在链接器各表中的条目。")
	msgBlames = lang.M("A marked row's code and data would go if one function or variable stopped using one name:",
		"只要某一个函数或变量不再使用某一个名字，带标记的行的代码和数据就会消失：")
	msgRefers   = lang.M("%s → %s", "%s → %s")
	msgFrees    = lang.M("%s would go", "可减少 %s")
	msgMarked   = lang.M("%s %s", "%s %s")
	msgInFileOf = lang.M("%s in %s", "%s（%s）")

	msgTable      = lang.M("%s (the linker's)", "%s（链接器生成）")
	msgUnnamed    = lang.M("%s (with no symbol)", "%s（没有符号的部分）")
	msgCompressed = lang.M("%s (compressed)", "%s（已压缩）")
	msgNoTemplate = lang.M("all that is of no template", "不属于任何模板的部分")
	msgHeaders    = lang.M("headers", "各种头部")
	msgPadding    = lang.M("padding, and a script's own data", "填充，以及脚本自己的数据")
	msgOthers     = lang.M("%s more rows", "其余 %s 行")
	msgInstances  = lang.M("%s × %s", "%s × %s")

	msgLoss      = lang.M("Without it, the file would lose %s, and memory %s.", "去掉它，文件会减少 %s，内存会减少 %s。")
	msgLossFiles = lang.M("%s objects would leave the link.", "会有 %s 个目标文件不再参与链接。")
	msgBlame     = lang.M("It is here only because %s uses %s. If that made no use of it, the file would lose %s.",
		"它之所以在这里，只是因为 %s 用到了 %s。如果前者完全不再使用后者，文件会减少 %s。")
)

// NoSizes is the answer about the size of a link that failed.
func NoSizes() Block { return Paragraph(Say(msgNoSizes)) }

// Loss says what would go with something, and which reference is to blame for it.
func (t Teller) Loss(loss ask.Loss) []Phrase {
	if !t.HasLosses() { // a missing root or edge would make it a false promise
		return nil
	}
	sentences := []Phrase{Say(msgLoss, Bytes(loss.Bytes.File), Bytes(loss.Bytes.Memory))}
	if loss.Files > 1 {
		sentences = append(sentences, Say(msgLossFiles, loss.Files))
	}
	if b := loss.Blame; b != nil {
		sentences = append(sentences, Say(msgBlame, t.Referrer(b.Reference), t.Named(b.To), Bytes(b.Bytes.File)))
	}
	return sentences
}

// Referrer names where a reference is, by its line or else by its file.
func (t Teller) Referrer(r ask.Reference) any {
	if r.Line.Number != 0 || t.whose(r.From) == nil {
		return At(t.Named(r.From), r.Line)
	}
	return Say(msgInFileOf, t.Named(r.From), t.whose(r.From))
}

// Label names a row of sizes.
func (t Teller) Label(row ask.Row) any {
	switch row.Kind {
	case ask.Table:
		return Say(msgTable, Code(row.Name))
	case ask.Unnamed:
		return Say(msgUnnamed, Code(row.Name))
	case ask.Compressed:
		return Say(msgCompressed, Code(row.Name))
	case ask.NoTemplate:
		return msgNoTemplate
	case ask.Headers:
		return msgHeaders
	case ask.Padding:
		return msgPadding
	case ask.OthersInAll:
		return Say(msgOthers, row.Count)
	case ask.RowKind(ask.ByTemplate):
		return Say(msgInstances, Code(row.Name), row.Count)
	case ask.RowKind(ask.BySection):
		return Code(row.Name)
	case ask.RowKind(ask.ByInputSection):
		return Say(msgInFileOf, t.Named(row.Things[0]), t.whose(row.Things[0]))
	}
	if thing := row.Things[0]; thing.Kind == ask.Symbol && t.Symbols[thing.ID].Local { // other files may have its name
		return Say(msgInFileOf, t.Named(thing), t.whose(thing))
	}
	return t.Named(row.Things[0])
}

// Size gives the table of sizes, with what it is of and the references to blame. name is what Within was found by.
func (t Teller) Size(s ask.Sizes, name string) []Block {
	heading := Paragraph(Say(msgTotal, t.outputName(), Bytes(s.Total.File), Bytes(s.Total.Memory)))
	if s.Within != nil {
		var what any = t.Named(s.Within[0])
		if len(s.Within) > 1 {
			what = Say(msgAllMatching, Code(name), len(s.Within))
		}
		heading = Paragraph(Say(msgTotalWithin, what, Bytes(s.Total.File), t.outputName(), Bytes(s.Total.Memory)))
	}
	if s.Loss != nil {
		heading.Sentences = append(heading.Sentences, t.Loss(*s.Loss)...)
	}
	if len(s.Rows) == 0 {
		return append(t.Caveats(), heading)
	}
	table, notes := t.SizeTable(s)
	return append(t.Caveats(), heading, table, notes)
}

// SizeTable gives a row for each of s.Rows, and the notes that go under them.
func (t Teller) SizeTable(s ask.Sizes) (table, notes Block) {
	measure, legend := func(b graph.Bytes) uint64 { return b.File }, msgGoesInFile
	if s.Order == ask.InMemory || s.Total.File == 0 {
		measure, legend = func(b graph.Bytes) uint64 { return b.Memory }, msgGoesInMemory
	}
	table = Block{Columns: []Column{{msgFile, true}, {msgMemory, true}, {msgShare, true}, {msgWouldGo, true}, {DivisionWords[s.By], false}}}
	notes = Paragraph(Say(legend))
	var blames []ask.Blame
	for _, row := range s.Rows {
		share := fmt.Sprintf("%.1f%%", 100*float64(measure(row.Bytes))/float64(max(1, measure(s.Total))))
		cells := []any{row.Bytes.File, row.Bytes.Memory, share, nil, t.Label(row)}
		if !t.HasLosses() {
			row.Loss = nil
		}
		if row.Loss != nil {
			cells[3] = measure(row.Loss.Bytes)
		}
		const mostBlames = 4
		if row.Loss != nil && row.Loss.Blame != nil && (t.All || len(blames) < mostBlames || slices.Contains(blames, *row.Loss.Blame)) {
			b := *row.Loss.Blame
			n := slices.Index(blames, b)
			if n < 0 {
				n, blames = len(blames), append(blames, b)
				notes.Rows = append(notes.Rows, []any{mark(n), Say(msgRefers, t.Referrer(b.Reference), t.Named(b.To)), Say(msgFrees, Bytes(measure(b.Bytes)))})
			}
			cells[4] = Say(msgMarked, cells[4], mark(n))
		}
		table.Rows = append(table.Rows, cells)
	}
	if len(blames) > 0 {
		notes.Sentences = append(notes.Sentences, Say(msgBlames))
	}
	if !t.HasLosses() {
		const wouldGo = 3
		table.Columns, notes = slices.Delete(table.Columns, wouldGo, wouldGo+1), Block{}
		for i, row := range table.Rows {
			table.Rows[i] = slices.Delete(row, wouldGo, wouldGo+1)
		}
	}
	return table, notes
}

func mark(n int) string { return fmt.Sprintf("[%d]", n+1) }

package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"glasslink/internal/diagnosis"
	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/view/listing"
	"glasslink/internal/view/story"
	"glasslink/linker/diag"
	"glasslink/linker/record"
)

// The text opens with a summary that fits one screen, however large the link. Each part has a bound on
// its lines, and the table of bytes gets those that are left.
const screenLines, screenColumns = 24, 100

var (
	msgMade = lang.M("The link succeeded, and made %s for %s, of %s bytes.", "链接成功，生成了 %[2]s 的%[1]s，共 %[3]s 字节。")
	msgFlat = lang.M("a flat binary", "平坦二进制文件")
	kinds   = map[record.Kind]lang.Message{
		record.Executable:  lang.M("an executable", "可执行文件"),
		record.PIE:         lang.M("a position-independent executable", "位置无关可执行文件"),
		record.Library:     lang.M("a shared library", "共享库"),
		record.Relocatable: lang.M("a relocatable object", "可重定位目标文件"),
	}
	failures = map[record.Stage]lang.Message{
		record.Scanning: lang.M("The link failed while it was reading its inputs.", "链接在读取输入时失败。"),
		record.Resolved: lang.M("The link failed. It read every input, but stopped before it gave out addresses.", "链接失败。它读完了所有输入，但在分配地址之前就停止了。"),
		record.Placed:   lang.M("The link failed. It read every input and gave out addresses, but wrote no file.", "链接失败。它读完了所有输入并分配了地址，但没有写出文件。"),
	}

	msgTook      = lang.M("It took %s.", "它使用了 %s。")
	msgSeparator = lang.M(", ", "、")
	msgAnd       = lang.M("%s and %s", "%s和 %s")
	msgMembersOf = lang.M("%s from %s", "%[2]s中的 %[1]s")
	objectNoun   = noun{lang.M("1 object file", "1 个目标文件"), lang.M("%s object files", "%s 个目标文件")}
	memberNoun   = noun{lang.M("1 member", "1 个成员"), lang.M("%s members", "%s 个成员")}
	archiveNoun  = noun{lang.M("1 archive", "1 个存档文件"), lang.M("%s archives", "%s 个存档文件")}
	sharedNoun   = noun{lang.M("1 shared library", "1 个共享库"), lang.M("%s shared libraries", "%s 个共享库")}
	sectionNoun  = noun{lang.M("1 section", "1 个节"), lang.M("%s sections", "%s 个节")}
	byteNoun     = noun{lang.M("1 byte", "1 字节"), lang.M("%s bytes", "%s 字节")}

	msgBytesColumn   = lang.M("Bytes", "字节数")
	msgSectionColumn = lang.M("Section", "节")
	msgShareColumns  = lang.M(" Share  From", "  占比  来源")
	msgOtherSources  = lang.M("%s smaller sources, listed under Provenance", "另外 %s 个较小的来源，见“字节来源”一章")

	msgSized         = lang.M("%s (%s)", "%s（%s）")
	msgSumCollected  = lang.M("--gc-sections collected %s.", "--gc-sections 回收了 %s。")
	msgSumLargest    = lang.M("Your largest: %s", "你的代码和数据中最大的：%s")
	msgSumDiscarded  = lang.M("The script discarded %s.", "脚本丢弃了 %s。")
	msgSumCommons    = lang.M("COMMON variables of yours that were given no space: %s.", "你的 COMMON 变量中没有分到空间的：%s。")
	msgSumDuplicates = lang.M("Dropped as duplicate COMDAT copies: %s.", "作为重复的 COMDAT 副本丢弃了 %s。")

	msgMorePrinted = lang.M("%s more, which the linker printed in full.", "另有 %s 条，链接器已完整打印。")
	msgMoreHazards = lang.M("%s more to check, told at the end of this text.", "另有 %s 项需要检查，见本文末尾。")
	msgChapters    = lang.M("Below: %s.", "以下各章：%s。")
	msgAskMore     = lang.M("To ask more, save --explain=NAME.record and run glasslink why, size or diff on it.", "想进一步追问，可用 --explain=NAME.record 保存记录，再对它运行 glasslink why、size 或 diff。")
)

// summary writes the first screen. It returns the sources of bytes that its table folded into one row.
func (t textWriter) summary(contents []string) (folded []story.Share) {
	const mostRows = 10
	opening := []string{listing.Shorten(title(t.Story), screenColumns), t.verdict()}
	opening = append(opening, t.inputs()...)
	parts := [][]string{opening, nil, t.droppings(), t.problems(),
		{t.S(msgChapters, strings.Join(contents, t.S(msgSeparator))), t.S(msgAskMore)}}
	if t.succeeded() && t.Size > 0 {
		const blankAndHeading = 2
		parts[1], folded = t.byteTable(min(screenLines-len(spaced(parts))-blankAndHeading, mostRows))
	}
	for _, line := range spaced(parts) {
		t.line(0, display.Clip(line, screenColumns))
	}
	return folded
}

// spaced puts a blank line between the parts that have something to say.
func spaced(parts [][]string) (lines []string) {
	for _, part := range parts {
		if len(part) > 0 {
			lines = append(append(lines, ""), part...)
		}
	}
	return lines[1:]
}

func isError(d diag.Diagnostic) bool { return d.Severity == diag.Error }

// succeeded looks at the errors too, since one that comes after the last pass still withholds the output.
func (t textWriter) succeeded() bool {
	return t.Reached == record.Completed && !slices.ContainsFunc(t.Link.Diagnostics, isError)
}

func (t textWriter) verdict() string {
	if !t.succeeded() {
		return t.S(failures[min(t.Reached, record.Placed)])
	}
	kind := kinds[t.Kind]
	if t.Flat {
		kind = msgFlat
	}
	return t.S(msgMade, t.S(kind), machines[t.Machine], display.Grouped(t.Size))
}

// inputs counts the files that are in the link. An archive that gave no member is not one.
func (t textWriter) inputs() []string {
	taken, archives := map[record.FileKind]int{}, map[string]bool{}
	for i := range t.Record.Files {
		if f := &t.Record.Files[i]; f.Included {
			taken[f.Kind]++
			if f.Kind == record.MemberFile {
				archives[f.Path] = true
			}
		}
	}
	var parts []string
	if n := taken[record.ObjectFile]; n > 0 {
		parts = append(parts, t.count(n, objectNoun))
	}
	if n := taken[record.MemberFile]; n > 0 {
		parts = append(parts, t.S(msgMembersOf, t.count(n, memberNoun), t.count(len(archives), archiveNoun)))
	}
	if n := taken[record.SharedFile]; n > 0 {
		parts = append(parts, t.count(n, sharedNoun))
	}
	if len(parts) == 0 {
		return nil
	}
	list := parts[len(parts)-1]
	if len(parts) > 1 {
		list = t.S(msgAnd, strings.Join(parts[:len(parts)-1], t.S(msgSeparator)), list)
	}
	return []string{t.S(msgTook, list)}
}

// byteTable says where the output's bytes came from, in rows that add up to its size.
func (t textWriter) byteTable(rows int) (lines []string, folded []story.Share) {
	shares := slices.DeleteFunc(t.Shares(), func(share story.Share) bool { return share.Bytes == 0 })
	slices.SortStableFunc(shares, func(a, b story.Share) int { return cmp.Compare(b.Bytes, a.Bytes) })
	if len(shares) > rows {
		shares, folded = slices.Clone(shares[:rows-1]), shares[rows-1:]
		rest := story.Share{From: story.Say(msgOtherSources, display.Grouped(len(folded)))}
		for _, share := range folded {
			rest.Bytes += share.Bytes
		}
		shares = append(shares, rest)
	}
	return t.shareRows(shares), folded
}

func (t textWriter) shareRows(shares []story.Share) []string {
	lines := []string{tableRow(t.S(msgBytesColumn), t.S(msgShareColumns))}
	for _, share := range shares {
		lines = append(lines, tableRow(display.Grouped(share.Bytes), fmt.Sprintf("%5.1f%%  %s", 100*float64(share.Bytes)/float64(t.Size), t.Text(share.From))))
	}
	return lines
}

// droppings has a line for each cause of dropped sections, and one for the largest that were collected.
func (t textWriter) droppings() (lines []string) {
	tell := func(m lang.Message, l loss) {
		if l.sections > 0 {
			lines = append(lines, t.S(m, t.sized(t.count(l.sections, sectionNoun), l.bytes)))
		}
	}
	tell(msgSumCollected, t.lost.collected)
	if own := t.lost.collected.own; len(own) > 0 {
		lines = append(lines, t.largest(own))
	}
	tell(msgSumDiscarded, t.lost.discarded)
	tell(msgSumDuplicates, t.lost.duplicates)
	if commons := t.lost.commons; len(commons) > 0 {
		var size uint64
		for _, id := range commons {
			size += t.Symbols[id].Size
		}
		lines = append(lines, t.S(msgSumCommons, t.sized(display.Grouped(len(commons)), size)))
	}
	return lines
}

// sized follows a name with a size.
func (t textWriter) sized(name string, bytes uint64) string {
	return t.S(msgSized, name, t.count(int(bytes), byteNoun))
}

// largest names the first few of some sections, as many as fit a line. One function or variable stands for its section.
func (t textWriter) largest(sections []record.SectionID) (line string) {
	const most, longestName = 3, 32
	var named []string
	for _, id := range sections[:min(len(sections), most)] {
		name := t.Text(id)
		if residents := t.residents(id); len(residents) == 1 {
			name = t.Text(residents[0])
		}
		named = append(named, t.sized(listing.Shorten(name, longestName), t.Sections[id].InputSize))
		longer := "  " + t.S(msgSumLargest, strings.Join(named, t.S(msgSeparator)))
		if line != "" && display.Columns(longer) > screenColumns {
			break
		}
		line = longer
	}
	return line
}

// problems has the errors and warnings that the link printed, and then its hazards.
func (t textWriter) problems() []string {
	// Notes such as those of --print-gc-sections are no problem.
	printed := slices.DeleteFunc(slices.Clone(t.Link.Diagnostics), func(d diag.Diagnostic) bool { return d.Severity == diag.Info })
	errors := slices.DeleteFunc(slices.Clone(printed), func(d diag.Diagnostic) bool { return !isError(d) })
	printed = append(errors, slices.DeleteFunc(printed, isError)...)
	if t.succeeded() || len(printed) == 0 {
		return append(t.headlines(printed, 2, msgMorePrinted), t.headlines(t.Link.Hazards, 2, msgMoreHazards)...)
	}
	// A failed link has no table, so there is room for the place and the cause of its first error.
	first := printed[0]
	lines := display.Wrap(t.headline(first), screenColumns, 2)
	if places := diagnosis.Places(t.Lang, first); len(places) > 0 {
		lines = append(lines, "  --> "+places[0])
	}
	if len(first.Notes) > 0 {
		for _, line := range display.Wrap(diagnosis.Sentence(t.Lang, first.Notes[0]), screenColumns-2, 4) {
			lines = append(lines, "  "+line)
		}
	}
	return append(lines, t.headlines(printed[1:], 5, msgMorePrinted)...)
}

// headlines gives each diagnostic a line. If there are too many, the last line counts the rest.
func (t textWriter) headlines(diagnostics []diag.Diagnostic, mostLines int, more lang.Message) (lines []string) {
	for i, d := range diagnostics {
		if i == mostLines-1 && len(diagnostics) > mostLines {
			return append(lines, t.S(more, display.Grouped(len(diagnostics)-i)))
		}
		lines = append(lines, t.headline(d))
	}
	return lines
}

func (t textWriter) headline(d diag.Diagnostic) string {
	return t.S(diagnosis.Severities[d.Severity]) + ": " + diagnosis.Sentence(t.Lang, d.Message)
}

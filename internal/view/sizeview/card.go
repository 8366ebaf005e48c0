package sizeview

import (
	"slices"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/ask"
	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/view"
	"glasslink/internal/view/answer"
	"glasslink/internal/view/story"
	"glasslink/linker/record"
)

// This file draws the card that says why the focus is in the output, or is not.

var (
	msgCard    = lang.M("Why is this here?", "它为什么在这里？")
	msgHint    = lang.M("Choose a tile to go into it, and to see why it is in the output. Or type any name above, even of something that is missing.", "选择一块，可以进入其中，并查看它为什么在输出文件中。也可以在上面输入任何名字，包括不在输出文件中的。")
	msgAskHint = lang.M("Choose a name, or type one above, to see why it is in the link or is not.", "选择一个名字，或在上面输入一个，可以查看它为什么在（或不在）链接中。")
	msgOthers  = lang.M("These also match:", "以下这些也匹配：")
	msgAndMore = lang.M("… and %s more", "……还有 %s 项")
	msgTakes   = lang.M("%s: %s in the file, and %s in memory.", "%s：在文件中占 %s，在内存中占 %s。")

	rowWords = map[ask.RowKind]lang.Message{
		ask.Table:   lang.M("No input gave these bytes. The linker made them, from what the inputs hold.", "这些字节不来自任何输入，是链接器根据输入的内容生成的。"),
		ask.Headers: lang.M("These are the ELF header, and the tables of program headers and section headers.", "它们是 ELF 头、程序头表和节头表。"),
		ask.Padding: lang.M("Padding brings a section or a segment to its alignment. A segment is often aligned to a page of 4,096 bytes, so a small program may be mostly padding.",
			"填充的作用是让节或段满足对齐要求。段通常按 4,096 字节的页对齐，所以小程序的大部分可能都是填充。"),
		ask.Unnamed: lang.M("No symbol with a size covers these bytes. Strings, unwinding records and debug information have none.", "没有任何带大小的符号覆盖这些字节。字符串、栈展开记录和调试信息都没有这样的符号。"),
	}
)

func (p *page) card() g.Node {
	var told g.Node
	asked, isChosenHere := askedKey.Get(p.Context), p.isChoiceCurrent() && focusKey.Get(p.Context) != ""
	switch {
	case asked != "" && isChosenHere:
		told = p.Blocks("why", p.answerFor(p.find(asked))...)
	case p.focus.Kind != "":
		told = p.Blocks("why", p.teller().Why(p.Why(p.focus.Thing))...)
	case p.focus.kind != "" && p.Reached == record.Completed:
		told = p.aboutRow()
	}
	if told == nil {
		hint := msgHint
		if p.level == nil {
			hint = msgAskHint
		}
		return h.Div(h.Class("card why stack"), h.P(h.Class("muted"), p.T(hint)))
	}
	isSelected := p.Story != nil && (!isChosenHere || p.selectionOf(p.focus) == p.Selection)
	return h.Div(h.Class("card why stack"), h.Role("group"), h.Aria("label", p.S(msgCard)), h.Aria("live", "polite"),
		// The card may be long, so only its start is scrolled into sight.
		g.If(isChosenHere, h.Div(h.Class("start"), view.Reveal(display.Printable("why "+asked+" "+focusKey.Get(p.Context))))),
		told, g.Iff(isSelected, func() g.Node { return p.Story.Elsewhere(story.SizeView) }))
}

// answerFor is as glasslink why answers for a name.
func (p *page) answerFor(found search) (blocks []answer.Block) {
	const mostOthers = 8
	if len(found.things) == 0 {
		return []answer.Block{answer.NotFound(found.name)}
	}
	if !found.isWhole {
		blocks = append(blocks, answer.Nearest(found.name))
	}
	blocks = append(blocks, p.teller().Why(p.Why(found.things[0]))...)
	others := answer.Paragraph(answer.Say(msgOthers))
	for i, thing := range found.things[1:] {
		if i == mostOthers {
			others.Rows = append(others.Rows, []any{answer.Say(msgAndMore, len(found.things)-1-i)})
			break
		}
		others.Rows = append(others.Rows, p.teller().Glance(thing))
	}
	if others.Rows != nil {
		blocks = append(blocks, others)
	}
	return blocks
}

// aboutRow tells of a focus that is no one thing, such as an output section or a template. It gives nil if there is no such row.
func (p *page) aboutRow() g.Node {
	var rows []ask.Row
	switch {
	case p.focus.kind == ask.RowKind(ask.BySection):
		rows = p.top(ask.BySection, ask.InFile).all
	case p.level != nil:
		for l := p.level; l != nil && !slices.ContainsFunc(rows, p.is); l = l.above {
			rows = l.all
		}
	}
	i := slices.IndexFunc(rows, p.is)
	if i < 0 {
		return nil
	}
	row := &rows[i]
	sentences := []answer.Phrase{answer.Say(msgTakes, p.label(*row), answer.Bytes(row.Bytes.File), answer.Bytes(row.Bytes.Memory))}
	if words, has := rowWords[row.Kind]; has {
		sentences = append(sentences, answer.Say(words))
	}
	if row.Things != nil {
		if row.Loss == nil {
			row.Loss = new(p.LossOf(row.Things...))
		}
		sentences = append(sentences, p.teller().Loss(*row.Loss)...)
	}
	return p.Sentences(sentences...)
}

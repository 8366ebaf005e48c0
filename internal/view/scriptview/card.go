package scriptview

import (
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/diagnosis"
	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/view"
	"glasslink/internal/view/listing"
	"glasslink/internal/view/source"
	"glasslink/internal/view/story"
	"glasslink/linker/diag"
	"glasslink/linker/record"
)

var (
	msgThisStep = lang.M("What this statement does", "这条语句的作用")
	msgOver     = lang.M("The script has run to its end", "脚本已执行完毕")
	msgFailed   = lang.M("The link failed, so no file was written. These are the addresses that the script gave.", "链接失败，没有写出文件。这些是脚本分配的地址。")
	msgHint     = lang.M("Press Start, then Next, or click a statement. In the script, the arrow keys step too.", "按“开始”，再按“下一步”，或者点击一条语句。在脚本中也可以用方向键逐步执行。")
	msgAdded    = lang.M("not in the script", "不在脚本中")
	msgNoEffect = lang.M("no effect", "没有效果")
	msgCounter  = lang.M("Location counter", "位置计数器")
	msgBefore   = lang.M("before", "之前")
	msgAfter    = lang.M("after", "之后")
	msgTook     = lang.M("Input section", "输入节")
	msgPadding  = lang.M("Padding", "填充")
	msgEmpty    = lang.M("Sections that add no bytes: %d", "没有带来字节的节：%d 个")
	msgItsBytes = lang.M("Its bytes in the output", "它在输出中的字节")
	msgInLayout = lang.M("See the section in Layout", "在“布局”中查看这个节")
)

const sectionsAtOnce = 8

func (p page) card() g.Node {
	var body g.Node
	if p.at == p.end {
		body = g.Group{h.H3(p.T(msgOver)), g.If(p.Reached < record.Completed, h.P(h.Class("note"), p.T(msgFailed))), p.about(), h.P(h.Class("muted"), p.T(msgHint))}
	} else {
		body = g.Group{p.statement(p.at), p.elsewhere()}
	}
	return h.Div(h.Class("card stack statement"), h.Role("group"), h.Aria("label", p.S(msgThisStep)), h.Aria("live", "polite"), body)
}

// statement tells what one statement did.
func (p page) statement(id record.StatementID) g.Node {
	statement, told := p.Statement(id), p.Tell(id)
	return g.Group{
		h.Div(h.Class("row"), h.H3(p.HTML(p.Words(id))), p.where(id), g.If(p.IsIdle(id), h.Span(h.Class("badge"), p.T(msgNoEffect)))),
		p.counter(statement), p.Paragraph(told.Sentences...),
		g.Map(p.Complaints(id), func(d diag.Diagnostic) g.Node {
			return h.P(h.Class("note "+string(d.Severity)), h.Strong(p.T(diagnosis.Severities[d.Severity]), g.Text(": ")), g.Text(diagnosis.Sentence(p.Lang, d.Message)))
		}),
		g.Map(told.Sums, p.sum),
		g.Map(told.Notes, func(note story.Phrase) g.Node { return h.P(h.Class("note"), p.HTML(note)) }),
		g.Iff(statement.Kind == record.TakeSections, func() g.Node { return p.sections(id) }),
		g.Map(told.Asides, func(aside story.Phrase) g.Node { return h.P(h.Class("muted aside"), p.HTML(aside)) })}
}

// where says where a statement stands. In the student's own file, it opens the editor there.
func (p page) where(id record.StatementID) g.Node {
	span := p.Statement(id).Span
	if span.Source == record.None {
		return h.Span(h.Class("badge warn"), p.T(msgAdded))
	}
	label := g.Text(p.Text(id))
	if script := &p.Script.Sources[span.Source]; script.IsFile {
		line, _, _ := strings.Cut(script.Text[span.Start-span.Column+1:], "\n")
		label = source.Link(p.Context, diag.Place{Source: script.Name, Line: span.Line, Column: span.Column, Text: strings.TrimSuffix(line, "\r")}, label)
	}
	return h.Span(h.Class("muted"), label)
}

func (p page) counter(statement *record.Statement) g.Node {
	value := func(label lang.Message, n uint64) g.Node {
		return h.Span(h.Span(h.Class("unseen"), p.T(label), g.Text(" ")), h.Code(g.Text(display.Hex(n))))
	}
	class := "counter"
	if statement.After != statement.Before {
		class += " moved"
	}
	return h.P(h.Class(class), h.Span(h.Class("muted"), p.T(msgCounter)), g.Text(" "),
		value(msgBefore, statement.Before), h.Span(h.Aria("hidden", "true"), g.Text(" → ")), value(msgAfter, statement.After))
}

func (p page) sum(sum story.Sum) g.Node {
	var stages g.Group
	for i, stage := range sum.Stages {
		stages = append(stages, h.Dd(g.If(i > 0, g.Text("→ ")), g.Text(listing.Shorten(stage, 400))))
	}
	return h.Dl(h.Class("quote sum"), h.Dt(p.T(sum.Label)), stages)
}

// sections lists what a pattern took, what it came too late for, and what --gc-sections dropped.
func (p page) sections(id record.StatementID) g.Node {
	statement := p.Statement(id)
	name := func(section record.SectionID) g.Node { return p.HTML(section) }
	var took g.Node
	if p.IsDiscarding(id) {
		took = p.list("dropped", story.Dropped, statement.Took, name)
	} else {
		took = p.taken(statement.Took)
	}
	return g.Group{took,
		p.list("missed", story.Missed, p.Missed(id), func(section record.SectionID) g.Node { return p.HTML(p.TakenBy(section)) }),
		p.list("unused", story.Collected, statement.Unused, name)}
}

// window is the part of a list of sections that is drawn. A saved page has only the first few.
func (p page) window(key string, sections []record.SectionID) (shown []record.SectionID, pager g.Node) {
	if p.Static {
		shown = sections[:min(len(sections), 2*sectionsAtOnce)]
		return shown, g.If(len(shown) < len(sections), h.P(h.Class("muted"), p.T(msgMore, len(sections)-len(shown))))
	}
	from, to, pager := p.Window(key, len(sections), sectionsAtOnce, slices.Index(sections, p.focus.Section))
	return sections[from:to], pager
}

func (p page) taken(all []record.SectionID) g.Node {
	sections := slices.DeleteFunc(slices.Clone(all), func(id record.SectionID) bool {
		return len(all) > sectionsAtOnce && p.Sections[id].Size == 0 && id != p.focus.Section
	})
	shown, pager := p.window("took", sections)
	columns := []lang.Message{msgTook, listing.Address, listing.Size}
	isPadded := slices.ContainsFunc(shown, func(id record.SectionID) bool { return p.Sections[id].Padding > 0 })
	if isPadded {
		columns = append(columns, msgPadding)
	}
	rows := g.Map(shown, func(id record.SectionID) g.Node {
		section := &p.Sections[id]
		return h.Tr(g.If(id == p.focus.Section, h.Class("selected")),
			h.Td(g.If(section.File == record.None, g.Group{p.FileChip(record.None), g.Text(" ")}), p.HTML(id)),
			listing.HexCell(section.Address), listing.HexCell(section.Size), g.If(isPadded, listing.CountCell(section.Padding)))
	})
	return g.Group{g.If(len(rows) > 0, p.Table(msgTook, columns, rows)), pager,
		g.If(len(sections) < len(all), h.P(h.Class("muted"), p.T(msgEmpty, len(all)-len(sections))))}
}

func (p page) list(key string, heading lang.Message, sections []record.SectionID, item func(record.SectionID) g.Node) g.Node {
	shown, pager := p.window(key, sections)
	return g.If(len(shown) > 0, h.Div(h.Class(key), h.H4(p.T(heading)),
		h.Ul(g.Map(shown, func(id record.SectionID) g.Node { return h.Li(item(id)) })), pager))
}

// elsewhere leads to what the current statement made in the other views.
func (p page) elsewhere() g.Node {
	if p.focus.Statement == p.at {
		return p.Elsewhere(story.ScriptView)
	}
	statement := p.Statement(p.at)
	placing := statement.Placing
	if statement.Open != record.None {
		placing = p.Statement(statement.Open).Placing
	}
	if placing == nil || placing.Output == record.None {
		return nil
	}
	output, start, end := &p.Outputs[placing.Output], statement.Before, statement.After
	if statement.Placing != nil {
		start, end = placing.Address, placing.Address+placing.Size
	}
	firstByte := listing.SelectByte(p.Link.Output.Name, output.Offset+start-output.Address)
	return h.Div(h.Class("row elsewhere"),
		p.Button(view.Show(story.LayoutView, p.SelectOutput(placing.Output)), true, p.T(msgInLayout)),
		g.If(p.Origin != nil && output.FileSize > 0 && end != start, p.Button(view.Show(story.ProvenanceView, firstByte), true, p.T(msgItsBytes))))
}

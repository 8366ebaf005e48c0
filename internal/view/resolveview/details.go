package resolveview

import (
	"slices"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/lang"
	"glasslink/internal/view"
	"glasslink/internal/view/answerview"
	"glasslink/internal/view/listing"
	"glasslink/internal/view/story"
	"glasslink/linker/record"
)

var (
	msgAbout       = lang.M("Symbol resolution", "符号解析")
	msgAboutScan   = lang.M("The linker ties each reference to exactly one definition. Every object file is taken. An archive gives only the members that define a name which is in U when the scan reaches it, so order matters.", "链接器把每个引用与唯一的定义关联起来。每个目标文件都会被加入。存档文件则只提供这样的成员：扫描到它时，成员定义的某个名字正好在 U 中。所以顺序很重要。")
	msgHint        = lang.M("Press Start, then Next, to watch the scan. Select a symbol or a file to ask why it is here.", "按“开始”，再按“下一步”，观看扫描过程。选择一个符号或文件，可以查看它为什么在这里。")
	msgDefinitions = lang.M("Definitions", "定义")
	msgReferences  = lang.M("Referred to by", "引用它的文件")
	msgWhy         = lang.M("Why is this here?", "它为什么在这里？")
	msgWhyFile     = lang.M("Why is its file in the link?", "它所在的文件为什么在链接中？")
	msgWhyNot      = lang.M("Why is it not here?", "它为什么不在这里？")
	msgWhyWanted   = lang.M("Why is it wanted?", "为什么需要它？")
	msgWhyKept     = lang.M("Does the program use it?", "程序用到它了吗？")
	msgWhySection  = lang.M("What keeps the selected section?", "是什么保留了选中的节？")
	msgChosen      = lang.M("chosen", "被选中")
	msgLost        = lang.M("not chosen", "落选")
	msgConflict    = lang.M("conflict", "冲突")
	msgBytes       = lang.M("%d bytes", "%d 字节")
	msgOut         = lang.M("This member stayed out: whenever its archive was searched, nothing that it defines was needed.", "这个成员没有被取出：每次搜索它所在的存档文件时，它定义的符号都不被需要。")
	msgUnreached   = lang.M("The link stopped before this member was taken.", "链接停止时这个成员还没有被取出。")
	msgOffers      = lang.M("It defines", "它定义了")
	msgTakes       = lang.M("It caused these members to be taken", "因它而被取出的成员")
)

const mostNamed = 12

func (p page) details() g.Node {
	switch {
	case p.focus.Symbol != record.None:
		return p.symbolCard(p.focus.Symbol)
	case p.focus.File != record.None:
		return p.fileCard(p.focus.File)
	}
	return g.Group{h.H3(p.T(msgAbout)), h.P(p.T(msgAboutScan)), h.P(h.Class("muted"), p.T(msgHint))}
}

func (p page) symbolCard(id record.SymbolID) g.Node {
	symbol := &p.Symbols[id]
	var definitions g.Group
	var references []any
	for i, m := range symbol.Mentions {
		if m.Rule == record.Reference {
			references = append(references, m.File)
		} else if !symbol.Local && (len(definitions) < mostNamed || i == symbol.Winner) {
			definitions = append(definitions, p.definition(id, i))
		}
	}
	var why g.Node
	if definition := p.Definition(id); definition != nil && definition.File != record.None {
		why = p.why(definition.File, msgWhyFile)
	}
	heading := msgWhy
	if _, isAbsent := p.Absence(id); isAbsent {
		heading = msgWhyNot
	} else if story.IsUndefined(symbol.State) {
		heading = msgWhyWanted
	}
	missed := p.MissedOffers(id)
	return g.Group{listing.Heading(p.Context, p.SymbolName(id)), p.P(p.Verdict(id)),
		g.Map(missed[:min(len(missed), mostNamed)], func(phrase story.Phrase) g.Node { return h.P(h.Class("note"), p.HTML(phrase)) }),
		p.Elsewhere(story.ResolveView),
		g.If(len(definitions) > 0, g.Group{h.H4(p.T(msgDefinitions)), h.Ul(h.Class("rulings"), definitions)}),
		g.If(len(references) > 0, g.Group{h.H4(p.T(msgReferences)), p.some(references, mostNamed)}),
		p.kept(heading), why}
}

// kept is the chain of references from a root to the selection, which garbage collection follows.
func (p page) kept(heading lang.Message) g.Node {
	told := answerview.Kept(p.Story, p.focus)
	return g.If(told != nil, g.Group{h.H4(p.T(heading)), told})
}

// definition is one file's definition of a symbol, with the rule by which it won or lost.
func (p page) definition(id record.SymbolID, index int) g.Node {
	m := &p.Symbols[id].Mentions[index]
	verdict := h.Span(h.Class("badge"), p.T(msgLost))
	if index == p.Symbols[id].Winner {
		verdict = h.Span(h.Class("badge good"), p.T(msgChosen))
	} else if m.Rule == record.TwoStrong {
		verdict = h.Span(h.Class("badge bad"), p.T(msgConflict))
	}
	file := p.FileChip(m.File)
	if m.File != record.None {
		file = p.Jump(view.Show(story.FileView, p.SelectMention(m)), file)
	}
	return h.Li(
		h.Div(h.Class("row"), file, p.T(p.KindOf(m)), g.If(m.Size > 0, h.Span(h.Class("muted"), p.T(msgBytes, m.Size))), verdict),
		g.If(p.IsContested(id), p.P(p.Ruling(id, index))))
}

// why is the chain from a file back to the command line.
func (p page) why(id record.FileID, heading lang.Message) g.Node {
	chain := p.Why(id)
	return g.If(len(chain) > 0, g.Group{h.H4(p.T(heading)), h.Ol(h.Class("chain"), g.Map(chain, func(step int) g.Node {
		return h.Li(p.stepLink(step), h.Span(p.HTML(p.Step(step))))
	}))})
}

func (p page) fileCard(id record.FileID) g.Node {
	f := p.File(id)
	nodes := g.Group{h.H3(p.FileChip(id))}
	switch {
	case f.Kind == record.ArchiveFile:
		taken, left := p.Members(id)
		nodes = append(nodes, h.P(p.T(msgTakenOf, len(taken), len(taken)+len(left))), p.some(anys(taken), mostNamed))
	case f.Kind == record.MemberFile && !f.Included:
		nodes = append(nodes, p.stayedOut(f))
	default:
		var pulled []any
		for i, step := range p.Steps {
			if step.By == id && story.Joins(&p.Steps[i]) {
				pulled = append(pulled, step.File)
			}
		}
		heading := msgWhy
		if p.focus.Section != record.None {
			heading = msgWhyFile
		}
		nodes = append(nodes, p.why(id, heading), g.If(len(pulled) > 0, g.Group{h.H4(p.T(msgTakes)), p.some(pulled, mostNamed)}))
	}
	if p.focus.Section != record.None {
		return slices.Insert(nodes, 1, p.Elsewhere(story.ResolveView), p.kept(msgWhySection))
	}
	return append(nodes, p.kept(msgWhyKept), p.Elsewhere(story.ResolveView))
}

// stayedOut explains an archive member that was not extracted. A name that it defines may have been needed
// only after its archive was searched.
func (p page) stayedOut(f *record.File) g.Node {
	reason := msgOut
	if p.Reached == record.Scanning {
		reason = msgUnreached
	}
	offers := make([]any, len(f.Offers))
	for i, name := range f.Offers {
		offers[i] = story.Name(name)
	}
	var late g.Group
	for _, id := range p.Globals() {
		if i := slices.Index(f.Offers, p.Symbols[id].Name); i >= 0 {
			offers[i] = id
			if story.IsUndefined(p.Symbols[id].State) && len(late) < mostNamed {
				late = append(late, g.Map(p.MissedOffers(id), func(phrase story.Phrase) g.Node { return h.P(h.Class("note"), p.HTML(phrase)) }))
			}
		}
	}
	return g.Group{h.P(p.T(reason)), late, g.If(len(offers) > 0, g.Group{h.H4(p.T(msgOffers)), p.some(offers, mostNamed)})}
}

func anys[T any](list []T) []any {
	converted := make([]any, len(list))
	for i, item := range list {
		converted[i] = item
	}
	return converted
}

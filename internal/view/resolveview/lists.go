package resolveview

import (
	"slices"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/selection"
	"glasslink/internal/view"
	"glasslink/internal/view/listing"
	"glasslink/internal/view/story"
	"glasslink/linker/record"
)

var (
	msgArchives    = lang.M("Archive members", "存档成员")
	msgSteps       = lang.M("All steps", "全部步骤")
	msgStep        = lang.M("Step", "步骤")
	msgWhat        = lang.M("What the linker did", "链接器做了什么")
	msgDefinedIn   = lang.M("Defined in", "定义于")
	msgKind        = lang.M("Kind", "类别")
	msgRivals      = lang.M("Other definitions", "其他定义")
	msgMember      = lang.M("Member", "成员")
	msgTakenFor    = lang.M("Taken for", "为此符号取出")
	msgNeededBy    = lang.M("Needed by", "需要它的文件")
	msgTakenOf     = lang.M("%d of %d members taken", "取出 %d 个成员，共 %d 个")
	msgStayedOut   = lang.M("stayed out", "未取出")
	msgNoArchives  = lang.M("This link searched no archive.", "这次链接没有搜索任何存档文件。")
	msgOthers      = lang.M("Symbols of start-up code and libraries (%d)", "启动代码和库的符号（%d 个）")
	msgRoutineOnes = lang.M("%d more steps, in which the library's members pull one another.", "另有 %d 步，是库的成员之间互相引用而被取出。")
)

const rowsAtOnce = 40

func (p page) lists(box g.Node) g.Node {
	first := "symbols"
	if p.Selection.Kind == selection.WholeFile && p.focus.File != record.None && p.File(p.focus.File).Kind != record.ObjectFile {
		first = "archives"
	}
	buttons, chosen := p.Switch("list", first, view.Choice{Value: "symbols", Label: p.T(listing.Symbols)},
		view.Choice{Value: "archives", Label: p.T(msgArchives)}, view.Choice{Value: "steps", Label: p.T(msgSteps)})
	draw := map[string]func() g.Node{"symbols": p.symbols, "archives": p.archives, "steps": p.steps}
	return g.Group{h.Div(h.Class("row"), buttons, box), draw[chosen]()}
}

func (p page) searching() bool { return p.Filtering("search") }

func (p page) symbols() g.Node {
	all := slices.DeleteFunc(p.Globals(), func(id record.SymbolID) bool { return !p.matches(p.Symbols[id].Name) })
	own := slices.IndexFunc(all, func(id record.SymbolID) bool { return p.SymbolRank(id) != story.Own })
	if own <= 0 || p.searching() {
		return p.symbolTable("own", all)
	}
	return g.Group{p.symbolTable("own", all[:own]), g.If(!p.Static,
		p.Fold("others", false, p.T(msgOthers, len(all)-own), func() g.Node { return p.symbolTable("rest", all[own:]) }))}
}

func (p page) symbolTable(key string, symbols []record.SymbolID) g.Node {
	if len(symbols) == 0 {
		return view.Empty(p.T(listing.NoMatch))
	}
	from, to, pager := p.Window(key, len(symbols), rowsAtOnce, slices.Index(symbols, p.focus.Symbol))
	columns := []lang.Message{listing.Symbol, msgKind, msgDefinedIn, listing.Address, msgRivals}
	return g.Group{p.Table(listing.Symbols, columns, g.Map(symbols[from:to], func(id record.SymbolID) g.Node {
		symbol := &p.Symbols[id]
		var definer g.Node
		if definition := p.Definition(id); definition != nil {
			definer = p.HTML(definition.File)
		}
		var rivals []any
		for i, m := range symbol.Mentions {
			if m.Rule != record.Reference && i != symbol.Winner {
				rivals = append(rivals, m.File)
			}
		}
		return h.Tr(g.If(id == p.focus.Symbol, h.Class("selected")), h.Td(p.HTML(id)), h.Td(p.stateBadge(id)), h.Td(definer),
			h.Td(h.Class("num"), p.address(id)), h.Td(p.some(rivals, 3)))
	})), pager}
}

func (p page) address(id record.SymbolID) g.Node {
	if word, isAbsent := p.Absence(id); isAbsent {
		return h.Span(h.Class("muted"), p.T(word))
	}
	return g.If(p.Symbols[id].HasAddress, g.Text(display.Hex(p.Symbols[id].Address)))
}

func (p page) stateBadge(id record.SymbolID) g.Node {
	state, class := p.Symbols[id].State, "badge"
	if definition := p.Definition(id); definition != nil && state != record.Common {
		return h.Span(h.Class(class), p.T(p.KindOf(definition)))
	}
	if state == record.Undefined && p.Reached < record.Completed && !p.IsNeverNeeded(id) {
		class += " bad"
	}
	return h.Span(h.Class(class), p.T(story.StateWords[state]))
}

// some names the first few of a list of files or symbols.
func (p page) some(ids []any, most int) g.Node {
	shown := ids[:min(len(ids), most)]
	return h.Span(h.Class("names"), g.Map(shown, func(id any) g.Node { return h.Span(p.HTML(id)) }),
		g.If(len(ids) > most, h.Span(h.Class("muted"), p.T(msgMore, len(ids)-most))))
}

func (p page) archives() g.Node {
	var folds g.Group
	for _, rank := range []story.Rank{story.Own, story.System} {
		for i, f := range p.Record.Files {
			if id := record.FileID(i); f.Kind == record.ArchiveFile && p.RankOf(id) == rank {
				folds = append(folds, p.archive(id))
			}
		}
	}
	if len(folds) == 0 {
		return view.Empty(p.T(msgNoArchives))
	}
	return folds
}

func (p page) archive(id record.FileID) g.Node {
	taken, left := p.Members(id)
	all := slices.Concat(taken, left)
	summary := g.Group{p.FileChip(id), g.Text(" "), p.T(msgTakenOf, len(taken), len(all))}
	if p.Static && p.RankOf(id) != story.Own {
		all = taken
	}
	all = slices.DeleteFunc(all, func(m record.FileID) bool { return !p.matches(p.File(m).Member) && !p.matches(p.File(m).Offers...) })
	selected := slices.Index(all, p.focus.File)
	key := "archive" + strconv.Itoa(int(id))
	return p.Fold(key, p.RankOf(id) == story.Own || selected >= 0 || p.focus.File == id || p.searching() && len(all) > 0, summary, func() g.Node {
		from, to, pager := p.Window(key+".page", len(all), rowsAtOnce, selected)
		return g.Group{p.Table(msgArchives, []lang.Message{msgMember, msgTakenFor, msgNeededBy}, g.Map(all[from:to], p.memberRow)), pager}
	})
}

func (p page) memberRow(id record.FileID) g.Node {
	cause := g.Group{h.Td(h.Span(h.Class("badge"), p.T(msgStayedOut))), h.Td()}
	if f := p.File(id); f.Included {
		if step := p.Steps[f.Step]; step.Symbol == record.None {
			cause[0] = listing.NameCell("--whole-archive")
		} else {
			cause = g.Group{h.Td(p.HTML(step.Symbol)), h.Td(p.HTML(step.By))}
		}
	}
	return h.Tr(g.If(id == p.focus.File, h.Class("selected")), h.Td(p.HTML(id)), cause)
}

func (p page) steps() g.Node {
	var found []int
	for i := range p.Steps {
		if !p.searching() || p.matches(p.Text(p.Step(i))) || p.Steps[i].Symbol != record.None && p.matches(p.SymbolName(p.Steps[i].Symbol)) {
			found = append(found, i)
		}
	}
	from, to, pager := p.Window("steps", len(found), rowsAtOnce, slices.Index(found, p.done-1))
	return g.Group{p.Table(msgSteps, []lang.Message{msgStep, msgWhat}, g.Map(found[from:to], func(i int) g.Node {
		return h.Tr(g.If(i == p.done-1, h.Class("selected")), h.Td(h.Class("num"), p.stepLink(i)), listing.ProseCell(p.HTML(p.Step(i))))
	})), pager}
}

func (p page) stepLink(index int) g.Node {
	return p.Jump(goTo(index+1), h.Title(p.S(msgStepOf, index+1, len(p.Steps))), g.Text(strconv.Itoa(index+1)))
}

// staticPage tells the scan from start to end, for a saved page, in which nothing can be pressed.
func (p page) staticPage() g.Node {
	const (
		mostSets = 40 // each set shown needs a replay of the scan
		longTurn = 8  // a turn of more steps is told without its routine ones
	)
	var nodes g.Group
	for n, turn := range p.Turns() {
		var told g.Group
		routine, changed := 0, false
		for i := turn.From; i < turn.To; i++ {
			changed = changed || len(p.Steps[i].Changes) > 0
			if p.IsRoutine(&p.Steps[i]) && turn.To-turn.From > longTurn {
				routine++
			} else {
				told = append(told, h.Li(p.HTML(p.Step(i))))
			}
		}
		nodes = append(nodes, h.H3(h.Span(h.Class("chip "+p.Hue(turn.File)), g.Text(display.Printable(turn.Word)))),
			h.Ul(h.Class("told"), told, g.If(routine > 0, h.Li(h.Class("muted"), p.T(msgRoutineOnes, routine)))),
			g.Iff(changed && n < mostSets, func() g.Node { return p.sets(turn.From, turn.To) }))
	}
	nodes = append(nodes, h.P(p.ending()), h.H3(p.T(listing.Symbols)), p.symbols())
	for _, id := range p.Globals() {
		if p.SymbolRank(id) == story.Own && (p.IsContested(id) || p.Symbols[id].State == record.Undefined) {
			nodes = append(nodes, h.Div(h.Class("card stack"), p.symbolCard(id)))
		}
	}
	return h.Div(h.Class("split-room stack"), nodes, h.H3(p.T(msgArchives)), p.archives())
}

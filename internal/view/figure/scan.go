package figure

import (
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/lang"
	"glasslink/internal/view/story"
	"glasslink/linker/record"
)

var (
	msgInput     = lang.M("Input, in order", "输入（按顺序）")
	msgUndefined = lang.M("Still undefined", "仍未定义")
	msgStart     = lang.M("At the start", "开始时")
	msgAgain     = lang.M("The group again", "再次搜索这一组")
	msgFor       = lang.M("for", "提供")
	msgNoMember  = lang.M("no member is taken", "没有取出成员")
	msgMembers   = lang.M("and %d other members", "另有 %d 个成员")
	msgNotNeeded = lang.M("dropped by --as-needed", "被 --as-needed 丢弃")
	msgBySystem  = lang.M("%d wanted by system code", "系统代码需要的 %d 个")
	msgLinker    = lang.M("The linker's own names", "链接器提供的名字")
	msgSystems   = lang.M("Start-up code and libraries", "启动代码和库")
)

// fewNames is how many of a system library's members or symbols are shown.
const fewNames = 4

// scan draws each input in turn, the members that it gave, and the names that were undefined after it.
func (p *painter) scan() (g.Node, error) {
	s := p.story
	rows := fold(slices.DeleteFunc(s.Turns(), p.isIdle), func(turn story.Turn) bool {
		return turn.File != record.None && s.RankOf(turn.File) != story.Own || s.Steps[turn.From].Action == record.RepeatGroup
	})
	if len(rows) == 0 {
		return nil, p.fail(msgNoLink)
	}
	end := rows[len(rows)-1]
	return g.Group{
		h.Div(h.Class("turn heads"), p.subhead(msgInput), p.subhead(msgUndefined)),
		some(p, rows, mostBlocks, func(turns []story.Turn) g.Node {
			to := turns[len(turns)-1].To
			return h.Div(h.Class("turn"), p.turns(turns), p.undefinedAfter(to, to == end[len(end)-1].To))
		}),
	}, nil
}

// isIdle reports whether a turn is the linker's own, and leaves the undefined names as they were.
func (p *painter) isIdle(turn story.Turn) bool {
	for _, step := range p.story.Steps[turn.From:turn.To] {
		if step.Action != record.LinkerDefines || slices.ContainsFunc(step.Changes, func(c record.Change) bool {
			return c.From == record.Undefined || c.To == record.Undefined
		}) {
			return false
		}
	}
	return true
}

// turns draws one input, or several of the system's that are folded together.
func (p *painter) turns(turns []story.Turn) g.Node {
	s, first := p.story, turns[0]
	steps := s.Steps[first.From:turns[len(turns)-1].To]
	has := func(action record.Action) bool {
		return slices.ContainsFunc(steps, func(step record.Step) bool { return step.Action == action })
	}
	switch {
	case len(turns) > 1:
		var words []string
		for _, turn := range turns {
			if turn.File != record.None && !slices.Contains(words, turn.Word) {
				words = append(words, turn.Word)
			}
		}
		return block("file-other", h.Span(p.T(msgSystems)), aside(label(strings.Join(words, " "))), p.members(steps))
	case has(record.Require):
		return block("file-other hollow", h.Span(p.T(msgStart)))
	case first.File == record.None && has(record.RepeatGroup):
		return block("file-other hollow", h.Span(g.Text("↻ "), p.T(msgAgain)))
	case first.File == record.None:
		return block("file-other hollow", h.Span(p.T(msgLinker)))
	}
	members := p.members(steps)
	return block(s.Hue(first.File), label(first.Word), members,
		g.If(members == nil && s.File(first.File).Kind == record.ArchiveFile, aside(p.T(msgNoMember))),
		g.If(has(record.DropShared) && !has(record.AddShared), aside(p.T(msgNotNeeded))))
}

// members lists the members that some steps took, each with the name that it was taken for. It gives nil for none.
func (p *painter) members(steps []record.Step) g.Node {
	s := p.story
	taken := slices.DeleteFunc(slices.Clone(steps), func(step record.Step) bool { return !story.Joins(&step) || step.Action == record.AddObject })
	count := len(taken)
	if count == 0 {
		return nil
	}
	if count > fewNames {
		taken = slices.DeleteFunc(taken, func(step record.Step) bool { return s.IsRoutine(&step) })
	}
	taken = taken[:min(len(taken), mostNames)]
	return g.Group{g.Map(taken, func(step record.Step) g.Node {
		return line(label(s.File(step.File).Member), g.Iff(step.Symbol != record.None, func() g.Node {
			return aside(p.T(msgFor), g.Text(" "), label(s.SymbolName(step.Symbol)))
		}))
	}), g.If(count > len(taken), aside(p.T(msgMembers, count-len(taken))))}
}

// undefinedAfter lists the names that are undefined after some steps. The system's weak references are
// left out: they take no member, and fail no link.
func (p *painter) undefinedAfter(count int, isLast bool) g.Node {
	s := p.story
	sets := s.SetsAfter(count)
	isOwn := func(id record.SymbolID) bool { return s.SymbolRank(id) == story.Own }
	names := slices.DeleteFunc(sets.U, func(id record.SymbolID) bool { return sets.States[id] == record.WeakUndefined && !isOwn(id) })
	total := len(names)
	if total > 1 {
		names = slices.DeleteFunc(names, func(id record.SymbolID) bool { return !isOwn(id) })
	}
	return h.Div(h.Class("tiles"), g.If(total == 0, aside(p.T(msgNothing))),
		some(p, names, mostNames, func(id record.SymbolID) g.Node {
			class, isWeak := "tile wanted", sets.States[id] == record.WeakUndefined
			if isLast && !isWeak && s.Reached != record.Completed && !s.IsNeverNeeded(id) {
				class = "tile missing"
			}
			return h.Span(h.Class(class), label(s.SymbolName(id)), g.If(isWeak, aside(p.T(msgWeak))))
		}),
		g.If(total > len(names), aside(g.If(len(names) > 0, g.Text("+ ")), p.T(msgBySystem, total-len(names)))))
}

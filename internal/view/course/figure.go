package course

import (
	"bytes"
	"slices"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/lesson"
	"glasslink/internal/textfile"
	"glasslink/internal/view"
	"glasslink/internal/view/figure"
)

var (
	msgDraw      = lang.M("Run the commands and draw the figure", "运行命令并绘制插图")
	msgDrawAgain = lang.M("Run the commands again", "重新运行命令")
	msgSince     = lang.M("Changed since this figure was drawn: %s.", "绘制这幅图之后被修改的文件：%s。")
	msgEdited    = lang.M("This was drawn after you changed %s, so it may differ from its caption.", "这幅图是在你修改 %s 之后绘制的，可能与图注不符。")
	msgAsGiven   = lang.M("You have changed %s. The figure shows the original.", "你修改过 %s，图中显示的是原文件。")
	msgUndrawn   = lang.M("This figure cannot be drawn. %s", "无法绘制这幅图。%s")
)

// figure draws a figure from what its own command left, and never from any other link. Until that
// command has run, it is a caption and a button.
func (p *painter) figure(f lesson.Figure, caption g.Node) g.Node {
	frame := func(class string, content ...g.Node) g.Node {
		return h.Figure(h.Class(class), g.Group(content), h.FigCaption(caption))
	}
	from, hasRun := p.Results[f.After]
	canRun := f.After > 0 && !(p.NoPack && f.NeedsPack)
	run := FigureVerb.With(Drawing{f.After})
	given, isOfGiven := figure.OfGiven(f.Address, p.Given)
	switch {
	case hasRun:
	case isOfGiven && !(f.After > 0 && figure.ShowsLink(f.Address)) || f.After == 0:
		from = given
	default:
		return frame("figure waiting", g.If(canRun, p.Button(run, true, p.T(msgDraw))))
	}
	again := g.If(canRun && !p.Static, g.Group{g.Text(" "), p.Jump(run, p.T(msgDrawAgain))})
	drawing, err := figure.Draw(p.Context, from, f.Address)
	if err != nil {
		return frame("figure waiting", h.P(h.Class("muted"), p.T(msgUndrawn, err.Error()), again))
	}
	switch changed := p.changedSince(from); {
	case p.Static:
		return frame("figure", drawing)
	case len(changed) == 0:
		edited := p.edited(from)
		return frame("figure", drawing, g.If(len(edited) > 0, h.P(h.Class("note"), p.T(msgEdited, display.Some(edited)))))
	case hasRun:
		return frame("figure", drawing, h.P(h.Class("note"), p.T(msgSince, display.Some(changed)), again))
	default:
		return frame("figure", drawing, h.P(h.Class("note"), p.T(msgAsGiven, display.Some(changed))))
	}
}

// changedSince lists the sources and given files that are no longer as a figure found them. It leaves out
// what commands build, since the step's later commands replace that as a matter of course.
func (p *painter) changedSince(from figure.Source) (names []string) {
	for _, then := range from.Files {
		isSame := slices.ContainsFunc(p.Files, func(now view.File) bool { return now.Name == then.Name && bytes.Equal(now.Data, then.Data) })
		if _, isGiven := p.Given[then.Name]; !isSame && (isGiven || textfile.IsText(then.Data)) {
			names = append(names, then.Name)
		}
	}
	return names
}

// edited lists the given sources that had already been changed when a figure's command ran.
func (p *painter) edited(from figure.Source) (names []string) {
	for _, then := range from.Files {
		if given, isGiven := p.Given[then.Name]; isGiven && !bytes.Equal(given, then.Data) && textfile.IsText(given) {
			names = append(names, then.Name)
		}
	}
	return names
}

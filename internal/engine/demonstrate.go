package engine

import (
	"net/url"
	"slices"

	g "maragu.dev/gomponents"

	"glasslink/examples"
	"glasslink/internal/lang"
	"glasslink/internal/view"
	"glasslink/internal/view/problem"
	"glasslink/linker/diag"
)

var msgSaidBelow = lang.M("[the linker's message, which is shown below]", "[链接器的消息，见下文]")

// A Demonstration is what a command led to, for a page with no script.
type Demonstration struct {
	Output string // what reached the terminal
	// Diagnostics are those of the last link, with its hazards, and of the runs. Cards draws them as the playground does.
	Diagnostics []diag.Diagnostic
	Cards       g.Node
}

// ExampleFragment gives what follows the # in an address that opens some files and runs a command among them.
func ExampleFragment(files map[string]string, command string, l lang.Lang) string {
	keys := url.Values{"command": {command}, "lang": {l.Code()}}
	for name, text := range files {
		keys.Set(inlineFile+name, text)
	}
	return keys.Encode()
}

// Demonstrate opens an ExampleFragment as the playground would. Of very many diagnostics, it draws the first and
// those with the code that is of interest.
func (r *Rehearsal) Demonstrate(fragment string, interest diag.Code) Demonstration {
	const mostDrawn = 3
	// The page does not run a command again if it has the result, as it has from the same example in another language.
	if last := r.engine.desk.Item; last.Snapshot != nil {
		r.engine.openFresh(examples.Example{ID: "empty"})
		r.engine.catalogue.Forget(last.ID)
	}
	r.send(view.Do("visit", "value", fragment))
	c := r.engine.desk.Context(r.engine.screen.lang, "")
	c.Static, c.Memory = true, nil
	command := r.engine.desk.Command().Shown()
	d := Demonstration{Output: r.engine.desk.Command().OutputAround(msgSaidBelow.In(c.Lang) + "\n")}
	var cards g.Group
	if c.Link != nil && command.Linked {
		link := *c.Link
		link.Diagnostics = slices.Concat(link.Diagnostics, link.Hazards)
		if len(link.Diagnostics) > mostDrawn {
			at := max(slices.IndexFunc(link.Diagnostics, func(d diag.Diagnostic) bool { return d.Code == interest }), 1)
			link.Diagnostics = []diag.Diagnostic{link.Diagnostics[0], link.Diagnostics[at]}
		}
		c.Link, d.Diagnostics = &link, slices.Clone(link.Diagnostics)
		cards = append(cards, problem.HTML(c))
	}
	for _, report := range command.Reports {
		d.Diagnostics = append(d.Diagnostics, report.Diagnostics...)
	}
	d.Cards = append(cards, problem.OfRuns(c, command.Reports))
	return d
}

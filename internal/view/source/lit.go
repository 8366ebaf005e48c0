package source

import (
	"encoding/json"
	"slices"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/diagnosis"
	"glasslink/internal/origin"
	"glasslink/internal/scene"
	"glasslink/internal/selection"
	"glasslink/internal/view"
	"glasslink/internal/view/tie"
	"glasslink/linker/diag"
)

// A span is a line or, unless To is 0, a word on it, in the editor's units from the start of the line.
type span struct {
	Line int `json:"line"`
	From int `json:"from,omitempty"`
	To   int `json:"to,omitempty"`
}

// spanOf measures a spot of a file, which is given as its lines.
func spanOf(lines []string, spot tie.Spot) span {
	if spot.Text == "" || spot.Line < 1 || spot.Line > len(lines) {
		return span{Line: spot.Line}
	}
	line := []rune(lines[spot.Line-1])
	from := editorLength(string(line[:min(spot.Column-1, len(line))]))
	return span{spot.Line, from, from + editorLength(spot.Text)}
}

// lit tells the editor what to light. The editor scrolls there when "for" changes, unless the selection is its own.
func lit(c *view.Context, f view.File, spots []tie.Spot) g.Node {
	if len(spots) == 0 {
		return nil
	}
	var spans []span
	lines := linesOf(f.Data)
	for _, spot := range spots {
		spans = append(spans, spanOf(lines, spot))
	}
	encoded, _ := json.Marshal(map[string]any{"for": c.Stamp(), "spans": spans}) // numbers and strings cannot fail
	return g.Attr("lit", string(encoded))
}

// addFaults adds the last link's errors and warnings to the marks of the sources that they are about.
func addFaults(c *view.Context, marks map[string][]mark) {
	lines, hashes := map[string][]string{}, map[string]origin.Hash{}
	for _, fault := range tie.Faults(c) {
		if lines[fault.File] == nil {
			data := c.Files[indexOf(c.Files, fault.File)].Data // it is there, or the link would be out of date
			lines[fault.File], hashes[fault.File] = linesOf(data), origin.HashOf(data)
		}
		at := spanOf(lines[fault.File], fault.Spot)
		headline := diag.Diagnostic{Message: fault.Diagnostic.Message}
		m := mark{scene.Mark{File: fault.File, Hash: hashes[fault.File], Line: at.Line, Severity: "warning",
			Message: diagnosis.Sentence(c.Lang, c.Link.Typed.NameSources(c.Link.Args, headline).Message)}, at.From, at.To, &fault.Spot}
		if fault.Diagnostic.Severity == diag.Error {
			m.Severity = "error"
		}
		marks[fault.File] = append(marks[fault.File], m)
	}
}

// FaultLink is a label that leads to the source line of a place in one of the last link's diagnostics. If that is not
// known, it is only the label.
func FaultLink(c *view.Context, code diag.Code, place diag.Place, label g.Node) g.Node {
	if c.Static || !c.Shows(viewID) {
		return label
	}
	faults := tie.Faults(c)
	i := slices.IndexFunc(faults, func(f tie.Fault) bool {
		reworded := c.Link.Typed.NameSources(c.Link.Args, diag.Diagnostic{Places: []diag.Place{f.Place}})
		return f.Diagnostic.Code == code && reworded.Places[0] == place
	})
	if i < 0 {
		return label
	}
	at := selection.OfLine(faults[i].File, faults[i].Line, faults[i].Column)
	return h.Button(h.Type("button"), h.Class("to-line"), view.OnClick(view.Show(viewID, at)), label)
}

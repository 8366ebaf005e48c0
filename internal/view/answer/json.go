package answer

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"

	"glasslink/internal/ask"
	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/linker/graph"
	"glasslink/linker/record"
)

// The types of this file are what --format json prints, and docs/questions.md describes each field. They are apart
// from those of package ask, so that it can change. jsonVersion rises when a field is removed or changes its meaning.
const jsonVersion = 1

type jsonHead struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
}

type jsonLink struct {
	Output    string `json:"output"`
	Failed    bool   `json:"failed"`
	Collected bool   `json:"gcSections"`
	Inferred  bool   `json:"inferred,omitempty"`
}

func (t Teller) linkJSON() jsonLink {
	return jsonLink{display.Printable(t.Output), t.Reached != record.Completed, t.Collected, t.Inferred}
}

type jsonThing struct {
	Kind      string `json:"kind"`
	Name      string `json:"name"`
	Demangled string `json:"demangled,omitempty"`
	File      string `json:"file,omitempty"`
	Section   string `json:"section,omitempty"`
}

// thingJSON gives nil for nothing.
func (t Teller) thingJSON(thing ask.Thing) *jsonThing {
	if thing.Kind == "" {
		return nil
	}
	j := &jsonThing{Kind: string(thing.Kind), Name: display.Printable(t.RawName(thing))}
	if thing.Kind == ask.File {
		j.Kind = string(t.Files[thing.ID].Kind)
		return j
	}
	if name := display.Printable(t.Name(thing)); name != j.Name {
		j.Demangled = name
	}
	j.File = t.fileJSON(t.FileOf(thing))
	if thing.Kind == ask.Symbol {
		j.Section = display.Printable(t.RawName(ask.OfSection(t.SectionOf(thing))))
	}
	return j
}

func (t Teller) fileJSON(id graph.FileID) string { return display.Printable(t.RawName(ask.OfFile(id))) }

type jsonBytes struct {
	File   uint64 `json:"file"`
	Memory uint64 `json:"memory"`
}

type jsonLine struct {
	Source string `json:"source,omitempty"`
	Line   int    `json:"line,omitempty"`
}

func lineJSON(l ask.Line) jsonLine { return jsonLine{display.Printable(l.File), l.Number} }

type jsonReference struct {
	From *jsonThing `json:"from"`
	To   *jsonThing `json:"to"`
	Kind string     `json:"kind"`
	jsonLine
}

var (
	kindNames = [...]string{graph.Relocation: "relocation", graph.Unwinding: "unwinding", graph.LinkOrder: "link-order", graph.Grouped: "group",
		graph.Bounds: "bounds", graph.Expression: "expression"}
	reasonNames = [...]string{graph.Entry: "entry", graph.Asked: "asked", graph.Exported: "exported", graph.InitOrFini: "init-or-fini", graph.Kept: "keep",
		graph.Retained: "retain", graph.Note: "note", graph.StartUp: "start-up", graph.Binary: "binary"}
	roleNames = [...]string{graph.Uses: "uses", graph.UsesWeakly: "uses-weakly", graph.Defines: "defines", graph.DefinesWeakly: "defines-weakly",
		graph.DefinesCommon: "common", graph.Repeats: "duplicate-group", graph.Offers: "not-pulled"}
)

func (t Teller) referenceJSON(r ask.Reference) jsonReference {
	return jsonReference{t.thingJSON(r.From), t.thingJSON(r.To), kindNames[r.Kind], lineJSON(r.Line)}
}

type jsonLoss struct {
	jsonBytes
	Objects int        `json:"objects"`
	Blame   *jsonBlame `json:"blame"`
}

type jsonBlame struct {
	jsonReference
	Frees jsonBytes `json:"frees"`
}

func (t Teller) lossJSON(loss *ask.Loss) *jsonLoss {
	if loss == nil {
		return nil
	}
	j := &jsonLoss{jsonBytes: jsonBytes(loss.Bytes), Objects: loss.Files}
	if b := loss.Blame; b != nil {
		j.Blame = &jsonBlame{t.referenceJSON(b.Reference), jsonBytes(b.Bytes)}
	}
	return j
}

// each converts a list. The result is never nil, so an empty list is written as [].
func each[From, To any](list []From, convert func(From) To) []To {
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}

type jsonChain struct {
	Root       *jsonThing      `json:"root"`
	Reason     string          `json:"reason"`
	References []jsonReference `json:"references"`
}

type jsonPull struct {
	File     string     `json:"file"`
	For      *jsonThing `json:"for"`
	By       string     `json:"by,omitempty"`
	From     *jsonThing `json:"from"`
	FromDead bool       `json:"fromDeadCode,omitempty"`
	jsonLine
}

func (t Teller) pullJSON(p ask.Pull) jsonPull {
	return jsonPull{t.fileJSON(p.File), t.thingJSON(ask.OfSymbol(p.For)), t.fileJSON(p.By), t.thingJSON(p.From), p.IsFromDead, lineJSON(p.Line)}
}

type jsonMention struct {
	File string `json:"file"`
	Role string `json:"role"`
}

type jsonMiss struct {
	Member string     `json:"member"`
	Symbol *jsonThing `json:"symbol"`
	Cause  ask.Cause  `json:"cause"`
	Other  string     `json:"other"`
}

type jsonWhy struct {
	*jsonThing
	jsonLine
	Verdict   ask.Verdict     `json:"verdict"`
	Size      uint64          `json:"size"`
	Chain     *jsonChain      `json:"chain"`
	Pulls     []jsonPull      `json:"pulls"`
	RootPulls []jsonPull      `json:"rootPulls"`
	Referrers []jsonReference `json:"referrers"`
	Rivals    []jsonMention   `json:"rivals"`
	Users     []jsonMention   `json:"users"`
	Misses    []jsonMiss      `json:"misses"`
	WouldGo   *jsonLoss       `json:"wouldGo"`
	Text      string          `json:"text"`
}

func (t Teller) whyJSON(l lang.Lang, w ask.Why) jsonWhy {
	mention := func(m ask.Mention) jsonMention { return jsonMention{t.fileJSON(m.File), roleNames[m.Role]} }
	j := jsonWhy{
		jsonThing: t.thingJSON(w.Thing), jsonLine: lineJSON(w.Line), Verdict: w.Verdict, Size: w.Size,
		Pulls: each(w.Pulls, t.pullJSON), RootPulls: each(w.RootPulls, t.pullJSON), Referrers: each(w.Referrers, t.referenceJSON),
		Rivals: each(w.Rivals, mention), Users: each(w.Users, mention), WouldGo: t.lossJSON(w.Loss),
		Misses: each(w.Misses, func(m ask.Miss) jsonMiss {
			return jsonMiss{t.fileJSON(m.Member), t.thingJSON(ask.OfSymbol(m.Symbol)), m.Cause, t.fileJSON(m.Other)}
		}),
		Text: Plain(l, t.verdict(w)[0]),
	}
	if c := w.Chain; c != nil {
		j.Chain = &jsonChain{t.thingJSON(c.Root), reasonNames[c.Reason], each(c.References, t.referenceJSON)}
	}
	return j
}

// WriteJSON writes a value of one of this package's JSON methods.
func WriteJSON(w io.Writer, value any) error {
	_, err := fmt.Fprintf(w, "%s\n", indented(value, ""))
	return err
}

func indented(value any, prefix string) []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(prefix, "  ")
	_ = encoder.Encode(value) // none of these types can fail
	return bytes.TrimSpace(text.Bytes())
}

// WriteWhyJSON answers for the first few of the things that Find gave, or for all. It holds one answer at a time.
func (t Teller) WriteWhyJSON(w io.Writer, l lang.Lang, found []ask.Thing, isWhole bool) error {
	const mostAnswers, margin = 10, "    "
	head := indented(struct {
		jsonHead
		jsonLink
		Matches int  `json:"matches"`
		Whole   bool `json:"whole"`
	}{jsonHead{"glasslink-why", jsonVersion}, t.linkJSON(), len(found), isWhole}, "")
	if !t.All {
		found = found[:min(len(found), mostAnswers)]
	}
	_, err := fmt.Fprintf(w, "%s,\n  \"answers\": [", bytes.TrimSuffix(head, []byte("\n}")))
	for i, comma := 0, ""; i < len(found) && err == nil; i, comma = i+1, "," {
		_, err = fmt.Fprintf(w, "%s\n%s%s", comma, margin, indented(t.whyJSON(l, t.Link.Why(found[i])), margin))
	}
	if err == nil {
		_, err = io.WriteString(w, "\n  ]\n}\n")
	}
	return err
}

type jsonRow struct {
	Kind      ask.RowKind `json:"kind"`
	Name      string      `json:"name,omitempty"`
	Demangled string      `json:"demangled,omitempty"`
	In        string      `json:"in,omitempty"`
	Count     int         `json:"count,omitempty"`
	jsonBytes
	WouldGo *jsonLoss `json:"wouldGo"`
}

func (t Teller) rowJSON(row ask.Row) jsonRow {
	j := jsonRow{Kind: row.Kind, Name: display.Printable(row.Name), Count: row.Count, jsonBytes: jsonBytes(row.Bytes), WouldGo: t.lossJSON(row.Loss)}
	if row.Name == "" && row.Things != nil {
		thing := t.thingJSON(row.Things[0])
		j.Name, j.Demangled, j.In = thing.Name, thing.Demangled, thing.File
	}
	return j
}

// SizeJSON gives a table of sizes.
func (t Teller) SizeJSON(s ask.Sizes) any {
	rows := each(s.Rows, t.rowJSON)
	return struct {
		jsonHead
		jsonLink
		By      ask.By    `json:"by"`
		Matches int       `json:"matches,omitempty"`
		Total   jsonBytes `json:"total"`
		WouldGo *jsonLoss `json:"wouldGo,omitempty"`
		Rows    []jsonRow `json:"rows"`
	}{jsonHead{"glasslink-size", jsonVersion}, t.linkJSON(), s.By, len(s.Within), jsonBytes(s.Total), t.lossJSON(s.Loss), rows}
}

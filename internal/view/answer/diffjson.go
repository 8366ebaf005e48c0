package answer

import (
	"glasslink/internal/ask"
	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/linker/graph"
)

type jsonDelta struct {
	File   int64 `json:"file"`
	Memory int64 `json:"memory"`
}

type jsonSizes struct {
	jsonDelta
	Old jsonBytes `json:"old"`
	New jsonBytes `json:"new"`
}

func sizesJSON(before, after graph.Bytes) jsonSizes {
	return jsonSizes{jsonDelta(ask.Between(before, after)), jsonBytes(before), jsonBytes(after)}
}

type jsonRowChange struct {
	Kind      ask.RowKind `json:"kind"`
	Name      string      `json:"name,omitempty"`
	Demangled string      `json:"demangled,omitempty"`
	In        string      `json:"in,omitempty"`
	Count     int         `json:"count,omitempty"`
	jsonSizes
}

func (d Differ) rowChangeJSON(change ask.RowChange) jsonRowChange {
	t, row := d.newer(), change.New
	if row.Kind == "" {
		t, row = d.older(), change.Old
	}
	j := t.rowJSON(row)
	return jsonRowChange{j.Kind, j.Name, j.Demangled, j.In, j.Count, sizesJSON(change.Old.Bytes, change.New.Bytes)}
}

type jsonCause struct {
	Trend ask.Trend      `json:"trend"`
	Kind  ask.ChangeKind `json:"kind"`
	jsonDelta
	Shared     jsonBytes       `json:"shared"`
	Thing      *jsonThing      `json:"thing,omitempty"`
	Others     int             `json:"others,omitempty"`
	Reason     string          `json:"reason,omitempty"`
	References []jsonReference `json:"references"`
	Files      []string        `json:"files"`
	Text       string          `json:"text"`
}

func (d Differ) causeJSON(l lang.Lang, c ask.ChangeCause) jsonCause {
	t := d.tellerOf(c.Trend)
	j := jsonCause{Trend: c.Trend, Kind: c.Kind, jsonDelta: jsonDelta(c.Delta()), Shared: jsonBytes(c.Shared), Thing: t.thingJSON(c.Thing), Others: c.Others,
		References: each(c.References, t.referenceJSON), Files: each(c.Files, t.fileJSON), Text: Plain(l, d.Cause(c))}
	if c.Kind == ask.ByRoot {
		j.Reason = reasonNames[c.Reason]
	}
	return j
}

type jsonChange struct {
	Trend   ask.Trend  `json:"trend"`
	Old     *jsonThing `json:"old"`
	New     *jsonThing `json:"new"`
	OldSize uint64     `json:"oldSize"`
	NewSize uint64     `json:"newSize"`
}

func (d Differ) changeJSON(c ask.Change) jsonChange {
	return jsonChange{c.Trend(), d.older().thingJSON(c.Old), d.newer().thingJSON(c.New), c.OldSize, c.NewSize}
}

type jsonHandover struct {
	How ask.How    `json:"how"`
	Old *jsonThing `json:"old"`
	New *jsonThing `json:"new"`
}

func (d Differ) handoverJSON(h ask.Handover) jsonHandover {
	return jsonHandover{h.How, d.older().thingJSON(ask.OfSymbol(h.Old)), d.newer().thingJSON(ask.OfSymbol(h.New))}
}

type jsonUpgrade struct {
	Old *jsonThing `json:"old"`
	New *jsonThing `json:"new"`
}

func (d Differ) upgradeJSON(c ask.Change) jsonUpgrade {
	return jsonUpgrade{d.older().thingJSON(c.Old), d.newer().thingJSON(c.New)}
}

type jsonSide struct {
	jsonLink
	OwnFlags []string `json:"ownFlags"`
}

// DiffJSON gives the whole comparison. Only its rows may have been cut short.
func (d Differ) DiffJSON(l lang.Lang, by ask.By, rows []ask.RowChange) any {
	var total *jsonSizes
	if d.HasSizes() {
		total = new(sizesJSON(d.Old.Graph.Size, d.New.Graph.Size))
	}
	return struct {
		jsonHead
		Old       jsonSide        `json:"old"`
		New       jsonSide        `json:"new"`
		Same      bool            `json:"same"`
		Total     *jsonSizes      `json:"total"`
		Causes    []jsonCause     `json:"causes"`
		Rest      jsonDelta       `json:"rest"`
		By        ask.By          `json:"by"`
		Rows      []jsonRowChange `json:"rows"`
		Objects   []jsonChange    `json:"objects"`
		Libraries []jsonChange    `json:"sharedLibraries"`
		Symbols   []jsonChange    `json:"symbols"`
		Exports   []jsonChange    `json:"exports"`
		Upgrades  []jsonUpgrade   `json:"upgrades"`
		Handovers []jsonHandover  `json:"handovers"`
		Copies    int             `json:"comdatHandovers"`
		Undefined []*jsonThing    `json:"undefined"`
	}{
		jsonHead{"glasslink-diff", jsonVersion},
		jsonSide{d.older().linkJSON(), each(d.OldFlags, display.Printable)}, jsonSide{d.newer().linkJSON(), each(d.NewFlags, display.Printable)},
		d.IsSame(), total, each(d.Causes, func(c ask.ChangeCause) jsonCause { return d.causeJSON(l, c) }), jsonDelta(d.Rest),
		by, each(rows, d.rowChangeJSON), each(d.Objects, d.changeJSON), each(d.Libraries, d.changeJSON), each(d.Symbols, d.changeJSON),
		each(d.Exports, d.changeJSON), each(d.Upgrades, d.upgradeJSON), each(d.Handovers, d.handoverJSON), d.Copies, each(d.Undefined, d.newer().thingJSON),
	}
}

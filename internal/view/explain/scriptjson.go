package explain

import (
	"encoding/hex"
	"strings"

	"glasslink/internal/lang"
	"glasslink/internal/view/story"
	"glasslink/linker/record"
)

type jsonScript struct {
	Sources    []jsonSource    `json:"sources"`
	Statements []jsonStatement `json:"statements"`
	Regions    []jsonRegion    `json:"regions"`
}

type jsonSource struct {
	Name     name   `json:"name"`
	BuiltIn  bool   `json:"builtIn"`
	Contents string `json:"contents"`
}

type jsonStatement struct {
	Kind    record.StatementKind `json:"kind"`
	Source  ref                  `json:"source"`
	Line    int                  `json:"line,omitempty"`
	Column  int                  `json:"column,omitempty"`
	Words   string               `json:"words"`
	Open    ref                  `json:"open"`
	Skipped record.Skip          `json:"skipped,omitempty"`
	Before  address              `json:"before"`
	After   address              `json:"after"`
	Name    name                 `json:"name,omitempty"`
	Symbol  ref                  `json:"symbol"`
	Value   address              `json:"value"`
	Working *jsonWorking         `json:"working,omitempty"`
	Bytes   string               `json:"bytes,omitempty"`
	Keep    bool                 `json:"keep,omitempty"`
	Took    []ref                `json:"took,omitempty"`
	Missed  []ref                `json:"missed,omitempty"`
	Unused  []ref                `json:"unused,omitempty"`
	Placing *jsonPlacing         `json:"placing,omitempty"`
	Text    string               `json:"text"`
}

type jsonWorking struct {
	Expression  name        `json:"expression"`
	Numbers     name        `json:"numbers"`
	Value       address     `json:"value"`
	Names       []jsonNamed `json:"names"`
	UsesOffsets bool        `json:"usesOffsets,omitempty"`
	IsOffset    bool        `json:"isOffset,omitempty"`
}

type jsonNamed struct {
	Name    name    `json:"name"`
	Value   address `json:"value"`
	Forward bool    `json:"forward,omitempty"`
}

type jsonPlacing struct {
	Output      ref           `json:"output"`
	Orphan      bool          `json:"orphan,omitempty"`
	Anchor      ref           `json:"anchor"`
	By          record.Choice `json:"by,omitempty"`
	Unaligned   address       `json:"unaligned"`
	Align       uint64        `json:"align"`
	LoadBy      record.Choice `json:"loadBy,omitempty"`
	LoadWorking *jsonWorking  `json:"loadWorking,omitempty"`
	Region      ref           `json:"region"`
	LoadRegion  ref           `json:"loadRegion"`
}

type jsonRegion struct {
	Name       name    `json:"name"`
	Attributes name    `json:"attributes"`
	Origin     address `json:"origin"`
	Length     address `json:"length"`
	Used       address `json:"used"`
}

func scriptJSON(s *story.Story) *jsonScript {
	if s.Script == nil {
		return nil
	}
	script := &jsonScript{
		Sources: each(s.Script.Sources, func(x record.ScriptSource) jsonSource { return jsonSource{name(x.Name), x.BuiltIn, x.Text} }),
		Regions: each(s.Script.Regions, func(x record.Region) jsonRegion {
			return jsonRegion{name(x.Name), name(x.Attributes), address(x.Origin), address(x.Length), address(x.Used)}
		}),
		Statements: make([]jsonStatement, len(s.Script.Statements)),
	}
	for i := range script.Statements {
		script.Statements[i] = statementJSON(s, record.StatementID(i))
	}
	return script
}

func statementJSON(s *story.Story, id record.StatementID) jsonStatement {
	x, told, separator := s.Statement(id), s.Tell(id), " "
	if s.Lang == lang.Chinese {
		separator = ""
	}
	statement := jsonStatement{
		Kind: x.Kind, Source: ref(x.Source), Line: x.Line, Column: x.Column, Words: string(s.Words(id)), Open: ref(x.Open), Skipped: x.Skipped,
		Before: address(x.Before), After: address(x.After), Name: name(x.Name), Symbol: ref(x.Symbol), Value: address(x.Value),
		Working: workingJSON(x.Working), Bytes: hex.EncodeToString(x.Bytes), Keep: x.Keep, Took: refs(x.Took), Missed: refs(s.Missed(id)), Unused: refs(x.Unused),
		Text: strings.Join(each(append(told.Sentences, told.Notes...), func(p story.Phrase) string { return s.Text(p) }), separator),
	}
	if p := x.Placing; x.Kind == record.OpenSection {
		statement.Placing = &jsonPlacing{ref(p.Output), p.Orphan, ref(p.Anchor), p.By, address(p.Unaligned), p.Align,
			p.LoadBy, workingJSON(p.LoadWorking), ref(p.Region), ref(p.LoadRegion)}
	}
	return statement
}

func workingJSON(w record.Working) *jsonWorking {
	if w.Text == "" {
		return nil
	}
	named := each(w.Names, func(n record.NamedValue) jsonNamed { return jsonNamed{name(n.Text), address(n.Value), n.Forward} })
	return &jsonWorking{name(w.Text), name(w.Numbers), address(w.Value), named, w.UsesOffsets, w.IsOffset}
}

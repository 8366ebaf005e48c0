package explain

import (
	"bytes"
	"debug/elf"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strconv"

	"glasslink/internal/ask"
	"glasslink/internal/diagnosis"
	"glasslink/internal/display"
	"glasslink/internal/objfile"
	"glasslink/internal/view/story"
	"glasslink/linker/diag"
	"glasslink/linker/record"
)

// ask.JSONVersion changes when a field is removed or changes its meaning. docs/explain.md describes each
// field. The JSON types are separate from the record's, so that the record can change without changing the
// format.

// A ref is an index into one of the document's lists. None is written as null.
type ref int

func (r ref) MarshalJSON() ([]byte, error) {
	if r == record.None {
		return []byte("null"), nil
	}
	return strconv.AppendInt(nil, int64(r), 10), nil
}

// A name comes from a file, and is written with its unprintable bytes escaped.
type name string

func (n name) MarshalText() ([]byte, error) { return []byte(display.Printable(string(n))), nil }

// An address is written as a string in hex, since many readers of JSON round numbers above 2^53.
type address uint64

func (a address) MarshalText() ([]byte, error) { return []byte(display.Hex(a)), nil }

type document struct {
	Format      string           `json:"format"`
	Version     int              `json:"version"`
	Arguments   []name           `json:"arguments"`
	Output      name             `json:"output"`
	Machine     string           `json:"machine"`
	Kind        record.Kind      `json:"kind"`
	Flat        bool             `json:"flat,omitempty"`
	Reached     string           `json:"reached"`
	Entry       address          `json:"entry"`
	Size        uint64           `json:"size"`
	Diagnostics []jsonDiagnostic `json:"diagnostics"`
	Hazards     []jsonDiagnostic `json:"hazards"`
	Files       []jsonFile       `json:"files"`
	Steps       []jsonStep       `json:"steps"`
	Symbols     []jsonSymbol     `json:"symbols"`
	Sections    []jsonSection    `json:"sections"`
	Outputs     []jsonOutput     `json:"outputs"`
	Segments    []jsonSegment    `json:"segments"`
	Script      *jsonScript      `json:"script"`
	Saved       []byte           `json:"saved"` // the saved record, for "why", "size" and "diff"
	// "relocations" and "provenance" follow. They may have millions of items, so they are never held as values.
}

type jsonDiagnostic struct {
	diag.Diagnostic
	Text string `json:"text"`
}

type jsonFile struct {
	Name            name              `json:"name"`
	Kind            record.FileKind   `json:"kind"`
	Conversion      record.Conversion `json:"conversion,omitempty"`
	Parent          ref               `json:"parent"`
	Included        bool              `json:"included"`
	Step            ref               `json:"step"`
	Offers          []name            `json:"offers,omitempty"`
	DemangledOffers []name            `json:"demangledOffers,omitempty"`
}

type jsonStep struct {
	Action   record.Action `json:"action"`
	Argument ref           `json:"argument"`
	File     ref           `json:"file"`
	Symbol   ref           `json:"symbol"`
	By       ref           `json:"by"`
	Round    int           `json:"round,omitempty"`
	Changes  []jsonChange  `json:"changes"`
	Text     string        `json:"text"`
}

type jsonChange struct {
	Symbol ref          `json:"symbol"`
	From   record.State `json:"from"`
	To     record.State `json:"to"`
}

type jsonSymbol struct {
	Name      name          `json:"name"`
	Demangled name          `json:"demangled,omitempty"`
	Local     bool          `json:"local"`
	State     record.State  `json:"state"`
	Type      string        `json:"type"`
	Size      uint64        `json:"size"`
	Section   ref           `json:"section"`
	Address   *address      `json:"address"`
	GOT       address       `json:"got,omitzero"`
	PLT       address       `json:"plt,omitzero"`
	Statement ref           `json:"statement"`
	Winner    ref           `json:"winner"`
	Mentions  []jsonMention `json:"mentions"`
}

type jsonMention struct {
	File    ref          `json:"file"`
	State   record.State `json:"state"`
	Size    uint64       `json:"size"`
	Rule    record.Rule  `json:"rule"`
	Against ref          `json:"against"`
	Won     bool         `json:"won"`
}

type jsonSection struct {
	File      ref         `json:"file"`
	Index     ref         `json:"index"`
	Name      name        `json:"name"`
	Demangled name        `json:"demangled,omitempty"`
	Fate      record.Fate `json:"fate"`
	Output    ref         `json:"output"`
	Statement ref         `json:"statement"`
	Padding   uint64      `json:"padding"`
	jsonPlace
}

type jsonOutput struct {
	Name        name    `json:"name"`
	Type        string  `json:"type"`
	Flags       string  `json:"flags"`
	Sections    []ref   `json:"sections"`
	Statement   ref     `json:"statement"`
	LoadAddress address `json:"loadAddress"`
	FileSize    uint64  `json:"fileSize"`
	jsonPlace
}

type jsonSegment struct {
	Type        string  `json:"type"`
	Permissions string  `json:"permissions"`
	FileSize    uint64  `json:"fileSize"`
	Outputs     []ref   `json:"outputs"`
	LoadAddress address `json:"loadAddress"`
	jsonPlace
}

type jsonPlace struct {
	Address address `json:"address"`
	Offset  uint64  `json:"offset"`
	Size    uint64  `json:"size"`
	Align   uint64  `json:"align"`
}

type jsonRelocation struct {
	Section    ref            `json:"section"`
	Index      int            `json:"index"`
	Offset     uint64         `json:"offset"`
	Type       string         `json:"type"`
	Symbol     ref            `json:"symbol"`
	Addend     string         `json:"addend"`
	Outcome    record.Outcome `json:"outcome"`
	Terms      []jsonTerm     `json:"terms"`
	Value      string         `json:"value"`
	Width      int            `json:"width"`
	FileOffset uint64         `json:"fileOffset"`
	Before     string         `json:"before"`
	After      string         `json:"after"`
	Rewrite    record.Rewrite `json:"rewrite,omitempty"`
	Dynamic    string         `json:"dynamic,omitempty"`
}

type jsonTerm struct {
	Name     string `json:"name"`
	Subtract bool   `json:"subtract,omitempty"`
	Value    string `json:"value"`
}

type jsonOrigin struct {
	Start       uint64        `json:"start"`
	End         uint64        `json:"end"`
	Source      record.Source `json:"source"`
	Output      ref           `json:"output"`
	Section     ref           `json:"section"`
	InputOffset uint64        `json:"inputOffset"`
	Index       ref           `json:"index"`
	Symbol      ref           `json:"symbol"`
}

// each converts a list. The result is never nil, so an empty list is written as [].
func each[From, To any](list []From, convert func(From) To) []To {
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}

func names(list []string) []name { return each(list, func(s string) name { return name(s) }) }

// demangled is a C++ name as the source spells it, or "" for any other name.
func demangled(mangled string) name {
	if plain := objfile.Demangle(mangled); plain != mangled {
		return name(plain)
	}
	return ""
}

// demangledNames is a list with its C++ names demangled, or nil if it has none.
func demangledNames(list []string) []name {
	if plain := each(list, objfile.Demangle); !slices.Equal(plain, list) {
		return names(plain)
	}
	return nil
}

func refs[ID ~int32](ids []ID) []ref { return each(ids, func(id ID) ref { return ref(id) }) }

var (
	stages   = map[record.Stage]string{record.Scanning: "scanning", record.Resolved: "resolved", record.Placed: "placed", record.Completed: "completed"}
	machines = map[elf.Machine]string{elf.EM_X86_64: "x86-64", elf.EM_386: "i386"}
)

func asJSON(s *story.Story) []byte {
	worded := func(d diag.Diagnostic) jsonDiagnostic {
		return jsonDiagnostic{d, diagnosis.Sentence(s.Lang, d.Message)}
	}
	d := document{
		Format: ask.JSONFormat, Version: ask.JSONVersion, Arguments: names(s.Record.Args), Output: name(s.Link.Output.Name),
		Machine: machines[s.Machine], Kind: s.Kind, Flat: s.Flat, Reached: stages[s.Reached], Entry: address(s.Entry), Size: s.Size,
		Diagnostics: each(s.Link.Diagnostics, worded), Hazards: each(s.Link.Hazards, worded),
		Files: each(s.Record.Files, func(f record.File) jsonFile {
			return jsonFile{name(f.Name), f.Kind, f.Conversion, ref(f.Parent), f.Included, ref(f.Step), names(f.Offers), demangledNames(f.Offers)}
		}),
		Script: scriptJSON(s), Saved: slices.Concat(s.Link.Graph().Encode()...),
		Steps:   each(s.Steps, stepJSON),
		Symbols: each(s.Symbols, symbolJSON),
		Sections: each(s.Sections, func(x record.Section) jsonSection {
			return jsonSection{ref(x.File), ref(x.Index), name(x.Name), demangled(x.Name), x.Fate, ref(x.Output), ref(x.Statement), x.Padding,
				jsonPlace{address(x.Address), x.Offset, x.Size, x.Align}}
		}),
		Outputs: each(s.Outputs, func(x record.Output) jsonOutput {
			return jsonOutput{name(x.Name), objfile.SectionTypeName(x.Type), objfile.FlagLetters(x.Flags), refs(x.Sections),
				ref(x.Statement), address(x.LoadAddress), x.FileSize, jsonPlace{address(x.Address), x.Offset, x.Size, x.Align}}
		}),
		Segments: each(s.Segments, func(x record.Segment) jsonSegment {
			return jsonSegment{objfile.SegmentTypeName(x.Type), objfile.Permissions(x.Flags), x.FileSize, refs(x.Outputs), address(x.LoadAddress),
				jsonPlace{address(x.Address), x.Offset, x.MemorySize, x.Align}}
		}),
	}
	for i := range d.Steps {
		d.Steps[i].Text = s.Text(s.Step(i))
	}
	data, _ := json.Marshal(d) // none of these types can fail
	out := bytes.NewBuffer(bytes.TrimSuffix(data, []byte("}")))
	writeList(out, "relocations", func(add func(any)) {
		for i := 0; i < len(s.Sections) && s.Relocations != nil; i++ {
			for index, r := range s.Relocations(record.SectionID(i)) {
				add(relocationJSON(i, index, r))
			}
		}
	})
	writeList(out, "provenance", func(add func(any)) {
		for offset := uint64(0); s.Origin != nil && offset < s.Size; {
			o := s.Origin(offset)
			add(jsonOrigin{o.Start, o.End, o.Source, ref(o.Output), ref(o.Section), o.InputOffset, ref(o.Index), ref(o.Symbol)})
			offset = o.End
		}
	})
	return append(out.Bytes(), "}\n"...)
}

// writeList adds a member to an open object, an item to a line.
func writeList(out *bytes.Buffer, key string, items func(add func(any))) {
	out.WriteString(`,"` + key + `":[`)
	encoder, separator := json.NewEncoder(out), ""
	items(func(item any) {
		out.WriteString(separator)
		_ = encoder.Encode(item)
		separator = ","
	})
	out.WriteString("]")
}

func stepJSON(s record.Step) jsonStep {
	changes := each(s.Changes, func(c record.Change) jsonChange { return jsonChange{ref(c.Symbol), c.From, c.To} })
	return jsonStep{Action: s.Action, Argument: ref(s.Arg), File: ref(s.File), Symbol: ref(s.Symbol), By: ref(s.By), Round: s.Round, Changes: changes}
}

func symbolJSON(s record.Symbol) jsonSymbol {
	symbol := jsonSymbol{
		Name: name(s.Name), Demangled: demangled(s.Name), Local: s.Local, State: s.State, Type: objfile.SymbolTypeName(s.Type), Size: s.Size,
		Section: ref(s.Section), GOT: address(s.GOT), PLT: address(s.PLT), Statement: ref(s.Statement), Winner: ref(s.Winner),
		Mentions: each(s.Mentions, func(m record.Mention) jsonMention {
			return jsonMention{ref(m.File), m.State, m.Size, m.Rule, ref(m.Against), m.Won}
		}),
	}
	if s.HasAddress {
		symbol.Address = new(address(s.Address))
	}
	return symbol
}

func relocationJSON(section, index int, r record.Relocation) jsonRelocation {
	return jsonRelocation{
		Section: ref(section), Index: index, Offset: r.Offset, Type: r.TypeName, Symbol: ref(r.Symbol), Addend: display.Hex(r.Addend), Outcome: r.Outcome,
		Terms: each(r.Terms, func(t record.Term) jsonTerm { return jsonTerm{t.Name, t.Subtract, story.Signed(t.Value)} }),
		Value: story.Signed(r.Value), Width: r.Width, FileOffset: r.FileOffset,
		Before: hex.EncodeToString(r.Before), After: hex.EncodeToString(r.After), Rewrite: r.Rewrite, Dynamic: r.Dynamic,
	}
}

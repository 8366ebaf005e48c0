package evidence

import (
	"cmp"
	"debug/elf"
	"fmt"
	"iter"
	"slices"
	"strings"

	"glasslink/linker/diag"
	"glasslink/linker/internal/report"
	"glasslink/linker/record"
)

// Statements gives the script's statements of one kind that had an effect, in the order in which they ran.
func (l *Link) Statements(kind record.StatementKind) iter.Seq2[record.StatementID, *record.Statement] {
	return func(yield func(record.StatementID, *record.Statement) bool) {
		for i := 0; l.Script != nil && i < len(l.Script.Statements); i++ {
			if s := &l.Script.Statements[i]; s.Kind == kind && s.Skipped == "" && !yield(record.StatementID(i), s) {
				return
			}
		}
	}
}

// Statement gives a statement by its ID. For None it gives one of no kind, that the user did not write.
func (l *Link) Statement(id record.StatementID) *record.Statement {
	if id == record.None || l.Script == nil {
		return &record.Statement{Span: record.Span{Source: record.None}, Open: record.None, Placing: &record.Placing{Anchor: record.None}}
	}
	return &l.Script.Statements[id]
}

// IsWritten tells whether a span is in a file of the user's.
func (l *Link) IsWritten(span record.Span) bool {
	return span.Source != record.None && l.Script.Sources[span.Source].IsFile
}

// HasOwnScript tells whether the user's script laid out the link, in place of the default one.
func (l *Link) HasOwnScript() bool {
	return l.Script != nil && !slices.ContainsFunc(l.Script.Sources, func(s record.ScriptSource) bool { return s.BuiltIn })
}

// Line names a line of a script, as in "kernel.ld:12".
func (l *Link) Line(span record.Span) string {
	if span.Source == record.None {
		return "ld"
	}
	return fmt.Sprintf("%s:%d", l.Script.Sources[span.Source].Name, span.Line)
}

// Blame makes a span a place of a diagnostic, if the user wrote it.
func (l *Link) Blame(d *diag.Diagnostic, span record.Span) *diag.Diagnostic {
	if !l.IsWritten(span) {
		return d
	}
	source := &l.Script.Sources[span.Source]
	text, _, _ := strings.Cut(source.Text[span.Start-span.Column+1:], "\n")
	place := diag.Place{File: source.Name, Source: source.Name, Line: span.Line, Column: span.Column, Text: strings.TrimRight(text, "\r")}
	if !slices.Contains(d.Places, place) {
		d.Places = append(slices.Clip(d.Places), place)
	}
	return d
}

// StatementAt finds the statement of a kind that starts at a diagnostic's first place, or None.
func (l *Link) StatementAt(d *diag.Diagnostic, kind record.StatementKind) record.StatementID {
	for id, s := range l.Statements(kind) {
		if len(d.Places) > 0 && s.Line == d.Places[0].Line && s.Column == d.Places[0].Column && l.IsWritten(s.Span) && l.Script.Sources[s.Source].Name == d.Places[0].File {
			return id
		}
	}
	return record.None
}

// Quote gives the words of a span on one line, cut short if they are many.
func (l *Link) Quote(span record.Span) string {
	const longest = 60
	text := strings.Join(strings.Fields(l.Script.Text(span)), " ")
	if len(text) > longest {
		return strings.ToValidUTF8(text[:longest], "") + "..."
	}
	return text
}

// SectionName names an input section as a pattern would, as in "main.o(.text)".
func (l *Link) SectionName(id record.SectionID) string {
	s := &l.Sections[id]
	if s.File == record.None {
		return s.Name
	}
	return l.DisplayName(s.File) + "(" + s.Name + ")"
}

// IsOrphan tells whether an input section takes memory, and no pattern matches it.
func (l *Link) IsOrphan(id record.SectionID) bool {
	s := &l.Sections[id]
	return s.Output != record.None && s.Size > 0 && l.Outputs[s.Output].Flags&elf.SHF_ALLOC != 0 && s.Statement != record.None && l.Statement(s.Statement).Source == record.None
}

// LoadAddressOf gives where the bytes of an input section in the output are put.
func (l *Link) LoadAddressOf(id record.SectionID) uint64 {
	s := &l.Sections[id]
	return l.Outputs[s.Output].LoadAddress + s.Address - l.Outputs[s.Output].Address
}

// Largest lists the largest of some input sections, each with its size. It gives "" if all are empty.
func (l *Link) Largest(ids []record.SectionID) string {
	ids = slices.DeleteFunc(slices.Clone(ids), func(id record.SectionID) bool { return l.Sections[id].Size == 0 })
	slices.SortStableFunc(ids, func(a, b record.SectionID) int { return cmp.Compare(l.Sections[b].Size, l.Sections[a].Size) })
	var names []string
	for _, id := range ids[:min(len(ids), report.Few+1)] {
		names = append(names, fmt.Sprintf("%s %d", l.SectionName(id), l.Sections[id].Size))
	}
	return report.Some(names)
}

// Image lists the output sections that have bytes to load, by load address. A flat binary is made of these.
func (l *Link) Image() (image []*record.Output) {
	for i := range l.Outputs {
		if o := &l.Outputs[i]; o.Flags&elf.SHF_ALLOC != 0 && o.FileSize > 0 {
			image = append(image, o)
		}
	}
	slices.SortStableFunc(image, func(a, b *record.Output) int { return cmp.Compare(a.LoadAddress, b.LoadAddress) })
	return image
}

// MoveBefore finds the assignment to the location counter that last moved it before a section opened, or None.
// It passes over those that only align the counter or add to it.
func (l *Link) MoveBefore(open record.StatementID) record.StatementID {
	for id := open - 1; id >= 0; id-- {
		switch s := l.Statement(id); {
		case s.Kind == record.CloseSection && s.Skipped == "" && s.Placing.Allocated && s.Placing.Size > 0:
			return record.None
		case s.Kind == record.MoveCounter && s.Open == record.None && l.IsWritten(s.Span) && !isStep(s):
			return id
		}
	}
	return record.None
}

func isStep(s *record.Statement) bool {
	const far = 1 << 24
	return s.After >= s.Before && s.After-s.Before < far &&
		(strings.Contains(s.Working.Text, "ALIGN") || slices.ContainsFunc(s.Working.Names, func(n record.NamedValue) bool { return n.Text == "." }))
}

// IsAddressForOffset tells whether an assignment such as ". = 0x7dfe" stands inside an output section, where the
// number is an offset, although it would make sense as an address.
func (l *Link) IsAddressForOffset(s *record.Statement) bool {
	if s.Kind != record.MoveCounter || s.Open == record.None || !s.Working.IsOffset || !l.IsWritten(s.Span) {
		return false
	}
	const lowest = 0x1000
	start, number := l.Statement(s.Open).Placing.Address, s.Working.Value
	return start >= lowest && number >= start && number-start < start/2
}

// AddressForOffset says what such an assignment did, and how to write what was meant.
func (l *Link) AddressForOffset(s *record.Statement) diag.Message {
	open := l.Statement(s.Open)
	return report.Note("offset-not-address", "line", l.Line(s.Span), "section", open.Name, "number", report.Hex(s.Working.Value),
		"address", report.Hex(s.Value), "offset", report.Hex(s.Working.Value-open.Placing.Address))
}

// WhyFar says why an output section is loaded far from the one before it in the image, and what to do.
func (l *Link) WhyFar(low, high *record.Output) []diag.Message {
	open, other := l.Statement(high.Statement), l.Statement(low.Statement).Placing
	switch p := open.Placing; {
	case low.Type == elf.SHT_NOTE || other.Orphan:
		return []diag.Message{report.Note("far-unwanted", "section", low.Name, "name", report.InScript(low.Name))}
	case high.Type == elf.SHT_NOTE:
		return []diag.Message{report.Note("far-unwanted", "section", high.Name, "name", report.InScript(high.Name))}
	case p.Orphan:
		return []diag.Message{report.Note("orphan-has-no-line", "section", high.Name, "name", report.InScript(high.Name))}
	case p.LoadBy == record.ByExpression:
		return []diag.Message{report.Note("load-address-given", "section", high.Name, "line", l.Line(open.Span), "address", report.Hex(p.LoadAddress), "other", low.Name, "name", report.InScript(low.Name))}
	case !l.IsWritten(open.Span) || p.LoadBy != record.AsAddress:
		return nil
	}
	// ROM may lie above RAM, and then it is the lower section that must be stored elsewhere.
	if low.Flags&elf.SHF_WRITE != 0 && high.Flags&elf.SHF_WRITE == 0 && other.LoadBy == record.AsAddress && low.Statement > high.Statement {
		low, high, open, other = high, low, l.Statement(low.Statement), open.Placing
	}
	cure := fmt.Sprintf("AT(LOADADDR(%[1]s) + SIZEOF(%[1]s))", report.InScript(low.Name))
	if rom := StoredIn(other); rom != record.None && open.Placing.Region != record.None && rom != open.Placing.Region {
		return []diag.Message{report.Note("far-needs-load-region", "section", high.Name, "name", report.InScript(high.Name), "line", l.Line(open.Span), "region", l.Script.Regions[rom].Name)}
	}
	return []diag.Message{report.Note("far-needs-load-address", "section", high.Name, "line", l.Line(open.Span), "words", cure)}
}

// StoredIn gives the region that holds an output section's bytes, or None.
func StoredIn(p *record.Placing) int {
	if p.LoadRegion != record.None {
		return p.LoadRegion
	}
	return p.Region
}

// Family gives the usual section of which a compiler has made this one a part, as .text for .text.startup, or "".
func Family(section string) string {
	if section == "COMMON" {
		return ".bss"
	}
	for _, family := range []string{".text", ".rodata", ".data", ".bss"} {
		if strings.HasPrefix(section, family+".") {
			return family
		}
	}
	return ""
}

// PatternForFamily finds the user's pattern that takes an orphan's family, as *(.text) does for .text.startup, or nil.
func (l *Link) PatternForFamily(orphan string) *record.Statement {
	family := Family(orphan)
	if family == "" || orphan == "COMMON" {
		return nil
	}
	if l.families == nil {
		l.families = map[string]*record.Statement{}
		for i := 0; l.Script != nil && i < len(l.Script.Statements); i++ {
			s := &l.Script.Statements[i]
			if s.Kind != record.TakeSections || !l.IsWritten(s.Span) || !strings.HasPrefix(l.Script.Text(s.Span), "*") {
				continue
			}
			for word := range strings.FieldsFuncSeq(l.Script.Text(s.Span), func(c rune) bool { return c <= ' ' || c == '(' || c == ')' }) {
				l.families[word] = s
			}
		}
	}
	return l.families[family]
}

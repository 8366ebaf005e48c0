package recorder

import (
	"glasslink/linker/internal/defaultscript"
	"glasslink/linker/internal/input/script"
	"glasslink/linker/internal/layout"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/internal/sections"
	"glasslink/linker/record"
)

// recordScript tells how the script ran, and points each section, output section and symbol at its statement.
func (r *recorder) recordScript() {
	r.Script = &record.Script{Statements: make([]record.Statement, len(r.Layout.Steps)), Missed: r.missed}
	sources := map[*script.Source]int{nil: record.None}
	for i, source := range r.Program.Script.Sources {
		sources[source] = i
		r.Script.Sources = append(r.Script.Sources, r.describeSource(source))
	}
	opened := map[*layout.OutputSection]record.StatementID{nil: record.None}
	byPattern := map[script.PatternID]record.StatementID{}
	for i, step := range r.Layout.Steps {
		if step.Kind == record.OpenSection {
			opened[step.Output] = record.StatementID(i)
		} else if step.Pattern != nil {
			byPattern[step.Pattern.ID] = record.StatementID(i)
		}
	}
	for i, step := range r.Layout.Steps {
		r.Script.Statements[i] = r.describeStep(record.StatementID(i), step, opened)
		r.Script.Statements[i].Span = describeSpan(step.Span, sources)
	}
	r.addDropped(byPattern)
	for _, region := range r.Layout.Regions {
		described := record.Region{Span: record.Span{Source: record.None}, Name: region.Name, Origin: region.Origin, Length: region.Length, Used: region.Used()}
		if d := region.Declaration; d != nil {
			described.Span, described.Attributes = describeSpan(d.Span, sources), d.Attributes
		}
		r.Script.Regions = append(r.Script.Regions, described)
	}
}

func (r *recorder) describeSource(source *script.Source) record.ScriptSource {
	described := record.ScriptSource{Name: source.Name, Text: source.Text, BuiltIn: source.BuiltIn, IsFile: !source.BuiltIn && !source.IsFlag}
	if source.BuiltIn {
		described.Chinese = defaultscript.Text(r.Program.Options, true)
	}
	return described
}

func describeSpan(s script.Span, sources map[*script.Source]int) record.Span {
	span := record.Span{Source: sources[s.Source], Start: s.Start, End: s.End}
	if s.Source != nil {
		span.Line, span.Column = s.Source.Position(s.Start)
		span.EndLine, span.EndColumn = s.Source.Position(s.End)
	}
	return span
}

func (r *recorder) describeStep(id record.StatementID, step layout.Step, opened map[*layout.OutputSection]record.StatementID) record.Statement {
	s := step.Statement
	s.Open, s.Symbol = opened[step.Output], r.symbolID(step.Symbol)
	if s.Symbol != record.None {
		r.Symbols[s.Symbol].Statement = id
	}
	if s.Kind == record.OpenSection {
		s.Open, s.Placing.Anchor, s.Placing.Output = record.None, opened[step.Anchor], record.None
		if !step.Output.Empty {
			s.Placing.Output = outputID(step.Output)
			r.Outputs[s.Placing.Output].Statement = id
		}
	}
	if len(step.Sections) > 0 {
		s.Took = make([]record.SectionID, len(step.Sections))
	}
	for i, section := range step.Sections {
		s.Took[i] = r.sectionID(section)
		r.Sections[s.Took[i]].Statement = id
	}
	return s
}

// addDropped lists under their patterns the sections that a pattern matched and that are not in the output.
func (r *recorder) addDropped(byPattern map[script.PatternID]record.StatementID) {
	for section, fate := range r.Selection.Fates {
		if fate != sections.Discarded && fate != sections.Unused {
			continue
		}
		id, isMatched := byPattern[r.Selection.Patterns[section]]
		if !isMatched {
			continue
		}
		s, dropped := &r.Script.Statements[id], r.sectionID(resolve.SectionID(section))
		r.Sections[dropped].Statement = id
		if fate == sections.Discarded {
			s.Took = append(s.Took, dropped)
		} else {
			s.Unused = append(s.Unused, dropped)
		}
	}
}

// missed tries a pattern on every section again, which only a reader of one statement has time for.
func (r *recorder) missed(id record.StatementID) (list []record.SectionID) {
	step := r.Layout.Steps[id]
	if step.Pattern == nil || step.Skipped == record.Withdrawn {
		return nil
	}
	for i := range r.Sections {
		if taker := r.Sections[i].Statement; taker != record.None && taker != id && sections.Matches(step.Pattern, r.Layout.Candidate(r.sources[i])) {
			list = append(list, record.SectionID(i))
		}
	}
	return list
}

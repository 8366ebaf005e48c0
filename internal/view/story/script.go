package story

import (
	"slices"
	"strings"

	g "maragu.dev/gomponents"

	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/selection"
	"glasslink/internal/view"
	"glasslink/internal/view/listing"
	"glasslink/linker/diag"
	"glasslink/linker/record"
)

// This file finds a script's statements and says where they stand. statements.go says what each did.

var (
	msgDefaultScript = lang.M("the default script", "默认脚本")
	msgLineOf        = lang.M("line %d of %s", "%[2]s 第 %[1]d 行")
	msgLineOfDefault = lang.M("line %d of the default script", "默认脚本第 %d 行")
	msgAddsToDefault = lang.M("Your script adds to the default script, which ld --verbose prints.", "你的脚本是对默认脚本的补充；ld --verbose 可以打印默认脚本。")
	msgInsert        = lang.M("INSERT puts the statements above it into the default script, after or before the output section that it names. Without INSERT, -T replaces the default script.",
		"INSERT 把它上面的语句插入默认脚本，放在它指定的输出节之后或之前。没有 INSERT 时，-T 会取代默认脚本。")
	msgOrphanRule = lang.M("the rule for orphans", "孤儿节的规则")
)

// AtStatement is a statement of the script, and the ID of the view that shows it.
type AtStatement struct {
	View      string
	Statement int
}

// StatementVerb opens the Script view at a statement.
var StatementVerb = view.NewVerb[AtStatement]("statement", view.Shows)

// ShowStatement is the action that opens the Script view at a statement.
func ShowStatement(id record.StatementID) view.Action {
	return StatementVerb.With(AtStatement{ScriptView, int(id)})
}

// Statement is one step of the script.
func (s *Story) Statement(id record.StatementID) *record.Statement { return &s.Script.Statements[id] }

// SourceName is what one of the script's sources is called.
func (s *Story) SourceName(index int) string {
	if source := &s.Script.Sources[index]; !source.BuiltIn {
		return display.Printable(source.Name)
	}
	return s.S(msgDefaultScript)
}

// where says where a statement stands.
func (s *Story) where(id record.StatementID) string {
	switch span := s.Statement(id).Span; {
	case span.Source == record.None:
		return s.S(msgOrphanRule)
	case s.Script.Sources[span.Source].BuiltIn:
		return s.S(msgLineOfDefault, span.Line)
	case !s.Script.Sources[span.Source].IsFile:
		return s.SourceName(span.Source)
	default:
		return s.S(msgLineOf, span.Line, s.Script.Sources[span.Source].Name)
	}
}

func (s *Story) statementLink(id record.StatementID) g.Node {
	return s.Jump(ShowStatement(id), g.Text(s.where(id)))
}

// Words is a statement's text on one line. For an orphan it is what a script would say to do the same.
func (s *Story) Words(id record.StatementID) Code {
	const longest = 160
	statement := s.Statement(id)
	text := s.Script.Text(statement.Span)
	switch {
	case s.IsImplied(id):
		text = statement.Name
	case statement.Source != record.None:
	case statement.Kind == record.OpenSection:
		text = statement.Name + " : {"
	case statement.Kind == record.CloseSection:
		text = "}"
	case len(statement.Took) > 0:
		text = "*(" + s.Sections[statement.Took[0]].Name + ")"
	}
	return Code(listing.Shorten(strings.Join(strings.Fields(text), " "), longest))
}

// HasOwnScript reports whether any statement came from a file of the user's.
func (s *Story) HasOwnScript() bool {
	return s.Script != nil && slices.ContainsFunc(s.Script.Sources, func(source record.ScriptSource) bool { return source.IsFile })
}

// IsImplied reports whether a statement is one of the PROVIDEs that OVERLAY adds. Its span is its section's name.
func (s *Story) IsImplied(id record.StatementID) bool {
	statement := s.Statement(id)
	return statement.Kind == record.AssignSymbol && strings.HasPrefix(statement.Name, "__load_") && !strings.Contains(s.Script.Text(statement.Span), statement.Name)
}

// Additions explains how a script of the user's came to run together with the default one. It is empty if none did.
func (s *Story) Additions() (said []Phrase) {
	sources := s.Script.Sources
	if !s.Link.HasDefaultScript() || !s.Link.RanScriptFile() {
		return nil
	}
	said = append(said, Say(msgAddsToDefault))
	if slices.ContainsFunc(sources, func(source record.ScriptSource) bool { return source.IsFile && strings.Contains(source.Text, "INSERT") }) {
		said = append(said, Say(msgInsert))
	}
	return said
}

// IsBuiltIn reports whether a statement is in the default script.
func (s *Story) IsBuiltIn(id record.StatementID) bool {
	source := s.Statement(id).Source
	return source != record.None && s.Script.Sources[source].BuiltIn
}

// IsAssignedByUser reports whether a symbol has its value from --defsym, or from a script other than the default.
func (s *Story) IsAssignedByUser(id record.SymbolID) bool {
	statement := s.Symbols[id].Statement
	return statement != record.None && !s.IsBuiltIn(statement)
}

// IsIdle reports whether a statement had no effect. To fail the link is an effect.
func (s *Story) IsIdle(id record.StatementID) bool {
	switch statement := s.Statement(id); {
	case len(statement.Unused) > 0 || s.IsBlamed(id):
		return false
	case statement.Skipped != "":
		return true
	case statement.Kind == record.TakeSections:
		return statement.Before == statement.After && (len(statement.Took) == 0 || !s.IsDiscarding(id))
	case statement.Kind == record.MoveCounter:
		return statement.Before == statement.After && (statement.Open == record.None || statement.Value >= statement.Before)
	case statement.Kind == record.CloseSection && statement.Placing.Discards:
		return s.IsIdle(statement.Open)
	case statement.Kind == record.OpenSection && statement.Placing.Discards:
		for inner := id + 1; s.Statement(inner).Kind != record.CloseSection; inner++ {
			if !s.IsIdle(inner) {
				return false
			}
		}
		return true
	}
	return false
}

// IsBlamed reports whether an error points into a statement.
func (s *Story) IsBlamed(id record.StatementID) bool {
	return s.Reached < record.Completed && slices.ContainsFunc(s.Complaints(id), func(d diag.Diagnostic) bool { return d.Severity == diag.Error })
}

// IsDiscarding reports whether a statement is inside /DISCARD/.
func (s *Story) IsDiscarding(id record.StatementID) bool {
	open := s.Statement(id).Open
	return open != record.None && s.Statement(open).Placing.Discards
}

// MainSteps tells for each statement whether it is worth a reader's time. One that had no effect is not,
// unless it is in a short script of the user's own, where that may well be the mistake.
func (s *Story) MainSteps() []bool {
	const longScript = 100 // statements
	lengths := make([]int, len(s.Script.Sources))
	for i := range s.Script.Statements {
		if source := s.Script.Statements[i].Source; source != record.None {
			lengths[source]++
		}
	}
	isMain := make([]bool, len(s.Script.Statements))
	for i := range isMain {
		id, source := record.StatementID(i), s.Script.Statements[i].Source
		isMain[i] = !s.IsIdle(id) || source != record.None && !s.IsBuiltIn(id) && !s.IsImplied(id) && lengths[source] <= longScript
	}
	for i := range isMain { // a section that is left out may still assign a symbol
		if statement := &s.Script.Statements[i]; statement.Open != record.None {
			isMain[statement.Open] = isMain[statement.Open] || isMain[i]
			isMain[i] = isMain[i] || statement.Kind == record.CloseSection && isMain[statement.Open]
		}
	}
	return isMain
}

// Complaints are the link's diagnostics that point into a statement.
func (s *Story) Complaints(id record.StatementID) (found []diag.Diagnostic) {
	span := s.Statement(id).Span
	if span.Source == record.None {
		return nil
	}
	isInside := func(p diag.Place) bool {
		at := []int{p.Line, p.Column}
		return p.Column > 0 && (p.Source == s.Script.Sources[span.Source].Name || p.File == s.Script.Sources[span.Source].Name) &&
			slices.Compare(at, []int{span.Line, span.Column}) >= 0 && slices.Compare(at, []int{span.EndLine, span.EndColumn}) < 0
	}
	for _, d := range s.Link.Diagnostics {
		if slices.ContainsFunc(d.Places, isInside) {
			found = append(found, d)
		}
	}
	return found
}

// IsStoredElsewhere reports whether an output section has bytes whose load address is not their address.
func IsStoredElsewhere(p *record.Placing) bool {
	return p.Output != record.None && p.Allocated && p.Loaded && p.LoadAddress != p.Address
}

// statementOf finds the statement that placed the selection.
func (s *Story) statementOf(focus Focus) record.StatementID {
	switch {
	case s.Script == nil:
	case focus.Statement != record.None:
		return focus.Statement
	case focus.Symbol != record.None && s.Selection.Kind == selection.Symbol && s.Symbols[focus.Symbol].Statement != record.None:
		return s.Symbols[focus.Symbol].Statement
	case focus.Section != record.None:
		return s.Sections[focus.Section].Statement
	case focus.Output != record.None:
		return s.Outputs[focus.Output].Statement
	}
	return record.None
}

package scriptview

import (
	"strings"

	"glasslink/internal/view"
	"glasslink/internal/view/story"
	"glasslink/linker/record"
)

// This file decides which statement is shown.

// The reader's statement, and the selection that there was then. A new selection leads to its own statement.
var stepKey, stepForKey = view.NewKey[int]("step"), view.NewKey[string]("step.for")

// A lesson names a statement with these.
var (
	sourceKey = view.NewKey[string]("source")
	lineKey   = view.NewKey[int]("line")
	textKey   = view.NewKey[string]("text")
	outputKey = view.NewKey[string]("output")
	closeKey  = view.NewKey[string]("close")
)

func (p page) goTo(id record.StatementID) view.Action {
	return view.Set(stepKey.To(int(id)), stepForKey.To(p.Stamp()))
}

func showStatement(a *view.Acting, to story.AtStatement) {
	a.Set(stepKey.To(to.Statement), stepForKey.To(a.Stamp()))
	a.Desk.Show("", story.ScriptView)
}

// prepare stores the statement that is shown, so that it stays if the next selection has none.
func prepare(a *view.Acting) {
	if s := story.Of(a.Context); s != nil && s.Script != nil {
		a.Set(stepKey.To(int(current(s, s.Focus()))), stepForKey.To(a.Stamp()))
	}
}

// current is the statement to show. Until the reader chooses, that is the one that failed the link, or else the end.
func current(s *story.Story, focus story.Focus) record.StatementID {
	end, step := len(s.Script.Statements), stepKey.Or(s.Context, record.None)
	if step < 0 {
		if named := namedByLesson(s); named != record.None {
			return named
		}
	}
	if focus.Statement != record.None && (step < 0 || stepForKey.Get(s.Context) != s.Stamp()) {
		return focus.Statement
	}
	if step >= 0 {
		return record.StatementID(min(step, end))
	}
	return culprit(s)
}

// culprit finds the first statement that overflowed a region, or else the first that an error points at, or else the end.
func culprit(s *story.Story) record.StatementID {
	end := record.StatementID(len(s.Script.Statements))
	blamed := end
	for id := record.StatementID(0); id < end && s.Reached < record.Completed; id++ {
		if statement := s.Statement(id); statement.Kind == record.CloseSection && len(s.Overflows(statement.Placing)) > 0 {
			return id
		}
		if blamed == end && s.IsBlamed(id) {
			blamed = id
		}
	}
	return blamed
}

// namedByLesson finds the first statement that fits all of a lesson's keys. It prefers one that had an effect.
func namedByLesson(s *story.Story) record.StatementID {
	c := s.Context
	source, line, text, output, closed := sourceKey.Get(c), lineKey.Get(c), textKey.Get(c), outputKey.Get(c), closeKey.Get(c)
	found := record.StatementID(record.None)
	if source+text+output+closed == "" && line == 0 {
		return found
	}
	for i := range s.Script.Statements {
		id, statement := record.StatementID(i), &s.Script.Statements[i]
		switch {
		case source != "" && (statement.Source == record.None || s.Script.Sources[statement.Source].Name != source):
		case line != 0 && (line < statement.Line || line > statement.EndLine):
		case text != "" && !strings.Contains(string(s.Words(id)), text):
		case output != "" && sectionAround(s, statement) != output:
		case closed != "" && (statement.Kind != record.CloseSection || statement.Name != closed):
		case !s.IsIdle(id):
			return id
		case found == record.None:
			found = id
		}
	}
	return found
}

// sectionAround names the output section that a statement opens, closes or is inside, or gives "".
func sectionAround(s *story.Story, statement *record.Statement) string {
	if statement.Open != record.None {
		return s.Statement(statement.Open).Name
	} else if statement.Kind == record.OpenSection {
		return statement.Name
	}
	return ""
}

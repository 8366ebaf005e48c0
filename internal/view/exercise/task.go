package exercise

import (
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/display"
	"glasslink/internal/homework"
	"glasslink/internal/lang"
	"glasslink/internal/view"
)

var (
	msgMayChange = lang.M("You may change only %s.", "只允许修改 %s。")
	msgMustPrint = lang.M("It must print “%s”.", "应当输出“%s”。")
	msgNoNumber  = lang.M("Fill in your student number first", "请先填写学号")
)

// A Task is what an exercise asks of one file, for an editor to show.
type Task struct {
	Line     string   // builds and runs the question's program
	Sections []string // the only ones that may change, or nil
	Note     g.Node
}

// TaskOf gives the task of the first question that asks for a file to be changed, or else of the
// only one that runs a program made of it. It is zero if there is neither.
func (s *Session) TaskOf(c *view.Context, file string) Task {
	if s == nil {
		return Task{}
	}
	p := page{c, s, s.work(c)}
	var users []*homework.Sheet
	for _, sheet := range s.sheets {
		if i := slices.IndexFunc(sheet.Edits, func(e homework.Edit) bool { return e.File == file }); i >= 0 {
			return p.taskOf(sheet, sheet.Edits[i].Sections)
		}
		if sheet.Edits != nil && uses(sheet, file) {
			users = append(users, sheet)
		}
	}
	if len(users) == 1 {
		return p.taskOf(users[0], nil)
	}
	return Task{}
}

func (p page) taskOf(sheet *homework.Sheet, sections []string) Task {
	sentences := []string{homework.Fill(sheet.Text.In(p.Lang), p.number())}
	if goal := strings.TrimSpace(homework.Fill(sheet.Goal, p.number())); goal != "" {
		sentences = append(sentences, msgMustPrint.In(p.Lang, display.PrintableText(goal)))
	}
	if sections != nil {
		sentences = append(sentences, p.S(msgMayChange, strings.Join(sections, " ")))
	}
	return Task{homework.FillLine(sheet.Line, p.now.Number), sections, h.P(h.Class("note"), g.Text(strings.Join(sentences, " ")+" "),
		g.If(needsNumber(sheet) && p.now.Number == "", p.Jump(view.Open(id), p.T(msgNoNumber))))}
}

package exercise

import (
	"bytes"
	"io"
	"path"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/display"
	"glasslink/internal/homework"
	"glasslink/internal/homework/report"
	"glasslink/internal/lang"
	"glasslink/internal/task"
	"glasslink/internal/view"
	"glasslink/internal/view/listing"
)

var (
	msgDropClass = lang.M("Drop the class's folder on this page, or give its submission files or a zip of them to “Add files”. Each is marked afresh, and nothing leaves this tab.",
		"把全班的文件夹拖到本页面上，或通过“添加文件”选择提交文件或它们的 zip。每份作业都会重新评分，所有内容都不会离开这个标签页。")
	msgSecret     = lang.M("The text of secret.txt, if you used “glasslink assign”", "secret.txt 的内容（如果用过“glasslink assign”）")
	msgMarked     = lang.M("Marked %d of %d", "已批改 %d 份，共 %d 份")
	msgSaveMarks  = lang.M("Download the marks as CSV", "下载 CSV 成绩单")
	msgMarks      = lang.M("Marks", "成绩")
	msgSubmission = lang.M("Submission", "作业")
	msgMark       = lang.M("Score", "得分")
	msgNotes      = lang.M("Notes", "备注")
	msgNotRead    = lang.M("the page could not read it, or had no room for it", "页面无法读取它，或已没有空间容纳它")
)

type teaching struct{ Value bool }

var (
	teachVerb     = view.NewVerb[teaching]("teach", view.Shows)
	secretVerb    = view.NewVerb[view.Typed]("secret", view.Shows)
	saveMarksVerb = view.NewVerb[view.None]("save-marks", view.Shows)
)

var teacherHandlers = []view.Handler[*view.Acting]{
	on(teachVerb, func(s *Session, _ *view.Acting, pane teaching) { s.Teaching = pane.Value }),
	on(secretVerb, func(s *Session, _ *view.Acting, secret view.Typed) { s.class.secret = secret.Value }),
	on(saveMarksVerb, func(s *Session, a *view.Acting, _ view.None) {
		a.Desk.Save(view.File{Name: s.exercise.ID + "-marks.csv", Data: s.class.csv})
	}),
}

const rowsAtOnce = 50

// class is the teacher's latest marking.
type class struct {
	secret string
	total  int
	rows   []row
	csv    []byte // nil until all are marked
}

type row struct {
	homework.Student
	source, notes string
	score         float64
}

// MarkClass marks added files as `glasslink check --format csv` does. refused names those that
// the browser did not hand over.
func (s *Session) MarkClass(l lang.Lang, files []view.File, refused []string) *task.Task {
	x := *s.master
	x.Secret = strings.TrimSpace(s.class.secret)
	bundles := collect(&x, files, refused)
	s.class = class{secret: s.class.secret, total: len(bundles)}
	return s.grading(l, func(g *homework.Grader) error {
		var csv bytes.Buffer
		s.warnings = g.Warnings(&x)
		out := report.New(&csv, "csv", l, &x, s.warnings)
		for _, bundle := range bundles {
			result, err := g.Grade(&x, bundle.Read(&x))
			if err == nil {
				err = g.Pause()
			}
			if err != nil {
				return err
			}
			out.Add(result)
			s.class.rows = append(s.class.rows, row{result.Student, result.Source, out.Notes(result), result.Score})
		}
		s.class.csv = csv.Bytes()
		return out.Close()
	})
}

func collect(x *homework.Exercise, files []view.File, refused []string) []homework.Bundle {
	var entries []homework.Entry
	for _, f := range files {
		entries = append(entries, homework.InMemory(f.Name, f.Data))
	}
	for _, name := range refused {
		entries = append(entries, homework.Entry{Path: name, Open: func() (io.ReadCloser, error) { return nil, homework.Say(msgNotRead) }})
	}
	if len(entries) == 0 {
		return nil
	}
	name, _, _ := strings.Cut(entries[0].Path, "/")
	if len(entries) == 1 && len(files) == 1 && strings.EqualFold(path.Ext(name), ".zip") {
		inside, _ := homework.ListZip(bytes.NewReader(files[0].Data), int64(len(files[0].Data))) // reading it as one submission will tell
		if class := homework.Collect(x, name, inside); len(class) > 1 {
			return class
		}
	}
	return homework.Collect(x, name, entries)
}

func (p page) teacher() g.Node {
	class := p.class
	from, to, pager := p.Window("marks", len(class.rows), rowsAtOnce, -1)
	text := func(s string) g.Node { return g.Text(display.Printable(s)) }
	return g.Group{
		g.If(p.master.Personal() && !p.master.Assigned(), h.Label(h.Class("row"), p.T(msgSecret),
			h.Input(h.ID("secret"), h.Type("password"), h.AutoComplete("off"), h.Value(class.secret), view.OnInput(secretVerb.Plain())))),
		h.P(h.Class("drop"), p.T(msgDropClass)),
		g.If(class.total > 0, g.Group{
			h.Div(h.Class("row"), h.Progress(h.Max(strconv.Itoa(class.total)), h.Value(strconv.Itoa(len(class.rows))), h.Aria("labelledby", "marked")),
				h.Span(h.ID("marked"), p.T(msgMarked, len(class.rows), class.total)),
				p.Button(saveMarksVerb.Plain(), class.csv != nil, h.ID("save-marks"), p.T(msgSaveMarks))),
			p.Table(msgMarks, []lang.Message{msgNumber, msgName, msgSubmission, msgMark, msgNotes}, g.Map(class.rows[from:to], func(r row) g.Node {
				return h.Tr(listing.NameCell(r.Number), h.Td(text(r.Name)), h.Td(text(r.source)),
					h.Td(h.Class("num"), g.Text(report.Points(r.score))), listing.ProseCell(g.Text(r.notes)))
			})),
			pager,
		}),
	}
}

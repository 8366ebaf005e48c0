package exercise

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"glasslink/internal/homework"
	classes "glasslink/internal/homework/class"
	"glasslink/internal/homework/report"
	"glasslink/internal/homework/roster"
	"glasslink/internal/lang"
	"glasslink/internal/task"
	"glasslink/internal/view"
)

var (
	msgNotRead  = lang.M("the page could not read it, or had no room for it", "页面无法读取它，或已没有空间容纳它")
	msgWorkbook = lang.M("%s is a workbook: for the page, save it as “CSV UTF-8”", "%s 是工作簿：在页面中使用时，请另存为“CSV UTF-8”")
)

// class is what the teacher has given to be marked, and the latest marking. None of it outlives the page.
type class struct {
	secret    string
	roster    *view.File
	originals *classes.Operand
	work      []classes.Operand

	marking
}

type marking struct {
	summary  []*homework.Phrase // of the roster and the originals
	unmarked []homework.Unmarked
	total    int
	rows     []row
	csv      []byte // nil until all are marked
}

type row struct {
	homework.Student
	source, notes string
	score         float64
}

// MarkClass takes in added files, and marks as `glasslink check --format csv` does. refused names those that
// the browser did not hand over. A lone table is the roster, and a folder called originals is the originals:
// these stay while other work is added.
func (s *Session) MarkClass(l lang.Lang, files []view.File, refused []string) *task.Task {
	isTable := func(f view.File) bool {
		return !strings.Contains(f.Name, "/") && slices.Contains([]string{".csv", ".tsv", ".xlsx", ".xls"}, strings.ToLower(path.Ext(f.Name)))
	}
	if i := slices.IndexFunc(files, isTable); i >= 0 && !slices.ContainsFunc(files[i+1:], isTable) {
		table := files[i]
		s.class.roster, files = &table, slices.Delete(slices.Clone(files), i, i+1)
	}
	var collected []classes.File
	for _, f := range files {
		collected = append(collected, classes.InMemory(f.Name, f.Data))
	}
	for _, name := range refused {
		collected = append(collected, classes.File{Path: name, Fault: homework.Say(msgNotRead)})
	}
	work := slices.DeleteFunc(classes.Operands(collected), func(o classes.Operand) bool {
		stem, _, _ := strings.Cut(strings.ToLower(o.Name), ".")
		if stem == classes.OriginalsName {
			s.class.originals = &o
		}
		return stem == classes.OriginalsName
	})
	if len(work) > 0 {
		s.class.work = work
	}
	return s.markClass(l)
}

func (s *Session) markClass(l lang.Lang) *task.Task {
	x, c := *s.master, &s.class
	x.Secret = strings.TrimSpace(c.secret)
	c.marking, s.warnings = marking{}, nil
	return s.grading(l, func(g *homework.Grader) error {
		options, err := c.options(&x, g)
		if err != nil || c.work == nil {
			return err
		}
		collected, err := classes.Collect(&x, c.work, options)
		if err != nil {
			return err
		}
		s.warnings, c.unmarked, c.total = append(g.ToolchainWarnings(&x), collected.Warnings...), collected.Unmarked, len(collected.Rows)
		var csv bytes.Buffer
		out := report.New(&csv, "csv", l, &x, s.warnings, c.unmarked)
		for _, r := range collected.Rows {
			result, err := collected.Mark(g, r)
			if err == nil {
				err = g.Pause()
			}
			if err != nil {
				return err
			}
			out.Add(result)
			c.rows = append(c.rows, row{result.Student, result.Source, out.Notes(result), result.Score})
		}
		err = out.Close()
		c.csv = csv.Bytes()
		return err
	})
}

func (c *class) options(x *homework.Exercise, g *homework.Grader) (o classes.Options, err error) {
	o.Pause = g.Pause
	if c.roster != nil {
		if strings.HasPrefix(strings.ToLower(path.Ext(c.roster.Name)), ".xls") {
			return o, homework.Say(msgWorkbook, c.roster.Name)
		}
		list, err := roster.Read(c.roster.Name, homework.Text(c.roster.Data), roster.Columns{})
		if err != nil {
			return o, err
		}
		o.Roster, c.summary = list.Students, list.Summary()
	}
	if c.originals != nil {
		if o.Originals, err = classes.ReadOriginals(x, *c.originals, o); err != nil {
			return o, err
		}
		c.summary = append(c.summary, homework.Say(lang.M("Students with originals: %d.", "有原始文件的学生：%d 人。"), o.Originals.Count()))
	}
	return o, nil
}

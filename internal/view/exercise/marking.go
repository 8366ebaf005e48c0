package exercise

import (
	"bytes"
	"slices"

	"glasslink/internal/homework"
	classes "glasslink/internal/homework/class"
	"glasslink/internal/homework/marksheet"
	"glasslink/internal/homework/roster"
	"glasslink/internal/lang"
	"glasslink/internal/task"
	"glasslink/internal/view"
)

// class is what the teacher has given to be marked, and the latest marking. None of it outlives the page.
type class struct {
	settings
	roster    *view.File
	originals *classes.Operand
	work      []classes.Operand
	additions int
	remarks   []*homework.Phrase // on the latest addition

	marking
}

// settings are what the teacher types.
type settings struct {
	secret  string
	columns roster.Columns
}

type marking struct {
	markedWith settings
	markedIn   lang.Lang // the language of the notes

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

// MarkClass takes in added files, and marks all that has been added as `glasslink check --format csv` does.
// refused names the files that the browser did not hand over.
func (s *Session) MarkClass(l lang.Lang, files []view.File, refused []string) *task.Task {
	s.class.take(files, refused)
	return s.markClass(l)
}

// isStale says that the settings have been changed since the latest marking.
func (c *class) isStale() bool {
	return (len(c.work) > 0 || c.roster != nil) && c.markedWith != c.settings
}

func (s *Session) markClass(l lang.Lang) *task.Task {
	x, c, work := *s.master, &s.class, slices.Clone(s.class.work)
	x.Secret = c.secret
	c.marking, s.warnings = marking{markedWith: c.settings, markedIn: l}, nil
	return s.grading(l, func(g *homework.Grader) error {
		options, err := c.options(&x, g)
		if err != nil || len(work) == 0 {
			return err
		}
		collected, err := classes.Collect(&x, work, options)
		if err != nil {
			return err
		}
		s.warnings, c.unmarked, c.total = append(g.ToolchainWarnings(&x), collected.Warnings...), collected.Unmarked, len(collected.Rows)
		var csv bytes.Buffer
		out := marksheet.New(&csv, "csv", l, &x, s.warnings, c.unmarked)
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
		list, err := readRoster(*c.roster, c.columns)
		if err != nil {
			return o, err
		}
		o.Roster, c.summary = list.Students, list.Summary()
	}
	if c.originals != nil {
		o.Originals, err = classes.ReadOriginals(x, *c.originals, o)
		if err != nil {
			return o, err
		}
		c.summary = append(c.summary, homework.Say(lang.M("Students with originals: %d.", "有原始文件的学生：%d 人。"), o.Originals.Count()))
	}
	return o, nil
}

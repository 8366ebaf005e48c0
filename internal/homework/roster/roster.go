// Package roster reads a class list as registrars and course sites export it. Every row becomes a
// student, is named in the summary, or stops the reading with its line and the fix.
package roster

import (
	"slices"
	"strings"

	"glasslink/internal/homework"
	"glasslink/internal/lang"
)

// Columns names the columns to read, each by its heading or its letter. Read chooses those left empty.
type Columns struct{ Number, Name string }

// A Roster is a class.
type Roster struct {
	Students []homework.Enrolled

	summary []*homework.Phrase
	listed  map[string]place // by the number in lower case, as a disk may compare the handouts' names
}

// A place is where a student is listed.
type place struct {
	file, name string
	line       int
}

// Summary says which columns were read, which rows were passed over and why, and how many students there are.
func (r *Roster) Summary() []*homework.Phrase {
	return append(slices.Clone(r.summary), homework.Say(lang.M("Students on the roster: %d.", "名单上的学生人数：%d。"), len(r.Students)))
}

// Read reads a roster whose cells are separated by commas, semicolons, tabs or bars.
func Read(name, text string, c Columns) (*Roster, error) {
	rows, err := split(name, text, c)
	if err != nil {
		return nil, err
	}
	return read(newSheet(name, rows, c))
}

// A Sheet is one sheet of a workbook.
type Sheet struct {
	Name string
	Rows [][]string // from row 1, empty ones too
}

func (s Sheet) with(c Columns) sheet {
	var rows []row
	width := 0
	for i, cells := range s.Rows {
		if r := (row{i + 1, cells}); r.filled() != nil {
			rows, width = append(rows, r), max(width, len(cells))
		}
	}
	// A workbook leaves out the empty cells at a row's end, and a saved CSV file has them.
	for i, r := range rows {
		rows[i].cells = slices.Concat(r.cells, make([]string, width-len(r.cells)))
	}
	return newSheet(s.Name, rows, c)
}

// HasHeading tells whether a sheet has a column of students' numbers.
func (s Sheet) HasHeading(c Columns) bool {
	_, found := s.with(c).firstHeading()
	return found
}

// ReadSheets reads some sheets as one class.
func ReadSheets(sheets []Sheet, c Columns) (*Roster, error) {
	var all []sheet
	for _, s := range sheets {
		all = append(all, s.with(c))
	}
	return read(all...)
}

func read(sheets ...sheet) (*Roster, error) {
	r := &Roster{listed: map[string]place{}}
	for _, s := range sheets {
		if err := r.addSheet(s); err != nil {
			return nil, err
		}
	}
	r.dropSharedAliases()
	return r, nil
}

func (r *Roster) note(s sheet, line int, remark *homework.Phrase) {
	r.summary = append(r.summary, homework.AtLine(s.file, max(line, 1), remark))
}

func (r *Roster) addSheet(s sheet) error {
	title, lists, err := s.divide()
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(lists, (*list).hasEntries) {
		return homework.InFile(s.file, homework.Say(lang.M("it lists no students under its heading", "其表头之下没有学生")))
	}
	for _, above := range title {
		if lists[0].couldList(above) {
			return homework.AtLine(s.file, above.line, homework.Say(lang.M("“%s” looks like a student, and is above the heading on line %d: move the heading up, or remove the row",
				"“%s”像是一名学生，却位于第 %d 行的表头之上：请把表头移到上面，或删去这一行"), above, lists[0].line))
		}
		r.note(s, above.line, homework.Say(lang.M("passed over “%s”, which is above the heading", "已跳过“%s”：它位于表头之上"), above))
	}
	for _, l := range lists {
		if err := r.addList(s, l, lists); err != nil {
			return err
		}
	}
	return nil
}

func (r *Roster) addList(s sheet, l *list, all []*list) error {
	r.note(s, l.line, l.describe())
	if !l.named && l.isRowCounter(l.number) {
		r.note(s, l.line, homework.Say(lang.M("these numbers may only count the rows, but no other column holds numbers", "这些学号可能只是序号，但其他列中都没有学号")))
	}
	for _, rival := range l.rivals {
		r.note(s, l.line, homework.Say(lang.M("if the numbers are those of column %s, give --number-column %s", "如果学号其实在 %s 列，请指定 --number-column %s"), l.label(rival), letterOf(rival)))
	}
	for _, row := range l.rows {
		isBeside := func(other *list) bool { return other != l && other.line == l.line && !other.isBlank(row) }
		if l.isBlank(row) && slices.ContainsFunc(all, isBeside) {
			continue // the last of some lists side by side is shorter
		}
		if fault := l.fault(row); fault != nil {
			return homework.AtLine(s.file, row.line, fault)
		}
		if l.isRemark(row) {
			r.note(s, row.line, homework.Say(lang.M("passed over “%s”, which has no number in column %s", "已跳过“%s”：其 %s 列中没有学号"), row, letterOf(l.number)))
		} else if fault := r.addStudent(s, l, row); fault != nil {
			return homework.AtLine(s.file, row.line, fault)
		}
	}
	return nil
}

func (r *Roster) addStudent(s sheet, l *list, row row) *homework.Phrase {
	student := l.student(row)
	key := strings.ToLower(student.Number)
	earlier, isListed := r.listed[key]
	where := homework.Say(lang.M("line %d", "第 %d 行"), earlier.line)
	if earlier.file != s.file {
		where = homework.Say(lang.M("line %d of %s", "%[2]s 的第 %[1]d 行"), earlier.line, earlier.file)
	}
	switch {
	case isListed && (student.Name == "" || student.Name != earlier.name):
		return homework.Say(lang.M("%s is also the number on %s: correct or remove one of the two", "学号 %s 与%s重复：请改正或删去其中之一"), student.Number, where)
	case isListed:
		r.note(s, row.line, homework.Say(lang.M("passed over “%s”, who is already on %s", "已跳过“%s”：该学生已列在%s"), row, where))
		return nil
	}
	r.listed[key], r.Students = place{s.file, student.Name, row.line}, append(r.Students, student)
	if doubt := l.doubt(row); doubt != nil {
		r.note(s, row.line, doubt)
	}
	return nil
}

// dropSharedAliases leaves out what several students have, such as an office's address.
func (r *Roster) dropSharedAliases() {
	holders := map[string]int{}
	for _, s := range r.Students {
		for _, alias := range s.Aliases {
			holders[alias]++
		}
	}
	for i, s := range r.Students {
		r.Students[i].Aliases = slices.DeleteFunc(s.Aliases, func(alias string) bool { return holders[alias] > 1 })
	}
}

package roster

import (
	"slices"
	"strings"
	"unicode"

	"glasslink/internal/homework"
	"glasslink/internal/lang"
)

// This file divides a sheet into lists, and chooses each one's columns.

// A list is a heading and the rows under it. A sheet may have several, one under another or side by side.
type list struct {
	heading
	rows []row

	number, name, first, last, role int // columns, or -1
	aliases                         []int
	rivals                          []int    // other columns that might hold the numbers
	named                           bool     // the teacher chose the column of numbers
	shapes                          []string // the usual shape of each column (see shapeOf)
	uniform                         []bool   // most of a column has that shape
}

// divide gives the rows above the first heading, and the lists.
func (s sheet) divide() (title []row, lists []*list, err error) {
	first, found := s.firstHeading()
	if !found && s.number.typed != "" {
		return nil, nil, homework.InFile(s.file, homework.Say(msgNoColumn, s.number.typed))
	} else if !found {
		return nil, nil, homework.InFile(s.file, homework.Say(lang.M("no row heads a column of student numbers: add a first row such as “number,name”, or name the column with --number-column",
			"没有哪一行标出了学号列：请在开头加上“学号,姓名”这样的一行，或用 --number-column 指定该列")))
	}
	current := &list{heading: first}
	stacked := []*list{current}
	for _, r := range s.rows {
		switch h := asHeading(r); {
		case r.line < first.line:
			title = append(title, r)
		case r.line == first.line || slices.Equal(r.cells, current.cells): // each page repeats the heading
		case s.startsAnew(current.heading, h):
			current = &list{heading: h}
			stacked = append(stacked, current)
		default:
			current.rows = append(current.rows, r)
		}
	}
	for _, l := range stacked {
		if l.rows == nil {
			continue // a heading may be given again in a second language
		}
		beside, fault := s.chooseColumns(l)
		if fault == nil && lists != nil && lists[0].head(lists[0].number) != l.head(l.number) {
			fault = homework.Say(lang.M("here the numbers are in column %s, and on line %d in column %s: give the two one heading, or remove a list",
				"这里的学号在 %s 列，而第 %d 行的学号在 %s 列：请统一两处的列名，或删去其中一份名单"), l.label(l.number), lists[0].line, lists[0].label(lists[0].number))
		}
		if fault != nil {
			return nil, nil, homework.AtLine(s.file, max(l.line, 1), fault)
		}
		lists = append(lists, beside...)
	}
	return title, lists, nil
}

var msgNoColumn = lang.M("no column is headed “%s”: give a heading as the file has it, or the letter of a column that has one", "没有名为“%s”的列：请给出文件中的列名，或某个有列名的列的字母")

// chooseColumns gives a list for each column of numbers: a sheet for printing has two or three side by side.
func (s sheet) chooseColumns(l *list) (beside []*list, fault *homework.Phrase) {
	numbers, fault := s.chooseNumbers(l)
	if fault != nil {
		return nil, fault
	}
	names, firsts, lasts := l.surest(nameHeads), l.surest(firstHeads), l.surest(lastHeads)
	switch {
	case s.name.typed != "":
		names, firsts, lasts = s.name.in(l.heading), nil, nil
		if names == nil {
			return nil, homework.Say(msgNoColumn, s.name.typed)
		}
	case names != nil && firsts == nil && lasts != nil && slices.Contains([]string{"name", "名字"}, l.head(names[0])):
		names, firsts = nil, names
	case names != nil:
		firsts, lasts = nil, nil
	}
	if len(numbers) > 1 && !alternate(numbers, names) && !alternate(numbers, lasts) {
		return nil, homework.Say(lang.M("columns %s and %s could each hold the numbers: remove one, or name one with --number-column",
			"%s 列和 %s 列都可能是学号：请删去一列，或用 --number-column 指定一列"), l.label(numbers[0]), l.label(numbers[1]))
	}
	// A letter picks one of the lists side by side, and the names are then those of that list.
	alike := numbers
	if all := l.columns(l.head(numbers[0])); alternate(all, names) && !slices.ContainsFunc(numbers, func(n int) bool { return !slices.Contains(all, n) }) {
		alike = all
	}
	for _, number := range numbers {
		own := func(columns []int) int {
			if len(columns) == len(alike) {
				return columns[slices.Index(alike, number)]
			} else if len(columns) > 0 && len(alike) == 1 {
				return columns[0]
			}
			return -1
		}
		one := *l
		one.number, one.name, one.first, one.last, one.role = number, own(names), own(firsts), own(lasts), own(l.surest(roleHeads))
		for _, head := range aliasHeads {
			if column := own(l.columns(head)); column >= 0 && column != number && !l.isRowCounter(column) {
				one.aliases = append(one.aliases, column)
			}
		}
		slices.Sort(one.aliases)
		beside = append(beside, &one)
	}
	return beside, nil
}

// alternate tells whether each column of numbers has its own column of names.
func alternate(numbers, names []int) bool {
	if len(numbers) != len(names) {
		return false
	}
	for i := 1; i < len(numbers); i++ {
		if max(numbers[i-1], names[i-1]) > min(numbers[i], names[i]) {
			return false
		}
	}
	return true
}

// chooseNumbers gives the columns of numbers, and notes in the list how it chose.
func (s sheet) chooseNumbers(l *list) ([]int, *homework.Phrase) {
	for column := range l.cells {
		shape, most := usualShape(l.values(column))
		l.shapes, l.uniform = append(l.shapes, shape), append(l.uniform, most)
	}
	numbers := l.surest(numberHeads)
	l.named = s.number.typed != ""
	if l.named {
		numbers = s.number.in(l.heading)
	} else if ids := l.columns("id"); numbers != nil && ids != nil && l.isRowCounter(numbers[0]) && !l.isRowCounter(ids[0]) && l.couldIdentify(ids[0]) {
		numbers = ids
	}
	if numbers == nil {
		return nil, homework.Say(msgNoColumn, s.number.typed)
	}
	l.number = numbers[0]
	isCopy := func(column int) bool { return slices.Equal(l.values(column), l.values(l.number)) }
	numbers = append(numbers[:1], slices.DeleteFunc(numbers[1:], isCopy)...)
	for column := range l.cells {
		if !slices.Contains(numbers, column) && !isCopy(column) && l.couldIdentify(column) {
			l.rivals = append(l.rivals, column)
		}
	}
	switch {
	case l.values(l.number) == nil:
		return nil, homework.Say(lang.M("column %s is empty: fill in the students' numbers, or name another column with --number-column",
			"%s 列是空的：请填入学号，或用 --number-column 指定另一列"), l.label(l.number))
	case !l.named && l.rivals != nil && isSerial(l.values(l.number)):
		return nil, homework.Say(lang.M("column %s seems to count the rows, and column %s to hold the students' numbers: remove the wrong one, or name the right one with --number-column",
			"%s 列像是序号，而 %s 列像是学号：请删去不对的一列，或用 --number-column 指定正确的一列"), l.label(l.number), l.label(l.rivals[0]))
	}
	return numbers, nil
}

// values gives a column's cells that are not empty.
func (l *list) values(column int) (values []string) {
	for _, r := range l.rows {
		if value := r.number(column); value != "" {
			values = append(values, value)
		}
	}
	return values
}

// isRowCounter tells whether a column only numbers the rows. In a Canvas export, known by its SIS columns,
// ID is a user's ID, however small.
func (l *list) isRowCounter(column int) bool {
	return slices.Contains(vagueHeads, l.head(column)) && isSerial(l.values(column)) && l.columns("sisuserid", "sisloginid") == nil
}

// couldIdentify tells whether a column could hold students' numbers, whatever it is called.
func (l *list) couldIdentify(column int) bool {
	numbers := slices.DeleteFunc(l.values(column), func(value string) bool { return !isNumbered(value) })
	distinct := len(slices.Compact(slices.Sorted(slices.Values(numbers))))
	return isDistinctive(l.shapes[column]) && 2*distinct > len(l.values(column)) && !otherHead.MatchString(l.head(column))
}

// label names a column in a message.
func (l *list) label(column int) *homework.Phrase {
	if l.cell(column) == "" {
		return homework.Say(lang.M("%s", "%s"), letterOf(column))
	}
	return homework.Say(lang.M("%s (%s)", "%s（%s）"), letterOf(column), l.cell(column))
}

func isHan(r rune) bool { return unicode.Is(unicode.Han, r) }

func (l *list) nameIn(r row) string {
	first, last := r.cell(l.first), r.cell(l.last)
	switch {
	case l.name >= 0:
		return r.cell(l.name)
	case strings.TrimFunc(first+last, isHan) == "":
		return last + first
	}
	return strings.TrimSpace(first + " " + last)
}

func (l *list) hasNameColumn() bool { return max(l.name, l.first, l.last) >= 0 }

// describe says which columns are read.
func (l *list) describe() *homework.Phrase {
	switch {
	case l.first >= 0 && l.last >= 0:
		return homework.Say(lang.M("numbers are from column %s, and names from %s and %s", "学号取自 %s 列，姓名取自 %s 列和 %s 列"), l.label(l.number), l.label(l.first), l.label(l.last))
	case l.hasNameColumn():
		return homework.Say(lang.M("numbers are from column %s, and names from %s", "学号取自 %s 列，姓名取自 %s 列"), l.label(l.number), l.label(max(l.name, l.first, l.last)))
	}
	return homework.Say(lang.M("numbers are from column %s; no column of names was found, and --name-column names one", "学号取自 %s 列；没有找到姓名列，可用 --name-column 指定"), l.label(l.number))
}

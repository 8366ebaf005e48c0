// Package roster reads a class list as registrars and course sites export it.
package roster

import (
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"glasslink/internal/homework"
	"glasslink/internal/lang"
)

// What a roster's columns are called, squeezed, the surest first.
var (
	numberHeads = strings.Fields("studentnumber studentno studentid 学号 学生学号 学生编号 sid sisuserid idnumber matriculationnumber matrikelnummer andrewid netid number id")
	nameHeads   = strings.Fields("name studentname fullname 姓名 学生姓名 student 名字")
	firstHeads  = strings.Fields("firstname givenname")
	lastHeads   = strings.Fields("lastname surname familyname")
)

// A spreadsheet turns a long number into 2.02401E+11, or gives it a decimal point.
var spoiltNumber = regexp.MustCompile(`(?i)^\d+([.,]\d+)?e\+\d+$|^\d+[.,]0+$`)

var plainNumber = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]*$`)

// Columns names the columns to read, each by its heading or its letter. Read chooses those left empty.
type Columns struct{ Number, Name string }

// A Roster is a class.
type Roster struct{ Students []homework.Enrolled }

// Summary says how the file was read, a line to a phrase.
func (r *Roster) Summary() []*homework.Phrase {
	return []*homework.Phrase{homework.Say(lang.M("Students: %d.", "学生人数：%d。"), len(r.Students))}
}

type rosterRow struct {
	line  int
	cells []string
}

func (r rosterRow) cell(i int) string {
	if i < 0 || i >= len(r.cells) {
		return ""
	}
	return strings.Join(strings.Fields(strings.ReplaceAll(r.cells[i], "\x00", " ")), " ")
}

// column gives the index of the first of some heads that the row has, or -1.
func (r rosterRow) column(heads []string) int {
	plain := strings.NewReplacer(" ", "", "_", "", "-", "", ".", "", "#", "number", "*", "", ":", "")
	for _, head := range heads {
		if i := slices.IndexFunc(r.cells, func(cell string) bool { return plain.Replace(strings.ToLower(homework.Narrow(cell))) == head }); i >= 0 {
			return i
		}
	}
	return -1
}

// Read reads a class list as spreadsheets save it. Its heading row says which column holds
// the numbers and which mark separates columns; any rows above that are a title.
func Read(name, text string, c Columns) (*Roster, error) {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	if bad := strings.IndexRune(text, utf8.RuneError); bad >= 0 {
		return nil, homework.AtLine(name, strings.Count(text[:bad], "\n")+1,
			homework.Say(lang.M("this is not UTF-8: save it as “CSV UTF-8”, or name its encoding, as in --encoding gbk", "这不是 UTF-8 编码：请另存为“CSV UTF-8”，或指明其编码，例如 --encoding gbk")))
	}
	var best []rosterRow
	for _, separator := range ",;\t，|" {
		rows, err := readRows(text, separator)
		if err != nil {
			return nil, homework.InFile(name, err)
		}
		// A title may hold a heading's word, so the widest row that does is the heading.
		for i, row := range rows {
			if row.column(numberHeads) >= 0 && (best == nil || row.filled() > best[0].filled()) {
				best = rows[i:]
			}
		}
	}
	if best == nil {
		return nil, homework.InFile(name, homework.Say(lang.M("no row heads a column of student numbers: add a first row such as “number,name”", "没有哪一行标出了学号列：请在开头加上“学号,姓名”这样的一行")))
	}
	students, err := readStudents(name, best[0], best[1:])
	if err != nil {
		return nil, err
	}
	return &Roster{Students: students}, nil
}

func (r rosterRow) filled() (n int) {
	for i := range r.cells {
		if r.cell(i) != "" {
			n++
		}
	}
	return n
}

func readRows(text string, separator rune) (rows []rosterRow, err error) {
	file := csv.NewReader(strings.NewReader(text))
	file.Comma, file.FieldsPerRecord, file.LazyQuotes, file.TrimLeadingSpace = separator, -1, true, separator != '\t'
	for {
		cells, err := file.Read()
		if errors.Is(err, io.EOF) {
			return rows, nil
		} else if err != nil {
			return nil, err
		}
		line, _ := file.FieldPos(0)
		rows = append(rows, rosterRow{line, cells})
	}
}

func readStudents(name string, head rosterRow, rows []rosterRow) (students []homework.Enrolled, err error) {
	numbers, names, first, last := head.column(numberHeads), head.column(nameHeads), head.column(firstHeads), head.column(lastHeads)
	lines := map[string]int{}
	for _, row := range rows {
		if row.filled() == 0 || slices.Equal(row.cells, head.cells) {
			continue
		}
		// Leading zeros survive a spreadsheet as '0012 or ="0012".
		s := homework.Student{Number: strings.Trim(homework.Narrow(row.cell(numbers)), `='"`), Name: row.cell(names)}
		if names < 0 {
			s.Name = strings.TrimSpace(row.cell(first) + " " + row.cell(last))
		}
		var fault *homework.Phrase
		switch folded := strings.ToLower(s.Number); {
		case spoiltNumber.MatchString(s.Number):
			fault = homework.Say(lang.M("a spreadsheet has turned this student's number into %s: format the column as text, and enter the numbers again", "电子表格把学号变成了 %s：请把该列设为文本格式，再重新输入学号"), s.Number)
		case !plainNumber.MatchString(s.Number) || !strings.ContainsAny(s.Number, "0123456789") && slices.Contains([]string{"total", "sum", "count"}, folded):
			fault = homework.Say(lang.M("“%s” is not a student's number, which is letters, digits, . - and _", "“%s”不是学号：学号由字母、数字、.、- 和 _ 组成"), s.Number)
		case lines[folded] != 0:
			fault = homework.Say(lang.M("%s is also the number on line %d", "学号 %s 与第 %d 行重复"), s.Number, lines[folded])
		default:
			lines[folded], students = row.line, append(students, homework.Enrolled{Student: s})
			continue
		}
		return nil, homework.AtLine(name, row.line, fault)
	}
	if len(students) == 0 {
		return nil, homework.InFile(name, homework.Say(lang.M("it lists no students", "其中没有学生")))
	}
	return students, nil
}

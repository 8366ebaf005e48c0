package main

import (
	"archive/zip"
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"glasslink/internal/homework/homeworktest"
)

// formatted is a number that a cell shows in a format.
type formatted struct {
	value  int64
	format string
}

// xlsx makes a workbook whose sheets are called Sheet1, Sheet2 and so on.
func xlsx(t *testing.T, sheets ...[][]any) []byte {
	book := excelize.NewFile()
	for i, rows := range sheets {
		title := "Sheet" + string(rune('1'+i))
		_, err := book.NewSheet(title)
		for y, row := range rows {
			for x, value := range row {
				cell, _ := excelize.CoordinatesToCellName(x+1, y+1)
				if number, ok := value.(formatted); ok {
					style, _ := book.NewStyle(&excelize.Style{CustomNumFmt: &number.format})
					value, err = number.value, errors.Join(err, book.SetCellStyle(title, cell, cell, style))
				}
				if value != nil {
					err = errors.Join(err, book.SetCellValue(title, cell, value))
				}
			}
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	data, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

// withSheet gives a workbook with its first sheet's XML edited.
func withSheet(t *testing.T, book []byte, edit func(string) string) []byte {
	archive, err := zip.NewReader(bytes.NewReader(book), int64(len(book)))
	if err != nil {
		t.Fatal(err)
	}
	var edited bytes.Buffer
	out := zip.NewWriter(&edited)
	for _, f := range archive.File {
		data, _ := fs.ReadFile(archive, f.Name)
		if f.Name == "xl/worksheets/sheet1.xml" {
			data = []byte(edit(string(data)))
		}
		w, _ := out.Create(f.Name)
		w.Write(data)
	}
	out.Close()
	return edited.Bytes()
}

func TestWorkbooks(t *testing.T) {
	head := []any{"学号", "姓名"}
	first, second := [][]any{head, {2024001, "Ada"}, {2024003, "Cy"}}, [][]any{head, {2024002, "Bo"}}
	wide := append(make([]any, 16000), "x")
	for name, c := range map[string]struct {
		data  []byte
		flags string
		want  string
	}{
		"numbers": {data: xlsx(t, [][]any{{"点名册"}, nil, head, {202401100123456, "a"}, {formatted{12, "0000"}, "b"}, {"0013", "c"}, {formatted{14, `"U"000`}, "d"},
			{formatted{2024005, "#,##0.00"}, "e"}, {formatted{202401100126, "0.00E+00"}, "f"}, {"1234567890123456789", "g"}, {"1E5", "h"}}),
			want: "202401100123456 0012 0013 U014 2024005 202401100126 1234567890123456789 1E5"},
		"too many digits": {data: xlsx(t, [][]any{head, nil, {1234567890123450000, "Ada"}}), want: "[Sheet1]:3: a spreadsheet has turned this student's number into 1.23456789012345E+18"},
		"no number":       {data: xlsx(t, [][]any{head, {"x/y", "Ada"}}), want: "[Sheet1]:2: “x/y” is not"},
		"a cover":         {data: xlsx(t, [][]any{{"Read me"}}, second, nil), want: "2024002"},
		"two classes":     {data: xlsx(t, first, second), want: "on several sheets (Sheet1, Sheet2)"},
		"one of them":     {data: xlsx(t, first, second), flags: "--sheet Sheet2", want: "2024002"},
		"both":            {data: xlsx(t, first, second), flags: "--sheet Sheet1 --sheet Sheet2", want: "2024001 2024003 2024002"},
		"a clash":         {data: xlsx(t, first, [][]any{head, {2024001, "Bo"}}), flags: "--sheet Sheet1 --sheet Sheet2", want: "[Sheet2]:2: 2024001 is also the number on line 2 of "},
		"no such sheet":   {data: xlsx(t, first), flags: "--sheet x", want: "has no sheet “x”, but has: Sheet1"},
		"no heading":      {data: xlsx(t, first[1:]), want: "no row heads a column"},
		"by letter":       {data: xlsx(t, first[1:]), flags: "--number-column A", want: "2024001 2024003"},
		"sparse": {data: withSheet(t, xlsx(t, [][]any{wide}), func(xml string) string {
			return strings.Replace(xml, "</row>", "</row>"+strings.Repeat("<row><c><v>1</v></c></row>", 300), 1)
		}), want: "more than 4000000 cells"},
		"damaged":     {data: withSheet(t, xlsx(t, first), func(xml string) string { return xml[:strings.Index(xml, `<row r="3"`)] }), want: "[Sheet1]: XML syntax error"},
		"huge":        {data: withSheet(t, xlsx(t, first), func(xml string) string { return xml + strings.Repeat(" ", maxWorkbook) }), want: "cannot be read as an .xlsx workbook (unzip size exceeds"},
		"cut short":   {data: xlsx(t, first)[:2000], want: "cannot be read as an .xlsx workbook"},
		"old":         {data: []byte(compoundMagic + "\xa1\xb1\x1a\xe1"), want: "is an old .xls workbook"},
		"a web page":  {data: []byte("<html><table>"), want: "is HTML or XML"},
		"UTF-16 text": {data: []byte("\xff\xfeS\x00I\x00D\x00\n\x007\x00"), want: "7"},
	} {
		file := filepath.Join(t.TempDir(), "class.xlsx")
		if err := os.WriteFile(file, c.data, 0o644); err != nil {
			t.Fatal(err)
		}
		command := newTeacher("assign")
		options := command.rosterFlags()
		if err := command.Parse(strings.Fields(c.flags)); err != nil {
			t.Fatal(err)
		}
		class, err := options.open(file)
		if err != nil {
			if !strings.Contains(strings.ReplaceAll(err.Error(), filepath.Dir(file), ""), c.want) {
				t.Errorf("%s: %v", name, err)
			}
			continue
		}
		var numbers []string
		for _, student := range class.Students {
			numbers = append(numbers, student.Number)
		}
		if got := strings.Join(numbers, " "); got != c.want {
			t.Errorf("%s gives %s", name, got)
		}
	}
}

func TestAssignSaysHowItReadTheRoster(t *testing.T) {
	dir := homeworktest.Work{"class.xlsx": xlsx(t, [][]any{{"ID", "Nom", "Matricule"}, {1, "Ada", 2024001}, {2, "Prof. Hopper"}}, [][]any{{"Notes"}})}.Write(t, t.TempDir())
	const want = `1
class.xlsx[Sheet2]: passed over this sheet, where no row heads a column of student numbers
class.xlsx[Sheet1]:1: numbers are from column C (Matricule), and names from B (Nom)
class.xlsx[Sheet1]:3: passed over “2, Prof. Hopper”, which has no number in column C
Students on the roster: 1.
2024001.zip
`
	got := printed(t, dir, `glasslink assign starter class.xlsx 2> /dev/null; echo $?
		glasslink assign starter class.xlsx --number-column Matricule --name-column B 2>&1 > /dev/null | grep -v ^Included; ls handouts`)
	if got != want {
		t.Errorf("it prints\n%s", got)
	}
}

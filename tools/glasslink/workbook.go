package main

import (
	"bytes"
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"glasslink/internal/homework"
	"glasslink/internal/homework/roster"
	"glasslink/internal/lang"
)

// This file reads a roster from an .xlsx workbook. Only the command does, since the library is too large for the page.

const (
	zipMagic      = "PK\x03\x04"
	compoundMagic = "\xd0\xcf\x11\xe0" // Office's older container

	maxWorkbook = 64 << 20  // bytes, unpacked
	maxCells    = 4_000_000 // in all sheets, each counted as the rectangle round what it holds
)

type workbook struct {
	*excelize.File
	cells int // in the sheets read so far
}

// openWorkbook reads the sheets that --sheet names, or else the only one that lists students.
func (o *rosterOptions) openWorkbook(name string, data []byte) (*roster.Roster, error) {
	// With the two limits equal, the library unpacks nothing to the disk.
	file, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: maxWorkbook, UnzipXMLSizeLimit: maxWorkbook})
	if err == nil && file.SheetCount == 0 {
		err = excelize.ErrWorkbookFileFormat
	}
	if err != nil {
		return nil, homework.Say(lang.M("%s cannot be read as an .xlsx workbook (%s): save it as .xlsx or “CSV UTF-8”", "无法把 %s 当作 .xlsx 工作簿读取（%s）：请另存为 .xlsx 或“CSV UTF-8”"), name, err)
	}
	defer file.Close()
	book, titles := &workbook{File: file}, file.GetSheetList()
	for _, title := range o.sheets {
		if !slices.Contains(titles, title) {
			return nil, homework.Say(lang.M("%s has no sheet “%s”, but has: %s", "%s 中没有工作表“%s”，只有：%s"), name, title, strings.Join(titles, ", "))
		}
	}
	var chosen, others []roster.Sheet
	var chosenTitles []string
	for _, title := range titles {
		if o.sheets != nil && !slices.Contains(o.sheets, title) {
			continue
		}
		sheet := roster.Sheet{Name: name + "[" + title + "]"}
		sheet.Rows, err = book.rows(title)
		switch {
		case err != nil:
			return nil, homework.InFile(sheet.Name, err)
		case o.sheets != nil || sheet.HasHeading(o.columns):
			chosen, chosenTitles = append(chosen, sheet), append(chosenTitles, title)
		case len(sheet.Rows) > 0:
			others = append(others, sheet)
		}
	}
	switch {
	case o.sheets == nil && len(chosen) > 1:
		return nil, homework.Say(lang.M("%s lists students on several sheets (%s): give --sheet NAME for each one to read", "%s 的多个工作表中都有学生（%s）：请用 --sheet 名称 逐个指定要读取的工作表"),
			name, strings.Join(chosenTitles, ", "))
	case chosen == nil:
		return roster.ReadSheets([]roster.Sheet{{Name: name}}, o.columns) // an empty sheet gets the same error as a text file with no heading
	}
	for _, sheet := range others {
		o.say(homework.InFile(sheet.Name, homework.Say(lang.M("passed over this sheet, where no row heads a column of student numbers", "已跳过此工作表：其中没有哪一行标出了学号列"))))
	}
	return roster.ReadSheets(chosen, o.columns)
}

// rows gives a sheet's cells as text. Hidden rows are read like the rest.
func (w *workbook) rows(title string) ([][]string, error) {
	stored, err := w.storedRows(title)
	if err != nil || len(stored) == 0 {
		return nil, err
	}
	for y, cells := range stored {
		for x := range cells {
			cells[x], err = w.text(title, x, y, cells[x])
			if err != nil {
				return nil, err
			}
		}
	}
	// Reading by rows stops silently at damage. Reading one cell parses the whole sheet, and so reports it.
	_, err = w.GetCellType(title, "A1")
	return stored, err
}

// storedRows gives the values that a sheet stores, without their formats.
func (w *workbook) storedRows(title string) (stored [][]string, err error) {
	rows, err := w.Rows(title)
	if err != nil {
		return nil, err
	}
	width, filled := 0, 0
	for y := 0; rows.Next(); y++ {
		cells, err := rows.Columns(excelize.Options{RawCellValue: true})
		if err != nil {
			return nil, err
		} else if len(cells) == 0 {
			continue
		}
		stored = append(append(stored, make([][]string, y-len(stored))...), cells)
		width, filled = max(width, len(cells)), filled+1
		if filled > roster.MaxRows {
			return nil, roster.ErrTooLong
		} else if w.cells+filled*width > maxCells {
			return nil, homework.Say(lang.M("the workbook has more than %d cells: copy the roster to one of its own", "工作簿的单元格超过 %d 个：请把名单复制到单独的工作簿中"), maxCells)
		}
	}
	w.cells += filled * width
	return stored, cmp.Or(rows.Error(), rows.Close())
}

// These formats show a quantity: 2,024,001 or 2024001.00 or 2.02E+11.
var quantity = regexp.MustCompile(`^\d+[.,][\d.,]+(E\+\d+)?$|^\d+E\+\d+$`)

// text gives a whole number with all its digits, and with any zeros or letters that its format adds.
func (w *workbook) text(title string, x, y int, stored string) (string, error) {
	value, err := strconv.ParseFloat(stored, 64)
	if err != nil || value != math.Trunc(value) {
		return stored, nil
	}
	cell, _ := excelize.CoordinatesToCellName(x+1, y+1) // the library gave these
	kind, err := w.GetCellType(title, cell)
	if err != nil || kind != excelize.CellTypeUnset && kind != excelize.CellTypeNumber {
		return stored, err
	}
	// A spreadsheet keeps only 15 digits, so a longer number has lost some. It is given in a form that is refused.
	if value >= 1e15 {
		return strconv.FormatFloat(value, 'E', -1, 64), nil
	}
	shown, err := w.GetCellValue(title, cell)
	shown = strings.TrimSpace(shown)
	if shown == "" || quantity.MatchString(shown) {
		return strconv.FormatFloat(value, 'f', 0, 64), err
	}
	return shown, err
}

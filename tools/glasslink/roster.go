package main

import (
	"bytes"
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"glasslink/internal/homework"
	"glasslink/internal/homework/roster"
	"glasslink/internal/lang"
)

const maxRoster = 16 << 20

// rosterOptions are the flags that say how a roster is read.
type rosterOptions struct {
	teacher  *teacher
	encoding string
	columns  roster.Columns
	sheets   []string
}

func (t *teacher) rosterFlags() *rosterOptions {
	o := &rosterOptions{teacher: t}
	t.StringVar(&o.encoding, "encoding", "utf-8", "")
	t.StringVar(&o.columns.Number, "number-column", "", "")
	t.StringVar(&o.columns.Name, "name-column", "", "")
	t.Func("sheet", "", func(name string) error { o.sheets = append(o.sheets, name); return nil })
	return o
}

// read gives a roster's students, and says on standard error how it read them.
func (o *rosterOptions) read(name string) ([]homework.Enrolled, error) {
	class, err := o.open(name)
	if err != nil {
		return nil, err
	}
	for _, phrase := range class.Summary() {
		o.say(phrase)
	}
	return class.Students, nil
}

func (o *rosterOptions) say(phrase *homework.Phrase) {
	fmt.Fprintln(os.Stderr, phrase.In(o.teacher.lang))
}

// open chooses the format by a file's content, since some course sites name a text file .xls.
func (o *rosterOptions) open(name string) (*roster.Roster, error) {
	encoding, err := htmlindex.Get(o.encoding)
	if err != nil {
		return nil, homework.InFile(o.encoding, err)
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxRoster+1))
	switch {
	case err != nil:
		return nil, err
	case len(data) > maxRoster:
		return nil, homework.Say(lang.M("%s is larger than %d MiB, which no roster is", "%s 大于 %d MiB，不可能是名单"), name, maxRoster>>20)
	case bytes.HasPrefix(data, []byte(zipMagic)):
		return o.openWorkbook(name, data)
	case bytes.HasPrefix(data, []byte(compoundMagic)):
		return nil, homework.Say(lang.M("%s is an old .xls workbook, or has a password: save it as .xlsx without one, or as “CSV UTF-8”",
			"%s 是旧式的 .xls 工作簿，或设有密码：请另存为不带密码的 .xlsx 或“CSV UTF-8”"), name)
	case bytes.HasPrefix(bytes.TrimLeft(data, "\ufeff \r\n\t"), []byte("<")):
		return nil, homework.Say(lang.M("%s is HTML or XML: open it in a spreadsheet, and save it as .xlsx or “CSV UTF-8”", "%s 是 HTML 或 XML：请用电子表格打开，再另存为 .xlsx 或“CSV UTF-8”"), name)
	case o.sheets != nil:
		return nil, homework.Say(lang.M("%s is not a workbook, so it has no sheets: leave out --sheet", "%s 不是工作簿，没有工作表：请去掉 --sheet"), name)
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(encoding.NewDecoder()), data)
	if err != nil {
		return nil, homework.InFile(name, err)
	}
	return roster.Read(name, string(data), o.columns)
}

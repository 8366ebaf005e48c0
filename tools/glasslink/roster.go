package main

import (
	"os"
	"path/filepath"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"glasslink/internal/homework"
	"glasslink/internal/homework/roster"
	"glasslink/internal/lang"
)

const maxRoster = 16 << 20

// rosterOptions are the flags that say how a roster is read.
type rosterOptions struct{ encoding string }

func (t *teacher) rosterFlags() *rosterOptions {
	o := &rosterOptions{}
	t.StringVar(&o.encoding, "encoding", "utf-8", "")
	return o
}

func (o *rosterOptions) read(name string) ([]homework.Enrolled, error) {
	encoding, err := htmlindex.Get(o.encoding)
	if err != nil {
		return nil, homework.InFile(o.encoding, err)
	}
	if info, err := os.Stat(name); err == nil && info.Size() > maxRoster {
		return nil, homework.Say(lang.M("%s is larger than %d MiB, which no roster is", "%s 大于 %d MiB，不可能是名单"), name, maxRoster>>20)
	}
	if ext := filepath.Ext(name); ext == ".xlsx" || ext == ".xls" || ext == ".ods" {
		return nil, homework.Say(lang.M("%s is a workbook: save it as “CSV UTF-8”", "%s 是工作簿：请另存为“CSV UTF-8”"), name)
	}
	data, err := os.ReadFile(name)
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(encoding.NewDecoder()), data)
	}
	if err != nil {
		return nil, err
	}
	class, err := roster.Read(name, string(data), roster.Columns{})
	if err != nil {
		return nil, err
	}
	return class.Students, nil
}

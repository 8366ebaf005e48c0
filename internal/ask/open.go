package ask

import (
	"bytes"
	"encoding/json"
	"errors"

	"glasslink/internal/lang"
	"glasslink/linker/graph"
)

var (
	msgNotRecord = lang.M("%s is not a saved record. Link with GLASSLINK_EXPLAIN=NAME.record or --explain=NAME.record to make one.",
		"%s 不是保存的链接记录。链接时加上 GLASSLINK_EXPLAIN=名字.record 或 --explain=名字.record 即可生成。")
	msgIsELF = lang.M("%s is an ELF file, and not the record of its link. Link it again with GLASSLINK_EXPLAIN=NAME.record, and ask about that file.",
		"%s 是 ELF 文件，不是它的链接记录。请加上 GLASSLINK_EXPLAIN=名字.record 重新链接，再针对那个文件提问。")
	msgTruncated = lang.M("%s is cut short. Copy it again, or link again to save a new one.", "%s 不完整。请重新复制，或重新链接以保存一份新的记录。")
	msgDamaged   = lang.M("%s is damaged. Copy it again, or link again to save a new one.", "%s 已损坏。请重新复制，或重新链接以保存一份新的记录。")
	msgNewer     = lang.M("%s was saved by a newer glasslink, in version %d of its format. This one reads up to version %d: update it.",
		"%s 是由更新的 glasslink 保存的，格式版本为 %d。当前的 glasslink 最高只能读取版本 %d，请升级。")
)

// An OpenError says why a file cannot be answered from.
type OpenError struct {
	message lang.Message
	args    []any
}

// In gives the reason as a sentence that names the file.
func (e *OpenError) In(l lang.Lang) string { return lang.Say(l, e.message, e.args...) }

func (e *OpenError) Error() string { return e.In(lang.English) }

// JSONFormat and JSONVersion are the fields "format" and "version" of --explain's JSON.
const (
	JSONFormat  = "glasslink-explain"
	JSONVersion = 1
)

// Open reads what --explain wrote to a file whose name ends in .record or .json. The bytes must not change afterwards.
func Open(name string, data []byte) (*Link, *OpenError) {
	if text, isJSON := asJSON(data); isJSON {
		return openJSON(name, text)
	}
	g, err := graph.Decode(data)
	var newer *graph.NewerError
	switch {
	case err == nil:
		return New(g), nil
	case errors.As(err, &newer):
		return nil, &OpenError{msgNewer, []any{name, newer.Version, graph.Version}}
	case err == graph.ErrTruncated:
		return nil, &OpenError{msgTruncated, []any{name}}
	case err == graph.ErrDamaged:
		return nil, &OpenError{msgDamaged, []any{name}}
	case bytes.HasPrefix(data, []byte("\x7fELF")):
		return nil, &OpenError{msgIsELF, []any{name}}
	}
	return nil, &OpenError{msgNotRecord, []any{name}}
}

// MayBeRecord tells from a file's first bytes whether Open needs the rest.
func MayBeRecord(start []byte) bool {
	_, isJSON := asJSON(start)
	_, err := graph.Decode(start)
	return isJSON || err != graph.ErrNotSaved
}

func asJSON(data []byte) (text []byte, isJSON bool) {
	text = bytes.TrimLeft(data, "\ufeff \t\r\n")
	return text, bytes.HasPrefix(text, []byte("{"))
}

func openJSON(name string, data []byte) (*Link, *OpenError) {
	var document struct {
		Format  string
		Version int
		Saved   []byte
	}
	switch err := json.Unmarshal(data, &document); {
	case err != nil && bytes.Contains(data, []byte(JSONFormat)):
		return nil, &OpenError{msgDamaged, []any{name}}
	case document.Format != JSONFormat:
		return nil, &OpenError{msgNotRecord, []any{name}}
	case document.Version > JSONVersion:
		return nil, &OpenError{msgNewer, []any{name, document.Version, JSONVersion}}
	}
	if document.Saved == nil {
		if link := infer(data); link != nil {
			return link, nil
		}
	} else if link, err := Open(name, document.Saved); err == nil || err.message == msgNewer {
		return link, err
	}
	return nil, &OpenError{msgDamaged, []any{name}}
}

package homework

import (
	"cmp"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"

	"glasslink/examples"
	"glasslink/internal/lang"
)

// A table is one table of a TOML file, read key by key. Its methods note the first mistake in
// the file, with its line, and go on with a zero value.
type table struct {
	*document
	path   string // "question.2"; "" at the top
	values map[string]any
	known  []string
}

type document struct {
	name    string
	lines   map[string]int // by path, "question.2.link"
	mistake error
}

func readTOML(name string, data []byte) (*table, error) {
	t := &table{document: &document{name: name}}
	text := Text(data)
	if _, err := toml.Decode(text, &t.values); err != nil {
		if syntax, ok := errors.AsType[toml.ParseError](err); ok {
			return nil, AtLine(name, syntax.Position.Line, errors.New(syntax.Message))
		}
		return nil, InFile(name, err)
	}
	t.lines = findLines(text)
	return t, nil
}

var (
	headerLine = regexp.MustCompile(`^\s*\[\[\s*([\w.-]+)\s*\]\]`)
	keyLine    = regexp.MustCompile(`^\s*\[?["']?([\w-]+)[^=]*[=\]]`)
)

// findLines locates the keys of a valid file. The TOML library knows one line for each key's
// name, which is no help when every question has the same keys.
func findLines(text string) map[string]int {
	lines, counts := map[string]int{"": 1}, map[string]int{}
	outer, current, inString := "", "", false
	for i, line := range strings.Split(text, "\n") {
		if header := headerLine.FindStringSubmatch(line); header != nil && !inString {
			name := header[1]
			_, inner, nested := strings.Cut(name, ".")
			if nested {
				name = joinPath(outer, inner)
			}
			counts[name]++
			current = joinPath(name, strconv.Itoa(counts[name]))
			if !nested {
				outer = current
			}
			lines[current], lines[name] = i+1, cmp.Or(lines[name], i+1)
		} else if key := keyLine.FindStringSubmatch(line); key != nil && !inString {
			path := joinPath(current, key[1])
			lines[path] = cmp.Or(lines[path], i+1)
		}
		inString = inString != ((strings.Count(line, `"""`)+strings.Count(line, `'''`))%2 == 1)
	}
	return lines
}

func joinPath(path, key string) string { return strings.TrimPrefix(path+"."+key, ".") }

// at places a fault at a key, or at the table's head if the key is not written.
func (t *table) at(key string, cause error) error {
	return AtLine(t.name, cmp.Or(t.lines[joinPath(t.path, key)], t.lines[t.path], 1), cause)
}

func (t *table) fail(key string, m lang.Message, args ...any) {
	if t.mistake == nil {
		t.mistake = t.at(key, Say(m, args...))
	}
}

func (t *table) has(key string) bool { return t.values[key] != nil }

func (t *table) require(keys ...string) {
	for _, key := range keys {
		if list, isList := t.values[key].([]any); !t.has(key) || t.values[key] == "" || isList && len(list) == 0 {
			t.fail(key, lang.M("%s is missing", "缺少 %s"), key)
		}
	}
}

var msgLooksLike = lang.M("%s must look like this: %[1]s = %s", "%s 应写成这样：%[1]s = %s")

func value[T any](t *table, key string, otherwise T, example string) T {
	t.known = append(t.known, key)
	v, ok := t.values[key].(T)
	if !ok && t.has(key) {
		t.fail(key, msgLooksLike, key, example)
	}
	if !ok {
		return otherwise
	}
	return v
}

func (t *table) word(key, otherwise string) string { return value(t, key, otherwise, `"…"`) }

func (t *table) integer(key string, otherwise, least, most int64) int64 {
	n := value(t, key, otherwise, strconv.FormatInt(least, 10))
	if t.has(key) && (n < least || n > most) {
		t.fail(key, msgOutOfRange, key, least, most)
	}
	return n
}

var msgOutOfRange = lang.M("%s must be from %d to %d", "%s 必须在 %d 到 %d 之间")

// words reads a list of different strings. One string stands for a list of one.
func (t *table) words(key string) (words []string) {
	if _, single := t.values[key].(string); single {
		return []string{t.word(key, "")}
	}
	const example, most = `["…", "…"]`, 64
	list := value[[]any](t, key, nil, example)
	if len(list) > most {
		t.fail(key, lang.M("%s may list at most %d things", "%s 最多只能列出 %d 项"), key, most)
		return nil
	}
	for _, item := range list {
		word, _ := item.(string)
		if word == "" {
			t.fail(key, msgLooksLike, key, example)
		} else if slices.ContainsFunc(words, func(w string) bool { return strings.EqualFold(w, word) }) {
			t.fail(key, lang.M("%s lists %s twice", "%s 重复列出了 %s"), key, word)
		}
		words = append(words, word)
	}
	return words
}

func (t *table) oneOf(key, word string, choices ...string) {
	if !slices.Contains(choices, word) {
		t.fail(key, lang.M("%s is “%s”, and must be one of: %s", "%s 是“%s”，但必须是以下之一：%s"), key, word, strings.Join(choices, ", "))
	}
}

// text reads a string, or one for each language. Either language stands in for the other.
func (t *table) text(key string) examples.Text {
	if _, plain := t.values[key].(string); plain {
		return examples.Text{English: t.word(key, ""), Chinese: t.word(key, "")}
	}
	const example = `{ en = "…", zh = "…" }`
	both := value[map[string]any](t, key, nil, example)
	for language, text := range both {
		if _, ok := text.(string); !ok || language != "en" && language != "zh" {
			t.fail(key, msgLooksLike, key, example)
		}
	}
	english, _ := both["en"].(string)
	chinese, _ := both["zh"].(string)
	return examples.Text{English: cmp.Or(english, chinese), Chinese: cmp.Or(chinese, english)}
}

// texts reads a list of texts.
func (t *table) texts(key string) (texts []examples.Text) {
	if headed, ok := t.values[key].([]map[string]any); ok { // as the TOML library writes a list of tables
		var list []any
		for _, item := range headed {
			list = append(list, item)
		}
		t.values[key] = list
	}
	for _, item := range value[[]any](t, key, nil, `["…", { en = "…", zh = "…" }]`) {
		one := &table{document: t.document, path: t.path, values: map[string]any{key: item}}
		text := one.text(key)
		if text.English == "" {
			t.fail(key, msgLooksLike, key, `["…", "…"]`)
		}
		texts = append(texts, text)
	}
	return texts
}

// tables reads the tables headed [[key]].
func (t *table) tables(key string) (tables []*table) {
	t.known = append(t.known, key)
	list, ok := t.values[key].([]map[string]any)
	if !ok && t.has(key) {
		t.fail(key, lang.M("begin each one with the line [[%s]]", "每一项都要以 [[%s]] 这一行开头"), key)
	}
	if len(list) > maxQuestions {
		t.fail(key, lang.M("there may be at most %d of [[%s]]", "最多只能有 %d 个 [[%s]]"), maxQuestions, key)
		return nil
	}
	for i, values := range list {
		tables = append(tables, &table{document: t.document, path: joinPath(joinPath(t.path, key), strconv.Itoa(i+1)), values: values})
	}
	return tables
}

// finish reports the keys that nothing has read as unknown.
func (t *table) finish() {
	for _, key := range slices.Sorted(maps.Keys(t.values)) {
		if !slices.Contains(t.known, key) {
			t.fail(key, lang.M("unknown key %s; the keys here are: %s", "未知的键 %s；此处可用的键有：%s"), key,
				strings.Join(slices.Compact(slices.Sorted(slices.Values(t.known))), ", "))
		}
	}
}

func (t *table) version() {
	t.require("version")
	if v := value(t, "version", int64(formatVersion), "1"); v != formatVersion {
		t.fail("version", msgVersion, v, formatVersion)
	}
}

var msgVersion = lang.M("the version is %v, and this glasslink reads only version %d", "版本是 %v，而此 glasslink 只能读取版本 %d")

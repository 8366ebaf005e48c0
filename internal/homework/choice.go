package homework

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"glasslink/internal/lang"
)

// choiceForm asks which of some statements are true.
type choiceForm struct {
	blank  Blank
	key    ownKey
	checks []string // a shell line for each choice, which succeeds if the choice is right
	files  []string
}

const letters = "ABCDEFGHIJKL"

func readChoice(t *table, x *Exercise) form {
	f := &choiceForm{blank: Blank{Style: OneOf}, checks: t.words("checks"), files: t.words("files")}
	t.require("text", "choices")
	x.need(t, "files", f.files...)
	texts := t.texts("choices")
	if len(texts) < 2 || len(texts) > len(letters) {
		t.fail("choices", lang.M("choices must list from 2 to %d things", "choices 必须列出 2 到 %d 项"), len(letters))
		texts = nil
	}
	for i, text := range texts {
		f.blank.Choices = append(f.blank.Choices, Choice{letters[i : i+1], verbatim(text)})
	}
	f.key = readOwnKey(t, x, func(written []string) []string {
		if written == nil {
			return nil
		}
		f.blank.Key = f.blank.lettersIn(strings.Join(written, " "))
		if f.blank.Key == "" {
			t.fail("key", lang.M(`key must give the letters of the right choices, from A to %s, such as key = "B"`, `key 应给出正确选项的字母（A 到 %s），例如 key = "B"`), letters[max(len(texts), 1)-1:][:1])
		}
		return []string{f.blank.Key}
	})
	if value(t, "several", len(f.blank.Key) > 1, "true") {
		f.blank.Style = AnyOf
	}
	switch {
	case f.checks == nil && !f.key.isGiven():
		t.fail("key", lang.M("give key, or checks to compute it", "请给出 key，或给出用于算出答案的 checks"))
	case f.checks != nil && len(f.checks) != len(texts):
		t.fail("checks", lang.M("checks must have a line for each of the %d choices", "checks 必须为 %d 个选项各给出一行命令"), len(texts))
	case len(f.blank.Key) > 1 && f.blank.Style == OneOf:
		t.fail("several", msgSeveral, f.blank.Key)
	}
	return f
}

var msgSeveral = lang.M("the right choices are %s, so the question needs several = true", "正确选项是 %s，因此本题需要 several = true")

func (f *choiceForm) conceal(x *Exercise, values map[string]any) {
	values["several"] = f.blank.Style == AnyOf
	f.key.conceal(x, values, "checks")
}

// computed gives the letters of the choices whose checks succeed.
func (f *choiceForm) computed(g *Grader, s *Sheet) (key string, err error) {
	for i, line := range f.checks {
		t := g.build(s.exercise, line, nil)
		switch missing := t.misnamed(line); {
		case missing != "":
			return "", s.mistake("checks", lang.M("the check of choice %s cannot be run: there is no %s", "无法运行选项 %s 的检查命令：找不到 %s"), letters[i:i+1], missing)
		case t.wasCutShort() || (t.status != 0 || t.link != nil && t.record() == nil) && t.couldNotStart():
			return "", s.mistake("checks", lang.M("the check of choice %s cannot be run: %s", "无法运行选项 %s 的检查命令：%s"), letters[i:i+1], oneLine(t.stderr))
		case s.setupError(t) != nil:
			return "", s.setupError(t)
		case t.status == 0:
			key += letters[i : i+1]
		default:
			s.reason += letters[i:i+1] + ": $ " + line + "\n" + t.stderr
		}
	}
	switch {
	case key == "":
		err = s.mistake("checks", lang.M("no check succeeds, so no choice is right", "没有一条检查命令成功，因此没有正确的选项"))
	case f.key.written != nil && key != f.blank.Key:
		err = s.mistake("key", msgKeyDiffers, f.blank.Key, key)
	case len(key) > 1 && f.blank.Style == OneOf:
		err = s.mistake("checks", msgSeveral, key)
	}
	return key, err
}

var outputOption = regexp.MustCompile(`\s-o\s*["']?([^\s"';&|)]+)`)

// misnamed returns a file or command that a line did not find, or "". After ! or before |, such a failure
// would be mistaken for an answer. A missing output of the line itself does not count: it means that a link
// failed, which is a real answer.
func (t *trial) misnamed(line string) string {
	var outputs []string
	for _, option := range outputOption.FindAllStringSubmatch(line, -1) {
		outputs = append(outputs, path.Clean(option[1]))
	}
	if t.link != nil {
		outputs = append(outputs, path.Clean(t.link.Path))
	}
	for _, name := range slices.Sorted(slices.Values(t.missing)) {
		if !slices.Contains(outputs, path.Clean(name)) {
			return name
		}
	}
	return ""
}

var msgKeyDiffers = lang.M("the key is “%s”, but the commands give “%s”", "key 是“%s”，而命令给出的是“%s”")

func (f *choiceForm) pose(g *Grader, s *Sheet) (err error) {
	blank := f.blank
	blank.ID = s.blankID()
	if f.checks != nil {
		blank.Key, err = f.computed(g, s)
		if err != nil {
			return err
		}
	}
	s.showFiles(f.files)
	s.Task = Say(lang.M("Choose one.", "单选题。"))
	if blank.Style == AnyOf {
		s.Task = Say(lang.M("Choose all that are right: there may be one or several. Only the exact set earns the points.", "不定项选择题：选出所有正确的选项，多选或少选均不得分。"))
	}
	f.key.ask(g, s, blank, func(_ *Grader, answer string) Verdict {
		switch chosen := blank.Chosen(answer); {
		case chosen == "":
			return slip("form", lang.M("Answer with letters from A to %s.", "请用字母 A 到 %s 作答。"), blank.Choices[len(blank.Choices)-1].Value)
		case len(chosen) > 1 && blank.Style == OneOf:
			return slip("form", lang.M("Give only one letter.", "只能写一个字母。"))
		case chosen == blank.Key || f.key.accepts(chosen):
			return right
		case blank.Style == AnyOf:
			return slip("choice", lang.M("A right choice is missing, or a wrong one is chosen.", "漏选了正确的选项，或选了错误的选项。"))
		}
		return slip("choice", lang.M("That is not the right choice.", "这不是正确的选项。"))
	})
	return nil
}

var betweenLetters = regexp.MustCompile(`\band\b|[\s和与及,;.&+/()\[\]"'\x60]`)

// lettersIn reads "B", "(b)", "ca" or "A and C" as letters in order, or gives "".
func (b Blank) lettersIn(answer string) string {
	chosen := []byte(strings.ToUpper(betweenLetters.ReplaceAllString(strings.ToLower(Narrow(answer)), "")))
	slices.Sort(chosen)
	for i, letter := range chosen {
		if letter < 'A' || int(letter-'A') >= len(b.Choices) || i > 0 && letter == chosen[i-1] {
			return ""
		}
	}
	return string(chosen)
}

// Chosen gives the letters, in order, of the choices that an answer names, or "" if it names none.
// One choice may also be named by its text, with or without its letter.
func (b Blank) Chosen(answer string) string {
	if chosen := b.lettersIn(answer); chosen != "" {
		return chosen
	}
	var named []string
	for _, choice := range b.Choices {
		for _, l := range []lang.Lang{lang.English, lang.Chinese} {
			if letter, ok := strings.CutSuffix(squeeze(answer), squeeze(choice.Label.In(l))); ok && (letter == "" || b.lettersIn(letter) == choice.Value) {
				named = append(named, choice.Value)
			}
		}
	}
	named = slices.Compact(named)
	if len(named) != 1 {
		return ""
	}
	return named[0]
}

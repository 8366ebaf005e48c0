package homework

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"glasslink/internal/lang"
	"glasslink/internal/shellword"
)

const answerMark = "{answer}"

// shortForm asks for a word, a number or a phrase. The right one is in the teacher's key, or is what
// a command prints, or is any that makes a command with answerMark in it work.
type shortForm struct {
	goal
	key   ownKey
	pick  *regexp.Regexp // the part of the output that is the answer; nil for all of it
	exact bool           // case matters
	files []string
}

func readShort(t *table, x *Exercise) form {
	f := &shortForm{exact: value(t, "exact", false, "true"), files: t.words("files")}
	f.link, f.run, f.prints = t.word("link", ""), t.word("run", ""), t.word("prints", "")
	if f.link != "" && f.run == "" {
		f.run = defaultRun
	}
	t.require("text")
	x.need(t, "files", f.files...)
	f.key = readOwnKey(t, x, func(written []string) (normal []string) {
		for _, answer := range written {
			normal = append(normal, f.normal(answer))
		}
		return normal
	})
	if pick := t.word("pick", ""); pick != "" {
		var err error
		if f.pick, err = regexp.Compile("(?m)" + pick); err != nil || f.pick.NumSubexp() != 1 {
			t.fail("pick", lang.M("pick must be a regular expression with one group, such as '(\\w+) T main'", "pick 必须是含有一个分组的正则表达式，例如 '(\\w+) T main'"))
		}
	}
	switch {
	case f.run == "" && !f.key.isGiven():
		t.fail("key", lang.M("give key, or run to compute it", "请给出 key，或给出用于算出答案的 run"))
	case strings.Contains(f.link+f.run+f.prints, numberMark):
		t.fail("kind", lang.M("the commands of a short question cannot use {number}", "简答题的命令不能使用 {number}"))
	case f.triesAnswer():
		t.require("prints")
	case t.has("prints"):
		t.fail("prints", lang.M("prints goes with a link or run that holds {answer}", "prints 要与含有 {answer} 的 link 或 run 一起使用"))
	}
	if t.has("pick") && (f.run == "" || f.triesAnswer()) {
		t.fail("pick", lang.M("pick goes with a run that prints the answer", "pick 要与输出答案的 run 一起使用"))
	}
	if f.link == "" {
		f.link = "true"
	}
	return f
}

func (f *shortForm) triesAnswer() bool { return strings.Contains(f.link+f.run, answerMark) }

func (f *shortForm) conceal(x *Exercise, values map[string]any) {
	if !f.triesAnswer() {
		f.key.conceal(x, values, "link", "run", "pick")
		return
	}
	// The commands are the question, and the key is only an example.
	delete(values, "key")
	if !x.Hints {
		delete(values, "hint")
	}
}

var (
	wholeNumber = regexp.MustCompile(`^-?(0x[0-9a-f]+|\d+)$`)
	twoNumbers  = regexp.MustCompile(`\d[ ,]+\d`)
)

// spelling drops what makes no difference to a phrase: its spacing, a last full stop, and mostly its case.
func (f *shortForm) spelling(answer string) string {
	if answer = Narrow(answer); len(answer) > 1 {
		answer = strings.TrimSuffix(answer, ".")
	}
	if f.exact {
		return oneLine(answer)
	}
	return strings.Join(tokens(answer), " ")
}

// normal gives a key's one spelling. That of a number is its value.
func (f *shortForm) normal(key string) string {
	for _, word := range []string{"yes", "no", keyError, keyUncompiled, keyUnknown, keyCrash} {
		if !f.exact && says(key, word) && len(key) > 1 { // n and y may be names
			return word
		}
	}
	word := strings.ToLower(Narrow(key))
	if f.exact || !wholeNumber.MatchString(word) {
		return f.spelling(key)
	}
	digits, isHex := strings.CutPrefix(strings.TrimPrefix(word, "-"), "0x")
	base := 10
	if isHex || digits[0] == '0' { // as nm and readelf print an address
		base = 16
	}
	n, err := strconv.ParseUint(digits, base, 64)
	if err != nil {
		return f.spelling(key)
	} else if word[0] == '-' {
		n = -n
	}
	return fmt.Sprint("#", n)
}

// spellings gives the normal spelling of each thing that an answer may mean.
func (f *shortForm) spellings(answer string) []string {
	all := []string{f.spelling(answer), f.normal(answer)}
	if !f.exact && strings.ContainsAny(Narrow(answer), "0123456789") && !twoNumbers.MatchString(Narrow(answer)) {
		for _, n := range readings(answer) {
			all = append(all, fmt.Sprint("#", n))
		}
	}
	return all
}

// computed gives the answer that the commands print.
func (f *shortForm) computed(g *Grader, s *Sheet) (string, error) {
	built := g.build(s.exercise, f.link, nil)
	if built.status != 0 {
		return "", s.notLinked(built)
	}
	t := g.run(s.exercise, f.run, built)
	key := f.picked(t)
	switch {
	case t.status > lastOwnStatus || t.status != 0 && t.said != "":
		return "", s.notRun(t)
	case key == "":
		return "", s.mistake("run", lang.M("there is no answer in what this prints: “%s”", "它的输出中没有答案：“%s”"), shorten(oneLine(t.printed), maxAnswer))
	case f.key.written != nil && !f.key.accepts(f.normal(key)):
		return "", s.mistake("key", msgKeyDiffers, strings.Join(f.key.written, ", "), key)
	}
	for round := range upsets {
		if other := f.picked(g.runUpset(s.exercise, f.link, f.run, built, round)); other != key {
			return "", s.mistake("run", lang.M("the output is not determined: one run gives “%s”, and another “%s”", "输出是不确定的：一次运行得到“%s”，另一次得到“%s”"), key, other)
		}
	}
	return key, nil
}

func (f *shortForm) picked(t *trial) string {
	if f.pick == nil {
		return oneLine(t.printed)
	}
	if match := f.pick.FindStringSubmatch(t.printed); match != nil {
		return oneLine(match[1])
	}
	return ""
}

// try judges an answer by the commands. Each of its words is one argument, and never the shell's syntax.
func (f *shortForm) try(g *Grader, x *Exercise, answer string) Verdict {
	tried, words := f.goal, shellword.Line(strings.Fields(Narrow(answer)))
	tried.link, tried.run = strings.ReplaceAll(f.link, answerMark, words), strings.ReplaceAll(f.run, answerMark, words)
	return tried.judge(g, x, nil, "")
}

func (f *shortForm) vet(g *Grader, s *Sheet) error {
	if !f.triesAnswer() {
		return nil
	}
	for _, answer := range f.key.written {
		if v := f.try(g, s.exercise, answer); v.Status != Right {
			return s.mistake("key", lang.M("the answer “%s” does not work: %s %s", "答案“%s”行不通：%s %s"), answer, v.Hint, oneLine(v.Detail))
		}
	}
	if f.try(g, s.exercise, "").Status == Right {
		return s.mistake("prints", lang.M("the program prints this with no answer at all", "不填任何答案，程序就已经输出这些内容了"))
	}
	return nil
}

func (f *shortForm) pose(g *Grader, s *Sheet) (err error) {
	blank := Blank{ID: s.blankID()}
	if f.key.written != nil {
		blank.Key = f.key.written[0]
	}
	s.showFiles(f.files)
	s.Task = Say(lang.M("Give a short answer.", "请简短作答。"))
	if f.exact {
		s.Task = Say(lang.M("Give a short answer. Capitals matter.", "请简短作答，区分大小写。"))
	}
	if f.triesAnswer() {
		s.Task, s.Goal = Say(lang.M("Give what goes in place of the dots. Any answer that works is right.", "写出省略号处应填的内容。任何行得通的答案都算对。")), f.prints
		s.give(Say(lang.M("Command", "命令")), "%s", strings.ReplaceAll(strings.TrimPrefix(f.link+" && "+f.run, "true && "), answerMark, "…"))
		f.key.ask(g, s, blank, func(g *Grader, answer string) Verdict { return f.try(g, s.exercise, answer) })
		return nil
	}
	key := f.key
	if f.run != "" {
		if blank.Key, err = f.computed(g, s); err != nil {
			return err
		}
		key.digests = append([]string{digest(key.salt, f.normal(blank.Key))}, key.digests...)
	}
	key.ask(g, s, blank, func(_ *Grader, answer string) Verdict {
		if key.accepts(f.spellings(answer)...) {
			return right
		}
		return slip("answer", lang.M("That is not the answer.", "这不是正确答案。"))
	})
	return nil
}

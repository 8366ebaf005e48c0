package homework

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"glasslink/internal/lang"
	"glasslink/internal/shellword"
	"glasslink/internal/workspace"
)

const answerMark = "{answer}"

// shortForm asks for a word, a number or a phrase. The right one is in the teacher's key, or is what
// a command prints, or is any that makes a command with answerMark in it work.
type shortForm struct {
	goal
	key   ownKey
	pick  *regexp.Regexp // the part of the output that is the answer; nil for all of it
	exact bool           // case matters
	base  int            // of a key's digits, where they do not show it; 0 if the teacher has not said
	files []string
}

func readShort(t *table, x *Exercise) form {
	f := &shortForm{exact: value(t, "exact", false, "true"), files: t.words("files")}
	f.link, f.run, f.prints = t.word("link", ""), t.word("run", ""), t.word("prints", "")
	if f.link != "" && f.run == "" {
		f.run = defaultRun
	}
	f.base = int(value[int64](t, "base", 0, "16"))
	if t.has("base") {
		t.oneOf("base", strconv.Itoa(f.base), "10", "16")
	}
	t.require("text")
	x.need(t, "files", f.files...)
	f.key = readOwnKey(t, x, func(written []string) (normal []string) {
		for _, answer := range written {
			normal = append(normal, f.normal(answer, cmp.Or(f.base, baseOf(f.run)))...)
		}
		return normal
	})
	if pick := t.word("pick", ""); pick != "" {
		var err error
		f.pick, err = regexp.Compile("(?m)" + pick)
		if err != nil || f.pick.NumSubexp() != 1 {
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
		f.key.conceal(x, values, "link", "run", "pick", "base")
		return
	}
	// The commands are the question, and the key is only an example.
	delete(values, "key")
	if !x.Hints {
		delete(values, "hint")
	}
}

// Chinese puts no spaces between words, so any beside a character are the typist's.
var spacedHan = regexp.MustCompile(` ?([\x{3400}-\x{9fff}]) ?`)

// spelling drops what makes no difference to a phrase: its spacing, a last full stop, and its case unless
// the question is exact.
func (f *shortForm) spelling(answer string) string {
	answer = Narrow(answer)
	if len(answer) > 1 {
		answer = strings.TrimSuffix(answer, ".")
	}
	if !f.exact {
		answer = strings.Join(tokens(answer), " ")
	}
	return spacedHan.ReplaceAllString(oneLine(answer), "$1")
}

// wordSpelling is spelling, with one word for all the ways to say yes, ERROR and the like.
func (f *shortForm) wordSpelling(text string) string {
	for _, word := range []string{"yes", "no", keyError, keyUncompiled, keyUnknown, keyCrash} {
		if !f.exact && says(text, word) && len(text) > 1 { // n and y may be names
			return word
		}
	}
	return f.spelling(text)
}

// normal returns the spellings under which a key is stored. For a number, the first spelling is its value.
func (f *shortForm) normal(key string, base int) []string {
	numbers := numberSpellings(strings.ToLower(Narrow(key)), base)
	switch {
	case f.exact || numbers == nil:
		return []string{f.wordSpelling(key)}
	case strings.Contains(key, ","): // 100,200 may be two numbers
		return append(numbers, f.spelling(key))
	}
	return numbers
}

// spellings gives the normal spelling of each thing that an answer may mean.
func (f *shortForm) spellings(answer string) []string {
	all := []string{f.spelling(answer), f.wordSpelling(answer)}
	if !f.exact {
		all = append(all, answerValues(answer)...)
	}
	return all
}

// computed gives the answer that the commands print.
func (f *shortForm) computed(g *Grader, s *Sheet) (key string, base int, err error) {
	built := g.build(s.exercise, f.link, nil)
	if built.status != 0 {
		return "", 0, s.notLinked(built)
	}
	t := g.run(s.exercise, f.run, built)
	key = f.picked(t)
	base = f.keyBase(key, built)
	switch {
	case t.ending != workspace.Exited || t.status != 0 && t.stderr != "":
		return "", 0, s.notRun(t)
	case key == "":
		return "", 0, s.mistake("run", lang.M("there is no answer in what this prints: “%s”", "它的输出中没有答案：“%s”"), shorten(oneLine(t.printed), maxAnswer))
	case f.key.written != nil && !f.key.accepts(f.normal(key, base)[0]):
		if f.isReadAsHex(key, base) {
			key = "0x" + key
		}
		return "", 0, s.mistake("key", msgKeyDiffers, strings.Join(f.key.written, ", "), key)
	}
	for round := range perturbedRuns {
		if other := f.picked(g.runPerturbed(s.exercise, f.link, f.run, nil, built, round)); other != key {
			return "", 0, s.mistake("run", lang.M("the output is not determined: one run gives “%s”, and another “%s”", "输出是不确定的：一次运行得到“%s”，另一次得到“%s”"), key, other)
		}
	}
	return key, base, nil
}

// keyBase gives the base of a computed key's bare digits.
func (f *shortForm) keyBase(key string, built *trial) int {
	if f.base == 0 && isAddressIn(built.record(), key) {
		return 16
	}
	return cmp.Or(f.base, baseOf(f.run))
}

// isReadAsHex tells whether a key's bare digits are read as hexadecimal, but could be taken for a different
// decimal number.
func (f *shortForm) isReadAsHex(key string, base int) bool {
	return f.normal(key, base)[0] != f.normal(key, 10)[0]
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

func (f *shortForm) pose(g *Grader, s *Sheet) error {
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
		printed, base, err := f.computed(g, s)
		if err != nil {
			return err
		}
		// If the teacher wrote a key, computed has confirmed it, and it is used alone, as it is in a handout.
		if f.key.written == nil {
			blank.Key, key.digests = printed, slices.Clone(key.digests)
			for _, spelling := range f.normal(printed, base) {
				key.digests = append(key.digests, digest(key.salt, spelling))
			}
			if f.isReadAsHex(printed, base) {
				s.reason = Say(lang.M("%s is read as hexadecimal. If it is decimal, add base = 10.", "%s 按十六进制理解。如果它是十进制数，请加上 base = 10。"), printed).In(g.Lang)
			}
		}
	}
	key.ask(g, s, blank, func(_ *Grader, answer string) Verdict {
		if key.accepts(f.spellings(answer)...) {
			return right
		}
		return slip("answer", lang.M("That is not the answer.", "这不是正确答案。"))
	})
	return nil
}

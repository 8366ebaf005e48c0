package homework

import (
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"glasslink/internal/lang"
)

// fillForm asks what goes in the blanks of some sources, for the program to be right. The student
// hands in words and no file, so nothing else can change.
type fillForm struct {
	goal
	files, choices []string
	blanks         []Blank // in the order of files, with no IDs
}

const (
	leftEmpty = "-" // the choice of writing nothing
	// maxFillings bounds the builds that the search for a key makes.
	maxFillings = 256
)

var sourceBlank = regexp.MustCompile(`\b_{3,}\b`)

func readFill(t *table, x *Exercise) form {
	f := &fillForm{goal: readGoal(t), files: t.words("files"), choices: t.words("choices")}
	t.require("files")
	x.need(t, "files", f.files...)
	if f.choices == nil {
		f.choices = []string{"static", "extern", leftEmpty}
	}
	var choices []Choice
	for _, word := range f.choices {
		choice := Choice{Value: word}
		if word == leftEmpty {
			choice.Label = Say(lang.M("(nothing)", "（留空）"))
		}
		choices = append(choices, choice)
	}
	for _, name := range f.files {
		before := len(f.blanks)
		for i, line := range strings.Split(Text(x.files[name]), "\n") {
			line = oneLine(line)
			for _, at := range sourceBlank.FindAllStringIndex(line, -1) {
				f.blanks = append(f.blanks, Blank{Style: InSource, Choices: choices, Place: fmt.Sprint(name, ":", i+1), Before: line[:at[0]], After: line[at[1]:]})
			}
		}
		if len(f.blanks) == before {
			t.fail("files", lang.M("%s has no blank: write ____ where one goes", "%s 中没有空：请在需要填空的地方写 ____"), name)
		}
	}
	ways := 1
	for range f.blanks {
		ways = min(ways*len(f.choices), maxFillings+1)
	}
	if ways > maxFillings {
		t.fail("files", lang.M("there are more than %d ways to fill the blanks: use fewer blanks or choices", "填法超过了 %d 种：请减少空或选项的数量"), maxFillings)
	}
	return f
}

// try judges the sources with a word in each blank.
func (f *fillForm) try(g *Grader, x *Exercise, words []string, number string) Verdict {
	filled := map[string][]byte{}
	for _, name := range f.files {
		filled[name] = []byte(sourceBlank.ReplaceAllStringFunc(Text(x.files[name]), func(string) string {
			word := words[0]
			words = words[1:]
			if word == leftEmpty {
				return ""
			}
			return word
		}))
	}
	return f.judge(g, x, filled, number).showing(Show{}) // the student's own files still have their blanks
}

// fillings yields each way to fill the blanks.
func (f *fillForm) fillings() iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		for n := 0; ; n++ {
			words, rest := make([]string, len(f.blanks)), n
			for i := range words {
				words[i], rest = f.choices[rest%len(f.choices)], rest/len(f.choices)
			}
			if rest > 0 || !yield(words) {
				return
			}
		}
	}
}

// solve finds a filling that works, and checks that at least one other fails.
func (f *fillForm) solve(g *Grader, s *Sheet) (key []string, err error) {
	const anyNumber = "1"
	var failed Verdict
	for words := range f.fillings() {
		if v := f.try(g, s.exercise, words, anyNumber); v.Status != Right {
			failed = v
		} else if key == nil {
			key = words
		}
		if g.failure != nil || key != nil && failed.Status == Wrong {
			return key, g.failure
		}
	}
	if key == nil {
		return nil, s.mistake("prints", lang.M("no way of filling the blanks works. For the last one tried: %s %s", "没有一种填法行得通。最后尝试的一种：%s %s"), failed.Hint, oneLine(failed.Detail))
	}
	return nil, s.mistake("prints", lang.M("the program prints this however the blanks are filled", "无论怎样填空，程序都会输出这些内容"))
}

func (f *fillForm) vet(g *Grader, s *Sheet) error {
	_, err := f.solve(g, s)
	return err
}

// chosen gives the choice that an answer names, or "".
func (f *fillForm) chosen(answer string) string {
	if i := slices.IndexFunc(f.choices, func(word string) bool { return squeeze(word) == squeeze(answer) }); i >= 0 {
		return f.choices[i]
	}
	isNothing := says(answer, leftEmpty) || slices.Contains([]string{"nothing", "empty", "blank", "留空", "空", "不填"}, strings.Trim(squeeze(answer), "()"))
	if answer != "" && isNothing && slices.Contains(f.choices, leftEmpty) {
		return leftEmpty
	}
	return ""
}

func (f *fillForm) pose(g *Grader, s *Sheet) error {
	s.Line, s.Goal = f.link+" && "+f.run, f.prints
	s.Task = Say(lang.M("Choose what goes in each blank, so that the program builds and prints what it should. Answer here: changes to the files do not count.",
		"为每个空选择应填的内容，使程序构建成功并给出正确的输出。请在此处作答：对文件的修改不计分。"))
	blanks := slices.Clone(f.blanks)
	for i := range blanks {
		blanks[i].ID = s.blankID(strconv.Itoa(i + 1))
	}
	// The search takes a compiler, which a student who only reads the question need not wait for.
	s.findKey = func() {
		key, err := f.solve(g, s)
		if err != nil {
			s.reason = Explain(g.Lang, err)
		}
		for i, word := range key {
			blanks[i].Key = word
		}
	}
	s.Items = []Item{{verbatim(strings.Join(f.files, ", ")), blanks, func(g *Grader, work *Submission) Verdict {
		if !slices.ContainsFunc(blanks, func(b Blank) bool { return work.answer(b.ID) != "" }) {
			return unanswered
		}
		words := make([]string, len(blanks))
		for i, blank := range blanks {
			words[i] = f.chosen(work.answer(blank.ID))
			if words[i] == "" {
				v := slip("form", lang.M("The blank at %s needs one of: %s", "%s 处的空应填以下之一：%s"), blank.Place, blank.choiceList())
				v.Blank = blank.ID
				return v
			}
		}
		return f.try(g, s.exercise, words, work.Number)
	}}}
	return nil
}

// choiceList says how each choice is written in answers.txt.
func (b Blank) choiceList() (list *Phrase) {
	for _, choice := range b.Choices {
		word := verbatim(choice.Value)
		if choice.Label != nil {
			word = Say(lang.M("%s %s", "%s%s"), choice.Value, choice.Label)
		}
		if list != nil {
			word = Say(lang.M("%s, %s", "%s、%s"), list, word)
		}
		list = word
	}
	return list
}

package homework

import (
	"fmt"
	"math"
	"strings"

	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/selection"
	"glasslink/internal/shellword"
)

// A Sheet is a question as it is put to a student, and the means to mark it.
type Sheet struct {
	*Question
	Task    *Phrase  // what this kind of question asks
	Line    string   // the commands that it is about; Fill puts in the student's number
	Goal    string   // what the program must print, likewise
	Object  string   // the file that it is about, if it has no line
	Scripts []string // the linker scripts that the student must read
	Facts   []Fact   // what the student is given
	Edits   []Edit   // the files to change
	// Columns head the blanks, if the items are the rows of a table.
	Columns []*Phrase
	Items   []Item

	exercise *Exercise
	reason   string // why the key is what it is, for the teacher alone
	findKey  func() // fills in the blanks' keys, if posing has not
}

// A Fact is something given, such as a symbol's address.
type Fact struct {
	Name  *Phrase
	Value string
}

// An Edit is a file that the student may change.
type Edit struct {
	File     string
	Sections []string // of an object, the only ones that may change; nil for any change
}

// An Item is the smallest thing that earns marks. A question's items have equal shares.
type Item struct {
	Label  *Phrase
	Blanks []Blank // none if the answer is a file

	judge func(*Grader, *Submission) Verdict
}

// A Blank is a place for an answer.
type Blank struct {
	ID      string   // its name in answers.txt
	Key     string   // a right answer, as computed
	Choices []Choice // nil if anything may be typed
	Example string   // shows the form of an answer
	Style   Style
	// Place is the file and line of a blank InSource, and Before and After are the rest of that line.
	Place, Before, After string
}

// Style is how a blank is put to the student.
type Style uint8

const (
	Plain    Style = iota // a box, or a menu of the choices
	OneOf                 // a lettered list of the choices
	AnyOf                 // the same, of which several may be chosen
	InSource              // a menu in a line of a source
)

// A Choice is one of a blank's few answers.
type Choice struct {
	Value string
	Label *Phrase
}

// Status is how an item stands.
type Status string

const (
	Right      Status = "right"
	Wrong      Status = "wrong"
	Unanswered Status = "unanswered"
)

// A Verdict is the mark for one item.
type Verdict struct {
	Label  *Phrase
	Status Status
	// Slip names the likely mistake behind a wrong answer, and Hint explains it.
	Slip   string
	Hint   *Phrase
	Detail string // what a tool said
	Blank  string // the blank that the hint is about, in a row of several
	Show   Show
}

// Show is the way to a view that makes a mistake plain.
type Show struct {
	Line      string // to run first, if any
	View      string
	Selection selection.Selection
}

var (
	right      = Verdict{Status: Right}
	unanswered = Verdict{Status: Unanswered}
)

func slip(name string, m lang.Message, args ...any) Verdict {
	return Verdict{Status: Wrong, Slip: name, Hint: Say(m, args...)}
}

func (v Verdict) showing(s Show) Verdict {
	if v.Status == Wrong {
		v.Show = s
	}
	return v
}

func (v Verdict) quoting(detail string) Verdict {
	v.Detail = display.PrintableText(strings.TrimSpace(detail))
	return v
}

// ask adds an item of one blank. judge gets an answer that is not empty.
func (s *Sheet) ask(label *Phrase, blank Blank, judge func(g *Grader, answer string) Verdict) {
	s.Items = append(s.Items, Item{label, []Blank{blank}, func(g *Grader, work *Submission) Verdict {
		if answer := work.answer(blank.ID); answer != "" {
			return judge(g, answer)
		}
		return unanswered
	}})
}

func (s *Sheet) blankID(parts ...string) string {
	return strings.ToLower(strings.Join(append([]string{s.ID}, parts...), "."))
}

func (s *Sheet) give(name *Phrase, format string, args ...any) {
	s.Facts = append(s.Facts, Fact{name, fmt.Sprintf(format, args...)})
}

// mistake reports the teacher's mistake, at the line of one of the question's keys.
func (s *Sheet) mistake(key string, m lang.Message, args ...any) error {
	return s.source.at(key, Say(m, args...))
}

const numberMark = "{number}"

// Fill puts a student's number in a text.
func Fill(text, number string) string { return strings.ReplaceAll(text, numberMark, number) }

// FillLine puts a student's number in a shell line, as one word.
func FillLine(line, number string) string { return Fill(line, shellword.Line([]string{number})) }

// Pose works out a question's answers. Its errors are the exercise's, or the toolchain's.
func (g *Grader) Pose(x *Exercise, q *Question) (*Sheet, error) {
	if s := g.posed[q]; s != nil && s.exercise == x {
		return s, nil
	}
	s := &Sheet{Question: q, exercise: x}
	g.failure = nil
	err := q.form.pose(g, s)
	if g.failure != nil {
		return nil, g.failure
	}
	if err != nil {
		return nil, err
	}
	if g.posed == nil {
		g.posed = map[*Question]*Sheet{}
	}
	g.posed[q] = s
	return s, nil
}

// PoseAll poses each of an exercise's questions.
func (g *Grader) PoseAll(x *Exercise) ([]*Sheet, error) {
	sheets := make([]*Sheet, len(x.Questions))
	for i, q := range x.Questions {
		var err error
		sheets[i], err = g.Pose(x, q)
		if err != nil {
			return nil, err
		}
	}
	return sheets, nil
}

// A Mark is the marks for one question.
type Mark struct {
	*Question
	Score    float64
	Verdicts []Verdict // one for each item
}

// Mark marks one question. An error is no fault of the student's.
func (g *Grader) Mark(s *Sheet, work *Submission) (Mark, error) {
	mark, earned := Mark{Question: s.Question}, 0
	g.failure = nil
	for _, item := range s.Items {
		v := g.judge(item, work)
		v.Label = item.Label
		if v.Status == Right {
			earned++
		}
		mark.Verdicts = append(mark.Verdicts, v)
	}
	mark.Score = s.Worth(earned)
	return mark, g.failure
}

// Worth gives the points for a number of right items.
func (s *Sheet) Worth(items int) float64 {
	return round(s.Points * float64(items) / float64(len(s.Items)))
}

// maxQuotes is enough for Markdown's three backticks. Each layer may cost a link.
const maxQuotes = 3

// judge marks one item. It recovers from a panic, so that one student's file cannot end the whole class's grading.
func (g *Grader) judge(item Item, work *Submission) (v Verdict) {
	defer func() {
		if cause := recover(); cause != nil {
			g.builder = nil
			v = slip("fault", lang.M("glasslink met a fault of its own on this answer (%s): mark it by hand.", "glasslink 处理此答案时自身出现故障（%s），请人工评分。"), fmt.Sprint(cause))
		}
	}()
	// An answer is tried as typed, and then with each layer of its quotes removed, since an output may have
	// quotes of its own.
	for layers := 0; ; layers++ {
		v = item.judge(g, work)
		bare, wasQuoted := item.unquoted(work)
		if v.Status == Right || !wasQuoted || layers == maxQuotes {
			return v
		}
		work = bare
	}
}

// unquoted gives the work with one layer of quotes taken off the item's answers.
func (item Item) unquoted(work *Submission) (bare *Submission, wasQuoted bool) {
	copied := *work
	copied.Answers = map[string]string{}
	for _, blank := range item.Blanks {
		copied.Answers[blank.ID] = unquote(work.answer(blank.ID))
		wasQuoted = wasQuoted || copied.Answers[blank.ID] != work.answer(blank.ID)
	}
	return &copied, wasQuoted
}

func round(points float64) float64 { return math.Round(points*100) / 100 }

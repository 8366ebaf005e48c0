package homework

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"glasslink/internal/lang"
	"glasslink/internal/userfile"
)

// Limits on what is read of a submission.
const (
	MaxFile     = 4 << 20  // bytes of one file
	MaxExported = 32 << 20 // bytes of a submission file
	MaxAnswers  = 256 << 10
	maxAnswer   = 2000
	maxIdentity = 200 // bytes of a name or number
	maxNotes    = 10
)

// A Submission is one student's work. It holds no marks.
type Submission struct {
	Source string // the file or folder that it came from
	Student
	Answers map[string]string // by blank
	Files   map[string][]byte
	Notes   []*Phrase
	// Issued is what the student was given, where the course made each student's files itself.
	Issued *Issued

	refused map[string]*Phrase // why a file could not be taken
	isKey   bool
}

func newSubmission(source string) *Submission {
	return &Submission{Source: source, Answers: map[string]string{}, Files: map[string][]byte{}, refused: map[string]*Phrase{}}
}

func (s *Submission) answer(id string) string { return strings.TrimSpace(s.Answers[id]) }

// Note adds a remark for the teacher.
func (s *Submission) Note(p *Phrase) {
	if len(s.Notes) < maxNotes {
		s.Notes = append(s.Notes, p)
	}
}

// strays lists the answers that belong to no blank, so that a misspelt name of a blank is reported.
func (s *Submission) strays(sheets []*Sheet) []string {
	left := maps.Clone(s.Answers)
	for _, sheet := range sheets {
		for _, item := range sheet.Items {
			for _, blank := range item.Blanks {
				delete(left, blank.ID)
			}
		}
	}
	return slices.Sorted(maps.Keys(left))
}

// reservedKeys are the lines of answers.txt that are not answers.
var reservedKeys = []string{"name", "number", "version"}

var keyWords = map[string]string{"姓名": "name", "学号": "number"}

// oneLine leaves one space between words. A NUL, which some exports pad with, counts as a space.
func oneLine(text string) string {
	return strings.Join(strings.Fields(strings.ReplaceAll(text, "\x00", " ")), " ")
}

// Set stores an answer, or the student's name or number.
func (s *Submission) Set(key, text string) {
	text = oneLine(text)
	key = squeeze(key)
	switch {
	case key == "name" || keyWords[key] == "name":
		s.Name = shorten(strings.Trim(text, `"“”`), maxIdentity)
	case key == "number" || keyWords[key] == "number":
		s.Number = shorten(strings.Trim(Narrow(text), `"'`), maxIdentity)
	case text == "":
		delete(s.Answers, key)
	default:
		s.Answers[key] = shorten(text, maxAnswer)
	}
}

var answerLine = regexp.MustCompile(`^([^=＝:：]+)[=＝:：](.*)$`)

var lineBreak = regexp.MustCompile(`\r\n|\r|\n`)

// ReadAnswers reads an answers.txt under any name: lines of "blank = answer", and comments that begin with #.
func ReadAnswers(name string, data []byte) *Submission {
	s := newSubmission(name)
	s.readAnswers(name, data)
	return s
}

// LooksLikeAnswers recognises an answers.txt by its content. mostly says that most of its lines fill in an
// exercise's blanks, or give the student's name or number, which a letter headed "Name:" does not. partly
// says that it has a few answers among other text.
func LooksLikeAnswers(x *Exercise, data []byte) (mostly, partly bool) {
	lines, filled, onlyName := 0, 0, true
	for _, line := range lineBreak.Split(Text(data), -1) {
		if narrow := Narrow(line); narrow == "" || narrow[0] == '#' {
			continue
		}
		lines++
		if parts := answerLine.FindStringSubmatch(line); parts != nil {
			key := squeeze(parts[1])
			key = cmp.Or(keyWords[key], key)
			question, _, _ := strings.Cut(key, ".")
			if slices.ContainsFunc(x.Questions, func(q *Question) bool { return q.ID == question }) || slices.Contains(reservedKeys, key) {
				filled++
				onlyName = onlyName && key == "name"
			}
		}
	}
	return !onlyName && 2*filled >= lines, !onlyName
}

func (s *Submission) readAnswers(name string, data []byte) {
	if len(data) > MaxAnswers {
		s.Note(TooLarge(name, MaxAnswers))
		return
	}
	first := map[string]string{}
	for i, line := range lineBreak.Split(Text(data), -1) {
		fault := func(m lang.Message, args ...any) { s.Note(AtLine(name, i+1, Say(m, args...))) }
		if narrow := Narrow(line); narrow == "" || narrow[0] == '#' {
			continue
		}
		parts := answerLine.FindStringSubmatch(line)
		if parts == nil {
			fault(lang.M("this line is not of the form “blank = answer”", "这一行不是“空的名字 = 答案”的形式"))
			continue
		}
		key, text := squeeze(parts[1]), strings.TrimSpace(parts[2])
		switch {
		case text == "":
		case strings.ContainsRune(line, utf8.RuneError):
			fault(lang.M("this line is not UTF-8: save the file as UTF-8", "这一行不是 UTF-8 编码：请把文件另存为 UTF-8"))
		case key == "version" && squeeze(text) != fmt.Sprint(formatVersion):
			fault(msgVersion, text, formatVersion)
		case key == "version":
		case first[key] != "" && first[key] != text:
			fault(lang.M("%s was already answered; the first answer counts", "%s 已经回答过了；以第一个答案为准"), key)
		default:
			first[key] = text
			s.Set(key, text)
		}
	}
}

// TooLarge says that a file is past a limit, which is in bytes.
func TooLarge(name string, limit int) *Phrase {
	return Say(lang.M("%s is larger than %d KiB, and was not read", "%s 大于 %d KiB，未被读取"), name, limit>>10)
}

// WorkIn gives the work among a student's files.
func WorkIn(x *Exercise, files []userfile.File) *Submission {
	s, wanted := newSubmission(x.ID), x.HandIn()
	for _, f := range files {
		if f.Name == AnswersName {
			s.readAnswers(f.Name, f.Data)
		} else if slices.Contains(wanted, f.Name) {
			s.addFile(f.Name, f.Data)
		}
	}
	if x.Student != nil {
		s.Student = *x.Student
	}
	return s
}

func (s *Submission) addFile(name string, data []byte) {
	if len(data) > MaxFile {
		s.Refuse(name, TooLarge(name, MaxFile))
	} else {
		s.Files[name] = data
	}
}

// Refuse records why a file that was handed in cannot be marked.
func (s *Submission) Refuse(name string, why *Phrase) { s.refused[name] = why }

// SubmissionSuffix ends the name of a submission file.
const SubmissionSuffix = ".submission.json"

// submissionFile is the one file that the page exports.
type submissionFile struct {
	Version  int    `json:"version"`
	Exercise string `json:"exercise"`
	Student
	Answers map[string]string `json:"answers"`
	Files   map[string][]byte `json:"files"`
}

// Export writes a submission file, and suggests its name.
func (s *Submission) Export(x *Exercise) userfile.File {
	data, _ := json.MarshalIndent(submissionFile{formatVersion, x.ID, s.Student, s.Answers, s.Files}, "", "  ") // strings cannot fail
	name := x.ID + SubmissionSuffix
	if isPlainName(s.Number) {
		name = s.Number + "-" + name
	}
	return userfile.File{Name: name, Data: append(data, '\n')}
}

var plainName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$`)

// isPlainName tells whether a word is safe as a file's name on any system.
func isPlainName(word string) bool { return plainName.MatchString(word) }

// Import reads a file, if it is a submission file for the exercise.
func Import(x *Exercise, f userfile.File) (s *Submission, ok bool) {
	if !isExported(f.Name) {
		return newSubmission(f.Name), false
	}
	s, err := ReadExported(x, f.Name, f.Data)
	return s, err == nil
}

// isExported goes by the suffix alone, since students and course sites rename files.
func isExported(name string) bool { return hasSuffix(name, ".json") }

// ReadExported reads a submission file. If it is for another exercise, the student comes with the error.
func ReadExported(x *Exercise, name string, data []byte) (*Submission, error) {
	s := newSubmission(name)
	return s, s.readExported(x, data)
}

func (s *Submission) readExported(x *Exercise, data []byte) error {
	var file submissionFile
	if err := json.Unmarshal([]byte(Text(data)), &file); err != nil {
		return Say(lang.M("this is not a submission file (%s)", "这不是提交文件（%s）"), err)
	}
	if file.Version != formatVersion {
		return Say(msgVersion, file.Version, formatVersion)
	}
	s.Set("name", file.Name)
	s.Set("number", file.Number)
	if file.Exercise != x.ID {
		return Say(lang.M("this is work on the exercise “%s”, not on “%s”", "这是练习“%s”的作业，而不是“%s”的"), shorten(file.Exercise, maxIdentity), x.ID)
	}
	for _, key := range slices.Sorted(maps.Keys(file.Answers)) {
		s.Set(key, file.Answers[key])
	}
	for _, name := range x.HandIn() {
		if data, ok := file.Files[name]; ok {
			s.addFile(name, data)
		}
	}
	return nil
}
